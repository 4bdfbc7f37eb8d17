// Stubs that replace `rich.wgsl` in the plain variant of fine, which never calls them. Drivers spend time compiling
// even code that is never reached, and the first frame waits for this variant.

fn blended(record: Record, layer: Four, below: Four, coverage: u32) -> Four {
    return below;
}

fn over_host(entry: Entry, index: u32, layer: Four, below: Four, first: vec2i) -> Four {
    return below;
}

fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: u32) -> Four {
    return Four();
}
