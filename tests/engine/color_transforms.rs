//! A target's colour transform.

use std::array::from_fn;

use touchup::*;

use crate::support::formulas::image_of;
use crate::support::random::Random;
use crate::support::*;

const SIDE: u32 = 32;
const WARM: [[f32; 3]; 3] = [[0.9, 0.1, 0.0], [0.0, 0.8, 0.05], [0.02, 0.0, 0.5]];

fn curves(count: usize, curve: impl Fn(f32) -> f32) -> Vec<[f32; 3]> {
    (0..count).map(|step| [curve(step as f32 / (count - 1) as f32); 3]).collect()
}

fn cube(side: usize, map: impl Fn([f32; 3]) -> [f32; 3]) -> Vec<[f32; 3]> {
    let corner = |index: usize| {
        [1, side, side * side].map(|stride| (index / stride % side) as f32 / (side - 1) as f32)
    };
    (0..side.pow(3)).map(corner).map(map).collect()
}

fn warmed(color: [f32; 3]) -> [f32; 3] {
    WARM.map(|row| (0..3).map(|at| row[at] * color[at]).sum())
}

fn color_at(x: u32, y: u32) -> [u8; 4] {
    [(x * 8) as u8, (y * 8 + 7) as u8, (x * 37 + y * 11) as u8, 255]
}

fn colors() -> Scene {
    let (mut scene, all) = (Scene::new(), Bounds::new(0.0, 0.0, SIDE.into(), SIDE.into()));
    scene.draw_image(&image_of(SIDE, SIDE, color_at), all, Sampling::Nearest, Affine::IDENTITY).unwrap();
    scene
}

fn graded(backend: Backend, scene: &Scene, options: &TargetOptions, transform: &ColorTransform) -> Picture {
    let target = renderer(backend).target(options).unwrap();
    target.set_color_transform(Some(transform)).unwrap();
    let (clear, frame) = (Color::TRANSPARENT, &mut Frame::default());
    renderer(backend).submit(scene, &target, None, clear, RenderOptions::default(), frame).unwrap();
    // On the GPU back end an image of the target is graded by a shader, and a read by the CPU.
    let (mut copy, whole) = (Scene::new(), Bounds::new(0.0, 0.0, SIDE.into(), SIDE.into()));
    copy.draw_image(&target.to_image().unwrap(), whole, Sampling::Nearest, Affine::IDENTITY).unwrap();
    let plain = renderer(backend).target(options).unwrap();
    renderer(backend).submit(&copy, &plain, None, clear, RenderOptions::default(), frame).unwrap();
    Picture::of(&plain).assert_is(&Picture::of(&target), "a graded target's image");
    Picture::of(&target)
}

fn assert_maps(transform: &ColorTransform, map: impl Fn([f32; 3]) -> [f32; 3]) {
    for backend in BACKENDS {
        let picture = graded(backend, &colors(), &TargetOptions::new(SIDE, SIDE), transform);
        for (x, y) in picture.positions() {
            let expected = map(from_fn(|at| f32::from(color_at(x as u32, y as u32)[at]) / 255.0));
            let is_near =
                (0..3).all(|at| (f32::from(picture.at(x, y)[at]) - 255.0 * expected[at]).abs() <= 0.55);
            assert!(is_near, "{backend:?} has {:?} for {expected:?}", picture.at(x, y));
        }
    }
}

#[test]
fn a_matrix_between_curves_acts_on_light() {
    let (before, after) = (curves(1024, |value| value * value), curves(65_536, f32::sqrt));
    let mut transform = ColorTransform::default();
    (transform.before, transform.matrix, transform.after) = (&before, Some(WARM), &after);
    assert_maps(&transform, |color| warmed(color.map(|value| value * value)).map(f32::sqrt));
}

#[test]
fn a_table_is_interpolated_in_tetrahedra() {
    // Such interpolation gives the least and the greatest channel exactly, which a trilinear one does not.
    let map = |color @ [r, g, b]: [f32; 3]| [r.min(g).min(b), warmed(color)[2], r.max(g).max(b)];
    for side in [2, 5] {
        let (table, mut transform) = (cube(side, map), ColorTransform::default());
        transform.table = &table;
        assert_maps(&transform, map);
    }
}

#[test]
fn both_back_ends_grade_random_scenes_alike_in_every_format_of_integers() {
    let mut random = Random::new(setting("SEED", 19), SIDE.into());
    let formats = [PixelFormat::Bgra8, PixelFormat::Rgb10A2, PixelFormat::Rgba16];
    for (format, alpha) in
        formats.into_iter().flat_map(|it| [(it, AlphaMode::Opaque), (it, AlphaMode::Premultiplied)])
    {
        let mut triples =
            |count| Vec::from_iter((0..count).map(|_| from_fn(|_| random.between(-0.1, 1.1) as f32)));
        let (before, table, after) = (triples(3), triples(27), triples(7));
        let mut transform = ColorTransform::default();
        (transform.before, transform.matrix, transform.table, transform.after) =
            (&before, Some(WARM), &table, &after);
        let mut options = TargetOptions::new(SIDE, SIDE);
        (options.format, options.alpha) = (format, alpha);
        let scene = random.scene();
        let [cpu, gpu] = BACKENDS.map(|backend| graded(backend, &scene, &options, &transform));
        gpu.assert_is(&cpu, "a graded scene");
    }
}

#[test]
fn each_change_of_transform_changes_every_pixel_once_and_outlasts_a_recovery() {
    let renderer = Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap();
    let mut canvas = renderer.canvas(&CanvasOptions::new(8, 8)).unwrap();
    canvas.set_background(Color::WHITE).unwrap();
    render(&mut canvas);
    for (green, byte) in [(Some(0.2), 51), (None, 255), (Some(0.4), 102), (Some(0.8), 204)] {
        let mut transform = ColorTransform::default();
        transform.matrix = green.map(|green| [[1.0, 0.0, 0.0], [0.0, green, 0.0], [0.0, 0.0, 1.0]]);
        canvas.target().set_color_transform(green.and(Some(&transform))).unwrap();
        assert_eq!(render(&mut canvas).changes(), [Rect::new(0, 0, 8, 8)]);
        assert_eq!(render(&mut canvas).changes(), []);
        assert_eq!(Picture::of(canvas.target()).at(3, 3), [255, byte, 255, 255]);
    }
    renderer.recover(Backend::Cpu, None).unwrap();
    render(&mut canvas);
    assert_eq!(Picture::of(canvas.target()).at(3, 3), [255, 204, 255, 255]);
}
