// An output's buffers as targets: every format and packing, submits, rotating buffers and output transforms.

#include "output.h"
#include "suites.h"

#include <math.h>
#include <string.h>

enum { NORMAL = TOUCHUP_OUTPUT_TRANSFORM_NORMAL, MOST_RECTS = 64 };

static double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void check_color(const Buffer *buffer, int x, int y, Rgba wanted) {
    const Format *format = buffer->format;
    Rgba found = decode_pixel(format, sample_at(buffer, 0, x, y));
    if (!format->has_alpha) wanted.channels[3] = 1;
    for (int channel = 0; channel < 4; channel++) {
        double is = found.channels[channel], should = wanted.channels[channel];
        if (fabs(is - should) > channel_step(format, channel) / 2 + 4.0 / 65535)
            fail(__FILE__, __LINE__, "%s: channel %d of (%d, %d) is %g, not %g", format->name, channel, x, y, is,
                 should);
    }
}

static void writes_the_bits_that_drm_defines(int format) {
    Buffer buffer = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, PADDED);
    TouchupTarget target = new_target(&buffer, NORMAL);
    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(3, 2, 20, 9), (TouchupColor){0.9f, 0.55f, 0.15f, 1});
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(30, 15, 37, 21), (TouchupColor){0, 0, 1, 1.0f / 3}, NULL));
    TouchupRenderOptions options = into(&buffer);
    OK(touchup_renderer_submit(renderer, scene, target, NULL, TOUCHUP_WHOLE_TARGET, TOUCHUP_RGBA(0, 0, 0, 0), &options,
                               NO_FRAME));
    Rgba orange = {{0.9, 0.55, 0.15, 1}}, clear = {{0}};
    if (is_float(buffer.format))
        for (int channel = 0; channel < 3; channel++)
            orange.channels[channel] = srgb_to_linear(orange.channels[channel]);
    check_color(&buffer, 3, 2, orange);
    check_color(&buffer, 19, 8, orange);
    check_color(&buffer, 2, 2, clear);
    check_color(&buffer, 19, 9, clear);
    if (!is_float(buffer.format)) check_color(&buffer, 36, 20, (Rgba){{0, 0, 1.0 / 3, 1.0 / 3}});
    OK(touchup_scene_destroy(scene));
    OK(touchup_target_destroy(target));
    free_buffer(&buffer);
}

static void a_submit_writes_exactly_its_rectangles(int format, int packing) {
    Buffer client = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    Buffer buffer = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, packing), expected = copy_buffer(&buffer);
    TouchupImage image, twin = new_twin(&client, NULL);
    OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
    TouchupScene scene = new_image_scene(image), twin_scene = new_image_scene(twin);
    TouchupTarget target = new_target(&buffer, NORMAL);
    TouchupRenderOptions options = into(&buffer);

    OK(touchup_renderer_submit(renderer, scene, target, NULL, 0, WHITE, &options, NO_FRAME));
    SAME_BYTES(&buffer, &expected);

    const TouchupRect rects[] = {{1, 1, 2, 2},  {5, 3, 22, 18},   {19, 10, 26, 13},
                                 {9, 9, 9, 20}, {33, 17, 50, 50}, {-4, 19, 3, 21}};
    Buffer whole = expect_scene(&buffer, twin_scene);
    for (int y = 0; y < buffer.height; y++)
        for (int x = 0; x < buffer.width; x++)
            if (is_inside(rects, COUNT(rects), x, y))
                memcpy(sample_at(&expected, 0, x, y), sample_at(&whole, 0, x, y), buffer.format->bytes[0]);
    OK(touchup_renderer_submit(renderer, scene, target, rects, COUNT(rects), WHITE, &options, NO_FRAME));
    SAME_BYTES(&buffer, &expected);

    submit_all(scene, target, &buffer);
    SAME_BYTES(&buffer, &whole);

    OK(touchup_target_destroy(target));
    OK(touchup_scene_destroy(scene));
    OK(touchup_scene_destroy(twin_scene));
    OK(touchup_image_destroy(image));
    OK(touchup_image_destroy(twin));
    free_buffer(&whole);
    free_buffer(&expected);
    free_buffer(&buffer);
    free_buffer(&client);
}

// One desktop from dma-bufs, and its twin from memory on the reference.
typedef struct {
    Buffer client, buffers[3];
    Desktop desktop, twin;
    TouchupTarget target;
    uint32_t transform;
} Output;

static Buffer new_output_buffer(int format, uint32_t transform, int packing) {
    return transform % 2 ? new_buffer(format, HEIGHT, WIDTH, packing) : new_buffer(format, WIDTH, HEIGHT, packing);
}

static Output new_output(int format, uint32_t transform) {
    Output output = {.client = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, PADDED), .transform = transform};
    for (int i = 0; i < 3; i++) output.buffers[i] = new_output_buffer(format, transform, i);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(output.client.dmabuf, NULL, &image));
    output.desktop = new_desktop(renderer, image);
    output.twin = new_desktop(reference, new_twin(&output.client, NULL));
    output.target = new_target(&output.buffers[0], transform);
    return output;
}

static void free_output(Output *output) {
    OK(touchup_target_destroy(output->target));
    free_desktop(&output->desktop);
    free_desktop(&output->twin);
    free_buffer(&output->client);
    for (int i = 0; i < 3; i++) free_buffer(&output->buffers[i]);
}

// As wl_output.transform defines it: a flip, and then quarter turns counter-clockwise.
static uint8_t *upright_pixel(const Buffer *buffer, uint32_t transform, int x, int y) {
    if (transform & 4) x = WIDTH - 1 - x;
    for (uint32_t turn = 0; turn < transform % 4; turn++) {
        int old_x = x;
        x = y;
        y = (turn % 2 ? HEIGHT : WIDTH) - 1 - old_x;
    }
    return sample_at(buffer, 0, x, y);
}

// A copy of the buffer with a full, upright render of the twin, turned here.
static Buffer expect_picture(const Output *output, const Buffer *buffer) {
    static uint8_t upright[HEIGHT * WIDTH * 8];
    size_t bytes = buffer->format->bytes[0];
    OK(touchup_canvas_read(output->twin.canvas, buffer->format->in_memory, alpha_mode(buffer->format),
                           (TouchupPixels){upright, sizeof upright, WIDTH * bytes}));
    Buffer expected = copy_buffer(buffer);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(upright_pixel(&expected, output->transform, x, y), upright + (y * WIDTH + x) * bytes, bytes);
    return expected;
}

static void invert_outside(const Buffer *buffer, const TouchupRect *rects, size_t count) {
    for (int y = 0; y < buffer->height; y++)
        for (int x = 0; x < buffer->width; x++)
            if (!is_inside(rects, count, x, y)) *sample_at(buffer, 0, x, y) ^= 0xff;
}

// Renders, checks the whole buffer, and gives the area of the damage. With `watch`, every pixel is inverted during
// the render, so that one written outside the damage shows even if it got its right value.
static int present(const Output *output, const Buffer *buffer, bool watch) {
    Buffer expected = expect_picture(output, buffer);
    TouchupRenderOptions options = into(buffer);
    TouchupFrame frame;
    TouchupRect damage[MOST_RECTS];
    size_t count;
    OK(touchup_frame_create(&frame));
    if (watch) invert_outside(buffer, NULL, 0);
    OK(touchup_canvas_render(output->desktop.canvas, output->target, &options, frame));
    OK(touchup_frame_get_damage(frame, damage, COUNT(damage), &count));
    if (watch) invert_outside(buffer, damage, count);
    SAME_BYTES(buffer, &expected);
    OK(touchup_frame_destroy(frame));
    free_buffer(&expected);
    int area = 0;
    for (size_t i = 0; i < count; i++) area += (damage[i].x1 - damage[i].x0) * (damage[i].y1 - damage[i].y0);
    return area;
}

static void edit(const Output *output, int step) {
    TouchupTransform place = TOUCHUP_TRANSLATE(6.5 * step, 4.25 * step);
    OK(touchup_chunk_set_transform(output->desktop.disc, place));
    OK(touchup_chunk_set_transform(output->twin.disc, place));
    TouchupRect typed = {3 * step, 2, 3 * step + 3, 8};
    fill_buffer(&output->client);
    OK(touchup_image_update_dmabuf(output->desktop.image, output->client.dmabuf, &typed, 1, NULL));
    update_twin(output->twin.image, &output->client, &typed, 1);
}

static void buffers_rotate(int format, uint32_t transform) {
    Output output = new_output(format, transform);
    // A swapchain gives whichever buffer is free, so not always the oldest.
    const int order[] = {0, 1, 2, 0, 1, 0, 2, 2};
    for (int step = 0; step < (int)COUNT(order); step++) {
        edit(&output, step);
        int area = present(&output, &output.buffers[order[step]], true);
        CHECK(step < 3 ? area == WIDTH * HEIGHT : area > 0 && area < WIDTH * HEIGHT / 2);
    }
    CHECK(present(&output, &output.buffers[2], true) == 0);
    // It has only missed frames, which were painted into the others.
    CHECK(present(&output, &output.buffers[1], true) > 0);
    free_output(&output);
}

static void a_scroll_reaches_every_buffer(void) {
    Output output = new_output(XRGB8888, NORMAL);
    for (int step = 0; step < 7; step++) {
        OK(touchup_canvas_set_view(output.desktop.canvas, TOUCHUP_TRANSLATE(2 * step, 5 * step)));
        OK(touchup_canvas_set_view(output.twin.canvas, TOUCHUP_TRANSLATE(2 * step, 5 * step)));
        present(&output, &output.buffers[step % 3], false);
    }
    free_output(&output);
}

static void more_buffers_than_a_target_remembers(void) {
    Output output = new_output(XRGB8888, NORMAL);
    Buffer buffers[10];
    for (int i = 0; i < 10; i++) buffers[i] = new_output_buffer(XRGB8888, NORMAL, TIGHT);
    for (int step = 0; step < 13; step++) {
        edit(&output, step % 9);
        present(&output, &buffers[step % 10], true);
    }
    for (int i = 0; i < 10; i++) free_buffer(&buffers[i]);
    free_output(&output);
}

static void what_else_was_drawn_is_painted_over(void) {
    Output output = new_output(XRGB8888, NORMAL);
    Buffer *buffers = output.buffers;
    for (int i = 0; i < 3; i++) present(&output, &buffers[i], true);

    // By the host, in any of the buffers.
    OK(touchup_target_invalidate(output.target, &(TouchupRect){60, 40, 70, 45}, 1));
    for (int i = 0; i < 3; i++) CHECK(present(&output, &buffers[i], true) == 50);

    // By a submit.
    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 50, 50), RED);
    submit_all(scene, output.target, &buffers[1]);
    OK(touchup_scene_destroy(scene));
    for (int i = 0; i < 3; i++) present(&output, &buffers[i], false);

    // A new buffer holds nothing, though it may get the old one's descriptor and handle slot.
    free_buffer(&buffers[0]);
    buffers[0] = new_output_buffer(XRGB8888, NORMAL, TIGHT);
    CHECK(present(&output, &buffers[0], true) == WIDTH * HEIGHT);
    free_output(&output);
}

// As for a cursor that is drawn in software.
static void a_submit_draws_over_a_buffer(void) {
    Buffer buffer = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, PADDED), expected = copy_buffer(&buffer);
    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(2.5, 3, 15, 30), TOUCHUP_RGBA(255, 0, 0, 100));
    const TouchupRect damage = {1, 2, 30, 19};
    const Buffer *both[] = {&buffer, &expected};
    for (int i = 0; i < 2; i++) {
        TouchupTarget target = new_target(both[i], TOUCHUP_OUTPUT_TRANSFORM_ROTATE90);
        TouchupRenderOptions options = into(both[i]);
        OK(touchup_renderer_submit_over(i ? reference : renderer, scene, target, &damage, 1, &options, NO_FRAME));
        OK(touchup_target_destroy(target));
        CHECK(has_same_bytes(&buffer, &expected) == i);
    }
    OK(touchup_scene_destroy(scene));
    free_buffer(&expected);
    free_buffer(&buffer);
}

// As for a screenshot.
static void a_painted_buffer_can_be_an_image(void) {
    Buffer buffer = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    TouchupTarget target = new_target(&buffer, NORMAL);
    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(4, 4, 20.5, 12), BLUE);
    Buffer expected = expect_scene(&buffer, scene);
    TouchupRenderOptions options = into(&buffer);
    options.wait = 0;
    OK(touchup_renderer_submit(renderer, scene, target, NULL, TOUCHUP_WHOLE_TARGET, WHITE, &options, NO_FRAME));
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, NULL, &image));
    SHOWS_BUFFER(image, &expected);
    OK(touchup_image_destroy(image));
    OK(touchup_scene_destroy(scene));
    OK(touchup_target_destroy(target));
    free_buffer(&expected);
    free_buffer(&buffer);
}

void test_targets(void) {
    for (int format = 0; formats[format].renderable; format++) {
        writes_the_bits_that_drm_defines(format);
        a_submit_writes_exactly_its_rectangles(format, format % PACKING_COUNT);
    }
    for (uint32_t transform = 0; transform < 8; transform++) buffers_rotate(XRGB8888, transform);
    buffers_rotate(XRGB2101010, NORMAL);
    buffers_rotate(ABGR16161616F, TOUCHUP_OUTPUT_TRANSFORM_ROTATE270);
    a_scroll_reaches_every_buffer();
    more_buffers_than_a_target_remembers();
    what_else_was_drawn_is_painted_over();
    a_submit_draws_over_a_buffer();
    a_painted_buffer_can_be_an_image();
}
