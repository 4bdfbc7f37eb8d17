// Gradients, images and patterns to paint with.

#pragma once

#include <optional>

#include "image.hpp"

namespace touchup {

// An offset from 0 to 1, and the colour there.
struct Stop : TouchupStop {
    constexpr Stop(float at, Color value) noexcept : TouchupStop{at, value} {}
};

struct GradientOptions {
    Extend extend = Extend::Pad;
    Transform transform{};
    // Mixes colours as CSS does. SVG mixes them straight.
    bool premultiplied = true;
    // Adds a fine pattern, which hides the bands of a slow change.
    bool dither = false;

    TouchupGradientOptions to_c() const noexcept {
        TouchupGradientOptions c = TOUCHUP_GRADIENT_OPTIONS_INIT;
        c.extend = detail::number(extend);
        c.transform = detail::meant(transform);
        c.premultiplied = premultiplied, c.dither = dither;
        return c;
    }
};

struct TilingOptions {
    Extend extend_x = Extend::Repeat;
    Extend extend_y = Extend::Repeat;
    Sampling sampling = Sampling::Bilinear;
    Transform transform{};

    TouchupTilingOptions to_c() const noexcept {
        TouchupTilingOptions c = TOUCHUP_TILING_OPTIONS_INIT;
        c.extend_x = detail::number(extend_x), c.extend_y = detail::number(extend_y);
        c.sampling = detail::number(sampling);
        c.transform = detail::meant(transform);
        return c;
    }
};

// Colours that vary, in the coordinates of the shape that they paint. It never changes.
class Paint : public Owner<TouchupPaint, touchup_paint_destroy> {
  public:
    using Owner::Owner;

    static Result<Paint> linear_gradient(Point start, Point end, const std::vector<Stop> &stops,
                                         const GradientOptions &options = {}) {
        return gradient(touchup_paint_create_linear_gradient, stops, options, start, end);
    }

    static Result<Paint> radial_gradient(Point center, double radius, const std::vector<Stop> &stops,
                                         const GradientOptions &options = {}) {
        return radial_gradient(center, 0, center, radius, stops, options);
    }

    // From one circle to another.
    static Result<Paint> radial_gradient(Point start, double start_radius, Point end, double end_radius,
                                         const std::vector<Stop> &stops, const GradientOptions &options = {}) {
        return gradient(touchup_paint_create_radial_gradient, stops, options, start, start_radius, end, end_radius);
    }

    // Angles are in radians, from the x axis towards the y axis.
    static Result<Paint> sweep_gradient(Point center, double start_angle, double end_angle,
                                        const std::vector<Stop> &stops, const GradientOptions &options = {}) {
        return gradient(touchup_paint_create_sweep_gradient, stops, options, center, start_angle, end_angle);
    }

    // With its corner at the origin, and a unit to a pixel.
    static Result<Paint> image(const Image &image, const TilingOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<Paint>(touchup_paint_create_image, image.handle(), &c);
    }

    // The same for a part of it, as if that were an image of its own.
    static Result<Paint> image_part(const Image &image, Rect part, const TilingOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<Paint>(touchup_paint_create_image_part, image.handle(), part, &c);
    }

    // What a Scene now has inside `tile`.
    static Result<Paint> pattern(Ref<TouchupScene> scene, Bounds tile, const TilingOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<Paint>(touchup_paint_create_pattern, scene.handle(), tile, &c);
    }

    // Reads what `to_bytes` wrote. The bytes may be untrusted.
    static Result<Paint> from_bytes(Bytes bytes) {
        return detail::create<Paint>(touchup_paint_create_from_bytes, bytes.data(), bytes.size());
    }

    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::list<std::uint8_t>(touchup_paint_encode, handle_);
    }

    Result<Paint> transformed(Transform transform) const {
        return detail::create<Paint>(touchup_paint_create_variant, handle_, transform, 1.0f);
    }
    Result<Paint> faded(float opacity) const {
        return detail::create<Paint>(touchup_paint_create_variant, handle_, Transform(), opacity);
    }

  private:
    template <class Function, class... Shape>
    static Result<Paint> gradient(Function function, const std::vector<Stop> &stops, const GradientOptions &options,
                                  Shape... shape) {
        static_assert(sizeof(Stop) == sizeof(TouchupStop));
        const auto c = options.to_c();
        return detail::create<Paint>(function, shape..., stops.data(), stops.size(), &c);
    }
};

// What a draw takes: a colour, a Paint, or a Paint and a colour that multiplies it.
struct Brush {
    Color color;
    std::optional<TouchupPaint> paint{};

    constexpr Brush(TouchupColor value = {}) noexcept : color(value) {}
    constexpr Brush(float red, float green, float blue, float alpha = 1) noexcept : color(red, green, blue, alpha) {}
    Brush(const Paint &source, Color tint = Color::white()) noexcept : color(tint), paint(source.handle()) {}
};

} // namespace touchup
