// Bad descriptors and layouts. Each gives a status and a message that names the cause, and changes nothing.

#include "output.h"
#include "suites.h"

#include <fcntl.h>
#include <linux/dma-heap.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define REFUSED(status, cause, call) check_refused((call), TOUCHUP_STATUS_##status, (cause), __LINE__)

static void check_refused(TouchupStatus status, TouchupStatus expected, const char *cause, int line) {
    if (status != expected || !strstr(touchup_last_error(), cause))
        fail(__FILE__, line, "it gave %s, not %s about \"%s\": %s", touchup_status_name(status),
             touchup_status_name(expected), cause, status ? touchup_last_error() : "");
}

// Too high for a descriptor that Touchup opens meanwhile to take its number.
enum { CLOSED = 900 };

static TouchupStatus import(const TouchupDmabufLayout *layout) {
    TouchupDmabuf dmabuf = {0};
    TouchupStatus status = touchup_dmabuf_import(renderer, layout, &dmabuf);
    if (status == TOUCHUP_STATUS_OK)
        OK(touchup_dmabuf_destroy(dmabuf));
    else
        CHECK(dmabuf.id == 0);
    return status;
}

// Imports `buffer` after a change to `layout` or `planes`, which are fresh copies.
#define CHANGED(status, cause, change)                       \
    do {                                                     \
        TouchupDmabufPlane planes[5] = {{0}};                \
        memcpy(planes, buffer.planes, sizeof buffer.planes); \
        TouchupDmabufLayout layout = layout_of(&buffer);     \
        layout.planes = planes;                              \
        change;                                              \
        REFUSED(status, cause, import(&layout));             \
    } while (0)

// The fault is in the last plane, so the others' duplicates must be closed again.
static void descriptors_must_be_dmabufs(void) {
    Buffer buffer = new_unimported_buffer(YUV420, IMAGE_WIDTH, IMAGE_HEIGHT, APART);
    int shared_memory = SYSTEM(memfd_create("wl_shm", 0)), ends[2];
    SYSTEM(ftruncate(shared_memory, 1 << 16));
    SYSTEM(pipe(ends));
    CHANGED(INVALID_ARGUMENT, "planes[2].fd is 900, which is not an open", planes[2].fd = CLOSED);
    CHANGED(INVALID_ARGUMENT, "planes[2].fd is -1, which is not an open", planes[2].fd = -1);
    CHANGED(INVALID_ARGUMENT, "not a dma-buf", planes[2].fd = shared_memory);
    CHANGED(INVALID_ARGUMENT, "not a dma-buf", planes[2].fd = ends[0]);
    SYSTEM(close(shared_memory));
    SYSTEM(close(ends[0]));
    SYSTEM(close(ends[1]));
    free_buffer(&buffer);
}

// Each plane ends where its descriptor does, so anything more is too much.
static void descriptors_must_hold_their_rows(int format, int plane, const char *name) {
    Buffer buffer = new_unimported_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, APART);
    TouchupDmabufLayout whole = layout_of(&buffer);
    OK(import(&whole));
    uint32_t bytes = buffer.format->bytes[plane];
    CHANGED(BUFFER_TOO_SMALL, name, planes[plane].offset += bytes);
    CHANGED(BUFFER_TOO_SMALL, name, planes[plane].stride += bytes);
    CHANGED(BUFFER_TOO_SMALL, "planes[0]", layout.height++);
    CHANGED(BUFFER_TOO_SMALL, "planes[0]", layout.width++);
    CHANGED(BUFFER_TOO_SMALL, "offset", planes[plane].offset = UINT32_MAX - 7);
    // In 32 bits, this times an even number of rows wraps to 0.
    CHANGED(BUFFER_TOO_SMALL, name, planes[plane].stride = 1u << 31);
    CHANGED(INVALID_ARGUMENT, "stride", planes[plane].stride = 0);
    CHANGED(INVALID_ARGUMENT, "stride", planes[plane].stride = bytes * (plane_width(&buffer, plane) - 1));
    free_buffer(&buffer);
}

static void layouts_must_be_listed(void) {
    Buffer buffer = new_unimported_buffer(NV12, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    CHANGED(UNSUPPORTED, "YUYV", layout.format = FOURCC('Y', 'U', 'Y', 'V'));
    // wl_shm's code for XRGB8888.
    CHANGED(UNSUPPORTED, "format", layout.format = 1);
    // Intel's X tiling, and DRM_FORMAT_MOD_INVALID.
    CHANGED(UNSUPPORTED, "0x100000000000001", layout.modifier = UINT64_C(1) << 56 | 1);
    CHANGED(UNSUPPORTED, "DRM_FORMAT_MOD_INVALID", layout.modifier = (UINT64_C(1) << 56) - 1);
    CHANGED(INVALID_ARGUMENT, "planes has 0", layout.plane_count = 0);
    CHANGED(INVALID_ARGUMENT, "planes has 1", layout.plane_count = 1);
    CHANGED(INVALID_ARGUMENT, "planes has 3", layout.plane_count = 3);
    CHANGED(INVALID_ARGUMENT, "planes has 2", layout.format = formats[XRGB8888].fourcc);
    CHANGED(INVALID_ARGUMENT, "width", layout.width = 0);
    CHANGED(LIMIT_EXCEEDED, "height", layout.height = UINT32_MAX);
    free_buffer(&buffer);
}

static void check_is_read(const Buffer *buffer) {
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(buffer->dmabuf, NULL, &image));
    SHOWS_BUFFER(image, buffer);
    OK(touchup_image_destroy(image));
}

// No allocator gives such rows, but a client can claim them. They may be refused, but not misread.
static void rows_off_their_alignment_are_read_or_refused(int format) {
    Buffer buffer = new_unimported_buffer(format, IMAGE_WIDTH, IMAGE_HEIGHT, PADDED);
    for (int plane = 0; plane < plane_count(buffer.format); plane++) {
        buffer.planes[plane].offset--;
        buffer.planes[plane].stride--;
    }
    fill_buffer(&buffer);
    TouchupDmabufLayout layout = layout_of(&buffer);
    if (touchup_dmabuf_import(renderer, &layout, &buffer.dmabuf) == TOUCHUP_STATUS_OK)
        check_is_read(&buffer);
    else
        CHECK(strstr(touchup_last_error(), "offset") || strstr(touchup_last_error(), "stride"));
    free_buffer(&buffer);
}

// The rows fit, but not the padding that a driver may want after them.
static void a_buffer_without_slack_is_read_or_refused(void) {
    Buffer buffer = new_unimported_buffer(XRGB8888, 32, 32, TIGHT);
    buffer.height = 5;
    buffer.planes[0].stride = 960;
    TouchupDmabufLayout layout = layout_of(&buffer);
    TouchupStatus status = touchup_dmabuf_import(renderer, &layout, &buffer.dmabuf);
    if (backend == TOUCHUP_BACKEND_GPU && status != TOUCHUP_STATUS_OK) {
        REFUSED(BUFFER_TOO_SMALL, "this GPU", status);
    } else {
        OK(status);
        check_is_read(&buffer);
    }
    free_buffer(&buffer);
}

static TouchupStatus submit(TouchupTarget target, TouchupDmabuf dmabuf, int wait_fd) {
    TouchupScene scene = new_rect_scene(TOUCHUP_BOUNDS(0, 0, 9, 9), RED);
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.dmabuf = dmabuf;
    options.wait_fd = wait_fd;
    TouchupStatus status =
        touchup_renderer_submit(renderer, scene, target, NULL, TOUCHUP_WHOLE_TARGET, WHITE, &options, NO_FRAME);
    OK(touchup_scene_destroy(scene));
    return status;
}

// A descriptor's mode limits only its mappings, which is how both back ends reach it here.
static void a_read_only_buffer_is_never_written(void) {
    Buffer buffer = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    int heap = SYSTEM(open("/dev/dma_heap/system", O_RDONLY));
    struct dma_heap_allocation_data zeros = {.len = buffer.memories[0].length, .fd_flags = O_RDONLY};
    SYSTEM(ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &zeros));
    TouchupDmabufLayout layout = layout_of(&buffer);
    layout.planes = &(TouchupDmabufPlane){(int32_t)zeros.fd, 0, buffer.planes[0].stride};
    TouchupDmabuf read_only;
    TouchupStatus status = touchup_dmabuf_import(renderer, &layout, &read_only);
    // lavapipe maps whatever it imports for writing.
    if (backend == TOUCHUP_BACKEND_GPU && status != TOUCHUP_STATUS_OK) {
        REFUSED(UNSUPPORTED, "read-only", status);
    } else {
        OK(status);
        TouchupTarget target = new_target(&buffer, TOUCHUP_OUTPUT_TRANSFORM_NORMAL);
        REFUSED(INVALID_ARGUMENT, "read-only", submit(target, read_only, -1));
        TouchupImage image;
        OK(touchup_image_create_from_dmabuf(read_only, NULL, &image));
        memset(buffer.memories[0].bytes, 0, buffer.memories[0].length);
        SHOWS_BUFFER(image, &buffer);
        OK(touchup_image_destroy(image));
        OK(touchup_target_destroy(target));
        OK(touchup_dmabuf_destroy(read_only));
    }
    SYSTEM(close((int)zeros.fd));
    SYSTEM(close(heap));
    free_buffer(&buffer);
}

static void an_update_must_fit_its_image(void) {
    Buffer first = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    Buffer next = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    Buffer wider = new_buffer(ARGB8888, IMAGE_WIDTH + 1, IMAGE_HEIGHT, TIGHT);
    TouchupImage image, none = {0};
    OK(touchup_image_create_from_dmabuf(first.dmabuf, NULL, &image));
    const size_t all = TOUCHUP_WHOLE_TARGET;
    REFUSED(INVALID_ARGUMENT, "38 x 21", touchup_image_update_dmabuf(image, wider.dmabuf, NULL, all, NULL));
    const int others[] = {XRGB8888, ABGR8888, ARGB2101010, NV12};
    for (size_t i = 0; i < COUNT(others); i++) {
        Buffer other = new_buffer(others[i], IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
        REFUSED(INVALID_ARGUMENT, "format", touchup_image_update_dmabuf(image, other.dmabuf, NULL, all, NULL));
        free_buffer(&other);
    }

    TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
    options.wait_fd = CLOSED;
    REFUSED(INVALID_ARGUMENT, "wait_fd is 900, which is not an open",
            touchup_image_update_dmabuf(image, next.dmabuf, NULL, all, &options));
    // It can be polled, as a sync_file can.
    options.wait_fd = next.planes[0].fd;
    REFUSED(INVALID_ARGUMENT, "not a sync_file", touchup_image_update_dmabuf(image, next.dmabuf, NULL, all, &options));
    REFUSED(INVALID_ARGUMENT, "not a sync_file", touchup_image_create_from_dmabuf(next.dmabuf, &options, &none));
    CHECK(none.id == 0);
    free_buffer(&next);
    REFUSED(STALE_HANDLE, "dmabuf", touchup_image_update_dmabuf(image, next.dmabuf, NULL, all, NULL));

    SHOWS_BUFFER(image, &first);
    OK(touchup_image_destroy(image));
    free_buffer(&first);
    free_buffer(&wider);
}

static void a_buffer_must_fit_its_target(void) {
    Buffer buffer = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT), before = copy_buffer(&buffer);
    TouchupTarget target = new_target(&buffer, TOUCHUP_OUTPUT_TRANSFORM_NORMAL), offscreen;
    const struct {
        int format, height;
        const char *cause;
    } others[] = {
        {XRGB8888, IMAGE_HEIGHT - 1, "37 x 20"}, {XRGB8888, IMAGE_HEIGHT + 1, "37 x 22"},
        {XBGR8888, IMAGE_HEIGHT, "XB24"},        {XRGB2101010, IMAGE_HEIGHT, "XR30"},
        {RGB565, IMAGE_HEIGHT, "RG16"},          {NV12, IMAGE_HEIGHT, "NV12"},
    };
    for (size_t i = 0; i < COUNT(others); i++) {
        Buffer other = new_buffer(others[i].format, IMAGE_WIDTH, others[i].height, TIGHT), was = copy_buffer(&other);
        REFUSED(INVALID_ARGUMENT, others[i].cause, submit(target, other.dmabuf, -1));
        SAME_BYTES(&other, &was);
        free_buffer(&other);
        free_buffer(&was);
    }

    TouchupDmabufLayout layout = layout_of(&buffer);
    TouchupDmabuf foreign;
    OK(touchup_dmabuf_import(reference, &layout, &foreign));
    OK(touchup_target_create(renderer, IMAGE_WIDTH, IMAGE_HEIGHT, NULL, &offscreen));
    REFUSED(WRONG_OWNER, "dmabuf", submit(target, foreign, -1));
    REFUSED(INVALID_ARGUMENT, "dmabuf", submit(target, TOUCHUP_NULL(TouchupDmabuf), -1));
    REFUSED(INVALID_ARGUMENT, "dmabuf", submit(offscreen, buffer.dmabuf, -1));
    REFUSED(INVALID_ARGUMENT, "wait_fd is 900, which is not an open", submit(target, buffer.dmabuf, CLOSED));
    REFUSED(INVALID_ARGUMENT, "not a sync_file", submit(target, buffer.dmabuf, buffer.planes[0].fd));
    OK(touchup_renderer_trim(renderer));
    SAME_BYTES(&buffer, &before);

    OK(submit(target, buffer.dmabuf, -1));
    CHECK(!has_same_bytes(&buffer, &before));
    OK(touchup_dmabuf_destroy(foreign));
    OK(touchup_target_destroy(offscreen));
    OK(touchup_target_destroy(target));
    free_buffer(&buffer);
    free_buffer(&before);
}

void test_refusals(void) {
    descriptors_must_be_dmabufs();
    descriptors_must_hold_their_rows(XRGB8888, 0, "planes[0]");
    descriptors_must_hold_their_rows(P010, 1, "planes[1]");
    descriptors_must_hold_their_rows(YUV420, 2, "planes[2]");
    layouts_must_be_listed();
    rows_off_their_alignment_are_read_or_refused(XRGB8888);
    rows_off_their_alignment_are_read_or_refused(P010);
    a_buffer_without_slack_is_read_or_refused();
    an_update_must_fit_its_image();
    a_buffer_must_fit_its_target();
    a_read_only_buffer_is_never_written();
}
