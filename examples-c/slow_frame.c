// Makes frames that are slow for different reasons, and prints the fields that tell them apart.
//
// Usage: slow_frame [REPEATS [TRACE.json]]
//
// Each edit is repeated, and the last frame is printed, so that buffers have settled.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <touchup.h>

enum { WIDTH = 1280, HEIGHT = 720, TRACES = 60, SAMPLES = 100 };

static TouchupCanvas canvas;
static TouchupChunk plot, cursor;
static TouchupFrame frame;

static void must(TouchupStatus status) {
    if (status == TOUCHUP_STATUS_OK) return;
    fprintf(stderr, "%s\n", touchup_last_error());
    exit(EXIT_FAILURE);
}

// Noisy lines that pile up in a band across the middle.
static TouchupScene record_plot(uint32_t noise) {
    TouchupScene scene;
    must(touchup_scene_create(&scene));
    for (int trace = 0; trace < TRACES; trace++) {
        char data[16 * SAMPLES] = "M", *end = data + 1;
        for (int sample = 0; sample < SAMPLES; sample++) {
            noise = noise * 1664525 + 1013904223;
            end += sprintf(end, " %d %d", 40 + 12 * sample, 344 + (int)(noise >> 27));
        }
        must(touchup_scene_stroke_svg_path(scene, data, TOUCHUP_RGBA(30, 90, 200, 60), 1, NULL));
    }
    return scene;
}

static void add_plot(void) {
    const TouchupScene scene = record_plot(0);
    must(touchup_canvas_add(canvas, scene, NULL, &plot));
    must(touchup_scene_destroy(scene));
}

static void add_cursor(void) {
    TouchupScene scene;
    must(touchup_scene_create(&scene));
    must(touchup_scene_fill_circle(scene, TOUCHUP_POINT(0, 0), 12, TOUCHUP_RGBA(220, 40, 40, 200), NULL));
    must(touchup_canvas_add(canvas, scene, NULL, &cursor));
    must(touchup_scene_destroy(scene));
}

static void move_in_margin(int step) {
    must(touchup_chunk_set_transform(cursor, TOUCHUP_TRANSLATE(592 + 8 * (step % 2), 104)));
}

static void move_over_plot(int step) {
    must(touchup_chunk_set_transform(cursor, TOUCHUP_TRANSLATE(592 + 8 * (step % 2), 360)));
}

static void pan_by_pixels(int step) {
    must(touchup_canvas_set_view(canvas, TOUCHUP_TRANSLATE(1 + step % 2, 0)));
}

static void replace_plot(int step) {
    const TouchupScene scene = record_plot(1 + (uint32_t)step);
    must(touchup_chunk_replace(plot, scene));
    must(touchup_scene_destroy(scene));
}

static void report(const char *name, void (*edit)(int step), int repeats) {
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.profile = TOUCHUP_PROFILE_STAGES;
    for (int step = 0; step < repeats; step++) {
        edit(step);
        must(touchup_canvas_render(canvas, TOUCHUP_NULL(TouchupTarget), &options, frame));
    }
    TouchupOffscreenRenderTiming timing;
    must(touchup_frame_get_timing(frame, &timing, sizeof timing));
    printf("%-18s %4" PRIu32 " %6" PRIu64 " %9" PRIu64 " %8" PRIu64 " ", name, timing.full_attempts,
           timing.sparse_fine_tiles, timing.vello_submit_us, timing.settle_wait_us);
    for (uint32_t id = 1; id <= 32; id++) {
        if (timing.gpu_dispatch_timestamp_present_stages >> (id - 1) & 1)
            printf(" %s %" PRIu64, touchup_stage_name(id),
                   timing.gpu_dispatch_timestamp_stage_duration_ns[id - 1] / 1000);
    }
    puts(timing.gpu_dispatch_timestamp_missing_submissions ? " (samples are missing)" : "");
}

int main(int argc, char **argv) {
    const int repeats = argc > 1 ? atoi(argv[1]) : 10;
    if (repeats < 2 || argc > 3) return fputs("usage: slow_frame [REPEATS, at least 2 [TRACE.json]]\n", stderr), 2;

    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = TOUCHUP_BACKEND_GPU;
    TouchupRenderer renderer;
    TouchupRendererInfo info;
    must(touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer));
    must(touchup_renderer_get_info(renderer, &info, sizeof info));
    must(touchup_canvas_create(renderer, WIDTH, HEIGHT, NULL, &canvas));
    must(touchup_frame_create(&frame));
    add_plot();
    add_cursor();

    printf("%s\n%-18s %4s %6s %9s %8s  %s\n", info.device_name, "edit", "full", "tiles", "submit_us", "wait_us",
           "stages, us");
    report("cursor in margin", move_in_margin, repeats);
    report("cursor over plot", move_over_plot, repeats);
    report("pan by 1 px", pan_by_pixels, repeats);
    report("replace the plot", replace_plot, repeats);
    if (argc > 2) must(touchup_renderer_save_trace(renderer, argv[2]));
    return touchup_frame_destroy(frame) || touchup_canvas_destroy(canvas) || touchup_renderer_destroy(renderer);
}
