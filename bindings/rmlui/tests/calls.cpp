#include "calls.hpp"

using Rml::BlendMode;
using Rml::ClipMaskOperation;

Pen::~Pen() {
    for (auto geometry : geometries) ui.ReleaseGeometry(geometry);
    for (auto each : filters) ui.ReleaseFilter(each);
    for (auto texture : textures) ui.ReleaseTexture(texture);
}

Rml::CompiledGeometryHandle Pen::compile(Rml::Mesh mesh) {
    const Rml::Mesh &kept = *meshes.emplace_back(Rml::MakeUnique<Rml::Mesh>(std::move(mesh)));
    return geometries.emplace_back(ui.CompileGeometry(kept.vertices, kept.indices));
}

Rml::CompiledGeometryHandle Pen::quad(Rml::Vector2f size, Rml::Colourb color, float copies) {
    Rml::Mesh mesh;
    Rml::MeshUtilities::GenerateQuad(mesh, {0, 0}, size, color.ToPremultiplied(), {0, 0}, {copies, copies});
    return compile(std::move(mesh));
}

Rml::CompiledFilterHandle Pen::filter(const char *name, const Rml::Dictionary &parameters) {
    return filters.emplace_back(ui.CompileFilter(name, parameters));
}

Rml::CompiledFilterHandle Pen::saved_mask() {
    return filters.emplace_back(ui.SaveLayerAsMaskImage());
}

Rml::TextureHandle Pen::keep(Rml::TextureHandle texture) {
    return textures.emplace_back(texture);
}

void Pen::fill(Rml::Vector2f corner, Rml::Vector2f size, Rml::Colourb color) {
    ui.RenderGeometry(quad(size, color), corner, 0);
}

void Pen::scissor(Rml::Vector2i corner, Rml::Vector2i size) {
    ui.EnableScissorRegion(true);
    ui.SetScissorRegion(Rml::Rectanglei::FromPositionSize(corner, size));
}

void Pen::mask(ClipMaskOperation operation, Rml::Vector2f corner, Rml::Vector2f size) {
    ui.EnableClipMask(true);
    ui.RenderToClipMask(operation, quad(size), corner);
}

void Pen::composite(Rml::LayerHandle source, Rml::LayerHandle destination, BlendMode mode,
                    const std::vector<Rml::CompiledFilterHandle> &applied) {
    ui.CompositeLayers(source, destination, mode, applied);
}

namespace {

const Rml::Colourb red(230, 40, 40), green(40, 200, 90, 160), blue(40, 80, 230);

Rml::CompiledFilterHandle valued(Pen &pen, const char *name, float value) {
    return pen.filter(name, {{"value", Rml::Variant(value)}});
}

void ground(Pen &pen) {
    pen.fill({10, 10}, {110, 180}, red);
    pen.fill({80, 40}, {110, 120}, green);
}

void replace_through_a_hole(Pen &pen) {
    ground(pen);
    const auto layer = pen.ui.PushLayer();
    pen.fill({40, 60}, {80, 40}, {0, 0, 255, 100});
    pen.scissor({20, 20}, {150, 150});
    pen.mask(ClipMaskOperation::SetInverse, {60, 30}, {30, 100});
    pen.composite(layer, 0, BlendMode::Replace);
    pen.ui.PopLayer();
}

void intersect_an_inverse(Pen &pen) {
    pen.mask(ClipMaskOperation::SetInverse, {60, 60}, {50, 50});
    pen.mask(ClipMaskOperation::Intersect, {30, 30}, {140, 100});
    ground(pen);
    pen.ui.EnableClipMask(false);
    pen.fill({0, 80}, {200, 10}, blue);
}

void filter_in_place(Pen &pen) {
    ground(pen);
    pen.scissor({20, 20}, {160, 70});
    pen.composite(0, 0, BlendMode::Replace, {valued(pen, "invert", 1), valued(pen, "opacity", 0.5f)});
    pen.scissor({20, 110}, {160, 70});
    pen.mask(ClipMaskOperation::SetInverse, {60, 120}, {70, 20});
    pen.composite(0, 0, BlendMode::Blend, {valued(pen, "grayscale", 1)});
}

void read_before_a_change(Pen &pen) {
    ground(pen);
    const auto early = pen.ui.PushLayer();
    pen.scissor({0, 0}, {200, 100});
    pen.composite(0, early, BlendMode::Blend, {valued(pen, "invert", 1)});
    pen.ui.EnableScissorRegion(false);
    const auto late = pen.ui.PushLayer();
    pen.fill({0, 60}, {200, 80}, blue);
    pen.composite(late, 0, BlendMode::Blend);
    pen.ui.PopLayer();
    pen.composite(early, 0, BlendMode::Blend);
    pen.ui.PopLayer();
}

void replace_over_a_read(Pen &pen) {
    ground(pen);
    const auto outer = pen.ui.PushLayer();
    pen.composite(0, outer, BlendMode::Blend, {valued(pen, "invert", 1)});
    pen.fill({0, 150}, {200, 20}, blue);
    pen.scissor({40, 60}, {100, 100});
    pen.composite(outer, outer, BlendMode::Replace, {valued(pen, "opacity", 0.4f)});
    pen.ui.EnableScissorRegion(false);
    pen.composite(outer, 0, BlendMode::Blend, {valued(pen, "brightness", 0.7f)});
    pen.ui.PopLayer();
}

void save_a_read(Pen &pen) {
    ground(pen);
    const auto layer = pen.ui.PushLayer();
    pen.scissor({70, 30}, {60, 40});
    pen.composite(0, layer, BlendMode::Blend, {valued(pen, "invert", 1)});
    const auto texture = pen.keep(pen.ui.SaveLayerAsTexture());
    pen.ui.PopLayer();
    pen.ui.EnableScissorRegion(false);
    pen.ui.RenderGeometry(pen.quad({120, 80}, {255, 255, 255}, 2), {60, 110}, texture);
}

void order_filters(Pen &pen) {
    const auto layer = pen.ui.PushLayer();
    pen.fill({20, 20}, {120, 120}, red);
    pen.ui.PushLayer();
    pen.fill({0, 50}, {200, 60}, green);
    const auto mask = pen.saved_mask();
    pen.ui.PopLayer();
    const auto shadow = pen.filter(
        "drop-shadow",
        {{"color", Rml::Variant(blue)}, {"offset", Rml::Variant(Rml::Vector2f(30, 30))}, {"sigma", Rml::Variant(0.f)}});
    pen.scissor({0, 0}, {200, 200});
    pen.composite(layer, 0, BlendMode::Blend, {mask, valued(pen, "opacity", 0.8f), shadow, valued(pen, "invert", 1)});
    pen.ui.PopLayer();
}

void mask_behind_the_eye(Pen &pen) {
    const auto tilt =
        Rml::Matrix4f::Translate(100, 100, 0) * Rml::Matrix4f::Perspective(100) * Rml::Matrix4f::RotateX(1.2f);
    pen.scissor({0, 0}, {200, 200});
    pen.ui.SetTransform(&tilt);
    pen.mask(ClipMaskOperation::Set, {-30, -200}, {60, 400});
    pen.ui.SetTransform(nullptr);
    ground(pen);
}

void overlap_triangles(Pen &pen) {
    // Off the grid, where flat triangles that do not overlap would be merged.
    for (const Rml::Colourb second : {green, blue}) {
        Rml::Mesh mesh;
        Rml::MeshUtilities::GenerateQuad(mesh, {10.25f, 10}, {100, 50}, green.ToPremultiplied());
        Rml::MeshUtilities::GenerateQuad(mesh, {60.25f, 30}, {100, 50}, second.ToPremultiplied());
        pen.ui.RenderGeometry(pen.compile(mesh), {0, second == blue ? 100.f : 0.f}, 0);
    }
}

void add_light(Pen &pen) {
    ground(pen);
    Rml::Mesh mesh;
    Rml::MeshUtilities::GenerateQuad(mesh, {20.25f, 50}, {80, 80}, Rml::ColourbPremultiplied(0, 60, 200, 0));
    pen.ui.RenderGeometry(pen.compile(mesh), {0, 0}, 0);
}

void collapse(Pen &pen) {
    ground(pen);
    for (const auto &matrix : {Rml::Matrix4f::Scale(0, 0, 1), Rml::Matrix4f::Scale(1, 0, 1)}) {
        pen.ui.SetTransform(&matrix);
        pen.ui.EnableClipMask(false);
        pen.fill({0, 0}, {100, 100}, blue);
        pen.mask(ClipMaskOperation::Set, {0, 0}, {100, 100});
        pen.ui.SetTransform(nullptr);
        pen.fill({0, 0}, {100, 100}, blue);
    }
}

} // namespace

const std::vector<Calls> all_calls = {
    {"replace_through_a_hole", replace_through_a_hole},
    {"intersect_an_inverse", intersect_an_inverse},
    {"filter_in_place", filter_in_place},
    {"read_before_a_change", read_before_a_change},
    {"replace_over_a_read", replace_over_a_read},
    {"save_a_read", save_a_read},
    {"order_filters", order_filters},
    {"mask_behind_the_eye", mask_behind_the_eye},
    {"overlap_triangles", overlap_triangles},
    {"add_light", add_light},
    {"collapse", collapse},
};
