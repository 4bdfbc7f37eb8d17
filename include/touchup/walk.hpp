// A scene as plain draws, for a host that writes a format of its own. touchup.h describes the fields.

#pragma once

#include <exception>

#include "font.hpp"
#include "paint.hpp"

namespace touchup {

struct DocumentOptions {
    // The pixels to a unit, in the images that stand for what the format cannot express.
    double resolution = 2;
    // The units to an inch of a PDF's page.
    double dpi = 72;

    TouchupDocumentOptions to_c() const noexcept {
        TouchupDocumentOptions c = TOUCHUP_DOCUMENT_OPTIONS_INIT;
        c.resolution = detail::meant(resolution), c.dpi = detail::meant(dpi);
        return c;
    }
};

// An object that stays Touchup's, with all the calls of one that the host owns.
template <class Object> class Lent : public Object {
  public:
    using Object::Object;
    ~Lent() {
        static_cast<void>(this->release());
    }
};

// One step of Scene::walk. Its objects and arrays end when the visitor returns.
struct Step {
    StepKind kind;
    std::uint64_t tag;
    // What is filled or stroked, or a group's clip, or null.
    Lent<Path> path;
    FillRule rule;
    // From the path, the glyphs or the pixels to the scene.
    Transform transform;

    // What a fill, a stroke or a text is painted with.
    Ink ink;
    Color color;
    Span<const TouchupStop> stops;
    Point start, end;
    double start_radius, end_radius;
    Transform ink_transform;

    // A stroke.
    double width, miter_limit;
    Cap cap;
    Join join;
    Span<const double> dash;
    double dash_offset;

    // A text.
    Lent<Font> font;
    double font_size;
    Span<const Glyph> glyphs;
    std::string_view text;

    // An image, in straight RGBA8.
    Span<const std::uint8_t> pixels;
    std::uint32_t image_width, image_height;
    bool smooth;
    // Why it stands for a part of the scene, if it does.
    std::optional<RasterCause> rasterized;

    // A group.
    float opacity;
    BlendMode blend;
    bool isolated;
    MaskMode mask_mode;

    static Step from_c(const TouchupStep &c) noexcept {
        return {StepKind{c.kind},
                c.tag,
                Lent<Path>(c.path),
                FillRule{c.rule},
                c.transform,
                Ink{c.ink},
                c.color,
                {c.stops, c.stop_count},
                c.start,
                c.end,
                c.start_radius,
                c.end_radius,
                c.ink_transform,
                c.width,
                c.miter_limit,
                Cap{c.cap},
                Join{c.join},
                {c.dash, c.dash_count},
                c.dash_offset,
                Lent<Font>(c.font),
                c.font_size,
                {c.glyphs, c.glyph_count},
                {c.text, c.text_length},
                {c.pixels, std::size_t{4} * c.image_width * c.image_height},
                c.image_width,
                c.image_height,
                c.smooth != 0,
                c.rasterized ? std::optional(RasterCause{c.cause}) : std::nullopt,
                c.opacity,
                BlendMode{c.blend},
                c.isolated != 0,
                MaskMode{c.mask_mode}};
    }
};

namespace detail {

// An exception must not unwind through the library, so it ends the walk and is thrown again afterwards.
template <class Visit> struct Walker {
    Visit &visit;
    std::exception_ptr thrown{};

    Result<> walk(TouchupScene scene, const TouchupDocumentOptions &options) {
        const TouchupStatus status = touchup_scene_walk(scene, &options, forward, this);
        if (thrown) std::rethrow_exception(thrown);
        return status;
    }

    bool goes_on(const Step &step) {
        if constexpr (std::is_void_v<decltype(visit(step))>) {
            return visit(step), true;
        } else {
            return static_cast<bool>(visit(step));
        }
    }

    static std::uint32_t forward(void *user_data, const TouchupStep *step) noexcept {
        Walker &self = *static_cast<Walker *>(user_data);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            return !self.goes_on(Step::from_c(*step));
        } catch (...) {
            self.thrown = std::current_exception();
            return 1;
        }
#else
        return !self.goes_on(Step::from_c(*step));
#endif
    }
};

} // namespace detail
} // namespace touchup
