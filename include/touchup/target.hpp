// Targets, and reading their pixels.

#pragma once

#include "color_space.hpp"
#include "color_transform.hpp"
#include "enums.hpp"
#include "handle.hpp"
#include "image.hpp"
#include "region.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

// The host's memory for a whole target, top row first. A stride of 0 means 4 * width.
struct Pixels : TouchupPixels {
    constexpr Pixels() noexcept : TouchupPixels{nullptr, 0, 0} {}
    constexpr Pixels(void *first, std::size_t bytes, std::size_t row_bytes = 0) noexcept
        : TouchupPixels{first, bytes, row_bytes} {}

    // From an array of bytes, of pixels or of rows.
    template <class Container, class Element = detail::ElementOf<Container>,
              std::enable_if_t<std::is_trivially_copyable_v<Element> && !std::is_const_v<Element>, int> = 0>
    constexpr Pixels(Container &memory, std::size_t row_bytes = 0) noexcept
        : Pixels(static_cast<void *>(std::data(memory)), std::size(memory) * sizeof(Element), row_bytes) {}
};

struct TargetOptions {
    TargetKind kind = TargetKind::Offscreen;
    PixelFormat format = PixelFormat::Rgba8;
    AlphaMode alpha = AlphaMode::Premultiplied;
    OutputTransform transform = OutputTransform::Normal;
    // For the Vulkan kinds, a VkFormat in place of `format`: by default R8G8B8A8_UNORM.
    std::uint32_t vulkan_format = 37;
    ColorSpace color_space{};
    BlendSpace blend_space = BlendSpace::Srgb;
    // For the Vulkan kinds, the VkImageUsageFlags that all the images have.
    std::uint32_t vulkan_usage = 0;

    TouchupTargetOptions to_c() const noexcept {
        TouchupTargetOptions c = TOUCHUP_TARGET_OPTIONS_INIT;
        c.kind = detail::number(kind);
        c.format = detail::number(format);
        c.alpha = detail::number(alpha);
        c.transform = detail::number(transform);
        c.vulkan_format = vulkan_format, c.vulkan_usage = vulkan_usage;
        c.color_space = color_space.to_c(), c.blend_space = detail::number(blend_space);
        return c;
    }
};

struct TargetInfo {
    std::uint32_t width, height;
    TargetKind kind;
    PixelFormat format;
    AlphaMode alpha;
    OutputTransform transform;
    // 0 until a frame has written the target.
    std::uint64_t last_submission_id;
    ColorSpace color_space;
    BlendSpace blend_space;

    static TargetInfo from_c(const TouchupTargetInfo &c) noexcept {
        return {c.width,
                c.height,
                TargetKind(c.kind),
                PixelFormat(c.format),
                AlphaMode(c.alpha),
                OutputTransform(c.transform),
                c.last_submission_id,
                ColorSpace::from_c(c.color_space),
                BlendSpace(c.blend_space)};
    }
};

using Export = TouchupExport;
using ExportedSemaphores = TouchupExportedSemaphores;

// A target that something else owns: a Target, or a canvas.
class TargetRef : public Ref<TouchupTarget> {
  public:
    using Ref::Ref;

    Result<TargetInfo> info() const {
        return detail::report<TargetInfo, TouchupTargetInfo>(touchup_target_get_info, handle_);
    }

    // Makes the next canvas render into it repaint these pixels.
    Result<> invalidate(Region region = whole_target) const {
        return touchup_target_invalidate(handle_, region.rects(), region.count());
    }

    // Copies `region`, each pixel to its own place, and leaves the rest of `pixels` alone.
    Result<> read(Pixels pixels, Region region = whole_target) const {
        return touchup_target_read(handle_, region.rects(), region.count(), pixels);
    }

    // All of it, with 4 * width bytes to a row.
    Result<std::vector<std::uint8_t>> read() const {
        const auto size = info();
        TOUCHUP_TRY(size);
        std::vector<std::uint8_t> bytes(std::size_t{4} * size->width * size->height);
        TOUCHUP_TRY(read(bytes));
        return bytes;
    }

    // Copies what frames after the submission id `since` wrote. Pass 0 at first, and then the last result.
    Result<std::uint64_t> read_changes(std::uint64_t since, Pixels pixels) const {
        TOUCHUP_TRY(Result<>(touchup_target_read_changes(handle_, since, pixels, &since)));
        return since;
    }

    // What frames after the submission id `since` wrote.
    Result<std::vector<Rect>> damage(std::uint64_t since) const {
        return detail::list<Rect>(touchup_target_get_damage, handle_, since);
    }

    // A copy of its pixels. On the GPU they stay there, and only this target's renderer can draw them.
    Result<Image> to_image() const {
        return detail::create<Image>(touchup_target_create_image, handle_);
    }

    // Copies what has changed into an image from `to_image`.
    Result<> update_image(const Image &image) const {
        return touchup_target_update_image(handle_, image.handle());
    }

    // After either of these, a canvas's next render repaints all of the target, and so must the next submit.
    Result<> set_color_transform(const ColorTransform &transform) const {
        const auto c = transform.to_c();
        TOUCHUP_TRY(c);
        return touchup_target_set_color_transform(handle_, &*c);
    }

    Result<> clear_color_transform() const {
        return touchup_target_set_color_transform(handle_, nullptr);
    }

    // Follows a window to a new size in pixels.
    Result<> resize_window(std::uint32_t width, std::uint32_t height) const {
        return touchup_target_resize_window(handle_, width, height);
    }

    Result<> set_present_mode(PresentMode mode) const {
        return touchup_target_set_present_mode(handle_, detail::number(mode));
    }

    // The memory of an exported target. The caller imports its file descriptor or closes it.
    Result<Export> export_memory() const {
        return detail::report<Export>(touchup_target_export, handle_);
    }

    // The semaphores of an exported target. The caller imports each file descriptor or closes it.
    Result<ExportedSemaphores> export_semaphores() const {
        return detail::report<ExportedSemaphores>(touchup_target_export_semaphores, handle_);
    }

    // Signals `ready`, for OpenGL to wait on. Renders are refused until take_back.
    Result<> hand_over() const {
        return touchup_target_hand_over(handle_);
    }

    // Has the GPU wait for `done`, which OpenGL must have signalled and flushed.
    Result<> take_back() const {
        return touchup_target_take_back(handle_);
    }

    Result<std::vector<std::uint8_t>> encode_png() const {
        return detail::list<std::uint8_t>(touchup_target_encode_png, handle_);
    }

    Result<> save_png(const std::string &file_name) const {
        TOUCHUP_TRY(detail::check_no_nul(file_name, "file_name"));
        return touchup_target_save_png(handle_, file_name.c_str());
    }
};

// Pixels to render into, from Renderer::target.
class Target : public Owner<TouchupTarget, touchup_target_destroy, TargetRef> {
  public:
    using Owner::Owner;
};

} // namespace touchup
