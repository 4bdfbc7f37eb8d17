// Part of misuse.c: what an editor asks of a canvas, and the paths that it makes.

// A call that takes `view`, which may be null but must be the canvas's.
#define BAD_VIEW(call)                                           \
    do {                                                         \
        TouchupView view = stale_view;                           \
        REFUSED(STALE_HANDLE, "view", call);                     \
        view.id = font.id, REFUSED(WRONG_KIND, "view", call);    \
        view = foreign_view, REFUSED(WRONG_OWNER, "view", call); \
    } while (0)

static void canvas_queries(void) {
    const TouchupView own = {0};
    const TouchupPoint inside = {5, 5};
    TouchupView stale_view, foreign_view;
    TouchupCanvas other = new_canvas(renderer);
    OK(touchup_canvas_add_view(canvas, 1, 1, NULL, &stale_view));
    OK(touchup_view_remove(stale_view));
    OK(touchup_canvas_add_view(other, 1, 1, NULL, &foreign_view));

    BAD(TouchupCanvas, "canvas", touchup_canvas_hit_test_all(bad, own, inside, 0, OUT, 9, OUT));
    BAD_VIEW(touchup_canvas_hit_test_all(canvas, view, inside, 0, OUT, 9, OUT));
    INVALID("point", touchup_canvas_hit_test_all(canvas, own, nan_points[2], 0, OUT, 9, OUT));
    INVALID("tolerance", touchup_canvas_hit_test_all(canvas, own, inside, -1, OUT, 9, OUT));
    BAD_LIST("out_hits", touchup_canvas_hit_test_all(canvas, own, inside, 0, list, capacity, count));

    BAD(TouchupCanvas, "canvas", touchup_canvas_get_chunks_in(bad, own, path, false, OUT, 9, OUT));
    BAD_VIEW(touchup_canvas_get_chunks_in(canvas, view, path, false, OUT, 9, OUT));
    BAD(TouchupPath, "area", touchup_canvas_get_chunks_in(canvas, own, bad, false, OUT, 9, OUT));
    BAD_LIST("out_chunks", touchup_canvas_get_chunks_in(canvas, own, path, false, list, capacity, count));

    BAD(TouchupCanvas, "canvas", touchup_canvas_get_children(bad, NO_CHUNK, OUT, 9, OUT));
    BAD_OPTIONAL(TouchupChunk, "parent", touchup_canvas_get_children(canvas, bad, OUT, 9, OUT));
    REFUSED(WRONG_OWNER, "parent", touchup_canvas_get_children(canvas, foreign_group, OUT, 9, OUT));
    BAD_LIST("out_chunks", touchup_canvas_get_children(canvas, group, list, capacity, count));

    BAD(TouchupCanvas, "canvas", touchup_scene_create_from_canvas(bad, own, OUT));
    BAD_VIEW(touchup_scene_create_from_canvas(canvas, view, OUT));
    NULL_POINTER("out_scene", touchup_scene_create_from_canvas(canvas, own, NULL));
    OK(touchup_canvas_destroy(other));
}

static void chunk_queries(void) {
    BAD(TouchupChunk, "chunk", touchup_chunk_get_scene(bad, OUT));
    NULL_POINTER("out_scene", touchup_chunk_get_scene(chunk, NULL));
    BAD(TouchupChunk, "chunk", touchup_chunk_get_bounds(bad, OUT));
    NULL_POINTER("out_bounds", touchup_chunk_get_bounds(chunk, NULL));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_host_id(bad, 1));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_hittable(bad, false));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_isolated(bad, true));
}

static void editors_paths(void) {
    BAD(TouchupPath, "first", touchup_path_create_combined(bad, path, 0, 0, OUT));
    BAD(TouchupPath, "second", touchup_path_create_combined(path, bad, 0, 0, OUT));
    INVALID("operation", touchup_path_create_combined(path, path, TOUCHUP_PATH_OPERATION_XOR + 1, 0, OUT));
    INVALID("rule", touchup_path_create_combined(path, path, 0, 2, OUT));
    NULL_POINTER("out_path", touchup_path_create_combined(path, path, 0, 0, NULL));

    const double widths[] = {1, 2, 3}, negative[] = {1, -2, 3}, no_number[] = {1, 2, NAN};
    NULL_POINTER("points", touchup_path_create_variable_stroke(NULL, widths, 3, OUT));
    NULL_POINTER("widths", touchup_path_create_variable_stroke(points, NULL, 3, OUT));
    TOO_MANY("points", touchup_path_create_variable_stroke(points, widths, SIZE_MAX, OUT));
    INVALID("points", touchup_path_create_variable_stroke(nan_points, widths, 3, OUT));
    INVALID("widths", touchup_path_create_variable_stroke(points, negative, 3, OUT));
    INVALID("widths", touchup_path_create_variable_stroke(points, no_number, 3, OUT));
    NULL_POINTER("out_path", touchup_path_create_variable_stroke(points, widths, 3, NULL));
}

static void misuse_queries(void) {
    canvas_queries();
    chunk_queries();
    editors_paths();
}
