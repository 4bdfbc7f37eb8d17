//! A renderer's threads. They start when first needed, sleep when idle, and end with it.

use std::sync::OnceLock;
use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) struct Workers {
    count: usize,
    /// `None` if the system refused a thread, which leaves the work to the caller's.
    started: OnceLock<Option<(ThreadPool, Vec<JoinHandle<()>>)>>,
}

impl Workers {
    /// 0 means one for each core.
    pub fn new(count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { count: if count == 0 { cores() } else { count }, started: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The threads, if there are several and the work at hand is worth waking them for.
    pub fn pool_if(&self, is_worthwhile: bool) -> Option<&ThreadPool> {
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
