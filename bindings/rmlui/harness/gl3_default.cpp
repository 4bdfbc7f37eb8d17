#include "gl3.hpp"

std::unique_ptr<Backend> make_gl3(const peers::GlContext &context, Rml::Vector2i size) {
    return std::make_unique<OnGl3>(context, size);
}
