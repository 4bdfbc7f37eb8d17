// Colour spaces, perspective, and the filters that take more than a few numbers.

#include "harness.hpp"

using Node = FilterNode;

// x' = x / (1 + x / 20).
static constexpr Projection receding{{1, 0, 0, 0, 1, 0, 0.05, 0, 1}};

static Picture through(const std::vector<Node> &nodes) {
    const Filter filter = *Filter::graph(nodes, Bounds{0, 0, width, height});
    LayerOptions layer;
    layer.filter = filter;
    Scene scene = *Scene::create();
    OK(scene.push_layer(layer));
    OK(scene.fill_rect({10, 10, 20, 20}, red));
    OK(scene.pop_layer());
    return show(scene);
}

TEST(a_deep_target_blends_light_and_holds_an_image_from_another_space) {
    const ColorSpace linear{Transfer::Linear};
    TargetOptions options;
    options.format = PixelFormat::Rgba16, options.color_space = linear, options.blend_space = BlendSpace::Linear;
    const Renderer cpu = *Renderer::create({Backend::Cpu});
    const Target target = *cpu.target(2, 1, options);
    CHECK(target.info()->color_space.transfer == Transfer::Linear && target.info()->blend_space == BlendSpace::Linear);

    const std::uint8_t fifth[] = {51, 51, 51, 255};
    ImageLayout layout;
    layout.color_space = linear;
    Scene scene = *Scene::create();
    OK(scene.fill_rect({0, 0, 1, 1}, black));
    OK(scene.fill_rect({0, 0, 1, 1}, *linear.color(0.8f, 0.8f, 0.8f, 0.5f)));
    OK(scene.draw_image(*Image::create(1, 1, fifth, layout), {1, 0, 2, 1}));
    OK(cpu.submit(scene, target));
    std::vector<std::uint16_t> pixels(8);
    OK(target.read(pixels));
    CHECK(std::abs(pixels[0] - 26214) < 8 && std::abs(pixels[4] - 13107) < 8);
}

TEST(a_scene_and_a_chunk_recede) {
    const Scene strip = rect_scene({0, 0, 20, 30}, red);
    Scene scene = *Scene::create();
    OK(scene.draw_scene_projected(strip, receding));
    CHECK(show(scene).at(9, 5) == red && show(scene).at(10, 5) == white);

    Canvas canvas = *renderer.canvas(width, height, {white});
    const Chunk chunk = *canvas.add(strip);
    OK(chunk.set_projection(receding));
    CHECK(show(canvas).at(9, 5) == red && show(canvas).at(10, 5) == white);
    CHECK(chunk.info()->has_perspective && chunk.info()->projection.matrix[6] == 0.05);
}

TEST(each_primitive_takes_its_arguments) {
    CHECK(through({Node::dilate({2, 1})}).shows({8, 9, 22, 21}, red));
    CHECK(through({Node::erode({2, 1})}).shows({12, 11, 18, 19}, red));
    CHECK(through({Node::convolve({{0, 0, 1}})}).shows({11, 10, 21, 20}, red));
    FAILS(InvalidArgument, "kernel", Filter::graph({Node::convolve({{1, 2}})}));
    const TransferFunction invert{FunctionKind::Table, {1, 0}};
    CHECK(through({Node::transfer(invert, {}, invert)}).shows({10, 10, 20, 20}, blue));
    CHECK(through({Node::flood(red), Node::displace(FilterInput::Source, FilterInput::Previous, 4)})
              .shows({8, 12, 18, 22}, red));
    CHECK(through({Node::tile({10, 10, 12, 12})}).shows({0, 0, width, height}, red));
    CHECK(through({Node::picture(rect_scene({0, 0, 5, 5}, blue))}).shows({0, 0, 5, 5}, blue));
    CHECK(through({Node::lighting({Light::Distant, 0, 1.5707963}, blue)}).at(30, 5) == blue);
    // Noise is 0 on its lattice.
    const Picture noise = through({Node::turbulence({{0.4, 0.4}})});
    CHECK(noise.at(2, 7) == white && !(noise.at(6, 9) == white));
}
