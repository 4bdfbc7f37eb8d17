// A canvas in a resizable window, on X11 or Wayland.
//
// Usage: window FONT_FILE [PICTURE]
// With PICTURE it resizes itself twice, comes to rest, saves there what it should show, and says so.

#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <signal.h>
#include <time.h>

#include "platform.h"

#define TRY(call) NEED((call) == TOUCHUP_STATUS_OK, touchup_last_error())

static volatile sig_atomic_t is_stopped;

static void stop(int signal_number) {
    is_stopped = signal_number;
}

static void lay_out(TouchupChunk card, TouchupScene scene, TouchupFont font, int width, int height) {
    char label[32];
    snprintf(label, sizeof label, "%d x %d", width, height);
    const TouchupBounds inside = TOUCHUP_BOUNDS(20, 20, fmax(width - 20, 20), fmax(height - 20, 20));
    TRY(touchup_scene_clear(scene));
    TRY(touchup_scene_fill_rounded_rect(scene, inside, 16, TOUCHUP_RGB(36, 160, 110), NULL));
    TRY(touchup_scene_draw_text(scene, font, 32, label, TOUCHUP_NUL_TERMINATED, TOUCHUP_POINT(44, 72),
                                TOUCHUP_RGB(255, 255, 255), NULL));
    TRY(touchup_chunk_replace(card, scene));
}

int main(int argc, char **argv) {
    NEED(argc >= 2, "usage: window FONT_FILE [PICTURE]");
    const char *picture = argv[2];
    WindowState state = {600, 400, false, false};
    const TouchupWindow window = open_window(&state);
    signal(SIGTERM, stop);

    TouchupRenderer renderer;
    TouchupRendererOptions on_gpu = TOUCHUP_RENDERER_OPTIONS_INIT;
    on_gpu.backend = TOUCHUP_BACKEND_GPU;
    TRY(touchup_renderer_create(TOUCHUP_VERSION, &on_gpu, &renderer));
    TouchupTarget target;
    TRY(touchup_target_create_window(renderer, &window, state.width, state.height, NULL, &target));

    TouchupCanvas canvas;
    TouchupChunk card, ball;
    TouchupFont font;
    TouchupFrame frame;
    TouchupScene scene;
    TRY(touchup_font_create_from_file(argv[1], 0, &font));
    TRY(touchup_frame_create(&frame));
    TRY(touchup_scene_create(&scene));
    TRY(touchup_canvas_create(renderer, state.width, state.height, NULL, &canvas));
    TRY(touchup_canvas_set_background(canvas, TOUCHUP_RGB(24, 32, 48)));
    TRY(touchup_canvas_add(canvas, scene, NULL, &card));
    TRY(touchup_scene_fill_circle(scene, TOUCHUP_POINT(0, 0), 20, TOUCHUP_RGB(255, 208, 64), NULL));
    TRY(touchup_canvas_add(canvas, scene, NULL, &ball));

    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    for (int number = 0, width = 0, height = 0; !state.is_closed && !is_stopped; number++) {
        if (picture && (number == 10 || number == 20)) request_size(number == 10 ? 300 : 521, 17 * number);
        handle_events();
        if (state.is_exposed) TRY(touchup_target_invalidate(target, NULL, TOUCHUP_WHOLE_TARGET));
        state.is_exposed = false;
        if (width != state.width || height != state.height) {
            width = state.width, height = state.height;
            TRY(touchup_target_resize_window(target, width, height));
            TRY(touchup_canvas_resize(canvas, width, height));
            lay_out(card, scene, font, width, height);
        }
        const double angle = 0.05 * (picture && number > 40 ? 40 : number);
        TRY(touchup_chunk_set_transform(ball,
                                        TOUCHUP_TRANSLATE(width / 2 + 70 * cos(angle), height / 2 + 50 * sin(angle))));

        // A frame that is presented waits for the display. One that changed nothing costs nothing, and does not.
        TouchupFrameInfo info;
        TRY(touchup_canvas_render(canvas, target, &options, frame));
        TRY(touchup_frame_get_info(frame, &info, sizeof info));
        if (!info.presented) nanosleep(&(struct timespec){0, 16000000}, NULL);

        if (picture && number == 40) printf("the last move repainted %d pixels\n", (int)info.damage_pixels);
        if (picture && number == 41) {
            TouchupTarget own;
            TRY(touchup_canvas_get_target(canvas, &own));
            TRY(touchup_canvas_render(canvas, own, NULL, frame));
            TRY(touchup_target_save_png(own, picture));
            puts("at rest"), fflush(stdout);
        }
    }
    // The target goes before its window.
    TRY(touchup_target_destroy(target));
    TRY(touchup_canvas_destroy(canvas));
    TRY(touchup_renderer_destroy(renderer));
    close_window();
}
