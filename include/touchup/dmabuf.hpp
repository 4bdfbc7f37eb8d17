// Linux's dma-bufs. These take DRM's formats and modifiers as they are, and need none of its headers.

#pragma once

#include "image.hpp"

namespace touchup {

using DmabufFormat = TouchupDmabufFormat;
using DmabufPlane = TouchupDmabufPlane;

// What the planes of a dma-buf hold.
struct DmabufLayout {
    std::uint32_t width = 0, height = 0;
    // DRM's code of four characters.
    std::uint32_t format = 0;
    // By default DRM_FORMAT_MOD_LINEAR.
    std::uint64_t modifier = 0;

    TouchupDmabufLayout to_c(Span<const DmabufPlane> planes) const noexcept {
        TouchupDmabufLayout c = TOUCHUP_DMABUF_LAYOUT_INIT;
        c.planes = planes.data(), c.plane_count = planes.size();
        c.width = width, c.height = height;
        c.format = format, c.modifier = modifier;
        return c;
    }
};

struct DmabufImageOptions {
    // A sync_file to wait for, which stays the caller's, or -1 for the buffer's implicit fences.
    int wait_fd = -1;
    YuvMatrix matrix = YuvMatrix::Bt709;
    YuvRange range = YuvRange::Limited;
    ChromaSiting siting = ChromaSiting::Left;
    ColorSpace color_space{};

    TouchupDmabufImageOptions to_c() const noexcept {
        TouchupDmabufImageOptions c = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
        c.wait_fd = wait_fd;
        c.matrix = detail::number(matrix);
        c.range = detail::number(range);
        c.siting = detail::number(siting);
        c.color_space = color_space.to_c();
        return c;
    }
};

// A client's buffer or an output's, from Renderer::import_dmabuf.
class Dmabuf : public Owner<TouchupDmabuf, touchup_dmabuf_destroy> {
  public:
    using Owner::Owner;

    // A copy of its pixels. On the GPU they stay there, and only this buffer's renderer can draw them.
    Result<Image> to_image(const DmabufImageOptions &options = {}) const {
        const auto c = options.to_c();
        return detail::create<Image>(touchup_image_create_from_dmabuf, handle_, &c);
    }

    // Copies `region` into an image from `to_image` of any buffer of this size and format.
    Result<> update_image(const Image &image, Region region = whole_target,
                          const DmabufImageOptions &options = {}) const {
        const auto c = options.to_c();
        return touchup_image_update_dmabuf(image.handle(), handle_, region.rects(), region.count(), &c);
    }
};

} // namespace touchup
