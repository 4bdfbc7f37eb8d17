// Reads images and filtered pixels from the texel buffer.

// A rectangle of pixels in the texel buffer: the twin of `filter::View`. Pixels outside it read as transparent.
struct Raster {
    address: u32,
    stride: u32,
    // Words for each texel: 2, or 1 for an image that is held in bytes.
    texel_words: u32,
    rect: vec4i,
}

fn load_raster(entry: Entry, lane: u32) -> Raster {
    let words = vec4s[params.tables + entry.table * GROUP + lane];
    return Raster(words.x, words.y >> 3u, words.y & 3u, unpack_rect(words.zw));
}

fn texel(raster: Raster, at: vec2i) -> vec4u {
    if any(at < raster.rect.xy) || any(at >= raster.rect.zw) {
        return vec4u(0u);
    }
    let inside = vec2u(at - raster.rect.xy);
    let address = raster.address + (inside.y * raster.stride + inside.x) * raster.texel_words;
    if raster.texel_words == 1u {
        return widened(unpack_bytes(texels[address]), false);
    }
    return unpack_wide(Packed(texels[address], texels[address + 1u]));
}
