// RmlUi's gradient shaders, as Touchup's paints.
#pragma once

#include "Handles.h"
#include "Plane.h"

#include <map>
#include <memory>
#include <vector>

namespace RmlTouchup {

struct Gradient {
    enum class Shape { Linear, Radial, Conic };
    uint64_t id = NewId();
    Shape shape = Shape::Linear;
    bool repeats = false;
    // The start of the line, or the centre.
    Point start;
    // From there to the end of the line, the radii, or the direction in which the turn starts.
    Point extent;
    // How much of the line, the radii or the turn the stops span.
    double span = 1;
    std::vector<TouchupStop> stops;
};

// False if the shader is not a gradient.
bool ReadGradient(const Rml::String &name, const Rml::Dictionary &parameters, Gradient &gradient);

// Touchup compares paints by identity. Sharing equal ones spares the damage of an element that is rebuilt unchanged.
class Paints {
  public:
    // Null after an error.
    std::shared_ptr<const Paint> Get(Errors &errors, const Gradient &gradient, Point origin);

  private:
    void ForgetUnused();

    // By the bytes of all that they are made from.
    std::map<std::string, std::weak_ptr<const Paint>> known;
    size_t tidy_size = 0;
};

} // namespace RmlTouchup
