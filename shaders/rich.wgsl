// What only the rich variant of fine does: blend modes and paints that vary, for one quad of pixels at a time.

// Composites a finished layer onto what is below it, in the mode of the record that ends the layer or is its draw.
fn blended(record: Record, layer: Four, below: Four, coverage: u32) -> Four {
    let mode = record.flags >> MODE_SHIFT;
    if mode == REPLACE {
        return mixed(below, layer, scaled(factors(coverage), opacity_of(record)));
    }
    var result = scaled_four(layer, vec4u(select(ONE, opacity_of(record), has(record, POP))));
    for (var lane = 0; lane < 4; lane++) {
        let top = unpack_wide(pixel_of(result, lane));
        let bottom = unpack_wide(pixel_of(below, lane));
        if has_floats() {
            set_pixel(&result, lane, pack_wide(float_composite(mode, top, bottom)));
        } else {
            set_pixel(&result, lane, pack_wide(composite(mode, top, bottom)));
        }
    }
    return mixed(below, result, factors(coverage));
}

// Puts the host's frame under `below` wherever the layer has anything, so that the layer's box changes no other pixel.
// Only the GPU can read that frame, so this has no twin.
fn over_host(entry: Entry, index: u32, layer: Four, below: Four, first: vec2i) -> Four {
    var host = Four();
    for (var lane = 0; lane < 4 && entry.table != 0u; lane++) {
        if any(pixel_of(layer, lane) != Packed()) {
            set_pixel(&host, lane, pack_wide(texel(load_raster(entry, index), first + vec2i(lane, 0))));
        }
    }
    return over(below, host);
}

fn two_stops(shading: Shading, first: vec2i) -> Four {
    let before = vec4s[shading.stops];
    let after = vec4s[shading.stops + 1u];
    var source = Four();
    for (var lane = 0; lane < 4; lane++) {
        let at = vec2f(first + vec2i(lane, 0));
        let terms = vec2i(vec2f(float_product(at.x, shading.linear.x), float_product(at.y, shading.linear.z)));
        let part = u32(clamp(terms.x + terms.y + i32(shading.translation.x), 0, 65536));
        set_pixel(&source, lane, pack_wide(between_stops(before, after, part)));
    }
    return source;
}

// The fast path for an image that is held in bytes, has EXTEND_PAD, and is read without shrinking: at its nearest texel,
// or bilinearly. An interface's meshes take most of their colour from one spot of their image.
fn plain_image(shading: Shading, raster: Raster, first: vec2i) -> Four {
    let is_one_spot = all(shading.linear == vec4f(0.0));
    var source = Four();
    var color: Packed;
    for (var lane = 0; lane < 4; lane++) {
        if lane == 0 || !is_one_spot {
            let at = position(shading, first + vec2i(lane, 0));
            if (shading.options & NEAREST) != 0u {
                let nearest = vec2u(clamp(vec2i(floor(at)), vec2i(0), raster.rect.zw - 1));
                color = pack_wide(unpack_bytes(texels[raster.address + nearest.y * raster.stride + nearest.x]) * 257u);
            } else {
                color = pack_wide(four_taps(raster, at));
            }
        }
        set_pixel(&source, lane, color);
    }
    return source;
}

fn tinted_by_triangle(four: Four, shading: Shading, first: vec2i) -> Four {
    var result = Four();
    for (var lane = 0; lane < 4; lane++) {
        let tint = triangle(shading, position(shading, first + vec2i(lane, 0)));
        set_pixel(&result, lane, pack_wide(product(unpack_wide(pixel_of(four, lane)), tint)));
    }
    return result;
}

fn tinted(four: Four, tint: vec4u) -> Four {
    if all(tint == vec4u(ONE)) {
        return four;
    }
    var result = Four();
    for (var lane = 0; lane < 4; lane++) {
        set_pixel(&result, lane, pack_wide(product(unpack_wide(pixel_of(four, lane)), tint)));
    }
    return result;
}

// A record's colours in the quad that starts at pixel `first`. Pixels without coverage may be left out. `index` is
// the record's index in its entry.
//
// The most common paints have loops of their own.
fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: u32) -> Four {
    var raster = Raster();
    if entry.table != 0u {
        raster = load_raster(entry, index);
    }
    let shading = load_shading(record.paint.x);
    if shading.kind == KIND_IMAGE {
        raster = part_read(raster, record.paint.x);
    }
    let from_anchor = first - (record.translation >> vec2u(FRACTION_BITS));
    let is_unshrunk = max(shading.first, shading.rest.x) < 1.0 + 1.0 / 1024.0;
    let is_plain = (shading.options & ~(NEAREST | TINTED_BY_NEXT)) == 0u;
    var source = Four();
    if has(record, FILTERED) && !has_floats() {
        for (var lane = 0; lane < 4; lane++) {
            set_pixel(&source, lane, pack_wide(texel(raster, first + vec2i(lane, 0))));
        }
    } else if shading.kind == KIND_TWO_STOPS {
        source = two_stops(shading, from_anchor);
    } else if is_plain && shading.kind == KIND_IMAGE && raster.texel_words == 1u && is_unshrunk {
        source = plain_image(shading, raster, from_anchor);
        if (shading.options & TINTED_BY_NEXT) != 0u {
            return tinted_by_triangle(source, load_shading(record.paint.x + 4u), from_anchor);
        }
    } else {
        // Not unrolled, since this is most of the shader's code.
        for (var left = coverage; left != 0u;) {
            let lane = firstTrailingBit(left) / 8u;
            left &= ~(0xffu << (8u * lane));
            let along = vec2i(i32(lane), 0);
            set_pixel(&source, i32(lane), pack_wide(shade(record, raster, first + along, from_anchor + along)));
        }
        return source;
    }
    return tinted(source, shading.tint);
}
