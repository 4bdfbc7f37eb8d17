// Part of misuse.c: pages, PDF and SVG, and walks.

static TouchupDocument stale_TouchupDocument;

// A call that takes `with` as its options.
#define BAD_DOCUMENT_OPTIONS(call)                                                                       \
    do {                                                                                                 \
        const TouchupDocumentOptions defaults = TOUCHUP_DOCUMENT_OPTIONS_INIT;                           \
        BAD_SIZE(TouchupDocumentOptions, call);                                                          \
        WITH(TouchupDocumentOptions, defaults, with.resolution = NAN, INVALID("resolution", call));      \
        WITH(TouchupDocumentOptions, defaults, with.resolution = -1, INVALID("resolution", call));       \
        WITH(TouchupDocumentOptions, defaults, with.dpi = INFINITY, INVALID("dpi", call));               \
        WITH(TouchupDocumentOptions, defaults, with.resolution = with.dpi = 0, INVALID("zeroed", call)); \
    } while (0)

// Keeps the step's path past its end.
static uint32_t keep_and_stop(void *user_data, const TouchupStep *step) {
    *(TouchupPath *)user_data = step->path;
    return 1;
}

static void pages(void) {
    BAD(TouchupScene, "scene", touchup_scene_get_size(bad, OUT, OUT));
    NULL_POINTER("out_width", touchup_scene_get_size(scene, NULL, OUT));
    NULL_POINTER("out_height", touchup_scene_get_size(scene, OUT, NULL));
    BAD(TouchupScene, "scene", touchup_scene_set_size(bad, 1, 1));
    INVALID("width", touchup_scene_set_size(scene, NAN, 1));
    INVALID("height", touchup_scene_set_size(scene, 1, -1));
    BAD(TouchupScene, "scene", touchup_scene_get_memory_bytes(bad, OUT));
    NULL_POINTER("out_bytes", touchup_scene_get_memory_bytes(scene, NULL));
}

static void walks(void) {
    TouchupPath kept;
    BAD(TouchupScene, "scene", touchup_scene_walk(bad, NULL, keep_and_stop, OUT));
    NULL_POINTER("callback", touchup_scene_walk(square, NULL, NULL, NULL));
    BAD_DOCUMENT_OPTIONS(touchup_scene_walk(square, &with, keep_and_stop, OUT));
    REFUSED(CANCELLED, "callback", touchup_scene_walk(square, NULL, keep_and_stop, &kept));
    REFUSED(STALE_HANDLE, "path", touchup_path_get_length(kept, OUT));
}

static void misuse_documents(void) {
    TouchupScene blurred;
    TouchupDocument document;
    OK(touchup_document_create_svg(square, NULL, &stale_TouchupDocument));
    OK(touchup_document_destroy(stale_TouchupDocument));
    OK(touchup_scene_create(&blurred));
    OK(touchup_scene_draw_box_shadow(blurred, box, 0, 2, red, NULL));
    OK(touchup_document_create_pdf(&blurred, 1, NULL, &document));

    BAD(TouchupScene, "pages[1]", touchup_document_create_pdf((TouchupScene[]){square, bad}, 2, NULL, OUT));
    NULL_POINTER("pages", touchup_document_create_pdf(NULL, 1, NULL, OUT));
    INVALID("pages", touchup_document_create_pdf(NULL, 0, NULL, OUT));
    TOO_MANY("pages", touchup_document_create_pdf(&square, SIZE_MAX, NULL, OUT));
    NULL_POINTER("out_document", touchup_document_create_pdf(&square, 1, NULL, NULL));
    BAD_DOCUMENT_OPTIONS(touchup_document_create_pdf(&square, 1, &with, OUT));
    BAD(TouchupScene, "scene", touchup_document_create_svg(bad, NULL, OUT));
    NULL_POINTER("out_document", touchup_document_create_svg(square, NULL, NULL));
    BAD_DOCUMENT_OPTIONS(touchup_document_create_svg(square, &with, OUT));

    BAD(TouchupDocument, "document", touchup_document_destroy(bad));
    BAD(TouchupDocument, "document", touchup_document_get_bytes(bad, OUT, 9, OUT));
    BAD_LIST("out_bytes", touchup_document_get_bytes(document, list, capacity, count));
    BAD(TouchupDocument, "document", touchup_document_get_rasterized(bad, OUT, 9, OUT));
    BAD_LIST("out_parts", touchup_document_get_rasterized(document, list, capacity, count));
    BAD(TouchupDocument, "document", touchup_document_save(bad, "unwritten"));
    NULL_POINTER("file_name", touchup_document_save(document, NULL));
    REFUSED(IO, "absent/file", touchup_document_save(document, "absent/file"));

    pages();
    walks();
    OK(touchup_document_destroy(document));
    OK(touchup_scene_destroy(blurred));
}
