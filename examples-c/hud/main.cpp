// Draws a game's HUD over each frame of a Vulkan engine.
//
// Usage: hud FONT_FILE FRAMES PREFIX [bgra8|rgba16f|b10g11r11]
// Saves the last frame as PREFIX.png, its bytes as PREFIX.raw, and those without the HUD as PREFIX-scene.raw.

#include <fstream>
#include <iostream>
#include <iterator>
#include <touchup.hpp>

#include "engine.hpp"
#include "hud.hpp"
#include "screenshot.hpp"

#include "landscape_frag.h"
#include "landscape_vert.h"

using namespace touchup;

struct FrameFormat {
    VkFormat vulkan;
    PixelFormat pixels;
    VkImageUsageFlags usage;
};

// The HUD is the same for each. Floats hold linear light.
static FrameFormat find_format(const std::string &name) {
    // Touchup copies from a frame and to it, or with STORAGE works in the frame itself. Screenshots need TRANSFER_SRC.
    const VkImageUsageFlags common = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    const VkImageUsageFlags copied = common | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    const VkImageUsageFlags direct = common | VK_IMAGE_USAGE_STORAGE_BIT;
    if (name == "bgra8") return {VK_FORMAT_B8G8R8A8_SRGB, PixelFormat::Bgra8, copied};
    if (name == "rgba16f") return {VK_FORMAT_R16G16B16A16_SFLOAT, PixelFormat::Rgba16Float, direct};
    if (name == "b10g11r11") return {VK_FORMAT_B10G11R11_UFLOAT_PACK32, PixelFormat::Rg11b10Float, copied};
    throw std::runtime_error("no format is called " + name);
}

static void save_bytes(const std::vector<std::uint8_t> &bytes, const std::string &file_name) {
    std::ofstream file(file_name, std::ios::binary);
    file.write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
    if (!file.flush()) throw std::runtime_error("cannot write " + file_name);
}

int main(int argc, char **argv) try {
    if (argc != 4 && argc != 5)
        throw std::runtime_error("usage: hud FONT_FILE FRAMES PREFIX [bgra8|rgba16f|b10g11r11]");
    const int frames = std::stoi(argv[2]);
    const std::string prefix = argv[3];
    const FrameFormat format = find_format(argc == 5 ? argv[4] : "bgra8");

    // The engine comes first, so that it outlives all that borrows its device.
    EngineOptions game;
    game.format = format.vulkan, game.usage = format.usage, game.cube_zoom = 0.34f;
    game.background.vertex.assign(std::begin(landscape_vert), std::end(landscape_vert));
    game.background.fragment.assign(std::begin(landscape_frag), std::end(landscape_frag));
    const auto needs = vulkan_requirements().value();
    Engine engine(needs.api_version, needs.queue_flags, game);

    RendererOptions borrowing;
    borrowing.vulkan = VulkanDevice(engine.instance, engine.physical_device, engine.device, engine.queue_family);
    const auto renderer = Renderer::create(borrowing).value();
    TargetOptions overlay;
    overlay.kind = TargetKind::VulkanOverlay, overlay.alpha = AlphaMode::Opaque;
    overlay.vulkan_format = format.vulkan, overlay.vulkan_usage = format.usage;
    const auto target = renderer.target(width, height, overlay).value();
    Hud hud(renderer, Font::from_file(argv[1]).value());

    const auto frame = Frame::create().value();
    std::uint64_t submissions[frames_in_flight] = {};
    for (int number = 0; number < frames && is_window_open(); number++) {
        const bool is_last = number == frames - 1;
        const float angle = 0.5f + 0.02f * number;

        // Touchup's submission ends the frame, so it serves as the fence of the frame before last.
        const Slot &slot = engine.slots[number % frames_in_flight];
        std::uint64_t &submission = submissions[number % frames_in_flight];
        renderer.wait(submission).value();
        const Buffer &buffer = engine.draw(slot, angle);
        const auto attachment = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
        if (is_last) save_bytes(engine.read(buffer.image, attachment), prefix + "-scene.raw");

        // This submits the minimap. Before the acquire, it would make validation layer 1.3.239 report a false hazard
        // in the frame whose screenshot waits for the queue.
        hud.update(12400 + 25 * number, angle);
        const VulkanSemaphore drawn[] = {slot.drawn}, finished[] = {buffer.finished};
        const VulkanAccess access(buffer.image, attachment, engine.final_layout, drawn, finished);
        RenderOptions options;
        options.wait = false, options.vulkan = &access;
        hud.canvas.render_into(target, frame, options).value();
        submission = frame.info().value().submission_id;

        if (is_last) {
            const auto pixels = engine.read(buffer.image, engine.final_layout);
            save_bytes(pixels, prefix + ".raw");
            save_screenshot(pixels, prefix + ".png", format.pixels);
        }
        engine.present(buffer);
    }
    std::cout << "drawn on " << renderer.info().value().device_name << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
