//! `touchup_file_write`.

use std::ffi::{c_char, c_void};

use super::guard::guard;
use super::pointers::{self, borrow_bytes};
use super::status::TouchupStatus;
use crate::base::file::write_file;

/// Saves bytes, such as an encoded scene, as every `_save_` function does: if it fails, a file
/// that was there is left as it was. Symbolic links are followed, and the old file's owner and
/// permissions stay. A device or a pipe is written directly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_file_write(
    file_name: *const c_char,
    data: *const c_void,
    length: usize,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let path = unsafe { pointers::file_name(file_name) }?;
        // SAFETY: the caller keeps the pointer contract.
        let bytes = unsafe { borrow_bytes(data.cast(), length, "data") }?;
        Ok(write_file(&path, bytes)?)
    })
}
