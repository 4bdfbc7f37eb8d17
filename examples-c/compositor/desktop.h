// What the compositor shows, as chunks of one canvas in logical pixels. Nothing here knows of Wayland.

#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <touchup.h>

#define TRY(call) ((call) ? (fprintf(stderr, "%s\n", touchup_last_error()), exit(1)) : (void)0)

enum { DESKTOP_WIDTH = 1280, DESKTOP_HEIGHT = 480, PANEL_HEIGHT = 70, TITLE_HEIGHT = 26 };

static TouchupRenderer renderer;
static TouchupCanvas canvas;
static TouchupFont font;
static TouchupScene scene;
static TouchupChunk windows;

// Places what has been recorded, and starts a new scene.
static void add_chunk(TouchupChunk parent, bool snaps) {
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    TouchupChunk chunk;
    options.parent = parent;
    TRY(touchup_canvas_add(canvas, scene, &options, &chunk) || touchup_chunk_set_snapped(chunk, snaps) ||
        touchup_scene_clear(scene));
}

// A client's title may not be UTF-8, which is no reason to exit.
static void draw_label(const char *text, double x, double y, double size) {
    if (touchup_scene_draw_text(scene, font, size, text, TOUCHUP_NUL_TERMINATED, TOUCHUP_POINT(x, y),
                                TOUCHUP_RGB(255, 255, 255), NULL))
        fprintf(stderr, "%s\n", touchup_last_error());
}

// A wallpaper, a group for the windows, and in front a panel that blurs them.
static void desktop_create(const char *font_file) {
    const TouchupChunk top_level = {0};
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.low_power = 1;
    options.pipeline_build = TOUCHUP_PIPELINE_BUILD_AHEAD;
    // Each output brings a view, so the canvas's own is never rendered.
    TRY(touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer) ||
        touchup_canvas_create(renderer, 1, 1, NULL, &canvas) || touchup_font_create_from_file(font_file, 0, &font) ||
        touchup_scene_create(&scene));

    TRY(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, DESKTOP_WIDTH, DESKTOP_HEIGHT), TOUCHUP_RGB(52, 96, 140),
                                NULL));
    for (int x = 80; x < DESKTOP_WIDTH; x += 280)
        TRY(touchup_scene_fill_circle(scene, TOUCHUP_POINT(x, 520), 200, TOUCHUP_RGBA(120, 210, 200, 70), NULL));
    add_chunk(top_level, false);
    TRY(touchup_canvas_add_group(canvas, NULL, &windows));

    const TouchupBounds panel = {0, 0, DESKTOP_WIDTH, PANEL_HEIGHT};
    TouchupLayerOptions frosted = TOUCHUP_LAYER_OPTIONS_INIT;
    TRY(touchup_path_create_rect(panel, &frosted.clip) || touchup_filter_create_blur(6, &frosted.backdrop) ||
        touchup_scene_push_layer(scene, &frosted) ||
        touchup_scene_fill_rect(scene, panel, TOUCHUP_RGBA(10, 14, 24, 110), NULL) || touchup_scene_pop_layer(scene) ||
        touchup_path_destroy(frosted.clip) || touchup_filter_destroy(frosted.backdrop));
    draw_label("Scale 1", 20, 43, 22);
    draw_label("Scale 1.25, turned", 1050, 43, 22);
    add_chunk(top_level, true);
}

// Returns a group with a shadow, a title bar and a client's pixels. The last two snap, so that at any scale they meet
// without a seam.
static TouchupChunk desktop_add_window(TouchupImage content, int width, int height, const char *title) {
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    TouchupChunk window;
    options.parent = windows;
    TRY(touchup_canvas_add_group(canvas, &options, &window));
    TRY(touchup_scene_draw_box_shadow(scene, TOUCHUP_BOUNDS(0, 6 - TITLE_HEIGHT, width, height + 6), 8, 10,
                                      TOUCHUP_RGBA(0, 0, 0, 130), NULL));
    add_chunk(window, false);

    TouchupPath bar;
    TRY(touchup_path_create_rounded_corners(TOUCHUP_BOUNDS(0, -TITLE_HEIGHT, width, 0),
                                            (TouchupCornerRadii){8, 8, 0, 0}, &bar) ||
        touchup_scene_push_clip_rect(scene, TOUCHUP_BOUNDS(0, -TITLE_HEIGHT, width, 0)) ||
        touchup_scene_fill_path(scene, bar, TOUCHUP_RGB(38, 42, 54), NULL) || touchup_path_destroy(bar) ||
        touchup_scene_fill_circle(scene, TOUCHUP_POINT(width - 14, -13), 6, TOUCHUP_RGB(240, 96, 86), NULL));
    draw_label(title, 10, -8, 13);
    add_chunk(window, true);

    TRY(touchup_scene_draw_image(scene, content, TOUCHUP_BOUNDS(0, 0, width, height), NULL));
    add_chunk(window, true);
    return window;
}

static void desktop_destroy(void) {
    TRY(touchup_scene_destroy(scene) || touchup_font_destroy(font) || touchup_canvas_destroy(canvas) ||
        touchup_renderer_destroy(renderer));
}
