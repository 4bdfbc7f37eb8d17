//! Tells a render that it should stop.
//!
//! Requests are counted, and a render stops once a count differs from what it was when the render began. So there is no
//! flag to clear, and a request never affects a later render. Work that sees a request may skip anything, because every
//! later check sees it too.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::error::{Result, ensure};

/// How many times `interop::interrupt` has seen SIGINT.
pub(crate) static INTERRUPTS: AtomicU64 = AtomicU64::new(0);

/// One renderer's requests to cancel. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct Cancellation {
    requests: Arc<AtomicU64>,
    /// The counts when the render began. That of interrupts is `None` if they do not stop it.
    requests_before: u64,
    interrupts_before: Option<u64>,
}

impl Cancellation {
    pub fn request(&self) {
        self.requests.fetch_add(1, Ordering::Relaxed);
    }

    /// For a render that begins now.
    pub fn starting_now(&self, is_interruptible: bool) -> Self {
        Self {
            requests: Arc::clone(&self.requests),
            requests_before: self.requests.load(Ordering::Relaxed),
            interrupts_before: is_interruptible.then(|| INTERRUPTS.load(Ordering::Relaxed)),
        }
    }

    #[inline]
    fn is_cancelled(&self) -> bool {
        self.requests.load(Ordering::Relaxed) != self.requests_before
    }

    #[inline]
    pub fn is_requested(&self) -> bool {
        self.is_cancelled()
            || self.interrupts_before.is_some_and(|before| INTERRUPTS.load(Ordering::Relaxed) != before)
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        let cause = || if self.is_cancelled() { "cancelled" } else { "interrupted by SIGINT" };
        ensure!(!self.is_requested(), Cancelled, "the render was {}; its damage is still pending", cause());
        Ok(())
    }
}
