// Corrects the coverage of pixels in which an outline may overlap itself, by sampling. Part of fine.
// `src/outline/samples.rs` has the rules and their terms, and `src/cpu/samples.rs` the twin.
//
// `coverage.wgsl` gives a pixel's mean winding number, which is not enough where the pixel holds more than two
// neighbouring numbers. Such a pixel may be *in doubt*. It is cut into *parts*, side by side, and the true winding
// number is found at the same SAMPLES points in each part. The work is shared differently here: in steps 3 and 4 a
// thread stands for one or two of the sample points, in every part of the tile, and not for its own pixels.
//
// 1. Each thread finds which of its own pixels are in doubt, and how many parts each gets (`find_doubts`).
// 2. The parts of the whole tile are numbered left to right and row by row, as *slots* (`assign_slots`).
// 3. The outline is walked again (`find_changes`). Where a segment crosses a sample's height in a row, the thread
//    adds the segment's direction to the first slot whose sample is at or right of the crossing. It subtracts the
//    same at the next row's first slot, so that the crossing counts only in its own row.
// 4. A running sum over the slots, plus `top_windings`, then gives the winding number at the sample in each part. The
//    threads count in each pixel's note how many of its samples are inside (`sum_batch`).
// 5. Each thread gives its own pixels their coverage (`settled`). The area is more precise, so it stands unless the
//    samples contradict it. Otherwise the coverage is the share of samples that are inside.
//
// A thread has room for only BATCH slots, so steps 3 and 4 are repeated for each batch, and the sum carries on.
//
// Invariants:
//
// - Every pixel's note has a first slot, in doubt or not. So a pixel's slots end where the next pixel's start.
// - All threads get the same count of slots, so they run the same batches and meet at every barrier.
//
// The `slot` of a segment in a round, as in `find_changes`, is unrelated to these slots.

const SAMPLES_PER_THREAD = SAMPLES / THREADS;
const BATCH = SLOTS_PER_THREAD / SAMPLES_PER_THREAD;

// For each of a thread's samples, the change in winding number at each slot of the batch. A word holds two slots, the
// earlier in its lower half.
alias Changes = array<array<i32, BATCH / 2u>, SAMPLES_PER_THREAD>;

// The fields of a pixel's note while sampling. The extra note after the last pixel's has the count of all slots.
//
// The pixel's first slot.
const SLOT_MASK = (1u << 13u) - 1u;
// How many of the pixel's samples are inside.
const INSIDE_SHIFT = 13u;
// Set if any sample's winding number is neither of the two whole numbers that the pixel's area lies between.
const IS_MIXED = 1u << 24u;
// The pixel's *base*: the lower of those two numbers, signed.
const BASE_SHIFT = 25u;

// For each thread, how many slots its pixels have. Four threads are read at once.
var<workgroup> thread_slots: array<array<u32, 4>, THREADS / 4u>;
// A running total of slots. Like a round's sums it is not cleared between records: a thread subtracts `seen_slots`.
var<workgroup> slots_so_far: atomic<u32>;
var<private> seen_slots: u32;
// A bit for each pixel in doubt. All are clear between records.
var<workgroup> doubt_bits: array<atomic<u32>, TILE * TILE / 32>;

// One thread's pixels in doubt.
struct Doubts {
    // A bit for each lane that is in doubt.
    lanes: u32,
    // Four bits for each lane: the base-2 logarithm of its number of parts.
    part_bits: u32,
    // The parts of all those lanes together.
    slots: u32,
}

// The slots from `start` up to `end`.
struct Batch {
    start: u32,
    end: u32,
    // The first and the last row of pixels that starts or ends in the batch, or holds all of it.
    rows: vec2i,
    // A bit for each of those rows that has slots.
    busy_rows: u32,
}

// Call once, before a barrier.
fn clear_doubts(thread: u32) {
    if thread < u32(TILE * TILE / 32) {
        atomicStore(&doubt_bits[thread], 0u);
        atomicStore(&slots_so_far, 0u);
    }
}

// Step 1: finds the pixels in doubt among the `wanted` lanes, and replaces their notes by their bases.
fn find_doubts(record: Record, thread: u32, wanted: u32, winding: Signed) -> Doubts {
    var doubts = Doubts();
    for (var lane = 0; lane < LANES; lane++) {
        let note = &notes[note_index(thread, lane)];
        let counted = atomicLoad(note) & ~STRAND_MASK;
        let lines = counted - HAS_SUSPECT;
        let area = winding[lane / 4][lane % 4];
        // Each line changes the winding number by one. With too few lines to bring it to zero, the non-zero rule
        // covers the whole pixel.
        let may_be_bare = has(record, EVEN_ODD) || u32(abs(area)) / FULL < lines;
        if counted >= HAS_SUSPECT + 2u && may_be_bare && ((wanted >> u32(lane)) & 1u) != 0u {
            let bits = min(firstLeadingBit(lines + 1u) - 1u, MAX_PART_BITS);
            doubts.lanes |= 1u << u32(lane);
            doubts.part_bits |= bits << u32(4 * lane);
            doubts.slots += 1u << bits;
            let base = clamp(area >> firstTrailingBit(FULL), -MAX_BASE, MAX_BASE);
            atomicStore(note, bitcast<u32>(base) << BASE_SHIFT);
        }
    }
    return doubts;
}

fn part_bits_of(doubts: Doubts, lane: u32) -> u32 {
    return (doubts.part_bits >> (4u * lane)) & 0xfu;
}

fn toggle_doubts(thread: u32, doubts: Doubts) {
    let first = u32(note_index(thread, 0));
    atomicXor(&doubt_bits[first / 32u], doubts.lanes << (first % 32u));
}

// Step 2: writes each pixel's first slot into its note, and returns how many slots the tile has.
fn assign_slots(thread: u32, doubts: Doubts) -> u32 {
    thread_slots[thread / 4u][thread % 4u] = doubts.slots;
    if doubts.slots != 0u {
        atomicAdd(&slots_so_far, doubts.slots);
    }
    workgroupBarrier();
    let count = atomicLoad(&slots_so_far) - seen_slots;
    seen_slots += count;
    if count == 0u {
        return 0u;
    }
    var slot = 0u;
    for (var four = 0u; four <= thread / 4u; four++) {
        let counts = thread_slots[four];
        let is_earlier = 4u * four + vec4u(0u, 1u, 2u, 3u) < vec4u(thread);
        slot += dot(vec4u(counts[0], counts[1], counts[2], counts[3]), vec4u(is_earlier));
    }
    for (var lane = 0u; lane < u32(LANES); lane++) {
        let note = &notes[note_index(thread, i32(lane))];
        let is_in_doubt = (doubts.lanes >> lane) & 1u;
        atomicStore(note, (is_in_doubt * atomicLoad(note)) | slot);
        slot += is_in_doubt << part_bits_of(doubts, lane);
    }
    if doubts.lanes != 0u {
        toggle_doubts(thread, doubts);
    }
    if thread == 0u {
        atomicStore(&notes[TILE * TILE], count);
        atomicStore(&top_windings, 0);
    }
    workgroupBarrier();
    return count;
}

fn first_slot(pixel: i32) -> u32 {
    return atomicLoad(&notes[pixel]) & SLOT_MASK;
}

fn row_start(row: i32) -> u32 {
    return first_slot(row * TILE);
}

// The first row that ends at or after a slot.
fn row_reaching(slot: u32) -> i32 {
    var row = 0;
    for (var step = TILE / 2; step > 0; step /= 2) {
        row += select(0, step, row_start(row + step) < slot);
    }
    return row;
}

// A bit for each row that has a pixel in doubt.
fn rows_in_doubt() -> u32 {
    var rows = 0u;
    for (var word = 0u; word < u32(TILE) / 2u; word++) {
        let bits = atomicLoad(&doubt_bits[word]);
        rows |= (min(bits & 0xffffu, 1u) | min(bits >> 16u, 1u) << 1u) << (2u * word);
    }
    return rows;
}

// The height of a segment's end that lies left of the tile, between the tile's top and bottom, or else 0. A segment
// has at most one such end.
//
// While sampling, lines wholly left of the tile are counted only at its top. Further down, what they add changes only
// where one of their chains stops, and a chain stops only at such an end of a segment.
fn left_end(segment: Segment) -> i32 {
    let end = select(segment.ends.zw, segment.ends.xy, segment.ends.x < 0);
    return select(0, end.y, end.x < 0 && end.y > 0 && end.y < TILE * PIXEL);
}

// The rows in which a segment may change a slot of the batch.
fn rows_in_batch(segment: Segment, batch: Batch) -> u32 {
    let step = left_end(segment);
    let step_row = step >> FRACTION_BITS;
    var rows = u32(step != 0 && batch.rows.x <= step_row && step_row <= batch.rows.y) << u32(step_row);
    let spanned = vec2u(clamp((segment.ends.yw >> vec2u(FRACTION_BITS)) + vec2i(0, 1), vec2i(0), vec2i(TILE)));
    for (var left = batch.busy_rows & ((1u << spanned.y) - (1u << spanned.x)); left != 0u; left &= left - 1u) {
        let row = i32(firstTrailingBit(left));
        let columns = x_at(segment, vec2i(row, row + 1) * PIXEL) >> vec2u(FRACTION_BITS);
        let lowest = first_slot(row * TILE + clamp(min(columns.x, columns.y), 0, TILE));
        let highest = first_slot(row * TILE + clamp(max(columns.x, columns.y) + 1, 0, TILE));
        let row_end = row_start(row + 1);
        let crosses = lowest < min(row_end, batch.end) && (highest >= batch.start || row_end < batch.end);
        rows |= u32(crosses) << u32(row);
    }
    return rows;
}

// Records a change for this thread's sample number `which`. A slot outside the batch is ignored.
fn add_change(changes: ptr<function, Changes>, which: u32, batch: Batch, slot: u32, change: i32) {
    let index = slot - batch.start;
    if index < batch.end - batch.start {
        (*changes)[which][index / 2u] += change << (16u * (index % 2u));
    }
}

// Records what a segment changes in one row, for this thread's sample number `which`. `offset` is that sample's
// position in a part, as if the part were a whole pixel wide.
fn cross_row(changes: ptr<function, Changes>, which: u32, offset: vec2i, batch: Batch, segment: Segment, row: i32) {
    let y = row * PIXEL + offset.y;
    if segment.ends.y <= y && y < segment.ends.w {
        let x = clamp(x_at(segment, vec2i(y)).x, 0, TILE * PIXEL);
        let pixel = row * TILE + (x >> FRACTION_BITS);
        let first = first_slot(pixel);
        let parts = i32(first_slot(min(pixel + 1, TILE * TILE)) - first);
        // How many of the pixel's parts have their sample left of the crossing.
        let passed = ((x & (PIXEL - 1)) * parts - offset.x + PIXEL - 1) >> FRACTION_BITS;
        add_change(changes, which, batch, first + u32(passed), segment.sign);
        add_change(changes, which, batch, row_start(row + 1), -segment.sign);
    }
    let step = left_end(segment);
    if step != 0 && step >> FRACTION_BITS == row {
        // A chain left of the tile starts or stops here. That holds for all rows below too, so it is never
        // subtracted.
        let change = select(segment.sign, -segment.sign, segment.ends.x < 0);
        add_change(changes, which, batch, row_start(row + i32(y < step)), change);
    }
}

fn sample_offset(sample: u32) -> vec2i {
    let column = (SAMPLE_COLUMNS[sample / 4u] >> (8u * (sample % 4u))) & 0xffu;
    return vec2i(vec2u(column, sample)) * SAMPLE_PITCH + SAMPLE_PITCH / 2;
}

// Step 3: walks the outline, fills in `changes` for one batch, and adds to `top_windings`.
fn find_changes(changes: ptr<function, Changes>, record: Record, thread: u32, row: i32, batch: Batch) {
    var offsets: array<vec2i, SAMPLES_PER_THREAD>;
    for (var which = 0u; which < SAMPLES_PER_THREAD; which++) {
        offsets[which] = sample_offset(thread + which * THREADS);
    }
    var walk = start_walk(record);
    loop {
        for (var iteration = 0u; iteration < FAN_OUT / THREADS; iteration++) {
            let slot = thread + iteration * THREADS;
            var segment: Segment;
            if sort_item(record, walk, slot, true, &segment) {
                segment.rows = rows_in_batch(segment, batch);
                if segment.rows != 0u {
                    put_segment(slot, segment);
                    toggle(ALL_ROWS, slot);
                }
            }
        }
        let added = end_round(row);
        var bits = select(vec2u(0u), added.tile_bits, walk.level == 0u);
        while any(bits != vec2u(0u)) {
            let segment = take_segment(&bits);
            for (var rows = segment.rows; rows != 0u; rows &= rows - 1u) {
                for (var which = 0u; which < SAMPLES_PER_THREAD; which++) {
                    cross_row(changes, which, offsets[which], batch, segment, i32(firstTrailingBit(rows)));
                }
            }
        }
        if !advance(&walk, record, added) {
            break;
        }
    }
}

// How far a thread has summed the slots.
struct Progress {
    // For each of the thread's samples, the sum of the changes in all slots so far.
    sums: array<i32, SAMPLES_PER_THREAD>,
    // The index of the current word of `doubt_bits`, and a bit for each of its pixels that is not finished.
    word: u32,
    pixels: u32,
}

// Step 4: sums the batch's slots, and adds what this thread's samples find to their pixels' notes.
fn sum_batch(changes: ptr<function, Changes>, record: Record, batch: Batch, progress: ptr<function, Progress>) {
    // Each batch's walk has added the same amount.
    let top_winding = atomicLoad(&top_windings) / i32(batch.start / BATCH + 1u);
    let deciding_bits = select(0xffff, 1, has(record, EVEN_ODD));
    for (var slot = batch.start; slot < batch.end;) {
        while (*progress).pixels == 0u {
            (*progress).word++;
            (*progress).pixels = atomicLoad(&doubt_bits[(*progress).word]);
        }
        let pixel = i32(32u * (*progress).word + firstTrailingBit((*progress).pixels));
        let base = bitcast<i32>(atomicLoad(&notes[pixel])) >> BASE_SHIFT;
        let pixel_end = first_slot(pixel + 1);
        var inside = 0u;
        var strays = 0;
        for (; slot < min(pixel_end, batch.end); slot++) {
            for (var which = 0u; which < SAMPLES_PER_THREAD; which++) {
                // Only the low 16 bits of a winding count. A negative lower half has borrowed from the upper.
                let word = (*changes)[which][(slot - batch.start) / 2u];
                (*progress).sums[which] += select(word, (word + 0x8000) >> 16u, slot % 2u == 1u);
                let winding = (*progress).sums[which] + top_winding;
                inside += u32((winding & deciding_bits) != 0);
                // Not zero unless the winding number is the base, or one more.
                strays |= (winding - base) & 0xfffe;
            }
        }
        atomicAdd(&notes[pixel], inside << INSIDE_SHIFT);
        if strays != 0 {
            atomicOr(&notes[pixel], IS_MIXED);
        }
        if slot == pixel_end {
            (*progress).pixels &= (*progress).pixels - 1u;
        }
    }
}

// Step 5: the coverage of a pixel in doubt. `by_area` is its coverage from `coverage.wgsl`, which may differ from the
// samples' share by a leeway: none if the pixel IS_MIXED, a little if the outline is known to overlap, or else any.
fn settled(record: Record, note: u32, part_bits: u32, by_area: u32) -> u32 {
    let inside = (note & (IS_MIXED - 1u)) >> INSIDE_SHIFT;
    let share = min((inside * (256u / SAMPLES)) >> part_bits, 255u);
    let leeway = select(select(255u, MAX_DISAGREEMENT, has(record, OVERLAPS)), 0u, (note & IS_MIXED) != 0u);
    return clamp(by_area, share - min(share, leeway), share + leeway);
}

// Steps 2 to 5: corrects the coverage of this thread's pixels in doubt. Every thread must call this.
fn settle_doubts(record: Record, thread: u32, row: i32, doubts: Doubts, coverage: ptr<function, Coverage>) {
    let slot_count = assign_slots(thread, doubts);
    if slot_count == 0u {
        return;
    }
    var progress = Progress();
    progress.pixels = atomicLoad(&doubt_bits[0]);
    let busy_rows = rows_in_doubt();
    var batch = Batch();
    while batch.end < slot_count {
        batch.start = batch.end;
        batch.end = min(batch.start + BATCH, slot_count);
        batch.rows = vec2i(0, TILE - 1);
        if slot_count > BATCH {
            batch.rows = vec2i(row_reaching(batch.start), row_reaching(batch.end));
        }
        batch.busy_rows = busy_rows & ((2u << u32(batch.rows.y)) - (1u << u32(batch.rows.x)));
        var changes = Changes();
        find_changes(&changes, record, thread, row, batch);
        sum_batch(&changes, record, batch, &progress);
        workgroupBarrier();
    }
    if doubts.lanes == 0u {
        return;
    }
    toggle_doubts(thread, doubts);
    for (var quad = 0u; quad < u32(QUADS); quad++) {
        var levels = (*coverage)[quad];
        for (var lanes = (doubts.lanes >> (4u * quad)) & 0xfu; lanes != 0u; lanes &= lanes - 1u) {
            let byte = firstTrailingBit(lanes);
            let lane = 4u * quad + byte;
            let note = atomicLoad(&notes[note_index(thread, i32(lane))]);
            let level = settled(record, note, part_bits_of(doubts, lane), extractBits(levels, 8u * byte, 8u));
            levels = insertBits(levels, level, 8u * byte, 8u);
        }
        (*coverage)[quad] = levels;
    }
}
