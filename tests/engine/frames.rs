//! Submission ids, frames in flight, polling and waiting.

use std::time::Duration;

use touchup::*;

use crate::support::*;

const ZOOM_SIDE: u32 = 140;

/// Rings 0.04 wide and 0.1 apart, about the origin. They flatten to ten times the lines when zoomed in.
fn ring_canvas(renderer: &Renderer) -> Canvas {
    let mut canvas = renderer.canvas(&CanvasOptions::new(ZOOM_SIDE, ZOOM_SIDE)).unwrap();
    canvas.set_background(Color::WHITE).unwrap();
    for radius in (1..=80).map(|ring| 0.1 * f64::from(ring)) {
        let (ring, mut scene) = (Path::ellipse(Point::ZERO, radius, radius).unwrap(), Scene::new());
        scene.stroke(&ring, Color::BLACK, &Stroke::new(0.04), Affine::IDENTITY).unwrap();
        canvas.add(&scene, Affine::IDENTITY, None).unwrap();
    }
    canvas
}

#[track_caller]
fn assert_shows_rings(target: &Target, zoom: f64) {
    let picture = Picture::of(target);
    for (x, y) in picture.positions() {
        let radius = (f64::from(x) + 0.5).hypot(f64::from(y) + 0.5) / zoom;
        let depth = zoom * (0.02 - (radius - 0.1 * (10.0 * radius).round().max(1.0)).abs());
        // Further from the edge than half a pixel's diagonal, and the quarter that a curve may stray.
        if depth.abs() > 0.96 {
            let grey = if depth > 0.0 { 0 } else { 255 };
            assert_eq!(picture.at(x, y), [grey, grey, grey, 255], "({x}, {y}) at zoom {zoom}");
        }
    }
}

#[test]
fn the_first_frame_of_a_zoom_is_complete_without_waiting() {
    for backend in BACKENDS {
        let renderer = from_smallest_buffers(backend, 0);
        let mut canvas = ring_canvas(&renderer);
        let mut frame = render(&mut canvas);
        canvas.set_view(Affine::scale(100.0)).unwrap();
        canvas.render(None, without_waiting(), &mut frame).unwrap();
        assert_eq!(frame.waited(), backend == Backend::Cpu);
        assert_shows_rings(canvas.target(), 100.0);
        assert_eq!(render(&mut canvas).damage(), []);
    }
}

#[test]
fn frames_in_flight_are_complete_while_buffers_grow_under_them() {
    // The last limit holds one frame's outlines, but not those of all the frames.
    for (backend, max_bytes) in [(Backend::Cpu, 0), (Backend::Gpu, 0), (Backend::Gpu, 1 << 20)] {
        let renderer = from_smallest_buffers(backend, max_bytes);
        let mut canvas = ring_canvas(&renderer);
        let zooms = [1.0, 100.0, 400.0, 60.0, 1000.0, 200.0, 3000.0];
        let targets = zooms.map(|_| renderer.target(&TargetOptions::new(ZOOM_SIDE, ZOOM_SIDE)).unwrap());
        let (mut frame, mut ids) = (Frame::default(), Vec::new());
        for (zoom, target) in zooms.iter().zip(&targets) {
            canvas.set_view(Affine::scale(*zoom)).unwrap();
            canvas.render(Some(target), without_waiting(), &mut frame).unwrap();
            ids.push(frame.submission_id());
        }
        drop(canvas);
        assert!(ids.is_sorted_by(|earlier, later| earlier < later), "{ids:?}");

        while !renderer.poll(ids[3]).unwrap() {
            std::thread::yield_now();
        }
        assert!(ids[..3].iter().all(|&id| renderer.poll(id).unwrap()));
        renderer.wait(frame.submission_id(), None).unwrap();
        assert!(ids.iter().all(|&id| renderer.poll(id).unwrap()));
        for (zoom, target) in zooms.into_iter().zip(&targets).filter(|(zoom, _)| *zoom > 50.0) {
            assert_shows_rings(target, zoom);
        }
    }
}

#[test]
fn ids_grow_only_with_frames_that_paint() {
    for backend in BACKENDS {
        let renderer = Renderer::new(&RendererOptions::new(backend)).unwrap();
        assert!(renderer.poll(0).unwrap());
        renderer.wait(0, Some(Duration::ZERO)).unwrap();
        let mut canvas = renderer.canvas(&CanvasOptions::new(16, 16)).unwrap();
        let other = renderer.target(&TargetOptions::new(16, 16)).unwrap();
        let mut frame = render(&mut canvas);
        let first = frame.submission_id();
        assert!(first > 0 && frame.waited() && renderer.poll(first).unwrap());
        assert_eq!(render(&mut canvas).submission_id(), first);

        renderer.submit(&Scene::new(), &other, None, Color::BLACK, without_waiting(), &mut frame).unwrap();
        let second = frame.submission_id();
        assert!(second > first);
        renderer
            .submit(&Scene::new(), &other, Some(&[]), Color::WHITE, without_waiting(), &mut frame)
            .unwrap();
        assert_eq!((frame.submission_id(), frame.damage()), (second, &[][..]));
        assert_eq!([canvas.target().last_submission_id(), other.last_submission_id()], [first, second]);

        assert_fails(renderer.poll(second + 1), ErrorKind::InvalidArgument, "submission_id");
        assert_fails(renderer.wait(u64::MAX, None), ErrorKind::InvalidArgument, "submission_id");
        renderer.wait(second, Some(Duration::MAX)).unwrap();
        renderer.wait(first, Some(Duration::ZERO)).unwrap();
    }
}

#[test]
fn a_wait_that_times_out_loses_nothing() {
    let renderer = renderer(Backend::Gpu);
    let (mut canvas, mut frame) = (ring_canvas(renderer), Frame::default());
    canvas.set_view(Affine::scale(100.0)).unwrap();
    canvas.render(None, without_waiting(), &mut frame).unwrap();
    while let Err(error) = renderer.wait(frame.submission_id(), Some(Duration::from_micros(100))) {
        assert_eq!(error.kind(), ErrorKind::Timeout, "{error}");
    }
    assert!(renderer.poll(frame.submission_id()).unwrap());
    assert_shows_rings(canvas.target(), 100.0);
}

/// Gives each frame a pixel of its own, through a chunk that is gone before the frame is known to be done.
fn check_a_run_of_frames(renderer: &Renderer, shade: u8) {
    let mut canvas = renderer.canvas(&CanvasOptions::new(100, 1)).unwrap();
    let (mut frame, mut expected) = (Frame::default(), Vec::new());
    let mut moving = canvas.add_group(Affine::IDENTITY, None).unwrap();
    for x in 0..100 {
        canvas.remove(moving, drop).unwrap();
        let (left, color) = (f64::from(x), Color::rgba8(x, shade, 0, 255));
        canvas.add(&filled(&rect_path(left, -0.5, left + 1.0, 1.0), color), Affine::IDENTITY, None).unwrap();
        let ahead = filled(&rect_path(left + 1.0, -0.5, left + 4.5, 1.0), Color::WHITE);
        moving = canvas.add(&ahead, Affine::IDENTITY, None).unwrap();
        canvas.render(None, without_waiting(), &mut frame).unwrap();
        expected.extend([x, shade, 0, 255]);
    }
    let what = format!("frames in flight on {:?}", renderer.backend());
    Picture::of(canvas.target()).assert_is(&Picture { width: 100, height: 1, bytes: expected }, &what);
    assert!(renderer.poll(frame.submission_id()).unwrap(), "reading waits for frames in flight");
}

#[test]
fn partial_frames_in_flight_add_up_on_several_threads_at_once() {
    for renderer in BACKENDS.map(renderer) {
        std::thread::scope(|scope| {
            for shade in [10, 20, 30] {
                scope.spawn(move || check_a_run_of_frames(renderer, shade));
            }
        });
    }
}

#[test]
fn a_target_outlives_its_canvas_and_renderer_with_a_frame_in_flight() {
    for backend in BACKENDS {
        let mut canvas = ring_canvas(&Renderer::new(&RendererOptions::new(backend)).unwrap());
        canvas.set_view(Affine::scale(100.0)).unwrap();
        canvas.render(None, without_waiting(), &mut Frame::default()).unwrap();
        let target = canvas.target().clone();
        drop(canvas);
        assert_shows_rings(&target, 100.0);
    }
}
