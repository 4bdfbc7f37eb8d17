// Colour transforms, and submits over a target's pixels.

#include "harness.hpp"

TEST(each_step_of_a_colour_transform_runs_in_its_turn) {
    Canvas canvas = OK(renderer.canvas(width, height, {red}));
    const TargetRef target = OK(canvas.target());
    const auto fills_with = [&canvas](Color color) { return show(canvas).shows({0, 0, width, height}, color); };
    CHECK(fills_with(red));

    ColorTransform transform;
    transform.before = {{0, 0, 0}, {0.8f, 1, 1}};
    OK(target.set_color_transform(transform));
    CHECK(fills_with(Color::rgba8(204, 0, 0)));

    // Green takes half of red.
    transform.matrix = {1, 0, 0, 0.5f, 0, 0, 0, 0, 1};
    OK(target.set_color_transform(transform));
    CHECK(fills_with(Color::rgba8(204, 102, 0)));

    // Red and blue change places.
    for (const float b : {0.f, 1.f})
        for (const float g : {0.f, 1.f})
            for (const float r : {0.f, 1.f}) transform.table.push_back({b, g, r});
    OK(target.set_color_transform(transform));
    CHECK(fills_with(Color::rgba8(0, 102, 204)));

    transform.after = {{1, 1, 1}, {0, 0, 0}};
    OK(target.set_color_transform(transform));
    CHECK(fills_with(Color::rgba8(255, 153, 51)));

    transform.table.pop_back();
    FAILS(InvalidArgument, "must be a cube", target.set_color_transform(transform));
    OK(target.clear_color_transform());
    CHECK(fills_with(red));
}

TEST(a_submit_draws_over_what_is_there) {
    const Scene under = rect_scene({0, 0, 20, height}, red);
    const Scene over = rect_scene({0, 10, width, 20}, {0, 0, 1, 0.2f});
    const Rect damage{10, 0, 30, height};
    const auto shows_both = [](const Picture &picture) {
        return picture.shows({10, 10, 20, 20}, Color::rgba8(204, 0, 51)) &&
               picture.shows({20, 10, 30, 20}, Color::rgba8(204, 204, 255)) && picture.at(15, 5) == red;
    };
    const Target offscreen = OK(renderer.target(width, height));
    const Frame frame = OK(Frame::create());
    OK(renderer.submit(under, offscreen, whole_target, white));
    Picture memory{OK(offscreen.read())};
    OK(renderer.submit_over(over, offscreen, damage, frame));
    CHECK(shows_both({OK(offscreen.read())}) && frame.info()->damage_pixels == 20 * height);

    RenderOptions options;
    options.pixels = memory.bytes;
    OK(renderer.submit_over(over, OK(renderer.target(width, height, {TargetKind::HostMemory})), damage, {}, options));
    CHECK(shows_both(memory));
}
