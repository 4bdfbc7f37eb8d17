// The colour matrices are those of CSS's Filter Effects Level 1.

#include "Filters.h"

#include <RmlUi/Core/Dictionary.h>
#include <algorithm>

namespace RmlTouchup {
namespace {

// Three rows, which take red, green and blue.
using Mixing = std::array<float, 9>;

constexpr Mixing Unchanged = {{1, 0, 0, 0, 1, 0, 0, 0, 1}};
constexpr Mixing Gray = {{0.2126f, 0.7152f, 0.0722f, 0.2126f, 0.7152f, 0.0722f, 0.2126f, 0.7152f, 0.0722f}};
constexpr Mixing Sepia = {{0.393f, 0.769f, 0.189f, 0.349f, 0.686f, 0.168f, 0.272f, 0.534f, 0.131f}};
constexpr Mixing Unsaturated = {{0.213f, 0.715f, 0.072f, 0.213f, 0.715f, 0.072f, 0.213f, 0.715f, 0.072f}};
constexpr Mixing QuarterTurn = {{-0.213f, -0.715f, 0.928f, 0.143f, 0.140f, -0.283f, -0.787f, 0.715f, 0.072f}};

Mixing Plus(Mixing sum, const Mixing &term, float weight) {
    for (size_t i = 0; i < sum.size(); i++) sum[i] += term[i] * weight;
    return sum;
}

Mixing Scaled(float factor) {
    return Plus({}, Unchanged, factor);
}

Mixing Towards(const Mixing &goal, float share) {
    return Plus(Scaled(1 - share), goal, share);
}

TouchupFilterNode MatrixNode(const Mixing &mixing, float added = 0) {
    TouchupFilterNode node = TOUCHUP_FILTER_NODE_INIT;
    node.primitive = TOUCHUP_PRIMITIVE_PREMULTIPLIED_MATRIX;
    for (size_t row = 0; row < 3; row++) {
        std::copy_n(&mixing[3 * row], 3, &node.matrix[5 * row]);
        node.matrix[5 * row + 4] = added;
    }
    node.matrix[18] = 1;
    return node;
}

// RmlUi's GL3 back end halves the picture until sigma is under 3, and cuts the kernel off 3 pixels from its middle.
// That is up to a third narrower than asked. This gives the Gaussian that is nearest to it.
double SigmaLikeGl3(double asked) {
    double scale = 1;
    while (asked >= 3 * scale && scale < 1024) scale *= 2;
    const double reduced = asked / scale;
    double weights = 1;
    double moment = 0;
    for (double tap : {1, 2, 3}) {
        const double weight = 2 * std::exp(-tap * tap / (2 * reduced * reduced));
        weights += weight;
        moment += weight * tap * tap;
    }
    // Halving is a box filter, and enlarging is bilinear.
    const double resampling = (scale * scale - 1) / 4;
    // The more that is cut off, the flatter the kernel, and the wider a Gaussian must be to give the same edge.
    const double widening = 1 + 0.035 * Rml::Math::Clamp(reduced - 1.5, 0.0, 1.5);
    return widening * std::sqrt(moment / weights * scale * scale + resampling);
}

} // namespace

bool ReadFilter(const Rml::String &name, const Rml::Dictionary &parameters, bool is_blur_exact, Filter &filter) {
    const float value = Rml::Get(parameters, "value", 1.f);
    const float share = Rml::Math::Clamp(value, 0.f, 1.f);
    const double asked = std::max(Rml::Get(parameters, "sigma", 0.f), 0.f);
    const double sigma = is_blur_exact || asked == 0 ? asked : SigmaLikeGl3(asked);
    TouchupFilterNode &node = filter.node;
    if (name == "opacity") {
        filter.kind = Filter::Kind::Opacity;
        filter.opacity = share;
    } else if (name == "blur") {
        node.sigma = {sigma, sigma};
    } else if (name == "drop-shadow") {
        const Rml::Vector2f offset = Rml::Get(parameters, "offset", Rml::Vector2f(0.f));
        const Rml::Colourb color = Rml::Get(parameters, "color", Rml::Colourb());
        node.primitive = TOUCHUP_PRIMITIVE_DROP_SHADOW;
        node.sigma = {sigma, sigma};
        node.offset = {offset.x, offset.y};
        node.color = TOUCHUP_RGBA(color.red, color.green, color.blue, color.alpha);
    } else if (name == "brightness") {
        node = MatrixNode(Scaled(value));
    } else if (name == "contrast") {
        node = MatrixNode(Scaled(value), (1 - value) / 2);
    } else if (name == "invert") {
        node = MatrixNode(Scaled(1 - 2 * share), share);
    } else if (name == "grayscale") {
        node = MatrixNode(Towards(Gray, value));
    } else if (name == "sepia") {
        node = MatrixNode(Towards(Sepia, value));
    } else if (name == "saturate") {
        node = MatrixNode(Towards(Unsaturated, 1 - value));
    } else if (name == "hue-rotate") {
        node = MatrixNode(Plus(Towards(Unsaturated, 1 - std::cos(value)), QuarterTurn, std::sin(value)));
    } else {
        return false;
    }
    return true;
}

bool IsIdentity(const Filter &filter) {
    if (filter.kind != Filter::Kind::Node) return filter.kind == Filter::Kind::Opacity && filter.opacity == 1;
    const TouchupFilterNode &node = filter.node;
    if (node.primitive == TOUCHUP_PRIMITIVE_BLUR) return node.sigma.x == 0;
    if (node.primitive == TOUCHUP_PRIMITIVE_DROP_SHADOW) return node.color.a == 0;
    const TouchupFilterNode unchanged = MatrixNode(Unchanged);
    return std::equal(std::begin(node.matrix), std::end(node.matrix), unchanged.matrix);
}

TouchupFilterNode FadingNode(float opacity) {
    TouchupFilterNode node = MatrixNode(Scaled(opacity));
    node.matrix[18] = opacity;
    return node;
}

} // namespace RmlTouchup
