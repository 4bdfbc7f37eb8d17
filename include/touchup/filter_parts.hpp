// What the nodes of a filter take that is more than a few numbers. touchup.h describes the fields.

#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "enums.hpp"
#include "handle.hpp"
#include "values.hpp"

namespace touchup {

struct Convolution {
    // Row by row. The last weighs the top left neighbour.
    std::vector<float> kernel{};
    std::uint32_t columns = 3;
    // 0 for the kernel's sum.
    float divisor = 0;
    float bias = 0;
    EdgeMode edges = EdgeMode::Duplicate;
    bool keep_alpha = false;
    // -1 for the middle.
    std::int32_t target_x = -1, target_y = -1;

    TouchupConvolution to_c() const noexcept {
        TouchupConvolution c = TOUCHUP_CONVOLUTION_INIT;
        // A kernel without whole rows has none, which is refused.
        const bool is_whole = columns != 0 && kernel.size() % columns == 0;
        c.kernel = kernel.data(), c.columns = columns;
        c.rows = is_whole ? static_cast<std::uint32_t>(kernel.size() / columns) : 0;
        c.divisor = divisor, c.bias = bias;
        c.edges = detail::number(edges), c.keep_alpha = keep_alpha;
        c.target_x = target_x, c.target_y = target_y;
        return c;
    }
};

// What becomes of a channel. The default keeps it.
struct TransferFunction {
    FunctionKind kind = FunctionKind::Identity;
    std::vector<float> values{};
    float amplitude = 1, exponent = 1, offset = 0;

    TouchupTransferFunction to_c() const noexcept {
        TouchupTransferFunction c = {};
        c.kind = detail::number(kind);
        c.values = values.data(), c.value_count = values.size();
        c.amplitude = amplitude, c.exponent = exponent, c.offset = offset;
        return c;
    }
};

struct Turbulence {
    Point frequency{};
    std::uint32_t octaves = 1;
    std::int32_t seed = 0;
    bool fractal = false;
    bool stitch = false;

    TouchupTurbulence to_c() const noexcept {
        TouchupTurbulence c = TOUCHUP_TURBULENCE_INIT;
        c.frequency = frequency, c.octaves = octaves, c.seed = seed;
        c.fractal = fractal, c.stitch = stitch;
        return c;
    }
};

// Angles are in radians, and the z axis points at the viewer.
struct Lighting {
    Light light = Light::Distant;
    double azimuth = 0, elevation = 0;
    std::array<double, 3> position{}, target{};
    double cone = 2;
    float focus = 1;
    float height = 1;
    float strength = 1;
    // 0 for a matt surface.
    float shininess = 0;

    TouchupLighting to_c() const noexcept {
        TouchupLighting c = TOUCHUP_LIGHTING_INIT;
        c.light = detail::number(light);
        c.azimuth = azimuth, c.elevation = elevation;
        std::copy(position.begin(), position.end(), c.position);
        std::copy(target.begin(), target.end(), c.target);
        c.cone = cone, c.focus = focus;
        c.height = height, c.strength = strength, c.shininess = shininess;
        return c;
    }
};

namespace detail {

// A C struct, together with the value that it points into.
template <class Value> struct Pinned {
    explicit Pinned(Value given) : value(std::move(given)), c(value.to_c()) {}
    Pinned(const Pinned &) = delete;
    Pinned &operator=(const Pinned &) = delete;

    const Value value;
    const decltype(value.to_c()) c;
};

struct TransferFunctions {
    std::array<TransferFunction, 4> each;

    std::array<TouchupTransferFunction, 4> to_c() const noexcept {
        return {each[0].to_c(), each[1].to_c(), each[2].to_c(), each[3].to_c()};
    }
};

} // namespace detail

} // namespace touchup
