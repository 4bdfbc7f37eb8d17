#include "shown.h"

#include <math.h>
#include <string.h>

TouchupRenderer reference;

TouchupScene new_image_scene(TouchupImage image) {
    TouchupImageInfo info;
    TouchupScene scene;
    OK(touchup_image_get_info(image, &info, sizeof info));
    OK(touchup_scene_create(&scene));
    OK(touchup_scene_draw_image(scene, image, TOUCHUP_BOUNDS(0, 0, info.width, info.height), NULL));
    return scene;
}

Shown show_image(TouchupRenderer painter, TouchupImage image) {
    Shown shown;
    TouchupTargetOptions kind = TOUCHUP_TARGET_OPTIONS_INIT;
    kind.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
    kind.format = TOUCHUP_PIXEL_FORMAT_RGBA16;
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.pixels = (TouchupPixels){shown.pixels, sizeof shown.pixels, sizeof shown.pixels[0]};
    TouchupScene scene = new_image_scene(image);
    TouchupTarget target;
    OK(touchup_target_create(painter, IMAGE_WIDTH, IMAGE_HEIGHT, &kind, &target));
    OK(touchup_renderer_submit(painter, scene, target, NULL, TOUCHUP_WHOLE_TARGET, TOUCHUP_RGBA(0, 0, 0, 0), &options,
                               NO_FRAME));
    OK(touchup_target_destroy(target));
    OK(touchup_scene_destroy(scene));
    return shown;
}

static TouchupPlane plane_in_memory(const Buffer *buffer, int plane) {
    const uint8_t *first = sample_at(buffer, plane, 0, 0);
    const uint8_t *end = sample_at(buffer, plane, plane_width(buffer, plane), plane_height(buffer, plane) - 1);
    return (TouchupPlane){first, end - first, buffer->planes[plane].stride};
}

static TouchupImageData as_pixels(const Buffer *buffer) {
    TouchupPlane plane = plane_in_memory(buffer, 0);
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = plane.data;
    data.length = plane.length;
    data.stride = plane.stride;
    data.format = buffer->format->in_memory;
    data.alpha = alpha_mode(buffer->format);
    return data;
}

static TouchupPlanarData as_planes(const Buffer *buffer, TouchupPlane planes[3]) {
    TouchupPlanarData data = TOUCHUP_PLANAR_DATA_INIT;
    data.planes = planes;
    data.plane_count = plane_count(buffer->format);
    data.format = buffer->format->in_memory;
    for (size_t plane = 0; plane < data.plane_count; plane++) planes[plane] = plane_in_memory(buffer, plane);
    return data;
}

TouchupImage new_twin(const Buffer *buffer, const TouchupDmabufImageOptions *options) {
    TouchupDmabufImageOptions defaults = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    if (!options) options = &defaults;
    TouchupImage twin;
    if (buffer->format->renderable) {
        TouchupImageData data = as_pixels(buffer);
        data.color_space = options->color_space;
        OK(touchup_image_create(buffer->width, buffer->height, &data, &twin));
    } else {
        TouchupPlane planes[3];
        TouchupPlanarData data = as_planes(buffer, planes);
        data.matrix = options->matrix;
        data.range = options->range;
        data.siting = options->siting;
        data.color_space = options->color_space;
        OK(touchup_image_create_from_planes(buffer->width, buffer->height, &data, &twin));
    }
    return twin;
}

void update_twin(TouchupImage twin, const Buffer *buffer, const TouchupRect *rects, size_t rect_count) {
    if (buffer->format->renderable) {
        TouchupImageData data = as_pixels(buffer);
        OK(touchup_image_update_rects(twin, rects, rect_count, &data));
    } else {
        TouchupPlane planes[3];
        TouchupPlanarData data = as_planes(buffer, planes);
        OK(touchup_image_update_planes(twin, rects, rect_count, &data));
    }
}

void check_twin(const Shown *shown, TouchupImage twin, const Buffer *buffer, const char *file, int line) {
    Shown expected = show_image(reference, twin);
    for (int y = 0; y < IMAGE_HEIGHT; y++) {
        for (int x = 0; x < IMAGE_WIDTH; x++) {
            const uint16_t *is = shown->pixels[y][x], *was = expected.pixels[y][x];
            if (memcmp(is, was, 4 * sizeof *is) == 0) continue;
            fail(file, line, "%s, %d x %d, %s: (%d, %d) is %d %d %d %d, and from memory %d %d %d %d",
                 buffer->format->name, buffer->width, buffer->height, buffer->packing->name, x, y, is[0], is[1], is[2],
                 is[3], was[0], was[1], was[2], was[3]);
            return;
        }
    }
}

void check_shows_buffer(TouchupImage image, const Buffer *buffer, const char *file, int line) {
    Shown shown = show_image(renderer, image);
    TouchupImage twin = new_twin(buffer, NULL);
    check_twin(&shown, twin, buffer, file, line);
    OK(touchup_image_destroy(twin));
}

double distance(const uint16_t pixel[4], Rgba color) {
    double most = 0;
    for (int channel = 0; channel < 4; channel++)
        most = fmax(most, fabs(pixel[channel] / 65535.0 - color.channels[channel]));
    return most;
}

bool is_inside(const TouchupRect *rects, size_t count, int x, int y) {
    for (size_t i = 0; i < count; i++)
        if (rects[i].x0 <= x && x < rects[i].x1 && rects[i].y0 <= y && y < rects[i].y1) return true;
    return false;
}
