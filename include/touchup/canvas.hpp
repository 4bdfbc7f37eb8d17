// Canvases, which find their own damage.

#pragma once

#include "view.hpp"

namespace touchup {

struct CanvasOptions {
    Color background{};
    // Of the canvas's own target.
    PixelFormat format = PixelFormat::Rgba8;
    AlphaMode alpha = AlphaMode::Premultiplied;
    ColorSpace color_space{};
    BlendSpace blend_space = BlendSpace::Srgb;

    TouchupCanvasOptions to_c() const noexcept {
        TouchupCanvasOptions c = TOUCHUP_CANVAS_OPTIONS_INIT;
        c.background = background;
        c.format = detail::number(format);
        c.alpha = detail::number(alpha);
        c.color_space = color_space.to_c(), c.blend_space = detail::number(blend_space);
        return c;
    }
};

struct CanvasInfo {
    std::uint32_t width, height;
    Color background;
    Transform view;

    static CanvasInfo from_c(const TouchupCanvasInfo &c) noexcept {
        return {c.width, c.height, c.background, c.view};
    }
};

// Which chunks an area selects.
enum class Selection {
    // Those with ink inside it.
    Touched,
    // Those of them with none outside it.
    Contained,
};

// A tree of chunks, from Renderer::canvas. It owns them, its views and its own target.
class Canvas : public Owner<TouchupCanvas, touchup_canvas_destroy> {
  public:
    using Owner::Owner;

    Result<CanvasInfo> info() const {
        return detail::report<CanvasInfo, TouchupCanvasInfo>(touchup_canvas_get_info, handle_);
    }

    // What `render` paints. It follows a resize, and ends with the canvas.
    Result<TargetRef> target() const {
        return detail::create<TargetRef>(touchup_canvas_get_target, handle_);
    }

    Result<> set_view(Transform transform) {
        return touchup_canvas_set_view(handle_, transform);
    }
    Result<> set_background(Color background) {
        return touchup_canvas_set_background(handle_, background);
    }
    Result<> resize(std::uint32_t width, std::uint32_t height) {
        return touchup_canvas_resize(handle_, width, height);
    }

    Result<View> add_view(std::uint32_t width, std::uint32_t height, const ViewOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<View>(touchup_canvas_add_view, handle_, width, height, &c);
    }

    // Shows a snapshot of `scene`, in front of its siblings.
    Result<Chunk> add(const Scene &scene, const ChunkOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<Chunk>(touchup_canvas_add, handle_, scene.handle(), &c);
    }

    Result<Chunk> add_group(const ChunkOptions &options = {}) {
        const auto c = options.to_c();
        return detail::create<Chunk>(touchup_canvas_add_group, handle_, &c);
    }

    // What is drawn within `tolerance` of a point, both in pixels, if anything.
    Result<std::optional<ChunkHit>> hit_test(Point point, double tolerance = 0) const {
        return detail::hit_test<ChunkHit>(touchup_canvas_hit_test, handle_, point, tolerance);
    }

    // Every chunk there, the topmost first. In this and the next two, a null View stands for the canvas's own.
    Result<std::vector<ChunkHit>> hit_test_all(Point point, double tolerance = 0, View in = {}) const {
        const auto to_hit = [](const TouchupHit &hit) { return *ChunkHit::from_c(hit); };
        return detail::list_as<TouchupHit>(to_hit, touchup_canvas_hit_test_all, handle_, in.handle(), point, tolerance);
    }

    // The chunks that a rectangle or a lasso in pixels selects by their ink, from back to front. None is a group.
    Result<std::vector<Chunk>> chunks_in(const Path &area, Selection selection = Selection::Touched,
                                         View in = {}) const {
        return list_chunks(touchup_canvas_get_chunks_in, in.handle(), area.handle(), selection == Selection::Contained);
    }

    // A scene that draws what a view shows, with its size and background.
    Result<Scene> to_scene(View of = {}) const {
        return detail::create<Scene>(touchup_scene_create_from_canvas, handle_, of.handle());
    }

    // Those of a group, or of the top level for a null Chunk, from back to front.
    Result<std::vector<Chunk>> children(Chunk parent = {}) const {
        return list_chunks(touchup_canvas_get_children, parent.handle());
    }

    // The pixels that the next render would write.
    Result<std::vector<Rect>> pending_damage() const {
        return detail::list<Rect>(touchup_canvas_get_pending_damage, handle_, TouchupTarget{});
    }

    // The same for `render_into`.
    Result<std::vector<Rect>> pending_damage(TargetRef in) const {
        if (!in) return Error(Status::NullHandle, "pending_damage: the target is null");
        return detail::list<Rect>(touchup_canvas_get_pending_damage, handle_, in.handle());
    }

    // Repaints what has changed in its own target.
    Result<> render(FrameRef frame = {}, const RenderOptions &options = {}) {
        const auto c = options.to_c();
        return touchup_canvas_render(handle_, {}, &c, frame.handle());
    }

    // Repaints what has changed since `into` last showed this canvas.
    Result<> render_into(TargetRef into, FrameRef frame = {}, const RenderOptions &options = {}) {
        // The C API would take a moved-from Target to mean the canvas's own.
        if (!into) return Error(Status::NullHandle, "render_into: the target is null");
        const auto c = options.to_c();
        return touchup_canvas_render(handle_, into.handle(), &c, frame.handle());
    }

    // Copies its content, with every edit so far. The next render still reports the damage of those edits.
    Result<> read(Pixels pixels, PixelFormat format, AlphaMode alpha) const {
        return touchup_canvas_read(handle_, detail::number(format), detail::number(alpha), pixels);
    }

    // The same as a PNG.
    Result<std::vector<std::uint8_t>> encode_png() const {
        return detail::list<std::uint8_t>(touchup_canvas_encode_png, handle_);
    }

    Result<> save_png(const std::string &file_name) const {
        TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
        return touchup_canvas_save_png(handle_, file_name.c_str());
    }

  private:
    template <class Function, class... Arguments>
    Result<std::vector<Chunk>> list_chunks(Function function, Arguments... arguments) const {
        const auto to_chunk = [](TouchupChunk chunk) { return Chunk(chunk); };
        return detail::list_as<TouchupChunk>(to_chunk, function, handle_, arguments...);
    }
};

} // namespace touchup
