// Floating point that every device and every variant rounds alike. `src/base/exact.rs` has the twin.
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

fn add_each(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(add(a.x, b.x), add(a.y, b.y), add(a.z, b.z), add(a.w, b.w));
}

fn mul_each(a: vec4f, b: vec4f) -> vec4f {
    return bitcast<vec4f>(bitcast<vec4u>(float_products(a, b)) & vec4u(~1u));
}

fn units_of(channels: vec4u) -> vec4f {
    return mul_each(vec4f(channels), vec4f(1.0 / 65535.0));
}

// A number that is not negative, raised to a power. The result is kept within 2 to the 60th, either way.
fn power(base: f32, exponent: f32) -> f32 {
    // The number is split into a power of two and a rest near 1, whose logarithm a short series gives.
    let bits = bitcast<i32>(max(base, 1e-30));
    let doublings = (bits - 0x3f3504f3) >> 23u;
    let rest = bitcast<f32>(bits - (doublings << 23u));
    let quotient = mul(sub(rest, 1.0), inverse_of(add(rest, 1.0)));
    let logarithm = polynomial(mul(quotient, quotient), 0.3205989, vec4f(0.4121986, 0.577078, 0.9617967, 2.88539));
    let raised = clamp(mul(add(mul(quotient, logarithm), f32(doublings)), exponent), -60.0, 60.0);
    let whole = floor(add(raised, 0.5));
    let part = sub(raised, whole);
    let series = polynomial(part, 0.0001540353, vec4f(0.0013333558, 0.009618129, 0.05550411, 0.2402265));
    let result = mul(add(mul(add(mul(series, part), 0.6931472), part), 1.0), bitcast<f32>((i32(whole) + 127) << 23u));
    return select(result, 0.0, base <= 0.0 && exponent > 0.0);
}
