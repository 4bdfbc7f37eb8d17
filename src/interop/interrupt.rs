//! Lets SIGINT cancel a render, for a host whose own handler only notes the signal, as Python's does.
//!
//! While such a render runs, a handler here counts the signal and then calls the host's.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering};

use libc::{SA_SIGINFO, SIG_DFL, SIG_IGN, SIGINT, sigaction, siginfo_t};
use parking_lot::Mutex;

use crate::base::cancellation::INTERRUPTS;

type PlainHandler = extern "C" fn(c_int);
type InformedHandler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// The host's handler, in a place for each type, so that a signal never finds one of the wrong type.
static HOST_PLAIN: AtomicUsize = AtomicUsize::new(0);
static HOST_INFORMED: AtomicUsize = AtomicUsize::new(0);

/// How many watches there are, and the wrapper that they share.
static WATCHES: Mutex<(usize, Option<Wrapper>)> = Mutex::new((0, None));

extern "C" fn on_plain(signal: c_int) {
    // SAFETY: the host's handler was stored before this one was installed, and has this type.
    unsafe { std::mem::transmute::<usize, PlainHandler>(HOST_PLAIN.load(Ordering::SeqCst))(signal) };
    // Counting last means that the host knows of the signal by the time that the render returns.
    INTERRUPTS.fetch_add(1, Ordering::SeqCst);
}

extern "C" fn on_informed(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let host = HOST_INFORMED.load(Ordering::SeqCst);
    // SAFETY: as in `on_plain`.
    unsafe { std::mem::transmute::<usize, InformedHandler>(host)(signal, info, context) };
    INTERRUPTS.fetch_add(1, Ordering::SeqCst);
}

/// Sets the action for SIGINT if one is given, and returns the action before.
fn exchange(new: Option<&sigaction>) -> sigaction {
    // SAFETY: the struct is plain data, both pointers are valid or null, and each new action has a valid handler.
    unsafe {
        let mut old = std::mem::zeroed();
        sigaction(SIGINT, new.map_or(std::ptr::null(), std::ptr::from_ref), &raw mut old);
        old
    }
}

/// Stands in for the host's handler until it is dropped.
struct Wrapper {
    host: sigaction,
    own_handler: usize,
}

impl Wrapper {
    /// Returns `None` if the host has no handler.
    fn install() -> Option<Self> {
        let host = exchange(None);
        let (place, own_handler) = match host.sa_flags & SA_SIGINFO {
            0 => (&HOST_PLAIN, on_plain as PlainHandler as usize),
            _ => (&HOST_INFORMED, on_informed as InformedHandler as usize),
        };
        if [SIG_DFL, SIG_IGN, own_handler].contains(&host.sa_sigaction) {
            return None;
        }
        place.store(host.sa_sigaction, Ordering::SeqCst);
        let mut own = host;
        own.sa_sigaction = own_handler;
        exchange(Some(&own));
        Some(Self { host, own_handler })
    }
}

impl Drop for Wrapper {
    fn drop(&mut self) {
        let replaced = exchange(Some(&self.host));
        // The host has set another action meanwhile.
        if replaced.sa_sigaction != self.own_handler {
            exchange(Some(&replaced));
        }
    }
}

/// Interrupts are counted while any of these exists.
pub(crate) struct Watch(());

impl Watch {
    pub fn start() -> Self {
        let (count, wrapper) = &mut *WATCHES.lock();
        *count += 1;
        if wrapper.is_none() {
            *wrapper = Wrapper::install();
        }
        Self(())
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let (count, wrapper) = &mut *WATCHES.lock();
        *count -= 1;
        if *count == 0 {
            *wrapper = None;
        }
    }
}
