// A client's wl_shm buffer, whose pool moves and then loses its file's contents.

#include <sys/mman.h>
#include <sys/socket.h>
#include <wayland-client.h>

#include "harness.h"

// Large enough for a second thread.
enum { SIDE = 400 };

static struct wl_display *server, *client;

static void on_global(void *shm, struct wl_registry *registry, uint32_t name, const char *kind, uint32_t version) {
    if (!strcmp(kind, "wl_shm")) *(void **)shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
}

static void serve(void) {
    wl_display_flush(client);
    wl_event_loop_dispatch(wl_display_get_event_loop(server), 0);
    wl_display_flush_clients(server);
}

void test_shm(void) {
    int sockets[2];
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    server = wl_display_create();
    client = wl_display_connect_to_fd(sockets[0]);
    struct wl_client *peer = wl_client_create(server, sockets[1]);
    CHECK(wlr_renderer_init_wl_display(touchup, server));
    struct wl_shm *shm = NULL;
    struct wl_registry *registry = wl_display_get_registry(client);
    wl_registry_add_listener(registry, &(struct wl_registry_listener){.global = on_global}, &shm);
    serve();
    CHECK(wl_display_dispatch(client) > 0 && shm);

    // At an odd offset, which the protocol allows.
    struct picture *expected = picture_scramble(picture_in_memory(SIDE, SIDE, DRM_FORMAT_ARGB8888), NULL);
    int file = memfd_create("pool", 0), length = expected->length + 1;
    CHECK(pwrite(file, expected->bytes, expected->length, 1) == length - 1);
    struct wl_shm_pool *pool = wl_shm_create_pool(shm, file, length);
    struct wl_buffer *proxy = wl_shm_pool_create_buffer(pool, 1, SIDE, SIDE, expected->stride, WL_SHM_FORMAT_ARGB8888);
    serve();
    struct wlr_buffer *buffer =
        wlr_buffer_try_from_resource(wl_client_get_object(peer, wl_proxy_get_id((void *)proxy)));
    struct wlr_texture *texture = wlr_texture_from_buffer(touchup, buffer);
    CHECK(texture && shows(texture, expected));

    // The compositor maps a resized pool anew, and unmaps the old address.
    CHECK(!ftruncate(file, 2 * length));
    wl_shm_pool_resize(pool, 2 * length);
    serve();
    CHECK(shows(texture, expected));

    // Reading now raises SIGBUS, which wlroots answers with zeros while the buffer is open.
    CHECK(!ftruncate(file, 0));
    pixman_region32_t all;
    pixman_region32_init_rect(&all, 0, 0, SIDE, SIDE);
    memset(expected->bytes, 0, expected->length);
    CHECK(wlr_texture_update_from_buffer(texture, buffer, &all) && shows(texture, expected));

    // Touchup's last frame drew this texture, but must not read it once its pool has moved again.
    wl_shm_pool_resize(pool, 3 * length);
    serve();
    wlr_texture_destroy(texture);
    wlr_buffer_unlock(buffer);
    picture_drop(expected);
    wl_buffer_destroy(proxy);
    wl_shm_pool_destroy(pool);
    wl_shm_destroy(shm);
    wl_registry_destroy(registry);
    wl_display_disconnect(client);
    wl_display_destroy_clients(server);
    wl_display_destroy(server);
    close(file);
}
