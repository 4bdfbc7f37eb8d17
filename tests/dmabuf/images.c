// Clients' buffers as images: every format and packing, and updates.

#include "shown.h"
#include "suites.h"

#include <math.h>
#include <string.h>

static void lists_every_format(void) {
    TouchupDmabufFormat listed[64];
    size_t count;
    OK(touchup_renderer_get_dmabuf_formats(renderer, listed, COUNT(listed), &count));
    // Both back ends take only linear buffers here, so each format comes once, and the tests cover the whole list.
    CHECK(count == FORMAT_COUNT);
    for (const Format *format = formats; format < formats + FORMAT_COUNT; format++) {
        int times = 0;
        for (size_t i = 0; i < count; i++)
            times += listed[i].format == format->fourcc && listed[i].modifier == MODIFIER_LINEAR &&
                     listed[i].renderable == format->renderable;
        if (times != 1) fail(__FILE__, __LINE__, "%s is rightly listed %d times", format->name, times);
    }
}

static Rgba color_at(const Buffer *buffer, int x, int y) {
    Rgba color = decode_pixel(buffer->format, sample_at(buffer, 0, x, y));
    if (!buffer->format->has_alpha) color.channels[3] = 1;
    return color;
}

static void shows_the_bits_that_drm_defines(int format) {
    Buffer buffer = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, PADDED);
    // Otherwise half floats are linear.
    TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    options.color_space.transfer = TOUCHUP_TRANSFER_SRGB;
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, &options, &image));
    Shown shown = show_image(renderer, image);
    double worst = 0;
    for (int y = 0; y < IMAGE_HEIGHT; y++)
        for (int x = 0; x < IMAGE_WIDTH; x++)
            worst = fmax(worst, distance(shown.pixels[y][x], color_at(&buffer, x, y)));
    // RGB565 is widened to 8 bits, and half floats are converted at their own precision.
    double tolerance = format == RGB565          ? 0.5 / 255
                       : is_float(buffer.format) ? channel_step(buffer.format, 0)
                                                 : 2.0 / 65535;
    if (worst > tolerance) fail(__FILE__, __LINE__, "%s is off by %g", buffer.format->name, worst);
    OK(touchup_image_destroy(image));
    free_buffer(&buffer);
}

static void equals_an_image_from_memory(int format, int width, int height, int packing) {
    Buffer buffer = new_buffer(format, width, height, packing);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, NULL, &image));
    SHOWS_BUFFER(image, &buffer);
    OK(touchup_image_destroy(image));
    free_buffer(&buffer);
}

static void takes_a_color_space(int format) {
    Buffer buffer = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    options.color_space = (TouchupColorSpace){TOUCHUP_TRANSFER_PQ, TOUCHUP_PRIMARIES_BT2020, 1000};
    TouchupImage image, twin = new_twin(&buffer, &options);
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, &options, &image));
    Shown shown = show_image(renderer, image);
    SHOWS_TWIN(&shown, twin, &buffer);
    OK(touchup_image_destroy(image));
    OK(touchup_image_destroy(twin));
    free_buffer(&buffer);
}

// They overlap, stick out or are empty, as a client's may.
static void choose_damage(TouchupRect *rects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int x = random_below(IMAGE_WIDTH + 4) - 3, y = random_below(IMAGE_HEIGHT + 4) - 3;
        rects[i] = (TouchupRect){x, y, x + random_below(6), y + random_below(5)};
    }
}

static void check_only_damage_changed(const Shown *before, const Shown *after, const Buffer *buffer,
                                      const TouchupRect *rects, size_t count) {
    int wrong = 0;
    for (int y = 0; y < IMAGE_HEIGHT; y++) {
        for (int x = 0; x < IMAGE_WIDTH; x++) {
            const uint16_t *pixel = after->pixels[y][x];
            if (is_inside(rects, count, x, y))
                wrong += distance(pixel, color_at(buffer, x, y)) > 0.5 / 255;
            else
                wrong += memcmp(pixel, before->pixels[y][x], 4 * sizeof *pixel) != 0;
        }
    }
    if (wrong) fail(__FILE__, __LINE__, "an update of %s left %d wrong pixels", buffer->format->name, wrong);
}

// Each buffer is all new noise, so a copy of too much shows as plainly as one of too little.
static void updates_from_rotating_buffers(int format) {
    Buffer buffers[PACKING_COUNT];
    for (int i = 0; i < PACKING_COUNT; i++) buffers[i] = new_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, i);
    TouchupImage image, twin = new_twin(&buffers[0], NULL);
    OK(touchup_image_create_from_dmabuf(buffers[0].dmabuf, NULL, &image));
    Shown before = show_image(renderer, image);
    const size_t counts[] = {3, 40, 0, 1, 12};
    for (size_t step = 0; step < COUNT(counts); step++) {
        const Buffer *buffer = &buffers[(step + 1) % PACKING_COUNT];
        TouchupRect rects[40];
        choose_damage(rects, counts[step]);
        fill_buffer(buffer);
        OK(touchup_image_update_dmabuf(image, buffer->dmabuf, rects, counts[step], NULL));
        update_twin(twin, buffer, rects, counts[step]);
        Shown after = show_image(renderer, image);
        SHOWS_TWIN(&after, twin, buffer);
        if (!is_yuv(buffer->format)) check_only_damage_changed(&before, &after, buffer, rects, counts[step]);
        before = after;
    }

    // The image is a copy, so the client may draw on.
    for (int i = 0; i < PACKING_COUNT; i++) fill_buffer(&buffers[i]);
    before = show_image(renderer, image);
    SHOWS_TWIN(&before, twin, &buffers[0]);

    OK(touchup_image_update_dmabuf(image, buffers[APART].dmabuf, NULL, TOUCHUP_WHOLE_TARGET, NULL));
    SHOWS_BUFFER(image, &buffers[APART]);
    OK(touchup_image_destroy(image));
    OK(touchup_image_destroy(twin));
    for (int i = 0; i < PACKING_COUNT; i++) free_buffer(&buffers[i]);
}

static void an_update_damages_only_where_it_shows(void) {
    Buffer buffer = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer.dmabuf, NULL, &image));
    TouchupScene scene = new_image_scene(image);
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupChunk chunk;
    OK(touchup_canvas_add(canvas, scene, NULL, &chunk));
    OK(touchup_chunk_set_transform(chunk, TOUCHUP_TRANSLATE(40, 30)));
    show_canvas(canvas, NO_FRAME);

    TouchupRect changed = {5, 6, 9, 8}, damage;
    size_t count;
    encode_pixel(buffer.format, (Rgba){{1, 0, 0, 0}}, sample_at(&buffer, 0, 8, 7));
    OK(touchup_image_update_dmabuf(image, buffer.dmabuf, &changed, 1, NULL));
    OK(touchup_canvas_get_pending_damage(canvas, OWN_TARGET, &damage, 1, &count));
    CHECK(count == 1 && damage.x0 >= 44 && damage.y0 >= 35 && damage.x1 <= 50 && damage.y1 <= 39);
    show_canvas(canvas, NO_FRAME);
    PIXEL(48, 37, IS_RED);

    OK(touchup_canvas_destroy(canvas));
    OK(touchup_scene_destroy(scene));
    OK(touchup_image_destroy(image));
    free_buffer(&buffer);
}

void test_images(void) {
    lists_every_format();
    for (int format = 0; format < FORMAT_COUNT; format++) {
        if (!is_yuv(&formats[format])) shows_the_bits_that_drm_defines(format);
        for (int packing = 0; packing < PACKING_COUNT; packing++)
            equals_an_image_from_memory(format, IMAGE_WIDTH, IMAGE_HEIGHT, packing);
        equals_an_image_from_memory(format, 32, 16, TIGHT);
        equals_an_image_from_memory(format, 1, 1, APART);
    }
    takes_a_color_space(XBGR2101010);
    takes_a_color_space(P010);
    const int updated[] = {ARGB8888, XRGB2101010, ABGR16161616, RGB565, NV12, P010, YUV420};
    for (size_t i = 0; i < COUNT(updated); i++) updates_from_rotating_buffers(updated[i]);
    an_update_damages_only_where_it_shows();
}
