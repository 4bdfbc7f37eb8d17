//! Stretches of a profiled frame that belong to another phase than the work around them, such as waits.
//!
//! A frame can block deep inside any step, where its report is out of reach. So those places mark their time in a
//! log of the thread's, and the report reads that log at each lap. Outside a profiled frame, a mark reads no clock.

use std::cell::RefCell;
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};

use super::report::Phase;
use super::timeline::Timeline;

/// From this instant on, time goes to this phase, or with `None` to that of the lap.
pub(super) type Switch = (Instant, Option<Phase>);

#[derive(Default)]
struct Log {
    switches: Vec<Switch>,
    current: Option<Phase>,
    has_submitted: bool,
}

impl Log {
    /// Returns the phase that it leaves.
    fn switch_to(&mut self, phase: Option<Phase>) -> Option<Phase> {
        self.switches.push((Instant::now(), phase));
        std::mem::replace(&mut self.current, phase)
    }
}

thread_local! {
    /// `None` unless this thread is in a profiled frame.
    static LOG: RefCell<Option<Log>> = const { RefCell::new(None) };
}

/// The log is gone while the thread exits, when a host's destructors may still render.
fn with_log<T>(work: impl FnOnce(&mut Log) -> T) -> Option<T> {
    LOG.try_with(|log| log.borrow_mut().as_mut().map(work)).ok().flatten()
}

pub(super) fn start_logging() {
    _ = LOG.try_with(|log| log.replace(Some(Log::default())));
}

pub(super) fn stop_logging() {
    _ = LOG.try_with(RefCell::take);
}

pub(super) fn take_switches() -> Vec<Switch> {
    with_log(|log| std::mem::take(&mut log.switches)).unwrap_or_default()
}

/// Books the time until it is dropped to a phase. Interludes may nest.
#[must_use]
pub(crate) struct Interlude {
    /// The interlude that this one interrupts.
    outer: Option<Phase>,
}

impl Interlude {
    pub fn of(phase: Phase) -> Self {
        Self { outer: with_log(|log| log.switch_to(Some(phase))).flatten() }
    }

    /// For a submit to the queue. A software driver holds that up until the work before it is done.
    pub fn of_submit(is_software: bool, timeline: &Timeline) -> Self {
        // Some of a frame's submits have no id, so the timeline alone cannot tell.
        let is_behind =
            |log: &mut Log| std::mem::replace(&mut log.has_submitted, true) || !timeline.is_idle();
        let is_held_up = is_software && with_log(is_behind) == Some(true);
        Self::of(if is_held_up { Phase::SettleWait } else { Phase::Submit })
    }
}

impl Drop for Interlude {
    fn drop(&mut self) {
        with_log(|log| log.switch_to(self.outer));
    }
}

/// Takes a lock, and books the wait if another thread holds it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.try_lock().unwrap_or_else(|| {
        let _waiting = Interlude::of(Phase::OtherWait);
        mutex.lock()
    })
}
