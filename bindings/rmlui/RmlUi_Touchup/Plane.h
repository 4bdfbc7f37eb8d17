// Points, rectangles and transforms, between RmlUi's types and Touchup's.
#pragma once

#include <RmlUi/Core/Types.h>
#include <array>
#include <cmath>
#include <touchup.h>

namespace RmlTouchup {

struct Point {
    double x = 0;
    double y = 0;

    Point operator+(Point other) const {
        return {x + other.x, y + other.y};
    }
    Point operator-(Point other) const {
        return {x - other.x, y - other.y};
    }
    Point operator-() const {
        return {-x, -y};
    }
    bool operator==(Point other) const {
        return x == other.x && y == other.y;
    }
    Point Floor() const {
        return {std::floor(x), std::floor(y)};
    }
};

// 3 x 3, row by row, as in TouchupProjection.
struct Matrix {
    std::array<double, 9> at = {{1, 0, 0, 0, 1, 0, 0, 0, 1}};

    bool IsAffine() const {
        return at[6] == 0 && at[7] == 0 && at[8] > 0;
    }
    bool IsTranslation() const {
        return at[0] == 1 && at[1] == 0 && at[3] == 0 && at[4] == 1 && IsAffine() && at[8] == 1;
    }
    // A move, and then this.
    Matrix After(Point move) const {
        Matrix result = *this;
        for (size_t row = 0; row < 9; row += 3) result.at[row + 2] += at[row] * move.x + at[row + 1] * move.y;
        return result;
    }
    // This, and then a move.
    Matrix Then(Point move) const {
        Matrix result = *this;
        for (size_t column = 0; column < 3; column++) {
            result.at[column] += move.x * at[6 + column];
            result.at[3 + column] += move.y * at[6 + column];
        }
        return result;
    }
    TouchupTransform ToAffine() const {
        const double w = at[8];
        return {at[0] / w, at[3] / w, at[1] / w, at[4] / w, at[2] / w, at[5] / w};
    }
    TouchupProjection ToProjection() const {
        return {{at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8]}};
    }
};

inline bool IsEmpty(Rml::Rectanglei rect) {
    return rect.Width() <= 0 || rect.Height() <= 0;
}

inline Point Corner(Rml::Rectanglei rect) {
    return {double(rect.Left()), double(rect.Top())};
}

// The rectangle as seen from `origin`.
inline TouchupBounds ToBounds(Rml::Rectanglei rect, Point origin) {
    return {rect.Left() - origin.x, rect.Top() - origin.y, rect.Right() - origin.x, rect.Bottom() - origin.y};
}

// Whether moving `before` gives `after`.
inline bool IsMoved(Rml::Rectanglei before, Rml::Rectanglei after, Point move) {
    return Corner(before) + move == Corner(after) && before.Size() == after.Size();
}

} // namespace RmlTouchup
