// Images that read the host's pixels in place. Each buffer is spoilt and freed at its release.

#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum { SIDE = 32, BYTES = SIDE * SIDE * 4 };

typedef struct {
    uint8_t *pixels;
    int releases;
    // Destroyed from inside the callback.
    TouchupImage dependent;
} Buffer;

static void release(void *user_data) {
    Buffer *buffer = user_data;
    // So that a late read shows in the picture.
    memset(buffer->pixels, 0x55, BYTES);
    free(buffer->pixels);
    buffer->releases++;
    if (buffer->dependent.id) OK(touchup_image_destroy(buffer->dependent));
}

static void fill_rows(Buffer *buffer, int from, int to, const char *rgba) {
    for (int i = from * SIDE; i < to * SIDE; i++) memcpy(buffer->pixels + 4 * i, rgba, 4);
}

static TouchupImageData allocate(Buffer *buffer, const char *rgba) {
    *buffer = (Buffer){.pixels = malloc(BYTES)};
    fill_rows(buffer, 0, SIDE, rgba);
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = buffer->pixels, data.length = BYTES, data.alpha = TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    return data;
}

static TouchupImage lend(Buffer *buffer, const char *rgba) {
    const TouchupImageData data = allocate(buffer, rgba);
    TouchupImage image;
    OK(touchup_image_create_from_buffer(SIDE, SIDE, &data, release, buffer, &image));
    return image;
}

static TouchupCanvas new_canvas_of(TouchupImage image) {
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupScene scene;
    OK(touchup_scene_create(&scene));
    OK(touchup_scene_draw_image(scene, image, TOUCHUP_BOUNDS(0, 0, SIDE, SIDE), NULL));
    TouchupChunk chunk;
    OK(touchup_canvas_add(canvas, scene, NULL, &chunk));
    OK(touchup_scene_destroy(scene));
    show_canvas(canvas, NO_FRAME);
    return canvas;
}

static const char red[] = "\xff\0\0\xff", blue[] = "\0\0\xff\xff";

static void writes_and_swaps_show(void) {
    Buffer first, second;
    const TouchupImage image = lend(&first, red);
    const TouchupCanvas canvas = new_canvas_of(image);
    PIXEL(5, 5, IS_RED), PIXEL(SIDE, 5, IS_WHITE);

    fill_rows(&first, 0, 8, blue);
    OK(touchup_image_invalidate(image, &(TouchupRect){0, 0, SIDE, 8}, 1));
    show_canvas(canvas, NO_FRAME);
    PIXEL(5, 7, IS_BLUE), PIXEL(5, 8, IS_RED);

    const TouchupImageData data = allocate(&second, blue);
    CHECK(first.releases == 0);
    OK(touchup_image_set_buffer(image, &data, &(TouchupRect){0, 8, SIDE, SIDE}, 1, release, &second));
    CHECK(first.releases == 1 && second.releases == 0);
    show_canvas(canvas, NO_FRAME);
    PIXEL(5, 7, IS_BLUE), PIXEL(5, 31, IS_BLUE);

    OK(touchup_image_release_buffer(image));
    OK(touchup_image_destroy(image));
    CHECK(first.releases == 1 && second.releases == 1);
    OK(touchup_canvas_destroy(canvas));
}

static void what_was_drawn_outlives_the_image_and_its_buffer(void) {
    Buffer buffer;
    const TouchupImage image = lend(&buffer, red);
    const TouchupCanvas canvas = new_canvas_of(image);
    OK(touchup_image_destroy(image));
    CHECK(buffer.releases == 1);
    OK(touchup_canvas_set_background(canvas, BLUE));
    show_canvas(canvas, NO_FRAME);
    PIXEL(5, 5, IS_RED), PIXEL(SIDE, 5, IS_BLUE);
    OK(touchup_canvas_destroy(canvas));
}

static void a_release_may_call_touchup(void) {
    Buffer outer, inner;
    const TouchupImage image = lend(&outer, red);
    outer.dependent = lend(&inner, blue);
    OK(touchup_image_destroy(image));
    CHECK(outer.releases == 1 && inner.releases == 1);
}

static void a_refused_buffer_is_not_released(void) {
    Buffer kept, refused;
    const TouchupImage image = lend(&kept, red);
    TouchupImageData data = allocate(&refused, blue);
    data.length--;
    CHECK(touchup_image_set_buffer(image, &data, NULL, TOUCHUP_WHOLE_TARGET, release, &refused) ==
          TOUCHUP_STATUS_BUFFER_TOO_SMALL);
    CHECK(kept.releases == 0);
    OK(touchup_image_destroy(image));
    CHECK(kept.releases == 1 && refused.releases == 0);
    free(refused.pixels);
}

static void an_opaque_region_shows_over_black(void) {
    Buffer buffer;
    const TouchupImage image = lend(&buffer, "\x80\0\0\x80");
    const TouchupCanvas canvas = new_canvas_of(image);
    OK(touchup_image_set_opaque_region(image, &(TouchupRect){0, 0, 20, 1000}, 1));
    show_canvas(canvas, NO_FRAME);
    PIXEL(19, 5, 0x800000ffu), PIXEL(20, 5, 0xff7f7fffu);
    OK(touchup_canvas_destroy(canvas));
    OK(touchup_image_destroy(image));
}

void run_tests(void) {
    writes_and_swaps_show();
    what_was_drawn_outlives_the_image_and_its_buffer();
    a_release_may_call_touchup();
    a_refused_buffer_is_not_released();
    an_opaque_region_shows_over_black();
}
