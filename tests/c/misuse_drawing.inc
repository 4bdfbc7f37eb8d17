// Part of misuse.c: paths, fonts and scenes.

static const TouchupPathData triangle = {sizeof triangle, NULL, 0, 0, points, 3, 0};
static const TouchupInstances copies = {.size = sizeof copies, .count = 3, .positions = points, .color = {1, 1, 1, 1}};

// A call that takes `data`.
#define BAD_PATH_DATA(call)                                                                                  \
    do {                                                                                                     \
        const uint8_t unknown[] = {TOUCHUP_VERB_MOVE, 5}, curve[] = {TOUCHUP_VERB_MOVE, TOUCHUP_VERB_CUBIC}; \
        TouchupPathData copy = triangle, *data = NULL;                                                       \
        NULL_POINTER("data", call);                                                                          \
        data = &copy;                                                                                        \
        copy.size = 0, INVALID("data.size", call);                                                           \
        copy = triangle, copy.points = NULL, NULL_POINTER("data.points", call);                              \
        copy = triangle, copy.points = nan_points, INVALID("points[1]", call);                               \
        copy = triangle, copy.point_stride = 8, INVALID("data.points", call);                                \
        copy = triangle, copy.point_stride = SIZE_MAX / 2, TOO_MANY("data.points", call);                    \
        copy = triangle, copy.point_count = SIZE_MAX / 32, TOO_MANY("data.points", call);                    \
        copy = triangle, copy.verb_count = 2, NULL_POINTER("data.verbs", call);                              \
        copy.verbs = unknown, INVALID("data.verbs", call);                                                   \
        copy.verbs = curve, INVALID("points", call);                                                         \
        copy.verb_count = SIZE_MAX, TOO_MANY("data.verbs", call);                                            \
    } while (0)

// A call that takes `svg_path`.
#define BAD_SVG_PATH(call)                                               \
    do {                                                                 \
        const char *svg_path = NULL;                                     \
        NULL_POINTER("svg_path", call);                                  \
        svg_path = "M0 0 \xff", REFUSED(INVALID_DATA, "svg_path", call); \
        svg_path = "M0 0 X1 1", INVALID("SVG path", call);               \
    } while (0)

// A call that takes `into` and `color`.
#define BAD_DRAW(call)                                \
    do {                                              \
        TouchupScene into;                            \
        TouchupColor color = red;                     \
        BAD_SCENE(call);                              \
        color = nan_color, INVALID("color", call);    \
        color = bright_color, INVALID("color", call); \
    } while (0)

// Tries each bad handle as `into`, and leaves it as `scene`.
#define BAD_SCENE(call)                                                  \
    do {                                                                 \
        into.id = 0, REFUSED(NULL_HANDLE, "scene", call);                \
        into = stale_TouchupScene, REFUSED(STALE_HANDLE, "scene", call); \
        into.id = font.id, REFUSED(WRONG_KIND, "scene", call);           \
        into = scene;                                                    \
    } while (0)

// A call that takes `into`, `color` and `options` for a fill.
#define BAD_FILL(call)                                                                     \
    do {                                                                                   \
        const TouchupFillOptions defaults = TOUCHUP_FILL_OPTIONS_INIT;                     \
        TouchupFillOptions options = defaults;                                             \
        BAD_DRAW(call);                                                                    \
        const TouchupScene into = scene;                                                   \
        const TouchupColor color = red;                                                    \
        options.size = 0, INVALID("options.size", call);                                   \
        options = defaults, options.rule = 2, INVALID("options.rule", call);               \
        options = defaults, options.blend = NO_BLEND, INVALID("options.blend", call);      \
        options = defaults, options.transform = nan_transform, INVALID("transform", call); \
    } while (0)

// A call that takes `into`, `color`, `width` and `options` for a stroke.
#define BAD_STROKE(call)                                                                   \
    do {                                                                                   \
        const TouchupStrokeOptions defaults = TOUCHUP_STROKE_OPTIONS_INIT;                 \
        TouchupStrokeOptions options = defaults;                                           \
        double width = 1;                                                                  \
        BAD_DRAW(call);                                                                    \
        const TouchupScene into = scene;                                                   \
        const TouchupColor color = red;                                                    \
        options.size = 0, INVALID("options.size", call);                                   \
        options = defaults, options.blend = NO_BLEND, INVALID("options.blend", call);      \
        options = defaults, options.cap = 3, INVALID("options.cap", call);                 \
        options = defaults, options.join = UINT32_MAX, INVALID("options.join", call);      \
        options = defaults, options.width_units = 2, INVALID("options.width_units", call); \
        options = defaults, options.reserved = 1, INVALID("options.reserved", call);       \
        options = defaults, options.miter_limit = NAN, INVALID("miter_limit", call);       \
        options = defaults, options.transform = nan_transform, INVALID("transform", call); \
        options = defaults, options.dash_count = 2, NULL_POINTER("options.dash", call);    \
        options.dash = (const double[]){1, -1}, INVALID("dash[1]", call);                  \
        options.dash_count = SIZE_MAX, TOO_MANY("options.dash", call);                     \
        options.dash_count = 1, options.dash_offset = NAN, INVALID("dash_offset", call);   \
        options = defaults, width = NAN, INVALID("width", call);                           \
        width = -1, INVALID("width", call);                                                \
    } while (0)

// A call that takes `instances`.
#define BAD_INSTANCES(call)                                                                             \
    do {                                                                                                \
        const double nan_scales[] = {1, 1, NAN};                                                        \
        TouchupInstances copy = copies, *instances = NULL;                                              \
        NULL_POINTER("instances", call);                                                                \
        instances = &copy;                                                                              \
        copy.size = 0, INVALID("instances.size", call);                                                 \
        copy = copies, copy.positions = nan_points, INVALID("instances[1]", call);                      \
        copy = copies, copy.scales = nan_scales, INVALID("instances[2]", call);                         \
        copy = copies, copy.count = 1, copy.transforms = &nan_transform, INVALID("instances[0]", call); \
        copy = copies, copy.count = 1, copy.colors = &nan_color, INVALID("instances[0]", call);         \
        copy = copies, copy.position_stride = 1, INVALID("instances.positions", call);                  \
        copy = copies, copy.position_stride = SIZE_MAX, TOO_MANY("instances.positions", call);          \
        copy = copies, copy.count = SIZE_MAX / 16 + 2, TOO_MANY("instances", call);                     \
        copy.positions = NULL, copy.count = INT32_MAX, TOO_MANY("instances", call);                     \
    } while (0)

static void paths(void) {
    BAD_PATH_DATA(touchup_path_create(data, OUT));
    NULL_POINTER("out_path", touchup_path_create(&triangle, NULL));
    BAD_SVG_PATH(touchup_path_create_svg(svg_path, OUT));
    NULL_POINTER("out_path", touchup_path_create_svg("M0 0", NULL));
    INVALID("rect", touchup_path_create_rect(nan_box, OUT));
    NULL_POINTER("out_path", touchup_path_create_rect(box, NULL));
    INVALID("rect", touchup_path_create_rounded_rect(nan_box, 1, OUT));
    INVALID("radius", touchup_path_create_rounded_rect(box, -1, OUT));
    NULL_POINTER("out_path", touchup_path_create_rounded_rect(box, 1, NULL));
    INVALID("center", touchup_path_create_ellipse(nan_points[2], 1, 1, OUT));
    INVALID("radius_x", touchup_path_create_ellipse(points[0], NAN, 1, OUT));
    INVALID("radius_y", touchup_path_create_ellipse(points[0], 1, INFINITY, OUT));
    NULL_POINTER("out_path", touchup_path_create_ellipse(points[0], 1, 1, NULL));
    const TouchupCornerRadii radii = {1, 2, 3, 4}, bad_radii = {1, 2, -3, 4};
    INVALID("rect", touchup_path_create_rounded_corners(nan_box, radii, OUT));
    INVALID("radii.bottom_right", touchup_path_create_rounded_corners(box, bad_radii, OUT));
    NULL_POINTER("out_path", touchup_path_create_rounded_corners(box, radii, NULL));
    INVALID("radius is", touchup_path_create_circle(points[0], -1, OUT));
    INVALID("radius is", touchup_scene_fill_circle(scene, points[0], -1, red, NULL));
    INVALID("radius is", touchup_scene_stroke_circle(scene, points[0], -1, red, 1, NULL));
    NULL_POINTER("out_path", touchup_path_create_circle(points[0], 1, NULL));
    INVALID("radius_y", touchup_path_create_arc(points[0], 1, -1, 0, 1, OUT));
    INVALID("start_angle", touchup_path_create_arc(points[0], 1, 1, NAN, 1, OUT));
    NULL_POINTER("out_path", touchup_path_create_arc(points[0], 1, 1, 0, 1, NULL));
    INVALID("start", touchup_path_create_corner_arc(nan_points[2], points[1], points[2], 1, OUT));
    INVALID("corner", touchup_path_create_corner_arc(points[0], nan_points[1], points[2], 1, OUT));
    INVALID("towards", touchup_path_create_corner_arc(points[0], points[1], nan_points[2], 1, OUT));
    INVALID("radius", touchup_path_create_corner_arc(points[0], points[1], points[2], -1, OUT));
    INVALID("radius", touchup_path_create_corner_arc(points[0], points[1], points[2], NAN, OUT));
    NULL_POINTER("out_path", touchup_path_create_corner_arc(points[0], points[1], points[2], 1, NULL));
    INVALID("center", touchup_path_create_pie(nan_points[2], 1, 1, 0, 1, OUT));
    INVALID("sweep_angle", touchup_path_create_pie(points[0], 1, 1, 0, INFINITY, OUT));
    NULL_POINTER("out_path", touchup_path_create_pie(points[0], 1, 1, 0, 1, NULL));
    BAD(TouchupPath, "path", touchup_path_destroy(bad));
    BAD_REPORT(touchup_path_get_info, TouchupPath, path, "out_info", TouchupPathInfo);
    BAD(TouchupPath, "path", touchup_path_get_verbs(bad, OUT, 9, OUT));
    BAD_LIST("out_verbs", touchup_path_get_verbs(path, list, capacity, count));
    BAD(TouchupPath, "path", touchup_path_get_points(bad, OUT, 9, OUT));
    BAD_LIST("out_points", touchup_path_get_points(path, list, capacity, count));
}

static void path_geometry(void) {
    BAD(TouchupPath, "path", touchup_path_create_transformed(bad, identity, OUT));
    INVALID("transform", touchup_path_create_transformed(path, nan_transform, OUT));
    INVALID("points[1]", touchup_path_create_transformed(path, TOUCHUP_SCALE(1e38, 1), OUT));
    NULL_POINTER("out_path", touchup_path_create_transformed(path, identity, NULL));

    BAD(TouchupPath, "path", touchup_path_create_stroked(bad, 1, NULL, 0, OUT));
    INVALID("width", touchup_path_create_stroked(path, -1, NULL, 0, OUT));
    INVALID("width", touchup_path_create_stroked(path, NAN, NULL, 0, OUT));
    INVALID("tolerance", touchup_path_create_stroked(path, 1, NULL, -1, OUT));
    INVALID("tolerance", touchup_path_create_stroked(path, 1, NULL, NAN, OUT));
    NULL_POINTER("out_path", touchup_path_create_stroked(path, 1, NULL, 0, NULL));
    BAD_SIZE(TouchupStrokeOptions, touchup_path_create_stroked(path, 1, &with, 0, OUT));
#define BAD_OUTLINE(change, argument)                               \
    WITH(TouchupStrokeOptions, TOUCHUP_STROKE_OPTIONS_INIT, change, \
         INVALID(argument, touchup_path_create_stroked(path, 1, &with, 0, OUT)))
    BAD_OUTLINE(with.cap = 3, "options.cap");
    BAD_OUTLINE(with.miter_limit = NAN, "miter_limit");
    BAD_OUTLINE(with.transform = nan_transform, "transform");
    BAD_OUTLINE(with.width_units = TOUCHUP_WIDTH_UNITS_PIXELS, "options.width_units");

    BAD(TouchupPath, "path", touchup_path_get_length(bad, OUT));
    NULL_POINTER("out_length", touchup_path_get_length(path, NULL));

    const double distances[] = {1, NAN};
    BAD(TouchupPath, "path", touchup_path_sample(bad, distances, 1, OUT));
    NULL_POINTER("distances", touchup_path_sample(path, NULL, 1, OUT));
    INVALID("distances[1]", touchup_path_sample(path, distances, 2, OUT));
    TOO_MANY("distances", touchup_path_sample(path, distances, SIZE_MAX, OUT));
    NULL_POINTER("out_samples", touchup_path_sample(path, distances, 1, NULL));
    TouchupPath empty;
    OK(touchup_path_create_svg("", &empty));
    INVALID("empty", touchup_path_sample(empty, distances, 1, OUT));
    OK(touchup_path_destroy(empty));
}

static void hits(void) {
    const size_t size = sizeof(TouchupHit);
    BAD(TouchupScene, "scene", touchup_scene_set_tag(bad, 1));
    BAD(TouchupScene, "scene", touchup_scene_get_tag(bad, OUT));
    NULL_POINTER("out_tag", touchup_scene_get_tag(scene, NULL));
    BAD(TouchupScene, "scene", touchup_scene_hit_test(bad, points[0], 0, OUT, size));
    INVALID("point", touchup_scene_hit_test(scene, nan_points[2], 0, OUT, size));
    NULL_POINTER("out_hit", touchup_scene_hit_test(scene, points[0], 0, NULL, size));
    BAD(TouchupCanvas, "canvas", touchup_canvas_hit_test(bad, points[0], 0, OUT, size));
    INVALID("tolerance", touchup_canvas_hit_test(canvas, points[0], -1, OUT, size));
    REFUSED(BUFFER_TOO_SMALL, "out_size", touchup_canvas_hit_test(canvas, points[0], 0, OUT, 0));
}

static void fonts(void) {
    NULL_POINTER("data", touchup_font_create(NULL, 9, 0, OUT));
    NULL_POINTER("out_font", touchup_font_create("nonsense", 8, 0, NULL));
    TOO_MANY("data", touchup_font_create("nonsense", SIZE_MAX / 4, 0, OUT));
    REFUSED(INVALID_FONT, "font", touchup_font_create("nonsense", 8, 0, OUT));
    REFUSED(INVALID_FONT, "font", touchup_font_create(NULL, 0, 0, OUT));
    NULL_POINTER("file_name", touchup_font_create_from_file(NULL, 0, OUT));
    NULL_POINTER("out_font", touchup_font_create_from_file(font_file, 0, NULL));
    REFUSED(IO, "absent.ttf", touchup_font_create_from_file("absent.ttf", 0, OUT));
    REFUSED(INVALID_FONT, "index", touchup_font_create_from_file(font_file, 7, OUT));
    BAD(TouchupFont, "font", touchup_font_destroy(bad));
    BAD_REPORT(touchup_font_get_info, TouchupFont, font, "out_info", TouchupFontInfo);

    BAD(TouchupFont, "font", touchup_font_get_metrics(bad, 12, OUT, sizeof(TouchupFontMetrics)));
    INVALID("size", touchup_font_get_metrics(font, NAN, OUT, sizeof(TouchupFontMetrics)));
    NULL_POINTER("out_metrics", touchup_font_get_metrics(font, 12, NULL, sizeof(TouchupFontMetrics)));
    REFUSED(BUFFER_TOO_SMALL, "out_size", touchup_font_get_metrics(font, 12, OUT, 0));

    BAD(TouchupFont, "font", touchup_font_measure(bad, 12, "a", 1, OUT));
    INVALID("size", touchup_font_measure(font, -1, "a", 1, OUT));
    BAD_TEXT(touchup_font_measure(font, 12, text, length, OUT));
    NULL_POINTER("out_advance", touchup_font_measure(font, 12, "a", 1, NULL));

    BAD(TouchupFont, "font", touchup_font_shape(bad, 12, "a", 1, OUT, 9, OUT, OUT));
    INVALID("size", touchup_font_shape(font, NAN, "a", 1, OUT, 9, OUT, OUT));
    BAD_TEXT(touchup_font_shape(font, 12, text, length, OUT, 9, OUT, OUT));
    BAD_LIST("out_glyphs", touchup_font_shape(font, 12, "a", 1, list, capacity, count, OUT));
}

static void scenes(void) {
    NULL_POINTER("out_scene", touchup_scene_create(NULL));
    BAD(TouchupScene, "scene", touchup_scene_clone(bad, OUT));
    NULL_POINTER("out_scene", touchup_scene_clone(scene, NULL));
    BAD(TouchupScene, "scene", touchup_scene_destroy(bad));
    BAD(TouchupScene, "scene", touchup_scene_clear(bad));
    BAD_REPORT(touchup_scene_get_info, TouchupScene, scene, "out_info", TouchupSceneInfo);

    uint8_t encoded[512];
    size_t length;
    OK(touchup_scene_encode(square, encoded, sizeof encoded, &length));
    BAD(TouchupScene, "scene", touchup_scene_encode(bad, OUT, sizeof encoded, OUT));
    BAD_LIST("out_bytes", touchup_scene_encode(square, list, capacity, count));
    NULL_POINTER("data", touchup_scene_create_from_bytes(NULL, length, OUT));
    NULL_POINTER("out_scene", touchup_scene_create_from_bytes(encoded, length, NULL));
    TOO_MANY("data", touchup_scene_create_from_bytes(encoded, SIZE_MAX, OUT));
    REFUSED(INVALID_DATA, "data", touchup_scene_create_from_bytes("nonsense", 8, OUT));
    while (length--) REFUSED(INVALID_DATA, "data", touchup_scene_create_from_bytes(encoded, length, OUT));

    const TouchupLayerOptions defaults = TOUCHUP_LAYER_OPTIONS_INIT;
    BAD(TouchupScene, "scene", touchup_scene_push_layer(bad, NULL));
    BAD_SIZE(TouchupLayerOptions, touchup_scene_push_layer(scene, &with));
    WITH(TouchupLayerOptions, defaults, with.alpha = NAN, INVALID("alpha", touchup_scene_push_layer(scene, &with)));
    WITH(TouchupLayerOptions, defaults, with.clip_rule = 2,
         INVALID("options.clip_rule", touchup_scene_push_layer(scene, &with)));
    WITH(TouchupLayerOptions, defaults, (with.clip = path, with.clip_transform = nan_transform),
         INVALID("transform", touchup_scene_push_layer(scene, &with)));
    BAD_OPTIONAL(TouchupPath, "options.clip",
                 touchup_scene_push_layer(scene, &((TouchupLayerOptions){.size = sizeof defaults, .clip = bad})));
    BAD(TouchupScene, "scene", touchup_scene_push_clip_rect(bad, box));
    INVALID("rect", touchup_scene_push_clip_rect(scene, nan_box));
    BAD(TouchupScene, "scene", touchup_scene_pop_layer(bad));
    INVALID("layer", touchup_scene_pop_layer(scene));

    BAD(TouchupScene, "scene", touchup_scene_draw_scene(bad, square, identity));
    BAD(TouchupScene, "source", touchup_scene_draw_scene(scene, bad, identity));
    INVALID("transform", touchup_scene_draw_scene(scene, square, nan_transform));
}

static void fills(void) {
    BAD_FILL(touchup_scene_fill(into, &triangle, color, &options));
    BAD_PATH_DATA(touchup_scene_fill(scene, data, red, NULL));
    BAD_FILL(touchup_scene_fill_path(into, path, color, &options));
    BAD(TouchupPath, "path", touchup_scene_fill_path(scene, bad, red, NULL));
    BAD_FILL(touchup_scene_fill_svg_path(into, "M0 0 H9 V9", color, &options));
    BAD_SVG_PATH(touchup_scene_fill_svg_path(scene, svg_path, red, NULL));
    BAD_FILL(touchup_scene_fill_rect(into, box, color, &options));
    INVALID("rect", touchup_scene_fill_rect(scene, nan_box, red, NULL));
    BAD_FILL(touchup_scene_fill_rounded_rect(into, box, 2, color, &options));
    INVALID("rect", touchup_scene_fill_rounded_rect(scene, nan_box, 2, red, NULL));
    INVALID("radius", touchup_scene_fill_rounded_rect(scene, box, NAN, red, NULL));
    BAD_FILL(touchup_scene_fill_circle(into, points[0], 2, color, &options));
    INVALID("center", touchup_scene_fill_circle(scene, nan_points[2], 2, red, NULL));
    INVALID("radius", touchup_scene_fill_circle(scene, points[0], -2, red, NULL));
}

static void strokes(void) {
    BAD_STROKE(touchup_scene_stroke(into, &triangle, color, width, &options));
    BAD_PATH_DATA(touchup_scene_stroke(scene, data, red, 1, NULL));
    BAD_STROKE(touchup_scene_stroke_path(into, path, color, width, &options));
    BAD(TouchupPath, "path", touchup_scene_stroke_path(scene, bad, red, 1, NULL));
    BAD_STROKE(touchup_scene_stroke_svg_path(into, "M0 0 H9 V9", color, width, &options));
    BAD_SVG_PATH(touchup_scene_stroke_svg_path(scene, svg_path, red, 1, NULL));
    BAD_STROKE(touchup_scene_stroke_rect(into, box, color, width, &options));
    INVALID("rect", touchup_scene_stroke_rect(scene, nan_box, red, 1, NULL));
    BAD_STROKE(touchup_scene_stroke_rounded_rect(into, box, 2, color, width, &options));
    INVALID("rect", touchup_scene_stroke_rounded_rect(scene, nan_box, 2, red, 1, NULL));
    INVALID("radius", touchup_scene_stroke_rounded_rect(scene, box, NAN, red, 1, NULL));
    BAD_STROKE(touchup_scene_stroke_circle(into, points[0], 2, color, width, &options));
    INVALID("center", touchup_scene_stroke_circle(scene, nan_points[2], 2, red, 1, NULL));
    INVALID("radius", touchup_scene_stroke_circle(scene, points[0], NAN, red, 1, NULL));
}

static const TouchupInstances *copies_in(TouchupColor color) {
    static TouchupInstances coloured;
    coloured = copies;
    coloured.color = color;
    return &coloured;
}

static void instanced(void) {
    BAD_FILL(touchup_scene_fill_instances(into, path, copies_in(color), &options));
    BAD(TouchupPath, "path", touchup_scene_fill_instances(scene, bad, &copies, NULL));
    BAD_INSTANCES(touchup_scene_fill_instances(scene, path, instances, NULL));
    BAD_STROKE(touchup_scene_stroke_instances(into, path, copies_in(color), width, &options));
    BAD(TouchupPath, "path", touchup_scene_stroke_instances(scene, bad, &copies, 1, NULL));
    BAD_INSTANCES(touchup_scene_stroke_instances(scene, path, instances, 1, NULL));
    BAD_DRAW(touchup_scene_draw_scene_instances(into, square, copies_in(color)));
    BAD(TouchupScene, "source", touchup_scene_draw_scene_instances(scene, bad, &copies));
    BAD_INSTANCES(touchup_scene_draw_scene_instances(scene, square, instances));
}

static const TouchupBatch *batch_in(TouchupColor color) {
    static const size_t verb_counts[] = {3};
    static TouchupBatch one = TOUCHUP_BATCH_INIT;
    one.count = 1, one.verb_counts = verb_counts, one.color = color;
    return &one;
}

// A call that takes `batch`, with `triangle` as its data.
#define BAD_BATCH(call)                                                                          \
    do {                                                                                         \
        const size_t too_many[] = {SIZE_MAX, 4}, mid_path[] = {2, 1};                            \
        TouchupBatch copy = *batch_in(red), *batch = NULL;                                       \
        NULL_POINTER("batch", call);                                                             \
        batch = &copy;                                                                           \
        copy.size = 0, INVALID("batch.size", call);                                              \
        copy = *batch_in(red), copy.colors = &nan_color, INVALID("batch[0]", call);              \
        copy.color_stride = 1, INVALID("batch.colors", call);                                    \
        copy = *batch_in(red), copy.reserved = 1, INVALID("batch.reserved", call);               \
        copy = *batch_in(red), copy.verb_counts = NULL, NULL_POINTER("batch.verb_counts", call); \
        copy.count = 2, copy.verb_counts = too_many, INVALID("batch.verb_counts", call);         \
        copy.verb_counts = mid_path, INVALID("batch[1]", call);                                  \
        copy.count = SIZE_MAX, TOO_MANY("batch.verb_counts", call);                              \
    } while (0)

static void batched(void) {
    BAD_FILL(touchup_scene_fill_batch(into, &triangle, batch_in(color), &options));
    BAD_PATH_DATA(touchup_scene_fill_batch(scene, data, batch_in(red), NULL));
    BAD_BATCH(touchup_scene_fill_batch(scene, &triangle, batch, NULL));
    BAD_STROKE(touchup_scene_stroke_batch(into, &triangle, batch_in(color), width, &options));
    BAD_PATH_DATA(touchup_scene_stroke_batch(scene, data, batch_in(red), 1, NULL));
    BAD_BATCH(touchup_scene_stroke_batch(scene, &triangle, batch, 1, NULL));

    const double negative = -1;
    TouchupBatch with_widths = *batch_in(red);
    with_widths.widths = &negative;
    INVALID("batch.widths", touchup_scene_fill_batch(scene, &triangle, &with_widths, NULL));
    INVALID("batch[0]", touchup_scene_stroke_batch(scene, &triangle, &with_widths, 1, NULL));
}

// A call whose items have `edges`. `first` is the name of its first item.
#define BAD_EDGES(first, call)                                                                                 \
    do {                                                                                                       \
        const TouchupEdges plain = TOUCHUP_EDGES_INIT;                                                         \
        const TouchupStrokeOptions defaults = TOUCHUP_STROKE_OPTIONS_INIT;                                     \
        const double negative[] = {-1, 1, 1};                                                                  \
        const TouchupColor nan_colors[] = {nan_color, red, red};                                               \
        TouchupStrokeOptions options = defaults;                                                               \
        edges = plain, edges.size = 0, INVALID("edges.size", call);                                            \
        edges.size = sizeof edges + 8, REFUSED(VERSION_MISMATCH, "edges.size", call);                          \
        edges = plain, edges.color = nan_color, INVALID("color", call);                                        \
        edges = plain, edges.width = NAN, INVALID("width", call);                                              \
        edges = plain, edges.colors = nan_colors, INVALID(first, call);                                        \
        edges.color_stride = 1, INVALID("edges.colors", call);                                                 \
        edges = plain, edges.widths = negative, INVALID(first, call);                                          \
        edges.width_stride = 1, INVALID("edges.widths", call);                                                 \
        edges = plain, edges.options = &options;                                                               \
        options.join = 99, INVALID("options.join", call);                                                      \
        options = defaults, options.miter_limit = NAN, INVALID("miter_limit", call);                           \
        options = defaults, options.transform = TOUCHUP_SCALE(2, 2), INVALID("edges.options.transform", call); \
        edges = plain;                                                                                         \
    } while (0)

static void edged(void) {
    TouchupEdges edges;
    TouchupBatch batch = *batch_in(red);
    TouchupInstances instances = copies;
    batch.edges = instances.edges = &edges;
    BAD_EDGES("batch[0]", touchup_scene_fill_batch(scene, &triangle, &batch, NULL));
    BAD_FILL(touchup_scene_fill_batch(into, &triangle, (batch.color = color, &batch), &options));
    INVALID("batch.edges", touchup_scene_stroke_batch(scene, &triangle, &batch, 1, NULL));

    // Circles are recorded in a way of their own.
    TouchupPath shapes[] = {path, NO_PATH};
    OK(touchup_path_create_circle(points[0], 4, &shapes[1]));
    for (size_t i = 0; i < COUNT(shapes); i++) {
        instances.color = red, instances.positions = points;
        BAD_EDGES("instances[0]", touchup_scene_fill_instances(scene, shapes[i], &instances, NULL));
        BAD_FILL(touchup_scene_fill_instances(into, shapes[i], (instances.color = color, &instances), &options));
        instances.positions = nan_points;
        INVALID("instances[1]", touchup_scene_fill_instances(scene, shapes[i], &instances, NULL));
    }
    OK(touchup_path_destroy(shapes[1]));

    instances.positions = points;
    INVALID("instances.edges", touchup_scene_stroke_instances(scene, path, &instances, 1, NULL));
    INVALID("instances.edges", touchup_scene_draw_scene_instances(scene, square, &instances));
}

static void seamless(void) {
    TouchupBatch batch = *batch_in(red);
    batch.seamless = 1;
    BAD_FILL(touchup_scene_fill_batch(into, &triangle, (batch.color = color, &batch), &options));
    WITH(TouchupFillOptions, TOUCHUP_FILL_OPTIONS_INIT, with.blend = TOUCHUP_BLEND_MODE_COPY,
         INVALID("options.blend", touchup_scene_fill_batch(scene, &triangle, &batch, &with)));
    INVALID("batch.seamless", touchup_scene_stroke_batch(scene, &triangle, &batch, 1, NULL));
}

static void texts(void) {
    const TouchupTextOptions warped = {sizeof warped, nan_transform, OUT, {0}, 1, 0};
    BAD_DRAW(touchup_scene_draw_text(into, font, 12, "a", 1, points[0], color, NULL));
    BAD(TouchupFont, "font", touchup_scene_draw_text(scene, bad, 12, "a", 1, points[0], red, NULL));
    INVALID("size", touchup_scene_draw_text(scene, font, NAN, "a", 1, points[0], red, NULL));
    BAD_TEXT(touchup_scene_draw_text(scene, font, 12, text, length, points[0], red, NULL));
    INVALID("origin", touchup_scene_draw_text(scene, font, 12, "a", 1, nan_points[2], red, NULL));
    INVALID("transform", touchup_scene_draw_text(scene, font, 12, "a", 1, points[0], red, &warped));
    BAD_SIZE(TouchupTextOptions, touchup_scene_draw_text(scene, font, 12, "a", 1, points[0], red, &with));

    const uint32_t ids[] = {40, 41, 42}, unknown_ids[] = {40, 41, UINT32_MAX};
    const TouchupGlyphRun run = {sizeof run, 3, ids, 0, points, 0};
    BAD_DRAW(touchup_scene_draw_glyphs(into, font, 12, &run, color, NULL));
    BAD(TouchupFont, "font", touchup_scene_draw_glyphs(scene, bad, 12, &run, red, NULL));
    INVALID("size", touchup_scene_draw_glyphs(scene, font, -1, &run, red, NULL));
    INVALID("transform", touchup_scene_draw_glyphs(scene, font, 12, &run, red, &warped));
    NULL_POINTER("glyphs", touchup_scene_draw_glyphs(scene, font, 12, NULL, red, NULL));
    BAD_SIZE(TouchupGlyphRun, touchup_scene_draw_glyphs(scene, font, 12, &with, red, NULL));
#define BAD_RUN(change, status, argument) \
    WITH(TouchupGlyphRun, run, change,    \
         REFUSED(status, argument, touchup_scene_draw_glyphs(scene, font, 12, &with, red, NULL)))
    BAD_RUN(with.ids = NULL, NULL_POINTER, "glyphs.ids");
    BAD_RUN(with.positions = NULL, NULL_POINTER, "glyphs.positions");
    BAD_RUN(with.ids = unknown_ids, INVALID_ARGUMENT, "glyphs[2]");
    BAD_RUN(with.positions = nan_points, INVALID_ARGUMENT, "glyphs[1]");
    BAD_RUN(with.id_stride = 2, INVALID_ARGUMENT, "glyphs.ids");
    BAD_RUN(with.position_stride = SIZE_MAX, LIMIT_EXCEEDED, "glyphs.positions");
    BAD_RUN(with.count = SIZE_MAX, LIMIT_EXCEEDED, "glyphs");
}

static void misuse_drawing(void) {
    paths();
    path_geometry();
    hits();
    fonts();
    scenes();
    fills();
    strokes();
    instanced();
    batched();
    edged();
    seamless();
    texts();
}
