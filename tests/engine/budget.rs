//! The memory budget is never exceeded, and a frame under it is complete or an error.

use touchup::*;

use crate::support::tuning::*;
use crate::support::*;

/// Four bins.
const SIDE: u32 = 300;
const AREA: Rect = Rect::new(0, 0, 300, 300);
const TARGET_BYTES: u64 = 300 * 300 * 4;

fn on_the_cpu(scene: &Scene) -> Picture {
    paint(renderer(Backend::Cpu), scene, SIDE, SIDE, Color::TRANSPARENT)
}

/// The bytes that an error says are needed.
#[track_caller]
fn needed<T>(result: Result<T>, budget: u64) -> u64 {
    let Err(error) = result else { panic!("{budget} bytes were enough") };
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{message}");
    let start = message.strip_suffix(&format!(" bytes, but memory_budget is {budget}")).expect(&message);
    let needed = start.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(needed > budget, "{message}");
    needed
}

fn host_target(renderer: &Renderer, side: u32) -> Target {
    let mut options = TargetOptions::new(side, side);
    options.kind = TargetKind::HostMemory;
    renderer.target(&options).unwrap()
}

fn paint_host(renderer: &Renderer, target: &Target, scene: &Scene) -> Result<Picture> {
    let side = target.options().width;
    let (mut picture, mut options) = (Picture::filled(side, side, [9; 4]), RenderOptions::default());
    options.pixels = Some(picture.pixels());
    renderer.submit(scene, target, None, Color::TRANSPARENT, options, &mut Frame::default())?;
    Ok(picture)
}

/// As many dots in each bin, in one scene.
fn even_dots(each: u32) -> Scene {
    let mut scene = Scene::new();
    for (x, y) in [(212, 212), (256, 212), (212, 256), (256, 256)] {
        scene.draw_scene(&dots(each, Rect::new(x, y, x + 44, y + 44)), Affine::IDENTITY).unwrap();
    }
    scene
}

#[test]
fn a_frame_too_large_for_the_budget_is_split_and_complete() {
    let scene = even_dots(1500);
    let whole = render(&mut canvas_of(&own_renderer(Backend::Gpu, 0), SIDE, SIDE, &scene)).metrics();
    let budget = TARGET_BYTES + whole.derived_cache_gpu_bytes;
    let renderer = own_renderer(Backend::Gpu, budget);
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &scene);
    let mut options = profiled(Profile::Stages);
    options.wait = false;
    let frame = render_with(&mut canvas, options);
    assert!(frame.waited() && frame.is_full());
    let timing = frame.timing().unwrap();
    assert_eq!((timing.full_attempts, timing.gpu_timestamp_sampled_submissions), (4, 4));
    assert_eq!(timing.gpu_dispatch_timestamp_stage_dispatch_count[Stage::Fine.id() as usize - 1], 4);
    Picture::of(canvas.target()).assert_is(&on_the_cpu(&scene), "a split frame");

    canvas.target().invalidate(Some(&[Rect::new(200, 200, 300, 300)]));
    let timing = *render_with(&mut canvas, profiled(Profile::On)).timing().unwrap();
    assert_eq!(
        (timing.sparse_submissions, timing.sparse_written_pixels, timing.sparse_fine_tiles),
        (4, 10_000, 49)
    );
    Picture::of(canvas.target()).assert_is(&on_the_cpu(&scene), "a split sparse frame");
    assert!(renderer.metrics().physical_peak_bytes <= budget);
}

/// Scenes whose last bin is the heaviest: one with many draws, and one with layers too deep for registers.
fn heavy_scenes() -> [Scene; 2] {
    let mut many = even_dots(1000);
    many.draw_scene(&dots(1000, Rect::new(256, 256, 300, 300)), Affine::IDENTITY).unwrap();
    let mut deep = even_dots(300);
    for _ in 0..100 {
        deep.push_layer(Layer::faded(0.99)).unwrap();
        fill(&mut deep, &rect_path(260.0, 260.0, 290.5, 290.5), Color::rgba8(200, 0, 0, 9));
        fill(&mut deep, &rect_path(270.0, 270.0, 295.5, 295.5), Color::rgba8(0, 200, 0, 9));
    }
    [many, deep]
}

#[test]
fn where_one_bin_does_not_fit_the_error_names_a_budget_that_is_just_enough() {
    let small = TARGET_BYTES + (100 << 10);
    for scene in heavy_scenes() {
        let attempt = |budget| {
            let renderer = own_renderer(Backend::Gpu, budget);
            let mut canvas = canvas_of(&renderer, SIDE, SIDE, &scene);
            let outcome = canvas.render(None, profiled(Profile::Stages), &mut Frame::default());
            assert_eq!(canvas.pending_damage(None).unwrap(), &[AREA][..usize::from(outcome.is_err())]);
            let picture = Picture::of(canvas.target());
            assert!(renderer.metrics().physical_peak_bytes <= budget);
            outcome.map(|()| picture)
        };
        let enough = needed(attempt(small), small);
        attempt(enough).unwrap().assert_is(&on_the_cpu(&scene), "with just enough");
        assert_eq!(needed(attempt(enough - 64), enough - 64), enough);
    }
}

#[test]
fn after_a_frame_that_did_not_fit_the_next_repairs_all() {
    let (renderer, light) = (own_renderer(Backend::Gpu, TARGET_BYTES + (200 << 10)), dots(50, AREA));
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &light);
    render(&mut canvas);
    let mut lopsided = dots(5000, Rect::new(256, 0, 300, 256));
    fill(&mut lopsided, &rect_path(10.0, 10.0, 40.0, 40.0), Color::BLACK);
    let heavy = canvas.add(&lopsided, Affine::IDENTITY, None).unwrap();
    let pending = canvas.pending_damage(None).unwrap();
    assert_fails(
        canvas.render(None, RenderOptions::default(), &mut Frame::default()),
        ErrorKind::OutOfMemory,
        "bin",
    );
    assert_eq!(canvas.pending_damage(None).unwrap(), pending);
    canvas.remove(heavy, drop).unwrap();
    render(&mut canvas);
    Picture::of(canvas.target()).assert_is(&on_the_cpu(&light), "after a failed frame");
    assert_eq!(renderer.metrics().pending_frame_submissions, 0);
}

#[test]
fn the_smallest_budget_for_a_target_is_enough_to_paint_and_read_it() {
    let options = TargetOptions::new(SIDE, SIDE);
    let budget = needed(own_renderer(Backend::Gpu, 1000).target(&options), 1000);
    let (renderer, scene) = (own_renderer(Backend::Gpu, budget), dots(200, AREA));
    for round in 0..2 {
        let what = format!("under the smallest budget, round {round}");
        paint(&renderer, &scene, SIDE, SIDE, Color::TRANSPARENT).assert_is(&on_the_cpu(&scene), &what);
        let host = host_target(&renderer, SIDE);
        for _ in 0..2 {
            paint_host(&renderer, &host, &scene).unwrap().assert_is(&on_the_cpu(&scene), &what);
        }
    }
    assert!(renderer.metrics().physical_peak_bytes <= budget);
}

#[test]
fn host_memory_is_left_alone_by_a_frame_that_does_not_fit() {
    let ([scene, _], small) = (heavy_scenes(), TARGET_BYTES + (100 << 10));
    let renderer = own_renderer(Backend::Gpu, small);
    let (mut picture, mut options) = (Picture::filled(SIDE, SIDE, [9; 4]), RenderOptions::default());
    options.pixels = Some(picture.pixels());
    let target = host_target(&renderer, SIDE);
    let enough =
        needed(renderer.submit(&scene, &target, None, Color::WHITE, options, &mut Frame::default()), small);
    picture.assert_is(&Picture::filled(SIDE, SIDE, [9; 4]), "host memory after an error");

    let renderer = own_renderer(Backend::Gpu, enough);
    let picture = paint_host(&renderer, &host_target(&renderer, SIDE), &scene).unwrap();
    picture.assert_is(&on_the_cpu(&scene), "host memory with just enough");

    let larger = host_target(&renderer, SIDE + 1);
    paint_host(&renderer, &larger, &Scene::new()).unwrap();
    let again = paint_host(&renderer, &host_target(&renderer, SIDE), &scene).unwrap();
    again.assert_is(&picture, "host memory after a larger target");
    assert!(renderer.metrics().physical_peak_bytes <= enough);
}

#[test]
fn a_resize_needs_both_targets_and_one_that_fails_changes_nothing() {
    let (budget, scene) = (3 * TARGET_BYTES / 2, dots(50, AREA));
    let mut canvas = canvas_of(&own_renderer(Backend::Gpu, budget), SIDE, SIDE, &scene);
    render(&mut canvas);
    assert!(needed(canvas.resize(SIDE + 1, SIDE), budget) > 2 * TARGET_BYTES);
    assert_eq!((canvas.size(), render(&mut canvas).damage()), ((SIDE, SIDE), &[][..]));
    Picture::of(canvas.target()).assert_is(&on_the_cpu(&scene), "after a failed resize");
    canvas.resize(1, 1).unwrap();
    canvas.resize(SIDE + 1, SIDE).unwrap();
}

#[test]
fn a_destroyed_target_takes_none_of_the_budget() {
    let scene = dots(6000, Rect::new(0, 0, 64, 64));
    let render_under =
        |canvas: &mut Canvas| canvas.render(None, RenderOptions::default(), &mut Frame::default());
    let budget =
        needed(render_under(&mut canvas_of(&own_renderer(Backend::Gpu, 200_000), 64, 64, &scene)), 200_000);
    for is_host in [false, true] {
        // With small buffers, most of the budget is still free when the target goes.
        let mut options = RendererOptions::new(Backend::Gpu);
        (options.memory_budget, options.initial_buffer_bytes) = (budget, 1);
        let renderer = Renderer::new(&options).unwrap();
        let mut canvas = canvas_of(&renderer, 64, 64, &scene);
        if is_host {
            paint_host(&renderer, &host_target(&renderer, 64), &Scene::new()).unwrap();
        } else {
            // Its frame is still in flight.
            let target = renderer.target(&TargetOptions::new(64, 64)).unwrap();
            let (damage, frame) = (Some(&[Rect::new(0, 0, 1, 1)][..]), &mut Frame::default());
            renderer.submit(&Scene::new(), &target, damage, Color::WHITE, without_waiting(), frame).unwrap();
        }
        render_under(&mut canvas).unwrap_or_else(|error| panic!("is_host is {is_host}: {error}"));
    }
}

/// Ten screens, of which the budget holds about four.
#[test]
fn panning_evicts_what_was_least_recently_painted() {
    let screens = [(); 10].map(|()| ballast(10_000));
    let screen_bytes = resident_bytes(&screens[0]);
    let budget = 11 * screen_bytes;
    let renderer = own_renderer(Backend::Gpu, budget);
    let mut canvas = renderer.canvas(&CanvasOptions::new(32, 32)).unwrap();
    for (index, scene) in (0..).zip(&screens) {
        canvas.add(scene, Affine::translate((f64::from(1000 * index), 0.0)), None).unwrap();
    }
    let expected = paint(self::renderer(Backend::Cpu), &screens[0], 32, 32, Color::TRANSPARENT);
    let mut was_uploaded = |screen: i32| {
        canvas.set_view(Affine::translate((f64::from(-1000 * screen), 0.0))).unwrap();
        let uploaded = uploaded_for(&renderer, &mut canvas);
        Picture::of(canvas.target()).assert_is(&expected, &format!("screen {screen}"));
        uploaded >= screen_bytes
    };
    assert!((0..10).all(&mut was_uploaded));
    // The first screen, painted again and again, outlasts all that came after it.
    assert!(was_uploaded(0));
    for screen in 1..8 {
        assert_eq!([screen, 0].map(&mut was_uploaded), [true, false], "at screen {screen}");
    }
    let metrics = renderer.metrics();
    assert!(metrics.physical_peak_bytes <= budget && metrics.tracked_chunks == 10, "{metrics:?}");
}
