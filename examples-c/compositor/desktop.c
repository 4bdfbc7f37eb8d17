// The canvas that all outputs show, in logical pixels, and its wallpaper.

#include "compositor.h"

enum { WIDTH = 1280, HEIGHT = 480 };

TouchupRenderer renderer;
TouchupCanvas canvas;
TouchupScene scene;

TouchupChunk desktop_add_group(TouchupChunk parent) {
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    options.parent = parent;
    TouchupChunk group;
    TRY(touchup_canvas_add_group(canvas, &options, &group));
    return group;
}

// The chunk is empty until desktop_show.
TouchupChunk desktop_add_chunk(TouchupChunk parent, TouchupSnapping snapping) {
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    options.parent = parent;
    TouchupChunk chunk;
    TRY(touchup_canvas_add(canvas, scene, &options, &chunk));
    TRY(touchup_chunk_set_snapping(chunk, snapping));
    return chunk;
}

// Touchup compares the new scene with the old, so drawing the same again damages nothing.
void desktop_show(TouchupChunk chunk) {
    TRY(touchup_chunk_replace(chunk, scene));
    TRY(touchup_scene_clear(scene));
}

static void add_wallpaper(void) {
    const TouchupChunk wallpaper = desktop_add_chunk(TOUCHUP_NULL(TouchupChunk), TOUCHUP_SNAPPING_OFF);
    TRY(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, WIDTH, HEIGHT), TOUCHUP_RGB(72, 122, 172), NULL));
    for (int x = 80; x < WIDTH; x += 280)
        TRY(touchup_scene_fill_circle(scene, TOUCHUP_POINT(x, 520), 200, TOUCHUP_RGBA(150, 230, 210, 90), NULL));
    desktop_show(wallpaper);
}

void desktop_create(void) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.low_power = 1;
    options.pipeline_build = TOUCHUP_PIPELINE_BUILD_AHEAD;
    TRY(touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer));
    // Each output brings a view, so the canvas's own is never rendered.
    TRY(touchup_canvas_create(renderer, 1, 1, NULL, &canvas));
    TRY(touchup_scene_create(&scene));
    add_wallpaper();
}

void desktop_destroy(void) {
    TRY(touchup_scene_destroy(scene));
    TRY(touchup_canvas_destroy(canvas));
    TRY(touchup_renderer_destroy(renderer));
}
