// A plain wlr_scene compositor without a display. Only create_renderer knows of Touchup.
//
// Usage: compositor -r pixman|cpu|gpu [-j THREADS] [-n FRAMES] {-o WIDTH,HEIGHT,SCALE,TRANSFORM} {-w X,Y,OPACITY}
//
// All outputs show the same place. Windows take the -w in the order that they appear. With -n, each is told of that
// many frames, at made-up times, so that its animation stops at the same picture in every run.
//
// It prints its socket's name, then "mapped" for each window and "stopped" as one draws its last frame. SIGUSR1 prints
// "time FRAMES NANOSECONDS", with the CPU time of the whole process. It fails if wlroots logs an error.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wlr/backend/headless.h>
#include <wlr/render/allocator.h>
#include <wlr/render/pixman.h>
#include <wlr/types/wlr_compositor.h>
#include <wlr/types/wlr_data_device.h>
#include <wlr/types/wlr_fractional_scale_v1.h>
#include <wlr/types/wlr_output_layout.h>
#include <wlr/types/wlr_scene.h>
#include <wlr/types/wlr_screencopy_v1.h>
#include <wlr/types/wlr_subcompositor.h>
#include <wlr/types/wlr_viewporter.h>
#include <wlr/types/wlr_xdg_output_v1.h>
#include <wlr/types/wlr_xdg_shell.h>
#include <wlr/util/log.h>

#include "touchup-wlroots.h"

enum { MOST = 8 };

static struct output {
    int width, height, transform;
    float scale;
    struct wlr_scene_output *scene;
    struct wl_listener frame;
} outputs[MOST];

static struct window {
    int x, y, frames;
    float opacity;
    struct wlr_xdg_toplevel *toplevel;
    struct wlr_scene_tree *tree;
    struct wl_listener commit, map, destroy;
} windows[MOST];

static int output_count, place_count, window_count, frame_limit, frame_count, error_count;
static struct wlr_scene *scene;

static struct wlr_renderer *create_renderer(struct wlr_backend *backend, const char *name, int threads) {
    if (!strcmp(name, "pixman")) return wlr_pixman_renderer_create();
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = strcmp(name, "gpu") ? TOUCHUP_BACKEND_CPU : TOUCHUP_BACKEND_GPU;
    options.threads = threads;
    return touchup_wlr_renderer_create(backend, &options);
}

static void listen_to(struct wl_signal *signal, struct wl_listener *listener, wl_notify_func_t notify) {
    listener->notify = notify;
    wl_signal_add(signal, listener);
}

static void send_frame(struct wlr_surface *surface, int x, int y, void *time) {
    wlr_surface_send_frame_done(surface, time);
}

static void on_frame(struct wl_listener *listener, void *data) {
    struct output *output = wl_container_of(listener, output, frame);
    uint32_t before = output->scene->output->commit_seq;
    if (!wlr_scene_output_commit(output->scene, NULL)) wlr_log(WLR_ERROR, "A frame failed");
    if (output != outputs) return;
    frame_count += output->scene->output->commit_seq != before;
    for (struct window *window = windows; window < windows + window_count; window++) {
        struct wlr_xdg_surface *xdg = window->toplevel ? window->toplevel->base : NULL;
        if (!xdg || (frame_limit && window->frames == frame_limit)) continue;
        int ms = 16 * (window->frames + 1);
        window->frames += !wl_list_empty(&xdg->surface->current.frame_callback_list);
        wlr_xdg_surface_for_each_surface(xdg, send_frame, &(struct timespec){ms / 1000, ms % 1000 * 1000000});
    }
}

static void set_opacity(struct wlr_scene_buffer *buffer, int x, int y, void *opacity) {
    wlr_scene_buffer_set_opacity(buffer, *(float *)opacity);
}

static void on_commit(struct wl_listener *listener, void *data) {
    struct window *window = wl_container_of(listener, window, commit);
    if (window->toplevel->base->initial_commit) wlr_xdg_toplevel_set_size(window->toplevel, 0, 0);
    wlr_scene_node_for_each_buffer(&window->tree->node, set_opacity, &window->opacity);
    if (frame_limit && window->frames == frame_limit) puts("stopped");
}

static void on_map(struct wl_listener *listener, void *data) {
    puts("mapped");
}

static void on_destroy(struct wl_listener *listener, void *data) {
    struct window *window = wl_container_of(listener, window, destroy);
    wl_list_remove(&window->commit.link);
    wl_list_remove(&window->map.link);
    wl_list_remove(&window->destroy.link);
    window->toplevel = NULL;
}

static void on_toplevel(struct wl_listener *listener, void *data) {
    if (window_count == place_count) {
        wlr_log(WLR_ERROR, "A window has no -w");
        return;
    }
    struct window *window = &windows[window_count++];
    window->toplevel = data;
    struct wlr_xdg_surface *xdg = window->toplevel->base;
    // So that its first frame has the scale of its last.
    wlr_fractional_scale_v1_notify_scale(xdg->surface, outputs->scale);
    window->tree = wlr_scene_xdg_surface_create(&scene->tree, xdg);
    wlr_scene_node_set_position(&window->tree->node, window->x, window->y);
    listen_to(&xdg->surface->events.commit, &window->commit, on_commit);
    listen_to(&xdg->surface->events.map, &window->map, on_map);
    listen_to(&window->toplevel->events.destroy, &window->destroy, on_destroy);
}

static int on_signal(int number, void *display) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    if (number == SIGUSR1)
        printf("time %d %lld\n", frame_count, time.tv_sec * 1000000000LL + time.tv_nsec);
    else
        wl_display_terminate(display);
    return 0;
}

static void on_log(enum wlr_log_importance importance, const char *format, va_list arguments) {
    if (importance != WLR_ERROR) return;
    error_count++;
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

static bool add_output(struct output *output, struct wlr_output *added, struct wlr_output_layout *layout) {
    struct wlr_output_state state;
    wlr_output_state_init(&state);
    wlr_output_state_set_enabled(&state, true);
    wlr_output_state_set_scale(&state, output->scale);
    wlr_output_state_set_transform(&state, output->transform);
    bool ok = wlr_output_commit_state(added, &state);
    wlr_output_state_finish(&state);
    wlr_output_layout_add(layout, added, 0, 0);
    output->scene = wlr_scene_output_create(scene, added);
    listen_to(&added->events.frame, &output->frame, on_frame);
    return ok;
}

int main(int argc, char **argv) {
    const char *name = NULL;
    int threads = 0;
    for (int option; (option = getopt(argc, argv, "r:j:n:o:w:")) != -1;) {
        if (option == '?' || output_count == MOST || place_count == MOST) return 2;
        if (option == 'r') name = optarg;
        if (option == 'j') threads = atoi(optarg);
        if (option == 'n') frame_limit = atoi(optarg);
        struct output *o = &outputs[output_count];
        struct window *w = &windows[place_count];
        if (option == 'o')
            output_count += sscanf(optarg, "%d,%d,%f,%d", &o->width, &o->height, &o->scale, &o->transform) == 4;
        if (option == 'w') place_count += sscanf(optarg, "%d,%d,%f", &w->x, &w->y, &w->opacity) == 3;
    }
    if (!name) return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    wlr_log_init(WLR_ERROR, on_log);
    struct wl_display *display = wl_display_create();
    struct wl_event_loop *loop = wl_display_get_event_loop(display);
    wl_event_loop_add_signal(loop, SIGUSR1, on_signal, display);
    wl_event_loop_add_signal(loop, SIGTERM, on_signal, display);
    struct wlr_backend *backend = wlr_headless_backend_create(loop);
    struct wlr_renderer *renderer = create_renderer(backend, name, threads);
    if (!renderer || !wlr_renderer_init_wl_display(renderer, display)) return 1;
    struct wlr_allocator *allocator = wlr_allocator_autocreate(backend, renderer);
    if (!allocator || !wlr_backend_start(backend)) return 1;

    struct wlr_output_layout *layout = wlr_output_layout_create(display);
    wlr_compositor_create(display, 6, renderer);
    wlr_subcompositor_create(display);
    wlr_data_device_manager_create(display);
    wlr_seat_create(display, "seat");
    wlr_viewporter_create(display);
    wlr_fractional_scale_manager_v1_create(display, 1);
    wlr_screencopy_manager_v1_create(display);
    wlr_xdg_output_manager_v1_create(display, layout);
    struct wl_listener new_toplevel;
    listen_to(&wlr_xdg_shell_create(display, 3)->events.new_toplevel, &new_toplevel, on_toplevel);

    scene = wlr_scene_create();
    wlr_scene_rect_create(&scene->tree, 4000, 4000, (float[]){0.2f, 0.3f, 0.5f, 1});
    wlr_scene_rect_create(&scene->tree, 4000, 24, (float[]){0.1f, 0.05f, 0.25f, 0.6f});
    for (struct output *output = outputs; output < outputs + output_count; output++) {
        struct wlr_output *added = wlr_headless_add_output(backend, output->width, output->height);
        if (!wlr_output_init_render(added, allocator, renderer) || !add_output(output, added, layout)) return 1;
    }
    puts(wl_display_add_socket_auto(display));
    wl_display_run(display);

    wl_display_destroy_clients(display);
    wlr_scene_node_destroy(&scene->tree.node);
    wlr_allocator_destroy(allocator);
    wlr_renderer_destroy(renderer);
    wlr_backend_destroy(backend);
    wl_display_destroy(display);
    return error_count > 0;
}
