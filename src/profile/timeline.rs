//! Which submissions have been made, and which have been seen to complete.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::metrics::FrameMetrics;

/// The locks here are never held during other work, so reading the timeline never waits for a frame.
pub(crate) struct Timeline {
    epoch: Instant,
    state: Mutex<Submissions>,
    /// The limit on each wait inside a call. It is kept here so that, like the ids, it survives the loss of a device.
    pub timeout: Mutex<Option<Duration>>,
}

#[derive(Default)]
struct Submissions {
    pending: VecDeque<Pending>,
    newest: u64,
    submitted_ns: u64,
    completed_ns: Option<u64>,
}

struct Pending {
    id: u64,
    staged_bytes: u64,
    /// False for all but the last part of a frame that was split.
    ends_frame: bool,
}

impl Timeline {
    pub fn new() -> Self {
        Self { epoch: Instant::now(), state: Mutex::default(), timeout: Mutex::default() }
    }

    /// Nanoseconds on the renderer's clock. Never 0, which the reports use for an unknown time.
    pub fn now_ns(&self) -> u64 {
        self.ns_at(Instant::now())
    }

    pub fn ns_at(&self, instant: Instant) -> u64 {
        (instant - self.epoch).as_nanos() as u64 + 1
    }

    /// Notes a submission, and gives it its id.
    pub fn submit(&self, staged_bytes: u64, ends_frame: bool) -> u64 {
        let mut state = self.state.lock();
        let id = state.newest + 1;
        state.newest = id;
        state.submitted_ns = self.now_ns();
        state.completed_ns = None;
        state.pending.push_back(Pending { id, staged_bytes, ends_frame });
        id
    }

    /// Notes that a submission, and so every earlier one, is complete.
    pub fn complete(&self, id: u64) {
        let mut state = self.state.lock();
        while state.pending.pop_front_if(|pending| pending.id <= id).is_some() {}
        if state.pending.is_empty() && state.completed_ns.is_none() {
            state.completed_ns = Some(self.now_ns());
        }
    }

    pub fn newest(&self) -> u64 {
        self.state.lock().newest
    }

    pub fn is_complete(&self, id: u64) -> bool {
        self.state.lock().pending.front().is_none_or(|oldest| oldest.id > id)
    }

    pub fn report(&self, metrics: &mut FrameMetrics) {
        let state = self.state.lock();
        metrics.upload_in_flight_bytes = state.pending.iter().map(|pending| pending.staged_bytes).sum();
        metrics.pending_frame_submissions =
            state.pending.iter().filter(|part| part.ends_frame).count() as u32;
        metrics.last_submission_id = state.newest;
        metrics.submission_timestamp_ns = state.submitted_ns;
        metrics.has_completion_timestamp = state.completed_ns.is_some();
        metrics.completion_timestamp_ns = state.completed_ns.unwrap_or(0);
    }
}
