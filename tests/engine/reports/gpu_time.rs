//! GPU timestamps, and timings that are collected later.

use std::time::Instant;

use super::*;

const DAMAGE: Option<&[Rect]> = Some(&[Rect::new(0, 0, 100, 100)]);

/// The ids, which never change.
const CLIPS: usize = 1;
const COARSE: usize = 2;
const FINE: usize = 3;
const BLUR: usize = 4;

pub(super) fn check(seen: &mut Seen, rig: &Rig) {
    rig.renderer.set_route(Route::ClipSingleGroup, RouteMode::On);
    one_pass(seen, rig);
    stages(seen, rig, &Scene::new(), &[FINE]);
    stages(seen, rig, &filled(&rounded(), Color::BLACK), &[COARSE, FINE]);
    stages(seen, rig, &clipping([rounded()]), &[CLIPS, COARSE, FINE]);
    lost_samples(seen, rig, Fault::NoTimestamps, 0);
    lost_samples(seen, rig, Fault::StaleTimestamps, 1);
    unnamed_stage(seen, rig);
    blur(seen, rig);
    exactly!(seen, rig.timing(&Scene::new(), Some(&[]), Profile::Stages);
        gpu_timestamp_expected_submissions: 0, gpu_dispatch_timestamp_expected_submissions: 0);
}

/// With the nanoseconds that the call took.
fn timed(rig: &Rig, scene: &Scene, profile: Profile) -> (OffscreenRenderTiming, u64) {
    let start = Instant::now();
    (rig.timing(scene, DAMAGE, profile), start.elapsed().as_nanos() as u64)
}

fn one_pass(seen: &mut Seen, rig: &Rig) {
    let (timing, call) = timed(rig, &clipping([rounded()]), Profile::On);
    within!(seen, timing; gpu_timestamp_span_ns: 1..call);
    exactly!(seen, timing;
        gpu_timestamp_pass_ns: timing.gpu_timestamp_span_ns,
        gpu_timestamp_pass_count: 1,
        gpu_timestamp_last_pass_ns: timing.gpu_timestamp_span_ns,
        gpu_timestamp_other_pass_ns: 0,
        gpu_timestamp_expected_submissions: 1,
        gpu_timestamp_sampled_submissions: 1,
        gpu_timestamp_missing_submissions: 0,
        gpu_dispatch_timestamp_expected_submissions: 0,
        gpu_dispatch_timestamp_sampled_submissions: 0,
        gpu_dispatch_timestamp_missing_submissions: 0,
        gpu_dispatch_timestamp_present_stages: 0,
        gpu_dispatch_timestamp_stage_duration_ns: [0; 32],
        gpu_dispatch_timestamp_stage_dispatch_count: [0; 32],
        gpu_dispatch_timestamp_unknown_dispatch_count: 0,
    );
}

fn stages(seen: &mut Seen, rig: &Rig, scene: &Scene, ids: &[usize]) {
    let (timing, call) = timed(rig, scene, Profile::Stages);
    let ran: [bool; 32] = std::array::from_fn(|index| ids.contains(&(index + 1)));
    let durations = timing.gpu_dispatch_timestamp_stage_duration_ns;
    assert_eq!(durations.map(|duration| duration > 0), ran);
    seen.note("gpu_dispatch_timestamp_stage_duration_ns", durations);
    within!(seen, timing; gpu_timestamp_span_ns: timing.gpu_timestamp_pass_ns..call);
    exactly!(seen, timing;
        gpu_timestamp_pass_ns: durations.iter().sum::<u64>(),
        gpu_timestamp_pass_count: ids.len() as u32,
        gpu_timestamp_last_pass_ns: durations[FINE - 1],
        gpu_timestamp_other_pass_ns: durations[CLIPS - 1] + durations[COARSE - 1],
        gpu_dispatch_timestamp_expected_submissions: 1,
        gpu_dispatch_timestamp_sampled_submissions: 1,
        gpu_dispatch_timestamp_missing_submissions: 0,
        gpu_dispatch_timestamp_stale_submissions: 0,
        gpu_dispatch_timestamp_present_stages: ids.iter().map(|id| 1 << (id - 1)).sum::<u32>(),
        gpu_dispatch_timestamp_stage_dispatch_count: ran.map(u32::from),
        gpu_dispatch_timestamp_unknown_duration_ns: 0,
        gpu_dispatch_timestamp_unknown_dispatch_count: 0,
    );
}

/// An older frame's times are still in the buffer, and none of them may be reported.
fn lost_samples(seen: &mut Seen, rig: &Rig, fault: Fault, stale: u32) {
    let scene = filled(&rounded(), Color::BLACK);
    for (profile, by_stage) in [(Profile::Stages, 1), (Profile::On, 0)] {
        rig.renderer.inject(fault);
        exactly!(seen, rig.timing(&scene, DAMAGE, profile);
            sparse_submissions: 1,
            gpu_timestamp_span_ns: 0,
            gpu_timestamp_pass_ns: 0,
            gpu_timestamp_pass_count: 0,
            gpu_timestamp_last_pass_ns: 0,
            gpu_timestamp_expected_submissions: 1,
            gpu_timestamp_sampled_submissions: 0,
            gpu_timestamp_missing_submissions: 1,
            gpu_dispatch_timestamp_expected_submissions: by_stage,
            gpu_dispatch_timestamp_sampled_submissions: 0,
            gpu_dispatch_timestamp_missing_submissions: by_stage,
            gpu_dispatch_timestamp_stale_submissions: by_stage * stale,
            gpu_dispatch_timestamp_stage_duration_ns: [0; 32],
        );
        stages(seen, rig, &scene, &[COARSE, FINE]);
    }
}

fn unnamed_stage(seen: &mut Seen, rig: &Rig) {
    rig.renderer.inject(Fault::UnnamedStage);
    let timing = rig.timing(&filled(&rounded(), Color::BLACK), DAMAGE, Profile::Stages);
    assert!(timing.gpu_timestamp_other_pass_ns > 0);
    exactly!(seen, timing;
        gpu_dispatch_timestamp_present_stages: 1 << (FINE - 1),
        gpu_dispatch_timestamp_unknown_duration_ns: timing.gpu_timestamp_other_pass_ns,
        gpu_dispatch_timestamp_unknown_dispatch_count: 1,
    );
}

/// A filtered layer is a submission before the one that paints the target. Both are timed, and they are one frame.
fn blur(seen: &mut Seen, rig: &Rig) {
    let content = filled(&rect_path(20.0, 20.0, 60.0, 60.0), Color::BLACK);
    let scene = formulas::filtered(&content, Filter::blur(2.0).unwrap());
    let before = rig.renderer.metrics().last_submission_id;
    let frame = rig.submit(&scene, DAMAGE, profiled(Profile::Stages));
    let timing = frame.timing().unwrap();
    exactly!(seen, frame.metrics(); last_submission_id: before + 2);
    exactly!(seen, timing;
        full_attempts: 0,
        sparse_submissions: 1,
        gpu_timestamp_expected_submissions: 2,
        gpu_timestamp_sampled_submissions: 2,
        gpu_dispatch_timestamp_sampled_submissions: 2,
        gpu_timestamp_pass_ns: timing.gpu_dispatch_timestamp_stage_duration_ns.iter().sum::<u64>(),
        gpu_timestamp_other_pass_ns: timing.gpu_timestamp_pass_ns - timing.gpu_timestamp_last_pass_ns,
    );
    // The layer and the target are each shaded once, and a blur has a step for each axis.
    let dispatches = timing.gpu_dispatch_timestamp_stage_dispatch_count;
    assert_eq!([dispatches[FINE - 1], dispatches[BLUR - 1]], [2, 2]);
}

#[test]
fn stages_keep_their_ids_and_names() {
    let name = |id| Stage::from_id(id).map(Stage::name);
    assert_eq!([0, 1, 2, 3, 33].map(name), [None, Some("clips"), Some("coarse"), Some("fine"), None]);
}

#[test]
fn frames_in_flight_each_get_their_own_timing() {
    for backend in BACKENDS {
        let (rig, scene) = (Rig::new(backend), filled(&rounded(), Color::BLACK));
        let is_gpu = backend == Backend::Gpu;
        // Odd frames have a stage more.
        let submit = |index: i32| {
            let mut options = without_waiting();
            options.profile = Profile::Stages;
            let scene = if index % 2 == 1 { &scene } else { &Scene::new() };
            let frame = rig.submit(scene, Some(&[Rect::new(20, 20, 20 + index, 21)]), options);
            assert_eq!((frame.waited(), frame.timing().is_some()), (!is_gpu, !is_gpu));
            frame.submission_id()
        };
        let ids: Vec<_> = (1..=30).map(submit).collect();
        for (index, &id) in (1..).zip(&ids) {
            let timing =
                std::iter::repeat_with(|| rig.renderer.timing(id).unwrap()).flatten().next().unwrap();
            assert!(rig.renderer.poll(id).unwrap());
            assert_eq!(timing.sparse_written_pixels, index);
            // A later frame may be held up by those before it.
            assert!(timing.settle_wait_us == 0 || (is_gpu && index > 1));
            assert_eq!(u64::from(timing.gpu_timestamp_pass_count), u64::from(is_gpu) * (1 + index % 2));
            assert_eq!(rig.renderer.timing(id).unwrap(), Some(timing), "it can be read again");
        }
        let plain = rig.submit(&scene, Some(&[SLIVER]), RenderOptions::default()).submission_id();
        assert_fails(rig.renderer.timing(plain), ErrorKind::InvalidArgument, "profiled");
        assert_fails(rig.renderer.timing(plain + 1), ErrorKind::InvalidArgument, "submission_id");
    }
}

#[test]
fn the_newest_1024_timings_are_kept() {
    let rig = Rig::new(Backend::Cpu);
    let submit = |_| rig.submit(&Scene::new(), Some(&[SLIVER]), profiled(Profile::On)).submission_id();
    let ids: Vec<_> = (0..1025).map(submit).collect();
    assert_fails(rig.renderer.timing(ids[0]), ErrorKind::InvalidArgument, 1024);
    assert!(rig.renderer.timing(ids[1]).unwrap().is_some());
}
