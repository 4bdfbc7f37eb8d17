// What needs no Vulkan device or window of the host's. examples-c/vulkan runs the rest.

#include <fcntl.h>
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
