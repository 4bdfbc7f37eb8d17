//! What keeps a host's loop from stalling: pipelines that are ready, and frames that can be polled.

use super::renderer::TouchupRenderer;
use crate::ffi::support::choice::choices;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::Out;
use crate::ffi::support::status::TouchupStatus;
use crate::{PipelineBuild, PipelineInfo};

/// When the GPU's pipelines are built. The two that every frame needs are always built at creation.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPipelineBuild {
    /// In the background; but on demand with one thread, or on a software driver.
    Auto = 0,
    /// All at creation, so that no frame waits for one.
    Ahead = 1,
    /// On a thread that starts after the first frame. A frame that needs one sooner waits for it.
    Background = 2,
    /// By the first frame that needs each.
    OnDemand = 3,
}
choices!(TouchupPipelineBuild => PipelineBuild { Auto, Ahead, Background, OnDemand });

/// What `touchup_renderer_get_pipeline_info` reports: all zeros on the CPU.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupPipelineInfo {
    /// The pipelines that are not built yet.
    pub missing: u32,
    /// How often a frame has had to build a pipeline, or wait for one.
    pub stalls: u32,
    /// What was read from the cache's folder, and passed its check.
    pub cached_bytes: u64,
}

/// Reports how far the pipelines are. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_pipeline_info(
    renderer: TouchupRenderer,
    out_info: *mut TouchupPipelineInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let PipelineInfo { missing, stalls, cached_bytes } = renderer.get("renderer")?.pipeline_info();
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_info, out_size, "out_info") }?;
        out.write(TouchupPipelineInfo { missing, stalls, cached_bytes })
    })
}

/// Creates a file descriptor that polls readable once the frame with this submission id has finished,
/// or the device is lost. The host closes it, at any time, and need not read it. Unix only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_create_completion_fd(
    renderer: TouchupRenderer,
    submission_id: u64,
    out_fd: *mut i32,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_fd, "out_fd") }?;
        #[cfg(unix)]
        return out.write(std::os::fd::IntoRawFd::into_raw_fd(renderer.completion_fd(submission_id)?));
        #[cfg(not(unix))]
        {
            let _ = (renderer, submission_id, out);
            crate::ffi::support::status::refuse!(Unsupported, "out_fd needs Unix; use touchup_renderer_poll")
        }
    })
}
