// Further views of a canvas.

#pragma once

#include "chunk.hpp"
#include "frame.hpp"

namespace touchup {

// The topmost chunk at a point, never a group, and what it has there.
struct ChunkHit : Hit {
    Chunk chunk;

    static std::optional<ChunkHit> from_c(const TouchupHit &c) noexcept {
        if (!c.found) return std::nullopt;
        return ChunkHit{{c.tag, c.index}, Chunk(c.chunk)};
    }
};

struct ViewOptions {
    // From canvas coordinates to upright pixels.
    Transform transform{};
    Color background{};

    TouchupViewOptions to_c() const noexcept {
        TouchupViewOptions c = TOUCHUP_VIEW_OPTIONS_INIT;
        c.background = background;
        c.transform = detail::meant(transform);
        return c;
    }
};

struct ViewInfo {
    std::uint32_t width, height;
    Color background;
    Transform transform;

    static ViewInfo from_c(const TouchupViewInfo &c) noexcept {
        return {c.width, c.height, c.background, c.transform};
    }
};

// A size, a background and a transform onto a canvas, from Canvas::add_view. The canvas owns it.
class View : public Ref<TouchupView> {
  public:
    using Ref::Ref;

    Result<ViewInfo> info() const {
        return detail::report<ViewInfo, TouchupViewInfo>(touchup_view_get_info, handle_);
    }

    Result<> set_transform(Transform transform) const {
        return touchup_view_set_transform(handle_, transform);
    }
    Result<> set_background(Color background) const {
        return touchup_view_set_background(handle_, background);
    }
    Result<> resize(std::uint32_t width, std::uint32_t height) const {
        return touchup_view_resize(handle_, width, height);
    }
    Result<> remove() const {
        return touchup_view_remove(handle_);
    }

    // What is drawn within `tolerance` of a point, both in upright pixels, if anything.
    Result<std::optional<ChunkHit>> hit_test(Point point, double tolerance = 0) const {
        return detail::hit_test<ChunkHit>(touchup_view_hit_test, handle_, point, tolerance);
    }

    // The pixels that the next render would write.
    Result<std::vector<Rect>> pending_damage(TargetRef in) const {
        return detail::list<Rect>(touchup_view_get_pending_damage, handle_, in.handle());
    }

    // Repaints what has changed since `into` last showed this view.
    Result<> render_into(TargetRef into, FrameRef frame = {}, const RenderOptions &options = {}) const {
        const auto c = options.to_c();
        return touchup_view_render(handle_, into.handle(), &c, frame.handle());
    }
};

} // namespace touchup
