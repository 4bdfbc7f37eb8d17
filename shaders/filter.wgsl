// Filter: runs one round of operations side by side, with a thread for each output pixel. `src/cpu/filter.rs` and
// `src/cpu/blur.rs` have the twins.
//
// Reads the operations and their tables in the heap, and their inputs in the texel buffer. Writes their outputs to
// the texel buffer.

// The twin of `filter::Operation`.
struct Operation {
    kind: u32,
    arguments: vec3i,
    output: Raster,
    table: u32,
    input: Raster,
    first_workgroup: u32,
    other: Raster,
}

const OPERATION_VEC4S = 7u;

// Stands for any operation that `effects.wgsl` runs.
const EXTENDED_OPERATION = 255u;

// A view is a vec4 for its rectangle, and three words of the next vec4.
fn load_view(address: u32) -> Raster {
    let words = vec4s[address + 1u];
    return Raster(words.x, words.y, words.z, bitcast<vec4i>(vec4s[address]));
}

// Finds the operation that a workgroup belongs to, by a binary search on `first_workgroup`.
fn load_operation(workgroup: u32) -> Operation {
    var at = params.operation;
    for (var count = params.operation_count; count > 1u; count -= count / 2u) {
        let middle = at + count / 2u * OPERATION_VEC4S;
        at = select(at, middle, vec4s[middle + 4u].w <= workgroup);
    }
    let head = vec4s[at];
    let table = 4u * params.operation_tables + vec4s[at + 2u].w;
    return Operation(
        head.x, bitcast<vec3i>(head.yzw), load_view(at + 1u), table, load_view(at + 3u), vec4s[at + 4u].w, load_view(at + 5u),
    );
}

fn word(operation: Operation, index: u32) -> u32 {
    let at = operation.table + index;
    return vec4s[at / 4u][at % 4u];
}

fn factor(operation: Operation, index: u32) -> f32 {
    return bitcast<f32>(word(operation, index));
}

fn convolve(operation: Operation, at: vec2i) -> vec4u {
    let along = vec2i(1 - operation.arguments.x, operation.arguments.x);
    let radius = operation.arguments.y;
    let first = at + along * (at * (operation.arguments.z - 1) - radius);
    var sum = vec4u(1u << (WEIGHT_BITS - 1u));
    for (var tap = 0; tap <= 2 * radius; tap++) {
        sum += texel(operation.input, first + along * tap) * word(operation, u32(tap));
    }
    return sum >> vec4u(WEIGHT_BITS);
}

// `part` of the way from one colour to another, where the whole way is two to the `bits`.
fn between(start: vec4u, end: vec4u, part: u32, bits: u32) -> vec4u {
    return (start * ((1u << bits) - part) + end * part + ((1u << bits) >> 1u)) >> vec4u(bits);
}

fn enlarge(operation: Operation, at: vec2i) -> vec4u {
    let input = operation.input;
    let bits = vec2u(operation.arguments.xy);
    let first = at >> bits;
    let part = vec2u(at - (first << bits));
    let left = between(texel(input, first), texel(input, first + vec2i(0, 1)), part.y, bits.y);
    let right = between(texel(input, first + vec2i(1, 0)), texel(input, first + 1), part.y, bits.y);
    return between(left, right, part.x, bits.x);
}

fn apply_matrix(operation: Operation, color: vec4u) -> vec4u {
    if color.a == 0u && operation.arguments.x == 0 {
        return vec4u(0u);
    }
    let given = vec4f(color);
    let inverse = inverse_of(max(given.a, 1.0));
    let straight = vec4f(mul(given.r, inverse), mul(given.g, inverse), mul(given.b, inverse), unit_of(color.a));
    var result: vec4f;
    for (var row = 0u; row < 4u; row++) {
        var sum = factor(operation, 5u * row + 4u);
        for (var column = 0u; column < 4u; column++) {
            sum = add(sum, mul(straight[column], factor(operation, 5u * row + column)));
        }
        result[row] = clamp(sum, 0.0, 1.0);
    }
    var channels = vec4i(i32(steps(result.a, 65535.0)));
    for (var channel = 0; channel < 3; channel++) {
        channels[channel] = i32(steps(mul(result[channel], result.a), 65535.0));
    }
    return color_of(channels);
}

fn look_up(operation: Operation, color: vec4u) -> vec4u {
    // Straight, in 65,536ths.
    let straight = ((without_light(color) << vec4u(16u)) + color.a / 2u) / max(color.a, 1u);
    let bits = 16u - LOOK_UP_BITS;
    var found = vec4u(ONE);
    for (var channel = 0; channel < 3; channel++) {
        let step = min(straight[channel] >> bits, (1u << LOOK_UP_BITS) - 1u);
        let part = straight[channel] - (step << bits);
        found[channel] = between(vec4u(word(operation, step)), vec4u(word(operation, step + 1u)), part, bits).x;
    }
    return scaled(found, color.a);
}

fn arithmetic(operation: Operation, top: vec4u, bottom: vec4u) -> vec4u {
    var channels: vec4i;
    for (var channel = 0; channel < 4; channel++) {
        let a = unit_of(top[channel]);
        let b = unit_of(bottom[channel]);
        let sum = add(mul(mul(a, b), factor(operation, 0u)), mul(a, factor(operation, 1u)));
        channels[channel] = i32(steps(add(add(sum, mul(b, factor(operation, 2u))), factor(operation, 3u)), 65535.0));
    }
    return color_of(channels);
}

@compute @workgroup_size(FILTER_THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let operation = load_operation(workgroup_index(workgroup));
    let index = (workgroup_index(workgroup) - operation.first_workgroup) * FILTER_THREADS + thread;
    let output = operation.output;
    let at = output.rect.xy + vec2i(vec2u(index % output.stride, index / output.stride));
    if at.y >= output.rect.w {
        return;
    }
    let input = operation.input;
    var color: vec4u;
    switch select(operation.kind, EXTENDED_OPERATION, is_extended(operation)) {
        case EXTENDED_OPERATION: { color = extended_color(operation, at); }
        case OPERATION_PAD: { color = texel(input, clamp(at, input.rect.xy, input.rect.zw - 1)); }
        case OPERATION_CONVOLVE: { color = convolve(operation, at); }
        case OPERATION_ENLARGE: { color = enlarge(operation, at); }
        case OPERATION_MATRIX: { color = apply_matrix(operation, texel(input, at)); }
        case OPERATION_LOOK_UP: { color = look_up(operation, texel(input, at)); }
        case OPERATION_BLEND: { color = composite(u32(operation.arguments.x), texel(input, at), texel(operation.other, at)); }
        default: { color = arithmetic(operation, texel(input, at), texel(operation.other, at)); }
    }
    let packed = pack_wide(color);
    texels[output.address + 2u * index] = packed.x;
    texels[output.address + 2u * index + 1u] = packed.y;
}
