//! Statuses as errors, and handles that destroy themselves.

use std::ffi::CStr;

use anyhow::{Result, bail};
use touchup::ffi::{TouchupStatus, touchup_last_error};

pub fn check(status: TouchupStatus) -> Result<()> {
    if status != TouchupStatus::Ok {
        // SAFETY: the message is a C string that lasts until this thread's next failure.
        bail!("{}", unsafe { CStr::from_ptr(touchup_last_error()) }.to_string_lossy());
    }
    Ok(())
}

/// What a call writes through its out-pointer.
pub fn output<T: Default>(call: impl FnOnce(&mut T) -> TouchupStatus) -> Result<T> {
    let mut value = T::default();
    check(call(&mut value))?;
    Ok(value)
}

/// What a getter reports about an object.
pub fn report<H, T: Default>(
    getter: unsafe extern "C" fn(H, *mut T, usize) -> TouchupStatus,
    handle: H,
) -> Result<T> {
    // SAFETY: a getter writes at most the size that it is given.
    output(|out| unsafe { getter(handle, out, size_of::<T>()) })
}

pub struct Owned<H: Copy> {
    pub handle: H,
    destroy: extern "C" fn(H) -> TouchupStatus,
}

impl<H: Copy + Default> Owned<H> {
    pub fn new(
        create: impl FnOnce(&mut H) -> TouchupStatus,
        destroy: extern "C" fn(H) -> TouchupStatus,
    ) -> Result<Self> {
        Ok(Self { handle: output(create)?, destroy })
    }
}

impl<H: Copy> Drop for Owned<H> {
    fn drop(&mut self) {
        _ = (self.destroy)(self.handle);
    }
}
