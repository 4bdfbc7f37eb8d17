// An output's colour transform, against the formula of each step.

#include "output.h"
#include "suites.h"

#include <math.h>

enum { CURVE_POINTS = 9, SIDE = 4 };

static float before[CURVE_POINTS][3], after[CURVE_POINTS][3], table[SIDE][SIDE][SIDE][3];
// Each row sums to at most 1, so nothing is clipped.
static const float matrix[9] = {0.8f, 0.15f, 0.05f, 0.1f, 0.7f, 0.1f, 0, 0.2f, 0.5f};

static void fill_tables(void) {
    for (int point = 0; point < CURVE_POINTS; point++) {
        for (int channel = 0; channel < 3; channel++) {
            before[point][channel] = powf((float)point / (CURVE_POINTS - 1), 2.2f - 0.3f * channel);
            after[point][channel] = powf((float)point / (CURVE_POINTS - 1), 0.6f + 0.1f * channel);
        }
    }
    for (int i = 0; i < SIDE * SIDE * SIDE * 3; i++)
        table[i / 3 / SIDE / SIDE][i / 3 / SIDE % SIDE][i / 3 % SIDE][i % 3] = random_below(1001) / 1000.0f;
}

static Rgba through_curves(const float *curves, Rgba color) {
    for (int channel = 0; channel < 3; channel++) {
        double at = color.channels[channel] * (CURVE_POINTS - 1);
        int low = (int)fmin(at, CURVE_POINTS - 2);
        double from = curves[3 * low + channel], to = curves[3 * low + 3 + channel];
        color.channels[channel] = from + (at - low) * (to - from);
    }
    return color;
}

static Rgba through_matrix(Rgba color) {
    Rgba result = {{0, 0, 0, 1}};
    for (int i = 0; i < 9; i++) result.channels[i / 3] += matrix[i] * color.channels[i % 3];
    return result;
}

// Walks from a cell's first corner to its last, along the axis with the largest fraction first.
static Rgba through_table(Rgba color) {
    int corner[3];
    double fractions[3], last = 1;
    for (int axis = 0; axis < 3; axis++) {
        corner[axis] = (int)fmin(color.channels[axis] * (SIDE - 1), SIDE - 2);
        fractions[axis] = color.channels[axis] * (SIDE - 1) - corner[axis];
    }
    Rgba result = {{0, 0, 0, 1}};
    for (int step = 0; step < 4; step++) {
        int axis = 0;
        for (int other = 1; other < 3; other++)
            if (fractions[other] > fractions[axis]) axis = other;
        double fraction = fmax(fractions[axis], 0);
        for (int channel = 0; channel < 3; channel++)
            result.channels[channel] += (last - fraction) * table[corner[2]][corner[1]][corner[0]][channel];
        last = fraction;
        fractions[axis] = -1;
        corner[axis]++;
    }
    return result;
}

static Rgba transformed(const TouchupColorTransform *transform, Rgba color) {
    if (transform->before) color = through_curves(transform->before, color);
    if (transform->matrix) color = through_matrix(color);
    if (transform->table) color = through_table(color);
    if (transform->after) color = through_curves(transform->after, color);
    return color;
}

static void check_formula(const Buffer *buffer, const Buffer *client, const TouchupColorTransform *transform) {
    double worst = 0;
    for (int y = 0; y < buffer->height; y++) {
        for (int x = 0; x < buffer->width; x++) {
            Rgba found = decode_pixel(buffer->format, sample_at(buffer, 0, x, y));
            Rgba wanted = transformed(transform, decode_pixel(client->format, sample_at(client, 0, x, y)));
            for (int channel = 0; channel < 3; channel++)
                worst = fmax(worst, fabs(found.channels[channel] - wanted.channels[channel]));
        }
    }
    double levels = worst / channel_step(buffer->format, 0);
    if (levels > 0.75) fail(__FILE__, __LINE__, "%s is off by %.2f levels", buffer->format->name, levels);
}

static void check_same_as_memory(const Buffer *buffer, const Buffer *client, const TouchupColorTransform *transform) {
    Buffer expected = copy_buffer(buffer);
    TouchupImage twin = new_twin(client, NULL);
    TouchupScene scene = new_image_scene(twin);
    TouchupTarget target = new_target(&expected, TOUCHUP_OUTPUT_TRANSFORM_NORMAL);
    OK(touchup_target_set_color_transform(target, transform));
    submit_all(scene, target, &expected);
    SAME_BYTES(buffer, &expected);
    OK(touchup_target_destroy(target));
    OK(touchup_scene_destroy(scene));
    OK(touchup_image_destroy(twin));
    free_buffer(&expected);
}

// Each transform in turn on one target, whose two buffers must both be repainted though the canvas has not changed.
static void transforms_reach_every_buffer(int format, const TouchupColorTransform *transforms, size_t count) {
    Buffer client = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT), buffers[2];
    for (int i = 0; i < 2; i++) buffers[i] = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, i);
    TouchupTarget target = new_target(&buffers[0], TOUCHUP_OUTPUT_TRANSFORM_NORMAL);
    TouchupImage image;
    TouchupCanvas canvas;
    TouchupChunk chunk;
    OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
    TouchupScene scene = new_image_scene(image);
    OK(touchup_canvas_create(renderer, IMAGE_WIDTH, IMAGE_HEIGHT, NULL, &canvas));
    OK(touchup_canvas_add(canvas, scene, NULL, &chunk));

    const TouchupColorTransform none = TOUCHUP_COLOR_TRANSFORM_INIT;
    for (size_t turn = 0; turn <= count; turn++) {
        const TouchupColorTransform *transform = turn < count ? &transforms[turn] : NULL;
        OK(touchup_target_set_color_transform(target, transform));
        for (int frame = 0; frame < 3; frame++) {
            // The third frame is partial, and must not transform anything twice.
            if (frame == 2) {
                encode_pixel(client.format, (Rgba){{0.2, 0.1 * turn, 0.9, 1}}, sample_at(&client, 0, 17, 9));
                OK(touchup_image_update_dmabuf(image, client.dmabuf, &(TouchupRect){17, 9, 18, 10}, 1, NULL));
            }
            const Buffer *buffer = &buffers[frame % 2];
            TouchupRenderOptions options = into(buffer);
            OK(touchup_canvas_render(canvas, target, &options, NO_FRAME));
            check_formula(buffer, &client, transform ? transform : &none);
            check_same_as_memory(buffer, &client, transform);
        }
    }

    OK(touchup_canvas_destroy(canvas));
    OK(touchup_scene_destroy(scene));
    OK(touchup_image_destroy(image));
    OK(touchup_target_destroy(target));
    free_buffer(&client);
    for (int i = 0; i < 2; i++) free_buffer(&buffers[i]);
}

void test_color_transforms(void) {
    fill_tables();
    TouchupColorTransform shaper = TOUCHUP_COLOR_TRANSFORM_INIT, cube = shaper;
    shaper.before = before[0];
    shaper.before_count = CURVE_POINTS;
    shaper.matrix = matrix;
    shaper.after = after[0];
    shaper.after_count = CURVE_POINTS;
    TouchupColorTransform all = shaper;
    all.table = cube.table = table[0][0][0];
    all.table_side = cube.table_side = SIDE;
    const TouchupColorTransform transforms[] = {shaper, cube, all};
    transforms_reach_every_buffer(XRGB8888, transforms, COUNT(transforms));
    transforms_reach_every_buffer(XBGR2101010, transforms, COUNT(transforms));
}
