//! `FrameMetrics`.

use super::*;

pub(super) fn check(seen: &mut Seen, backend: Backend) {
    let renderer = own_renderer(backend, 0);
    assert_eq!(renderer.metrics(), FrameMetrics::default());
    exactly!(seen, renderer.metrics();
        last_submission_id: 0,
        submission_timestamp_ns: 0,
        derived_cache_peak_gpu_bytes: 0,
        physical_peak_bytes: 0,
    );
    memory(seen, &renderer);
    chunks(seen, &renderer);
    submissions(seen, &renderer);
}

fn memory(seen: &mut Seen, renderer: &Renderer) {
    let on_gpu = |bytes: u64| if renderer.backend() == Backend::Gpu { bytes } else { 0 };
    let mut canvas = canvas_of(renderer, 100, 70, &dots(500, Rect::new(0, 0, 100, 70)));
    let pixels = on_gpu(100 * 70 * 4);
    exactly!(seen, renderer.metrics();
        derived_cache_gpu_bytes: 0,
        physical_buffer_bytes: 0,
        physical_texture_bytes: pixels,
        physical_total_bytes: pixels,
        physical_peak_bytes: pixels,
    );

    // A dot needs at least its colour and its place, and a like chunk as much again.
    let first = render(&mut canvas).metrics();
    within!(seen, first; derived_cache_gpu_bytes: on_gpu(500 * 8)..=on_gpu(first.physical_buffer_bytes));
    let one = first.derived_cache_gpu_bytes;
    let twin = canvas.add(&dots(500, Rect::new(0, 0, 100, 70)), Affine::IDENTITY, None).unwrap();
    exactly!(seen, render(&mut canvas).metrics(); derived_cache_gpu_bytes: 2 * one);
    canvas.remove(twin, drop).unwrap();
    let last = render(&mut canvas).metrics();
    exactly!(seen, last;
        derived_cache_gpu_bytes: one,
        derived_cache_peak_gpu_bytes: 2 * one,
        physical_buffer_bytes: on_gpu(last.physical_total_bytes - pixels),
    );

    drop(canvas);
    exactly!(seen, renderer.metrics();
        derived_cache_gpu_bytes: 0,
        derived_cache_peak_gpu_bytes: 2 * one,
        physical_texture_bytes: 0,
        physical_total_bytes: 0,
    );
    within!(seen, renderer.metrics(); physical_peak_bytes: last.physical_total_bytes..=on_gpu(u64::MAX));
}

fn chunks(seen: &mut Seen, renderer: &Renderer) {
    // Translucent, so that no chunk hides another.
    let scene = filled(&rect_path(0.0, 0.0, 9.0, 9.0), Color::rgba8(0, 0, 0, 100));
    let (mut canvas, mut other) = (canvas_of(renderer, 16, 16, &scene), canvas_of(renderer, 16, 16, &scene));
    let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
    canvas.add(&scene, Affine::IDENTITY, Some(group)).unwrap();
    canvas.add(&scene, Affine::translate((1e6, 0.0)), Some(group)).unwrap();
    let unseen = canvas.add(&scene, Affine::translate((-1e6, 0.0)), None).unwrap();
    exactly!(seen, renderer.metrics(); tracked_chunks: 0);

    // Neither the group, nor the chunks off screen, nor the other canvas's.
    exactly!(seen, render(&mut canvas).metrics(); tracked_chunks: 2);
    canvas.remove(unseen, drop).unwrap();
    exactly!(seen, render(&mut other).metrics(); tracked_chunks: 3);

    // Evicted chunks stay among them, and count once however often they are painted.
    renderer.trim().unwrap();
    exactly!(seen, renderer.metrics(); tracked_chunks: 3);
    other.target().invalidate(None);
    exactly!(seen, render(&mut other).metrics(); tracked_chunks: 3);
    canvas.set_view(Affine::translate((-1e6, 0.0))).unwrap();
    exactly!(seen, render(&mut canvas).metrics(); tracked_chunks: 4);
    canvas.remove(group, drop).unwrap();
    exactly!(seen, renderer.metrics(); tracked_chunks: 2);
    drop((canvas, other));
    exactly!(seen, renderer.metrics(); tracked_chunks: 0);
}

fn submissions(seen: &mut Seen, renderer: &Renderer) {
    let mut canvas = canvas_of(renderer, 100, 70, &dots(500, Rect::new(0, 0, 100, 70)));
    let (id, before) = (renderer.metrics().last_submission_id + 1, renderer.now_ns());
    // No fence is looked at between the submit and the return.
    let sent = render_with(&mut canvas, without_waiting()).metrics();
    exactly!(seen, sent; last_submission_id: id);
    within!(seen, sent; submission_timestamp_ns: before..=renderer.now_ns());
    if renderer.backend() == Backend::Gpu {
        exactly!(seen, sent; pending_frame_submissions: 1, has_completion_timestamp: false, completion_timestamp_ns: 0);
        within!(seen, sent; upload_in_flight_bytes: sent.derived_cache_gpu_bytes..sent.physical_buffer_bytes);
    }

    renderer.wait(id, None).unwrap();
    let (after, idle) = (renderer.now_ns(), renderer.metrics());
    exactly!(seen, idle;
        upload_in_flight_bytes: 0,
        pending_frame_submissions: 0,
        has_completion_timestamp: true,
        submission_timestamp_ns: sent.submission_timestamp_ns,
    );
    within!(seen, idle; completion_timestamp_ns: sent.submission_timestamp_ns..=after);
    assert_eq!(render(&mut canvas).metrics(), idle, "a frame without damage changes nothing");
}

/// It has a picture and an exported image, which are textures, and a buffer between them.
#[test]
fn an_exported_target_is_booked_as_what_it_is() {
    const PIXEL_BYTES: u64 = 256 * 256 * 4;
    let (renderer, mut options) = (own_renderer(Backend::Gpu, 0), TargetOptions::new(256, 256));
    options.kind = TargetKind::Exported;
    let target = renderer.target(&options).unwrap();
    let metrics = renderer.metrics();
    assert_eq!(metrics.physical_buffer_bytes, PIXEL_BYTES);
    // The driver chooses the exported image's padding.
    assert!((2 * PIXEL_BYTES..3 * PIXEL_BYTES).contains(&metrics.physical_texture_bytes), "{metrics:?}");
    assert_eq!(metrics.physical_total_bytes, metrics.physical_buffer_bytes + metrics.physical_texture_bytes);
    assert_eq!(
        (metrics.last_submission_id, metrics.has_completion_timestamp),
        (0, false),
        "there was no frame"
    );
    drop(target);
    assert_eq!(renderer.metrics().physical_total_bytes, 0);
}

#[test]
fn peaks_and_chunks_outlast_a_recovery() {
    let renderer = own_renderer(Backend::Gpu, 0);
    let mut canvas = canvas_of(&renderer, 32, 32, &dots(100, Rect::new(0, 0, 32, 32)));
    let lasting = |metrics: FrameMetrics| {
        (metrics.tracked_chunks, metrics.derived_cache_peak_gpu_bytes, metrics.physical_peak_bytes)
    };
    let before = lasting(render(&mut canvas).metrics());
    assert!(before.1 >= 100 * 8 && before.2 > 32 * 32 * 4, "{before:?}");
    renderer.recover(Backend::Cpu, None).unwrap();
    assert_eq!(lasting(renderer.metrics()), (1, 0, 0));
    renderer.recover(Backend::Gpu, None).unwrap();
    assert_eq!(lasting(renderer.metrics()), before);
}
