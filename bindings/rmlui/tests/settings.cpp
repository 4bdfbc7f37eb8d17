// Blurs and edges, and the settings that change them.

#include "calls.hpp"
#include "tests.hpp"

#include <cmath>

void a_blur_can_be_exact(const Setting &setting) {
    constexpr float sigma = 11;
    OnTouchup backend(setting.cpu, {200, 200});
    Pen pen(backend.ui);
    const auto levels_from_gaussian = [&] {
        backend.draw([&] {
            const auto layer = pen.ui.PushLayer();
            pen.fill({100, 0}, {100, 200}, {255, 255, 255});
            pen.composite(layer, 0, Rml::BlendMode::Blend, {pen.filter("blur", {{"sigma", Rml::Variant(sigma)}})});
            pen.ui.PopLayer();
        });
        const peers::Picture picture = backend.read();
        double worst = 0;
        for (int x = 50; x < 150; x++) {
            const double expected = 255 * std::erfc((99.5 - x) / (sigma * std::sqrt(2))) / 2;
            worst = std::max(worst, std::abs(picture.at(x, 100)[3] - expected));
        }
        return worst;
    };
    require(levels_from_gaussian() > 8, "the default is not GL3's narrower blur");
    backend.ui.SetExactBlur(true);
    require(levels_from_gaussian() <= 2, "the exact blur is no Gaussian of that sigma");
}

void a_round_border_has_no_seam(const Setting &setting) {
    OnTouchup backend(setting.cpu, {60, 60});
    Session session(backend, {});
    session.parse("<rml><body style='width: 40px; height: 40px; background: red; border: 10px blue; border-radius: "
                  "30px'/></rml>");
    session.draw();
    const peers::Picture picture = backend.read();
    for (int y = 0; y < 60; y++) {
        for (int x = 0; x < 60; x++)
            require(std::hypot(x - 29.5, y - 29.5) > 28 || picture.at(x, y)[3] >= 254, "the seam is not opaque");
    }
    require(pixel(picture, 30, 30) == 0xff0000ff && pixel(picture, 30, 5) == 0x0000ffff, "the colours are wrong");
}

void antialiasing_can_be_turned_off(const Setting &setting) {
    OnTouchup backend(setting.cpu, {40, 40});
    Pen pen(backend.ui);
    const auto square = pen.quad({10, 10});
    const auto shift = Rml::Matrix4f::Translate(0.25f, 0, 0);
    const auto edge = [&] {
        backend.draw([&] {
            backend.ui.SetTransform(&shift);
            backend.ui.RenderGeometry(square, {5, 5}, 0);
        });
        return int(backend.read().at(5, 10)[3]);
    };
    require(std::abs(edge() - 191) <= 2, "the edge is not smooth at first");
    backend.ui.SetAntialiasing(false);
    require(edge() == 255, "the edge stays smooth");
}
