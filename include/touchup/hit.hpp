// What hit tests report.

#pragma once

#include <optional>

#include "handle.hpp"

namespace touchup {

// What a scene has at a point.
struct Hit {
    // That of the topmost tagged draw there, or 0 if none of the draws there has one.
    std::uint64_t tag;
    // Which instance or item of a batch was hit, or 0.
    std::size_t index;

    static std::optional<Hit> from_c(const TouchupHit &c) noexcept {
        if (!c.found) return std::nullopt;
        return Hit{c.tag, c.index};
    }
};

namespace detail {

template <class Found, class Function, class Handle>
Result<std::optional<Found>> hit_test(Function function, Handle handle, TouchupPoint point, double tolerance) {
    TouchupHit hit;
    TOUCHUP_TRY(Result<>(function(handle, point, tolerance, &hit, sizeof hit)));
    return Found::from_c(hit);
}

} // namespace detail
} // namespace touchup
