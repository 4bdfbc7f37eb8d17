// Reaches a wlr_buffer's pixels, through a pointer or as a dma-buf.

#include <wlr/interfaces/wlr_buffer.h>

#include "internal.h"

static void handle_destroy(struct wlr_addon *addon) {
    struct buffer *buffer = wl_container_of(addon, buffer, addon);
    buffer_destroy(buffer);
}

static const struct wlr_addon_interface addon_impl = {.name = "touchup_buffer", .destroy = handle_destroy};

void buffer_destroy(struct buffer *buffer) {
    // Unlocking a texture's buffer may destroy that, which must not come back here.
    wlr_addon_finish(&buffer->addon);
    wl_list_remove(&buffer->link);
    struct texture *texture, *next;
    wl_list_for_each_safe(texture, next, &buffer->textures, link) texture_orphan(texture);
    original_forget(buffer);
    target_release(buffer->target);
    if (buffer->dmabuf.id) touchup_dmabuf_destroy(buffer->dmabuf);
    free(buffer);
}

// A buffer that the compositor has open would make wlroots abort.
static bool begin_access(struct wlr_buffer *base, uint32_t flags, TouchupPixels *pixels, uint32_t *drm) {
    return !base->accessing_data_ptr &&
           wlr_buffer_begin_data_ptr_access(base, flags, &pixels->data, drm, &pixels->stride);
}

static bool import_dmabuf(struct buffer *buffer, const struct wlr_dmabuf_attributes *dmabuf) {
    if (dmabuf->n_planes < 1 || dmabuf->n_planes > WLR_DMABUF_MAX_PLANES)
        return FAIL("a dma-buf has %d planes", dmabuf->n_planes);
    TouchupDmabufPlane planes[WLR_DMABUF_MAX_PLANES];
    for (int i = 0; i < dmabuf->n_planes; i++)
        planes[i] = (TouchupDmabufPlane){.fd = dmabuf->fd[i], .offset = dmabuf->offset[i], .stride = dmabuf->stride[i]};
    TouchupDmabufLayout layout = TOUCHUP_DMABUF_LAYOUT_INIT;
    layout.planes = planes;
    layout.plane_count = dmabuf->n_planes;
    layout.modifier = dmabuf->modifier;
    layout.width = dmabuf->width;
    layout.height = dmabuf->height;
    layout.format = dmabuf->format;
    return succeeded(buffer->renderer, touchup_dmabuf_import(buffer->renderer->handle, &layout, &buffer->dmabuf));
}

// A dumb buffer is also a dma-buf, but its pointer is the shorter way.
static bool describe(struct buffer *buffer) {
    uint32_t drm;
    if (begin_access(buffer->base, WLR_BUFFER_DATA_PTR_ACCESS_READ, &buffer->pixels, &drm)) {
        wlr_buffer_end_data_ptr_access(buffer->base);
        buffer->format = format_find(drm);
        return buffer->format && (buffer->format->bytes || FAIL("only a dma-buf can have the format 0x%08x", drm));
    }
    struct wlr_dmabuf_attributes dmabuf;
    if (!wlr_buffer_get_dmabuf(buffer->base, &dmabuf)) return FAIL("a buffer gives neither a pointer nor a dma-buf");
    buffer->format = format_find(dmabuf.format);
    return buffer->format && import_dmabuf(buffer, &dmabuf);
}

struct buffer *buffer_get(struct renderer *renderer, struct wlr_buffer *base) {
    struct buffer *buffer;
    struct wlr_addon *addon = wlr_addon_find(&base->addons, renderer, &addon_impl);
    if (addon) return wl_container_of(addon, buffer, addon);
    if (base->width < 1 || base->height < 1) {
        (void)FAIL("a buffer has %d x %d pixels", base->width, base->height);
        return NULL;
    }
    buffer = allocate(sizeof *buffer);
    if (!buffer) return NULL;
    buffer->renderer = renderer;
    buffer->base = base;
    if (!describe(buffer)) {
        free(buffer);
        return NULL;
    }
    wl_list_init(&buffer->textures);
    wl_list_insert(&renderer->buffers, &buffer->link);
    wlr_addon_init(&buffer->addon, &base->addons, renderer, &addon_impl);
    return buffer;
}

bool buffer_open(struct buffer *buffer, uint32_t flags) {
    if (!buffer->dmabuf.id && !buffer->opened) {
        uint32_t drm;
        if (!begin_access(buffer->base, flags, &buffer->pixels, &drm))
            return FAIL("a buffer refuses access to its pixels, or is already open");
        size_t row = (size_t)buffer->base->width * buffer->format->bytes;
        if (drm != buffer->format->drm || buffer->pixels.stride < row) {
            wlr_buffer_end_data_ptr_access(buffer->base);
            return FAIL("a buffer has changed its format, or its stride is shorter than a row");
        }
        buffer->pixels.length = buffer->pixels.stride * (buffer->base->height - 1) + row;
    }
    buffer->opened++;
    return true;
}

void buffer_close(struct buffer *buffer) {
    if (!--buffer->opened && !buffer->dmabuf.id) wlr_buffer_end_data_ptr_access(buffer->base);
}

static TouchupImageData image_data(const struct buffer *buffer) {
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = buffer->pixels.data;
    data.length = buffer->pixels.length;
    data.stride = buffer->pixels.stride;
    data.format = buffer->format->pixel;
    data.alpha = format_alpha(buffer->format);
    data.color_space = SRGB;
    return data;
}

static TouchupStatus copy(const struct buffer *buffer, TouchupImage *image, const TouchupRect *rects, size_t count) {
    uint32_t width = buffer->base->width, height = buffer->base->height;
    if (buffer->dmabuf.id) {
        TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
        options.color_space = SRGB;
        // No protocol of wlroots 0.18 describes YUV. These are what its Vulkan renderer assumes.
        options.matrix = TOUCHUP_YUV_MATRIX_BT601;
        options.siting = TOUCHUP_CHROMA_SITING_CENTER;
        return image->id ? touchup_image_update_dmabuf(*image, buffer->dmabuf, rects, count, &options)
                         : touchup_image_create_from_dmabuf(buffer->dmabuf, &options, image);
    }
    if (buffer->format->is_converted) {
        TouchupPlane plane = {buffer->pixels.data, buffer->pixels.length, buffer->pixels.stride};
        TouchupPlanarData data = TOUCHUP_PLANAR_DATA_INIT;
        data.planes = &plane;
        data.plane_count = 1;
        data.format = TOUCHUP_PLANAR_FORMAT_RGB565;
        return image->id ? touchup_image_update_planes(*image, rects, count, &data)
                         : touchup_image_create_from_planes(width, height, &data, image);
    }
    TouchupImageData data = image_data(buffer);
    return image->id ? touchup_image_update_rects(*image, rects, count, &data)
                     : touchup_image_create(width, height, &data, image);
}

bool buffer_copy(struct buffer *buffer, TouchupImage *image, const pixman_region32_t *changes) {
    size_t count;
    const TouchupRect *rects = rects_of(changes, &count);
    return (image->id && !count) || succeeded(buffer->renderer, copy(buffer, image, rects, count));
}

// Even without changes, since the address may be new: a client can resize its pool.
bool buffer_lend(struct buffer *buffer, TouchupImage *image, const pixman_region32_t *changes) {
    size_t count;
    const TouchupRect *rects = rects_of(changes, &count);
    TouchupImageData data = image_data(buffer);
    uint32_t width = buffer->base->width, height = buffer->base->height;
    return succeeded(buffer->renderer, image->id
                                           ? touchup_image_set_buffer(*image, &data, rects, count, NULL, NULL)
                                           : touchup_image_create_from_buffer(width, height, &data, NULL, NULL, image));
}
