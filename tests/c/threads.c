// Eight threads record, edit, render and destroy at once, and the log callback does so too.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

// More chunks than a frame frees at once, and enough to wake the renderer's threads.
enum { THREADS = 8, ROUNDS = 6, CHUNKS = 64 };

static pthread_barrier_t all_there;
static TouchupCanvas shared_canvas, doomed_canvas;
static TouchupScene shared_scene;
static TouchupImage shared_image;
static int destroyed[THREADS];

static void on_every_thread(void *(*work)(void *)) {
    static int numbers[THREADS];
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        CHECK(pthread_create(&ids[i], NULL, work, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(ids[i], NULL);
}

static TouchupChunk add_rect(TouchupCanvas canvas, TouchupBounds rect, TouchupColor color) {
    TouchupScene scene = new_rect_scene(rect, color);
    TouchupChunk chunk;
    OK(touchup_canvas_add(canvas, scene, NULL, &chunk));
    OK(touchup_scene_destroy(scene));
    return chunk;
}

// The canvas is white but for the top `rows` of its first CHUNKS columns.
static void check_block(TouchupCanvas canvas, int rows, uint8_t blue) {
    uint8_t pixels[HEIGHT][WIDTH][4];
    const uint8_t inside[4] = {0, 0, blue, 255}, outside[4] = {255, 255, 255, 255};
    TouchupTarget target;
    OK(touchup_canvas_render(canvas, OWN_TARGET, NULL, NO_FRAME));
    OK(touchup_canvas_get_target(canvas, &target));
    OK(touchup_target_read(target, NULL, TOUCHUP_WHOLE_TARGET, TOUCHUP_VALUE(TouchupPixels, pixels, sizeof pixels, 0)));
    int wrong = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            wrong += memcmp(pixels[y][x], x < CHUNKS && y < rows ? inside : outside, 4) != 0;
    CHECK(wrong == 0);
}

// Half of them share the renderer, and the others make and destroy their own.
static void *paint_own_canvas(void *argument) {
    const int number = *(int *)argument;
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = TOUCHUP_BACKEND_CPU;
    options.threads = 3;
    pthread_barrier_wait(&all_there);
    for (int round = 0; round < ROUNDS; round++) {
        TouchupRenderer owner = renderer;
        if (number % 2) OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &owner));
        TouchupCanvas canvas = new_canvas(owner);
        TouchupChunk chunks[CHUNKS];
        for (int x = 0; x < CHUNKS; x++) chunks[x] = add_rect(canvas, TOUCHUP_BOUNDS(x, 0, x + 1, 50), BLACK);
        check_block(canvas, 50, 0);
        for (int x = 0; x < CHUNKS; x++) {
            TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(x, 0, x + 1, round + 1), TOUCHUP_RGB(0, 0, number));
            OK(touchup_chunk_replace(chunks[x], scene));
            OK(touchup_scene_destroy(scene));
        }
        OK(number % 2 ? touchup_renderer_destroy(owner) : touchup_renderer_trim(owner));
        check_block(canvas, round + 1, (uint8_t)number);
        OK(touchup_canvas_destroy(canvas));
    }
    return NULL;
}

// Each ends with its own row of the image blue, and its own column of the scene red.
static void *edit_shared_objects(void *argument) {
    const int number = *(int *)argument;
    const TouchupRect row = {0, number, 1, number + 1};
    uint8_t texel[4] = {0, 0, 0, 255};
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = texel;
    data.length = sizeof texel;
    pthread_barrier_wait(&all_there);
    for (int round = 0; round < ROUNDS; round++) {
        TouchupScene label;
        TouchupChunk brief, kept;
        OK(touchup_scene_create(&label));
        OK(touchup_scene_draw_text(label, font, 20 + round, "Touchup", 7, TOUCHUP_POINT(number, 40), BLACK, NULL));
        OK(touchup_canvas_add(shared_canvas, label, NULL, &brief));
        OK(touchup_scene_destroy(label));
        OK(touchup_scene_fill_rect(shared_scene, TOUCHUP_BOUNDS(number + 1, round, number + 2, round + 1), RED, NULL));
        OK(touchup_canvas_add(shared_canvas, shared_scene, NULL, &kept));
        texel[2] = (uint8_t)(255 * (round + 1) / ROUNDS);
        OK(touchup_image_update(shared_image, &row, &data));
        OK(touchup_canvas_render(shared_canvas, OWN_TARGET, NULL, NO_FRAME));
        OK(touchup_chunk_remove(brief));
    }
    return NULL;
}

static void shared_objects(void) {
    const uint8_t texels[THREADS][4] = {{0}};
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = texels;
    data.length = sizeof texels;
    shared_canvas = new_canvas(renderer);
    OK(touchup_image_create(1, THREADS, &data, &shared_image));
    OK(touchup_scene_create(&shared_scene));
    OK(touchup_scene_draw_image(shared_scene, shared_image, TOUCHUP_BOUNDS(0, 0, 1, THREADS), NULL));
    on_every_thread(edit_shared_objects);
    show_canvas(shared_canvas, NO_FRAME);
    for (int y = 0; y < HEIGHT; y++) {
        PIXEL(0, y, y < THREADS ? IS_BLUE : IS_WHITE);
        for (int x = 1; x < WIDTH; x++) PIXEL(x, y, x <= THREADS && y < ROUNDS ? IS_RED : IS_WHITE);
    }
    OK(touchup_canvas_destroy(shared_canvas));
    OK(touchup_scene_destroy(shared_scene));
    OK(touchup_image_destroy(shared_image));
}

static bool is_ok_or_stale(TouchupStatus status) {
    return status == TOUCHUP_STATUS_OK || status == TOUCHUP_STATUS_STALE_HANDLE;
}

static void *use_and_destroy(void *argument) {
    TouchupChunk group;
    pthread_barrier_wait(&all_there);
    const TouchupStatus added = touchup_canvas_add_group(doomed_canvas, NULL, &group);
    CHECK(is_ok_or_stale(added));
    CHECK(is_ok_or_stale(touchup_canvas_render(doomed_canvas, OWN_TARGET, NULL, NO_FRAME)));
    const TouchupStatus status = touchup_canvas_destroy(doomed_canvas);
    CHECK(is_ok_or_stale(status));
    destroyed[*(int *)argument] = status == TOUCHUP_STATUS_OK;
    pthread_barrier_wait(&all_there);
    if (added == TOUCHUP_STATUS_OK) CHECK(touchup_chunk_remove(group) == TOUCHUP_STATUS_STALE_HANDLE);
    return NULL;
}

static void one_thread_wins_the_race_to_destroy(void) {
    for (int round = 0; round < 20; round++) {
        int winners = 0;
        doomed_canvas = new_canvas(renderer);
        on_every_thread(use_and_destroy);
        for (int i = 0; i < THREADS; i++) winners += destroyed[i];
        CHECK(winners == 1);
    }
}

static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;
static int callbacks;

// Takes the locks of the canvas and the renderer whose call failed, and of the table of handles.
static void call_back_in(uint32_t level, const char *message, void *user_data) {
    CHECK(level == TOUCHUP_LOG_LEVEL_ERROR && strstr(message, "touchup_canvas_render") && !user_data);
    OK(touchup_chunk_remove(add_rect(shared_canvas, TOUCHUP_BOUNDS(0, 0, 9, 9), RED)));
    OK(touchup_canvas_render(shared_canvas, OWN_TARGET, NULL, NO_FRAME));
    OK(touchup_canvas_destroy(new_canvas(renderer)));
    pthread_mutex_lock(&counting);
    if (++callbacks == THREADS * ROUNDS) OK(touchup_log_set_callback(NULL, 0, NULL));
    pthread_mutex_unlock(&counting);
}

static void *fail_to_render(void *argument) {
    TouchupTarget other_size;
    OK(touchup_target_create(renderer, 1 + (uint32_t)*(int *)argument, 1, NULL, &other_size));
    pthread_barrier_wait(&all_there);
    for (int round = 0; round < ROUNDS; round++)
        CHECK(touchup_canvas_render(shared_canvas, other_size, NULL, NO_FRAME) == TOUCHUP_STATUS_INVALID_ARGUMENT);
    OK(touchup_target_destroy(other_size));
    return NULL;
}

static void callbacks_that_call_back_in(void) {
    shared_canvas = new_canvas(renderer);
    OK(touchup_log_set_callback(call_back_in, TOUCHUP_LOG_LEVEL_ERROR, NULL));
    on_every_thread(fail_to_render);
    CHECK(callbacks == THREADS * ROUNDS);
    check_block(shared_canvas, 0, 0);
    OK(touchup_canvas_destroy(shared_canvas));
}

void run_tests(void) {
    // Ends a deadlock.
    alarm(600);
    pthread_barrier_init(&all_there, NULL, THREADS);
    on_every_thread(paint_own_canvas);
    shared_objects();
    one_thread_wins_the_race_to_destroy();
    callbacks_that_call_back_in();
}
