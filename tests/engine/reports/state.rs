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
    let scene = filled(&rect_path(0.0, 0.0, 9.0, 9.0), Color::BLACK);
    let (mut canvas, other) = (canvas_of(renderer, 16, 16, &scene), canvas_of(renderer, 16, 16, &scene));
    let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
    canvas.add(&scene, Affine::IDENTITY, Some(group)).unwrap();
    canvas.add(&scene, Affine::translate((1e6, 0.0)), Some(group)).unwrap();
    exactly!(seen, render(&mut canvas).metrics(); tracked_chunks: 4);
    renderer.trim().unwrap();
    exactly!(seen, renderer.metrics(); tracked_chunks: 4);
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
