// DRM's pixel formats in Touchup's terms, and the sets that the renderer advertises.

#include <drm_fourcc.h>

#include "internal.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "DRM's words are little-endian, and Touchup's are the machine's"
#endif

static const struct format formats[] = {
    {DRM_FORMAT_ARGB8888, TOUCHUP_PIXEL_FORMAT_BGRA8, .bytes = 4},
    {DRM_FORMAT_XRGB8888, TOUCHUP_PIXEL_FORMAT_BGRA8, .bytes = 4, .is_opaque = true},
    {DRM_FORMAT_ABGR8888, TOUCHUP_PIXEL_FORMAT_RGBA8, .bytes = 4},
    {DRM_FORMAT_XBGR8888, TOUCHUP_PIXEL_FORMAT_RGBA8, .bytes = 4, .is_opaque = true},
    {DRM_FORMAT_ARGB2101010, TOUCHUP_PIXEL_FORMAT_BGR10A2, .bytes = 4},
    {DRM_FORMAT_XRGB2101010, TOUCHUP_PIXEL_FORMAT_BGR10A2, .bytes = 4, .is_opaque = true},
    {DRM_FORMAT_ABGR2101010, TOUCHUP_PIXEL_FORMAT_RGB10A2, .bytes = 4},
    {DRM_FORMAT_XBGR2101010, TOUCHUP_PIXEL_FORMAT_RGB10A2, .bytes = 4, .is_opaque = true},
    {DRM_FORMAT_ABGR16161616, TOUCHUP_PIXEL_FORMAT_RGBA16, .bytes = 8},
    {DRM_FORMAT_XBGR16161616, TOUCHUP_PIXEL_FORMAT_RGBA16, .bytes = 8, .is_opaque = true},
    {DRM_FORMAT_ABGR16161616F, TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT, .bytes = 8},
    {DRM_FORMAT_XBGR16161616F, TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT, .bytes = 8, .is_opaque = true},
    {DRM_FORMAT_RGB565, .bytes = 2, .is_opaque = true, .is_converted = true},
    {DRM_FORMAT_NV12, .is_opaque = true, .is_converted = true},
    {DRM_FORMAT_P010, .is_opaque = true, .is_converted = true},
    {DRM_FORMAT_YUV420, .is_opaque = true, .is_converted = true},
};

#define FOR_EACH(format) for (const struct format *format = formats; format < *(&formats + 1); format++)

static const struct format *look_up(uint32_t drm) {
    FOR_EACH(format) {
        if (format->drm == drm) return format;
    }
    return NULL;
}

const struct format *format_find(uint32_t drm) {
    const struct format *format = look_up(drm);
    if (!format) (void)FAIL("the DRM format 0x%08x is not supported", drm);
    return format;
}

uint32_t format_alpha(const struct format *format) {
    return format->is_opaque ? TOUCHUP_ALPHA_MODE_OPAQUE : TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
}

bool format_has_8_bits(const struct format *format) {
    return !format->is_converted &&
           (format->pixel == TOUCHUP_PIXEL_FORMAT_BGRA8 || format->pixel == TOUCHUP_PIXEL_FORMAT_RGBA8);
}

static bool add_linear(struct wlr_drm_format_set *set, uint32_t drm) {
    return wlr_drm_format_set_add(set, drm, DRM_FORMAT_MOD_INVALID) &&
           wlr_drm_format_set_add(set, drm, DRM_FORMAT_MOD_LINEAR);
}

static bool list_dmabufs(struct renderer *renderer, bool is_painted) {
    size_t count;
    if (!succeeded(renderer, touchup_renderer_get_dmabuf_formats(renderer->handle, NULL, 0, &count))) return false;
    TouchupDmabufFormat *list = allocate((count + 1) * sizeof *list);
    bool ok = list && succeeded(renderer, touchup_renderer_get_dmabuf_formats(renderer->handle, list, count, &count));
    for (size_t i = 0; ok && i < count; i++) {
        if (!look_up(list[i].format)) continue;
        ok = wlr_drm_format_set_add(&renderer->dmabuf_formats, list[i].format, list[i].modifier);
        if (ok && is_painted && list[i].renderable)
            ok = wlr_drm_format_set_add(&renderer->render_formats, list[i].format, list[i].modifier);
    }
    free(list);
    return ok;
}

bool formats_list(struct renderer *renderer, bool prefers_dmabufs) {
    bool ok = list_dmabufs(renderer, prefers_dmabufs);
    bool paints_dmabufs = renderer->render_formats.len > 0;
    if (paints_dmabufs) renderer->base.render_buffer_caps |= WLR_BUFFER_CAP_DMABUF;
    FOR_EACH(format) {
        if (format->bytes) ok = ok && add_linear(&renderer->memory_formats, format->drm);
        if (!paints_dmabufs && !format->is_converted) ok = ok && add_linear(&renderer->render_formats, format->drm);
    }
    return ok || FAIL("cannot list the formats");
}
