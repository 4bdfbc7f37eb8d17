// What only the rich variant of fine does: blend modes and paints that vary, for one quad of pixels at a time.

// Composites a finished layer onto what is below it, in the mode of the record that ends the layer.
fn blended(record: Record, layer: Four, below: Four, coverage: u32) -> Four {
    let mode = record.flags >> MODE_SHIFT;
    if mode == REPLACE {
        return mixed(below, layer, scaled(factors(coverage), opacity_of(record)));
    }
    var result = scaled_four(layer, vec4u(opacity_of(record)));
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

// The fast path for an image that is held in bytes, has EXTEND_PAD, and is read bilinearly without shrinking.
fn plain_image(shading: Shading, raster: Raster, first: vec2i) -> Four {
    var source = Four();
    for (var lane = 0; lane < 4; lane++) {
        set_pixel(&source, lane, pack_wide(four_taps(raster, position(shading, first + vec2i(lane, 0)))));
    }
    return source;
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
    let from_anchor = first - (record.translation >> vec2u(FRACTION_BITS));
    let is_unshrunk = max(shading.first, shading.rest.x) < 1.0 + 1.0 / 1024.0;
    var source = Four();
    if has(record, FILTERED) && !has_floats() {
        for (var lane = 0; lane < 4; lane++) {
            set_pixel(&source, lane, pack_wide(texel(raster, first + vec2i(lane, 0))));
        }
    } else if shading.kind == KIND_TWO_STOPS {
        source = two_stops(shading, from_anchor);
    } else if shading.options == 0u && shading.kind == KIND_IMAGE && raster.texel_words == 1u && is_unshrunk {
        source = plain_image(shading, raster, from_anchor);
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
