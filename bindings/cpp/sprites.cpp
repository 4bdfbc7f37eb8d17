// Parts of images, and targets as images.

#include "harness.hpp"

// 3 x 3 pixels: a red middle in a blue frame, with a white top left corner.
static Image framed() {
    const std::uint8_t pixels[] = {
        255, 255, 255, 255, 0,   0, 255, 255, 0, 0, 255, 255, //
        0,   0,   255, 255, 255, 0, 0,   255, 0, 0, 255, 255, //
        0,   0,   255, 255, 0,   0, 255, 255, 0, 0, 255, 255,
    };
    return OK(Image::create(3, 3, pixels));
}

static constexpr Bounds white_pixel{0, 0, 1, 1}, red_pixel{1, 1, 2, 2};

TEST(nothing_shows_from_outside_a_source_or_a_part) {
    Scene scene = *Scene::create();
    ImageOptions options;
    options.source = red_pixel, options.sampling = Sampling::PlainBilinear;
    OK(scene.draw_image(framed(), {2, 3, 20, 25}, options));
    CHECK(show(scene).shows({2, 3, 20, 25}, red));
    options.source = white_pixel, options.tint = blue;
    OK(scene.draw_image(framed(), {2, 3, 20, 25}, options));
    CHECK(show(scene).shows({2, 3, 20, 25}, blue));

    OK(scene.fill_rect({2, 3, 20, 25}, OK(Paint::image_part(framed(), {1, 1, 2, 2}))));
    CHECK(show(scene).shows({2, 3, 20, 25}, red));
}

TEST(a_nine_slice_stretches_its_middle) {
    Scene scene = *Scene::create();
    OK(scene.draw_nine_slice(framed(), {0, 0, width, height}, 1, {2, 3, 4, 5}));
    const Picture picture = show(scene);
    CHECK(picture.shows({2, 3, 36, 25}, red) && picture.shows({0, 0, 2, 3}, white) && picture.at(39, 29) == blue);
}

TEST(each_sprite_has_its_source_and_its_place) {
    struct Sprite {
        Bounds source;
        Point at;
        double scale;
        Color color;
    };
    const std::vector<Sprite> sprites = {{red_pixel, {3, 4}, 5, white}, {white_pixel, {20, 10}, 2, blue}};
    Instances instances;
    instances.positions = Strided(sprites, &Sprite::at);
    instances.scales = Strided(sprites, &Sprite::scale);
    instances.colors = Strided(sprites, &Sprite::color);
    Scene scene = *Scene::create();
    OK(scene.draw_sprites(framed(), {sprites, &Sprite::source}, instances));
    const Picture picture = show(scene);
    CHECK(picture.shows({3, 4, 8, 9}, red) && picture.shows({20, 10, 22, 12}, blue));
    FAILS(InvalidArgument, "sources has 1", scene.draw_sprites(framed(), {&red_pixel, 1}, instances));
}

TEST(a_target_is_drawn_as_it_was_until_its_image_is_updated) {
    const Target target = *renderer.target(10, 10);
    OK(renderer.submit(rect_scene({0, 0, 4, 10}, red), target));
    const Image image = OK(target.to_image());
    Scene scene = *Scene::create();
    OK(scene.draw_image(image, {20, 5, 30, 15}));
    Canvas canvas = *renderer.canvas(width, height, {white});
    OK(canvas.add(scene));

    OK(renderer.submit(rect_scene({6, 0, 10, 10}, blue), target));
    CHECK(show(canvas).shows({20, 5, 24, 15}, red));
    OK(target.update_image(image));
    CHECK(show(canvas).shows({26, 5, 30, 15}, blue) && show(canvas).at(20, 5) == white);
}

TEST(small_floats_are_packed_from_red_up) {
    const Target target = *renderer.target(1, 1, {TargetKind::Offscreen, PixelFormat::Rg11b10Float});
    OK(renderer.submit(rect_scene({0, 0, 1, 1}, {1, 0, 1}), target));
    std::uint32_t word[1] = {};
    OK(target.read(word));
    // 1 has the exponent 15, above 6 bits of red or 5 of blue.
    CHECK(word[0] == (15u << 6 | 15u << 27));
}
