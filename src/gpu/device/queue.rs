//! The queue, which a host may share.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::profile::interludes::Interlude;
use crate::profile::report::Phase;

/// Keeps the host's other threads off a queue that it shares with Touchup.
///
/// Touchup takes this lock while it holds locks of its own. So a thread that holds this lock must not call Touchup,
/// or the two could deadlock.
pub trait QueueLock: Send + Sync {
    /// Runs `work`, which uses the queue, under the lock.
    fn with_lock(&self, work: &mut dyn FnMut());
}

impl<T: Send> QueueLock for std::sync::Mutex<T> {
    fn with_lock(&self, work: &mut dyn FnMut()) {
        let _guard = self.lock();
        work();
    }
}

pub(crate) struct Queue {
    /// `None` only while the queue is being dropped.
    raw: Option<wgpu::Queue>,
    pub(crate) lock: Option<Arc<dyn QueueLock>>,
}

impl Queue {
    pub(crate) fn new(raw: wgpu::Queue) -> Self {
        Self { raw: Some(raw), lock: None }
    }

    pub(crate) fn submit(
        &self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
    ) -> wgpu::SubmissionIndex {
        locked(self.lock.as_deref(), || (**self).submit(commands))
    }
}

impl Deref for Queue {
    type Target = wgpu::Queue;

    fn deref(&self) -> &wgpu::Queue {
        self.raw.as_ref().expect("it is there until it is dropped")
    }
}

impl Drop for Queue {
    /// Dropping wgpu's queue waits for it to be idle, which needs the host's lock. wgpu panics there if a lost device
    /// has left work undone.
    fn drop(&mut self) {
        let raw = self.raw.take();
        locked(self.lock.as_deref(), || drop(catch_unwind(AssertUnwindSafe(|| drop(raw)))));
    }
}

fn locked<T>(lock: Option<&dyn QueueLock>, work: impl FnOnce() -> T) -> T {
    let Some(lock) = lock else { return work() };
    let mut work = Some(work);
    let mut result = None;
    let mut waiting = Some(Interlude::of(Phase::OtherWait));
    lock.with_lock(&mut || {
        drop(waiting.take());
        result = work.take().map(|work| work());
    });
    result.expect("a queue's lock runs its work once")
}
