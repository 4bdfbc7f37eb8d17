// Clients' buffers in shared memory.

#include <drm_fourcc.h>
#include <wlr/types/wlr_shm.h>

#include "compositor.h"

static const struct format {
    uint32_t with_alpha, opaque;
    TouchupPixelFormat layout;
} formats[] = {
    {DRM_FORMAT_ARGB8888, DRM_FORMAT_XRGB8888, TOUCHUP_PIXEL_FORMAT_BGRA8},
    {DRM_FORMAT_ABGR8888, DRM_FORMAT_XBGR8888, TOUCHUP_PIXEL_FORMAT_RGBA8},
    {DRM_FORMAT_ARGB2101010, DRM_FORMAT_XRGB2101010, TOUCHUP_PIXEL_FORMAT_BGR10A2},
    {DRM_FORMAT_ABGR2101010, DRM_FORMAT_XBGR2101010, TOUCHUP_PIXEL_FORMAT_RGB10A2},
    {DRM_FORMAT_ABGR16161616, DRM_FORMAT_XBGR16161616, TOUCHUP_PIXEL_FORMAT_RGBA16},
    {DRM_FORMAT_ABGR16161616F, DRM_FORMAT_XBGR16161616F, TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT},
};

// wlroots takes no YUV through wl_shm, so video comes as dma-bufs.
void shm_advertise(struct wl_display *display) {
    uint32_t codes[1 + 2 * COUNT(formats)] = {DRM_FORMAT_RGB565};
    size_t count = 1;
    for (size_t i = 0; i < COUNT(formats); i++) {
        codes[count++] = formats[i].with_alpha;
        codes[count++] = formats[i].opaque;
    }
    wlr_shm_create(display, 1, codes, count);
}

static TouchupImageData describe(TouchupPlane rows, uint32_t code) {
    // wlroots has refused any format that was not advertised.
    const struct format *format = formats;
    while (code != format->with_alpha && code != format->opaque) format++;

    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = rows.data;
    data.length = rows.length;
    data.stride = rows.stride;
    data.format = format->layout;
    data.alpha = code == format->opaque ? TOUCHUP_ALPHA_MODE_OPAQUE : TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    // Touchup would take half floats for linear light, but to Wayland they are encoded as the others are.
    data.color_space.transfer = TOUCHUP_TRANSFER_SRGB;
    return data;
}

// A copy lets the client have its buffer back at once, and lets a window fade out after its client has gone.
bool shm_copy(struct wlr_buffer *buffer, const TouchupRect *damage, size_t count, TouchupImage *image) {
    void *pixels;
    uint32_t code;
    size_t stride;
    if (!wlr_buffer_begin_data_ptr_access(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ, &pixels, &code, &stride))
        return false;
    const TouchupPlane rows = {pixels, stride * buffer->height, stride};

    TouchupStatus status;
    if (code == DRM_FORMAT_RGB565) {
        TouchupPlanarData data = TOUCHUP_PLANAR_DATA_INIT;
        data.format = TOUCHUP_PLANAR_FORMAT_RGB565;
        data.planes = &rows;
        data.plane_count = 1;
        status = image->id ? touchup_image_update_planes(*image, damage, count, &data)
                           : touchup_image_create_from_planes(buffer->width, buffer->height, &data, image);
    } else {
        const TouchupImageData data = describe(rows, code);
        status = image->id ? touchup_image_update_rects(*image, damage, count, &data)
                           : touchup_image_create(buffer->width, buffer->height, &data, image);
    }
    wlr_buffer_end_data_ptr_access(buffer);
    return succeeds(status);
}
