// The device, and what is made from it.

#pragma once

#include <chrono>
#include <optional>

#include "canvas.hpp"
#include "window.hpp"

namespace touchup {

using PipelineInfo = TouchupPipelineInfo;

// A 0 leaves the choice to Touchup.
struct RendererOptions {
    Backend backend = Backend::Auto;
    std::uint32_t threads = 0;
    std::uint64_t initial_buffer_bytes = 0;
    std::uint64_t max_buffer_bytes = 0;
    // The most GPU memory to hold, targets included, or 0 for no limit.
    std::uint64_t memory_budget = 0;
    // Which GPU: an integrated one first, or one with these PCI ids.
    bool low_power = false;
    std::uint32_t vendor_id = 0, device_id = 0;
    PipelineBuild pipeline_build = PipelineBuild::Auto;
    // A folder that keeps compiled pipelines between runs, or empty for none.
    std::string pipeline_cache{};
    // A host's device to borrow.
    std::optional<VulkanDevice> vulkan{};
    // The host memory for prepared chunks past which the least recently painted are evicted.
    std::uint64_t host_cache_budget = 0;
    // The dev_t of the primary or render node of the GPU to open.
    std::uint64_t drm_device = 0;

    TouchupRendererOptions to_c() const noexcept {
        TouchupRendererOptions c = TOUCHUP_RENDERER_OPTIONS_INIT;
        c.backend = detail::number(backend);
        c.threads = threads;
        c.initial_buffer_bytes = initial_buffer_bytes;
        c.max_buffer_bytes = max_buffer_bytes;
        c.memory_budget = memory_budget;
        c.low_power = low_power;
        c.vendor_id = vendor_id;
        c.device_id = device_id;
        c.pipeline_build = detail::number(pipeline_build);
        c.pipeline_cache = pipeline_cache.empty() ? nullptr : pipeline_cache.c_str();
        c.vulkan = vulkan ? &*vulkan : nullptr;
        c.host_cache_budget = host_cache_budget;
        c.drm_device = drm_device;
        return c;
    }
};

struct RendererInfo {
    // Never Auto.
    Backend backend;
    std::uint32_t threads;
    std::string device_name;
    std::uint32_t vendor_id, device_id;
    // The dev_t of its render node, or 0.
    std::uint64_t drm_device;

    static RendererInfo from_c(const TouchupRendererInfo &c) {
        return {Backend(c.backend), c.threads, c.device_name, c.vendor_id, c.device_id, c.drm_device};
    }
};

// One device, with its pipelines and caches. Its canvases and targets may outlive it.
class Renderer : public Owner<TouchupRenderer, touchup_renderer_destroy> {
  public:
    using Owner::Owner;

    static Result<Renderer> create(const RendererOptions &options = {}) {
        TOUCHUP_TRY(detail::check_no_nul(options.pipeline_cache, "pipeline_cache"));
        const auto c = options.to_c();
        return detail::create<Renderer>(touchup_renderer_create, std::uint32_t{TOUCHUP_VERSION}, &c);
    }

    Result<RendererInfo> info() const {
        return detail::report<RendererInfo, TouchupRendererInfo>(touchup_renderer_get_info, handle_);
    }

    Result<FrameMetrics> metrics() const {
        return detail::report<FrameMetrics>(touchup_renderer_get_metrics, handle_);
    }

    Result<PipelineInfo> pipeline_info() const {
        return detail::report<PipelineInfo>(touchup_renderer_get_pipeline_info, handle_);
    }

    // The host memory that prepared chunks take.
    Result<std::uint64_t> host_cache_bytes() const {
        std::uint64_t bytes = 0;
        TOUCHUP_TRY(Result<>(touchup_renderer_get_host_cache_bytes(handle_, &bytes)));
        return bytes;
    }

    // The clock of the timestamps in FrameMetrics.
    Result<std::uint64_t> time_ns() const {
        std::uint64_t now = 0;
        TOUCHUP_TRY(Result<>(touchup_renderer_get_time(handle_, &now)));
        return now;
    }

    Result<Target> target(std::uint32_t width, std::uint32_t height, const TargetOptions &options = {}) const {
        const auto c = options.to_c();
        return detail::create<Target>(touchup_target_create, handle_, width, height, &c);
    }

    // A target whose frames are shown in a window.
    Result<Target> window(const Window &shown_in, std::uint32_t width, std::uint32_t height,
                          const TargetOptions &options = {}) const {
        const auto c_window = shown_in.to_c();
        const auto c = options.to_c();
        return detail::create<Target>(touchup_target_create_window, handle_, &c_window, width, height, &c);
    }

    // An image for `update_vulkan_image`, of zeros until then. Only this renderer can draw it.
    Result<Image> vulkan_image(std::uint32_t width, std::uint32_t height, std::uint32_t vulkan_format,
                               AlphaMode alpha = AlphaMode::Premultiplied) const {
        return detail::create<Image>(touchup_image_create_vulkan, handle_, width, height, vulkan_format,
                                     detail::number(alpha));
    }

    // The same, for pixels in a colour space.
    Result<Image> vulkan_image(std::uint32_t width, std::uint32_t height, std::uint32_t vulkan_format, AlphaMode alpha,
                               const ColorSpace &color_space) const {
        return detail::create<Image>(touchup_image_create_vulkan_in, handle_, width, height, vulkan_format,
                                     detail::number(alpha), color_space.to_c());
    }

    // The same, with all options.
    Result<Image> vulkan_image(std::uint32_t width, std::uint32_t height, const VulkanImageOptions &options) const {
        const auto c = options.to_c();
        return detail::create<Image>(touchup_image_create_vulkan_with, handle_, width, height, &c);
    }

    // Has the GPU copy `region` from a VkImage, which is free again once the submission returned is complete.
    Result<std::uint64_t> update_vulkan_image(const Image &image, const VulkanAccess &access,
                                              Region region = whole_target) const {
        std::uint64_t id = 0;
        TOUCHUP_TRY(Result<>(
            touchup_image_update_vulkan(image.handle(), handle_, region.rects(), region.count(), &access, &id)));
        return id;
    }

    // Has frames sample a VkImage where it is. It differs in `region` from what `image` showed. Destroying `image` ends
    // the loan, so keep it. touchup_image_lend_vulkan gives the other terms.
    Result<std::uint64_t> lend_vulkan_image(const Image &image, const VulkanAccess &access,
                                            Region region = whole_target) const {
        std::uint64_t id = 0;
        TOUCHUP_TRY(
            Result<>(touchup_image_lend_vulkan(image.handle(), handle_, region.rects(), region.count(), &access, &id)));
        return id;
    }

    Result<std::vector<DmabufFormat>> dmabuf_formats() const {
        return detail::list<DmabufFormat>(touchup_renderer_get_dmabuf_formats, handle_);
    }

    // Do it once for each buffer. The descriptors stay the caller's.
    Result<Dmabuf> import_dmabuf(Span<const DmabufPlane> planes, const DmabufLayout &layout) const {
        const auto c = layout.to_c(planes);
        return detail::create<Dmabuf>(touchup_dmabuf_import, handle_, &c);
    }

    Result<Canvas> canvas(std::uint32_t width, std::uint32_t height, const CanvasOptions &options = {}) const {
        const auto c = options.to_c();
        return detail::create<Canvas>(touchup_canvas_create, handle_, width, height, &c);
    }

    // Draws `scene` over `background` into exactly the pixels of `damage`.
    Result<> submit(const Scene &scene, TargetRef into, Region damage = whole_target, Color background = {},
                    FrameRef frame = {}, const RenderOptions &options = {}) const {
        const auto c = options.to_c();
        return touchup_renderer_submit(handle_, scene.handle(), into.handle(), damage.rects(), damage.count(),
                                       background, &c, frame.handle());
    }

    // The same over the pixels that the target holds.
    Result<> submit_over(const Scene &scene, TargetRef into, Region damage = whole_target, FrameRef frame = {},
                         const RenderOptions &options = {}) const {
        const auto c = options.to_c();
        return touchup_renderer_submit_over(handle_, scene.handle(), into.handle(), damage.rects(), damage.count(), &c,
                                            frame.handle());
    }

    // Whether the frame has finished.
    Result<bool> poll(std::uint64_t submission_id) const {
        bool finished = false;
        TOUCHUP_TRY(Result<>(touchup_renderer_poll(handle_, submission_id, &finished)));
        return finished;
    }

    Result<> wait(std::uint64_t submission_id) const {
        return touchup_renderer_wait(handle_, submission_id, TOUCHUP_WAIT_FOREVER);
    }

    // Gives Status::Timeout if the frame takes longer.
    Result<> wait_for(std::uint64_t submission_id, std::chrono::nanoseconds timeout) const {
        return touchup_renderer_wait(handle_, submission_id, nanoseconds(timeout));
    }

    // Stops the renders that are under way on other threads. They give Status::Cancelled.
    // Their damage stays pending.
    Result<> cancel() const {
        return touchup_renderer_cancel(handle_);
    }

    // How long each wait for the GPU inside any other call may take, before that call gives Status::Timeout.
    Result<> set_timeout(std::optional<std::chrono::nanoseconds> timeout) const {
        return touchup_renderer_set_timeout(handle_, timeout ? nanoseconds(*timeout) : TOUCHUP_WAIT_FOREVER);
    }

    // Moves to a new device or to the CPU. Every object stays valid, and a canvas's next render paints it again.
    Result<> recover(Backend backend = Backend::Auto, const std::optional<VulkanDevice> &vulkan = {}) const {
        return touchup_renderer_recover(handle_, detail::number(backend), vulkan ? &*vulkan : nullptr);
    }

    // Loses the device, so that a host can test its recovery.
    Result<> lose_device() const {
        return touchup_renderer_lose_device(handle_);
    }

    // A file descriptor that polls readable once the frame has finished. The caller closes it. Unix only.
    Result<int> completion_fd(std::uint64_t submission_id) const {
        std::int32_t fd = -1;
        TOUCHUP_TRY(Result<>(touchup_renderer_create_completion_fd(handle_, submission_id, &fd)));
        return fd;
    }

    // A sync_file that is signalled once all work so far is complete, which the caller closes. Where the back end has
    // none to give, the call waits and gives -1.
    Result<int> sync_file() const {
        std::int32_t fd = -1;
        TOUCHUP_TRY(Result<>(touchup_renderer_create_sync_file(handle_, &fd)));
        return fd;
    }

    // What a profiled frame cost, or nothing while it is in flight. It never waits.
    Result<std::optional<OffscreenRenderTiming>> poll_timing(std::uint64_t submission_id) const {
        bool ready = false;
        OffscreenRenderTiming timing{};
        TOUCHUP_TRY(Result<>(touchup_renderer_poll_timing(handle_, submission_id, &ready, &timing, sizeof timing)));
        return ready ? std::optional(timing) : std::nullopt;
    }

    // The newest profiled frames, as JSON that Perfetto opens.
    Result<std::string> trace() const {
        const auto bytes = detail::list<char, std::uint8_t>(touchup_renderer_encode_trace, handle_);
        TOUCHUP_TRY(bytes);
        return std::string(bytes->begin(), bytes->end());
    }

    Result<> save_trace(const std::string &file_name) const {
        TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
        return touchup_renderer_save_trace(handle_, file_name.c_str());
    }

    // `name` is one of `route_names()`.
    Result<> set_route(const std::string &name, RouteMode mode) const {
        TOUCHUP_TRY(detail::check_no_nul(name, "name"));
        return touchup_renderer_set_route(handle_, name.c_str(), detail::number(mode));
    }

    Result<RouteMode> route(const std::string &name) const {
        std::uint32_t mode = 0;
        TOUCHUP_TRY(detail::check_no_nul(name, "name"));
        TOUCHUP_TRY(Result<>(touchup_renderer_get_route(handle_, name.c_str(), &mode)));
        return RouteMode(mode);
    }

    // Waits for the frames in flight, and frees all memory but the targets'.
    Result<> trim() const {
        return touchup_renderer_trim(handle_);
    }

  private:
    static std::uint64_t nanoseconds(std::chrono::nanoseconds time) noexcept {
        return time.count() > 0 ? static_cast<std::uint64_t>(time.count()) : 0;
    }
};

} // namespace touchup
