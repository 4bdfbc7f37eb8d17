// Each way to draw, checked at pixels whose values follow from the geometry.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static TouchupScene scene;
static uint8_t earlier[HEIGHT][WIDTH][4];

// The area in pixels that black covers in `picture`.
static double inked_area(void) {
    double area = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) area += (255 - picture[y][x][0]) / 255.0;
    return area;
}

// An outline within a quarter of a pixel of its place bounds the error of the area.
#define COVERS(area, perimeter) (show_scene(scene), CHECK(fabs(inked_area() - (area)) <= 0.25 * (perimeter)))

static void fills(void) {
    const double pi = acos(-1);
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(10, 20, 30.5, 40), RED, NULL));
    show_scene(scene);
    PIXEL(10, 20, IS_RED), PIXEL(29, 39, IS_RED), PIXEL(9, 20, IS_WHITE), PIXEL(10, 40, IS_WHITE);
    PIXEL_NEAR(30, 30, 0xff8080ff, 2);

    OK(touchup_scene_fill_circle(scene, TOUCHUP_POINT(50, 35), 30, BLACK, NULL));
    COVERS(pi * 30 * 30, 2 * pi * 30);
    PIXEL(78, 35, IS_BLACK), PIXEL(81, 35, IS_WHITE);
    OK(touchup_scene_fill_rounded_rect(scene, TOUCHUP_BOUNDS(0, 0, 80, 60), 20, BLACK, NULL));
    COVERS(80 * 60 - (4 - pi) * 20 * 20, 2 * pi * 20);

    const char *ring = "M0 0 H40 V40 H0 Z M10 10 H30 V30 H10 Z";
    TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
    options.rule = TOUCHUP_FILL_RULE_EVEN_ODD;
    options.transform = TOUCHUP_TRANSLATE(50, 0);
    OK(touchup_scene_fill_svg_path(scene, ring, RED, NULL));
    OK(touchup_scene_fill_svg_path(scene, ring, BLUE, &options));
    show_scene(scene);
    PIXEL(20, 20, IS_RED), PIXEL(55, 20, IS_BLUE), PIXEL(70, 20, IS_WHITE);

    // x' = 60 - y and y' = x: a quarter turn shows the order of the coefficients.
    options.transform = TOUCHUP_TRANSFORM(0, 1, -1, 0, 60, 0);
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(0, 0, 50, 10), RED, &options));
    show_scene(scene);
    PIXEL(55, 45, IS_RED), PIXEL(45, 5, IS_WHITE);
}

static void paths_from_arrays(void) {
    // Points inside the host's own records.
    const struct {
        int tag;
        TouchupPoint at;
    } corners[] = {{1, {10, 10}}, {2, {70, 10}}, {3, {70, 50}}};
    TouchupPathData data = TOUCHUP_PATH_DATA_INIT;
    data.points = &corners[0].at;
    data.point_count = COUNT(corners);
    data.point_stride = sizeof *corners;
    OK(touchup_scene_fill(scene, &data, BLACK, NULL));
    COVERS(60 * 40 / 2, 8);

    OK(touchup_scene_stroke(scene, &data, RED, 6, NULL));
    show_scene(scene);
    PIXEL(40, 10, IS_RED), PIXEL(40, 30, IS_WHITE);
    data.closed = 1;
    OK(touchup_scene_stroke(scene, &data, RED, 6, NULL));
    show_scene(scene);
    PIXEL(40, 30, IS_RED);

    // A parabola encloses 2/3 of its control triangle, and this cubic 3/5 of its control rectangle.
    const uint8_t verbs[] = {TOUCHUP_VERB_MOVE, TOUCHUP_VERB_QUAD,  TOUCHUP_VERB_CLOSE,
                             TOUCHUP_VERB_MOVE, TOUCHUP_VERB_CUBIC, TOUCHUP_VERB_LINE};
    const TouchupPoint points[] = {{0, 0}, {20, 60}, {40, 0}, {50, 0}, {50, 60}, {90, 60}, {90, 0}, {70, 0}};
    data.verbs = verbs;
    data.verb_count = COUNT(verbs);
    data.points = points;
    data.point_count = COUNT(points);
    data.point_stride = 0;
    TouchupPath path;
    OK(touchup_path_create(&data, &path));
    OK(touchup_scene_fill_path(scene, path, BLACK, NULL));

    TouchupPathInfo info;
    uint8_t read_verbs[8];
    TouchupPoint read_points[8];
    size_t count;
    OK(touchup_path_get_info(path, &info, sizeof info));
    CHECK(info.verb_count == 7 && info.point_count == 8 && info.bounds.x0 == 0 && info.bounds.x1 == 90);
    OK(touchup_path_get_verbs(path, read_verbs, COUNT(read_verbs), &count));
    CHECK(count == 7 && memcmp(read_verbs, verbs, sizeof verbs) == 0 && read_verbs[6] == TOUCHUP_VERB_CLOSE);
    OK(touchup_path_get_points(path, read_points, COUNT(read_points), &count));
    CHECK(count == 8 && memcmp(read_points, points, sizeof points) == 0);

    OK(touchup_path_destroy(path));
    COVERS(40 * 60 / 3 + 40 * 60 * 3 / 5, 200);
}

static void path_handles(void) {
    TouchupPath paths[4];
    OK(touchup_path_create_svg("M0 0 H20 V20 H0 Z", &paths[0]));
    OK(touchup_path_create_rect(TOUCHUP_BOUNDS(30, 0, 50, 20), &paths[1]));
    OK(touchup_path_create_rounded_rect(TOUCHUP_BOUNDS(60, 0, 80, 20), 8, &paths[2]));
    OK(touchup_path_create_ellipse(TOUCHUP_POINT(50, 50), 40, 10, &paths[3]));
    for (size_t i = 0; i < COUNT(paths); i++) {
        OK(touchup_scene_fill_path(scene, paths[i], RED, NULL));
        OK(touchup_path_destroy(paths[i]));
    }
    show_scene(scene);
    PIXEL(19, 19, IS_RED), PIXEL(30, 0, IS_RED), PIXEL(70, 10, IS_RED), PIXEL(60, 0, IS_WHITE);
    PIXEL(85, 50, IS_RED), PIXEL(50, 62, IS_WHITE);
}

static void strokes(void) {
    const double pi = acos(-1);
    TouchupStrokeOptions options = TOUCHUP_STROKE_OPTIONS_INIT;
    const double cap_areas[] = {0, pi * 10 * 10, 20 * 20};
    for (options.cap = TOUCHUP_CAP_BUTT; options.cap <= TOUCHUP_CAP_SQUARE; options.cap++) {
        OK(touchup_scene_stroke_svg_path(scene, "M20 30 H70", BLACK, 20, &options));
        COVERS(50 * 20 + cap_areas[options.cap], 2 * pi * 10);
    }

    options.cap = TOUCHUP_CAP_BUTT;
    const TouchupBounds rect = {20, 20, 80, 50};
    const double without_corners = 60 * 30 - 40 * 10 + 2 * (60 + 30) * 10;
    const double corner_areas[] = {4 * 100, pi * 100, 2 * 100};
    for (options.join = TOUCHUP_JOIN_MITER; options.join <= TOUCHUP_JOIN_BEVEL; options.join++) {
        OK(touchup_scene_stroke_rect(scene, rect, BLACK, 20, &options));
        COVERS(without_corners + corner_areas[options.join], 2 * pi * 10);
    }
    // A right angle's miter is the square root of 2 widths long.
    options.join = TOUCHUP_JOIN_MITER;
    options.miter_limit = 1.4;
    OK(touchup_scene_stroke_rect(scene, rect, BLACK, 20, &options));
    COVERS(without_corners + corner_areas[TOUCHUP_JOIN_BEVEL], 8);

    OK(touchup_scene_stroke_circle(scene, TOUCHUP_POINT(50, 35), 25, BLACK, 10, NULL));
    COVERS(2 * pi * 25 * 10, 2 * pi * 50);
    PIXEL(50, 35, IS_WHITE);
    OK(touchup_scene_stroke_rounded_rect(scene, rect, 12, RED, 4, NULL));
    show_scene(scene);
    PIXEL(50, 18, IS_RED), PIXEL(50, 22, IS_WHITE), PIXEL(19, 19, IS_WHITE);

    TouchupPath line;
    OK(touchup_path_create_svg("M0 10 H20", &line));
    options.transform = TOUCHUP_SCALE(2, 3);
    OK(touchup_scene_stroke_path(scene, line, BLACK, 2, &options));
    COVERS(40 * 6, 0);
    OK(touchup_path_destroy(line));
}

static void layers(void) {
    const TouchupBounds all = {0, 0, WIDTH, HEIGHT};
    TouchupLayerOptions options = TOUCHUP_LAYER_OPTIONS_INIT;
    OK(touchup_path_create_svg("M0 0 H40 V40 H0 Z M10 10 H30 V30 H10 Z", &options.clip));
    options.clip_rule = TOUCHUP_FILL_RULE_EVEN_ODD;
    options.clip_transform = TOUCHUP_TRANSLATE(20, 0);
    options.alpha = 0.5f;
    OK(touchup_scene_push_layer(scene, &options));
    OK(touchup_scene_fill_rect(scene, all, BLUE, NULL));
    OK(touchup_scene_fill_rect(scene, all, RED, NULL));
    OK(touchup_scene_pop_layer(scene));
    // Left open: the submit closes it.
    OK(touchup_scene_push_clip_rect(scene, TOUCHUP_BOUNDS(70, 50, 80, 60)));
    OK(touchup_scene_fill_rect(scene, all, BLUE, NULL));
    show_scene(scene);
    PIXEL_NEAR(25, 5, 0xff8080ff, 1), PIXEL(40, 20, IS_WHITE), PIXEL(5, 5, IS_WHITE);
    PIXEL(70, 50, IS_BLUE), PIXEL(80, 50, IS_WHITE);
    OK(touchup_path_destroy(options.clip));
}

static void scenes_inside_scenes(void) {
    TouchupScene square = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 10, 10), RED), copy;
    OK(touchup_scene_draw_scene(scene, square, TOUCHUP_TRANSLATE(20, 0)));
    OK(touchup_scene_clone(square, &copy));
    OK(touchup_scene_fill_rect(square, TOUCHUP_BOUNDS(0, 0, 10, 10), BLUE, NULL));
    OK(touchup_scene_destroy(square));
    OK(touchup_scene_draw_scene(scene, scene, TOUCHUP_TRANSLATE(0, 30)));

    TouchupSceneInfo info;
    OK(touchup_scene_get_info(scene, &info, sizeof info));
    CHECK(!info.empty && info.bounds.x0 == 20 && info.bounds.y0 == 0 && info.bounds.x1 == 30 && info.bounds.y1 == 40);
    show_scene(scene);
    PIXEL(25, 5, IS_RED), PIXEL(25, 35, IS_RED), PIXEL(5, 5, IS_WHITE);
    OK(touchup_scene_get_info(scene, &info, sizeof info));
    CHECK(info.empty);

    show_scene(copy);
    PIXEL(5, 5, IS_RED);
    OK(touchup_scene_destroy(copy));
}

static void instances(void) {
    const struct {
        TouchupColor color;
        double scale;
        TouchupPoint at;
    } markers[] = {{{1, 0, 0, 1}, 1, {10, 10}}, {{0, 0, 1, 1}, 3, {40, 10}}};
    TouchupInstances many = TOUCHUP_INSTANCES_INIT;
    many.count = COUNT(markers);
    many.positions = &markers[0].at;
    many.scales = &markers[0].scale;
    many.colors = &markers[0].color;
    many.position_stride = many.scale_stride = many.color_stride = sizeof *markers;

    TouchupPath square;
    OK(touchup_path_create_rect(TOUCHUP_BOUNDS(0, 0, 10, 10), &square));
    TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
    options.transform = TOUCHUP_TRANSLATE(0, 5);
    OK(touchup_scene_fill_instances(scene, square, &many, &options));
    show_scene(scene);
    PIXEL(10, 15, IS_RED), PIXEL(20, 15, IS_WHITE), PIXEL(69, 44, IS_BLUE), PIXEL(69, 45, IS_WHITE);

    // A transform comes before the scale, so the second copy moves by 6.
    const TouchupTransform shifts[] = {{1, 0, 0, 1, 0, 2}, {1, 0, 0, 1, 0, 2}};
    many.transforms = shifts;
    TouchupScene tile = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 10, 10), TOUCHUP_RGB(255, 255, 0));
    OK(touchup_scene_draw_scene_instances(scene, tile, &many));
    show_scene(scene);
    PIXEL(10, 12, IS_RED), PIXEL(10, 11, IS_WHITE), PIXEL(40, 16, IS_BLACK), PIXEL(40, 15, IS_WHITE);

    many.transforms = NULL;
    many.colors = NULL;
    many.color = BLACK;
    OK(touchup_scene_stroke_instances(scene, square, &many, 2, NULL));
    COVERS(40 * 2 + 120 * 6, 0);
    OK(touchup_path_destroy(square));
    OK(touchup_scene_destroy(tile));
}

static void text(void) {
    // DejaVu Sans has 2048 units to the em. By its tables, an I advances 604 and is a rectangle from
    // (201, 0) to (403, 1493), and a line reaches 1901 up and 483 down.
    const double unit = 64.0 / 2048;
    TouchupFontMetrics metrics;
    double advance, shaped_advance;
    OK(touchup_font_get_metrics(font, 64, &metrics, sizeof metrics));
    CHECK(fabs(metrics.ascent - 1901 * unit) < 0.01 && fabs(metrics.descent - 483 * unit) < 0.01);
    OK(touchup_font_measure(font, 64, "IIIunread", 3, &advance));
    CHECK(fabs(advance - 3 * 604 * unit) < 0.01);
    OK(touchup_scene_draw_text(scene, font, 64, "III", TOUCHUP_NUL_TERMINATED, TOUCHUP_POINT(8, 60), BLACK, NULL));
    COVERS(3 * 202 * 1493 * unit * unit, 3 * 2 * (202 + 1493) * unit);
    PIXEL(17, 59, IS_BLACK), PIXEL(17, 61, IS_WHITE), PIXEL(17, 15, IS_BLACK), PIXEL(17, 12, IS_WHITE);
    memcpy(earlier, picture, sizeof picture);

    // The same glyphs by hand, from a font whose bytes the host frees at once.
    enum { FONT_CAPACITY = 1 << 20 };
    FILE *file = fopen(font_file, "rb");
    void *bytes = malloc(FONT_CAPACITY);
    TouchupFont copy;
    OK(touchup_font_create(bytes, fread(bytes, 1, FONT_CAPACITY, file), 0, &copy));
    free(bytes);
    fclose(file);

    TouchupGlyph glyphs[3];
    TouchupGlyphRun run = TOUCHUP_GLYPH_RUN_INIT;
    TouchupFontInfo info;
    OK(touchup_font_get_info(copy, &info, sizeof info));
    OK(touchup_font_shape(copy, 64, "III", 3, NULL, 0, &run.count, NULL));
    CHECK(run.count == 3);
    OK(touchup_font_shape(copy, 64, "III", 3, glyphs, COUNT(glyphs), &run.count, &shaped_advance));
    CHECK(shaped_advance == advance && glyphs[0].id > 0 && glyphs[0].id < info.glyph_count);
    run.ids = &glyphs[0].id;
    run.positions = &glyphs[0].position;
    run.id_stride = run.position_stride = sizeof *glyphs;
    TouchupTextOptions options = TOUCHUP_TEXT_OPTIONS_INIT;
    options.transform = TOUCHUP_TRANSLATE(8, 60);
    OK(touchup_scene_draw_glyphs(scene, copy, 64, &run, BLACK, &options));
    OK(touchup_font_destroy(copy));
    show_scene(scene);
    CHECK(memcmp(earlier, picture, sizeof picture) == 0);
}

static void encoding(void) {
    uint8_t bytes[512];
    size_t needed, length;
    TouchupScene copy;
    OK(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(10, 10, 30, 20), RED, NULL));
    OK(touchup_scene_encode(scene, NULL, 0, &needed));
    OK(touchup_scene_encode(scene, bytes, sizeof bytes, &length));
    CHECK(length == needed);
    OK(touchup_scene_clear(scene));
    OK(touchup_scene_create_from_bytes(bytes, length, &copy));
    memset(bytes, 0, sizeof bytes);
    show_scene(copy);
    PIXEL(10, 10, IS_RED), PIXEL(29, 19, IS_RED), PIXEL(30, 19, IS_WHITE);
    OK(touchup_scene_destroy(copy));
}

void run_tests(void) {
    OK(touchup_scene_create(&scene));
    fills();
    paths_from_arrays();
    path_handles();
    strokes();
    layers();
    scenes_inside_scenes();
    instances();
    text();
    encoding();
    OK(touchup_scene_destroy(scene));
}
