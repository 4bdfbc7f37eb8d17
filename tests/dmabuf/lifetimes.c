// Who owns what, the order of destruction, a lost device, and the choice of a GPU.

#include "output.h"
#include "suites.h"

#include <string.h>
#include <sys/stat.h>

enum { NORMAL = TOUCHUP_OUTPUT_TRANSFORM_NORMAL };

static void the_host_may_close_its_descriptors(void) {
    Buffer client = new_buffer(YUV420, IMAGE_WIDTH, IMAGE_HEIGHT, APART);
    Buffer output = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    close_buffer(&client);
    close_buffer(&output);
    // This takes the numbers that they had.
    Buffer other = new_unimported_buffer(YUV420, IMAGE_WIDTH, IMAGE_HEIGHT, APART);

    TouchupImage image, twin = new_twin(&client, NULL);
    OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
    TouchupScene scene = new_image_scene(image), twin_scene = new_image_scene(twin);
    Buffer expected = expect_scene(&output, twin_scene);
    TouchupTarget target = new_target(&output, NORMAL);
    submit_all(scene, target, &output);
    SAME_BYTES(&output, &expected);

    OK(touchup_target_destroy(target));
    OK(touchup_scene_destroy(scene));
    OK(touchup_scene_destroy(twin_scene));
    OK(touchup_image_destroy(image));
    OK(touchup_image_destroy(twin));
    free_buffer(&client);
    free_buffer(&output);
    free_buffer(&expected);
    free_buffer(&other);
}

enum { CLIENT, OUTPUT, IMAGE, TARGET, CANVAS, RENDERER, OBJECT_COUNT };

// Leaves a frame in flight, destroys the first `count` kinds of object in a random order, and checks the frame.
static void destroy_in_any_order(int count) {
    Buffer client = new_buffer(ARGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    Buffer output = new_buffer(XRGB8888, WIDTH, HEIGHT, TIGHT), expected = copy_buffer(&output);
    Desktop twin = new_desktop(reference, new_twin(&client, NULL));
    OK(touchup_canvas_read(twin.canvas, output.format->in_memory, alpha_mode(output.format), into(&expected).pixels));
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
    Desktop desktop = new_desktop(renderer, image);
    TouchupTarget target = new_target(&output, NORMAL);
    TouchupRenderOptions options = into(&output);
    options.wait = 0;
    OK(touchup_canvas_render(desktop.canvas, target, &options, NO_FRAME));

    int left[OBJECT_COUNT] = {CLIENT, OUTPUT, IMAGE, TARGET, CANVAS, RENDERER};
    for (int remaining = count; remaining > 0; remaining--) {
        int *next = &left[random_below(remaining)];
        switch (*next) {
        case CLIENT: OK(touchup_dmabuf_destroy(client.dmabuf)); break;
        case OUTPUT: OK(touchup_dmabuf_destroy(output.dmabuf)); break;
        case IMAGE: OK(touchup_image_destroy(image)); break;
        case TARGET: OK(touchup_target_destroy(target)); break;
        case CANVAS: OK(touchup_canvas_destroy(desktop.canvas)); break;
        case RENDERER: OK(touchup_renderer_destroy(renderer)); break;
        }
        *next = left[remaining - 1];
    }
    if (count <= RENDERER) OK(touchup_renderer_trim(renderer));
    SAME_BYTES(&output, &expected);

    client.dmabuf = output.dmabuf = TOUCHUP_NULL(TouchupDmabuf);
    free_desktop(&twin);
    free_buffer(&client);
    free_buffer(&output);
    free_buffer(&expected);
}

static void a_buffer_outlives_its_renderer(void) {
    Buffer buffer = new_buffer(XRGB8888, IMAGE_WIDTH, IMAGE_HEIGHT, TIGHT);
    OK(touchup_renderer_destroy(renderer));
    free_buffer(&buffer);
    renderer = new_renderer();
}

// "Every handle stays valid", so the host imports nothing again.
static void handles_survive_recovery(void) {
    Buffer client = new_buffer(NV12, IMAGE_WIDTH, IMAGE_HEIGHT, APART);
    Buffer output = new_buffer(XRGB8888, WIDTH, HEIGHT, TIGHT), expected = copy_buffer(&output);
    TouchupImage image;
    OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
    Desktop desktop = new_desktop(renderer, image), twin = new_desktop(reference, new_twin(&client, NULL));
    TouchupTarget target = new_target(&output, NORMAL);
    TouchupRenderOptions options = into(&output);
    OK(touchup_canvas_render(desktop.canvas, target, &options, NO_FRAME));
    close_buffer(&client);
    close_buffer(&output);

    OK(touchup_renderer_lose_device(renderer));
    if (backend == TOUCHUP_BACKEND_GPU) {
        TouchupImage none;
        int32_t sync_file;
        options.full = 1;
        CHECK(touchup_canvas_render(desktop.canvas, target, &options, NO_FRAME) == TOUCHUP_STATUS_DEVICE_LOST);
        options.full = 0;
        CHECK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &none) == TOUCHUP_STATUS_DEVICE_LOST);
        CHECK(touchup_renderer_create_sync_file(renderer, &sync_file) == TOUCHUP_STATUS_DEVICE_LOST);
    }

    const uint32_t backends[] = {backend, TOUCHUP_BACKEND_CPU, backend};
    for (size_t i = 0; i < COUNT(backends); i++) {
        OK(touchup_renderer_recover(renderer, backends[i], NULL));
        // A reset may have left anything in it.
        fill_buffer(&output);
        memcpy(expected.memories[0].bytes, output.memories[0].bytes, output.memories[0].length);
        fill_buffer(&client);
        TouchupStatus status =
            touchup_image_update_dmabuf(desktop.image, client.dmabuf, NULL, TOUCHUP_WHOLE_TARGET, NULL);
        // An image that was made on a GPU may have to be made again for the CPU.
        if (status == TOUCHUP_STATUS_UNSUPPORTED && backends[i] != backend) {
            CHECK(strstr(touchup_last_error(), "again") != NULL);
            free_desktop(&desktop);
            OK(touchup_image_create_from_dmabuf(client.dmabuf, NULL, &image));
            desktop = new_desktop(renderer, image);
        } else {
            OK(status);
        }
        update_twin(twin.image, &client, NULL, TOUCHUP_WHOLE_TARGET);
        OK(touchup_canvas_render(desktop.canvas, target, &options, NO_FRAME));
        OK(touchup_canvas_read(twin.canvas, output.format->in_memory, alpha_mode(output.format),
                               into(&expected).pixels));
        SAME_BYTES(&output, &expected);
    }

    OK(touchup_target_destroy(target));
    free_desktop(&desktop);
    free_desktop(&twin);
    free_buffer(&client);
    free_buffer(&output);
    free_buffer(&expected);
}

// vgem has a node but no Vulkan driver, and lavapipe has no node.
static void no_gpu_has_the_node(void) {
    struct stat node;
    SYSTEM(stat("/dev/dri/renderD128", &node));
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.drm_device = node.st_rdev;
    options.backend = TOUCHUP_BACKEND_GPU;
    TouchupRenderer made;
    CHECK(touchup_renderer_create(TOUCHUP_VERSION, &options, &made) == TOUCHUP_STATUS_NO_DEVICE);
    CHECK(strstr(touchup_last_error(), "drm_device") != NULL);

    TouchupRendererInfo info;
    options.backend = TOUCHUP_BACKEND_AUTO;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &made));
    OK(touchup_renderer_get_info(made, &info, sizeof info));
    CHECK(info.backend == TOUCHUP_BACKEND_CPU && info.drm_device == 0);
    OK(touchup_renderer_destroy(made));

    OK(touchup_renderer_get_info(renderer, &info, sizeof info));
    CHECK(info.backend == backend && info.drm_device == 0);
}

void test_lifetimes(void) {
    the_host_may_close_its_descriptors();
    for (int round = 0; round < 12; round++) destroy_in_any_order(RENDERER);
    destroy_in_any_order(OBJECT_COUNT);
    renderer = new_renderer();
    a_buffer_outlives_its_renderer();
    handles_survive_recovery();
    if (backend == TOUCHUP_BACKEND_GPU) no_gpu_has_the_node();
}
