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
