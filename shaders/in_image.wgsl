// The codes of a host's pixels in its own image. `src/interop/direct.rs` declares that image, with `load_host` and
// `store_host`.

fn largest_codes() -> vec4f {
    let coding = unpack_coding(params.host);
    return vec4f(vec4u(vec3u(coding.color_max), coding.alpha_max));
}

fn read_codes(at: vec2u) -> vec4u {
    var values = load_host(at);
    if largest_codes().r == 0.0 {
        let is_nan = (bitcast<vec4u>(values) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
        return to_halves(select(values, vec4f(0.0), is_nan));
    }
    // Sampling has made light of an sRGB format's codes, and a view in another format needs the host's leave.
    for (var channel = 0u; channel < 4u; channel++) {
        if has(IS_DECODED << channel) {
            values[channel] = of_light(values[channel], TRANSFER_SRGB);
        }
    }
    return vec4u(saturate(values) * largest_codes() + 0.5);
}

fn write_codes(at: vec2u, codes: vec4u) {
    // A device may round down instead of to the nearest. With a quarter of a step added, both give the same.
    let units = (vec4f(codes) + 0.25) / max(largest_codes(), vec4f(1.0));
    store_host(at, select(units, from_halves(codes), largest_codes().r == 0.0));
}
