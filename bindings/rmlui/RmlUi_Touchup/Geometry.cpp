#include "Geometry.h"

#include "Clips.h"

#include <algorithm>

namespace RmlTouchup {

Geometry::Geometry(Rml::Span<const Rml::Vertex> vertex_list, Rml::Span<const int> index_list)
    : vertices(vertex_list), indices(index_list) {
    is_on_grid = std::all_of(vertices.begin(), vertices.end(), [](const Rml::Vertex &vertex) {
        return vertex.position.x == std::floor(vertex.position.x) && vertex.position.y == std::floor(vertex.position.y);
    });
}

Geometry::~Geometry() {
    for (const auto &each : recorded) {
        if (each) each->Retire();
    }
}

std::shared_ptr<const Drawing> Geometry::GetDrawing(Errors &errors, Paints &paints, Fill fill) {
    const uint64_t fill_id = fill.texture ? fill.texture->id : fill.gradient ? fill.gradient->id : 0;
    std::shared_ptr<Recorded> &kept = recorded[fill.is_smooth];
    if (kept && kept->drawing && kept->fill_id == fill_id) return kept->drawing;
    if (vertices.empty() || indices.empty()) return nullptr;
    if (kept) kept->Retire();
    kept = std::make_shared<Recorded>(Recorded{fill_id, Record(errors, paints, fill)});
    if (fill.texture) fill.texture->AddUser(kept);
    return kept->drawing;
}

std::shared_ptr<const Path> Geometry::GetOutline(Errors &errors) {
    if (outline) return outline;
    const TouchupMesh mesh = ToMesh();
    Path path;
    if (errors.Check(touchup_path_create_mesh(&mesh, path.Out()))) outline = std::make_shared<Path>(std::move(path));
    return outline;
}

TouchupMesh Geometry::ToMesh() const {
    static_assert(sizeof(int) == sizeof(uint32_t), "indices are read in place");
    TouchupMesh mesh = TOUCHUP_MESH_INIT;
    if (vertices.empty()) return mesh;
    mesh.vertex_count = vertices.size();
    mesh.positions = &vertices[0].position;
    mesh.uvs = &vertices[0].tex_coord;
    mesh.colors = &vertices[0].colour;
    mesh.position_stride = mesh.uv_stride = mesh.color_stride = sizeof(Rml::Vertex);
    mesh.color_type = TOUCHUP_COLOR_TYPE_RGBA8_PREMULTIPLIED;
    mesh.indices = indices.data();
    mesh.index_count = indices.size();
    return mesh;
}

bool Geometry::StaysInsideTexture() const {
    return std::all_of(vertices.begin(), vertices.end(), [](const Rml::Vertex &vertex) {
        const Rml::Vector2f uv = vertex.tex_coord;
        return uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1;
    });
}

// A gradient lies in texture coordinates, which RmlUi makes by moving the positions.
bool Geometry::FindGradientOrigin(Errors &errors, Point &origin) const {
    const Rml::Vector2f move = vertices[0].position - vertices[0].tex_coord;
    // Rounding takes out the error of that subtraction, so that equal gradients stay equal.
    origin = {std::round(move.x * 256.0) / 256, std::round(move.y * 256.0) / 256};
    for (const Rml::Vertex &vertex : vertices) {
        if ((vertex.position - vertex.tex_coord - move).SquaredMagnitude() < 0.01f) continue;
        errors.Report(TOUCHUP_STATUS_UNSUPPORTED, "A gradient's texture coordinates must be its positions, moved.");
        return false;
    }
    return true;
}

std::shared_ptr<Drawing> Geometry::Record(Errors &errors, Paints &paints, Fill fill) const {
    auto drawing = std::make_shared<Drawing>();
    drawing->triangles = indices.size() / 3;
    TouchupMeshOptions options = TOUCHUP_MESH_OPTIONS_INIT;
    options.antialias = fill.is_smooth;
    if (fill.texture) {
        options.image = fill.texture->image;
        options.sampling = TOUCHUP_SAMPLING_PLAIN_BILINEAR;
        // An image that is only stretched must not take colour from its far edge.
        options.extend = StaysInsideTexture() ? TOUCHUP_EXTEND_PAD : TOUCHUP_EXTEND_REPEAT;
    } else if (fill.gradient) {
        Point origin;
        if (!FindGradientOrigin(errors, origin)) return nullptr;
        drawing->paint = paints.Get(errors, *fill.gradient, origin);
        if (!drawing->paint) return nullptr;
        options.paint = *drawing->paint;
    }
    const uint64_t error_count = errors.Count();
    if (!errors.Check(touchup_scene_create(drawing->scene.Out()))) return nullptr;
    // Upright rectangles are fastest as a mesh.
    const bool may_be_shapes = !fill.texture && (fill.is_smooth || !is_on_grid);
    const std::vector<Shape> shapes = may_be_shapes ? FindShapes(vertices, indices) : std::vector<Shape>();
    if (shapes.empty()) {
        const TouchupMesh mesh = ToMesh();
        errors.Check(touchup_scene_draw_mesh(drawing->scene, &mesh, &options));
    } else {
        FillShapes(errors, drawing->scene, shapes, options);
    }
    return errors.Count() == error_count ? drawing : nullptr;
}

void Geometry::FillShapes(Errors &errors, TouchupScene scene, const std::vector<Shape> &shapes,
                          const TouchupMeshOptions &look) const {
    TouchupFillOptions options = TOUCHUP_FILL_OPTIONS_INIT;
    options.paint = look.paint;
    options.antialias = look.antialias;
    const auto fill_all = [&] {
        for (const Shape &shape : shapes) {
            TouchupMesh mesh = ToMesh();
            mesh.indices = shape.indices.data();
            mesh.index_count = shape.indices.size();
            Path path;
            if (errors.Check(touchup_path_create_mesh(&mesh, path.Out())))
                errors.Check(touchup_scene_fill_path(scene, path, shape.StraightColor(), &options));
        }
    };
    if (shapes.size() == 1 || !options.antialias) return fill_all();
    // Neighbours' shares of a pixel must add up, or what lies behind would show through their seam.
    const OpenLayer sum(errors, scene, TOUCHUP_BLEND_MODE_NORMAL);
    options.blend = TOUCHUP_BLEND_MODE_PLUS;
    fill_all();
}

} // namespace RmlTouchup
