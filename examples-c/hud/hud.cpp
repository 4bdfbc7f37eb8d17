// Each widget is a scene around its own origin, which the canvas places.

#include "hud.hpp"

#include "art.hpp"

using namespace touchup;

// A row of sprites from the atlas, of which the first `full` have the tint.
static void draw_meter(Scene &scene, const Image &atlas, Bounds icon, int full, Color tint) {
    struct Sprite {
        Bounds source;
        Transform place;
        Color color;
    };
    std::vector<Sprite> sprites;
    for (int i = 0; i < 5; i++)
        sprites.push_back({icon, {0.5, 0, 0, 0.5, 28.0 * i, 0}, i < full ? tint : palette::slate});
    Instances instances;
    instances.transforms = Strided(sprites, &Sprite::place);
    instances.colors = Strided(sprites, &Sprite::color);
    scene.draw_sprites(atlas, Strided(sprites, &Sprite::source), instances).value();
}

// A nine-slice panel: its corners keep their shape at any size, and its parts meet without a seam.
static Scene record_status(const Font &font, const Image &frame, const Image &atlas) {
    auto scene = Scene::create().value();
    // The frame has two pixels for each of the screen's.
    scene.draw_nine_slice(frame, {0, 0, 236, 96}, frame_slice, frame_slice / 2).value();

    const auto draw_row = [&](double top, const char *label, Bounds icon, int full, Color tint) {
        const auto moved = scene.transformed(Transform::translate(80, top)).value();
        scene.draw_text(font, 13, label, {-58, 17}, Color::white()).value();
        draw_meter(scene, atlas, icon, full, tint);
    };
    draw_row(20, "HULL", heart_icon, 4, palette::red);
    draw_row(52, "AMMO", bolt_icon, 3, palette::gold);
    return scene;
}

// Outlined text, which ends at the origin. The fill hides the inner half of the stroke.
static Scene record_score(const Font &font, int score) {
    auto scene = Scene::create().value();
    const auto draw_outlined = [&](const std::string &text, double size, double baseline) {
        const Point origin{-font.measure(size, text).value(), baseline};
        scene.stroke_text(font, size, text, origin, palette::red, size / 6, {Cap::Round, Join::Round}).value();
        scene.draw_text(font, size, text, origin, Color::white()).value();
    };
    draw_outlined("SCORE", 16, -50);
    draw_outlined(std::to_string(score), 48, 0);
    return scene;
}

// An additive glow: with `Plus`, it adds its light to the game's picture.
static Scene record_reticle() {
    auto scene = Scene::create().value();
    const Color light(0.1f, 0.55f, 0.8f);
    const std::vector<Stop> halo = {{0.3f, light.with_alpha(0)},
                                    {0.5f, light.with_alpha(0.2f)},
                                    {0.6f, light},
                                    {0.7f, light.with_alpha(0.3f)},
                                    {1, light.with_alpha(0)}};
    FillOptions additive;
    additive.blend = BlendMode::Plus;
    scene.fill_circle({0, 0}, 150, Paint::radial_gradient({0, 0}, 150, halo).value(), additive).value();
    scene.stroke_circle({0, 0}, 90, Color::white(), 2).value();
    scene.stroke("M-104 0 H-76 M104 0 H76 M0 -104 V-76 M0 104 V76", Color::white(), 2).value();
    return scene;
}

// Frosted glass: a backdrop filter blurs the game's picture within the layer's clip.
static Scene record_radio(const Font &font) {
    auto scene = Scene::create().value();
    const auto pane = Path::rounded_rect({0, 0, 400, 80}, 16).value();
    const auto frost = Filter::blur(6).value();
    LayerOptions glass;
    glass.clip = pane, glass.backdrop = frost;
    scene.push_layer(glass).value();
    scene.fill(pane, Color::white().with_alpha(0.15f)).value();
    scene.pop_layer().value();
    scene.stroke(pane, Color::white().with_alpha(0.5f), 1.5).value();
    scene.draw_text(font, 12, "MISSION CONTROL", {22, 30}, palette::gold).value();
    scene.draw_text(font, 17, "Target locked. Bring that cube home.", {22, 57}, Color::white()).value();
    return scene;
}

// It is recorded flat, like any other scene.
static Scene record_card(const Font &font, const Image &atlas) {
    auto scene = Scene::create().value();
    const auto shade =
        Paint::linear_gradient({0, -110}, {0, 60}, {{0, Color::hex(0x6a38c8)}, {1, palette::ink}}).value();
    scene.fill_rect({-80, -110, 80, 110}, palette::gold).value();
    scene.fill_rect({-76, -106, 76, 106}, shade).value();
    scene.stroke_circle({0, -46}, 42, palette::cyan, 3).value();
    ImageOptions emblem;
    emblem.source = bolt_icon, emblem.tint = palette::gold;
    scene.draw_image(atlas, {-26, -72, 26, -20}, emblem).value();

    const auto draw_centered = [&](const char *text, double size, double baseline, Color color) {
        scene.draw_text(font, size, text, {-font.measure(size, text).value() / 2, baseline}, color).value();
    };
    draw_centered("OVERDRIVE", 19, 30, Color::white());
    draw_centered("Double fire rate", 13, 54, palette::cyan);
    for (int i = 0; i < 5; i++)
        scene.fill_rect({-63.0 + 26 * i, 76, -41.0 + 26 * i, 88}, i < 4 ? palette::cyan : palette::slate).value();
    return scene;
}

// Turns a scene about its y axis, as seen from `distance` in front of it, and puts its origin at `center`.
static Projection tilt(Point center, double radians, double distance) {
    const double depth = -std::sin(radians) / distance;
    return {{std::cos(radians) + center.x * depth, 0, center.x, center.y * depth, 1, center.y, depth, 0, 1}};
}

Hud::Hud(const Renderer &renderer, Font face)
    : canvas(renderer.canvas(800, 500).value()), font(std::move(face)), minimap(renderer) {
    const auto add = [&](const Scene &scene, Point at) {
        return canvas.add(scene, {Transform::translate(at.x, at.y)}).value();
    };
    // Scenes keep their images alive.
    const Image frame = make_frame(renderer), atlas = make_atlas(renderer);
    auto map = Scene::create().value();
    map.draw_image(minimap.image, {0, 0, Minimap::size, Minimap::size}).value();

    add(record_reticle(), {400, 250});
    add(record_status(font, frame, atlas), {24, 24});
    add(map, {24, 352});
    add(record_radio(font), {180, 400});
    canvas.add(record_card(font, atlas)).value().set_projection(tilt({696, 344}, 0.6, 420)).value();
    counter = add(Scene::create().value(), {772, 92});
}

void Hud::update(int score, double heading) {
    counter.replace(record_score(font, score)).value();
    minimap.set_heading(heading);
}
