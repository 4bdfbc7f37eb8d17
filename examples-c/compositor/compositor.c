// A small Wayland compositor on wlroots 0.15, with two headless outputs. Touchup paints everything, straight into
// wlroots' buffers and only where they are out of date.
//
// Usage: compositor FONT_FILE FRAMES
// It prints its socket's name. Each window drifts for FRAMES of its client's frames, and is then left waiting. Once
// all are, it saves a full render of each output, for screenshots to be compared with, and prints "still".

#include <drm_fourcc.h>
#include <signal.h>
#include <time.h>
#include <wlr/backend/headless.h>
#include <wlr/render/allocator.h>
#include <wlr/render/pixman.h>
#include <wlr/types/wlr_compositor.h>
#include <wlr/types/wlr_output_layout.h>
#include <wlr/types/wlr_screencopy_v1.h>
#include <wlr/types/wlr_xdg_output_v1.h>
#include <wlr/types/wlr_xdg_shell.h>

#include "desktop.h"

enum { MAX_RECTS = 16, HELD_BUFFERS = 2 };

static struct output {
    int x, width, height;
    float scale;
    enum wl_output_transform transform;
    struct wlr_output *wlr;
    struct wl_listener on_frame;
    struct wlr_buffer *held[HELD_BUFFERS];
    TouchupView view;
    TouchupTarget target;
    unsigned long frames, painted, changed;
} outputs[] = {
    {.x = 0, .width = 640, .height = 480, .scale = 1},
    {.x = 640, .width = 600, .height = 800, .scale = 1.25f, .transform = WL_OUTPUT_TRANSFORM_90},
};
#define EACH_OUTPUT(output) for (struct output *output = outputs; output < outputs + 2; output++)

struct window {
    struct wlr_xdg_surface *xdg;
    struct wl_listener on_commit, on_destroy;
    struct wl_list link;
    TouchupChunk group;
    TouchupImage image;
    int x, y, width, height, frames;
};

static struct wl_list all_windows;
static TouchupFrame frame;
static int last_frame;

static TouchupView add_view(const struct output *output) {
    TouchupViewOptions options = TOUCHUP_VIEW_OPTIONS_INIT;
    TouchupView view;
    int width, height;
    wlr_output_transformed_resolution(output->wlr, &width, &height);
    options.transform = TOUCHUP_TRANSFORM(output->scale, 0, 0, output->scale, -output->x * output->scale, 0);
    TRY(touchup_canvas_add_view(canvas, width, height, &options, &view));
    return view;
}

// Paints the buffer that wlroots lends, and tells wlroots what differs from the last frame.
static void paint(struct output *output) {
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    uint32_t format;
    if (!wlr_output_attach_render(output->wlr, &options.age)) exit(1);
    struct wlr_buffer *buffer = output->wlr->back_buffer;
    if (!wlr_buffer_begin_data_ptr_access(buffer, WLR_BUFFER_DATA_PTR_ACCESS_WRITE, &options.pixels.data, &format,
                                          &options.pixels.stride) ||
        format != DRM_FORMAT_XRGB8888)
        exit(1);
    options.pixels.length = options.pixels.stride * buffer->height;
    options.max_rects = MAX_RECTS;
    TRY(touchup_view_render(output->view, output->target, &options, frame));
    wlr_buffer_end_data_ptr_access(buffer);

    TouchupFrameInfo info;
    TouchupRect changes[MAX_RECTS];
    size_t count;
    TRY(touchup_frame_get_info(frame, &info, sizeof info) ||
        touchup_frame_get_changes(frame, changes, MAX_RECTS, &count));
    pixman_region32_t damage;
    pixman_region32_init_rects(&damage, (pixman_box32_t *)changes, count);
    wlr_output_set_damage(output->wlr, &damage);
    pixman_region32_fini(&damage);

    // A display holds the buffers that it shows and has queued. A headless one would let one buffer serve for ever.
    struct wlr_buffer **oldest = &output->held[output->frames++ % HELD_BUFFERS];
    if (*oldest) wlr_buffer_unlock(*oldest);
    *oldest = wlr_buffer_lock(buffer);
    // Ages count every frame that had damage, so after a failed commit they cannot be trusted.
    if (!wlr_output_commit(output->wlr)) TRY(touchup_target_invalidate(output->target, NULL, TOUCHUP_WHOLE_TARGET));

    output->painted += info.damage_pixels;
    for (TouchupRect *rect = changes; rect < changes + count; rect++)
        output->changed += (rect->x1 - rect->x0) * (rect->y1 - rect->y0);
}

static void on_frame(struct wl_listener *listener, void *data) {
    struct output *output = wl_container_of(listener, output, on_frame);
    size_t pending;
    TRY(touchup_view_get_pending_damage(output->view, output->target, NULL, 0, &pending));
    if (pending || output->wlr->needs_frame) paint(output);

    struct timespec now;
    struct window *window;
    clock_gettime(CLOCK_MONOTONIC, &now);
    wl_list_for_each(window, &all_windows, link) {
        if (output == outputs && window->frames < last_frame) wlr_surface_send_frame_done(window->xdg->surface, &now);
    }
}

static void save_full_renders(void) {
    EACH_OUTPUT(output) {
        TouchupView view = add_view(output);
        TouchupViewInfo size;
        TouchupTarget target;
        char name[64];
        snprintf(name, sizeof name, "%s.png", output->wlr->name);
        TRY(touchup_view_get_info(view, &size, sizeof size) ||
            touchup_target_create(renderer, size.width, size.height, NULL, &target) ||
            touchup_view_render(view, target, NULL, frame) || touchup_target_save_png(target, name) ||
            touchup_target_destroy(target) || touchup_view_remove(view));
        printf("%s frames %lu painted %lu changed %lu\n", output->wlr->name, output->frames, output->painted,
               output->changed);
    }
    puts("still");
}

static void hide(struct window *window) {
    if (window->group.id) TRY(touchup_chunk_remove(window->group) || touchup_image_destroy(window->image));
    window->group.id = 0;
}

// Copies what a client damaged into its window's image. Touchup finds where that shows, through the blur too.
static void show(struct window *window, struct wlr_buffer *buffer) {
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    void *pixels;
    uint32_t format;
    if (!wlr_buffer_begin_data_ptr_access(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ, &pixels, &format, &data.stride))
        return;
    data.pixels = pixels, data.length = data.stride * buffer->height, data.format = TOUCHUP_PIXEL_FORMAT_BGRA8;
    data.alpha = format == DRM_FORMAT_XRGB8888 ? TOUCHUP_ALPHA_MODE_OPAQUE : TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    // A client's buffer may be too large or too short. It then goes unshown.
    if (!window->group.id || window->width != buffer->width || window->height != buffer->height) {
        const char *title = window->xdg->toplevel->title;
        hide(window);
        window->width = buffer->width, window->height = buffer->height;
        if (!touchup_image_create(buffer->width, buffer->height, &data, &window->image))
            window->group = desktop_add_window(window->image, buffer->width, buffer->height, title ? title : "");
    } else if (pixman_region32_not_empty(&window->xdg->surface->buffer_damage)) {
        const TouchupRect *rect = (TouchupRect *)pixman_region32_extents(&window->xdg->surface->buffer_damage);
        const size_t corner = rect->y0 * data.stride + rect->x0 * 4;
        data.pixels = (char *)pixels + corner, data.length -= corner;
        if (touchup_image_update(window->image, rect, &data)) hide(window);
    }
    wlr_buffer_end_data_ptr_access(buffer);
}

static void on_commit(struct wl_listener *listener, void *data) {
    struct window *window = wl_container_of(listener, window, on_commit), *other;
    struct wlr_client_buffer *buffer = window->xdg->surface->buffer;
    if (buffer && buffer->source) show(window, buffer->source);
    if (!buffer) hide(window);
    EACH_OUTPUT(output) if (!output->wlr->frame_pending) wlr_output_schedule_frame(output->wlr);
    if (!window->group.id) return;

    const int drift = ++window->frames / 8 * 3;
    TRY(touchup_chunk_set_transform(window->group, TOUCHUP_TRANSLATE(window->x + drift, window->y - drift)));
    bool is_still = window->frames == last_frame;
    wl_list_for_each(other, &all_windows, link) is_still &= other->frames >= last_frame;
    if (is_still) save_full_renders();
}

static void on_destroy(struct wl_listener *listener, void *data) {
    struct window *window = wl_container_of(listener, window, on_destroy);
    hide(window);
    wl_list_remove(&window->on_commit.link), wl_list_remove(&window->on_destroy.link), wl_list_remove(&window->link);
    free(window);
}

static void on_surface(struct wl_listener *listener, void *data) {
    struct wlr_xdg_surface *xdg = data;
    struct window *window = xdg->role == WLR_XDG_SURFACE_ROLE_TOPLEVEL ? calloc(1, sizeof *window) : NULL;
    if (!window) return;
    const int places[][2] = {{500, 50}, {820, 170}, {70, 200}}, *place = places[wl_list_length(&all_windows) % 3];
    *window = (struct window){xdg, {.notify = on_commit}, {.notify = on_destroy}, .x = place[0], .y = place[1]};
    wl_signal_add(&xdg->surface->events.commit, &window->on_commit);
    wl_signal_add(&xdg->events.destroy, &window->on_destroy);
    wl_list_insert(&all_windows, &window->link);
}

static int on_terminate(int number, void *display) {
    wl_display_terminate(display);
    return 0;
}

int main(int count, char **arguments) {
    if (count != 3) return fprintf(stderr, "usage: compositor FONT_FILE FRAMES\n"), 2;
    last_frame = atoi(arguments[2]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    wl_list_init(&all_windows);
    struct wl_display *display = wl_display_create();
    // This blocks the signal, which threads inherit, so it comes before the renderer.
    wl_event_loop_add_signal(wl_display_get_event_loop(display), SIGTERM, on_terminate, display);
    desktop_create(arguments[1]);
    TRY(touchup_frame_create(&frame));

    // wlroots' own renderer draws nothing here. It serves shared memory and screenshots.
    struct wlr_backend *backend = wlr_headless_backend_create(display);
    struct wlr_renderer *pixman = wlr_pixman_renderer_create();
    struct wlr_allocator *allocator = wlr_allocator_autocreate(backend, pixman);
    struct wlr_output_layout *layout = wlr_output_layout_create();
    struct wl_listener surfaces = {.notify = on_surface};
    wlr_renderer_init_wl_display(pixman, display);
    wlr_compositor_create(display, pixman);
    wlr_screencopy_manager_v1_create(display);
    wlr_xdg_output_manager_v1_create(display, layout);
    wl_signal_add(&wlr_xdg_shell_create(display)->events.new_surface, &surfaces);

    EACH_OUTPUT(output) {
        output->wlr = wlr_headless_add_output(backend, output->width, output->height);
        wlr_output_init_render(output->wlr, allocator, pixman);
        wlr_output_set_scale(output->wlr, output->scale);
        wlr_output_set_transform(output->wlr, output->transform);
        if (!wlr_output_commit(output->wlr)) return 1;
        wlr_output_layout_add(layout, output->wlr, output->x, 0);
        output->on_frame.notify = on_frame;
        wl_signal_add(&output->wlr->events.frame, &output->on_frame);

        TouchupTargetOptions xrgb = TOUCHUP_TARGET_OPTIONS_INIT;
        xrgb.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY, xrgb.transform = output->transform;
        xrgb.format = TOUCHUP_PIXEL_FORMAT_BGRA8, xrgb.alpha = TOUCHUP_ALPHA_MODE_OPAQUE;
        TRY(touchup_target_create(renderer, output->width, output->height, &xrgb, &output->target));
        output->view = add_view(output);
    }
    const char *socket = wl_display_add_socket_auto(display);
    if (!socket || !wlr_backend_start(backend)) return 1;
    puts(socket);
    wl_display_run(display);

    wl_display_destroy_clients(display);
    wl_display_destroy(display);
    EACH_OUTPUT(output) TRY(touchup_target_destroy(output->target));
    TRY(touchup_frame_destroy(frame));
    desktop_destroy();
    return 0;
}
