// Options that were zeroed instead of initialised are refused. Zeros that are meant are not.

#include <string.h>

#include "harness.h"

// Calls with `with` as a struct of which only `size` is set, to its first `bytes`.
#define ZEROED_UP_TO(type, bytes, initialiser, call)                                                 \
    do {                                                                                             \
        type with;                                                                                   \
        memset(&with, 0, sizeof with);                                                               \
        with.size = bytes;                                                                           \
        CHECK((call) == TOUCHUP_STATUS_INVALID_ARGUMENT && strstr(touchup_last_error(), "zeroed") && \
              strstr(touchup_last_error(), initialiser));                                            \
    } while (0)

#define ZEROED(type, initialiser, call) ZEROED_UP_TO(type, sizeof(type), #initialiser, call)

static const TouchupBounds SQUARE = {0, 0, 10, 10};
static const TouchupPoint CORNERS[] = {{0, 0}, {10, 0}, {0, 10}};

static TouchupScene scene;
static TouchupCanvas canvas;

static void zeroed_draws(void) {
    ZEROED(TouchupFillOptions, TOUCHUP_FILL_OPTIONS_INIT, touchup_scene_fill_rect(scene, SQUARE, RED, &with));
    ZEROED(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT,
           touchup_scene_stroke_svg_path(scene, "M0 5 H10", RED, 2, &with));
    ZEROED(TouchupLayerOptions, TOUCHUP_LAYER_OPTIONS_INIT, touchup_scene_push_layer(scene, &with));
    ZEROED(TouchupTextOptions, TOUCHUP_TEXT_OPTIONS_INIT,
           touchup_scene_draw_text(scene, font, 12, "a", 1, CORNERS[2], RED, &with));
    ZEROED(TouchupBoxShadowOptions, TOUCHUP_BOX_SHADOW_OPTIONS_INIT,
           touchup_scene_draw_box_shadow(scene, SQUARE, 1, 1, RED, &with));

    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    ZEROED(TouchupMeshOptions, TOUCHUP_MESH_OPTIONS_INIT, touchup_scene_draw_mesh(scene, &mesh, &with));
    ZEROED_UP_TO(TouchupMeshOptions, offsetof(TouchupMeshOptions, paint), "TOUCHUP_MESH_OPTIONS_INIT",
                 touchup_scene_draw_mesh(scene, &mesh, &with));

    // An older, shorter struct, and one with only the fields that a program cared for.
    ZEROED_UP_TO(TouchupFillOptions, offsetof(TouchupFillOptions, paint), "TOUCHUP_FILL_OPTIONS_INIT",
                 touchup_scene_fill_rect(scene, SQUARE, RED, &with));
    const TouchupFillOptions even_odd = {.size = sizeof even_odd, .rule = TOUCHUP_FILL_RULE_EVEN_ODD};
    CHECK(touchup_scene_fill_rect(scene, SQUARE, RED, &even_odd) == TOUCHUP_STATUS_INVALID_ARGUMENT);
    const TouchupBoxShadowOptions glow = {.size = sizeof glow, .blend = TOUCHUP_BLEND_MODE_PLUS};
    CHECK(touchup_scene_draw_box_shadow(scene, SQUARE, 1, 1, RED, &glow) == TOUCHUP_STATUS_INVALID_ARGUMENT);
}

static void zeroed_strokes(void) {
    TouchupPath path, outline;
    OK(touchup_path_create_rect(SQUARE, &path));
    ZEROED(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT, touchup_path_create_stroked(path, 2, &with, 0, &outline));
    TouchupEdges edges = TOUCHUP_EDGES_INIT;
    TouchupInstances one = TOUCHUP_INSTANCES_INIT;
    one.count = 1, one.edges = &edges;
    ZEROED(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT,
           (edges.options = &with, touchup_scene_fill_instances(scene, path, &one, NULL)));
    OK(touchup_path_destroy(path));
}

static void zeroed_paints(void) {
    TouchupImage image;
    TouchupPaint paint;
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = picture;
    data.length = sizeof picture;
    OK(touchup_image_create(WIDTH, HEIGHT, &data, &image));
    ZEROED(TouchupImageOptions, TOUCHUP_IMAGE_OPTIONS_INIT, touchup_scene_draw_image(scene, image, SQUARE, &with));
    ZEROED_UP_TO(TouchupImageOptions, offsetof(TouchupImageOptions, source), "TOUCHUP_IMAGE_OPTIONS_INIT",
                 touchup_scene_draw_image(scene, image, SQUARE, &with));
    const TouchupInsets none = {0, 0, 0, 0};
    const TouchupInstances no_sprites = TOUCHUP_INSTANCES_INIT;
    ZEROED(TouchupImageOptions, TOUCHUP_IMAGE_OPTIONS_INIT,
           touchup_scene_draw_nine_slice(scene, image, SQUARE, none, none, &with));
    ZEROED(TouchupImageOptions, TOUCHUP_IMAGE_OPTIONS_INIT,
           touchup_scene_draw_sprites(scene, image, NULL, 0, &no_sprites, &with));
    ZEROED(TouchupTilingOptions, TOUCHUP_TILING_OPTIONS_INIT, touchup_paint_create_image(image, &with, &paint));
    OK(touchup_image_destroy(image));

    const TouchupStop stops[] = {{0, {1, 0, 0, 1}}, {1, {0, 0, 1, 1}}};
    ZEROED(TouchupGradientOptions, TOUCHUP_GRADIENT_OPTIONS_INIT,
           touchup_paint_create_linear_gradient(CORNERS[0], CORNERS[1], stops, 2, &with, &paint));
}

static void zeroed_style(void) {
    TouchupFontCollection fonts;
    TouchupParagraph paragraph;
    // All of its zeros are of use: it asks for no system fonts.
    const TouchupFontCollectionOptions private_fonts = {.size = sizeof private_fonts};
    OK(touchup_font_collection_create(&private_fonts, &fonts));
    ZEROED(TouchupTextStyle, TOUCHUP_TEXT_STYLE_INIT, touchup_paragraph_create(fonts, "a", 1, &with, NULL, &paragraph));
    OK(touchup_font_collection_destroy(fonts));
}

static void zeroed_canvas_options(void) {
    TouchupChunk chunk;
    TouchupView view;
    TouchupPath path;
    ZEROED(TouchupChunkOptions, TOUCHUP_CHUNK_OPTIONS_INIT, touchup_canvas_add(canvas, scene, &with, &chunk));
    ZEROED(TouchupViewOptions, TOUCHUP_VIEW_OPTIONS_INIT, touchup_canvas_add_view(canvas, 9, 9, &with, &view));
    ZEROED(TouchupRenderOptions, TOUCHUP_RENDER_OPTIONS_INIT,
           touchup_canvas_render(canvas, OWN_TARGET, &with, NO_FRAME));
    OK(touchup_canvas_add_group(canvas, NULL, &chunk));
    OK(touchup_path_create_rect(SQUARE, &path));
    ZEROED(TouchupClipOptions, TOUCHUP_CLIP_OPTIONS_INIT, touchup_chunk_set_clip(chunk, path, &with));
    OK(touchup_path_destroy(path));
}

// As at the start of an animation that grows or fades in.
static void zeros_that_are_meant(void) {
    TouchupFillOptions vanished = TOUCHUP_FILL_OPTIONS_INIT;
    vanished.transform = TOUCHUP_TRANSFORM(0, 0, 0, 0, 0, 0);
    OK(touchup_scene_fill_rect(scene, SQUARE, RED, &vanished));

    TouchupLayerOptions unseen = TOUCHUP_LAYER_OPTIONS_INIT;
    unseen.alpha = 0;
    OK(touchup_scene_push_layer(scene, &unseen));
    unseen.size = offsetof(TouchupLayerOptions, clip);
    OK(touchup_scene_push_layer(scene, &unseen));
    OK(touchup_scene_fill_rect(scene, SQUARE, RED, NULL));
    show_scene(scene);
    PIXEL(5, 5, IS_WHITE);

    TouchupChunk chunk;
    TouchupChunkOptions shrunk = TOUCHUP_CHUNK_OPTIONS_INIT;
    shrunk.transform = TOUCHUP_SCALE(0, 0);
    OK(touchup_scene_fill_rect(scene, SQUARE, RED, NULL));
    OK(touchup_canvas_add(canvas, scene, &shrunk, &chunk));
    show_canvas(canvas, NO_FRAME);
    PIXEL(5, 5, IS_WHITE);
    OK(touchup_chunk_set_transform(chunk, TOUCHUP_SCALE(2, 1)));
    // Without a dma-buf, its `wait_fd` of 0 is no descriptor.
    const TouchupRenderOptions waiting = {.size = sizeof waiting, .wait = 1, .age = -1};
    OK(touchup_canvas_render(canvas, OWN_TARGET, &waiting, NO_FRAME));
    show_canvas(canvas, NO_FRAME);
    PIXEL(19, 9, IS_RED), PIXEL(20, 9, IS_WHITE);
}

void run_tests(void) {
    OK(touchup_scene_create(&scene));
    canvas = new_canvas(renderer);
    zeroed_draws();
    zeroed_strokes();
    zeroed_paints();
    zeroed_style();
    zeroed_canvas_options();
    zeros_that_are_meant();
    OK(touchup_canvas_destroy(canvas));
    OK(touchup_scene_destroy(scene));
}
