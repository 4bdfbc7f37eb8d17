//! `touchup_frame_*`, and the options that both kinds of render take.

use std::cell::Cell;
use std::sync::Arc;

use parking_lot::Mutex;

use super::dmabuf::{TouchupDmabuf, optional_fd};
use super::vulkan::{TouchupVulkanAccess, read_access};
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupPixels, TouchupRect};
use crate::{Frame, FrameMetrics, OffscreenRenderTiming, Profile, RenderOptions};

/// The report of a render. Create one and pass it to each render, which overwrites it and reuses
/// its memory. It works with any renderer.
///
/// Ownership: the host's, until `touchup_frame_destroy`.
///
/// Threads: any, but a getter waits for a render that is filling the frame. Give each rendering
/// thread its own.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupFrame {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

pub(crate) type SharedFrame = Arc<Mutex<Frame>>;

thread_local! {
    /// Takes the reports that the host does not want, so that such renders allocate nothing either.
    static UNWANTED: Cell<Option<Frame>> = const { Cell::new(None) };
}

impl TouchupFrame {
    /// Lends `render` this frame, or a spare one for the null handle.
    pub(crate) fn fill(self, render: impl FnOnce(&mut Frame) -> Outcome) -> Outcome {
        if let Some(frame) = self.get_optional("frame")? {
            return render(&mut frame.lock());
        }
        // The spare is gone while the thread exits, when a host's destructors may still render.
        let mut spare = UNWANTED.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let outcome = render(&mut spare);
        let _ = UNWANTED.try_with(|unwanted| unwanted.set(Some(spare)));
        outcome
    }
}

/// What a render measures about itself.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupProfile {
    /// Nothing, at no cost.
    Off = 0,
    /// A TouchupOffscreenRenderTiming: host phases, counters, and the time of the GPU's passes.
    On = 1,
    /// That, with the time of each stage.
    Stages = 2,
}
choices!(TouchupProfile => Profile { Off, On, Stages });

/// Start from TOUCHUP_RENDER_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupRenderOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// If 0, the call may return with the frame in flight: see `touchup_renderer_poll`. Default: 1.
    pub wait: u32,
    /// If not 0, every pixel is repainted, whatever the damage. Default: 0.
    pub full: u32,
    /// A TouchupProfile. For a frame left in flight, see `touchup_renderer_poll_timing`. Default: off.
    pub profile: u32,
    /// If not 0, what changed is tinted, for debugging. The target's next frame repaints those pixels
    /// too. Default: 0.
    pub highlight: u32,
    /// The memory of a host-memory target, and only of that kind; such a render always waits.
    /// Default: NULL.
    pub pixels: TouchupPixels,
    /// For a host that renders several buffers through one host-memory target: how many frames ago
    /// `pixels` was painted. 1 is the previous frame, and 0 is unknown. Each frame that has damage counts.
    /// Default: -1, for a target with one buffer.
    pub age: i32,
    /// The most rectangles in the frame's damage, and in its changes. More are merged, and the pixels
    /// between them are painted too. Default: 0, no limit.
    pub max_rects: u32,
    /// The image of a Vulkan target, and only of those kinds. Default: NULL.
    pub vulkan: *const TouchupVulkanAccess,
    /// If not 0, SIGINT cancels the render on Unix, after it has gone to the host's handler. That handler is
    /// wrapped for the length of the call. Without one, this does nothing. Default: 0.
    pub interruptible: u64,
    /// The buffer of a dma-buf target, and only of that kind. The render leaves a fence on it.
    /// Default: the null handle.
    pub dmabuf: TouchupDmabuf,
    /// A sync_file to wait for before `dmabuf` is written. It stays the host's, which may close it once the
    /// call has returned. Default: -1, for the buffer's implicit fences.
    pub wait_fd: i32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupRenderOptions, "TOUCHUP_RENDER_OPTIONS_INIT", {
    wait: 1,
    full: 0,
    profile: TouchupProfile::Off as u32,
    highlight: 0,
    pixels: TouchupPixels::default(),
    age: -1,
    max_rects: 0,
    vulkan: std::ptr::null(),
    interruptible: 0,
    dmabuf: TouchupDmabuf::default(),
    wait_fd: -1,
    reserved: 0,
}, telltales: [age, wait, pixels]);

pub(crate) unsafe fn render_options<'a>(options: *const TouchupRenderOptions) -> Outcome<RenderOptions<'a>> {
    // SAFETY: the caller keeps the pointer contract.
    let TouchupRenderOptions {
        size: _,
        wait,
        full,
        profile,
        highlight,
        pixels,
        age,
        max_rects,
        vulkan,
        interruptible,
        dmabuf,
        wait_fd,
        reserved,
    } = unsafe { read_options(options) }?;
    pointers::check_reserved(reserved, "options")?;
    let dmabuf = dmabuf.get_optional("options.dmabuf")?;
    if age < -1 {
        refuse!(InvalidArgument, "options.age is {age}; it must be 0 or more, or -1 for none");
    }
    let has_pixels = !pixels.data.is_null() || pixels.length > 0;
    Ok(RenderOptions {
        wait: wait != 0,
        full: full != 0,
        profile: TouchupProfile::decode(profile, "options.profile")?,
        highlight: highlight != 0,
        age: age.try_into().ok(),
        max_rects: max_rects as usize,
        texture: None,
        // A host that zeroes the struct, and sets only what it uses, means no descriptor by 0.
        wait_fd: optional_fd(wait_fd).filter(|&fd| fd != 0 || dmabuf.is_some()),
        dmabuf,
        interruptible: interruptible != 0,
        // SAFETY: the contract covers the pointers inside a struct too.
        pixels: has_pixels.then(|| unsafe { pointers::pixels(pixels, "options.pixels") }).transpose()?,
        // SAFETY: the same.
        vulkan: (!vulkan.is_null()).then(|| unsafe { read_access(vulkan, "options.vulkan") }).transpose()?,
    })
}

/// What `touchup_frame_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupFrameInfo {
    /// For `touchup_renderer_poll` and `touchup_renderer_wait`.
    pub submission_id: u64,
    /// How many rectangles `touchup_frame_get_damage` lists.
    pub damage_count: usize,
    /// Their area.
    pub damage_pixels: u64,
    /// 1 if the whole target was repainted.
    pub full: u32,
    /// 1 if the call returned only once the frame was complete, as it may even when asked not to wait.
    pub waited: u32,
    /// 1 if `touchup_frame_get_timing` has a report.
    pub profiled: u32,
    /// 1 if a window was given a new image. It is not if nothing changed, or if it takes no frame now,
    /// as when it is hidden. The damage then stays pending.
    pub presented: u32,
}

/// Creates a frame that reports zeros until a render fills it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_frame_create(out_frame: *mut TouchupFrame) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { Out::new(out_frame, "out_frame") }?.write(TouchupFrame::register(Arc::default())))
}

/// Destroys the report. The render that it describes is not affected.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_frame_destroy(frame: TouchupFrame) -> TouchupStatus {
    guard(|| frame.release("frame").map(drop))
}

/// Reports the submission id and the size of the damage. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_frame_get_info(
    frame: TouchupFrame,
    out_info: *mut TouchupFrameInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let frame = frame.get("frame")?;
        let frame = frame.lock();
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(TouchupFrameInfo {
            submission_id: frame.submission_id(),
            damage_count: frame.damage().len(),
            damage_pixels: frame.damage().iter().map(|rect| rect.area()).sum(),
            full: frame.is_full().into(),
            waited: frame.waited().into(),
            profiled: frame.timing().is_some().into(),
            presented: frame.presented().into(),
        })
    })
}

/// Lists the pixels that the render wrote, as rectangles that do not overlap, in the buffer's
/// coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_frame_get_damage(
    frame: TouchupFrame,
    out_rects: *mut TouchupRect,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let frame = frame.get("frame")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_rects, capacity, out_count, "out_rects") }?;
        out.write(frame.lock().damage().iter().copied().map(bytemuck::cast))
    })
}

/// Lists the pixels that differ from the view's previous frame, whichever target that was in: the damage
/// to pass on to a display. For a submit they are the caller's. They too do not overlap, and are in the
/// buffer's coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_frame_get_changes(
    frame: TouchupFrame,
    out_rects: *mut TouchupRect,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let frame = frame.get("frame")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_rects, capacity, out_count, "out_rects") }?;
        out.write(frame.lock().changes().iter().copied().map(bytemuck::cast))
    })
}

/// Reports memory and submissions as they stood when the render returned. `out_size` is
/// `sizeof *out_metrics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_frame_get_metrics(
    frame: TouchupFrame,
    out_metrics: *mut FrameMetrics,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let metrics = frame.get("frame")?.lock().metrics();
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_metrics, out_size, "out_metrics") }?.write(metrics)
    })
}

/// Reports where a render that was profiled and waited for spent its time, and fails for any other.
/// `out_size` is `sizeof *out_timing`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_frame_get_timing(
    frame: TouchupFrame,
    out_timing: *mut OffscreenRenderTiming,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let timing = frame.get("frame")?.lock().timing().copied();
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_timing, out_size, "out_timing") }?;
        match timing {
            Some(timing) => out.write(timing),
            None => refuse!(
                InvalidArgument,
                "frame has no timing; render with options.profile = TOUCHUP_PROFILE_ON, and if options.wait is 0, \
                 use touchup_renderer_poll_timing"
            ),
        }
    })
}
