// Misuses every function. Each refusal must give the right status and a message that names the
// function and the argument, and must write and change nothing.
//
// It reads the header's functions from functions.txt, and fails if it has left one out.

#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"
#include "initialisers.h"

// Every result goes here, and none may arrive.
static union {
    uint8_t bytes[sizeof picture];
    TouchupOffscreenRenderTiming alignment;
} results;
#define OUT ((void *)&results)
enum { UNWRITTEN = 0xa5 };

static char misused[1 << 14] = "\n";

static void note_misused(const char *function, size_t length) {
    char line[128];
    snprintf(line, sizeof line, "\n%.*s\n", (int)length, function);
    if (!strstr(misused, line)) strcat(misused, line + 1);
}

static void refused(TouchupStatus status, TouchupStatus expected, const char *argument, const char *call,
                    const char *file, int line) {
    const char *message = touchup_last_error();
    size_t name_length = strcspn(call, "(");
    note_misused(call, name_length);
    if (status != expected)
        fail(file, line, "%s gave %s, not %s: %s", call, touchup_status_name(status), touchup_status_name(expected),
             status ? message : "");
    else if (strncmp(message, call, name_length) != 0 || message[name_length] != ':' ||
             !strstr(message + name_length, argument))
        fail(file, line, "the message of %s does not name it and `%s`: %s", call, argument, message);
    for (size_t i = 0; i < sizeof results.bytes; i++) {
        if (results.bytes[i] != UNWRITTEN) {
            fail(file, line, "%s wrote a result", call);
            memset(&results, UNWRITTEN, sizeof results);
        }
    }
}

#define REFUSED(status, argument, call) refused((call), TOUCHUP_STATUS_##status, argument, #call, __FILE__, __LINE__)
#define INVALID(argument, call) REFUSED(INVALID_ARGUMENT, argument, call)
#define NULL_POINTER(argument, call) REFUSED(NULL_POINTER, argument, call)
#define TOO_MANY(argument, call) REFUSED(LIMIT_EXCEEDED, argument, call)

// Calls with `bad` as a destroyed handle, one of another kind, and one that never was.
#define BAD_OPTIONAL(type, argument, call)                               \
    do {                                                                 \
        type bad = stale_##type;                                         \
        REFUSED(STALE_HANDLE, argument, call);                           \
        bad.id = strcmp(#type, "TouchupFont") == 0 ? scene.id : font.id; \
        REFUSED(WRONG_KIND, argument, call);                             \
        bad.id = 0xdeadbeefdeadbeef;                                     \
        REFUSED(STALE_HANDLE, argument, call);                           \
    } while (0)

// And as the null handle.
#define BAD(type, argument, call)             \
    do {                                      \
        BAD_OPTIONAL(type, argument, call);   \
        type bad = {0};                       \
        REFUSED(NULL_HANDLE, argument, call); \
    } while (0)

// Calls with `with` as a struct whose defaults are changed by `change`.
#define WITH(type, initialiser, change, check) \
    do {                                       \
        type with = initialiser;               \
        change;                                \
        check;                                 \
    } while (0)

// Calls with `with` as a struct whose size was not set by the initialiser.
#define BAD_SIZE(type, call)                      \
    do {                                          \
        type with;                                \
        memset(&with, 0, sizeof with);            \
        INVALID(".size", call);                   \
        with.size = sizeof with - 1;              \
        INVALID(".size", call);                   \
        with.size = sizeof with + 8;              \
        REFUSED(VERSION_MISMATCH, ".size", call); \
    } while (0)

// A getter that takes a handle, a report and its size.
#define BAD_REPORT(function, type, handle, argument, report)                    \
    do {                                                                        \
        BAD(type, #handle, function(bad, OUT, sizeof(report)));                 \
        NULL_POINTER(argument, function(handle, NULL, sizeof(report)));         \
        REFUSED(BUFFER_TOO_SMALL, "out_size", function(handle, OUT, 0));        \
        REFUSED(BUFFER_TOO_SMALL, "out_size", function(handle, OUT, 3));        \
        REFUSED(VERSION_MISMATCH, "out_size", function(handle, OUT, SIZE_MAX)); \
    } while (0)

// A call that lists at least one thing into `list`, `capacity` and `count`.
#define BAD_LIST(argument, call)                       \
    do {                                               \
        void *list = OUT;                              \
        size_t capacity = 0, *count = OUT;             \
        REFUSED(BUFFER_TOO_SMALL, argument, call);     \
        capacity = SIZE_MAX, TOO_MANY(argument, call); \
        capacity = 9, list = NULL;                     \
        NULL_POINTER(argument, call);                  \
        capacity = 0, count = NULL;                    \
        NULL_POINTER("out_count", call);               \
    } while (0)

// A call that takes `rects` and `count`.
#define BAD_RECTS(argument, call)                                       \
    do {                                                                \
        const TouchupRect *rects = NULL;                                \
        size_t count = 1;                                               \
        NULL_POINTER(argument, call);                                   \
        rects = (const void *)(results.bytes + 1);                      \
        INVALID(argument, call);                                        \
        rects = OUT, count = SIZE_MAX, TOO_MANY(argument, call);        \
        count = SIZE_MAX / sizeof *rects + 2, TOO_MANY(argument, call); \
    } while (0)

// A call that takes `pixels` for a whole target.
#define BAD_PIXELS(call)                                                      \
    do {                                                                      \
        TouchupPixels pixels = {NULL, sizeof picture, 0};                     \
        NULL_POINTER("pixels", call);                                         \
        pixels = (TouchupPixels){OUT, sizeof picture - 1, 0};                 \
        REFUSED(BUFFER_TOO_SMALL, "pixels", call);                            \
        pixels = (TouchupPixels){OUT, sizeof picture, SIZE_MAX - 3};          \
        REFUSED(BUFFER_TOO_SMALL, "pixels", call);                            \
        pixels = (TouchupPixels){OUT, sizeof picture, 4 * WIDTH - 4};         \
        INVALID("stride", call);                                              \
        pixels = (TouchupPixels){OUT, SIZE_MAX, 0}, TOO_MANY("pixels", call); \
    } while (0)

// A call that takes `text` and `length`.
#define BAD_TEXT(call)                                               \
    do {                                                             \
        const char *text = NULL;                                     \
        size_t length = 1;                                           \
        NULL_POINTER("text", call);                                  \
        length = TOUCHUP_NUL_TERMINATED, NULL_POINTER("text", call); \
        text = "caf\xe9", REFUSED(INVALID_DATA, "text", call);       \
        length = SIZE_MAX / 2, TOO_MANY("text", call);               \
    } while (0)

// The first number that is no TouchupBlendMode.
enum { NO_BLEND = TOUCHUP_BLEND_MODE_DISJOINT_OVER + 1 };

static const TouchupColor red = {1, 0, 0, 1}, nan_color = {NAN, 0, 0, 1}, bright_color = {255, 0, 0, 1};
static const TouchupTransform identity = TOUCHUP_IDENTITY_INIT, nan_transform = {1, 0, 0, 1, NAN, 0};
static const TouchupBounds box = {0, 0, 20, 20}, nan_box = {0, 0, NAN, 20};
static const TouchupPoint points[] = {{0, 0}, {20, 0}, {0, 20}}, nan_points[] = {{0, 0}, {INFINITY, 0}, {NAN, 0}};

// Live objects. Nothing may ever be recorded into `scene`, and `canvas` must keep its picture.
static TouchupScene scene, square;
static TouchupPath path;
static TouchupFrame frame;
static TouchupTarget target, host_target, foreign_target;
static TouchupCanvas canvas;
static TouchupChunk chunk, group, inner_group, foreign_group;

static TouchupRenderer stale_TouchupRenderer;
static TouchupTarget stale_TouchupTarget;
static TouchupFrame stale_TouchupFrame;
static TouchupCanvas stale_TouchupCanvas;
static TouchupChunk stale_TouchupChunk;
static TouchupPath stale_TouchupPath;
static TouchupFont stale_TouchupFont;
static TouchupScene stale_TouchupScene;

#include "misuse_drawing.inc"
#include "misuse_images.inc"

// These use the images of misuse_images.inc.
#include "misuse_effects.inc"
#include "misuse_interop.inc"

#include "misuse_rendering.inc"
#include "misuse_svg.inc"
#include "misuse_text.inc"
#include "misuse_transforms.inc"

// These use the macros and the handles of those above.
#include "misuse_compositing.inc"
#include "misuse_dmabufs.inc"
#include "misuse_documents.inc"
#include "misuse_encoding.inc"
#include "misuse_queries.inc"
#include "misuse_recovery.inc"

static void ignore(uint32_t level, const char *message, void *user_data) {
    (void)level, (void)message, (void)user_data;
}

static void library(void) {
    INVALID("max_level", touchup_log_set_callback(ignore, 0, NULL));
    INVALID("max_level", touchup_log_set_callback(ignore, 5, NULL));
    NULL_POINTER("file_name", touchup_file_write(NULL, "a", 1));
    NULL_POINTER("data", touchup_file_write("unwritten", NULL, 1));
    REFUSED(IO, "absent/file", touchup_file_write("absent/file", "a", 1));
    CHECK(strcmp(touchup_status_name(UINT32_MAX), "unknown status") == 0);
    CHECK(strcmp(touchup_status_name(TOUCHUP_STATUS_CANCELLED + 1), "unknown status") == 0);
    strcat(misused, "touchup_status_name\n");
    // These take no argument to get wrong.
    strcat(misused, "touchup_last_error\ntouchup_threads_stop_idle\ntouchup_version\ntouchup_version_string\n");
}

#define BAD_INIT(type, macro, function, fields)                               \
    NULL_POINTER("out", function(NULL, sizeof(type)));                        \
    REFUSED(BUFFER_TOO_SMALL, "out_size", function(OUT, 0));                  \
    REFUSED(BUFFER_TOO_SMALL, "out_size", function(OUT, sizeof(type) - 1));   \
    REFUSED(BUFFER_TOO_SMALL, "out_size", function(OUT, sizeof(size_t) / 2)); \
    REFUSED(VERSION_MISMATCH, "out_size", function(OUT, sizeof(type) + sizeof(size_t)));

static void initialisers(void) {
    FOR_EACH_INITIALISER(BAD_INIT)
}

static void none_was_left_out(void) {
    FILE *file = fopen("functions.txt", "r");
    char line[128] = "\n";
    int functions = 0;
    for (; file && fgets(line + 1, sizeof line - 1, file); functions++)
        if (!strstr(misused, line)) fail(__FILE__, __LINE__, "never misused:%s", line);
    CHECK(functions > 0);
    if (file) fclose(file);
}

// The live objects are made after these, and so take over their slots in the table of handles.
static void make_stale_handles(TouchupRenderer other) {
    stale_TouchupRenderer = other;
    stale_TouchupCanvas = new_canvas(renderer);
    OK(touchup_canvas_add_group(stale_TouchupCanvas, NULL, &stale_TouchupChunk));
    OK(touchup_target_create(renderer, WIDTH, HEIGHT, NULL, &stale_TouchupTarget));
    OK(touchup_frame_create(&stale_TouchupFrame));
    OK(touchup_path_create_rect(box, &stale_TouchupPath));
    OK(touchup_font_create_from_file(font_file, 0, &stale_TouchupFont));
    OK(touchup_scene_create(&stale_TouchupScene));

    OK(touchup_renderer_destroy(stale_TouchupRenderer));
    OK(touchup_canvas_destroy(stale_TouchupCanvas));
    OK(touchup_target_destroy(stale_TouchupTarget));
    OK(touchup_frame_destroy(stale_TouchupFrame));
    OK(touchup_path_destroy(stale_TouchupPath));
    OK(touchup_font_destroy(stale_TouchupFont));
    OK(touchup_scene_destroy(stale_TouchupScene));
}

void run_tests(void) {
    TouchupRenderer other = new_renderer();
    TouchupCanvas foreign_canvas = new_canvas(other);
    OK(touchup_canvas_add_group(foreign_canvas, NULL, &foreign_group));
    OK(touchup_canvas_get_target(foreign_canvas, &foreign_target));
    make_stale_handles(other);

    TouchupTargetOptions in_host = TOUCHUP_TARGET_OPTIONS_INIT;
    in_host.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
    TouchupChunkOptions in_group = TOUCHUP_CHUNK_OPTIONS_INIT;
    OK(touchup_scene_create(&scene));
    OK(touchup_path_create_rect(box, &path));
    OK(touchup_frame_create(&frame));
    OK(touchup_target_create(renderer, WIDTH, HEIGHT, &in_host, &host_target));
    square = new_rect_scene(box, red);
    canvas = new_canvas(renderer);
    OK(touchup_canvas_get_target(canvas, &target));
    OK(touchup_canvas_add(canvas, square, NULL, &chunk));
    OK(touchup_canvas_add_group(canvas, NULL, &group));
    in_group.parent = group;
    OK(touchup_canvas_add_group(canvas, &in_group, &inner_group));
    show_canvas(canvas, frame);

    memset(&results, UNWRITTEN, sizeof results);
    library();
    initialisers();
    misuse_drawing();
    misuse_transforms();
    misuse_images();
    misuse_effects();
    misuse_interop();
    misuse_rendering();
    misuse_compositing();
    misuse_dmabufs();
    misuse_documents();
    misuse_encoding();
    misuse_queries();
    misuse_recovery();
    misuse_svg();
    misuse_text();
    none_was_left_out();

    TouchupSceneInfo scene_info;
    TouchupFrameInfo frame_info;
    OK(touchup_scene_get_info(scene, &scene_info, sizeof scene_info));
    CHECK(scene_info.empty);
    OK(touchup_frame_get_info(frame, &frame_info, sizeof frame_info));
    CHECK(frame_info.damage_pixels == WIDTH * HEIGHT);
    show_canvas(canvas, frame);
    OK(touchup_frame_get_info(frame, &frame_info, sizeof frame_info));
    CHECK(frame_info.damage_count == 0);
    PIXEL(5, 5, IS_RED), PIXEL(55, 5, IS_WHITE);

    OK(touchup_chunk_set_transform(chunk, TOUCHUP_TRANSLATE(50, 0)));
    show_canvas(canvas, frame);
    PIXEL(5, 5, IS_WHITE), PIXEL(55, 5, IS_RED);
    OK(touchup_target_destroy(host_target));
    OK(touchup_canvas_destroy(canvas));
    OK(touchup_canvas_destroy(foreign_canvas));
}
