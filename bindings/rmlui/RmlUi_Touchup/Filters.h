// RmlUi's built-in filters, as nodes of Touchup's.
#pragma once

#include "Items.h"

namespace RmlTouchup {

// False if there is no filter of that name. Without `is_blur_exact`, a blur is as wide as GL3's.
bool ReadFilter(const Rml::String &name, const Rml::Dictionary &parameters, bool is_blur_exact, Filter &filter);

// Whether it changes nothing, as `blur(0px)` and `sepia(0)` do.
bool IsIdentity(const Filter &filter);

// A node that multiplies alpha.
TouchupFilterNode FadingNode(float opacity);

} // namespace RmlTouchup
