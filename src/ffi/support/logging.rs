//! The log callback. Messages are queued where they arise, often under a lock or on a worker
//! thread, and handed over once the host's call is about to return.

use std::ffi::{CString, c_char, c_void};
use std::mem;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use log::{Level, LevelFilter};
use parking_lot::Mutex;

use super::choice::{Choice, choices};
use super::guard::guard;
use super::status::{TouchupStatus, refuse};
use crate::Svg;

/// How much a log message matters.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupLogLevel {
    /// Something failed. Every call that fails logs its message at this level.
    Error = 1,
    /// Something is likely to surprise.
    Warning = 2,
    /// Rare events, such as the choice of a device.
    Info = 3,
    /// Details for finding a fault.
    Debug = 4,
}
choices!(TouchupLogLevel => Level { Error, Warning = Warn, Info, Debug });

/// Receives a TouchupLogLevel and a UTF-8 message that lasts until it returns.
///
/// It runs on a thread of the host, as a call into Touchup returns, with no lock held, so it may
/// call Touchup. It may run on several threads at once. It must not throw or longjmp.
pub type TouchupLogCallback =
    Option<unsafe extern "C" fn(level: u32, message: *const c_char, user_data: *mut c_void)>;

/// Bounds the queue for a host that makes no calls while workers log.
const MAX_QUEUED: usize = 4096;

/// An SVG's warnings come through the log, whatever the host wants of it.
const LEAST_FILTER: LevelFilter = LevelFilter::Warn;

struct Queue {
    callback: TouchupLogCallback,
    user_data: usize,
    filter: LevelFilter,
    messages: Vec<(Level, String)>,
    dropped: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    callback: None,
    user_data: 0,
    filter: LevelFilter::Off,
    messages: Vec::new(),
    dropped: 0,
});
/// Spares calls the lock when nothing is queued.
static PENDING: AtomicBool = AtomicBool::new(false);

struct QueueLogger;

impl log::Log for QueueLogger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.level() <= QUEUE.lock().filter
    }

    fn log(&self, record: &log::Record<'_>) {
        if Svg::take_log_record(record) || !self.enabled(record.metadata()) {
            return;
        }
        let message = record.args().to_string();
        let mut queue = QUEUE.lock();
        if queue.messages.len() < MAX_QUEUED {
            queue.messages.push((record.level(), message));
        } else {
            queue.dropped += 1;
        }
        PENDING.store(true, Ordering::Relaxed);
    }

    fn flush(&self) {}
}

/// Takes the process's log, unless a Rust host has. Says whether Touchup has it.
pub(crate) fn install() -> bool {
    static INSTALLED: OnceLock<bool> = OnceLock::new();
    *INSTALLED
        .get_or_init(|| log::set_logger(&QueueLogger).map(|()| log::set_max_level(LEAST_FILTER)).is_ok())
}

/// Hands the queued messages to the callback. Those that it causes wait for the next call, so a
/// callback whose own calls fail cannot loop.
#[inline]
pub(crate) fn deliver() {
    if PENDING.load(Ordering::Relaxed) {
        deliver_pending();
    }
}

#[cold]
fn deliver_pending() {
    let (mut messages, dropped) = {
        let mut queue = QUEUE.lock();
        PENDING.store(false, Ordering::Relaxed);
        (mem::take(&mut queue.messages), mem::take(&mut queue.dropped))
    };
    if dropped > 0 {
        messages.push((Level::Warn, format!("{dropped} log messages were dropped")));
    }
    for (level, message) in messages {
        // Read for each message, since the callback may replace itself.
        let Queue { callback: Some(callback), user_data, .. } = *QUEUE.lock() else { return };
        let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
        let user_data = std::ptr::with_exposed_provenance_mut(user_data);
        // SAFETY: the host registered this callback with this `user_data`, and `message` outlives the call.
        unsafe { callback(TouchupLogLevel::encode(level), message.as_ptr(), user_data) };
    }
}

/// Sends the whole process's log, from errors down to `max_level` (a TouchupLogLevel), to `callback`.
///
/// NULL turns the log off, as it is at first: Touchup never prints. A call that is returning on
/// another thread at this moment may still give one message to the previous callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_log_set_callback(
    callback: TouchupLogCallback,
    max_level: u32,
    user_data: *mut c_void,
) -> TouchupStatus {
    guard(|| {
        let filter = match callback {
            Some(_) => TouchupLogLevel::decode(max_level, "max_level")?.to_level_filter(),
            None => LevelFilter::Off,
        };
        if !install() {
            refuse!(InvalidArgument, "callback cannot be set: this Rust program's own logger takes the log");
        }
        let user_data = user_data.expose_provenance();
        let mut queue = QUEUE.lock();
        *queue = Queue { callback, user_data, filter, messages: Vec::new(), dropped: 0 };
        log::set_max_level(filter.max(LEAST_FILTER));
        Ok(())
    })
}
