// Compiles RmlUi's GL3 back end from the user's copy. Include it once for each configuration.
#pragma once

#include "backend.hpp"

// EGL's header must come before the back end's loader.
#include <gl_context.hpp>

#include <RmlUi_Renderer_GL3.cpp>

namespace {

class OnGl3 final : public Backend {
  public:
    OnGl3(const peers::GlContext &current, Rml::Vector2i size) : context(current), dimensions(size) {
        require(gladLoadGL(eglGetProcAddress) != 0, "OpenGL did not load");
        ui = std::make_unique<RenderInterface_GL3>();
        require(bool(*ui), "the GL3 back end did not start");
        ui->SetViewport(size.x, size.y);
    }

    Rml::RenderInterface &interface() override {
        return *ui;
    }
    Rml::Vector2i size() const override {
        return dimensions;
    }
    void draw(const std::function<void()> &calls) override {
        context.clear(0, 0, 0, 0);
        ui->BeginFrame();
        calls();
        ui->EndFrame();
        context.finish();
    }
    peers::Picture read() override {
        return context.read();
    }

  private:
    const peers::GlContext &context;
    Rml::Vector2i dimensions;
    std::unique_ptr<RenderInterface_GL3> ui;
};

} // namespace
