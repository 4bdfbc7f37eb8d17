// Pixels in YUV or RGB565, which only images take.

#pragma once

#include "color_space.hpp"
#include "enums.hpp"
#include "span.hpp"

namespace touchup {

using Plane = TouchupPlane;

// What the planes of a picture hold.
struct PlanarLayout {
    PlanarFormat format = PlanarFormat::Nv12;
    YuvMatrix matrix = YuvMatrix::Bt709;
    YuvRange range = YuvRange::Limited;
    ChromaSiting siting = ChromaSiting::Left;
    ColorSpace color_space{};

    TouchupPlanarData to_c(Span<const Plane> planes) const noexcept {
        TouchupPlanarData c = TOUCHUP_PLANAR_DATA_INIT;
        c.planes = planes.data(), c.plane_count = planes.size();
        c.format = detail::number(format);
        c.matrix = detail::number(matrix);
        c.range = detail::number(range);
        c.siting = detail::number(siting);
        c.color_space = color_space.to_c();
        return c;
    }
};

} // namespace touchup
