//! Writes profiled frames in the JSON trace event format, which Perfetto opens.

use std::fmt::Write;
use std::ops::Range;

use super::profiles::ProfiledFrame;
use super::report::Phase;

const HOST_TRACK: u32 = 1;
const GPU_TRACK: u32 = 2;

pub(crate) fn to_json<'a>(device_name: &str, frames: impl Iterator<Item = &'a ProfiledFrame>) -> String {
    let name = |kind: &str, track: u32, name: &str| {
        format!(r#"{{"ph":"M","pid":1,"tid":{track},"name":"{kind}","args":{{"name":{}}}}}"#, quoted(name))
    };
    let mut events = vec![
        name("process_name", HOST_TRACK, "Touchup"),
        name("thread_name", HOST_TRACK, "Host"),
        name("thread_name", GPU_TRACK, device_name),
    ];
    // The GPU has a clock of its own, so a submission is shown at the earliest that it can have run.
    let mut gpu_free_ns = 0;
    for frame in frames {
        add_host_events(frame, &mut events);
        for (submitted_ns, passes) in &frame.submissions {
            let start = gpu_free_ns.max(*submitted_ns);
            for pass in passes {
                let name = pass.content.stage.map_or("pass", |stage| stage.name());
                let arguments = format!(r#""frame":{},"dispatches":{}"#, frame.id, pass.content.dispatches);
                gpu_free_ns = start + pass.span.end;
                events.push(slice(GPU_TRACK, name, &(start + pass.span.start..gpu_free_ns), &arguments));
            }
        }
    }
    format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
}

fn add_host_events(frame: &ProfiledFrame, events: &mut Vec<String>) {
    let (Some((_, first)), Some((_, last))) = (frame.phases.first(), frame.phases.last()) else { return };
    let (timing, metrics) = (&frame.timing, &frame.metrics);
    let arguments = format!(
        r#""id":{},"full_attempts":{},"sparse_submissions":{},"sparse_fine_tiles":{},"sparse_written_pixels":{}"#,
        frame.id,
        timing.full_attempts,
        timing.sparse_submissions,
        timing.sparse_fine_tiles,
        timing.sparse_written_pixels
    );
    events.push(slice(HOST_TRACK, "frame", &(first.start..last.end), &arguments));
    for (phase, span) in &frame.phases {
        let name = match phase {
            Phase::DamageSetup => "damage_setup",
            Phase::Submit => "vello_submit",
            Phase::CopySubmit => "copy_submit",
            Phase::SettleWait => "settle_wait",
        };
        events.push(slice(HOST_TRACK, name, span, ""));
    }
    events.push(format!(
        r#"{{"ph":"C","pid":1,"name":"bytes","ts":{},"args":{{"physical_total":{},"derived_cache_gpu":{}}}}}"#,
        micros(last.end),
        metrics.physical_total_bytes,
        metrics.derived_cache_gpu_bytes
    ));
}

fn slice(track: u32, name: &str, span: &Range<u64>, arguments: &str) -> String {
    let (start, duration) = (micros(span.start), micros(span.end - span.start));
    format!(
        r#"{{"ph":"X","pid":1,"tid":{track},"name":"{name}","ts":{start},"dur":{duration},"args":{{{arguments}}}}}"#
    )
}

fn micros(nanoseconds: u64) -> String {
    format!("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000)
}

/// A JSON string.
fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            // Writing to a string cannot fail.
            '"' | '\\' | '\0'..='\x1f' => _ = write!(json, "\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json + "\""
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_end_its_string() {
        assert_eq!(super::quoted("é \"a\\\n"), r#""é \u0022a\u005c\u000a""#);
    }
}
