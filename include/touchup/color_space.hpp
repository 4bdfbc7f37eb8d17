// What the values of a target or an image mean.

#pragma once

#include "enums.hpp"
#include "values.hpp"

namespace touchup {

// The default is sRGB, or for half floats its linear form.
struct ColorSpace {
    Transfer transfer = Transfer::Auto;
    Primaries primaries = Primaries::Srgb;
    // The brightness of a scene's white. 0 stands for 203 with PQ, and otherwise for 80, which is a value of 1.
    std::uint32_t white_nits = 0;

    // The colour that has these components in this space.
    Result<Color> color(float red, float green, float blue, float alpha = 1) const {
        Color converted;
        TOUCHUP_TRY(Result<>(touchup_color_convert({red, green, blue, alpha}, to_c(), &converted)));
        return converted;
    }

    TouchupColorSpace to_c() const noexcept {
        return {detail::number(transfer), detail::number(primaries), white_nits};
    }
    static ColorSpace from_c(const TouchupColorSpace &c) noexcept {
        return {Transfer(c.transfer), Primaries(c.primaries), c.white_nits};
    }
};

} // namespace touchup
