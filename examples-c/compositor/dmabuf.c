// Clients' buffers from linux-dmabuf.

#include <sys/stat.h>
#include <wlr/types/wlr_linux_dmabuf_v1.h>
#include <xf86drm.h>

#include "compositor.h"

// A client cycles through a few buffers, so each is imported once, and the import ends with it.
struct import {
    struct wlr_addon addon;
    TouchupDmabuf dmabuf;
};

static void destroy_import(struct wlr_addon *addon) {
    struct import *import = wl_container_of(addon, import, addon);
    TRY(touchup_dmabuf_destroy(import->dmabuf));
    wlr_addon_finish(addon);
    free(import);
}

static const struct wlr_addon_interface import_interface = {"touchup_dmabuf", destroy_import};

static bool import_planes(const struct wlr_dmabuf_attributes *attributes, TouchupDmabuf *dmabuf) {
    TouchupDmabufPlane planes[WLR_DMABUF_MAX_PLANES];
    for (int i = 0; i < attributes->n_planes; i++)
        planes[i] = (TouchupDmabufPlane){attributes->fd[i], attributes->offset[i], attributes->stride[i]};
    TouchupDmabufLayout layout = TOUCHUP_DMABUF_LAYOUT_INIT;
    layout.planes = planes;
    layout.plane_count = attributes->n_planes;
    layout.width = attributes->width;
    layout.height = attributes->height;
    layout.format = attributes->format;
    layout.modifier = attributes->modifier;
    return succeeds(touchup_dmabuf_import(renderer, &layout, dmabuf));
}

static struct import *find_or_import(struct wlr_buffer *buffer) {
    struct import *import;
    struct wlr_addon *addon = wlr_addon_find(&buffer->addons, &renderer, &import_interface);
    if (addon) return wl_container_of(addon, import, addon);

    struct wlr_dmabuf_attributes attributes;
    TouchupDmabuf dmabuf;
    if (!wlr_buffer_get_dmabuf(buffer, &attributes) || !import_planes(&attributes, &dmabuf)) return NULL;
    import = allocate(sizeof *import);
    import->dmabuf = dmabuf;
    wlr_addon_init(&import->addon, &buffer->addons, &renderer, &import_interface);
    return import;
}

// The copy waits for the client's fences, and leaves one on the buffer. So the client can have that back at once.
bool dmabuf_copy(struct wlr_buffer *buffer, const TouchupRect *damage, size_t count, TouchupImage *image) {
    const struct import *import = find_or_import(buffer);
    if (!import) return false;
    TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    // Half floats are not linear light here either.
    options.color_space.transfer = TOUCHUP_TRANSFER_SRGB;
    return succeeds(image->id ? touchup_image_update_dmabuf(*image, import->dmabuf, damage, count, &options)
                              : touchup_image_create_from_dmabuf(import->dmabuf, &options, image));
}

// A client that is refused when it creates a buffer can still fall back on shared memory.
static bool can_import(struct wlr_dmabuf_attributes *attributes, void *data) {
    TouchupDmabuf dmabuf;
    if (!import_planes(attributes, &dmabuf)) return false;
    TRY(touchup_dmabuf_destroy(dmabuf));
    return true;
}

// Returns the node that clients should allocate on, or 0. The CPU back end maps the buffers of any.
static dev_t find_device(void) {
    TouchupRendererInfo info;
    TRY(touchup_renderer_get_info(renderer, &info, sizeof info));
    if (info.drm_device) return info.drm_device;

    drmDevice *first;
    if (drmGetDevices2(0, &first, 1) < 1) return 0;
    struct stat node;
    const bool has_node = first->available_nodes & 1 << DRM_NODE_RENDER && !stat(first->nodes[DRM_NODE_RENDER], &node);
    drmFreeDevice(&first);
    return has_node ? node.st_rdev : 0;
}

void dmabuf_advertise(struct wl_display *display) {
    struct wlr_linux_dmabuf_feedback_v1 feedback = {.main_device = find_device()};
    size_t count;
    TRY(touchup_renderer_get_dmabuf_formats(renderer, NULL, 0, &count));
    if (!count || !feedback.main_device) return;

    TouchupDmabufFormat *formats = allocate(count * sizeof *formats);
    TRY(touchup_renderer_get_dmabuf_formats(renderer, formats, count, &count));
    struct wlr_linux_dmabuf_feedback_v1_tranche *tranche = wlr_linux_dmabuf_feedback_add_tranche(&feedback);
    tranche->target_device = feedback.main_device;
    for (size_t i = 0; i < count; i++)
        wlr_drm_format_set_add(&tranche->formats, formats[i].format, formats[i].modifier);
    free(formats);

    struct wlr_linux_dmabuf_v1 *global = wlr_linux_dmabuf_v1_create(display, 4, &feedback);
    if (global) wlr_linux_dmabuf_v1_set_check_dmabuf_callback(global, can_import, NULL);
    wlr_linux_dmabuf_feedback_v1_finish(&feedback);
}
