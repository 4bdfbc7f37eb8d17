//! The one error type.

use std::fmt;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is NaN, out of range or inconsistent.
    InvalidArgument,
    /// An object belongs to another renderer or canvas.
    WrongOwner,
    /// A chunk was removed from its canvas.
    RemovedChunk,
    /// A buffer cannot hold what goes into it.
    BufferTooSmall,
    /// One of the [`limits`](crate::base::limits), or of the device's, was passed.
    LimitExceeded,
    /// A font cannot be read.
    InvalidFont,
    /// Encoded data cannot be read.
    InvalidData,
    /// No device serves the back end that was asked for.
    NoDevice,
    /// The host or the device is out of memory.
    OutOfMemory,
    /// The device stopped working.
    DeviceLost,
    /// A wait ran out of time.
    Timeout,
    /// A file cannot be read or written.
    Io,
    /// A fault in Touchup or its driver.
    Internal,
    /// This build of the library, or this device, cannot do it.
    Unsupported,
    /// A target's window is gone.
    WindowLost,
    /// A render was cancelled.
    Cancelled,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

impl Error {
    /// An error of this kind and message.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into().into() }
    }

    /// The error for a call that needs a cargo feature which is off.
    #[cfg(not(all(feature = "svg", feature = "text")))]
    pub(crate) fn without_feature(name: &str) -> Self {
        Self::new(
            ErrorKind::Unsupported,
            format!("this Touchup was built without the cargo feature `{name}`"),
        )
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] of the named kind with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::base::error::Error::new($crate::base::error::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an error unless the condition holds. An ordering comparison with NaN is false, so range checks reject NaN.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::base::error::error!($kind, $($message)+));
        }
    };
}

pub(crate) use {ensure, error};

/// Allocates `count` copies of `value`, or says that `what` does not fit, where `vec!` would abort.
pub(crate) fn try_vec<T: Clone>(value: T, count: usize, what: &str) -> Result<Vec<T>> {
    let mut values = Vec::new();
    try_reserve(&mut values, count, what)?;
    values.resize(count, value);
    Ok(values)
}

/// Makes room for `more` values, or says that `what` does not fit.
pub(crate) fn try_reserve<T>(values: &mut Vec<T>, more: usize, what: &str) -> Result<()> {
    let bytes = more.saturating_mul(size_of::<T>());
    values.try_reserve(more).map_err(|_| error!(OutOfMemory, "no memory for {what} ({bytes} bytes)"))
}

/// Allocates zeros whose pages cost nothing until they are written, or says that `what` does not fit.
pub(crate) fn try_zeroed(count: usize, what: &str) -> Result<Vec<u32>> {
    bytemuck::try_zeroed_vec(count)
        .map_err(|()| error!(OutOfMemory, "no memory for {what} ({} bytes)", count.saturating_mul(4)))
}
