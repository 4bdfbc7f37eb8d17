//! Semaphores, the queue's lock, memory, and what is refused.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use touchup::ash::vk::{self, ImageLayout};

use super::host::renderer_on;
use super::*;

#[test]
fn semaphores_are_waited_on_and_signalled_with_damage_without_and_on_failure() {
    let host = Host::new(true);
    let (gpu, device) = (host.renderer(), &host.device);
    let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
    let plain = vk::SemaphoreCreateInfo::default();
    // SAFETY: here and below, the validation layer checks every call.
    let all =
        [plain, plain, plain.push_next(&mut kind)].map(|it| unsafe { device.create_semaphore(&it, None) });
    let [ready, done, timeline] = all.map(Result::unwrap);
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    let (target, mut canvas) =
        (plain_target(&gpu, TargetKind::Vulkan), gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap());
    for number in 0..3 {
        if number == 2 {
            let foreign =
                host.renderer().vulkan_image(1, 1, Format::R8G8B8A8_UNORM, AlphaMode::Opaque).unwrap();
            let mut scene = Scene::new();
            scene
                .draw_image(&foreign, Bounds::new(0.0, 0.0, 9.0, 9.0), Sampling::Nearest, Affine::IDENTITY)
                .unwrap();
            canvas.add(&scene, Affine::IDENTITY, None).unwrap();
        }
        // The layer objects if a binary semaphore is signalled twice, or waited on without a signal.
        host.submit(vk::SubmitInfo::default().signal_semaphores(&[ready]));
        let [waits, signals] = [(ready, number), (done, number + 1)].map(|(binary, value)| {
            [(binary, None), (timeline, Some(value))]
                .map(|(semaphore, value)| VulkanSemaphore { semaphore, value })
        });
        let (layouts, mut frame) =
            ([ImageLayout::GENERAL, ImageLayout::TRANSFER_DST_OPTIMAL], Frame::default());
        let outcome =
            canvas.render(Some(&target), lending(image.lend_with(layouts, &waits, &signals)), &mut frame);
        assert_eq!((outcome.is_ok(), frame.is_full()), (number < 2, number == 0));
        let stages = [vk::PipelineStageFlags::ALL_COMMANDS];
        host.submit(vk::SubmitInfo::default().wait_semaphores(&[done]).wait_dst_stage_mask(&stages));
        // SAFETY: as above.
        assert_eq!(unsafe { device.get_semaphore_counter_value(timeline) }, Ok(number + 1));
        assert!(image.read_from(layouts[1]).iter().all(|&byte| byte == 0));
    }
    // SAFETY: as above.
    [ready, done, timeline].into_iter().for_each(|it| unsafe { device.destroy_semaphore(it, None) });
}

#[test]
fn the_lock_is_taken_for_each_submission_and_for_the_last_wait() {
    #[derive(Default)]
    struct Counter(AtomicUsize);
    impl QueueLock for Counter {
        fn with_lock(&self, work: &mut dyn FnMut()) {
            self.0.fetch_add(1, Ordering::Relaxed);
            work();
        }
    }
    let (host, counter) = (Host::new(false), Arc::new(Counter::default()));
    let gpu = renderer_on(host.description((0, 0)).with_queue_lock(counter.clone())).unwrap();
    let (target, mut canvas) =
        (plain_target(&gpu, TargetKind::Vulkan), gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap());
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    let taken = || counter.0.swap(0, Ordering::Relaxed) as u64;
    taken();
    assert_eq!(render_into(&mut canvas, &target, &image).submission_id(), taken());
    drop((target, canvas, gpu));
    assert_eq!(taken(), 1);
}

#[test]
fn a_target_counts_against_the_budget_and_one_that_does_not_fit_leaves_nothing() {
    let (host, mut options) = (Host::new(false), RendererOptions::default());
    (options.vulkan, options.memory_budget) = (Some(host.description((0, 0))), 3 << 20);
    let (gpu, mut options) = (Renderer::new(&options).unwrap(), TargetOptions::new(512, 512));
    options.kind = TargetKind::Vulkan;
    let target = gpu.target(&options).unwrap();
    assert_eq!(gpu.metrics().physical_total_bytes, 2 << 20);
    drop(target);
    options.vulkan_format = Format::R16G16B16A16_SFLOAT;
    assert_fails(gpu.target(&options), ErrorKind::OutOfMemory, "memory_budget");
    assert_eq!(gpu.metrics().physical_total_bytes, 0);
}

#[test]
fn mistakes_are_refused_by_name() {
    use ErrorKind::{InvalidArgument, Unsupported};
    let host = Host::new(false);
    assert_fails(renderer_on(host.description((99, 0))), InvalidArgument, "queue_family is 99");
    assert_fails(renderer_on(host.description((0, 99))), InvalidArgument, "queue_index is 99");
    let mut on_cpu = RendererOptions::new(Backend::Cpu);
    on_cpu.vulkan = Some(host.description((0, 0)));
    assert_fails(Renderer::new(&on_cpu), InvalidArgument, "backend");

    let (gpu, mut options) = (host.renderer(), TargetOptions::new(8, 8));
    options.kind = TargetKind::Exported;
    assert_fails(gpu.target(&options), Unsupported, "VK_KHR_external_memory_fd");
    options.kind = TargetKind::Vulkan;
    assert_fails(renderer(Backend::Cpu).target(&options), Unsupported, "CPU");
    assert_fails(renderer(Backend::Gpu).target(&options), InvalidArgument, "its own device");
    options.vulkan_format = Format::R8_UNORM;
    assert_fails(gpu.target(&options), InvalidArgument, "R8_UNORM");

    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    let refused = |kind, options, words| {
        let (target, frame) = (plain_target(&gpu, kind), &mut Frame::default());
        assert_fails(
            gpu.submit(&Scene::new(), &target, None, Color::BLACK, options, frame),
            InvalidArgument,
            words,
        );
    };
    let (general, undefined) = (ImageLayout::GENERAL, ImageLayout::UNDEFINED);
    let null = [VulkanSemaphore { semaphore: vk::Semaphore::null(), value: None }];
    refused(TargetKind::Vulkan, RenderOptions::default(), "vulkan is needed");
    refused(TargetKind::Offscreen, lending(image.lend()), "vulkan is only");
    refused(TargetKind::Vulkan, lending(image.lend_with([general, undefined], &[], &[])), "new_layout");
    refused(
        TargetKind::VulkanOverlay,
        lending(image.lend_with([undefined, general], &[], &[])),
        "old_layout",
    );
    refused(TargetKind::Vulkan, lending(image.lend_with([general; 2], &[], &null)), "signals[0]");
    assert_eq!(gpu.metrics().last_submission_id, 0);
}
