//! The one guard that every fallible C function runs inside.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

use super::status::{Failure, Outcome, TouchupStatus, set_last_error};
use super::{logging, releases};

thread_local! {
    /// Guarded calls on this thread's stack: more than one when a callback calls back in.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Runs the body of a C function: stops panics, records the last error, and delivers the log and releases.
///
/// `body` must be a closure written in that function, whose name goes into the message.
pub(crate) fn guard<F: FnOnce() -> Outcome>(body: F) -> TouchupStatus {
    let depth = enter();
    // A panic may leave an object half edited, but never unsafe to use.
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    match outcome.unwrap_or_else(|payload| Err(panicked(&*payload))) {
        Ok(()) => {
            leave(depth);
            TouchupStatus::Ok
        }
        Err(failure) => fail(failure, depth, type_name::<F>()),
    }
}

/// A number that no other running thread has, if this one is inside a guarded call.
pub(super) fn calling_thread() -> Option<usize> {
    DEPTH.with(|depth| (depth.get() > 0).then(|| std::ptr::from_ref(depth).addr()))
}

/// Returns the depth before.
#[inline]
fn enter() -> u32 {
    static HOOK: Once = Once::new();
    // The hook cannot be replaced while a Rust host's thread unwinds.
    if !HOOK.is_completed() && !thread::panicking() {
        HOOK.call_once(silence_own_panics);
    }
    DEPTH.replace(DEPTH.get() + 1)
}

#[inline]
fn leave(depth: u32) {
    releases::deliver();
    if depth == 0 {
        logging::deliver();
    }
    DEPTH.set(depth);
}

#[cold]
fn fail(Failure { status, message }: Failure, depth: u32, closure_name: &str) -> TouchupStatus {
    let function = closure_name.split("::").find(|part| part.starts_with("touchup_"));
    let message = format!("{}: {message}", function.unwrap_or("touchup"));
    log::error!("{message}");
    leave(depth);
    // Set last, so that calls made by the log callback cannot replace this call's message.
    set_last_error(&message);
    status
}

fn panicked(payload: &(dyn Any + Send)) -> Failure {
    let literal = payload.downcast_ref::<&str>().copied();
    let reason = literal.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    Failure {
        status: TouchupStatus::Internal,
        message: format!("internal error: {}", reason.unwrap_or("a panic without a message")),
    }
}

/// Sends Touchup's panics to the log instead of stderr. A Rust host's own go where they went before.
fn silence_own_panics() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if DEPTH.get() > 0 || thread::current().name().is_some_and(|name| name.starts_with("touchup-")) {
            log::error!("{info}");
        } else {
            previous(info);
        }
    }));
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::process::Command;

    use super::*;
    use crate::ffi::touchup_last_error;

    #[test]
    #[ignore = "run in a process of its own by `only_the_hosts_panics_are_printed`"]
    fn panic_in_three_places() {
        assert_eq!(guard(|| panic!("in the guard")), TouchupStatus::Internal);
        // SAFETY: the last error is a C string, and no call fails while it is borrowed.
        let message = unsafe { CStr::from_ptr(touchup_last_error()) };
        assert_eq!(message, c"touchup: internal error: in the guard");
        assert_eq!(guard(|| Ok(())), TouchupStatus::Ok);

        let worker = thread::Builder::new().name("touchup-0".into()).spawn(|| panic!("on a worker"));
        assert!(worker.unwrap().join().is_err());
        assert!(panic::catch_unwind(|| panic!("in the host")).is_err());
    }

    #[test]
    fn only_the_hosts_panics_are_printed() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child.args(["--ignored", "--nocapture", "panic_in_three_places"]).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{printed}");
        assert!(printed.contains("in the host"), "{printed}");
        assert!(!printed.contains("in the guard") && !printed.contains("on a worker"), "{printed}");
    }
}
