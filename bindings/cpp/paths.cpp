// Dashes, arcs and corners.

#include "harness.hpp"

TEST(a_dash_starts_at_its_offset) {
    Scene scene = *Scene::create();
    StrokeOptions dashed;
    dashed.dash = {6, 100}, dashed.dash_offset = -10;
    OK(scene.stroke("M0 4H40", red, 2, dashed));
    CHECK(show(scene).shows({10, 3, 16, 5}, red));
    dashed.dash = {6, -1};
    FAILS(InvalidArgument, "dash[1]", scene.stroke("M0 4H40", red, 2, dashed));
}

TEST(a_miter_is_clipped_at_its_limit) {
    Scene scene = *Scene::create();
    OK(scene.stroke("M4 10H20H4", red, 4, {Cap::Butt, Join::MiterClip, 3}));
    CHECK(show(scene).shows({4, 8, 26, 12}, red));
}

TEST(arcs_and_corners_cover_their_quarters) {
    Scene scene = *Scene::create();
    const double quarter = 1.5707963267948966;
    OK(scene.fill(*Path::pie({0, 0}, 16, 28, 0, quarter), red));
    OK(scene.fill(*Path::rounded_corners({20, 0, 40, 30}, {0, 10, 0, 0}), blue));
    const Picture filled = show(scene);
    CHECK(filled.at(0, 0) == red && filled.at(1, 25) == red && filled.at(14, 25) == white);
    CHECK(filled.at(20, 0) == blue && filled.at(39, 0) == white && filled.at(39, 29) == blue);

    OK(scene.stroke(*Path::arc({20, 15}, 10, 10, 0, -quarter), red, 4));
    const Picture arc = show(scene);
    CHECK(arc.at(27, 7) == red && arc.at(27, 22) == white && arc.at(20, 15) == white);
    CHECK(Path::circle({20, 15}, 10)->info()->bounds.x1 == 30);
    FAILS(InvalidArgument, "radius is", Path::circle({0, 0}, -1));
}
