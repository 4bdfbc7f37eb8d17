// Coarse: finds which records touch which tiles, in the damaged bins only.
//
// Reads the entries, their records and outlines in the heap, and the clips' interiors in the scratch. Writes up to
// three sets of 32 words for each entry to the scratch. A set has a word for each of the bin's 16 columns and 16 rows
// of tiles, with a bit for each record. A tile's records are its column's word AND its row's word.
//
// 1. The first set has the records whose boxes touch the tile.
// 2. With opaque_prune, the second has the records that hide all that lies under them in the tile.
// 3. With clip_single_group, the third has the records that start, outline or end a clip that the tile lies wholly
//    inside. Fine skips those.
//
// Further workgroups write the grids of `grids.wgsl` to the scratch, with a thread for each row.
//
// The output's size is fixed by the numbers of entries and grids, so it cannot overflow.

// For each set, the words of this workgroup's entries.
var<workgroup> words: array<array<atomic<u32>, COARSE_THREADS>, 3>;

// The tiles that lie wholly inside the clip that a record starts, outlines or ends.
fn find_skipping(entry: Entry, record: Record, address: u32) -> u32 {
    let wanted = address + select(0u, 4u, has(record, HOLD));
    for (var operation = 0u; operation < params.clip_count; operation++) {
        if clip_address(operation) == wanted {
            let at = params.clip_interiors + 2u * operation;
            let shift = entry.corner - (entry.damage.xy & vec2i(-BIN));
            let interior = unpack_rect(vec2u(scratch[at], scratch[at + 1u])) + shift.xyxy;
            return span_bits((clamp(interior, vec4i(0), vec4i(BIN)) + vec4i(TILE - 1, TILE - 1, 0, 0)) / TILE);
        }
    }
    return 0u;
}

fn make_grid_row(index: u32) {
    let number = index / GRID_SIDE;
    if number < params.gridded_count {
        let listed = vec4s[params.gridded + number / 4u][number % 4u];
        let record = load_record(load_group(listed / GROUP), listed % GROUP);
        if !is_empty(record.bounds) {
            scratch[params.grids + index] = find_grid_row(record, i32(index % GRID_SIDE));
        }
    }
}

// For record number `lane` of entry `index`: the columns and rows that it touches, those that it hides, and those
// that can skip it.
fn find_all_spans(index: u32, lane: u32) -> vec3u {
    let entry = load_entry(index, vec4s[params.bins + pairs[2u * params.entries + index].y].zw);
    if lane >= entry.count {
        return vec3u(0u);
    }
    let record = load_record(entry, lane);
    var found = vec3u(find_spans(entry, lane, record), 0u);
    if takes_route(CLIP_SINGLE_GROUP) && has(record, HOLD | CLIPPED) {
        found.z = find_skipping(entry, record, entry.records + 4u * lane);
    }
    return found;
}

@compute @workgroup_size(COARSE_THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    // Grids come first, as each takes longer.
    let grid_workgroups = (params.gridded_count * GRID_SIDE + COARSE_THREADS - 1u) / COARSE_THREADS;
    if workgroup_index(workgroup) < grid_workgroups {
        make_grid_row(workgroup_index(workgroup) * COARSE_THREADS + thread);
        return;
    }
    let index = ((workgroup_index(workgroup) - grid_workgroups) * COARSE_THREADS + thread) / GROUP;
    let lane = thread % GROUP;
    for (var kind = 0; kind < 3; kind++) {
        atomicStore(&words[kind][thread], 0u);
    }
    workgroupBarrier();

    // Transposes the bits: from a word for each record to a word for each column and row.
    if index < params.entry_count {
        let found = find_all_spans(index, lane);
        for (var kind = 0; kind < 3; kind++) {
            for (var left = found[kind]; left != 0u; left &= left - 1u) {
                atomicOr(&words[kind][thread - lane + firstTrailingBit(left)], 1u << lane);
            }
        }
    }
    workgroupBarrier();
    for (var kind = 0u; kind < params.entry_words / GROUP && index < params.entry_count; kind++) {
        scratch[(kind * GROUP + lane) * params.entry_count + index] = atomicLoad(&words[kind][thread]);
    }
}
