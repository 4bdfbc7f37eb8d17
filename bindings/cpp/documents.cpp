// PDF, SVG and walks.

#include <filesystem>
#include <stdexcept>

#include "harness.hpp"

static bool has_text(const Document &document, const char *text) {
    const auto bytes = *document.bytes();
    return std::string(bytes.begin(), bytes.end()).find(text) != std::string::npos;
}

TEST(a_pdf_has_pages_and_lists_what_became_an_image) {
    Scene pages[] = {rect_scene({0, 0, 9, 9}, red), *Scene::create()};
    OK(pages[0].set_size(200, 100));
    OK(pages[1].draw_box_shadow({10, 10, 20, 20}, 0, 2, black));
    const Document document = *Document::pdf(pages);
    const auto parts = *document.rasterized();
    CHECK(has_text(document, "%PDF-") && has_text(document, "[0 0 200 100]"));
    CHECK(parts.size() == 1 && parts.at(0).page == 1 && parts.at(0).cause == RasterCause::Filter);
    CHECK(parts.at(0).bounds.x0 < 10 && parts.at(0).bounds.x1 > 20);
    CHECK(has_text(*Document::pdf(pages[0], {2, 144}), "[0 0 100 50]"));

    OK(document.save("pages.pdf"));
    CHECK(std::filesystem::file_size("pages.pdf") == document.bytes()->size());
    FAILS(InvalidArgument, "NUL", document.save(std::string("a\0b", 3)));
    FAILS(InvalidArgument, "resolution", Document::pdf(pages, {0, 0}));
}

TEST(an_exported_svg_is_read_back) {
    Scene scene = rect_scene({2, 4, 8, 12}, red);
    OK(scene.set_size(width, height));
    const Document document = *Document::svg(scene);
    Scene read = *Svg::from_bytes(*document.bytes())->scene();
    CHECK(document.rasterized()->empty() && show(read).shows({2, 4, 8, 12}, red));
}

TEST(a_scene_reports_its_memory) {
    Scene scene = *Scene::create();
    const std::size_t empty = *scene.memory_bytes();
    OK(scene.draw_text(*Font::from_file(font_file), 9, "a", {}, black));
    CHECK(*scene.memory_bytes() >= empty + std::filesystem::file_size(font_file));
}

TEST(a_walk_gives_each_kind_of_step) {
    const std::vector<Stop> stops = {{0, red}, {1, blue}};
    StrokeOptions dashed{Cap::Round, Join::Bevel};
    dashed.dash = {3, 1};
    Scene scene = *Scene::create();
    OK(scene.set_tag(7));
    OK(scene.push_layer({0.5f}));
    OK(scene.fill_rect({1, 2, 30, 20}, *Paint::linear_gradient({1, 0}, {30, 0}, stops)));
    OK(scene.stroke("M0 5 L20 9 L30 5", blue, 2, dashed));
    OK(scene.pop_layer());
    OK(scene.draw_text(*Font::from_file(font_file), 12, "Hi", {3, 20}, red));
    OK(scene.draw_box_shadow({10, 10, 20, 20}, 0, 2, black));

    std::vector<StepKind> kinds;
    OK(scene.walk([&](const Step &step) {
        kinds.push_back(step.kind);
        if (step.kind == StepKind::Push) CHECK(step.opacity == 0.5f && step.blend == BlendMode::Normal);
        if (step.kind == StepKind::Pop) CHECK(!step.path && !step.font && step.pixels.empty());
        if (step.kind == StepKind::Fill) {
            CHECK(step.tag == 7 && step.path.info()->bounds == Bounds{1, 2, 30, 20} && step.transform == Transform());
            CHECK(step.ink == Ink::Linear && step.end == Point{30, 0} && step.stops[0].color == red);
        }
        if (step.kind == StepKind::Stroke) {
            CHECK(step.ink == Ink::Color && step.color == blue && step.width == 2);
            CHECK(step.cap == Cap::Round && step.join == Join::Bevel && step.dash.size() == 2 && step.dash[0] == 3);
        }
        if (step.kind == StepKind::Text) {
            CHECK(step.text == "Hi" && step.glyphs.size() == 2 && step.font_size == 12);
            CHECK(*step.font.family() == "DejaVu Sans");
        }
        if (step.kind == StepKind::Image) {
            CHECK(step.rasterized == RasterCause::Filter && step.image_width > 20 && step.pixels[3] < 9);
        }
    }));
    CHECK(kinds == std::vector{StepKind::Push, StepKind::Fill, StepKind::Stroke, StepKind::Pop, StepKind::Text,
                               StepKind::Image});
}

TEST(a_visitor_ends_its_walk) {
    Scene scene = rect_scene({0, 0, 9, 9}, red);
    OK(scene.fill_circle({20, 20}, 5, blue));
    int steps = 0;
    FAILS(Cancelled, "callback", scene.walk([&](const Step &) { return ++steps < 1; }));
    CHECK(steps == 1);
#ifdef __cpp_exceptions
    try {
        OK(scene.walk([&](const Step &) { throw std::length_error(std::to_string(++steps)); }));
        CHECK(false);
    } catch (const std::length_error &) {
        CHECK(steps == 2);
    }
#endif
}
