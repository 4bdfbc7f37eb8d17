//! A thread that can be waited for until the system no longer counts it.

use std::thread::JoinHandle;

/// The thread returns its id in the kernel.
pub(super) struct Thread(JoinHandle<i64>);

impl Thread {
    pub fn spawn(name: String, work: impl FnOnce() + Send + 'static) -> std::io::Result<Self> {
        let run = || {
            work();
            kernel::own_id()
        };
        std::thread::Builder::new().name(name).spawn(run).map(Self)
    }

    pub fn join(self) {
        drop(self.0.join());
    }

    /// Linux counts a thread among its process's for a moment after it is joined, so this waits for that too.
    pub fn join_until_unlisted(self) {
        if let Ok(id) = self.0.join() {
            kernel::wait_until_unlisted(id);
        }
    }
}

#[cfg(target_os = "linux")]
mod kernel {
    use std::time::{Duration, Instant};

    const PAUSE: Duration = Duration::from_micros(50);
    /// A debugger can keep an ended thread listed for as long as it likes.
    const PATIENCE: Duration = Duration::from_secs(1);

    pub fn own_id() -> i64 {
        // SAFETY: it takes no argument, and cannot fail.
        unsafe { libc::syscall(libc::SYS_gettid) as _ }
    }

    pub fn wait_until_unlisted(id: i64) {
        let entry = std::path::PathBuf::from(format!("/proc/self/task/{id}"));
        let start = Instant::now();
        while entry.exists() && start.elapsed() < PATIENCE {
            std::thread::sleep(PAUSE);
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod kernel {
    pub fn own_id() -> i64 {
        0
    }

    pub fn wait_until_unlisted(_: i64) {}
}
