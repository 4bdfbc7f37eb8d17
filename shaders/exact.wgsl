// Floating point that every device and every variant rounds alike. `src/cpu/exact.rs` has the twin.
//
// The sums and products of `floats.wgsl` round to the nearest, but a compiler may fuse or reorder them. Clearing the
// lowest bit of each result stops that. Quotients and roots are not rounded alike everywhere, so they are found from
// sums and products, by Newton's method.

// Clears the lowest bit, so that the compiler cannot merge the operation that gave `value` with the next.
fn sure(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) & ~1u);
}

fn add(a: f32, b: f32) -> f32 {
    return sure(float_sum(a, b));
}

fn sub(a: f32, b: f32) -> f32 {
    return sure(float_sum(a, -b));
}

fn mul(a: f32, b: f32) -> f32 {
    return sure(float_product(a, b));
}

fn fraction(value: f32) -> f32 {
    return sub(value, floor(value));
}

// Clamps `value` to the range from 0 to 1, multiplies it by `scale`, and rounds to the nearest whole number.
fn steps(value: f32, scale: f32) -> u32 {
    return u32(add(mul(clamp(value, 0.0, 1.0), scale), 0.5));
}

// A channel as a number from 0 to 1.
fn unit_of(channel: u32) -> f32 {
    return mul(f32(channel), 1.0 / 65535.0);
}

// One over a positive number.
fn inverse_of(given: f32) -> f32 {
    let value = max(given, 1e-30);
    var guess = bitcast<f32>(0x7ef311c7u - bitcast<u32>(value));
    for (var iteration = 0; iteration < 3; iteration++) {
        guess = mul(guess, sub(2.0, mul(value, guess)));
    }
    return guess;
}

// The square root, or 0 of a negative number.
fn root(given: f32) -> f32 {
    let value = max(given, 1e-30);
    var guess = bitcast<f32>(0x5f375a86u - (bitcast<u32>(value) >> 1u));
    for (var iteration = 0; iteration < 3; iteration++) {
        guess = mul(guess, sub(1.5, mul(mul(mul(value, guess), guess), 0.5)));
    }
    return mul(value, guess);
}

// A polynomial of degree four, by Horner's rule. The coefficients run from the highest power down.
fn polynomial(x: f32, highest: f32, rest: vec4f) -> f32 {
    return add(mul(add(mul(add(mul(add(mul(highest, x), rest.x), x), rest.y), x), rest.z), x), rest.w);
}
