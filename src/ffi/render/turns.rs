//! The semaphores by which Touchup and OpenGL take turns at an exported target.

use super::target::TouchupTarget;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::Out;
use crate::ffi::support::status::TouchupStatus;

/// What `touchup_target_export_semaphores` reports: opaque file descriptors for GL_EXT_semaphore_fd. The
/// host imports each or closes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupExportedSemaphores {
    /// `touchup_target_hand_over` signals this one, and OpenGL waits for it.
    pub ready_fd: i32,
    /// OpenGL signals this one, and `touchup_target_take_back` waits for it.
    pub done_fd: i32,
}

/// Opens new file descriptors for the two semaphores of an exported target. It gives UNSUPPORTED if
/// the driver cannot. `out_size` is `sizeof *out_semaphores`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_export_semaphores(
    target: TouchupTarget,
    out_semaphores: *mut TouchupExportedSemaphores,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_semaphores, out_size, "out_semaphores") }?;
        let crate::ExportedSemaphores { ready_fd, done_fd } = target.export_semaphores()?;
        out.write(TouchupExportedSemaphores { ready_fd, done_fd })
    })
}

/// Passes an exported target to OpenGL, in GL_LAYOUT_GENERAL_EXT: signals `ready` once the frames so
/// far are complete. It does not wait. Renders into the target are refused until it is taken back.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_target_hand_over(target: TouchupTarget) -> TouchupStatus {
    guard(|| Ok(target.get("target")?.target.hand_over()?))
}

/// Has the GPU wait for `done` before any later frame. OpenGL must have waited for `ready`, signalled
/// `done` with GL_LAYOUT_GENERAL_EXT, and flushed. It does not wait.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_target_take_back(target: TouchupTarget) -> TouchupStatus {
    guard(|| Ok(target.get("target")?.target.take_back()?))
}
