// Keeps an image of each surface's buffer, and draws it with the surface's scale, transform and viewport.

#include <math.h>
#include <wlr/types/wlr_fractional_scale_v1.h>
#include <wlr/types/wlr_subcompositor.h>
#include <wlr/types/wlr_viewporter.h>
#include <wlr/util/transform.h>

#include "compositor.h"

// What an image cannot change.
struct shape {
    int width, height;
    uint32_t format;
    bool is_dmabuf;
};

struct surface {
    struct wlr_surface *wlr;
    struct wl_list link;
    struct wl_listener commit, unmap, destroy;
    TouchupImage image;
    struct shape shape;
};

static struct wl_list surfaces;

static struct shape shape_of(struct wlr_buffer *buffer) {
    struct wlr_dmabuf_attributes dmabuf;
    struct wlr_shm_attributes shm = {0};
    const bool is_dmabuf = wlr_buffer_get_dmabuf(buffer, &dmabuf);
    if (!is_dmabuf) wlr_buffer_get_shm(buffer, &shm);
    return (struct shape){buffer->width, buffer->height, is_dmabuf ? dmabuf.format : shm.format, is_dmabuf};
}

static bool is_same(struct shape a, struct shape b) {
    return a.width == b.width && a.height == b.height && a.format == b.format && a.is_dmabuf == b.is_dmabuf;
}

// A chunk that still draws the image keeps its pixels, which is what lets a window fade out.
static void drop_image(struct surface *surface) {
    if (surface->image.id) TRY(touchup_image_destroy(surface->image));
    surface->image = TOUCHUP_NULL(TouchupImage);
}

// Touchup finds where the damage shows: on each output, and through any blur.
static void copy_buffer(struct surface *surface, struct wlr_buffer *buffer) {
    const struct shape shape = shape_of(buffer);
    if (!is_same(shape, surface->shape)) drop_image(surface);
    surface->shape = shape;

    int count;
    const TouchupRect *damage = (TouchupRect *)pixman_region32_rectangles(&surface->wlr->buffer_damage, &count);
    const bool is_copied = shape.is_dmabuf ? dmabuf_copy(buffer, damage, count, &surface->image)
                                           : shm_copy(buffer, damage, count, &surface->image);
    if (!is_copied) drop_image(surface);
}

// Returns the buffer's pixels that lie wholly inside a box of the surface.
static TouchupRect to_buffer(struct wlr_surface *wlr, pixman_box32_t box) {
    struct wlr_fbox source, turned = {box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1};
    int width = wlr->current.width, height = wlr->current.height;
    wlr_surface_get_buffer_source_box(wlr, &source);
    wlr_fbox_transform(&turned, &turned, wlr_output_transform_invert(wlr->current.transform), width, height);
    wlr_output_transform_coords(wlr->current.transform, &width, &height);
    return (TouchupRect){
        .x0 = ceil(source.x + turned.x * source.width / width),
        .y0 = ceil(source.y + turned.y * source.height / height),
        .x1 = floor(source.x + (turned.x + turned.width) * source.width / width),
        .y1 = floor(source.y + (turned.y + turned.height) * source.height / height),
    };
}

static void set_opaque_region(const struct surface *surface) {
    int count;
    const pixman_box32_t *boxes = pixman_region32_rectangles(&surface->wlr->opaque_region, &count);
    TouchupRect *rects = count ? allocate(count * sizeof *rects) : NULL;
    for (int i = 0; i < count; i++) rects[i] = to_buffer(surface->wlr, boxes[i]);
    succeeds(touchup_image_set_opaque_region(surface->image, rects, count));
    free(rects);
}

void surface_draw(const struct wlr_surface *wlr) {
    // What undoes each wl_output_transform, within the unit square.
    static const TouchupTransform upright[] = {
        {1, 0, 0, 1, 0, 0},  {0, 1, -1, 0, 1, 0}, {-1, 0, 0, -1, 1, 1}, {0, -1, 1, 0, 0, 1},
        {-1, 0, 0, 1, 1, 0}, {0, 1, 1, 0, 0, 0},  {1, 0, 0, -1, 0, 1},  {0, -1, -1, 0, 1, 1},
    };
    const struct surface *surface = wlr->data;
    if (!surface->image.id) return;

    struct wlr_fbox source;
    wlr_surface_get_buffer_source_box(surface->wlr, &source);
    TouchupImageOptions options = TOUCHUP_IMAGE_OPTIONS_INIT;
    options.source = &TOUCHUP_BOUNDS(source.x, source.y, source.x + source.width, source.y + source.height);
    // Under a pushed transform, an opaque image would not hide damage behind it.
    const TouchupTransform t = upright[wlr->current.transform];
    const double width = wlr->current.width, height = wlr->current.height;
    options.transform =
        (TouchupTransform){t.a * width, t.b * height, t.c * width, t.d * height, t.e * width, t.f * height};
    succeeds(touchup_scene_draw_image(scene, surface->image, TOUCHUP_BOUNDS(0, 0, 1, 1), &options));
}

// A surface that lies on several outputs keeps the pace of one.
void surfaces_send_frame_done(const struct wlr_output *output) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    struct surface *surface;
    wl_list_for_each(surface, &surfaces, link) {
        if (wl_list_empty(&surface->wlr->current_outputs)) continue;
        struct wlr_surface_output *first = wl_container_of(surface->wlr->current_outputs.next, first, link);
        if (first->output == output) wlr_surface_send_frame_done(surface->wlr, &now);
    }
}

static void on_commit(struct wl_listener *listener, void *data) {
    struct surface *surface = wl_container_of(listener, surface, commit);
    if (surface->wlr->current.buffer) copy_buffer(surface, surface->wlr->current.buffer);
    if (!wlr_surface_has_buffer(surface->wlr)) drop_image(surface);
    if (surface->image.id) set_opaque_region(surface);
    windows_handle_commit(surface->wlr);
    outputs_schedule_frame();
}

static void on_unmap(struct wl_listener *listener, void *data) {
    outputs_schedule_frame();
}

static void on_destroy(struct wl_listener *listener, void *data) {
    struct surface *surface = wl_container_of(listener, surface, destroy);
    drop_image(surface);
    wl_list_remove(&surface->commit.link);
    wl_list_remove(&surface->unmap.link);
    wl_list_remove(&surface->destroy.link);
    wl_list_remove(&surface->link);
    free(surface);
}

static void on_new_surface(struct wl_listener *listener, void *data) {
    struct surface *surface = allocate(sizeof *surface);
    surface->wlr = data;
    surface->wlr->data = surface;
    wl_list_insert(&surfaces, &surface->link);
    listen_to(&surface->wlr->events.commit, &surface->commit, on_commit);
    listen_to(&surface->wlr->events.unmap, &surface->unmap, on_unmap);
    listen_to(&surface->wlr->events.destroy, &surface->destroy, on_destroy);
}

void surfaces_create(struct wl_display *display) {
    static struct wl_listener new_surface;
    wl_list_init(&surfaces);
    // Without a renderer, wlroots makes no textures of its own.
    listen_to(&wlr_compositor_create(display, 6, NULL)->events.new_surface, &new_surface, on_new_surface);
    wlr_subcompositor_create(display);
    wlr_viewporter_create(display);
    wlr_fractional_scale_manager_v1_create(display, 1);
}
