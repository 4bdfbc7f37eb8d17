//! The C layer adds no allocation to an edit or a render.

use std::ptr::null;

use touchup::ffi::*;
use touchup::*;

use crate::allocator::count_allocations;

const SQUARE: Bounds = Bounds { x0: 0.0, y0: 0.0, x1: 10.0, y1: 10.0 };

/// This thread's allocations over 100 frames, after as many to warm up.
fn steady_allocations(mut frame: impl FnMut(Affine)) -> usize {
    let mut run = || (0..100).for_each(|index| frame(Affine::translate((f64::from(index % 2 * 20), 0.0))));
    run();
    count_allocations(run)
}

fn through_rust() -> Result<usize> {
    let mut options = RendererOptions::new(Backend::Cpu);
    options.threads = 1;
    let mut canvas = Renderer::new(&options)?.canvas(&CanvasOptions::new(64, 64))?;
    let (mut scene, mut frame) = (Scene::new(), Frame::default());
    scene.fill(&Path::rect(SQUARE)?, Color::BLACK, FillRule::NonZero, Affine::IDENTITY)?;
    let chunk = canvas.add(&scene, Affine::IDENTITY, None)?;
    Ok(steady_allocations(|transform| {
        canvas.replace(chunk, &scene).unwrap();
        canvas.set_transform(chunk, transform).unwrap();
        canvas.render(None, RenderOptions::default(), &mut frame).unwrap();
    }))
}

fn through_c() -> usize {
    let ok = |status| assert_eq!(status, TouchupStatus::Ok);
    let options =
        TouchupRendererOptions { backend: TouchupBackend::Cpu as u32, threads: 1, ..Default::default() };
    let (mut renderer, mut canvas, mut scene, mut chunk) = Default::default();
    // SAFETY: each pointer is null or comes from a reference.
    unsafe {
        ok(touchup_renderer_create(TOUCHUP_VERSION, &options, &mut renderer));
        ok(touchup_canvas_create(renderer, 64, 64, null(), &mut canvas));
        ok(touchup_scene_create(&mut scene));
        ok(touchup_scene_fill_rect(scene, SQUARE.into(), Color::BLACK.into(), null()));
        ok(touchup_canvas_add(canvas, scene, null(), &mut chunk));
        steady_allocations(|transform| {
            ok(touchup_chunk_replace(chunk, scene));
            ok(touchup_chunk_set_transform(chunk, transform.into()));
            ok(touchup_canvas_render(canvas, TouchupTarget::default(), null(), TouchupFrame::default()));
        })
    }
}

#[test]
fn a_frame_allocates_no_more_through_c_than_through_rust() {
    let (c, rust) = (through_c(), through_rust().unwrap());
    assert!(c <= rust, "{c} allocations through C, {rust} through Rust");
}
