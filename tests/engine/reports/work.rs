//! Host phases, submissions, tiles and pixels.

use std::time::Instant;

use super::*;

pub(super) fn check(seen: &mut Seen, rig: &Rig) {
    tiles_and_pixels(seen, rig);
    phases(seen, rig);
    host_memory(seen, &rig.renderer);
    scrolling(seen, &rig.renderer);
}

fn tiles_and_pixels(seen: &mut Seen, rig: &Rig) {
    let timing = |damage| rig.timing(&clipping([rounded()]), damage, Profile::On);
    exactly!(seen, timing(Some(&[SLIVER]));
        full_attempts: 0, sparse_submissions: 1, sparse_fine_tiles: 2, sparse_written_pixels: 36);
    // Two squares of 16 px share 4, and 10 x 10 px of the third are in the target, across two tiles.
    let awkward = [
        Rect::new(-5, -5, 4, 4),
        Rect::new(2, 2, 6, 6),
        Rect::new(590, 290, 700, 400),
        Rect::new(50, 50, 50, 60),
    ];
    exactly!(seen, timing(Some(&awkward)); sparse_fine_tiles: 3, sparse_written_pixels: 16 + 16 - 4 + 100);
    exactly!(seen, timing(None);
        full_attempts: 1, sparse_submissions: 0, sparse_fine_tiles: 0, sparse_written_pixels: 0);

    let idle = timing(Some(&[]));
    assert_eq!(idle, OffscreenRenderTiming { damage_setup_us: idle.damage_setup_us, ..Default::default() });
    exactly!(seen, idle; vello_submit_us: 0, settle_wait_us: 0);
    assert_eq!(rig.submit(&Scene::new(), Some(&[SLIVER]), RenderOptions::default()).timing(), None);
}

/// Each phase that ran takes some time, and together they fit in the call.
fn phases(seen: &mut Seen, rig: &Rig) {
    let on_gpu = u64::from(rig.renderer.backend() == Backend::Gpu);
    let specks: Vec<_> = (0..290).map(|at| Rect::new(2 * at, at, 2 * at + 1, at + 1)).collect();
    for damage in [&specks[..], &specks[..50], &[SLIVER]] {
        let start = Instant::now();
        let timing = rig.timing(&clipping([rounded()]), Some(damage), Profile::On);
        // Each of the phases is rounded up.
        let call = start.elapsed().as_micros() as u64 + 4;
        within!(seen, timing;
            damage_setup_us: 1..=call,
            vello_submit_us: 1..=call - timing.damage_setup_us,
            settle_wait_us: on_gpu..=on_gpu * (call - timing.damage_setup_us - timing.vello_submit_us),
        );
        exactly!(seen, timing; copy_submit_us: 0, host_copy_us: 0, other_wait_us: 0, damage_target_creations: 0);
    }
}

/// A GPU paints host memory through one intermediate texture. The CPU paints it in place.
fn host_memory(seen: &mut Seen, renderer: &Renderer) {
    let on_gpu = renderer.backend() == Backend::Gpu;
    let mut options = TargetOptions::new(64, 64);
    options.kind = TargetKind::HostMemory;
    let (target, mut picture) = (renderer.target(&options).unwrap(), Picture::filled(64, 64, [0; 4]));
    for is_first in [true, false, false] {
        let (start, mut frame, mut options) = (Instant::now(), Frame::default(), profiled(Profile::On));
        options.pixels = Some(picture.pixels());
        renderer.submit(&Scene::new(), &target, Some(&[SLIVER]), Color::WHITE, options, &mut frame).unwrap();
        let (call, timing) = (start.elapsed().as_micros() as u64 + 1, frame.timing().unwrap());
        exactly!(seen, timing; damage_target_creations: u32::from(on_gpu && is_first), sparse_written_pixels: 36);
        let copying = if on_gpu { 1..=call } else { 0..=0 };
        within!(seen, timing; copy_submit_us: copying.clone(), host_copy_us: copying);
        assert_phases_fit(timing, start.elapsed());
    }
}

/// A GPU is told to copy what stays in sight, through a spare texture. The CPU copies that itself.
fn scrolling(seen: &mut Seen, renderer: &Renderer) {
    let on_gpu = u64::from(renderer.backend() == Backend::Gpu);
    let mut canvas = canvas_of(renderer, 128, 96, &clipping([rounded()]));
    render(&mut canvas);
    canvas.set_view(Affine::translate((0.0, -16.0))).unwrap();
    let timing = *render_with(&mut canvas, profiled(Profile::On)).timing().unwrap();
    exactly!(seen, timing; sparse_fine_tiles: 8, damage_target_creations: on_gpu as u32);
    assert_eq!([timing.copy_submit_us.min(1), timing.host_copy_us.min(1)], [on_gpu, 1 - on_gpu]);
}

/// A dot takes a record of 64 bytes. The dots of one bin fit a buffer, and those of two do not.
#[test]
fn a_split_frame_sums_its_submissions_and_is_one_frame() {
    let bins = [0, 256].map(|x| Rect::new(x, 0, x + 32, 30));
    let mut scene = Scene::new();
    for bin in bins {
        scene.draw_scene(&dots(1000, bin), Affine::IDENTITY).unwrap();
    }
    let renderer = from_smallest_buffers(Backend::Gpu, 1500 * 64);
    let rig = Rig { target: renderer.target(&TargetOptions::new(WIDTH, HEIGHT)).unwrap(), renderer };
    let frame = rig.submit(&scene, Some(&bins), profiled(Profile::On));
    let seen = &mut Seen::default();
    exactly!(seen, frame.timing().unwrap();
        full_attempts: 0,
        sparse_submissions: 2,
        sparse_fine_tiles: 2 * 4,
        sparse_written_pixels: 2 * 32 * 30,
        coarse_prefix_pixels: 2 * 256 * 256,
        sparse_coarse_active_bins_submissions: 2,
        sparse_fine_quad_skipped_quads: 2 * 2 * 8,
        gpu_timestamp_expected_submissions: 2,
        gpu_timestamp_pass_count: 2,
    );
    exactly!(seen, frame.metrics(); last_submission_id: 2, pending_frame_submissions: 0);
}
