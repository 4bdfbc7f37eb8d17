// The float operations whose rounding can reach a pixel, on a device that rounds them to the nearest, as the CPU
// does. Any other device gets `soft_floats.wgsl` instead.

fn float_sum(a: f32, b: f32) -> f32 {
    return a + b;
}

fn float_product(a: f32, b: f32) -> f32 {
    return a * b;
}

fn float_products(a: vec4f, b: vec4f) -> vec4f {
    return a * b;
}

fn float_of(value: i32) -> f32 {
    return f32(value);
}
