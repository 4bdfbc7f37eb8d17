// Filter: runs one operation of a filter, a pixel a thread. `src/cpu/filter.rs` has the twin.
//
// Reads the operation and its table in the heap, and its inputs in the texel buffer. Writes its output there.

// The twin of `filter::Operation`.
struct Operation {
    kind: u32,
    arguments: vec3i,
    output: Raster,
    table: u32,
    input: Raster,
    other: Raster,
}

fn load_operation() -> Operation {
    let at = params.operation;
    let head = quads[at];
    let output = quads[at + 2u];
    let straddling = quads[at + 4u];
    let last = quads[at + 5u];
    return Operation(
        head.x, bitcast<vec3i>(head.yzw),
        Raster(output.x, output.y, bitcast<vec4i>(quads[at + 1u])),
        4u * params.operation_tables + output.z,
        Raster(straddling.x, straddling.y, bitcast<vec4i>(quads[at + 3u])),
        Raster(last.z, last.w, bitcast<vec4i>(vec4u(straddling.zw, last.xy))),
    );
}

fn word(operation: Operation, index: u32) -> u32 {
    let at = operation.table + index;
    return quads[at / 4u][at % 4u];
}

fn factor(operation: Operation, index: u32) -> f32 {
    return bitcast<f32>(word(operation, index));
}

fn convolve(operation: Operation, at: vec2i) -> u32 {
    let along = vec2i(1 - operation.arguments.x, operation.arguments.x);
    let radius = operation.arguments.y;
    let first = at + along * (at * (operation.arguments.z - 1) - radius);
    var sum = vec4u(1u << (WEIGHT_BITS - 1u));
    for (var tap = 0; tap <= 2 * radius; tap++) {
        sum += vec4u(channels_of(texel(operation.input, first + along * tap))) * word(operation, u32(tap));
    }
    return color_of(vec4i(sum >> vec4u(WEIGHT_BITS)));
}

fn enlarge(operation: Operation, at: vec2i) -> u32 {
    let shifts = vec2u(operation.arguments.xy);
    let first = at >> shifts;
    let far = at - (first << shifts);
    let near = (vec2i(1) << shifts) - far;
    let upper = channels_of(texel(operation.input, first)) * near.x
        + channels_of(texel(operation.input, first + vec2i(1, 0))) * far.x;
    let lower = channels_of(texel(operation.input, first + vec2i(0, 1))) * near.x
        + channels_of(texel(operation.input, first + 1)) * far.x;
    let shift = shifts.x + shifts.y;
    return color_of((upper * near.y + lower * far.y + ((1 << shift) >> 1u)) >> vec4u(shift));
}

fn apply_matrix(operation: Operation, color: u32) -> u32 {
    if color == 0u && operation.arguments.x == 0 {
        return 0u;
    }
    let given = vec4f(channels_of(color));
    let inverse = inverse_of(max(given.a, 1.0));
    let straight = vec4f(mul(given.r, inverse), mul(given.g, inverse), mul(given.b, inverse), mul(given.a, 0.003921569));
    var result: vec4f;
    for (var row = 0u; row < 4u; row++) {
        var sum = factor(operation, 5u * row + 4u);
        for (var column = 0u; column < 4u; column++) {
            sum = add(sum, mul(straight[column], factor(operation, 5u * row + column)));
        }
        result[row] = clamp(sum, 0.0, 1.0);
    }
    var channels = vec4i(i32(steps(result.a, 255.0)));
    for (var channel = 0; channel < 3; channel++) {
        channels[channel] = i32(steps(mul(result[channel], result.a), 255.0));
    }
    return color_of(channels);
}

fn look_up(operation: Operation, color: u32) -> u32 {
    let given = channels_of(color);
    let straight = vec3u((given.rgb * 255 + given.a / 2) / max(given.a, 1));
    let found = vec3u(word(operation, straight.r), word(operation, straight.g), word(operation, straight.b));
    return color_of(vec4i((vec3i(found) * given.a + 127) / 255, given.a));
}

fn arithmetic(operation: Operation, top: u32, bottom: u32) -> u32 {
    var channels: vec4i;
    for (var channel = 0; channel < 4; channel++) {
        let a = mul(f32(channels_of(top)[channel]), 0.003921569);
        let b = mul(f32(channels_of(bottom)[channel]), 0.003921569);
        let mixed = add(mul(mul(a, b), factor(operation, 0u)), mul(a, factor(operation, 1u)));
        channels[channel] = i32(steps(add(add(mixed, mul(b, factor(operation, 2u))), factor(operation, 3u)), 255.0));
    }
    return color_of(channels);
}

@compute @workgroup_size(FILTER_THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let operation = load_operation();
    let index = workgroup_index(workgroup) * FILTER_THREADS + thread;
    let output = operation.output;
    let at = output.rect.xy + vec2i(vec2u(index % output.stride, index / output.stride));
    if at.y >= output.rect.w {
        return;
    }
    let input = operation.input;
    var color: u32;
    switch operation.kind {
        case OPERATION_PAD: { color = texel(input, clamp(at, input.rect.xy, input.rect.zw - 1)); }
        case OPERATION_CONVOLVE: { color = convolve(operation, at); }
        case OPERATION_ENLARGE: { color = enlarge(operation, at); }
        case OPERATION_MATRIX: { color = apply_matrix(operation, texel(input, at)); }
        case OPERATION_LOOK_UP: { color = look_up(operation, texel(input, at)); }
        case OPERATION_BLEND: { color = composite(u32(operation.arguments.x), texel(input, at), texel(operation.other, at)); }
        default: { color = arithmetic(operation, texel(input, at), texel(operation.other, at)); }
    }
    texels[output.address + index] = color;
}
