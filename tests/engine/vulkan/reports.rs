//! What the reports say of frames that the host holds up, with a semaphore or with its queue's lock.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use touchup::ash::vk::{self, ImageLayout};

use super::host::renderer_on;
use super::*;
use crate::support::tuning::*;

const SPOT: Option<&[Rect]> = Some(&[Rect::new(3, 3, 9, 9)]);

/// A renderer, with a timeline semaphore behind which a frame's copy to the host's image waits.
struct Gated<'a> {
    host: &'a Host,
    gpu: Renderer,
    target: Target,
    image: HostImage<'a>,
    gate: vk::Semaphore,
    /// The value that the latest copy waits for.
    value: u64,
}

impl<'a> Gated<'a> {
    fn new(host: &'a Host, memory_budget: u64) -> Self {
        let mut options = RendererOptions::default();
        (options.vulkan, options.memory_budget) = (Some(host.description((0, 0))), memory_budget);
        let gpu = Renderer::new(&options).unwrap();
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let description = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: here and below, the device is alive, and the gate is destroyed only once the queue is idle.
        let gate = unsafe { host.device.create_semaphore(&description, None) }.unwrap();
        let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
        Self { host, target: plain_target(&gpu, TargetKind::Vulkan), gpu, image, gate, value: 0 }
    }

    /// Submits a frame whose painting can finish, but whose copy cannot until the gate opens.
    fn submit_held_frame(&mut self) -> Frame {
        self.value += 1;
        let waits = [VulkanSemaphore { semaphore: self.gate, value: Some(self.value) }];
        let access = self.image.lend_with([ImageLayout::GENERAL; 2], &waits, &[]);
        submit(&self.gpu, &self.target, SPOT, lending(access))
    }

    /// Runs a frame behind a held one, and checks that it books the time until the gate opens as a wait for the GPU.
    #[track_caller]
    fn assert_settles(&mut self, what: &str, mut render: impl FnMut(&Renderer) -> Frame) {
        // A software driver compiles at a shader's first use, which would pass for the wait.
        render(&self.gpu);
        // On a busy machine a frame may reach its wait late, and then needs a longer hold.
        let mut timings = Vec::new();
        for hold in [60, 250, 1000, 4000].map(Duration::from_millis) {
            self.submit_held_frame();
            let (device, gate, value) = (&self.host.device, self.gate, self.value);
            let (timing, call) = std::thread::scope(|scope| {
                scope.spawn(move || {
                    std::thread::sleep(hold);
                    open(device, gate, value);
                });
                let start = Instant::now();
                (*render(&self.gpu).timing().unwrap(), start.elapsed())
            });
            assert_phases_fit(&timing, call);
            if Duration::from_micros(timing.settle_wait_us) > hold * 3 / 4 {
                return;
            }
            timings.push(timing);
        }
        panic!("{what}: {timings:#?}");
    }
}

impl Drop for Gated<'_> {
    fn drop(&mut self) {
        self.host.submit(vk::SubmitInfo::default());
        // SAFETY: as above.
        unsafe { self.host.device.destroy_semaphore(self.gate, None) };
    }
}

fn open(device: &ash::Device, gate: vk::Semaphore, value: u64) {
    // SAFETY: as above.
    unsafe { device.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(gate).value(value)) }
        .unwrap();
}

fn submit(gpu: &Renderer, target: &Target, damage: Option<&[Rect]>, options: RenderOptions) -> Frame {
    let mut frame = Frame::default();
    gpu.submit(&Scene::new(), target, damage, Color::WHITE, options, &mut frame).unwrap();
    frame
}

fn submit_to_memory(gpu: &Renderer) -> Frame {
    let mut options = TargetOptions::new(16, 16);
    options.kind = TargetKind::HostMemory;
    let (target, mut picture) = (gpu.target(&options).unwrap(), Picture::filled(16, 16, [0; 4]));
    let mut options = profiled(Profile::On);
    options.pixels = Some(picture.pixels());
    submit(gpu, &target, SPOT, options)
}

#[test]
fn a_frame_is_pending_until_its_copy_to_an_image_is_done() {
    let host = Host::new(true);
    let mut gated = Gated::new(&host, 0);
    let frame = gated.submit_held_frame();
    let (gpu, id) = (&gated.gpu, frame.submission_id());
    // The copy is the frame's last submission, and the painting is the one before.
    let painted = gpu.wait(id - 1, None);
    let held = gpu.metrics();
    open(&host.device, gated.gate, gated.value);
    painted.unwrap();
    for metrics in [frame.metrics(), held] {
        assert_eq!((metrics.pending_frame_submissions, metrics.has_completion_timestamp), (1, false));
        assert_eq!(metrics.last_submission_id, id);
    }
    gpu.wait(id, None).unwrap();
    let idle = gpu.metrics();
    assert_eq!((idle.pending_frame_submissions, idle.has_completion_timestamp), (0, true));
}

#[test]
fn every_wait_for_the_gpu_is_booked_as_one() {
    let host = Host::unvalidated();
    let mut gated = Gated::new(&host, 0);
    let offscreen = gated.gpu.target(&TargetOptions::new(16, 16)).unwrap();
    gated.assert_settles("offscreen", |gpu| submit(gpu, &offscreen, SPOT, profiled(Profile::On)));
    gated.assert_settles("no damage", |gpu| submit(gpu, &offscreen, Some(&[]), profiled(Profile::On)));
    gated.assert_settles("host memory", submit_to_memory);

    // The target has its picture after the first frame, so later ones only copy that.
    let mut canvas = gated.gpu.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
    let target = plain_target(&gated.gpu, TargetKind::Vulkan);
    let image = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    gated.assert_settles("a copy alone", |_| {
        let (mut options, mut frame) = (profiled(Profile::On), Frame::default());
        options.vulkan = Some(image.lend_with([ImageLayout::UNDEFINED, ImageLayout::GENERAL], &[], &[]));
        canvas.render(Some(&target), options, &mut frame).unwrap();
        frame
    });
}

/// A destroyed target keeps its memory until the GPU is done, and this one has over half of the budget.
#[test]
fn a_wait_for_memory_is_booked_as_one_for_the_gpu() {
    let host = Host::unvalidated();
    let mut gated = Gated::new(&host, 64 << 20);
    let offscreen = gated.gpu.target(&TargetOptions::new(16, 16)).unwrap();
    gated.assert_settles("memory", |gpu| {
        drop(gpu.target(&TargetOptions::new(4096, 2100)).unwrap());
        submit(gpu, &offscreen, SPOT, profiled(Profile::On))
    });
}

#[test]
fn an_images_update_is_no_frame() {
    let host = Host::new(false);
    let gpu = host.renderer();
    let source = host.image(SIZE, Format::R8G8B8A8_UNORM, &noise(SIZE, 0).bytes);
    let image = gpu.vulkan_image(SIZE.0, SIZE.1, Format::R8G8B8A8_UNORM, AlphaMode::Opaque).unwrap();
    let target = gpu.target(&TargetOptions::new(16, 16)).unwrap();
    let newest_frame = |metrics: FrameMetrics| {
        (metrics.last_submission_id, metrics.submission_timestamp_ns, metrics.completion_timestamp_ns)
    };
    let before = newest_frame(submit(&gpu, &target, SPOT, RenderOptions::default()).metrics());
    let id = gpu.update_vulkan_image(&image, None, source.lend()).unwrap();
    assert_eq!(gpu.metrics().pending_frame_submissions, 0);
    gpu.wait(id, None).unwrap();
    assert_eq!(newest_frame(gpu.metrics()), before);
}

/// A queue's lock. Once it has its channels, it announces each submit, and stops it until it gets a permit.
#[derive(Default)]
struct Turnstile(Mutex<Option<(Sender<()>, Receiver<()>)>>);

impl QueueLock for Turnstile {
    fn with_lock(&self, work: &mut dyn FnMut()) {
        if let Some((arrivals, permits)) = &*self.0.lock().unwrap() {
            // Once the test has dropped its ends, neither call blocks.
            _ = arrivals.send(());
            _ = permits.recv();
        }
        work();
    }
}

#[test]
fn a_frame_in_host_memory_is_pending_while_its_copy_waits_for_the_queue() {
    const HOLD: Duration = Duration::from_millis(30);
    let host = Host::new(false);
    let turnstile = Arc::new(Turnstile::default());
    let gpu = renderer_on(host.description((0, 0)).with_queue_lock(turnstile.clone())).unwrap();
    let (announcer, arrivals) = channel();
    let (permits, permit_taker) = channel();
    *turnstile.0.lock().unwrap() = Some((announcer, permit_taker));
    let start = Instant::now();
    let (held, frame) = std::thread::scope(|scope| {
        let rendering = scope.spawn(|| submit_to_memory(&gpu));
        // Let the painting through, and stop the copy.
        arrivals.recv().unwrap();
        permits.send(()).unwrap();
        arrivals.recv().unwrap();
        let held = gpu.wait(gpu.metrics().last_submission_id, None).map(|()| gpu.metrics());
        std::thread::sleep(HOLD);
        drop(permits);
        (held.unwrap(), rendering.join().unwrap())
    });
    assert_eq!((held.upload_in_flight_bytes, held.last_submission_id), (0, frame.submission_id()));
    assert_eq!((held.pending_frame_submissions, held.has_completion_timestamp), (1, false));
    assert_eq!(frame.metrics().pending_frame_submissions, 0);

    let timing = frame.timing().unwrap();
    assert!(Duration::from_micros(timing.other_wait_us) >= HOLD, "{timing:#?}");
    assert_phases_fit(timing, start.elapsed());
}
