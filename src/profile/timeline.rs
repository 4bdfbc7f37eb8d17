//! Which submissions have been made, which have been seen to complete, and which frames they make up.

use std::collections::VecDeque;
use std::sync::Arc;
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
    /// How many [`OpenFrame`]s there are.
    open_frames: u32,
    frame: NewestFrame,
}

struct Pending {
    id: u64,
    staged_bytes: u64,
    /// Whether a frame is pending for as long as this is. Only a frame's last submission has this.
    ends_frame: bool,
}

/// Submissions that belong to no frame, such as an image's update, leave this alone.
#[derive(Default)]
struct NewestFrame {
    id: u64,
    submitted_ns: u64,
    completed_ns: Option<u64>,
    is_open: bool,
}

/// A frame whose painting is submitted, and whose pixels may still have to be copied to its target. It is pending
/// until this is dropped, and then until the submission `id` is complete.
pub(crate) struct OpenFrame {
    timeline: Arc<Timeline>,
    /// The frame's last submission so far.
    pub id: u64,
    submitted_ns: u64,
}

impl Submissions {
    fn is_complete(&self, id: u64) -> bool {
        self.pending.front().is_none_or(|oldest| oldest.id > id)
    }

    fn set_ends_frame(&mut self, id: u64, ends_frame: bool) {
        if let Some(pending) = self.pending.iter_mut().rfind(|pending| pending.id == id) {
            pending.ends_frame = ends_frame;
        }
    }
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
        if ends_frame {
            state.frame = NewestFrame { id, submitted_ns: self.now_ns(), ..NewestFrame::default() };
        }
        state.pending.push_back(Pending { id, staged_bytes, ends_frame });
        id
    }

    /// Keeps the frame that was just submitted pending, whether or not its last submission `id` completes.
    pub fn open_frame(self: &Arc<Self>, id: u64) -> OpenFrame {
        let mut state = self.state.lock();
        state.open_frames += 1;
        state.set_ends_frame(id, false);
        if state.frame.id == id {
            state.frame.is_open = true;
            state.frame.completed_ns = None;
        }
        OpenFrame { timeline: Arc::clone(self), id, submitted_ns: state.frame.submitted_ns }
    }

    /// Notes that a submission, and so every earlier one, is complete.
    pub fn complete(&self, id: u64) {
        let mut state = self.state.lock();
        while state.pending.pop_front_if(|pending| pending.id <= id).is_some() {}
        self.note_completion(&mut state);
    }

    fn note_completion(&self, state: &mut Submissions) {
        let NewestFrame { id, is_open, .. } = state.frame;
        if id > 0 && !is_open && state.is_complete(id) {
            state.frame.completed_ns.get_or_insert_with(|| self.now_ns());
        }
    }

    pub fn newest(&self) -> u64 {
        self.state.lock().newest
    }

    pub fn is_complete(&self, id: u64) -> bool {
        self.state.lock().is_complete(id)
    }

    pub fn is_idle(&self) -> bool {
        self.state.lock().pending.is_empty()
    }

    pub fn report(&self, metrics: &mut FrameMetrics) {
        let state = self.state.lock();
        metrics.upload_in_flight_bytes = state.pending.iter().map(|pending| pending.staged_bytes).sum();
        let closed_frames = state.pending.iter().filter(|pending| pending.ends_frame).count() as u32;
        metrics.pending_frame_submissions = state.open_frames + closed_frames;
        metrics.last_submission_id = state.frame.id;
        metrics.submission_timestamp_ns = state.frame.submitted_ns;
        metrics.has_completion_timestamp = state.frame.completed_ns.is_some();
        metrics.completion_timestamp_ns = state.frame.completed_ns.unwrap_or(0);
    }
}

impl Drop for OpenFrame {
    fn drop(&mut self) {
        let Self { id, submitted_ns, .. } = *self;
        let mut state = self.timeline.state.lock();
        state.open_frames -= 1;
        state.set_ends_frame(id, true);
        if id >= state.frame.id {
            state.frame = NewestFrame { id, submitted_ns, ..NewestFrame::default() };
            self.timeline.note_completion(&mut state);
        }
    }
}
