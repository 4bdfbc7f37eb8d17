// Pictures that scenes refer to, and that can change after they are drawn.

#pragma once

#include "enums.hpp"
#include "handle.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

using ImageInfo = TouchupImageInfo;

// How the host's pixels lie in memory.
struct ImageLayout {
    PixelFormat format = PixelFormat::Rgba8;
    AlphaMode alpha = AlphaMode::Straight;
    // The bytes from one row to the next, or 0 for 4 * width.
    std::size_t stride = 0;

    TouchupImageData to_c(Bytes pixels) const noexcept {
        TouchupImageData c = TOUCHUP_IMAGE_DATA_INIT;
        c.pixels = pixels.data(), c.length = pixels.size(), c.stride = stride;
        c.format = detail::number(format);
        c.alpha = detail::number(alpha);
        return c;
    }
};

struct ImageOptions {
    Sampling sampling = Sampling::Bilinear;
    float opacity = 1;
    Transform transform{};

    TouchupImageOptions to_c() const noexcept {
        TouchupImageOptions c = TOUCHUP_IMAGE_OPTIONS_INIT;
        c.sampling = detail::number(sampling);
        c.opacity = opacity;
        c.transform = detail::meant(transform);
        return c;
    }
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

    // Decodes a PNG, JPEG, GIF or WebP file.
    static Result<Image> from_encoded(Bytes bytes) {
        return detail::create<Image>(touchup_image_create_from_encoded, bytes.data(), bytes.size());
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
};

} // namespace touchup
