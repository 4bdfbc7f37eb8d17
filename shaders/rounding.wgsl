// Rounding: finds out whether the device rounds to the nearest, by comparing its results with `soft_floats.wgsl`.
//
// Reads nothing. Writes 1 to `differs` if any result is another.

@group(0) @binding(0) var<storage, read_write> differs: u32;

// Bits that look random.
fn scrambled(seed: u32) -> u32 {
    let spread = (seed + 1u) * 0x9e3779b1u;
    let again = (spread ^ (spread >> 15u)) * 0x2c1b3c6du;
    return again ^ (again >> 13u);
}

// A float of either sign, from 1 to 256, that ends in up to 15 zero bits. Those make ties common.
fn operand(seed: u32) -> f32 {
    let zeros = scrambled(~seed) & 15u;
    let bits = (scrambled(seed) & 0x83ffffffu) + 0x3f800000u;
    return bitcast<f32>((bits >> zeros) << zeros);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let a = operand(3u * id.x);
    let b = operand(3u * id.x + 1u);
    let whole = bitcast<i32>(scrambled(3u * id.x + 2u)) >> (id.x & 7u);
    let own = vec3f(a + b, a * b, f32(whole));
    let nearest = vec3f(float_sum(a, b), float_product(a, b), float_of(whole));
    if any(bitcast<vec3u>(own) != bitcast<vec3u>(nearest)) {
        differs = 1u;
    }
}
