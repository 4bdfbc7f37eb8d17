//! Writes profiled frames in the JSON trace event format, which Perfetto opens.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::profiles::ProfiledFrame;
use super::report::Phase;

/// The first thread's track. Further threads get those after the GPU's.
const HOST_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

pub(crate) fn to_json<'a>(device_name: &str, frames: impl Iterator<Item = &'a ProfiledFrame>) -> String {
    let mut events = vec![
        label("process_name", HOST_TRACK, "Touchup"),
        label("thread_name", HOST_TRACK, "Host"),
        label("thread_name", GPU_TRACK, device_name),
    ];
    let frames: Vec<_> = frames.collect();
    // Spans on one track must nest, and frames on different threads overlap.
    let mut tracks = HashMap::new();
    for frame in &frames {
        let earlier_threads = tracks.len() as u32;
        let track = *tracks.entry(frame.thread).or_insert_with(|| add_track(earlier_threads, &mut events));
        add_host_events(frame, track, &mut events);
    }
    add_gpu_events(&frames, &mut events);
    format!("{}\n", json!({ "displayTimeUnit": "ns", "traceEvents": events }))
}

fn add_track(earlier_threads: u32, events: &mut Vec<Value>) -> u32 {
    if earlier_threads == 0 {
        return HOST_TRACK;
    }
    let track = GPU_TRACK + earlier_threads;
    events.push(label("thread_name", track, &format!("Host {}", earlier_threads + 1)));
    track
}

/// The GPU has a clock of its own, so a submission is shown at the earliest time at which it could have run.
fn add_gpu_events(frames: &[&ProfiledFrame], events: &mut Vec<Value>) {
    let mut submissions = Vec::new();
    for frame in frames {
        submissions
            .extend(frame.submissions.iter().map(|(submitted_ns, passes)| (*submitted_ns, frame.id, passes)));
    }
    // Frames are kept in the order in which their calls returned, which between threads is not the queue's.
    submissions.sort_by_key(|&(submitted_ns, ..)| submitted_ns);
    let mut gpu_free_ns = 0;
    for (submitted_ns, frame_id, passes) in submissions {
        let start = gpu_free_ns.max(submitted_ns);
        for pass in passes {
            let name = pass.content.stage.map_or("pass", |stage| stage.name());
            let arguments = json!({ "frame": frame_id, "dispatches": pass.content.dispatches });
            gpu_free_ns = start + pass.span.end;
            events.push(slice(GPU_TRACK, name, start + pass.span.start..gpu_free_ns, arguments));
        }
    }
}

fn add_host_events(frame: &ProfiledFrame, track: u32, events: &mut Vec<Value>) {
    let (Some((_, first)), Some((_, last))) = (frame.phases.first(), frame.phases.last()) else { return };
    let arguments = json!({
        "id": frame.id,
        "full_attempts": frame.timing.full_attempts,
        "sparse_submissions": frame.timing.sparse_submissions,
        "sparse_fine_tiles": frame.timing.sparse_fine_tiles,
        "sparse_written_pixels": frame.timing.sparse_written_pixels,
        "intermediate_pixels": frame.metrics.intermediate_pixels,
    });
    events.push(slice(track, "frame", first.start..last.end, arguments));
    for (phase, span) in &frame.phases {
        let name = match phase {
            Phase::DamageSetup => "damage_setup",
            Phase::Submit => "vello_submit",
            Phase::CopySubmit => "copy_submit",
            Phase::SettleWait => "settle_wait",
            Phase::HostCopy => "host_copy",
            Phase::OtherWait => "other_wait",
            Phase::Counting => "counting",
        };
        events.push(slice(track, name, span.clone(), json!({})));
    }
    let bytes = json!({
        "physical_total": frame.metrics.physical_total_bytes,
        "derived_cache_gpu": frame.metrics.derived_cache_gpu_bytes,
    });
    events.push(json!({ "ph": "C", "pid": 1, "name": "bytes", "ts": micros(last.end), "args": bytes }));
}

/// An event that names the process or a track.
fn label(kind: &str, track: u32, name: &str) -> Value {
    json!({ "ph": "M", "pid": 1, "tid": track, "name": kind, "args": { "name": name } })
}

/// An event that takes a span of nanoseconds on a track.
fn slice(track: u32, name: &str, span: Range<u64>, arguments: Value) -> Value {
    json!({
        "ph": "X",
        "pid": 1,
        "tid": track,
        "name": name,
        "ts": micros(span.start),
        "dur": micros(span.end - span.start),
        "args": arguments,
    })
}

fn micros(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1000.0
}
