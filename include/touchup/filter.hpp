// What is done to the pixels of layers, backdrops and chunks. touchup.h describes the primitives.

#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "enums.hpp"
#include "filter_parts.hpp"
#include "handle.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

// Four rows of five, which take straight red, green, blue, alpha and 1.
using ColorMatrix = std::array<float, 20>;

// One step of a filter. Start from one of its functions, then set what else differs.
struct FilterNode {
    Primitive primitive = Primitive::Blur;
    FilterInput input = FilterInput::Previous;
    FilterInput bottom = FilterInput::Source;
    std::vector<FilterInput> inputs{};
    Point sigma{};
    Point offset{};
    Color color = Color::black();
    ColorMatrix matrix{};
    std::array<float, 4> k{};
    BlendMode mode = BlendMode::Normal;
    std::optional<Bounds> region{};
    bool linear = false;
    Point radius{};
    double scale = 0;
    Channel channel_x = Channel::Red, channel_y = Channel::Green;
    Bounds repeated{};
    // A picture's scene, which must last until the filter is made.
    Ref<TouchupScene> scene{};
    // The C form of a convolution, of transfer functions, of turbulence or of lighting.
    std::shared_ptr<const void> details{};
    Primitive details_for = Primitive::Blur;

    // As an input: the result of the earlier node with this index.
    static constexpr FilterInput result(std::uint16_t index) noexcept {
        return static_cast<FilterInput>(index);
    }

    static FilterNode blur(Point deviations, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::Blur, source};
        node.sigma = deviations;
        return node;
    }

    static FilterNode drop_shadow(Point by, Point deviations, Color shade, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::DropShadow, source};
        node.offset = by, node.sigma = deviations, node.color = shade;
        return node;
    }

    static FilterNode color_matrix(const ColorMatrix &factors, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::ColorMatrix, source};
        node.matrix = factors;
        return node;
    }

    /// On premultiplied channels, as games' shaders do it. What overshoots its alpha adds light.
    static FilterNode premultiplied_matrix(const ColorMatrix &factors, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::PremultipliedMatrix, source};
        node.matrix = factors;
        return node;
    }

    static FilterNode moved(Point by, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::Offset, source};
        node.offset = by;
        return node;
    }

    static FilterNode flood(Color fill) {
        FilterNode node{Primitive::Flood};
        node.color = fill;
        return node;
    }

    static FilterNode merge(std::vector<FilterInput> back_to_front) {
        FilterNode node{Primitive::Merge};
        node.inputs = std::move(back_to_front);
        return node;
    }

    static FilterNode blend(FilterInput top, FilterInput under, BlendMode how) {
        FilterNode node{Primitive::Blend, top, under};
        node.mode = how;
        return node;
    }

    static FilterNode arithmetic(FilterInput top, FilterInput under, const std::array<float, 4> &factors) {
        FilterNode node{Primitive::Arithmetic, top, under};
        node.k = factors;
        return node;
    }

    static FilterNode erode(Point reach, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::Erode, source};
        node.radius = reach;
        return node;
    }

    static FilterNode dilate(Point reach, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::Dilate, source};
        node.radius = reach;
        return node;
    }

    static FilterNode convolve(Convolution convolution, FilterInput source = FilterInput::Previous) {
        return detailed(Primitive::Convolve, source, std::move(convolution));
    }

    static FilterNode transfer(TransferFunction red, TransferFunction green, TransferFunction blue,
                               TransferFunction alpha = {}, FilterInput source = FilterInput::Previous) {
        return detailed(
            Primitive::Transfer, source,
            detail::TransferFunctions{{std::move(red), std::move(green), std::move(blue), std::move(alpha)}});
    }

    static FilterNode turbulence(const Turbulence &noise) {
        return detailed(Primitive::Turbulence, FilterInput::Previous, noise);
    }

    static FilterNode displace(FilterInput source, FilterInput map, double by) {
        FilterNode node{Primitive::Displace, source, map};
        node.scale = by;
        return node;
    }

    static FilterNode lighting(const Lighting &lamp, Color shade, FilterInput source = FilterInput::Previous) {
        FilterNode node = detailed(Primitive::Lighting, source, lamp);
        node.color = shade;
        return node;
    }

    static FilterNode tile(Bounds part, FilterInput source = FilterInput::Previous) {
        FilterNode node{Primitive::Tile, source};
        node.repeated = part;
        return node;
    }

    static FilterNode picture(Ref<TouchupScene> shown) {
        FilterNode node{Primitive::Picture};
        node.scene = shown;
        return node;
    }

    TouchupFilterNode to_c() const noexcept {
        TouchupFilterNode c = TOUCHUP_FILTER_NODE_INIT;
        c.primitive = detail::number(primitive);
        c.input = static_cast<std::int32_t>(input), c.bottom = static_cast<std::int32_t>(bottom);
        c.inputs = reinterpret_cast<const std::int32_t *>(inputs.data()), c.input_count = inputs.size();
        c.sigma = sigma, c.offset = offset, c.color = color;
        std::copy(matrix.begin(), matrix.end(), c.matrix);
        std::copy(k.begin(), k.end(), c.k);
        c.blend = detail::number(mode);
        c.has_region = region.has_value(), c.region = region.value_or(Bounds{});
        c.linear = linear;
        c.radius = radius, c.scale = scale, c.tile = repeated, c.picture = scene.handle();
        c.channel_x = detail::number(channel_x), c.channel_y = detail::number(channel_y);
        c.convolution = details_of<TouchupConvolution>(Primitive::Convolve);
        c.functions = details_of<TouchupTransferFunction>(Primitive::Transfer);
        c.turbulence = details_of<TouchupTurbulence>(Primitive::Turbulence);
        c.lighting = details_of<TouchupLighting>(Primitive::Lighting);
        return c;
    }

  private:
    template <class Value> static FilterNode detailed(Primitive kind, FilterInput source, Value value) {
        const auto pinned = std::make_shared<const detail::Pinned<Value>>(std::move(value));
        FilterNode node{kind, source};
        node.details = {pinned, &pinned->c}, node.details_for = kind;
        return node;
    }

    template <class C> const C *details_of(Primitive kind) const noexcept {
        return details_for == kind ? static_cast<const C *>(details.get()) : nullptr;
    }
};

// It never changes. Its lengths are in the coordinates of the scene or the chunk, and `sigma` is a standard deviation.
class Filter : public Owner<TouchupFilter, touchup_filter_destroy> {
  public:
    using Owner::Owner;

    static Result<Filter> blur(double sigma) {
        return detail::create<Filter>(touchup_filter_create_blur, sigma);
    }
    static Result<Filter> drop_shadow(Point offset, double sigma, Color color) {
        return detail::create<Filter>(touchup_filter_create_drop_shadow, offset, sigma, color);
    }
    static Result<Filter> color_matrix(const ColorMatrix &matrix) {
        return detail::create<Filter>(touchup_filter_create_color_matrix, matrix.data());
    }

    // The last node gives the result. The source and every node are cut to `region`.
    static Result<Filter> graph(const std::vector<FilterNode> &nodes, std::optional<Bounds> region = {}) {
        std::vector<TouchupFilterNode> converted;
        for (const FilterNode &node : nodes) converted.push_back(node.to_c());
        return detail::create<Filter>(touchup_filter_create_graph, converted.data(), converted.size(),
                                      region ? &*region : nullptr);
    }

    // Reads what `to_bytes` wrote. The bytes may be untrusted.
    static Result<Filter> from_bytes(Bytes bytes) {
        return detail::create<Filter>(touchup_filter_create_from_bytes, bytes.data(), bytes.size());
    }

    Result<std::vector<std::uint8_t>> to_bytes() const {
        return detail::list<std::uint8_t>(touchup_filter_encode, handle_);
    }

    // This filter, and then another on its result.
    Result<Filter> then(const Filter &next) const {
        return detail::create<Filter>(touchup_filter_create_chain, handle_, next.handle());
    }
};

struct BoxShadowOptions {
    Transform transform{};
    BlendMode blend = BlendMode::Normal;
    // Leaves the box itself out, so that no shadow shows through a translucent window.
    bool hollow = false;
    // Added to the radius, for each corner.
    TouchupCornerRadii radii{};
    Point offset{};
    double spread = 0;

    TouchupBoxShadowOptions to_c() const noexcept {
        TouchupBoxShadowOptions c = TOUCHUP_BOX_SHADOW_OPTIONS_INIT;
        c.hollow = hollow, c.radii = radii, c.offset = offset, c.spread = spread;
        c.blend = detail::number(blend);
        c.transform = detail::meant(transform);
        return c;
    }
};

} // namespace touchup
