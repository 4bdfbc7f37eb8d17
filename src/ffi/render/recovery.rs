//! Limits, timeouts, cancelling and recovery: `docs/errors.md`.

use std::ffi::c_char;

use super::renderer::{TouchupBackend, TouchupRenderer, timeout};
use super::vulkan::{TouchupVulkanDevice, read_device};
use crate::base::limits;
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out};
use crate::ffi::support::status::{TouchupStatus, refuse};
use crate::ffi::support::values::TOUCHUP_NUL_TERMINATED;

/// Moves the renderer to a new device or to the CPU: after TOUCHUP_STATUS_DEVICE_LOST or
/// TOUCHUP_STATUS_OUT_OF_MEMORY, or at any other time. `backend` is a TouchupBackend, and `vulkan` a host's
/// device or NULL. The renderer's other options stay as they were.
///
/// Every handle stays valid. All targets but host memory lose their pixels, which a canvas's next render
/// paints again. An exported target must be exported again, and a Vulkan image updated in whole. Once this
/// has returned, and so have the calls that ran beside it, Touchup holds nothing of the old device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_recover(
    renderer: TouchupRenderer,
    backend: u32,
    vulkan: *const TouchupVulkanDevice,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        let backend = TouchupBackend::decode(backend, "backend")?;
        // SAFETY: the caller keeps the pointer contract.
        Ok(renderer.recover(backend, unsafe { read_device(vulkan, "vulkan") }?)?)
    })
}

/// Loses the renderer's device, so that a host can test its recovery. It does nothing on the CPU.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_renderer_lose_device(renderer: TouchupRenderer) -> TouchupStatus {
    guard(|| renderer.get("renderer").map(|renderer| renderer.lose_device()))
}

/// Sets how long each wait for the GPU inside a render, a read or any other call may take, before that call
/// gives TOUCHUP_STATUS_TIMEOUT. At first it is TOUCHUP_WAIT_FOREVER. `touchup_renderer_wait` has its own.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_renderer_set_timeout(renderer: TouchupRenderer, timeout_ns: u64) -> TouchupStatus {
    guard(|| renderer.get("renderer").map(|renderer| renderer.set_timeout(timeout(timeout_ns))))
}

/// Stops the renderer's renders that are under way on other threads. They soon give TOUCHUP_STATUS_CANCELLED,
/// and leave their damage pending. This never waits, and does not affect a render that starts later.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_renderer_cancel(renderer: TouchupRenderer) -> TouchupStatus {
    guard(|| renderer.get("renderer").map(|renderer| renderer.cancel()))
}

/// The name of each limit on what Touchup accepts, counting from 0, as a static string; NULL after the last.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_limit_name(index: u32) -> *const c_char {
    limits::BY_NAME.get(index as usize).map_or(std::ptr::null(), |(name, _)| name.as_ptr())
}

/// Reads the limit with this name, such as "target_size": the most that is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_limit_get(limit_name: *const c_char, out_value: *mut f64) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (name, out) = unsafe {
            (
                pointers::string(limit_name, TOUCHUP_NUL_TERMINATED, "limit_name")?,
                Out::new(out_value, "out_value")?,
            )
        };
        match limits::BY_NAME.iter().find(|(known, _)| known.to_bytes() == name.as_bytes()) {
            Some(&(_, value)) => out.write(value),
            None => refuse!(InvalidArgument, "limit_name is {name:?}; it must come from touchup_limit_name"),
        }
    })
}
