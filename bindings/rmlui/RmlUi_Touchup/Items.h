// What a layer holds. Items never change, and keep alive what RmlUi has since released.
#pragma once

#include "Handles.h"
#include "Plane.h"

#include <memory>
#include <vector>

namespace RmlTouchup {

// A geometry, recorded with its texture or gradient.
struct Drawing {
    uint64_t id = NewId();
    Scene scene;
    size_t triangles = 0;
    std::shared_ptr<const Paint> paint;
    // Set once RmlUi can no longer draw it.
    bool is_retired = false;
};

struct ClipMask {
    std::shared_ptr<const Path> outline;
    // From the outline to the window.
    Matrix placement;
    bool is_inverse = false;
};

struct State {
    bool has_scissor = false;
    // Without one, the viewport.
    Rml::Rectanglei scissor;
    // Only what all of them let through shows.
    std::vector<ClipMask> masks;
    // Applied after an item's position. It does not act on a composite.
    Matrix transform;
};

struct Composite;

// Either a drawing or a composite.
struct Item {
    std::shared_ptr<const Drawing> drawing;
    std::shared_ptr<const Composite> composite;
    // A composite's content is in the window's coordinates. Its position only fixes the grid of its filters.
    Point position;
    std::shared_ptr<const State> state;
};

using Items = std::vector<Item>;

struct Filter {
    enum class Kind { Node, Opacity, Mask };
    Kind kind = Kind::Node;
    TouchupFilterNode node = TOUCHUP_FILTER_NODE_INIT;
    float opacity = 1;
    Items mask;
};

constexpr size_t NoLayer = SIZE_MAX;

// One call of CompositeLayers.
struct Composite {
    size_t source = 0;
    // What the source held, unless this is a read.
    Items content;
    // A *read* stands for the pixels of a layer that lies at or under its own, after `read_count` items.
    bool is_read = false;
    size_t read_count = 0;
    // The lowest layer outside itself that it or its content reads.
    size_t lowest_read = NoLayer;
    std::vector<std::shared_ptr<const Filter>> filters;
    bool replaces = false;
};

inline size_t LowestRead(const Item &item) {
    return item.composite ? item.composite->lowest_read : NoLayer;
}

// Whether `outer` surely lets through all that `inner` does.
bool Contains(const State &outer, const State &inner);

// Whether both are drawings under the same scissor and masks.
bool ShareClips(const Item &a, const Item &b);

// Whether `after` paints what `before` did, moved by whole pixels. A drawing's own scissor is left out.
bool IsMoved(const Item &before, const Item &after, Point move);

} // namespace RmlTouchup
