// The pixels of a float frame, whose colours are half floats and whose alpha stays an integer. `src/base/half.rs` has
// the twin. Halves are converted by hand, because the built-in conversions round differently from device to device.

const MAX_HALF = 65504.0;

fn from_halves(codes: vec4u) -> vec4f {
    let magnitude = codes & vec4u(0x7fffu);
    let normal = bitcast<vec4f>((magnitude << vec4u(13u)) + (112u << 23u));
    let value = select(normal, vec4f(magnitude) * (1.0 / 16777216.0), magnitude < vec4u(0x400u));
    return select(value, -value, codes >= vec4u(0x8000u));
}

// The nearest finite halves. Zero has no sign.
fn to_halves(values: vec4f) -> vec4u {
    let magnitude = min(abs(values), vec4f(MAX_HALF));
    let normal = (bitcast<vec4u>(magnitude) - (112u << 23u) + 0x1000u) >> vec4u(13u);
    let small = vec4u(add_each(mul_each(min(magnitude, vec4f(1.0)), vec4f(16777216.0)), vec4f(0.5)));
    let codes = select(normal, small, magnitude < vec4f(1.0 / 16384.0));
    return codes | select(vec4u(0u), vec4u(0x8000u), (values < vec4f(0.0)) & (codes != vec4u(0u)));
}

// The channels of either kind of pixel.
fn floats_of(color: vec4u, is_float: bool) -> vec4f {
    let units = units_of(color);
    return select(units, vec4f(from_halves(color).rgb, units.a), is_float);
}

// The nearest pixel of either kind. An integer one has no colour above its alpha. Where a filter's ringing makes alpha
// negative, the pixel is clear.
fn color_from(floats: vec4f, is_float: bool) -> vec4u {
    let whole = vec4u(add_each(mul_each(saturate(floats), vec4f(65535.0)), vec4f(0.5)));
    return select(min(whole, whole.aaaa), vec4u(to_halves(floats).rgb, whole.a), is_float && floats.a >= 0.0);
}

fn straight_of(floats: vec4f) -> vec4f {
    return vec4f(mul_each(floats, vec4f(inverse_of(max(floats.a, 1e-6)))).rgb, floats.a);
}

fn premultiplied_of(floats: vec4f) -> vec4f {
    return vec4f(mul_each(floats, floats.aaaa).rgb, floats.a);
}

// Takes a share of a float pixel away, and adds another times a weight. Both factors run from 0 to ONE.
fn float_replaced(old: vec4u, share: u32, added: vec4u, weight: u32) -> vec4u {
    let kept = mul_each(from_halves(old), vec4f(unit_of(ONE - share)));
    let colors = to_halves(add_each(kept, mul_each(from_halves(added), vec4f(unit_of(weight)))));
    return vec4u(colors.rgb, old.a - scaled(old, share).a + scaled(added, weight).a);
}
