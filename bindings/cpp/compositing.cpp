// Views, turned buffers, ages, and what paces a host's loop.

#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "harness.hpp"

TEST(a_scaled_view_reaches_turned_buffers_by_their_age) {
    Canvas canvas = *renderer.canvas(1, 1);
    const Chunk chunk = *canvas.add(rect_scene({1, 1, 5, 9}, red));
    OK(chunk.set_snapped(Snapping::Size));
    CHECK(chunk.info()->snapping == Snapping::Size);
    OK(chunk.set_snapped(true));
    CHECK(chunk.info()->snapped);
    const View view = *canvas.add_view(1, 1);
    OK(view.resize(height, width));
    OK(view.set_transform(Transform::scale(1.25)));
    OK(view.set_background(white));
    CHECK(view.info()->width == height && view.hit_test({6, 11})->value().chunk == chunk);

    TargetOptions turned{TargetKind::HostMemory, PixelFormat::Rgba8, AlphaMode::Opaque};
    turned.transform = OutputTransform::Flipped90;
    const Target target = *renderer.target(width, height, turned);
    CHECK(target.info()->transform == OutputTransform::Flipped90 && view.pending_damage(target)->size() == 1);
    const Frame frame = *Frame::create();
    Picture buffers[2];
    RenderOptions options;
    options.max_rects = 1;
    for (int step = 0; step < 3; step++) {
        OK(chunk.set_transform(Transform::translate(0, 8 * step)));
        options.pixels = buffers[step % 2].bytes;
        options.age = step < 2 ? 0 : 2;
        OK(view.render_into(target, frame, options));
    }
    CHECK(buffers[0].shows({21, 1, 31, 6}, red) && buffers[1].shows({11, 1, 21, 6}, red));
    CHECK(*frame.damage() == std::vector<Rect>{{1, 1, 31, 6}} && *frame.changes() == std::vector<Rect>{{11, 1, 31, 6}});
    OK(view.remove());
    FAILS(StaleHandle, "view", view.info());
}

TEST(a_frame_can_be_polled_as_a_file) {
    RendererOptions options;
    options.backend = backend;
    options.vendor_id = renderer.info()->vendor_id;
    options.pipeline_build = PipelineBuild::OnDemand;
    options.pipeline_cache = "pipelines";
    const Renderer chosen = *Renderer::create(options);
    CHECK((chosen.pipeline_info()->missing > 0) == (backend == Backend::Gpu));
    CHECK(backend == Backend::Cpu || access("pipelines", F_OK) == 0);
    const Frame frame = *Frame::create();
    OK(chosen.canvas(width, height)->render(frame, {false}));
    pollfd done{*chosen.completion_fd(frame.info()->submission_id), POLLIN, 0};
    CHECK(poll(&done, 1, 300000) == 1 && done.revents == POLLIN && *chosen.poll(frame.info()->submission_id));
    CHECK(close(done.fd) == 0);
}

TEST(video_and_damage_are_copied_into_images) {
    // BT.601's full-range codes for red, and then for white.
    std::uint8_t luma[4] = {76, 76, 76, 76}, chroma[2] = {85, 255};
    const Plane planes[] = {{luma, sizeof luma, 0}, {chroma, sizeof chroma, 0}};
    const PlanarLayout jpeg{PlanarFormat::Nv12, YuvMatrix::Bt601, YuvRange::Full, ChromaSiting::Center};
    Image image = *Image::from_planes(2, 2, planes, jpeg);
    std::fill(luma, luma + 4, 255), std::fill(chroma, chroma + 2, 128);
    OK(image.update_planes(planes, jpeg));
    const std::uint8_t all_red[] = {255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255};
    const Rect left[] = {{0, 0, 1, 9}};
    OK(image.update_rects(left, all_red));
    Scene scene = *Scene::create();
    OK(scene.draw_image(image, {0, 0, 20, 20}, {Sampling::Nearest}));
    const Picture picture = show(scene);
    CHECK(picture.at(5, 5) == red && picture.at(15, 5) == white);
}
