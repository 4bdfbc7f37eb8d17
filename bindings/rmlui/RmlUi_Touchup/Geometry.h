// RmlUi's compiled geometry, and what Touchup retains of it.
#pragma once

#include "Gradients.h"
#include "Items.h"
#include "Shapes.h"
#include "Textures.h"

#include <RmlUi/Core/Vertex.h>

namespace RmlTouchup {

// How triangles are filled: with at most one of a texture and a gradient.
struct Fill {
    const Texture *texture;
    const Gradient *gradient;
    bool is_smooth;
};

class Geometry {
  public:
    // RmlUi keeps both arrays until it releases the geometry.
    Geometry(Rml::Span<const Rml::Vertex> vertex_list, Rml::Span<const int> index_list);
    Geometry(const Geometry &) = delete;
    Geometry &operator=(const Geometry &) = delete;
    ~Geometry();

    // Whether every vertex lies on a corner of a pixel.
    bool IsOnGrid() const {
        return is_on_grid;
    }

    // Each is made once. Each is null after an error.
    std::shared_ptr<const Drawing> GetDrawing(Errors &errors, Paints &paints, Fill fill);
    std::shared_ptr<const Path> GetOutline(Errors &errors);

  private:
    TouchupMesh ToMesh() const;
    bool StaysInsideTexture() const;
    bool FindGradientOrigin(Errors &errors, Point &origin) const;
    std::shared_ptr<Drawing> Record(Errors &errors, Paints &paints, Fill fill) const;
    void FillShapes(Errors &errors, TouchupScene scene, const std::vector<Shape> &shapes,
                    const TouchupMeshOptions &look) const;

    Rml::Span<const Rml::Vertex> vertices;
    Rml::Span<const int> indices;
    bool is_on_grid;

    // With hard edges and with smooth ones. Elements share a box shadow's geometry, whatever their transforms.
    std::shared_ptr<Recorded> recorded[2];
    std::shared_ptr<const Path> outline;
};

} // namespace RmlTouchup
