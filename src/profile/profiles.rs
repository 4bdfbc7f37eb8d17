//! The newest profiled frames, kept so that their timing can be collected later, and traced.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::metrics::{FrameMetrics, OffscreenRenderTiming};
use super::report::Phase;
use crate::gpu::{Sample, TimedPass};

/// How many profiled frames are kept.
pub(crate) const MAX_FRAMES: usize = 1024;

/// Times are on the renderer's clock.
pub(crate) struct ProfiledFrame {
    pub id: u64,
    /// The thread that rendered it, from [`thread_number`].
    pub thread: u64,
    pub timing: OffscreenRenderTiming,
    pub metrics: FrameMetrics,
    pub phases: Vec<(Phase, Range<u64>)>,
    /// The timestamps that have not been read yet.
    pub samples: Vec<Sample>,
    /// For each timed submission, the time at which it reached the queue, and its passes.
    pub submissions: Vec<(u64, Vec<TimedPass>)>,
}

/// Tells the calling thread from all others. Unlike `std::thread::current`, it works while the thread exits.
pub(crate) fn thread_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    thread_local! {
        static NUMBER: u64 = NEXT.fetch_add(1, Ordering::Relaxed);
    }
    NUMBER.with(|number| *number)
}

#[derive(Default)]
pub(crate) struct Profiles {
    /// Oldest first.
    frames: VecDeque<ProfiledFrame>,
    /// How many of the newest frames may have samples left.
    unread: usize,
}

impl Profiles {
    pub fn push(&mut self, frame: ProfiledFrame) {
        self.collect();
        if self.frames.len() == MAX_FRAMES {
            self.frames.pop_front();
        }
        self.frames.push_back(frame);
        self.unread = self.frames.len().min(self.unread + 1);
    }

    /// Reads the timestamps that have arrived.
    pub fn collect(&mut self) {
        self.collect_if(Sample::is_ready);
    }

    /// Reads the timestamps that have arrived, and counts the others as missing.
    pub fn stop_waiting(&mut self) {
        self.collect_if(|_| true);
    }

    fn collect_if(&mut self, is_due: impl Fn(&Sample) -> bool) {
        let first = self.frames.len() - self.unread;
        for frame in self.frames.range_mut(first..) {
            for sample in frame.samples.extract_if(.., |sample| is_due(sample)) {
                frame.submissions.push((sample.submitted_ns, sample.collect(&mut frame.timing)));
            }
        }
        self.unread -= self.frames.range(first..).take_while(|frame| frame.samples.is_empty()).count();
    }

    pub fn find(&self, id: u64) -> Option<&ProfiledFrame> {
        self.frames.iter().rev().find(|frame| frame.id == id)
    }

    pub fn frames(&self) -> impl Iterator<Item = &ProfiledFrame> {
        self.frames.iter()
    }
}
