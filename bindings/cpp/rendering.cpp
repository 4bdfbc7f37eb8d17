// Renderers, targets, frames and canvases.

#include <filesystem>
#include <fstream>
#include <iterator>

#include "harness.hpp"

TEST(a_submit_writes_only_its_damage) {
    const Scene scene = rect_scene({0, 0, width, height}, red);
    const Target target = *renderer.target(width, height);
    const Frame frame = *Frame::create();
    OK(renderer.submit(*Scene::create(), target, whole_target, blue));
    Picture picture;
    const std::uint64_t first = *target.read_changes(0, picture.bytes);
    CHECK(picture.shows({0, 0, width, height}, blue) && first == target.info()->last_submission_id);

    OK(renderer.submit(scene, target, std::vector<Rect>{}, {}, frame));
    CHECK(frame.damage()->empty());
    const std::vector<Rect> damage = {{2, 3, 10, 9}};
    OK(renderer.submit(scene, target, damage, {}, frame));
    CHECK(*frame.damage() == damage && *target.damage(first) == damage && frame.info()->damage_pixels == 48);
    CHECK(*target.read_changes(first, picture.bytes) == frame.info()->submission_id);
    CHECK(picture.shows(damage[0], red));

    Picture part;
    OK(target.read(part.bytes, Rect{0, 0, 5, 5}));
    CHECK(part.shows({2, 3, 5, 5}, red));
}

TEST(a_target_can_be_the_hosts_memory) {
    std::uint8_t memory[height][width + 3][4] = {};
    const Target target =
        *renderer.target(width, height, {TargetKind::HostMemory, PixelFormat::Bgra8, AlphaMode::Straight});
    const TargetInfo info = *target.info();
    CHECK(info.width == width && info.height == height && info.kind == TargetKind::HostMemory);
    CHECK(info.format == PixelFormat::Bgra8 && info.alpha == AlphaMode::Straight);

    Canvas canvas = *renderer.canvas(width, height, {red.with_alpha(0.2f)});
    RenderOptions options;
    options.pixels = {memory, sizeof *memory};
    OK(canvas.render_into(target, {}, options));
    const std::uint8_t *last = memory[height - 1][width - 1];
    CHECK(last[0] == 0 && last[2] == 255 && last[3] == 51 && memory[0][width][3] == 0);
    FAILS(NullHandle, "target", canvas.render_into(Target()));
}

TEST(a_target_becomes_a_png) {
    Canvas canvas = *renderer.canvas(width, height, {red});
    OK(canvas.render());
    const std::filesystem::path name = "saved.png";
    OK(canvas.target()->save_png(name));
    std::ifstream file(name, std::ios::binary);
    const std::vector<std::uint8_t> saved(std::istreambuf_iterator<char>(file), {});
    CHECK(saved == *canvas.target()->encode_png() && saved.at(1) == 'P' && saved.at(19) == width);
}

TEST(a_canvas_shows_edits_that_were_not_rendered) {
    Canvas canvas = *renderer.canvas(width, height, {white});
    OK(canvas.render());
    OK(canvas.add(rect_scene({2, 3, 10, 9}, red)));
    Picture picture;
    OK(canvas.read(picture.bytes, PixelFormat::Bgra8, AlphaMode::Straight));
    CHECK(picture.shows({2, 3, 10, 9}, blue));
    OK(canvas.save_png("edited.png"));
    const std::vector<std::uint8_t> encoded = *canvas.encode_png();
    CHECK(*canvas.pending_damage() == std::vector<Rect>{{2, 3, 10, 9}});

    OK(canvas.render());
    CHECK(encoded == *canvas.target()->encode_png());
    OK(write_file("copy.png", encoded));
    for (const char *name : {"edited.png", "copy.png"}) {
        std::ifstream file(name, std::ios::binary);
        CHECK(std::vector<std::uint8_t>(std::istreambuf_iterator<char>(file), {}) == encoded);
    }
}

TEST(a_scale_of_zero_is_not_taken_for_zeroed_options) {
    Canvas canvas = *renderer.canvas(width, height, {white});
    ChunkOptions vanished;
    vanished.transform = Transform::scale(0);
    OK(canvas.add(rect_scene({2, 3, 10, 9}, red), vanished));
    CHECK(show(canvas).shows({0, 0, width, height}, white));
}

TEST(frames_are_awaited_and_measured) {
    CHECK(renderer.info()->backend == backend && renderer.info()->threads == 2 &&
          !renderer.info()->device_name.empty());
    Canvas canvas = *renderer.canvas(width, height);
    OK(canvas.add(rect_scene({0, 0, 4, 4}, red)));
    const Frame frame = *Frame::create();
    const std::uint64_t before = *renderer.time_ns();
    OK(canvas.render(frame, {false}));
    const std::uint64_t id = frame.info()->submission_id;
    OK(renderer.wait(id));
    OK(renderer.wait_for(id, std::chrono::seconds(-1)));
    CHECK(*renderer.poll(id) && renderer.metrics()->last_submission_id == id);
    CHECK(frame.metrics()->tracked_chunks == 1 && frame.metrics()->submission_timestamp_ns >= before);
    CHECK(!frame.timing() && !frame.info()->profiled);

    OK(canvas.render(frame, {true, true, Profile::On}));
    CHECK(frame.info()->full && frame.info()->profiled && frame.timing()->full_attempts == 1);

    std::vector<Rect> damage(5);
    OK(canvas.target()->invalidate(Rect{1, 2, 3, 4}));
    OK(canvas.render(frame));
    OK(frame.damage(damage));
    CHECK(damage == std::vector<Rect>{{1, 2, 3, 4}});
}

TEST(routes_are_set_by_name) {
    CHECK(route_names().size() == 10 && route_names().at(4) == "solid_fuse");
    OK(renderer.set_route("solid_fuse", RouteMode::Off));
    CHECK(*renderer.route("solid_fuse") == RouteMode::Off && *renderer.route("ppt8") == RouteMode::Auto);
    OK(renderer.set_route("solid_fuse", RouteMode::Auto));
    FAILS(InvalidArgument, "NUL", renderer.set_route(std::string("ppt8\0", 5), RouteMode::On));
}

TEST(a_profile_is_collected_later_and_traced) {
    Canvas canvas = *renderer.canvas(width, height);
    const Frame frame = *Frame::create();
    OK(canvas.render(frame, {false, false, Profile::Stages}));
    const std::uint64_t id = frame.info()->submission_id;
    OK(renderer.wait(id));
    const OffscreenRenderTiming timing = renderer.poll_timing(id).value().value();
    CHECK(stage_name(3) == "fine" && stage_name(0).empty() && timing.full_attempts == 1);
    CHECK(timing.gpu_dispatch_timestamp_stage_dispatch_count[2] == (backend == Backend::Gpu ? 1u : 0u));
    OK(renderer.save_trace("trace.json"));
    std::ifstream file("trace.json", std::ios::binary);
    const std::string saved(std::istreambuf_iterator<char>(file), {});
    CHECK(saved == *renderer.trace() && saved.find("vello_submit") != std::string::npos);
}

TEST(a_highlight_leaves_damage_pending) {
    Canvas canvas = *renderer.canvas(width, height, {white});
    OK(canvas.render());
    OK(canvas.add(rect_scene({1, 2, 3, 4}, red)));
    OK(canvas.render({}, {true, false, Profile::Off, true}));
    CHECK(*canvas.pending_damage() == std::vector<Rect>{{1, 2, 3, 4}});
    CHECK(*canvas.pending_damage(*renderer.target(width, height)) == std::vector<Rect>{{0, 0, width, height}});
    CHECK(show(canvas).shows({1, 2, 3, 4}, red) && canvas.pending_damage()->empty());
}

TEST(a_budget_bounds_gpu_memory) {
    const Renderer small = *Renderer::create({backend, 1, 0, 0, 1 << 20});
    CHECK(small.target(1024, 1024).status() == (backend == Backend::Gpu ? Status::OutOfMemory : Status::Ok));
    Canvas canvas = *small.canvas(width, height);
    OK(canvas.add(rect_scene({0, 0, 4, 4}, red)));
    OK(canvas.render());
    OK(small.trim());
    CHECK(small.metrics()->derived_cache_gpu_bytes == 0);
}

TEST(a_canvas_has_a_size_a_view_and_a_background) {
    Canvas canvas = *renderer.canvas(8, 8, {white, PixelFormat::Bgra8});
    OK(canvas.add(rect_scene({1, 1, 4, 4}, red)));
    OK(canvas.resize(width, height));
    OK(canvas.set_view(Transform::scale(2)));
    OK(canvas.set_background(black));
    const CanvasInfo info = *canvas.info();
    CHECK(info.width == width && info.height == height && info.background == black && info.view == Transform::scale(2));
    CHECK(show(canvas).shows({2, 2, 8, 8}, blue));
}

TEST(chunks_are_edited) {
    Canvas canvas = *renderer.canvas(width, height, {white});
    const Chunk group = *canvas.add_group({Transform::translate(10, 0)});
    const Chunk chunk = *canvas.add(rect_scene({0, 0, 8, 8}, red), {Transform::translate(0, 10), group});
    CHECK(show(canvas).shows({10, 10, 18, 18}, red) && chunk.info()->parent == group);
    OK(chunk.set_parent({}));
    OK(chunk.set_transform({}));
    CHECK(show(canvas).shows({0, 0, 8, 8}, red) && !chunk.info()->parent);

    OK(chunk.set_clip_rect({0, 0, 4, 8}));
    CHECK(show(canvas).shows({0, 0, 4, 8}, red));
    OK(chunk.set_clip(*Path::from_svg("M0 0H8V8H0Z M0 0H8V4H0Z"), {FillRule::EvenOdd, Transform::translate(2, 0)}));
    CHECK(show(canvas).shows({2, 4, 8, 8}, red));
    OK(chunk.clear_clip());

    const Chunk cover = *canvas.add(rect_scene({0, 0, 8, 8}, blue));
    OK(chunk.reorder(Position::Above, cover));
    CHECK(show(canvas).shows({0, 0, 8, 8}, red));
    OK(chunk.set_visible(false));
    CHECK(show(canvas).shows({0, 0, 8, 8}, blue) && !chunk.info()->visible);
    OK(cover.replace(rect_scene({4, 4, 6, 6}, black)));
    OK(cover.set_opacity(0.2f));
    CHECK(show(canvas).shows({4, 4, 6, 6}, Color::hex(0xcccccc)) && cover.info()->opacity == 0.2f);
    OK(cover.remove());
    FAILS(StaleHandle, "chunk", cover.info());
}
