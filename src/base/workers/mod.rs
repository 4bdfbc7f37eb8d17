//! A renderer's threads. They start when first needed, sleep between frames, and end with the renderer.
//!
//! This file shares the items of a loop among threads. `crew.rs` owns the threads, and wakes and parks them.
//! `thread.rs` is one of them. `idle.rs` ends those of every renderer, for a host that is about to fork.

mod crew;
mod idle;
mod thread;

use std::sync::{Arc, OnceLock};

use parking_lot::{Mutex, MutexGuard};

use self::crew::Crew;
pub use self::idle::stop_idle_threads;

pub(crate) struct Workers {
    count: usize,
    crew: OnceLock<Arc<Crew>>,
}

impl Workers {
    /// `count` includes the caller's thread. 0 means one thread for each core.
    pub fn new(count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { count: if count == 0 { cores() } else { count }, crew: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs `work` on each item, on up to `threads` threads including the caller's. Each thread gets one of
    /// `scratches` as its working memory.
    pub fn for_each<S: Default + Send, I: Iterator + Send>(
        &self,
        threads: usize,
        scratches: &mut Vec<S>,
        items: I,
        work: impl Fn(&mut S, I::Item) + Sync,
    ) {
        self.for_each_beside(|| (), threads, scratches, items, work);
    }

    /// As [`Self::for_each`], but the caller first runs `own_work` while the other threads start on the items.
    pub fn for_each_beside<S: Default + Send, I: Iterator + Send>(
        &self,
        own_work: impl FnOnce(),
        threads: usize,
        scratches: &mut Vec<S>,
        items: I,
        work: impl Fn(&mut S, I::Item) + Sync,
    ) {
        let threads = threads.clamp(1, self.count);
        scratches.resize_with(scratches.len().max(threads), S::default);
        let Some(crew) = self.crew_for(threads) else {
            own_work();
            return with_own(&mut scratches[0], |scratch| items.for_each(|item| work(scratch, item)));
        };
        let items = Mutex::new(items.fuse());
        let scratches = Mutex::new(scratches.iter_mut());
        let take_part = || {
            let next = || lock_eagerly(&items).next();
            let Some(first) = next() else { return };
            let kept = lock_eagerly(&scratches).next().expect("there is one for each thread");
            let items = std::iter::once(first).chain(std::iter::from_fn(next));
            with_own(kept, |scratch| items.for_each(|item| work(scratch, item)));
        };
        crew.share(threads - 1, &take_part, || {
            own_work();
            take_part();
        });
    }

    /// Wakes threads for work that is about to come. They wait for it only briefly.
    pub fn rouse(&self, threads: usize) {
        let threads = threads.min(self.count);
        if let Some(crew) = self.crew_for(threads) {
            crew.rouse(threads - 1);
        }
    }

    /// Lets the threads sleep at once, because the frame has no more work for them.
    pub fn rest(&self) {
        if let Some(crew) = self.crew.get() {
            crew.rest();
        }
    }

    fn crew_for(&self, threads: usize) -> Option<&Crew> {
        (threads.min(self.count) > 1)
            .then(|| &**self.crew.get_or_init(|| idle::listed(Crew::new(self.count - 1))))
    }
}

/// Spins for a lock before blocking. These locks are held for nanoseconds, while a thread that blocks loses
/// microseconds.
fn lock_eagerly<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    let attempt = |_| {
        mutex.try_lock().or_else(|| {
            std::hint::spin_loop();
            None
        })
    };
    (0..500).find_map(attempt).unwrap_or_else(|| mutex.lock())
}

/// Runs `work` with the scratch moved to this thread's stack. There it shares no cache line with other threads'
/// scratches, and a panic discards it.
fn with_own<S: Default>(kept: &mut S, work: impl FnOnce(&mut S)) {
    let mut scratch = std::mem::take(kept);
    work(&mut scratch);
    *kept = scratch;
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn callers_on_several_threads_each_get_every_item_done_once() {
        let workers = Workers::new(4);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    for count in 0..300u64 {
                        let mut sums = Vec::<u64>::new();
                        workers.for_each(4, &mut sums, 1..=count, |sum, item| *sum += item);
                        assert_eq!(sums.iter().sum::<u64>(), count * (count + 1) / 2);
                        (count % 3 == 0).then(|| workers.rest());
                    }
                });
            }
        });
    }

    #[test]
    fn threads_that_are_stopped_at_any_time_lose_no_item_and_all_start_again() {
        let workers = Workers::new(3);
        workers.rouse(3);
        let crew = workers.crew.get().unwrap();
        std::thread::scope(|scope| {
            let stopper = scope.spawn(|| (0..200).for_each(|_| crew.stop_if_idle()));
            while !stopper.is_finished() {
                let mut sums = Vec::<u64>::new();
                workers.rouse(3);
                workers.for_each(3, &mut sums, 1..=100, |sum, item| *sum += item);
                assert_eq!(sums.iter().sum::<u64>(), 5050);
            }
        });
        crew.stop_if_idle();
        let all_there = Barrier::new(3);
        workers.for_each(3, &mut Vec::new(), 0..3, |(): &mut (), _| _ = all_there.wait());
    }

    #[test]
    fn every_thread_wakes_and_a_panic_reaches_the_caller() {
        let workers = Workers::new(5);
        let all_there = Barrier::new(5);
        for failing in 0..5 {
            let work = |(): &mut (), item| {
                all_there.wait();
                assert_ne!(item, failing);
            };
            assert!(
                catch_unwind(AssertUnwindSafe(|| workers.for_each(5, &mut Vec::new(), 0..5, work))).is_err()
            );
            workers.rest();
        }
    }
}
