// Reads a texture's pixels back, as for a screenshot.

#include <string.h>

#include "internal.h"

static bool copy_rows(struct buffer *buffer, struct wlr_box box, TouchupPixels to) {
    if (!buffer_open(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ)) return false;
    size_t bytes = buffer->format->bytes, stride = buffer->pixels.stride;
    const char *from = (const char *)buffer->pixels.data + box.y * stride + box.x * bytes;
    for (int y = 0; y < box.height; y++) memmove((char *)to.data + y * to.stride, from + y * stride, box.width * bytes);
    buffer_close(buffer);
    return true;
}

static bool paint_rows(struct texture *texture, struct wlr_box box, const struct format *format, TouchupPixels to) {
    struct renderer *renderer = texture->buffer->renderer;
    struct target_key key = {box.width, box.height, format, TOUCHUP_TARGET_KIND_HOST_MEMORY, NULL};
    if (!target_select(renderer, &renderer->reader, key) || !texture_open(texture)) return false;
    struct draw draw = {
        .texture = texture,
        .source = {box.x, box.y, box.width, box.height},
        .box = {0, 0, box.width, box.height},
        .alpha = 1,
    };
    pixman_region32_init_rect(&draw.region, 0, 0, box.width, box.height);
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.pixels = to;
    bool ok =
        draw_record(renderer, &draw) && renderer_paint(renderer, renderer->reader->handle, &draw.region, &options);
    touchup_scene_clear(renderer->scene);
    pixman_region32_fini(&draw.region);
    buffer_close(texture->buffer);
    return ok;
}

bool texture_read(struct texture *texture, const struct wlr_texture_read_pixels_options *options) {
    const struct format *format = format_find(options->format);
    if (!format) return false;
    bool is_alike = format == texture->buffer->format && !texture->buffer->dmabuf.id;
    if (format->is_converted && !is_alike) return FAIL("pixels cannot be read as the format 0x%08x", format->drm);
    struct wlr_box box;
    wlr_texture_read_pixels_options_get_src_box(options, &texture->base, &box);
    if (box.x < 0 || box.y < 0 || box.width > (int)texture->base.width - box.x ||
        box.height > (int)texture->base.height - box.y)
        return FAIL("the box to read is not inside the texture");
    size_t stride = options->stride, left = (size_t)options->dst_x * format->bytes;
    size_t row = (size_t)box.width * format->bytes;
    if (!options->data || stride < left + row) return FAIL("the rows to read into are missing or too short");
    TouchupPixels to = {(char *)options->data + options->dst_y * stride + left, stride * (box.height - 1) + row,
                        stride};
    return is_alike ? copy_rows(texture->buffer, box, to) : paint_rows(texture, box, format, to);
}
