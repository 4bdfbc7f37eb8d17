// Pictures that scenes refer to, and that can change after they are drawn.

#pragma once

#include <optional>

#include "color_space.hpp"
#include "enums.hpp"
#include "handle.hpp"
#include "planes.hpp"
#include "region.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

using ImageInfo = TouchupImageInfo;

// How the host's pixels lie in memory.
struct ImageLayout {
    PixelFormat format = PixelFormat::Rgba8;
    AlphaMode alpha = AlphaMode::Straight;
    // The bytes from one row to the next, or 0 for rows without padding.
    std::size_t stride = 0;
    ColorSpace color_space{};

    TouchupImageData to_c(Bytes pixels) const noexcept {
        TouchupImageData c = TOUCHUP_IMAGE_DATA_INIT;
        c.pixels = pixels.data(), c.length = pixels.size(), c.stride = stride;
        c.format = detail::number(format);
        c.alpha = detail::number(alpha);
        c.color_space = color_space.to_c();
        return c;
    }
};

struct ImageOptions {
    Sampling sampling = Sampling::Bilinear;
    float opacity = 1;
    Transform transform{};
    // The part of the image that is drawn, in its pixels.
    std::optional<Bounds> source{};
    // Multiplies the image's colours.
    Color tint = Color::white();
    BlendMode blend = BlendMode::Normal;

    // It points into these options.
    TouchupImageOptions to_c() const noexcept {
        TouchupImageOptions c = TOUCHUP_IMAGE_OPTIONS_INIT;
        c.sampling = detail::number(sampling);
        c.opacity = opacity;
        c.transform = detail::meant(transform);
        c.source = source ? &*source : nullptr;
        c.tint = tint;
        c.blend = detail::number(blend);
        return c;
    }
};

// A width for each side of a rectangle.
struct Insets : TouchupInsets {
    constexpr Insets(double all = 0) noexcept : TouchupInsets{all, all, all, all} {}
    constexpr Insets(double on_left, double on_top, double on_right, double on_bottom) noexcept
        : TouchupInsets{on_left, on_top, on_right, on_bottom} {}
    constexpr Insets(TouchupInsets insets) noexcept : TouchupInsets(insets) {}
};

// Called once a lent buffer is free. touchup_image_create_from_buffer says when.
struct OnRelease {
    TouchupReleaseCallback callback = nullptr;
    void *user_data = nullptr;
};

// A picture. It needs no renderer, and an update shows wherever it is drawn.
class Image : public Owner<TouchupImage, touchup_image_destroy> {
  public:
    using Owner::Owner;

    // Copies the pixels, top row first.
    static Result<Image> create(std::uint32_t width, std::uint32_t height, Bytes pixels,
                                const ImageLayout &layout = {}) {
        const auto c = layout.to_c(pixels);
        return detail::create<Image>(touchup_image_create, width, height, &c);
    }

    // Reads the pixels in place. They must last until they are released.
    static Result<Image> from_buffer(std::uint32_t width, std::uint32_t height, Bytes pixels,
                                     const ImageLayout &layout = {}, OnRelease release = {}) {
        const auto c = layout.to_c(pixels);
        return detail::create<Image>(touchup_image_create_from_buffer, width, height, &c, release.callback,
                                     release.user_data);
    }

    // Copies YUV or RGB565.
    static Result<Image> from_planes(std::uint32_t width, std::uint32_t height, Span<const Plane> planes,
                                     const PlanarLayout &layout = {}) {
        const auto c = layout.to_c(planes);
        return detail::create<Image>(touchup_image_create_from_planes, width, height, &c);
    }

    // Decodes a PNG, JPEG, GIF, WebP or BMP file.
    static Result<Image> from_encoded(Bytes bytes) {
        return detail::create<Image>(touchup_image_create_from_encoded, bytes.data(), bytes.size());
    }

    // Reads what `to_bytes` wrote. The bytes may be untrusted.
    static Result<Image> from_bytes(Bytes bytes) {
        return detail::create<Image>(touchup_image_create_from_bytes, bytes.data(), bytes.size());
    }

    // Its pixels as they are now, in the format of scenes.
    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::list<std::uint8_t>(touchup_image_encode, handle_);
    }

    Result<ImageInfo> info() const {
        return detail::report<ImageInfo>(touchup_image_get_info, handle_);
    }

    // Replaces every pixel.
    Result<> update(Bytes pixels, const ImageLayout &layout = {}) {
        const auto c = layout.to_c(pixels);
        return touchup_image_update(handle_, nullptr, &c);
    }

    // Replaces a rectangle, at whose corner `pixels` starts.
    Result<> update_rect(Rect rect, Bytes pixels, const ImageLayout &layout = {}) {
        const auto c = layout.to_c(pixels);
        return touchup_image_update(handle_, &rect, &c);
    }

    // Copies a region of a whole picture, as one update.
    Result<> update_rects(Region region, Bytes pixels, const ImageLayout &layout = {}) {
        const auto c = layout.to_c(pixels);
        return touchup_image_update_rects(handle_, region.rects(), region.count(), &c);
    }

    // The same from YUV or RGB565.
    Result<> update_planes(Span<const Plane> planes, const PlanarLayout &layout = {}, Region region = whole_target) {
        const auto c = layout.to_c(planes);
        return touchup_image_update_planes(handle_, region.rects(), region.count(), &c);
    }

    // Reads these pixels in place from now on. They differ from the picture so far in `damage`.
    Result<> set_buffer(Bytes pixels, const ImageLayout &layout = {}, Region damage = whole_target,
                        OnRelease release = {}) {
        const auto c = layout.to_c(pixels);
        return touchup_image_set_buffer(handle_, &c, damage.rects(), damage.count(), release.callback,
                                        release.user_data);
    }

    // Says that the host has written to this part of the buffer.
    Result<> invalidate(Region region = whole_target) {
        return touchup_image_invalidate(handle_, region.rects(), region.count());
    }

    // Copies the buffer's pixels, and releases it. It also ends the loan of a VkImage.
    Result<> release_buffer() {
        return touchup_image_release_buffer(handle_);
    }

    // Where its alpha counts as full, so that nothing under it is painted.
    Result<> set_opaque_region(Region region) {
        return touchup_image_set_opaque_region(handle_, region.rects(), region.count());
    }
};

} // namespace touchup
