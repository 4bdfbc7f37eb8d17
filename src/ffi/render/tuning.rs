//! `touchup_renderer_*`: routes, memory and profiles.

use std::ffi::c_char;
use std::ptr;
use std::sync::LazyLock;

use super::renderer::TouchupRenderer;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray};
use crate::ffi::support::status::{Outcome, TouchupStatus, terminated};
use crate::ffi::support::values::TOUCHUP_NUL_TERMINATED;
use crate::{OffscreenRenderTiming, Route, RouteMode, Stage};

/// Who decides whether a route is taken.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupRouteMode {
    /// Touchup, for each frame.
    Auto = 0,
    /// It is taken wherever it applies.
    On = 1,
    /// It is never taken.
    Off = 2,
}
choices!(TouchupRouteMode => RouteMode { Auto, On, Off });

/// A C string.
type Name = [u8; 32];

fn pointer_to(name: Option<&'static Name>) -> *const c_char {
    name.map_or(ptr::null(), |name| name.as_ptr().cast())
}

unsafe fn route(name: *const c_char) -> Outcome<Route> {
    // SAFETY: the caller keeps the pointer contract.
    Ok(unsafe { pointers::string(name, TOUCHUP_NUL_TERMINATED, "route_name") }?.parse()?)
}

/// The name of each route, counting from 0, as a static string; NULL after the last. A route is a
/// faster way through one stage of the GPU back end, which never changes a byte.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_route_name(index: u32) -> *const c_char {
    static NAMES: LazyLock<[Name; Route::ALL.len()]> =
        LazyLock::new(|| Route::ALL.map(|route| terminated(route.name())));
    pointer_to(NAMES.get(index as usize))
}

/// The name of a GPU stage, as a static string; NULL if no stage has this id. Ids run from 1 to 32,
/// and TouchupOffscreenRenderTiming has a stage's figures at index `id - 1`.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_stage_name(id: u32) -> *const c_char {
    static NAMES: LazyLock<[Name; Stage::ALL.len()]> =
        LazyLock::new(|| Stage::ALL.map(|stage| terminated(stage.name())));
    pointer_to(Stage::ALL.iter().position(|stage| stage.id() == id).map(|index| &NAMES[index]))
}

/// Sets the TouchupRouteMode of the route with this name, for later frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_set_route(
    renderer: TouchupRenderer,
    route_name: *const c_char,
    mode: u32,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        renderer.set_route(unsafe { route(route_name) }?, TouchupRouteMode::decode(mode, "mode")?);
        Ok(())
    })
}

/// Gives the TouchupRouteMode of the route with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_route(
    renderer: TouchupRenderer,
    route_name: *const c_char,
    out_mode: *mut u32,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let (route, out) = unsafe { (route(route_name)?, Out::new(out_mode, "out_mode")?) };
        out.write(TouchupRouteMode::encode(renderer.route(route)))
    })
}

/// Waits for the frames in flight, and frees all memory but the targets'. Later frames prepare again
/// what they paint.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_renderer_trim(renderer: TouchupRenderer) -> TouchupStatus {
    guard(|| Ok(renderer.get("renderer")?.trim()?))
}

/// Ends the worker threads of every renderer that has no work for them, and waits until they are gone.
/// Each renderer starts new ones when it needs them.
///
/// It is for a host that must have only one thread when it forks. A GPU's driver has threads of its own,
/// which stay.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_threads_stop_idle() -> TouchupStatus {
    guard(|| {
        crate::stop_idle_threads();
        Ok(())
    })
}

/// Collects the timing of one of the newest 1,024 profiled frames, without waiting. While the frame
/// is in flight, `*out_ready` is false and `*out_timing` is left alone. `out_size` is
/// `sizeof *out_timing`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_poll_timing(
    renderer: TouchupRenderer,
    submission_id: u64,
    out_ready: *mut bool,
    out_timing: *mut OffscreenRenderTiming,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        let (ready, out) =
            unsafe { (Out::new(out_ready, "out_ready")?, Out::report(out_timing, out_size, "out_timing")?) };
        let timing = renderer.timing(submission_id)?;
        timing.map_or(Ok(()), |timing| out.write(timing))?;
        ready.write(timing.is_some())
    })
}

/// Lists the bytes of a JSON trace of the newest 1,024 profiled frames, which Perfetto opens. No NUL
/// ends it. It grows when a frame in flight finishes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_encode_trace(
    renderer: TouchupRenderer,
    out_bytes: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_bytes, capacity, out_count, "out_bytes") }?.write(renderer.trace().bytes())
    })
}

/// Writes that trace to a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_save_trace(
    renderer: TouchupRenderer,
    file_name: *const c_char,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| Ok(renderer.get("renderer")?.save_trace(unsafe { pointers::file_name(file_name) }?)?))
}
