// Paragraphs and font variants. Expected numbers are from the tables of DejaVu Sans, whose em has 2048 units.

#include <string.h>

#include "harness.h"

static void a_paragraph_is_measured_in_bytes(void) {
    TouchupTextStyle style = TOUCHUP_TEXT_STYLE_INIT;
    style.font = font, style.font_size = 2048;
    TouchupParagraphOptions options = TOUCHUP_PARAGRAPH_OPTIONS_INIT;
    options.width = 3000, options.align = TOUCHUP_TEXT_ALIGN_RIGHT;
    TouchupParagraph paragraph;
    // "HI É", and a character that the font lacks.
    OK(touchup_paragraph_create(TOUCHUP_NULL(TouchupFontCollection), "HI \xc3\x89\n\xe4\xb8\xad",
                                TOUCHUP_NUL_TERMINATED, &style, &options, &paragraph));

    TouchupTextLine lines[3];
    size_t count;
    OK(touchup_paragraph_get_lines(paragraph, lines, COUNT(lines), &count));
    CHECK(count == 3 && lines[1].range.start == 3 && lines[1].range.end == 6);
    CHECK(lines[0].bounds.x0 == 3000 - 2144 && lines[0].bounds.x1 == 3000 && lines[1].baseline == 2384 + 1901);
    TouchupTextRange missing;
    OK(touchup_paragraph_get_missing(paragraph, &missing, 1, &count));
    CHECK(count == 1 && missing.start == 6 && missing.end == 9);

    OK(touchup_paragraph_set_width(paragraph, TOUCHUP_NO_WRAP));
    TouchupParagraphMetrics metrics;
    OK(touchup_paragraph_get_metrics(paragraph, &metrics, sizeof metrics));
    CHECK(metrics.width == 2795 + 1294 && metrics.height == 2 * 2384 && metrics.min_width == 2144);

    TouchupTextPosition position;
    TouchupBounds box;
    OK(touchup_paragraph_get_position(paragraph, TOUCHUP_POINT(2900, 9), &position));
    CHECK(position.offset == 3);
    OK(touchup_paragraph_move_caret(paragraph, position, TOUCHUP_CARET_MOVE_RIGHT, &position));
    OK(touchup_paragraph_get_caret(paragraph, position, &box));
    CHECK(position.offset == 5 && box.x0 == metrics.width && box.y1 == 2384);
    OK(touchup_paragraph_get_selection(paragraph, (TouchupTextRange){1, 2}, &box, 1, &count));
    CHECK(count == 1 && box.x0 == 1540 && box.x1 == 2144);
    OK(touchup_paragraph_destroy(paragraph));
}

static void spans_are_drawn_in_their_styles(void) {
    const TouchupFontCollectionOptions own_fonts = {sizeof own_fonts, 0, 0};
    TouchupFontCollection fonts;
    OK(touchup_font_collection_create(&own_fonts, &fonts));
    OK(touchup_font_collection_add(fonts, font));
    char names[32];
    size_t count;
    OK(touchup_font_collection_get_families(fonts, (uint8_t *)names, sizeof names, &count));
    CHECK(count == sizeof "DejaVu Sans" && strcmp(names, "DejaVu Sans") == 0);

    TouchupTextStyle style = TOUCHUP_TEXT_STYLE_INIT;
    style.font_size = 40;
    TouchupTextStyle red = style;
    red.color = RED;
    const TouchupTextSpan span = {3, 6, &red};
    TouchupParagraphOptions options = TOUCHUP_PARAGRAPH_OPTIONS_INIT;
    options.spans = &span, options.span_count = 1;
    TouchupParagraph paragraph;
    TouchupScene scene;
    // Two full blocks, each 30.8 wide.
    OK(touchup_paragraph_create(fonts, "\xe2\x96\x88\xe2\x96\x88", 6, &style, &options, &paragraph));
    OK(touchup_font_collection_destroy(fonts));
    OK(touchup_scene_create(&scene));
    OK(touchup_scene_draw_paragraph(scene, paragraph, TOUCHUP_POINT(10, 10), NULL));
    OK(touchup_paragraph_destroy(paragraph));
    show_scene(scene);
    PIXEL(8, 30, IS_WHITE), PIXEL(12, 30, IS_BLACK), PIXEL(69, 30, IS_RED), PIXEL(73, 30, IS_WHITE);
    PIXEL(12, 7, IS_WHITE), PIXEL(12, 54, IS_BLACK);

    TouchupTextOptions counted = TOUCHUP_TEXT_OPTIONS_INIT;
    counted.out_missing_count = &count;
    OK(touchup_scene_draw_text(scene, font, 12, "a\xe4\xb8\xad\n\xe4\xb8\xad", 8, TOUCHUP_POINT(0, 20), RED, &counted));
    CHECK(count == 2);
    OK(touchup_scene_destroy(scene));
}

void run_tests(void) {
    a_paragraph_is_measured_in_bytes();
    spans_are_drawn_in_their_styles();
}
