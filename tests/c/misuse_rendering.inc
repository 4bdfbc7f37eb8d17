// Part of misuse.c: renderers, targets, frames, canvases and chunks.

static const TouchupRenderOptions *into_memory(TouchupPixels pixels) {
    static TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.pixels = pixels;
    return &options;
}

static void renderers(void) {
    const TouchupRendererOptions defaults = TOUCHUP_RENDERER_OPTIONS_INIT;
    REFUSED(VERSION_MISMATCH, "version", touchup_renderer_create(0, NULL, OUT));
    REFUSED(VERSION_MISMATCH, "version", touchup_renderer_create(TOUCHUP_VERSION + (1 << 10), NULL, OUT));
    REFUSED(VERSION_MISMATCH, "version", touchup_renderer_create(TOUCHUP_VERSION + (1 << 20), NULL, OUT));
    NULL_POINTER("out_renderer", touchup_renderer_create(TOUCHUP_VERSION, NULL, NULL));
    BAD_SIZE(TouchupRendererOptions, touchup_renderer_create(TOUCHUP_VERSION, &with, OUT));
    WITH(TouchupRendererOptions, defaults, with.backend = 3,
         INVALID("options.backend", touchup_renderer_create(TOUCHUP_VERSION, &with, OUT)));
    WITH(TouchupRendererOptions, defaults, (with.backend = backend, with.threads = UINT32_MAX),
         TOO_MANY("threads", touchup_renderer_create(TOUCHUP_VERSION, &with, OUT)));
    WITH(TouchupRendererOptions, defaults, (with.backend = TOUCHUP_BACKEND_GPU, with.drm_device = UINT64_MAX),
         REFUSED(NO_DEVICE, "drm_device", touchup_renderer_create(TOUCHUP_VERSION, &with, OUT)));
    BAD(TouchupRenderer, "renderer", touchup_renderer_destroy(bad));
    BAD_REPORT(touchup_renderer_get_info, TouchupRenderer, renderer, "out_info", TouchupRendererInfo);
    BAD_REPORT(touchup_renderer_get_metrics, TouchupRenderer, renderer, "out_metrics", TouchupFrameMetrics);
    BAD(TouchupRenderer, "renderer", touchup_renderer_get_host_cache_bytes(bad, OUT));
    NULL_POINTER("out_bytes", touchup_renderer_get_host_cache_bytes(renderer, NULL));
    BAD(TouchupRenderer, "renderer", touchup_renderer_get_time(bad, OUT));
    NULL_POINTER("out_ns", touchup_renderer_get_time(renderer, NULL));
    BAD(TouchupRenderer, "renderer", touchup_renderer_poll(bad, 1, OUT));
    INVALID("submission_id", touchup_renderer_poll(renderer, UINT64_MAX, OUT));
    NULL_POINTER("out_finished", touchup_renderer_poll(renderer, 1, NULL));
    BAD(TouchupRenderer, "renderer", touchup_renderer_wait(bad, 1, 0));
    INVALID("submission_id", touchup_renderer_wait(renderer, UINT64_MAX, TOUCHUP_WAIT_FOREVER));
}

static void tuning(void) {
    const size_t size = sizeof(TouchupOffscreenRenderTiming);
    BAD(TouchupRenderer, "renderer", touchup_renderer_set_route(bad, "ppt8", TOUCHUP_ROUTE_MODE_ON));
    NULL_POINTER("route_name", touchup_renderer_set_route(renderer, NULL, TOUCHUP_ROUTE_MODE_ON));
    INVALID("solid_fuse", touchup_renderer_set_route(renderer, "solid-fuse", TOUCHUP_ROUTE_MODE_ON));
    INVALID("mode", touchup_renderer_set_route(renderer, "ppt8", 3));
    BAD(TouchupRenderer, "renderer", touchup_renderer_get_route(bad, "ppt8", OUT));
    INVALID("route", touchup_renderer_get_route(renderer, "", OUT));
    NULL_POINTER("out_mode", touchup_renderer_get_route(renderer, "ppt8", NULL));
    BAD(TouchupRenderer, "renderer", touchup_renderer_trim(bad));
    BAD(TouchupRenderer, "renderer", touchup_renderer_poll_timing(bad, 1, OUT, OUT, size));
    INVALID("submission_id", touchup_renderer_poll_timing(renderer, UINT64_MAX, OUT, OUT, size));
    INVALID("profiled", touchup_renderer_poll_timing(renderer, 1, OUT, OUT, size));
    NULL_POINTER("out_ready", touchup_renderer_poll_timing(renderer, 1, NULL, OUT, size));
    NULL_POINTER("out_timing", touchup_renderer_poll_timing(renderer, 1, OUT, NULL, size));
    REFUSED(BUFFER_TOO_SMALL, "out_size", touchup_renderer_poll_timing(renderer, 1, OUT, OUT, 0));
    BAD(TouchupRenderer, "renderer", touchup_renderer_encode_trace(bad, NULL, 0, OUT));
    BAD_LIST("out_bytes", touchup_renderer_encode_trace(renderer, list, capacity, count));
    BAD(TouchupRenderer, "renderer", touchup_renderer_save_trace(bad, "unwritten.json"));
    NULL_POINTER("file_name", touchup_renderer_save_trace(renderer, NULL));
    REFUSED(IO, "absent/folder.json", touchup_renderer_save_trace(renderer, "absent/folder.json"));
    CHECK(!touchup_route_name(UINT32_MAX) && !touchup_stage_name(0) && !touchup_stage_name(33));
    strcat(misused, "touchup_route_name\ntouchup_stage_name\n");
}

// A call that takes `into`, `options` and `report`.
#define BAD_RENDER(call)                                                                  \
    do {                                                                                  \
        const TouchupRenderOptions *options = NULL;                                       \
        TouchupFrame report = frame;                                                      \
        TouchupTarget into = stale_TouchupTarget;                                         \
        REFUSED(STALE_HANDLE, "target", call);                                            \
        into.id = canvas.id, REFUSED(WRONG_KIND, "target", call);                         \
        into = foreign_target, REFUSED(WRONG_OWNER, "target", call);                      \
        into = host_target, INVALID("pixels", call);                                      \
        into = target, report = stale_TouchupFrame, REFUSED(STALE_HANDLE, "frame", call); \
        report.id = target.id, REFUSED(WRONG_KIND, "frame", call);                        \
        report = frame, options = into_memory((TouchupPixels){OUT, sizeof picture, 0});   \
        INVALID("pixels", call);                                                          \
        TouchupRenderOptions changed = TOUCHUP_RENDER_OPTIONS_INIT;                       \
        options = &changed, changed.profile = 99, INVALID("options.profile", call);       \
        changed.profile = 0, changed.reserved = 1, INVALID("options.reserved", call);     \
        changed.size = 0, INVALID("options.size", call);                                  \
    } while (0)

static void submits(void) {
    const size_t all = TOUCHUP_WHOLE_TARGET;
    BAD(TouchupRenderer, "renderer", touchup_renderer_submit(bad, scene, target, NULL, all, red, NULL, frame));
    BAD(TouchupScene, "scene", touchup_renderer_submit(renderer, bad, target, NULL, all, red, NULL, frame));
    BAD(TouchupTarget, "target", touchup_renderer_submit(renderer, scene, bad, NULL, all, red, NULL, frame));
    BAD_RECTS("damage", touchup_renderer_submit(renderer, scene, target, rects, count, red, NULL, frame));
    INVALID("background", touchup_renderer_submit(renderer, scene, target, NULL, all, nan_color, NULL, frame));
    BAD_RENDER(touchup_renderer_submit(renderer, scene, into, NULL, all, red, options, report));
    BAD_PIXELS(touchup_renderer_submit(renderer, scene, host_target, NULL, all, red, into_memory(pixels), frame));
}

static void submits_over(void) {
    const size_t all = TOUCHUP_WHOLE_TARGET;
    BAD(TouchupRenderer, "renderer", touchup_renderer_submit_over(bad, scene, target, NULL, all, NULL, frame));
    BAD(TouchupScene, "scene", touchup_renderer_submit_over(renderer, bad, target, NULL, all, NULL, frame));
    BAD(TouchupTarget, "target", touchup_renderer_submit_over(renderer, scene, bad, NULL, all, NULL, frame));
    BAD_RECTS("damage", touchup_renderer_submit_over(renderer, scene, target, rects, count, NULL, frame));
    BAD_RENDER(touchup_renderer_submit_over(renderer, scene, into, NULL, all, options, report));
    BAD_PIXELS(touchup_renderer_submit_over(renderer, scene, host_target, NULL, all, into_memory(pixels), frame));
}

static void color_transforms(void) {
    static const float zeros[3 * 8], with_nan[3 * 8] = {[5] = NAN}, huge[9] = {1e30f};
    const TouchupColorTransform none = TOUCHUP_COLOR_TRANSFORM_INIT;
    BAD(TouchupTarget, "target", touchup_target_set_color_transform(bad, NULL));
    BAD_SIZE(TouchupColorTransform, touchup_target_set_color_transform(target, &with));
#define BAD_STEP(change, status, argument)    \
    WITH(TouchupColorTransform, none, change, \
         REFUSED(status, argument, touchup_target_set_color_transform(target, &with)))
#define BAD_TRIPLES(field, count)                                                \
    BAD_STEP(with.count = 2, NULL_POINTER, "transform." #field);                 \
    BAD_STEP((with.field = zeros, with.count = 1), INVALID_ARGUMENT, #field);    \
    BAD_STEP((with.field = with_nan, with.count = 2), INVALID_ARGUMENT, #field); \
    BAD_STEP((with.field = zeros, with.count = SIZE_MAX), LIMIT_EXCEEDED, "transform." #field)
    BAD_TRIPLES(before, before_count);
    BAD_TRIPLES(table, table_side);
    BAD_TRIPLES(after, after_count);
    BAD_STEP(with.matrix = with_nan, INVALID_ARGUMENT, "matrix");
    BAD_STEP(with.matrix = huge, INVALID_ARGUMENT, "matrix");

    TouchupColorTransform darkening = none;
    darkening.matrix = zeros;
    TouchupTarget other;
    TouchupTargetOptions floats = TOUCHUP_TARGET_OPTIONS_INIT;
    floats.format = TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT;
    OK(touchup_target_create(renderer, 8, 8, &floats, &other));
    INVALID("floats", touchup_target_set_color_transform(other, &darkening));
    OK(touchup_target_destroy(other));

    OK(touchup_target_create(renderer, 8, 8, NULL, &other));
    OK(touchup_target_set_color_transform(other, &darkening));
    INVALID("colour transform",
            touchup_renderer_submit_over(renderer, scene, other, NULL, TOUCHUP_WHOLE_TARGET, NULL, frame));
    OK(touchup_target_destroy(other));
}

static void targets(void) {
    const TouchupTargetOptions defaults = TOUCHUP_TARGET_OPTIONS_INIT;
    BAD(TouchupRenderer, "renderer", touchup_target_create(bad, 8, 8, NULL, OUT));
    INVALID("width", touchup_target_create(renderer, 0, 8, NULL, OUT));
    TOO_MANY("height", touchup_target_create(renderer, 8, UINT32_MAX, NULL, OUT));
    NULL_POINTER("out_target", touchup_target_create(renderer, 8, 8, NULL, NULL));
    BAD_SIZE(TouchupTargetOptions, touchup_target_create(renderer, 8, 8, &with, OUT));
#define BAD_TARGET_OPTION(field)                          \
    WITH(TouchupTargetOptions, defaults, with.field = 99, \
         INVALID("options." #field, touchup_target_create(renderer, 8, 8, &with, OUT)))
    BAD_TARGET_OPTION(kind);
    BAD_TARGET_OPTION(format);
    BAD_TARGET_OPTION(alpha);
    BAD_TARGET_OPTION(transform);
    BAD(TouchupTarget, "target", touchup_target_destroy(bad));
    INVALID("target", touchup_target_destroy(target));
    BAD_REPORT(touchup_target_get_info, TouchupTarget, target, "out_info", TouchupTargetInfo);
    BAD(TouchupTarget, "target", touchup_target_invalidate(bad, NULL, TOUCHUP_WHOLE_TARGET));
    BAD_RECTS("rects", touchup_target_invalidate(target, rects, count));

    const TouchupPixels whole = {OUT, sizeof picture, 0};
    BAD(TouchupTarget, "target", touchup_target_read(bad, NULL, TOUCHUP_WHOLE_TARGET, whole));
    INVALID("target", touchup_target_read(host_target, NULL, TOUCHUP_WHOLE_TARGET, whole));
    BAD_RECTS("rects", touchup_target_read(target, rects, count, whole));
    BAD_PIXELS(touchup_target_read(target, NULL, TOUCHUP_WHOLE_TARGET, pixels));
    BAD(TouchupTarget, "target", touchup_target_read_changes(bad, 0, whole, OUT));
    INVALID("target", touchup_target_read_changes(host_target, 0, whole, OUT));
    BAD_PIXELS(touchup_target_read_changes(target, 0, pixels, OUT));
    NULL_POINTER("out_since", touchup_target_read_changes(target, 0, whole, NULL));
    BAD(TouchupTarget, "target", touchup_target_get_damage(bad, 0, OUT, 9, OUT));
    BAD_LIST("out_rects", touchup_target_get_damage(target, 0, list, capacity, count));

    BAD(TouchupTarget, "target", touchup_target_encode_png(bad, NULL, 0, OUT));
    INVALID("target", touchup_target_encode_png(host_target, NULL, 0, OUT));
    BAD_LIST("out_bytes", touchup_target_encode_png(target, list, capacity, count));
    BAD(TouchupTarget, "target", touchup_target_save_png(bad, "unwritten.png"));
    NULL_POINTER("file_name", touchup_target_save_png(target, NULL));
    REFUSED(IO, "absent/folder.png", touchup_target_save_png(target, "absent/folder.png"));
}

static void frames(void) {
    NULL_POINTER("out_frame", touchup_frame_create(NULL));
    BAD(TouchupFrame, "frame", touchup_frame_destroy(bad));
    BAD_REPORT(touchup_frame_get_info, TouchupFrame, frame, "out_info", TouchupFrameInfo);
    BAD_REPORT(touchup_frame_get_metrics, TouchupFrame, frame, "out_metrics", TouchupFrameMetrics);
    BAD_REPORT(touchup_frame_get_timing, TouchupFrame, frame, "out_timing", TouchupOffscreenRenderTiming);
    INVALID("frame", touchup_frame_get_timing(frame, OUT, sizeof(TouchupOffscreenRenderTiming)));
    BAD(TouchupFrame, "frame", touchup_frame_get_damage(bad, OUT, 9, OUT));
    BAD_LIST("out_rects", touchup_frame_get_damage(frame, list, capacity, count));
}

// A call that takes `into`, `options` and `out`.
#define BAD_ADD(call)                                                               \
    do {                                                                            \
        TouchupChunkOptions options = TOUCHUP_CHUNK_OPTIONS_INIT;                   \
        TouchupChunk *out = OUT;                                                    \
        TouchupCanvas into = {0};                                                   \
        REFUSED(NULL_HANDLE, "canvas", call);                                       \
        into = stale_TouchupCanvas, REFUSED(STALE_HANDLE, "canvas", call);          \
        into.id = group.id, REFUSED(WRONG_KIND, "canvas", call);                    \
        into = canvas, out = NULL, NULL_POINTER("out_chunk", call);                 \
        out = OUT, options.parent = stale_TouchupChunk;                             \
        REFUSED(STALE_HANDLE, "options.parent", call);                              \
        options.parent.id = canvas.id, REFUSED(WRONG_KIND, "options.parent", call); \
        options.parent = foreign_group, REFUSED(WRONG_OWNER, "parent", call);       \
        options.parent = chunk, INVALID("parent", call);                            \
        options.parent = group, options.transform = nan_transform;                  \
        INVALID("transform", call);                                                 \
        options.size = 0, INVALID("options.size", call);                            \
    } while (0)

static void canvases(void) {
    const TouchupCanvasOptions defaults = TOUCHUP_CANVAS_OPTIONS_INIT;
    BAD(TouchupRenderer, "renderer", touchup_canvas_create(bad, 8, 8, NULL, OUT));
    INVALID("height", touchup_canvas_create(renderer, 8, 0, NULL, OUT));
    TOO_MANY("width", touchup_canvas_create(renderer, UINT32_MAX, 8, NULL, OUT));
    NULL_POINTER("out_canvas", touchup_canvas_create(renderer, 8, 8, NULL, NULL));
    BAD_SIZE(TouchupCanvasOptions, touchup_canvas_create(renderer, 8, 8, &with, OUT));
#define BAD_CANVAS_OPTION(field, value)                      \
    WITH(TouchupCanvasOptions, defaults, with.field = value, \
         INVALID(#field, touchup_canvas_create(renderer, 8, 8, &with, OUT)))
    BAD_CANVAS_OPTION(background, nan_color);
    BAD_CANVAS_OPTION(format, 99);
    BAD_CANVAS_OPTION(alpha, 99);
    BAD(TouchupCanvas, "canvas", touchup_canvas_destroy(bad));
    BAD_REPORT(touchup_canvas_get_info, TouchupCanvas, canvas, "out_info", TouchupCanvasInfo);
    BAD(TouchupCanvas, "canvas", touchup_canvas_get_target(bad, OUT));
    NULL_POINTER("out_target", touchup_canvas_get_target(canvas, NULL));
    BAD(TouchupCanvas, "canvas", touchup_canvas_set_view(bad, identity));
    INVALID("transform", touchup_canvas_set_view(canvas, nan_transform));
    BAD(TouchupCanvas, "canvas", touchup_canvas_set_background(bad, red));
    INVALID("background", touchup_canvas_set_background(canvas, nan_color));
    BAD(TouchupCanvas, "canvas", touchup_canvas_resize(bad, 8, 8));
    INVALID("width", touchup_canvas_resize(canvas, 0, 8));
    TOO_MANY("height", touchup_canvas_resize(canvas, 8, UINT32_MAX));

    BAD_ADD(touchup_canvas_add(into, square, &options, out));
    BAD(TouchupScene, "scene", touchup_canvas_add(canvas, bad, NULL, OUT));
    BAD_ADD(touchup_canvas_add_group(into, &options, out));
    BAD(TouchupCanvas, "canvas", touchup_canvas_read(bad, 0, 0, PICTURE));
    INVALID("format", touchup_canvas_read(canvas, 9, 0, PICTURE));
    INVALID("alpha", touchup_canvas_read(canvas, 0, 9, PICTURE));
    BAD_PIXELS(touchup_canvas_read(canvas, TOUCHUP_PIXEL_FORMAT_RGBA8, TOUCHUP_ALPHA_MODE_PREMULTIPLIED, pixels));
    BAD_PIXELS(touchup_canvas_read(canvas, TOUCHUP_PIXEL_FORMAT_BGRA8, TOUCHUP_ALPHA_MODE_STRAIGHT, pixels));
    BAD(TouchupCanvas, "canvas", touchup_canvas_encode_png(bad, NULL, 0, OUT));
    BAD_LIST("out_bytes", touchup_canvas_encode_png(canvas, list, capacity, count));
    BAD(TouchupCanvas, "canvas", touchup_canvas_save_png(bad, "unwritten.png"));
    NULL_POINTER("file_name", touchup_canvas_save_png(canvas, NULL));
    REFUSED(IO, "absent/folder.png", touchup_canvas_save_png(canvas, "absent/folder.png"));

    BAD(TouchupCanvas, "canvas", touchup_canvas_get_pending_damage(bad, target, NULL, 0, OUT));
    BAD_OPTIONAL(TouchupTarget, "target", touchup_canvas_get_pending_damage(canvas, bad, NULL, 0, OUT));
    REFUSED(WRONG_OWNER, "target", touchup_canvas_get_pending_damage(canvas, foreign_target, NULL, 0, OUT));
    BAD_LIST("out_rects", touchup_canvas_get_pending_damage(canvas, host_target, list, capacity, count));
    BAD(TouchupCanvas, "canvas", touchup_canvas_render(bad, target, NULL, frame));
    BAD_RENDER(touchup_canvas_render(canvas, into, options, report));
    BAD_PIXELS(touchup_canvas_render(canvas, host_target, into_memory(pixels), frame));
}

static void chunks(void) {
    BAD(TouchupChunk, "chunk", touchup_chunk_remove(bad));
    BAD_REPORT(touchup_chunk_get_info, TouchupChunk, chunk, "out_info", TouchupChunkInfo);
    BAD(TouchupChunk, "chunk", touchup_chunk_replace(bad, scene));
    BAD(TouchupScene, "scene", touchup_chunk_replace(chunk, bad));
    INVALID("chunk", touchup_chunk_replace(group, square));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_transform(bad, identity));
    INVALID("transform", touchup_chunk_set_transform(chunk, nan_transform));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_opacity(bad, 1));
    INVALID("opacity", touchup_chunk_set_opacity(chunk, NAN));
    INVALID("opacity", touchup_chunk_set_opacity(chunk, 1.5f));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_visible(bad, false));

    const TouchupClipOptions defaults = TOUCHUP_CLIP_OPTIONS_INIT;
    BAD(TouchupChunk, "chunk", touchup_chunk_set_clip(bad, path, NULL));
    BAD_OPTIONAL(TouchupPath, "path", touchup_chunk_set_clip(chunk, bad, NULL));
    BAD_SIZE(TouchupClipOptions, touchup_chunk_set_clip(chunk, path, &with));
    WITH(TouchupClipOptions, defaults, with.rule = 2,
         INVALID("options.rule", touchup_chunk_set_clip(chunk, path, &with)));
    WITH(TouchupClipOptions, defaults, with.transform = nan_transform,
         INVALID("transform", touchup_chunk_set_clip(chunk, path, &with)));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_clip_rect(bad, box));
    INVALID("rect", touchup_chunk_set_clip_rect(chunk, nan_box));

    BAD(TouchupChunk, "chunk", touchup_chunk_set_parent(bad, group));
    BAD_OPTIONAL(TouchupChunk, "parent", touchup_chunk_set_parent(chunk, bad));
    REFUSED(WRONG_OWNER, "parent", touchup_chunk_set_parent(chunk, foreign_group));
    INVALID("parent", touchup_chunk_set_parent(group, chunk));
    INVALID("parent", touchup_chunk_set_parent(group, group));
    INVALID("parent", touchup_chunk_set_parent(group, inner_group));

    const TouchupChunk none = {0};
    BAD(TouchupChunk, "chunk", touchup_chunk_reorder(bad, TOUCHUP_POSITION_BACK, none));
    INVALID("position", touchup_chunk_reorder(chunk, 4, none));
    BAD(TouchupChunk, "sibling", touchup_chunk_reorder(chunk, TOUCHUP_POSITION_ABOVE, bad));
    REFUSED(WRONG_OWNER, "sibling", touchup_chunk_reorder(chunk, TOUCHUP_POSITION_BELOW, foreign_group));
    INVALID("sibling", touchup_chunk_reorder(chunk, TOUCHUP_POSITION_BELOW, inner_group));
    INVALID("sibling", touchup_chunk_reorder(chunk, TOUCHUP_POSITION_FRONT, group));
}

static void misuse_rendering(void) {
    renderers();
    tuning();
    submits();
    submits_over();
    color_transforms();
    targets();
    frames();
    canvases();
    chunks();
}
