#include "backend.hpp"

#include <stdexcept>

void require(bool holds, const std::string &what) {
    if (!holds) throw std::runtime_error(what);
}

void check(TouchupStatus status) {
    if (status != TOUCHUP_STATUS_OK) throw std::runtime_error(touchup_last_error());
}

Renderer::Renderer(TouchupBackend backend, const TouchupVulkanDevice *vulkan) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = backend;
    options.vulkan = vulkan;
    check(touchup_renderer_create(TOUCHUP_VERSION, &options, &handle));
}

Renderer::~Renderer() {
    touchup_renderer_destroy(handle);
}

std::string Renderer::name() const {
    TouchupRendererInfo info;
    check(touchup_renderer_get_info(handle, &info, sizeof info));
    return info.device_name;
}

OnTouchup::OnTouchup(const Renderer &renderer, Rml::Vector2i size, const TouchupTargetOptions *kind)
    : ui(renderer.handle), dimensions(size) {
    require(bool(ui), "the back end did not start");
    ui.SetViewport(size.x, size.y);
    check(touchup_target_create(renderer.handle, size.x, size.y, kind, &target));
    check(touchup_frame_create(&frame));
}

OnTouchup::~OnTouchup() {
    touchup_frame_destroy(frame);
    touchup_target_destroy(target);
}

void OnTouchup::draw(const std::function<void()> &calls) {
    ui.BeginFrame();
    calls();
    check(ui.EndFrame(target, &options, frame));
}

peers::Picture OnTouchup::read() {
    peers::Picture picture(dimensions.x, dimensions.y);
    check(touchup_target_read(target, nullptr, TOUCHUP_WHOLE_TARGET, {picture.rgba.data(), picture.rgba.size(), 0}));
    return picture;
}

uint64_t OnTouchup::damage() const {
    TouchupFrameInfo info;
    check(touchup_frame_get_info(frame, &info, sizeof info));
    return info.damage_pixels;
}

void save_png(const peers::Picture &picture, const std::string &file_name) {
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = picture.rgba.data();
    data.length = picture.rgba.size();
    data.alpha = TOUCHUP_ALPHA_MODE_PREMULTIPLIED;
    const Renderer renderer(TOUCHUP_BACKEND_CPU);
    TouchupImage image;
    TouchupScene scene;
    TouchupTarget target;
    check(touchup_image_create(picture.width, picture.height, &data, &image));
    check(touchup_scene_create(&scene));
    check(touchup_scene_draw_image(scene, image, TOUCHUP_BOUNDS(0, 0, picture.width, picture.height), nullptr));
    check(touchup_target_create(renderer.handle, picture.width, picture.height, nullptr, &target));
    check(touchup_renderer_submit(renderer.handle, scene, target, nullptr, TOUCHUP_WHOLE_TARGET, {0, 0, 0, 1}, nullptr,
                                  {}));
    check(touchup_target_save_png(target, file_name.c_str()));
    touchup_target_destroy(target);
    touchup_scene_destroy(scene);
    touchup_image_destroy(image);
}
