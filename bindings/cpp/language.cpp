// What the wrapper adds: ownership, results, values, defaults and the log.

#include <cstring>

#if __cplusplus >= 202002L
#include <span>
#endif

#include "harness.hpp"

template <class... T>
constexpr bool are_move_only =
    ((std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T> &&
      !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T> && sizeof(T) == sizeof(std::uint64_t)) &&
     ...);
static_assert(are_move_only<Renderer, Target, Frame, Canvas, Path, Font, Scene, LayerScope, Dmabuf>);
static_assert(std::is_trivially_copyable_v<Chunk> && std::is_trivially_copyable_v<TargetRef>);
static_assert(!std::is_convertible_v<std::vector<Point>, Strided<Point>>, "a temporary would dangle");
static_assert(!std::is_convertible_v<const std::vector<std::uint8_t> &, Pixels>);

static_assert(Transform::translate(1, 2) * Transform::scale(3, 4) * Point{1, 1} == Point{4, 6});
static_assert(Transform(1, 2, 3, 4, 5, 6) * Transform(7, 8, 9, 10, 11, 12) == Transform(31, 46, 39, 58, 52, 76));
static_assert(Color::hex(0xff0033) == Color(1, 0, 0.2f) && Color::rgba8(0, 255, 0, 51) == Color(0, 1, 0, 0.2f));

TEST(a_rotation_turns_x_towards_y) {
    const Point turned = Transform::rotate(std::atan2(3, 4)) * Point{5, 10};
    CHECK(std::abs(turned.x + 2) < 1e-12 && std::abs(turned.y - 11) < 1e-12);
}

static bool is_alive(TouchupScene handle) {
    Scene borrowed(handle);
    const bool alive = bool(borrowed.info());
    (void)borrowed.release();
    return alive;
}

TEST(an_object_is_destroyed_once_by_its_last_owner) {
    Scene first = *Scene::create(), second = *Scene::create();
    const TouchupScene kept = first.handle(), replaced = second.handle();
    second = std::move(first);
    CHECK(!first && second && is_alive(kept) && !is_alive(replaced));
    FAILS(NullHandle, "scene", first.clear());
    Scene &same = second;
    second = std::move(same);
    CHECK(is_alive(kept));
    {
        const Scene last = std::move(second);
    }
    CHECK(!is_alive(kept));
}

TEST(objects_end_in_any_order) {
    Canvas canvas = *Renderer::create({Backend::Cpu})->canvas(width, height);
    const Chunk chunk = *canvas.add(rect_scene({0, 0, 4, 4}, red));
    const TargetRef own = *canvas.target();
    CHECK(show(canvas).shows({0, 0, 4, 4}, red));
    canvas.reset();
    FAILS(StaleHandle, "chunk", chunk.remove());
    FAILS(StaleHandle, "target", own.info());
}

static Result<Scene> disc(double radius) {
    auto scene = Scene::create();
    TOUCHUP_TRY(scene);
    TOUCHUP_TRY(scene->fill_circle({0, 0}, radius, red));
    return scene;
}

TEST(a_result_keeps_its_error) {
    const auto good = disc(1), bad = disc(-1);
    CHECK(!Font::from_file("absent.ttf"));
    CHECK(good && good.status() == Status::Ok && !bad && bad.status() == Status::InvalidArgument);
    FAILS(InvalidArgument, "radius", bad);
    CHECK(std::strcmp(status_name(bad.status()), "TOUCHUP_STATUS_INVALID_ARGUMENT") == 0);
    CHECK(disc(1).value_or({}) && !disc(-1).value_or({}));
#ifdef __cpp_exceptions
    std::string caught;
    try {
        (void)bad->info();
    } catch (const std::exception &error) {
        caught = error.what();
    }
    CHECK(caught == bad.error().what());
#endif
}

TEST(the_log_reaches_a_lambda) {
    std::vector<std::string> errors;
    const auto collect = [&](LogLevel level, std::string_view message) {
        if (level == LogLevel::Error) errors.emplace_back(message);
    };
    OK(set_log_callback(collect));
    const std::string message = disc(-1).error().what();
    OK(clear_log_callback());
    CHECK(!disc(-2) && errors == std::vector{message});
}

TEST(the_version_is_the_headers) {
    CHECK(version() == TOUCHUP_VERSION && version_string().find(std::to_string(TOUCHUP_VERSION_MAJOR) + ".") == 0);
}

TEST(a_renderer_works_on_after_its_threads_are_stopped) {
    Canvas canvas = OK(renderer.canvas(width, height));
    OK(stop_idle_threads());
    OK(canvas.render());
}

#if __has_builtin(__builtin_clear_padding)
template <class C> static bool are_same(C wrapped, C initialised) {
    __builtin_clear_padding(&wrapped);
    __builtin_clear_padding(&initialised);
    return std::memcmp(&wrapped, &initialised, sizeof(C)) == 0;
}

TEST(defaults_are_those_of_the_c_initialisers) {
    CHECK(are_same(RendererOptions().to_c(), TOUCHUP_RENDERER_OPTIONS_INIT));
    CHECK(are_same(TargetOptions().to_c(), TOUCHUP_TARGET_OPTIONS_INIT));
    CHECK(are_same(RenderOptions().to_c(), TOUCHUP_RENDER_OPTIONS_INIT));
    CHECK(are_same(CanvasOptions().to_c(), TOUCHUP_CANVAS_OPTIONS_INIT));
    CHECK(are_same(ChunkOptions().to_c(), TOUCHUP_CHUNK_OPTIONS_INIT));
    CHECK(are_same(ClipOptions().to_c(), TOUCHUP_CLIP_OPTIONS_INIT));
    CHECK(are_same(PathData().to_c(), TOUCHUP_PATH_DATA_INIT));
    CHECK(are_same(LayerOptions().to_c(), TOUCHUP_LAYER_OPTIONS_INIT));
    CHECK(are_same(FillOptions().to_c(), TOUCHUP_FILL_OPTIONS_INIT));
    CHECK(are_same(StrokeOptions().to_c(), TOUCHUP_STROKE_OPTIONS_INIT));
    CHECK(are_same<TouchupInstances>(*Instances().to_c(), TOUCHUP_INSTANCES_INIT));
    CHECK(are_same<TouchupBatch>(*Batch().to_c(), TOUCHUP_BATCH_INIT));
    CHECK(are_same(TextOptions().to_c(), TOUCHUP_TEXT_OPTIONS_INIT));
    CHECK(are_same(*GlyphRun().to_c(), TOUCHUP_GLYPH_RUN_INIT));
    CHECK(are_same(DmabufLayout().to_c({}), TOUCHUP_DMABUF_LAYOUT_INIT));
    CHECK(are_same(DmabufImageOptions().to_c(), TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT));
    CHECK(are_same(*ColorTransform().to_c(), TOUCHUP_COLOR_TRANSFORM_INIT));

    Batch edged;
    edged.edges.emplace();
    const auto converted = OK(edged.to_c());
    TouchupEdges edges = *converted.edges;
    CHECK(are_same(*std::exchange(edges.options, nullptr), TOUCHUP_STROKE_OPTIONS_INIT));
    CHECK(are_same(edges, TOUCHUP_EDGES_INIT));
}
#endif

#if __cplusplus >= 202002L
TEST(designated_initialisers_and_standard_spans_work) {
    const Point ends[] = {{4, 4}, {20, 4}};
    const std::span<const Point> line = ends;
    Scene scene = *Scene::create();
    OK(scene.stroke(PathData{.points = line}, red, 2, {.cap = Cap::Square}));
    CHECK(show(scene).shows({3, 3, 21, 5}, red));
}
#endif
