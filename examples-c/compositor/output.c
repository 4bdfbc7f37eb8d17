// Two headless outputs, each with a view of the canvas. Touchup paints straight into wlroots' buffers, and only where
// they are out of date.

#include <drm_fourcc.h>
#include <math.h>
#include <wlr/backend/headless.h>
#include <wlr/render/allocator.h>
#include <wlr/render/pixman.h>
#include <wlr/render/swapchain.h>
#include <wlr/types/wlr_fractional_scale_v1.h>
#include <wlr/types/wlr_output_layout.h>
#include <wlr/types/wlr_screencopy_v1.h>
#include <wlr/types/wlr_xdg_output_v1.h>

#include "compositor.h"

enum { MAX_RECTS = 16, HELD_BUFFERS = 2 };

static struct output {
    int x, width, height;
    float scale;
    enum wl_output_transform transform;
    bool has_night_light;
    struct wlr_output *wlr;
    struct wl_listener frame, needs_frame;
    struct wlr_buffer *held[HELD_BUFFERS];
    TouchupView view;
    // It serves all of the output's buffers, by their ages.
    TouchupTarget target;
    // The frames so far, the pixels that they painted, and those that they changed on the display.
    unsigned long frames, painted, changed;
} outputs[] = {
    {.x = 0, .width = 640, .height = 480, .scale = 1},
    {.x = 640, .width = 600, .height = 800, .scale = 1.25f, .transform = WL_OUTPUT_TRANSFORM_90},
};
#define EACH_OUTPUT(output) for (struct output *output = outputs; output < outputs + COUNT(outputs); output++)

static struct wlr_backend *backend;
static struct wlr_renderer *pixman;
static struct wlr_allocator *allocator;
static struct wlr_output_layout *layout;
static TouchupFrame frame;

static TouchupView add_view(const struct output *output) {
    int width, height;
    wlr_output_transformed_resolution(output->wlr, &width, &height);
    TouchupViewOptions options = TOUCHUP_VIEW_OPTIONS_INIT;
    options.transform = TOUCHUP_TRANSFORM(output->scale, 0, 0, output->scale, -output->x * output->scale, 0);
    TouchupView view;
    TRY(touchup_canvas_add_view(canvas, width, height, &options, &view));
    return view;
}

static void set_night_light(TouchupTarget target, bool is_on) {
    static const float warm[9] = {1, 0, 0, 0, 0.85f, 0, 0, 0, 0.65f};
    TouchupColorTransform transform = TOUCHUP_COLOR_TRANSFORM_INIT;
    transform.matrix = warm;
    TRY(touchup_target_set_color_transform(target, is_on ? &transform : NULL));
}

static void paint(struct output *output, struct wlr_buffer *buffer, int age) {
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    TouchupPixels *pixels = &options.pixels;
    uint32_t format;
    const uint32_t access = WLR_BUFFER_DATA_PTR_ACCESS_READ | WLR_BUFFER_DATA_PTR_ACCESS_WRITE;
    if (!wlr_buffer_begin_data_ptr_access(buffer, access, &pixels->data, &format, &pixels->stride)) abort();
    pixels->length = pixels->stride * buffer->height;
    options.age = age;
    options.max_rects = MAX_RECTS;
    TRY(touchup_view_render(output->view, output->target, &options, frame));
    wlr_buffer_end_data_ptr_access(buffer);

    TouchupFrameInfo info;
    TRY(touchup_frame_get_info(frame, &info, sizeof info));
    output->painted += info.damage_pixels;
}

// The display wants what differs from the last frame. That is less than what an older buffer needed.
static void present(struct output *output, struct wlr_buffer *buffer) {
    TouchupRect changes[MAX_RECTS];
    size_t count;
    TRY(touchup_frame_get_changes(frame, changes, MAX_RECTS, &count));
    for (const TouchupRect *rect = changes; rect < changes + count; rect++)
        output->changed += (rect->x1 - rect->x0) * (rect->y1 - rect->y0);
    pixman_region32_t damage;
    pixman_region32_init_rects(&damage, (pixman_box32_t *)changes, count);

    struct wlr_output_state state;
    wlr_output_state_init(&state);
    wlr_output_state_set_buffer(&state, buffer);
    wlr_output_state_set_damage(&state, &damage);
    // Ages count every frame that had damage, so after a failed commit they cannot be trusted.
    if (!wlr_output_commit_state(output->wlr, &state))
        TRY(touchup_target_invalidate(output->target, NULL, TOUCHUP_WHOLE_TARGET));
    wlr_output_state_finish(&state);
    pixman_region32_fini(&damage);
}

static void on_frame(struct wl_listener *listener, void *data) {
    struct output *output = wl_container_of(listener, output, frame);
    if (!output->wlr->needs_frame) return;
    int age;
    struct wlr_buffer *buffer = wlr_swapchain_acquire(output->wlr->swapchain, &age);
    if (!buffer) return;

    const bool is_fading = windows_update();
    paint(output, buffer, age);
    present(output, buffer);
    surfaces_send_frame_done(output->wlr);
    if (is_fading) wlr_output_schedule_frame(output->wlr);

    // A display holds the buffers that it shows and has queued. A headless one would let one buffer serve for ever.
    struct wlr_buffer **oldest = &output->held[output->frames++ % HELD_BUFFERS];
    wlr_buffer_unlock(*oldest);
    *oldest = buffer;
}

// A screenshot asks for one in this way.
static void on_needs_frame(struct wl_listener *listener, void *wlr) {
    wlr_output_schedule_frame(wlr);
}

void outputs_schedule_frame(void) {
    EACH_OUTPUT(output) wlr_output_schedule_frame(output->wlr);
}

// Tells a client which outputs its surface lies on, and the largest of their scales.
void outputs_notify_surface(struct wlr_surface *surface, const struct wlr_box *place) {
    float scale = 1;
    EACH_OUTPUT(output) {
        if (wlr_output_layout_intersects(layout, output->wlr, place)) {
            wlr_surface_send_enter(surface, output->wlr);
            scale = fmaxf(scale, output->scale);
        } else {
            wlr_surface_send_leave(surface, output->wlr);
        }
    }
    wlr_fractional_scale_v1_notify_scale(surface, scale);
    wlr_surface_set_preferred_buffer_scale(surface, ceilf(scale));
}

// Only the second output has one.
void outputs_set_night_light(bool is_on) {
    outputs[1].has_night_light = is_on;
    set_night_light(outputs[1].target, is_on);
}

// Each has a view of its own, since a render through the output's would take the display's next changes.
void outputs_save_full_renders(void) {
    EACH_OUTPUT(output) {
        const TouchupView view = add_view(output);
        TouchupViewInfo size;
        TouchupTarget target;
        char name[64];
        snprintf(name, sizeof name, "%s.png", output->wlr->name);
        TRY(touchup_view_get_info(view, &size, sizeof size));
        TRY(touchup_target_create(renderer, size.width, size.height, NULL, &target));
        set_night_light(target, output->has_night_light);
        TRY(touchup_view_render(view, target, NULL, TOUCHUP_NULL(TouchupFrame)));
        TRY(touchup_target_save_png(target, name));
        TRY(touchup_target_destroy(target));
        TRY(touchup_view_remove(view));
        printf("%s frames %lu painted %lu changed %lu\n", name, output->frames, output->painted, output->changed);
    }
}

static void add_output(struct output *output) {
    output->wlr = wlr_headless_add_output(backend, output->width, output->height);
    wlr_output_init_render(output->wlr, allocator, pixman);
    struct wlr_output_state state;
    wlr_output_state_init(&state);
    wlr_output_state_set_enabled(&state, true);
    wlr_output_state_set_scale(&state, output->scale);
    wlr_output_state_set_transform(&state, output->transform);
    wlr_output_state_set_render_format(&state, DRM_FORMAT_XRGB8888);
    if (!wlr_output_commit_state(output->wlr, &state)) exit(1);
    wlr_output_state_finish(&state);
    wlr_output_layout_add(layout, output->wlr, output->x, 0);
    listen_to(&output->wlr->events.frame, &output->frame, on_frame);
    listen_to(&output->wlr->events.needs_frame, &output->needs_frame, on_needs_frame);

    TouchupTargetOptions options = TOUCHUP_TARGET_OPTIONS_INIT;
    options.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
    options.format = TOUCHUP_PIXEL_FORMAT_BGRA8;
    options.alpha = TOUCHUP_ALPHA_MODE_OPAQUE;
    options.transform = output->transform;
    TRY(touchup_target_create(renderer, output->width, output->height, &options, &output->target));
    output->view = add_view(output);
}

void outputs_create(struct wl_display *display) {
    backend = wlr_headless_backend_create(wl_display_get_event_loop(display));
    // wlroots' own renderer only picks the allocator, and copies screenshots.
    pixman = wlr_pixman_renderer_create();
    allocator = wlr_allocator_autocreate(backend, pixman);
    if (!allocator || !wlr_backend_start(backend)) exit(1);
    layout = wlr_output_layout_create(display);
    wlr_xdg_output_manager_v1_create(display, layout);
    wlr_screencopy_manager_v1_create(display);

    TRY(touchup_frame_create(&frame));
    EACH_OUTPUT(output) add_output(output);
    outputs_set_night_light(true);
    outputs_schedule_frame();
}

void outputs_destroy(void) {
    EACH_OUTPUT(output) {
        wl_list_remove(&output->frame.link);
        wl_list_remove(&output->needs_frame.link);
        for (int i = 0; i < HELD_BUFFERS; i++) wlr_buffer_unlock(output->held[i]);
        TRY(touchup_target_destroy(output->target));
    }
    TRY(touchup_frame_destroy(frame));
    wlr_backend_destroy(backend);
    wlr_allocator_destroy(allocator);
    wlr_renderer_destroy(pixman);
}
