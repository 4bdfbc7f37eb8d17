// Fine: each workgroup paints one damaged tile, and stores only its damaged pixels.
//
// Reads the tile and bin lists, the records and their outlines in the heap, coarse's words and grids in the scratch,
// and images in the texel buffer. Writes the target, or an intermediate in the texel buffer, and the scratch for
// layers deeper than STACK_LEVELS.
//
// 1. Each thread takes LANES pixels of one row, and keeps their colours in private memory until the end.
// 2. The workgroup finds the records that touch the tile, from the last one that hides all before it (`paint`).
// 3. All threads run those records together, in painting order. A record starts a layer, ends one, or draws: it finds
//    its coverage (`coverage.wgsl`) and blends its paint over the colours.
// 4. Each thread stores its damaged pixels.
//
// Shadings, blend modes and filtered pixels take many registers, so they are only in the variant with IS_RICH. That
// variant includes `rich.wgsl` for them. The other includes `plain.wgsl` instead. `README.md` has the third variant.

@group(1) @binding(0) var output: texture_storage_2d<rgba8unorm, write>;

// The bin's entries are read THREADS at a time. For each of those entries, two sets of bits: its records that touch
// this tile, and its records that are known to fill the tile.
var<workgroup> entry_records: array<vec2u, THREADS>;
// A bit for each of those entries that has records in this tile. Bits are toggled, not cleared, as in `lines.wgsl`.
var<workgroup> busy_entries: array<atomic<u32>, 2>;
// The last record that hides all before it: its entry's index in the bin times GROUP, plus its index in the entry.
var<workgroup> first_visible: atomic<u32>;
// Where coarse has not run: the records of each of the bin's entries that touch this tile.
var<workgroup> own_records: array<atomic<u32>, MAX_FUSED_ENTRIES>;

struct Tile {
    // Its corner on the target.
    origin: vec2i,
    // The tile's index in this dispatch, and this thread's index in the workgroup.
    index: u32,
    thread: u32,
    // This thread's first pixel, from the corner.
    pixel: vec2i,
    // A bit for each of this thread's pixels that is damaged.
    damage: u32,
}

// One thread's pixels.
alias Colors = array<Four, QUADS>;

var<private> colors: Colors;
// Coverage that HOLD records have left for a later record: the end of a clipped layer, or a draw.
var<private> held: Coverage;
var<private> depth: u32;
var<private> stack: array<Colors, STACK_LEVELS>;

// A bit for each pixel of a row, from the tile's left edge, that lies in a rectangle.
fn row_bits(rect: vec4i, origin: vec2i, row: i32) -> u32 {
    let columns = vec2u(clamp(rect.xz - origin.x, vec2i(0), vec2i(TILE)));
    let is_inside = rect.y <= origin.y + row && origin.y + row < rect.w;
    return select(0u, (1u << columns.y) - (1u << columns.x), is_inside);
}

// A byte of ones for each pixel of a quad whose bit is set.
fn quad_mask(bits: u32, quad: i32) -> u32 {
    return spread_bits(vec4u(bits >> u32(4 * quad))).x * 0xffu;
}

fn find_tile(index: u32, thread: u32) -> Tile {
    let first_pixel = i32(thread) * LANES;
    let pixel = vec2i(first_pixel % TILE, first_pixel / TILE);
    let number = params.first_tile + index;
    var origin: vec2i;
    var row: u32;
    if params.tiles == 0u {
        let damage = unpack_rect(params.damage);
        let columns = (damage.z - 1) / TILE - damage.x / TILE + 1;
        origin = (damage.xy / TILE + vec2i(i32(number) % columns, i32(number) / columns)) * TILE;
        row = row_bits(damage, origin, pixel.y);
    } else {
        let listed = pairs[2u * params.tiles + number];
        origin = unpack_rect(listed & vec2u(~HAS_MASK)).xy * TILE;
        row = listed.y * ((listed.y >> u32(16 + pixel.y)) & 1u);
        if (listed.x & HAS_MASK) != 0u {
            let words = pairs[2u * params.masks + 4u * listed.y + u32(pixel.y / 4)];
            row = select(words.x, words.y, pixel.y % 4 >= 2) >> u32(16 * (pixel.y % 2));
        }
    }
    return Tile(origin, index, thread, pixel, (row >> u32(pixel.x)) & ((1u << u32(LANES)) - 1u));
}

// The three sets of words that `coarse.wgsl` writes.
const TOUCHING = 0u;
const HIDING = 1u;
const SKIPPABLE = 2u;

// A bit for each of an entry's records that is in one of those sets for this tile.
fn records_in_tile(tile: Tile, entry: u32, words_set: u32) -> u32 {
    let place = vec2u(tile.origin % BIN / TILE);
    let words = (words_set * GROUP + place + vec2u(0u, GROUP / 2u)) * params.entry_count + entry;
    return scratch[words.x] & scratch[words.y];
}

fn spill_address(tile: Tile, quad: i32) -> u32 {
    let level = tile.index * params.spill_levels + depth - STACK_LEVELS;
    return params.spill + 2u * level * u32(TILE * TILE) + 8u * (tile.thread * u32(QUADS) + u32(quad));
}

fn spill(at: u32, words: vec4u) {
    scratch[at] = words.x;
    scratch[at + 1u] = words.y;
    scratch[at + 2u] = words.z;
    scratch[at + 3u] = words.w;
}

fn spilt(at: u32) -> vec4u {
    return vec4u(scratch[at], scratch[at + 1u], scratch[at + 2u], scratch[at + 3u]);
}

fn push_layer(tile: Tile, record: Record) {
    if depth < STACK_LEVELS {
        stack[depth] = colors;
    } else {
        for (var quad = 0; quad < QUADS; quad++) {
            let at = spill_address(tile, quad);
            spill(at, colors[quad].red_green);
            spill(at + 4u, colors[quad].blue_alpha);
        }
    }
    depth++;
    if has(record, ISOLATED) {
        colors = Colors();
    }
}

// Ends a layer, or the one that a blended draw has made for itself. `index` is the record's index in its entry.
fn pop_layer(tile: Tile, entry: Entry, index: u32, record: Record) {
    depth--;
    let inside = row_bits(record.bounds, tile.origin, tile.pixel.y) >> u32(tile.pixel.x);
    for (var quad = 0; quad < QUADS; quad++) {
        var below: Four;
        if depth < STACK_LEVELS {
            below = stack[depth][quad];
        } else {
            let at = spill_address(tile, quad);
            below = Four(spilt(at), spilt(at + 4u));
        }
        let coverage = select(~0u, held[quad], has(record, CLIPPED) || (IS_RICH && !has(record, POP))) & quad_mask(inside, quad);
        if IS_RICH && (record.flags >> MODE_SHIFT) != NORMAL {
            if has(record, SEES_HOST) {
                below = over_host(entry, index, colors[quad], below, tile.origin + tile.pixel + vec2i(4 * quad, 0));
            }
            colors[quad] = blended(record, colors[quad], below, coverage);
            continue;
        }
        if has_floats() && !has(record, ISOLATED) {
            colors[quad] = mixed(below, colors[quad], factors(coverage));
            continue;
        }
        // An isolated layer goes over what is below. Any other layer started as a copy of what is below, and so
        // replaces it.
        let shown = scaled_four(colors[quad], scaled(factors(coverage), opacity_of(record)));
        let share = select(factors(coverage), shown.blue_alpha >> vec4u(16u), has(record, ISOLATED));
        if has_floats() {
            colors[quad] = over(shown, below);
        } else {
            colors[quad] = replaced(below, share, shown);
        }
    }
    held = Coverage();
}

// Finds a record's coverage of this thread's pixels. Returns false if it covers none, and may then leave `coverage`
// unwritten. `is_in_core` says that all of `area` is covered, so that the outline need not be read.
fn cover(tile: Tile, record: Record, area: vec4i, is_in_core: bool, coverage: ptr<function, Coverage>) -> bool {
    var inside = row_bits(area, tile.origin, tile.pixel.y) >> u32(tile.pixel.x);
    inside &= select((1u << u32(LANES)) - 1u, tile.damage, takes_route(QUAD_SKIP));
    var in_tile = record;
    in_tile.translation -= tile.origin * PIXEL;
    var winding = Signed();
    var met = Met(true, false);
    if !is_in_core && is_aliased(record) && record.lines == 3u {
        met.anything = inside != 0u && find_triangle_winding(in_tile, tile.pixel, &winding);
    } else if !is_in_core {
        met = find_winding(in_tile, tile.thread, tile.pixel, inside != 0u, &winding);
    }
    let covers = met.anything && inside != 0u;
    let may_doubt = has(record, MAY_OVERLAP) && !is_in_core;
    // Sampling has barriers, so even a thread with nothing to cover must take part in it.
    if !covers && !may_doubt {
        return false;
    }
    for (var quad = 0; quad < QUADS; quad++) {
        let whole = select(pack_bytes(coverage_of(winding[quad], has(record, EVEN_ODD))), ~0u, is_in_core);
        (*coverage)[quad] = whole & quad_mask(inside, quad);
    }
    if may_doubt {
        var doubts = Doubts();
        if met.suspect {
            doubts = find_doubts(record, tile.thread, inside, winding);
        }
        settle_doubts(in_tile, tile.thread, tile.pixel.y, doubts, coverage);
    }
    return covers;
}

// Draws record number `index` of an entry. `fills` says that the record's grid shows the tile to be inside it.
//
// Most blend modes need the code that ends a layer, which is too large to have twice. So such a draw paints a layer of
// its own, holds its coverage, and returns true for the caller to end that layer.
fn draw(tile: Tile, entry: Entry, index: u32, record: Record, fills: bool) -> bool {
    let area = intersect(record.bounds, vec4i(tile.origin, tile.origin + TILE));
    let is_in_core = fills || all(intersect(area, record.core) == area);
    if is_in_core && !fills && !has(record, CORE_INSIDE) {
        return false;
    }
    var coverage: Coverage;
    if !cover(tile, record, area, is_in_core, &coverage) {
        return false;
    }
    // A HOLD record only adds to the held coverage. A shaded record is painted through the held coverage and clears
    // it. Without solid_fuse, so is a solid colour.
    if !takes_route(SOLID_FUSE) || has(record, HOLD | SHADED) {
        for (var quad = 0; quad < QUADS; quad++) {
            held[quad] |= coverage[quad];
        }
        if has(record, HOLD) {
            return false;
        }
        coverage = held;
        held = Coverage();
    }
    let mode = select(NORMAL, record.flags >> MODE_SHIFT, IS_RICH);
    let is_layer = mode != NORMAL && (mode != PLUS || has_floats());
    if is_layer {
        push_layer(tile, record);
        held = coverage;
    }
    for (var quad = 0; quad < QUADS; quad++) {
        if coverage[quad] != 0u {
            var source = repeated(record.paint);
            if IS_RICH && has(record, SHADED) {
                source = shaded(entry, index, record, tile.origin + tile.pixel + vec2i(4 * quad, 0), coverage[quad]);
            }
            if is_layer {
                colors[quad] = source;
                continue;
            }
            if coverage[quad] != ~0u {
                source = scaled_four(source, factors(coverage[quad]));
            }
            if mode == PLUS {
                colors[quad] = summed(source, colors[quad]);
            } else {
                colors[quad] = over(source, colors[quad]);
            }
        }
    }
    return is_layer;
}

// Runs an entry's records in order. `records` is an element of `entry_records`.
fn run_entry(tile: Tile, entry: Entry, records: vec2u) {
    for (var left = records.x; left != 0u; left &= left - 1u) {
        let index = firstTrailingBit(left);
        let record = load_record(entry, index);
        var ends_layer = has(record, POP);
        if has(record, PUSH) {
            push_layer(tile, record);
        } else if !ends_layer {
            ends_layer = draw(tile, entry, index, record, ((records.y >> index) & 1u) != 0u);
        }
        if ends_layer {
            pop_layer(tile, entry, index, record);
        }
    }
}

// Returns the record at which painting can start, numbered as in `first_visible`.
fn find_first_visible(tile: Tile, entries: vec2u) -> u32 {
    for (var entry = entries.x + tile.thread; entry < entries.y; entry += THREADS) {
        let hiding = records_in_tile(tile, entry, HIDING);
        if hiding != 0u {
            atomicMax(&first_visible, (entry - entries.x) * GROUP + firstLeadingBit(hiding));
        }
    }
    workgroupBarrier();
    return atomicLoad(&first_visible);
}

// Does coarse's work for this one tile, a record a thread. Returns as `find_first_visible` does.
fn find_own_records(tile: Tile, entries: vec2u, damage: vec2u) -> u32 {
    let place = vec2u(tile.origin % BIN / TILE);
    let bits = 1u << place.x | 0x10000u << place.y;
    for (var item = tile.thread; item < (entries.y - entries.x) * GROUP; item += THREADS) {
        let entry = load_entry(entries.x + item / GROUP, damage);
        if item % GROUP < entry.count {
            let spans = find_spans(entry, item % GROUP, load_record(entry, item % GROUP));
            let found = (spans & vec2u(bits)) == vec2u(bits);
            if found.x {
                atomicOr(&own_records[item / GROUP], 1u << (item % GROUP));
            }
            if found.y && takes_route(OPAQUE_PRUNE) {
                atomicMax(&first_visible, item);
            }
        }
    }
    workgroupBarrier();
    return atomicLoad(&first_visible);
}

fn paint(tile: Tile) {
    let grid = unpack_rect(params.bin_grid);
    let bin = tile.origin / BIN - grid.xy;
    let listed = vec4s[params.bins + u32(bin.y * (grid.z - grid.x) + bin.x)];
    let entries = listed.xy;
    var start = 0u;
    let is_fused = params.entry_words == 0u;
    if is_fused {
        start = find_own_records(tile, entries, listed.zw);
    } else if takes_route(OPAQUE_PRUNE) {
        start = find_first_visible(tile, entries);
    }
    let first_entry = entries.x + start / GROUP;
    var seen_busy = vec2u(0u);
    for (var base = first_entry; base < entries.y; base += THREADS) {
        let entry = base + tile.thread;
        var records = 0u;
        if entry < entries.y {
            if is_fused {
                records = atomicLoad(&own_records[entry - entries.x]);
            } else {
                records = records_in_tile(tile, entry, TOUCHING);
            }
            records &= ~0u << select(0u, start % GROUP, entry == first_entry);
            if takes_route(CLIP_SINGLE_GROUP) {
                records &= ~records_in_tile(tile, entry, SKIPPABLE);
            }
        }
        var found = vec2u(records, 0u);
        if records != 0u && params.gridded_count != 0u {
            found = look_up_grids(load_group(group_of(entry)), records, tile.origin / TILE);
        }
        // Other threads may still be reading the previous iteration's `entry_records`.
        if base != first_entry {
            workgroupBarrier();
        }
        entry_records[tile.thread] = found;
        if found.x != 0u {
            atomicXor(&busy_entries[tile.thread / 32u], 1u << (tile.thread % 32u));
        }
        workgroupBarrier();
        let now = vec2u(atomicLoad(&busy_entries[0]), atomicLoad(&busy_entries[1]));
        var busy = now ^ seen_busy;
        seen_busy = now;
        while any(busy != vec2u(0u)) {
            let next = take_bit(&busy);
            run_entry(tile, load_entry(base + next, listed.zw), entry_records[next]);
        }
    }
}

fn starting_colors(first: vec2i) -> Four {
    if params.under_stride == 0u {
        return repeated(params.background);
    }
    let at = params.under + 2u * (u32(first.y) * params.under_stride + u32(first.x));
    return Four(
        vec4u(texels[at], texels[at + 2u], texels[at + 4u], texels[at + 6u]),
        vec4u(texels[at + 1u], texels[at + 3u], texels[at + 5u], texels[at + 7u]),
    );
}

fn store(pixel: vec2i, color: Packed) {
    if params.intermediate != 0u {
        let at = params.intermediate - 1u + 2u * u32(pixel.y * unpack_rect(params.damage).z + pixel.x);
        texels[at] = color.x;
        texels[at + 1u] = color.y;
    } else if (params.pixels & ARE_DEEP) != 0u {
        textureStore(output, pixel * vec2i(2, 1), storable(unpack4x8unorm(color.x)));
        textureStore(output, pixel * vec2i(2, 1) + vec2i(1, 0), storable(unpack4x8unorm(color.y)));
    } else {
        let bytes = narrowed(unpack_wide(color), (params.pixels & ARE_STRAIGHT) != 0u);
        textureStore(output, pixel, storable(unpack4x8unorm(pack_bytes(bytes))));
    }
}

fn store_four(first: vec2i, four: Four, damage: u32) {
    for (var lane = 0; lane < 4; lane++) {
        if ((damage >> u32(lane)) & 1u) != 0u {
            store(first + vec2i(lane, 0), pixel_of(four, lane));
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = workgroup_index(workgroup);
    if index >= params.tile_count {
        return;
    }
    clear_rounds(thread);
    clear_doubts(thread);
    if thread < MAX_FUSED_ENTRIES {
        atomicStore(&own_records[thread], 0u);
        atomicStore(&busy_entries[thread % 2u], 0u);
        atomicStore(&first_visible, 0u);
    }
    let tile = find_tile(index, thread);
    for (var quad = 0; quad < QUADS; quad++) {
        colors[quad] = starting_colors(tile.origin + tile.pixel + vec2i(4 * quad, 0));
    }
    workgroupBarrier();
    paint(tile);
    for (var quad = 0; quad < QUADS; quad++) {
        store_four(tile.origin + tile.pixel + vec2i(4 * quad, 0), colors[quad], tile.damage >> u32(4 * quad));
    }
}
