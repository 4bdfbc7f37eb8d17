// The colour of a gradient, an image, a box shadow or a triangle at one pixel. `src/cpu/paint` has the twin.

// The twin of `prepare::shading::Shading`, which describes the fields.
struct Shading {
    kind: u32,
    options: u32,
    stops: u32,
    tint: vec4u,
    linear: vec4f,
    translation: vec2f,
    stop_count: u32,
    first: f32,
    rest: vec4f,
    // The bits of `first` and `rest.xyz` as integers. A triangle keeps two packed colours there.
    colors: vec4u,
}

fn load_shading(address: u32) -> Shading {
    let head = vec4s[address];
    let third = vec4s[address + 2u];
    let last = vec4s[address + 3u];
    return Shading(
        head.x & 0xffffu, head.x >> 16u, address - head.y, unpack_wide(head.zw), bitcast<vec4f>(vec4s[address + 1u]),
        bitcast<vec2f>(third.xy), third.z, bitcast<f32>(third.w), bitcast<vec4f>(last), vec4u(third.w, last.xyz),
    );
}

// The part of its raster that an image's shading reads, as a raster of its own.
fn part_read(raster: Raster, address: u32) -> Raster {
    let part = unpack_rect(vec2u(vec4s[address].y, vec4s[address + 2u].z));
    if part.z == 0 {
        return raster;
    }
    let start = raster.address + (u32(part.y) * raster.stride + u32(part.x)) * raster.texel_words;
    return Raster(start, raster.stride, raster.texel_words, vec4i(0, 0, part.zw - part.xy));
}

fn position(shading: Shading, pixel: vec2i) -> vec2f {
    let from_anchor = vec2f(pixel);
    let x = add(add(mul(shading.linear.x, from_anchor.x), mul(shading.linear.z, from_anchor.y)), shading.translation.x);
    let y = add(add(mul(shading.linear.y, from_anchor.x), mul(shading.linear.w, from_anchor.y)), shading.translation.y);
    return clamp(vec2f(x, y), vec2f(-1e9), vec2f(1e9));
}

// How far an offset lies from a stop towards the next, in 65,536ths.
fn part_past(stop: vec4u, offset: f32) -> u32 {
    return steps(mul(sub(offset, bitcast<f32>(stop.x)), bitcast<f32>(stop.y)), 65536.0);
}

fn between_stops(before: vec4u, after: vec4u, part: u32) -> vec4u {
    return (unpack_wide(before.zw) * (65536u - part) + unpack_wide(after.zw) * part + 32768u) >> vec4u(16u);
}

fn ramp(shading: Shading, given: f32) -> vec4u {
    var offset = clamp(given, -1e9, 1e9);
    switch shading.options & 3u {
        case EXTEND_REPEAT: { offset = fraction(offset); }
        case EXTEND_REFLECT: { offset = sub(1.0, abs(sub(mul(fraction(mul(offset, 0.5)), 2.0), 1.0))); }
        case EXTEND_NONE: { if offset < 0.0 || offset > 1.0 { return vec4u(0u); } }
        default: {}
    }
    var passed = 0u;
    for (var end = shading.stop_count; passed < end;) {
        let middle = (passed + end) / 2u;
        if bitcast<f32>(vec4s[shading.stops + middle].x) <= offset {
            passed = middle + 1u;
        } else {
            end = middle;
        }
    }
    let before = vec4s[shading.stops + max(passed, 1u) - 1u];
    let after = vec4s[shading.stops + min(passed, shading.stop_count - 1u)];
    let color = between_stops(before, after, part_past(before, offset));
    return select(color, scaled(vec4u(color.rgb, ONE), color.a), (shading.options & STRAIGHT) != 0u);
}

// For a radial gradient: x is the offset of the last circle through a position. y is 1 if there is such a circle, and
// otherwise 0.
fn radial(shading: Shading, at: vec2f) -> vec2f {
    let radius = shading.rest.x;
    let growth = shading.rest.y;
    let squares = shading.rest.z;
    // Circles with one centre need only the distance from it.
    if shading.first == 0.0 {
        let distance = root(add(mul(at.x, at.x), mul(at.y, at.y)));
        return vec2f(mul(sub(radius, distance), mul(growth, shading.rest.w)), 1.0);
    }
    let half = add(mul(at.x, shading.first), mul(radius, growth));
    let rest = sub(add(mul(at.x, at.x), mul(at.y, at.y)), mul(radius, radius));
    let under = sub(mul(half, half), mul(squares, rest));
    if under < 0.0 && squares > 0.0 {
        return vec2f(0.0);
    }
    // This form of the roots subtracts no nearly equal numbers, even where the circles almost touch.
    let sum = add(abs(half), root(under));
    let near = mul(rest, inverse_of(max(sum, 1e-12)));
    let offsets = vec2f(near, select(mul(sum, shading.rest.w), near, squares == 0.0)) * select(1.0, -1.0, half < 0.0);
    let last = max(offsets.x, offsets.y);
    let first = min(offsets.x, offsets.y);
    // With one circle inside the other, the root that lies towards the larger circle never has a negative radius.
    if squares < 0.0 {
        return vec2f(select(first, last, growth > 0.0), 1.0);
    }
    let offset = select(first, last, add(radius, mul(last, growth)) >= 0.0);
    return vec2f(offset, select(0.0, 1.0, add(radius, mul(offset, growth)) >= 0.0));
}

// A position's angle in turns, from 0 to 1, measured from the x axis towards the y axis.
fn turns(at: vec2f) -> f32 {
    let size = abs(at);
    let slope = mul(min(size.x, size.y), inverse_of(max(size.x, size.y)));
    var turn = mul(slope, polynomial(mul(slope, slope), 0.003316009, vec4f(-0.013549338, 0.02867033, -0.052568797, 0.15913361)));
    turn = select(turn, sub(0.25, turn), size.y > size.x);
    turn = select(turn, sub(0.5, turn), at.x < 0.0);
    return select(turn, sub(1.0, turn), at.y < 0.0);
}

// Applies an extend mode to a texel's index. The result lies inside the image, except perhaps for EXTEND_NONE.
fn extended(index: i32, size: i32, extend: u32) -> i32 {
    if extend == EXTEND_PAD {
        return clamp(index, 0, size - 1);
    }
    if extend == EXTEND_NONE {
        return index;
    }
    // Vulkan leaves the remainder of a negative number undefined.
    let period = select(size, 2 * size, extend == EXTEND_REFLECT);
    let rest = i32(u32(abs(index)) % u32(period));
    let wrapped = select(rest, period - rest, index < 0 && rest != 0);
    return select(wrapped, period - 1 - wrapped, wrapped >= size);
}

// The weights of four texels in a line, of which the second is at or just before the position. They add up to 256.
fn tap_weights(along: f32, radius: f32, options: u32) -> vec4i {
    let f = i32(steps(fraction(along), 256.0));
    var weights: vec4i;
    if (options & BICUBIC) != 0u {
        let powers = vec3i(f * f * f, f * f * 256, f * 65536);
        let outer = vec3i(-powers.x + 2 * powers.y - powers.z, -3 * powers.x + 4 * powers.y + powers.z, powers.x - powers.y);
        var rounded = (outer + 65536) >> vec3u(17u);
        if (options & MITCHELL) != 0u {
            let eighteenths = vec3i(-7, -21, 7) * powers.x + vec3i(15, 27, -6) * powers.y + vec3i(-9, 9, 0) * powers.z + vec3i(1 << 24u, 1 << 24u, 0);
            // 3641 is 65536 / 18.
            rounded = ((eighteenths >> vec3u(10u)) * 3641 + (1 << 21u)) >> vec3u(22u);
        }
        weights = vec4i(rounded.x, 0, rounded.yz);
    } else {
        let heights = max(256 + i32(steps(sub(radius, 1.0), 256.0)) - abs(vec4i(-256, 0, 256, 512) - f), vec4i(0));
        let sum = heights.x + heights.y + heights.z + heights.w;
        weights = (heights * 256 + sum / 2) / sum;
    }
    weights.y = 256 - weights.x - weights.z - weights.w;
    return weights;
}

// Gives the same as `sample_image`, faster, for a padded image in bytes whose tent filter has a radius of 1. Two
// channels share a word in the first sums.
fn four_taps(raster: Raster, at: vec2f) -> vec4u {
    let along = vec2f(sub(at.x, 0.5), sub(at.y, 0.5));
    let part = vec2u(steps(fraction(along.x), 256.0), steps(fraction(along.y), 256.0));
    let taps = vec4u(clamp(vec2i(floor(along)).xyxy + vec4i(0, 0, 1, 1), vec4i(0), raster.rect.zwzw - 1));
    let rows = raster.address + taps.yw * raster.stride;
    let left = vec2u(texels[rows.x + taps.x], texels[rows.y + taps.x]);
    let right = vec2u(texels[rows.x + taps.z], texels[rows.y + taps.z]);
    let shifts = vec4u(0u, 8u, 0u, 8u);
    let mask = vec4u(0xff00ffu);
    let sums = ((left.xxyy >> shifts) & mask) * (256u - part.x) + ((right.xxyy >> shifts) & mask) * part.x;
    let upper = (unpack_wide(sums.xy).xzyw * 257u + 128u) >> vec4u(8u);
    let lower = (unpack_wide(sums.zw).xzyw * 257u + 128u) >> vec4u(8u);
    return (upper * (256u - part.y) + lower * part.y + 128u) >> vec4u(8u);
}

fn sample_image(shading: Shading, raster: Raster, at: vec2f) -> vec4u {
    let size = raster.rect.zw;
    let extend = vec2u(shading.options & 3u, (shading.options >> 2u) & 3u);
    if size.x == 0 {
        return vec4u(0u);
    }
    if (shading.options & NEAREST) != 0u {
        let index = vec2i(floor(at));
        return texel(raster, vec2i(extended(index.x, size.x, extend.x), extended(index.y, size.y, extend.y)));
    }
    let along = vec2f(sub(at.x, 0.5), sub(at.y, 0.5));
    let first = vec2i(floor(along)) - 1;
    let across = tap_weights(along.x, shading.first, shading.options);
    let down = tap_weights(along.y, shading.rest.x, shading.options);
    // Each row's sum is rounded to 16 bits, in which the CPU can keep it.
    var sum = vec4i(128);
    var light = vec4u(0u);
    for (var y = 0; y < 4; y++) {
        let row = extended(first.y + y, size.y, extend.y);
        var row_sum = vec4i(128);
        for (var x = 0; x < 4 && down[y] != 0; x++) {
            if across[x] != 0 {
                let tap = texel(raster, vec2i(extended(first.x + x, size.x, extend.x), row));
                row_sum += vec4i(tap) * across[x];
                light = max(light, tap - without_light(tap));
            }
        }
        sum += (row_sum >> vec4u(8u)) * down[y];
    }
    let color = vec4u(clamp(sum >> vec4u(8u), vec4i(0), vec4i(UNIT)));
    if (shading.options & BICUBIC) == 0u {
        return color;
    }
    // A cubic's ringing must add no light that its taps lack.
    return min(color, color.a + light);
}

// The cumulative normal distribution at `x`, to within 0.0003.
fn normal(x: f32) -> f32 {
    let base = inverse_of(polynomial(min(abs(x), 8.0), 0.019527, vec4f(0.000344, 0.115194, 0.196854, 1.0)));
    let square = mul(base, base);
    let tail = mul(mul(square, square), 0.5);
    return select(sub(1.0, tail), tail, x < 0.0);
}

// The value at `at` of a span from `-half` to `half`, blurred with a standard deviation of 1.
fn blurred_span(half: f32, at: f32) -> f32 {
    return sub(normal(sub(half, at)), normal(sub(-half, at)));
}

// Between its round corners a box blurs along each axis on its own. The corners are summed in strips.
fn box_shadow(shading: Shading, given: vec2f) -> u32 {
    var at = abs(given);
    var half = vec2f(shading.first, shading.rest.x);
    let radius = shading.rest.y;
    // Strips lie across the nearer edge.
    if sub(at.x, half.x) < sub(at.y, half.y) {
        at = at.yx;
        half = half.yx;
    }
    let inner = vec2f(sub(half.x, radius), sub(half.y, radius));
    if add(at.x, 4.0) < inner.x {
        return ONE;
    }
    var sum = mul(blurred_span(half.x, at.x), blurred_span(inner.y, at.y));
    for (var side = 0; side < 2; side++) {
        let depth = sub(select(at.y, -at.y, side == 1), inner.y);
        var start = max(sub(depth, 3.5), 0.0);
        let height = mul(sub(min(add(depth, 3.5), radius), start), 0.1);
        var below = normal(sub(start, depth));
        for (var strip = 0; strip < 10 && height > 0.0; strip++) {
            let middle = add(start, mul(height, 0.5));
            let reach = add(inner.x, root(mul(sub(radius, middle), add(radius, middle))));
            start = add(start, height);
            let above = normal(sub(start, depth));
            sum = add(sum, mul(sub(above, below), blurred_span(reach, at.x)));
            below = above;
        }
    }
    return steps(sum, 65535.0);
}

fn triangle(shading: Shading, at: vec2f) -> vec4u {
    let second = steps(at.x, 65536.0);
    let third = min(steps(at.y, 65536.0), 65536u - second);
    let sum = shading.tint * (65536u - second - third) + unpack_wide(shading.colors.xy) * second
        + unpack_wide(shading.colors.zw) * third;
    return (sum + 32768u) >> vec4u(16u);
}

fn gradient(shading: Shading, at: vec2f) -> vec4u {
    var offset = vec2f(at.x, 1.0);
    if shading.kind == KIND_RADIAL {
        offset = radial(shading, at);
    } else if shading.kind == KIND_SWEEP {
        offset.x = mul(sub(turns(at), shading.first), shading.rest.x);
    }
    return select(vec4u(0u), ramp(shading, offset.x), offset.y != 0.0);
}
