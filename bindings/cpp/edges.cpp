// The edges of batches and instances, batches without seams, and widths in pixels.

#include "harness.hpp"

static PathBuilder two_boxes(Bounds first, Bounds second) {
    PathBuilder boxes;
    for (const Bounds &rect : {first, second})
        boxes.move_to({rect.x0, rect.y0})
            .line_to({rect.x1, rect.y0})
            .line_to({rect.x1, rect.y1})
            .line_to({rect.x0, rect.y1})
            .close();
    return boxes;
}

static constexpr std::size_t verbs_of_two_boxes[] = {5, 5};

TEST(a_later_fill_covers_an_earlier_edge) {
    const PathBuilder boxes = two_boxes({4, 4, 16, 16}, {10, 10, 30, 24});
    const Color edge_colors[] = {blue, black};
    const double edge_widths[] = {2, 4};
    Batch batch{verbs_of_two_boxes};
    batch.color = red;
    batch.edges = Edges{};
    batch.edges->colors = edge_colors, batch.edges->widths = edge_widths;
    Scene scene = *Scene::create();
    OK(scene.fill_batch(boxes, batch));
    const Picture picture = show(scene);
    CHECK(picture.at(2, 6) == white && picture.at(3, 6) == blue && picture.at(4, 6) == blue && picture.at(5, 6) == red);
    CHECK(picture.at(27, 18) == red && picture.at(28, 18) == black && picture.at(32, 18) == white);
    CHECK(picture.at(15, 14) == red && picture.at(31, 25) == black);

    batch.edges->options.join = Join::Bevel;
    OK(scene.fill_batch(boxes, batch));
    CHECK(show(scene).at(31, 25) == white);

    FAILS(InvalidArgument, "only for a fill", scene.stroke_batch(boxes, batch, 1));
    batch.edges->widths = Strided(edge_widths, 1);
    FAILS(InvalidArgument, "edges.widths has 1", scene.fill_batch(boxes, batch));
}

TEST(an_instance_scales_its_shape_but_not_its_edge) {
    const Point centers[] = {{20, 15}};
    const double scales[] = {10};
    Instances dots;
    dots.positions = centers, dots.scales = scales, dots.color = red;
    dots.edges = Edges{blue, 4};
    Scene scene = *Scene::create();
    for (const Path &shape : {OK(Path::rect({-1, -1, 1, 1})), OK(Path::circle({0, 0}, 1))}) {
        OK(scene.fill_instances(shape, dots));
        const Picture picture = show(scene);
        CHECK(picture.at(26, 15) == red && picture.at(28, 15) == blue && picture.at(30, 15) == blue);
        CHECK(picture.at(32, 15) == white);
    }
    FAILS(InvalidArgument, "instances.edges", scene.draw_scene_instances(scene, dots));
}

// Each neighbour covers half of the column at x = 10, so one over the other leaves a quarter of the white.
TEST(neighbours_can_meet_without_a_seam) {
    const Bounds left{4, 4, 10.5, 20}, right{10.5, 4, 20, 20};
    Batch batch{verbs_of_two_boxes};
    Scene scene = *Scene::create();
    OK(scene.fill_batch(two_boxes(left, right), batch));
    CHECK(std::abs(show(scene).at(10, 10).r - 0.25f) < 0.01f);
    batch.seamless = true;
    OK(scene.fill_batch(two_boxes(left, right), batch));
    CHECK(show(scene).shows({4, 4, 20, 20}, black));

    LayerOptions apart;
    apart.isolate = true;
    FillOptions disjoint;
    disjoint.blend = BlendMode::DisjointOver;
    OK(scene.push_layer(apart));
    for (const Bounds &rect : {left, right}) OK(scene.fill_rect(rect, black, disjoint));
    CHECK(show(scene).shows({4, 4, 20, 20}, black));
}

TEST(a_width_in_pixels_outlasts_a_zoom) {
    StrokeOptions in_pixels;
    in_pixels.width_units = WidthUnits::Pixels;
    Scene scene = *Scene::create();
    OK(scene.stroke("M1 4H9", red, 2, in_pixels));
    Canvas canvas = OK(renderer.canvas(width, height, {white}));
    OK(canvas.add(OK(Scene::from_bytes(OK(scene.to_bytes())))));
    CHECK(show(canvas).shows({1, 3, 9, 5}, red));
    OK(canvas.set_view(Transform::scale(4)));
    CHECK(show(canvas).shows({4, 15, 36, 17}, red));
}
