// The blend modes of single draws, and what else a mesh can do.

#include "harness.hpp"

static constexpr Point square_corners[] = {{4, 4}, {20.5, 4}, {20.5, 20}, {4, 20}};
static constexpr std::uint16_t square_indices[] = {0, 1, 2, 0, 2, 3};

template <class Options> static Options adding() {
    Options options;
    options.blend = BlendMode::Plus;
    return options;
}

TEST(each_kind_of_draw_adds_blue_to_red) {
    const Font font = OK(Font::from_file(font_file));
    const std::uint8_t blue_pixel[] = {0, 0, 255, 255};
    Mesh mesh{square_corners, square_indices};
    mesh.color = blue;
    Scene scene = rect_scene({0, 0, width, height}, red);
    const auto shows_the_sum = [&scene](const Result<> &drawn) {
        OK(drawn);
        const Picture picture = show(scene);
        OK(scene.fill_rect({0, 0, width, height}, red));
        return picture.at(10, 10) == Color(1, 0, 1) && picture.at(38, 28) == red;
    };
    const Bounds box{4, 4, 20, 20};
    CHECK(shows_the_sum(scene.fill_rect(box, blue, adding<FillOptions>())));
    CHECK(shows_the_sum(scene.stroke("M0 10H20", blue, 4, adding<StrokeOptions>())));
    CHECK(shows_the_sum(scene.draw_text(font, 20, "\xe2\x96\x88", {4, 18}, blue, adding<TextOptions>())));
    CHECK(shows_the_sum(scene.draw_image(OK(Image::create(1, 1, blue_pixel)), box, adding<ImageOptions>())));
    CHECK(shows_the_sum(scene.draw_mesh(mesh, adding<MeshOptions>())));
    CHECK(shows_the_sum(scene.draw_box_shadow(box, 0, 0.5, blue, adding<BoxShadowOptions>())));
}

TEST(a_mesh_takes_a_paint_and_a_smooth_edge) {
    const Paint paint = OK(Paint::linear_gradient({9, 0}, {10, 0}, {{0, red}, {1, blue}}));
    MeshOptions options;
    options.paint = paint, options.antialias = true;
    Scene scene = *Scene::create();
    OK(scene.draw_mesh({square_corners, square_indices}, options));
    const Picture picture = show(scene);
    CHECK(picture.shows({4, 4, 9, 20}, red) && picture.shows({10, 4, 20, 20}, blue));
    CHECK(std::abs(picture.at(20, 10).r - 0.5f) < 0.01f);
}

TEST(a_mesh_is_a_clip) {
    const Path outline = OK(Mesh{square_corners, square_indices}.path());
    LayerOptions clipped;
    clipped.clip = outline;
    Scene scene = *Scene::create();
    OK(scene.push_layer(clipped));
    OK(scene.fill_rect({0, 0, width, height}, red));
    CHECK(show(scene).shows({4, 4, 20, 20}, red));
}
