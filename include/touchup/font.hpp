// Fonts and shaping.

#pragma once

#include <string_view>

#include "drawing_options.hpp"
#include "handle.hpp"
#include "path.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

using FontAxis = TouchupFontAxis;
using FontInfo = TouchupFontInfo;
using FontMetrics = TouchupFontMetrics;
using FontSetting = TouchupFontSetting;
using Glyph = TouchupGlyph;

struct ShapedLine {
    std::vector<Glyph> glyphs;
    // The line's width.
    double advance = 0;
};

// One face of a TrueType or OpenType file. Scenes that use it keep it alive.
class Font : public Owner<TouchupFont, touchup_font_destroy> {
  public:
    using Owner::Owner;

    // Copies the bytes. `index` picks a face of a collection.
    static Result<Font> from_bytes(Bytes bytes, std::uint32_t index = 0) {
        return detail::create<Font>(touchup_font_create, bytes.data(), bytes.size(), index);
    }

    static Result<Font> from_file(const std::string &file_name, std::uint32_t index = 0) {
        TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
        return detail::create<Font>(touchup_font_create_from_file, file_name.c_str(), index);
    }

    // This font with some of its axes moved, as in {{"wght", 650}}. It shares the file.
    Result<Font> with_variations(const std::vector<FontSetting> &variations) const {
        return detail::create<Font>(touchup_font_create_variation, handle_, variations.data(), variations.size());
    }

    // This font fitted to the pixel rows at `size` pixels to the em. It shares the file.
    Result<Font> hinted(double size) const {
        return detail::create<Font>(touchup_font_create_hinted, handle_, size);
    }

    // This font with darker small text, from 0 for none to 1. It shares the file.
    Result<Font> with_contrast(float contrast) const {
        return detail::create<Font>(touchup_font_create_with_contrast, handle_, contrast);
    }

    Result<std::vector<FontAxis>> axes() const {
        return detail::list<FontAxis>(touchup_font_get_axes, handle_);
    }

    Result<std::string> family() const {
        const auto names = detail::list_strings(touchup_font_get_family, handle_);
        TOUCHUP_TRY(names);
        return names->front();
    }

    // The bytes of its file, as they were when it was created.
    Result<std::vector<std::uint8_t>> data() const {
        return detail::list<std::uint8_t>(touchup_font_get_data, handle_);
    }

    Result<FontInfo> info() const {
        return detail::report<FontInfo>(touchup_font_get_info, handle_);
    }

    Result<FontMetrics> metrics(double size) const {
        return detail::report<FontMetrics>(touchup_font_get_metrics, handle_, size);
    }

    // The width of the longest line of some UTF-8.
    Result<double> measure(double size, std::string_view text) const {
        double advance = 0;
        TOUCHUP_TRY(Result<>(touchup_font_measure(handle_, size, text.data(), text.size(), &advance)));
        return advance;
    }

    // One line of UTF-8, for Scene::draw_glyphs.
    Result<ShapedLine> shape(double size, std::string_view text) const {
        ShapedLine line;
        const auto list = [&](Glyph *glyphs, std::size_t capacity, std::size_t *count) {
            return touchup_font_shape(handle_, size, text.data(), text.size(), glyphs, capacity, count, &line.advance);
        };
        TOUCHUP_TRY(detail::list_into<Glyph>(line.glyphs, list));
        return line;
    }

    // The outlines of what Scene::draw_text draws, for the non-zero rule.
    Result<Path> path(double size, std::string_view text, Point origin = {}) const {
        return detail::create<Path>(touchup_path_create_text, handle_, size, text.data(), text.size(), origin);
    }

    // The outlines of what Scene::draw_glyphs draws.
    Result<Path> glyphs_path(double size, const GlyphRun &glyphs) const {
        const auto c = glyphs.to_c();
        TOUCHUP_TRY(c);
        return detail::create<Path>(touchup_path_create_glyphs, handle_, size, &*c);
    }

    Result<Path> glyphs_path(double size, Span<const Glyph> glyphs) const {
        return glyphs_path(size, GlyphRun{{glyphs, &Glyph::id}, {glyphs, &Glyph::position}});
    }

    Result<Path> glyph_path(double size, std::uint32_t id, Point origin = {}) const {
        return glyphs_path(size, GlyphRun{{&id, 1}, {&origin, 1}});
    }
};

} // namespace touchup
