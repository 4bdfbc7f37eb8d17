//! A thread that works in the driver, and is out of it before its owner or the process ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use parking_lot::RwLock;

/// Read during each step.
static STEPS: RwLock<()> = RwLock::new(());
static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// Dropping it waits for the step under way, and skips the rest.
pub(crate) struct Background {
    is_cancelled: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    /// Calls `step` until it returns false.
    pub fn start(name: &str, mut step: impl FnMut() -> bool + Send + 'static) -> Self {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_cancelled);
        let run = move || {
            loop {
                let _in_step = STEPS.read();
                if flag.load(Ordering::Relaxed) || is_exiting() || !step() {
                    break;
                }
            }
        };
        let thread =
            std::thread::Builder::new().name(name.into()).stack_size(crate::gpu::COMPILER_STACK).spawn(run);
        Self {
            is_cancelled,
            thread: thread.inspect_err(|cause| log::warn!("no thread {name}: {cause}")).ok(),
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        // Whoever needs what a panic left undone does it again, and reports it.
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Whether `exit` has come as far as the driver. A host's older handlers still run after that.
pub(super) fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::Relaxed)
}

/// A host may exit without destroying its renderer, and `exit` tears the driver down under a running compiler.
/// Handlers run newest first, so once the driver is loaded this one comes before the driver's.
#[cfg(unix)]
pub(super) fn stop_at_exit() {
    static PROCESS: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    extern "C" fn stop() {
        IS_EXITING.store(true, Ordering::Relaxed);
        // A forked child has the lock but not the thread. The limit is for an exit from inside a step.
        if PROCESS.get() == Some(&std::process::id()) {
            drop(STEPS.try_write_for(std::time::Duration::from_secs(30)));
        }
    }
    PROCESS.get_or_init(|| {
        // SAFETY: the handler touches only statics, and runs earlier if the library is unloaded.
        unsafe { libc::atexit(stop) };
        std::process::id()
    });
}
