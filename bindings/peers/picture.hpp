// Pixels in host memory, as the tests of the back ends pass them around.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace peers {

/// RGBA, 8 bits a channel, the top row first, with no padding.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<uint8_t> rgba;

    Picture() = default;
    Picture(int columns, int rows) : width(columns), height(rows), rgba(size_t(columns) * size_t(rows) * 4) {}

    size_t stride() const {
        return size_t(width) * 4;
    }
    uint8_t *at(int x, int y) {
        return &rgba[size_t(y) * stride() + size_t(x) * 4];
    }
    const uint8_t *at(int x, int y) const {
        return &rgba[size_t(y) * stride() + size_t(x) * 4];
    }

    bool operator==(const Picture &other) const {
        return width == other.width && rgba == other.rgba;
    }
    bool operator!=(const Picture &other) const {
        return !(*this == other);
    }
};

} // namespace peers
