#include "Items.h"

#include <algorithm>

namespace RmlTouchup {
namespace {

template <class List, class Test> bool AllPairs(const List &a, const List &b, Test test) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), test);
}

bool IsMaskMoved(const ClipMask &before, const ClipMask &after, Point move) {
    return before.outline == after.outline && before.is_inverse == after.is_inverse &&
           before.placement.Then(move).at == after.placement.at;
}

bool AreMasksMoved(const State &before, const State &after, Point move) {
    return AllPairs(before.masks, after.masks, [&](const auto &a, const auto &b) { return IsMaskMoved(a, b, move); });
}

bool IsScissorMoved(const State &before, const State &after, Point move) {
    return before.has_scissor == after.has_scissor &&
           (!before.has_scissor || IsMoved(before.scissor, after.scissor, move));
}

bool AreMoved(const Items &before, const Items &after, Point move) {
    return AllPairs(before, after, [&](const Item &a, const Item &b) {
        return IsMoved(a, b, move) && IsScissorMoved(*a.state, *b.state, move);
    });
}

bool IsFilterMoved(const Filter &before, const Filter &after, Point move) {
    // RmlUi saves a mask anew in every frame.
    if (before.kind == Filter::Kind::Mask && after.kind == Filter::Kind::Mask)
        return AreMoved(before.mask, after.mask, move);
    return &before == &after;
}

bool IsCompositeMoved(const Composite &before, const Composite &after, Point move) {
    const auto is_moved = [&](const auto &a, const auto &b) { return IsFilterMoved(*a, *b, move); };
    return before.source == after.source && before.is_read == after.is_read && before.replaces == after.replaces &&
           AllPairs(before.filters, after.filters, is_moved) && AreMoved(before.content, after.content, move);
}

} // namespace

bool Contains(const State &outer, const State &inner) {
    for (const ClipMask &mask : outer.masks) {
        const auto is_same = [&](const ClipMask &other) { return IsMaskMoved(mask, other, {}); };
        if (std::none_of(inner.masks.begin(), inner.masks.end(), is_same)) return false;
    }
    return outer.scissor.Join(inner.scissor) == outer.scissor;
}

bool ShareClips(const Item &a, const Item &b) {
    if (!a.drawing || !b.drawing) return false;
    return a.state == b.state || (IsScissorMoved(*a.state, *b.state, {}) && AreMasksMoved(*a.state, *b.state, {}));
}

bool IsMoved(const Item &before, const Item &after, Point move) {
    if (before.drawing != after.drawing || !(before.position + move == after.position)) return false;
    const State &a = *before.state;
    const State &b = *after.state;
    if (!AreMasksMoved(a, b, move)) return false;
    if (before.composite)
        return IsMoved(a.scissor, b.scissor, move) && IsCompositeMoved(*before.composite, *after.composite, move);
    if (a.transform.IsTranslation() && b.transform.IsTranslation()) return true;
    return a.transform.After(before.position).Then(move).at == b.transform.After(after.position).at;
}

} // namespace RmlTouchup
