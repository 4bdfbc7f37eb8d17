//! Targets whose images have the usage `STORAGE`.

use touchup::ash::vk::{ImageLayout, ImageUsageFlags};

use super::*;

const USAGE: ImageUsageFlags =
    ImageUsageFlags::from_raw(ImageUsageFlags::STORAGE.as_raw() | ImageUsageFlags::TRANSFER_DST.as_raw());
const FORMAT: Format = Format::R8G8B8A8_UNORM;

fn direct_target(renderer: &Renderer, alpha: AlphaMode, transform: OutputTransform) -> Target {
    let (width, height) = transform.size(SIZE);
    let mut options = TargetOptions::new(width, height);
    (options.kind, options.vulkan_usage, options.alpha, options.transform) =
        (TargetKind::Vulkan, USAGE, alpha, transform);
    renderer.target(&options).unwrap()
}

#[test]
fn random_edits_into_rotating_images_match_a_full_render_with_less_memory() {
    let host = Host::new(false);
    let (gpu, mut random) = (host.renderer(), Random::new(setting("SEED", 6), 200.0));
    for (alpha, transform, bytes_per_pixel) in [
        (AlphaMode::Premultiplied, OutputTransform::Normal, 0),
        (AlphaMode::Straight, OutputTransform::Normal, 0),
        (AlphaMode::Opaque, OutputTransform::ALL[3], 4),
    ] {
        gpu.trim().unwrap();
        let (target, size) = (direct_target(&gpu, alpha, transform), transform.size(SIZE));
        assert_eq!(gpu.metrics().physical_total_bytes, bytes_per_pixel * u64::from(SIZE.0 * SIZE.1));
        let images = [0, 1, 2].map(|seed| host.image_for(USAGE, size, FORMAT, &noise(size, seed).bytes));
        check_random_edits(&gpu, (&target, &images), (alpha, transform, false), &mut random, 10);
    }
}

#[test]
fn an_image_that_is_painted_in_place_gets_only_what_it_lacks() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let (target, junk) =
        (direct_target(&gpu, AlphaMode::Premultiplied, OutputTransform::Normal), noise(SIZE, 1));
    let images = [(); 2].map(|()| host.image_for(USAGE, SIZE, FORMAT, &junk.bytes));
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    assert!(images.iter().all(|image| render_into(&mut canvas, &target, image).is_full()));
    let (scene, square) = (filled(&rect_path(5.0, 6.0, 15.0, 26.0), Color::WHITE), Rect::new(5, 6, 15, 26));
    let white = Picture::filled(SIZE.0, SIZE.1, [255; 4]);
    canvas.add(&scene, Affine::IDENTITY, None).unwrap();
    for image in &images {
        image.write(&junk.bytes);
        assert_eq!(render_into(&mut canvas, &target, image).damage(), [square]);
        assert!(image.read() == junk.patched(&white, &[square]).bytes);
    }
    assert_eq!(render_into(&mut canvas, &target, &images[0]).damage(), []);

    let (layouts, mut frame) =
        ([ImageLayout::UNDEFINED, ImageLayout::TRANSFER_SRC_OPTIMAL], Frame::default());
    canvas.render(Some(&target), lending(images[0].lend_with(layouts, &[], &[])), &mut frame).unwrap();
    assert!(frame.is_full());
    assert!(
        images[0].read_from(layouts[1])
            == Picture::filled(SIZE.0, SIZE.1, [0; 4]).patched(&white, &[square]).bytes
    );

    let dot = Rect::new(100, 50, 103, 52);
    gpu.submit(&scene, &target, Some(&[dot]), Color::WHITE, lending(images[1].lend()), &mut frame).unwrap();
    assert!(images[1].read() == junk.patched(&white, &[square, dot]).bytes);
    assert_eq!(render_into(&mut canvas, &target, &images[1]).damage(), [dot]);
    assert_fails(target.to_png(), ErrorKind::InvalidArgument, "keeps no picture");
}

#[test]
fn a_colour_transform_reaches_images_that_are_written_directly_or_through_a_mirror() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let mut transform = ColorTransform::default();
    transform.matrix = Some([[0.0, 0.0, 1.0], [0.0, 0.5, 0.0], [1.0, 0.0, 0.0]]);
    for usage in [USAGE, ImageUsageFlags::TRANSFER_DST] {
        let mut options = TargetOptions::new(SIZE.0, SIZE.1);
        (options.kind, options.vulkan_usage) = (TargetKind::Vulkan, usage);
        let (target, image) =
            (gpu.target(&options).unwrap(), host.image_for(usage, SIZE, FORMAT, &noise(SIZE, 1).bytes));
        let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
        canvas.set_background(Color::rgba8(10, 200, 90, 255)).unwrap();
        for (transform, pixel) in [(Some(&transform), [90, 100, 10, 255]), (None, [10, 200, 90, 255])] {
            target.set_color_transform(transform).unwrap();
            assert!(render_into(&mut canvas, &target, &image).is_full());
            assert!(image.read() == Picture::filled(SIZE.0, SIZE.1, pixel).bytes);
        }
    }
}
