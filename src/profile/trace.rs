//! Writes profiled frames in the JSON trace event format, which Perfetto opens.

use std::ops::Range;

use serde_json::{Value, json};

use super::profiles::ProfiledFrame;
use super::report::Phase;

const HOST_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

pub(crate) fn to_json<'a>(device_name: &str, frames: impl Iterator<Item = &'a ProfiledFrame>) -> String {
    let mut events = vec![
        label("process_name", HOST_TRACK, "Touchup"),
        label("thread_name", HOST_TRACK, "Host"),
        label("thread_name", GPU_TRACK, device_name),
    ];
    // The GPU has a clock of its own, so a submission is shown at the earliest time at which it could have run.
    let mut gpu_free_ns = 0;
    for frame in frames {
        add_host_events(frame, &mut events);
        for (submitted_ns, passes) in &frame.submissions {
            let start = gpu_free_ns.max(*submitted_ns);
            for pass in passes {
                let name = pass.content.stage.map_or("pass", |stage| stage.name());
                let arguments = json!({ "frame": frame.id, "dispatches": pass.content.dispatches });
                gpu_free_ns = start + pass.span.end;
                events.push(slice(GPU_TRACK, name, start + pass.span.start..gpu_free_ns, arguments));
            }
        }
    }
    format!("{}\n", json!({ "displayTimeUnit": "ns", "traceEvents": events }))
}

fn add_host_events(frame: &ProfiledFrame, events: &mut Vec<Value>) {
    let (Some((_, first)), Some((_, last))) = (frame.phases.first(), frame.phases.last()) else { return };
    let arguments = json!({
        "id": frame.id,
        "full_attempts": frame.timing.full_attempts,
        "sparse_submissions": frame.timing.sparse_submissions,
        "sparse_fine_tiles": frame.timing.sparse_fine_tiles,
        "sparse_written_pixels": frame.timing.sparse_written_pixels,
    });
    events.push(slice(HOST_TRACK, "frame", first.start..last.end, arguments));
    for (phase, span) in &frame.phases {
        let name = match phase {
            Phase::DamageSetup => "damage_setup",
            Phase::Submit => "vello_submit",
            Phase::CopySubmit => "copy_submit",
            Phase::SettleWait => "settle_wait",
        };
        events.push(slice(HOST_TRACK, name, span.clone(), json!({})));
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
