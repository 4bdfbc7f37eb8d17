#include "harness.h"
#include "sanitizers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t backend;
const char *font_file;
TouchupRenderer renderer;
TouchupFont font;
uint8_t picture[HEIGHT][WIDTH][4];

static bool failed;

void fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    failed = true;
}

void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) fail(file, line, "%s is false", condition);
}

void check_ok(TouchupStatus status, const char *call, const char *file, int line) {
    if (status == TOUCHUP_STATUS_OK) return;
    fail(file, line, "%s gave %s: %s", call, touchup_status_name(status), touchup_last_error());
    exit(EXIT_FAILURE);
}

void check_pixel(int x, int y, uint32_t rgba, int levels, const char *file, int line) {
    const uint8_t *pixel = picture[y][x];
    for (int channel = 0; channel < 4; channel++) {
        if (abs(pixel[channel] - (uint8_t)(rgba >> (24 - 8 * channel))) <= levels) continue;
        fail(file, line, "pixel (%d, %d) is %02x%02x%02x%02x, not %08lx", x, y, pixel[0], pixel[1], pixel[2], pixel[3],
             (unsigned long)rgba);
        return;
    }
}

TouchupRenderer new_renderer(void) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = backend;
    options.threads = 2;
    TouchupRenderer made;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &made));
    return made;
}

TouchupCanvas new_canvas(TouchupRenderer owner) {
    TouchupCanvasOptions options = TOUCHUP_CANVAS_OPTIONS_INIT;
    options.background = WHITE;
    TouchupCanvas canvas;
    OK(touchup_canvas_create(owner, WIDTH, HEIGHT, &options, &canvas));
    return canvas;
}

TouchupScene new_rect_scene(TouchupBounds rect, TouchupColor color) {
    TouchupScene scene;
    OK(touchup_scene_create(&scene));
    OK(touchup_scene_fill_rect(scene, rect, color, NULL));
    return scene;
}

void show_canvas(TouchupCanvas canvas, TouchupFrame frame) {
    TouchupTarget target;
    OK(touchup_canvas_render(canvas, OWN_TARGET, NULL, frame));
    OK(touchup_canvas_get_target(canvas, &target));
    OK(touchup_target_read(target, NULL, TOUCHUP_WHOLE_TARGET, PICTURE));
}

void show_scene(TouchupScene scene) {
    TouchupTarget target;
    OK(touchup_target_create(renderer, WIDTH, HEIGHT, NULL, &target));
    OK(touchup_renderer_submit(renderer, scene, target, NULL, TOUCHUP_WHOLE_TARGET, WHITE, NULL, NO_FRAME));
    OK(touchup_target_read(target, NULL, TOUCHUP_WHOLE_TARGET, PICTURE));
    OK(touchup_target_destroy(target));
    OK(touchup_scene_clear(scene));
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s gpu|cpu FONT_FILE\n", argv[0]);
        return EXIT_FAILURE;
    }
    backend = strcmp(argv[1], "gpu") == 0 ? TOUCHUP_BACKEND_GPU : TOUCHUP_BACKEND_CPU;
    font_file = argv[2];
    renderer = new_renderer();
    OK(touchup_font_create_from_file(font_file, 0, &font));
    run_tests();
    OK(touchup_font_destroy(font));
    OK(touchup_renderer_destroy(renderer));
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
