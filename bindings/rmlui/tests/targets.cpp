// Renderers, targets, and changes to them.

#include "calls.hpp"
#include "tests.hpp"

namespace {

peers::Picture draw_document(const Setting &setting, const Renderer &renderer) {
    OnTouchup backend(renderer, document_size);
    Session session(backend, {setting.font});
    session.load(setting.document);
    session.draw();
    return backend.read();
}

} // namespace

void both_back_ends_give_the_same_bytes(const Setting &setting) {
    require(draw_document(setting, setting.cpu) == draw_document(setting, setting.gpu), "the document differs");
    OnTouchup cpu(setting.cpu, {200, 200});
    OnTouchup gpu(setting.gpu, {200, 200});
    for (const Calls &calls : all_calls) {
        for (OnTouchup *backend : {&cpu, &gpu}) {
            Pen pen(backend->ui);
            backend->draw([&] { calls.draw(pen); });
        }
        require(cpu.read() == gpu.read(), std::string(calls.name) + " differs");
    }
}

void host_memory_gets_the_picture(const Setting &setting) {
    const peers::Picture expected = draw_document(setting, setting.cpu);
    TouchupTargetOptions kind = TOUCHUP_TARGET_OPTIONS_INIT;
    kind.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
    OnTouchup backend(setting.gpu, document_size, &kind);
    peers::Picture memory(document_size.x, document_size.y);
    backend.options.pixels = {memory.rgba.data(), memory.rgba.size(), 0};
    Session session(backend, {setting.font});
    session.load(setting.document);
    session.draw();
    require(memory == expected, "it differs from an offscreen target");
}

void the_viewport_and_the_background_can_change(const Setting &setting) {
    OnTouchup backend(setting.cpu, {40, 40});
    Pen pen(backend.ui);
    const auto square = pen.quad({30, 30}, {255, 0, 0});
    const auto punch = [&] {
        pen.ui.RenderGeometry(square, {0, 0}, 0);
        const auto layer = pen.ui.PushLayer();
        pen.scissor({10, 10}, {10, 10});
        pen.composite(layer, 0, Rml::BlendMode::Replace);
        pen.ui.PopLayer();
    };
    backend.draw(punch);
    require(pixel(backend.read(), 15, 15) == 0, "Replace leaves no hole");
    backend.ui.SetBackground({0, 0, 1, 1});
    backend.draw(punch);
    require(pixel(backend.read(), 35, 35) == 0x0000ffff, "the background does not show");
    require(pixel(backend.read(), 15, 15) == 0x0000ffff, "the background does not show through the hole");

    const OnTouchup larger(setting.cpu, {64, 48});
    backend.ui.SetViewport(0, 0);
    backend.ui.SetViewport(64, 48);
    backend.ui.BeginFrame();
    pen.ui.RenderGeometry(square, {50, 40}, 0);
    check(backend.ui.EndFrame(larger.target));
    uint32_t pixels[48][64];
    check(touchup_target_read(larger.target, nullptr, TOUCHUP_WHOLE_TARGET, {pixels, sizeof pixels, 0}));
    require(pixels[47][63] != pixels[0][0] && pixels[47][63] == pixels[40][50], "the new size is not drawn");
}

void a_lost_device_can_be_replaced(const Setting &setting) {
    const Renderer renderer(TOUCHUP_BACKEND_GPU);
    OnTouchup backend(renderer, document_size);
    Session session(backend, {setting.font});
    Rml::ElementDocument &document = session.load(setting.document);
    session.draw();
    const peers::Picture expected = backend.read();

    check(touchup_renderer_lose_device(renderer.handle));
    by_id(document, "counter").SetInnerRML("0");
    session.context->Update();
    backend.ui.BeginFrame();
    session.context->Render();
    require(backend.ui.EndFrame(backend.target) == TOUCHUP_STATUS_DEVICE_LOST, "the loss is not reported");

    check(touchup_renderer_recover(renderer.handle, TOUCHUP_BACKEND_CPU, nullptr));
    Rml::ReleaseTextures();
    by_id(document, "counter").SetInnerRML("1250");
    session.draw();
    require(backend.read() == expected, "the picture does not return");
}
