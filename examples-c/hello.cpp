// A first picture in C++: writes hello.png.

#include <iostream>
#include <touchup.hpp>

int main() try {
    using touchup::Color;
    auto scene = touchup::Scene::create().value();
    scene.fill_circle({160, 100}, 80, Color::hex(0x24a06e)).value();
    scene.stroke("M122 102 l26 26 l50 -56", Color::white(), 14).value();

    const auto renderer = touchup::Renderer::create().value();
    const auto target = renderer.target(320, 200).value();
    renderer.submit(scene, target, touchup::whole_target, Color::white()).value();
    target.save_png("hello.png").value();
} catch (const touchup::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
