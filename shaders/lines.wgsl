// Finds the lines of an outline that matter to a tile, for `coverage.wgsl` and `samples.wgsl`. Part of fine.
// `src/cpu/pieces.rs` has the twin of the arithmetic.
//
// A pixel's winding comes only from lines that pass through it or to its left. A chain of connected lines wholly left
// of the tile counts only by the heights at which it starts and ends, since the rises and falls between cancel. A
// long outline has a tree of boxes (`src/outline/tree.rs`) whose nodes keep those ends, so a tile can pass over most
// lines without reading them.
//
// The workgroup walks the tree depth first, in *rounds*. A round takes up to FAN_OUT *items*: sibling nodes, or at
// level 0 lines. A short outline has no tree, and its rounds simply take its lines in order. In each round:
//
// 1. Each thread *sorts* one or two items into three kinds (`sort_item`). An item above, below or right of the tile
//    is dropped. An item wholly left of it is added to the left winding. Of the rest, a node is flagged to be visited,
//    and a line becomes a *segment*, which the caller stores in workgroup memory and flags.
// 2. All threads wait at a barrier, then read the flags and the left winding (`end_round`).
// 3. Each thread reads the segments that it needs (`take_segment`).
// 4. `advance` picks the next round's items.
//
// Invariants:
//
// - Each line counts exactly once: dropped, in the left winding or as a segment, by itself or through one node above
//   it.
// - All threads read the same node flags, so they walk alike and meet at every barrier.
// - Every thread calls `end_round` in every round, always with the same row, or its `seen` would fall out of step.
//
// Positions are in fixed point, with PIXEL units to a pixel, from the tile's top left corner. y grows downwards.

// A line whose box meets the tile. It is not cut to the tile.
struct Segment {
    // x and y of the upper end, then of the lower end.
    ends: vec4i,
    // The change in x for each unit of y.
    slope: f32,
    // 1 if the line ran downwards in the outline, and otherwise -1.
    sign: i32,
    // The line's strand in the low 8 bits. Bit 8 is set if the line is suspect.
    marks: u32,
    // While sampling: a bit for each row of pixels in which the segment matters.
    rows: u32,
}

// What the threads share in a round. Rounds alternate between two of these, so one barrier a round is enough: a fast
// thread fills the next while slow ones still read the last. Nothing is cleared between rounds or records, which
// would take another barrier. Instead bits are toggled and sums keep running, and each thread takes the difference
// from what it saw last.
struct Round {
    // The segments, packed. Workgroup memory is scarce: its size decides how many tiles are painted at once.
    ends: array<vec4i, FAN_OUT>,
    rest: array<vec2u, FAN_OUT>,
    // For each row of pixels, a bit for each slot whose segment spans that row. The extra row, ALL_ROWS, has a bit
    // for each node that touches the tile, or for each segment that is not listed by row.
    bits: array<array<atomic<u32>, 2>, ALL_ROWS + 1>,
    // For each row, the left winding: the winding that the lines wholly left of the tile give each of its pixels.
    left_windings: array<atomic<i32>, TILE>,
    // Without canonical_order, segments take slots in the order that their threads get here.
    next_slot: atomic<u32>,
}

const ALL_ROWS = TILE;

var<workgroup> rounds: array<Round, 2>;
// While sampling: the winding number that the lines wholly left of the tile give its top edge. Each walk of the
// outline adds that number again.
var<workgroup> top_windings: atomic<i32>;

// A thread's reading of a `Round`: its own row's bits, those of ALL_ROWS, and its row's left winding.
struct Seen {
    row_bits: vec2u,
    tile_bits: vec2u,
    left_winding: i32,
}

// The index in `rounds` of the one that is being filled.
var<private> parity: u32;
// What this thread last read from `rounds[parity]`, and from the other `Round`.
var<private> seen: Seen;
var<private> seen_other: Seen;

// Call once, before a barrier.
fn clear_rounds(thread: u32) {
    if thread <= u32(ALL_ROWS) {
        for (var round = 0; round < 2; round++) {
            atomicStore(&rounds[round].bits[thread][0], 0u);
            atomicStore(&rounds[round].bits[thread][1], 0u);
            atomicStore(&rounds[round].left_windings[thread % u32(TILE)], 0);
            atomicStore(&rounds[round].next_slot, 0u);
        }
    }
}

fn is_aliased(record: Record) -> bool {
    return IS_RICH && has(record, ALIASED);
}

// Maps a point of the outline. Without antialiasing it is also rounded to a multiple of HARD_STEP, so that
// `add_crossing` can test it exactly.
fn place(record: Record, pair: vec2u) -> vec2i {
    let placed = mapped(record, pair);
    return select(placed, (placed + HARD_STEP / 2) & vec2i(-HARD_STEP), is_aliased(record));
}

// One over a positive number, rounded down. Devices divide floats differently, so the quotient is lowered a little
// and then corrected by the integer remainder, which gives the same bits everywhere.
fn reciprocal(value: i32) -> f32 {
    let bits = bitcast<u32>(float_of(value));
    let mantissa = (bits & 0x7fffffu) | 0x800000u;
    let below = u32(0x1p47f / f32(mantissa)) - 16u;
    let quotient = below + (0u - below * mantissa) / mantissa;
    return f32(quotient) * bitcast<f32>((230u - (bits >> 23u)) << 23u);
}

// A segment's x at two heights. A height beyond an end gives that end's x.
fn x_at(segment: Segment, y: vec2i) -> vec2i {
    let ends = segment.ends;
    let along = clamp(y, ends.yy, ends.ww) - ends.y;
    let across = vec2f(float_product(float_of(along.x), segment.slope), float_product(float_of(along.y), segment.slope));
    return clamp(ends.x + vec2i(across), min(ends.xx, ends.zz), max(ends.xx, ends.zz));
}

// Without antialiasing, rounds a height to a row's edge, so that a line counts in full for each row whose middle it
// crosses.
fn snapped(record: Record, y: i32) -> i32 {
    return select(y, (y + PIXEL / 2 - 1) & -PIXEL, is_aliased(record));
}

// Adds a line or a chain that lies wholly left of the tile to the left windings of the rows that it spans. While
// sampling, adds it to `top_windings` instead, if it crosses the height of the tile's top.
fn add_left_winding(record: Record, from_y: i32, to_y: i32, is_sampling: bool) {
    if is_sampling {
        if (from_y <= 0) != (to_y <= 0) {
            atomicAdd(&top_windings, select(-1, 1, from_y <= 0));
        }
        return;
    }
    let start = snapped(record, from_y);
    let end = snapped(record, to_y);
    let top = max(min(start, end), 0);
    let bottom = min(max(start, end), TILE * PIXEL);
    // A whole row's height, PIXEL, must give FULL.
    let unit = select(-4, 4, start < end);
    for (var y = top; y < bottom; y = (y | (PIXEL - 1)) + 1) {
        let height = min((y | (PIXEL - 1)) + 1, bottom) - y;
        atomicAdd(&rounds[parity].left_windings[y >> FRACTION_BITS], unit * height);
    }
}

fn toggle(row: i32, slot: u32) {
    atomicXor(&rounds[parity].bits[row][slot / 32u], 1u << (slot % 32u));
}

// Whether a box can change a winding in the tile: it is not above the tile, below it or to its right.
fn can_matter(low: vec2i, high: vec2i) -> bool {
    return high.y > 0 && all(low < vec2i(TILE * PIXEL));
}

// The heap address after an outline's points, where its strands lie if it has any, and then its tree.
fn after_points(record: Record) -> u32 {
    return (record.start + record.lines + 2u) / 2u;
}

fn segment_between(start: vec2i, end: vec2i, marks: u32) -> Segment {
    let is_down = start.y < end.y;
    let ends = select(vec4i(end, start), vec4i(start, end), is_down);
    let slope = float_product(float_of(ends.z - ends.x), reciprocal(max(ends.w - ends.y, 1)));
    return Segment(ends, slope, select(-1, 1, is_down), marks, 0u);
}

// Sorts one line. Returns true, and fills in `segment`, if it is a segment. A line wholly left of the tile is added
// to the left winding here.
fn find_segment(record: Record, line: u32, is_sampling: bool, segment: ptr<function, Segment>) -> bool {
    let end_pair = pairs[record.start + line + 1u];
    let start = place(record, pairs[record.start + line]);
    let end = place(record, end_pair);
    let high = max(start, end);
    // A level line adds no area. But it parts one winding number from another, so it is kept if lines are counted.
    let is_idle = start.y == end.y && (start.x == end.x || !has(record, MAY_OVERLAP));
    // The lowest bit of x marks a point that starts a polygon. No line leads to such a point.
    if (end_pair.x & 1u) != 0u || is_idle || !can_matter(min(start, end), high) {
        return false;
    }
    if high.x < 0 {
        add_left_winding(record, start.y, end.y, is_sampling);
        return false;
    }
    var marks = (end_pair.y & 1u) << 8u;
    if has(record, STRANDED) && !is_sampling {
        let words = pairs[2u * after_points(record) + line / 8u];
        marks |= extractBits(select(words.x, words.y, line % 8u >= 4u), 8u * (line % 4u), 8u);
    }
    *segment = segment_between(start, end, marks);
    return true;
}

// Sorts one node. A node is three vec4s: its box, then the ends of its first and of its last chain of lines. Any
// polygons between those two chains are closed, so they add nothing to a left winding.
fn sort_node(record: Record, address: u32, slot: u32, is_sampling: bool) {
    let bounds = bitcast<vec4f>(vec4s[address]);
    let first = vec4i(float_products(record.linear, bounds.xxyy));
    let second = vec4i(float_products(record.linear, bounds.zzww));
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
        let ends = vec4s[address + chain];
        add_left_winding(record, place(record, ends.xy).y, place(record, ends.zw).y, is_sampling);
    }
}

// Waits until all threads have sorted their items, and returns what this round added for the thread's row.
fn end_round(row: i32) -> Seen {
    workgroupBarrier();
    let round = &rounds[parity];
    let now = Seen(
        vec2u(atomicLoad(&(*round).bits[row][0]), atomicLoad(&(*round).bits[row][1])),
        vec2u(atomicLoad(&(*round).bits[ALL_ROWS][0]), atomicLoad(&(*round).bits[ALL_ROWS][1])),
        atomicLoad(&(*round).left_windings[row]),
    );
    let winding_added = now.left_winding - seen.left_winding;
    let added = Seen(now.row_bits ^ seen.row_bits, now.tile_bits ^ seen.tile_bits, winding_added);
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

fn put_segment(slot: u32, segment: Segment) {
    rounds[parity].ends[slot] = segment.ends;
    let small_fields = bitcast<u32>(segment.sign) << 30u | segment.marks << 16u | segment.rows;
    rounds[parity].rest[slot] = vec2u(bitcast<u32>(segment.slope), small_fields);
}

// Takes one of the segments of the round that has just ended.
fn take_segment(bits: ptr<function, vec2u>) -> Segment {
    let slot = take_bit(bits);
    let rest = rounds[parity ^ 1u].rest[slot];
    let sign = bitcast<i32>(rest.y) >> 30u;
    return Segment(rounds[parity ^ 1u].ends[slot], bitcast<f32>(rest.x), sign, (rest.y >> 16u) & 0x1ffu, rest.y & 0xffffu);
}

// How many lines (level 0) or nodes a level of the tree has.
fn level_size(record: Record, level: u32) -> u32 {
    return ((record.lines - 1u) >> (FAN_OUT_BITS * level)) + 1u;
}

fn level_address(record: Record, level: u32) -> u32 {
    var address = after_points(record) + select(0u, (record.lines + 15u) / 16u, has(record, STRANDED));
    for (var below = 1u; below < level; below++) {
        address += 3u * level_size(record, below);
    }
    return address;
}

// The state of a depth-first walk of an outline's tree, whose highest level is `top`. The current round takes the
// items of `level` from `group * FAN_OUT` on. They are the children of node `group` of the level above.
struct Walk {
    top: u32,
    level: u32,
    group: u32,
}

// For each level, a bit for each node of its current group that touches the tile. All threads write the same values,
// so reading them back needs no barrier.
var<workgroup> touching_nodes: array<array<atomic<u32>, 2>, 6>;

fn start_walk(record: Record) -> Walk {
    let top = select(0u, firstLeadingBit(record.lines - 1u) / FAN_OUT_BITS, record.lines > MAX_FLAT_LINES);
    return Walk(top, top, 0u);
}

// Sorts the round's item number `slot`. Returns whether it is a segment, which the caller must then store and flag.
fn sort_item(record: Record, walk: Walk, slot: u32, is_sampling: bool, segment: ptr<function, Segment>) -> bool {
    let item = walk.group * FAN_OUT + slot;
    if item >= level_size(record, walk.level) {
        return false;
    }
    if walk.level == 0u {
        return find_segment(record, item, is_sampling, segment);
    }
    sort_node(record, level_address(record, walk.level) + 3u * item, slot, is_sampling);
    return false;
}

// Moves the walk to its next round, given what `end_round` returned. Returns false if there is none.
fn advance(walk: ptr<function, Walk>, record: Record, added: Seen) -> bool {
    if (*walk).top == 0u {
        (*walk).group++;
        return (*walk).group * FAN_OUT < record.lines;
    }
    var level = (*walk).level;
    var group = (*walk).group;
    var nodes = vec2u(0u);
    if level != 0u {
        nodes = added.tile_bits;
        atomicStore(&touching_nodes[level][0], nodes.x);
        atomicStore(&touching_nodes[level][1], nodes.y);
    }
    // With no node to descend into, climb until a level has one that is still to be visited.
    while all(nodes == vec2u(0u)) {
        level++;
        if level > (*walk).top {
            return false;
        }
        // Only the siblings after the node that has just been finished.
        let left = group % FAN_OUT;
        let later = select(vec2u(~1u << (left % 32u), ~0u), vec2u(0u, ~1u << (left % 32u)), left >= 32u);
        nodes = vec2u(atomicLoad(&touching_nodes[level][0]), atomicLoad(&touching_nodes[level][1])) & later;
        group /= FAN_OUT;
    }
    (*walk).group = group * FAN_OUT + take_bit(&nodes);
    (*walk).level = level - 1u;
    return true;
}
