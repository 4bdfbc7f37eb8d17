// Keeps a canvas showing the newest frame, with as few edits as it can.
//
// Each chunk shows a *run*: one composite, or neighbouring drawings under the same clips. A run keeps its items from
// frame to frame, so an edit records one run again and Touchup compares just that. A run whose items all move alike is
// only moved. One whose items go different ways is split, unless it has a clip mask.
#pragma once

#include "Recorder.h"

namespace RmlTouchup {

class Chunks {
  public:
    Chunks(Errors &sink, TouchupRenderer renderer);

    // Null if the canvas could not be made.
    TouchupView View() const {
        return view;
    }

    // Swaps `frame` with the items that were shown until now.
    void Show(Items &frame, Ground new_ground);

  private:
    struct Run {
        size_t first = 0;
        size_t count = 0;
        // What lowering it costs, in triangles.
        size_t weight = 0;
        // The chunk's translation, in whole pixels.
        Point origin;
        TouchupChunk chunk = {};
        // The last frame's run that it comes from, and how far it has moved since.
        size_t parent = SIZE_MAX;
        Point move;
    };

    void FindAnchors();
    void FormRuns();
    void Add(Run &run);
    void Update(Run &run, const Run &old, bool is_stale);
    void RecordScene(const Run &run);
    void SetScissor(const Run &run);

    Errors &errors;
    Canvas canvas;
    TouchupView view = {};
    Scene scene;
    Ground ground = {};

    Items items;
    std::vector<Run> runs;
    Items old_items;
    std::vector<Run> old_runs;
    uint64_t first_new_id = 0;
    // After an error, the canvas may not show `items`.
    bool has_failed = false;

    // For each new item, the old one that it continues.
    std::vector<size_t> matches;
    // For each old item, its run.
    std::vector<size_t> old_run_of;
    // For each old run, whether any of its items is still where it was.
    std::vector<bool> is_anchored;
};

} // namespace RmlTouchup
