// Lights a surface whose height is the input's alpha. `src/cpu/effects/lighting.rs` has the twin, and `filter::Lamp`
// lists the numbers.

fn lamp_number(operation: Operation, index: u32) -> f32 {
    return factor(operation, LATTICE + 4u + index);
}

fn lamp_vector(operation: Operation, index: u32) -> vec4f {
    return vec4f(lamp_number(operation, index), lamp_number(operation, index + 1u), lamp_number(operation, index + 2u), 0.0);
}

// Vectors have three parts, and a fourth that is 0.
fn dot_of(a: vec4f, b: vec4f) -> f32 {
    let terms = mul_each(a, b);
    return add(add(terms.x, terms.y), terms.z);
}

fn unit_vector(vector: vec4f) -> vec4f {
    return mul_each(vector, vec4f(inverse_of(root(dot_of(vector, vector)))));
}

// Sobel's slope of the alpha along an axis. At the surface's edge it uses only the pixels inside.
fn slope(operation: Operation, at: vec2i, along: vec2i) -> f32 {
    let edges = rect_at(operation, LATTICE);
    let before = -vec2i(at > edges.xy);
    let after = vec2i(at < edges.zw - 1);
    let first = dot(before, along.yx);
    let last = dot(after, along.yx);
    var rise = 0;
    for (var aside = first; aside <= last; aside++) {
        let middle = at + aside * along.yx;
        let ends = vec2u(texel(operation.input, middle + before * along).a, texel(operation.input, middle + after * along).a);
        rise += (2 - abs(aside)) * (i32(ends.y) - i32(ends.x));
    }
    let run = max((2 + last - first) * dot(after - before, along), 1);
    return mul(mul(f32(rise), 2.0 / 65535.0), inverse_of(f32(run)));
}

fn lit(operation: Operation, at: vec2i) -> vec4f {
    let kind = u32(operation.arguments.x);
    let height = lamp_number(operation, 0u);
    let direction = lamp_vector(operation, 6u);
    let slopes = vec2f(mul(slope(operation, at, vec2i(1, 0)), height), mul(slope(operation, at, vec2i(0, 1)), height));
    let normal = unit_vector(vec4f(-slopes, 1.0, 0.0));
    var towards = direction;
    var amount = lamp_number(operation, 1u);
    if kind != LIGHT_DISTANT {
        let place = lattice_position(operation, at);
        let part = vec2f(place.fraction >> vec2u(16u)) * (1.0 / 65536.0);
        let aside = vec2f(add(float_of(place.whole.x), part.x), add(float_of(place.whole.y), part.y));
        let above = sub(lamp_number(operation, 9u), mul(unit_of(texel(operation.input, at).a), height));
        towards = unit_vector(vec4f(-aside, above, 0.0));
    }
    if kind == LIGHT_SPOT {
        let cosine = -dot_of(towards, direction);
        let is_in_cone = cosine > 0.0 && cosine >= lamp_number(operation, 11u);
        amount = select(0.0, mul(amount, min(power(cosine, lamp_number(operation, 10u)), 1.0)), is_in_cone);
    }
    var reflected = dot_of(normal, towards);
    if operation.arguments.y != 0 {
        let halfway = unit_vector(vec4f(towards.xy, add(towards.z, 1.0), 0.0));
        reflected = power(saturate(dot_of(normal, halfway)), lamp_number(operation, 2u));
    }
    let color = saturate(mul_each(vec4f(mul(amount, reflected)), lamp_vector(operation, 3u)));
    return vec4f(color.rgb, select(1.0, max(color.r, max(color.g, color.b)), operation.arguments.y != 0));
}
