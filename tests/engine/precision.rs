//! Pixels keep 16 bits a channel through every kind of paint, layer and filter, and are rounded once.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const SIDE: u32 = 16;
const COVER: [f64; 4] = [-40.0, -40.0, 56.0, 56.0];
const HUE: [u8; 3] = [31, 119, 180];

fn faint(alpha: f32) -> Color {
    Color { a: alpha, ..Color::rgba8(HUE[0], HUE[1], HUE[2], 255) }
}

fn straight_image(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let bytes: Vec<_> = (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    Image::new(width, height, ImageData::new(&bytes, AlphaMode::Straight)).unwrap()
}

/// Over nothing, into pixels with straight alpha.
fn paint_straight(backend: Backend, scene: &Scene, side: u32) -> Picture {
    let mut options = TargetOptions::new(side, side);
    options.alpha = AlphaMode::Straight;
    let (target, mut frame) = (renderer(backend).target(&options).unwrap(), Frame::default());
    renderer(backend)
        .submit(scene, &target, None, Color::TRANSPARENT, RenderOptions::default(), &mut frame)
        .unwrap();
    Picture::of(&target)
}

fn repeated(mark: &Scene, count: usize) -> Scene {
    let mut scene = Scene::new();
    scene
        .draw_scene_instances(
            mark,
            vec![Instance { transform: Affine::IDENTITY, color: Color::WHITE }; count],
        )
        .unwrap();
    scene
}

#[test]
fn specks_add_up_to_their_area() {
    // Their sides are 64ths of a pixel, and their areas just under 1, 2 and 3 in 256.
    for (width, height) in [(3.0, 5.0), (5.0, 6.0), (5.0, 9.0)] {
        let speck = boxed([4.25, 4.25, 4.25 + width / 64.0, 4.25 + height / 64.0], Color::BLACK);
        let expected = 255.0 * (1.0 - (1.0 - width * height / 4096.0).powi(50));
        for backend in BACKENDS {
            let found = f64::from(paint_straight(backend, &repeated(&speck, 50), SIDE).at(4, 4)[3]);
            assert!((found - expected).abs() < 0.08 * expected, "{found} for {expected} on {backend:?}");
        }
    }
}

/// Ways to cover the target with `HUE` at an alpha of 4 in 255.
fn faint_marks() -> Vec<(&'static str, Scene)> {
    let (color, alpha) = (faint(4.0 / 255.0), 4.0 / 255.0);
    let (solid, opaque, none) = (boxed(COVER, color), boxed(COVER, faint(1.0)), Scene::new());
    let line = GradientShape::Linear { start: Point::ZERO, end: Point::new(16.0, 0.0) };
    let stops = vec![Stop { offset: 0.0, color }, Stop { offset: 1.0, color }];
    let image = straight_image(64, 64, |_, _| [HUE[0], HUE[1], HUE[2], 4]);
    let tiling = Tiling::new(Extend::Repeat, Sampling::Bilinear);
    let scaled_image = |scale| Paint::image(&image, tiling).transformed(Affine::scale(scale)).unwrap();
    let corners = [(-40.0, -40.0), (99.0, -40.0), (-40.0, 99.0)].map(Point::from);
    let vertices = corners.map(|position| Vertex { position, color, uv: Point::ZERO });
    let (mut mesh, mut shadow) = (Scene::new(), Scene::new());
    mesh.draw_mesh(&Mesh::new(vertices.to_vec(), vec![0, 1, 2], None).unwrap(), Affine::IDENTITY).unwrap();
    shadow.box_shadow(Bounds::new(-40.0, -40.0, 56.0, 56.0), 4.0, 2.0, color, Affine::IDENTITY).unwrap();
    let mut same = [0.0; 20];
    same.iter_mut().step_by(6).for_each(|factor| *factor = 1.0);
    let mut in_linear_light =
        FilterNode::from(Primitive::Blur { input: FilterInput::Source, sigma: [1.0; 2] });
    in_linear_light.is_linear = true;
    let mask = Mask::new(&solid, MaskMode::Alpha);
    vec![
        ("a colour", solid.clone()),
        ("a gradient", boxed(COVER, Paint::gradient(Gradient::new(line, stops)).unwrap())),
        ("an image", boxed(COVER, scaled_image(1.0))),
        ("an enlarged image", boxed(COVER, scaled_image(2.7))),
        ("a reduced image", boxed(COVER, scaled_image(0.2))),
        ("a pattern", boxed(COVER, Paint::pattern(&solid, Bounds::new(0.0, 0.0, 5.0, 5.0), tiling).unwrap())),
        ("a mesh", mesh),
        ("a box shadow", shadow),
        ("a faded layer", layered(&none, &opaque, |layer| layer.alpha = alpha)),
        ("an isolated layer", layered(&none, &solid, |layer| layer.is_isolated = true)),
        ("a mask", layered(&none, &opaque, |layer| layer.mask = Some(mask))),
        ("a blend", layered(&none, &solid, |layer| layer.blend = BlendMode::Darken)),
        ("a narrow blur", filtered(&solid, Filter::blur(1.5).unwrap())),
        ("a wide blur", filtered(&solid, Filter::blur(9.0).unwrap())),
        ("a colour matrix", filtered(&solid, Filter::color_matrix(same).unwrap())),
        ("linear light", filtered(&solid, Filter::new(vec![in_linear_light], None).unwrap())),
    ]
}

/// `count` marks of `HUE` at this alpha, over white.
#[track_caller]
fn check_pile(what: &str, mark: &Scene, alpha: f64, count: usize, levels: u8) {
    let left = (1.0 - alpha).powi(count as i32);
    let [r, g, b] = HUE.map(f64::from).map(|level| (level + (255.0 - level) * left).round() as u8);
    let scene = repeated(mark, count);
    let [cpu, gpu] = BACKENDS.map(|backend| paint(renderer(backend), &scene, SIDE, SIDE, Color::WHITE));
    cpu.assert_near(&Picture::filled(SIDE, SIDE, [r, g, b, 255]), levels, &format!("{count} of {what}"));
    gpu.assert_is(&cpu, &format!("{count} of {what} on the GPU"));
}

#[test]
fn faint_marks_of_every_kind_pile_up_to_their_own_colour() {
    for (what, mark) in faint_marks() {
        // A software driver paints the shorter pile itself.
        for count in [30, 400] {
            check_pile(what, &mark, 4.0 / 255.0, count, 1);
        }
    }
}

#[test]
fn an_alpha_of_a_thousandth_draws() {
    for count in [20, 1000] {
        check_pile("thousandths", &boxed(COVER, faint(0.001)), 0.001, count, 1);
    }
}

#[test]
fn a_faint_mark_keeps_its_hue_in_a_straight_target() {
    for (what, mark) in faint_marks() {
        let [cpu, gpu] = BACKENDS.map(|backend| paint_straight(backend, &mark, SIDE));
        let levels = u8::from(what == "linear light");
        cpu.assert_near(&Picture::filled(SIDE, SIDE, [HUE[0], HUE[1], HUE[2], 4]), levels, what);
        gpu.assert_is(&cpu, &format!("{what} on the GPU"));
    }
}

#[test]
fn every_straight_pixel_comes_back_as_it_went_in() {
    let pixel = |x: u32, y: u32| if y == 0 { [0; 4] } else { [x as u8, !x as u8, (x * y) as u8, y as u8] };
    let image = straight_image(256, 256, pixel);
    let scene =
        boxed([0.0, 0.0, 256.0, 256.0], Paint::image(&image, Tiling::new(Extend::Pad, Sampling::Bilinear)));
    let bytes = (0..256 * 256).flat_map(|at| pixel(at % 256, at / 256)).collect();
    let expected = Picture { width: 256, height: 256, bytes };
    let decoded = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    assert_eq!(decoded.to_bytes().unwrap(), scene.to_bytes().unwrap());
    for backend in BACKENDS {
        paint_straight(backend, &scene, 256).assert_is(&expected, &format!("on {backend:?}"));
        paint_straight(backend, &decoded, 256).assert_is(&expected, &format!("decoded on {backend:?}"));
    }
}

#[test]
fn an_opaque_image_that_is_updated_with_faint_pixels_keeps_both() {
    for backend in BACKENDS {
        let image = straight_image(SIDE, SIDE, |_, _| [9, 8, 7, 255]);
        let scene =
            boxed([0.0, 0.0, 16.0, 16.0], Paint::image(&image, Tiling::new(Extend::Pad, Sampling::Nearest)));
        let mut options = CanvasOptions::new(SIDE, SIDE);
        options.alpha = AlphaMode::Straight;
        let mut canvas = renderer(backend).canvas(&options).unwrap();
        canvas.add(&scene, Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        let (spot, pixel) = (Rect::new(3, 5, 4, 6), [HUE[0], HUE[1], HUE[2], 2]);
        image.update(Some(spot), ImageData::new(&pixel, AlphaMode::Straight)).unwrap();
        render(&mut canvas);
        let expected =
            Picture::filled(SIDE, SIDE, [9, 8, 7, 255]).patched(&Picture::filled(SIDE, SIDE, pixel), &[spot]);
        Picture::of(canvas.target()).assert_is(&expected, &format!("updated on {backend:?}"));
        paint_straight(backend, &scene, SIDE).assert_is(&expected, &format!("painted anew on {backend:?}"));
    }
}

#[test]
fn a_dark_ramp_keeps_its_steps_through_linear_light() {
    let image = straight_image(64, 64, |x, _| [x as u8, x as u8 / 2, 255 - x as u8, 255]);
    let ramp = boxed(ALL, Paint::image(&image, Tiling::new(Extend::Pad, Sampling::Nearest)));
    let mut node = FilterNode::from(Primitive::Merge { inputs: vec![FilterInput::Source] });
    node.is_linear = true;
    let scene = filtered(&ramp, Filter::new(vec![node], None).unwrap());
    check(&scene, 0, "ramp", |Point { x, .. }| {
        [x.floor(), (x / 2.0).floor(), 255.0 - x.floor(), 255.0].map(|level| level / 255.0)
    });
}
