// The exact area of an outline in each pixel of a tile, in integers. `src/cpu/raster.rs` has the twin.
//
// After each round of `lines.wgsl`, each thread sums the segments of its own row. A pixel's sum depends only on
// where the lines lie relative to it, never on the tile or on the order.

// Values for one thread's pixels, which lie side by side in a row.
const LANES = 4 * QUADS;
alias Signed = array<vec4i, QUADS>;
// A byte for each.
alias Coverage = array<u32, QUADS>;

// A winding number of one.
const FULL = 16384u;

// Set in a count of lines if any is suspect, or their strands differ.
const HAS_SUSPECT = 0x80000000u;
const STRAND_MASK = 0xffu << STRAND_SHIFT;

// If the record MAY_OVERLAP, the lines that touch each pixel. `samples.wgsl` then puts these words to its own use.
var<workgroup> notes: array<atomic<u32>, TILE * TILE + 1>;

// That of one of a thread's own pixels.
fn note_index(thread: u32, lane: i32) -> i32 {
    return i32(thread) * LANES + lane;
}

fn list_by_row(segment: Segment, own_slot: u32) {
    var slot = own_slot;
    if !takes_route(CANONICAL_ORDER) {
        slot = atomicAdd(&rounds[parity].next_slot, 1u) % FAN_OUT;
    }
    put_segment(slot, segment);
    if !takes_route(ROW_MASK) {
        toggle(ALL_ROWS, slot);
        return;
    }
    let last_row = min((segment.ends.w - 1) >> FRACTION_BITS, TILE - 1);
    for (var row = max(segment.ends.y >> FRACTION_BITS, 0); row <= last_row; row++) {
        toggle(row, slot);
    }
}

// Counts a line in those of this thread's pixels that lie from `left` to `right`, which count from the first.
fn count_line(thread: u32, left: i32, right: i32, marks: u32) {
    let last = min(right >> FRACTION_BITS, LANES - 1);
    for (var lane = max(left >> FRACTION_BITS, 0); lane <= last; lane++) {
        let note = &notes[note_index(thread, lane)];
        let old = atomicLoad(note);
        let differs = old != 0u && ((old ^ marks) & STRAND_MASK) != 0u;
        atomicStore(note, ((old + 1u) & ~STRAND_MASK) | marks | select(0u, HAS_SUSPECT, differs));
    }
}

// Adds the area right of a segment, within the row, to the pixels from `pixel` on.
fn add_segment(record: Record, segment: Segment, thread: u32, pixel: vec2i, winding: ptr<function, Signed>) {
    let ends = segment.ends;
    let row = vec2i(pixel.y, pixel.y + 1) * PIXEL;
    let y = clamp(ends.yw, row.xx, row.yy);
    let x = select(x_at(segment, y), ends.xz, ends.y == ends.w);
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
    if has(record, MAY_OVERLAP) && ends.y < row.y && ends.w > row.x {
        let left = min(x.x, x.y) - pixel.x * PIXEL;
        count_line(thread, left, left + width - 1, segment.marks << STRAND_SHIFT);
    }
}

// The same without antialiasing: a whole winding for each pixel whose centre is on the segment or right of it.
fn add_crossing(segment: Segment, pixel: vec2i, winding: ptr<function, Signed>) {
    let ends = segment.ends;
    let y = pixel.y * PIXEL + PIXEL / 2;
    if y < ends.y || y >= ends.w {
        return;
    }
    // Only the nearest centre is in question. The products wrap, but their difference is small.
    let nearest = (x_at(segment, vec2i(y)).x & -PIXEL) + PIXEL / 2;
    let to_centre = (vec2i(nearest, y) - ends.xy) / HARD_STEP;
    let to_end = (ends.zw - ends.xy) / HARD_STEP;
    let first = nearest + select(0, PIXEL, to_centre.x * to_end.y - to_centre.y * to_end.x < 0);
    for (var quad = 0; quad < QUADS; quad++) {
        let centres = (pixel.x + 4 * quad + vec4i(0, 1, 2, 3)) * PIXEL + PIXEL / 2;
        (*winding)[quad] += select(vec4i(0), vec4i(segment.sign * i32(FULL)), centres >= vec4i(first));
    }
}

// What a thread met in its row.
struct Met {
    // Without it, the winding is zero throughout.
    anything: bool,
    // Whether any line was suspect or had a strand.
    suspect: bool,
}

// Finds the winding at this thread's pixels. The record's translation must be from the tile's corner, as `pixel`
// is. Every thread must call this; one that is not `is_needed` only helps the others.
fn find_winding(record: Record, thread: u32, pixel: vec2i, is_needed: bool, winding: ptr<function, Signed>) -> Met {
    if has(record, MAY_OVERLAP) {
        for (var lane = 0; lane < LANES; lane++) {
            atomicStore(&notes[note_index(thread, lane)], 0u);
        }
    }
    var met = Met();
    var backdrop = 0;
    var walk = start_walk(record);
    loop {
        for (var iteration = 0u; iteration < FAN_OUT / THREADS; iteration++) {
            let slot = thread + iteration * THREADS;
            var segment: Segment;
            if sort_item(record, walk, slot, false, &segment) {
                list_by_row(segment, slot);
            }
        }
        let added = end_round(pixel.y);
        backdrop += added.backdrop;
        var bits = select(vec2u(0u), added.row_bits | added.tile_bits, is_needed && walk.level == 0u);
        met.anything |= any(bits != vec2u(0u));
        while any(bits != vec2u(0u)) {
            let segment = take_segment(&bits);
            if is_aliased(record) {
                add_crossing(segment, pixel, winding);
            } else {
                add_segment(record, segment, thread, pixel, winding);
                met.suspect |= segment.marks != 0u;
            }
        }
        if !advance(&walk, record, added) {
            break;
        }
    }
    for (var quad = 0; quad < QUADS; quad++) {
        (*winding)[quad] += backdrop;
    }
    met.anything |= backdrop != 0;
    return met;
}

// To the nearest 256th of a pixel, up to 255.
fn coverage_of(winding: vec4i, is_even_odd: bool) -> vec4u {
    var area = vec4u(abs(winding));
    if is_even_odd {
        area &= vec4u(2u * FULL - 1u);
        area = min(area, 2u * FULL - area);
    }
    return min((area + 32u) >> vec4u(6u), vec4u(255u));
}
