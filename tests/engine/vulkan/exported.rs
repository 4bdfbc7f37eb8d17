//! Targets that OpenGL imports, against the rules of EXT_external_objects.

use touchup::ash::vk::{self, ImageUsageFlags as Usage};

use super::spy::{SEEN, import_semaphore};
use super::*;

#[test]
fn an_exported_image_has_a_mutable_format_and_every_usage() {
    let host = Host::exporting();
    plain_target(&host.spied_renderer(), TargetKind::Exported);
    // Those that Vulkan's table of required format features gives R8G8B8A8_UNORM.
    let transfers = Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    let usage =
        transfers | Usage::SAMPLED | Usage::STORAGE | Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT;
    assert_eq!(SEEN.take().images, [(vk::ImageCreateFlags::MUTABLE_FORMAT, usage)]);
}

#[test]
fn each_turn_signals_or_waits_once_and_a_call_out_of_turn_is_refused() {
    use ErrorKind::InvalidArgument;
    let host = Host::exporting();
    let gpu = host.spied_renderer();
    let target = plain_target(&gpu, TargetKind::Exported);
    let render =
        || gpu.submit(&Scene::new(), &target, None, Color::WHITE, without_waiting(), &mut Frame::default());
    assert_fails(target.hand_over(), InvalidArgument, "export them first");
    let exported = target.export_semaphores().unwrap();
    let [ready, done] = [exported.ready_fd, exported.done_fd].map(import_semaphore);
    for renders in [1, 0, 2] {
        assert_fails(target.take_back(), InvalidArgument, "not handed over");
        (0..renders).for_each(|_| render().unwrap());
        target.hand_over().unwrap();
        assert_fails(target.hand_over(), InvalidArgument, "take it back");
        assert_fails(render(), InvalidArgument, "take it back");
        // OpenGL's part. The layer objects if a binary semaphore is signalled twice, or waited on without a signal.
        let (waits, stages, signals) = ([ready], [vk::PipelineStageFlags::ALL_COMMANDS], [done]);
        let batch = vk::SubmitInfo::default().wait_semaphores(&waits).wait_dst_stage_mask(&stages);
        host.submit(batch.signal_semaphores(&signals));
        target.take_back().unwrap();
    }
    let again = target.export_semaphores().unwrap();
    assert_eq!([again.ready_fd, again.done_fd].map(import_semaphore), [ready, done]);
    // The layer objects too if a semaphore is destroyed before its signal is complete.
    target.hand_over().unwrap();
}

#[test]
fn without_the_extension_there_are_no_semaphores_and_renders_go_on() {
    let host = Host::exporting();
    let gpu =
        host::renderer_on(host.description_with(&spy::entry(), &VulkanDevice::EXTENSIONS[..1])).unwrap();
    let target = plain_target(&gpu, TargetKind::Exported);
    assert_fails(target.export_semaphores(), ErrorKind::Unsupported, "VK_KHR_external_semaphore_fd");
    gpu.submit(&Scene::new(), &target, None, Color::WHITE, RenderOptions::default(), &mut Frame::default())
        .unwrap();
}
