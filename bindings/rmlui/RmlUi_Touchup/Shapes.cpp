#include "Shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace RmlTouchup {
namespace {

// A background and four borders.
constexpr size_t MostShapes = 5;
// Every pair is checked.
constexpr size_t MostTriangles = 1024;
// Neighbours may reach this far into each other, in pixels, as rounding makes them.
constexpr float Slack = 1.f / 64;

class Triangle {
  public:
    Triangle(Rml::Vector2f a, Rml::Vector2f b, Rml::Vector2f c)
        : low(Rml::Math::Min(a, Rml::Math::Min(b, c))), high(Rml::Math::Max(a, Rml::Math::Max(b, c))) {
        if (Cross(b - a, c - a) < 0) std::swap(b, c);
        corners = {{a, b, c}};
        for (size_t i = 0; i < 3; i++) {
            const Rml::Vector2f edge = corners[(i + 1) % 3] - corners[i];
            directions[i] = edge / std::max(std::sqrt(edge.x * edge.x + edge.y * edge.y), 1e-9f);
        }
    }

    bool Overlaps(const Triangle &other) const {
        if (low.x >= other.high.x || other.low.x >= high.x || low.y >= other.high.y || other.low.y >= high.y)
            return false;
        return !Excludes(other) && !other.Excludes(*this);
    }

  private:
    static float Cross(Rml::Vector2f a, Rml::Vector2f b) {
        return a.x * b.y - a.y * b.x;
    }

    // Whether all of `other` lies beyond one edge. An edge of no length counts, as its triangle covers nothing.
    bool Excludes(const Triangle &other) const {
        for (size_t i = 0; i < 3; i++) {
            const auto is_beyond = [&](Rml::Vector2f point) {
                return Cross(directions[i], point - corners[i]) <= Slack;
            };
            if (std::all_of(other.corners.begin(), other.corners.end(), is_beyond)) return true;
        }
        return false;
    }

    Rml::Vector2f low;
    Rml::Vector2f high;
    std::array<Rml::Vector2f, 3> corners;
    std::array<Rml::Vector2f, 3> directions;
};

bool AnyOverlap(const std::vector<Triangle> &triangles) {
    for (size_t i = 0; i < triangles.size(); i++) {
        for (size_t j = 0; j < i; j++) {
            if (triangles[i].Overlaps(triangles[j])) return true;
        }
    }
    return false;
}

bool AddsLight(Rml::ColourbPremultiplied color) {
    return std::max({color.red, color.green, color.blue}) > color.alpha;
}

} // namespace

TouchupColor Shape::StraightColor() const {
    const float alpha = std::max(float(color.alpha), 1.f);
    return {color.red / alpha, color.green / alpha, color.blue / alpha, color.alpha / 255.f};
}

std::vector<Shape> FindShapes(Rml::Span<const Rml::Vertex> vertices, Rml::Span<const int> indices) {
    // Touchup reports bad indices when they are drawn as a mesh.
    const auto is_bad = [&](int index) { return size_t(index) >= vertices.size(); };
    if (indices.size() % 3 != 0 || std::any_of(indices.begin(), indices.end(), is_bad)) return {};
    if (indices.size() > 3 * MostTriangles) return {};

    std::vector<Shape> shapes;
    std::vector<Triangle> triangles;
    triangles.reserve(indices.size() / 3);
    for (const int *three = indices.begin(); three != indices.end(); three += 3) {
        const Rml::Vertex &a = vertices[size_t(three[0])];
        const Rml::Vertex &b = vertices[size_t(three[1])];
        const Rml::Vertex &c = vertices[size_t(three[2])];
        if (a.colour != b.colour || a.colour != c.colour || AddsLight(a.colour)) return {};
        if (a.colour.alpha == 0) continue;
        auto shape = std::find_if(shapes.begin(), shapes.end(), [&](const Shape &it) { return it.color == a.colour; });
        if (shape == shapes.end()) shape = shapes.insert(shape, {a.colour, {}});
        if (shapes.size() > MostShapes) return {};
        shape->indices.insert(shape->indices.end(), three, three + 3);
        triangles.emplace_back(a.position, b.position, c.position);
    }
    if (AnyOverlap(triangles)) return {};
    return shapes;
}

} // namespace RmlTouchup
