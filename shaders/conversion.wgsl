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
fn converted(codes: vec4u, given: Coding, wanted: Coding, recolors: bool, rows: array<vec3f, 3>) -> vec4u {
    let alpha = select(saturate(number_of(codes.a, given.alpha_max)), 1.0, given.is_opaque || wanted.is_opaque);
    var result = vec4u(code_of(alpha, wanted.alpha_max));
    if result.a == 0u {
        return result;
    }
    var colors: vec3f;
    for (var channel = 0; channel < 3; channel++) {
        var value = number_of(codes[channel], given.color_max);
        if !given.is_straight && alpha < 1.0 {
            value = min(mul(value, inverse_of(alpha)), select(1.0, MAX_HALF, given.color_max == 0u));
        }
        colors[channel] = to_light(value, select(TRANSFER_LINEAR, given.transfer, recolors));
    }
    // Two bits of alpha are so coarse that the colours must follow what those bits say.
    let stored = select(alpha, number_of(result.a, 3u), wanted.alpha_max == 3u);
    for (var channel = 0; channel < 3; channel++) {
        var value = colors[channel];
        if recolors {
            let terms = mul_each(vec4f(colors, 0.0), vec4f(rows[channel], 0.0));
            value = of_light(add(add(terms.x, terms.y), terms.z), wanted.transfer);
        }
        value = select(saturate(value), value, wanted.color_max == 0u);
        result[channel] = code_of(mul(value, select(stored, 1.0, wanted.is_straight)), wanted.color_max);
    }
    return result;
}
