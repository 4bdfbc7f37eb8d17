#include "minimap.hpp"

#include "art.hpp"

using namespace touchup;

// Around the player, who is at the origin.
static Scene record_map() {
    auto scene = Scene::create().value();
    scene.fill_circle({0, 0}, 62, palette::ink.with_alpha(0.85f)).value();
    scene.stroke("M-62 0 H62 M0 -62 V62", palette::slate, 1).value();
    for (const double radius : {21, 42}) scene.stroke_circle({0, 0}, radius, palette::slate, 1).value();
    scene.stroke_circle({0, 0}, 62, palette::cyan, 2).value();
    for (const Point enemy : {Point{40, -24}, {-30, -14}, {12, 46}}) scene.fill_circle(enemy, 4, palette::red).value();
    return scene;
}

Minimap::Minimap(const Renderer &renderer) : canvas(renderer.canvas(size, size).value()) {
    canvas.set_view(Transform::translate(size / 2, size / 2)).value();
    map = canvas.add(record_map()).value();
    auto player = Scene::create().value();
    player.fill("M0 -9 L7 8 L0 4 L-7 8 Z", Color::white()).value();
    canvas.add(player).value();
    image = canvas.target().value().to_image().value();
}

void Minimap::set_heading(double radians) {
    map.set_transform(Transform::rotate(-radians)).value();
    RenderOptions options;
    options.wait = false;
    canvas.render({}, options).value();
    canvas.target().value().update_image(image).value();
}
