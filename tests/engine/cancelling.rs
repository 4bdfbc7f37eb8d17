//! Renders and waits that end early, beside other threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const SIDE: u32 = 128;

/// Work for every step that can be cancelled: outlines, clips, many records in a band, and a filter.
fn busy_scene(seed: u64) -> Scene {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut scene = Scene::new();
    for _ in 0..300 {
        let center = Point::new(128.0 * rng.f64(), 128.0 * rng.f64());
        let disc = Path::circle(center, 40.0 * rng.f64()).unwrap();
        scene.push_layer(Layer::clipped(Clip::new(disc))).unwrap();
        fill_box(&mut scene, [0.0, 0.0, center.x, 128.0], Color::rgba8(rng.u8(..), 90, rng.u8(..), 99));
        scene.pop_layer().unwrap();
    }
    layered(&scene, &scene, |layer| layer.filter = Filter::blur(1.5).ok())
}

/// Renders while another thread cancels again and again, with this pause.
fn render_against(renderer: &Renderer, canvas: &mut Canvas, pause: Duration) -> Result<()> {
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                std::thread::sleep(pause);
                renderer.cancel();
            }
        });
        let rendered = canvas.render(None, RenderOptions::default(), &mut Frame::default());
        is_over.store(true, Ordering::Relaxed);
        rendered
    })
}

#[test]
fn a_cancelled_render_leaves_its_damage_for_the_next() {
    for (backend, wanted) in [(Backend::Cpu, 20), (Backend::Gpu, 3)] {
        let own = Renderer::new(&RendererOptions::new(backend)).unwrap();
        let mut canvas = own.canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
        let chunk = canvas.add(&Scene::new(), Affine::IDENTITY, None).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cancelled = 0;
        // A render may finish first, but not every one.
        for seed in 0..500 {
            let scene = busy_scene(seed);
            canvas.replace(chunk, &scene).unwrap();
            let damage = canvas.pending_damage(None).unwrap();
            let outcome = render_against(&own, &mut canvas, Duration::from_micros(1 << rng.u32(4..14)));
            if outcome.is_err() {
                assert_fails(outcome, ErrorKind::Cancelled, "cancelled");
                assert_eq!(render(&mut canvas).damage(), damage);
                cancelled += 1;
            }
            let whole =
                paint_chunk(renderer(Backend::Cpu), &scene, Affine::IDENTITY, SIDE, Color::TRANSPARENT);
            Picture::of(canvas.target()).assert_is(&whole, &format!("after cancelling on {backend:?}"));
            if cancelled == wanted {
                break;
            }
        }
        assert_eq!(cancelled, wanted, "{backend:?}");
    }
}

#[test]
fn waits_that_time_out_beside_other_threads_leave_the_device_alive() {
    let own = Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap();
    let target = own.target(&TargetOptions::new(16, 16)).unwrap();
    let scene = boxed(ALL, RED);
    for _ in 0..200 {
        let mut frame = Frame::default();
        own.submit(&scene, &target, None, BLUE, without_waiting(), &mut frame).unwrap();
        let wait = || {
            while let Err(error) = own.wait(frame.submission_id(), Some(Duration::ZERO)) {
                assert_eq!(error.kind(), ErrorKind::Timeout, "{error}");
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(wait);
            }
        });
    }
}
