// What only the rich variant of fine does, for four pixels side by side.

fn blended(record: Record, layer: vec4u, below: vec4u, coverage: vec4u) -> vec4u {
    let mode = record.flags >> MODE_SHIFT;
    if mode == REPLACE {
        return mixed(below, layer, (coverage * record.paint + (1u << (OPACITY_BITS - 1u))) >> vec4u(OPACITY_BITS));
    }
    var result = faded(layer, record.paint);
    for (var lane = 0; lane < 4; lane++) {
        result[lane] = composite(mode, result[lane], below[lane]);
    }
    return mixed(below, result, coverage);
}

// A record's colours from `first` on, where it has coverage. `index` is the record's in its entry.
fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: vec4u) -> vec4u {
    var raster = Raster();
    if entry.table != 0u {
        raster = load_raster(entry, index);
    }
    var source = vec4u(0u);
    for (var lane = 0; lane < 4; lane++) {
        let pixel = first + vec2i(lane, 0);
        if coverage[lane] == 0u {
        } else if has(record, FILTERED) {
            source[lane] = tinted(texel(raster, pixel), record.paint);
        } else {
            source[lane] = shade(record.paint, raster, pixel - (record.translation >> vec2u(FRACTION_BITS)));
        }
    }
    return source;
}
