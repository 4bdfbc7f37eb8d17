// Each toplevel is a group of chunks, which fades in and out as one picture.
//
// Nothing here tracks damage, or follows subsurfaces and popups as they come and go. Each frame draws every open window
// again, and Touchup repaints what differs.

#include <math.h>
#include <wlr/types/wlr_xdg_shell.h>

#include "compositor.h"

enum { FADE_MILLISECONDS = 200 };

// A chunk for each of some surfaces, from back to front.
struct stack {
    TouchupChunk group;
    struct wl_array chunks;
    size_t used;
    // The window's place on the desktop, and its geometry within its main surface.
    int x, y;
    struct wlr_box geometry;
};

struct window {
    // NULL once it has closed. Its chunks then keep their last picture while it fades out.
    struct wlr_xdg_surface *xdg;
    struct wl_list link;
    struct wl_listener unmap;
    int x, y;
    double opacity, faded_at;
    TouchupChunk group;
    struct decoration decoration;
    struct stack surfaces, popups;
};

// The newest comes first.
static struct wl_list windows;

static void push_surface(struct wlr_surface *surface, int x, int y, void *data) {
    struct stack *stack = data;
    if (stack->used == stack->chunks.size / sizeof(TouchupChunk)) {
        TouchupChunk *added = wl_array_add(&stack->chunks, sizeof *added);
        if (!added) abort();
        // This is fractional-scale-v1's rounding, so such a client's buffer is copied 1:1.
        *added = desktop_add_chunk(stack->group, TOUCHUP_SNAPPING_SIZE);
    }
    const TouchupChunk chunk = ((TouchupChunk *)stack->chunks.data)[stack->used++];
    x -= stack->geometry.x;
    y -= stack->geometry.y;
    surface_draw(surface);
    desktop_show(chunk);
    TRY(touchup_chunk_set_transform(chunk, TOUCHUP_TRANSLATE(x, y)));

    const struct wlr_box place = {stack->x + x, stack->y + y, surface->current.width, surface->current.height};
    outputs_notify_surface(surface, &place);
}

static void begin_stack(struct stack *stack, const struct window *window, struct wlr_box geometry) {
    stack->used = 0;
    stack->x = window->x;
    stack->y = window->y;
    stack->geometry = geometry;
}

static void end_stack(struct stack *stack) {
    const TouchupChunk *chunks = stack->chunks.data;
    for (size_t i = stack->used; i < stack->chunks.size / sizeof *chunks; i++) TRY(touchup_chunk_remove(chunks[i]));
    stack->chunks.size = stack->used * sizeof *chunks;
}

static void draw(struct window *window) {
    struct wlr_xdg_surface *xdg = window->xdg;
    struct wlr_box geometry;
    wlr_xdg_surface_get_geometry(xdg, &geometry);
    TRY(touchup_chunk_set_transform(window->group, TOUCHUP_TRANSLATE(window->x, window->y)));

    const pixman_box32_t box = {geometry.x, geometry.y, geometry.x + geometry.width, geometry.y + geometry.height};
    const bool is_opaque = pixman_region32_contains_rectangle(&xdg->surface->opaque_region, &box) == PIXMAN_REGION_IN;
    const char *title = xdg->toplevel->title ? xdg->toplevel->title : "";
    decoration_draw(&window->decoration, geometry.width, geometry.height, title, is_opaque);

    begin_stack(&window->surfaces, window, geometry);
    wlr_surface_for_each_surface(xdg->surface, push_surface, &window->surfaces);
    end_stack(&window->surfaces);

    begin_stack(&window->popups, window, geometry);
    wlr_xdg_surface_for_each_popup_surface(xdg, push_surface, &window->popups);
    end_stack(&window->popups);
}

// A group's opacity fades its blur too.
static void fade(struct window *window) {
    const double now = control_milliseconds();
    const double step = (now - window->faded_at) / FADE_MILLISECONDS;
    window->opacity = window->xdg ? fmin(window->opacity + step, 1) : fmax(window->opacity - step, 0);
    window->faded_at = now;
    TRY(touchup_chunk_set_opacity(window->group, window->opacity));
}

static void remove_window(struct window *window) {
    TRY(touchup_chunk_remove(window->group));
    wl_array_release(&window->surfaces.chunks);
    wl_array_release(&window->popups.chunks);
    wl_list_remove(&window->link);
    free(window);
}

bool windows_update(void) {
    bool is_fading = false;
    struct window *window, *next;
    wl_list_for_each_safe(window, next, &windows, link) {
        fade(window);
        if (window->xdg) {
            draw(window);
            is_fading |= window->opacity < 1;
        } else if (window->opacity > 0) {
            is_fading = true;
        } else {
            remove_window(window);
        }
    }
    return is_fading;
}

static void on_unmap(struct wl_listener *listener, void *data) {
    struct window *window = wl_container_of(listener, window, unmap);
    // The fade out starts now, however long ago the last frame was.
    fade(window);
    window->xdg->data = NULL;
    window->xdg = NULL;
    wl_list_remove(&window->unmap.link);
}

static void open_window(struct wlr_xdg_surface *xdg) {
    struct window *window = allocate(sizeof *window);
    window->xdg = xdg;
    window->x = window->y = 40 + 32 * (wl_list_length(&windows) % 8);
    window->faded_at = control_milliseconds();
    window->group = desktop_add_group(TOUCHUP_NULL(TouchupChunk));
    window->decoration = decoration_add(window->group);
    window->surfaces.group = window->decoration.body;
    // Popups reach beyond the body's clip.
    window->popups.group = desktop_add_group(window->group);
    xdg->data = window;
    wl_list_insert(&windows, &window->link);
    listen_to(&xdg->surface->events.unmap, &window->unmap, on_unmap);
    puts("opened");
}

void windows_handle_commit(struct wlr_surface *surface) {
    struct wlr_xdg_surface *xdg = wlr_xdg_surface_try_from_wlr_surface(surface);
    struct wlr_xdg_toplevel *toplevel = wlr_xdg_toplevel_try_from_wlr_surface(surface);
    if (xdg && xdg->initial_commit) wlr_xdg_surface_schedule_configure(xdg);
    // Windows are never maximised, minimised or made full screen.
    if (toplevel && xdg->initial_commit) wlr_xdg_toplevel_set_wm_capabilities(toplevel, 0);
    if (toplevel && surface->mapped && !xdg->data) open_window(xdg);
}

void windows_move_newest(int x, int y) {
    if (wl_list_empty(&windows)) return;
    struct window *window = wl_container_of(windows.next, window, link);
    window->x = x;
    window->y = y;
}

void windows_create(struct wl_display *display) {
    wl_list_init(&windows);
    wlr_xdg_shell_create(display, 5);
}
