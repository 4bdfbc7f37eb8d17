#pragma once

#include <touchup.hpp>

#include "minimap.hpp"

// A HUD for a frame of 800 x 500. It knows nothing of Vulkan.
class Hud {
  public:
    Hud(const touchup::Renderer &renderer, touchup::Font face);

    // Call it in every frame. The canvas finds what has changed.
    void update(int score, double heading);

    touchup::Canvas canvas;

  private:
    touchup::Font font;
    Minimap minimap;
    touchup::Chunk counter;
};
