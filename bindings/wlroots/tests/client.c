// A window for the benchmark, which redraws a part of itself for each frame.
//
// Usage: client opaque|translucent|shadowed WIDTH HEIGHT DAMAGE_WIDTH DAMAGE_HEIGHT
//
// A shadowed window is as GTK's: it has alpha, a translucent margin, and an opaque region. With no damage, a window
// draws once.

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>

#include "xdg-shell.h"

enum { BUFFERS = 3, MARGIN = 24 };

static struct buffer {
    struct wl_buffer *proxy;
    uint32_t *pixels;
    bool is_busy;
} buffers[BUFFERS];

static struct wl_compositor *compositor;
static struct wl_shm *shm;
static struct xdg_wm_base *shell;
static struct wl_surface *surface;
static int width, height, damage_width, damage_height, frames;
static bool is_translucent, is_shadowed;

static void paint(uint32_t *pixels, int x0, int y0, int x1, int y1) {
    for (int y = y0; y < y1; y++) {
        for (int x = x0; x < x1; x++) {
            bool is_margin = x < MARGIN || y < MARGIN || x >= width - MARGIN || y >= height - MARGIN;
            uint32_t color = ((x + frames) & 0x7f) << 16 | (y & 0x7f) << 8 | ((x ^ y) & 0x7f);
            pixels[y * width + x] =
                is_shadowed && is_margin ? 0x30000000 : color | (is_translucent ? 0xccu : 0xffu) << 24;
        }
    }
}

static void draw(void *data, struct wl_callback *callback, uint32_t time) {
    static const struct wl_callback_listener listener = {draw};
    if (callback) wl_callback_destroy(callback);
    struct buffer *buffer = buffers;
    while (buffer->is_busy) {
        if (++buffer == buffers + BUFFERS) abort();
    }
    int x = (width - damage_width) / 2, y = (height - damage_height) / 2;
    frames++;
    paint(buffer->pixels, x, y, x + damage_width, y + damage_height);
    buffer->is_busy = true;
    wl_surface_attach(surface, buffer->proxy, 0, 0);
    wl_surface_damage_buffer(surface, x, y, damage_width, damage_height);
    if (damage_width) wl_callback_add_listener(wl_surface_frame(surface), &listener, NULL);
    wl_surface_commit(surface);
}

static void on_release(void *buffer, struct wl_buffer *proxy) {
    ((struct buffer *)buffer)->is_busy = false;
}

static void create_buffer(struct buffer *buffer) {
    static const struct wl_buffer_listener listener = {on_release};
    int size = 4 * width * height, fd = memfd_create("window", 0);
    if (ftruncate(fd, size)) abort();
    buffer->pixels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    paint(buffer->pixels, 0, 0, width, height);
    uint32_t format = is_translucent || is_shadowed ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888;
    buffer->proxy = wl_shm_pool_create_buffer(wl_shm_create_pool(shm, fd, size), 0, width, height, 4 * width, format);
    wl_buffer_add_listener(buffer->proxy, &listener, buffer);
}

static void on_configure(void *data, struct xdg_surface *xdg, uint32_t serial) {
    xdg_surface_ack_configure(xdg, serial);
    if (!frames) draw(NULL, NULL, 0);
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *kind, uint32_t version) {
    if (!strcmp(kind, "wl_compositor")) compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
    if (!strcmp(kind, "wl_shm")) shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
    if (!strcmp(kind, "xdg_wm_base")) shell = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
}

int main(int argc, char **argv) {
    struct wl_display *display = argc == 6 ? wl_display_connect(NULL) : NULL;
    if (!display) return 2;
    is_translucent = !strcmp(argv[1], "translucent");
    is_shadowed = !strcmp(argv[1], "shadowed");
    width = atoi(argv[2]), height = atoi(argv[3]), damage_width = atoi(argv[4]), damage_height = atoi(argv[5]);
    wl_registry_add_listener(wl_display_get_registry(display), &(struct wl_registry_listener){.global = on_global},
                             NULL);
    wl_display_roundtrip(display);
    for (int i = 0; i < BUFFERS; i++) create_buffer(&buffers[i]);
    surface = wl_compositor_create_surface(compositor);
    if (is_shadowed) {
        struct wl_region *region = wl_compositor_create_region(compositor);
        wl_region_add(region, MARGIN, MARGIN, width - 2 * MARGIN, height - 2 * MARGIN);
        wl_surface_set_opaque_region(surface, region);
    }
    struct xdg_surface *xdg = xdg_wm_base_get_xdg_surface(shell, surface);
    xdg_surface_add_listener(xdg, &(struct xdg_surface_listener){on_configure}, NULL);
    xdg_surface_get_toplevel(xdg);
    wl_surface_commit(surface);
    while (wl_display_dispatch(display) >= 0) continue;
    return 0;
}
