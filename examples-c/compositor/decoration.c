// A window's shadow, title bar, blur and round corners. The origin is the top left corner of the client's part.

#include "compositor.h"

// The title bar is whole pixels high at every scale that is a multiple of 1/8, so it meets the body without a seam.
enum { TITLE_HEIGHT = 24, TITLE_SIZE = 13, TOP_RADIUS = 12, BOTTOM_RADIUS = 8, SHADOW_SIGMA = 8, BLUR_SIGMA = 6 };

static TouchupFont font;
static TouchupFilter blur;

void decorations_create(const char *font_file) {
    TouchupFont unhinted;
    TRY(touchup_font_create_from_file(font_file, 0, &unhinted));
    // Touchup hints it again for each output's scale.
    TRY(touchup_font_create_hinted(unhinted, TITLE_SIZE, &font));
    TRY(touchup_font_destroy(unhinted));
    TRY(touchup_filter_create_blur(BLUR_SIGMA, &blur));
}

void decorations_destroy(void) {
    TRY(touchup_filter_destroy(blur));
    TRY(touchup_font_destroy(font));
}

// All but the shadow snap as surfaces do, so their edges line up at any scale.
struct decoration decoration_add(TouchupChunk window) {
    struct decoration decoration;
    decoration.shadow = desktop_add_chunk(window, TOUCHUP_SNAPPING_OFF);
    decoration.body = desktop_add_group(window);
    TRY(touchup_chunk_set_snapping(decoration.body, TOUCHUP_SNAPPING_SIZE));
    decoration.blur = desktop_add_chunk(decoration.body, TOUCHUP_SNAPPING_SIZE);
    // It comes after the blur, or it would bleed into it.
    decoration.title_bar = desktop_add_chunk(window, TOUCHUP_SNAPPING_SIZE);
    return decoration;
}

// It is hollow, so as not to darken a translucent window. Snapping moves the window's edges by up to a pixel, so the
// hole is that much smaller.
static void draw_shadow(int width, int height) {
    TouchupBoxShadowOptions options = TOUCHUP_BOX_SHADOW_OPTIONS_INIT;
    options.hollow = 1;
    options.spread = 1;
    options.offset = TOUCHUP_POINT(0, 4);
    options.radii = (TouchupCornerRadii){TOP_RADIUS - 1, TOP_RADIUS - 1, BOTTOM_RADIUS - 1, BOTTOM_RADIUS - 1};
    const TouchupBounds hole = {1, 1 - TITLE_HEIGHT, width - 1, height - 1};
    succeeds(touchup_scene_draw_box_shadow(scene, hole, 0, SHADOW_SIGMA, TOUCHUP_RGBA(0, 0, 0, 128), &options));
}

static void draw_title_bar(int width, const char *title) {
    const TouchupBounds bar = {0, -TITLE_HEIGHT, width, 0};
    TouchupPath outline;
    TRY(touchup_path_create_rounded_corners(bar, (TouchupCornerRadii){TOP_RADIUS, TOP_RADIUS, 0, 0}, &outline));
    TRY(touchup_scene_fill_path(scene, outline, TOUCHUP_RGB(38, 42, 54), NULL));
    TRY(touchup_path_destroy(outline));

    // A long title would otherwise widen the box that snaps.
    TRY(touchup_scene_push_clip_rect(scene, bar));
    succeeds(touchup_scene_draw_text(scene, font, TITLE_SIZE, title, TOUCHUP_NUL_TERMINATED,
                                     TOUCHUP_POINT(TOP_RADIUS, -8), TOUCHUP_RGB(255, 255, 255), NULL));
    TRY(touchup_scene_pop_layer(scene));
}

// An empty layer, which blurs the chunks under it. Touchup works out how far their damage spreads.
static void draw_blur(TouchupBounds body) {
    TouchupLayerOptions options = TOUCHUP_LAYER_OPTIONS_INIT;
    options.backdrop = blur;
    TRY(touchup_path_create_rect(body, &options.clip));
    TRY(touchup_scene_push_layer(scene, &options));
    TRY(touchup_scene_pop_layer(scene));
    TRY(touchup_path_destroy(options.clip));
}

// This also cuts off any shadow that the client has drawn outside its geometry.
static void round_corners(TouchupChunk group, TouchupBounds body) {
    TouchupPath outline;
    TRY(touchup_path_create_rounded_corners(body, (TouchupCornerRadii){0, 0, BOTTOM_RADIUS, BOTTOM_RADIUS}, &outline));
    TRY(touchup_chunk_set_clip(group, outline, NULL));
    TRY(touchup_path_destroy(outline));
}

void decoration_draw(const struct decoration *decoration, int width, int height, const char *title, bool is_opaque) {
    const TouchupBounds body = {0, 0, width, height};
    draw_shadow(width, height);
    desktop_show(decoration->shadow);
    draw_title_bar(width, title);
    desktop_show(decoration->title_bar);
    if (!is_opaque) draw_blur(body);
    desktop_show(decoration->blur);
    round_corners(decoration->body, body);
}
