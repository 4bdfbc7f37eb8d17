// Clips: matches each clip's start with its end, in one workgroup.
//
// Reads the list of clip operations (starts and ends), in painting order, and their records. Writes a box for each
// operation to the scratch: the clip's *interior*, in its chunk's window, where the clip hides nothing. Tiles inside
// that box can leave the clip out.

// Vulkan promises no more in a workgroup.
const THREADS = 128u;

// 1 for a start, -1 for an end.
var<workgroup> steps: array<i32, MAX_MATCHED_CLIPS>;

fn flags_at(address: u32) -> u32 {
    return vec4s[address + 3u].x;
}

// The interior of the clip that ends at this address: its outline's core, or else an empty box. The outline is the
// record just before the end, unless none of the outline shows.
fn interior(end: u32) -> vec2u {
    let outline = end - 4u;
    let only_clips = (flags_at(end) & ISOLATED) == 0u && flags_at(end) >> MODE_SHIFT == 0u;
    if !only_clips || (~flags_at(outline) & (HOLD | CORE_INSIDE)) != 0u {
        return vec2u(0u);
    }
    return vec4s[outline].zw;
}

// Writes the interior of the clip that the operation at this index starts or ends.
fn match_operation(index: u32) {
    // A start looks ahead until as many clips have ended as started. An end is its own match.
    var end = index;
    for (var open = steps[index]; open > 0 && end + 1u < params.clip_count; open += steps[end]) {
        end++;
    }
    let found = interior(clip_address(end));
    scratch[params.clip_interiors + 2u * index] = found.x;
    scratch[params.clip_interiors + 2u * index + 1u] = found.y;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    for (var index = thread; index < params.clip_count; index += THREADS) {
        steps[index] = select(-1, 1, (flags_at(clip_address(index)) & PUSH) != 0u);
    }
    workgroupBarrier();
    for (var index = thread; index < params.clip_count; index += THREADS) {
        match_operation(index);
    }
}
