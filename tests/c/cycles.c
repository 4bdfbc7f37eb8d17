// Creating and destroying renderers leaves no memory, descriptor or thread behind.

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <malloc.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "harness.h"

enum { WARM_UP = 4, CHUNKS = 40 };

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
#define HEAP_BYTES() ((long)__sanitizer_get_current_allocated_bytes())
#else
#define HEAP_BYTES() ((long)(mallinfo2().uordblks + mallinfo2().hblkhd))
#endif

static int count_entries(const char *folder) {
    DIR *entries = opendir(folder);
    int count = 0;
    while (readdir(entries)) count++;
    closedir(entries);
    return count;
}

// The kernel lists a thread for a moment after it is joined.
static bool has_at_most_threads(int most) {
    const struct timespec pause = {0, 10 * 1000 * 1000};
    for (int tries = 0; tries < 500 && count_entries("/proc/self/task") > most; tries++) nanosleep(&pause, NULL);
    return count_entries("/proc/self/task") <= most;
}

// Leaves the renderer with worker threads, replaced scenes, a frame in flight and a descriptor for it.
static void paint(TouchupRenderer brief, TouchupCanvas canvas) {
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    TouchupChunk chunks[CHUNKS];
    TouchupFrameMetrics metrics;
    int32_t fd;
    for (options.wait = 2; options.wait--;) {
        for (int i = 0; i < CHUNKS; i++) {
            TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(i, 0, i + 1, 9), options.wait ? RED : BLUE);
            OK(touchup_scene_draw_text(scene, font, 14, "Touchup", 7, TOUCHUP_POINT(i, 40), BLACK, NULL));
            OK(options.wait ? touchup_canvas_add(canvas, scene, NULL, &chunks[i])
                            : touchup_chunk_replace(chunks[i], scene));
            OK(touchup_scene_destroy(scene));
        }
        OK(touchup_canvas_render(canvas, OWN_TARGET, &options, NO_FRAME));
    }
    OK(touchup_renderer_get_metrics(brief, &metrics, sizeof metrics));
    OK(touchup_renderer_create_completion_fd(brief, metrics.last_submission_id, &fd));
    close(fd);
}

static void cycle(int number) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = backend;
    options.threads = 3;
    options.pipeline_build = TOUCHUP_PIPELINE_BUILD_ON_DEMAND;
    TouchupRenderer brief;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &brief));
    TouchupCanvas canvas = new_canvas(brief);
    // A software driver takes too long over its shaders to paint each time.
    if (backend == TOUCHUP_BACKEND_CPU || number % 25 == 0) paint(brief, canvas);
    if (number % 2) OK(touchup_canvas_destroy(canvas));
    OK(touchup_renderer_destroy(brief));
    if (number % 2 == 0) OK(touchup_canvas_destroy(canvas));
}

void run_tests(void) {
    const int cycles = 200;
    for (int number = 0; number < WARM_UP; number++) cycle(number);
    const int descriptors = count_entries("/proc/self/fd"), threads = count_entries("/proc/self/task");
    const long before = HEAP_BYTES();
    for (int number = 0; number < cycles; number++) cycle(number);
    CHECK(has_at_most_threads(threads));
    CHECK(count_entries("/proc/self/fd") == descriptors);
    // Less than the smallest allocation each time.
    const long grown = HEAP_BYTES() - before;
    if (grown >= 16 * cycles) fail(__FILE__, __LINE__, "the heap grew by %ld bytes", grown);
}
