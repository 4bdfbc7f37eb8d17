// Images, paints, meshes, layers and filters, as hosts hand them over.

#include <string.h>

#include "harness.h"

static TouchupScene scene;

static TouchupImage new_red_and_blue(void) {
    // BGRA, with a padded row.
    const uint8_t rows[] = {0, 0, 255, 255, 9, 9, 9, 9, 255, 0, 0, 255};
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = rows, data.length = sizeof rows, data.stride = 8, data.format = TOUCHUP_PIXEL_FORMAT_BGRA8;
    TouchupImage image;
    OK(touchup_image_create(1, 2, &data, &image));
    return image;
}

static void the_colour_tints_a_paint(void) {
    const TouchupStop stops[] = {{0, BLACK}, {1, WHITE}};
    TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
    OK(touchup_paint_create_linear_gradient(TOUCHUP_POINT(0.5, 0), TOUCHUP_POINT(51.5, 0), stops, 2, NULL,
                                            &options.paint));
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, 60, 10), WHITE, &options));
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 10, 60, 20), RED, &options));
    OK(touchup_paint_destroy(options.paint));
    show_scene(scene);
    PIXEL_NEAR(10, 5, 0x323232ffu, 1), PIXEL_NEAR(10, 15, 0x320000ffu, 1), PIXEL(55, 15, IS_RED);
}

static void options_from_before_paints_still_antialias(void) {
    TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
    options.antialias = 0;
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, 10.75, 10), BLACK, &options));
    options.size = offsetof(TouchupFillOptions, paint);
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 10, 10.75, 20), BLACK, &options));
    show_scene(scene);
    PIXEL(10, 5, IS_BLACK), PIXEL_NEAR(10, 15, 0x404040ffu, 1);
}

static void a_draw_list_like_dear_imguis_is_read_in_place(void) {
    typedef struct {
        float pos[2], uv[2];
        uint8_t col[4];
    } Vertex;
    const uint16_t indices[] = {1, 2, 3, 1, 3, 4};
    Vertex vertices[5] = {{{0}, {0}, {0}},
                          {{10, 10}, {0, 0}, {0}},
                          {{30, 10}, {1, 0}, {0}},
                          {{30, 30}, {1, 1}, {0}},
                          {{10, 30}, {0, 1}, {0}}};
    for (size_t i = 1; i < COUNT(vertices); i++) memcpy(vertices[i].col, "\xff\xff\xff\x80", 4);
    // No index reaches this one, so its NaNs are never read.
    memset(vertices, 0xff, sizeof *vertices);

    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    mesh.vertex_count = COUNT(vertices);
    mesh.positions = vertices->pos, mesh.uvs = vertices->uv, mesh.colors = vertices->col;
    mesh.position_stride = mesh.uv_stride = mesh.color_stride = sizeof(Vertex);
    mesh.indices = indices, mesh.index_count = COUNT(indices), mesh.index_type = TOUCHUP_INDEX_TYPE_UINT16;
    TouchupMeshOptions options = TOUCHUP_MESH_OPTIONS_INIT;
    options.image = new_red_and_blue(), options.sampling = TOUCHUP_SAMPLING_NEAREST;
    OK(touchup_scene_draw_mesh(scene, &mesh, &options));
    OK(touchup_image_destroy(options.image));
    show_scene(scene);
    // On the diagonal, where a seam or an overlap would show.
    PIXEL_NEAR(15, 15, 0xff7f7fffu, 1), PIXEL_NEAR(25, 25, 0x7f7fffffu, 1), PIXEL(30, 25, IS_WHITE);
}

static void premultiplied_vertices_like_rmluis_fade_without_darkening(void) {
    typedef struct {
        float position[2];
        uint8_t colour[4];
        float tex_coord[2];
    } Vertex;
    const Vertex vertices[] = {
        {{0.5f, 0}, {255, 0, 0, 255}, {0}}, {{40.5f, 0}, {0}, {0}}, {{0.5f, 40}, {255, 0, 0, 255}, {0}}};
    const int indices[] = {0, 1, 2};
    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    mesh.vertex_count = 3, mesh.positions = vertices->position, mesh.colors = vertices->colour;
    mesh.position_stride = mesh.color_stride = sizeof(Vertex);
    mesh.color_type = TOUCHUP_COLOR_TYPE_RGBA8_PREMULTIPLIED;
    mesh.indices = indices, mesh.index_count = 3;
    OK(touchup_scene_draw_mesh(scene, &mesh, NULL));
    show_scene(scene);
    PIXEL(0, 5, IS_RED), PIXEL_NEAR(20, 5, 0xff8080ffu, 1);
}

static void a_graph_reads_earlier_nodes(void) {
    TouchupFilterNode nodes[] = {TOUCHUP_FILTER_NODE_INIT, TOUCHUP_FILTER_NODE_INIT, TOUCHUP_FILTER_NODE_INIT,
                                 TOUCHUP_FILTER_NODE_INIT};
    const int32_t stack[] = {TOUCHUP_FILTER_INPUT_PREVIOUS, TOUCHUP_FILTER_INPUT_SOURCE};
    nodes[0].primitive = TOUCHUP_PRIMITIVE_OFFSET, nodes[0].offset = TOUCHUP_POINT(10, 0);
    nodes[1].primitive = TOUCHUP_PRIMITIVE_FLOOD, nodes[1].color = BLUE;
    nodes[2].primitive = TOUCHUP_PRIMITIVE_BLEND, nodes[2].bottom = 0, nodes[2].blend = TOUCHUP_BLEND_MODE_SOURCE_IN;
    nodes[3].primitive = TOUCHUP_PRIMITIVE_MERGE, nodes[3].inputs = stack, nodes[3].input_count = 2;
    const TouchupBounds region = {0, 0, 25, 50};
    TouchupLayerOptions layer = TOUCHUP_LAYER_OPTIONS_INIT;
    OK(touchup_filter_create_graph(nodes, COUNT(nodes), &region, &layer.filter));
    OK(touchup_scene_push_layer(scene, &layer));
    OK(touchup_filter_destroy(layer.filter));
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, 20, 20), RED, NULL));
    show_scene(scene);
    PIXEL(19, 5, IS_RED), PIXEL(20, 5, IS_BLUE), PIXEL(24, 5, IS_BLUE), PIXEL(25, 5, IS_WHITE), PIXEL(22, 20, IS_WHITE);
}

static void a_scene_can_be_its_own_mask(void) {
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, 20, 20), RED, NULL));
    TouchupLayerOptions layer = TOUCHUP_LAYER_OPTIONS_INIT;
    layer.mask = scene;
    OK(touchup_scene_push_layer(scene, &layer));
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(10, 0, 40, 20), BLUE, NULL));
    show_scene(scene);
    PIXEL(5, 5, IS_RED), PIXEL(15, 5, IS_BLUE), PIXEL(25, 5, IS_WHITE);
}

void run_tests(void) {
    OK(touchup_scene_create(&scene));
    the_colour_tints_a_paint();
    options_from_before_paints_still_antialias();
    a_draw_list_like_dear_imguis_is_read_in_place();
    premultiplied_vertices_like_rmluis_fade_without_darkening();
    a_graph_reads_earlier_nodes();
    a_scene_can_be_its_own_mask();
    OK(touchup_scene_destroy(scene));
}
