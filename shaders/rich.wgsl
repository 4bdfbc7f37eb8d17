// What only the rich variant of fine does, for one thread's pixels.

fn blended(record: Record, layer: Colors, below: Colors, coverage: Unsigned) -> Colors {
    let mode = record.flags >> MODE_SHIFT;
    let opacity = unpack_wide(record.paint);
    var result = below;
    for (var lane = 0; lane < LANES; lane++) {
        var part = coverage[lane / 4][lane % 4] * 257u;
        if part == 0u {
            continue;
        }
        var color = unpack_wide(layer[lane]);
        let under = unpack_wide(below[lane]);
        if mode == REPLACE {
            part = scaled(opacity, part).a;
        } else {
            color = composite(mode, product(color, opacity), under);
        }
        result[lane] = pack_wide(mixed(under, color, part));
    }
    return result;
}

// A record's colours from `first` on, where it has coverage. `index` is the record's in its entry.
fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: Unsigned) -> Colors {
    var raster = Raster();
    if entry.table != 0u {
        raster = load_raster(entry, index);
    }
    let address = record.paint.x;
    var source = Colors();
    for (var lane = 0; lane < LANES; lane++) {
        let pixel = first + vec2i(lane, 0);
        if coverage[lane / 4][lane % 4] == 0u {
        } else if has(record, FILTERED) {
            source[lane] = pack_wide(product(texel(raster, pixel), load_shading(address).tint));
        } else {
            source[lane] = pack_wide(shade(address, raster, pixel - (record.translation >> vec2u(FRACTION_BITS))));
        }
    }
    return source;
}
