// A small Wayland compositor on wlroots 0.18, with a Touchup canvas in place of wlr_scene.

#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <touchup.h>
#include <wlr/types/wlr_compositor.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

// For calls whose arguments a client chose. A buffer that is too large is no reason to exit.
static inline bool succeeds(TouchupStatus status) {
    if (status) fprintf(stderr, "%s\n", touchup_last_error());
    return !status;
}

// For all other calls.
#define TRY(call) (succeeds(call) ? (void)0 : exit(1))

static inline void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort();
    return memory;
}

static inline void listen_to(struct wl_signal *signal, struct wl_listener *listener, wl_notify_func_t notify) {
    listener->notify = notify;
    wl_signal_add(signal, listener);
}

// desktop.c: the canvas, in logical pixels, and its wallpaper.

extern TouchupRenderer renderer;
extern TouchupCanvas canvas;
// What is drawn here goes to the next desktop_show.
extern TouchupScene scene;

void desktop_create(void);
void desktop_destroy(void);
TouchupChunk desktop_add_group(TouchupChunk parent);
TouchupChunk desktop_add_chunk(TouchupChunk parent, TouchupSnapping snapping);
void desktop_show(TouchupChunk chunk);

// decoration.c: a window's shadow, title bar, blur and round corners.

struct decoration {
    TouchupChunk shadow, title_bar, blur;
    // The group for the window's surfaces.
    TouchupChunk body;
};

void decorations_create(const char *font_file);
void decorations_destroy(void);
struct decoration decoration_add(TouchupChunk window);
void decoration_draw(const struct decoration *decoration, int width, int height, const char *title, bool is_opaque);

// shm.c and dmabuf.c: clients' buffers. A copy creates a null image, and otherwise updates its damage.

void shm_advertise(struct wl_display *display);
bool shm_copy(struct wlr_buffer *buffer, const TouchupRect *damage, size_t count, TouchupImage *image);
void dmabuf_advertise(struct wl_display *display);
bool dmabuf_copy(struct wlr_buffer *buffer, const TouchupRect *damage, size_t count, TouchupImage *image);

// surface.c: an image for each surface, and how it is drawn.

void surfaces_create(struct wl_display *display);
void surface_draw(const struct wlr_surface *surface);
void surfaces_send_frame_done(const struct wlr_output *output);

// window.c: the chunks of each toplevel, and its fades.

void windows_create(struct wl_display *display);
void windows_handle_commit(struct wlr_surface *surface);
void windows_move_newest(int x, int y);
// Brings the canvas up to date, and returns whether a window is still fading.
bool windows_update(void);

// output.c: a view and a target for each output.

void outputs_create(struct wl_display *display);
void outputs_destroy(void);
void outputs_schedule_frame(void);
void outputs_notify_surface(struct wlr_surface *surface, const struct wlr_box *place);
void outputs_set_night_light(bool is_on);
void outputs_save_full_renders(void);

// control.c: commands from standard input, and the clock that they can stop.

void control_create(struct wl_display *display);
void control_destroy(void);
double control_milliseconds(void);
