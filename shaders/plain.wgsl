// Stands in for `rich.wgsl` where it is never reached. Drivers spend time on code even then, and the first
// frame waits for this variant.

fn blended(record: Record, layer: Four, below: Four, coverage: u32) -> Four {
    return below;
}

fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: u32) -> Four {
    return Four();
}
