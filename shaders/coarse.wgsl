// Coarse: finds which records touch which tiles, in the damaged bins only.
//
// Reads the entries and their records. Writes, for each entry, a word for each of its bin's 16 columns and
// 16 rows of tiles, with a bit for each record: a tile's records are its column's word AND its row's. With
// opaque_prune, 32 more words say in the same way which records hide all that lies under them in a tile. With
// clip_single_group, another 32 say which are parts of a clip that the tile lies wholly inside.
//
// The output's size is fixed by the number of entries, so it cannot overflow.

// For each record: the columns and rows that it touches, those that it hides, and those that can skip it.
var<workgroup> spans: array<vec3u, COARSE_THREADS>;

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

@compute @workgroup_size(COARSE_THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = (workgroup_index(workgroup) * COARSE_THREADS + thread) / GROUP;
    let lane = thread % GROUP;
    var found = vec3u(0u);
    if index < params.entry_count {
        let entry = load_entry(index);
        if lane < entry.count {
            let record = load_record(entry, lane);
            found = vec3u(find_spans(entry, record), 0u);
            if takes_route(CLIP_SINGLE_GROUP) && has(record, HOLD | CLIPPED) {
                found.z = find_skipping(entry, record, entry.records + 4u * lane);
            }
        }
    }
    spans[thread] = found;
    workgroupBarrier();

    // Transpose: from a word for each record to a word for each column and row.
    var words = vec3u(0u);
    for (var record = 0u; record < GROUP; record++) {
        words |= ((spans[thread - lane + record] >> vec3u(lane)) & vec3u(1u)) << vec3u(record);
    }
    if index < params.entry_count {
        scratch[index * params.entry_words + lane] = words.x;
        if takes_route(OPAQUE_PRUNE) {
            scratch[index * params.entry_words + GROUP + lane] = words.y;
        }
        if takes_route(CLIP_SINGLE_GROUP) {
            scratch[index * params.entry_words + 2u * GROUP + lane] = words.z;
        }
    }
}
