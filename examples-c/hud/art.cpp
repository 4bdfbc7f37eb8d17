#include "art.hpp"

using namespace touchup;

// The pixels stay on the GPU, and outlive the target.
static Image bake(const Renderer &renderer, const Scene &scene, std::uint32_t columns, std::uint32_t rows) {
    const auto target = renderer.target(columns, rows).value();
    renderer.submit(scene, target).value();
    return target.to_image().value();
}

Image make_frame(const Renderer &renderer) {
    auto scene = Scene::create().value();
    const auto outline = Path::from_svg("M26 2 H94 V70 L70 94 H2 V26 Z").value();
    scene.fill(outline, palette::ink.with_alpha(0.75f)).value();
    scene.stroke(outline, palette::cyan, 4).value();
    scene.fill("M0 0 H18 L0 18 Z M96 96 H78 L96 78 Z", palette::gold).value();
    return bake(renderer, scene, 96, 96);
}

Image make_atlas(const Renderer &renderer) {
    auto scene = Scene::create().value();
    scene.fill("M24 45 C-14 19 10 -8 24 12 C38 -8 62 19 24 45 Z", Color::white()).value();
    scene.fill("M80 1 L56 28 H69 L64 47 L88 19 H75 Z", Color::white()).value();
    return bake(renderer, scene, 96, 48);
}
