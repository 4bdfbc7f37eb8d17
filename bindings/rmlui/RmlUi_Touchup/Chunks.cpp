#include "Chunks.h"

#include "Matching.h"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace RmlTouchup {
namespace {

// A new run ends at this weight. Lighter runs make an edit cheaper, and heavier ones make a move cheaper.
constexpr size_t RunWeight = 512;
// A run that exists takes new items up to this weight, because splitting it damages all that leaves it.
constexpr size_t GrownWeight = 4 * RunWeight;

constexpr size_t NoRun = SIZE_MAX;

size_t Weight(const Item &item) {
    return 4 + (item.drawing ? item.drawing->triangles : 0);
}

// A composite has its scissor in its scene.
bool NeedsScissor(const Item &item) {
    return item.drawing && item.state->has_scissor;
}

// Perspective rounds differently from another origin. So such drawings keep the window's, whatever run they are in.
bool IsPinned(const Item &item) {
    const auto is_projected = [](const ClipMask &mask) { return !mask.placement.IsAffine(); };
    const State &state = *item.state;
    return item.drawing &&
           (!state.transform.IsAffine() || std::any_of(state.masks.begin(), state.masks.end(), is_projected));
}

Point NewOrigin(const Item &first) {
    return IsPinned(first) ? Point() : first.position.Floor();
}

bool IsSame(Ground a, Ground b) {
    return std::memcmp(&a.color, &b.color, sizeof a.color) == 0 && a.is_opaque == b.is_opaque;
}

} // namespace

Chunks::Chunks(Errors &sink, TouchupRenderer renderer) : errors(sink) {
    // A view has no target of its own to pay for.
    if (errors.Check(touchup_canvas_create(renderer, 1, 1, nullptr, canvas.Out())) &&
        errors.Check(touchup_scene_create(scene.Out())))
        errors.Check(touchup_canvas_add_view(canvas, 1, 1, nullptr, &view));
}

void Chunks::Show(Items &frame, Ground new_ground) {
    const uint64_t error_count = errors.Count();
    const bool is_stale = has_failed || !IsSame(ground, new_ground);
    ground = new_ground;
    old_items.swap(items);
    old_runs.swap(runs);
    items.swap(frame);
    Match(old_items, items, std::exchange(first_new_id, NewId()), matches);
    FindAnchors();
    FormRuns();

    // Chunks that keep their order stay, and each of the others goes just above its predecessor.
    size_t next_in_order = 0;
    TouchupChunk below = {};
    for (Run &run : runs) {
        const bool inherits = run.parent != NoRun && old_runs[run.parent].chunk.id != 0;
        if (inherits) {
            run.chunk = std::exchange(old_runs[run.parent].chunk, TouchupChunk{});
            Update(run, old_runs[run.parent], is_stale);
        } else {
            Add(run);
        }
        if (!run.chunk.id) continue;
        if (inherits && run.parent >= next_in_order) {
            next_in_order = run.parent + 1;
        } else {
            errors.Check(
                touchup_chunk_reorder(run.chunk, below.id ? TOUCHUP_POSITION_ABOVE : TOUCHUP_POSITION_BACK, below));
        }
        below = run.chunk;
    }
    for (const Run &old : old_runs) {
        if (old.chunk.id) errors.Check(touchup_chunk_remove(old.chunk));
    }
    frame.swap(old_items);
    has_failed = errors.Count() != error_count;
}

void Chunks::FindAnchors() {
    old_run_of.clear();
    for (size_t i = 0; i < old_runs.size(); i++) old_run_of.insert(old_run_of.end(), old_runs[i].count, i);
    is_anchored.assign(old_runs.size(), false);
    for (size_t i = 0; i < items.size(); i++) {
        const size_t match = matches[i];
        if (match != NoItem && old_items[match].position == items[i].position) is_anchored[old_run_of[match]] = true;
    }
}

void Chunks::FormRuns() {
    runs.clear();
    // What the last run would weigh with all that its parents had.
    size_t promised = 0;
    size_t last_parent = NoRun;
    for (size_t i = 0; i < items.size(); i++) {
        const Item &item = items[i];
        Run start;
        start.first = i;
        if (matches[i] != NoItem) {
            start.parent = old_run_of[matches[i]];
            // A run stays with what stays, so that one item's move damages only that item.
            if (!is_anchored[start.parent] && !IsPinned(item))
                start.move = item.position.Floor() - old_items[matches[i]].position.Floor();
        }

        const size_t weight = start.parent == NoRun ? Weight(item) : old_runs[start.parent].weight;
        bool joins = i > 0 && ShareClips(items[i - 1], item) && IsPinned(items[i - 1]) == IsPinned(item);
        if (joins && !item.state->masks.empty()) {
            // A mask's smooth edge acts on a run as one picture, so a split there would change pixels.
            Run &run = runs.back();
            if (run.parent == NoRun) std::tie(run.parent, run.move) = std::tie(start.parent, start.move);
        } else if (joins && start.parent == NoRun) {
            promised += weight;
            joins = promised <= (last_parent == NoRun ? RunWeight : GrownWeight);
        } else if (joins && start.parent == last_parent) {
            joins = start.move == runs.back().move;
        } else if (joins) {
            // Light runs merge while they move together, which damages them anyway.
            promised += weight;
            joins = start.move == runs.back().move && !(start.move == Point()) && promised <= RunWeight;
        }
        if (!joins) {
            runs.push_back(start);
            promised = weight;
        }
        if (!joins || start.parent != NoRun) last_parent = start.parent;
        runs.back().count++;
        runs.back().weight += Weight(item);
    }
}

void Chunks::Add(Run &run) {
    run.origin = NewOrigin(items[run.first]);
    RecordScene(run);
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    options.transform = TOUCHUP_TRANSLATE(run.origin.x, run.origin.y);
    if (errors.Check(touchup_canvas_add(canvas, scene, &options, &run.chunk)) && NeedsScissor(items[run.first]))
        SetScissor(run);
}

void Chunks::Update(Run &run, const Run &old, bool is_stale) {
    const Item *before = &old_items[old.first];
    const Item *after = &items[run.first];
    is_stale = is_stale || IsPinned(*before) != IsPinned(*after);
    run.origin = is_stale ? NewOrigin(*after) : old.origin + run.move;
    if (is_stale || !(run.move == Point()))
        errors.Check(touchup_chunk_set_transform(run.chunk, TOUCHUP_TRANSLATE(run.origin.x, run.origin.y)));

    const auto is_moved = [&](const Item &a, const Item &b) { return IsMoved(a, b, run.move); };
    if (is_stale || !std::equal(before, before + old.count, after, after + run.count, is_moved)) {
        RecordScene(run);
        errors.Check(touchup_chunk_replace(run.chunk, scene));
    }

    const bool is_clipped = NeedsScissor(*after);
    if (is_stale || is_clipped != NeedsScissor(*before) ||
        (is_clipped && !IsMoved(before->state->scissor, after->state->scissor, run.move)))
        SetScissor(run);
}

void Chunks::RecordScene(const Run &run) {
    errors.Check(touchup_scene_clear(scene));
    RecordRun(errors, scene, {&items[run.first], run.count}, run.origin, ground);
}

void Chunks::SetScissor(const Run &run) {
    const Item &item = items[run.first];
    errors.Check(NeedsScissor(item) ? touchup_chunk_set_clip_rect(run.chunk, ToBounds(item.state->scissor, run.origin))
                                    : touchup_chunk_set_clip(run.chunk, TOUCHUP_NULL(TouchupPath), nullptr));
}

} // namespace RmlTouchup
