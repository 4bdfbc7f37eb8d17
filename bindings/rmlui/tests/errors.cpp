// What cannot be drawn is reported, and the next frame is whole again.

#include "calls.hpp"
#include "tests.hpp"

#include <cmath>

void unknown_effects_are_logged(const Setting &setting) {
    OnTouchup backend(setting.cpu, {40, 40});
    Session session(backend, {});
    session.parse("<rml><head><style>body { width: 20px; height: 20px; background: red; decorator: shader(plasma); }"
                  "</style></head><body/></rml>");
    session.draw();
    require(!session.log.empty() && session.log[0].find("plasma") != std::string::npos, "the shader is not named");
    require(pixel(backend.read(), 10, 10) == 0xff0000ff, "the rest of the element is not drawn");

    require(!backend.ui.CompileFilter("emboss", {}), "an unknown filter compiles");
    require(session.log.back().find("emboss") != std::string::npos, "the filter is not named");
    require(!backend.ui.CompileShader("linear-gradient", {}), "a gradient without stops compiles");
}

void errors_reach_the_log_and_the_caller(const Setting &setting) {
    OnTouchup backend(setting.cpu, {40, 40});
    Session session(backend, {});
    RenderInterface_Touchup &ui = backend.ui;
    Pen pen(ui);
    const auto square = pen.quad({10, 10}, {255, 0, 0});
    const auto good = [&] { ui.RenderGeometry(square, {5, 5}, 0); };
    backend.draw(good);
    const peers::Picture expected = backend.read();

    const auto fails = [&](const std::string &what, const std::function<void()> &calls) {
        session.log.clear();
        for (int frame = 0; frame < 2; frame++) {
            ui.BeginFrame();
            calls();
            require(ui.EndFrame(backend.target) != TOUCHUP_STATUS_OK, what + " is not returned");
        }
        require(session.log.size() == 1, what + " is not logged once");
        backend.draw(good);
        require(backend.read() == expected, what + " spoils the next frame");
    };
    Rml::Mesh mesh;
    mesh.vertices.resize(3);
    mesh.indices = {0, 1, 7};
    const auto broken = pen.compile(mesh);
    const auto not_finite = Rml::Matrix4f::Scale(NAN, 1, 1);
    fails("a bad index", [&] { ui.RenderGeometry(broken, {0, 0}, 0); });
    fails("a position of NaN", [&] { ui.RenderGeometry(square, {NAN, 0}, 0); });
    fails("a transform of NaN", [&] { ui.SetTransform(&not_finite), good(); });
    fails("an open layer", [&] { ui.PushLayer(); });
    fails("one pop too many", [&] { ui.PopLayer(); });
    fails("an unknown layer", [&] { pen.composite(3, 0, Rml::BlendMode::Blend); });
    fails("a short texture", [&] { ui.GenerateTexture({}, {4, 4}); });
    fails("a null image", [&] { ui.AdoptImage({}); });

    ui.SetViewport(41, 40);
    ui.BeginFrame();
    require(ui.EndFrame(backend.target) != TOUCHUP_STATUS_OK, "a target of another size is accepted");

    session.log.clear();
    const RenderInterface_Touchup without_renderer(TOUCHUP_NULL(TouchupRenderer));
    require(!without_renderer && session.log.size() == 1, "a null renderer is accepted");
}
