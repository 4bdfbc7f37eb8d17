// Converts a pixel between a host's encoding and a frame's working space. `src/base/conversion.rs` has the twin.

// What the four codes of an unpacked pixel mean.
struct Coding {
    // The codes that stand for 1, or 0 for half floats.
    color_max: u32,
    alpha_max: u32,
    transfer: u32,
    is_straight: bool,
    is_opaque: bool,
}

fn unpack_coding(words: vec2u) -> Coding {
    return Coding(words.x & 0xffffu, words.x >> 16u, words.y >> 2u, (words.y & 1u) != 0u, (words.y & 2u) != 0u);
}

// A host's infinity counts as the largest half, and its NaN as 0.
fn number_of(code: u32, most: u32) -> f32 {
    if most == 0u {
        return select(clamp(from_halves(vec4u(code)).x, -MAX_HALF, MAX_HALF), 0.0, (code & 0x7fffu) > 0x7c00u);
    }
    return select(mul(f32(code), inverse_of(f32(most))), 1.0, code == most);
}

fn code_of(number: f32, most: u32) -> u32 {
    return select(steps(number, f32(most)), to_halves(vec4f(number)).x, most == 0u);
}

// `rows` are those of the matrix on linear light. They are not used unless the conversion `recolors`.
fn recolored(colors: vec3f, given: Coding, wanted: Coding, recolors: bool, rows: array<vec3f, 3>) -> vec3f {
    var result = colors;
    if recolors {
        var linear: vec3f;
        for (var channel = 0; channel < 3; channel++) {
            linear[channel] = to_light(colors[channel], given.transfer);
        }
        for (var channel = 0; channel < 3; channel++) {
            let terms = mul_each(vec4f(linear, 0.0), vec4f(rows[channel], 0.0));
            result[channel] = of_light(add(add(terms.x, terms.y), terms.z), wanted.transfer);
        }
    }
    return select(saturate(result), result, wanted.color_max == 0u);
}

// Light is converted as a colour of its own, and then added.
fn converted(codes: vec4u, given: Coding, wanted: Coding, recolors: bool, rows: array<vec3f, 3>) -> vec4u {
    let alpha = select(saturate(number_of(codes.a, given.alpha_max)), 1.0, given.is_opaque || wanted.is_opaque);
    var result = vec4u(code_of(alpha, wanted.alpha_max));
    if result.a == 0u && wanted.is_straight {
        return result;
    }
    var colors: vec3f;
    var light = vec3f(0.0);
    for (var channel = 0; channel < 3; channel++) {
        var value = number_of(codes[channel], given.color_max);
        if !given.is_straight && alpha < 1.0 {
            // A half above its alpha is a bright colour, unless there is no alpha.
            let is_half = given.color_max == 0u;
            light[channel] = select(0.0, max(sub(value, alpha), 0.0), !is_half || alpha == 0.0);
            value = min(mul(value, inverse_of(max(alpha, 1.0 / 16777216.0))), select(1.0, MAX_HALF, is_half));
        }
        colors[channel] = value;
    }
    // Two bits of alpha are so coarse that the colours must follow what those bits say.
    let stored = select(alpha, number_of(result.a, 3u), wanted.alpha_max == 3u);
    var sums: vec4f;
    // A loop, so that `recolored` is compiled once.
    for (var part = 0; part <= i32(!wanted.is_straight && any(light > vec3f(0.0))); part++) {
        let values = vec4f(recolored(select(colors, light, part == 1), given, wanted, recolors, rows), 0.0);
        sums = select(mul_each(values, vec4f(select(stored, 1.0, wanted.is_straight))), add_each(sums, values), part == 1);
    }
    for (var channel = 0; channel < 3; channel++) {
        result[channel] = code_of(sums[channel], wanted.color_max);
    }
    return result;
}
