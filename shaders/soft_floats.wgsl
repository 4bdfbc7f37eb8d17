// The functions of `floats.wgsl` in integers, for a device that does not round to the nearest. Ties go to the even
// neighbour. Numbers too small to be normal count as 0, which Vulkan allows on any device.

const SIGN_BIT = 0x80000000u;
const INFINITY_BITS = 0x7f800000u;

// A normal float's magnitude is its significand times 2 to the power of its exponent.
fn significand_of(bits: u32) -> u32 {
    return (bits & 0x7fffffu) | 0x800000u;
}

fn exponent_of(bits: u32) -> i32 {
    return i32((bits & INFINITY_BITS) >> 23u) - 150;
}

fn is_normal(bits: u32) -> bool {
    return (bits & INFINITY_BITS) != 0u && (bits & INFINITY_BITS) != INFINITY_BITS;
}

// The float nearest to `magnitude` times 2 to the power of `exponent`, with the sign bit of `sign_of`.
fn nearest_float(sign_of: u32, magnitude: u32, exponent: i32) -> f32 {
    let top = firstLeadingBit(magnitude | 1u);
    let aligned = magnitude << (31u - top);
    let kept = aligned >> 8u;
    let significand = kept + (((aligned & 0xffu) + (kept & 1u) + 0x7fu) >> 8u);
    let field = i32(top) + exponent + 127;
    // The significand's leading bit adds 1 to the exponent's field, or 2 if rounding carried.
    let bits = min((u32(clamp(field, 1, 255) - 1) << 23u) + significand, INFINITY_BITS);
    return bitcast<f32>(select(bits, 0u, magnitude == 0u || field < 1) | (sign_of & SIGN_BIT));
}

// Shifts right, and sets the lowest bit if any that was set is lost. That is all that rounding needs to know of them.
fn shifted_sticky(value: u32, by: u32) -> u32 {
    let kept = value >> by;
    return kept | u32((kept << by) != value);
}

fn float_sum(a: f32, b: f32) -> f32 {
    let given = bitcast<vec2u>(vec2f(a, b));
    let is_swapped = (given.x & ~SIGN_BIT) < (given.y & ~SIGN_BIT);
    let large = select(given.x, given.y, is_swapped);
    let small = select(given.y, given.x, is_swapped);
    // Six more bits below each significand are enough to round the result.
    let upper = significand_of(large) << 6u;
    let apart = u32(min(exponent_of(large) - exponent_of(small), 31));
    let lower = select(0u, shifted_sticky(significand_of(small) << 6u, apart), is_normal(small));
    let magnitude = select(upper + lower, upper - lower, ((large ^ small) & SIGN_BIT) != 0u);
    let sum = nearest_float(select(large, 0u, magnitude == 0u), magnitude, exponent_of(large) - 6);
    return select(a + b, sum, is_normal(large));
}

fn float_product(a: f32, b: f32) -> f32 {
    let given = bitcast<vec2u>(vec2f(a, b));
    let whole = vec2u(significand_of(given.x), significand_of(given.y));
    // The product has 48 bits. Its upper 24 come from the factors' halves, and its lower 24 survive wrapping.
    let high = whole >> vec2u(12u);
    let low = whole & vec2u(0xfffu);
    let upper = high.x * high.y + ((high.x * low.y + low.x * high.y + ((low.x * low.y) >> 12u)) >> 12u);
    let magnitude = (upper << 8u) | shifted_sticky((whole.x * whole.y) & 0xffffffu, 16u);
    let rounded = nearest_float(given.x ^ given.y, magnitude, exponent_of(given.x) + exponent_of(given.y) + 16);
    return select(a * b, rounded, is_normal(given.x) && is_normal(given.y));
}

fn float_products(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(float_product(a.x, b.x), float_product(a.y, b.y), float_product(a.z, b.z), float_product(a.w, b.w));
}

fn float_of(value: i32) -> f32 {
    return nearest_float(bitcast<u32>(value), bitcast<u32>(abs(value)), 0);
}
