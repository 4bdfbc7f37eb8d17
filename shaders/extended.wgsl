// What only the extended variant of fine does: float frames, perspective, oblique sampling and dithering.
// `src/cpu/paint/extended.rs` and `src/cpu/floats.rs` have the twins.

// `float_replaced` for a quad.
fn float_four(old: Four, share: vec4u, added: Four, weight: vec4u) -> Four {
    var result: Four;
    for (var lane = 0; lane < 4; lane++) {
        let color = float_replaced(unpack_wide(pixel_of(old, lane)), share[lane], unpack_wide(pixel_of(added, lane)), weight[lane]);
        set_pixel(&result, lane, pack_wide(color));
    }
    return result;
}

// The twin of `prepare::shading::Extra`.
struct Extra {
    depth: vec3f,
    noise: f32,
    gain: vec3f,
    floor: f32,
}

fn load_extra(address: u32) -> Extra {
    let first = bitcast<vec4f>(vec4s[address]);
    let second = bitcast<vec4f>(vec4s[address + 1u]);
    return Extra(first.xyz, first.w, second.xyz, second.w);
}

// A pixel's position, divided by its depth in perspective.
fn placed(shading: Shading, extra: Extra, pixel: vec2i) -> vec2f {
    let at = position(shading, pixel);
    if (shading.options & PROJECTED) == 0u {
        return at;
    }
    let depth = add(add(mul(extra.depth.x, f32(pixel.x)), mul(extra.depth.y, f32(pixel.y))), extra.depth.z);
    let inverse = inverse_of(clamp(depth, 1e-9, 1e9));
    return clamp(vec2f(mul(at.x, inverse), mul(at.y, inverse)), vec2f(-1e9), vec2f(1e9));
}

// As `sample_image`, for an image of a float frame that is filtered.
fn sample_floats(shading: Shading, raster: Raster, at: vec2f) -> vec4u {
    let size = raster.rect.zw;
    let extend = vec2u(shading.options & 3u, (shading.options >> 2u) & 3u);
    let along = vec2f(sub(at.x, 0.5), sub(at.y, 0.5));
    let first = vec2i(floor(along)) - 1;
    let across = tap_weights(along.x, shading.first, shading.options);
    let down = tap_weights(along.y, shading.rest.x, shading.options);
    var sums = vec4f(0.0);
    for (var tap = 0; tap < 16 && size.x != 0; tap++) {
        let weight = across[tap % 4] * down[tap / 4];
        if weight != 0 {
            let index = vec2i(extended(first.x + tap % 4, size.x, extend.x), extended(first.y + tap / 4, size.y, extend.y));
            sums = add_each(sums, mul_each(floats_of(texel(raster, index), true), vec4f(f32(weight) * (1.0 / 65536.0))));
        }
    }
    return color_from(sums, true);
}

// The mean of a pixel's samples.
fn averaged(shading: Shading, raster: Raster, middle: vec2f) -> vec4u {
    let count = shading.rest.w;
    let is_float = (shading.options & HALVES) != 0u;
    var sums = vec4u(u32(count) / 2u);
    var floats = vec4f(0.0);
    for (var index = 0.0; index < count; index += 1.0) {
        let away = index - 0.5 * (count - 1.0);
        let moved = vec2f(add(middle.x, mul(away, shading.rest.y)), add(middle.y, mul(away, shading.rest.z)));
        let at = select(middle, moved, count > 1.0);
        var color: vec4u;
        if is_float && (shading.options & NEAREST) == 0u {
            color = sample_floats(shading, raster, at);
        } else {
            color = sample_image(shading, raster, at);
        }
        if count == 1.0 {
            return color;
        }
        sums += color;
        floats = add_each(floats, floats_of(color, is_float));
    }
    return select(sums / u32(count), color_from(mul_each(floats, vec4f(inverse_of(count))), true), is_float);
}

// Bayer's threshold for a pixel, in a square of 8 x 8: an odd number of 128ths between minus and plus a half.
fn threshold(pixel: vec2i) -> f32 {
    let bits = vec3u(0u, 1u, 2u);
    let pairs = ((vec3i(pixel.x ^ pixel.y) >> bits) & vec3i(1)) * 2 + ((pixel.yyy >> bits) & vec3i(1));
    return f32(2 * dot(pairs, vec3i(16, 4, 1)) - 63) * (1.0 / 128.0);
}

fn dithered(shading: Shading, extra: Extra, pixel: vec2i, color: vec4u) -> vec4u {
    let noise = mul(mul(threshold(pixel), extra.noise), unit_of(color.a));
    var result = color;
    for (var channel = 0; channel < 3; channel++) {
        let value = unit_of(color[channel]);
        var slope = 1.0;
        if (shading.options & LINEAR_LIGHT) != 0u {
            slope = max(mul(power(value, 0.5833333), 2.275), 0.07739938);
        }
        result[channel] = min(steps(add(value, mul(noise, slope)), 65535.0), color.a);
    }
    return result;
}

// Integer colours, less the floor of their range.
fn lowered(color: vec4u, extra: Extra) -> vec4f {
    return add_each(units_of(color), -vec4f(mul(unit_of(color.a), extra.floor)));
}

// The twin of `shade` in `shade.wgsl`, which this variant does without.
fn shade(record: Record, raster: Raster, pixel: vec2i, from_anchor: vec2i) -> vec4u {
    let shading = load_shading(record.paint.x);
    let has_next = (shading.options & TINTED_BY_NEXT) != 0u;
    var extra = Extra();
    if (shading.options & EXTRA) != 0u {
        extra = load_extra(record.paint.x + select(4u, 8u, has_next));
    }
    let at = placed(shading, extra, from_anchor);
    var color: vec4u;
    var tint = shading.tint;
    if has(record, FILTERED) {
        color = texel(raster, pixel);
    } else if shading.kind == KIND_IMAGE {
        color = averaged(shading, raster, at);
    } else if shading.kind == KIND_BOX_SHADOW {
        color = vec4u(box_shadow(shading, at));
    } else if shading.kind == KIND_TRIANGLE {
        color = triangle(shading, at);
        tint = vec4u(ONE);
    } else {
        color = gradient(shading, at);
    }
    if (shading.options & DITHERED) != 0u {
        color = dithered(shading, extra, from_anchor, color);
    }
    if has_next {
        let next = load_shading(record.paint.x + 4u);
        tint = triangle(next, placed(next, extra, from_anchor));
    }
    let result = product(color, tint);
    if !has_floats() {
        return result;
    }
    var floats = select(lowered(color, extra), floats_of(color, true), (shading.options & HALVES) != 0u);
    if has_next {
        floats = mul_each(floats, lowered(tint, extra));
    }
    return vec4u(to_halves(mul_each(floats, vec4f(extra.gain, 1.0))).rgb, result.a);
}
