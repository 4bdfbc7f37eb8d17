// Paragraphs, and the fonts that they choose from. touchup.h describes the fields.

#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "enums.hpp"
#include "font.hpp"
#include "paint.hpp"

namespace touchup {

using ParagraphMetrics = TouchupParagraphMetrics;
using TextLine = TouchupTextLine;
using TextPosition = TouchupTextPosition;
using TextRange = TouchupTextRange;

struct FontCollectionOptions {
    bool system_fonts = true;

    TouchupFontCollectionOptions to_c() const noexcept {
        TouchupFontCollectionOptions c = TOUCHUP_FONT_COLLECTION_OPTIONS_INIT;
        c.system_fonts = system_fonts;
        return c;
    }
};

// Fonts by family, for paragraphs to choose from and fall back on.
class FontCollection : public Owner<TouchupFontCollection, touchup_font_collection_destroy> {
  public:
    using Owner::Owner;

    static Result<FontCollection> create(const FontCollectionOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<FontCollection>(touchup_font_collection_create, &c);
    }

    Result<> add(const Font &font) {
        return touchup_font_collection_add(handle_, font.handle());
    }

    Result<> set_generic(const std::string &generic, const std::string &family) {
        TOUCHUP_TRY(detail::check_no_nul(generic, "generic"));
        TOUCHUP_TRY(detail::check_no_nul(family, "family"));
        return touchup_font_collection_set_generic(handle_, generic.c_str(), family.c_str());
    }

    // The nearest face of a family, which may be a generic one such as "sans-serif".
    Result<Font> find(const std::string &family, float weight = 400, FontStyle style = FontStyle::Normal) const {
        TOUCHUP_TRY(detail::check_no_nul(family, "family"));
        return detail::create<Font>(touchup_font_collection_find, handle_, family.c_str(), weight,
                                    detail::number(style));
    }

    Result<std::vector<std::string>> families() const {
        return detail::list_strings(touchup_font_collection_get_families, handle_);
    }
};

struct TextStyle {
    // A Font, which must last until the paragraph is created.
    Ref<TouchupFont> font{};
    std::string family{};
    double size = 14;
    // 0 for that of `font`, or else 400.
    float weight = 0;
    FontStyle style = FontStyle::Normal;
    // Or a Paint, which must last as long as `font`.
    Brush color = Color::black();
    bool underline = false;
    bool strikethrough = false;
    double letter_spacing = 0;
    // A multiple of `size`, or 0 for the font's own.
    double line_height = 0;
    std::string language{};
    std::vector<FontSetting> features{};
    std::vector<FontSetting> variations{};

    // It points into this style.
    Result<TouchupTextStyle> to_c() const {
        TouchupTextStyle c = TOUCHUP_TEXT_STYLE_INIT;
        TOUCHUP_TRY(detail::check_no_nul(family, "family"));
        TOUCHUP_TRY(detail::check_no_nul(language, "language"));
        c.font = font.handle();
        c.family = family.c_str();
        c.font_size = detail::meant(size);
        c.weight = weight;
        c.style = detail::number(style);
        c.color = color.color, c.paint = color.paint.value_or(TouchupPaint{});
        c.underline = underline;
        c.strikethrough = strikethrough;
        c.letter_spacing = letter_spacing;
        c.line_height = line_height;
        c.language = language.c_str();
        c.features = features.data(), c.feature_count = features.size();
        c.variations = variations.data(), c.variation_count = variations.size();
        return c;
    }
};

// The bytes from `start` to `end`, with a style that replaces the paragraph's.
struct TextSpan {
    std::size_t start = 0;
    std::size_t end = 0;
    TextStyle style{};

    TouchupTextSpan to_c(const TouchupTextStyle &converted) const noexcept {
        TouchupTextSpan c = {};
        c.start = start, c.end = end, c.style = &converted;
        return c;
    }
};

struct ParagraphOptions {
    // Where lines wrap.
    std::optional<double> width{};
    TextAlign align = TextAlign::Start;
    TextDirection direction = TextDirection::Auto;
    // The pixels to a unit that glyphs are hinted for, or 0.
    double hinting = 0;
    std::vector<TextSpan> spans{};

    TouchupParagraphOptions to_c(const std::vector<TouchupTextSpan> &converted) const noexcept {
        TouchupParagraphOptions c = TOUCHUP_PARAGRAPH_OPTIONS_INIT;
        c.width = width.value_or(TOUCHUP_NO_WRAP);
        c.align = detail::number(align);
        c.direction = detail::number(direction);
        c.hinting = hinting;
        c.spans = converted.data(), c.span_count = converted.size();
        return c;
    }
};

// Text that is shaped and broken into lines. Its top left corner is the origin, and offsets are in bytes.
class Paragraph : public Owner<TouchupParagraph, touchup_paragraph_destroy> {
  public:
    using Owner::Owner;

    // `fonts` is a FontCollection, or {} for only the fonts that the styles name.
    static Result<Paragraph> create(Ref<TouchupFontCollection> fonts, std::string_view text,
                                    const TextStyle &style = {}, const ParagraphOptions &options = {}) {
        const auto base = style.to_c();
        TOUCHUP_TRY(base);
        std::vector<TouchupTextStyle> styles(options.spans.size());
        std::vector<TouchupTextSpan> spans;
        for (const TextSpan &span : options.spans) {
            const auto converted = span.style.to_c();
            TOUCHUP_TRY(converted);
            spans.push_back(span.to_c(styles[spans.size()] = *converted));
        }
        const auto c = options.to_c(spans);
        return detail::create<Paragraph>(touchup_paragraph_create, fonts.handle(), text.data(), text.size(), &*base,
                                         &c);
    }

    // Breaks its lines anew, without shaping it again.
    Result<> set_width(std::optional<double> wrap_width) {
        return touchup_paragraph_set_width(handle_, wrap_width.value_or(TOUCHUP_NO_WRAP));
    }

    // Tabs lead to the next of `stops`, and after those to the next multiple of `interval`, by default 8 spaces.
    Result<> set_tabs(const std::vector<double> &stops, std::optional<double> interval = {}) {
        return touchup_paragraph_set_tabs(handle_, stops.data(), stops.size(), interval.value_or(-1));
    }

    // Shows at most `count` lines, or all for 0.
    Result<> set_max_lines(std::size_t count, bool ellipsis = true) {
        return touchup_paragraph_set_max_lines(handle_, count, ellipsis);
    }

    // Darkens its small text in later draws, as Font::with_contrast does.
    Result<> set_contrast(float contrast) {
        return touchup_paragraph_set_contrast(handle_, contrast);
    }

    Result<ParagraphMetrics> metrics() const {
        return detail::report<ParagraphMetrics>(touchup_paragraph_get_metrics, handle_);
    }

    Result<std::vector<TextLine>> lines() const {
        return detail::list<TextLine>(touchup_paragraph_get_lines, handle_);
    }

    // The parts of its text that no font has.
    Result<std::vector<TextRange>> missing() const {
        return detail::list<TextRange>(touchup_paragraph_get_missing, handle_);
    }

    Result<Bounds> caret(TextPosition position) const {
        Bounds bounds{};
        TOUCHUP_TRY(Result<>(touchup_paragraph_get_caret(handle_, position, &bounds)));
        return bounds;
    }

    Result<TextPosition> position_at(Point point) const {
        TextPosition position{};
        TOUCHUP_TRY(Result<>(touchup_paragraph_get_position(handle_, point, &position)));
        return position;
    }

    Result<TextPosition> moved(TextPosition position, CaretMove how) const {
        TOUCHUP_TRY(Result<>(touchup_paragraph_move_caret(handle_, position, detail::number(how), &position)));
        return position;
    }

    // Keeps the caret's column through short lines. Keep `column` between moves, and reset it at a click or an edit.
    Result<TextPosition> moved(TextPosition position, CaretMove how, std::optional<double> &column) const {
        double x = column.value_or(std::numeric_limits<double>::quiet_NaN());
        TOUCHUP_TRY(
            Result<>(touchup_paragraph_move_caret_in_column(handle_, position, detail::number(how), &x, &position)));
        column = std::isnan(x) ? std::nullopt : std::optional(x);
        return position;
    }

    // The word nearest to a point, or the spaces or the sign there.
    Result<TextRange> word_at(Point point) const {
        TextRange range{};
        TOUCHUP_TRY(Result<>(touchup_paragraph_get_word(handle_, point, &range)));
        return range;
    }

    Result<std::vector<Bounds>> selection(TextRange range) const {
        return detail::list<Bounds>(touchup_paragraph_get_selection, handle_, range);
    }

    // The outlines of its glyphs, with its top left corner at `origin`.
    Result<Path> path(Point origin = {}) const {
        return detail::create<Path>(touchup_path_create_paragraph, handle_, origin);
    }
};

} // namespace touchup
