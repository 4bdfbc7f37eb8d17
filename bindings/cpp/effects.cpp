// Images, paints, meshes, layers and filters.

#include "harness.hpp"

static constexpr ColorMatrix swap_red_and_blue{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0};
static const std::vector<Stop> red_then_blue{{0.5f, red}, {0.5f, blue}};
static constexpr Bounds whole_picture{0, 0, width, height};

static Image red_beside_blue() {
    const std::uint8_t pixels[] = {0, 0, 255, 255, 255, 0, 0, 255};
    return *Image::create(2, 1, pixels, {PixelFormat::Bgra8});
}

TEST(gradients_change_colour_where_their_stops_say) {
    Scene scene = *Scene::create();
    const Paint linear = *Paint::linear_gradient({0, 0}, {20, 0}, red_then_blue);
    OK(scene.fill_rect(whole_picture, linear));
    CHECK(show(scene).shows({0, 0, 10, 30}, red));
    OK(scene.stroke("M0 4H40", *linear.transformed({1, 0, 0, 1, 5, 0}), 2));
    CHECK(show(scene).shows({15, 3, 40, 5}, blue));
    OK(scene.fill_rect(whole_picture, {linear, red}));
    CHECK(show(scene).shows({10, 0, 40, 30}, black));
    OK(scene.fill_rect(whole_picture, *linear.faded(0)));
    CHECK(show(scene).shows({0, 0, 40, 30}, white));

    OK(scene.fill_rect(whole_picture, *Paint::radial_gradient({20, 15}, 10, red_then_blue, {Extend::None})));
    const Picture rings = show(scene);
    CHECK(rings.at(22, 15) == red && rings.at(20, 22) == blue && rings.at(32, 15) == white);
    OK(scene.fill_rect(whole_picture, *Paint::sweep_gradient({20, 12}, 0, 6.283185307179586, red_then_blue)));
    CHECK(show(scene).shows({0, 12, 40, 30}, red));

    FAILS(InvalidArgument, "stops is empty", Paint::linear_gradient({0, 0}, {1, 0}, {}));
    FAILS(WrongKind, "options.paint",
          scene.fill_rect(whole_picture, red, {{}, {}, true, Ref<TouchupPaint>({scene.handle().id})}));
}

TEST(css_colours_are_read) {
    CHECK(*Color::parse("#00f") == blue && *Color::parse("rgb(100% 0% 0% / 0.5)") == red.with_alpha(0.5f));
    FAILS(InvalidArgument, "no CSS colour", Color::parse("redd"));
}

TEST(each_instance_carries_its_paint_along) {
    Scene scene = *Scene::create();
    const Paint paint = *Paint::linear_gradient({0, 0}, {10, 0}, red_then_blue);
    const Point positions[] = {{20, 0}, {20, 10}};
    FillOptions options;
    options.paint = paint, options.antialias = false;
    OK(scene.fill_instances(*Path::rect({0, 0, 9.75, 10}), {positions}, options));
    CHECK(show(scene).shows({25, 0, 30, 20}, blue));
}

TEST(a_lent_image_reads_the_hosts_pixels_until_it_releases_them) {
    std::uint8_t first[] = {255, 0, 0, 255};
    const std::uint8_t clear[] = {0, 0, 0, 0};
    int releases = 0;
    const OnRelease count{[](void *counter) { ++*static_cast<int *>(counter); }, &releases};
    Image image = *Image::from_buffer(1, 1, first, {}, count);
    Scene scene = *Scene::create();
    OK(scene.draw_image(image, whole_picture));
    Canvas canvas = *renderer.canvas(width, height, {white});
    OK(canvas.add(scene));
    CHECK(show(canvas).shows({0, 0, 40, 30}, red) && *renderer.host_cache_bytes() > 0);

    std::swap(first[0], first[2]);
    OK(image.invalidate());
    CHECK(show(canvas).shows({0, 0, 40, 30}, blue) && releases == 0);
    OK(image.set_buffer(clear, {}, whole_target, count));
    CHECK(show(canvas).shows({0, 0, 40, 30}, white) && releases == 1);
    OK(image.release_buffer());
    OK(image.set_opaque_region(whole_target));
    CHECK(show(canvas).shows({0, 0, 40, 30}, black) && releases == 2);
}

TEST(an_image_shows_its_updates) {
    Image image = red_beside_blue();
    CHECK(image.info()->width == 2 && image.info()->height == 1);
    Scene scene = *Scene::create();
    OK(scene.draw_image(image, {0, 0, 20, 10}, {Sampling::Nearest}));
    Canvas canvas = *renderer.canvas(width, height, {white});
    OK(canvas.add(scene));
    CHECK(show(canvas).shows({10, 0, 20, 10}, blue));
    const std::uint8_t black_pixels[] = {0, 0, 0, 255, 0, 0, 0, 255};
    OK(image.update_rect({1, 0, 2, 1}, black_pixels));
    CHECK(show(canvas).shows({10, 0, 20, 10}, black));
    OK(image.update(black_pixels));
    CHECK(show(canvas).shows({0, 0, 20, 10}, black));
    FAILS(BufferTooSmall, "pixels", Image::create(3, 1, black_pixels));
}

TEST(images_and_patterns_tile) {
    Scene scene = *Scene::create();
    OK(scene.fill_rect(whole_picture, *Paint::image(red_beside_blue(), {Extend::None, Extend::Repeat})));
    CHECK(show(scene).shows({1, 0, 2, 30}, blue));
    OK(scene.fill_rect({0, 10, 40, 30}, *Paint::pattern(rect_scene({0, 0, 4, 4}, red), {0, 0, 4, 20})));
    CHECK(show(scene).shows({0, 20, 40, 24}, red));
}

TEST(a_mesh_is_read_from_the_hosts_vertices) {
    struct Vec2 {
        float x, y;
    };
    struct Vertex {
        Vec2 pos, uv;
        std::uint32_t col;
    };
    const Vertex vertices[] = {
        {{4, 2}, {0, 0}, ~0u}, {{24, 2}, {1, 0}, ~0u}, {{24, 12}, {1, 1}, ~0u}, {{4, 12}, {0, 1}, ~0u}};
    const std::uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    const Image image = red_beside_blue();
    Scene scene = *Scene::create();
    OK(scene.draw_mesh({{vertices, &Vertex::pos}, indices, {vertices, &Vertex::col}, {vertices, &Vertex::uv}},
                       {image, {}, Sampling::Nearest}));
    CHECK(show(scene).shows({14, 2, 24, 12}, blue));

    const std::vector<Point> quad{{0, 0}, {9, 0}, {9, 5}, {0, 5}};
    const std::vector<int> wide(std::begin(indices), std::end(indices));
    std::vector<Color> colors(4, red);
    OK(scene.draw_mesh({quad, wide, colors}));
    CHECK(show(scene).shows({0, 0, 9, 5}, red));

    const std::vector<std::array<std::uint8_t, 4>> faint(4, {51, 0, 0, 51});
    Mesh premultiplied{quad, wide, faint};
    premultiplied.alpha = AlphaMode::Premultiplied;
    OK(scene.draw_mesh(premultiplied));
    CHECK(show(scene).shows({0, 0, 9, 5}, Color::rgba8(255, 204, 204)));
    colors.pop_back();
    FAILS(InvalidArgument, "mesh.colors has 3", scene.draw_mesh({quad, wide, colors}));
}

TEST(layers_blend_mask_and_filter) {
    Scene scene = rect_scene({0, 0, 20, 30}, red);
    const Scene mask = rect_scene({5, 5, 40, 10}, white);
    LayerOptions masked;
    masked.blend = BlendMode::Multiply, masked.mask = mask, masked.mask_mode = MaskMode::Luminance;
    OK(scene.push_layer(masked));
    OK(scene.fill_rect(whole_picture, blue));
    CHECK(show(scene).shows({5, 5, 20, 10}, black));

    const Filter swap = *Filter::color_matrix(swap_red_and_blue);
    const Path pane = *Path::rect({10, 10, 30, 20});
    LayerOptions glass{1, pane};
    glass.backdrop = swap;
    OK(scene.fill_rect({0, 0, 20, 30}, red));
    OK(scene.layer(glass));
    CHECK(show(scene).shows({10, 10, 20, 20}, blue));

    const Filter shadowed = *Filter::drop_shadow({10, 0}, 0, red)->then(swap);
    LayerOptions filtered;
    filtered.filter = shadowed;
    OK(scene.push_layer(filtered));
    OK(scene.fill_rect({0, 0, 5, 5}, black));
    CHECK(show(scene).shows({10, 0, 15, 5}, blue));

    OK(scene.draw_box_shadow({10, 5, 30, 25}, 0, 1, black));
    const Picture soft = show(scene);
    // Half a deviation outside an edge, a Gaussian leaves 0.309.
    CHECK(soft.at(20, 15) == black && std::fabs(soft.at(9, 15).r - 0.691) < 0.02 && soft.at(3, 15) == white);
}

TEST(a_chunk_keeps_its_blend_and_filter) {
    using Node = FilterNode;
    Canvas canvas = *renderer.canvas(width, height, {white});
    const Chunk chunk = *canvas.add(rect_scene({0, 0, 10, 10}, red));
    CHECK(!*chunk.filter());
    OK(chunk.set_filter(*Filter::graph({Node::moved({20, 0}), Node::flood(blue),
                                        Node::blend(FilterInput::Previous, Node::result(0), BlendMode::SourceIn),
                                        Node::merge({Node::result(2), FilterInput::Source})},
                                       Bounds{0, 0, 25, 30})));
    CHECK(show(canvas).shows({20, 0, 25, 10}, blue));
    CHECK(*chunk.filter() && chunk.info()->has_filter);

    OK(chunk.set_filter(*Filter::graph({Node::blur({0, 0}), Node::color_matrix(swap_red_and_blue),
                                        Node::arithmetic(FilterInput::Previous, FilterInput::Source, {0, 1, 1, 0}),
                                        Node::drop_shadow({0, 10}, {0, 0}, black)})));
    const Picture summed = show(canvas);
    CHECK(summed.shows({0, 0, 10, 10}, {1, 0, 1}) && summed.shows({0, 10, 10, 20}, black));

    OK(chunk.set_filter({}));
    OK(chunk.set_blend(BlendMode::Difference));
    CHECK(chunk.info()->blend == BlendMode::Difference && show(canvas).shows({0, 0, 10, 10}, {0, 1, 1}));
    FAILS(InvalidArgument, "sigma", Filter::blur(-1));
}
