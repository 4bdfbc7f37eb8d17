//! Images of a host's swapchain.

use touchup::ash::vk::ImageLayout;

use super::spy::SEEN;
use super::*;

const PRESENT: ImageLayout = ImageLayout::PRESENT_SRC_KHR;
const SHARED: ImageLayout = ImageLayout::SHARED_PRESENT_KHR;

#[test]
fn a_presented_image_gets_the_whole_picture_unless_it_is_unclipped() {
    let host = Host::new(false);
    let gpu = host.spied_renderer();
    let (junk, white) = (noise(SIZE, 1), Picture::filled(SIZE.0, SIZE.1, [255; 4]));
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &junk.bytes);
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    canvas.set_background(Color::WHITE).unwrap();
    for layouts in [[PRESENT; 2], [ImageLayout::GENERAL, PRESENT], [SHARED; 2]] {
        let (target, mut frame) = (plain_target(&gpu, TargetKind::Vulkan), Frame::default());
        let lent = image.lend_with(layouts, &[], &[]);
        for _ in 0..2 {
            // As when another window hid all of it.
            image.write(&junk.bytes);
            canvas.render(Some(&target), lending(lent.clone()), &mut frame).unwrap();
            Picture { bytes: image.read(), ..junk }.assert_is(&white, "an image that was presented");
        }
        canvas.render(Some(&target), lending(lent.unclipped()), &mut frame).unwrap();
        assert_eq!(frame.damage(), []);
    }
}

#[test]
fn a_shared_presentable_image_is_used_in_no_other_layout() {
    let host = Host::new(false);
    let gpu = host.spied_renderer();
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 1).bytes);
    let mut canvas = gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    canvas.set_background(Color::WHITE).unwrap();
    let mut render = |kind, layouts| {
        let options = lending(image.lend_with(layouts, &[], &[]));
        canvas.render(Some(&plain_target(&gpu, kind)), options, &mut Frame::default())
    };
    render(TargetKind::Vulkan, [ImageLayout::UNDEFINED, SHARED]).unwrap();
    render(TargetKind::VulkanOverlay, [SHARED; 2]).unwrap();
    let copy = gpu.vulkan_image(SIZE.0, SIZE.1, Format::R8G8B8A8_UNORM, AlphaMode::Opaque).unwrap();
    gpu.update_vulkan_image(&copy, None, image.lend_with([SHARED; 2], &[], &[])).unwrap();

    let seen = SEEN.take().layouts.into_iter();
    let mut layouts: Vec<_> = seen.filter(|seen| seen.0 == image.image).map(|seen| seen.1).collect();
    layouts.dedup();
    assert_eq!(layouts, [SHARED]);
    assert!(image.read().iter().all(|&byte| byte == 255));
    assert_fails(
        render(TargetKind::Vulkan, [SHARED, ImageLayout::GENERAL]),
        ErrorKind::InvalidArgument,
        "new_layout",
    );
}
