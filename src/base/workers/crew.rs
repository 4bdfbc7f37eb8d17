//! Threads that join in a caller's work if they get there in time.
//!
//! Waking a thread can take longer than a whole frame. General pools make the caller wait for each thread that it
//! asked for, and allocate for each job. Here the caller waits only for threads that have begun:
//!
//! 1. The caller publishes a task and opens some seats. A seat is the right to run the task once.
//! 2. It wakes one thread, which wakes others, and starts on the work itself.
//! 3. Each thread that finds an open seat takes it and runs the task.
//! 4. When the caller runs out of work, it closes the remaining seats and waits for those that were taken.
//!
//! The task borrows from the caller's stack, so step 4 must happen even after a panic.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::thread::Thread;

/// Within a frame, a thread spins this long for more work or for another thread, before it sleeps.
const SPIN: Duration = Duration::from_micros(400);

type Task<'a> = &'a (dyn Fn() + Sync);

pub(super) struct Crew {
    shared: Arc<Shared>,
    /// How many threads it starts.
    size: usize,
    /// Held by the caller whose task is published. Any other caller meanwhile works alone.
    caller: Mutex<()>,
}

#[derive(Default)]
struct Shared {
    /// Points to a [`Task`] while any seat is open or taken.
    task: AtomicPtr<()>,
    open_seats: AtomicUsize,
    finished: AtomicUsize,
    /// How many threads the frame wants awake.
    wanted: AtomicUsize,
    /// Counts calls of [`Crew::rouse`]. Each keeps the threads awake for another [`SPIN`].
    calls: AtomicUsize,
    state: Mutex<Roster>,
    woken: Condvar,
    done: Condvar,
}

#[derive(Default)]
struct Roster {
    threads: Vec<Thread>,
    /// True from the start of the threads until they have all ended.
    is_started: bool,
    /// The number of threads that are awake or being woken.
    awake: usize,
    /// Wake-ups that have been sent, and that no thread has received yet.
    alarms: usize,
    /// How many more wake-ups the last [`Crew::rouse`] may cause. Without this limit, threads that are slow to wake
    /// could wake each other for ever if no frame followed to call [`Crew::rest`].
    wakes_left: usize,
    panic: Option<Box<dyn Any + Send>>,
    is_closing: bool,
}

impl Crew {
    /// Its threads start when it is first roused.
    pub fn new(size: usize) -> Self {
        Self { shared: Arc::default(), size, caller: Mutex::default() }
    }

    /// Starts the threads, or fewer if the system refuses some.
    fn start(&self, state: &mut Roster) {
        let spawn = |index| {
            let shared = self.shared.clone();
            Thread::spawn(format!("touchup-{index}"), move || shared.serve())
                .inspect_err(|cause| log::warn!("a thread is missing: {cause}"))
                .ok()
        };
        state.threads = (0..self.size).map_while(spawn).collect();
        state.is_started = true;
    }

    /// Ends the threads, unless they have a task. The next [`Self::rouse`] starts new ones.
    pub fn stop_if_idle(&self) {
        if let Some(_caller) = self.caller.try_lock() {
            self.stop(Thread::join_until_unlisted);
        }
    }

    fn stop(&self, join: fn(Thread)) {
        self.rest();
        let mut state = self.shared.state.lock();
        let threads = std::mem::take(&mut state.threads);
        state.is_closing = true;
        // Until they have ended, a caller must not start others, which would see `is_closing` too.
        state.is_started = true;
        self.shared.woken.notify_all();
        MutexGuard::unlocked(&mut state, || threads.into_iter().for_each(join));
        *state = Roster::default();
    }

    /// Runs `own` on this thread, while up to `helpers` threads each run `task`. It may be that none does, so `own`
    /// must be able to finish all the work.
    pub fn share(&self, helpers: usize, task: Task, own: impl FnOnce()) {
        let Some(_caller) = self.caller.try_lock() else { return own() };
        let shared = &*self.shared;
        shared.finished.store(0, Relaxed);
        shared.task.store((&raw const task).cast_mut().cast(), Relaxed);
        shared.open_seats.store(helpers, Release);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            self.rouse(helpers);
            own();
        }));
        let taken = helpers - shared.open_seats.swap(0, AcqRel);
        let is_working = || shared.finished.load(Acquire) < taken;
        let start = Instant::now();
        while is_working() && start.elapsed() < SPIN {
            std::hint::spin_loop();
        }
        let mut state = super::lock_eagerly(&shared.state);
        shared.done.wait_while(&mut state, |_| is_working());
        if let Some(panic) = state.panic.take().or(outcome.err()) {
            resume_unwind(panic);
        }
    }

    pub fn rouse(&self, helpers: usize) {
        self.shared.calls.fetch_add(1, Relaxed);
        let mut state = super::lock_eagerly(&self.shared.state);
        if !state.is_started {
            self.start(&mut state);
        }
        self.shared.wanted.fetch_max(helpers.min(state.threads.len()), Relaxed);
        state.wakes_left = state.threads.len();
        // Sending a wake-up takes time too, so the caller wakes one thread, which wakes the others.
        self.shared.wake(state, 1);
    }

    pub fn rest(&self) {
        self.shared.wanted.store(0, Relaxed);
    }
}

impl Shared {
    /// Wakes at most `most` threads, and no more than are wanted.
    fn wake(&self, mut state: MutexGuard<Roster>, most: usize) {
        let count = self.wanted.load(Relaxed).saturating_sub(state.awake).min(most).min(state.wakes_left);
        state.wakes_left -= count;
        (state.awake, state.alarms) = (state.awake + count, state.alarms + count);
        drop(state);
        for _ in 0..count {
            self.woken.notify_one();
        }
    }

    fn serve(&self) {
        let mut state = self.state.lock();
        loop {
            self.woken.wait_while(&mut state, |state| state.alarms == 0 && !state.is_closing);
            if state.alarms == 0 {
                return;
            }
            state.alarms -= 1;
            loop {
                self.wake(state, 3);
                self.work_until_idle();
                state = super::lock_eagerly(&self.state);
                // Check for seats once more before sleeping: a caller that counted this thread as awake has woken no
                // other.
                if self.open_seats.load(Relaxed) == 0 {
                    break;
                }
            }
            state.awake -= 1;
        }
    }

    fn work_until_idle(&self) {
        let mut since = Instant::now();
        let mut seen = self.calls.load(Relaxed);
        loop {
            if self.open_seats.fetch_update(Acquire, Relaxed, |seats| seats.checked_sub(1)).is_ok() {
                self.take_seat();
                since = Instant::now();
            } else if std::mem::replace(&mut seen, self.calls.load(Relaxed)) != seen {
                since = Instant::now();
            } else if self.wanted.load(Relaxed) == 0 || since.elapsed() > SPIN {
                return;
            }
            std::hint::spin_loop();
        }
    }

    fn take_seat(&self) {
        // SAFETY: `share` stored the pointer before it opened the seat that this thread took, and it returns
        // only once `finished` counts every seat taken. So the task outlives this call.
        let task = unsafe { *self.task.load(Relaxed).cast::<Task>() };
        let outcome = catch_unwind(AssertUnwindSafe(task));
        let mut state = super::lock_eagerly(&self.state);
        state.panic = state.panic.take().or(outcome.err());
        self.finished.fetch_add(1, Release);
        drop(state);
        self.done.notify_one();
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        // Joined, so that the host may unload the library.
        self.stop(Thread::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_that_share_one_core_do_not_wake_each_other_for_ever() {
        // The test's thread acts as both workers: each wakes only after the other has gone back to sleep.
        let threads = (0..2).map(|_| Thread::spawn(String::new(), || ()).unwrap()).collect();
        let crew = Crew::new(2);
        let shared = &crew.shared;
        *shared.state.lock() = Roster { threads, is_started: true, ..Roster::default() };
        crew.rouse(2);
        let run_once = |_: &u32| {
            let mut state = shared.state.lock();
            let Some(left) = state.alarms.checked_sub(1) else { return false };
            state.alarms = left;
            shared.wake(state, 3);
            shared.state.lock().awake -= 1;
            true
        };
        assert_eq!((0..100).take_while(run_once).count(), 2);
    }
}
