// A composite that reads the layer that it lands in, as one backdrop of Touchup's.
//
// An element can have both `backdrop-filter` and `filter`, and the second then acts on the result of the first. No
// backdrop sees out of a filtered layer, so the whole element becomes the backdrop's graph, with its own content as
// pictures.
#pragma once

#include "Items.h"

namespace RmlTouchup {

// The scene's origin is the item's position.
void RecordBackdrop(Errors &errors, TouchupScene scene, const Item &item, bool is_over_opaque);

} // namespace RmlTouchup
