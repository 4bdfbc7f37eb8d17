// Uses of the render interface that no document leads to, but that a custom element or decorator may make.
#pragma once

#include <RmlUi/Core.h>
#include <vector>

// Keeps what it compiles until it is destroyed.
class Pen {
  public:
    explicit Pen(Rml::RenderInterface &drawn_by) : ui(drawn_by) {}
    Pen(const Pen &) = delete;
    ~Pen();

    Rml::CompiledGeometryHandle compile(Rml::Mesh mesh);
    Rml::CompiledGeometryHandle quad(Rml::Vector2f size, Rml::Colourb color = {255, 255, 255}, float copies = 1);
    Rml::CompiledFilterHandle filter(const char *name, const Rml::Dictionary &parameters);
    Rml::CompiledFilterHandle saved_mask();
    Rml::TextureHandle keep(Rml::TextureHandle texture);

    void fill(Rml::Vector2f corner, Rml::Vector2f size, Rml::Colourb color);
    void scissor(Rml::Vector2i corner, Rml::Vector2i size);
    void mask(Rml::ClipMaskOperation operation, Rml::Vector2f corner, Rml::Vector2f size);
    void composite(Rml::LayerHandle source, Rml::LayerHandle destination, Rml::BlendMode mode,
                   const std::vector<Rml::CompiledFilterHandle> &applied = {});

    Rml::RenderInterface &ui;

  private:
    std::vector<Rml::UniquePtr<Rml::Mesh>> meshes;
    std::vector<Rml::CompiledGeometryHandle> geometries;
    std::vector<Rml::CompiledFilterHandle> filters;
    std::vector<Rml::TextureHandle> textures;
};

struct Calls {
    const char *name;
    // Draws within 200 x 200 pixels.
    void (*draw)(Pen &pen);
};

extern const std::vector<Calls> all_calls;
