#define RMLUI_NUM_MSAA_SAMPLES 0

// The default copy holds the loader, and has taken these names.
#define RMLUI_GL3_CUSTOM_LOADER <RmlUi_Include_GL3.h>
#define RenderInterface_GL3 RenderInterface_GL3_WithoutMsaa
#define RmlGL3 RmlGL3_WithoutMsaa
#define Gfx Gfx_WithoutMsaa

#include "gl3.hpp"

std::unique_ptr<Backend> make_gl3_without_msaa(const peers::GlContext &context, Rml::Vector2i size) {
    return std::make_unique<OnGl3>(context, size);
}
