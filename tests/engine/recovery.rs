//! A device that is lost, out of memory or slow gives a status, and the same objects then give the same picture.

use std::collections::BTreeSet;
use std::time::Duration;

use touchup::*;

use crate::support::formulas::*;
use crate::support::tuning::*;
use crate::support::*;

const SIDE: u32 = 64;

fn content() -> Scene {
    let mut scene = dots(40, Rect::new(0, 0, 64, 90));
    let image = image_of(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 99, 255]);
    scene
        .draw_image(&image, Bounds::new(4.0, 12.0, 30.0, 40.0), Sampling::Bilinear, Affine::IDENTITY)
        .unwrap();
    let blurred = filtered(&boxed([36.0, 30.0, 52.0, 50.0], RED), Filter::blur(1.5).unwrap());
    scene.draw_scene(&blurred, Affine::IDENTITY).unwrap();
    scene
}

/// A host that calls `mend` after each failure, and then repeats what failed.
struct Host<'a> {
    renderer: &'a Renderer,
    mend: &'a mut dyn FnMut(Error),
}

impl Host<'_> {
    fn insist<T>(&mut self, mut call: impl FnMut() -> Result<T>) -> T {
        call().unwrap_or_else(|error| {
            (self.mend)(error);
            call().unwrap()
        })
    }

    /// Returns a first frame, a scrolled one, and the latter in host memory.
    fn run(&mut self) -> [Picture; 3] {
        let (renderer, frame) = (self.renderer, &mut Frame::default());
        let mut canvas = self.insist(|| renderer.canvas(&CanvasOptions::new(SIDE, SIDE)));
        canvas.add(&content(), Affine::IDENTITY, None).unwrap();
        let mut pictures = [(); 3].map(|()| Picture::filled(SIDE, SIDE, [7; 4]));
        self.insist(|| {
            canvas.render(None, profiled(Profile::On), frame)?;
            canvas.target().read(None, pictures[0].pixels())
        });
        canvas.set_view(Affine::translate((0.0, -8.0))).unwrap();
        self.insist(|| {
            canvas.render(None, without_waiting(), frame)?;
            renderer.wait(frame.submission_id(), None)?;
            canvas.target().read(None, pictures[1].pixels())
        });
        let mut options = TargetOptions::new(SIDE, SIDE);
        options.kind = TargetKind::HostMemory;
        let memory = self.insist(|| renderer.target(&options));
        self.insist(|| {
            let mut options = RenderOptions::default();
            options.pixels = Some(pictures[2].pixels());
            canvas.render(Some(&memory), options, frame)
        });
        self.insist(|| renderer.trim());
        pictures
    }
}

/// Fails each step of the run in turn. `mend` gets the step's number.
fn fail_every_step(kind: ErrorKind, mend: impl Fn(&Renderer, u32)) {
    let expected = Host { renderer: renderer(Backend::Cpu), mend: &mut |error| panic!("{error}") }.run();
    let (renderer, mut seen) = (&own_renderer(Backend::Gpu, 0), BTreeSet::new());
    for step in 0.. {
        if renderer.backend() == Backend::Cpu {
            renderer.recover(Backend::Gpu, None).unwrap();
        }
        renderer.inject_failure(kind, step);
        let mut reported = None;
        let mend = &mut |error: Error| {
            assert_eq!((error.kind(), reported), (kind, None), "step {step}: {error}");
            reported = renderer.end_injection();
            mend(renderer, step);
        };
        for (picture, expected) in (Host { renderer, mend }).run().iter().zip(&expected) {
            picture.assert_is(expected, &format!("{kind:?} at step {step}"));
        }
        match (reported, renderer.end_injection()) {
            (Some(failed), _) => _ = seen.insert(failed),
            // A frame does without timestamps, or without a texture to scroll into.
            (None, Some(failed)) => {
                assert!(failed == DeviceStep::Allocation && kind != ErrorKind::DeviceLost)
            }
            (None, None) => break,
        }
    }
    assert_eq!(seen, [DeviceStep::Allocation, DeviceStep::Submit, DeviceStep::Wait].into());
}

#[test]
fn a_loss_at_any_step_is_recovered_from() {
    fail_every_step(ErrorKind::DeviceLost, |renderer, step| {
        assert_fails(renderer.wait(0, None), ErrorKind::DeviceLost, "lost");
        renderer.recover(BACKENDS[step as usize % 2], None).unwrap();
    });
}

#[test]
fn so_is_lack_of_memory() {
    fail_every_step(ErrorKind::OutOfMemory, |renderer, step| {
        renderer.recover(BACKENDS[step as usize % 2], None).unwrap()
    });
}

#[test]
fn after_lack_of_memory_or_a_timeout_at_any_step_the_call_can_be_repeated() {
    fail_every_step(ErrorKind::OutOfMemory, |_, _| ());
    fail_every_step(ErrorKind::Timeout, |_, _| ());
}

#[test]
fn the_frame_after_a_failed_one_reports_its_changes() {
    let renderer = own_renderer(Backend::Gpu, 0);
    for step in 0.. {
        let mut canvas = canvas_of(&renderer, SIDE, SIDE, &Scene::new());
        render(&mut canvas);
        canvas.add(&boxed([4.0, 4.0, 9.0, 9.0], RED), Affine::IDENTITY, None).unwrap();
        renderer.inject_failure(ErrorKind::Timeout, step);
        let outcome = canvas.render(None, RenderOptions::default(), &mut Frame::default());
        if renderer.end_injection().is_none() {
            return assert!(step > 0 && outcome.is_ok());
        }
        assert_eq!(render(&mut canvas).changes(), [Rect::new(4, 4, 9, 9)], "step {step}");
    }
}

#[test]
fn a_recovery_keeps_settings_ids_and_host_memory() {
    let renderer = own_renderer(Backend::Gpu, 4 << 20);
    renderer.set_route(Route::Ppt8, RouteMode::Off);
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &dots(40, Rect::new(0, 0, 64, 64)));
    let mut options = TargetOptions::new(SIDE, SIDE);
    options.kind = TargetKind::HostMemory;
    let (memory, mut picture) = (renderer.target(&options).unwrap(), Picture::filled(SIDE, SIDE, [0; 4]));
    let mut into_memory = |canvas: &mut Canvas| {
        let (mut options, mut frame) = (RenderOptions::default(), Frame::default());
        options.pixels = Some(picture.pixels());
        canvas.render(Some(&memory), options, &mut frame).map(|()| frame.damage().len())
    };
    assert_eq!(into_memory(&mut canvas), Ok(1));
    let mut unwaited = profiled(Profile::On);
    unwaited.wait = false;
    let id = render_with(&mut canvas, unwaited).submission_id();
    renderer.lose_device();
    assert_fails(renderer.poll(id), ErrorKind::DeviceLost, "lost");
    assert_fails(into_memory(&mut canvas), ErrorKind::DeviceLost, "lost");

    renderer.recover(Backend::Gpu, None).unwrap();
    assert!(renderer.poll(id).unwrap() && renderer.timing(id).unwrap().is_some());
    assert_eq!((renderer.route(Route::Ppt8), into_memory(&mut canvas)), (RouteMode::Off, Ok(0)));
    assert_eq!(canvas.target().damage_since(id), [Rect::new(0, 0, 64, 64)]);
    assert!(render(&mut canvas).submission_id() > id);
    Picture::of(canvas.target()).assert_is(&picture, "the picture from before");

    let large = TargetOptions::new(2000, 2000);
    assert_fails(renderer.target(&large), ErrorKind::OutOfMemory, "memory_budget");
    renderer.recover(Backend::Cpu, None).unwrap();
    renderer.target(&large).unwrap();
    assert_eq!((renderer.device_name().as_str(), renderer.metrics().physical_total_bytes), ("CPU", 0));
}

#[test]
fn other_threads_may_render_during_a_recovery() {
    let (moving, scene) = (own_renderer(Backend::Cpu, 0), dots(40, Rect::new(0, 0, 64, 64)));
    let expected = paint(renderer(Backend::Cpu), &scene, SIDE, SIDE, Color::TRANSPARENT);
    let mut options = TargetOptions::new(SIDE, SIDE);
    options.kind = TargetKind::HostMemory;
    std::thread::scope(|scope| {
        let recovering =
            scope.spawn(|| BACKENDS.repeat(2).into_iter().try_for_each(|to| moving.recover(to, None)));
        while !recovering.is_finished() {
            let (target, mut picture) =
                (moving.target(&options).unwrap(), Picture::filled(SIDE, SIDE, [7; 4]));
            let mut options = RenderOptions::default();
            options.pixels = Some(picture.pixels());
            canvas_of(&moving, SIDE, SIDE, &scene)
                .render(Some(&target), options, &mut Frame::default())
                .unwrap();
            picture.assert_is(&expected, "a frame beside a recovery");
        }
        recovering.join().unwrap().unwrap();
    });
}

#[test]
fn a_timeout_leaves_the_damage_pending() {
    let (gpu, scene) = (own_renderer(Backend::Gpu, 0), dots(20_000, Rect::new(0, 0, 512, 512)));
    let mut canvas = canvas_of(&gpu, 512, 512, &scene);
    gpu.set_timeout(Some(Duration::ZERO));
    // The GPU may win a race, but not every one.
    let failure = (0..100).find_map(|_| {
        canvas.target().invalidate(None);
        canvas.render(None, RenderOptions::default(), &mut Frame::default()).err()
    });
    assert_eq!(failure.map(|error| error.kind()), Some(ErrorKind::Timeout));
    gpu.set_timeout(None);
    assert_eq!(render(&mut canvas).damage(), [Rect::new(0, 0, 512, 512)]);
    Picture::of(canvas.target())
        .assert_is(&paint(renderer(Backend::Cpu), &scene, 512, 512, Color::TRANSPARENT), "after a timeout");
}
