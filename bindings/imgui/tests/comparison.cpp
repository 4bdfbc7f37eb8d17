// The rule by which antialiased edges are set aside must hide nothing else.

#include "harness.hpp"

// A white bar on black, from `left` to `right`, antialiased by its area.
static Picture bar(double left, double right) {
    Picture picture(16, 8);
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            const double covered = std::max(0.0, std::min(right, x + 1.0) - std::max(left, x + 0.0));
            std::memset(picture.at(x, y), int(255 * covered + 0.5), 4);
        }
    }
    return picture;
}

TEST(the_comparison_sets_aside_only_antialiasing) {
    const peers::Difference softened = peers::compare(bar(4, 10), bar(4.4, 9.7));
    CHECK(softened.all == 2.0 / 16 && softened.beyond_edges == 0);

    for (double width : {1.0, 2.0, 6.0}) {
        for (double left : {4.0, 4.25, 4.5}) {
            const Picture original = bar(left, left + width);
            const peers::Difference missing = peers::compare(original, bar(0, 0));
            CHECK(missing.all > 0 && missing.beyond_edges == missing.all);
            CHECK(peers::compare(original, bar(left + 1, left + 1 + width)).beyond_edges >= 2.0 / 16);
        }
    }
}
