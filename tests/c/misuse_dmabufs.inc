// Part of misuse.c: dma-bufs and sync files. What needs a real dma-buf is in tests/dmabuf.

enum { XRGB8888 = 0x34325258, NV12 = 0x3231564e };

// No dma-buf can be imported here, so a handle that never was stands in for a destroyed one.
static const TouchupDmabuf stale_TouchupDmabuf = {UINT64_MAX};

// Gives the number that the next descriptor will have.
static int lowest_closed_fd(void) {
    const int fd = open("/dev/null", O_RDONLY);
    CHECK(fd >= 0 && close(fd) == 0);
    return fd;
}

static void dmabuf_imports(int pipe_fd, int file_fd) {
    const int closed = lowest_closed_fd();
    TouchupDmabufPlane planes[] = {{pipe_fd, 0, 32}, {pipe_fd, 0, 32}};
    TouchupDmabufLayout layout = TOUCHUP_DMABUF_LAYOUT_INIT;
    layout.planes = planes, layout.plane_count = 1;
    layout.width = layout.height = 8, layout.format = XRGB8888;
    BAD(TouchupRenderer, "renderer", touchup_dmabuf_import(bad, &layout, OUT));
    NULL_POINTER("layout", touchup_dmabuf_import(renderer, NULL, OUT));
    NULL_POINTER("out_dmabuf", touchup_dmabuf_import(renderer, &layout, NULL));
    BAD_SIZE(TouchupDmabufLayout, touchup_dmabuf_import(renderer, &with, OUT));
#define BAD_IMPORT(change, status, argument) \
    WITH(TouchupDmabufLayout, layout, change, REFUSED(status, argument, touchup_dmabuf_import(renderer, &with, OUT)))
    BAD_IMPORT(with.planes = NULL, NULL_POINTER, "layout.planes");
    BAD_IMPORT(with.plane_count = 0, INVALID_ARGUMENT, "planes has 0");
    BAD_IMPORT(with.plane_count = 2, INVALID_ARGUMENT, "planes has 2");
    BAD_IMPORT(with.plane_count = SIZE_MAX, LIMIT_EXCEEDED, "layout.planes");
    BAD_IMPORT(with.format = NV12, INVALID_ARGUMENT, "planes has 1");
    BAD_IMPORT(with.format = 0, UNSUPPORTED, "format");
    BAD_IMPORT(with.modifier = (UINT64_C(1) << 56) - 1, UNSUPPORTED, "DRM_FORMAT_MOD_INVALID");
    BAD_IMPORT(with.width = 0, INVALID_ARGUMENT, "width");
    BAD_IMPORT(with.height = UINT32_MAX, LIMIT_EXCEEDED, "height");
    BAD_IMPORT(with.reserved = 1, INVALID_ARGUMENT, "layout.reserved");
    BAD_IMPORT(planes[0].fd = -1, INVALID_ARGUMENT, "planes[0].fd is -1");
    BAD_IMPORT(planes[0].fd = closed, INVALID_ARGUMENT, "not an open descriptor");
    BAD_IMPORT(planes[0].fd = pipe_fd, INVALID_ARGUMENT, "not a dma-buf");
    BAD_IMPORT(planes[0].fd = file_fd, INVALID_ARGUMENT, "not a dma-buf");
    // No duplicate was left open.
    CHECK(lowest_closed_fd() == closed);
}

static void dmabuf_handles(void) {
    const TouchupImageData data = two_by_two();
    OK(touchup_image_create(2, 2, &data, &image));
    BAD(TouchupDmabuf, "dmabuf", touchup_dmabuf_destroy(bad));
    BAD(TouchupDmabuf, "dmabuf", touchup_image_create_from_dmabuf(bad, NULL, OUT));
    BAD(TouchupDmabuf, "dmabuf", touchup_image_update_dmabuf(image, bad, NULL, TOUCHUP_WHOLE_TARGET, NULL));
    BAD(TouchupImage, "image", touchup_image_update_dmabuf(bad, stale_TouchupDmabuf, NULL, TOUCHUP_WHOLE_TARGET, NULL));
    OK(touchup_image_destroy(image));
}

// A call that takes `into` and `options`.
#define BAD_DMABUF_RENDER(call)                                                                     \
    do {                                                                                            \
        TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;                                 \
        TouchupTarget into = output;                                                                \
        INVALID("dmabuf is needed", call);                                                          \
        options.dmabuf = stale_TouchupDmabuf, REFUSED(STALE_HANDLE, "options.dmabuf", call);        \
        options.dmabuf.id = output.id, REFUSED(WRONG_KIND, "options.dmabuf", call);                 \
        into = target, options.dmabuf.id = 0, options.wait_fd = no_fence, INVALID("wait_fd", call); \
    } while (0)

static void dmabuf_targets(int no_fence) {
    const size_t all = TOUCHUP_WHOLE_TARGET;
    TouchupTarget output;
    TouchupTargetOptions in_dmabufs = TOUCHUP_TARGET_OPTIONS_INIT;
    in_dmabufs.kind = TOUCHUP_TARGET_KIND_DMABUF;
    OK(touchup_target_create(renderer, WIDTH, HEIGHT, &in_dmabufs, &output));
    BAD_DMABUF_RENDER(touchup_canvas_render(canvas, into, &options, frame));
    BAD_DMABUF_RENDER(touchup_renderer_submit(renderer, scene, into, NULL, all, red, &options, frame));
    BAD_DMABUF_RENDER(touchup_renderer_submit_over(renderer, scene, into, NULL, all, &options, frame));
    OK(touchup_target_destroy(output));
}

static void misuse_dmabufs(void) {
    BAD(TouchupRenderer, "renderer", touchup_renderer_get_dmabuf_formats(bad, OUT, 99, OUT));
    // A GPU may list none, but the CPU lists some.
    TouchupRenderer cpu;
    TouchupRendererOptions on_cpu = TOUCHUP_RENDERER_OPTIONS_INIT;
    on_cpu.backend = TOUCHUP_BACKEND_CPU;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &on_cpu, &cpu));
    BAD_LIST("out_formats", touchup_renderer_get_dmabuf_formats(cpu, list, capacity, count));
    OK(touchup_renderer_destroy(cpu));
    BAD(TouchupRenderer, "renderer", touchup_renderer_create_sync_file(bad, OUT));
    NULL_POINTER("out_fd", touchup_renderer_create_sync_file(renderer, NULL));

    int ends[2];
    CHECK(pipe(ends) == 0);
    const int file = open(font_file, O_RDONLY);
    dmabuf_imports(ends[0], file);
    dmabuf_handles();
    dmabuf_targets(ends[0]);
    // They are still the host's to close.
    CHECK(close(ends[0]) == 0 && close(ends[1]) == 0 && close(file) == 0);
}
