// What is done to a target's colours on their way out.

#pragma once

#include <array>
#include <optional>

#include "handle.hpp"

namespace touchup {

// The steps run in this order, and those that are empty are left out. touchup.h describes their values.
struct ColorTransform {
    using Rgb = std::array<float, 3>;

    // Curves, at even steps from 0 to 1.
    std::vector<Rgb> before{};
    // Three rows of three.
    std::optional<std::array<float, 9>> matrix{};
    // A cube, in which red varies fastest and blue slowest.
    std::vector<Rgb> table{};
    std::vector<Rgb> after{};

    // It points into this transform.
    Result<TouchupColorTransform> to_c() const {
        std::size_t side = 0;
        while (side * side * side < table.size()) side++;
        if (side * side * side != table.size()) {
            return Error(Status::InvalidArgument,
                         "transform.table has " + std::to_string(table.size()) + " elements; it must be a cube");
        }
        TouchupColorTransform c = TOUCHUP_COLOR_TRANSFORM_INIT;
        c.before = numbers(before), c.before_count = before.size();
        c.matrix = matrix ? matrix->data() : nullptr;
        c.table = numbers(table), c.table_side = side;
        c.after = numbers(after), c.after_count = after.size();
        return c;
    }

  private:
    static const float *numbers(const std::vector<Rgb> &triples) noexcept {
        static_assert(sizeof(Rgb) == 3 * sizeof(float));
        return triples.empty() ? nullptr : triples.front().data();
    }
};

} // namespace touchup
