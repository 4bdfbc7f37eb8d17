// What a render takes, and what it reports.

#pragma once

#include "dmabuf.hpp"
#include "target.hpp"
#include "vulkan.hpp"

namespace touchup {

using FrameMetrics = TouchupFrameMetrics;
using OffscreenRenderTiming = TouchupOffscreenRenderTiming;

struct RenderOptions {
    // If false, the call may return with the frame in flight.
    bool wait = true;
    // Repaints every pixel, whatever the damage.
    bool full = false;
    Profile profile = Profile::Off;
    // Tints what changed, for debugging.
    bool highlight = false;
    // The memory of a host-memory target.
    Pixels pixels{};
    // If several buffers share that target, how many frames ago `pixels` was painted, where 0 is unknown.
    std::int32_t age = -1;
    // The most rectangles in the frame's damage and in its changes, or 0 for no limit.
    std::uint32_t max_rects = 0;
    // The image of a Vulkan target.
    const VulkanAccess *vulkan = nullptr;
    // On Unix, lets SIGINT cancel the render, after it has gone to the host's handler.
    bool interruptible = false;
    // The Dmabuf of a dma-buf target.
    Ref<TouchupDmabuf> dmabuf{};
    // A sync_file to wait for before that is written, which stays the caller's, or -1 for its implicit fences.
    int wait_fd = -1;

    TouchupRenderOptions to_c() const noexcept {
        TouchupRenderOptions c = TOUCHUP_RENDER_OPTIONS_INIT;
        c.wait = wait;
        c.full = full;
        c.profile = detail::number(profile);
        c.highlight = highlight;
        c.pixels = pixels;
        c.age = age;
        c.max_rects = max_rects;
        c.vulkan = vulkan;
        c.interruptible = interruptible;
        c.dmabuf = dmabuf.handle(), c.wait_fd = wait_fd;
        return c;
    }
};

struct FrameInfo {
    std::uint64_t submission_id;
    std::size_t damage_count;
    std::uint64_t damage_pixels;
    bool full, waited, profiled, presented;

    static FrameInfo from_c(const TouchupFrameInfo &c) noexcept {
        return {c.submission_id, c.damage_count,  c.damage_pixels, c.full != 0,
                c.waited != 0,   c.profiled != 0, c.presented != 0};
    }
};

// A Frame for a render to fill, or null for no report.
using FrameRef = Ref<TouchupFrame>;

// The report of a render. Create one and pass it to each render, which overwrites it.
class Frame : public Owner<TouchupFrame, touchup_frame_destroy> {
  public:
    using Owner::Owner;

    static Result<Frame> create() {
        return detail::create<Frame>(touchup_frame_create);
    }

    Result<FrameInfo> info() const {
        return detail::report<FrameInfo, TouchupFrameInfo>(touchup_frame_get_info, handle_);
    }

    // The pixels that the render wrote.
    Result<std::vector<Rect>> damage() const {
        return detail::list<Rect>(touchup_frame_get_damage, handle_);
    }

    // The same, in the memory that `rects` already has.
    Result<> damage(std::vector<Rect> &rects) const {
        return detail::list_into<Rect>(rects, touchup_frame_get_damage, handle_);
    }

    // The pixels that differ from the view's previous frame: the damage to pass on to a display.
    Result<std::vector<Rect>> changes() const {
        return detail::list<Rect>(touchup_frame_get_changes, handle_);
    }

    // The same, in the memory that `rects` already has.
    Result<> changes(std::vector<Rect> &rects) const {
        return detail::list_into<Rect>(rects, touchup_frame_get_changes, handle_);
    }

    Result<FrameMetrics> metrics() const {
        return detail::report<FrameMetrics>(touchup_frame_get_metrics, handle_);
    }

    // Fails unless the render was profiled and waited for. See Renderer::poll_timing.
    Result<OffscreenRenderTiming> timing() const {
        return detail::report<OffscreenRenderTiming>(touchup_frame_get_timing, handle_);
    }
};

} // namespace touchup
