// Limits, timeouts and recovery.

#include "harness.hpp"

TEST(a_canvas_outlives_its_device) {
    RendererOptions options;
    options.backend = backend;
    const Renderer fragile = *Renderer::create(options);
    OK(fragile.set_timeout(std::chrono::minutes(5)));
    Canvas canvas = *fragile.canvas(width, height);
    OK(canvas.add(rect_scene({1, 1, 5, 9}, red)));
    OK(canvas.render());
    OK(fragile.lose_device());
    if (backend == Backend::Gpu) FAILS(DeviceLost, "lost", canvas.render());
    OK(fragile.recover(Backend::Cpu));
    OK(fragile.set_timeout(std::nullopt));
    OK(canvas.render());
    Picture picture;
    OK(canvas.target()->read(picture.bytes));
    CHECK(fragile.info()->backend == Backend::Cpu && picture.shows({1, 1, 5, 9}, red));
}

TEST(cancelling_spares_a_render_that_starts_later) {
    Canvas canvas = *renderer.canvas(width, height);
    OK(canvas.add(rect_scene({1, 1, 5, 9}, red)));
    OK(renderer.cancel());
    RenderOptions options;
    options.interruptible = true;
    OK(canvas.render({}, options));
}

TEST(limits_are_read_by_name) {
    for (const std::string &name : limit_names()) CHECK(*limit(name) >= 1);
    const auto side = static_cast<std::uint32_t>(*limit("target_size"));
    OK(renderer.target(side, 1));
    FAILS(LimitExceeded, "width", renderer.target(side + 1, 1));
    FAILS(InvalidArgument, "limit_name", limit("speed"));
}
