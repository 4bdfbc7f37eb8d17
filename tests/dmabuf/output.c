#include "output.h"

static TouchupRenderer painter_of(const Buffer *buffer) {
    return buffer->dmabuf.id ? renderer : reference;
}

TouchupTarget new_target(const Buffer *buffer, uint32_t transform) {
    TouchupTargetOptions options = TOUCHUP_TARGET_OPTIONS_INIT;
    options.kind = buffer->dmabuf.id ? TOUCHUP_TARGET_KIND_DMABUF : TOUCHUP_TARGET_KIND_HOST_MEMORY;
    options.format = buffer->format->in_memory;
    options.alpha = alpha_mode(buffer->format);
    options.transform = transform;
    TouchupTarget target;
    OK(touchup_target_create(painter_of(buffer), buffer->width, buffer->height, &options, &target));
    return target;
}

TouchupRenderOptions into(const Buffer *buffer) {
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    const TouchupDmabufPlane *plane = &buffer->planes[0];
    if (buffer->dmabuf.id)
        options.dmabuf = buffer->dmabuf;
    else
        options.pixels =
            (TouchupPixels){sample_at(buffer, 0, 0, 0), buffer->memories[0].length - plane->offset, plane->stride};
    return options;
}

void submit_all(TouchupScene scene, TouchupTarget target, const Buffer *buffer) {
    TouchupRenderOptions options = into(buffer);
    OK(touchup_renderer_submit(painter_of(buffer), scene, target, NULL, TOUCHUP_WHOLE_TARGET, WHITE, &options,
                               NO_FRAME));
}

Buffer expect_scene(const Buffer *buffer, TouchupScene scene) {
    Buffer expected = copy_buffer(buffer);
    TouchupTarget target = new_target(&expected, TOUCHUP_OUTPUT_TRANSFORM_NORMAL);
    submit_all(scene, target, &expected);
    OK(touchup_target_destroy(target));
    return expected;
}

Desktop new_desktop(TouchupRenderer owner, TouchupImage image) {
    Desktop desktop = {.canvas = new_canvas(owner), .image = image};
    TouchupScene scene = new_image_scene(image);
    OK(touchup_canvas_add(desktop.canvas, scene, NULL, &desktop.window));
    OK(touchup_scene_clear(scene));
    OK(touchup_scene_fill_circle(scene, TOUCHUP_POINT(30, 20), 9.5, TOUCHUP_RGBA(0, 90, 200, 160), NULL));
    OK(touchup_canvas_add(desktop.canvas, scene, NULL, &desktop.disc));
    OK(touchup_scene_destroy(scene));
    return desktop;
}

void free_desktop(const Desktop *desktop) {
    OK(touchup_canvas_destroy(desktop->canvas));
    OK(touchup_image_destroy(desktop->image));
}
