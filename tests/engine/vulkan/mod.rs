//! A renderer on a host's Vulkan device.

mod blends;
mod direct;
mod exported;
mod host;
mod images;
mod overlay;
mod recovery;
mod reports;
mod rules;
mod sampled;
mod spy;
mod swapchains;
mod targets;

use touchup::ash::vk::Format;
use touchup::*;

use self::host::{Host, HostImage};
use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::*;

/// Upright. It spans bins, and no side is a multiple of anything.
const SIZE: (u32, u32) = (301, 83);

fn target(
    renderer: &Renderer,
    kind: TargetKind,
    format: Format,
    alpha: AlphaMode,
    transform: OutputTransform,
) -> Target {
    let (width, height) = transform.size(SIZE);
    let mut options = TargetOptions::new(width, height);
    (options.kind, options.vulkan_format, options.alpha, options.transform) =
        (kind, format, alpha, transform);
    renderer.target(&options).unwrap()
}

fn plain_target(renderer: &Renderer, kind: TargetKind) -> Target {
    target(renderer, kind, Format::R8G8B8A8_UNORM, AlphaMode::Premultiplied, OutputTransform::Normal)
}

fn lending(access: VulkanAccess) -> RenderOptions<'static> {
    let mut options = without_waiting();
    (options.vulkan, options.profile) = (Some(access), Profile::On);
    options
}

/// Renders each random edit into one of the images, which must then hold what the CPU paints afresh.
fn check_random_edits(
    gpu: &Renderer,
    (target, images): (&Target, &[HostImage; 3]),
    (alpha, transform, is_bgra): (AlphaMode, OutputTransform, bool),
    random: &mut Random,
    frames: u64,
) {
    let mut model = Model::new(gpu, SIZE.0, SIZE.1, 200.0);
    let mut on_cpu = TargetOptions::new(SIZE.0, SIZE.1);
    on_cpu.alpha = alpha;
    let on_cpu = renderer(Backend::Cpu).target(&on_cpu).unwrap();
    (0..4).for_each(|_| model.add(random));
    for _ in 0..setting("FRAMES", frames) {
        model.edit(random);
        model.canvas.resize(SIZE.0, SIZE.1).unwrap();
        let image = random.pick(&images.each_ref());
        let before = Picture { bytes: image.read(), ..noise(transform.size(SIZE), 0) };
        let frame = render_into(&mut model.canvas, target, image);
        let mut fresh = model.fresh(renderer(Backend::Cpu));
        fresh.render(Some(&on_cpu), RenderOptions::default(), &mut Frame::default()).unwrap();
        let expected = turned(&Picture::of(&on_cpu), transform, is_bgra);
        Picture { bytes: image.read(), ..before }.assert_is(&expected, "a vulkan target");
        before.patched(&expected, frame.damage()).assert_is(&expected, "a vulkan target's damage");
    }
}

fn render_into(canvas: &mut Canvas, target: &Target, image: &HostImage) -> Frame {
    let mut frame = Frame::default();
    canvas.render(Some(target), lending(image.lend()), &mut frame).unwrap();
    assert!(!frame.waited());
    frame
}

/// The CPU's picture of scenes that are drawn over a frame.
fn drawn_over(frame: &Picture, scenes: &[(Scene, Affine)]) -> Picture {
    let image = Image::new(SIZE.0, SIZE.1, ImageData::new(&frame.bytes, AlphaMode::Premultiplied)).unwrap();
    let (mut all, whole) = (Scene::new(), Bounds::new(0.0, 0.0, SIZE.0.into(), SIZE.1.into()));
    all.draw_image(&image, whole, Sampling::Nearest, Affine::IDENTITY).unwrap();
    scenes.iter().for_each(|(scene, transform)| all.draw_scene(scene, *transform).unwrap());
    paint(renderer(Backend::Cpu), &all, SIZE.0, SIZE.1, Color::BLACK)
}

/// The pixels that a frame painted again, short of all.
fn shaded(renderer: &Renderer, frame: &Frame) -> u64 {
    renderer.wait(frame.submission_id(), None).unwrap();
    let timing = renderer.timing(frame.submission_id()).unwrap().unwrap();
    assert_eq!(timing.full_attempts, 0);
    timing.sparse_written_pixels
}

/// Opaque, and different in each pixel and for each seed.
fn noise((width, height): (u32, u32), seed: u64) -> Picture {
    let mut random = fastrand::Rng::with_seed(seed);
    let bytes = (0..width * height).flat_map(|_| (random.u32(..) | 0xff << 24).to_le_bytes()).collect();
    Picture { width, height, bytes }
}

/// An upright picture as a buffer holds it.
fn turned(picture: &Picture, transform: OutputTransform, is_bgra: bool) -> Picture {
    let (width, height) = transform.size((picture.width, picture.height));
    let mut turned = Picture::filled(width, height, [0; 4]);
    for (x, y) in picture.positions() {
        let to = transform
            .point(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5), (picture.width, picture.height));
        let [red, green, blue, alpha] = picture.at(x, y);
        turned.bytes.as_chunks_mut().0[to.y as usize * width as usize + to.x as usize] =
            if is_bgra { [blue, green, red, alpha] } else { [red, green, blue, alpha] };
    }
    turned
}

fn floats(bytes: &[u8]) -> Vec<[f64; 4]> {
    let float = |bits: u16| {
        let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
        let magnitude =
            if exponent == 0 { fraction * 2.0 } else { 1.0 + fraction } * 2f64.powi(exponent - 15);
        if bits >> 15 == 1 { -magnitude } else { magnitude }
    };
    let pixels = bytes.as_chunks::<8>().0.iter();
    pixels.map(|it| [0, 2, 4, 6].map(|at| float(u16::from_le_bytes([it[at], it[at + 1]])))).collect()
}

fn half_pixels(pixel: [u16; 4], (width, height): (u32, u32)) -> Vec<u8> {
    pixel.map(u16::to_le_bytes).concat().repeat((width * height) as usize)
}

/// Premultiplied sRGB bytes as premultiplied linear light.
fn linear(color: Color) -> [f64; 4] {
    let [r, g, b] = crate::support::spaces::light_of(color);
    [r, g, b, 1.0].map(|value| value * f64::from(color.a))
}

#[track_caller]
fn assert_floats_near(actual: [f64; 4], expected: [f64; 4]) {
    let is_near = (0..4).all(|at| (actual[at] - expected[at]).abs() <= 2e-6 + expected[at].abs() / 300.0);
    assert!(is_near, "{actual:?} for {expected:?}");
}
