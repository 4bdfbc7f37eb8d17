// Finds which item of the last frame each new item continues. A poor answer costs time and damage, never a pixel.
#pragma once

#include "Items.h"

namespace RmlTouchup {

constexpr size_t NoItem = SIZE_MAX;

// For each of `after`: the index in `before` of the same drawing, or of one whose place it has taken, or NoItem.
// `first_new_id` is above the id of every drawing in `before`.
void Match(const Items &before, const Items &after, uint64_t first_new_id, std::vector<size_t> &matches);

} // namespace RmlTouchup
