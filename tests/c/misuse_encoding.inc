// Part of misuse.c: images, paints and filters as bytes.

// `object` names a live handle, and the functions for its kind.
#define BAD_CODING(type, object)                                                                                    \
    do {                                                                                                            \
        uint8_t encoded[512];                                                                                       \
        size_t length;                                                                                              \
        BAD(type, #object, touchup_##object##_encode(bad, OUT, sizeof encoded, OUT));                               \
        BAD_LIST("out_bytes", touchup_##object##_encode(object, list, capacity, count));                            \
        OK(touchup_scene_encode(scene, encoded, sizeof encoded, &length));                                          \
        REFUSED(INVALID_DATA, #object, touchup_##object##_create_from_bytes(encoded, length, OUT));                 \
        OK(touchup_##object##_encode(object, encoded, sizeof encoded, &length));                                    \
        NULL_POINTER("data", touchup_##object##_create_from_bytes(NULL, length, OUT));                              \
        NULL_POINTER("out_" #object, touchup_##object##_create_from_bytes(encoded, length, NULL));                  \
        TOO_MANY("data", touchup_##object##_create_from_bytes(encoded, SIZE_MAX, OUT));                             \
        REFUSED(INVALID_DATA, "data", touchup_##object##_create_from_bytes("nonsense", 8, OUT));                    \
        while (length--) REFUSED(INVALID_DATA, "data", touchup_##object##_create_from_bytes(encoded, length, OUT)); \
    } while (0)

static void bytes_of_another_kind(void) {
    uint8_t encoded[512];
    size_t length;
    OK(touchup_paint_encode(paint, encoded, sizeof encoded, &length));
    REFUSED(INVALID_DATA, "an image", touchup_image_create_from_bytes(encoded, length, OUT));
    REFUSED(INVALID_DATA, "a filter", touchup_filter_create_from_bytes(encoded, length, OUT));
    OK(touchup_filter_encode(filter, encoded, sizeof encoded, &length));
    REFUSED(INVALID_DATA, "a paint", touchup_paint_create_from_bytes(encoded, length, OUT));
}

static void misuse_encoding(void) {
    const TouchupImageData data = two_by_two();
    OK(touchup_image_create(2, 2, &data, &image));
    OK(touchup_paint_create_linear_gradient(points[0], points[1], stops, 2, NULL, &paint));
    OK(touchup_filter_create_blur(2, &filter));
    BAD_CODING(TouchupImage, image);
    BAD_CODING(TouchupPaint, paint);
    BAD_CODING(TouchupFilter, filter);
    bytes_of_another_kind();
    OK(touchup_image_destroy(image));
    OK(touchup_paint_destroy(paint));
    OK(touchup_filter_destroy(filter));
}
