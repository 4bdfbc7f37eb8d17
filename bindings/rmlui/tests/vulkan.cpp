// Draws into the images of a host's Vulkan engine, and over them.
//
// Usage: vulkan-host DOCUMENT FONT_FILE OUTPUT_FOLDER

#include <cstdio>
#include <engine.hpp>
#include <session.hpp>

namespace {

const Rml::Vector2i size(width, height);

// Both panes lie over the cube, and the second filters its own backdrop.
const char *const panes = R"(<rml><head><style>
body { font-family: "DejaVu Sans"; font-size: 20px; color: white; }
div { position: absolute; left: 250px; width: 300px; height: 80px; border-radius: 12px; }
#first { top: 160px; backdrop-filter: invert(1); }
#second { top: 260px; backdrop-filter: invert(1); filter: brightness(0.5); }
#third { top: 350px; backdrop-filter: blur(8px); background-color: #fff2; }
</style></head><body><div id="first"/><div id="second"/><div id="third">Shields</div></body></rml>)";

peers::Picture read(Engine &engine, VkImage image, VkImageLayout layout) {
    peers::Picture picture(size.x, size.y);
    picture.rgba = engine.read(image, layout);
    for (size_t i = 0; i < picture.rgba.size(); i += 4) std::swap(picture.rgba[i], picture.rgba[i + 2]);
    return picture;
}

struct Frame {
    peers::Picture before;
    peers::Picture after;
};

Frame draw(Engine &engine, OnTouchup &backend, Session &session, int number) {
    const Slot &slot = engine.slots[number % frames_in_flight];
    const Buffer &buffer = engine.draw(slot, 0.4f * float(number + 1));
    Frame frame;
    frame.before = read(engine, buffer.image, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);

    const TouchupVulkanSemaphore drawn = {uint64_t(slot.drawn), 0, 0, 0};
    const TouchupVulkanSemaphore finished = {uint64_t(buffer.finished), 0, 0, 0};
    TouchupVulkanAccess access = TOUCHUP_VULKAN_ACCESS_INIT;
    access.image = uint64_t(buffer.image);
    access.old_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    access.new_layout = engine.final_layout;
    access.waits = &drawn;
    access.wait_count = 1;
    access.signals = &finished;
    access.signal_count = 1;
    backend.options.wait = 0;
    backend.options.vulkan = &access;
    session.draw();
    backend.options.vulkan = nullptr;

    frame.after = read(engine, buffer.image, engine.final_layout);
    engine.present(buffer);
    return frame;
}

TouchupTargetOptions target_of(TouchupTargetKind kind) {
    TouchupTargetOptions options = TOUCHUP_TARGET_OPTIONS_INIT;
    options.kind = kind;
    options.vulkan_format = Engine::format;
    options.alpha = TOUCHUP_ALPHA_MODE_OPAQUE;
    return options;
}

void an_image_gets_the_picture(Engine &engine, const Renderer &renderer, const char *document, const char *font) {
    peers::Picture expected;
    {
        const Renderer cpu(TOUCHUP_BACKEND_CPU);
        OnTouchup backend(cpu, size);
        Session session(backend, {font});
        session.load(document);
        session.draw();
        expected = backend.read();
    }
    const TouchupTargetOptions kind = target_of(TOUCHUP_TARGET_KIND_VULKAN);
    OnTouchup backend(renderer, size, &kind);
    Session session(backend, {font});
    session.load(document);
    require(draw(engine, backend, session, 0).after == expected, "a Vulkan image differs from an offscreen target");
}

// Within the rows from `top`, each channel must be the host's, inverted and scaled.
void require_inverted(const Frame &frame, int top, double scale) {
    bool is_flat = true;
    for (int y = top + 12; y < top + 68; y++) {
        for (int x = 262; x < 538; x++) {
            is_flat = is_flat && frame.before.at(x, y)[0] == frame.before.at(262, y)[0];
            for (int channel = 0; channel < 3; channel++) {
                const double expected = (255 - frame.before.at(x, y)[channel]) * scale;
                require(std::abs(frame.after.at(x, y)[channel] - expected) <= 1, "a backdrop misses the host's frame");
            }
        }
    }
    require(!is_flat, "the cube is not behind the pane");
}

void backdrops_see_the_host(Engine &engine, const Renderer &renderer, const char *font, const std::string &folder) {
    const TouchupTargetOptions kind = target_of(TOUCHUP_TARGET_KIND_VULKAN_OVERLAY);
    OnTouchup backend(renderer, size, &kind);
    Session session(backend, {font});
    session.parse(panes);
    for (int number = 1; number < 4; number++) {
        const Frame frame = draw(engine, backend, session, number);
        save_png(frame.after, folder + "/overlay.png");
        require_inverted(frame, 160, 1);
        require_inverted(frame, 260, 0.5);
        require(std::equal(frame.before.at(0, 0), frame.before.at(0, 160), frame.after.at(0, 0)),
                "the overlay changes the frame where it draws nothing");
    }
}

} // namespace

int main(int argc, char **argv) try {
    require(argc == 4, "usage: vulkan-host DOCUMENT FONT_FILE OUTPUT_FOLDER");
    TouchupVulkanRequirements needs;
    check(touchup_vulkan_get_requirements(&needs, sizeof needs));
    Engine engine(needs.api_version, needs.queue_flags);
    TouchupVulkanDevice device = TOUCHUP_VULKAN_DEVICE_INIT;
    device.instance = engine.instance;
    device.physical_device = engine.physical_device;
    device.device = engine.device;
    device.queue_family = engine.queue_family;
    const Renderer renderer(TOUCHUP_BACKEND_GPU, &device);

    an_image_gets_the_picture(engine, renderer, argv[1], argv[2]);
    std::puts("ok      a_vulkan_image_gets_the_picture");
    backdrops_see_the_host(engine, renderer, argv[2], argv[3]);
    std::puts("ok      an_overlays_backdrops_see_the_host");
} catch (const std::exception &error) {
    std::printf("FAILED  %s\n", error.what());
    return 1;
}
