// Scissors and clip masks, as Touchup's layers.
#pragma once

#include "Items.h"

namespace RmlTouchup {

// A layer of a scene, open for as long as this lives.
class OpenLayer {
  public:
    OpenLayer(Errors &errors, TouchupScene scene, const TouchupLayerOptions &options);
    OpenLayer(Errors &errors, TouchupScene scene, TouchupBlendMode blend);
    OpenLayer(Errors &errors, TouchupScene scene, TouchupBounds clip);
    OpenLayer(OpenLayer &&other) noexcept : open(std::exchange(other.open, TouchupScene{})) {}
    ~OpenLayer();

  private:
    TouchupScene open = {};
};

// Clips what is drawn while this lives. `origin` is where the scene's own lies in the window.
// An inverse mask isolates; the others let backdrops see through.
class OpenClips {
  public:
    OpenClips(Errors &sink, TouchupScene into, const State &state, Point origin, bool with_scissor);
    ~OpenClips();

  private:
    struct Hole {
        TouchupPath path;
        TouchupTransform transform;
    };

    Errors &errors;
    TouchupScene scene;
    std::vector<Path> projected;
    std::vector<Hole> holes;
    std::vector<OpenLayer> layers;
};

// Fills all that a state lets through.
void FillClips(Errors &errors, TouchupScene scene, const State &state, Point origin, TouchupColor color);

} // namespace RmlTouchup
