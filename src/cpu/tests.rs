//! Whole frames at each instruction set. `tests/engine` compares the best one with the GPU, which has no shortcuts.

use std::cell::Cell;

use fastrand::Rng;
use fearless_simd::Level;

use crate::*;

thread_local! {
    /// The instruction set that this thread's new painters use, in place of the machine's best.
    pub(super) static LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
}

const SIZE: (u32, u32) = (200, 48);

fn color(random: &mut Rng) -> Color {
    let alpha = if random.bool() { 255 } else { random.u8(..) };
    Color::rgba8(random.u8(..), random.u8(..), random.u8(..), alpha)
}

fn point(random: &mut Rng) -> Point {
    Point::new(random.f64() * 240.0 - 20.0, random.f64() * 60.0 - 6.0)
}

/// A random path. A third of them are wide enough to hide what is under them.
fn path(random: &mut Rng) -> Path {
    match random.u32(..3) {
        0 => Path::rect(Bounds::new(random.u32(..30).into(), 0.0, random.u32(160..200).into(), 40.0)),
        _ => Path::polyline((0..6).map(|_| point(random)).collect(), true),
    }
    .unwrap()
}

fn paint(random: &mut Rng) -> Paint {
    let (start, end) = (point(random), point(random));
    let count = random.u8(2..4);
    let stop = |index| Stop { offset: f32::from(index) / f32::from(count - 1), color: color(random) };
    let stops: Vec<Stop> = (0..count).map(stop).collect();
    match random.u32(..4) {
        0 => color(random).into(),
        1 => Paint::gradient(Gradient::new(GradientShape::Linear { start, end }, stops)).unwrap(),
        _ => {
            let bytes: Vec<u8> = (0..4 * 200 * 48).map(|_| random.u8(..)).collect();
            let alpha = if random.bool() { AlphaMode::Opaque } else { AlphaMode::Premultiplied };
            let image = Image::new(200, 48, ImageData::new(&bytes, alpha)).unwrap();
            let scale = if random.bool() { 1.0 } else { 0.4 + random.f64() };
            Paint::image(&image, Tiling::default()).transformed(Affine::scale(scale)).unwrap()
        }
    }
}

fn layer(random: &mut Rng) -> Layer {
    match random.u32(..4) {
        0 => Layer::clipped(Clip::new(path(random))),
        1 => Layer::blended(BlendMode::Multiply),
        2 => Layer::filtered(Filter::blur(9.0 * random.f64()).unwrap()),
        _ => Layer::faded(random.f32()),
    }
}

fn painted(scene: &Scene, level: Level) -> Vec<u8> {
    LEVEL.set(Some(level));
    let options = RendererOptions { backend: Backend::Cpu, threads: 1, ..RendererOptions::default() };
    let mut canvas = Renderer::new(&options).unwrap().canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    canvas.add(scene, Affine::IDENTITY, None).unwrap();
    canvas.render(None, RenderOptions::default(), &mut Frame::default()).unwrap();
    let mut bytes = vec![0; (4 * SIZE.0 * SIZE.1) as usize];
    canvas.target().read(None, Pixels::new(&mut bytes, 0)).unwrap();
    bytes
}

#[test]
fn every_instruction_set_paints_the_same_frame() {
    let random = &mut Rng::with_seed(1);
    let levels = super::instruction_sets();
    for round in 0..80 {
        let mut scene = Scene::new();
        for _ in 0..4 {
            let has_layer = random.bool();
            if has_layer {
                scene.push_layer(layer(random)).unwrap();
            }
            scene.fill(&path(random), paint(random), FillRule::NonZero, Affine::IDENTITY).unwrap();
            if has_layer {
                scene.pop_layer().unwrap();
            }
        }
        let plainest = painted(&scene, levels[0]);
        assert!(plainest.iter().any(|&byte| byte != 0), "round {round} is blank");
        for &level in &levels[1..] {
            assert!(painted(&scene, level) == plainest, "round {round} differs with {level:?}");
        }
    }
}
