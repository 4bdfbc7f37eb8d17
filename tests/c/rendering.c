// Canvases, submits, targets and reports, used as a host would.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#define SENTINEL 0x07070707u

static TouchupFrame frame;
static TouchupScene red, blue;

static TouchupFrameInfo frame_info(void) {
    TouchupFrameInfo info;
    OK(touchup_frame_get_info(frame, &info, sizeof info));
    return info;
}

static bool damage_is(TouchupRect expected) {
    TouchupRect rects[4];
    size_t count;
    OK(touchup_frame_get_damage(frame, rects, COUNT(rects), &count));
    return count == 1 && memcmp(rects, &expected, sizeof expected) == 0;
}

static void chunk_edits(void) {
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupChunk lower, upper;
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    options.transform = TOUCHUP_TRANSLATE(10, 10);
    OK(touchup_canvas_add(canvas, red, NULL, &lower));
    OK(touchup_canvas_add(canvas, blue, &options, &upper));
    show_canvas(canvas, frame);
    CHECK(frame_info().full && frame_info().damage_pixels == WIDTH * HEIGHT);
    PIXEL(5, 5, IS_RED), PIXEL(15, 15, IS_BLUE), PIXEL(35, 35, IS_WHITE);
    show_canvas(canvas, frame);
    CHECK(frame_info().damage_count == 0);

    OK(touchup_chunk_reorder(lower, TOUCHUP_POSITION_FRONT, NO_CHUNK));
    show_canvas(canvas, frame), PIXEL(15, 15, IS_RED);
    OK(touchup_chunk_reorder(lower, TOUCHUP_POSITION_BACK, NO_CHUNK));
    show_canvas(canvas, frame), PIXEL(15, 15, IS_BLUE);
    OK(touchup_chunk_reorder(lower, TOUCHUP_POSITION_ABOVE, upper));
    show_canvas(canvas, frame), PIXEL(15, 15, IS_RED);
    OK(touchup_chunk_reorder(lower, TOUCHUP_POSITION_BELOW, upper));
    show_canvas(canvas, frame), PIXEL(15, 15, IS_BLUE);

    OK(touchup_chunk_set_transform(upper, TOUCHUP_TRANSLATE(60, 40)));
    show_canvas(canvas, frame), PIXEL(25, 25, IS_WHITE), PIXEL(60, 40, IS_BLUE);
    CHECK(!frame_info().full && frame_info().damage_pixels == 2 * 20 * 20);
    OK(touchup_chunk_replace(upper, red));
    show_canvas(canvas, frame), PIXEL(60, 40, IS_RED);
    CHECK(damage_is((TouchupRect){60, 40, 80, 60}));

    OK(touchup_chunk_set_clip_rect(upper, TOUCHUP_BOUNDS(0, 0, 5, 20)));
    show_canvas(canvas, frame), PIXEL(64, 45, IS_RED), PIXEL(65, 45, IS_WHITE);
    TouchupPath ring;
    TouchupClipOptions clip = TOUCHUP_CLIP_OPTIONS_INIT;
    clip.rule = TOUCHUP_FILL_RULE_EVEN_ODD;
    clip.transform = TOUCHUP_SCALE(5, 5);
    OK(touchup_path_create_svg("M0 0 H4 V4 H0 Z M1 1 H3 V3 H1 Z", &ring));
    OK(touchup_chunk_set_clip(upper, ring, &clip));
    OK(touchup_path_destroy(ring));
    show_canvas(canvas, frame), PIXEL(77, 50, IS_RED), PIXEL(70, 50, IS_WHITE);
    OK(touchup_chunk_set_clip(upper, NO_PATH, NULL));
    show_canvas(canvas, frame), PIXEL(70, 50, IS_RED);

    OK(touchup_chunk_set_visible(upper, false));
    show_canvas(canvas, frame), PIXEL(70, 50, IS_WHITE);
    OK(touchup_chunk_remove(lower));
    show_canvas(canvas, frame), PIXEL(5, 5, IS_WHITE);
    CHECK(damage_is((TouchupRect){0, 0, 20, 20}));
    OK(touchup_canvas_destroy(canvas));
}

static void groups_and_views(void) {
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupChunk group, first, second;
    TouchupChunkOptions in_group = TOUCHUP_CHUNK_OPTIONS_INIT;
    OK(touchup_canvas_add_group(canvas, NULL, &group));
    in_group.parent = group;
    OK(touchup_canvas_add(canvas, blue, &in_group, &first));
    OK(touchup_canvas_add(canvas, red, NULL, &second));
    OK(touchup_chunk_set_parent(second, group));
    OK(touchup_chunk_set_transform(group, TOUCHUP_TRANSLATE(30, 0)));
    OK(touchup_chunk_set_opacity(group, 0.5f));
    show_canvas(canvas, NO_FRAME);
    PIXEL(5, 5, IS_WHITE), PIXEL_NEAR(35, 5, 0xff8080ff, 1);

    TouchupChunkInfo chunk_info;
    OK(touchup_chunk_get_info(second, &chunk_info, sizeof chunk_info));
    CHECK(chunk_info.parent.id == group.id && chunk_info.opacity == 1 && chunk_info.visible);
    OK(touchup_chunk_get_info(group, &chunk_info, sizeof chunk_info));
    CHECK(chunk_info.parent.id == 0 && chunk_info.opacity == 0.5f && chunk_info.transform.e == 30);

    OK(touchup_chunk_set_parent(second, NO_CHUNK));
    OK(touchup_chunk_remove(group));
    CHECK(touchup_chunk_set_visible(first, true) == TOUCHUP_STATUS_STALE_HANDLE);
    OK(touchup_canvas_set_view(canvas, TOUCHUP_SCALE(2, 3)));
    OK(touchup_canvas_set_background(canvas, BLUE));
    show_canvas(canvas, NO_FRAME);
    PIXEL(39, 59, IS_RED), PIXEL(40, 59, IS_BLUE), PIXEL(39, 60, IS_BLUE);

    TouchupTarget target;
    TouchupCanvasInfo canvas_info;
    TouchupTargetInfo target_info;
    OK(touchup_canvas_get_target(canvas, &target));
    OK(touchup_canvas_resize(canvas, 33, 21));
    OK(touchup_canvas_render(canvas, OWN_TARGET, NULL, frame));
    OK(touchup_canvas_get_info(canvas, &canvas_info, sizeof canvas_info));
    OK(touchup_target_get_info(target, &target_info, sizeof target_info));
    CHECK(canvas_info.width == 33 && canvas_info.height == 21 && canvas_info.view.d == 3);
    CHECK(canvas_info.background.b == 1 && canvas_info.background.r == 0);
    CHECK(target_info.width == 33 && target_info.height == 21);
    CHECK(target_info.last_submission_id == frame_info().submission_id);

    OK(touchup_canvas_destroy(canvas));
    CHECK(touchup_chunk_remove(second) == TOUCHUP_STATUS_STALE_HANDLE);
    CHECK(touchup_target_invalidate(target, NULL, 0) == TOUCHUP_STATUS_STALE_HANDLE);
}

static void submit_and_read_back(void) {
    TouchupTarget target;
    OK(touchup_target_create(renderer, WIDTH, HEIGHT, NULL, &target));
    OK(touchup_renderer_submit(renderer, red, target, NULL, TOUCHUP_WHOLE_TARGET, WHITE, NULL, frame));
    uint64_t since;
    OK(touchup_target_read_changes(target, 0, PICTURE, &since));
    PIXEL(5, 5, IS_RED), PIXEL(99, 69, IS_WHITE);
    CHECK(since == frame_info().submission_id);

    const TouchupRect damage = {3, 3, 21, 5};
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.profile = TOUCHUP_PROFILE_ON;
    TouchupOffscreenRenderTiming timing;
    OK(touchup_renderer_submit(renderer, blue, target, &damage, 1, BLACK, &options, frame));
    OK(touchup_frame_get_timing(frame, &timing, sizeof timing));
    CHECK(damage_is(damage) && frame_info().profiled);
    CHECK(timing.sparse_fine_tiles == 2 && timing.sparse_written_pixels == 36);
    OK(touchup_renderer_submit(renderer, blue, target, NULL, 0, BLACK, NULL, frame));
    CHECK(frame_info().damage_count == 0 && !frame_info().profiled);

    TouchupRect changed;
    size_t count;
    OK(touchup_target_get_damage(target, since, &changed, 1, &count));
    CHECK(count == 1 && memcmp(&changed, &damage, sizeof damage) == 0);
    memset(picture, SENTINEL & 0xff, sizeof picture);
    OK(touchup_target_read_changes(target, since, PICTURE, &since));
    PIXEL(3, 3, IS_BLUE), PIXEL(20, 4, IS_BLACK), PIXEL(2, 3, SENTINEL), PIXEL(3, 5, SENTINEL);
    OK(touchup_target_read(target, &(TouchupRect){0, 0, 3, 4}, 1, PICTURE));
    PIXEL(2, 3, IS_RED), PIXEL(2, 4, SENTINEL);

    static uint8_t encoded[1 << 16], saved[1 << 16];
    OK(touchup_target_encode_png(target, encoded, sizeof encoded, &count));
    CHECK(memcmp(encoded, "\x89PNG", 4) == 0 && encoded[19] == WIDTH && encoded[23] == HEIGHT);
    OK(touchup_target_save_png(target, "caf\xc3\xa9.png"));
    FILE *file = fopen("caf\xc3\xa9.png", "rb");
    CHECK(file && fread(saved, 1, sizeof saved, file) == count && memcmp(saved, encoded, count) == 0);
    if (file) fclose(file);
    OK(touchup_target_destroy(target));
}

static void host_memory(void) {
    // Narrower than `picture`, whose last columns are then each row's padding.
    enum { NARROW = WIDTH - 3 };
    TouchupTargetOptions format = TOUCHUP_TARGET_OPTIONS_INIT;
    format.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
    format.format = TOUCHUP_PIXEL_FORMAT_BGRA8;
    format.alpha = TOUCHUP_ALPHA_MODE_STRAIGHT;
    TouchupTarget target;
    TouchupTargetInfo info;
    TouchupCanvas canvas;
    TouchupChunk chunk;
    OK(touchup_target_create(renderer, NARROW, HEIGHT, &format, &target));
    OK(touchup_target_get_info(target, &info, sizeof info));
    CHECK(info.kind == format.kind && info.format == format.format && info.alpha == format.alpha);
    OK(touchup_canvas_create(renderer, NARROW, HEIGHT, NULL, &canvas));
    OK(touchup_canvas_add(canvas, red, NULL, &chunk));
    OK(touchup_chunk_set_opacity(chunk, 0.5f));

    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.pixels = (TouchupPixels){picture, sizeof picture, sizeof *picture};
    memset(picture, SENTINEL & 0xff, sizeof picture);
    OK(touchup_canvas_render(canvas, target, &options, frame));
    PIXEL_NEAR(5, 5, 0x0000ff80, 1), PIXEL(NARROW - 1, 5, 0), PIXEL(NARROW, 5, SENTINEL);

    memset(picture, SENTINEL & 0xff, sizeof picture);
    OK(touchup_target_invalidate(target, &(TouchupRect){40, 40, 42, 42}, 1));
    OK(touchup_canvas_render(canvas, target, &options, frame));
    PIXEL(41, 41, 0), PIXEL(42, 41, SENTINEL);
    options.full = 1;
    OK(touchup_canvas_render(canvas, target, &options, frame));
    PIXEL(42, 41, 0);
    OK(touchup_target_invalidate(target, NULL, TOUCHUP_WHOLE_TARGET));
    options.full = 0;
    OK(touchup_canvas_render(canvas, target, &options, frame));
    CHECK(frame_info().damage_pixels == NARROW * HEIGHT);
    OK(touchup_target_destroy(target));
    OK(touchup_canvas_destroy(canvas));
}

static void frames_in_flight(void) {
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupChunk chunk;
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.wait = 0;
    uint64_t before, after, id = 0;
    OK(touchup_canvas_add(canvas, red, NULL, &chunk));
    OK(touchup_renderer_get_time(renderer, &before));
    for (int x = 0; x <= 50; x += 10) {
        OK(touchup_chunk_set_transform(chunk, TOUCHUP_TRANSLATE(x, 0)));
        OK(touchup_canvas_render(canvas, OWN_TARGET, &options, frame));
        CHECK(frame_info().submission_id > id);
        id = frame_info().submission_id;
    }
    bool finished;
    OK(touchup_renderer_wait(renderer, id, TOUCHUP_WAIT_FOREVER));
    OK(touchup_renderer_poll(renderer, id, &finished));
    CHECK(finished);

    TouchupFrameMetrics metrics;
    OK(touchup_frame_get_metrics(frame, &metrics, sizeof metrics));
    CHECK(metrics.last_submission_id == id && metrics.tracked_chunks == 1);
    OK(touchup_renderer_get_metrics(renderer, &metrics, sizeof metrics));
    OK(touchup_renderer_get_time(renderer, &after));
    CHECK(metrics.pending_frame_submissions == 0 && metrics.has_completion_timestamp);
    CHECK(before <= metrics.submission_timestamp_ns && metrics.completion_timestamp_ns <= after);
    CHECK((metrics.physical_total_bytes > 0) == (backend == TOUCHUP_BACKEND_GPU));
    show_canvas(canvas, NO_FRAME);
    PIXEL(49, 5, IS_WHITE), PIXEL(50, 5, IS_RED);
    OK(touchup_canvas_destroy(canvas));
}

void run_tests(void) {
    OK(touchup_frame_create(&frame));
    red = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 20, 20), RED);
    blue = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 20, 20), BLUE);
    chunk_edits();
    groups_and_views();
    submit_and_read_back();
    host_memory();
    frames_in_flight();
    OK(touchup_scene_destroy(red));
    OK(touchup_scene_destroy(blue));
    OK(touchup_frame_destroy(frame));
}
