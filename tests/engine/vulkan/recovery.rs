//! A renderer that moves from one of a host's devices to another.

use super::*;

#[test]
fn targets_and_images_carry_on_with_the_next_device() {
    let (format, picture, blank) =
        (Format::R8G8B8A8_UNORM, noise(SIZE, 1), Picture::filled(SIZE.0, SIZE.1, [0; 4]));
    let (first, second) = (Host::new(false), Host::new(false));
    let gpu = first.renderer();
    let target = plain_target(&gpu, TargetKind::Vulkan);
    let image = gpu.vulkan_image(SIZE.0, SIZE.1, format, AlphaMode::Opaque).unwrap();
    let (mut scene, all) = (Scene::new(), Rect::new(0, 0, SIZE.0 as i32, SIZE.1 as i32));
    scene.draw_image(&image, all.into(), Sampling::Nearest, Affine::IDENTITY).unwrap();
    let mut canvas = tuning::canvas_of(&gpu, SIZE.0, SIZE.1, &scene);
    let before = {
        let (source, output) =
            (first.image(SIZE, format, &picture.bytes), first.image(SIZE, format, &blank.bytes));
        gpu.update_vulkan_image(&image, None, source.lend()).unwrap();
        render_into(&mut canvas, &target, &output);
        let before = output.read();
        gpu.lose_device();
        assert_fails(gpu.wait(0, None), ErrorKind::DeviceLost, "lost");
        assert_fails(gpu.update_vulkan_image(&image, None, source.lend()), ErrorKind::DeviceLost, "lost");
        let rendered = canvas.render(Some(&target), lending(output.lend()), &mut Frame::default());
        assert_fails(rendered, ErrorKind::DeviceLost, "lost");
        assert_fails(gpu.recover(Backend::Auto, None), ErrorKind::InvalidArgument, "pass vulkan");
        gpu.recover(Backend::Cpu, None).unwrap();
        let rendered = canvas.render(Some(&target), lending(output.lend()), &mut Frame::default());
        assert_fails(rendered, ErrorKind::Unsupported, "CPU");
        before
    };
    // The validation layer would complain of anything that is left on it.
    drop(first);

    gpu.recover(Backend::Auto, Some(second.description((0, 0)))).unwrap();
    let (source, output) =
        (second.image(SIZE, format, &picture.bytes), second.image(SIZE, format, &blank.bytes));
    let rendered = canvas.render(None, RenderOptions::default(), &mut Frame::default());
    assert_fails(rendered, ErrorKind::InvalidArgument, "update it");
    let part = gpu.update_vulkan_image(&image, Some(&[Rect::new(0, 0, 9, 9)]), source.lend());
    assert_fails(part, ErrorKind::InvalidArgument, "cover all");
    gpu.update_vulkan_image(&image, None, source.lend()).unwrap();
    render_into(&mut canvas, &target, &output);
    assert!(output.read() == before && before != blank.bytes);
    gpu.trim().unwrap();
}
