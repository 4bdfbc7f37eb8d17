#pragma once

#include <touchup.hpp>

#include "engine.hpp"

// Saves what `Engine::read` gave as a PNG in sRGB.
inline void save_screenshot(const std::vector<std::uint8_t> &pixels, const std::string &file_name,
                            touchup::PixelFormat format = touchup::PixelFormat::Bgra8) {
    using namespace touchup;
    auto scene = Scene::create().value();
    scene.draw_image(Image::create(width, height, pixels, {format}).value(), {0, 0, width, height}).value();
    const auto renderer = Renderer::create({Backend::Cpu}).value();
    const auto target = renderer.target(width, height).value();
    renderer.submit(scene, target).value();
    target.save_png(file_name).value();
}
