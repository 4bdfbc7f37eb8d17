// Drawing to the images of the example's Vulkan engine.

#include "harness.hpp"

#include "../../../examples-c/vulkan/engine.hpp"

static Picture read_image(Engine &engine, VkImage image, VkImageLayout layout) {
    Picture picture(width, height);
    picture.rgba = engine.read(image, layout);
    for (size_t i = 0; i < picture.rgba.size(); i += 4) std::swap(picture.rgba[i], picture.rgba[i + 2]);
    return picture;
}

// `top` is premultiplied, and `bottom` is opaque.
static Picture over(const Picture &top, Picture bottom) {
    for (size_t i = 0; i < bottom.rgba.size(); i++)
        bottom.rgba[i] = uint8_t(top.rgba[i] + (bottom.rgba[i] * (255 - top.rgba[i | 3]) + 127) / 255);
    return bottom;
}

static void draw_frames(Engine &engine, TouchupRenderer borrower, TouchupTargetKind kind) {
    const bool is_overlay = kind == TOUCHUP_TARGET_KIND_VULKAN_OVERLAY;
    TouchupTargetOptions target_options = TOUCHUP_TARGET_OPTIONS_INIT;
    target_options.kind = kind;
    target_options.vulkan_format = Engine::format;
    target_options.alpha = TOUCHUP_ALPHA_MODE_OPAQUE;
    TouchupTarget target;
    OK(touchup_target_create(borrower, width, height, &target_options, &target));
    OpenGlPeer peer(width, height);
    Gui gui(width, height, {borrower, {}, {}});
    if (is_overlay) OK(ImGui_ImplTouchup_SetBackground({0, 0, 0, 0}));

    for (unsigned number = 0; number < 3; number++) {
        const Slot &slot = engine.slots[number % frames_in_flight];
        const Buffer &buffer = engine.draw(slot, 0.3f * float(number));
        const VkImageLayout drawn_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        const Picture game = read_image(engine, buffer.image, drawn_layout);

        const TouchupVulkanSemaphore drawn = {uint64_t(slot.drawn), 0, 0, 0};
        const TouchupVulkanSemaphore finished = {uint64_t(buffer.finished), 0, 0, 0};
        TouchupVulkanAccess access = TOUCHUP_VULKAN_ACCESS_INIT;
        access.image = uint64_t(buffer.image);
        // The engine has drawn over what Touchup last left in the image.
        access.old_layout = is_overlay ? drawn_layout : VK_IMAGE_LAYOUT_UNDEFINED;
        access.new_layout = engine.final_layout;
        access.waits = &drawn;
        access.signals = &finished;
        access.wait_count = access.signal_count = 1;
        TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
        options.wait = 0;
        options.vulkan = &access;

        ImDrawData *data = gui.describe([&] {
            ImGui::SetNextWindowBgAlpha(0.5f);
            begin_window("Over the game", {250.0f + 20.0f * float(number), 150}, {260, 160});
            ImGui::Text("Frame %u", number);
            ImGui::ProgressBar(0.3f * float(number));
            ImGui::End();
        });
        OK(ImGui_ImplTouchup_RenderDrawData(data, target, &options));
        const Picture result = read_image(engine, buffer.image, engine.final_layout);
        engine.present(buffer);

        peer.take(*data);
        peer.draw(is_overlay ? ImVec4() : BACKGROUND);
        CHECK(result != game);
        CHECK(peers::compare(over(peer.gl.read(), game), result).all < 0.0001);
    }
    OK(touchup_target_destroy(target));
}

TEST(it_draws_into_and_over_a_hosts_vulkan_images) {
    if (backend != TOUCHUP_BACKEND_GPU) throw Skipped();
    TouchupVulkanRequirements needs;
    OK(touchup_vulkan_get_requirements(&needs, sizeof needs));
    Engine engine(needs.api_version, needs.queue_flags);
    TouchupVulkanDevice device = TOUCHUP_VULKAN_DEVICE_INIT;
    device.instance = engine.instance;
    device.physical_device = engine.physical_device;
    device.device = engine.device;
    device.queue_family = engine.queue_family;
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.vulkan = &device;
    TouchupRenderer borrower;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &borrower));

    draw_frames(engine, borrower, TOUCHUP_TARGET_KIND_VULKAN_OVERLAY);
    draw_frames(engine, borrower, TOUCHUP_TARGET_KIND_VULKAN);
    OK(touchup_renderer_destroy(borrower));
}
