//! Frames that two threads render at once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::*;

/// Far longer than two busy threads take to meet.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) fn check(seen: &mut Seen, backend: Backend) {
    let renderer = own_renderer(backend, 0);
    within!(seen, contend(&renderer); other_wait_us: 1..);
    each_thread_has_a_track_whose_spans_nest(&renderer.trace());
}

/// Renders on two threads until this one has had to wait for the other. Returns that frame's timing.
fn contend(renderer: &Renderer) -> OffscreenRenderTiming {
    let render_anew = |target: &Target| {
        let (scene, mut frame) = (dots(200, Rect::new(0, 0, 32, 32)), Frame::default());
        renderer.submit(&scene, target, None, Color::WHITE, profiled(Profile::On), &mut frame).unwrap();
        *frame.timing().unwrap()
    };
    let [own, other] = [(); 2].map(|()| renderer.target(&TargetOptions::new(32, 32)).unwrap());
    let (is_over, start) = (AtomicBool::new(false), Instant::now());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            render_anew(&other);
            while !is_over.load(Ordering::Relaxed) && start.elapsed() < PATIENCE {
                render_anew(&other);
            }
        });
        let mut timing = render_anew(&own);
        while timing.other_wait_us == 0 && start.elapsed() < PATIENCE {
            timing = render_anew(&own);
        }
        is_over.store(true, Ordering::Relaxed);
        timing
    })
}

fn each_thread_has_a_track_whose_spans_nest(trace: &str) {
    let trace: Value = serde_json::from_str(trace).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let track = |event: &Value| event["tid"].as_u64().unwrap();
    let with_frames: BTreeSet<_> =
        events.iter().filter(|event| event["name"] == "frame").map(track).collect();
    let named: BTreeSet<_> =
        events.iter().filter(|event| event["name"] == "thread_name").map(track).collect();
    assert_eq!(with_frames.len(), 2);
    assert!(with_frames.is_subset(&named));

    let nanoseconds = |value: &Value| (value.as_f64().unwrap() * 1000.0).round() as u64;
    for number in named {
        let slices = events.iter().filter(|event| event["ph"] == "X" && track(event) == number);
        let mut spans: Vec<_> =
            slices.map(|event| (nanoseconds(&event["ts"]), nanoseconds(&event["dur"]))).collect();
        spans.sort_by_key(|&(start, length)| (start, std::cmp::Reverse(length)));
        // The ends of the spans that hold the next one's start.
        let mut ends: Vec<u64> = Vec::new();
        for (start, length) in spans {
            ends.retain(|&end| end > start);
            assert!(ends.iter().all(|&end| start + length <= end), "on track {number}, at {start} ns");
            ends.push(start + length);
        }
    }
}
