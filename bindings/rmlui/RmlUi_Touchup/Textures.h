// Images from RmlUi's files and pixels.
#pragma once

#include "Handles.h"
#include "Items.h"

#include <RmlUi/Core/Types.h>

namespace RmlTouchup {

// What a geometry keeps of its last draw.
struct Recorded {
    // Of the texture or the gradient, or 0.
    uint64_t fill_id = 0;
    std::shared_ptr<Drawing> drawing;

    void Retire();
};

struct Texture {
    uint64_t id;
    Image image;
    // By GenerateTexture, as a font's glyphs are.
    bool is_generated;
    // Their drawings hold the image, so they go when the texture does.
    mutable std::vector<std::weak_ptr<Recorded>> users = {};

    void AddUser(const std::shared_ptr<Recorded> &user) const;
    ~Texture();
};

// From premultiplied RGBA.
TouchupStatus CreateImage(Rml::Span<const Rml::byte> pixels, Rml::Vector2i size, Image &image);

// Reads a TGA, PNG, JPEG, GIF or WebP file through RmlUi's file interface. A bad one is logged, and gives no image.
Image ReadImage(const Rml::String &file_name);

} // namespace RmlTouchup
