//! Tells a host that a buffer is free. That becomes known under locks, so the callback waits until the host's call is
//! about to return, and may then call Touchup itself.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

/// Says that Touchup no longer reads a buffer. It is called once for each call that lent the buffer
/// and succeeded, as a call of the host's returns, on that call's thread. It may call Touchup.
pub type TouchupReleaseCallback = Option<unsafe extern "C" fn(user_data: *mut c_void)>;

pub(crate) struct Release {
    pub callback: TouchupReleaseCallback,
    /// An address.
    pub user_data: usize,
}

/// Each with the thread that it is due on.
static DUE: Mutex<Vec<(usize, Release)>> = Mutex::new(Vec::new());

/// Spares calls the lock when nothing is due.
static COUNT: AtomicUsize = AtomicUsize::new(0);

impl Release {
    pub fn when_call_returns(self) {
        let Some(thread) = super::guard::calling_thread() else { return self.call() };
        DUE.lock().push((thread, self));
        COUNT.fetch_add(1, Ordering::Relaxed);
    }

    fn call(self) {
        if let Some(callback) = self.callback {
            // SAFETY: the host gave this callback with this `user_data`.
            unsafe { callback(std::ptr::with_exposed_provenance_mut(self.user_data)) };
        }
    }
}

#[inline]
pub(super) fn deliver() {
    if COUNT.load(Ordering::Relaxed) > 0 {
        deliver_due();
    }
}

#[cold]
fn deliver_due() {
    let thread = super::guard::calling_thread();
    let own: Vec<_> = DUE.lock().extract_if(.., |due| Some(due.0) == thread).collect();
    COUNT.fetch_sub(own.len(), Ordering::Relaxed);
    for (_, release) in own {
        release.call();
    }
}
