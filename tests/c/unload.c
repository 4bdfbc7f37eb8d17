// Usage: test-unload gpu|cpu LIBRARY
// A plug-in host loads the library, uses it and unloads it, on threads that end before and after that.

#define _GNU_SOURCE

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <touchup.h>

static const char *file_name;
static uint32_t backend;
static void *library;

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s failed\n", what);
    _Exit(EXIT_FAILURE);
}

#define CALL(function, ...) (__extension__(__typeof__(&function)) dlsym(library, #function))(__VA_ARGS__)
#define OK(function, ...) require(CALL(function, __VA_ARGS__) == TOUCHUP_STATUS_OK, #function)

static void draw(bool cleans_up) {
    const char document[] = "<svg width='2' height='1'><rect width='1' height='1' fill='red'/></svg>";
    uint8_t pixels[8];
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = backend;
    options.threads = 2;
    options.pipeline_build = TOUCHUP_PIPELINE_BUILD_ON_DEMAND;
    TouchupRenderer renderer;
    TouchupTarget target;
    TouchupSvg svg;
    TouchupScene scene;
    OK(touchup_renderer_create, TOUCHUP_VERSION, &options, &renderer);
    OK(touchup_target_create, renderer, 2, 1, NULL, &target);
    OK(touchup_svg_create, document, strlen(document), NULL, &svg);
    OK(touchup_scene_create_from_svg, svg, &scene);
    OK(touchup_renderer_submit, renderer, scene, target, NULL, TOUCHUP_WHOLE_TARGET, TOUCHUP_RGB(0, 0, 255), NULL,
       TOUCHUP_NULL(TouchupFrame));
    OK(touchup_target_read, target, NULL, TOUCHUP_WHOLE_TARGET, TOUCHUP_VALUE(TouchupPixels, pixels, sizeof pixels, 0));
    require(memcmp(pixels, "\xff\0\0\xff\0\0\xff\xff", sizeof pixels) == 0, "the picture");
    if (!cleans_up) return;
    OK(touchup_scene_destroy, scene);
    OK(touchup_svg_destroy, svg);
    OK(touchup_target_destroy, target);
    OK(touchup_renderer_destroy, renderer);
}

static void load(void) {
    library = dlopen(file_name, RTLD_NOW | RTLD_LOCAL);
    require(library, "dlopen");
}

static void unload(void) {
    require(dlclose(library) == 0, "dlclose");
}

// This leaves nothing on the thread for which the C library would keep Touchup loaded.
static void *look_for_an_absent_gpu(void *unused) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = TOUCHUP_BACKEND_GPU;
    options.vendor_id = 0xfffe;
    TouchupRenderer renderer;
    load();
    require(CALL(touchup_renderer_create, TOUCHUP_VERSION, &options, &renderer) == TOUCHUP_STATUS_NO_DEVICE, "refusal");
    unload();
    library = dlopen(file_name, RTLD_NOW | RTLD_NOLOAD);
    require(library, "staying mapped");
    unload();
    return unused;
}

static void *draw_and_clean_up(void *unused) {
    load();
    draw(true);
    unload();
    return unused;
}

// The thread's own variables are destroyed by now.
static void draw_at_exit(void) {
    draw_and_clean_up(NULL);
}

static void on_a_thread(void *(*work)(void *)) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0, "a thread");
}

int main(int argc, char **argv) {
    require(argc == 3, "reading the arguments");
    backend = strcmp(argv[1], "gpu") == 0 ? TOUCHUP_BACKEND_GPU : TOUCHUP_BACKEND_CPU;
    file_name = argv[2];
    atexit(draw_at_exit);
    on_a_thread(look_for_an_absent_gpu);
    on_a_thread(draw_and_clean_up);
    // This time the renderer is still there at the exit.
    load();
    draw(false);
    unload();
    return EXIT_SUCCESS;
}
