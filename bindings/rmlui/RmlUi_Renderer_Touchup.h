// RmlUi 6's render interface, drawn by Touchup. docs/rmlui.md is the manual.
#pragma once

#include <RmlUi/Core/RenderInterface.h>
#include <RmlUi/Core/Types.h>
#include <touchup.h>

class RenderInterface_Touchup : public Rml::RenderInterface {
  public:
    // The renderer's handle must stay valid for as long as this draws.
    explicit RenderInterface_Touchup(TouchupRenderer renderer);
    ~RenderInterface_Touchup() override;

    // False if construction failed, which RmlUi's log explains.
    explicit operator bool() const;

    // The upright size of the targets. Set it before the first frame, and whenever it changes.
    void SetViewport(int width, int height);
    // What lies under the documents. Default: transparent, as an overlay needs.
    void SetBackground(TouchupColor color);
    // Whether round corners and transformed boxes get smooth edges. Default: true.
    void SetAntialiasing(bool enable);
    // Whether later blurs have the sigma that CSS asks for. Default: false, for the narrower ones of the GL3 back end.
    void SetExactBlur(bool enable);

    void BeginFrame();
    // Repaints what `target` lacks. The arguments are those of touchup_view_render.
    // Returns the first error since the last frame. The render is attempted even after one, so that
    // the semaphores in `options` are signalled.
    TouchupStatus EndFrame(TouchupTarget target, const TouchupRenderOptions *options = nullptr,
                           TouchupFrame frame = TOUCHUP_NULL(TouchupFrame));

    // Makes a texture of an image, for Rml::CallbackTextureInterface::SetTextureHandle.
    // ReleaseTexture destroys the handle. Until then, the host may update the image.
    Rml::TextureHandle AdoptImage(TouchupImage image);

    // Rml::RenderInterface

    Rml::CompiledGeometryHandle CompileGeometry(Rml::Span<const Rml::Vertex> vertices,
                                                Rml::Span<const int> indices) override;
    void RenderGeometry(Rml::CompiledGeometryHandle geometry, Rml::Vector2f translation,
                        Rml::TextureHandle texture) override;
    void ReleaseGeometry(Rml::CompiledGeometryHandle geometry) override;

    Rml::TextureHandle LoadTexture(Rml::Vector2i &dimensions, const Rml::String &source) override;
    Rml::TextureHandle GenerateTexture(Rml::Span<const Rml::byte> pixels, Rml::Vector2i dimensions) override;
    void ReleaseTexture(Rml::TextureHandle texture) override;

    void EnableScissorRegion(bool enable) override;
    void SetScissorRegion(Rml::Rectanglei region) override;

    void EnableClipMask(bool enable) override;
    void RenderToClipMask(Rml::ClipMaskOperation operation, Rml::CompiledGeometryHandle geometry,
                          Rml::Vector2f translation) override;

    void SetTransform(const Rml::Matrix4f *transform) override;

    Rml::LayerHandle PushLayer() override;
    void CompositeLayers(Rml::LayerHandle source, Rml::LayerHandle destination, Rml::BlendMode blend_mode,
                         Rml::Span<const Rml::CompiledFilterHandle> filters) override;
    void PopLayer() override;

    Rml::TextureHandle SaveLayerAsTexture() override;
    Rml::CompiledFilterHandle SaveLayerAsMaskImage() override;

    Rml::CompiledFilterHandle CompileFilter(const Rml::String &name, const Rml::Dictionary &parameters) override;
    void ReleaseFilter(Rml::CompiledFilterHandle filter) override;

    Rml::CompiledShaderHandle CompileShader(const Rml::String &name, const Rml::Dictionary &parameters) override;
    void RenderShader(Rml::CompiledShaderHandle shader, Rml::CompiledGeometryHandle geometry, Rml::Vector2f translation,
                      Rml::TextureHandle texture) override;
    void ReleaseShader(Rml::CompiledShaderHandle shader) override;

  private:
    struct Data;
    Rml::UniquePtr<Data> data;
};
