// Finds the columns and rows of a bin's tiles that a record touches, and those that it hides. Coarse uses this, and
// so does fine when coarse is fused into it.

// A bit for each column from `tiles.x` up to `tiles.z`, and above those the same for rows.
fn span_bits(tiles: vec4i) -> u32 {
    if is_empty(tiles) {
        return 0u;
    }
    let bits = (vec2u(1u) << vec2u(tiles.zw)) - (vec2u(1u) << vec2u(tiles.xy));
    return bits.x | bits.y << 16u;
}

// Whether the image that a record reads is opaque now.
fn reads_opaque_image(entry: Entry, index: u32) -> bool {
    return entry.table != 0u && (vec4s[params.tables + entry.table * GROUP + index].y & 4u) != 0u;
}

// Returns the `span_bits` of the tiles that a record touches, and of those that it hides. `index` is the record's
// index in its entry.
fn find_spans(entry: Entry, index: u32, record: Record) -> vec2u {
    if is_empty(record.bounds) {
        return vec2u(0u);
    }
    let origin = (entry.damage.xy & vec2i(-BIN)).xyxy;
    let outward = vec4i(0, 0, TILE - 1, TILE - 1);
    let touched = span_bits((record.bounds - origin + outward) / TILE);
    if !has(record, OCCLUDES) || entry.is_in_layer || is_empty(record.core) {
        return vec2u(touched, 0u);
    }
    if has(record, SHADED) && !reads_opaque_image(entry, index) {
        return vec2u(touched, 0u);
    }
    // Pixels beyond the damage need no hiding.
    let core = select(record.core - origin, vec4i(0, 0, BIN, BIN), record.core == entry.damage);
    return vec2u(touched, span_bits((core + outward.zwxy) / TILE));
}
