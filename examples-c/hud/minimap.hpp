#pragma once

#include <touchup.hpp>

// A canvas of its own, whose target any scene can draw as an image without leaving the GPU.
class Minimap {
  public:
    explicit Minimap(const touchup::Renderer &renderer);

    // Turns the map, and brings `image` up to date.
    void set_heading(double radians);

    static constexpr int size = 128;
    touchup::Image image;

  private:
    touchup::Canvas canvas;
    touchup::Chunk map;
};
