//! However much lies in one tile, all of it is drawn. lavapipe cuts long loops short, and watchdogs long submissions.

use std::f64::consts::TAU;

use touchup::*;

use crate::support::formulas::{filtered, layered};
use crate::support::tuning::*;
use crate::support::*;

/// Black in the top left quarter, however often that is drawn, and then red over the right half.
fn check(what: &str, mut scene: Scene) {
    fill(&mut scene, &rect_path(8.0, 0.0, 16.0, 16.0), Color::rgba8(255, 0, 0, 255));
    let mut options = RendererOptions::new(Backend::Gpu);
    options.threads = 1;
    let renderer = Renderer::new(&options).unwrap();
    renderer.set_route(Route::OpaquePrune, RouteMode::Off);
    for mode in [RouteMode::Off, RouteMode::On] {
        renderer.set_route(Route::Ppt8, mode);
        let picture = paint(&renderer, &scene, 16, 16, Color::WHITE);
        let found = [(4, 4), (12, 4), (4, 15)].map(|(x, y)| picture.at(x, y));
        assert_eq!(found, [[0, 0, 0, 255], [255, 0, 0, 255], [255; 4]], "{what}");
    }
}

#[test]
fn many_draws() {
    let circle = Path::ellipse(Point::new(4.0, 4.0), 4.0, 4.0).unwrap();
    for count in [500, 1600, 20_000] {
        for (name, path) in [("pixels", &rect_path(4.0, 4.0, 5.0, 5.0)), ("circles", &circle)] {
            let mut scene = Scene::new();
            (0..count).for_each(|_| fill(&mut scene, path, Color::BLACK));
            check(&format!("{count} {name}"), scene);
        }
    }
}

#[test]
fn many_lines() {
    for windings in [4000, 25_000] {
        let square = [(0.5, 0.5), (7.5, 0.5), (7.5, 14.5), (0.5, 14.5)].map(Point::from);
        let path = Path::polyline(square.repeat(windings), true).unwrap();
        check(&format!("{windings} windings"), filled(&path, Color::BLACK));
    }
}

/// Marks that take each of fine's ways through a tile. Each is faint, so that every copy counts.
fn faint_marks() -> Vec<(&'static str, Scene)> {
    let color = Color::rgba8(31, 119, 180, 1);
    let polygon = |points: &[(f64, f64)]| Path::polyline(points.iter().map(|&it| it.into()).collect(), true);
    let triangle = polygon(&[(-9.0, -9.0), (35.0, -9.0), (-9.0, 35.0)]).unwrap();
    let bow_tie = polygon(&[(0.3, 0.1), (15.6, 15.8), (15.7, 0.4), (0.2, 15.5)]).unwrap();
    let circle = Path::ellipse(Point::new(8.0, 8.0), 7.0, 7.0).unwrap();
    let spikes = |count: u32| {
        let corner = |at: u32| {
            let (angle, radius) = (TAU * f64::from(at) / f64::from(count), f64::from(3 + at % 2 * 4));
            (8.0 + radius * angle.cos(), 8.0 + radius * angle.sin())
        };
        polygon(&(0..count).map(corner).collect::<Vec<_>>()).unwrap()
    };
    let line = GradientShape::Linear { start: Point::ZERO, end: Point::new(16.0, 0.0) };
    let gradient = Paint::gradient(Gradient::new(line, vec![Stop { offset: 0.0, color }])).unwrap();
    let painted = |path: &Path, paint: Paint| {
        let mut scene = Scene::new();
        scene.fill(path, paint, FillRule::NonZero, Affine::IDENTITY).unwrap();
        scene
    };
    vec![
        ("a box", filled(&rect_path(0.5, 0.5, 15.5, 15.5), color)),
        ("a triangle", filled(&triangle, color)),
        ("a circle", filled(&circle, color)),
        ("a bow tie", filled(&bow_tie, color)),
        ("a hard triangle", painted(&triangle, Paint::from(color).aliased())),
        ("a star", filled(&spikes(30), color)),
        ("a hard star", painted(&spikes(30), Paint::from(color).aliased())),
        ("a long outline", filled(&spikes(300), color)),
        ("a long, hard outline", painted(&spikes(300), Paint::from(color).aliased())),
        ("a gradient", painted(&triangle, gradient)),
        ("a layer", layered(&Scene::new(), &filled(&triangle, color), |layer| layer.is_isolated = true)),
    ]
}

#[test]
fn the_heaviest_tile_that_the_gpu_is_given() {
    let gpu = own_renderer(Backend::Gpu, 0);
    // lavapipe's limit, on any device.
    gpu.limit_iterations(65_535, u64::MAX);
    for mode in [RouteMode::Off, RouteMode::On] {
        gpu.set_route(Route::Ppt8, mode);
        for (name, mark) in faint_marks() {
            let is_painted_by_gpu = |&count: &usize| {
                let (mut scene, mut frame) = (Scene::new(), Frame::default());
                (0..count).for_each(|_| scene.draw_scene(&mark, Affine::IDENTITY).unwrap());
                let target = gpu.target(&TargetOptions::new(16, 16)).unwrap();
                gpu.submit(&scene, &target, None, Color::WHITE, profiled(Profile::On), &mut frame).unwrap();
                let expected = paint(renderer(Backend::Cpu), &scene, 16, 16, Color::WHITE);
                Picture::of(&target).assert_is(&expected, &format!("{name}, {count} times, ppt8 {mode:?}"));
                frame.timing().unwrap().gpu_timestamp_pass_count > 0
            };
            let counts: Vec<_> = (1..2048).collect();
            let most = counts.partition_point(is_painted_by_gpu);
            assert!((1..counts.len()).contains(&most), "the GPU takes {name} {most} times");
        }
    }
}

/// Dots all over, a long outline, and a blurred layer.
fn mixed_scene() -> Scene {
    let mut scene = dots(3000, Rect::new(0, 0, 200, 150));
    let spiral = (0..900)
        .map(f64::from)
        .map(|at| Point::new(100.0 + at / 12.0 * (at / 9.0).cos(), 75.0 + at / 14.0 * (at / 9.0).sin()));
    fill(&mut scene, &Path::polyline(spiral.collect(), true).unwrap(), Color::rgba8(0, 90, 200, 99));
    scene
        .draw_scene(
            &filtered(&dots(500, Rect::new(9, 9, 120, 99)), Filter::blur(2.0).unwrap()),
            Affine::IDENTITY,
        )
        .unwrap();
    scene
}

#[test]
fn heavy_frames_take_several_submissions_and_heavy_tiles_the_cpu() {
    let (gpu, scene) = (own_renderer(Backend::Gpu, 0), mixed_scene());
    let expected = paint(renderer(Backend::Cpu), &scene, 200, 150, Color::WHITE);
    // Each submission with dispatches is one timed pass.
    let passes = |damage: &[Rect]| {
        gpu.trim().unwrap();
        let (target, mut frame) = (gpu.target(&TargetOptions::new(200, 150)).unwrap(), Frame::default());
        gpu.submit(&scene, &target, Some(damage), Color::WHITE, profiled(Profile::On), &mut frame).unwrap();
        Picture::of(&target)
            .assert_is(&Picture::filled(200, 150, [0; 4]).patched(&expected, damage), "a heavy frame");
        frame.timing().unwrap().gpu_timestamp_pass_count
    };
    let (whole, scattered) =
        ([Rect::new(0, 0, 200, 150)], [Rect::new(3, 5, 150, 60), Rect::new(40, 70, 199, 149)]);
    assert_eq!([passes(&whole), passes(&scattered)], [2, 2], "the blurred layer, and the frame");
    // Each dot costs at least 80 iterations.
    gpu.limit_iterations(u64::MAX, 20_000);
    assert!(passes(&whole) >= 3500 * 80 / 20_000 && passes(&scattered) > 4);
    gpu.limit_iterations(100, u64::MAX);
    assert_eq!([passes(&whole), passes(&scattered)], [0, 0]);
}

#[test]
fn copies_of_one_chunk_add_up_only_where_they_overlap() {
    let (gpu, scene) = (own_renderer(Backend::Gpu, 0), dots(100, Rect::new(0, 0, 16, 16)));
    // The dots cost at least 8,000 iterations, and with at most 8 lines each 10,400.
    gpu.limit_iterations(15_000, u64::MAX);
    for (step, passes) in [(16.0, 1), (0.0, 0)] {
        let mut canvas = gpu.canvas(&CanvasOptions::new(64, 16)).unwrap();
        for copy in 0..4 {
            canvas.add(&scene, Affine::translate((f64::from(copy) * step, 0.0)), None).unwrap();
        }
        assert_eq!(
            render_with(&mut canvas, profiled(Profile::On)).timing().unwrap().gpu_timestamp_pass_count,
            passes
        );
    }
}
