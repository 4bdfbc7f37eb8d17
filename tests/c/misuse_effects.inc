// Part of misuse.c: paints, meshes, filters and what layers and chunks do with them.

static TouchupPaint stale_TouchupPaint, paint;
static TouchupFilter stale_TouchupFilter, filter;

static const TouchupStop stops[] = {{0, {1, 0, 0, 1}}, {1, {0, 0, 1, 1}}};

// A function that takes a gradient's shape, and then what all gradients take.
#define BAD_GRADIENT(function, ...)                                                                                 \
    do {                                                                                                            \
        const TouchupStop backwards[] = {stops[1], stops[0]}, too_bright = {0, bright_color}, nowhere = {NAN, red}; \
        NULL_POINTER("stops", function(__VA_ARGS__, NULL, 2, NULL, OUT));                                           \
        INVALID("stops", function(__VA_ARGS__, stops, 0, NULL, OUT));                                               \
        TOO_MANY("stops", function(__VA_ARGS__, stops, SIZE_MAX, NULL, OUT));                                       \
        INVALID("stops[1]", function(__VA_ARGS__, backwards, 2, NULL, OUT));                                        \
        INVALID("stops[0]", function(__VA_ARGS__, &too_bright, 1, NULL, OUT));                                      \
        INVALID("stops[0]", function(__VA_ARGS__, &nowhere, 1, NULL, OUT));                                         \
        NULL_POINTER("out_paint", function(__VA_ARGS__, stops, 2, NULL, NULL));                                     \
        BAD_SIZE(TouchupGradientOptions, function(__VA_ARGS__, stops, 2, &with, OUT));                              \
        WITH(TouchupGradientOptions, TOUCHUP_GRADIENT_OPTIONS_INIT, with.extend = 4,                                \
             INVALID("options.extend", function(__VA_ARGS__, stops, 2, &with, OUT)));                               \
        WITH(TouchupGradientOptions, TOUCHUP_GRADIENT_OPTIONS_INIT, with.transform = nan_transform,                 \
             INVALID("transform", function(__VA_ARGS__, stops, 2, &with, OUT)));                                    \
    } while (0)

// A call that takes `with` as its TouchupTilingOptions.
#define BAD_TILING(call)                                                                                \
    do {                                                                                                \
        const TouchupTilingOptions tiling = TOUCHUP_TILING_OPTIONS_INIT;                                \
        BAD_SIZE(TouchupTilingOptions, call);                                                           \
        WITH(TouchupTilingOptions, tiling, with.extend_x = 4, INVALID("options.extend_x", call));       \
        WITH(TouchupTilingOptions, tiling, with.extend_y = 4, INVALID("options.extend_y", call));       \
        WITH(TouchupTilingOptions, tiling, with.sampling = 4, INVALID("options.sampling", call));       \
        WITH(TouchupTilingOptions, tiling, with.reserved = 1, INVALID("options.reserved", call));       \
        WITH(TouchupTilingOptions, tiling, with.transform = nan_transform, INVALID("transform", call)); \
    } while (0)

// A draw that takes `color`, and `with` as options that have a paint.
#define BAD_BRUSH(type, initialiser, call)                                  \
    do {                                                                    \
        type with = initialiser;                                            \
        TouchupColor color = red;                                           \
        BAD_OPTIONAL_FIELD(TouchupPaint, paint, call);                      \
        with.paint = paint, color = bright_color, INVALID("color", call);   \
        color = red, with.blend = NO_BLEND, INVALID("options.blend", call); \
    } while (0)

// A call whose options `with` have a handle in `field`.
#define BAD_OPTIONAL_FIELD(type, field, call)                                      \
    do {                                                                           \
        with.field = stale_##type, REFUSED(STALE_HANDLE, "options." #field, call); \
        with.field.id = font.id, REFUSED(WRONG_KIND, "options." #field, call);     \
        with.field.id = 0;                                                         \
    } while (0)

static void paints(void) {
    const TouchupColorSpace usual = {0, 0, 0}, unknown = {0, 3, 0}, glaring = {0, 0, 10001};
    INVALID("components", touchup_color_convert(nan_color, usual, OUT));
    INVALID("space.primaries", touchup_color_convert(red, unknown, OUT));
    INVALID("white_nits", touchup_color_convert(red, glaring, OUT));
    NULL_POINTER("out_color", touchup_color_convert(red, usual, NULL));
    NULL_POINTER("css", touchup_color_parse(NULL, 3, OUT));
    NULL_POINTER("out_color", touchup_color_parse("red", 3, NULL));
    INVALID("css", touchup_color_parse("redd", TOUCHUP_NUL_TERMINATED, OUT));
    BAD_GRADIENT(touchup_paint_create_linear_gradient, points[0], points[1]);
    BAD_GRADIENT(touchup_paint_create_radial_gradient, points[0], 0, points[0], 9);
    BAD_GRADIENT(touchup_paint_create_sweep_gradient, points[0], 0, 1);
    INVALID("end", touchup_paint_create_linear_gradient(points[0], nan_points[2], stops, 2, NULL, OUT));
    INVALID("start_radius", touchup_paint_create_radial_gradient(points[0], -1, points[0], 9, stops, 2, NULL, OUT));
    INVALID("end_angle", touchup_paint_create_sweep_gradient(points[0], 0, NAN, stops, 2, NULL, OUT));

    BAD(TouchupImage, "image", touchup_paint_create_image(bad, NULL, OUT));
    BAD_TILING(touchup_paint_create_image(image, &with, OUT));
    NULL_POINTER("out_paint", touchup_paint_create_image(image, NULL, NULL));
    const TouchupRect corner = {0, 0, 1, 1},
                      outside[] = {
                          {1, 0, 3, 2}, {-1, 0, 1, 2}, {1, 1, 1, 2}, {2, 0, 0, 2}, {INT32_MIN, 0, INT32_MAX, 2}};
    BAD(TouchupImage, "image", touchup_paint_create_image_part(bad, corner, NULL, OUT));
    for (size_t i = 0; i < COUNT(outside); i++)
        INVALID("part", touchup_paint_create_image_part(image, outside[i], NULL, OUT));
    BAD_TILING(touchup_paint_create_image_part(image, corner, &with, OUT));
    NULL_POINTER("out_paint", touchup_paint_create_image_part(image, corner, NULL, NULL));
    BAD(TouchupScene, "scene", touchup_paint_create_pattern(bad, box, NULL, OUT));
    BAD_TILING(touchup_paint_create_pattern(square, box, &with, OUT));
    INVALID("tile", touchup_paint_create_pattern(square, nan_box, NULL, OUT));
    INVALID("tile", touchup_paint_create_pattern(square, TOUCHUP_BOUNDS(0, 0, 0, 9), NULL, OUT));

    BAD(TouchupPaint, "paint", touchup_paint_create_variant(bad, identity, 1, OUT));
    INVALID("transform", touchup_paint_create_variant(paint, nan_transform, 1, OUT));
    INVALID("opacity", touchup_paint_create_variant(paint, identity, 2, OUT));
    BAD(TouchupPaint, "paint", touchup_paint_destroy(bad));

    BAD_BRUSH(TouchupFillOptions, TOUCHUP_FILL_OPTIONS_INIT, touchup_scene_fill_rect(scene, box, color, &with));
    BAD_BRUSH(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT,
              touchup_scene_stroke_rect(scene, box, color, 1, &with));
    BAD_BRUSH(TouchupTextOptions, TOUCHUP_TEXT_OPTIONS_INIT,
              touchup_scene_draw_text(scene, font, 9, "a", 1, points[2], color, &with));
    BAD_BRUSH(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT,
              touchup_scene_stroke_text(scene, font, 9, "a", 1, points[2], color, 1, &with));
}

static void meshes(void) {
    const uint32_t indices[] = {0, 1, 2, 2, 2, 2, 3};
    const TouchupColor colors[] = {red, red, nan_color};
    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    mesh.vertex_count = 3, mesh.positions = points, mesh.position_type = TOUCHUP_POSITION_TYPE_DOUBLE;
    mesh.indices = indices, mesh.index_count = 3;
    BAD(TouchupScene, "scene", touchup_scene_draw_mesh(bad, &mesh, NULL));
    NULL_POINTER("mesh", touchup_scene_draw_mesh(scene, NULL, NULL));
    BAD_SIZE(TouchupMesh, touchup_scene_draw_mesh(scene, &with, NULL));
    BAD_SIZE(TouchupMeshOptions, touchup_scene_draw_mesh(scene, &mesh, &with));
    NULL_POINTER("mesh", touchup_path_create_mesh(NULL, OUT));
    NULL_POINTER("out_path", touchup_path_create_mesh(&mesh, NULL));
    BAD_SIZE(TouchupMesh, touchup_path_create_mesh(&with, OUT));
#define BAD_MESH(change, status, argument)                                        \
    WITH(TouchupMesh, mesh, change,                                               \
         (REFUSED(status, argument, touchup_scene_draw_mesh(scene, &with, NULL)), \
          REFUSED(status, argument, touchup_path_create_mesh(&with, OUT))))
    BAD_MESH(with.positions = NULL, NULL_POINTER, "mesh.positions");
    BAD_MESH(with.positions = nan_points, INVALID_ARGUMENT, "vertices[1]");
    BAD_MESH((with.positions = nan_points, with.indices = indices + 3), INVALID_ARGUMENT, "count from 2");
    BAD_MESH(with.position_stride = 8, INVALID_ARGUMENT, "mesh.positions");
    BAD_MESH(with.position_stride = SIZE_MAX, LIMIT_EXCEEDED, "mesh.positions");
    BAD_MESH(with.vertex_count = SIZE_MAX, LIMIT_EXCEEDED, "mesh.positions");
    BAD_MESH(with.indices = NULL, NULL_POINTER, "mesh.indices");
    BAD_MESH(with.indices = indices + 4, INVALID_ARGUMENT, "mesh.indices[2] is 3");
    BAD_MESH(with.index_count = 4, INVALID_ARGUMENT, "indices has 4");
    BAD_MESH(with.index_count = SIZE_MAX, LIMIT_EXCEEDED, "mesh.indices");
    BAD_MESH((with.colors = colors, with.color_type = TOUCHUP_COLOR_TYPE_FLOAT), INVALID_ARGUMENT, "vertices[2]");
    BAD_MESH((with.colors = colors, with.color_stride = 3), INVALID_ARGUMENT, "mesh.colors");
    BAD_MESH(with.color = bright_color, INVALID_ARGUMENT, "color");
    BAD_MESH(with.position_type = 2, INVALID_ARGUMENT, "mesh.position_type");
    BAD_MESH(with.color_type = 3, INVALID_ARGUMENT, "mesh.color_type");
    BAD_MESH(with.index_type = 2, INVALID_ARGUMENT, "mesh.index_type");
    BAD_MESH(with.reserved = 1, INVALID_ARGUMENT, "mesh.reserved");
#undef BAD_MESH

    const float uvs[3][2] = {{0}};
    TouchupMesh textured = mesh;
    textured.uvs = uvs;
    // An antialiased mesh is recorded in several steps, none of which may stay.
    for (uint32_t antialias = 0; antialias < 2; antialias++) {
        TouchupMeshOptions with = TOUCHUP_MESH_OPTIONS_INIT;
        with.antialias = antialias;
        BAD_OPTIONAL_FIELD(TouchupPaint, paint, touchup_scene_draw_mesh(scene, &mesh, &with));
        with.transform = nan_transform, INVALID("transform", touchup_scene_draw_mesh(scene, &mesh, &with));
        with.transform = identity, with.image = image, with.paint = paint;
        INVALID("both an image and a paint", touchup_scene_draw_mesh(scene, &textured, &with));
        with.blend = NO_BLEND, INVALID("options.blend", touchup_scene_draw_mesh(scene, &textured, &with));
    }

    TouchupMeshOptions with = TOUCHUP_MESH_OPTIONS_INIT;
    BAD_OPTIONAL_FIELD(TouchupImage, image, touchup_scene_draw_mesh(scene, &mesh, &with));
    with.image = image, NULL_POINTER("mesh.uvs", touchup_scene_draw_mesh(scene, &mesh, &with));
    with.sampling = 4, INVALID("options.sampling", touchup_scene_draw_mesh(scene, &mesh, &with));
    with.extend = 4, INVALID("options.extend", touchup_scene_draw_mesh(scene, &mesh, &with));
}

static void filters(void) {
    const float nan_matrix[20] = {NAN};
    INVALID("sigma", touchup_filter_create_blur(-1, OUT));
    NULL_POINTER("out_filter", touchup_filter_create_blur(1, NULL));
    INVALID("offset", touchup_filter_create_drop_shadow(nan_points[2], 1, red, OUT));
    INVALID("sigma", touchup_filter_create_drop_shadow(points[0], NAN, red, OUT));
    INVALID("color", touchup_filter_create_drop_shadow(points[0], 1, bright_color, OUT));
    NULL_POINTER("matrix", touchup_filter_create_color_matrix(NULL, OUT));
    INVALID("matrix", touchup_filter_create_color_matrix(nan_matrix, OUT));
    BAD(TouchupFilter, "first", touchup_filter_create_chain(bad, filter, OUT));
    BAD(TouchupFilter, "second", touchup_filter_create_chain(filter, bad, OUT));
    BAD(TouchupFilter, "filter", touchup_filter_destroy(bad));

    const TouchupFilterNode node = TOUCHUP_FILTER_NODE_INIT;
    const int32_t inputs[] = {TOUCHUP_FILTER_INPUT_SOURCE, 0};
    NULL_POINTER("nodes", touchup_filter_create_graph(NULL, 1, NULL, OUT));
    INVALID("nodes", touchup_filter_create_graph(&node, 0, NULL, OUT));
    TOO_MANY("nodes", touchup_filter_create_graph(&node, 257, NULL, OUT));
    INVALID("region", touchup_filter_create_graph(&node, 1, &nan_box, OUT));
    BAD_SIZE(TouchupFilterNode, touchup_filter_create_graph(&with, 1, NULL, OUT));
#define BAD_NODE(change, status, argument) \
    WITH(TouchupFilterNode, node, change, REFUSED(status, argument, touchup_filter_create_graph(&with, 1, NULL, OUT)))
#define MERGE(first, count) \
    (with.primitive = TOUCHUP_PRIMITIVE_MERGE, with.inputs = (first), with.input_count = (count))
    BAD_NODE(with.primitive = 99, INVALID_ARGUMENT, "nodes[0].primitive");
    BAD_NODE(with.input = 0, INVALID_ARGUMENT, "nodes[0].input");
    BAD_NODE(with.bottom = INT32_MIN, INVALID_ARGUMENT, "nodes[0].bottom");
    BAD_NODE(with.blend = NO_BLEND, INVALID_ARGUMENT, "nodes[0].blend");
    BAD_NODE(with.sigma.y = -1, INVALID_ARGUMENT, "sigma");
    BAD_NODE((with.has_region = 1, with.region = nan_box), INVALID_ARGUMENT, "region");
    BAD_NODE(with.primitive = TOUCHUP_PRIMITIVE_FLOOD, INVALID_ARGUMENT, "give the filter a region");
    BAD_NODE(MERGE(NULL, 1), NULL_POINTER, "nodes[0].inputs");
    BAD_NODE(MERGE(inputs, 2), INVALID_ARGUMENT, "nodes[0].inputs[1]");
    BAD_NODE(MERGE(inputs, SIZE_MAX), LIMIT_EXCEEDED, "nodes[0].inputs");
    BAD_NODE((with.primitive = TOUCHUP_PRIMITIVE_DILATE, with.radius.x = -1), INVALID_ARGUMENT, "radius");
    BAD_NODE((with.primitive = TOUCHUP_PRIMITIVE_DISPLACE, with.channel_x = 4), INVALID_ARGUMENT, "channel_x");
    BAD_NODE(with.primitive = TOUCHUP_PRIMITIVE_CONVOLVE, NULL_POINTER, "nodes[0].convolution");
    BAD_NODE(with.primitive = TOUCHUP_PRIMITIVE_TRANSFER, NULL_POINTER, "nodes[0].functions");
    BAD_NODE(with.primitive = TOUCHUP_PRIMITIVE_TURBULENCE, NULL_POINTER, "nodes[0].turbulence");
    BAD_NODE(with.primitive = TOUCHUP_PRIMITIVE_LIGHTING, NULL_POINTER, "nodes[0].lighting");
    TouchupConvolution convolution = TOUCHUP_CONVOLUTION_INIT;
#define CONVOLVE(change) (with.primitive = TOUCHUP_PRIMITIVE_CONVOLVE, with.convolution = &convolution, change)
    BAD_NODE(CONVOLVE(convolution.kernel = NULL), NULL_POINTER, "kernel");
    BAD_NODE(CONVOLVE(convolution.kernel = nan_matrix), INVALID_ARGUMENT, "kernel");
    BAD_NODE(CONVOLVE(convolution.rows = UINT32_MAX), LIMIT_EXCEEDED, "kernel");
#undef CONVOLVE
#undef MERGE
#undef BAD_NODE

    BAD(TouchupScene, "scene", touchup_scene_draw_box_shadow(bad, box, 1, 1, red, NULL));
    INVALID("rect", touchup_scene_draw_box_shadow(scene, nan_box, 1, 1, red, NULL));
    INVALID("radius", touchup_scene_draw_box_shadow(scene, box, -1, 1, red, NULL));
    INVALID("sigma", touchup_scene_draw_box_shadow(scene, box, 1, NAN, red, NULL));
    INVALID("color", touchup_scene_draw_box_shadow(scene, box, 1, 1, nan_color, NULL));
    BAD_SIZE(TouchupBoxShadowOptions, touchup_scene_draw_box_shadow(scene, box, 1, 1, red, &with));
    WITH(TouchupBoxShadowOptions, TOUCHUP_BOX_SHADOW_OPTIONS_INIT, with.blend = NO_BLEND,
         INVALID("options.blend", touchup_scene_draw_box_shadow(scene, box, 1, 1, red, &with)));
}

static void layers_and_chunks(void) {
    TouchupLayerOptions with = TOUCHUP_LAYER_OPTIONS_INIT;
    BAD_OPTIONAL_FIELD(TouchupScene, mask, touchup_scene_push_layer(scene, &with));
    BAD_OPTIONAL_FIELD(TouchupFilter, filter, touchup_scene_push_layer(scene, &with));
    BAD_OPTIONAL_FIELD(TouchupFilter, backdrop, touchup_scene_push_layer(scene, &with));
    with.backdrop = filter;
    with.alpha = 2, INVALID("alpha", touchup_scene_push_layer(scene, &with));
    with.blend = NO_BLEND, INVALID("options.blend", touchup_scene_push_layer(scene, &with));
    with.mask_mode = 2, INVALID("options.mask_mode", touchup_scene_push_layer(scene, &with));
    with.reserved = 1, INVALID("options.reserved", touchup_scene_push_layer(scene, &with));

    const TouchupProjection flat = {{1, 0, 0, 0, 1, 0, 0, 0, 1}}, nan_projection = {{NAN}};
    BAD(TouchupScene, "scene", touchup_scene_draw_scene_projected(bad, scene, flat));
    BAD(TouchupScene, "source", touchup_scene_draw_scene_projected(scene, bad, flat));
    INVALID("projection", touchup_scene_draw_scene_projected(scene, scene, nan_projection));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_projection(bad, flat));
    INVALID("projection", touchup_chunk_set_projection(chunk, nan_projection));

    BAD(TouchupChunk, "chunk", touchup_chunk_set_blend(bad, TOUCHUP_BLEND_MODE_MULTIPLY));
    INVALID("blend", touchup_chunk_set_blend(chunk, NO_BLEND));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_filter(bad, filter));
    BAD_OPTIONAL(TouchupFilter, "filter", touchup_chunk_set_filter(chunk, bad));
    BAD(TouchupChunk, "chunk", touchup_chunk_get_filter(bad, OUT));
    NULL_POINTER("out_filter", touchup_chunk_get_filter(chunk, NULL));
}

static void misuse_effects(void) {
    const TouchupImageData data = two_by_two();
    for (int round = 0; round < 2; round++) {
        OK(touchup_image_create(2, 2, &data, &image));
        OK(touchup_paint_create_image(image, NULL, &paint));
        OK(touchup_filter_create_blur(2, &filter));
        if (round == 1) paints(), meshes(), filters(), layers_and_chunks();
        OK(touchup_image_destroy(stale_TouchupImage = image));
        OK(touchup_paint_destroy(stale_TouchupPaint = paint));
        OK(touchup_filter_destroy(stale_TouchupFilter = filter));
    }
}
