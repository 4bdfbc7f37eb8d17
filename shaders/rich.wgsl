// What only the rich variant of fine does, for four pixels side by side.

fn blended(record: Record, layer: Four, below: Four, coverage: u32) -> Four {
    let mode = record.flags >> MODE_SHIFT;
    if mode == REPLACE {
        return mixed(below, layer, scaled(factors(coverage), opacity_of(record)));
    }
    var result = scaled_four(layer, vec4u(opacity_of(record)));
    for (var lane = 0; lane < 4; lane++) {
        let color = composite(mode, unpack_wide(pixel_of(result, lane)), unpack_wide(pixel_of(below, lane)));
        set_pixel(&result, lane, pack_wide(color));
    }
    return mixed(below, result, factors(coverage));
}

// A record's colours from `first` on, where it has coverage. `index` is the record's in its entry.
fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: u32) -> Four {
    var raster = Raster();
    if entry.table != 0u {
        raster = load_raster(entry, index);
    }
    let address = record.paint.x;
    var source = Four();
    for (var lane = 0; lane < 4; lane++) {
        let pixel = first + vec2i(lane, 0);
        var color = vec4u(0u);
        if unpack_bytes(coverage)[lane] == 0u {
        } else if has(record, FILTERED) {
            color = product(texel(raster, pixel), load_shading(address).tint);
        } else {
            color = shade(address, raster, pixel - (record.translation >> vec2u(FRACTION_BITS)));
        }
        set_pixel(&source, lane, pack_wide(color));
    }
    return source;
}
