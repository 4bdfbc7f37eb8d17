// Part of misuse.c: font variants, collections, paragraphs and the outlines of text.

static TouchupFontCollection stale_TouchupFontCollection, collection;
static TouchupParagraph stale_TouchupParagraph, paragraph;

static void font_variants(void) {
    const TouchupFontSetting weight = {"wght", 700}, short_tag = {"wg", 700}, no_tag = {NULL, 700};
    BAD(TouchupFont, "font", touchup_font_create_variation(bad, NULL, 0, OUT));
    NULL_POINTER("out_font", touchup_font_create_variation(font, NULL, 0, NULL));
    NULL_POINTER("variations", touchup_font_create_variation(font, NULL, 1, OUT));
    TOO_MANY("variations", touchup_font_create_variation(font, &weight, SIZE_MAX, OUT));
    NULL_POINTER("variations[0].tag", touchup_font_create_variation(font, &no_tag, 1, OUT));
    INVALID("variations[0].tag", touchup_font_create_variation(font, &short_tag, 1, OUT));
    INVALID("no axis", touchup_font_create_variation(font, &weight, 1, OUT));

    BAD(TouchupFont, "font", touchup_font_create_hinted(bad, 12, OUT));
    NULL_POINTER("out_font", touchup_font_create_hinted(font, 12, NULL));
    INVALID("size", touchup_font_create_hinted(font, NAN, OUT));
    INVALID("size", touchup_font_create_hinted(font, 1e9, OUT));

    BAD(TouchupFont, "font", touchup_font_create_with_contrast(bad, 1, OUT));
    NULL_POINTER("out_font", touchup_font_create_with_contrast(font, 1, NULL));
    INVALID("contrast", touchup_font_create_with_contrast(font, NAN, OUT));
    INVALID("contrast", touchup_font_create_with_contrast(font, -0.1f, OUT));
    INVALID("contrast", touchup_font_create_with_contrast(font, 1.1f, OUT));

    BAD(TouchupFont, "font", touchup_font_get_axes(bad, OUT, 9, OUT));
    NULL_POINTER("out_axes", touchup_font_get_axes(font, NULL, 9, OUT));
    BAD(TouchupFont, "font", touchup_font_get_family(bad, OUT, 99, OUT));
    BAD_LIST("out_name", touchup_font_get_family(font, list, capacity, count));
    BAD(TouchupFont, "font", touchup_font_get_data(bad, OUT, 99, OUT));
    BAD_LIST("out_data", touchup_font_get_data(font, list, capacity, count));
}

static void collections(void) {
    NULL_POINTER("out_fonts", touchup_font_collection_create(NULL, NULL));
    BAD_SIZE(TouchupFontCollectionOptions, touchup_font_collection_create(&with, OUT));
    BAD(TouchupFontCollection, "fonts", touchup_font_collection_destroy(bad));
    BAD(TouchupFontCollection, "fonts", touchup_font_collection_add(bad, font));
    BAD(TouchupFont, "font", touchup_font_collection_add(collection, bad));
    BAD(TouchupFontCollection, "fonts", touchup_font_collection_set_generic(bad, "serif", "DejaVu Sans"));
    NULL_POINTER("generic", touchup_font_collection_set_generic(collection, NULL, "DejaVu Sans"));
    NULL_POINTER("family", touchup_font_collection_set_generic(collection, "serif", NULL));
    INVALID("generic", touchup_font_collection_set_generic(collection, "sans", "DejaVu Sans"));
    INVALID("family", touchup_font_collection_set_generic(collection, "serif", "Absent"));
    BAD(TouchupFontCollection, "fonts", touchup_font_collection_get_families(bad, OUT, 99, OUT));
    BAD_LIST("out_names", touchup_font_collection_get_families(collection, list, capacity, count));

    BAD(TouchupFontCollection, "fonts", touchup_font_collection_find(bad, "DejaVu Sans", 400, 0, OUT));
    NULL_POINTER("family", touchup_font_collection_find(collection, NULL, 400, 0, OUT));
    REFUSED(INVALID_DATA, "family", touchup_font_collection_find(collection, "caf\xe9", 400, 0, OUT));
    INVALID("Absent", touchup_font_collection_find(collection, "Absent", 400, 0, OUT));
    INVALID("weight", touchup_font_collection_find(collection, "DejaVu Sans", 0, 0, OUT));
    INVALID("weight", touchup_font_collection_find(collection, "DejaVu Sans", 1001, 0, OUT));
    INVALID("weight", touchup_font_collection_find(collection, "DejaVu Sans", NAN, 0, OUT));
    INVALID("style", touchup_font_collection_find(collection, "DejaVu Sans", 400, 2, OUT));
    NULL_POINTER("out_font", touchup_font_collection_find(collection, "DejaVu Sans", 400, 0, NULL));
}

static void paragraph_creation(void) {
    BAD_OPTIONAL(TouchupFontCollection, "fonts", touchup_paragraph_create(bad, "a", 1, NULL, NULL, OUT));
    INVALID("no font", touchup_paragraph_create(TOUCHUP_NULL(TouchupFontCollection), "a", 1, NULL, NULL, OUT));
    BAD_TEXT(touchup_paragraph_create(collection, text, length, NULL, NULL, OUT));
    NULL_POINTER("out_paragraph", touchup_paragraph_create(collection, "a", 1, NULL, NULL, NULL));
    BAD_SIZE(TouchupTextStyle, touchup_paragraph_create(collection, "a", 1, &with, NULL, OUT));
    BAD_SIZE(TouchupParagraphOptions, touchup_paragraph_create(collection, "a", 1, NULL, &with, OUT));

    const TouchupFontSetting half = {"liga", 0.5}, nan_weight = {"wght", NAN};
#define BAD_STYLE(change, status, argument)                 \
    WITH(TouchupTextStyle, TOUCHUP_TEXT_STYLE_INIT, change, \
         REFUSED(status, argument, touchup_paragraph_create(collection, "a", 1, &with, NULL, OUT)))
    BAD_STYLE(with.font = stale_TouchupFont, STALE_HANDLE, "style.font");
    BAD_STYLE(with.family = "'open", INVALID_ARGUMENT, "family");
    BAD_STYLE(with.family = "caf\xe9", INVALID_DATA, "style.family");
    BAD_STYLE(with.font_size = NAN, INVALID_ARGUMENT, "size");
    BAD_STYLE(with.weight = 1001, INVALID_ARGUMENT, "weight");
    BAD_STYLE(with.style = 2, INVALID_ARGUMENT, "style.style");
    BAD_STYLE(with.color = nan_color, INVALID_ARGUMENT, "color");
    BAD_STYLE(with.paint.id = font.id, WRONG_KIND, "style.paint");
    BAD_STYLE(with.letter_spacing = INFINITY, INVALID_ARGUMENT, "letter_spacing");
    BAD_STYLE(with.line_height = -1, INVALID_ARGUMENT, "line_height");
    BAD_STYLE(with.language = "not a tag", INVALID_ARGUMENT, "language");
    BAD_STYLE(with.feature_count = 1, NULL_POINTER, "style.features");
    BAD_STYLE((with.features = &half, with.feature_count = 1), INVALID_ARGUMENT, "liga");
    BAD_STYLE((with.variations = &nan_weight, with.variation_count = 1), INVALID_ARGUMENT, "wght");

    const TouchupTextStyle style = TOUCHUP_TEXT_STYLE_INIT;
    const TouchupTextSpan spans[] = {{0, 1, &style}, {0, 3, &style}, {2, 0, &style}, {0, 2, NULL}};
#define BAD_LAYOUT(change, status, argument)                              \
    WITH(TouchupParagraphOptions, TOUCHUP_PARAGRAPH_OPTIONS_INIT, change, \
         REFUSED(status, argument, touchup_paragraph_create(collection, "\xc3\xa9", 2, NULL, &with, OUT)))
    BAD_LAYOUT(with.width = -2, INVALID_ARGUMENT, "width");
    BAD_LAYOUT(with.align = 6, INVALID_ARGUMENT, "options.align");
    BAD_LAYOUT(with.direction = 3, INVALID_ARGUMENT, "options.direction");
    BAD_LAYOUT(with.hinting = NAN, INVALID_ARGUMENT, "hinting");
    BAD_LAYOUT(with.span_count = 1, NULL_POINTER, "options.spans");
    BAD_LAYOUT((with.spans = spans, with.span_count = SIZE_MAX), LIMIT_EXCEEDED, "options.spans");
    BAD_LAYOUT((with.spans = spans, with.span_count = 1), INVALID_ARGUMENT, "inside a character");
    BAD_LAYOUT((with.spans = spans + 1, with.span_count = 1), INVALID_ARGUMENT, "past the text");
    BAD_LAYOUT((with.spans = spans + 2, with.span_count = 1), INVALID_ARGUMENT, "after its end");
    BAD_LAYOUT((with.spans = spans + 3, with.span_count = 1), NULL_POINTER, "options.spans[0].style");
}

static void paragraphs(void) {
    const TouchupTextPosition start = {0, 0}, inside = {2, 0}, past = {SIZE_MAX, 0};
    const TouchupTextRange first = {0, 1}, reversed = {1, 0};
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_destroy(bad));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_set_width(bad, 9));
    INVALID("width", touchup_paragraph_set_width(paragraph, NAN));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_set_contrast(bad, 1));
    INVALID("contrast", touchup_paragraph_set_contrast(paragraph, NAN));
    INVALID("contrast", touchup_paragraph_set_contrast(paragraph, 1.1f));
    BAD_REPORT(touchup_paragraph_get_metrics, TouchupParagraph, paragraph, "out_metrics", TouchupParagraphMetrics);
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_get_lines(bad, OUT, 9, OUT));
    BAD_LIST("out_lines", touchup_paragraph_get_lines(paragraph, list, capacity, count));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_get_missing(bad, OUT, 9, OUT));
    BAD_LIST("out_ranges", touchup_paragraph_get_missing(paragraph, list, capacity, count));

    BAD(TouchupParagraph, "paragraph", touchup_paragraph_get_caret(bad, start, OUT));
    INVALID("position", touchup_paragraph_get_caret(paragraph, inside, OUT));
    INVALID("position", touchup_paragraph_get_caret(paragraph, past, OUT));
    NULL_POINTER("out_bounds", touchup_paragraph_get_caret(paragraph, start, NULL));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_get_position(bad, points[0], OUT));
    INVALID("point", touchup_paragraph_get_position(paragraph, nan_points[2], OUT));
    NULL_POINTER("out_position", touchup_paragraph_get_position(paragraph, points[0], NULL));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_move_caret(bad, start, 0, OUT));
    INVALID("position", touchup_paragraph_move_caret(paragraph, past, 0, OUT));
    INVALID("how", touchup_paragraph_move_caret(paragraph, start, 8, OUT));
    NULL_POINTER("out_position", touchup_paragraph_move_caret(paragraph, start, 0, NULL));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_move_caret_in_column(bad, start, 0, OUT, OUT));
    INVALID("position", touchup_paragraph_move_caret_in_column(paragraph, past, 0, OUT, OUT));
    INVALID("how", touchup_paragraph_move_caret_in_column(paragraph, start, 8, OUT, OUT));
    NULL_POINTER("column", touchup_paragraph_move_caret_in_column(paragraph, start, 0, NULL, OUT));
    NULL_POINTER("out_position", touchup_paragraph_move_caret_in_column(paragraph, start, 0, OUT, NULL));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_get_word(bad, points[0], OUT));
    INVALID("point", touchup_paragraph_get_word(paragraph, nan_points[2], OUT));
    NULL_POINTER("out_range", touchup_paragraph_get_word(paragraph, points[0], NULL));

    const double falling[] = {20, 10}, no_number[] = {NAN};
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_set_tabs(bad, NULL, 0, -1));
    NULL_POINTER("stops", touchup_paragraph_set_tabs(paragraph, NULL, 1, -1));
    TOO_MANY("stops", touchup_paragraph_set_tabs(paragraph, falling, SIZE_MAX, -1));
    INVALID("stops", touchup_paragraph_set_tabs(paragraph, falling, 2, -1));
    INVALID("tab stop", touchup_paragraph_set_tabs(paragraph, no_number, 1, -1));
    INVALID("interval", touchup_paragraph_set_tabs(paragraph, NULL, 0, NAN));
    BAD(TouchupParagraph, "paragraph", touchup_paragraph_set_max_lines(bad, 1, 1));

    BAD(TouchupParagraph, "paragraph", touchup_paragraph_get_selection(bad, first, OUT, 9, OUT));
    INVALID("selection", touchup_paragraph_get_selection(paragraph, reversed, OUT, 9, OUT));
    BAD_LIST("out_boxes", touchup_paragraph_get_selection(paragraph, first, list, capacity, count));

    const TouchupTextOptions warped = {sizeof warped, nan_transform, NULL, {0}, 1, 0};
    WITH(TouchupTextOptions, TOUCHUP_TEXT_OPTIONS_INIT, with.antialias = 0,
         INVALID("options.antialias", touchup_scene_draw_paragraph(scene, paragraph, points[0], &with)));
    WITH(TouchupTextOptions, TOUCHUP_TEXT_OPTIONS_INIT, with.blend = NO_BLEND,
         INVALID("options.blend", touchup_scene_draw_paragraph(scene, paragraph, points[0], &with)));
    BAD(TouchupScene, "scene", touchup_scene_draw_paragraph(bad, paragraph, points[0], NULL));
    BAD(TouchupParagraph, "paragraph", touchup_scene_draw_paragraph(scene, bad, points[0], NULL));
    INVALID("origin", touchup_scene_draw_paragraph(scene, paragraph, nan_points[2], NULL));
    INVALID("transform", touchup_scene_draw_paragraph(scene, paragraph, points[0], &warped));
    BAD_SIZE(TouchupTextOptions, touchup_scene_draw_paragraph(scene, paragraph, points[0], &with));
}

static void outlines(void) {
    BAD_STROKE(touchup_scene_stroke_text(into, font, 9, "a", 1, points[0], color, width, &options));
    BAD(TouchupFont, "font", touchup_scene_stroke_text(scene, bad, 9, "a", 1, points[0], red, 1, NULL));
    INVALID("size", touchup_scene_stroke_text(scene, font, NAN, "a", 1, points[0], red, 1, NULL));
    BAD_TEXT(touchup_scene_stroke_text(scene, font, 9, text, length, points[0], red, 1, NULL));
    INVALID("origin", touchup_scene_stroke_text(scene, font, 9, "a", 1, nan_points[2], red, 1, NULL));

    BAD(TouchupFont, "font", touchup_path_create_text(bad, 9, "a", 1, points[0], OUT));
    INVALID("size", touchup_path_create_text(font, -1, "a", 1, points[0], OUT));
    BAD_TEXT(touchup_path_create_text(font, 9, text, length, points[0], OUT));
    INVALID("origin", touchup_path_create_text(font, 9, "a", 1, nan_points[2], OUT));
    NULL_POINTER("out_path", touchup_path_create_text(font, 9, "a", 1, points[0], NULL));

    const uint32_t ids[] = {40, 41, UINT32_MAX};
    TouchupGlyphRun run = TOUCHUP_GLYPH_RUN_INIT;
    run.count = 2, run.ids = ids, run.positions = points;
    BAD(TouchupFont, "font", touchup_path_create_glyphs(bad, 9, &run, OUT));
    INVALID("size", touchup_path_create_glyphs(font, NAN, &run, OUT));
    NULL_POINTER("glyphs", touchup_path_create_glyphs(font, 9, NULL, OUT));
    NULL_POINTER("out_path", touchup_path_create_glyphs(font, 9, &run, NULL));
    BAD_SIZE(TouchupGlyphRun, touchup_path_create_glyphs(font, 9, &with, OUT));
#define BAD_OUTLINES(change, status, argument) \
    WITH(TouchupGlyphRun, run, change, REFUSED(status, argument, touchup_path_create_glyphs(font, 9, &with, OUT)))
    BAD_OUTLINES(with.ids = NULL, NULL_POINTER, "glyphs.ids");
    BAD_OUTLINES(with.positions = NULL, NULL_POINTER, "glyphs.positions");
    BAD_OUTLINES(with.count = 3, INVALID_ARGUMENT, "glyphs[2]");
    BAD_OUTLINES(with.count = SIZE_MAX, LIMIT_EXCEEDED, "glyphs.ids");
    BAD_OUTLINES(with.positions = nan_points, INVALID_ARGUMENT, "glyphs[1]");
#undef BAD_OUTLINES

    BAD(TouchupParagraph, "paragraph", touchup_path_create_paragraph(bad, points[0], OUT));
    INVALID("origin", touchup_path_create_paragraph(paragraph, nan_points[2], OUT));
    NULL_POINTER("out_path", touchup_path_create_paragraph(paragraph, points[0], NULL));
}

static void misuse_text(void) {
    const TouchupFontCollectionOptions own_fonts = {sizeof own_fonts, 0, 0};
    OK(touchup_font_collection_create(&own_fonts, &stale_TouchupFontCollection));
    OK(touchup_paragraph_create(stale_TouchupFontCollection, "", 0, NULL, NULL, &stale_TouchupParagraph));
    OK(touchup_font_collection_destroy(stale_TouchupFontCollection));
    OK(touchup_paragraph_destroy(stale_TouchupParagraph));
    OK(touchup_font_collection_create(&own_fonts, &collection));
    OK(touchup_font_collection_add(collection, font));
    // The font lacks the second character.
    OK(touchup_paragraph_create(collection, "a\xe4\xb8\xad", 4, NULL, NULL, &paragraph));

    font_variants();
    collections();
    paragraph_creation();
    paragraphs();
    outlines();
    OK(touchup_paragraph_destroy(paragraph));
    OK(touchup_font_collection_destroy(collection));
}
