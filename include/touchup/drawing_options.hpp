// What a scene's drawing calls take. touchup.h describes the fields.

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "enums.hpp"
#include "handle.hpp"
#include "paint.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

struct FillOptions {
    FillRule rule = FillRule::NonZero;
    Transform transform{};
    bool antialias = true;
    // For instances and batches, whose colours multiply it. Other draws take a Paint in place of their colour.
    Ref<TouchupPaint> paint{};
    BlendMode blend = BlendMode::Normal;

    TouchupFillOptions to_c() const noexcept {
        TouchupFillOptions c = TOUCHUP_FILL_OPTIONS_INIT;
        c.paint = paint.handle(), c.antialias = antialias;
        c.blend = detail::number(blend);
        c.rule = detail::number(rule);
        c.transform = detail::meant(transform);
        return c;
    }
};

struct StrokeOptions {
    Cap cap = Cap::Butt;
    Join join = Join::Miter;
    double miter_limit = 4;
    Transform transform{};
    // The lengths of a dash, a gap, a dash and so on, as in SVG.
    std::vector<double> dash{};
    double dash_offset = 0;
    bool antialias = true;
    // For instances and batches, whose colours multiply it. Other draws take a Paint in place of their colour.
    Ref<TouchupPaint> paint{};
    BlendMode blend = BlendMode::Normal;
    // Of the width and the dashes.
    WidthUnits width_units = WidthUnits::Scene;

    TouchupStrokeOptions to_c() const noexcept {
        TouchupStrokeOptions c = TOUCHUP_STROKE_OPTIONS_INIT;
        c.paint = paint.handle(), c.antialias = antialias;
        c.blend = detail::number(blend);
        c.cap = detail::number(cap);
        c.join = detail::number(join);
        c.miter_limit = miter_limit;
        c.width_units = detail::number(width_units);
        c.dash = dash.data(), c.dash_count = dash.size(), c.dash_offset = dash_offset;
        c.transform = detail::meant(transform);
        return c;
    }
};

struct TextOptions {
    Transform transform{};
    // Where draw_text writes how many characters the font lacks.
    std::size_t *out_missing_count = nullptr;
    bool antialias = true;
    // Used where the draw is given a colour, which multiplies it.
    Ref<TouchupPaint> paint{};
    BlendMode blend = BlendMode::Normal;

    TouchupTextOptions to_c() const noexcept {
        TouchupTextOptions c = TOUCHUP_TEXT_OPTIONS_INIT;
        c.paint = paint.handle(), c.antialias = antialias;
        c.blend = detail::number(blend);
        c.out_missing_count = out_missing_count;
        c.transform = detail::meant(transform);
        return c;
    }
};

struct LayerOptions {
    float alpha = 1;
    // A Path, which must last until the layer is opened.
    Ref<TouchupPath> clip{};
    FillRule clip_rule = FillRule::NonZero;
    Transform clip_transform{};
    BlendMode blend = BlendMode::Normal;
    // Two Filters and a Scene, which must last as long as `clip`.
    Ref<TouchupFilter> filter{};
    Ref<TouchupFilter> backdrop{};
    Ref<TouchupScene> mask{};
    MaskMode mask_mode = MaskMode::Alpha;
    bool isolate = false;

    TouchupLayerOptions to_c() const noexcept {
        TouchupLayerOptions c = TOUCHUP_LAYER_OPTIONS_INIT;
        c.alpha = alpha;
        c.clip = clip.handle();
        c.clip_rule = detail::number(clip_rule);
        c.clip_transform = detail::meant(clip_transform);
        c.blend = detail::number(blend);
        c.filter = filter.handle(), c.backdrop = backdrop.handle();
        c.mask = mask.handle(), c.mask_mode = detail::number(mask_mode);
        c.isolate = isolate;
        return c;
    }
};

// A stroke around each instance or each path of a batch, drawn right after its fill. The arrays are as long as theirs.
struct Edges {
    // Of all, where the array is absent. An instance's own scale and transform do not apply to the width.
    Color color = Color::black();
    double width = 1;
    std::optional<Strided<Color>> colors{};
    std::optional<Strided<double>> widths{};
    // Without a transform, since the fill's applies.
    StrokeOptions options{};
};

namespace detail {

// Fills in arrays that share one count, which the C API cannot check.
class ParallelArrays {
  public:
    template <class T, class Element>
    Result<> add(const char *name, const std::optional<Strided<T>> &array, const Element *&first, std::size_t &stride) {
        if (!array) return {};
        if (!first_name_) first_name_ = name, count_ = array->count();
        if (array->count() != count_) {
            return Error(Status::InvalidArgument, std::string(name) + " has " + std::to_string(array->count()) +
                                                      " elements, but " + first_name_ + " has " +
                                                      std::to_string(count_));
        }
        first = array->first(), stride = array->stride();
        return {};
    }

    std::size_t count() const noexcept {
        return count_;
    }

  private:
    const char *first_name_ = nullptr;
    std::size_t count_ = 0;
};

// Edges as the C API takes them, with the options that they point to.
struct ConvertedEdges {
    TouchupEdges edges;
    TouchupStrokeOptions options;
};

// Null without edges.
inline Result<std::shared_ptr<const TouchupEdges>> convert_edges(const std::optional<Edges> &edges,
                                                                 ParallelArrays &arrays) {
    if (!edges) return std::shared_ptr<const TouchupEdges>();
    TouchupEdges c = TOUCHUP_EDGES_INIT;
    TOUCHUP_TRY(arrays.add("edges.colors", edges->colors, c.colors, c.color_stride));
    TOUCHUP_TRY(arrays.add("edges.widths", edges->widths, c.widths, c.width_stride));
    c.color = edges->color, c.width = edges->width;
    const auto both = std::make_shared<ConvertedEdges>();
    both->options = edges->options.to_c();
    c.options = &both->options;
    both->edges = c;
    return std::shared_ptr<const TouchupEdges>(both, &both->edges);
}

// A C struct that keeps the edges that it points to.
template <class C> struct WithEdges : C {
    std::shared_ptr<const TouchupEdges> kept;
};

} // namespace detail

// Copies of one thing, as many as the arrays are long. Each is transformed, then scaled, then moved to its position.
struct Instances {
    std::optional<Strided<Point>> positions{};
    std::optional<Strided<Color>> colors{};
    std::optional<Strided<double>> scales{};
    std::optional<Strided<Transform>> transforms{};
    // Of all, if there are no `colors`.
    Color color = Color::white();
    // For Scene::fill_instances only.
    std::optional<Edges> edges{};

    Result<detail::WithEdges<TouchupInstances>> to_c() const {
        TouchupInstances c = TOUCHUP_INSTANCES_INIT;
        detail::ParallelArrays arrays;
        TOUCHUP_TRY(arrays.add("instances.positions", positions, c.positions, c.position_stride));
        TOUCHUP_TRY(arrays.add("instances.colors", colors, c.colors, c.color_stride));
        TOUCHUP_TRY(arrays.add("instances.scales", scales, c.scales, c.scale_stride));
        TOUCHUP_TRY(arrays.add("instances.transforms", transforms, c.transforms, c.transform_stride));
        const auto converted = detail::convert_edges(edges, arrays);
        TOUCHUP_TRY(converted);
        c.edges = converted->get();
        c.count = arrays.count();
        c.color = color;
        return detail::WithEdges<TouchupInstances>{c, *converted};
    }
};

// How one PathData divides into paths that are drawn apart, as many as the arrays are long.
struct Batch {
    // How many of the verbs each takes.
    Span<const std::size_t> verb_counts{};
    std::optional<Strided<Color>> colors{};
    // For strokes only, in place of the call's width.
    std::optional<Strided<double>> widths{};
    // Of all, if there are no `colors`.
    Color color = Color::black();
    // For fills only.
    std::optional<Edges> edges{};
    // For fills only: paths that share an edge leave no pale line between them.
    bool seamless = false;

    Result<detail::WithEdges<TouchupBatch>> to_c() const {
        TouchupBatch c = TOUCHUP_BATCH_INIT;
        detail::ParallelArrays arrays;
        std::size_t packed;
        TOUCHUP_TRY(arrays.add<std::size_t>("batch.verb_counts", verb_counts, c.verb_counts, packed));
        TOUCHUP_TRY(arrays.add("batch.colors", colors, c.colors, c.color_stride));
        TOUCHUP_TRY(arrays.add("batch.widths", widths, c.widths, c.width_stride));
        const auto converted = detail::convert_edges(edges, arrays);
        TOUCHUP_TRY(converted);
        c.edges = converted->get();
        c.count = arrays.count();
        c.color = color;
        c.seamless = seamless;
        return detail::WithEdges<TouchupBatch>{c, *converted};
    }
};

// Placed glyphs as the host's arrays, of equal length.
struct GlyphRun {
    Strided<std::uint32_t> ids{};
    Strided<Point> positions{};

    Result<TouchupGlyphRun> to_c() const {
        TouchupGlyphRun c = TOUCHUP_GLYPH_RUN_INIT;
        detail::ParallelArrays arrays;
        TOUCHUP_TRY(arrays.add("glyphs.ids", std::optional(ids), c.ids, c.id_stride));
        TOUCHUP_TRY(arrays.add("glyphs.positions", std::optional(positions), c.positions, c.position_stride));
        c.count = arrays.count();
        return c;
    }
};

} // namespace touchup
