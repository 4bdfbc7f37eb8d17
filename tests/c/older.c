// A program built with an older header has shorter structs. Each is passed at every size that it could have had, in
// memory of just that size, so that the sanitizer sees any access past it.

#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "initialisers.h"

#define END_OF(type, field) (offsetof(type, field) + sizeof((type *)0)->field)

// Runs the statements with `older` as each shorter copy of `whole` that still has `last_needed`.
#define FOR_EACH_OLDER(type, whole, last_needed, ...)                                          \
    for (size_t size = sizeof(type); size >= END_OF(type, last_needed); size -= sizeof size) { \
        type *const older = shortened(&(whole), size);                                         \
        __VA_ARGS__;                                                                           \
        free(older);                                                                           \
    }

// For structs in which every field has a default.
#define FOR_EACH_DEFAULT(type, initialiser, ...)          \
    {                                                     \
        const type defaults = initialiser;                \
        FOR_EACH_OLDER(type, defaults, size, __VA_ARGS__) \
    }

// A shorter report is the start of the whole one, as far as `last_steady`.
#define CHECK_REPORT(type, last_steady, getter, ...)                                                        \
    for (size_t size = sizeof(uint32_t); size <= sizeof(type); size += sizeof(uint32_t)) {                  \
        type whole, *const older = malloc(size);                                                            \
        OK(getter(__VA_ARGS__, &whole, sizeof whole));                                                      \
        OK(getter(__VA_ARGS__, older, size));                                                               \
        CHECK(!memcmp(older, &whole, size < END_OF(type, last_steady) ? size : END_OF(type, last_steady))); \
        free(older);                                                                                        \
    }

static const TouchupBounds SQUARE = {0, 0, 10, 10};

static void *shortened(const void *whole, size_t size) {
    return memcpy(memcpy(malloc(size), whole, size), &size, sizeof size);
}

static void shows_a_red_square(TouchupScene scene) {
    show_scene(scene);
    PIXEL(9, 9, IS_RED), PIXEL(10, 10, IS_WHITE);
}

typedef struct {
    const char *name;
    size_t offset, size;
} Field;

// Compares the bytes of the fields, and not the padding between them. `size` itself comes first.
static void check_defaults(const char *type, const void *written, const void *expected, size_t size,
                           const Field *fields, size_t count) {
    CHECK(!memcmp(written, &size, sizeof size));
    for (const Field *field = fields + 1; field < fields + count && field->offset < size; field++) {
        const size_t length = field->offset + field->size <= size ? field->size : size - field->offset;
        if (memcmp((const char *)written + field->offset, (const char *)expected + field->offset, length))
            fail(__FILE__, __LINE__, "the function and the macro differ in %s.%s", type, field->name);
    }
}

#define FIELD(type, field) {#field, offsetof(type, field), sizeof((type *)0)->field},
#define WRITES_DEFAULTS(type, macro, function, fields)                  \
    for (size_t size = sizeof(type); size > 0; size -= sizeof size) {   \
        static const type expected = macro;                             \
        static const Field all[] = {fields};                            \
        type *const older = memset(malloc(size), 0xa5, size);           \
        OK(function(older, size));                                      \
        check_defaults(#type, older, &expected, size, all, COUNT(all)); \
        free(older);                                                    \
    }

static void initialisers(void) {
    FOR_EACH_INITIALISER(WRITES_DEFAULTS)
}

static void drawing(void) {
    TouchupScene scene;
    TouchupPath square;
    TouchupPaint paint;
    OK(touchup_scene_create(&scene));
    OK(touchup_path_create_rect(SQUARE, &square));
    FOR_EACH_DEFAULT(TouchupFillOptions, TOUCHUP_FILL_OPTIONS_INIT,
                     OK(touchup_scene_fill_path(scene, square, RED, older)), shows_a_red_square(scene));
    FOR_EACH_DEFAULT(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT,
                     OK(touchup_scene_stroke_svg_path(scene, "M0 5 H10", RED, 10, older)), shows_a_red_square(scene));
    FOR_EACH_DEFAULT(TouchupLayerOptions, TOUCHUP_LAYER_OPTIONS_INIT, OK(touchup_scene_push_layer(scene, older)),
                     OK(touchup_scene_fill_path(scene, square, RED, NULL)), shows_a_red_square(scene));

    const TouchupPoint corners[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}};
    TouchupPathData data = TOUCHUP_PATH_DATA_INIT;
    data.points = corners;
    data.point_count = COUNT(corners);
    FOR_EACH_OLDER(TouchupPathData, data, point_count, OK(touchup_scene_fill(scene, older, RED, NULL)),
                   shows_a_red_square(scene));

    const TouchupStop stops[] = {{0, {1, 0, 0, 1}}, {1, {1, 0, 0, 1}}};
    FOR_EACH_DEFAULT(TouchupGradientOptions, TOUCHUP_GRADIENT_OPTIONS_INIT,
                     OK(touchup_paint_create_linear_gradient(corners[0], corners[1], stops, 2, older, &paint)),
                     OK(touchup_paint_destroy(paint)));
    FOR_EACH_DEFAULT(TouchupTextOptions, TOUCHUP_TEXT_OPTIONS_INIT,
                     OK(touchup_scene_draw_text(scene, font, 60, "\u2588", 3, TOUCHUP_POINT(0, 40), RED, older)),
                     show_scene(scene), PIXEL(9, 9, IS_RED));
    CHECK_REPORT(TouchupFontInfo, contrast, touchup_font_get_info, font);
    CHECK_REPORT(TouchupPathInfo, bounds, touchup_path_get_info, square);

    TouchupDocument document;
    OK(touchup_scene_fill_path(scene, square, RED, NULL));
    FOR_EACH_DEFAULT(TouchupDocumentOptions, TOUCHUP_DOCUMENT_OPTIONS_INIT,
                     OK(touchup_document_create_pdf(&scene, 1, older, &document)),
                     OK(touchup_document_destroy(document)));
    OK(touchup_path_destroy(square));
    OK(touchup_scene_destroy(scene));
}

// A missing `tint` is white, and not the zeros that would hide the image.
static void images_meshes_and_shadows(void) {
    TouchupScene scene;
    TouchupImage image;
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = "\xff\0\0\xff", data.length = 4;
    OK(touchup_scene_create(&scene));
    OK(touchup_image_create(1, 1, &data, &image));
    FOR_EACH_DEFAULT(TouchupImageOptions, TOUCHUP_IMAGE_OPTIONS_INIT,
                     OK(touchup_scene_draw_image(scene, image, SQUARE, older)), shows_a_red_square(scene));
    FOR_EACH_DEFAULT(TouchupBoxShadowOptions, TOUCHUP_BOX_SHADOW_OPTIONS_INIT,
                     OK(touchup_scene_draw_box_shadow(scene, SQUARE, 0, 0, RED, older)), shows_a_red_square(scene));

    const float corners[][2] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    mesh.positions = corners, mesh.vertex_count = COUNT(corners), mesh.color = RED;
    mesh.indices = indices, mesh.index_count = COUNT(indices);
    FOR_EACH_DEFAULT(TouchupMeshOptions, TOUCHUP_MESH_OPTIONS_INIT, OK(touchup_scene_draw_mesh(scene, &mesh, older)),
                     shows_a_red_square(scene));
    OK(touchup_image_destroy(image));
    OK(touchup_scene_destroy(scene));
}

// Older structs have no edges, and older edges are black and 1 wide.
static void batches_and_edges(void) {
    TouchupScene scene;
    TouchupPath square;
    OK(touchup_scene_create(&scene));
    OK(touchup_path_create_rect(SQUARE, &square));
    TouchupInstances one = TOUCHUP_INSTANCES_INIT;
    one.count = 1, one.color = RED;
    FOR_EACH_OLDER(TouchupInstances, one, color, OK(touchup_scene_fill_instances(scene, square, older, NULL)),
                   shows_a_red_square(scene));

    const TouchupPoint corners[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}};
    const size_t verb_count = COUNT(corners);
    TouchupPathData data = TOUCHUP_PATH_DATA_INIT;
    data.points = corners, data.point_count = COUNT(corners);
    TouchupBatch batch = TOUCHUP_BATCH_INIT;
    batch.count = 1, batch.verb_counts = &verb_count, batch.color = RED;
    FOR_EACH_OLDER(TouchupBatch, batch, color, OK(touchup_scene_fill_batch(scene, &data, older, NULL)),
                   shows_a_red_square(scene));

    const TouchupPoint between_pixels = {0.5, 0.5};
    one.positions = &between_pixels;
    FOR_EACH_DEFAULT(TouchupEdges, TOUCHUP_EDGES_INIT, one.edges = older,
                     OK(touchup_scene_fill_instances(scene, square, &one, NULL)), show_scene(scene),
                     PIXEL(9, 5, IS_RED), PIXEL(10, 5, IS_BLACK), PIXEL(11, 5, IS_WHITE));
    OK(touchup_path_destroy(square));
    OK(touchup_scene_destroy(scene));
}

static void color_transforms(void) {
    const float inverting[] = {1, 1, 1, 0, 0, 0};
    TouchupColorTransform transform = TOUCHUP_COLOR_TRANSFORM_INIT;
    transform.before = inverting, transform.before_count = 2;
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupTarget target;
    OK(touchup_canvas_get_target(canvas, &target));
    FOR_EACH_OLDER(TouchupColorTransform, transform, before_count, OK(touchup_target_set_color_transform(target, NULL)),
                   OK(touchup_target_set_color_transform(target, older)), show_canvas(canvas, NO_FRAME),
                   PIXEL(5, 5, IS_BLACK));
    OK(touchup_canvas_destroy(canvas));
}

static void rendering(void) {
    TouchupScene scene = new_rect_scene(SQUARE, RED);
    TouchupRenderer other;
    TouchupCanvas canvas = new_canvas(renderer), brief;
    TouchupTarget target;
    TouchupChunk chunk;
    TouchupFrame frame;
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = TOUCHUP_BACKEND_CPU;
    OK(touchup_frame_create(&frame));
    FOR_EACH_OLDER(TouchupRendererOptions, options, backend,
                   OK(touchup_renderer_create(TOUCHUP_VERSION, older, &other)), OK(touchup_renderer_destroy(other)));
    FOR_EACH_DEFAULT(TouchupCanvasOptions, TOUCHUP_CANVAS_OPTIONS_INIT,
                     OK(touchup_canvas_create(renderer, 9, 9, older, &brief)), OK(touchup_canvas_destroy(brief)));
    FOR_EACH_DEFAULT(TouchupTargetOptions, TOUCHUP_TARGET_OPTIONS_INIT,
                     OK(touchup_target_create(renderer, 9, 9, older, &target)), OK(touchup_target_destroy(target)));
    FOR_EACH_DEFAULT(TouchupChunkOptions, TOUCHUP_CHUNK_OPTIONS_INIT,
                     OK(touchup_canvas_add(canvas, scene, older, &chunk)));
    FOR_EACH_DEFAULT(TouchupRenderOptions, TOUCHUP_RENDER_OPTIONS_INIT,
                     OK(touchup_canvas_render(canvas, OWN_TARGET, older, frame)));
    show_canvas(canvas, NO_FRAME);
    PIXEL(9, 9, IS_RED), PIXEL(10, 10, IS_WHITE);

    CHECK_REPORT(TouchupRendererInfo, threads, touchup_renderer_get_info, renderer);
    CHECK_REPORT(TouchupCanvasInfo, view, touchup_canvas_get_info, canvas);
    CHECK_REPORT(TouchupChunkInfo, snapped, touchup_chunk_get_info, chunk);
    CHECK_REPORT(TouchupFrameInfo, presented, touchup_frame_get_info, frame);
    CHECK_REPORT(TouchupFrameMetrics, pending_frame_submissions, touchup_frame_get_metrics, frame);
    OK(touchup_frame_destroy(frame));
    OK(touchup_canvas_destroy(canvas));
    OK(touchup_scene_destroy(scene));
}

void run_tests(void) {
    initialisers();
    drawing();
    images_meshes_and_shadows();
    batches_and_edges();
    color_transforms();
    rendering();
}
