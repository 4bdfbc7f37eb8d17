// The HUD's colours and images. A game would load the images from files.

#pragma once

#include <touchup.hpp>

namespace palette {
constexpr auto cyan = touchup::Color::hex(0x50e0ff), gold = touchup::Color::hex(0xffd040);
constexpr auto red = touchup::Color::hex(0xff5070), slate = touchup::Color::hex(0x46527a);
constexpr auto ink = touchup::Color::hex(0x0c1230);
} // namespace palette

// A frame with cut corners, for nine-slice. At half its size the cuts fall inside pixels, where nine separate draws
// would leave seams.
touchup::Image make_frame(const touchup::Renderer &renderer);
constexpr double frame_slice = 33;

// White icons, to be tinted.
touchup::Image make_atlas(const touchup::Renderer &renderer);
constexpr touchup::Bounds heart_icon{0, 0, 48, 48}, bolt_icon{48, 0, 96, 48};
