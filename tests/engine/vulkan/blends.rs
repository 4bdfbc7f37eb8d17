//! In an overlay, blend modes and light act on the host's frame.

use touchup::ash::vk::ImageUsageFlags;

use super::*;
use crate::support::formulas::{boxed, fill_box, image_of, layered};
use crate::support::spaces::{light_to_srgb, packed, srgb_to_light, unpacked};

const INK: Color = Color::rgba8(40, 120, 200, 220);

/// A glow, a product, a group that blends, light, and a panel over all of them.
fn hud() -> Scene {
    let mut scene = Scene::new();
    let disc = Path::circle(Point::new(40.0, 40.0), 30.0).unwrap();
    scene
        .fill(&disc, Paint::from(INK).blended(BlendMode::Plus), FillRule::NonZero, Affine::IDENTITY)
        .unwrap();
    fill_box(&mut scene, [90.5, 10.0, 130.0, 70.0], Paint::from(INK).blended(BlendMode::Multiply));
    let mut scene =
        layered(&scene, &boxed([240.0, 5.0, 280.0, 60.0], INK), |layer| layer.blend = BlendMode::Difference);
    fill_box(
        &mut scene,
        [150.0, 0.0, 170.0, 20.0],
        Paint::image(&image_of(1, 1, |_, _| [0, 50, 0, 0]), Tiling::default()),
    );
    fill_box(&mut scene, [0.0, 35.0, 301.0, 45.0], Color::rgba8(0, 0, 0, 128));
    scene
}

fn overlay(renderer: &Renderer, format: Format, usage: ImageUsageFlags) -> Target {
    let mut options = TargetOptions::new(SIZE.0, SIZE.1);
    (options.kind, options.vulkan_format, options.vulkan_usage) = (TargetKind::VulkanOverlay, format, usage);
    renderer.target(&options).unwrap()
}

#[test]
fn blends_over_changing_frames_are_as_if_drawn_on_them() {
    let host = Host::new(false);
    let (gpu, format) = (host.renderer(), Format::R8G8B8A8_UNORM);
    for usage in [ImageUsageFlags::empty(), ImageUsageFlags::STORAGE] {
        let (target, image) =
            (overlay(&gpu, format, usage), host.image_for(usage, SIZE, format, &noise(SIZE, 0).bytes));
        let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
        let chunk = canvas.add(&hud(), Affine::IDENTITY, None).unwrap();
        for (seed, shift) in [(1, 0.0), (2, 0.0), (3, 7.5), (4, 7.5)] {
            let (game, transform) = (noise(SIZE, seed), Affine::translate((shift, 0.0)));
            canvas.set_transform(chunk, transform).unwrap();
            image.write(&game.bytes);
            let frame = render_into(&mut canvas, &target, &image);
            let after = Picture { bytes: image.read(), ..game };
            after.assert_near(&drawn_over(&game, &[(hud(), transform)]), 1, "blends");
            game.patched(&after, frame.damage()).assert_is(&after, "their damage");
            image.write(&game.bytes);
            render_into(&mut canvas, &overlay(&gpu, format, usage), &image);
            after.assert_is(&Picture { bytes: image.read(), ..game }, "a full repaint");
        }
    }
}

#[test]
fn isolation_hides_the_frame_and_an_operator_erases_only_the_picture() {
    let host = Host::new(false);
    let (gpu, format, game) = (host.renderer(), Format::R8G8B8A8_UNORM, noise(SIZE, 1));
    let (image, area) = (host.image(SIZE, format, &game.bytes), [10.0, 10.0, 60.0, 60.0]);
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    let product = boxed(area, Paint::from(INK).blended(BlendMode::Multiply));
    let mut scene = layered(&Scene::new(), &product, |layer| layer.is_isolated = true);
    fill_box(&mut scene, [30.0, 0.0, 90.0, 83.0], Paint::from(INK).blended(BlendMode::Clear));
    canvas.add(&scene, Affine::IDENTITY, None).unwrap();
    render_into(&mut canvas, &overlay(&gpu, format, ImageUsageFlags::empty()), &image);
    let expected = drawn_over(&game, &[(boxed([10.0, 10.0, 30.0, 60.0], INK), Affine::IDENTITY)]);
    Picture { bytes: image.read(), ..game }.assert_near(&expected, 1, "an isolated product");
}

/// The floats of `B10G11R11`, from their definition.
fn short_floats(pixel: &[u8]) -> [f64; 4] {
    let word = u32::from_ne_bytes(pixel.try_into().unwrap());
    let [r, g, b] = [(0, 6), (11, 6), (22, 5)].map(|(start, bits): (u32, u32)| {
        let (exponent, fraction) = ((word >> start >> bits) & 31, (word >> start) % (1 << bits));
        (f64::from(fraction) / f64::from(1 << bits) + f64::from(exponent.min(1)))
            * 2f64.powi(exponent.max(1) as i32 - 15)
    });
    [r, g, b, 1.0]
}

#[test]
fn a_hud_looks_the_same_over_every_format() {
    let host = Host::new(false);
    let gpu = host.renderer();
    // It is a power of two in linear light, and dark enough that no sum passes white.
    let grey = light_to_srgb(0.031_25);
    let expected =
        drawn_over(&Picture::filled(SIZE.0, SIZE.1, [49, 49, 49, 255]), &[(hud(), Affine::IDENTITY)]);
    let light = srgb_to_light(grey);
    for (format, pixel, levels) in [
        (Format::A2B10G10R10_UNORM_PACK32, packed([grey, grey, grey, 1.0], PixelFormat::Rgb10A2), 1),
        (Format::R16G16B16A16_SFLOAT, packed([light, light, light, 1.0], PixelFormat::Rgba16Float), 1),
        (Format::B10G11R11_UFLOAT_PACK32, (10u32 << 6 | 10 << 17 | 10 << 27).to_ne_bytes().to_vec(), 2),
    ] {
        let frames = [ImageUsageFlags::empty(), ImageUsageFlags::STORAGE].map(|usage| {
            let image = host.image_for(usage, SIZE, format, &pixel.repeat((SIZE.0 * SIZE.1) as usize));
            let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
            canvas.add(&hud(), Affine::IDENTITY, None).unwrap();
            render_into(&mut canvas, &overlay(&gpu, format, usage), &image);
            image.read()
        });
        assert!(frames[0] == frames[1], "{format:?} differs when it is written directly");
        let values = frames[0].chunks(pixel.len()).flat_map(|pixel| match format {
            Format::A2B10G10R10_UNORM_PACK32 => unpacked(pixel, PixelFormat::Rgb10A2),
            Format::R16G16B16A16_SFLOAT => unpacked(pixel, PixelFormat::Rgba16Float).map(light_to_srgb),
            _ => short_floats(pixel).map(light_to_srgb),
        });
        let bytes = values.map(|value| (255.0 * value).round() as u8).collect();
        Picture { bytes, ..expected }.assert_near(&expected, levels, &format!("a HUD over {format:?}"));
    }
}
