// Animates a 4K dashboard, and compares repainting its damage with repainting everything.
//
// Usage: dashboard FONT_FOLDER OUT.png [FRAMES]
//
// What never changes is recorded once. Each reading is a chunk that is replaced when it changes,
// the caret is a chunk that is shown and hidden, and the tooltip is a chunk that moves.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <touchup.h>

enum { WIDTH = 3840, HEIGHT = 2160, MARGIN = 48, GAP = 32, TOP = 176 };
enum { COLUMNS = 6, ROWS = 4, CARDS = COLUMNS * ROWS, SAMPLES = 36, FULL_FRAMES = 9 };
enum {
    CARD_WIDTH = (WIDTH - 2 * MARGIN + GAP) / COLUMNS - GAP,
    CARD_HEIGHT = (HEIGHT - TOP - MARGIN + GAP) / ROWS - GAP
};
// The part of a card that its chart fills.
enum { PAD = 36, CHART_TOP = 200, CHART_BOTTOM = CARD_HEIGHT - PAD, CHART_WIDTH = CARD_WIDTH - 2 * PAD };

#define PI 3.14159265358979323846
#define BACKGROUND TOUCHUP_RGB(13, 17, 28)
#define PANEL TOUCHUP_RGB(24, 31, 48)
#define RULE TOUCHUP_RGB(44, 54, 78)
#define MUTED TOUCHUP_RGB(140, 153, 180)
#define BRIGHT TOUCHUP_RGB(236, 241, 250)
#define GOOD TOUCHUP_RGB(74, 222, 148)
#define BAD TOUCHUP_RGB(251, 113, 133)

typedef enum { AREA, BARS, GAUGE, DOTS } Chart;

static const struct {
    const char *title, *unit;
    double peak;
    Chart chart;
} KINDS[] = {
    {"Requests", "k/s", 96, AREA}, {"Queue depth", "jobs", 840, BARS}, {"CPU load", "%", 100, GAUGE},
    {"Latency", "ms", 240, DOTS},  {"Egress", "Gb/s", 40, AREA},       {"Disk writes", "MB/s", 620, BARS},
};
static const char *const REGIONS[ROWS] = {"Frankfurt", "S\xc3\xa3o Paulo", "Singapore",
                                          "Montr\xc3\xa9"
                                          "al"};
static const uint8_t ACCENTS[][3] = {{96, 165, 250}, {167, 139, 250}, {45, 212, 191}, {251, 191, 36}, {244, 114, 182}};

static TouchupFont regular, bold;
static TouchupPath dot;
static TouchupScene scene;

static void must(TouchupStatus status) {
    if (status == TOUCHUP_STATUS_OK) return;
    fprintf(stderr, "%s\n", touchup_last_error());
    exit(EXIT_FAILURE);
}

static TouchupColor faded(TouchupColor color, float alpha) {
    color.a = alpha;
    return color;
}

// A made-up reading from 0 to 1.
static double reading(int card, int tick) {
    double t = tick + 17.0 * card;
    return 0.52 + 0.24 * sin(t * (0.11 + 0.013 * (card % 7))) + 0.12 * sin(t * 0.47 + card) + 0.07 * sin(t * 1.9);
}

// ---- Recording

static double width_of(TouchupFont font, double size, const char *text) {
    double width;
    must(touchup_font_measure(font, size, text, TOUCHUP_NUL_TERMINATED, &width));
    return width;
}

static void label(TouchupFont font, double size, double x, double y, TouchupColor color, const char *text) {
    must(touchup_scene_draw_text(scene, font, size, text, TOUCHUP_NUL_TERMINATED, TOUCHUP_POINT(x, y), color, NULL));
}

static TouchupPathData through(const TouchupPoint *points, size_t count) {
    TouchupPathData data = TOUCHUP_PATH_DATA_INIT;
    data.points = points;
    data.point_count = count;
    return data;
}

static const TouchupStrokeOptions *rounded(void) {
    static TouchupStrokeOptions options = TOUCHUP_STROKE_OPTIONS_INIT;
    options.cap = TOUCHUP_CAP_ROUND;
    options.join = TOUCHUP_JOIN_ROUND;
    return &options;
}

static void panel(TouchupBounds rect, double radius, TouchupColor color) {
    must(touchup_scene_fill_rounded_rect(scene, rect, radius, color, NULL));
    must(touchup_scene_stroke_rounded_rect(scene, rect, radius, RULE, 2, NULL));
}

static void area_chart(TouchupPoint points[SAMPLES + 2], TouchupColor accent) {
    points[SAMPLES] = TOUCHUP_POINT(PAD + CHART_WIDTH, CHART_BOTTOM);
    points[SAMPLES + 1] = TOUCHUP_POINT(PAD, CHART_BOTTOM);
    TouchupPathData area = through(points, SAMPLES + 2), line = through(points, SAMPLES);
    must(touchup_scene_fill(scene, &area, faded(accent, 0.18f), NULL));
    must(touchup_scene_stroke(scene, &line, accent, 5, rounded()));
    must(touchup_scene_fill_circle(scene, points[SAMPLES - 1], 9, BRIGHT, NULL));
}

static void bar_chart(const TouchupPoint *points, TouchupColor accent) {
    const double pitch = CHART_WIDTH / (SAMPLES / 2.0);
    for (int i = 0; i < SAMPLES / 2; i++) {
        double x = PAD + i * pitch, top = points[SAMPLES / 2 + i].y;
        TouchupColor color = i == SAMPLES / 2 - 1 ? accent : faded(accent, 0.6f);
        must(touchup_scene_fill_rounded_rect(scene, TOUCHUP_BOUNDS(x + 4, top, x + pitch - 4, CHART_BOTTOM), 6, color,
                                             NULL));
    }
}

static void gauge(double value, TouchupColor color) {
    const double radius = 185, x = CARD_WIDTH / 2.0, y = CHART_BOTTOM - 14;
    char arc[128];
    snprintf(arc, sizeof arc, "M%f %f A%f %f 0 0 1 %f %f", x - radius, y, radius, radius, x - radius * cos(PI * value),
             y - radius * sin(PI * value));
    must(touchup_scene_stroke_svg_path(scene, arc, color, 28, rounded()));
}

static void needle(double value) {
    const TouchupPoint hub = {CARD_WIDTH / 2.0, CHART_BOTTOM - 14};
    const TouchupPoint ends[] = {hub, {hub.x - 140 * cos(PI * value), hub.y - 140 * sin(PI * value)}};
    TouchupPathData line = through(ends, 2);
    must(touchup_scene_stroke(scene, &line, BRIGHT, 6, rounded()));
    must(touchup_scene_fill_circle(scene, hub, 14, BRIGHT, NULL));
}

static void dot_chart(const TouchupPoint *points, TouchupColor accent) {
    double radii[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) radii[i] = 4 + (CHART_BOTTOM - points[i].y) / 18;
    TouchupInstances dots = TOUCHUP_INSTANCES_INIT;
    dots.count = SAMPLES;
    dots.positions = points;
    dots.scales = radii;
    dots.color = faded(accent, 0.7f);
    must(touchup_scene_fill_instances(scene, dot, &dots, NULL));
}

static void record_card(int card) {
    const char *region = REGIONS[card / COLUMNS];
    must(touchup_scene_clear(scene));
    panel(TOUCHUP_BOUNDS(1, 1, CARD_WIDTH - 1, CARD_HEIGHT - 1), 24, PANEL);
    label(bold, 30, PAD, 66, BRIGHT, KINDS[card % COLUMNS].title);
    label(regular, 26, CARD_WIDTH - PAD - width_of(regular, 26, region), 66, MUTED, region);
    if (KINDS[card % COLUMNS].chart == GAUGE) {
        gauge(1, RULE);
        return;
    }
    for (int line = 0; line <= 3; line++) {
        int y = CHART_TOP + line * (CHART_BOTTOM - CHART_TOP) / 3;
        must(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(PAD, y, PAD + CHART_WIDTH, y + 2), RULE, NULL));
    }
}

static void record_reading(int card, int tick) {
    const uint8_t *rgb = ACCENTS[(card % COLUMNS + 2 * (card / COLUMNS)) % 5];
    const TouchupColor accent = TOUCHUP_RGB(rgb[0], rgb[1], rgb[2]);
    const double value = reading(card, tick), change = value / reading(card, tick - 1) - 1;
    char text[32];
    must(touchup_scene_clear(scene));
    snprintf(text, sizeof text, "%.1f", value * KINDS[card % COLUMNS].peak);
    label(bold, 68, PAD, 156, BRIGHT, text);
    label(regular, 28, PAD + width_of(bold, 68, text) + 12, 156, MUTED, KINDS[card % COLUMNS].unit);

    const TouchupColor trend = change < 0 ? BAD : GOOD;
    snprintf(text, sizeof text, "%s %.0f%%", change < 0 ? "\xe2\x96\xbc" : "\xe2\x96\xb2", fabs(100 * change));
    const double right = CARD_WIDTH - PAD, left = right - width_of(bold, 24, text) - 36;
    must(touchup_scene_fill_rounded_rect(scene, TOUCHUP_BOUNDS(left, 110, right, 156), 23, faded(trend, 0.15f), NULL));
    label(bold, 24, left + 18, 142, trend, text);

    TouchupPoint points[SAMPLES + 2];
    for (int i = 0; i < SAMPLES; i++)
        points[i] = TOUCHUP_POINT(PAD + i * CHART_WIDTH / (SAMPLES - 1.0),
                                  CHART_BOTTOM - reading(card, tick + i + 1 - SAMPLES) * (CHART_BOTTOM - CHART_TOP));
    switch (KINDS[card % COLUMNS].chart) {
    case AREA: area_chart(points, accent); break;
    case BARS: bar_chart(points, accent); break;
    case GAUGE: gauge(value, accent), needle(value); break;
    case DOTS: dot_chart(points, accent); break;
    }
}

// Returns where the caret goes.
static double record_header(void) {
    const char *query = "region: all   status: live";
    const double search = WIDTH - MARGIN - 2 * CARD_WIDTH - GAP;
    must(touchup_scene_clear(scene));
    must(touchup_scene_fill_rounded_rect(scene, TOUCHUP_BOUNDS(MARGIN, 48, MARGIN + 84, 132), 22, GOOD, NULL));
    must(touchup_scene_stroke_svg_path(scene, "M64 92 h12 l9 -22 l11 42 l9 -20 h11", BACKGROUND, 7, rounded()));
    label(bold, 56, MARGIN + 116, 110, BRIGHT, "Fleet overview");
    label(regular, 32, MARGIN + CARD_WIDTH + GAP + PAD, 108, MUTED,
          "Drawn by Touchup, which repaints only what changed");
    panel(TOUCHUP_BOUNDS(search, 50, WIDTH - MARGIN, 130), 40, PANEL);
    must(touchup_scene_stroke_circle(scene, TOUCHUP_POINT(search + 46, 87), 13, MUTED, 4, NULL));
    const TouchupPoint ends[] = {{search + 56, 97}, {search + 66, 107}};
    const TouchupPathData handle = through(ends, 2);
    must(touchup_scene_stroke(scene, &handle, MUTED, 4, rounded()));
    label(regular, 32, search + 88, 101, BRIGHT, query);
    return search + 92 + width_of(regular, 32, query);
}

static void record_tooltip(void) {
    must(touchup_scene_clear(scene));
    must(touchup_scene_fill_rounded_rect(scene, TOUCHUP_BOUNDS(28, 40, 388, 152), 18, faded(BRIGHT, 0.92f), NULL));
    label(bold, 28, 52, 86, BACKGROUND, "Within budget");
    label(regular, 24, 52, 126, RULE, "No alerts in the last hour");
    const char *pointer = "M0 0 v44 l11 -10 l8 18 l8 -4 l-8 -17 h15 Z";
    must(touchup_scene_fill_svg_path(scene, pointer, BRIGHT, NULL));
    must(touchup_scene_stroke_svg_path(scene, pointer, BACKGROUND, 3, rounded()));
}

// ---- The canvas

typedef struct {
    TouchupCanvas canvas;
    TouchupChunk readings[CARDS], caret, tooltip;
} Dashboard;

// Adds what was last recorded.
static TouchupChunk place(TouchupCanvas canvas, TouchupChunk parent) {
    TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;
    options.parent = parent;
    TouchupChunk chunk;
    must(touchup_canvas_add(canvas, scene, &options, &chunk));
    return chunk;
}

static Dashboard build(TouchupRenderer renderer) {
    const TouchupChunk top_level = {0};
    Dashboard board;
    TouchupCanvasOptions options = TOUCHUP_CANVAS_OPTIONS_INIT;
    options.background = BACKGROUND;
    must(touchup_canvas_create(renderer, WIDTH, HEIGHT, &options, &board.canvas));

    const double caret_x = round(record_header());
    place(board.canvas, top_level);
    must(touchup_scene_clear(scene));
    must(touchup_scene_fill_rect(scene, TOUCHUP_BOUNDS(caret_x, 70, caret_x + 3, 110), GOOD, NULL));
    board.caret = place(board.canvas, top_level);

    for (int card = 0; card < CARDS; card++) {
        TouchupChunkOptions at = TOUCHUP_CHUNK_OPTIONS_INIT;
        at.transform =
            TOUCHUP_TRANSLATE(MARGIN + card % COLUMNS * (CARD_WIDTH + GAP), TOP + card / COLUMNS * (CARD_HEIGHT + GAP));
        TouchupChunk group;
        must(touchup_canvas_add_group(board.canvas, &at, &group));
        record_card(card);
        place(board.canvas, group);
        record_reading(card, 0);
        board.readings[card] = place(board.canvas, group);
    }
    record_tooltip();
    board.tooltip = place(board.canvas, top_level);
    return board;
}

// ---- Measuring

static double now_ms(TouchupRenderer renderer) {
    uint64_t ns;
    must(touchup_renderer_get_time(renderer, &ns));
    return ns / 1e6;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static void *must_allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) perror("malloc"), exit(EXIT_FAILURE);
    return memory;
}

static void *copy_of(TouchupTarget target) {
    TouchupPixels pixels = {must_allocate(4 * WIDTH * HEIGHT), 4 * WIDTH * HEIGHT, 0};
    must(touchup_target_read(target, NULL, TOUCHUP_WHOLE_TARGET, pixels));
    return pixels.data;
}

static TouchupFont open_font(const char *folder, const char *name) {
    char file_name[4096];
    TouchupFont font;
    snprintf(file_name, sizeof file_name, "%s/%s", folder, name);
    must(touchup_font_create_from_file(file_name, 0, &font));
    return font;
}

int main(int argc, char **argv) {
    const int frames = argc == 4 ? atoi(argv[3]) : 300;
    if (argc < 3 || argc > 4 || frames < 1) {
        fprintf(stderr, "usage: %s FONT_FOLDER OUT.png [FRAMES]\n", argv[0]);
        return EXIT_FAILURE;
    }
    TouchupRenderer renderer;
    TouchupFrame frame;
    TouchupTarget target;
    must(touchup_renderer_create(TOUCHUP_VERSION, NULL, &renderer));
    must(touchup_frame_create(&frame));
    must(touchup_scene_create(&scene));
    must(touchup_path_create_ellipse(TOUCHUP_POINT(0, 0), 1, 1, &dot));
    regular = open_font(argv[1], "DejaVuSans.ttf");
    bold = open_font(argv[1], "DejaVuSans-Bold.ttf");
    Dashboard board = build(renderer);
    must(touchup_canvas_get_target(board.canvas, &target));
    must(touchup_canvas_render(board.canvas, target, NULL, frame));

    double *partial_ms = must_allocate(frames * sizeof *partial_ms), pixels = 0, rects = 0;
    for (int i = 0; i < frames; i++) {
        const int card = i * 7 % CARDS;
        const double x = round(1530 + 1300 * sin(i / 110.0)), y = round(1338 + 500 * sin(i / 47.0));
        record_reading(card, 1 + i / CARDS);

        const double start = now_ms(renderer);
        must(touchup_chunk_replace(board.readings[card], scene));
        must(touchup_chunk_set_visible(board.caret, i / 30 % 2 == 1));
        must(touchup_chunk_set_transform(board.tooltip, TOUCHUP_TRANSLATE(x, y)));
        must(touchup_canvas_render(board.canvas, target, NULL, frame));
        partial_ms[i] = now_ms(renderer) - start;

        TouchupFrameInfo info;
        must(touchup_frame_get_info(frame, &info, sizeof info));
        pixels += (double)info.damage_pixels / frames;
        rects += (double)info.damage_count / frames;
    }
    must(touchup_target_save_png(target, argv[2]));
    void *animated = copy_of(target);

    double full_ms[FULL_FRAMES];
    TouchupRenderOptions everything = TOUCHUP_RENDER_OPTIONS_INIT;
    everything.full = 1;
    for (int i = 0; i < FULL_FRAMES; i++) {
        const double start = now_ms(renderer);
        must(touchup_canvas_render(board.canvas, target, &everything, frame));
        full_ms[i] = now_ms(renderer) - start;
    }
    void *repainted = copy_of(target);
    const bool exact = memcmp(animated, repainted, 4 * WIDTH * HEIGHT) == 0;

    TouchupRendererInfo device;
    must(touchup_renderer_get_info(renderer, &device, sizeof device));
    const double partial = median(partial_ms, frames), full = median(full_ms, FULL_FRAMES);
    printf("back end      %s: %s\n", device.backend == TOUCHUP_BACKEND_GPU ? "gpu" : "cpu", device.device_name);
    printf("animation     %d frames at %d x %d\n", frames, WIDTH, HEIGHT);
    printf("damage        %.0f pixels in %.1f rectangles a frame, %.1f%% of the target\n", pixels, rects,
           100 * pixels / (WIDTH * HEIGHT));
    printf("a frame       %.3f ms (median, from the first edit until the pixels are done)\n", partial);
    printf("full repaint  %.3f ms, %.1f times as long\n", full, full / partial);
    printf("picture       %s, %s a full repaint\n", argv[2], exact ? "identical to" : "DIFFERENT from");

    free(partial_ms), free(animated), free(repainted);
    must(touchup_canvas_destroy(board.canvas));
    must(touchup_font_destroy(regular));
    must(touchup_font_destroy(bold));
    must(touchup_path_destroy(dot));
    must(touchup_scene_destroy(scene));
    must(touchup_frame_destroy(frame));
    must(touchup_renderer_destroy(renderer));
    return exact ? EXIT_SUCCESS : EXIT_FAILURE;
}
