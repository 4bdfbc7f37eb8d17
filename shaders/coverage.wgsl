// The exact area of an outline in each pixel of a tile, in integers. `src/cpu/raster.rs` has the twin.
//
// The workgroup takes the outline's lines in rounds of FAN_OUT. Each thread places a line and sorts it:
// one that crosses the tile becomes a segment, and one to its left adds to its rows' backdrops. Each thread
// then sums the segments of its own row. A pixel's sum depends only on where the lines lie relative to it,
// never on the tile or on the order.

// Values for one thread's pixels, which lie side by side in a row.
alias Signed = array<vec4i, QUADS>;
alias Unsigned = array<vec4u, QUADS>;

// A winding number of one.
const FULL = 16384u;

// Runs downwards, in fixed point from the tile's corner.
struct Segment {
    ends: vec4i,
    slope: f32,
    sign: i32,
}

// Rounds alternate between two of these, so that one barrier a round is enough. Nothing is cleared between
// rounds: bits are toggled and sums run on, and each thread takes the difference from what it saw last.
struct Round {
    segments: array<Segment, FAN_OUT>,
    // For each row, a bit for each segment that touches it. The last row has one for each node that
    // touches the tile, or without row_mask for each segment.
    bits: array<array<atomic<u32>, 2>, ALL_ROWS + 1>,
    backdrops: array<atomic<i32>, TILE>,
    // Without canonical_order, segments take slots in the order that their threads get here.
    next_slot: atomic<u32>,
}

const ALL_ROWS = TILE;

var<workgroup> rounds: array<Round, 2>;

struct Seen {
    row_bits: vec2u,
    tile_bits: vec2u,
    backdrop: i32,
}

var<private> parity: u32;
// What this thread last saw in the round to come, and in the other one.
var<private> seen: Seen;
var<private> seen_other: Seen;

// Call once, before a barrier.
fn clear_rounds(thread: u32) {
    if thread <= u32(ALL_ROWS) {
        for (var round = 0; round < 2; round++) {
            atomicStore(&rounds[round].bits[thread][0], 0u);
            atomicStore(&rounds[round].bits[thread][1], 0u);
            atomicStore(&rounds[round].backdrops[thread % u32(TILE)], 0);
            atomicStore(&rounds[round].next_slot, 0u);
        }
    }
}

// Each product is truncated on its own, so that no compiler can fuse or reorder them.
fn place(record: Record, pair: vec2u) -> vec2i {
    let point = bitcast<vec2f>(vec2u(pair.x & ~1u, pair.y));
    let terms = vec4i(record.linear * point.xxyy);
    return terms.xy + terms.zw + record.translation;
}

// One over a positive number, rounded down. The remainder corrects whatever the device's division gave.
fn reciprocal(value: i32) -> f32 {
    let bits = bitcast<u32>(f32(value));
    let mantissa = (bits & 0x7fffffu) | 0x800000u;
    let below = u32(0x1p47f / f32(mantissa)) - 16u;
    let quotient = below + (0u - below * mantissa) / mantissa;
    return f32(quotient) * bitcast<f32>((230u - (bits >> 23u)) << 23u);
}

fn is_aliased(record: Record) -> bool {
    return IS_RICH && has(record, ALIASED);
}

// Without antialiasing, a stretch counts in full for each row whose middle it crosses.
fn snapped(record: Record, y: i32) -> i32 {
    return select(y, (y + PIXEL / 2 - 1) & -PIXEL, is_aliased(record));
}

// Adds a vertical stretch, left of the tile, to the rows that it crosses.
fn add_backdrop(record: Record, from_y: i32, to_y: i32) {
    let start = snapped(record, from_y);
    let end = snapped(record, to_y);
    let top = max(min(start, end), 0);
    let bottom = min(max(start, end), TILE * PIXEL);
    let unit = select(-4, 4, start < end);
    for (var y = top; y < bottom; y = (y | (PIXEL - 1)) + 1) {
        let height = min((y | (PIXEL - 1)) + 1, bottom) - y;
        atomicAdd(&rounds[parity].backdrops[y >> FRACTION_BITS], unit * height);
    }
}

fn toggle(row: i32, slot: u32) {
    atomicXor(&rounds[parity].bits[row][slot / 32u], 1u << (slot % 32u));
}

// Whether a box can matter to the tile: it is not above it, below it or to its right.
fn can_matter(low: vec2i, high: vec2i) -> bool {
    return high.y > 0 && all(low < vec2i(TILE * PIXEL));
}

fn sort_line(record: Record, line: u32, own_slot: u32) {
    let end_pair = pairs[record.start + line + 1u];
    let start = place(record, pairs[record.start + line]);
    let end = place(record, end_pair);
    let high = max(start, end);
    if (end_pair.x & 1u) != 0u || start.y == end.y || !can_matter(min(start, end), high) {
        return;
    }
    if high.x < 0 {
        add_backdrop(record, start.y, end.y);
        return;
    }
    var slot = own_slot;
    if !takes_route(CANONICAL_ORDER) {
        slot = atomicAdd(&rounds[parity].next_slot, 1u) % FAN_OUT;
    }
    let is_down = start.y < end.y;
    let ends = select(vec4i(end, start), vec4i(start, end), is_down);
    let slope = f32(ends.z - ends.x) * reciprocal(ends.w - ends.y);
    rounds[parity].segments[slot] = Segment(ends, slope, select(-1, 1, is_down));
    if !takes_route(ROW_MASK) {
        toggle(ALL_ROWS, slot);
        return;
    }
    let last_row = min((ends.w - 1) >> FRACTION_BITS, TILE - 1);
    for (var row = max(ends.y >> FRACTION_BITS, 0); row <= last_row; row++) {
        toggle(row, slot);
    }
}

// A node is three quads: its box, then the ends of its first and of its last chain of lines.
fn sort_node(record: Record, address: u32, slot: u32) {
    let bounds = bitcast<vec4f>(quads[address]);
    let first = vec4i(record.linear * bounds.xxyy);
    let second = vec4i(record.linear * bounds.zzww);
    let low = min(first, second);
    let high = max(first, second);
    let far_corner = high.xy + high.zw + record.translation;
    if !can_matter(low.xy + low.zw + record.translation, far_corner) {
        return;
    }
    if far_corner.x >= 0 {
        toggle(ALL_ROWS, slot);
        return;
    }
    for (var chain = 1u; chain < 3u; chain++) {
        let ends = quads[address + chain];
        add_backdrop(record, place(record, ends.xy).y, place(record, ends.zw).y);
    }
}

// Waits for the round's sorting, and returns what it added for this thread's row.
fn end_round(row: i32) -> Seen {
    workgroupBarrier();
    let round = &rounds[parity];
    let now = Seen(
        vec2u(atomicLoad(&(*round).bits[row][0]), atomicLoad(&(*round).bits[row][1])),
        vec2u(atomicLoad(&(*round).bits[ALL_ROWS][0]), atomicLoad(&(*round).bits[ALL_ROWS][1])),
        atomicLoad(&(*round).backdrops[row]),
    );
    let added = Seen(now.row_bits ^ seen.row_bits, now.tile_bits ^ seen.tile_bits, now.backdrop - seen.backdrop);
    seen = seen_other;
    seen_other = now;
    parity ^= 1u;
    return added;
}

// Clears the lowest set bit of 64, and returns its index.
fn take_bit(bits: ptr<function, vec2u>) -> u32 {
    let is_low = (*bits).x != 0u;
    let word = select((*bits).y, (*bits).x, is_low);
    let rest = word & (word - 1u);
    *bits = select(vec2u(0u, rest), vec2u(rest, (*bits).y), is_low);
    return firstTrailingBit(word) + select(32u, 0u, is_low);
}

// Adds the area right of a segment, within the row, to the pixels from `pixel` on.
fn add_segment(segment: Segment, pixel: vec2i, winding: ptr<function, Signed>) {
    let ends = segment.ends;
    let y = clamp(ends.yw, vec2i(pixel.y * PIXEL), vec2i((pixel.y + 1) * PIXEL));
    let along = vec2f(clamp(y, ends.yy, ends.ww) - ends.y);
    let x = clamp(ends.x + vec2i(along * segment.slope), min(ends.xx, ends.zz), max(ends.xx, ends.zz));
    // At least one unit, so that a vertical piece needs no case of its own.
    let width = max(abs(x.y - x.x), 1);
    // Widths are shifted down to keep the products in 32 bits.
    let shift = u32(max(firstLeadingBit(width) - 13, 0));
    let short_width = u32(width) >> shift;
    // Rounded up, so that the whole width gives exactly the height.
    let scale = ((u32(y.y - y.x) << 18u) + short_width - 1u) / short_width;
    for (var quad = 0; quad < QUADS; quad++) {
        let from_left = (pixel.x + 4 * quad + vec4i(0, 1, 2, 3)) * PIXEL - min(x.x, x.y);
        let before = clamp(from_left, vec4i(0), vec4i(width));
        let inside = clamp(from_left + PIXEL, vec4i(0), vec4i(width)) - before;
        let weight = vec4u(2 * PIXEL + 1 - 2 * clamp(-from_left, vec4i(0), vec4i(PIXEL)) - inside);
        let height_before = (vec4u(before) >> vec4u(shift)) * scale;
        let height_inside = (vec4u(inside) >> vec4u(shift)) * scale;
        let area = (height_before + (height_inside >> vec4u(13u)) * weight) >> vec4u(16u);
        (*winding)[quad] += segment.sign * vec4i(area);
    }
}

// The same without antialiasing: a whole winding for each pixel whose centre is on the segment or right of it.
fn add_crossing(segment: Segment, pixel: vec2i, winding: ptr<function, Signed>) {
    let ends = segment.ends;
    let y = pixel.y * PIXEL + PIXEL / 2;
    if y < ends.y || y >= ends.w {
        return;
    }
    let x = clamp(ends.x + i32(f32(y - ends.y) * segment.slope), min(ends.x, ends.z), max(ends.x, ends.z));
    for (var quad = 0; quad < QUADS; quad++) {
        let centres = (pixel.x + 4 * quad + vec4i(0, 1, 2, 3)) * PIXEL + PIXEL / 2;
        (*winding)[quad] += select(vec4i(0), vec4i(segment.sign * i32(FULL)), centres >= vec4i(x));
    }
}

// How many lines (level 0) or nodes a level has.
fn level_size(record: Record, level: u32) -> u32 {
    return ((record.lines - 1u) >> (FAN_OUT_BITS * level)) + 1u;
}

fn level_address(record: Record, level: u32) -> u32 {
    var address = (record.start + record.lines + 2u) / 2u;
    for (var below = 1u; below < level; below++) {
        address += 3u * level_size(record, below);
    }
    return address;
}

// The winding at this thread's pixels. The record's translation must be from the tile's corner, as `pixel`
// is. Every thread must call this; one that is not `is_needed` only helps the others.
fn find_winding(record: Record, thread: u32, pixel: vec2i, is_needed: bool, winding: ptr<function, Signed>) -> bool {
    var has_segments = false;
    var backdrop = 0;
    let top = select(0u, firstLeadingBit(record.lines - 1u) / FAN_OUT_BITS, record.lines > MAX_FLAT_LINES);
    // A depth-first walk: `group` counts groups of FAN_OUT at `level`, and `waiting` has each level's
    // nodes that are still to be opened.
    var level = top;
    var group = 0u;
    var waiting: array<vec2u, 6>;
    loop {
        for (var turn = 0u; turn < FAN_OUT / THREADS; turn++) {
            let slot = thread + turn * THREADS;
            let item = group * FAN_OUT + slot;
            if item >= level_size(record, level) {
            } else if level == 0u {
                sort_line(record, item, slot);
            } else {
                sort_node(record, level_address(record, level) + 3u * item, slot);
            }
        }
        let added = end_round(pixel.y);
        backdrop += added.backdrop;
        if level == 0u {
            var bits = select(vec2u(0u), added.row_bits | added.tile_bits, is_needed);
            has_segments |= any(bits != vec2u(0u));
            while any(bits != vec2u(0u)) {
                let segment = rounds[parity ^ 1u].segments[take_bit(&bits)];
                if is_aliased(record) {
                    add_crossing(segment, pixel, winding);
                } else {
                    add_segment(segment, pixel, winding);
                }
            }
            if top == 0u {
                group++;
                if group * FAN_OUT >= record.lines {
                    break;
                }
                continue;
            }
            level = 1u;
            group /= FAN_OUT;
        } else {
            waiting[level] = added.tile_bits;
        }
        while level <= top && all(waiting[level] == vec2u(0u)) {
            level++;
            group /= FAN_OUT;
        }
        if level > top {
            break;
        }
        var nodes = waiting[level];
        group = group * FAN_OUT + take_bit(&nodes);
        waiting[level] = nodes;
        level--;
    }
    for (var quad = 0; quad < QUADS; quad++) {
        (*winding)[quad] += backdrop;
    }
    return has_segments || backdrop != 0;
}

// In whole 256ths of a pixel, up to 255.
fn coverage_of(winding: vec4i, is_even_odd: bool) -> vec4u {
    var area = vec4u(abs(winding));
    if is_even_odd {
        area &= vec4u(2u * FULL - 1u);
        area = min(area, 2u * FULL - area);
    }
    return min(area >> vec4u(6u), vec4u(255u));
}
