// A canvas in a resizable window of SDL, on X11 or Wayland.
//
// Usage: window FONT_FILE [PICTURE]
// With PICTURE it resizes itself twice, comes to rest, saves there what it should show, and says so.

#include <SDL.h>
#include <SDL_syswm.h>
#include <SDL_vulkan.h>
#include <stdio.h>
#include <touchup.h>

#define NEED(condition, message) ((condition) ? (void)0 : (fprintf(stderr, "%s\n", message), exit(1)))
#define TRY(call) NEED((call) == TOUCHUP_STATUS_OK, touchup_last_error())

static TouchupWindow describe(SDL_Window *window) {
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    NEED(SDL_GetWindowWMInfo(window, &info), SDL_GetError());
    TouchupWindow described = TOUCHUP_WINDOW_INIT;
    if (info.subsystem == SDL_SYSWM_WAYLAND) {
        described.system = TOUCHUP_WINDOW_SYSTEM_WAYLAND;
        described.display = info.info.wl.display, described.surface = info.info.wl.surface;
    } else {
        NEED(info.subsystem == SDL_SYSWM_X11, "this example needs X11 or Wayland");
        described.system = TOUCHUP_WINDOW_SYSTEM_XLIB;
        described.display = info.info.x11.display, described.xid = (uint32_t)info.info.x11.window;
    }
    return described;
}

static void lay_out(TouchupChunk card, TouchupScene scene, TouchupFont font, int width, int height) {
    char label[32];
    snprintf(label, sizeof label, "%d x %d", width, height);
    const TouchupBounds inside = TOUCHUP_BOUNDS(20, 20, SDL_max(width - 20, 20), SDL_max(height - 20, 20));
    TRY(touchup_scene_clear(scene));
    TRY(touchup_scene_fill_rounded_rect(scene, inside, 16, TOUCHUP_RGB(36, 160, 110), NULL));
    TRY(touchup_scene_draw_text(scene, font, 32, label, TOUCHUP_NUL_TERMINATED, TOUCHUP_POINT(44, 72),
                                TOUCHUP_RGB(255, 255, 255), NULL));
    TRY(touchup_chunk_replace(card, scene));
}

int main(int argc, char **argv) {
    NEED(argc >= 2, "usage: window FONT_FILE [PICTURE]");
    const char *picture = argv[2];
    const Uint32 flags = SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | (picture ? SDL_WINDOW_BORDERLESS : 0);
    SDL_Window *window = SDL_CreateWindow("Touchup", 30, 30, 400, 260, flags);
    NEED(window, SDL_GetError());

    TouchupRenderer renderer;
    TouchupRendererOptions on_gpu = TOUCHUP_RENDERER_OPTIONS_INIT;
    on_gpu.backend = TOUCHUP_BACKEND_GPU;
    TRY(touchup_renderer_create(TOUCHUP_VERSION, &on_gpu, &renderer));
    TouchupTarget target;
    const TouchupWindow described = describe(window);
    TRY(touchup_target_create_window(renderer, &described, 400, 260, NULL, &target));

    TouchupCanvas canvas;
    TouchupChunk card, ball;
    TouchupFont font;
    TouchupFrame frame;
    TouchupScene scene;
    TRY(touchup_font_create_from_file(argv[1], 0, &font));
    TRY(touchup_frame_create(&frame));
    TRY(touchup_scene_create(&scene));
    TRY(touchup_canvas_create(renderer, 400, 260, NULL, &canvas));
    TRY(touchup_canvas_set_background(canvas, TOUCHUP_RGB(24, 32, 48)));
    TRY(touchup_canvas_add(canvas, scene, NULL, &card));
    TRY(touchup_scene_fill_circle(scene, TOUCHUP_POINT(0, 0), 20, TOUCHUP_RGB(255, 208, 64), NULL));
    TRY(touchup_canvas_add(canvas, scene, NULL, &ball));

    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    for (int number = 0, width = 0, height = 0; !SDL_QuitRequested(); number++) {
        if (picture && (number == 10 || number == 20)) SDL_SetWindowSize(window, number == 10 ? 300 : 521, 17 * number);
        for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_QUIT + 1, SDL_LASTEVENT) > 0;)
            if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_EXPOSED)
                TRY(touchup_target_invalidate(target, NULL, TOUCHUP_WHOLE_TARGET));

        const int old_width = width, old_height = height;
        SDL_Vulkan_GetDrawableSize(window, &width, &height);
        if (width != old_width || height != old_height) {
            TRY(touchup_target_resize_window(target, width, height));
            TRY(touchup_canvas_resize(canvas, width, height));
            lay_out(card, scene, font, width, height);
        }
        const double angle = 0.05 * (picture ? SDL_min(number, 40) : number);
        TRY(touchup_chunk_set_transform(
            ball, TOUCHUP_TRANSLATE(width / 2 + 70 * SDL_cos(angle), height / 2 + 50 * SDL_sin(angle))));

        // A frame that is presented waits for the display. One that changed nothing costs nothing, and does not.
        TouchupFrameInfo info;
        TRY(touchup_canvas_render(canvas, target, &options, frame));
        TRY(touchup_frame_get_info(frame, &info, sizeof info));
        if (!info.presented) SDL_Delay(16);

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
    SDL_Quit();
}
