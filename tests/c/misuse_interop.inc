// Vulkan, exported targets and windows. What needs a host's device is in tests/engine/vulkan.

static void unlock_nothing(void *user_data) {
    (void)user_data;
}

static void misuse_vulkan_device(void) {
    NULL_POINTER("out_requirements", touchup_vulkan_get_requirements(NULL, sizeof(TouchupVulkanRequirements)));
    REFUSED(VERSION_MISMATCH, "out_size", touchup_vulkan_get_requirements(OUT, SIZE_MAX));

    const TouchupVulkanDevice nothing = TOUCHUP_VULKAN_DEVICE_INIT;
    const char *const no_names[] = {NULL};
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
#define BAD_DEVICE(change, status, argument)                             \
    WITH(TouchupVulkanDevice, nothing, (options.vulkan = &with, change), \
         REFUSED(status, argument, touchup_renderer_create(TOUCHUP_VERSION, &options, OUT)))
    BAD_DEVICE(with.size = 0, INVALID_ARGUMENT, "options.vulkan.size");
    BAD_DEVICE(with.instance = NULL, INVALID_ARGUMENT, "vulkan.instance");
    BAD_DEVICE(with.instance = &with, INVALID_ARGUMENT, "vulkan.physical_device");
    BAD_DEVICE(with.extension_count = 1, NULL_POINTER, "vulkan.extensions");
    BAD_DEVICE((with.extensions = no_names, with.extension_count = 1), NULL_POINTER, "vulkan.extensions[0]");
    BAD_DEVICE(with.unlock_queue = unlock_nothing, NULL_POINTER, "lock_queue");
    BAD_DEVICE(options.backend = TOUCHUP_BACKEND_CPU, INVALID_ARGUMENT, "backend");
}

static void misuse_vulkan_images(void) {
    BAD(TouchupRenderer, "renderer", touchup_image_create_vulkan(bad, 8, 8, 37, 0, OUT));
    INVALID("width", touchup_image_create_vulkan(renderer, 0, 8, 37, 0, OUT));
    INVALID("alpha", touchup_image_create_vulkan(renderer, 8, 8, 37, 99, OUT));
    NULL_POINTER("out_image", touchup_image_create_vulkan(renderer, 8, 8, 37, 0, NULL));
    const TouchupColorSpace unknown = {4, 0, 0};
    INVALID("color_space.transfer", touchup_image_create_vulkan_in(renderer, 8, 8, 37, 0, unknown, OUT));

    BAD(TouchupRenderer, "renderer", touchup_image_create_vulkan_with(bad, 8, 8, NULL, OUT));
    INVALID("height", touchup_image_create_vulkan_with(renderer, 8, 0, NULL, OUT));
    NULL_POINTER("out_image", touchup_image_create_vulkan_with(renderer, 8, 8, NULL, NULL));
    BAD_SIZE(TouchupVulkanImageOptions, touchup_image_create_vulkan_with(renderer, 8, 8, &with, OUT));
#define BAD_VULKAN_OPTION(change, argument)                                    \
    WITH(TouchupVulkanImageOptions, TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT, change, \
         INVALID(argument, touchup_image_create_vulkan_with(renderer, 8, 8, &with, OUT)))
    BAD_VULKAN_OPTION(with.alpha = 3, "options.alpha");
    BAD_VULKAN_OPTION(with.color_space = unknown, "options.color_space.transfer");

    TouchupImage plain;
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = "RGBA", data.length = 4;
    OK(touchup_image_create(1, 1, &data, &stale_TouchupImage));
    OK(touchup_image_destroy(stale_TouchupImage));
    OK(touchup_image_create(1, 1, &data, &plain));
    TouchupVulkanAccess access = TOUCHUP_VULKAN_ACCESS_INIT;
    access.image = 1;
    BAD(TouchupImage, "image", touchup_image_update_vulkan(bad, renderer, NULL, 0, &access, OUT));
    BAD(TouchupRenderer, "renderer", touchup_image_update_vulkan(plain, bad, NULL, 0, &access, OUT));
    BAD_RECTS("rects", touchup_image_update_vulkan(plain, renderer, rects, count, &access, OUT));
    NULL_POINTER("access", touchup_image_update_vulkan(plain, renderer, NULL, 0, NULL, OUT));
    BAD_SIZE(TouchupVulkanAccess, touchup_image_update_vulkan(plain, renderer, NULL, 0, &with, OUT));
    INVALID("host memory", touchup_image_update_vulkan(plain, renderer, NULL, 0, &access, OUT));
    BAD(TouchupImage, "image", touchup_image_lend_vulkan(bad, renderer, NULL, 0, &access, OUT));
    BAD(TouchupRenderer, "renderer", touchup_image_lend_vulkan(plain, bad, NULL, 0, &access, OUT));
    BAD_RECTS("rects", touchup_image_lend_vulkan(plain, renderer, rects, count, &access, OUT));
    NULL_POINTER("access", touchup_image_lend_vulkan(plain, renderer, NULL, 0, NULL, OUT));
    BAD_SIZE(TouchupVulkanAccess, touchup_image_lend_vulkan(plain, renderer, NULL, 0, &with, OUT));
    INVALID("host memory", touchup_image_lend_vulkan(plain, renderer, NULL, 0, &access, OUT));
    const TouchupVulkanSemaphore semaphores[] = {{0, 0, 0, 0}, {1, 0, 0, 1}};
#define BAD_ACCESS(change, status, argument)                                                            \
    WITH(TouchupVulkanAccess, access, change,                                                           \
         (REFUSED(status, argument, touchup_image_update_vulkan(plain, renderer, NULL, 0, &with, OUT)), \
          REFUSED(status, argument, touchup_image_lend_vulkan(plain, renderer, NULL, 0, &with, OUT))))
    BAD_ACCESS(with.image = 0, INVALID_ARGUMENT, "access.image");
    BAD_ACCESS(with.old_layout = 0, INVALID_ARGUMENT, "access.old_layout");
    BAD_ACCESS(with.new_layout = UINT32_MAX, INVALID_ARGUMENT, "access.new_layout");
    BAD_ACCESS(with.old_layout = 1000111000 /* SHARED_PRESENT_KHR */, INVALID_ARGUMENT, "access.new_layout");
    BAD_ACCESS(with.reserved = 1, INVALID_ARGUMENT, "access.reserved");
    BAD_ACCESS(with.wait_count = 1, NULL_POINTER, "access.waits");
    BAD_ACCESS((with.waits = semaphores, with.wait_count = 1), INVALID_ARGUMENT, "access.waits[0].semaphore");
    BAD_ACCESS((with.signals = semaphores, with.signal_count = 2), INVALID_ARGUMENT, "access.signals.reserved");
    OK(touchup_image_destroy(plain));

    TouchupRenderOptions lending = TOUCHUP_RENDER_OPTIONS_INIT;
    lending.vulkan = &access;
    INVALID("vulkan", touchup_canvas_render(canvas, target, &lending, frame));
}

static void misuse_windows(void) {
    TouchupWindow window = TOUCHUP_WINDOW_INIT;
    window.display = window.surface = &window, window.xid = 1;
    BAD(TouchupRenderer, "renderer", touchup_target_create_window(bad, &window, 8, 8, NULL, OUT));
    NULL_POINTER("window", touchup_target_create_window(renderer, NULL, 8, 8, NULL, OUT));
    NULL_POINTER("out_target", touchup_target_create_window(renderer, &window, 8, 8, NULL, NULL));
    INVALID("width", touchup_target_create_window(renderer, &window, 0, 8, NULL, OUT));
    BAD_SIZE(TouchupWindow, touchup_target_create_window(renderer, &with, 8, 8, NULL, OUT));
    BAD_SIZE(TouchupTargetOptions, touchup_target_create_window(renderer, &window, 8, 8, &with, OUT));
#define BAD_WINDOW(change, status, argument) \
    WITH(TouchupWindow, window, change,      \
         REFUSED(status, argument, touchup_target_create_window(renderer, &with, 8, 8, NULL, OUT)))
    BAD_WINDOW(with.system = 99, INVALID_ARGUMENT, "window.system");
    BAD_WINDOW(with.xid = 0, INVALID_ARGUMENT, "window.xid");
    BAD_WINDOW(with.display = NULL, NULL_POINTER, "window.display");
    BAD_WINDOW((with.system = TOUCHUP_WINDOW_SYSTEM_WAYLAND, with.surface = NULL), NULL_POINTER, "window.surface");
    BAD_WINDOW(with.system = TOUCHUP_WINDOW_SYSTEM_WIN32, UNSUPPORTED, "window");
    BAD_WINDOW(with.system = TOUCHUP_WINDOW_SYSTEM_APPKIT, UNSUPPORTED, "window");

    BAD(TouchupTarget, "target", touchup_target_resize_window(bad, 8, 8));
    INVALID("target", touchup_target_resize_window(target, 8, 8));
    BAD(TouchupTarget, "target", touchup_target_set_present_mode(bad, TOUCHUP_PRESENT_MODE_FIFO));
    INVALID("target", touchup_target_set_present_mode(target, TOUCHUP_PRESENT_MODE_FIFO));
    INVALID("mode", touchup_target_set_present_mode(target, 99));
}

static void misuse_interop(void) {
    misuse_vulkan_device();
    misuse_vulkan_images();
    misuse_windows();
    BAD_REPORT(touchup_target_export, TouchupTarget, target, "out_export", TouchupExport);
    INVALID("target", touchup_target_export(target, OUT, sizeof(TouchupExport)));
    BAD_REPORT(touchup_target_export_semaphores, TouchupTarget, target, "out_semaphores", TouchupExportedSemaphores);
    INVALID("target", touchup_target_export_semaphores(target, OUT, sizeof(TouchupExportedSemaphores)));
    BAD(TouchupTarget, "target", touchup_target_hand_over(bad));
    INVALID("target", touchup_target_hand_over(target));
    BAD(TouchupTarget, "target", touchup_target_take_back(bad));
    INVALID("target", touchup_target_take_back(target));
}
