// Settles a tile's pixels in doubt by sampling windings, as `src/outline/samples.rs` describes.
// `src/cpu/samples.rs` has the twin.
//
// The parts of those pixels are numbered row by row, as *slots*. Here a thread stands for a sample, not for
// pixels. Where a segment crosses the sample's height in a row, the thread adds its direction to the first slot
// right of that, and takes it away again at the row's end. Summing the slots in order then gives the windings.
// Workgroup memory holds only a batch of slots, so the outline is walked once for each.

const BATCH = 32u;
const SAMPLES_PER_THREAD = SAMPLES / THREADS;

// In a set of winding numbers, each has a bit. The two outermost stand for all that are deep.
const DEEP_BITS = 1u | 1u << u32(2 * DEEP_WINDING);

// Each pixel's first slot, and then the end of them all.
var<workgroup> first_slots: array<u32, TILE * TILE + 1>;
var<workgroup> thread_slots: array<u32, THREADS>;
// It runs on from record to record, as the sums of a round do.
var<workgroup> slots_so_far: atomic<u32>;
var<private> seen_slots: u32;
// What each sample adds in each slot of the batch. A word holds two slots, the earlier in its lower half.
var<workgroup> changes: array<array<i32, SAMPLES>, BATCH / 2u>;
// For each slot of the batch: how many of its samples are inside, and the set of their winding numbers.
var<workgroup> inside_counts: array<atomic<u32>, BATCH>;
var<workgroup> winding_sets: array<atomic<u32>, BATCH>;

struct Batch {
    start: u32,
    end: u32,
    // The first and the last row that starts or ends in it, or holds it.
    rows: vec2i,
}

// How many parts each of four pixels has: none unless it is in doubt.
fn parts_of(record: Record, winding: vec4i, counted: vec4u) -> vec4u {
    let lines = counted & vec4u(~HAS_SUSPECT);
    let may_be_bare = vec4(has(record, EVEN_ODD)) | (vec4u(abs(winding)) / FULL < lines);
    let is_in_doubt = (counted >= vec4u(HAS_SUSPECT + 2u)) & may_be_bare;
    let bits = min(firstLeadingBit(lines + 1u) - 1u, vec4u(MAX_PART_BITS));
    return select(vec4u(0u), vec4u(1u) << bits, is_in_doubt);
}

// Numbers the slots, and returns how many there are.
fn assign_slots(thread: u32, parts: Unsigned) -> u32 {
    var own = 0u;
    for (var quad = 0; quad < QUADS; quad++) {
        own += dot(parts[quad], vec4u(1u));
    }
    thread_slots[thread] = own;
    if own != 0u {
        atomicAdd(&slots_so_far, own);
    }
    workgroupBarrier();
    let count = atomicLoad(&slots_so_far) - seen_slots;
    seen_slots += count;
    if count == 0u {
        return 0u;
    }
    var slot = 0u;
    for (var earlier = 0u; earlier < thread; earlier++) {
        slot += thread_slots[earlier];
    }
    for (var lane = 0; lane < LANES; lane++) {
        first_slots[i32(thread) * LANES + lane] = slot;
        slot += parts[lane / 4][lane % 4];
    }
    if thread == THREADS - 1u {
        first_slots[TILE * TILE] = count;
    }
    workgroupBarrier();
    return count;
}

fn row_start(row: i32) -> u32 {
    return first_slots[row * TILE];
}

// The height of a segment's end that lies left of the tile and level with it, or else 0. It has at most one.
//
// Lines wholly left of the tile are only counted at its top. Below that, what they add changes just at such ends,
// since that is where their chains stop.
fn left_end(segment: Segment) -> i32 {
    let end = select(segment.ends.zw, segment.ends.xy, segment.ends.x < 0);
    return select(0, end.y, end.x < 0 && end.y > 0 && end.y < TILE * PIXEL);
}

// The rows in which a segment may change a slot of the batch.
fn rows_in_batch(segment: Segment, batch: Batch) -> u32 {
    let step = left_end(segment);
    let last = min(segment.ends.w >> FRACTION_BITS, batch.rows.y);
    var rows = 0u;
    for (var row = max(segment.ends.y >> FRACTION_BITS, batch.rows.x); row <= last; row++) {
        let columns = x_at(segment, vec2i(row, row + 1) * PIXEL) >> vec2u(FRACTION_BITS);
        let lowest = first_slots[row * TILE + clamp(min(columns.x, columns.y), 0, TILE)];
        let highest = first_slots[row * TILE + clamp(max(columns.x, columns.y) + 1, 0, TILE)];
        let row_end = row_start(row + 1);
        let crosses = lowest < min(row_end, batch.end) && (highest >= batch.start || row_end < batch.end);
        let steps = step != 0 && step >> FRACTION_BITS == row;
        rows |= u32(crosses || steps) << u32(row);
    }
    return rows;
}

fn add_change(batch: Batch, slot: u32, sample: u32, change: i32) {
    let index = slot - batch.start;
    if index < batch.end - batch.start {
        changes[index / 2u][sample] += change << (16u * (index % 2u));
    }
}

// `offset` is the sample's place in a part, as if that were a whole pixel wide.
fn cross_row(segment: Segment, row: i32, batch: Batch, sample: u32, offset: vec2i) {
    let y = row * PIXEL + offset.y;
    if segment.ends.y <= y && y < segment.ends.w {
        let x = clamp(x_at(segment, vec2i(y)).x, 0, TILE * PIXEL);
        let pixel = row * TILE + (x >> FRACTION_BITS);
        let first = first_slots[pixel];
        let parts = i32(first_slots[min(pixel + 1, TILE * TILE)] - first);
        let passed = ((x & (PIXEL - 1)) * parts - offset.x + PIXEL - 1) >> FRACTION_BITS;
        add_change(batch, first + u32(passed), sample, segment.sign);
        add_change(batch, row_start(row + 1), sample, -segment.sign);
    }
    let step = left_end(segment);
    if step != 0 && step >> FRACTION_BITS == row {
        let change = select(segment.sign, -segment.sign, segment.ends.x < 0);
        add_change(batch, row_start(row + i32(y < step)), sample, change);
    }
}

fn sample_offset(sample: u32) -> vec2i {
    let column = (SAMPLE_COLUMNS[sample / 4u] >> (8u * (sample % 4u))) & 0xffu;
    return vec2i(vec2u(column, sample)) * SAMPLE_PITCH + SAMPLE_PITCH / 2;
}

// Fills in `changes`, and returns the winding number that what lies left of the tile gives its top.
fn find_changes(record: Record, thread: u32, row: i32, batch: Batch, offsets: array<vec2i, SAMPLES_PER_THREAD>) -> i32 {
    for (var word = 0u; 2u * word < batch.end - batch.start; word++) {
        for (var turn = 0u; turn < SAMPLES_PER_THREAD; turn++) {
            changes[word][thread + turn * THREADS] = 0;
        }
    }
    var top_winding = 0;
    var walk = start_walk(record);
    loop {
        for (var turn = 0u; turn < FAN_OUT / THREADS; turn++) {
            let slot = thread + turn * THREADS;
            var segment: Segment;
            if sort_item(record, walk, slot, true, &segment) {
                segment.rows = rows_in_batch(segment, batch);
                if segment.rows != 0u {
                    rounds[parity].segments[slot] = segment;
                    toggle(ALL_ROWS, slot);
                }
            }
        }
        let added = end_round(row);
        top_winding += added.top_winding;
        var bits = select(vec2u(0u), added.tile_bits, walk.level == 0u);
        while any(bits != vec2u(0u)) {
            let segment = take_segment(&bits);
            for (var rows = segment.rows; rows != 0u; rows &= rows - 1u) {
                for (var turn = 0u; turn < SAMPLES_PER_THREAD; turn++) {
                    cross_row(segment, i32(firstTrailingBit(rows)), batch, thread + turn * THREADS, offsets[turn]);
                }
            }
        }
        if !advance(&walk, record, added) {
            break;
        }
    }
    return top_winding;
}

// Adds this thread's samples to the batch's counts and sets. `sums` has the changes in all slots before it.
fn tally_batch(record: Record, thread: u32, batch: Batch, top_winding: i32, sums: ptr<function, array<i32, SAMPLES_PER_THREAD>>) {
    let deciding_bits = select(-1, 1, has(record, EVEN_ODD));
    for (var index = 0u; index < batch.end - batch.start; index++) {
        var inside = 0u;
        var windings = 0u;
        for (var turn = 0u; turn < SAMPLES_PER_THREAD; turn++) {
            // Only the low 16 bits of a winding count. A negative lower half has borrowed from the upper.
            let word = changes[index / 2u][thread + turn * THREADS];
            (*sums)[turn] += select(word, (word + 0x8000) >> 16u, index % 2u == 1u);
            let winding = (((*sums)[turn] + top_winding) << 16u) >> 16u;
            inside += u32((winding & deciding_bits) != 0);
            windings |= 1u << u32(clamp(winding, -DEEP_WINDING, DEEP_WINDING) + DEEP_WINDING);
        }
        atomicAdd(&inside_counts[index], inside);
        atomicOr(&winding_sets[index], windings);
    }
}

// Corrects the coverage of this thread's pixels that have parts. Every thread must call this.
fn settle_doubts(record: Record, thread: u32, row: i32, parts: Unsigned, coverage: ptr<function, Unsigned>) {
    let slot_count = assign_slots(thread, parts);
    if slot_count == 0u {
        return;
    }
    var offsets: array<vec2i, SAMPLES_PER_THREAD>;
    for (var turn = 0u; turn < SAMPLES_PER_THREAD; turn++) {
        offsets[turn] = sample_offset(thread + turn * THREADS);
    }
    var sums = array<i32, SAMPLES_PER_THREAD>();
    // For each pixel: its samples that are inside, and in the upper half the set of their winding numbers.
    var found = Unsigned();
    var batch = Batch(0u, 0u, vec2i(0));
    while batch.end < slot_count {
        batch.start = batch.end;
        batch.end = min(batch.start + BATCH, slot_count);
        while row_start(batch.rows.x + 1) < batch.start {
            batch.rows.x++;
        }
        while batch.rows.y < TILE - 1 && row_start(batch.rows.y + 1) < batch.end {
            batch.rows.y++;
        }
        if thread < BATCH {
            atomicStore(&inside_counts[thread], 0u);
            atomicStore(&winding_sets[thread], 0u);
        }
        tally_batch(record, thread, batch, find_changes(record, thread, row, batch, offsets), &sums);
        workgroupBarrier();
        for (var lane = 0; lane < LANES; lane++) {
            let first = first_slots[i32(thread) * LANES + lane];
            let end = min(first + parts[lane / 4][lane % 4], batch.end);
            var own = found[lane / 4][lane % 4];
            for (var slot = max(first, batch.start); slot < end; slot++) {
                own += atomicLoad(&inside_counts[slot - batch.start]);
                own |= atomicLoad(&winding_sets[slot - batch.start]) << 16u;
            }
            found[lane / 4][lane % 4] = own;
        }
        workgroupBarrier();
    }
    for (var quad = 0; quad < QUADS; quad++) {
        let own = found[quad];
        let windings = own >> vec4u(16u);
        let are_neighbours = (windings >> firstTrailingBit(windings)) <= vec4u(3u);
        let is_area_right = are_neighbours & ((windings & vec4u(DEEP_BITS)) == vec4u(0u));
        let inside = own & vec4u(0xffffu);
        let share = min((inside * (256u / SAMPLES)) >> firstTrailingBit(parts[quad]), vec4u(255u));
        let leeway = select(vec4u(0u), vec4u(select(255u, MAX_DISAGREEMENT, has(record, OVERLAPS))), is_area_right);
        let settled = clamp((*coverage)[quad], share - min(share, leeway), share + leeway);
        (*coverage)[quad] = select(settled, (*coverage)[quad], parts[quad] == vec4u(0u));
    }
}
