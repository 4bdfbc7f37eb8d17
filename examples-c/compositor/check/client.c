// A Wayland client that sends the requests that its standard input names, one a line. Once the compositor has handled
// one, it prints the events that came, and "done". Requests go to the newest surface, or to the selected one.

#define _GNU_SOURCE
#include <drm_fourcc.h>
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "fractional-scale-v1-client.h"
#include "linux-dmabuf-v1-client.h"
#include "viewporter-client.h"
#include "xdg-shell-client.h"

#define REQUIRE(condition) ((condition) ? (void)0 : (perror(#condition), exit(1)))

enum { MAX_SURFACES = 64 };

static struct wl_display *display;
static struct wl_compositor *compositor;
static struct wl_subcompositor *subcompositor;
static struct wl_shm *shm;
static struct zwp_linux_dmabuf_v1 *linux_dmabuf;
static struct wp_viewporter *viewporter;
static struct wp_fractional_scale_manager_v1 *fractional_scales;
static struct xdg_wm_base *shell;

static struct surface {
    struct wl_surface *wl;
    struct wp_viewport *viewport;
    struct wl_subsurface *sub;
    struct xdg_surface *xdg;
    struct xdg_popup *popup;
} surfaces[MAX_SURFACES], *current;
static int surface_count;

static struct zwp_linux_buffer_params_v1 *planes;
static int plane_count;

static void on_shm_format(void *data, struct wl_shm *global, uint32_t format) {
    if (format == WL_SHM_FORMAT_ARGB8888) format = DRM_FORMAT_ARGB8888;
    if (format == WL_SHM_FORMAT_XRGB8888) format = DRM_FORMAT_XRGB8888;
    printf("shm %.4s\n", (char *)&format);
}

static void on_dmabuf_format(void *data, struct zwp_linux_dmabuf_v1 *global, uint32_t format) {}

static void on_dmabuf_modifier(void *data, struct zwp_linux_dmabuf_v1 *global, uint32_t format, uint32_t high,
                               uint32_t low) {
    if (!high && low == DRM_FORMAT_MOD_LINEAR) printf("dmabuf %.4s\n", (char *)&format);
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                      uint32_t version) {
#define BIND(global, type, wanted) \
    (!strcmp(interface, #type) && (global = wl_registry_bind(registry, name, &type##_interface, wanted)))
    static const struct wl_shm_listener shm_listener = {on_shm_format};
    static const struct zwp_linux_dmabuf_v1_listener dmabuf_listener = {on_dmabuf_format, on_dmabuf_modifier};
    if (BIND(shm, wl_shm, 1)) wl_shm_add_listener(shm, &shm_listener, NULL);
    if (BIND(linux_dmabuf, zwp_linux_dmabuf_v1, 3))
        zwp_linux_dmabuf_v1_add_listener(linux_dmabuf, &dmabuf_listener, NULL);
    (void)BIND(compositor, wl_compositor, 4);
    (void)BIND(subcompositor, wl_subcompositor, 1);
    (void)BIND(viewporter, wp_viewporter, 1);
    (void)BIND(fractional_scales, wp_fractional_scale_manager_v1, 1);
    (void)BIND(shell, xdg_wm_base, 1);
}

static void on_scale(void *data, struct wp_fractional_scale_v1 *object, uint32_t scale) {
    printf("scale %u\n", scale);
}

static void on_configure(void *is_configured, struct xdg_surface *xdg, uint32_t serial) {
    xdg_surface_ack_configure(xdg, serial);
    *(bool *)is_configured = true;
}

static void on_release(void *data, struct wl_buffer *buffer) {
    puts("released");
}

static void add_surface(void) {
    static const struct wp_fractional_scale_v1_listener listener = {on_scale};
    REQUIRE(surface_count < MAX_SURFACES);
    current = &surfaces[surface_count++];
    current->wl = wl_compositor_create_surface(compositor);
    current->viewport = wp_viewporter_get_viewport(viewporter, current->wl);
    wp_fractional_scale_v1_add_listener(
        wp_fractional_scale_manager_v1_get_fractional_scale(fractional_scales, current->wl), &listener, NULL);
}

static void await_configure(void) {
    static const struct xdg_surface_listener listener = {on_configure};
    static bool is_configured;
    is_configured = false;
    xdg_surface_add_listener(current->xdg, &listener, &is_configured);
    wl_surface_commit(current->wl);
    while (!is_configured) REQUIRE(wl_display_dispatch(display) >= 0);
}

static void add_toplevel(const char *title) {
    add_surface();
    current->xdg = xdg_wm_base_get_xdg_surface(shell, current->wl);
    xdg_toplevel_set_title(xdg_surface_get_toplevel(current->xdg), title);
    await_configure();
}

static void add_popup(const struct surface *parent, int x, int y, int width, int height) {
    struct xdg_positioner *positioner = xdg_wm_base_create_positioner(shell);
    xdg_positioner_set_size(positioner, width, height);
    xdg_positioner_set_anchor_rect(positioner, x, y, 1, 1);
    xdg_positioner_set_anchor(positioner, XDG_POSITIONER_ANCHOR_TOP_LEFT);
    xdg_positioner_set_gravity(positioner, XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT);
    add_surface();
    current->xdg = xdg_wm_base_get_xdg_surface(shell, current->wl);
    current->popup = xdg_surface_get_popup(current->xdg, parent->xdg, positioner);
    await_configure();
}

static void add_subsurface(const struct surface *parent) {
    add_surface();
    current->sub = wl_subcompositor_get_subsurface(subcompositor, current->wl, parent->wl);
}

// Copies the file "pixels" into whole pages that cannot shrink, as udmabuf wants them.
static int load_pixels(off_t *size) {
    const int file = open("pixels", O_RDONLY), memory = memfd_create("pixels", MFD_ALLOW_SEALING);
    const off_t length = lseek(file, 0, SEEK_END), page = sysconf(_SC_PAGESIZE);
    *size = (length + page - 1) / page * page;
    REQUIRE(sendfile(memory, file, &(off_t){0}, length) == length);
    REQUIRE(!ftruncate(memory, *size) && !fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK));
    close(file);
    return memory;
}

static void attach(struct wl_buffer *buffer) {
    static const struct wl_buffer_listener listener = {on_release};
    wl_buffer_add_listener(buffer, &listener, NULL);
    wl_surface_attach(current->wl, buffer, 0, 0);
}

static void attach_shm(uint32_t format, int width, int height, int stride) {
    if (format == DRM_FORMAT_ARGB8888) format = WL_SHM_FORMAT_ARGB8888;
    if (format == DRM_FORMAT_XRGB8888) format = WL_SHM_FORMAT_XRGB8888;
    off_t size;
    const int memory = load_pixels(&size);
    attach(wl_shm_pool_create_buffer(wl_shm_create_pool(shm, memory, size), 0, width, height, stride, format));
    close(memory);
}

static void add_plane(int offset, int stride) {
    off_t size;
    const int memory = load_pixels(&size), device = open("/dev/udmabuf", O_RDWR);
    const int dmabuf = ioctl(device, UDMABUF_CREATE, &(struct udmabuf_create){.memfd = memory, .size = size});
    REQUIRE(linux_dmabuf && dmabuf >= 0);
    if (!plane_count) planes = zwp_linux_dmabuf_v1_create_params(linux_dmabuf);
    zwp_linux_buffer_params_v1_add(planes, dmabuf, plane_count++, offset, stride, 0, DRM_FORMAT_MOD_LINEAR);
    close(dmabuf);
    close(device);
    close(memory);
}

static void on_created(void *data, struct zwp_linux_buffer_params_v1 *params, struct wl_buffer *buffer) {
    attach(buffer);
}

static void on_failed(void *data, struct zwp_linux_buffer_params_v1 *params) {
    puts("refused");
}

static void attach_dmabuf(uint32_t format, int width, int height) {
    static const struct zwp_linux_buffer_params_v1_listener listener = {on_created, on_failed};
    zwp_linux_buffer_params_v1_add_listener(planes, &listener, NULL);
    zwp_linux_buffer_params_v1_create(planes, width, height, format, 0);
    plane_count = 0;
}

static void set_opaque_region(int x, int y, int width, int height) {
    struct wl_region *region = wl_compositor_create_region(compositor);
    wl_region_add(region, x, y, width, height);
    wl_surface_set_opaque_region(current->wl, region);
}

static void set_source(double x, double y, double width, double height) {
    wp_viewport_set_source(current->viewport, wl_fixed_from_double(x), wl_fixed_from_double(y),
                           wl_fixed_from_double(width), wl_fixed_from_double(height));
}

static void obey(const char *line) {
    char verb[16] = "";
    double n[5] = {0};
    sscanf(line, "%15s %lf %lf %lf %lf %lf", verb, n, n + 1, n + 2, n + 3, n + 4);
#define ON(name, action)       \
    if (!strcmp(verb, name)) { \
        action;                \
        return;                \
    }
    ON("toplevel", add_toplevel(line + strlen("toplevel ")))
    ON("popup", add_popup(&surfaces[(int)n[0]], n[1], n[2], n[3], n[4]))
    ON("dismiss", xdg_popup_destroy(current->popup))
    ON("geometry", xdg_surface_set_window_geometry(current->xdg, n[0], n[1], n[2], n[3]))
    ON("subsurface", add_subsurface(&surfaces[(int)n[0]]))
    ON("position", wl_subsurface_set_position(current->sub, n[0], n[1]))
    ON("below", wl_subsurface_place_below(current->sub, surfaces[(int)n[0]].wl))
    ON("remove", wl_subsurface_destroy(current->sub))
    ON("select", current = &surfaces[(int)n[0]])
    ON("shm", attach_shm(n[0], n[1], n[2], n[3]))
    ON("plane", add_plane(n[0], n[1]))
    ON("dmabuf", attach_dmabuf(n[0], n[1], n[2]))
    ON("detach", wl_surface_attach(current->wl, NULL, 0, 0))
    ON("damage", wl_surface_damage_buffer(current->wl, n[0], n[1], n[2], n[3]))
    ON("scale", wl_surface_set_buffer_scale(current->wl, n[0]))
    ON("transform", wl_surface_set_buffer_transform(current->wl, n[0]))
    ON("source", set_source(n[0], n[1], n[2], n[3]))
    ON("size", wp_viewport_set_destination(current->viewport, n[0], n[1]))
    ON("opaque", set_opaque_region(n[0], n[1], n[2], n[3]))
    ON("commit", wl_surface_commit(current->wl))
    REQUIRE(!strcmp(verb, "listen"));
}

int main(void) {
    static const struct wl_registry_listener listener = {on_global, NULL};
    setvbuf(stdout, NULL, _IOLBF, 0);
    REQUIRE(display = wl_display_connect(NULL));
    wl_registry_add_listener(wl_display_get_registry(display), &listener, NULL);
    REQUIRE(wl_display_roundtrip(display) >= 0);
    for (char line[1024]; fgets(line, sizeof line, stdin); puts("done")) {
        line[strcspn(line, "\n")] = 0;
        obey(line);
        REQUIRE(wl_display_roundtrip(display) >= 0);
    }
    wl_display_disconnect(display);
    return 0;
}
