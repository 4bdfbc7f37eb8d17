// How far Touchup's picture is from that of an OpenGL back end.
#pragma once

#include "picture.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace peers {

/// A pixel differs when one of its channels is further off than this.
constexpr int TOLERANCE = 8;

/// Shares of all pixels, from 0 to 1.
struct Difference {
    /// With nothing set aside.
    double all = 0;
    /// With antialiased edges set aside.
    double beyond_edges = 0;
    /// The largest difference in any channel, in levels.
    int worst = 0;
    /// Red where pixels differ, yellow where they were set aside, and elsewhere the first picture, dimmed.
    Picture map;
};

namespace detail {

/// One channel of the 3 by 3 pixels around a pixel.
struct Surroundings {
    int low = 255;
    int high = 0;
    int sum = 0;

    Surroundings(const Picture &picture, int x, int y, int channel) {
        for (int row = y - 1; row <= y + 1; row++) {
            for (int column = x - 1; column <= x + 1; column++) {
                const uint8_t *pixel =
                    picture.at(std::clamp(column, 0, picture.width - 1), std::clamp(row, 0, picture.height - 1));
                low = std::min<int>(low, pixel[channel]);
                high = std::max<int>(high, pixel[channel]);
                sum += pixel[channel];
            }
        }
    }

    bool spans(int value) const {
        return value >= low - TOLERANCE && value <= high + TOLERANCE;
    }
};

/// Whether two ways to antialias one edge explain a difference. Among the 3 by 3 pixels around it:
/// - each picture's value lies within the range of the other's;
/// - the two differ by at most half of the smaller range, as a pixel's centre and its area can;
/// - the means differ by at most a fifth of that range.
/// What is missing leaves one picture flat. An edge that is a whole pixel off moves the mean by a third.
inline bool is_edge(const Picture &a, const Picture &b, int x, int y, int channel) {
    const Surroundings around_a(a, x, y, channel);
    const Surroundings around_b(b, x, y, channel);
    const int value_a = a.at(x, y)[channel];
    const int value_b = b.at(x, y)[channel];
    const int range = std::min(around_a.high - around_a.low, around_b.high - around_b.low);
    if (!around_a.spans(value_b) || !around_b.spans(value_a)) return false;
    if (std::abs(value_a - value_b) > (range + 1) / 2) return false;
    return std::abs(around_a.sum - around_b.sum) * 5 <= range * 9;
}

} // namespace detail

inline Difference compare(const Picture &a, const Picture &b) {
    if (a.width != b.width || a.height != b.height || a.rgba.empty())
        throw std::runtime_error("the pictures are empty or differ in size");
    Difference difference;
    difference.map = Picture(a.width, a.height);
    for (int y = 0; y < a.height; y++) {
        for (int x = 0; x < a.width; x++) {
            bool differs = false;
            bool counts = false;
            for (int channel = 0; channel < 4; channel++) {
                const int levels = std::abs(a.at(x, y)[channel] - b.at(x, y)[channel]);
                difference.worst = std::max(difference.worst, levels);
                if (levels <= TOLERANCE) continue;
                differs = true;
                counts = counts || !detail::is_edge(a, b, x, y, channel);
            }
            difference.all += differs;
            difference.beyond_edges += counts;

            const uint8_t dimmed = a.at(x, y)[1] / 3;
            uint8_t *mark = difference.map.at(x, y);
            mark[0] = differs ? 255 : dimmed;
            mark[1] = counts ? 0 : differs ? 255 : dimmed;
            mark[2] = differs ? 0 : dimmed;
            mark[3] = 255;
        }
    }
    const double pixels = double(a.width) * a.height;
    difference.all /= pixels;
    difference.beyond_edges /= pixels;
    return difference;
}

} // namespace peers
