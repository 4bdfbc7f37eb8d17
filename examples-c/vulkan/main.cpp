// A frosted HUD over a Vulkan engine's frames, on the engine's own device.
//
// Usage: engine FONT_FILE FRAMES PREFIX
// Saves the last frame as PREFIX.png, and the same without the HUD as PREFIX-scene.png.

#include <future>
#include <iostream>
#include <touchup.hpp>

#include "engine.hpp"
#include "screenshot.hpp"

using namespace touchup;

// What never changes is recorded once.
static Scene record_panel(const Font &font, const Image &inset) {
    auto scene = Scene::create().value();
    const auto panel = Path::rounded_rect({40, 290, 440, 460}, 18).value();
    const auto frost = Filter::blur(8).value();
    LayerOptions glass;
    glass.clip = panel, glass.backdrop = frost;
    scene.push_layer(glass).value();
    scene.fill(panel, Color(1, 1, 1, 0.2f)).value();
    scene.pop_layer().value();
    scene.draw_text(font, 26, "Shields", {64, 332}, Color::white()).value();
    scene.draw_image(inset, {580, 20, 780, 145}).value();
    scene.stroke_rect({579, 19, 781, 146}, Color::white(), 2).value();
    return scene;
}

static Scene record_gauge(const Font &font, int percent) {
    auto scene = Scene::create().value();
    scene.draw_text(font, 26, std::to_string(percent) + "%", {180, 332}, Color::hex(0xffd040)).value();
    scene.fill_rect({64, 425, 64 + 3.0 * percent, 440}, Color::hex(0xffd040)).value();
    return scene;
}

int main(int argc, char **argv) try {
    if (argc != 4) throw std::runtime_error("usage: engine FONT_FILE FRAMES PREFIX");
    const auto font = Font::from_file(argv[1]).value();
    const int frames = std::stoi(argv[2]);
    const std::string prefix = argv[3];

    // The engine comes first, so that it outlives all that borrows its device.
    const auto needs = vulkan_requirements().value();
    Engine engine(needs.api_version, needs.queue_flags);
    RendererOptions borrowing;
    borrowing.vulkan = VulkanDevice(engine.instance, engine.physical_device, engine.device, engine.queue_family);
    const auto renderer = Renderer::create(borrowing).value();

    // One target serves every image of the swapchain.
    TargetOptions overlay;
    overlay.kind = TargetKind::VulkanOverlay, overlay.vulkan_format = Engine::format, overlay.alpha = AlphaMode::Opaque;
    const auto target = renderer.target(width, height, overlay).value();
    auto inset = renderer.vulkan_image(width, height, Engine::format, AlphaMode::Opaque).value();
    auto canvas = renderer.canvas(width, height).value();
    canvas.add(record_panel(font, inset)).value();
    const auto gauge = canvas.add(Scene::create().value()).value();

    const auto frame = Frame::create().value();
    std::uint64_t submissions[frames_in_flight] = {};
    auto next_gauge = std::async(std::launch::async, record_gauge, std::cref(font), 0);
    for (int number = 0; number < frames && is_window_open(); number++) {
        gauge.replace(next_gauge.get()).value();
        next_gauge = std::async(std::launch::async, record_gauge, std::cref(font), (number + 1) % 101);

        // Touchup's submission ends the frame, so it serves as the fence of the frame before last.
        const Slot &slot = engine.slots[number % frames_in_flight];
        std::uint64_t &submission = submissions[number % frames_in_flight];
        renderer.wait(submission).value();
        const Buffer &buffer = engine.draw(slot, 0.01f * number);
        const auto attachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        if (number == frames - 1) save_screenshot(engine.read(buffer.image, attachment), prefix + "-scene.png");

        // Any VkImage can be drawn. This one is the frame itself.
        const VulkanSemaphore drawn[] = {slot.drawn}, finished[] = {buffer.finished};
        renderer.update_vulkan_image(inset, {buffer.image, attachment, attachment, drawn}).value();

        const VulkanAccess access(buffer.image, attachment, engine.final_layout, {}, finished);
        RenderOptions options;
        options.wait = false, options.vulkan = &access;
        canvas.render_into(target, frame, options).value();
        submission = frame.info().value().submission_id;

        if (number == frames - 1) save_screenshot(engine.read(buffer.image, engine.final_layout), prefix + ".png");
        engine.present(buffer);
    }
    std::cout << "drawn on " << renderer.info().value().device_name << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
