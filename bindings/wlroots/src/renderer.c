// The wlr_renderer: its creation, its end, and the loss of its device.

#include <string.h>
#include <unistd.h>

#include "internal.h"

static const struct wlr_renderer_impl impl;

static struct renderer *from_base(struct wlr_renderer *base) {
    struct renderer *renderer = wl_container_of(base, renderer, base);
    return renderer;
}

bool succeeded(struct renderer *renderer, TouchupStatus status) {
    if (status == TOUCHUP_STATUS_DEVICE_LOST && renderer->device == DEVICE_WORKING) renderer->device = DEVICE_LOST;
    return status == TOUCHUP_STATUS_OK || FAIL("%s", touchup_last_error());
}

void renderer_signal_loss(struct renderer *renderer) {
    if (renderer->device != DEVICE_LOST) return;
    renderer->device = DEVICE_LOSS_SIGNALLING;
    wl_signal_emit_mutable(&renderer->base.events.lost, NULL);
    renderer->device = DEVICE_LOSS_SIGNALLED;
    if (!renderer->handle.id) free(renderer);
}

bool renderer_paint(struct renderer *renderer, TouchupTarget target, const pixman_region32_t *region,
                    const TouchupRenderOptions *options) {
    size_t count;
    const TouchupRect *rects = rects_of(region, &count);
    TouchupColor clear = {0, 0, 0, 0};
    if (!succeeded(renderer, touchup_renderer_submit(renderer->handle, renderer->scene, target, rects, count, clear,
                                                     options, renderer->frame)))
        return false;
    textures_end_retired(renderer);
    return true;
}

static const struct wlr_drm_format_set *get_texture_formats(struct wlr_renderer *base, uint32_t caps) {
    struct renderer *renderer = from_base(base);
    if ((caps & WLR_BUFFER_CAP_DMABUF) && renderer->dmabuf_formats.len) return &renderer->dmabuf_formats;
    return caps & WLR_BUFFER_CAP_DATA_PTR ? &renderer->memory_formats : NULL;
}

static const struct wlr_drm_format_set *get_render_formats(struct wlr_renderer *base) {
    return &from_base(base)->render_formats;
}

static int get_drm_fd(struct wlr_renderer *base) {
    return from_base(base)->drm_fd;
}

static struct wlr_texture *texture_from_buffer(struct wlr_renderer *base, struct wlr_buffer *buffer) {
    return texture_create(from_base(base), buffer);
}

static struct wlr_render_pass *begin_buffer_pass(struct wlr_renderer *base, struct wlr_buffer *buffer,
                                                 const struct wlr_buffer_pass_options *options) {
    struct wlr_render_pass *pass = pass_begin(from_base(base), buffer, options);
    // A lost device imports no buffer, so there may never be a submit to say it.
    if (!pass) renderer_signal_loss(from_base(base));
    return pass;
}

static struct wlr_render_timer *render_timer_create(struct wlr_renderer *base) {
    return timer_new(from_base(base));
}

static void destroy(struct wlr_renderer *base) {
    struct renderer *renderer = from_base(base);
    passes_abandon(renderer);
    while (!wl_list_empty(&renderer->buffers)) {
        struct buffer *buffer = wl_container_of(renderer->buffers.next, buffer, link);
        buffer_destroy(buffer);
    }
    target_release(renderer->reader);
    if (renderer->scene.id) touchup_scene_destroy(renderer->scene);
    if (renderer->frame.id) touchup_frame_destroy(renderer->frame);
    if (renderer->handle.id) touchup_renderer_destroy(renderer->handle);
    renderer->handle.id = 0;
    textures_end_retired(renderer);
    wl_array_release(&renderer->retired);
    wlr_drm_format_set_finish(&renderer->memory_formats);
    wlr_drm_format_set_finish(&renderer->dmabuf_formats);
    wlr_drm_format_set_finish(&renderer->render_formats);
    if (renderer->drm_fd >= 0) close(renderer->drm_fd);
    // The signal's list is still being walked.
    if (renderer->device != DEVICE_LOSS_SIGNALLING) free(renderer);
}

static const struct wlr_renderer_impl impl = {
    .get_texture_formats = get_texture_formats,
    .get_render_formats = get_render_formats,
    .get_drm_fd = get_drm_fd,
    .texture_from_buffer = texture_from_buffer,
    .begin_buffer_pass = begin_buffer_pass,
    .render_timer_create = render_timer_create,
    .destroy = destroy,
};

// A caller's struct may be from an older header, and so shorter.
static bool read_options(const TouchupRendererOptions *given, TouchupRendererOptions *options) {
    if (given) {
        if (given->size < offsetof(TouchupRendererOptions, threads) || given->size > sizeof *options)
            return FAIL("options.size is %zu; start from this version's TOUCHUP_RENDERER_OPTIONS_INIT", given->size);
        memcpy(options, given, given->size);
        options->size = sizeof *options;
    }
    // More threads end a large frame sooner, but cost more CPU time in all.
    if (!options->threads) {
        options->threads = 1;
        if (options->pipeline_build == TOUCHUP_PIPELINE_BUILD_AUTO)
            options->pipeline_build = TOUCHUP_PIPELINE_BUILD_BACKGROUND;
    }
    const char *name = getenv("TOUCHUP_WLR_BACKEND");
    if (options->backend != TOUCHUP_BACKEND_AUTO || !name || !*name || !strcmp(name, "auto")) return true;
    if (strcmp(name, "cpu") && strcmp(name, "gpu"))
        return FAIL("TOUCHUP_WLR_BACKEND is \"%s\", but must be auto, cpu or gpu", name);
    options->backend = strcmp(name, "cpu") ? TOUCHUP_BACKEND_GPU : TOUCHUP_BACKEND_CPU;
    return true;
}

static bool open_device(struct renderer *renderer, TouchupRendererOptions options, TouchupRendererInfo *info) {
    TouchupStatus status = touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer->handle);
    uint64_t wanted = options.drm_device;
    // A software driver has no node, and can serve any.
    bool needs_software = status == TOUCHUP_STATUS_NO_DEVICE && wanted;
    if (needs_software) {
        options.drm_device = 0;
        status = touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer->handle);
    }
    if (!succeeded(renderer, status) ||
        !succeeded(renderer, touchup_renderer_get_info(renderer->handle, info, sizeof *info)))
        return false;
    if (needs_software && info->drm_device) return FAIL("no Vulkan device has the DRM node that was asked for");
    uint64_t node = info->drm_device ? info->drm_device : wanted;
    if (node) renderer->drm_fd = node_open(node);
    return true;
}

struct wlr_renderer *touchup_wlr_renderer_create(struct wlr_backend *backend, const TouchupRendererOptions *given) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    if (!read_options(given, &options)) return NULL;
    if (!options.drm_device && !options.vulkan && !node_choose(backend, &options.drm_device)) return NULL;
    struct renderer *renderer = allocate(sizeof *renderer);
    if (!renderer) return NULL;
    wlr_renderer_init(&renderer->base, &impl, WLR_BUFFER_CAP_DATA_PTR);
    renderer->base.features.output_color_transform = color_transforms_are_readable();
    renderer->drm_fd = -1;
    wl_list_init(&renderer->buffers);
    wl_list_init(&renderer->passes);
    wl_list_init(&renderer->targets);

    TouchupRendererInfo info;
    // Only a real GPU paints dma-bufs faster than plain memory, so only then should the allocator make them.
    if (!open_device(renderer, options, &info) || !formats_list(renderer, info.drm_device && renderer->drm_fd >= 0) ||
        !succeeded(renderer, touchup_scene_create(&renderer->scene)) ||
        !succeeded(renderer, touchup_frame_create(&renderer->frame))) {
        destroy(&renderer->base);
        return NULL;
    }
    renderer->is_cpu = info.backend == TOUCHUP_BACKEND_CPU;
    wlr_log(WLR_INFO, "Created a Touchup renderer on %s", info.device_name);
    return &renderer->base;
}

TouchupRenderer touchup_wlr_renderer_get_handle(struct wlr_renderer *base) {
    return base && base->impl == &impl ? from_base(base)->handle : TOUCHUP_NULL(TouchupRenderer);
}
