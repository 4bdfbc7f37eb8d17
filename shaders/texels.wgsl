// Reads the texel buffer.

// Outside its rectangle it is transparent.
struct Raster {
    address: u32,
    stride: u32,
    rect: vec4i,
}

fn load_raster(entry: Entry, lane: u32) -> Raster {
    let words = quads[params.tables + entry.table * GROUP + lane];
    return Raster(words.x, words.y, unpack_rect(words.zw));
}

fn texel(raster: Raster, at: vec2i) -> u32 {
    if any(at < raster.rect.xy) || any(at >= raster.rect.zw) {
        return 0u;
    }
    let inside = vec2u(at - raster.rect.xy);
    return texels[raster.address + inside.y * raster.stride + inside.x];
}
