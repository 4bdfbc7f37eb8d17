//! Targets that are blended over the host's frames.

use super::*;
use crate::support::model::Model;
use crate::support::random::Random;

const PANEL: Bounds = Bounds::new(230.0, 0.0, 290.0, 60.0);

fn frosted(sigma: f64) -> Scene {
    let (mut scene, panel) = (Scene::new(), Path::rect(PANEL).unwrap());
    let mut layer = Layer::clipped(Clip::new(panel.clone()));
    layer.backdrop = Filter::blur(sigma).ok();
    scene.push_layer(layer).unwrap();
    fill(&mut scene, &panel, Color::rgba8(255, 255, 255, 40));
    scene.pop_layer().unwrap();
    scene
}

#[test]
fn a_frosted_picture_over_changing_frames_is_as_if_drawn_on_them() {
    let host = Host::new(false);
    let (gpu, mut random) = (host.renderer(), Random::new(setting("SEED", 7), 200.0));
    for (index, transform) in OutputTransform::ALL.into_iter().enumerate() {
        let (is_bgra, size) = (index % 3 == 0, transform.size(SIZE));
        let format = if is_bgra { Format::B8G8R8A8_SRGB } else { Format::R8G8B8A8_UNORM };
        let target = target(&gpu, TargetKind::VulkanOverlay, format, AlphaMode::Premultiplied, transform);
        let image = host.image(size, format, &noise(size, 0).bytes);
        let dot = filled(&rect_path(200.5, 20.5, 250.0, 40.0), Color::rgba8(255, 0, 0, 130));
        let mut scenes =
            [dot.clone(), frosted(2.0), dot, frosted(7.0)].map(|scene| (scene, Affine::IDENTITY));
        let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
        let chunks = scenes.each_ref().map(|(scene, transform)| canvas.add(scene, *transform, None).unwrap());
        for number in 0..setting("FRAMES", 5) {
            if number % 3 != 2 {
                let moved = random.pick(&[0, 1, 2, 3]);
                scenes[moved].1 = Affine::translate((
                    random.between(-240.0, 30.0).round(),
                    random.between(-20.0, 40.0).round(),
                ));
                canvas.set_transform(chunks[moved], scenes[moved].1).unwrap();
            }
            let game = noise(SIZE, number);
            let before = turned(&game, transform, is_bgra);
            image.write(&before.bytes);
            let frame = render_into(&mut canvas, &target, &image);
            let after = Picture { bytes: image.read(), ..before };
            // Two translucent draws round differently when they are blended with each other first.
            after.assert_near(&turned(&drawn_over(&game, &scenes), transform, is_bgra), 2, "an overlay");
            before.patched(&after, frame.damage()).assert_is(&after, "an overlay's damage");
        }
    }
}

#[test]
fn a_frame_shades_only_backdrops_and_edits_and_writes_only_where_the_picture_has_anything() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let target = plain_target(&gpu, TargetKind::VulkanOverlay);
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    assert_eq!(render_into(&mut canvas, &target, &image).damage(), []);
    let label = filled(&rect_path(5.0, 6.0, 15.0, 26.0), Color::WHITE);
    let label = canvas.add(&label, Affine::IDENTITY, None).unwrap();
    let step = |canvas: &mut Canvas| {
        let frame = render_into(canvas, &target, &image);
        (frame.damage().iter().map(|rect| rect.area()).sum::<u64>(), shaded(&gpu, &frame))
    };
    assert_eq!([step(&mut canvas), step(&mut canvas)], [(200, 200), (200, 0)]);
    canvas.remove(label, drop).unwrap();
    assert_eq!(step(&mut canvas), (0, 200));
    let panel = canvas.add(&frosted(3.0), Affine::IDENTITY, None).unwrap();
    assert_eq!([step(&mut canvas), step(&mut canvas)], [(3600, 3600); 2]);
    canvas.remove(panel, drop).unwrap();
    assert_eq!([step(&mut canvas), step(&mut canvas)], [(0, 3600), (0, 0)]);
    canvas.set_background(Color::rgba8(0, 0, 0, 9)).unwrap();
    assert!(render_into(&mut canvas, &target, &image).is_full());
}

#[test]
fn a_float_frame_is_blended_in_linear_light_and_keeps_its_range() {
    let host = Host::new(false);
    let (gpu, format) = (host.renderer(), Format::R16G16B16A16_SFLOAT);
    let mut options =
        target(&gpu, TargetKind::VulkanOverlay, format, AlphaMode::Opaque, OutputTransform::Normal).options();
    options.blend_space = BlendSpace::Linear;
    let target = gpu.target(&options).unwrap();
    // 8, 0.5, -1, and an alpha that means nothing.
    let image = host.image(SIZE, format, &half_pixels([0x4800, 0x3800, 0xbc00, 0], SIZE));
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    let tint = filled(&rect_path(0.0, 0.0, 10.0, 10.0), Color::rgba8(255, 255, 255, 51));
    [tint, frosted(2.0)].iter().for_each(|scene| _ = canvas.add(scene, Affine::IDENTITY, None).unwrap());
    render_into(&mut canvas, &target, &image);
    let pixels = floats(&image.read());
    assert_floats_near(pixels[5], [6.6, 0.6, -0.6, 1.0]);
    assert_eq!(pixels[20], [8.0, 0.5, -1.0, 0.0]);
    // The backdrop sees all of that, and the panel lays 40 / 255 of white over it.
    assert_floats_near(pixels[260], [8.0, 0.5, -1.0, 1.0].map(|light| (215.0 * light + 40.0) / 255.0));
}

#[test]
fn random_edits_blend_the_same_bytes_as_a_new_canvas_on_a_new_target() {
    let (host, mut options) = (Host::new(false), RendererOptions::default());
    (options.vulkan, options.initial_buffer_bytes) = (Some(host.description((0, 0))), 1);
    let gpu = Renderer::new(&options).unwrap();
    let mut random = Random::new(setting("SEED", 8), 200.0);
    let mut model = Model::new(&gpu, SIZE.0, SIZE.1, 200.0);
    model.enrich(&mut random);
    (0..5).for_each(|_| model.add(&mut random));
    let target = plain_target(&gpu, TargetKind::VulkanOverlay);
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    for number in 0..setting("FRAMES", 25) {
        model.edit(&mut random);
        model.canvas.resize(SIZE.0, SIZE.1).unwrap();
        // A background covers everything, which would hide a wrong box.
        model.canvas.set_background(Color::TRANSPARENT).unwrap();
        let game = noise(SIZE, number);
        let blend = |canvas: &mut Canvas, target: &Target| {
            image.write(&game.bytes);
            render_into(canvas, target, &image);
            Picture { bytes: image.read(), ..game }
        };
        let fresh = plain_target(&gpu, TargetKind::VulkanOverlay);
        let expected = blend(&mut model.fresh(&gpu), &fresh);
        blend(&mut model.canvas, &target).assert_is(&expected, "a retained overlay");
    }
}

/// An overlay of many bins, with an image to lie over.
struct Hud<'a> {
    canvas: Canvas,
    target: Target,
    image: HostImage<'a>,
}

impl<'a> Hud<'a> {
    const SIZE: (u32, u32) = (640, 480);

    fn new(host: &'a Host) -> Self {
        let (gpu, (width, height)) = (host.renderer(), Self::SIZE);
        let mut options = TargetOptions::new(width, height);
        (options.kind, options.vulkan_format) = (TargetKind::VulkanOverlay, Format::R8G8B8A8_UNORM);
        let image = host.image(Self::SIZE, options.vulkan_format, &noise(Self::SIZE, 0).bytes);
        let canvas = gpu.canvas(&CanvasOptions::new(width, height)).unwrap();
        Self { canvas, target: gpu.target(&options).unwrap(), image }
    }

    fn add_marker(&mut self, x: f64, y: f64, parent: Option<ChunkId>) -> ChunkId {
        let marker = filled(&rect_path(0.0, 0.0, 20.0, 20.0), Color::WHITE);
        self.canvas.add(&marker, Affine::translate((x, y)), parent).unwrap()
    }

    /// Renders, and returns how many pixels of the image were written.
    fn written(&mut self) -> u64 {
        render_into(&mut self.canvas, &self.target, &self.image).damage().iter().map(|rect| rect.area()).sum()
    }
}

#[test]
fn a_wandering_marker_costs_its_own_pixels_and_leaves_nothing_behind() {
    let host = Host::new(false);
    let mut hud = Hud::new(&host);
    // The group's layer spans both markers, and paints nothing between them.
    let group = hud.canvas.add_group(Affine::IDENTITY, None).unwrap();
    hud.canvas.set_opacity(group, 0.5).unwrap();
    hud.add_marker(3.0, 3.0, Some(group));
    let marker = hud.add_marker(0.0, 0.0, Some(group));
    for step in 0..40 {
        let place = (70.0 + 13.0 * f64::from(step), 70.0 + 9.0 * f64::from(step));
        hud.canvas.set_transform(marker, Affine::translate(place)).unwrap();
        assert_eq!(hud.written(), 2 * 400, "at {place:?}");
    }
    hud.canvas.remove(group, drop).unwrap();
    assert_eq!(hud.written(), 0);
}

#[test]
fn many_markers_cost_their_own_pixels() {
    let host = Host::new(false);
    let mut hud = Hud::new(&host);
    let mut expected = noise(Hud::SIZE, 0);
    let white = Picture::filled(Hud::SIZE.0, Hud::SIZE.1, [255; 4]);
    for [x, y] in (0..35).map(|index| [10 + 95 * (index % 7), 10 + 105 * (index / 7)]) {
        hud.add_marker(x.into(), y.into(), None);
        expected = expected.patched(&white, &[Rect::new(x, y, x + 20, y + 20)]);
    }
    assert_eq!(hud.written(), 35 * 400);
    Picture { bytes: hud.image.read(), ..white }.assert_is(&expected, "an overlay of markers");
}

#[test]
fn a_path_that_shrank_leaves_nothing_behind() {
    let host = Host::new(false);
    let mut hud = Hud::new(&host);
    // A flag on a pole. Without its tip, the box loses far more than the tip's pixels.
    let flag = |tip: u32| {
        let outline = format!("M10 10 H100 L{tip} 15 L100 20 H20 V400 H10 Z");
        filled(&Path::from_svg(&outline).unwrap(), Color::WHITE)
    };
    let chunk = hud.canvas.add(&flag(600), Affine::IDENTITY, None).unwrap();
    hud.written();
    hud.canvas.replace(chunk, &flag(110)).unwrap();
    hud.written();
    assert!(hud.written() <= 100 * 390);
    hud.canvas.remove(chunk, drop).unwrap();
    assert_eq!(hud.written(), 0);
}

#[test]
fn a_border_costs_nothing_inside() {
    let host = Host::new(false);
    let mut hud = Hud::new(&host);
    let mut border = Scene::new();
    border
        .stroke(&rect_path(2.0, 2.0, 638.0, 478.0), Color::WHITE, &Stroke::new(4.0), Affine::IDENTITY)
        .unwrap();
    hud.canvas.add(&border, Affine::IDENTITY, None).unwrap();
    // At most the outermost tiles, and what is not worth a copy of its own.
    assert!(hud.written() <= 640 * 480 - 576 * 416);
}

#[test]
fn pending_damage_holds_the_backdrops() {
    let host = Host::new(false);
    let mut hud = Hud::new(&host);
    hud.canvas.add(&frosted(3.0), Affine::IDENTITY, None).unwrap();
    hud.written();
    assert_eq!(hud.canvas.pending_damage(Some(&hud.target)).unwrap(), [Rect::new(230, 0, 290, 60)]);
}

#[test]
fn after_random_edits_all_that_shows_is_written_and_an_emptied_canvas_writes_nothing() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let mut random = Random::new(setting("SEED", 9), 200.0);
    let target = plain_target(&gpu, TargetKind::VulkanOverlay);
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    let clear = Picture::filled(SIZE.0, SIZE.1, [0; 4]);
    let mut model = Model::new(&gpu, SIZE.0, SIZE.1, 200.0);
    model.enrich(&mut random);
    (0..5).for_each(|_| model.add(&mut random));
    for _ in 0..setting("FRAMES", 40) {
        model.edit(&mut random);
        model.canvas.resize(SIZE.0, SIZE.1).unwrap();
        model.canvas.set_background(Color::TRANSPARENT).unwrap();
        let frame = render_into(&mut model.canvas, &target, &image);
        let picture = Picture::of(&target);
        clear.patched(&picture, frame.damage()).assert_is(&picture, "what an overlay writes");
    }
    model.canvas.set_view(Affine::translate((1e5, 0.0))).unwrap();
    render_into(&mut model.canvas, &target, &image);
    assert_eq!(render_into(&mut model.canvas, &target, &image).damage(), []);
}
