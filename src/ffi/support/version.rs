//! The version, and which headers this library can serve.

use std::ffi::c_char;

use super::status::{Outcome, refuse};

/// Changes when the ABI breaks, as the number in the SONAME does.
pub const TOUCHUP_VERSION_MAJOR: u32 = 0;
/// Changes when the ABI gains something.
pub const TOUCHUP_VERSION_MINOR: u32 = 1;
/// Changes with fixes that leave the ABI as it is.
pub const TOUCHUP_VERSION_PATCH: u32 = 0;
/// This header's version as one number, for `touchup_renderer_create`.
pub const TOUCHUP_VERSION: u32 =
    (TOUCHUP_VERSION_MAJOR << 20) | (TOUCHUP_VERSION_MINOR << 10) | TOUCHUP_VERSION_PATCH;

/// The library serves headers of its own major version, up to its own minor version.
pub(crate) fn check(version: u32) -> Outcome {
    let major = version >> 20;
    let minor = (version >> 10) & 0x3ff;
    let patch = version & 0x3ff;
    let predates_every_release = (major, minor) == (0, 0);
    if major != TOUCHUP_VERSION_MAJOR || minor > TOUCHUP_VERSION_MINOR || predates_every_release {
        refuse!(
            VersionMismatch,
            "version is {major}.{minor}.{patch}, which this library ({}) cannot serve; pass TOUCHUP_VERSION, \
             and run with a library at least as new as the header",
            crate::VERSION
        );
    }
    Ok(())
}

/// The version of the library that is running, packed like TOUCHUP_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_version() -> u32 {
    TOUCHUP_VERSION
}

/// The version of the library that is running, as "major.minor.patch". A static string.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_version_string() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
