//! Counts the forks between this process and the one that loaded the library.
//!
//! A child has none of its parent's threads, Touchup's or a driver's, and would wait for them for ever.

use std::sync::atomic::{AtomicU32, Ordering};

static FORKS: AtomicU32 = AtomicU32::new(0);

pub(crate) fn count() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

/// Call before anything is made that a child must not use.
pub(crate) fn watch() {
    #[cfg(unix)]
    {
        extern "C" fn in_child() {
            FORKS.fetch_add(1, Ordering::Relaxed);
        }
        static WATCHED: once_cell::sync::OnceCell<()> = once_cell::sync::OnceCell::new();
        // SAFETY: the handler only adds to an atomic, and the C library forgets it when this one is unloaded.
        let register = || match unsafe { libc::pthread_atfork(None, None, Some(in_child)) } {
            0 => Ok(()),
            code => Err(std::io::Error::from_raw_os_error(code)),
        };
        // After a failure, the next object tries again.
        if let Err(cause) = WATCHED.get_or_try_init(register) {
            log::warn!("forks cannot be detected: {cause}");
        }
    }
}
