// Coverage: how much of each pixel of a tile an outline covers. Part of fine. `src/cpu/cells.rs` has the twin of the
// area arithmetic.
//
// The idea: a point's winding number is the sum of the directions (+1 down, -1 up) of the lines that pass to its
// left. So the mean winding number over a pixel is a sum with one term for each line: the area of the pixel that lies
// right of the line, within the line's heights, times its direction. Here that mean is called the pixel's *winding*,
// or its signed area. No line needs to know about any other, so nothing is sorted by position.
//
// One workgroup paints a tile, and each thread owns LANES pixels of one row. For each record:
//
// 1. The threads share out the outline's lines, a round at a time (`lines.wgsl`). A line above, below or right of the
//    tile adds nothing. A line wholly left of it adds the same to every pixel of a row, so it goes into one sum for
//    that row, the *left winding*. Any other line becomes a *segment*, listed for the rows that it spans.
// 2. After each round, each thread adds the segments of its own row to its own pixels (`add_segment`). After the last
//    round, it adds the row's left winding.
// 3. The fill rule converts each winding to a byte of coverage (`coverage_of`).
// 4. That is right only while a pixel holds at most two winding numbers, which differ by one. Where an outline
//    overlaps itself it can be wrong: half a pixel at +1 and half at -1 sum to 0, though all of it is covered. So if
//    the record MAY_OVERLAP, step 2 also counts the lines that touch each pixel, and `samples.wgsl` checks the pixels
//    that those counts put in doubt.
//
// Invariants:
//
// - Each term is rounded on its own, and the sums are integers. So a pixel's winding depends only on where the lines
//   lie relative to it, never on the tile or on their order. That is why a partial repaint matches a full one, and
//   the GPU matches the CPU.
// - A pixel wholly right of a segment gets exactly what the left winding would have given it. So the terms of a closed
//   outline cancel exactly, and a pixel that no line touches has a whole winding number.
// - Each round has a barrier, so all threads run all rounds, even those with no pixel to paint.

// How many pixels a thread owns. They lie side by side in a row, in QUADS quads of four. A *lane* is one of them.
const LANES = 4 * QUADS;
// The winding of each of a thread's pixels, in units of 1 / FULL.
alias Signed = array<vec4i, QUADS>;
// A byte of coverage for each of a thread's pixels.
alias Coverage = array<u32, QUADS>;

// The winding of a pixel whose winding number is 1 throughout. It equals 4 * PIXEL.
const FULL = 16384u;

// While lines are counted, a pixel's note has the count in its low bits, then the latest line's strand, then this
// bit. It is set if any of the lines is suspect, or their strands differ. `src/outline/samples.rs` has these terms.
const HAS_SUSPECT = 0x80000000u;
const STRAND_MASK = 0xffu << STRAND_SHIFT;

// A word for each pixel of the tile, used only if the record MAY_OVERLAP. Here it counts the lines that touch the
// pixel, and only the pixel's own thread writes it. `samples.wgsl` then reuses the words, with other fields.
var<workgroup> notes: array<atomic<u32>, TILE * TILE + 1>;

// The index in `notes` of one of a thread's own pixels.
fn note_index(thread: u32, lane: i32) -> i32 {
    return i32(thread) * LANES + lane;
}

// Stores a segment in the current round, and flags it for the rows that it spans, or for all rows if the route
// `row_mask` is off.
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

// Counts a line in the note of each of this thread's pixels that it touches. The line spans `left` to `right`, in
// fixed point from the left edge of the thread's first pixel.
fn count_line(thread: u32, left: i32, right: i32, marks: u32) {
    let last = min(right >> FRACTION_BITS, LANES - 1);
    for (var lane = max(left >> FRACTION_BITS, 0); lane <= last; lane++) {
        let note = &notes[note_index(thread, lane)];
        let old = atomicLoad(note);
        let differs = old != 0u && ((old ^ marks) & STRAND_MASK) != 0u;
        atomicStore(note, ((old + 1u) & ~STRAND_MASK) | marks | select(0u, HAS_SUSPECT, differs));
    }
}

// Adds a segment's term to each of this thread's pixels, of which `pixel` is the first.
//
// The segment is first cut to the pixels' row. For one pixel, that piece then has up to three stretches. The stretch
// left of the pixel adds its height times the pixel's whole width. The stretch inside adds a trapezoid: its height
// times the distance from its middle to the pixel's right edge. The stretch right of the pixel adds nothing.
fn add_segment(record: Record, segment: Segment, thread: u32, pixel: vec2i, winding: ptr<function, Signed>) {
    let ends = segment.ends;
    let row = vec2i(pixel.y, pixel.y + 1) * PIXEL;
    let y = clamp(ends.yw, row.xx, row.yy);
    // A level segment has no height, but its whole width is needed to count it in the pixels that it touches.
    let x = select(x_at(segment, y), ends.xz, ends.y == ends.w);
    // At least one unit, so that a vertical piece needs no case of its own.
    let width = max(abs(x.y - x.x), 1);
    // Widths are shifted down to keep the products in 32 bits.
    let shift = u32(max(firstLeadingBit(width) - 13, 0));
    let short_width = u32(width) >> shift;
    // Height for each unit of width, with 18 fraction bits. Rounded up, so that the whole width gives exactly the
    // height.
    let scale = ((u32(y.y - y.x) << 18u) + short_width - 1u) / short_width;
    for (var quad = 0; quad < QUADS; quad++) {
        let from_left = (pixel.x + 4 * quad + vec4i(0, 1, 2, 3)) * PIXEL - min(x.x, x.y);
        // The widths of the stretches left of each pixel and inside it.
        let before = clamp(from_left, vec4i(0), vec4i(width));
        let inside = clamp(from_left + PIXEL, vec4i(0), vec4i(width)) - before;
        // Twice the distance from the inside stretch's middle to the pixel's right edge. The 1 makes up for the unit
        // of width that a vertical piece was given.
        let weight = vec4u(2 * PIXEL + 1 - 2 * clamp(-from_left, vec4i(0), vec4i(PIXEL)) - inside);
        let height_before = (vec4u(before) >> vec4u(shift)) * scale;
        let height_inside = (vec4u(inside) >> vec4u(shift)) * scale;
        // The weight is out of 2 * PIXEL, so the height is divided by that first, to keep the product in 32 bits.
        // Shifting by 16 leaves 4 * height, the scale of FULL.
        let area = (height_before + (height_inside >> vec4u(13u)) * weight) >> vec4u(16u);
        (*winding)[quad] += segment.sign * vec4i(area);
    }
    if has(record, MAY_OVERLAP) && ends.y < row.y && ends.w > row.x {
        let left = min(x.x, x.y) - pixel.x * PIXEL;
        // The shift puts the strand in its field, and the bit above it, which marks a suspect line, on HAS_SUSPECT.
        count_line(thread, left, left + width - 1, segment.marks << STRAND_SHIFT);
    }
}

// `add_segment` without antialiasing: adds a whole winding to each pixel whose centre is on the segment or right of
// it.
fn add_crossing(segment: Segment, pixel: vec2i, winding: ptr<function, Signed>) {
    let ends = segment.ends;
    let y = pixel.y * PIXEL + PIXEL / 2;
    if y < ends.y || y >= ends.w {
        return;
    }
    // `x_at` is close enough to settle every centre but the nearest, for which a cross product gives the exact side.
    // Its two products may wrap, but their difference is small, and so is right.
    let nearest = (x_at(segment, vec2i(y)).x & -PIXEL) + PIXEL / 2;
    let to_centre = (vec2i(nearest, y) - ends.xy) / HARD_STEP;
    let to_end = (ends.zw - ends.xy) / HARD_STEP;
    let first = nearest + select(0, PIXEL, to_centre.x * to_end.y - to_centre.y * to_end.x < 0);
    for (var quad = 0; quad < QUADS; quad++) {
        let centres = (pixel.x + 4 * quad + vec4i(0, 1, 2, 3)) * PIXEL + PIXEL / 2;
        (*winding)[quad] += select(vec4i(0), vec4i(segment.sign * i32(FULL)), centres >= vec4i(first));
    }
}

// `find_winding` for a triangle without antialiasing, as meshes are made of. With so few lines, it is quicker for each
// thread to visit them all than to share them out. Returns whether any pixel has a winding.
fn find_triangle_winding(record: Record, pixel: vec2i, winding: ptr<function, Signed>) -> bool {
    let y = pixel.y * PIXEL + PIXEL / 2;
    var start = place(record, pairs[record.start]);
    for (var line = 1u; line <= 3u; line++) {
        let end = place(record, pairs[record.start + line]);
        if (start.y <= y) != (end.y <= y) {
            add_crossing(segment_between(start, end, 0u), pixel, winding);
        }
        start = end;
    }
    return any(((*winding)[0] | (*winding)[QUADS - 1]) != vec4i(0));
}

// What a thread met in its row.
struct Met {
    // Whether there was a segment or a left winding. If not, the winding is zero in all the thread's pixels.
    anything: bool,
    // Whether any line was suspect or had a strand.
    suspect: bool,
}

// Steps 1 and 2: finds the winding of this thread's pixels. Both `pixel` and the record's translation must be
// relative to the tile's corner. Every thread must call this. Unless `is_needed`, it only sorts lines for the others.
fn find_winding(record: Record, thread: u32, pixel: vec2i, is_needed: bool, winding: ptr<function, Signed>) -> Met {
    if has(record, MAY_OVERLAP) {
        for (var lane = 0; lane < LANES; lane++) {
            atomicStore(&notes[note_index(thread, lane)], 0u);
        }
    }
    var met = Met();
    var left_winding = 0;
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
        left_winding += added.left_winding;
        // Above level 0 the bits stand for nodes of the tree, not for segments.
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
        (*winding)[quad] += left_winding;
    }
    met.anything |= left_winding != 0;
    return met;
}

// Step 3: applies the fill rule. Non-zero clamps the winding's size at one, and even-odd folds it so that even
// numbers give 0 and odd ones 1. The result is in 256ths of a pixel, to the nearest, and at most 255.
fn coverage_of(winding: vec4i, is_even_odd: bool) -> vec4u {
    var area = vec4u(abs(winding));
    if is_even_odd {
        area &= vec4u(2u * FULL - 1u);
        area = min(area, 2u * FULL - area);
    }
    return min((area + 32u) >> vec4u(6u), vec4u(255u));
}
