// What needs no Vulkan device, window or dma-buf of the host's. examples-c/vulkan and tests/dmabuf run the rest.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "harness.hpp"

TEST(vulkan_arguments_reach_the_library) {
    const VulkanRequirements needs = OK(vulkan_requirements());
    CHECK(needs.api_version == (1 << 22 | 2 << 12) && std::string(needs.extensions[0]) == "VK_KHR_external_memory_fd");
    RendererOptions borrowing;
    borrowing.vulkan = VulkanDevice(&borrowing, &borrowing, nullptr, 0);
    FAILS(InvalidArgument, "vulkan.device", Renderer::create(borrowing));
    CHECK(!renderer.vulkan_image(8, 8, 37));
    FAILS(InvalidArgument, "white_nits", renderer.vulkan_image(8, 8, 37, {}, {{}, {}, 10001}));
    VulkanImageOptions glaring;
    glaring.color_space.white_nits = 10001;
    FAILS(InvalidArgument, "white_nits", renderer.vulkan_image(8, 8, glaring));
    VulkanImageOptions grey{9, AlphaMode::Opaque, {}, 4, {3, 3, 3, 2}};
    CHECK(grey.to_c().vulkan_format == 9 && grey.to_c().vulkan_usage == 4 && grey.to_c().components[3] == 2);

    const std::uint8_t pixel[4] = {};
    const Image image = OK(Image::create(1, 1, pixel));
    const VulkanSemaphore signals[] = {&borrowing, {std::uint64_t{0}, 7}};
    CHECK(!signals[0].timeline && signals[1].timeline && signals[1].value == 7);
    FAILS(InvalidArgument, "signals[1]", renderer.update_vulkan_image(image, {&borrowing, 1, 1, {}, signals}));
    const VulkanAccess access(&borrowing, 1, 1);
    FAILS(InvalidArgument, "host memory", renderer.lend_vulkan_image(image, access));
    RenderOptions lending;
    lending.vulkan = &access;
    FAILS(InvalidArgument, "only for Vulkan", OK(renderer.canvas(width, height)).render({}, lending));
}

TEST(window_arguments_reach_the_library) {
    Window window;
    window.system = WindowSystem::Wayland, window.display = &window;
    FAILS(NullPointer, "window.surface", renderer.window(window, width, height));
    const Target target = OK(renderer.target(width, height));
    FAILS(InvalidArgument, "not a window", target.resize_window(8, 8));
    FAILS(InvalidArgument, "not a window", target.set_present_mode(PresentMode::Mailbox));
}

TEST(an_exported_target_gives_a_file_descriptor) {
    const auto target = renderer.target(width, height, {TargetKind::Exported});
    if (backend == Backend::Cpu) return FAILS(Unsupported, "CPU", target);
    const Export memory = OK(target->export_memory());
    CHECK(memory.bytes >= 4 * width * height && fcntl(memory.fd, F_GETFD) != -1);
    close(memory.fd);
}

TEST(an_exported_target_is_handed_over_only_with_semaphores) {
    FAILS(InvalidArgument, "exported kind", OK(renderer.target(width, height)).export_semaphores());
    if (backend == Backend::Cpu) return;
    const Target target = OK(renderer.target(width, height, {TargetKind::Exported}));
    FAILS(InvalidArgument, "no semaphores", target.hand_over());
    FAILS(InvalidArgument, "not handed over", target.take_back());
}

TEST(dmabuf_arguments_reach_the_library) {
    const std::uint32_t xrgb8888 = 0x34325258, nv12 = 0x3231564e;
    const auto formats = OK(OK(Renderer::create({Backend::Cpu})).dmabuf_formats());
    const auto lists = [&formats](std::uint32_t code, std::uint32_t renderable) {
        const auto is_it = [=](DmabufFormat it) { return it.format == code && it.renderable == renderable; };
        return std::count_if(formats.begin(), formats.end(), is_it) == 1;
    };
    CHECK(lists(xrgb8888, 1) && lists(nv12, 0));

    const DmabufPlane planes[] = {{open(font_file, O_RDONLY), 0, 32}};
    FAILS(InvalidArgument, "not a dma-buf", renderer.import_dmabuf(planes, {8, 8, xrgb8888}));
    FAILS(InvalidArgument, "takes 2", renderer.import_dmabuf(planes, {8, 8, nv12}));
    FAILS(InvalidArgument, "height", renderer.import_dmabuf(planes, {8, 0, xrgb8888}));
    FAILS(Unsupported, "MOD_INVALID", renderer.import_dmabuf(planes, {8, 8, xrgb8888, (1ull << 56) - 1}));
    const std::uint8_t pixel[4] = {};
    FAILS(NullHandle, "dmabuf", Dmabuf().to_image());
    FAILS(NullHandle, "dmabuf", Dmabuf().update_image(OK(Image::create(1, 1, pixel))));

    Canvas canvas = OK(renderer.canvas(width, height));
    RenderOptions options;
    options.wait_fd = planes[0].fd;
    FAILS(InvalidArgument, "wait_fd", canvas.render({}, options));
    CHECK(close(planes[0].fd) == 0);
    const Scene scene = *Scene::create();
    const Target output = OK(renderer.target(width, height, {TargetKind::Dmabuf}));
    FAILS(InvalidArgument, "dmabuf is needed", renderer.submit(scene, output));
    options.dmabuf = Ref(TouchupDmabuf{output.handle().id});
    FAILS(WrongKind, "options.dmabuf", renderer.submit(scene, output, whole_target, {}, {}, options));

    RendererOptions absent{Backend::Gpu};
    absent.drm_device = UINT64_MAX;
    FAILS(NoDevice, "drm_device", Renderer::create(absent));
}

TEST(a_frame_is_complete_once_its_sync_file_is_signalled_or_absent) {
    Canvas canvas = OK(renderer.canvas(width, height));
    const Frame frame = OK(Frame::create());
    RenderOptions no_wait;
    no_wait.wait = false;
    OK(canvas.render(frame, no_wait));
    pollfd fence{OK(renderer.sync_file()), POLLIN, 0};
    if (backend == Backend::Cpu) CHECK(fence.fd == -1 && renderer.info()->drm_device == 0);
    if (fence.fd != -1) CHECK(poll(&fence, 1, 10000) == 1 && close(fence.fd) == 0);
    CHECK(OK(renderer.poll(frame.info()->submission_id)));
}
