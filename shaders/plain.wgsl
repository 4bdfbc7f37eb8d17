// Stands in for `rich.wgsl` where it is never reached. Drivers spend time on code even then, and the first
// frame waits for this variant.

fn blended(record: Record, layer: vec4u, below: vec4u, coverage: vec4u) -> vec4u {
    return below;
}

fn shaded(entry: Entry, index: u32, record: Record, first: vec2i, coverage: vec4u) -> vec4u {
    return vec4u(record.paint);
}
