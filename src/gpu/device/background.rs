//! A background thread that calls the driver in steps. Its current step ends before its owner is dropped or the
//! process exits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use parking_lot::RwLock;

/// Each step holds this lock for reading, so the exit handler can wait for all steps by locking it for writing.
static STEPS: RwLock<()> = RwLock::new(());
static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// A running background thread. Dropping this waits for the step under way, and skips the remaining steps.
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
        // A panic in the thread is ignored: whoever needs the unfinished work does it again, and reports any failure.
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Whether `exit` has run Touchup's handler, after which the driver may be torn down. Handlers that the host
/// registered earlier run later, and may still call Touchup.
pub(super) fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::Relaxed)
}

/// Registers an exit handler that stops the background threads. A host may exit without destroying its renderer, and
/// `exit` would tear the driver down under a running compiler. Handlers run newest first, so call this after the
/// driver is loaded: this handler then runs before the driver's.
#[cfg(unix)]
pub(super) fn stop_at_exit() -> crate::Result<()> {
    static PROCESS: once_cell::sync::OnceCell<u32> = once_cell::sync::OnceCell::new();
    extern "C" fn stop() {
        IS_EXITING.store(true, Ordering::Relaxed);
        // A forked child inherits the lock but not the thread that would release it, so the child must not wait. The
        // timeout covers an exit from inside a step.
        if PROCESS.get() == Some(&std::process::id()) {
            drop(STEPS.try_write_for(std::time::Duration::from_secs(30)));
        }
    }
    // SAFETY: the handler touches only statics, and runs earlier if the library is unloaded.
    let register = || match unsafe { libc::atexit(stop) } {
        0 => Ok(std::process::id()),
        _ => Err(crate::base::error::error!(OutOfMemory, "no memory for an exit handler")),
    };
    PROCESS.get_or_try_init(register).map(drop)
}
