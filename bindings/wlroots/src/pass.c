// A render pass: it checks and notes each draw, and paints them all when it is submitted.

#include <math.h>

#include "internal.h"

struct pass {
    struct wlr_render_pass base;
    struct wl_list link;
    // NULL once the renderer is destroyed. Its buffer is locked.
    struct renderer *renderer;
    struct painting painting;
    // A draw was refused. Only the submit can say so.
    bool has_failed;
};

static struct pass *from_base(struct wlr_render_pass *base) {
    struct pass *pass = wl_container_of(base, pass, base);
    return pass;
}

static int clamp(int64_t value, int most) {
    return value < 0 ? 0 : value > most ? most : value;
}

// Keeps a draw, unless it paints nothing.
static bool add(struct pass *pass, struct draw draw, const pixman_region32_t *clip, enum wlr_render_blend_mode blend) {
    if (blend != WLR_RENDER_BLEND_MODE_PREMULTIPLIED && blend != WLR_RENDER_BLEND_MODE_NONE)
        return FAIL("a draw has the unknown blend mode %d", blend);
    draw.hides |= blend == WLR_RENDER_BLEND_MODE_NONE;
    const struct wlr_buffer *buffer = pass->painting.buffer->base;
    struct wlr_box box = draw.box;
    int x0 = clamp(box.x, buffer->width), x1 = clamp((int64_t)box.x + box.width, buffer->width);
    int y0 = clamp(box.y, buffer->height), y1 = clamp((int64_t)box.y + box.height, buffer->height);
    pixman_region32_init_rect(&draw.region, x0, y0, x1 - x0, y1 - y0);
    bool ok = !clip || pixman_region32_intersect(&draw.region, &draw.region, clip);
    if (ok && pixman_region32_not_empty(&draw.region)) {
        struct draw *kept = wl_array_add(&pass->painting.draws, sizeof *kept);
        if (kept) {
            *kept = draw;
            if (draw.texture) draw.texture->users++;
            return true;
        }
        ok = false;
    }
    pixman_region32_fini(&draw.region);
    return ok || FAIL("out of memory");
}

// For 8 bits, a value takes the level that pixman gives it, so that a compositor's colours stay as they were.
static float level(const struct pass *pass, float value) {
    value = value < 0 ? 0 : value > 1 ? 1 : value;
    return format_has_8_bits(pass->painting.buffer->format) ? ((int)(value * 65535) >> 8) / 255.0f : value;
}

static bool note_rect(struct pass *pass, const struct wlr_render_rect_options *options) {
    struct wlr_render_color color = options->color;
    if (isnan(color.r + color.g + color.b + color.a)) return FAIL("a rectangle's colour is not a number");
    struct draw draw = {
        .color = {level(pass, color.r), level(pass, color.g), level(pass, color.b), level(pass, color.a)},
    };
    draw.hides = draw.color.a == 1;
    wlr_render_rect_options_get_box(options, pass->painting.buffer->base, &draw.box);
    return add(pass, draw, options->clip, options->blend_mode);
}

static bool note_texture(struct pass *pass, const struct wlr_render_texture_options *options) {
    struct draw draw = {
        .texture = texture_get(pass->renderer, options->texture),
        .transform = options->transform,
        .filter = options->filter_mode,
    };
    if (!draw.texture) return false;
    if (draw.texture->buffer == pass->painting.buffer) return FAIL("a pass cannot draw its own buffer");
    if ((unsigned)draw.transform > WL_OUTPUT_TRANSFORM_FLIPPED_270 || (unsigned)draw.filter > WLR_SCALE_FILTER_NEAREST)
        return FAIL("a draw has an unknown transform or filter");
    wlr_render_texture_options_get_src_box(options, &draw.source);
    wlr_render_texture_options_get_dst_box(options, &draw.box);
    struct wlr_fbox from = draw.source;
    if (!(from.x >= 0 && from.y >= 0 && from.x + from.width <= options->texture->width &&
          from.y + from.height <= options->texture->height))
        return FAIL("a draw's source box is not inside its texture");
    float alpha = wlr_render_texture_options_get_alpha(options);
    if (isnan(alpha)) return FAIL("a draw's alpha is not a number");
    draw.alpha = level(pass, alpha);
    draw.hides = draw.alpha == 1 && draw.texture->buffer->format->is_opaque;
    return add(pass, draw, options->clip, options->blend_mode);
}

static void add_rect(struct wlr_render_pass *base, const struct wlr_render_rect_options *options) {
    struct pass *pass = from_base(base);
    if (pass->renderer && !note_rect(pass, options)) pass->has_failed = true;
}

static void add_texture(struct wlr_render_pass *base, const struct wlr_render_texture_options *options) {
    struct pass *pass = from_base(base);
    if (pass->renderer && !note_texture(pass, options)) pass->has_failed = true;
}

// Lets go of all that is the renderer's.
static void finish(struct pass *pass) {
    struct painting *painting = &pass->painting;
    struct draw *draw;
    wl_array_for_each(draw, &painting->draws) {
        pixman_region32_fini(&draw->region);
        if (draw->texture) texture_release(draw->texture);
    }
    wl_array_release(&painting->draws);
    timer_release(painting->timer);
    if (painting->transform) wlr_color_transform_unref(painting->transform);
    wl_list_remove(&pass->link);
    pass->renderer = NULL;
    wlr_buffer_unlock(painting->buffer->base);
}

void passes_abandon(struct renderer *renderer) {
    struct pass *pass, *next;
    wl_list_for_each_safe(pass, next, &renderer->passes, link) finish(pass);
}

static bool submit(struct wlr_render_pass *base) {
    struct pass *pass = from_base(base);
    struct renderer *renderer = pass->renderer;
    if (!renderer) {
        free(pass);
        return FAIL("a pass was submitted after its renderer's end");
    }
    bool ok = !pass->has_failed && paint(&pass->painting);
    finish(pass);
    free(pass);
    renderer_signal_loss(renderer);
    return ok;
}

static const struct wlr_render_pass_impl impl = {.submit = submit, .add_texture = add_texture, .add_rect = add_rect};

static bool prepare(struct painting *painting, const struct wlr_buffer_pass_options *options) {
    struct renderer *renderer = painting->buffer->renderer;
    const struct format *format = painting->buffer->format;
    if (format->is_converted) return FAIL("a buffer of the format 0x%08x cannot be painted", format->drm);
    if (options->color_transform) {
        if (!renderer->base.features.output_color_transform) return FAIL("this wlroots hides its colour transforms");
        if (!color_transform_simplify(options->color_transform, &painting->transform)) return false;
    }
    if (options->timer && !(painting->timer = timer_hold(renderer, options->timer))) return false;
    if (painting->transform) wlr_color_transform_ref(painting->transform);
    wlr_buffer_lock(painting->buffer->base);
    return true;
}

struct wlr_render_pass *pass_begin(struct renderer *renderer, struct wlr_buffer *base,
                                   const struct wlr_buffer_pass_options *options) {
    struct buffer *buffer = buffer_get(renderer, base);
    struct pass *pass = buffer ? allocate(sizeof *pass) : NULL;
    if (!pass) return NULL;
    pass->painting.buffer = buffer;
    if (!prepare(&pass->painting, options)) {
        free(pass);
        return NULL;
    }
    wlr_render_pass_init(&pass->base, &impl);
    pass->renderer = renderer;
    wl_list_insert(&renderer->passes, &pass->link);
    return &pass->base;
}
