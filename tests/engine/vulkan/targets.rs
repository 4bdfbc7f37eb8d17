//! Targets that replace the pixels of the host's images.

use touchup::ash::vk::ImageLayout;

use super::*;

#[test]
fn random_edits_into_rotating_images_match_a_full_render_in_each_format_and_turn() {
    let host = Host::new(false);
    let (gpu, mut random) = (host.renderer(), Random::new(setting("SEED", 6), 200.0));
    let formats =
        [Format::R8G8B8A8_UNORM, Format::R8G8B8A8_SRGB, Format::B8G8R8A8_UNORM, Format::B8G8R8A8_SRGB];
    for (index, transform) in OutputTransform::ALL.into_iter().enumerate() {
        let (format, size) = (formats[index % 4], transform.size(SIZE));
        let alpha = [AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::Opaque][index % 3];
        let target = target(&gpu, TargetKind::Vulkan, format, alpha, transform);
        let images = [0, 1, 2].map(|seed| host.image(size, format, &noise(size, seed).bytes));
        check_random_edits(&gpu, (&target, &images), (alpha, transform, index % 4 >= 2), &mut random, 8);
    }
}

#[test]
fn each_image_gets_only_what_it_lacks_and_nothing_is_shaded_twice() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let (target, junk) = (plain_target(&gpu, TargetKind::Vulkan), noise(SIZE, 1));
    let images = [(); 2].map(|()| host.image(SIZE, Format::R8G8B8A8_UNORM, &junk.bytes));
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    assert!(images.iter().all(|image| render_into(&mut canvas, &target, image).is_full()));
    canvas.add(&filled(&rect_path(5.0, 6.0, 15.0, 26.0), Color::WHITE), Affine::IDENTITY, None).unwrap();
    let square = Rect::new(5, 6, 15, 26);
    for (image, pixels) in images.iter().zip([200, 0]) {
        image.write(&junk.bytes);
        let frame = render_into(&mut canvas, &target, image);
        assert_eq!((frame.damage(), shaded(&gpu, &frame)), (&[square][..], pixels));
        assert!(image.read() == junk.patched(&Picture::filled(SIZE.0, SIZE.1, [255; 4]), &[square]).bytes);
    }
    assert_eq!(render_into(&mut canvas, &target, &images[0]).damage(), []);

    let (layouts, mut frame) =
        ([ImageLayout::UNDEFINED, ImageLayout::TRANSFER_SRC_OPTIMAL], Frame::default());
    canvas.render(Some(&target), lending(images[0].lend_with(layouts, &[], &[])), &mut frame).unwrap();
    assert_eq!((frame.is_full(), shaded(&gpu, &frame)), (true, 0));
    assert!(images[0].read_from(layouts[1]) == Picture::of(&target).bytes);
}

#[test]
fn a_submit_writes_exactly_its_rectangles_however_many() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let scene = filled(&rect_path(0.0, 0.0, 400.0, 400.0), Color::WHITE);
    let (junk, white) = (noise(SIZE, 2), Picture::filled(SIZE.0, SIZE.1, [255; 4]));
    let dots: Vec<_> = (0..70).map(|at| Rect::new(4 * at, at, 4 * at + 3, at + 2)).collect();
    for kind in [TargetKind::Vulkan, TargetKind::VulkanOverlay] {
        let target = plain_target(&gpu, kind);
        for rects in [&dots[..], &dots[..2]] {
            let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &junk.bytes);
            gpu.submit(
                &scene,
                &target,
                Some(rects),
                Color::BLACK,
                lending(image.lend()),
                &mut Frame::default(),
            )
            .unwrap();
            Picture { bytes: image.read(), ..junk }
                .assert_is(&junk.patched(&white, rects), "a submit to vulkan");
        }
    }
}

#[test]
fn a_float_image_gets_linear_premultiplied_light() {
    let host = Host::new(false);
    let (gpu, format, mut scene) = (host.renderer(), Format::R16G16B16A16_SFLOAT, Scene::new());
    for (level, (row, alpha)) in
        (0..=255).flat_map(|level| [(0.0, 255), (9.0, 100), (18.0, 1)].map(|it| (level, it)))
    {
        let (x, color) = (f64::from(level), Color::rgba8(level, 255 - level, 1, alpha));
        fill(&mut scene, &rect_path(x, row, x + 1.0, row + 9.0), color);
    }
    let target = target(&gpu, TargetKind::Vulkan, format, AlphaMode::Premultiplied, OutputTransform::Normal);
    let image = host.image(SIZE, format, &half_pixels([0x7777; 4], SIZE));
    gpu.submit(&scene, &target, None, Color::TRANSPARENT, lending(image.lend()), &mut Frame::default())
        .unwrap();
    for (actual, index) in floats(&image.read()).into_iter().zip(0..) {
        let (level, alpha) = (u8::try_from(index % SIZE.0), [255, 100, 1].get((index / SIZE.0 / 9) as usize));
        let color = level.ok().zip(alpha).map(|(level, &alpha)| Color::rgba8(level, 255 - level, 1, alpha));
        assert_floats_near(actual, linear(color.unwrap_or(Color::TRANSPARENT)));
    }
}
