// Dashes, arcs, corners and transforms.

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

TEST(arc_to_rounds_a_corner) {
    PathBuilder builder;
    builder.move_to({0, 0}).arc_to({20, 0}, {20, 30}, 10);
    const std::vector<Point> points = OK(OK(Path::create(builder)).points());
    const auto is_at = [](Point p, Point q) { return std::hypot(p.x - q.x, p.y - q.y) < 1e-9; };
    CHECK(is_at(points.at(1), {10, 0}) && is_at(points.back(), {20, 10}));

    Scene scene = *Scene::create();
    OK(scene.fill(builder.line_to({20, 20}).line_to({0, 20}), red));
    const Picture rounded = show(scene);
    CHECK(rounded.at(0, 0) == red && rounded.at(15, 5) == red && rounded.at(18, 1) == white);

    // After a close it starts from (0, 0), and so meets the corner's first side at (0, 26).
    const std::size_t before = PathData(builder).points.count();
    builder.close().arc_to({0, 30}, {9, 30}, 4);
    CHECK(is_at(OK(OK(Path::create(builder)).points()).at(before), {0, 26}));
}

TEST(a_failed_arc_to_is_not_lost) {
    Scene scene = *Scene::create();
    PathBuilder builder;
    builder.move_to({0, 0}).arc_to({20, 0}, {20, 30}, -1).line_to({0, 20}).arc_to({0, 0}, {9, 0}, 1);
    const std::size_t verb_counts[] = {PathData(builder).verbs.size()};
    FAILS(InvalidArgument, "radius", Path::create(builder));
    FAILS(InvalidArgument, "radius", scene.fill(builder, red));
    FAILS(InvalidArgument, "radius", scene.stroke(PathBuilder(builder), red, 1));
    FAILS(InvalidArgument, "radius", scene.fill_batch(builder, {verb_counts}));
    FAILS(InvalidArgument, "radius", scene.stroke_batch(builder, {verb_counts}, 1));
    const TouchupPathData arrays = PathData(builder).to_c();
    CHECK(touchup_scene_fill(scene.handle(), &arrays, red, nullptr) == TOUCHUP_STATUS_INVALID_ARGUMENT);
    CHECK(scene.info()->empty);

    builder.clear();
    FAILS(InvalidArgument, "start with a move", Path::create(builder.arc_to({9, 0}, {9, 9}, 1)));
    builder.clear();
    CHECK(Path::create(builder.move_to({0, 0}).line_to({9, 9}))->info()->bounds.x1 == 9);
}

TEST(transforms_nest_until_their_scopes_end) {
    Scene scene = *Scene::create();
    {
        const TransformScope moved = OK(scene.transformed(Transform::translate(10, 4)));
        const LayerScope clipped = OK(scene.clip_rect({0, 0, 9, 99}));
        FAILS(InvalidArgument, "layer", scene.pop_transform());
        const TransformScope scaled = OK(scene.transformed(Transform::scale(2)));
        CHECK(OK(scene.current_transform()) == Transform(2, 0, 0, 2, 10, 4));
        OK(scene.fill_rect({1, 1, 8, 3}, red));
    }
    CHECK(OK(scene.current_transform()) == Transform());
    OK(scene.fill_rect({0, 0, 2, 2}, blue));
    const Picture picture = show(scene);
    CHECK(picture.shows({12, 6, 19, 10}, red) && picture.shows({0, 0, 2, 2}, blue));
}

TEST(a_path_is_transformed_measured_and_sampled) {
    const auto is_at = [](Point p, Point q) { return std::hypot(p.x - q.x, p.y - q.y) < 1e-6; };
    // A triangle with sides of 6, 8 and 10.
    const Path triangle = OK(OK(Path::from_svg("M0 0H3V4Z")).transformed({2, 0, 0, 2, 1, 1}));
    CHECK(triangle.info()->bounds == Bounds{1, 1, 7, 9} && std::abs(OK(triangle.length()) - 24) < 1e-9);
    const double distances[] = {19, 8, -1};
    const std::vector<PathSample> samples = OK(triangle.sample(distances));
    CHECK(samples.size() == 3 && is_at(samples[0].point, {4, 5}) && is_at(samples[0].direction, {-0.6, -0.8}));
    CHECK(is_at(samples[1].point, {7, 3}) && is_at(samples[1].direction, {0, 1}) && is_at(samples[2].point, {1, 1}));
    CHECK(is_at(OK(triangle.sample_at(2)).point, {3, 1}) && OK(triangle.sample({})).empty());
    CHECK(std::abs(OK(OK(Path::circle({5, 5}, 10)).length()) - 62.832) < 0.01);
}

TEST(a_stroke_gives_its_outline) {
    const Path line = OK(Path::from_svg("M6 10H20"));
    Scene scene = *Scene::create();
    OK(scene.fill(OK(line.stroked(4, {Cap::Square})), red));
    CHECK(show(scene).shows({4, 8, 22, 12}, red));

    // Two lines of 14, and two half circles. Coarse polygons cut their corners.
    const double around = 28 + 4 * 3.14159265358979;
    CHECK(std::abs(OK(OK(line.stroked(4, {Cap::Round})).length()) - around) < 0.01);
    CHECK(std::abs(OK(OK(line.stroked(4, {Cap::Round}, 0.5)).length()) - around) > 0.05);
}

TEST(paths_are_combined) {
    const Path left = *Path::rect({0, 0, 20, 10}), right = *Path::rect({10, 0, 30, 10});
    const auto bounds_of = [&](PathOperation operation) { return left.combined(right, operation)->info()->bounds; };
    CHECK(bounds_of(PathOperation::Union) == Bounds{0, 0, 30, 10});
    CHECK(bounds_of(PathOperation::Intersection) == Bounds{10, 0, 20, 10});
    CHECK(bounds_of(PathOperation::Difference) == Bounds{0, 0, 10, 10});
    CHECK(*left.combined(right, PathOperation::Xor)->length() == 80);

    const Path twice = *Path::from_svg("M0 0 H20 V10 H0 Z M10 0 H20 V10 H10 Z");
    CHECK(twice.combined(left, PathOperation::Intersection, FillRule::EvenOdd)->info()->bounds.x1 == 10);
}

TEST(a_stroke_has_a_width_at_each_point) {
    const Point points[] = {{5, 15}, {28, 15}};
    const double widths[] = {2, 20};
    Scene scene = *Scene::create();
    OK(scene.fill(*Path::variable_stroke(points, widths), red));
    const Picture picture = show(scene);
    CHECK(picture.at(28, 7) == red && picture.at(8, 15) == red && picture.at(8, 7) == white);
    FAILS(InvalidArgument, "widths has 1", Path::variable_stroke(points, {widths, 1}));
}
