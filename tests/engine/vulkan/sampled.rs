//! Images that are sampled from the host's, in formats that no target has.

use touchup::ash::vk::{ComponentSwizzle, FormatFeatureFlags, ImageLayout, ImageUsageFlags};

use super::*;
use crate::support::formulas::{assert_follows, paint_clear};

const SAMPLED: ImageUsageFlags = ImageUsageFlags::SAMPLED;

fn showing(image: &Image, side: f64) -> Scene {
    let mut scene = Scene::new();
    scene.draw_image(image, Bounds::new(0.0, 0.0, side, side), Sampling::Bilinear, Affine::IDENTITY).unwrap();
    scene
}

/// A block of BC7's mode 6 whose ends are both this colour, which must be all odd.
fn bc7_block(color: [u8; 4]) -> Vec<u8> {
    let ends = (0..8).fold(0, |bits, at| bits | u128::from(color[at / 2] >> 1) << (7 + 7 * at));
    (1 << 6 | ends | 0b11 << 63).to_le_bytes().to_vec()
}

#[test]
fn each_format_shows_the_values_that_vulkan_defines() {
    use ComponentSwizzle as From;

    let host = Host::new(false);
    let gpu = host.renderer();
    let (same, unit) = ([From::IDENTITY; 4], |byte: u8| f64::from(byte) / 255.0);
    let block = [201, 101, 51, 255];
    // The format, the bytes of one pixel or block, the pixels in those, the components, and the premultiplied colour.
    let cases = [
        (Format::R8_UNORM, vec![77], 1, same, [unit(77), 0.0, 0.0, 1.0]),
        (Format::R8_UNORM, vec![77], 1, [From::R; 4], [unit(77); 4]),
        (
            Format::R8G8_UNORM,
            vec![9, 200],
            1,
            [From::G, From::R, From::ONE, From::ONE],
            [unit(200), unit(9), 1.0, 1.0],
        ),
        (Format::R16_UNORM, 30_000u16.to_ne_bytes().to_vec(), 1, same, [30_000.0 / 65_535.0, 0.0, 0.0, 1.0]),
        (
            Format::R5G6B5_UNORM_PACK16,
            (10u16 << 11 | 63 << 5 | 3).to_ne_bytes().to_vec(),
            1,
            same,
            [10.0 / 31.0, 1.0, 3.0 / 31.0, 1.0],
        ),
        (
            Format::R32_SFLOAT,
            0.25f32.to_ne_bytes().to_vec(),
            1,
            same,
            [spaces::light_to_srgb(0.25), 0.0, 0.0, 1.0],
        ),
        (Format::B8G8R8A8_SRGB, vec![1, 100, 200, 220], 1, same, [200, 100, 1, 220].map(unit)),
        (Format::R8G8B8A8_SRGB, vec![1, 100, 200, 128], 1, [From::A; 4], [unit(128); 4]),
        (Format::R8G8B8A8_SRGB, vec![1, 100, 200, 128], 1, [From::G; 4], [unit(100); 4]),
        (Format::BC7_UNORM_BLOCK, bc7_block(block), 16, same, block.map(unit)),
        (Format::BC7_SRGB_BLOCK, bc7_block(block), 16, same, block.map(unit)),
    ];
    for (format, bytes, pixels, components, expected) in cases {
        let mut options = VulkanImageOptions::new(format, AlphaMode::Premultiplied);
        (options.components, options.usage) = (components, SAMPLED);
        if !host.offers(format, FormatFeatureFlags::SAMPLED_IMAGE) {
            assert_fails(gpu.vulkan_image_with(64, 64, &options), ErrorKind::Unsupported, "cannot sample");
            continue;
        }
        let source = host.image_for(SAMPLED, (64, 64), format, &bytes.repeat(64 * 64 / pixels));
        let [copied, lent] = [(); 2].map(|()| gpu.vulkan_image_with(64, 64, &options).unwrap());
        gpu.update_vulkan_image(&copied, None, source.lend()).unwrap();
        // SAFETY: the source outlives the frames below.
        unsafe { gpu.lend_vulkan_image(&lent, None, source.lend()) }.unwrap();
        // A device may widen five bits to eight by repeating them, before it makes a float.
        let levels = u8::from(format == Format::R5G6B5_UNORM_PACK16);
        for image in [copied, lent] {
            assert_follows(
                &paint_clear(&gpu, &showing(&image, 64.0), 64).unwrap(),
                levels,
                &format!("{format:?}"),
                |_| expected,
            );
        }
    }
    for format in
        [Format::R8_UINT, Format::D32_SFLOAT, Format::G8_B8R8_2PLANE_420_UNORM, Format::from_raw(999)]
    {
        assert_fails(
            gpu.vulkan_image(8, 8, format, AlphaMode::Opaque),
            ErrorKind::InvalidArgument,
            "must hold colours",
        );
    }
}

#[test]
fn a_lent_image_needs_no_copy_and_shows_as_one_in_host_memory_does() {
    let host = Host::new(false);
    let (gpu, format) = (host.renderer(), Format::R8G8B8A8_SRGB);
    let mut options = VulkanImageOptions::new(format, AlphaMode::Premultiplied);
    options.usage = SAMPLED;
    let mut pixels = noise(SIZE, 1);
    let source = host.image_for(SAMPLED, SIZE, format, &pixels.bytes);
    let lent = gpu.vulkan_image_with(SIZE.0, SIZE.1, &options).unwrap();
    let lend = |rects: Option<&[Rect]>, layout| {
        // SAFETY: the source outlives the frames below.
        unsafe {
            gpu.lend_vulkan_image(&lent, rects, source.lend_with([ImageLayout::GENERAL, layout], &[], &[]))
        }
    };
    lend(None, ImageLayout::SHADER_READ_ONLY_OPTIMAL).unwrap();
    gpu.trim().unwrap();
    assert_eq!(gpu.metrics().physical_total_bytes, 0);

    let sizes = |image: &Image| {
        let mut scene = showing(image, 200.0);
        [40.0, 2.0]
            .into_iter()
            .for_each(|side| scene.draw_scene(&showing(image, side), Affine::IDENTITY).unwrap());
        scene
    };
    let mut canvas = gpu.canvas(&CanvasOptions::new(200, 200)).unwrap();
    canvas.add(&sizes(&lent), Affine::IDENTITY, None).unwrap();
    for rect in [Rect::new(0, 0, 0, 0), Rect::new(150, 40, 170, 60)] {
        if !rect.is_empty() {
            pixels = pixels.patched(&noise(SIZE, 2), &[rect]);
            source.write(&pixels.bytes);
            lend(Some(&[rect]), ImageLayout::GENERAL).unwrap();
        }
        assert_eq!(render(&mut canvas).is_full(), rect.is_empty());
        let in_memory =
            Image::new(SIZE.0, SIZE.1, ImageData::new(&pixels.bytes, AlphaMode::Premultiplied)).unwrap();
        let expected = paint(renderer(Backend::Cpu), &sizes(&in_memory), 200, 200, Color::TRANSPARENT);
        Picture::of(canvas.target()).assert_is(&expected, "a lent image");
    }

    assert_fails(lend(None, ImageLayout::TRANSFER_SRC_OPTIMAL), ErrorKind::InvalidArgument, "new_layout");
    lent.release_buffer().unwrap();
    assert_fails(
        try_paint(&gpu, &sizes(&lent), 64, 64, Color::BLACK),
        ErrorKind::InvalidArgument,
        "given back",
    );
    gpu.update_vulkan_image(&lent, None, source.lend()).unwrap();
    try_paint(&gpu, &sizes(&lent), 64, 64, Color::BLACK).unwrap();
}

#[test]
fn a_usage_that_lacks_what_the_format_needs_is_refused() {
    let host = Host::new(false);
    let gpu = host.renderer();
    for (format, usage, lacking) in [
        (Format::R8_UNORM, ImageUsageFlags::TRANSFER_SRC, "must have SAMPLED"),
        (Format::R8G8B8A8_UNORM, ImageUsageFlags::STORAGE, "must have TRANSFER_SRC"),
    ] {
        let mut options = VulkanImageOptions::new(format, AlphaMode::Opaque);
        options.usage = usage;
        assert_fails(gpu.vulkan_image_with(8, 8, &options), ErrorKind::InvalidArgument, lacking);
    }
    for (kind, usage, lacking) in [
        (TargetKind::Vulkan, ImageUsageFlags::STORAGE, "must have TRANSFER_DST"),
        (TargetKind::VulkanOverlay, ImageUsageFlags::TRANSFER_DST, "must have TRANSFER_SRC"),
    ] {
        let mut options = TargetOptions::new(8, 8);
        (options.kind, options.vulkan_format, options.vulkan_usage) = (kind, Format::B8G8R8A8_UNORM, usage);
        assert_fails(gpu.target(&options), ErrorKind::InvalidArgument, lacking);
    }
}
