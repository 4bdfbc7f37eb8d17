// A save that fails leaves the old file as it was.

#define _XOPEN_SOURCE 700

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "harness.h"

static const char OLD[] = "the old file";

static bool holds_the_old_bytes(const char *name) {
    char found[2 * sizeof OLD];
    FILE *file = fopen(name, "rb");
    if (!file) return false;
    const size_t length = fread(found, 1, sizeof found, file);
    fclose(file);
    return length == sizeof OLD && memcmp(found, OLD, length) == 0;
}

void run_tests(void) {
    TouchupCanvas canvas = new_canvas(renderer);
    TouchupTarget target;
    OK(touchup_canvas_get_target(canvas, &target));
    OK(touchup_canvas_save_png(canvas, "kept"));
    OK(touchup_target_save_png(target, "kept"));
    OK(touchup_file_write("kept", OLD, sizeof OLD));

    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 9, 9), RED);
    TouchupDocument document;
    OK(touchup_document_create_svg(scene, NULL, &document));

    // Writes now fail after a file's first bytes, as on a full disk.
    struct rlimit before, tight;
    CHECK(getrlimit(RLIMIT_FSIZE, &before) == 0);
    tight = before;
    tight.rlim_cur = 4;
    signal(SIGXFSZ, SIG_IGN);
    CHECK(setrlimit(RLIMIT_FSIZE, &tight) == 0);
    const TouchupStatus statuses[] = {
        touchup_canvas_save_png(canvas, "kept"),
        touchup_target_save_png(target, "kept"),
        touchup_renderer_save_trace(renderer, "kept"),
        touchup_document_save(document, "kept"),
        touchup_file_write("kept", picture, sizeof picture),
    };
    CHECK(setrlimit(RLIMIT_FSIZE, &before) == 0);

    for (size_t i = 0; i < COUNT(statuses); i++) CHECK(statuses[i] == TOUCHUP_STATUS_IO);
    CHECK(holds_the_old_bytes("kept"));
    OK(touchup_document_destroy(document));
    OK(touchup_scene_destroy(scene));
    OK(touchup_canvas_destroy(canvas));
}
