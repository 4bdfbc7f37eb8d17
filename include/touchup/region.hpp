// Rectangles as an argument.

#pragma once

#include "span.hpp"
#include "values.hpp"

namespace touchup {

// An argument that names pixels of a target or an image: a Rect, an array of them, or `whole_target`. An empty
// array names none.
class Region {
  public:
    constexpr Region(const Rect *rects, std::size_t count) noexcept : rects_(rects), count_(count) {}
    constexpr Region(const Rect &rect) noexcept : Region(&rect, 1) {}

    template <class Container, detail::IfHolds<const Container, const Rect> = 0>
    constexpr Region(const Container &rects) noexcept : Region(std::data(rects), std::size(rects)) {}

    constexpr const Rect *rects() const noexcept {
        return rects_;
    }
    constexpr std::size_t count() const noexcept {
        return count_;
    }

  private:
    const Rect *rects_;
    std::size_t count_;
};

inline constexpr Region whole_target(nullptr, TOUCHUP_WHOLE_TARGET);

} // namespace touchup
