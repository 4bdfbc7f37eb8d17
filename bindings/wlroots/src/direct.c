// On the CPU, writes the simplest pixels without a submit, whose set-up costs more than a small frame does:
//
// - wherever an opaque colour, or an opaque texture that is not scaled, lies on top
// - all the rest, if that is small, and has no more than one translucent layer over such draws
//
// The colours are those that Touchup would paint. One layer is rounded once, as it would be there.

#include <string.h>

#include "internal.h"

// Four pixels at any address, since a client chooses its own offset and stride.
typedef uint32_t Quad __attribute__((vector_size(16), aligned(1), may_alias));

typedef uint16_t Halves __attribute__((vector_size(16)));

// Beyond this many pixels, Touchup's wider instructions make up for a submit.
enum { MAX_BLENDED = 120000 };

// A turned texture is copied in columns this wide, so that the lines it reads stay in the cache.
enum { COLUMN = 64 };

// The most bytes of a row that are fetched ahead.
enum { PREFETCHED = 512 };

// Leads from a pixel of the buffer to its texel.
struct walk {
    const char *start;
    ptrdiff_t offset, across, down;
};

static uint32_t load(const char *from) {
    uint32_t pixel;
    memcpy(&pixel, from, 4);
    return pixel;
}

static void store(char *to, uint32_t pixel) {
    memcpy(to, &pixel, 4);
}

static const char *texel_at(struct walk walk, int x, int y) {
    return walk.start + (walk.offset + x * walk.across + y * walk.down);
}

static char *pixel_at(const struct buffer *buffer, int x, int y) {
    return (char *)buffer->pixels.data + y * buffer->pixels.stride + 4 * (size_t)x;
}

// Each row of a rectangle starts on another page, where the processor would not look ahead by itself.
// GCC drops a call to a function that only prefetches, so this is inlined.
static inline __attribute__((always_inline)) void prefetch_after(const struct buffer *buffer, TouchupRect rect,
                                                                 struct walk walk, int y) {
    int bytes = 4 * (rect.x1 - rect.x0);
    y += bytes <= PREFETCHED ? 6 : 1;
    if (walk.across != 4 || y >= rect.y1) return;
    const char *from = texel_at(walk, rect.x0, y), *to = pixel_at(buffer, rect.x0, y);
    for (int at = 0; at < bytes + 63 && at < PREFETCHED; at += 64) {
        __builtin_prefetch(from + at);
        __builtin_prefetch(to + at, 1);
    }
}

static uint32_t packed(const struct buffer *buffer, struct wlr_render_color color) {
    bool is_bgra = buffer->format->pixel == TOUCHUP_PIXEL_FORMAT_BGRA8;
    float parts[] = {is_bgra ? color.b : color.r, color.g, is_bgra ? color.r : color.b, color.a};
    uint32_t pixel = 0;
    for (int i = 0; i < 4; i++) pixel |= (uint32_t)(parts[i] * 255 + 0.5f) << 8 * i;
    return pixel;
}

static void fill_rect(const struct buffer *buffer, TouchupRect rect, uint32_t pixel) {
    for (int y = rect.y0; y < rect.y1; y++) {
        char *to = pixel_at(buffer, rect.x0, y), *end = pixel_at(buffer, rect.x1, y);
        for (; end - to >= 16; to += 16) *(Quad *)to = (Quad){pixel, pixel, pixel, pixel};
        for (; to < end; to += 4) store(to, pixel);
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
        uint32_t texel = load(from + x * step);
        if (checks && texel >> 24 != 255) return false;
        store(to + 4 * x, texel);
    }
    return true;
}

static bool copy_rect(const struct buffer *buffer, TouchupRect rect, struct walk walk, bool checks) {
    int column = walk.across == 4 ? rect.x1 - rect.x0 : COLUMN;
    for (int x = rect.x0; x < rect.x1; x += column) {
        int count = rect.x1 - x < column ? rect.x1 - x : column;
        for (int y = rect.y0; y < rect.y1; y++) {
            prefetch_after(buffer, rect, walk, y);
            if (!copy_row(pixel_at(buffer, x, y), texel_at(walk, x, y), walk.across, count, checks)) return false;
        }
    }
    return true;
}

// Two channels of each pixel, each in 16 bits. `rest` is what the top's alpha lacks.
static Quad over_channels(Quad top, Quad bottom, Halves rest) {
    Halves product = ((Halves)bottom & 255) * rest + 128;
    Halves sum = ((Halves)top & 255) + ((product + (product >> 8)) >> 8);
    return (Quad)((sum | -(sum >> 8)) & 255);
}

static inline Quad over(Quad top, Quad bottom) {
    Quad lack = ~top >> 24;
    Halves rest = (Halves)(lack | lack << 16);
    return over_channels(top, bottom, rest) | over_channels(top >> 8, bottom >> 8, rest) << 8;
}

static void blend_row(char *to, const char *from, ptrdiff_t step, int count) {
    int x = 0;
    for (; step == 4 && x + 4 <= count; x += 4)
        *(Quad *)(to + 4 * x) = over(*(const Quad *)(from + 4 * x), *(Quad *)(to + 4 * x));
    for (; x + 4 <= count; x += 4) {
        const char *at = from + x * step;
        Quad top = {load(at), load(at + step), load(at + 2 * step), load(at + 3 * step)};
        *(Quad *)(to + 4 * x) = over(top, *(Quad *)(to + 4 * x));
    }
    for (; x < count; x++) store(to + 4 * x, over((Quad){load(from + x * step)}, (Quad){load(to + 4 * x)})[0]);
}

static void blend_rect(const struct buffer *buffer, TouchupRect rect, struct walk walk) {
    for (int y = rect.y0; y < rect.y1; y++) {
        prefetch_after(buffer, rect, walk, y);
        blend_row(pixel_at(buffer, rect.x0, y), texel_at(walk, rect.x0, y), walk.across, rect.x1 - rect.x0);
    }
}

static struct walk walk_of(const struct draw *draw) {
    // The placement only turns and flips, so its inverse is its transpose. Both map pixels' centres.
    TouchupTransform to = draw_placement(draw, (TouchupRect){0});
    double x = 0.5 - to.e, y = 0.5 - to.f;
    ptrdiff_t column = to.a * x + to.b * y - 0.5, row = to.c * x + to.d * y - 0.5;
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
    if (!draw->texture) return true;
    const struct buffer *from = draw->texture->buffer;
    return !from->dmabuf.id && format_has_8_bits(from->format) && from->format->pixel == to->pixel &&
           (to->is_opaque || !from->format->is_opaque) && draw->alpha == 1 && draw_is_unscaled(draw);
}

enum way { REPLACE, REPLACE_IF_OPAQUE, BLEND };
enum outcome { WRITTEN, NOT_OPAQUE, FAILED };

static enum outcome write_part(const struct buffer *buffer, const struct draw *draw, const pixman_region32_t *part,
                               enum way way) {
    size_t count;
    const TouchupRect *rects = rects_of(part, &count);
    if (!count) return WRITTEN;
    if (draw->texture && !buffer_open(draw->texture->buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ)) return FAILED;
    uint32_t pixel = packed(buffer, draw->color);
    struct walk walk = draw->texture ? walk_of(draw) : (struct walk){.start = (const char *)&pixel};
    bool is_whole = true;
    for (size_t i = 0; i < count && is_whole; i++) {
        if (way == BLEND)
            blend_rect(buffer, rects[i], walk);
        else if (way == REPLACE && !draw->texture)
            fill_rect(buffer, rects[i], pixel);
        else
            is_whole = copy_rect(buffer, rects[i], walk, way == REPLACE_IF_OPAQUE);
    }
    if (draw->texture) buffer_close(draw->texture->buffer);
    return is_whole ? WRITTEN : NOT_OPAQUE;
}

static bool write_opaque_tops(struct painting *painting, pixman_region32_t *damage, pixman_region32_t *exposed) {
    pixman_region32_t done, above, part;
    pixman_region32_init(&done);
    pixman_region32_init(&above);
    pixman_region32_init(&part);
    bool ok = true;
    for (size_t i = painting->draws.size / sizeof(struct draw); ok && i-- > 0;) {
        struct draw *draw = (struct draw *)painting->draws.data + i;
        if (is_plain(draw, painting->buffer->format)) {
            // wlr_scene draws nothing under a window's opaque region, but still blends the window if it has a shadow.
            // So a texture with alpha is likely to be opaque where it would need a backdrop.
            ok = pixman_region32_subtract(&part, &draw->region, &above) &&
                 (draw->hides || pixman_region32_intersect(&part, &part, exposed));
            enum outcome outcome =
                ok ? write_part(painting->buffer, draw, &part, draw->hides ? REPLACE : REPLACE_IF_OPAQUE) : FAILED;
            ok = outcome == NOT_OPAQUE || (outcome == WRITTEN && pixman_region32_union(&done, &done, &part));
        }
        ok = ok && pixman_region32_union(&above, &above, &draw->region) &&
             pixman_region32_subtract(&draw->region, &draw->region, &done);
    }
    ok = ok && pixman_region32_subtract(damage, damage, &done) && pixman_region32_subtract(exposed, exposed, &done);
    pixman_region32_fini(&done);
    pixman_region32_fini(&above);
    pixman_region32_fini(&part);
    return ok || FAIL("cannot write a pass's opaque draws");
}

static int64_t area_of(const pixman_region32_t *region) {
    size_t count;
    const TouchupRect *rects = rects_of(region, &count);
    int64_t area = 0;
    for (size_t i = 0; i < count; i++) area += (int64_t)(rects[i].x1 - rects[i].x0) * (rects[i].y1 - rects[i].y0);
    return area;
}

// Whether all draws are plain, and those that blend are small and do not overlap.
static bool is_one_small_layer(const struct painting *painting) {
    pixman_region32_t layer;
    pixman_region32_init(&layer);
    int64_t area = 0;
    bool is_so = true;
    const struct draw *draw;
    wl_array_for_each(draw, &painting->draws) {
        if (!is_so || !pixman_region32_not_empty(&draw->region)) continue;
        if (!draw->hides) area += area_of(&draw->region);
        is_so = area <= MAX_BLENDED && is_plain(draw, painting->buffer->format) &&
                (draw->hides || pixman_region32_union(&layer, &layer, &draw->region));
    }
    is_so = is_so && area_of(&layer) == area;
    pixman_region32_fini(&layer);
    return is_so;
}

static bool write_all(struct painting *painting, pixman_region32_t *damage) {
    const struct draw *draw;
    wl_array_for_each(draw, &painting->draws) {
        if (write_part(painting->buffer, draw, &draw->region, draw->hides ? REPLACE : BLEND) == FAILED) return false;
    }
    pixman_region32_clear(damage);
    return true;
}

bool write_directly(struct painting *painting, pixman_region32_t *damage, pixman_region32_t *exposed) {
    const struct buffer *buffer = painting->buffer;
    if (!buffer->renderer->is_cpu || buffer->dmabuf.id || painting->transform || !format_has_8_bits(buffer->format))
        return true;
    if (is_one_small_layer(painting)) return write_all(painting, damage);
    return write_opaque_tops(painting, damage, exposed) &&
           (!is_one_small_layer(painting) || write_all(painting, damage));
}
