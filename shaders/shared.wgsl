// The parameters, buffers and records that clips, coarse, fine and filter share. `src/gpu/paint/shaders.rs` puts the
// constants that Rust owns in front of this file.
//
// Addresses in the heap count vec4s, of 16 bytes. Those in the scratch and the texel buffer count words. Every
// address comes from the CPU, which has sized each buffer exactly, so the stages run without bounds checks and none
// of them allocates.

// The twin of `plan::Params`.
struct Params {
    // The box around the damage, packed.
    damage: vec2u,
    // The bins that coarse covers, packed.
    bin_grid: vec2u,
    background: vec2u,
    // The addresses of two lists: two vec4s for each group of records, and a pair for each entry, with the indices of
    // its group and its bin.
    groups: u32,
    entries: u32,
    entry_count: u32,
    // The address of a vec4 for each bin of `bin_grid`, row by row: its first entry, the end of its entries, and the
    // box around its damage.
    bins: u32,
    // The address of a pair for each damaged tile: the twin of `damage::Tile`. 0 if the damage is one rectangle,
    // whose tiles need no list.
    tiles: u32,
    // The address of two vec4s for each tile that has a mask of damaged pixels.
    masks: u32,
    // The range of damaged tiles that this dispatch paints.
    first_tile: u32,
    tile_count: u32,
    // What the pixels are: see ARE_STRAIGHT and the next two.
    pixels: u32,
    // A bit for each optional route that is taken: see `takes_route`.
    routes: u32,
    // How many words of scratch coarse writes for each entry. One entry's words lie `entry_count` apart. 0 if coarse
    // is fused into fine.
    entry_words: u32,
    // With clip_single_group: a pair for each start and end of a clip, with its record's address first, and
    // where in the scratch their interiors go.
    clips: u32,
    clip_count: u32,
    clip_interiors: u32,
    // Where layers beyond STACK_LEVELS go in the scratch, and how many each tile has room for.
    spill: u32,
    spill_levels: u32,
    // The address of the raster tables. A group that reads pixels has one, with a vec4 for each record that says
    // where that record's pixels lie in the texel buffer.
    tables: u32,
    // 0 to paint the target. Otherwise one more than the address to paint in the texel buffer.
    intermediate: u32,
    // The first filter operation to run, and where the tables of all of them start.
    operation: u32,
    operation_tables: u32,
    // The address of a word for each record that gets a grid: its group's index times GROUP, plus its index in that
    // group. The grids lie in the same order in the scratch, from `grids` on.
    gridded: u32,
    gridded_count: u32,
    grids: u32,
    // How many filter operations run side by side.
    operation_count: u32,
    // If the stride is not 0, painting starts from pixels in the texel buffer instead of the background. `under` is
    // the address that the target's top left pixel would have, so it may have wrapped below zero.
    under: u32,
    under_stride: u32,
}

var<immediate> params: Params;

// The target's bytes have straight alpha.
const ARE_STRAIGHT = 1u;
// The target keeps its pixels wide, each in two texels.
const ARE_DEEP = 2u;
// Colours are half floats.
const ARE_FLOATS = 4u;

// The heap, which holds the derived cache and this frame's lists. It is bound twice: as vec4s, and as pairs of words.
@group(0) @binding(0) var<storage> vec4s: array<vec4u>;
@group(0) @binding(1) var<storage> pairs: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> scratch: array<u32>;
// Images, and the pixels that filters work on.
@group(0) @binding(3) var<storage, read_write> texels: array<u32>;

fn takes_route(route: u32) -> bool {
    return (params.routes & route) != 0u;
}

fn clip_address(operation: u32) -> u32 {
    return pairs[2u * params.clips + operation].x;
}

// Dispatches are folded into rows, because one dimension holds too few workgroups.
fn workgroup_index(id: vec3u) -> u32 {
    return id.y * DISPATCH_ROW + id.x;
}

// Rectangles are x0, y0, x1, y1, half open.
fn unpack_rect(packed: vec2u) -> vec4i {
    return vec4i(vec4u(packed.x & 0xffffu, packed.x >> 16u, packed.y & 0xffffu, packed.y >> 16u));
}

fn intersect(a: vec4i, b: vec4i) -> vec4i {
    return vec4i(max(a.xy, b.xy), min(a.zw, b.zw));
}

fn is_empty(rect: vec4i) -> bool {
    return any(rect.xy >= rect.zw);
}

// An entry is a group of up to 32 records that may touch one bin. The twin of `plan::PlacedGroup`.
struct Entry {
    records: u32,
    count: u32,
    is_in_layer: bool,
    table: u32,
    // Where the corner of the records' window, which their positions are relative to, lies on the target.
    corner: vec2i,
    // The pixels that the records may touch.
    scissor: vec4i,
    // A bit for each record that has a grid, and where the first of those grids lies in the scratch.
    gridded: u32,
    grids: u32,
    // The box around the damage in the bin.
    damage: vec4i,
}

// Loads a group as an entry that belongs to no bin: its `damage` is empty, and its scissor is whole.
fn load_group(index: u32) -> Entry {
    let first = vec4s[params.groups + 2u * index];
    let second = vec4s[params.groups + 2u * index + 1u];
    return Entry(
        first.x, first.y & 0x3fu, (first.y & 0x40u) != 0u, first.y >> 7u, bitcast<vec2i>(first.zw),
        unpack_rect(second.xy), second.z, second.w, vec4i(0),
    );
}

fn group_of(entry: u32) -> u32 {
    return pairs[2u * params.entries + entry].x;
}

// Loads an entry, and cuts its scissor to `damage`: the packed box around the damage in its bin.
fn load_entry(index: u32, damage: vec2u) -> Entry {
    var entry = load_group(group_of(index));
    entry.damage = unpack_rect(damage);
    entry.scissor = intersect(entry.scissor, entry.damage);
    return entry;
}

// The twin of `prepare::Record`, with its boxes on the target and cut by the entry's scissor.
struct Record {
    bounds: vec4i,
    core: vec4i,
    linear: vec4f,
    translation: vec2i,
    // The index in `pairs` of the outline's first point.
    start: u32,
    lines: u32,
    flags: u32,
    paint: vec2u,
}

fn load_record(entry: Entry, index: u32) -> Record {
    let address = entry.records + 4u * index;
    let boxes = vec4s[address];
    let outline = vec4s[address + 2u];
    let look = vec4s[address + 3u];
    return Record(
        intersect(unpack_rect(boxes.xy) + entry.corner.xyxy, entry.scissor),
        intersect(unpack_rect(boxes.zw) + entry.corner.xyxy, entry.scissor),
        bitcast<vec4f>(vec4s[address + 1u]),
        bitcast<vec2i>(outline.xy) + entry.corner * PIXEL,
        outline.z, outline.w, look.x, look.yz,
    );
}

fn has(record: Record, flags: u32) -> bool {
    return (record.flags & flags) != 0u;
}

// Maps a point of the record's outline to fixed point. The lowest bit of each coordinate is a flag, and is cleared
// first. Each product is truncated on its own, so that no compiler can fuse or reorder them.
fn mapped(record: Record, pair: vec2u) -> vec2i {
    let terms = vec4i(float_products(record.linear, bitcast<vec2f>(pair & vec2u(~1u)).xxyy));
    return terms.xy + terms.zw + record.translation;
}

// Puts each of the lowest four bits at the bottom of a byte.
fn spread_bits(bits: vec4u) -> vec4u {
    return ((bits & vec4u(0xfu)) * 0x204081u) & vec4u(0x01010101u);
}

// A layer's opacity, from the record that ends it.
fn opacity_of(record: Record) -> u32 {
    return record.paint.y >> 16u;
}
