// Points, rectangles, colours and transforms. Each is its C struct or derives from it.

#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "../touchup.h"
#include "result.hpp"

// Outside the namespace, where the types are.
constexpr bool operator==(const TouchupPoint &p, const TouchupPoint &q) noexcept {
    return p.x == q.x && p.y == q.y;
}
constexpr bool operator==(const TouchupRect &p, const TouchupRect &q) noexcept {
    return p.x0 == q.x0 && p.y0 == q.y0 && p.x1 == q.x1 && p.y1 == q.y1;
}
constexpr bool operator==(const TouchupBounds &p, const TouchupBounds &q) noexcept {
    return p.x0 == q.x0 && p.y0 == q.y0 && p.x1 == q.x1 && p.y1 == q.y1;
}
constexpr bool operator==(const TouchupColor &p, const TouchupColor &q) noexcept {
    return p.r == q.r && p.g == q.g && p.b == q.b && p.a == q.a;
}
constexpr bool operator==(const TouchupTransform &p, const TouchupTransform &q) noexcept {
    return p.a == q.a && p.b == q.b && p.c == q.c && p.d == q.d && p.e == q.e && p.f == q.f;
}
constexpr bool operator!=(const TouchupPoint &p, const TouchupPoint &q) noexcept {
    return !(p == q);
}
constexpr bool operator!=(const TouchupRect &p, const TouchupRect &q) noexcept {
    return !(p == q);
}
constexpr bool operator!=(const TouchupBounds &p, const TouchupBounds &q) noexcept {
    return !(p == q);
}
constexpr bool operator!=(const TouchupColor &p, const TouchupColor &q) noexcept {
    return !(p == q);
}
constexpr bool operator!=(const TouchupTransform &p, const TouchupTransform &q) noexcept {
    return !(p == q);
}

namespace touchup {

using Point = TouchupPoint;
// In whole pixels, half open.
using Rect = TouchupRect;
// In drawing coordinates.
using Bounds = TouchupBounds;

// sRGB with straight alpha, each part from 0 to 1. The default is transparent.
struct Color : TouchupColor {
    constexpr Color() noexcept : TouchupColor{0, 0, 0, 0} {}
    constexpr Color(float red, float green, float blue, float alpha = 1) noexcept
        : TouchupColor{red, green, blue, alpha} {}
    constexpr Color(TouchupColor color) noexcept : TouchupColor(color) {}

    // From parts in 0 to 255.
    static constexpr Color rgba8(int red, int green, int blue, int alpha = 255) noexcept {
        return TOUCHUP_RGBA(red, green, blue, alpha);
    }

    // From 0xRRGGBB.
    static constexpr Color hex(std::uint32_t rgb) noexcept {
        return TOUCHUP_RGB(rgb >> 16, rgb >> 8 & 255, rgb & 255);
    }

    // From a CSS colour, such as "tomato" or "#f634".
    static Result<Color> parse(std::string_view css) {
        Color color;
        TOUCHUP_TRY(Result<>(touchup_color_parse(css.data(), css.size(), &color)));
        return color;
    }

    static constexpr Color black() noexcept {
        return {0, 0, 0};
    }
    static constexpr Color white() noexcept {
        return {1, 1, 1};
    }

    constexpr Color with_alpha(float alpha) const noexcept {
        return {r, g, b, alpha};
    }
};

// A matrix of 3 x 3, row by row, which may have perspective.
using Projection = TouchupProjection;

// An affine transform as in SVG. The default is the identity.
struct Transform : TouchupTransform {
    constexpr Transform() noexcept : TouchupTransform{1, 0, 0, 1, 0, 0} {}
    constexpr Transform(double xx, double yx, double xy, double yy, double x, double y) noexcept
        : TouchupTransform{xx, yx, xy, yy, x, y} {}
    constexpr Transform(TouchupTransform transform) noexcept : TouchupTransform(transform) {}

    static constexpr Transform translate(double x, double y) noexcept {
        return {1, 0, 0, 1, x, y};
    }
    static constexpr Transform scale(double x, double y) noexcept {
        return {x, 0, 0, y, 0, 0};
    }
    static constexpr Transform scale(double factor) noexcept {
        return scale(factor, factor);
    }

    // From the x axis towards the y axis: clockwise on screen.
    static Transform rotate(double radians) noexcept {
        const double sine = std::sin(radians), cosine = std::cos(radians);
        return {cosine, sine, -sine, cosine, 0, 0};
    }

    constexpr Point operator*(Point point) const noexcept {
        return {a * point.x + c * point.y + e, b * point.x + d * point.y + f};
    }

    // Applies `inner`, then this.
    constexpr Transform operator*(const Transform &inner) const noexcept {
        const Point origin = *this * Point{inner.e, inner.f};
        return {a * inner.a + c * inner.b,
                b * inner.a + d * inner.b,
                a * inner.c + c * inner.d,
                b * inner.c + d * inner.d,
                origin.x,
                origin.y};
    }
};

namespace detail {

// The library refuses options whose bytes are all zero as never initialised, so a zero that is meant goes as -0.
constexpr double meant(double value) noexcept {
    return -(0 - value);
}

constexpr Transform meant(Transform transform) noexcept {
    transform.a = meant(transform.a);
    return transform;
}

} // namespace detail

} // namespace touchup
