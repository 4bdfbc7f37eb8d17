#include <string.h>
#include <wayland-client.h>

#include "platform.h"
#include "xdg-shell.h"

static struct wl_display *display;
static struct wl_compositor *compositor;
static struct xdg_wm_base *shell;
static WindowState *state;

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *kind, uint32_t version) {
    (void)data, (void)version;
    if (!strcmp(kind, "wl_compositor")) compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
    if (!strcmp(kind, "xdg_wm_base")) shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
}

static void on_global_remove(void *data, struct wl_registry *registry, uint32_t name) {
    (void)data, (void)registry, (void)name;
}

static void on_ping(void *data, struct xdg_wm_base *base, uint32_t serial) {
    (void)data, xdg_wm_base_pong(base, serial);
}

// The compositor expects a new frame in answer.
static void on_configure(void *data, struct xdg_surface *surface, uint32_t serial) {
    (void)data, xdg_surface_ack_configure(surface, serial);
    state->is_exposed = true;
}

static void on_size(void *data, struct xdg_toplevel *toplevel, int32_t width, int32_t height, struct wl_array *states) {
    (void)data, (void)toplevel, (void)states;
    if (width > 0 && height > 0) request_size(width, height);
}

static void on_close(void *data, struct xdg_toplevel *toplevel) {
    (void)data, (void)toplevel, state->is_closed = true;
}

TouchupWindow open_window(WindowState *shared) {
    static const struct wl_registry_listener globals = {on_global, on_global_remove};
    static const struct xdg_wm_base_listener pings = {on_ping};
    static const struct xdg_surface_listener configures = {on_configure};
    static const struct xdg_toplevel_listener requests = {.configure = on_size, .close = on_close};
    state = shared;
    NEED(display = wl_display_connect(NULL), "there is no Wayland compositor");
    wl_registry_add_listener(wl_display_get_registry(display), &globals, NULL), handle_events();
    NEED(compositor && shell, "the compositor has no xdg-shell");
    struct wl_surface *surface = wl_compositor_create_surface(compositor);
    struct xdg_surface *role = xdg_wm_base_get_xdg_surface(shell, surface);
    xdg_wm_base_add_listener(shell, &pings, NULL), xdg_surface_add_listener(role, &configures, NULL);
    xdg_toplevel_add_listener(xdg_surface_get_toplevel(role), &requests, NULL);
    wl_surface_commit(surface);
    while (!state->is_exposed) NEED(wl_display_dispatch(display) >= 0, "the compositor is gone");

    TouchupWindow described = TOUCHUP_WINDOW_INIT;
    described.system = TOUCHUP_WINDOW_SYSTEM_WAYLAND, described.display = display, described.surface = surface;
    return described;
}

// A window is as large as its frames.
void request_size(int width, int height) {
    state->width = width, state->height = height;
}

void handle_events(void) {
    state->is_closed |= wl_display_roundtrip(display) < 0;
}

void close_window(void) {
    wl_display_disconnect(display);
}
