// Keeps the picture that a buffer had before its colour transform. Blending with the buffer's own pixels would
// transform those twice.

#include "internal.h"

static struct original *original_get(struct buffer *buffer) {
    if (buffer->original) return buffer->original;
    struct renderer *renderer = buffer->renderer;
    struct original *original = allocate(sizeof *original);
    if (!original) return NULL;
    buffer->original = original;
    pixman_region32_init(&original->known);
    TouchupTargetOptions options = TOUCHUP_TARGET_OPTIONS_INIT;
    options.format = buffer->format->pixel;
    options.alpha = format_alpha(buffer->format);
    options.color_space = SRGB;
    uint32_t width = buffer->base->width, height = buffer->base->height;
    if (succeeded(renderer, touchup_target_create(renderer->handle, width, height, &options, &original->target)))
        return original;
    original_forget(buffer);
    return NULL;
}

bool original_paint(struct buffer *buffer, const pixman_region32_t *region) {
    struct renderer *renderer = buffer->renderer;
    struct original *original = original_get(buffer);
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    if (!original || !renderer_paint(renderer, original->target, region, &options)) return false;
    TouchupStatus status = original->image.id ? touchup_target_update_image(original->target, original->image)
                                              : touchup_target_create_image(original->target, &original->image);
    return succeeded(renderer, status) && pixman_region32_union(&original->known, &original->known, region) &&
           succeeded(renderer, touchup_scene_clear(renderer->scene)) && draw_copy(renderer, original->image, region);
}

void original_forget(struct buffer *buffer) {
    struct original *original = buffer->original;
    buffer->original = NULL;
    if (!original) return;
    if (original->image.id) touchup_image_destroy(original->image);
    if (original->target.id) touchup_target_destroy(original->target);
    pixman_region32_fini(&original->known);
    free(original);
}
