//! Renderers with routes and budgets of their own, and loads for them.

use touchup::*;

use super::{rect_path, without_waiting};

/// A renderer whose reports no other test disturbs. A budget of 0 is none.
pub fn own_renderer(backend: Backend, memory_budget: u64) -> Renderer {
    let mut options = RendererOptions::new(backend);
    options.memory_budget = memory_budget;
    Renderer::new(&options).unwrap()
}

pub fn set_all_routes(renderer: &Renderer, mode: RouteMode) {
    Route::ALL.into_iter().for_each(|route| renderer.set_route(route, mode));
}

pub fn profiled(profile: Profile) -> RenderOptions<'static> {
    let mut options = RenderOptions::default();
    options.profile = profile;
    options
}

/// Fails if any of a call's time is booked twice.
#[track_caller]
pub fn assert_phases_fit(timing: &OffscreenRenderTiming, call: std::time::Duration) {
    let phases = [
        timing.damage_setup_us,
        timing.vello_submit_us,
        timing.copy_submit_us,
        timing.settle_wait_us,
        timing.host_copy_us,
        timing.other_wait_us,
    ];
    // Each phase is rounded up.
    let least: u64 = phases.iter().map(|micros| micros.saturating_sub(1)).sum();
    assert!(u128::from(least) <= call.as_micros(), "{phases:?} us in a call of {call:?}");
}

pub fn render_with(canvas: &mut Canvas, options: RenderOptions) -> Frame {
    let mut frame = Frame::default();
    canvas.render(None, options, &mut frame).unwrap();
    frame
}

pub fn canvas_of(renderer: &Renderer, width: u32, height: u32, scene: &Scene) -> Canvas {
    let mut canvas = renderer.canvas(&CanvasOptions::new(width, height)).unwrap();
    canvas.add(scene, Affine::IDENTITY, None).unwrap();
    canvas
}

/// Renders, and returns the bytes that were uploaded for it.
pub fn uploaded_for(renderer: &Renderer, canvas: &mut Canvas) -> u64 {
    let frame = render_with(canvas, without_waiting());
    assert!(!frame.waited());
    renderer.wait(frame.submission_id(), None).unwrap();
    frame.metrics().upload_in_flight_bytes
}

/// Translucent dots of 2 px, all inside `area`. Each takes GPU memory, and no two scenes share any.
pub fn dots(count: u32, area: Rect) -> Scene {
    let mut rng = fastrand::Rng::with_seed(count.into());
    let dot = |_| Instance {
        transform: Affine::translate((
            rng.i32(area.x0..area.x1 - 2).into(),
            rng.i32(area.y0..area.y1 - 2).into(),
        )),
        color: Color::rgba8(rng.u8(..), rng.u8(..), rng.u8(..), 200),
    };
    let mut scene = Scene::new();
    let instances = (0..count).map(dot).collect();
    scene.fill_instances(&rect_path(0.25, 0.25, 1.75, 1.75), FillRule::NonZero, instances).unwrap();
    scene
}

/// A square of 16 px at the origin, with dots just off screen: much memory, and little to paint.
pub fn ballast(count: u32) -> Scene {
    const LOT: u32 = 900;
    let mut scene = Scene::new();
    // A slice of a chunk is uploaded only if something in it shows, so the square comes again and again.
    for done in (0..count).step_by(LOT as usize) {
        let lot = dots(LOT.min(count - done), Rect::new(-200, -200, -20, -20));
        scene.draw_scene(&lot, Affine::IDENTITY).unwrap();
        super::fill(&mut scene, &rect_path(0.0, 0.0, 16.0, 16.0), Color::BLACK);
    }
    scene
}

/// What a scene takes of the derived cache, as the only chunk of a small canvas.
pub fn resident_bytes(scene: &Scene) -> u64 {
    super::render(&mut canvas_of(&own_renderer(Backend::Gpu, 0), 16, 16, scene))
        .metrics()
        .derived_cache_gpu_bytes
}
