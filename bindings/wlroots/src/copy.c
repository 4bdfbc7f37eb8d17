// On the CPU, writes the pixels that need no arithmetic: where an opaque colour, or an opaque texture that is not
// scaled, lies on top. Most frames of a desktop have no others, and then Touchup need not set up a frame.
//
// The colours are those that Touchup would paint.

#include <math.h>
#include <string.h>

#include "internal.h"

// Four pixels at any address, since a client chooses its own offset and stride.
typedef uint32_t Quad __attribute__((vector_size(16), aligned(1), may_alias));

// A turned texture is copied in columns this wide, so that the lines it reads stay in the cache.
enum { COLUMN = 64 };

// Where the texel for the buffer's pixel (x, y) is: at `start + offset + x * across + y * down`.
struct walk {
    const char *start;
    ptrdiff_t offset, across, down;
};

static char *pixel_at(const struct buffer *buffer, int x, int y) {
    return (char *)buffer->pixels.data + y * buffer->pixels.stride + 4 * (size_t)x;
}

static void fill_rect(const struct buffer *buffer, TouchupRect rect, struct wlr_render_color color) {
    bool is_bgra = buffer->format->pixel == TOUCHUP_PIXEL_FORMAT_BGRA8;
    float parts[] = {is_bgra ? color.b : color.r, color.g, is_bgra ? color.r : color.b, color.a};
    uint32_t pixel = 0;
    for (int i = 0; i < 4; i++) pixel |= (uint32_t)(parts[i] * 255 + 0.5f) << 8 * i;
    for (int y = rect.y0; y < rect.y1; y++) {
        char *to = pixel_at(buffer, rect.x0, y), *end = pixel_at(buffer, rect.x1, y);
        for (; end - to >= 16; to += 16) *(Quad *)to = (Quad){pixel, pixel, pixel, pixel};
        for (; to < end; to += 4) memcpy(to, &pixel, 4);
    }
}

// With `checks`, it stops at a texel that is not opaque. What it has written by then is right.
static bool copy_row(char *to, const char *from, ptrdiff_t step, int count, bool checks) {
    if (step == 4 && !checks) return memmove(to, from, 4 * (size_t)count);
    for (; step == 4 && count >= 16; count -= 16, from += 64, to += 64) {
        const Quad *quads = (const Quad *)from;
        Quad a = quads[0], b = quads[1], c = quads[2], d = quads[3], all = a & b & c & d;
        if ((all[0] & all[1] & all[2] & all[3]) >> 24 != 255) return false;
        Quad *out = (Quad *)to;
        out[0] = a, out[1] = b, out[2] = c, out[3] = d;
    }
    for (int x = 0; x < count; x++) {
        uint32_t texel;
        memcpy(&texel, from + x * step, 4);
        if (checks && texel >> 24 != 255) return false;
        memcpy(to + 4 * x, &texel, 4);
    }
    return true;
}

static bool copy_rect(const struct buffer *buffer, TouchupRect rect, struct walk walk, bool checks) {
    int column = walk.across == 4 ? rect.x1 - rect.x0 : COLUMN;
    for (int x = rect.x0; x < rect.x1; x += column) {
        int count = rect.x1 - x < column ? rect.x1 - x : column;
        for (int y = rect.y0; y < rect.y1; y++) {
            const char *from = walk.start + (walk.offset + x * walk.across + y * walk.down);
            if (!copy_row(pixel_at(buffer, x, y), from, walk.across, count, checks)) return false;
        }
    }
    return true;
}

static struct walk walk_of(const struct draw *draw) {
    // The placement only turns and flips, so its inverse is its transpose. Both map pixels' centres.
    TouchupTransform to = draw_placement(draw, (TouchupRect){0});
    double x = 0.5 - to.e, y = 0.5 - to.f;
    ptrdiff_t column = floor(to.a * x + to.b * y), row = floor(to.c * x + to.d * y);
    TouchupPixels pixels = draw->texture->buffer->pixels;
    ptrdiff_t stride = pixels.stride;
    return (struct walk){
        .start = pixels.data,
        .offset = 4 * column + stride * row,
        .across = 4 * (int)to.a + stride * (int)to.c,
        .down = 4 * (int)to.b + stride * (int)to.d,
    };
}

static bool is_plain(const struct draw *draw, const struct format *to) {
    if (!draw->texture) return draw->hides;
    const struct buffer *from = draw->texture->buffer;
    return !from->dmabuf.id && format_has_8_bits(from->format) && from->format->pixel == to->pixel &&
           (to->is_opaque || !from->format->is_opaque) && draw->alpha == 1 && draw_is_unscaled(draw);
}

// Writes what it can of `part`, and adds that to `done`.
static bool copy_draw(const struct buffer *buffer, const struct draw *draw, const pixman_region32_t *part,
                      pixman_region32_t *done) {
    size_t count;
    const TouchupRect *rects = rects_of(part, &count);
    if (!count) return true;
    if (!draw->texture) {
        for (size_t i = 0; i < count; i++) fill_rect(buffer, rects[i], draw->color);
        return pixman_region32_union(done, done, part);
    }
    if (!buffer_open(draw->texture->buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ)) return false;
    struct walk walk = walk_of(draw);
    bool is_whole = true;
    for (size_t i = 0; i < count && is_whole; i++) is_whole = copy_rect(buffer, rects[i], walk, !draw->hides);
    buffer_close(draw->texture->buffer);
    return !is_whole || pixman_region32_union(done, done, part);
}

bool copy_plain_draws(struct painting *painting, pixman_region32_t *damage, pixman_region32_t *exposed) {
    const struct buffer *buffer = painting->buffer;
    if (!buffer->renderer->is_cpu || buffer->dmabuf.id || painting->transform || !format_has_8_bits(buffer->format))
        return true;
    pixman_region32_t done, above, part;
    pixman_region32_init(&done);
    pixman_region32_init(&above);
    pixman_region32_init(&part);
    bool ok = true;
    for (size_t i = painting->draws.size / sizeof(struct draw); ok && i-- > 0;) {
        struct draw *draw = (struct draw *)painting->draws.data + i;
        if (is_plain(draw, buffer->format)) {
            // wlr_scene draws nothing under a window's opaque region, but still blends the window if it has a shadow.
            // So a texture with alpha is likely to be opaque where it would need a backdrop.
            ok = pixman_region32_subtract(&part, &draw->region, &above) &&
                 (draw->hides || pixman_region32_intersect(&part, &part, exposed)) &&
                 copy_draw(buffer, draw, &part, &done);
        }
        ok = ok && pixman_region32_union(&above, &above, &draw->region) &&
             pixman_region32_subtract(&draw->region, &draw->region, &done);
    }
    ok = ok && pixman_region32_subtract(damage, damage, &done) && pixman_region32_subtract(exposed, exposed, &done);
    pixman_region32_fini(&done);
    pixman_region32_fini(&above);
    pixman_region32_fini(&part);
    return ok || FAIL("cannot copy a pass's opaque draws");
}
