// Paints a pass's draws into its buffer, with one submit.
//
// wlroots draws over what a buffer holds, whereas a submit starts each of its pixels afresh. So wherever no draw hides
// the buffer's own pixels, those are drawn first, as a *backdrop*.

#include "internal.h"

// Cuts from each draw what later ones hide. Finds all that the draws touch, and the part that needs a backdrop.
static bool cull(struct wl_array *draws, pixman_region32_t *damage, pixman_region32_t *exposed) {
    pixman_region32_t hidden;
    pixman_region32_init(&hidden);
    bool ok = true;
    for (size_t i = draws->size / sizeof(struct draw); ok && i-- > 0;) {
        struct draw *draw = (struct draw *)draws->data + i;
        pixman_region32_t *joined = draw->hides ? &hidden : exposed;
        ok = pixman_region32_subtract(&draw->region, &draw->region, &hidden) &&
             pixman_region32_union(joined, joined, &draw->region);
    }
    ok = ok && pixman_region32_union(damage, &hidden, exposed) && pixman_region32_subtract(exposed, exposed, &hidden);
    pixman_region32_fini(&hidden);
    return ok || FAIL("out of memory");
}

static bool record_backdrop(const struct painting *painting, pixman_region32_t *exposed) {
    struct buffer *buffer = painting->buffer;
    struct original *original = buffer->original;
    if (original && original->image.id) {
        pixman_region32_t known;
        pixman_region32_init(&known);
        bool ok = pixman_region32_intersect(&known, exposed, &original->known) &&
                  pixman_region32_subtract(exposed, exposed, &known) &&
                  draw_copy(buffer->renderer, original->image, &known);
        pixman_region32_fini(&known);
        if (!ok) return false;
    }
    TouchupImage *backdrop = &buffer->target->backdrop;
    return !pixman_region32_not_empty(exposed) ||
           (buffer_copy(buffer, backdrop, exposed) && draw_copy(buffer->renderer, *backdrop, exposed));
}

// Leaves open the textures of the draws that it marks.
static bool record_draws(struct painting *painting) {
    struct draw *draw;
    wl_array_for_each(draw, &painting->draws) {
        if (!pixman_region32_not_empty(&draw->region)) continue;
        if (draw->texture && !(draw->is_open = texture_open(draw->texture))) return false;
        if (!draw_record(painting->buffer->renderer, draw)) return false;
    }
    return true;
}

static bool submit(const struct painting *painting, const pixman_region32_t *damage) {
    struct buffer *buffer = painting->buffer;
    if (painting->transform && !original_paint(buffer, damage)) return false;
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    if (buffer->dmabuf.id) {
        // Whoever reads it next waits for the fence that the frame leaves on it.
        options.dmabuf = buffer->dmabuf;
        options.wait = 0;
        options.profile = painting->timer ? TOUCHUP_PROFILE_ON : TOUCHUP_PROFILE_OFF;
    } else {
        options.pixels = buffer->pixels;
    }
    return renderer_paint(buffer->renderer, buffer->target->handle, damage, &options);
}

static bool render(struct painting *painting, const pixman_region32_t *damage, pixman_region32_t *exposed) {
    struct buffer *buffer = painting->buffer;
    uint32_t kind = buffer->dmabuf.id ? TOUCHUP_TARGET_KIND_DMABUF : TOUCHUP_TARGET_KIND_HOST_MEMORY;
    struct target_key key = {buffer->base->width, buffer->base->height, buffer->format, kind, painting->transform};
    bool ok = target_select(buffer->renderer, &buffer->target, key) && record_backdrop(painting, exposed) &&
              record_draws(painting) && submit(painting, damage);
    touchup_scene_clear(buffer->renderer->scene);
    struct draw *draw;
    wl_array_for_each(draw, &painting->draws) {
        if (draw->is_open) buffer_close(draw->texture->buffer);
    }
    return ok;
}

// Leaves in `damage` what Touchup has painted.
static bool paint_damage(struct painting *painting, pixman_region32_t *damage, pixman_region32_t *exposed) {
    struct buffer *buffer = painting->buffer;
    if (!buffer_open(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ | WLR_BUFFER_DATA_PTR_ACCESS_WRITE)) return false;
    struct texture *texture;
    wl_list_for_each(texture, &buffer->textures, link) texture_invalidate(texture, damage);
    if (!painting->transform) original_forget(buffer);
    bool ok = write_directly(painting, damage, exposed) &&
              (!pixman_region32_not_empty(damage) || render(painting, damage, exposed));
    if (!ok) original_forget(buffer);
    buffer_close(buffer);
    return ok;
}

bool paint(struct painting *painting) {
    if (painting->timer) timer_start(painting->timer);
    pixman_region32_t damage, exposed;
    pixman_region32_init(&damage);
    pixman_region32_init(&exposed);
    bool ok = cull(&painting->draws, &damage, &exposed) && paint_damage(painting, &damage, &exposed);
    if (ok && painting->timer) {
        TouchupFrame frame = painting->buffer->renderer->frame;
        timer_stop(painting->timer, pixman_region32_not_empty(&damage) ? frame : TOUCHUP_NULL(TouchupFrame));
    }
    pixman_region32_fini(&damage);
    pixman_region32_fini(&exposed);
    return ok;
}
