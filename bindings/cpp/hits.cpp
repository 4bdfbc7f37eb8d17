// Tags and hit tests.

#include "harness.hpp"

TEST(a_hit_names_its_chunk_tag_and_instance) {
    Scene scene = *Scene::create();
    const Point positions[] = {{5, 5}, {15, 5}};
    OK(scene.set_tag(7));
    OK(scene.fill_instances(*Path::circle({0, 0}, 3), Instances{positions}));
    CHECK(*scene.tag() == 7);
    const Hit near = scene.hit_test({15, 9}, 1.5)->value();
    CHECK(near.tag == 7 && near.index == 1 && !*scene.hit_test({15, 9}));

    Canvas canvas = *renderer.canvas(width, height);
    const Chunk chunk = *canvas.add(scene);
    OK(chunk.set_transform(Transform::scale(2)));
    const ChunkHit hit = canvas.hit_test({30, 10})->value();
    CHECK(hit.chunk.handle().id == chunk.handle().id && hit.tag == 7 && hit.index == 1 && !*canvas.hit_test({20, 10}));
    FAILS(InvalidArgument, "tolerance", canvas.hit_test({0, 0}, -1));
}

TEST(a_canvas_lists_the_chunks_at_a_point_and_in_an_area) {
    using Chunks = std::vector<Chunk>;
    Canvas canvas = *renderer.canvas(width, height);
    const Chunk back = *canvas.add(rect_scene({0, 0, 20, 20}, red));
    const Chunk front = *canvas.add(rect_scene({5, 5, 10, 10}, blue));
    const auto hits = *canvas.hit_test_all({7, 7});
    CHECK(hits.size() == 2 && hits.at(0).chunk == front && hits.at(1).chunk == back);
    CHECK(canvas.hit_test_all({22, 7})->empty() && canvas.hit_test_all({22, 7}, 3)->size() == 1);

    const Path area = *Path::rect({3, 3, 12, 12});
    CHECK(*canvas.chunks_in(area) == Chunks{back, front});
    CHECK(*canvas.chunks_in(area, Selection::Contained) == Chunks{front});
    const View doubled = *canvas.add_view(width, height, {Transform::scale(2)});
    CHECK(canvas.chunks_in(area, Selection::Contained, doubled)->empty());
    CHECK(canvas.hit_test_all({7, 7}, 0, doubled)->size() == 1);

    OK(front.set_hittable(false));
    CHECK(!front.info()->hittable && back.info()->hittable && *canvas.chunks_in(area) == Chunks{back});
    FAILS(NullHandle, "area", canvas.chunks_in(Path()));
}

TEST(a_chunk_tells_where_and_what_it_is) {
    Canvas canvas = *renderer.canvas(width, height, {white});
    const Chunk group = *canvas.add_group({Transform::translate(10, 0)});
    CHECK(!*group.bounds() && !*group.scene() && group.info()->is_group);
    const Chunk chunk = *canvas.add(rect_scene({1, 2, 3, 4}, red), {Transform::scale(2), group});
    OK(chunk.set_host_id(1ull << 40));
    const ChunkInfo info = *chunk.info();
    CHECK(info.host_id == 1ull << 40 && !info.is_group && !info.isolated);
    CHECK(info.to_canvas.matrix[0] == 2 && info.to_canvas.matrix[2] == 10);
    CHECK(chunk.bounds()->value() == Bounds{12, 4, 16, 8} && chunk.scene()->info()->bounds == Bounds{1, 2, 3, 4});
    CHECK(*canvas.children() == std::vector{group} && *canvas.children(group) == std::vector{chunk});

    Scene whole = *canvas.to_scene();
    CHECK(whole.size()->value().width == width && show(whole).shows({12, 4, 16, 8}, red));
    Scene moved = *canvas.to_scene(*canvas.add_view(20, 10, {Transform::translate(-10, 0)}));
    CHECK(moved.size()->value().height == 10 && show(moved).shows({2, 4, 6, 8}, red));
}

TEST(an_eraser_stays_inside_an_isolated_group) {
    Canvas canvas = *renderer.canvas(width, height, {white});
    const Chunk paper = *canvas.add(rect_scene({0, 0, 10, 10}, red));
    const Chunk group = *canvas.add_group();
    OK(canvas.add(rect_scene({0, 0, 20, 10}, blue), {{}, group}));
    const Chunk eraser = *canvas.add(rect_scene({0, 0, 10, 10}, black), {{}, group});
    OK(eraser.set_blend(BlendMode::DestinationOut));
    OK(group.set_isolated(true));
    CHECK(group.info()->isolated && show(canvas).shows({0, 0, 10, 10}, red));
    const auto hits = *canvas.hit_test_all({5, 5});
    CHECK(hits.size() == 1 && hits.at(0).chunk == paper);
}
