//! A renderer's threads. They start when first needed, sleep when idle, and end with it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

/// Within a frame, a thread spins this long for another, since waking from sleep takes longer than most waits.
const SPIN: Duration = Duration::from_micros(200);

pub(crate) struct Workers {
    count: usize,
    /// How many batches have begun.
    batches: Arc<AtomicUsize>,
    /// `None` if the system refused a thread, which leaves the work to the caller's.
    started: OnceLock<Option<(ThreadPool, Vec<JoinHandle<()>>)>>,
}

/// Items that threads take in turn.
struct Batch<I, F> {
    items: Mutex<I>,
    work: F,
    is_drained: AtomicBool,
    helpers: AtomicUsize,
}

impl<I: Iterator + Send, F: Sync> Batch<I, F> {
    /// Works until no item is left. Waking a thread takes a while, so each wakes two more.
    fn help<'a, S: Default + Send>(&'a self, scope: &Scope<'a>, scratches: &'a mut [S])
    where
        F: Fn(&mut S, I::Item),
    {
        let Some((kept, others)) = scratches.split_first_mut() else { return };
        let (first, second) = others.split_at_mut(others.len() / 2);
        for half in [second, first] {
            if !half.is_empty() && !self.is_drained.load(Ordering::Relaxed) {
                self.helpers.fetch_add(1, Ordering::Relaxed);
                scope.spawn(move |scope| {
                    self.help(scope, half);
                    self.helpers.fetch_sub(1, Ordering::Relaxed);
                });
            }
        }
        let next = || self.items.lock().next();
        with_own(kept, |scratch| std::iter::from_fn(next).for_each(|item| (self.work)(scratch, item)));
        self.is_drained.store(true, Ordering::Relaxed);
    }
}

fn spin_while(is_waiting: impl Fn() -> bool) {
    let start = Instant::now();
    while is_waiting() && start.elapsed() < SPIN {
        std::hint::spin_loop();
    }
}

/// Moves a scratch to the stack, where it shares no cache line, and where a panic discards it.
fn with_own<S: Default>(kept: &mut S, work: impl FnOnce(&mut S)) {
    let mut scratch = std::mem::take(kept);
    work(&mut scratch);
    *kept = scratch;
}

impl Workers {
    /// 0 means one for each core.
    pub fn new(count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            count: if count == 0 { cores() } else { count },
            batches: Arc::default(),
            started: OnceLock::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Works through the items on up to `threads` threads, the caller's among them. Each has a scratch.
    pub fn for_each<S: Default + Send, I: Iterator + Send>(
        &self,
        threads: usize,
        scratches: &mut Vec<S>,
        items: I,
        work: impl Fn(&mut S, I::Item) + Sync,
    ) {
        let threads = threads.clamp(1, self.count);
        scratches.resize_with(scratches.len().max(threads), S::default);
        let Some(pool) = self.pool_if(threads > 1) else {
            return with_own(&mut scratches[0], |scratch| items.for_each(|item| work(scratch, item)));
        };
        self.batches.fetch_add(1, Ordering::Relaxed);
        let (is_drained, helpers) = Default::default();
        let batch = Batch { items: Mutex::new(items), work, is_drained, helpers };
        pool.in_place_scope(|scope| {
            batch.help(scope, &mut scratches[..threads]);
            spin_while(|| batch.helpers.load(Ordering::Relaxed) > 0);
        });
    }

    /// Wakes threads for a batch that is about to come. They wait for it only briefly.
    pub fn rouse(&self, threads: usize) {
        // A wake takes long to arrive and some time to send, so the caller wakes two, and those the rest.
        let (helpers, seen) =
            (threads.min(self.count).saturating_sub(1), self.batches.load(Ordering::Relaxed));
        let Some(pool) = self.pool_if(helpers > 0) else { return };
        for share in [helpers.div_ceil(2), helpers / 2].into_iter().filter(|&share| share > 0) {
            let batches = Arc::clone(&self.batches);
            let wait = move || spin_while(|| batches.load(Ordering::Relaxed) == seen);
            pool.spawn(move || {
                (1..share).for_each(|_| rayon::spawn(wait.clone()));
                wait();
            });
        }
    }

    /// The threads, if there are several and the work at hand is worth waking them for.
    fn pool_if(&self, is_worthwhile: bool) -> Option<&ThreadPool> {
        if self.count == 1 || !is_worthwhile {
            return None;
        }
        self.started.get_or_init(|| self.start()).as_ref().map(|(pool, _)| pool)
    }

    fn start(&self) -> Option<(ThreadPool, Vec<JoinHandle<()>>)> {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(self.count).spawn_handler(|worker| {
            let named = std::thread::Builder::new().name(format!("touchup-{}", worker.index()));
            threads.push(named.spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.build().inspect_err(|cause| log::warn!("working on one thread: {cause}")).ok()?;
        Some((pool, threads))
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        if let Some((pool, threads)) = self.started.take().flatten() {
            drop(pool);
            // Joined, so that the host may unload the library. Rayon has already passed on any panic.
            threads.into_iter().for_each(|thread| drop(thread.join()));
        }
    }
}
