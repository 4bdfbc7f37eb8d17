// Paragraphs, font variants and outlines. Expected numbers are from the fonts' tables.

#include <filesystem>

#include "harness.hpp"

TEST(a_font_gives_back_its_file) {
    const auto data = OK(OK(Font::from_file(font_file)).data());
    CHECK(data.size() == std::filesystem::file_size(font_file));
    CHECK(OK(OK(Font::from_bytes(data)).family()) == "DejaVu Sans");
}

TEST(a_paragraph_is_measured) {
    const Font font = OK(Font::from_file(font_file));
    TextStyle style;
    style.font = font, style.size = 2048;
    ParagraphOptions options;
    options.width = 3000;
    Paragraph paragraph = OK(Paragraph::create({}, "HI H\xe4\xb8\xad", style, options));
    CHECK(OK(paragraph.lines()).at(1).range.start == 3);
    CHECK(OK(paragraph.missing()).at(0).start == 4);
    CHECK(OK(paragraph.moved({1, 0}, CaretMove::Down)).offset == 4);

    OK(paragraph.set_width(std::nullopt));
    CHECK(OK(paragraph.metrics()).height == 2384);
    CHECK(OK(paragraph.caret({3, 0})).x0 == 2795);
    CHECK(OK(paragraph.position_at({1500, 9})).offset == 1);
    CHECK(OK(paragraph.selection({1, 2})).at(0).x1 == 2144);
    FAILS(InvalidArgument, "inside a character", paragraph.caret({5, 0}));
    style.family = std::string("a\0b", 3);
    FAILS(InvalidArgument, "NUL", Paragraph::create({}, "a", style));
}

TEST(a_paragraph_has_tabs_words_columns_and_a_last_line) {
    const Font font = OK(Font::from_file(font_file));
    TextStyle style;
    style.font = font, style.size = 10;
    Paragraph tabbed = OK(Paragraph::create({}, "a\tb\tc", style));
    OK(tabbed.set_tabs({30}, 50));
    CHECK(OK(tabbed.caret({2, 0})).x0 == 30 && OK(tabbed.caret({4, 0})).x0 == 50);
    FAILS(InvalidArgument, "stops", tabbed.set_tabs({30, 20}));

    Paragraph lines = OK(Paragraph::create({}, "HHH HH\nH\nHHH HH", style));
    const TextRange word = OK(lines.word_at({30, 5}));
    CHECK(word.start == 4 && word.end == 6);
    std::optional<double> column;
    TextPosition position = OK(lines.moved({5, 0}, CaretMove::Down, column));
    CHECK(position.offset == 8 && column == OK(lines.caret({5, 0})).x0);
    position = OK(lines.moved(position, CaretMove::Down, column));
    CHECK(position.offset == 14);
    CHECK(OK(lines.moved(position, CaretMove::Left, column)).offset == 13 && !column);

    OK(lines.set_max_lines(2, false));
    const double plain = OK(lines.path()).length().value();
    OK(lines.set_max_lines(2));
    CHECK(OK(lines.lines()).size() == 2 && OK(lines.path()).length().value() > plain);
}

TEST(spans_are_drawn_from_a_collection) {
    FontCollection fonts = OK(FontCollection::create({false}));
    OK(fonts.add(OK(Font::from_file(font_file))));
    OK(fonts.set_generic("serif", "DejaVu Sans"));
    CHECK(OK(fonts.families()) == std::vector<std::string>{"DejaVu Sans"});

    TextStyle style;
    style.family = "serif", style.size = 20;
    ParagraphOptions options;
    options.spans = {{0, 3, style}, {3, 6, style}};
    options.spans[0].style.color = blue, options.spans[1].style.color = red;
    Scene scene = OK(Scene::create());
    // Two full blocks, each 15.4 wide.
    OK(scene.draw_paragraph(OK(Paragraph::create(fonts, "\xe2\x96\x88\xe2\x96\x88", style, options)), {4, 2}));
    const Picture picture = show(scene);
    CHECK(picture.at(2, 12) == white && picture.at(6, 12) == blue && picture.at(32, 12) == red);
}

TEST(variants_of_a_font_are_fonts) {
    const Font inter = OK(Font::from_file("/usr/share/fonts/truetype/inter-vf/Inter.var.ttf"));
    const Font heavy = OK(OK(inter.with_variations({{"wght", 2000}})).hinted(12));
    const FontAxis weight = OK(heavy.axes()).at(0);
    CHECK(std::string(weight.tag) == "wght" && weight.default_value == 400 && weight.value == 900);
    CHECK(OK(heavy.info()).hinted_size == 12 && OK(heavy.family()) == "Inter");
    CHECK(OK(heavy.measure(12, "I")) > OK(inter.measure(12, "I")));
}

// "I" is the rectangle from (201, 0) to (403, 1493), in 2048 units to the em. Its advance is 604.
TEST(text_gives_its_outlines) {
    const Font font = OK(Font::from_file(font_file));
    const auto bounds = [](const Result<Path> &path) { return path->info()->bounds; };
    CHECK(bounds(font.path(2048, "II", {10, 2000})) == Bounds{211, 507, 1017, 2000});
    const ShapedLine line = OK(font.shape(2048, "II"));
    CHECK(bounds(font.glyphs_path(2048, line.glyphs)) == Bounds{201, -1493, 1007, 0});
    CHECK(bounds(font.glyph_path(2048, line.glyphs.at(0).id, {1, 2})) == Bounds{202, -1491, 404, 2});

    TextStyle style;
    style.font = font, style.size = 2048;
    // The ascent is 1901.
    CHECK(bounds(OK(Paragraph::create({}, "I", style)).path({10, 20})) == Bounds{211, 428, 413, 1921});
}

TEST(stroked_text_is_hollow) {
    Scene scene = *Scene::create();
    // The stem runs from x = 12.6 to 25.2, and ends at y = 20.
    OK(scene.stroke_text(OK(Font::from_file(font_file)), 128, "I", {0, 20}, red, 4));
    const Picture picture = show(scene);
    CHECK(picture.at(12, 9) == red && picture.at(25, 9) == red && picture.at(18, 21) == red);
    CHECK(picture.at(18, 9) == white && picture.at(9, 9) == white && picture.at(18, 22) == white);
}

TEST(a_collection_finds_the_nearest_face) {
    const std::string bold_file = std::filesystem::path(font_file).replace_filename("DejaVuSans-Bold.ttf");
    FontCollection fonts = OK(FontCollection::create({false}));
    OK(fonts.add(OK(Font::from_file(font_file))));
    OK(fonts.add(OK(Font::from_file(bold_file))));
    OK(fonts.set_generic("serif", "DejaVu Sans"));
    CHECK(OK(OK(fonts.find("DejaVu Sans")).measure(2048, "I")) == 604);
    CHECK(OK(OK(fonts.find("serif", 800, FontStyle::Italic)).measure(2048, "I")) == 762);
    FAILS(InvalidArgument, "Absent", fonts.find("Absent"));
    FAILS(InvalidArgument, "NUL", fonts.find(std::string("serif\0", 6)));
}

// At 16 px, the stem of "I" is 202 / 128 px wide.
TEST(contrast_thickens_a_stem) {
    Scene scene = *Scene::create();
    const auto stem_is = [&scene](float expected) {
        const Picture picture = show(scene);
        float sum = 0;
        for (std::size_t x = 0; x < width; x++) sum += 1 - picture.at(x, 10).r;
        return std::abs(sum - expected) < 0.03f;
    };
    const Font font = OK(Font::from_file(font_file)), dark = OK(font.with_contrast(0.5f));
    CHECK(OK(dark.info()).contrast == 0.5f);
    OK(scene.draw_text(dark, 16, "I", {4, 16}, black));
    CHECK(stem_is(1.578f + 0.2f));

    TextStyle style;
    style.font = font, style.size = 16;
    Paragraph paragraph = OK(Paragraph::create({}, "I", style));
    OK(scene.draw_paragraph(paragraph, {4, 0}));
    OK(paragraph.set_contrast(1));
    CHECK(stem_is(1.578f));
    OK(scene.draw_paragraph(paragraph, {4, 0}));
    CHECK(stem_is(1.578f + 0.4f));
}
