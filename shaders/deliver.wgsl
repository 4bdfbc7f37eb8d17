// Deliver: puts a rectangle of the picture into a mirror or a host's image, reoriented and converted to the host's format.
//
// Reads the picture's texture. Writes the host's pixels, and with BLENDS reads them too, to blend the picture over them.

@group(0) @binding(1) var picture: texture_2d<f32>;

fn picture_word(pixel: vec2u) -> u32 {
    return pack4x8unorm(textureLoad(picture, pixel, 0));
}

fn over(color: vec4u, frame: vec4u) -> vec4u {
    return min(frame - scaled(frame, color.a) + color, vec4u(ONE));
}

// Converts to straight values of 16 bits in the host's colour space, and grades those. `Grading` has the twin.
fn store_graded(at: vec2u, color: vec4u) {
    let host = unpack_coding(params.host);
    let straight = in_hosts_space(color, Coding(ONE, ONE, host.transfer, !host.is_opaque, host.is_opaque));
    let units = units_of(straight);
    var codes = vec4u(steps(units.a, f32(host.alpha_max)));
    let factor = select(number_of(codes.a, host.alpha_max), 1.0, host.is_straight);
    let colors = graded(units.rgb);
    for (var channel = 0; channel < 3 && codes.a != 0u; channel++) {
        codes[channel] = steps(mul(colors[channel], factor), f32(host.color_max));
    }
    write_codes(at, codes);
}

// A deep picture has two texels for each pixel.
fn deliver_deep(pixel: vec2u, at: vec2u) {
    var color = unpack_wide(Packed(picture_word(pixel * vec2u(2u, 1u)), picture_word(pixel * vec2u(2u, 1u) + vec2u(1u, 0u))));
    if GRADES {
        store_graded(at, color);
        return;
    }
    if has(BLENDS) {
        if all(color == vec4u(0u)) {
            return;
        }
        let frame = load_converted(at);
        color = select(over(color, frame), float_replaced(frame, color.a, color, ONE), has(IS_FLOAT));
    }
    store_converted(at, color);
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(params.rect.xy) + id.xy;
    if any(pixel >= vec2u(params.rect.zw)) {
        return;
    }
    let at = place_of(pixel);
    if has(CONVERTS) {
        deliver_deep(pixel, at);
        return;
    }
    let color = widened(unpack_bytes(picture_word(pixel)), has(FROM_STRAIGHT));
    if !has(BLENDS) {
        store_bytes(at, color);
    } else if any(color != vec4u(0u)) {
        // Where nothing is stored, the host's pixel keeps its exact bits.
        store_bytes(at, over(color, load_bytes(at)));
    }
}
