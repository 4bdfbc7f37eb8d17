// Part of misuse.c: images, and their draws.

static TouchupImage stale_TouchupImage, image;

static const uint8_t texels[2][2][4];

static TouchupImageData two_by_two(void) {
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = texels, data.length = sizeof texels;
    return data;
}

// A call that takes `data` for 2 x 2 pixels.
#define BAD_IMAGE_DATA(call)                                                                                     \
    do {                                                                                                         \
        BAD_SIZE(TouchupImageData, call);                                                                        \
        WITH(TouchupImageData, two_by_two(), with.pixels = NULL, NULL_POINTER("data.pixels", call));             \
        WITH(TouchupImageData, two_by_two(), with.length = 15, REFUSED(BUFFER_TOO_SMALL, "pixels", call));       \
        WITH(TouchupImageData, two_by_two(), with.length = SIZE_MAX, TOO_MANY("data.pixels", call));             \
        WITH(TouchupImageData, two_by_two(), with.stride = 7, INVALID("stride", call));                          \
        WITH(TouchupImageData, two_by_two(), with.stride = SIZE_MAX, REFUSED(BUFFER_TOO_SMALL, "pixels", call)); \
        WITH(TouchupImageData, two_by_two(), with.format = 7, INVALID("data.format", call));                     \
        WITH(TouchupImageData, two_by_two(), with.color_space.transfer = 4, INVALID("transfer", call));          \
        WITH(TouchupImageData, two_by_two(), with.alpha = 3, INVALID("data.alpha", call));                       \
    } while (0)

// A call that takes `with` as its TouchupPlanarData, for 2 x 2 pixels.
#define BAD_PLANES(call)                                                                                           \
    do {                                                                                                           \
        const TouchupPlane missing[] = {{texels, 4, 0}, {NULL, 2, 0}}, small[] = {{texels, 4, 0}, {texels, 1, 0}}; \
        BAD_SIZE(TouchupPlanarData, call);                                                                         \
        WITH(TouchupPlanarData, video, with.planes = NULL, NULL_POINTER("data.planes", call));                     \
        WITH(TouchupPlanarData, video, with.planes = missing, NULL_POINTER("data.planes[1].data", call));          \
        WITH(TouchupPlanarData, video, with.planes = small, REFUSED(BUFFER_TOO_SMALL, "planes[1]", call));         \
        WITH(TouchupPlanarData, video, with.plane_count = 1, INVALID("planes", call));                             \
        WITH(TouchupPlanarData, video, with.plane_count = SIZE_MAX, TOO_MANY("data.planes", call));                \
        WITH(TouchupPlanarData, video, with.format = 4, INVALID("data.format", call));                             \
        WITH(TouchupPlanarData, video, with.matrix = 3, INVALID("data.matrix", call));                             \
        WITH(TouchupPlanarData, video, with.range = 2, INVALID("data.range", call));                               \
        WITH(TouchupPlanarData, video, with.siting = 6, INVALID("data.siting", call));                             \
    } while (0)

static void planar_images(void) {
    const TouchupPlane planes[] = {{texels, 4, 0}, {texels, 2, 0}};
    TouchupPlanarData video = TOUCHUP_PLANAR_DATA_INIT;
    video.planes = planes, video.plane_count = 2;
    BAD_PLANES(touchup_image_create_from_planes(2, 2, &with, OUT));
    NULL_POINTER("data", touchup_image_create_from_planes(2, 2, NULL, OUT));
    NULL_POINTER("out_image", touchup_image_create_from_planes(2, 2, &video, NULL));
    INVALID("width", touchup_image_create_from_planes(0, 2, &video, OUT));
    BAD(TouchupImage, "image", touchup_image_update_planes(bad, NULL, TOUCHUP_WHOLE_TARGET, &video));
    BAD_PLANES(touchup_image_update_planes(image, NULL, TOUCHUP_WHOLE_TARGET, &with));
    NULL_POINTER("rects", touchup_image_update_planes(image, NULL, 1, &video));
}

static void images(void) {
    const TouchupImageData data = two_by_two();
    planar_images();
    BAD(TouchupImage, "image", touchup_image_update_rects(bad, NULL, TOUCHUP_WHOLE_TARGET, &data));
    BAD_IMAGE_DATA(touchup_image_update_rects(image, NULL, 0, &with));
    NULL_POINTER("rects", touchup_image_update_rects(image, NULL, 1, &data));
    BAD_IMAGE_DATA(touchup_image_create(2, 2, &with, OUT));
    NULL_POINTER("data", touchup_image_create(2, 2, NULL, OUT));
    NULL_POINTER("out_image", touchup_image_create(2, 2, &data, NULL));
    INVALID("width", touchup_image_create(0, 2, &data, OUT));
    TOO_MANY("height", touchup_image_create(2, UINT32_MAX, &data, OUT));
    TOO_MANY("pixels", touchup_image_create(32768, 32768, &data, OUT));
    BAD(TouchupImage, "image", touchup_image_destroy(bad));
    BAD_REPORT(touchup_image_get_info, TouchupImage, image, "out_info", TouchupImageInfo);

    const TouchupRect outside[] = {{1, 0, 3, 2}, {-1, 0, 1, 2}, {2, 0, 0, 2}, {INT32_MIN, 0, INT32_MAX, 2}};
    BAD(TouchupImage, "image", touchup_image_update(bad, NULL, &data));
    BAD_IMAGE_DATA(touchup_image_update(image, NULL, &with));
    NULL_POINTER("data", touchup_image_update(image, NULL, NULL));
    for (size_t i = 0; i < COUNT(outside); i++) INVALID("rect", touchup_image_update(image, &outside[i], &data));
}

// A call that takes `with` as its TouchupImageOptions.
#define BAD_IMAGE_OPTIONS(call)                                                                       \
    do {                                                                                              \
        const TouchupImageOptions usual = TOUCHUP_IMAGE_OPTIONS_INIT;                                 \
        const TouchupBounds beyond = {1, 0, 2.5, 2}, before = {0, -1, 2, 2};                          \
        WITH(TouchupImageOptions, usual, with.reserved = 1, INVALID("options.reserved", call));       \
        BAD_SIZE(TouchupImageOptions, call);                                                          \
        WITH(TouchupImageOptions, usual, with.sampling = 4, INVALID("options.sampling", call));       \
        WITH(TouchupImageOptions, usual, with.opacity = NAN, INVALID("opacity", call));               \
        WITH(TouchupImageOptions, usual, with.transform = nan_transform, INVALID("transform", call)); \
        WITH(TouchupImageOptions, usual, with.source = &beyond, INVALID("source", call));             \
        WITH(TouchupImageOptions, usual, with.source = &before, INVALID("source", call));             \
        WITH(TouchupImageOptions, usual, with.source = &nan_box, INVALID("source", call));            \
        WITH(TouchupImageOptions, usual, with.tint = nan_color, INVALID("options.tint", call));       \
        WITH(TouchupImageOptions, usual, with.tint = bright_color, INVALID("options.tint", call));    \
        WITH(TouchupImageOptions, usual, with.blend = NO_BLEND, INVALID("options.blend", call));      \
    } while (0)

static void image_draws(void) {
    BAD(TouchupScene, "scene", touchup_scene_draw_image(bad, image, box, NULL));
    BAD(TouchupImage, "image", touchup_scene_draw_image(scene, bad, box, NULL));
    INVALID("rect", touchup_scene_draw_image(scene, image, nan_box, NULL));
    BAD_IMAGE_OPTIONS(touchup_scene_draw_image(scene, image, box, &with));

    const TouchupInsets thin = {0.5, 0.5, 0.5, 0.5}, meeting = {1, 0, 1, 0}, negative = {0, -1, 0, 0},
                        unknown = {0, 0, 0, NAN};
    BAD(TouchupScene, "scene", touchup_scene_draw_nine_slice(bad, image, box, thin, thin, NULL));
    BAD(TouchupImage, "image", touchup_scene_draw_nine_slice(scene, bad, box, thin, thin, NULL));
    INVALID("rect", touchup_scene_draw_nine_slice(scene, image, nan_box, thin, thin, NULL));
    INVALID("slices", touchup_scene_draw_nine_slice(scene, image, box, meeting, thin, NULL));
    INVALID("slices", touchup_scene_draw_nine_slice(scene, image, box, negative, thin, NULL));
    INVALID("slices", touchup_scene_draw_nine_slice(scene, image, box, unknown, thin, NULL));
    INVALID("borders", touchup_scene_draw_nine_slice(scene, image, box, thin, negative, NULL));
    INVALID("borders", touchup_scene_draw_nine_slice(scene, image, box, thin, unknown, NULL));
    BAD_IMAGE_OPTIONS(touchup_scene_draw_nine_slice(scene, image, box, thin, thin, &with));
}

static void sprites(void) {
    const TouchupBounds sources[] = {{0, 0, 1, 1}, {1, 0, 2, 1}, {0, 1, 2, 2}};
    // The last is the bad one, so that none of those before it may be drawn.
    const TouchupBounds outside[] = {sources[0], sources[1], box}, unknown[] = {sources[0], sources[1], nan_box};
    BAD(TouchupScene, "scene", touchup_scene_draw_sprites(bad, image, sources, 0, &copies, NULL));
    BAD(TouchupImage, "atlas", touchup_scene_draw_sprites(scene, bad, sources, 0, &copies, NULL));
    NULL_POINTER("sources", touchup_scene_draw_sprites(scene, image, NULL, 0, &copies, NULL));
    INVALID("sources", touchup_scene_draw_sprites(scene, image, sources, 8, &copies, NULL));
    TOO_MANY("sources", touchup_scene_draw_sprites(scene, image, sources, SIZE_MAX / 2, &copies, NULL));
    INVALID("source of sprites[2]", touchup_scene_draw_sprites(scene, image, outside, 0, &copies, NULL));
    INVALID("source of sprites[2]", touchup_scene_draw_sprites(scene, image, unknown, 0, &copies, NULL));
    NULL_POINTER("instances", touchup_scene_draw_sprites(scene, image, sources, 0, NULL, NULL));
    BAD_SIZE(TouchupInstances, touchup_scene_draw_sprites(scene, image, sources, 0, &with, NULL));
    WITH(TouchupInstances, copies, with.positions = nan_points,
         INVALID("[1]", touchup_scene_draw_sprites(scene, image, sources, 0, &with, NULL)));
    WITH(TouchupInstances, copies, with.color = bright_color,
         INVALID("color", touchup_scene_draw_sprites(scene, image, sources, 0, &with, NULL)));
    BAD_IMAGE_OPTIONS(touchup_scene_draw_sprites(scene, image, sources, 0, &copies, &with));
    WITH(TouchupImageOptions, TOUCHUP_IMAGE_OPTIONS_INIT, with.source = sources,
         INVALID("source", touchup_scene_draw_sprites(scene, image, sources, 0, &copies, &with)));
}

static void copies_of_targets(void) {
    BAD(TouchupTarget, "target", touchup_target_create_image(bad, OUT));
    NULL_POINTER("out_image", touchup_target_create_image(target, NULL));
    INVALID("target", touchup_target_create_image(host_target, OUT));

    TouchupImage copy;
    OK(touchup_target_create_image(target, &copy));
    BAD(TouchupTarget, "target", touchup_target_update_image(bad, copy));
    BAD(TouchupImage, "image", touchup_target_update_image(target, bad));
    INVALID("image is 2 x 2", touchup_target_update_image(target, image));
    INVALID("target", touchup_target_update_image(host_target, copy));
    // On the CPU, any renderer's target can fill it.
    if (backend == TOUCHUP_BACKEND_GPU)
        REFUSED(WRONG_OWNER, "image", touchup_target_update_image(foreign_target, copy));
    OK(touchup_image_destroy(copy));
}

static void never_released(void *user_data) {
    fail(__FILE__, __LINE__, "a refused buffer at %p was released", user_data);
}

static void lent_images(void) {
    const TouchupImageData data = two_by_two();
    BAD_IMAGE_DATA(touchup_image_create_from_buffer(2, 2, &with, never_released, NULL, OUT));
    NULL_POINTER("data", touchup_image_create_from_buffer(2, 2, NULL, never_released, NULL, OUT));
    NULL_POINTER("out_image", touchup_image_create_from_buffer(2, 2, &data, never_released, NULL, NULL));
    INVALID("width", touchup_image_create_from_buffer(0, 2, &data, never_released, NULL, OUT));
    BAD(TouchupImage, "image", touchup_image_set_buffer(bad, &data, NULL, 0, never_released, NULL));
    BAD_IMAGE_DATA(touchup_image_set_buffer(image, &with, NULL, 0, never_released, NULL));
    NULL_POINTER("data", touchup_image_set_buffer(image, NULL, NULL, 0, never_released, NULL));
    BAD_RECTS("rects", touchup_image_set_buffer(image, &data, rects, count, never_released, NULL));
    BAD(TouchupImage, "image", touchup_image_invalidate(bad, NULL, 0));
    BAD_RECTS("rects", touchup_image_invalidate(image, rects, count));
    BAD(TouchupImage, "image", touchup_image_release_buffer(bad));
    BAD(TouchupImage, "image", touchup_image_set_opaque_region(bad, NULL, 0));
    BAD_RECTS("rects", touchup_image_set_opaque_region(image, rects, count));
}

static void misuse_images(void) {
    const TouchupImageData data = two_by_two();
    OK(touchup_image_create(2, 2, &data, &stale_TouchupImage));
    OK(touchup_image_destroy(stale_TouchupImage));
    OK(touchup_image_create(2, 2, &data, &image));
    images();
    image_draws();
    sprites();
    copies_of_targets();
    lent_images();
    OK(touchup_image_destroy(image));
}
