// What the library's files share.
//
// A pass only notes its draws (pass.c). When it is submitted, paint.c drops what is hidden, and direct.c writes
// the simplest pixels. The rest is recorded as a scene (draw.c), and Touchup paints the pixels that it touches.

#ifndef TOUCHUP_WLROOTS_INTERNAL_H
#define TOUCHUP_WLROOTS_INTERNAL_H

#include <pixman.h>
#include <stdlib.h>
#include <wlr/render/color.h>
#include <wlr/render/drm_format_set.h>
#include <wlr/render/interface.h>
#include <wlr/types/wlr_buffer.h>
#include <wlr/util/addon.h>
#include <wlr/util/log.h>

#include "touchup-wlroots.h"

// Logs an error, and is false.
#define FAIL(...) (wlr_log(WLR_ERROR, "Touchup: " __VA_ARGS__), false)

// Half floats too hold sRGB's values in wlroots, where Touchup would take them for linear light.
#define SRGB ((TouchupColorSpace){.transfer = TOUCHUP_TRANSFER_SRGB})

static inline void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) (void)FAIL("out of memory");
    return memory;
}

// Touchup's rectangles are laid out as pixman's.
static inline const TouchupRect *rects_of(const pixman_region32_t *region, size_t *out_count) {
    int count;
    const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
    *out_count = count;
    return (const TouchupRect *)boxes;
}

// renderer.c

struct renderer {
    struct wlr_renderer base;
    TouchupRenderer handle;
    // Empty between calls.
    TouchupScene scene;
    TouchupFrame frame;
    bool is_cpu;
    int drm_fd;
    struct wlr_drm_format_set memory_formats, dmabuf_formats, render_formats;
    struct wl_list buffers, passes, targets;
    // The target of the last read_pixels, or NULL.
    struct target *reader;
    // Images that end after the next frame.
    struct wl_array retired;
    enum { DEVICE_WORKING, DEVICE_LOST, DEVICE_LOSS_SIGNALLING, DEVICE_LOSS_SIGNALLED } device;
};

// Whether a call succeeded. If not, logs why, and notes a lost device.
bool succeeded(struct renderer *renderer, TouchupStatus status);
// Paints the renderer's scene into a region of a target.
bool renderer_paint(struct renderer *renderer, TouchupTarget target, const pixman_region32_t *region,
                    const TouchupRenderOptions *options);
// Emits `lost` if that is due. A listener may destroy the renderer.
void renderer_signal_loss(struct renderer *renderer);

// node.c

// Finds the render node that the user or the backend asks for, or 0. False if the user names a bad one.
bool node_choose(struct wlr_backend *backend, uint64_t *out_device);
// A new descriptor for the render node of this device, or -1.
int node_open(uint64_t device);

// formats.c

struct format {
    uint32_t drm;
    // A TouchupPixelFormat, for a format that Touchup can read in place and paint.
    uint32_t pixel;
    // For a pixel, or 0 for a format that only a dma-buf can have.
    uint8_t bytes;
    bool is_opaque;
    // Touchup converts it as it copies it, and cannot paint it.
    bool is_converted;
};

// Logs an unknown format, and gives NULL.
const struct format *format_find(uint32_t drm);
uint32_t format_alpha(const struct format *format);
bool format_has_8_bits(const struct format *format);
bool formats_list(struct renderer *renderer, bool prefers_dmabufs);

// buffer.c

// What one renderer knows of a wlr_buffer. It ends with either.
struct buffer {
    struct wlr_addon addon;
    struct wl_list link;
    struct renderer *renderer;
    struct wlr_buffer *base;
    const struct format *format;
    // Null for a buffer that is reached through a pointer.
    TouchupDmabuf dmabuf;
    // Valid between buffer_open and buffer_close.
    TouchupPixels pixels;
    int opened;
    struct wl_list textures;
    // NULL until a pass needs them.
    struct target *target;
    struct original *original;
};

struct buffer *buffer_get(struct renderer *renderer, struct wlr_buffer *base);
void buffer_destroy(struct buffer *buffer);
// Makes its pixels safe to touch, even if a client shrinks their file. Calls nest, and the first one's flags count.
bool buffer_open(struct buffer *buffer, uint32_t flags);
void buffer_close(struct buffer *buffer);
// These two need an open buffer. They create an image that is null, and else bring `changes` up to date.
bool buffer_copy(struct buffer *buffer, TouchupImage *image, const pixman_region32_t *changes);
bool buffer_lend(struct buffer *buffer, TouchupImage *image, const pixman_region32_t *changes);

// texture.c

struct texture {
    struct wlr_texture base;
    struct wl_list link;
    // Locked. NULL once the renderer is destroyed.
    struct buffer *buffer;
    // Null until it is first drawn.
    TouchupImage image;
    // Where the image is older than the buffer.
    pixman_region32_t stale;
    // The compositor, and each draw of an open pass.
    int users;
};

struct wlr_texture *texture_create(struct renderer *renderer, struct wlr_buffer *base);
// Logs a texture that is not this renderer's, and gives NULL.
struct texture *texture_get(struct renderer *renderer, struct wlr_texture *base);
void texture_release(struct texture *texture);
// Opens its buffer, which the caller closes, and brings its image up to date.
bool texture_open(struct texture *texture);
// Frees all but the struct, as its renderer ends.
void texture_orphan(struct texture *texture);
void texture_invalidate(struct texture *texture, const pixman_region32_t *region);
void textures_end_retired(struct renderer *renderer);

// read.c

bool texture_read(struct texture *texture, const struct wlr_texture_read_pixels_options *options);

// draw.c

struct draw {
    // The pixels that it paints.
    pixman_region32_t region;
    // Nothing under it shows.
    bool hides;
    struct wlr_box box;
    struct wlr_render_color color;
    // NULL for a rectangle of `color`, which has none of the fields below.
    struct texture *texture;
    bool is_open;
    struct wlr_fbox source;
    enum wl_output_transform transform;
    enum wlr_scale_filter_mode filter;
    float alpha;
};

// From the texture's pixels, counted from the corner of `part`, to the buffer's.
TouchupTransform draw_placement(const struct draw *draw, TouchupRect part);
// Whether each of its pixels shows exactly one of the texture's.
bool draw_is_unscaled(const struct draw *draw);
// These add to the renderer's scene. A draw's texture must be open.
bool draw_record(struct renderer *renderer, const struct draw *draw);
bool draw_copy(struct renderer *renderer, TouchupImage image, const pixman_region32_t *region);

// target.c

// A Touchup target, shared by all buffers that are alike. A submit needs none to remember what it shows.
struct target {
    struct wl_list link;
    struct renderer *renderer;
    struct target_key {
        int width, height;
        const struct format *format;
        uint32_t kind;
        struct wlr_color_transform *transform;
    } key;
    TouchupTarget handle;
    // Holds a buffer's earlier pixels, for a pass that draws over them.
    TouchupImage backdrop;
    int users;
};

// Makes `*target`, which may be NULL, one that fits the key.
bool target_select(struct renderer *renderer, struct target **target, struct target_key key);
void target_release(struct target *target);

// color.c

// Whether this build of wlroots keeps its colour transforms as color.c expects.
bool color_transforms_are_readable(void);
// Gives NULL for a transform that changes nothing.
bool color_transform_simplify(struct wlr_color_transform *transform, struct wlr_color_transform **out_transform);
bool color_transform_apply(struct target *target);

// original.c

// A buffer's picture before its colour transform, which a later pass may blend with.
struct original {
    TouchupTarget target;
    TouchupImage image;
    // Where it matches the buffer.
    pixman_region32_t known;
};

// Paints the renderer's scene into the buffer's original, and records that in the scene's place.
bool original_paint(struct buffer *buffer, const pixman_region32_t *region);
void original_forget(struct buffer *buffer);

// paint.c

struct painting {
    struct buffer *buffer;
    // Of `struct draw`, from back to front.
    struct wl_array draws;
    // Either may be NULL.
    struct wlr_color_transform *transform;
    struct timer *timer;
};

bool paint(struct painting *painting);

// direct.c

// Takes what it has written out of `damage`. If any is left, also out of the draws and `exposed`. The buffer must be
// open.
bool write_directly(struct painting *painting, pixman_region32_t *damage, pixman_region32_t *exposed);

// pass.c

struct wlr_render_pass *pass_begin(struct renderer *renderer, struct wlr_buffer *base,
                                   const struct wlr_buffer_pass_options *options);
// Makes the open passes fail, as their renderer ends.
void passes_abandon(struct renderer *renderer);

// timer.c

struct wlr_render_timer *timer_new(struct renderer *renderer);
// Clears a timer and holds it for a pass. Logs one that is not this renderer's, and gives NULL.
struct timer *timer_hold(struct renderer *renderer, struct wlr_render_timer *base);
void timer_release(struct timer *timer);
void timer_start(struct timer *timer);
// `frame` is the pass's report, or null if it painted nothing.
void timer_stop(struct timer *timer, TouchupFrame frame);

#endif
