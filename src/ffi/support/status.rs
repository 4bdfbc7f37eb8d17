//! Statuses, and each thread's last error.

use std::cell::Cell;
use std::ffi::{CStr, c_char};

use crate::{Error, ErrorKind};

/// What a call came to. After any status but OK, `touchup_last_error` says why.
///
/// The numbers never change; later versions may add more.
#[repr(u32)]
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupStatus {
    /// The call did its work.
    Ok = 0,
    /// A value is NaN, out of range, of no known enum, or makes no sense in this call.
    InvalidArgument = 1,
    /// A pointer that is needed is NULL.
    NullPointer = 2,
    /// A handle that is needed is null.
    NullHandle = 3,
    /// A handle's object has been destroyed, or never existed.
    StaleHandle = 4,
    /// A handle belongs to another kind of object.
    WrongKind = 5,
    /// A handle belongs to another renderer or canvas.
    WrongOwner = 6,
    /// A buffer has no room for the result.
    BufferTooSmall = 7,
    /// A size or count is beyond what Touchup or the device can take.
    LimitExceeded = 8,
    /// The data is not a font that Touchup can read.
    InvalidFont = 9,
    /// Text, path data or an encoded scene is malformed.
    InvalidData = 10,
    /// The program was built for a version that this library cannot serve.
    VersionMismatch = 11,
    /// The back end that was asked for has no device.
    NoDevice = 12,
    /// Host or device memory ran out.
    OutOfMemory = 13,
    /// The GPU was reset or removed.
    DeviceLost = 14,
    /// A wait ran out of time.
    Timeout = 15,
    /// A file could not be read or written.
    Io = 16,
    /// A bug in Touchup. Please report the message.
    Internal = 17,
    /// This build of the library, or this device, cannot do it.
    Unsupported = 18,
    /// A target's window is gone.
    WindowLost = 19,
    /// A render was cancelled. Its damage is still pending.
    Cancelled = 20,
}

/// Indexed by status.
const NAMES: [&CStr; TouchupStatus::Cancelled as usize + 1] = [
    c"TOUCHUP_STATUS_OK",
    c"TOUCHUP_STATUS_INVALID_ARGUMENT",
    c"TOUCHUP_STATUS_NULL_POINTER",
    c"TOUCHUP_STATUS_NULL_HANDLE",
    c"TOUCHUP_STATUS_STALE_HANDLE",
    c"TOUCHUP_STATUS_WRONG_KIND",
    c"TOUCHUP_STATUS_WRONG_OWNER",
    c"TOUCHUP_STATUS_BUFFER_TOO_SMALL",
    c"TOUCHUP_STATUS_LIMIT_EXCEEDED",
    c"TOUCHUP_STATUS_INVALID_FONT",
    c"TOUCHUP_STATUS_INVALID_DATA",
    c"TOUCHUP_STATUS_VERSION_MISMATCH",
    c"TOUCHUP_STATUS_NO_DEVICE",
    c"TOUCHUP_STATUS_OUT_OF_MEMORY",
    c"TOUCHUP_STATUS_DEVICE_LOST",
    c"TOUCHUP_STATUS_TIMEOUT",
    c"TOUCHUP_STATUS_IO",
    c"TOUCHUP_STATUS_INTERNAL",
    c"TOUCHUP_STATUS_UNSUPPORTED",
    c"TOUCHUP_STATUS_WINDOW_LOST",
    c"TOUCHUP_STATUS_CANCELLED",
];

/// A status other than OK, with its reason.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) status: TouchupStatus,
    pub(crate) message: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Returns from the enclosing function with a status and a formatted message.
macro_rules! refuse {
    ($status:ident, $($message:tt)*) => {
        return Err($crate::ffi::support::status::Failure {
            status: $crate::ffi::TouchupStatus::$status,
            message: format!($($message)*),
        })
    };
}
pub(crate) use refuse;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidArgument => TouchupStatus::InvalidArgument,
            ErrorKind::Cancelled => TouchupStatus::Cancelled,
            ErrorKind::WrongOwner => TouchupStatus::WrongOwner,
            ErrorKind::RemovedChunk => TouchupStatus::StaleHandle,
            ErrorKind::BufferTooSmall => TouchupStatus::BufferTooSmall,
            ErrorKind::LimitExceeded => TouchupStatus::LimitExceeded,
            ErrorKind::InvalidFont => TouchupStatus::InvalidFont,
            ErrorKind::InvalidData => TouchupStatus::InvalidData,
            ErrorKind::NoDevice => TouchupStatus::NoDevice,
            ErrorKind::OutOfMemory => TouchupStatus::OutOfMemory,
            ErrorKind::DeviceLost => TouchupStatus::DeviceLost,
            ErrorKind::Timeout => TouchupStatus::Timeout,
            ErrorKind::Io => TouchupStatus::Io,
            ErrorKind::Internal => TouchupStatus::Internal,
            ErrorKind::Unsupported => TouchupStatus::Unsupported,
            ErrorKind::WindowLost => TouchupStatus::WindowLost,
        };
        Self { status, message: error.to_string() }
    }
}

const LAST_ERROR_BYTES: usize = 1024;

thread_local! {
    // Without a destructor, so it still works in a host's exit handlers.
    static LAST_ERROR: Cell<[u8; LAST_ERROR_BYTES]> = const { Cell::new([0; LAST_ERROR_BYTES]) };
}

pub(crate) fn set_last_error(message: &str) {
    LAST_ERROR.set(terminated(message));
}

/// As much of `text` as fits in a C string of `N` bytes, cut between characters.
pub(crate) fn terminated<const N: usize>(text: &str) -> [u8; N] {
    let length = text.floor_char_boundary(N - 1);
    let mut bytes = [0; N];
    bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    bytes
}

/// The message of the last call that failed on this thread, in UTF-8, or "" if none has.
///
/// It names the function and the argument. Touchup owns the string, which lasts until the thread
/// ends or another of its calls fails. Calls that succeed leave it alone.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_last_error() -> *const c_char {
    LAST_ERROR.with(|message| message.as_ptr().cast_const().cast())
}

/// The name of a TouchupStatus, such as "TOUCHUP_STATUS_OK", or "unknown status". A static string.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_status_name(status: u32) -> *const c_char {
    NAMES.get(status as usize).unwrap_or(&c"unknown status").as_ptr()
}

#[cfg(test)]
mod tests {
    use super::terminated;

    #[test]
    fn a_long_message_is_cut_between_characters() {
        assert_eq!(&terminated::<5>("abcé"), b"abc\0\0");
        assert_eq!(&terminated::<6>("abcé"), "abcé\0".as_bytes());
    }
}
