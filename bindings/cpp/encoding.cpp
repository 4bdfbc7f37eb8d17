// Images, paints and filters as bytes.

#include "harness.hpp"

TEST(an_image_is_stored_as_it_is_at_the_time) {
    const std::uint8_t red_and_blue[] = {255, 0, 0, 255, 0, 0, 255, 255}, nothing[8] = {};
    Image image = OK(Image::create(2, 1, red_and_blue));
    const auto bytes = OK(image.to_bytes());
    OK(image.update(nothing));
    Scene scene = *Scene::create();
    OK(scene.draw_image(OK(Image::from_bytes(bytes)), {0, 0, 20, 10}, {Sampling::Nearest}));
    const Picture picture = show(scene);
    CHECK(picture.shows({0, 0, 10, 10}, red) && picture.shows({10, 0, 20, 10}, blue));
}

TEST(a_stored_paint_and_filter_act_as_before) {
    const auto paint = OK(OK(Paint::linear_gradient({9, 0}, {10, 0}, {{0, red}, {1, blue}})).to_bytes());
    const Filter filter = OK(Filter::from_bytes(OK(OK(Filter::drop_shadow({0, 15}, 0, black)).to_bytes())));
    LayerOptions shadowed;
    shadowed.filter = filter;
    Scene scene = *Scene::create();
    OK(scene.push_layer(shadowed));
    OK(scene.fill_rect({4, 2, 20, 12}, OK(Paint::from_bytes(paint))));
    const Picture picture = show(scene);
    CHECK(picture.shows({4, 2, 9, 12}, red) && picture.shows({10, 2, 20, 12}, blue));
    CHECK(picture.shows({4, 17, 20, 27}, black));
    FAILS(InvalidData, "an image", Image::from_bytes(paint));
}
