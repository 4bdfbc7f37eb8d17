// What a host relies on besides pixels: versions, older structs, the log, threads and lifetimes.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

static void identity(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", TOUCHUP_VERSION_MAJOR, TOUCHUP_VERSION_MINOR, TOUCHUP_VERSION_PATCH);
    CHECK(strcmp(touchup_version_string(), version) == 0);
    CHECK(strcmp(touchup_last_error(), "") == 0);

    TouchupRendererInfo info;
    OK(touchup_renderer_get_info(renderer, &info, sizeof info));
    CHECK(info.backend == backend && info.threads == 2 && strlen(info.device_name) > 0);
}

static void older_structs(void) {
    // A program from before `transform` existed has anything at all in its place.
    TouchupFillOptions options;
    memset(&options, 0xff, sizeof options);
    options.size = offsetof(TouchupFillOptions, transform);
    options.rule = TOUCHUP_FILL_RULE_EVEN_ODD;
    TouchupScene scene;
    OK(touchup_scene_create(&scene));
    OK(touchup_scene_fill_svg_path(scene, "M0 0 H40 V40 H0 Z M10 10 H30 V30 H10 Z", RED, &options));
    show_scene(scene);
    PIXEL(5, 5, IS_RED), PIXEL(20, 20, IS_WHITE);
    OK(touchup_scene_destroy(scene));

    TouchupRendererInfo info;
    info.threads = 77;
    OK(touchup_renderer_get_info(renderer, &info, offsetof(TouchupRendererInfo, threads)));
    CHECK(info.backend == backend && info.threads == 77);
}

typedef struct {
    TouchupCanvas canvas;
    int errors, depth;
    char first[1024];
} Log;

static void record(uint32_t level, const char *message, void *user_data) {
    Log *log = user_data;
    CHECK(level == TOUCHUP_LOG_LEVEL_ERROR && log->depth++ == 0);
    if (log->errors++ == 0) snprintf(log->first, sizeof log->first, "%s", message);
    // This would deadlock if the failed call still held its canvas.
    OK(touchup_canvas_set_view(log->canvas, TOUCHUP_IDENTITY));
    CHECK(touchup_frame_destroy(NO_FRAME) == TOUCHUP_STATUS_NULL_HANDLE);
    log->depth--;
}

static void log_callback(void) {
    Log log = {new_canvas(renderer), 0, 0, ""};
    OK(touchup_log_set_callback(record, TOUCHUP_LOG_LEVEL_ERROR, &log));
    CHECK(touchup_canvas_resize(log.canvas, 0, 0) == TOUCHUP_STATUS_INVALID_ARGUMENT);
    CHECK(log.errors == 1 && strstr(log.first, "touchup_canvas_resize"));
    CHECK(strcmp(log.first, touchup_last_error()) == 0);

    // The callback's own failure arrives with the next call.
    OK(touchup_canvas_set_background(log.canvas, RED));
    CHECK(log.errors == 2);
    OK(touchup_log_set_callback(NULL, 0, NULL));
    CHECK(touchup_canvas_resize(log.canvas, 0, 0) == TOUCHUP_STATUS_INVALID_ARGUMENT);
    CHECK(log.errors == 2);
    OK(touchup_canvas_destroy(log.canvas));
}

typedef struct {
    TouchupCanvas canvas;
    int column;
} Painter;

static void *paint_column(void *argument) {
    const Painter *painter = argument;
    CHECK(strcmp(touchup_last_error(), "") == 0);
    for (int y = 0; y < HEIGHT; y += 5) {
        TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(painter->column, y, painter->column + 1, y + 5), RED);
        TouchupChunk chunk;
        OK(touchup_canvas_add(painter->canvas, scene, NULL, &chunk));
        OK(touchup_scene_destroy(scene));
        OK(touchup_canvas_render(painter->canvas, OWN_TARGET, NULL, NO_FRAME));
    }
    CHECK(touchup_path_destroy(NO_PATH) == TOUCHUP_STATUS_NULL_HANDLE);
    return NULL;
}

static void threads(void) {
    enum { THREADS = 4 };
    TouchupCanvas canvas = new_canvas(renderer);
    Painter painters[THREADS];
    pthread_t ids[THREADS];
    CHECK(touchup_frame_destroy(NO_FRAME) == TOUCHUP_STATUS_NULL_HANDLE);
    for (int i = 0; i < THREADS; i++) {
        painters[i] = (Painter){canvas, i};
        CHECK(pthread_create(&ids[i], NULL, paint_column, &painters[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(ids[i], NULL);
    CHECK(strstr(touchup_last_error(), "touchup_frame_destroy"));

    show_canvas(canvas, NO_FRAME);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x <= THREADS; x++) PIXEL(x, y, x < THREADS ? IS_RED : IS_WHITE);
    OK(touchup_canvas_destroy(canvas));
}

static void a_canvas_outlives_its_renderer(void) {
    TouchupRenderer brief = new_renderer();
    TouchupCanvas canvas = new_canvas(brief);
    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 9, 9), BLUE);
    TouchupChunk chunk;
    OK(touchup_renderer_destroy(brief));
    OK(touchup_canvas_add(canvas, scene, NULL, &chunk));
    OK(touchup_scene_destroy(scene));
    show_canvas(canvas, NO_FRAME);
    PIXEL(8, 8, IS_BLUE);
    OK(touchup_canvas_destroy(canvas));
}

static void a_forked_child_is_refused(void) {
    TouchupCanvas canvas = new_canvas(renderer);
    pid_t child = fork();
    if (child == 0) {
        TouchupStatus status = touchup_canvas_render(canvas, TOUCHUP_NULL(TouchupTarget), NULL, NO_FRAME);
        _exit(status == TOUCHUP_STATUS_WRONG_OWNER && strstr(touchup_last_error(), "before fork") ? 0 : 1);
    }
    int outcome = -1;
    CHECK(waitpid(child, &outcome, 0) == child && outcome == 0);
    show_canvas(canvas, NO_FRAME);
    OK(touchup_canvas_destroy(canvas));
}

void run_tests(void) {
    identity();
    older_structs();
    log_callback();
    threads();
    a_forked_child_is_refused();
    a_canvas_outlives_its_renderer();
}
