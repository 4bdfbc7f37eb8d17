// Records a draw in the scene, as one fill for each rectangle of its region.
//
// All draws blend normally. One that replaces has had what lay under it removed.

#include <math.h>

#include "internal.h"

static const TouchupColor WHITE = {1, 1, 1, 1};

static bool fill(struct renderer *renderer, const pixman_region32_t *region, TouchupColor color, TouchupPaint paint) {
    TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
    options.paint = paint;
    size_t count;
    const TouchupRect *rects = rects_of(region, &count);
    for (const TouchupRect *rect = rects; rect < rects + count; rect++) {
        TouchupBounds bounds = {rect->x0, rect->y0, rect->x1, rect->y1};
        if (!succeeded(renderer, touchup_scene_fill_rect(renderer->scene, bounds, color, &options))) return false;
    }
    return true;
}

static TouchupTilingOptions unscaled(void) {
    TouchupTilingOptions tiling = TOUCHUP_TILING_OPTIONS_INIT;
    tiling.extend_x = tiling.extend_y = TOUCHUP_EXTEND_PAD;
    tiling.sampling = TOUCHUP_SAMPLING_NEAREST;
    return tiling;
}

bool draw_copy(struct renderer *renderer, TouchupImage image, const pixman_region32_t *region) {
    TouchupTilingOptions tiling = unscaled();
    TouchupPaint paint;
    if (!succeeded(renderer, touchup_paint_create_image(image, &tiling, &paint))) return false;
    bool ok = fill(renderer, region, WHITE, paint);
    touchup_paint_destroy(paint);
    return ok;
}

static bool record_color(struct renderer *renderer, const struct draw *draw) {
    struct wlr_render_color color = draw->color;
    if (fmaxf(color.r, fmaxf(color.g, color.b)) <= color.a) {
        if (color.a == 0) return true;
        TouchupColor straight = {color.r / color.a, color.g / color.a, color.b / color.a, color.a};
        return fill(renderer, &draw->region, straight, TOUCHUP_NULL(TouchupPaint));
    }
    // A colour above its alpha adds light. It has no straight form, but an image can hold it.
    uint16_t pixel[] = {lroundf(color.r * 65535), lroundf(color.g * 65535), lroundf(color.b * 65535),
                        lroundf(color.a * 65535)};
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = pixel;
    data.length = sizeof pixel;
    data.format = TOUCHUP_PIXEL_FORMAT_RGBA16;
    data.alpha = TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    TouchupImage image;
    if (!succeeded(renderer, touchup_image_create(1, 1, &data, &image))) return false;
    bool ok = draw_copy(renderer, image, &draw->region);
    touchup_image_destroy(image);
    return ok;
}

TouchupTransform draw_placement(const struct draw *draw, TouchupRect part) {
    // Each wl_output_transform, as it maps the unit square.
    static const TouchupTransform turns[] = {
        {1, 0, 0, 1, 0, 0},  {0, -1, 1, 0, 0, 1}, {-1, 0, 0, -1, 1, 1}, {0, 1, -1, 0, 1, 0},
        {-1, 0, 0, 1, 1, 0}, {0, 1, 1, 0, 0, 0},  {1, 0, 0, -1, 0, 1},  {0, -1, -1, 0, 1, 1},
    };
    TouchupTransform turn = turns[draw->transform];
    struct wlr_fbox from = draw->source;
    struct wlr_box to = draw->box;
    double a = turn.a * to.width / from.width, b = turn.b * to.height / from.width;
    double c = turn.c * to.width / from.height, d = turn.d * to.height / from.height;
    double x = from.x - part.x0, y = from.y - part.y0;
    return (TouchupTransform){
        a, b, c, d, to.x + turn.e * to.width - a * x - c * y, to.y + turn.f * to.height - b * x - d * y,
    };
}

bool draw_is_unscaled(const struct draw *draw) {
    struct wlr_fbox from = draw->source;
    bool is_turned = draw->transform & WL_OUTPUT_TRANSFORM_90;
    return from.x == (int)from.x && from.y == (int)from.y &&
           from.width == (is_turned ? draw->box.height : draw->box.width) &&
           from.height == (is_turned ? draw->box.width : draw->box.height);
}

static bool record_texture(struct renderer *renderer, const struct draw *draw) {
    struct wlr_fbox from = draw->source;
    TouchupRect part = {floor(from.x), floor(from.y), ceil(from.x + from.width), ceil(from.y + from.height)};
    TouchupTilingOptions tiling = unscaled();
    tiling.transform = draw_placement(draw, part);
    if (draw->filter == WLR_SCALE_FILTER_BILINEAR && !draw_is_unscaled(draw))
        tiling.sampling = TOUCHUP_SAMPLING_PLAIN_BILINEAR;
    TouchupPaint paint;
    if (!succeeded(renderer, touchup_paint_create_image_part(draw->texture->image, part, &tiling, &paint)))
        return false;
    bool ok = fill(renderer, &draw->region, (TouchupColor){1, 1, 1, draw->alpha}, paint);
    touchup_paint_destroy(paint);
    return ok;
}

bool draw_record(struct renderer *renderer, const struct draw *draw) {
    return draw->texture ? record_texture(renderer, draw) : record_color(renderer, draw);
}
