// Images from RmlUi's files and pixels.
#pragma once

#include "Handles.h"

#include <RmlUi/Core/Types.h>

namespace RmlTouchup {

struct Texture {
    uint64_t id;
    Image image;
    // By GenerateTexture, as a font's glyphs are.
    bool is_generated;
};

// From premultiplied RGBA.
TouchupStatus CreateImage(Rml::Span<const Rml::byte> pixels, Rml::Vector2i size, Image &image);

// Reads a TGA, PNG, JPEG, GIF or WebP file through RmlUi's file interface. A bad one is logged, and gives no image.
Image ReadImage(const Rml::String &file_name);

} // namespace RmlTouchup
