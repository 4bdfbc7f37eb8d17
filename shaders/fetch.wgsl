// Fetch: reads a rectangle of a mirror or a host's image, and writes it to the texel buffer upright and
// premultiplied, at its own size or reduced. With KEEPS_CODES it fills a mirror instead, with the codes as they are.
//
// A reduced pixel is the mean of its area, as in `src/image/reduce.rs`. Where that area is large, a first dispatch
// with SUMS_ROWS writes the sums of its rows to the texel buffer, which spares each thread a long loop.

@group(0) @binding(1) var<storage, read_write> texels: array<u32>;

// Converts a pixel to its image's own space, and from there to the working space, as `src/image/texels.rs` does.
fn load_in_two_steps(at: vec2u) -> vec4u {
    let is_linear = has(OWN_IS_LINEAR);
    let own = Coding(select(ONE, 0u, is_linear), ONE, select(TRANSFER_SRGB, TRANSFER_LINEAR, is_linear), false, false);
    var color = load_bytes(at);
    if has(CONVERTS) {
        let gain = vec2f(params.gain, 0.0);
        color = converted(read_codes(at), unpack_coding(params.host), own, has(OWN_RECOLORS), array(gain.xyy, gain.yxy, gain.yyx));
    }
    let rows = array(params.red.xyz, params.green.xyz, params.blue.xyz);
    return converted(color, own, unpack_coding(params.working), has(RECOLORS), rows);
}

fn load(pixel: vec2u) -> vec4u {
    if has(KEEPS_CODES) {
        return read_codes(pixel) * select(1u, 257u, has(TO_BYTES));
    }
    if has(IN_TWO_STEPS) {
        return load_in_two_steps(place_of(pixel));
    }
    if has(CONVERTS) {
        return load_converted(place_of(pixel));
    }
    return load_bytes(place_of(pixel));
}

// Along one axis, the half-open range of source pixels under the reduced pixel `index`.
fn sources(index: u32, axis: u32) -> vec2u {
    let edges = vec2u(index, index + 1u) * params.size[axis];
    return vec2u(edges.x, edges.y + params.reduced[axis] - 1u) / params.reduced[axis];
}

// Along one axis, how much of a source pixel lies under the reduced pixel `index`. One reduced pixel's weights sum to
// the source's size on that axis.
fn weight(index: u32, source: u32, axis: u32) -> u32 {
    let own = vec2u(index, index + 1u) * params.size[axis];
    let other = vec2u(source, source + 1u) * params.reduced[axis];
    return min(own.y, other.y) - max(own.x, other.x);
}

// In a float frame, the result holds the bits of floats.
fn row_sum(x: u32, row: u32) -> vec4u {
    let columns = sources(x, 0u);
    var sum = vec4u(0u);
    var floats = vec4f(0.0);
    for (var column = columns.x; column < columns.y; column++) {
        let color = load(vec2u(column, row));
        if has(IS_FLOAT) {
            floats = add_each(floats, mul_each(floats_of(color, true), vec4f(f32(weight(x, column, 0u)))));
        }
        sum += weight(x, column, 0u) * color;
    }
    return select(sum, bitcast<vec4u>(floats), has(IS_FLOAT));
}

fn sum_address(x: u32, row: u32) -> u32 {
    let width = u32(params.rect.z - params.rect.x);
    return params.sums + 4u * ((row - params.first_row) * width + x - u32(params.rect.x));
}

// The mean of a reduced pixel's area. The total would overflow, so each row's sum is divided by the source's width,
// and the quotients and the remainders are summed separately.
fn mean(pixel: vec2u) -> vec4u {
    let rows = sources(pixel.y, 1u);
    var quotient = vec4u(0u);
    var remainder = vec4u(params.size.x * params.size.y / 2u);
    var floats = vec4f(0.0);
    for (var row = rows.x; row < rows.y; row++) {
        var sum: vec4u;
        if has(HAS_SUMS) {
            let at = sum_address(pixel.x, row);
            sum = vec4u(texels[at], texels[at + 1u], texels[at + 2u], texels[at + 3u]);
        } else {
            sum = row_sum(pixel.x, row);
        }
        if has(IS_FLOAT) {
            floats = add_each(floats, mul_each(bitcast<vec4f>(sum), vec4f(f32(weight(pixel.y, row, 1u)))));
        }
        quotient += weight(pixel.y, row, 1u) * (sum / params.size.x);
        remainder += weight(pixel.y, row, 1u) * (sum % params.size.x);
    }
    if has(IS_FLOAT) {
        let means = mul_each(floats, vec4f(inverse_of(mul(f32(params.size.x), f32(params.size.y)))));
        // Rounding errors add up over a large area, and must not make an opaque image translucent.
        return color_from(vec4f(means.rgb, select(means.a, 1.0, means.a > 0.9995)), true);
    }
    return (quotient + remainder / params.size.x) / params.size.y;
}

fn store(index: u32, color: vec4u) {
    if has(TO_BYTES) {
        texels[params.address + index] = pack_bytes(narrowed(color, false));
        return;
    }
    let packed = pack_wide(color);
    texels[params.address + 2u * index] = packed.x;
    texels[params.address + 2u * index + 1u] = packed.y;
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(params.rect.xy) + id.xy;
    if any(pixel >= vec2u(params.rect.zw)) {
        return;
    }
    let index = id.y * params.address_stride + id.x;
    if has(SUMS_ROWS) {
        let sum = row_sum(pixel.x, pixel.y);
        for (var channel = 0u; channel < 4u; channel++) {
            texels[sum_address(pixel.x, pixel.y) + channel] = sum[channel];
        }
    } else if all(params.reduced == params.size) {
        let color = load(pixel);
        store(index, select(color, vec4u(0u), has(ONLY_OPAQUE) && color.a != ONE));
    } else {
        store(index, mean(pixel));
    }
}
