// What only the extended variant of filter does: the rarer operations, and all operations in a float frame.
// `src/cpu/effects` has the twin.

// The words of a lattice, with which a table may start.
const LATTICE = 12u;

// A position with 32 bits on each side of the point.
struct Fixed {
    whole: vec2i,
    fraction: vec2u,
}

fn rect_at(operation: Operation, index: u32) -> vec4i {
    return vec4i(vec4u(word(operation, index), word(operation, index + 1u), word(operation, index + 2u), word(operation, index + 3u)));
}

fn sum_of(a: Fixed, b: Fixed) -> Fixed {
    let fraction = a.fraction + b.fraction;
    return Fixed(a.whole + b.whole + vec2i(fraction < a.fraction), fraction);
}

// The position at `index` in the table, times a count below 65,536.
fn multiple_of(operation: Operation, index: u32, count: u32) -> Fixed {
    let words = vec4u(rect_at(operation, index));
    let low = (words.xz & vec2u(0xffffu)) * count;
    let middle = (words.xz >> vec2u(16u)) * count + (low >> vec2u(16u));
    return Fixed(vec2i(words.yw * count + (middle >> vec2u(16u))), middle << vec2u(16u) | (low & vec2u(0xffffu)));
}

fn lattice_position(operation: Operation, at: vec2i) -> Fixed {
    let counts = vec2u(at - operation.output.rect.xy);
    return sum_of(sum_of(multiple_of(operation, 0u, 1u), multiple_of(operation, 4u, counts.x)), multiple_of(operation, 8u, counts.y));
}

fn floats_at(raster: Raster, at: vec2i) -> vec4f {
    return floats_of(texel(raster, at), has_floats());
}

// `part` is in 65,536ths of the way.
fn either_between(start: vec4u, end: vec4u, part: u32) -> vec4u {
    if !has_floats() {
        return between(start, end, part, 16u);
    }
    let weights = vec2f(vec2u(65536u - part, part)) * (1.0 / 65536.0);
    return color_from(add_each(mul_each(floats_of(start, true), weights.xxxx), mul_each(floats_of(end, true), weights.yyyy)), true);
}

// The input between four pixels, of which `first` is the top left.
fn interpolated(input: Raster, first: vec2i, part: vec2u) -> vec4u {
    let left = either_between(texel(input, first), texel(input, first + vec2i(0, 1)), part.y);
    let right = either_between(texel(input, first + vec2i(1, 0)), texel(input, first + 1), part.y);
    return either_between(left, right, part.x);
}

fn masked(operation: Operation, at: vec2i) -> vec4u {
    let edges = rect_at(operation, LATTICE);
    let place = lattice_position(operation, at);
    let fine = clamp(place.whole, vec2i(-(1 << 21u)), vec2i(1 << 21u)) * 256 + vec2i(place.fraction >> vec2u(24u));
    let inside = max(clamp(edges.zw - fine, vec2i(-128), vec2i(128)) + clamp(fine - edges.xy, vec2i(-128), vec2i(128)), vec2i(0));
    return either_between(vec4u(0u), texel(operation.input, at), u32(inside.x * inside.y));
}

// Turns a pixel's codes into numbers that are in the order of their values, and back.
fn in_order(codes: vec4i) -> vec4i {
    let is_negative = (codes >= vec4i(0x8000)) | (codes < vec4i(0));
    return select(codes, 0x8000 - codes, is_negative & vec4(vec3(has_floats()), false));
}

fn extreme(operation: Operation, at: vec2i) -> vec4u {
    let way = vec2i(1 - operation.arguments.x, operation.arguments.x) * operation.arguments.y;
    let before = in_order(vec4i(texel(operation.input, at - way)));
    let own = in_order(vec4i(texel(operation.input, at)));
    let after = in_order(vec4i(texel(operation.input, at + way)));
    return vec4u(in_order(select(min(own, min(before, after)), max(own, max(before, after)), operation.arguments.z != 0)));
}

// The shift of a displaced pixel, in 256ths.
fn displacement(operation: Operation, at: vec2i) -> vec2i {
    let map = saturate(straight_of(floats_at(operation.other, at)));
    let channels = vec2f(sub(map[operation.arguments.x], 0.5), sub(map[operation.arguments.y], 0.5));
    let terms = mul_each(channels.xxyy, bitcast<vec4f>(rect_at(operation, 0u)));
    return vec2i(floor(add_each(mul_each(add_each(terms, terms.zwxy), vec4f(256.0)), vec4f(0.5)).xy));
}

// The pixel of `tile` that shows at a place where the tile repeats. Vulkan leaves the remainder of a negative number
// undefined.
fn wrapped(at: vec2i, tile: vec4i) -> vec2i {
    let size = tile.zw - tile.xy;
    let rest = vec2i(vec2u(abs(at - tile.xy)) % vec2u(size));
    return tile.xy + select(rest, size - rest, (at < tile.xy) & (rest != vec2i(0)));
}

// A result is clamped to the range from 0 to 1, and as far beyond as its inputs go.
const USUAL_LIMITS = vec2f(0.0, 1.0);

fn holding(limits: vec2f, floats: vec4f) -> vec2f {
    return vec2f(min(min(limits.x, floats.r), min(floats.g, floats.b)), max(max(limits.y, floats.r), max(floats.g, floats.b)));
}

fn limited_straight(floats: vec4f, limits: vec2f) -> vec4f {
    return vec4f(clamp(floats.rgb, limits.xxx, limits.yyy), saturate(floats.a));
}

fn limited_premultiplied(floats: vec4f, limits: vec2f) -> vec4f {
    return limited_straight(floats, mul_each(vec4f(saturate(floats.a)), limits.xyxy).xy);
}

fn weighed(operation: Operation, at: vec2i) -> vec4f {
    let columns = operation.arguments.x;
    let mode = u32(operation.arguments.z % 4);
    let keeps_alpha = operation.arguments.z >= 4;
    let edges = rect_at(operation, 2u);
    let bias = vec4f(factor(operation, 6u));
    var sums = vec4f(0.0);
    var limits = USUAL_LIMITS;
    for (var tap = 0; tap < columns * operation.arguments.y; tap++) {
        var place = at - rect_at(operation, 0u).xy + vec2i(tap % columns, tap / columns);
        if mode == EDGES_WRAP {
            place = wrapped(place, edges);
        } else if mode == EDGES_DUPLICATE {
            place = clamp(place, edges.xy, edges.zw - 1);
        }
        var floats = floats_at(operation.input, place);
        if keeps_alpha {
            floats = straight_of(floats);
        }
        limits = holding(limits, floats);
        sums = add_each(sums, mul_each(floats, vec4f(factor(operation, 7u + u32(tap)))));
    }
    if keeps_alpha {
        return premultiplied_of(limited_straight(vec4f(add_each(sums, bias).rgb, floats_at(operation.input, at).a), limits));
    }
    let alpha = saturate(add(sums.a, bias.a));
    return limited_premultiplied(vec4f(add_each(sums, mul_each(vec4f(alpha), bias)).rgb, alpha), limits);
}

fn transferred(operation: Operation, channel: u32, given: f32) -> f32 {
    let head = vec4u(rect_at(operation, 4u * channel));
    let value = saturate(given);
    if head.x == FUNCTION_IDENTITY {
        return given;
    }
    if head.x == FUNCTION_GAMMA {
        let numbers = bitcast<vec4f>(head);
        return saturate(add(mul(select(power(value, numbers.z), value, numbers.z == 1.0), numbers.y), numbers.w));
    }
    let last = head.z - 1u;
    if head.x == FUNCTION_DISCRETE {
        return saturate(factor(operation, head.y + min(u32(mul(value, f32(head.z))), last)));
    }
    let along = mul(value, f32(last));
    let start = factor(operation, head.y + min(u32(along), last));
    let end = factor(operation, head.y + min(u32(along) + 1u, last));
    return saturate(add(start, mul(fraction(along), sub(end, start))));
}

// The operations that change each straight channel of one pixel.
fn recolored(operation: Operation, at: vec2i) -> vec4f {
    let straight = straight_of(floats_at(operation.input, at));
    if straight.a == 0.0 && operation.arguments.x == 0 {
        return vec4f(0.0);
    }
    var result = straight;
    for (var row = 0u; row < 4u; row++) {
        if operation.kind == OPERATION_TRANSFER {
            result[row] = transferred(operation, row, straight[row]);
        } else if operation.kind == OPERATION_MATRIX {
            let terms = mul_each(straight, bitcast<vec4f>(rect_at(operation, 5u * row)));
            result[row] = add(add(add(add(factor(operation, 5u * row + 4u), terms.r), terms.g), terms.b), terms.a);
        } else if row < 3u && operation.arguments.x != 0 {
            result[row] = to_light(straight[row], TRANSFER_SRGB);
        } else if row < 3u {
            result[row] = of_light(straight[row], TRANSFER_SRGB);
        }
    }
    if operation.kind == OPERATION_MATRIX {
        let limits = select(holding(USUAL_LIMITS, straight), vec2f(-MAX_HALF, MAX_HALF), operation.arguments.y != 0);
        result = limited_straight(result, limits);
    }
    return premultiplied_of(result);
}

fn premultiplied_mix(operation: Operation, at: vec2i) -> vec4u {
    let given = floats_at(operation.input, at);
    var mixed: vec4f;
    for (var row = 0u; row < 4u; row++) {
        let terms = mul_each(given, bitcast<vec4f>(rect_at(operation, 5u * row)));
        mixed[row] = add(add(add(add(mul(given.a, factor(operation, 5u * row + 4u)), terms.r), terms.g), terms.b), terms.a);
    }
    mixed = limited_straight(mixed, holding(USUAL_LIMITS, given));
    // Packed with their alpha, the colours would lose their light.
    return vec4u(color_from(vec4f(mixed.rgb, 1.0), has_floats()).rgb, color_from(mixed, false).a);
}

fn float_arithmetic(operation: Operation, top: vec4f, bottom: vec4f) -> vec4f {
    let k = bitcast<vec4f>(rect_at(operation, 0u));
    let sums = add_each(add_each(mul_each(mul_each(top, bottom), k.xxxx), mul_each(top, k.yyyy)), mul_each(bottom, k.zzzz));
    return limited_premultiplied(add_each(sums, k.wwww), holding(holding(USUAL_LIMITS, top), bottom));
}

fn float_convolve(operation: Operation, at: vec2i) -> vec4f {
    let along = vec2i(1 - operation.arguments.x, operation.arguments.x);
    let radius = operation.arguments.y;
    let first = at + along * (at * (operation.arguments.z - 1) - radius);
    var sums = vec4f(0.0);
    var alpha = 1u << (WEIGHT_BITS - 1u);
    for (var tap = 0; tap <= 2 * radius; tap++) {
        let color = texel(operation.input, first + along * tap);
        let weight = word(operation, u32(tap));
        sums = add_each(sums, mul_each(floats_of(color, true), vec4f(f32(weight) * (1.0 / 65536.0))));
        alpha += color.a * weight;
    }
    // Alpha is summed in integers, so that what is opaque stays so.
    return vec4f(sums.rgb, unit_of(alpha >> WEIGHT_BITS));
}

fn is_extended(operation: Operation) -> bool {
    return operation.kind > OPERATION_ARITHMETIC || (has_floats() && operation.kind != OPERATION_PAD);
}

fn extended_color(operation: Operation, at: vec2i) -> vec4u {
    var floats: vec4f;
    switch operation.kind {
        case OPERATION_WARP, OPERATION_DISPLACE, OPERATION_ENLARGE: {
            var place: Fixed;
            if operation.kind == OPERATION_WARP {
                place = lattice_position(operation, at);
            } else if operation.kind == OPERATION_DISPLACE {
                let shift = displacement(operation, at);
                place = Fixed(at + (shift >> vec2u(8u)), vec2u(shift) << vec2u(24u));
            } else {
                let bits = vec2u(operation.arguments.xy);
                place = Fixed(at >> bits, vec2u(at) << (16u - bits) << vec2u(16u));
            }
            return interpolated(operation.input, place.whole, place.fraction >> vec2u(16u));
        }
        case OPERATION_MASK: { return masked(operation, at); }
        case OPERATION_MIX: { return premultiplied_mix(operation, at); }
        case OPERATION_EXTREME: { return extreme(operation, at); }
        case OPERATION_TILE: { return texel(operation.input, wrapped(at, rect_at(operation, 0u))); }
        case OPERATION_BLEND: {
            return float_composite(u32(operation.arguments.x), texel(operation.input, at), texel(operation.other, at));
        }
        case OPERATION_CONVOLVE: { floats = float_convolve(operation, at); }
        case OPERATION_ARITHMETIC: { floats = float_arithmetic(operation, floats_at(operation.input, at), floats_at(operation.other, at)); }
        case OPERATION_WEIGH: { floats = weighed(operation, at); }
        case OPERATION_NOISE: { floats = noise(operation, at); }
        case OPERATION_LIGHT: { floats = lit(operation, at); }
        default: { floats = recolored(operation, at); }
    }
    return color_from(floats, has_floats());
}
