// Touchup's render interface and RmlUi's own, behind one way to draw a frame and read it.
#pragma once

#include <RmlUi_Renderer_Touchup.h>
#include <functional>
#include <memory>
#include <picture.hpp>
#include <string>

namespace peers {
class GlContext;
}

// Throws unless it holds.
void require(bool holds, const std::string &what);
void check(TouchupStatus status);

class Backend {
  public:
    virtual ~Backend() = default;
    virtual Rml::RenderInterface &interface() = 0;
    virtual Rml::Vector2i size() const = 0;
    // Makes a frame of what `calls` renders, over transparent black, and waits for the GPU.
    virtual void draw(const std::function<void()> &calls) = 0;
    // Premultiplied.
    virtual peers::Picture read() = 0;
};

class Renderer {
  public:
    explicit Renderer(TouchupBackend backend, const TouchupVulkanDevice *vulkan = nullptr);
    Renderer(const Renderer &) = delete;
    ~Renderer();
    std::string name() const;

    TouchupRenderer handle = {};
};

// Touchup, with a target and a frame. Only an offscreen target can be read.
class OnTouchup final : public Backend {
  public:
    OnTouchup(const Renderer &renderer, Rml::Vector2i size, const TouchupTargetOptions *kind = nullptr);
    ~OnTouchup() override;
    Rml::RenderInterface &interface() override {
        return ui;
    }
    Rml::Vector2i size() const override {
        return dimensions;
    }
    void draw(const std::function<void()> &calls) override;
    peers::Picture read() override;
    // Of the last frame, in pixels.
    uint64_t damage() const;

    RenderInterface_Touchup ui;
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    TouchupTarget target = {};
    TouchupFrame frame = {};

  private:
    Rml::Vector2i dimensions;
};

// RmlUi's GL3 back end. The context must have that size.
std::unique_ptr<Backend> make_gl3(const peers::GlContext &context, Rml::Vector2i size);
std::unique_ptr<Backend> make_gl3_without_msaa(const peers::GlContext &context, Rml::Vector2i size);

void save_png(const peers::Picture &picture, const std::string &file_name);
