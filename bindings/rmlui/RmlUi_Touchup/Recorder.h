// Records items into scenes. An `origin` is where the scene's own lies in the window.
#pragma once

#include "Items.h"

namespace RmlTouchup {

// What lies under a layer's items.
struct Ground {
    TouchupColor color;
    // Also true over an overlay's host.
    bool is_opaque;
};

// Records items that share their clips, or one composite. The caller applies the scissor of drawings.
void RecordRun(Errors &errors, TouchupScene scene, Rml::Span<const Item> run, Point origin, Ground ground);

// Records any items of one layer, over nothing.
Scene Record(Errors &errors, Rml::Span<const Item> items, Point origin);

// A scene that is opaque wherever a state lets anything through.
Scene RecordCoverage(Errors &errors, const State &state, Point origin);

inline Scene Record(Errors &errors, const Items &items, Point origin) {
    return Record(errors, Rml::Span<const Item>(items.data(), items.size()), origin);
}

} // namespace RmlTouchup
