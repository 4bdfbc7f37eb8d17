// Scenes, paths and fonts.

#include <array>
#include <fstream>
#include <iterator>

#include "harness.hpp"

static const Point corners[] = {{4, 4}, {20, 4}, {20, 14}, {4, 14}};
static const Bounds box = {4, 4, 20, 14};
static const Rect box_pixels = {4, 4, 20, 14};

TEST(each_form_of_a_shape_fills_its_pixels) {
    Scene scene = *Scene::create();
    PathBuilder built;
    built.move_to(corners[0]).line_to(corners[1]).quad_to({20, 9}, corners[2]);
    built.cubic_to({12, 14}, {8, 14}, corners[3]).close();
    const auto shows_box = [&](Result<> drawn) { return drawn && show(scene).shows(box_pixels, red); };
    CHECK(shows_box(scene.fill_rect(box, red)));
    CHECK(shows_box(scene.fill(*Path::rect(box), red)));
    CHECK(shows_box(scene.fill(PathData{corners}, red)));
    CHECK(shows_box(scene.fill(built, red)));
    CHECK(shows_box(scene.fill("M4 4H20V14H4", red)));
    CHECK(shows_box(
        scene.fill_rect({0, 0, 8, 5}, red, {FillRule::NonZero, Transform::translate(4, 4) * Transform::scale(2)})));

    OK(scene.fill("M0 0H20V20H0Z M0 0H20V10H0Z", red, {FillRule::EvenOdd}));
    CHECK(show(scene).shows({0, 10, 20, 20}, red));

    OK(scene.fill_circle({10, 10}, 10, red));
    OK(scene.fill_rounded_rect({20, 0, 40, 30}, 8, blue));
    const Picture round = show(scene);
    CHECK(round.at(10, 1) == red && round.at(1, 1) == white && round.at(20, 15) == blue && round.at(20, 0) == white);
}

TEST(each_form_of_a_shape_is_stroked) {
    Scene scene = *Scene::create();
    const auto shows_frame = [&](Result<> drawn) {
        return drawn && scene.fill_rect({5, 5, 19, 13}, red) && show(scene).shows({3, 3, 21, 15}, red);
    };
    CHECK(shows_frame(scene.stroke_rect(box, red, 2)));
    CHECK(shows_frame(scene.stroke(*Path::from_svg("M4 4H20V14H4Z"), red, 2)));
    CHECK(shows_frame(scene.stroke(PathData{corners, {}, true}, red, 2)));

    OK(scene.stroke("M4 4H20", red, 2, {Cap::Square, Join::Miter, 4, Transform::translate(0, 10)}));
    CHECK(show(scene).shows({3, 13, 21, 15}, red));
    for (const StrokeOptions &cut : {StrokeOptions{Cap::Butt, Join::Bevel}, StrokeOptions{Cap::Butt, Join::Miter, 1}}) {
        OK(scene.stroke_rect(box, red, 8, cut));
        CHECK(show(scene).at(0, 0) == white);
    }

    OK(scene.stroke_circle({10, 10}, 8, red, 4));
    OK(scene.stroke_rounded_rect({22, 2, 38, 28}, 8, blue, 2));
    const Picture round = show(scene);
    CHECK(round.at(10, 2) == red && round.at(10, 10) == white && round.at(22, 15) == blue && round.at(21, 1) == white);
}

TEST(a_path_gives_back_its_parts) {
    PathBuilder built;
    built.move_to({9, 9}).clear();
    const Path path = *Path::create(built.move_to({1, 2}).line_to({3, 4}).close());
    CHECK(*path.verbs() == std::vector{Verb::Move, Verb::Line, Verb::Close});
    CHECK(*path.points() == std::vector<Point>{{1, 2}, {3, 4}});
    CHECK(Path::create({})->points()->empty());
    CHECK(Path::ellipse({5, 5}, 2, 3)->info()->bounds == Bounds{3, 2, 7, 8});
    CHECK(Path::circle({5, 5}, 2)->info()->bounds == Bounds{3, 3, 7, 7});
    CHECK(Path::rounded_rect(box, 2)->info()->bounds == box);
    FAILS(InvalidArgument, "NUL", Path::from_svg(std::string("M0 0\0L1 1", 9)));
}

TEST(a_layer_closes_with_its_scope) {
    Scene scene = *Scene::create();
    {
        const auto outer = scene.clip_rect({0, 0, 20, 14});
        const Path path = *Path::rect({0, 0, 40, 30});
        const auto inner = scene.layer({0.2f, path, FillRule::NonZero, Transform::translate(4, 4)});
        OK(scene.fill_rect({0, 0, 40, 30}, black));
        FAILS(InvalidArgument, "alpha", scene.layer({2}));
    }
    FAILS(InvalidArgument, "no open layer", scene.pop_layer());
    OK(scene.fill_rect({30, 20, 40, 30}, red));
    const Picture picture = show(scene);
    CHECK(picture.shows(box_pixels, Color::hex(0xcccccc)) && picture.shows({30, 20, 40, 30}, red));

    LayerScope layer = *scene.layer();
    Scene moved = std::move(scene);
    layer.reset();
    FAILS(InvalidArgument, "no open layer", moved.pop_layer());
}

TEST(instances_are_read_from_the_hosts_records) {
    struct Sample {
        char name;
        Point at;
        Color color;
    };
    const std::vector<Sample> samples = {{'a', {2, 2}, red}, {'b', {20, 10}, blue}};
    const std::array<double, 2> scales = {1, 2};
    const Transform transforms[] = {Transform::scale(2, 1), {}};
    const Instances copies{Strided(samples, &Sample::at), Strided(samples, &Sample::color), scales, transforms};

    Scene scene = *Scene::create();
    const auto shows_copies = [&](Result<> drawn) {
        const Picture picture = show(scene);
        return drawn && picture.shows({2, 2, 10, 6}, red) && picture.shows({20, 10, 28, 18}, blue);
    };
    CHECK(shows_copies(scene.fill_instances(*Path::rect({0, 0, 4, 4}), copies)));
    CHECK(shows_copies(scene.stroke_instances(*Path::from_svg("M0 2H4"), copies, 4)));
    CHECK(shows_copies(scene.draw_scene_instances(rect_scene({0, 0, 4, 4}, white), copies)));

    Instances uneven = copies;
    uneven.positions = corners;
    FAILS(InvalidArgument, "colors has 2 elements, but instances.positions has 4",
          scene.fill_instances(*Path::rect(box), uneven));
    const std::vector<Point> none;
    uneven.positions = none;
    FAILS(InvalidArgument, "positions has 0", scene.fill_instances(*Path::rect(box), uneven));
    OK(scene.fill_instances(*Path::rect(box), {none}));
    CHECK(scene.info()->empty);

    OK(scene.fill_instances(*Path::rect({0, 0, 16, 10}), {Strided(corners, 1), {}, {}, {}, blue}));
    CHECK(show(scene).shows(box_pixels, blue));
}

TEST(a_batch_draws_each_path_in_its_own_style) {
    const Point ends[] = {{2, 4}, {10, 4}, {20, 14}, {28, 14}};
    const Verb verbs[] = {Verb::Move, Verb::Line, Verb::Move, Verb::Line};
    const std::size_t pairs[] = {2, 2}, whole[] = {4};
    const Color colors[] = {red, blue};
    const double widths[] = {4, 8};

    Scene scene = *Scene::create();
    OK(scene.stroke_batch({ends, verbs}, {pairs, colors, widths}, 1));
    const Picture picture = show(scene);
    CHECK(picture.shows({2, 2, 10, 6}, red) && picture.shows({20, 10, 28, 18}, blue));
    FAILS(InvalidArgument, "colors has 2 elements", scene.fill_batch({corners}, {whole, colors}));
    OK(scene.fill_batch({corners}, {whole, {}, {}, blue}));
    CHECK(show(scene).shows(box_pixels, blue));
}

TEST(scenes_are_cloned_nested_and_encoded) {
    Scene square = rect_scene({0, 0, 16, 10}, red);
    Scene outer = *Scene::create();
    const Scene clone = *square.clone();
    OK(square.clear());
    OK(outer.draw_scene(clone, Transform::translate(4, 4)));
    const auto bytes = *outer.to_bytes();
    Scene copy = *Scene::from_bytes(std::string(bytes.begin(), bytes.end()));
    CHECK(copy.info()->bounds == box && show(copy).shows(box_pixels, red));
    FAILS(InvalidData, "cut short", Scene::from_bytes({bytes.data(), bytes.size() - 1}));
}

// DejaVu Sans has 2048 units to the em. Its full block is 1575 wide, and reaches 512 below the baseline.
TEST(text_is_shaped_and_drawn) {
    std::ifstream file(font_file, std::ios::binary);
    const Font font = *Font::from_bytes(std::vector<char>(std::istreambuf_iterator<char>(file), {}));
    const std::string_view blocks = std::string_view("\xe2\x96\x88\xe2\x96\x88, and more").substr(0, 6);
    CHECK(Font::from_file(font_file)->info()->glyph_count == font.info()->glyph_count);
    CHECK(font.metrics(2048)->ascent == 1901 && *font.measure(2048, blocks) == 2 * 1575);
    CHECK(font.shape(16, {})->glyphs.empty());

    Scene scene = *Scene::create();
    OK(scene.draw_text(font, 16, blocks, {4, 20}, red));
    const Picture text = show(scene);
    CHECK(text.at(8, 14) == red && text.at(24, 22) == red && text.at(31, 14) == white && text.at(8, 25) == white);

    const ShapedLine line = *font.shape(16, blocks);
    CHECK(line.glyphs.size() == 2 && line.advance == 2 * 1575 / 128.0);
    OK(scene.draw_glyphs(font, 16, line.glyphs, red, {Transform::translate(4, 20)}));
    CHECK(show(scene).bytes == text.bytes);
    FAILS(InvalidArgument, "glyphs.ids has 2",
          scene.draw_glyphs(font, 16, GlyphRun{{line.glyphs, &Glyph::id}, corners}, red));
    FAILS(Io, "absent.ttf", Font::from_file("absent.ttf"));
}
