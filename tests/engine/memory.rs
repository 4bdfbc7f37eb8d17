//! What the GPU back end holds, and when it lets go.

use touchup::*;

use crate::support::random::Random;
use crate::support::tuning::*;
use crate::support::*;

const SIDE: u32 = 128;
const AREA: Rect = Rect::new(0, 0, 128, 128);
const TARGET_BYTES: u64 = 128 * 128 * 4;

fn gpu() -> Renderer {
    own_renderer(Backend::Gpu, 0)
}

fn repaint_one_pixel(canvas: &mut Canvas) -> FrameMetrics {
    canvas.target().invalidate(Some(&[Rect::new(0, 0, 1, 1)]));
    render(canvas).metrics()
}

/// A driver may pad an allocation to a page, and no more at these sizes.
#[track_caller]
fn assert_ledger_agrees(renderer: &Renderer) {
    let (ledger, sizes) = (renderer.metrics().physical_total_bytes, renderer.allocations().unwrap());
    let padded = ledger..=ledger + 4096 * sizes.len() as u64;
    assert!(padded.contains(&sizes.iter().sum()), "the ledger has {ledger}, and the allocator {sizes:?}");
}

#[test]
fn the_ledger_agrees_with_the_allocator_and_ends_at_zero() {
    let renderer = gpu();
    assert_eq!(renderer.allocations(), Some(vec![]));
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &dots(100, AREA));
    assert_ledger_agrees(&renderer);
    render_with(&mut canvas, profiled(Profile::Stages));
    assert_ledger_agrees(&renderer);
    canvas.add(&ballast(50_000), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    assert_ledger_agrees(&renderer);
    canvas.resize(2 * SIDE, SIDE).unwrap();
    let mut host = TargetOptions::new(2 * SIDE, SIDE);
    host.kind = TargetKind::HostMemory;
    let (host, mut picture) = (renderer.target(&host).unwrap(), Picture::of(canvas.target()));
    let mut options = RenderOptions::default();
    options.pixels = Some(picture.pixels());
    canvas.render(Some(&host), options, &mut Frame::default()).unwrap();
    assert_ledger_agrees(&renderer);

    let mut options = profiled(Profile::On);
    options.wait = false;
    let last = render_with(&mut canvas, options).submission_id();
    drop((canvas, host));
    renderer.wait(last, None).unwrap();
    let metrics = renderer.metrics();
    assert_eq!(
        (metrics.physical_total_bytes, metrics.derived_cache_gpu_bytes, metrics.tracked_chunks),
        (0, 0, 0)
    );
    assert_eq!(renderer.allocations(), Some(vec![]));
}

#[test]
fn trim_leaves_only_the_targets_and_loses_nothing() {
    for backend in BACKENDS {
        let renderer = own_renderer(backend, 0);
        let mut canvas = canvas_of(&renderer, SIDE, SIDE, &dots(300, AREA));
        render_with(&mut canvas, profiled(Profile::On));
        let before = Picture::of(canvas.target());
        canvas.target().invalidate(None);
        render_with(&mut canvas, without_waiting());
        renderer.trim().unwrap();
        let metrics = renderer.metrics();
        assert_eq!(metrics.physical_total_bytes, if backend == Backend::Gpu { TARGET_BYTES } else { 0 });
        assert_eq!((metrics.derived_cache_gpu_bytes, metrics.pending_frame_submissions), (0, 0));
        assert_eq!(render(&mut canvas).damage(), []);
        canvas.target().invalidate(None);
        render(&mut canvas);
        Picture::of(canvas.target()).assert_is(&before, &format!("{backend:?} after a trim"));
    }
}

#[test]
fn buffers_shrink_about_60_frames_after_a_spike() {
    let renderer = gpu();
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &dots(300, AREA));
    let calm = render(&mut canvas).metrics().physical_total_bytes;
    let spike = canvas.add(&ballast(150_000), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    Picture::of(&renderer.target(&TargetOptions::new(1024, 1024)).unwrap());
    canvas.remove(spike, drop).unwrap();
    let totals: Vec<_> = (0..65).map(|_| repaint_one_pixel(&mut canvas).physical_total_bytes).collect();
    assert!(totals[30] > 8 * calm, "a spike that may come again keeps its room: {totals:?}");
    assert!(totals[64] <= calm, "it was {calm} before: {totals:?}");
}

#[test]
fn a_scene_placed_many_times_is_uploaded_once() {
    let (renderer, scene) = (gpu(), dots(300, Rect::new(0, 0, 28, 28)));
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &scene);
    let first_upload = uploaded_for(&renderer, &mut canvas);
    let once = renderer.metrics().derived_cache_gpu_bytes;
    assert!(first_upload >= once && once >= 300 * 8);
    for step in 1..=20 {
        canvas.add(&scene, Affine::translate((f64::from(5 * step), 50.0)), None).unwrap();
    }
    assert!(uploaded_for(&renderer, &mut canvas) < once);
    let elsewhere = render(&mut canvas_of(&renderer, 32, 32, &scene)).metrics();
    assert_eq!((elsewhere.derived_cache_peak_gpu_bytes, elsewhere.tracked_chunks), (once, 22));
}

#[test]
fn chunks_off_screen_cost_nothing_until_they_show() {
    let renderer = gpu();
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &dots(300, AREA));
    let alone = render(&mut canvas).metrics();
    for screen in 1..=50 {
        canvas.add(&dots(300, AREA), Affine::translate((f64::from(1000 * screen), 0.0)), None).unwrap();
    }
    canvas.target().invalidate(None);
    let crowded = render(&mut canvas).metrics();
    assert_eq!(crowded.tracked_chunks, 1);
    assert_eq!(crowded.derived_cache_gpu_bytes, alone.derived_cache_gpu_bytes);
    assert_eq!(crowded.physical_total_bytes, alone.physical_total_bytes);
    canvas.set_view(Affine::translate((-7000.0, 0.0))).unwrap();
    assert_eq!(render(&mut canvas).metrics().derived_cache_gpu_bytes, 2 * alone.derived_cache_gpu_bytes);
}

/// These frames take a software driver far longer to paint than the host takes to submit them.
#[test]
fn a_host_that_never_waits_is_held_to_8_frames_in_flight() {
    let (renderer, scene) = (gpu(), dots(3000, AREA));
    let mut canvas = canvas_of(&renderer, SIDE, SIDE, &scene);
    let first = render(&mut canvas).metrics().physical_buffer_bytes;
    for shade in 1..=40 {
        canvas.set_background(Color::rgba8(shade, 0, 0, 255)).unwrap();
        let metrics = render_with(&mut canvas, without_waiting()).metrics();
        assert!((1..=8).contains(&metrics.pending_frame_submissions), "{metrics:?}");
        assert!(metrics.physical_buffer_bytes <= first + 8 * (64 << 10), "{metrics:?}");
    }
    let expected = paint(self::renderer(Backend::Cpu), &scene, SIDE, SIDE, Color::rgba8(40, 0, 0, 255));
    Picture::of(canvas.target()).assert_is(&expected, "after back-pressure");
}

/// Chunks of many sizes come and go, which would fragment a heap that did not reuse its room.
#[test]
fn memory_stays_flat_over_many_edits() {
    let frames = if setting("LARGE", 0) == 1 { 100_000 } else { 2000 };
    let (renderer, mut random) = (gpu(), Random::new(6, 24.0));
    let mut canvas = renderer.canvas(&CanvasOptions::new(32, 32)).unwrap();
    let mut chunks = [(); 20].map(|()| canvas.add(&ballast(100), Affine::IDENTITY, None).unwrap());
    let mut warm = FrameMetrics::default();
    for index in 0..frames {
        let (chunk, scene) = (&mut chunks[random.rng.usize(..20)], ballast(random.rng.u32(1..400)));
        match random.rng.u32(..3) {
            0 => canvas.replace(*chunk, &scene).unwrap(),
            1 => canvas.set_transform(*chunk, Affine::translate(random.point().to_vec2())).unwrap(),
            _ => {
                canvas.remove(*chunk, drop).unwrap();
                *chunk = canvas.add(&scene, Affine::IDENTITY, None).unwrap();
            }
        }
        let metrics = render_with(&mut canvas, profiled(random.pick(&[Profile::Off, Profile::On]))).metrics();
        if index == 500 {
            warm = metrics;
        }
    }
    // The staging buffer may still meet its largest frame.
    let last = renderer.metrics();
    assert!(last.physical_peak_bytes <= warm.physical_peak_bytes + (256 << 10), "{warm:?} became {last:?}");
    assert!(last.derived_cache_peak_gpu_bytes <= 20 * resident_bytes(&ballast(400)), "{last:?}");
    assert_eq!(last.tracked_chunks, 20);
}
