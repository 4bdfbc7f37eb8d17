// Part of misuse.c: views, ages, and what paces a host's loop.

static void misuse_compositing(void) {
    const TouchupViewOptions defaults = TOUCHUP_VIEW_OPTIONS_INIT;
    const TouchupPoint point = {1, 1};
    TouchupView view, stale_TouchupView, ended;
    TouchupCanvas short_lived = new_canvas(renderer);
    OK(touchup_canvas_add_view(short_lived, 1, 1, NULL, &ended));
    OK(touchup_canvas_destroy(short_lived));
    REFUSED(STALE_HANDLE, "view", touchup_view_remove(ended));
    OK(touchup_canvas_add_view(canvas, 1, 1, NULL, &stale_TouchupView));
    OK(touchup_view_remove(stale_TouchupView));
    OK(touchup_canvas_add_view(canvas, WIDTH, HEIGHT, NULL, &view));

    BAD(TouchupCanvas, "canvas", touchup_canvas_add_view(bad, 8, 8, NULL, OUT));
    INVALID("width", touchup_canvas_add_view(canvas, 0, 8, NULL, OUT));
    NULL_POINTER("out_view", touchup_canvas_add_view(canvas, 8, 8, NULL, NULL));
    BAD_SIZE(TouchupViewOptions, touchup_canvas_add_view(canvas, 8, 8, &with, OUT));
    WITH(TouchupViewOptions, defaults, with.transform = nan_transform,
         INVALID("transform", touchup_canvas_add_view(canvas, 8, 8, &with, OUT)));
    BAD(TouchupView, "view", touchup_view_remove(bad));
    BAD_REPORT(touchup_view_get_info, TouchupView, view, "out_info", TouchupViewInfo);
    BAD(TouchupView, "view", touchup_view_set_transform(bad, identity));
    INVALID("transform", touchup_view_set_transform(view, nan_transform));
    BAD(TouchupView, "view", touchup_view_set_background(bad, red));
    INVALID("background", touchup_view_set_background(view, nan_color));
    BAD(TouchupView, "view", touchup_view_resize(bad, 8, 8));
    TOO_MANY("height", touchup_view_resize(view, 8, UINT32_MAX));
    BAD(TouchupView, "view", touchup_view_hit_test(bad, point, 0, OUT, sizeof(TouchupHit)));
    INVALID("tolerance", touchup_view_hit_test(view, point, -1, OUT, sizeof(TouchupHit)));
    BAD(TouchupView, "view", touchup_view_get_pending_damage(bad, target, OUT, 9, OUT));
    BAD(TouchupTarget, "target", touchup_view_get_pending_damage(view, bad, OUT, 9, OUT));
    BAD_LIST("out_rects", touchup_view_get_pending_damage(view, target, list, capacity, count));
    BAD(TouchupView, "view", touchup_view_render(bad, target, NULL, frame));
    BAD(TouchupTarget, "target", touchup_view_render(view, bad, NULL, frame));
    BAD_RENDER(touchup_view_render(view, into, options, report));
    TouchupRenderOptions aged = TOUCHUP_RENDER_OPTIONS_INIT;
    aged.age = 1, INVALID("age", touchup_view_render(view, target, &aged, frame));
    aged.age = -2, INVALID("options.age", touchup_view_render(view, host_target, &aged, frame));
    OK(touchup_view_remove(view));

    BAD(TouchupChunk, "chunk", touchup_chunk_set_snapped(bad, true));
    BAD(TouchupChunk, "chunk", touchup_chunk_set_snapping(bad, TOUCHUP_SNAPPING_SIZE));
    INVALID("snapping", touchup_chunk_set_snapping(chunk, 3));
    BAD(TouchupFrame, "frame", touchup_frame_get_changes(bad, OUT, 9, OUT));
    BAD_LIST("out_rects", touchup_frame_get_changes(frame, list, capacity, count));

    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.pipeline_build = 4;
    INVALID("options.pipeline_build", touchup_renderer_create(TOUCHUP_VERSION, &options, OUT));
    BAD_REPORT(touchup_renderer_get_pipeline_info, TouchupRenderer, renderer, "out_info", TouchupPipelineInfo);
    BAD(TouchupRenderer, "renderer", touchup_renderer_create_completion_fd(bad, 1, OUT));
    INVALID("submission_id", touchup_renderer_create_completion_fd(renderer, UINT64_MAX, OUT));
    NULL_POINTER("out_fd", touchup_renderer_create_completion_fd(renderer, 1, NULL));
}
