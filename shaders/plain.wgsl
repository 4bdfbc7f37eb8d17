// Stands in for `rich.wgsl` where it is never reached. Drivers spend time on code even then, and the first
// frame waits for this variant.

fn blended(record: Record, layer: Colors, below: Colors, coverage: Unsigned) -> Colors {
    return below;
}

fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: Unsigned) -> Colors {
    return Colors();
}
