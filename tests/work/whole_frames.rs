//! What frames cost in which much is recorded, filtered or painted over.

use std::ptr::null;

use touchup::ffi::*;
use touchup::*;

use crate::allocator::{count_allocations, count_bytes};

const DRAWS: usize = 3200;

/// Records `DRAWS` shapes through C, into a scene that has held as many before.
fn recording<R>(
    count: impl FnOnce(&mut dyn FnMut()) -> R,
    draw: impl Fn(TouchupScene, f64) -> TouchupStatus,
) -> R {
    let mut scene = TouchupScene::default();
    // SAFETY: the pointer comes from a reference.
    assert_eq!(unsafe { touchup_scene_create(&mut scene) }, TouchupStatus::Ok);
    let mut record = || {
        assert_eq!(touchup_scene_clear(scene), TouchupStatus::Ok);
        (0..DRAWS).for_each(|index| assert_eq!(draw(scene, index as f64), TouchupStatus::Ok));
    };
    record();
    record();
    let counted = count(&mut record);
    assert_eq!(touchup_scene_destroy(scene), TouchupStatus::Ok);
    counted
}

#[test]
fn a_recorded_shape_allocates_nothing_of_its_own() {
    let color = Color::BLACK.into();
    let zigzag = |scene, x: f64| {
        let points =
            [0.0, 1.0, 2.0, 3.0, 4.0].map(|step| TouchupPoint { x: x + step, y: 9.0 * (step % 2.0) });
        let data =
            TouchupPathData { points: points.as_ptr(), point_count: points.len(), ..Default::default() };
        // SAFETY: the data points into an array that outlives the call.
        unsafe { touchup_scene_stroke(scene, &data, color, 1.5, null()) }
    };
    // SAFETY: null options are the defaults.
    let rounded = |scene, x| unsafe {
        touchup_scene_fill_rounded_rect(scene, Bounds::new(x, 0.0, x + 20.0, 9.0).into(), 3.0, color, null())
    };
    // SAFETY: as above.
    let circle = |scene, x| unsafe {
        touchup_scene_fill_circle(scene, TouchupPoint { x, y: 4.0 }, 3.0, color, null())
    };
    for draw in [&zigzag as &dyn Fn(_, _) -> _, &rounded, &circle] {
        // Each 32 draws take one small allocation, and the list of those grows.
        let (allocations, bytes) =
            (recording(|work| count_allocations(work), draw), recording(|work| count_bytes(work), draw));
        assert!(allocations <= DRAWS / 32 + 10, "{allocations} allocations");
        assert!(bytes <= 12 * DRAWS, "{bytes} bytes");
    }
}

fn gpu_canvas(side: u32) -> (Renderer, Canvas) {
    let renderer = Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap();
    let canvas = renderer.canvas(&CanvasOptions::new(side, side)).unwrap();
    (renderer, canvas)
}

/// Returns the queue submissions that a render took, and the bytes that it copied to the GPU.
fn render(renderer: &Renderer, canvas: &mut Canvas, last: &mut Frame) -> (u64, u64) {
    let (before, mut options) = (last.submission_id(), RenderOptions::default());
    options.wait = false;
    canvas.render(None, options, last).unwrap();
    renderer.wait(last.submission_id(), None).unwrap();
    (last.submission_id() - before, last.metrics().upload_in_flight_bytes)
}

fn square(x: f64, y: f64, side: f64, color: Color) -> Scene {
    let (mut scene, path) = (Scene::new(), Path::rect(Bounds::new(x, y, x + side, y + side)).unwrap());
    scene.fill(&path, color, FillRule::NonZero, Affine::IDENTITY).unwrap();
    scene
}

/// Each is an outline of four lines.
fn dots(count: u32, shift: f64) -> Scene {
    let place =
        |index: u32| Affine::translate((f64::from(index * 37 % 120) + shift, f64::from(index * 61 % 119)));
    let instances =
        (0..count).map(|index| Instance { transform: place(index), color: Color::rgba8(0, 0, 200, 40) });
    let (mut scene, dot) = (Scene::new(), Path::rect(Bounds::new(0.3, 0.3, 2.7, 2.7)).unwrap());
    scene.fill_instances(&dot, FillRule::NonZero, instances.collect()).unwrap();
    scene
}

#[test]
fn a_new_instance_copies_one_record_in_one_submission() {
    let ((renderer, mut canvas), mut frame) = (gpu_canvas(128), Frame::default());
    let chunk = canvas.add(&dots(2000, 0.0), Affine::IDENTITY, None).unwrap();
    render(&renderer, &mut canvas, &mut frame);
    canvas.replace(chunk, &dots(2000, 0.5)).unwrap();
    let (submissions, bytes) = render(&renderer, &mut canvas, &mut frame);
    assert_eq!(submissions, 1);
    // A record has 64 bytes.
    assert!((64 * 2000..68 * 2000).contains(&bytes), "{bytes} bytes");
}

#[test]
fn a_hundred_moving_shadows_take_two_submissions() {
    let ((renderer, mut canvas), mut frame) = (gpu_canvas(200), Frame::default());
    let shadow = Filter::drop_shadow([1.0, 1.0], 1.0, Color::BLACK).unwrap();
    let labels: Vec<_> = (0..100)
        .map(|index| {
            let label = square(f64::from(index % 10 * 18), f64::from(index / 10 * 18), 8.0, Color::WHITE);
            let chunk = canvas.add(&label, Affine::IDENTITY, None).unwrap();
            canvas.set_filter(chunk, Some(shadow.clone())).unwrap();
            chunk
        })
        .collect();
    render(&renderer, &mut canvas, &mut frame);
    for step in 1..4 {
        let moved = Affine::translate((1.3 * f64::from(step), 0.0));
        labels.iter().for_each(|&label| canvas.set_transform(label, moved).unwrap());
        assert_eq!(render(&renderer, &mut canvas, &mut frame).0, 2);
    }
}

#[test]
fn what_lies_still_under_a_changing_chunk_is_not_listed_again() {
    // Another canvas is painted in between, and halfway more dots come to rest.
    let steady_frames = |count| {
        let ((renderer, mut canvas), mut frame) = (gpu_canvas(128), Frame::default());
        let mut other = renderer.canvas(&CanvasOptions::new(16, 16)).unwrap();
        let [_, later, top] = [dots(count, 0.0), Scene::new(), Scene::new()]
            .map(|scene| canvas.add(&scene, Affine::IDENTITY, None).unwrap());
        let frames = (0..32).map(|step| {
            if step == 16 {
                canvas.replace(later, &dots(count, 0.5)).unwrap();
            }
            other.set_background(Color::rgba8(step, 0, 0, 255)).unwrap();
            render(&renderer, &mut other, &mut frame);
            canvas.replace(top, &square(10.0, 10.0, 90.0, Color::rgba8(7 * step, 0, 0, 99))).unwrap();
            render(&renderer, &mut canvas, &mut frame)
        });
        frames.skip(15).step_by(16).collect::<Vec<_>>()
    };
    assert_eq!(steady_frames(6000), steady_frames(0));
}

#[test]
fn a_copy_that_cannot_hold_more_is_seldom_made_again() {
    let ((renderer, mut canvas), mut frame) = (gpu_canvas(256), Frame::default());
    let [_, marker, _, top] = [dots(5000, 0.0), Scene::new(), dots(5000, 0.5), Scene::new()]
        .map(|scene| canvas.add(&scene, Affine::IDENTITY, None).unwrap());
    let submissions = (0..130).map(|step| {
        if step % 2 == 0 {
            canvas.replace(marker, &square(240.0, 240.0, 9.0, Color::rgba8(step, 0, 0, 255))).unwrap();
        }
        canvas.replace(top, &square(10.0, 10.0, 12.0, Color::rgba8(step, 0, 0, 99))).unwrap();
        render(&renderer, &mut canvas, &mut frame).0
    });
    // Making a copy takes a submission of its own.
    let copies = submissions.filter(|&count| count > 1).count();
    assert!((1..=5).contains(&copies), "{copies} copies");
}
