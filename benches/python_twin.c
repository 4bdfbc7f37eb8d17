// What python_bench.py does through the package, done from C. It loads this into its own process, so that both
// use one library and the same arrays. Each function returns the seconds that it took.

#define _POSIX_C_SOURCE 199309L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <touchup.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void check(TouchupStatus status) {
    if (status == TOUCHUP_STATUS_OK) return;
    fprintf(stderr, "%s\n", touchup_last_error());
    exit(1);
}

double record_circles(TouchupScene scene, size_t count, const TouchupPoint *centers, const double *radii,
                      const TouchupColor *colors) {
    const double start = now();
    TouchupPath circle;
    check(touchup_path_create_ellipse(TOUCHUP_POINT(0, 0), 1, 1, &circle));
    TouchupInstances instances = TOUCHUP_INSTANCES_INIT;
    instances.count = count;
    instances.positions = centers;
    instances.scales = radii;
    instances.colors = colors;
    check(touchup_scene_fill_instances(scene, circle, &instances, NULL));
    check(touchup_path_destroy(circle));
    return now() - start;
}

// Each frame records the caret anew in the other colour, replaces its chunk and renders.
double blink_caret(TouchupCanvas canvas, TouchupChunk caret, int frames) {
    TouchupFrame frame;
    check(touchup_frame_create(&frame));
    const double start = now();
    for (int index = 0; index < frames; index++) {
        TouchupScene scene;
        const TouchupColor color = index % 2 ? TOUCHUP_RGB(0, 0, 0) : TOUCHUP_RGB(200, 0, 0);
        check(touchup_scene_create(&scene));
        check(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(100, 100, 102, 116), color, NULL));
        check(touchup_chunk_replace(caret, scene));
        check(touchup_scene_destroy(scene));
        check(touchup_canvas_render(canvas, TOUCHUP_NULL(TouchupTarget), NULL, frame));
    }
    const double seconds = now() - start;
    check(touchup_frame_destroy(frame));
    return seconds;
}
