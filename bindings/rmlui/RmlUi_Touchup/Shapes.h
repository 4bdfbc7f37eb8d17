// Triangles that tile a few flat shapes, as a round box and its border do. Filling those shapes' outlines costs far
// less than their many slim triangles.
#pragma once

#include <RmlUi/Core/Vertex.h>
#include <touchup.h>
#include <vector>

namespace RmlTouchup {

struct Shape {
    Rml::ColourbPremultiplied color;
    std::vector<int> indices;

    TouchupColor StraightColor() const;
};

// A shape for each colour. There are none if a triangle is shaded, if any overlap, or if there is too much to check.
std::vector<Shape> FindShapes(Rml::Span<const Rml::Vertex> vertices, Rml::Span<const int> indices);

} // namespace RmlTouchup
