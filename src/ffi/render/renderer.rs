//! `touchup_renderer_*`.

use std::ffi::c_char;
use std::time::Duration;

use super::frame::{TouchupFrame, TouchupRenderOptions, render_options};
use super::pacing::TouchupPipelineBuild;
use super::target::TouchupTarget;
use super::vulkan::{TouchupVulkanDevice, read_device};
use crate::ffi::scene::recording::TouchupScene;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, growable, read_options};
use crate::ffi::support::status::{TouchupStatus, terminated};
use crate::ffi::support::values::{TOUCHUP_WAIT_FOREVER, TouchupColor, TouchupRect};
use crate::ffi::support::version;
use crate::{AdapterChoice, Backend, FrameMetrics, Renderer, RendererOptions};

/// One device, with its pipelines and caches.
///
/// Ownership: the host's, until `touchup_renderer_destroy`. Its canvases and targets keep the
/// device alive, so they can be destroyed later.
///
/// Threads: any number at once. Renders on one renderer may wait for each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupRenderer {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// What does the drawing.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupBackend {
    /// A hardware GPU where there is one, else the CPU. Never a software Vulkan driver.
    Auto = 0,
    /// A GPU, or failing that a software driver such as lavapipe.
    Gpu = 1,
    /// The CPU, with threads and vector instructions.
    Cpu = 2,
}
choices!(TouchupBackend => Backend { Auto, Gpu, Cpu });

/// Start from TOUCHUP_RENDERER_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupRendererOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupBackend. Default: auto.
    pub backend: u32,
    /// Threads for work on the CPU. Default: 0, one for each core.
    pub threads: u32,
    /// The size at which the GPU's working buffers start. Default: 0, Touchup's choice.
    pub initial_buffer_bytes: u64,
    /// The size past which they do not grow; a larger frame is split. Default: 0, the device's limit.
    pub max_buffer_bytes: u64,
    /// The most GPU memory to hold, in bytes, targets included. Default: 0, no limit.
    pub memory_budget: u64,
    /// If not 0, an integrated GPU comes before a discrete one. Default: 0.
    pub low_power: u32,
    /// The PCI vendor id of the GPU to open. Default: 0, any.
    pub vendor_id: u32,
    /// Its PCI device id. Default: 0, any.
    pub device_id: u32,
    /// A TouchupPipelineBuild. Default: auto.
    pub pipeline_build: u32,
    /// A folder that keeps compiled pipelines between runs. It is created, and a bad file in it is
    /// replaced. Default: NULL, none.
    pub pipeline_cache: *const c_char,
    /// A host's device to borrow, where Touchup would open its own. The back end is then the GPU.
    /// Default: NULL.
    pub vulkan: *const TouchupVulkanDevice,
    /// The host memory for prepared chunks past which the least recently painted are evicted, in
    /// bytes, on either back end. What a frame paints is always kept. Default: 0, which is 16 MiB and
    /// twice the most that one frame has needed.
    pub host_cache_budget: u64,
    /// The dev_t of the primary or render node of the GPU to open. Default: 0, any.
    pub drm_device: u64,
}
growable!(TouchupRendererOptions, "TOUCHUP_RENDERER_OPTIONS_INIT", {
    backend: TouchupBackend::Auto as u32,
    threads: 0,
    initial_buffer_bytes: 0,
    max_buffer_bytes: 0,
    memory_budget: 0,
    low_power: 0,
    vendor_id: 0,
    device_id: 0,
    pipeline_build: TouchupPipelineBuild::Auto as u32,
    pipeline_cache: std::ptr::null(),
    vulkan: std::ptr::null(),
    host_cache_budget: 0,
    drm_device: 0,
});

/// What `touchup_renderer_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupRendererInfo {
    /// The TouchupBackend in use: GPU or CPU, never auto.
    pub backend: u32,
    /// Threads for work on the CPU.
    pub threads: u32,
    /// The device's name, as a UTF-8 string.
    pub device_name: [c_char; 256],
    /// The GPU's PCI vendor id, or 0.
    pub vendor_id: u32,
    /// Its PCI device id, or 0.
    pub device_id: u32,
    /// The dev_t of its render node, or 0.
    pub drm_device: u64,
}

impl Default for TouchupRendererInfo {
    fn default() -> Self {
        Self { backend: 0, threads: 0, device_name: [0; 256], vendor_id: 0, device_id: 0, drm_device: 0 }
    }
}

/// Opens a device. Pass TOUCHUP_VERSION as `version`, so that a library too old for the program
/// says so here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_create(
    version: u32,
    options: *const TouchupRendererOptions,
    out_renderer: *mut TouchupRenderer,
) -> TouchupStatus {
    guard(|| {
        version::check(version)?;
        // SAFETY: the caller keeps the pointer contract.
        let (options, out) = unsafe { (read_options(options)?, Out::new(out_renderer, "out_renderer")?) };
        let mut settings = RendererOptions::new(TouchupBackend::decode(options.backend, "options.backend")?);
        settings.threads = options.threads as usize;
        settings.initial_buffer_bytes = options.initial_buffer_bytes;
        settings.max_buffer_bytes = options.max_buffer_bytes;
        settings.memory_budget = options.memory_budget;
        settings.host_cache_budget = options.host_cache_budget;
        let TouchupRendererOptions { low_power, vendor_id, device_id, drm_device, pipeline_cache, .. } =
            options;
        settings.adapter = AdapterChoice { low_power: low_power != 0, vendor_id, device_id, drm_device };
        settings.pipeline_build =
            TouchupPipelineBuild::decode(options.pipeline_build, "options.pipeline_build")?;
        if !pipeline_cache.is_null() {
            // SAFETY: the contract covers the pointers inside a struct too.
            settings.pipeline_cache =
                Some(unsafe { pointers::path(pipeline_cache, "options.pipeline_cache") }?);
        }
        // SAFETY: the contract covers the pointers inside a struct too.
        settings.vulkan = unsafe { read_device(options.vulkan, "options.vulkan") }?;
        out.write(TouchupRenderer::register(Renderer::new(&settings)?))
    })
}

/// Ends the handle. The device closes once its canvases and targets are destroyed too.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_renderer_destroy(renderer: TouchupRenderer) -> TouchupStatus {
    guard(|| renderer.release("renderer").map(drop))
}

/// Reports the back end and the device. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_info(
    renderer: TouchupRenderer,
    out_info: *mut TouchupRendererInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(TouchupRendererInfo {
            backend: TouchupBackend::encode(renderer.backend()),
            threads: renderer.threads() as u32,
            device_name: terminated(&renderer.device_name()).map(|byte| byte as c_char),
            vendor_id: renderer.device_ids().0,
            device_id: renderer.device_ids().1,
            drm_device: renderer.drm_device(),
        })
    })
}

/// Reports memory and submissions as they stand now, without waiting for the GPU. `out_size` is
/// `sizeof *out_metrics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_metrics(
    renderer: TouchupRenderer,
    out_metrics: *mut FrameMetrics,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_metrics, out_size, "out_metrics") }?.write(renderer.metrics())
    })
}

/// Reports the host memory that prepared chunks take, which `host_cache_budget` is compared
/// with. It waits for a frame on another thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_host_cache_bytes(
    renderer: TouchupRenderer,
    out_bytes: *mut u64,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_bytes, "out_bytes") }?.write(renderer.host_cache_bytes())
    })
}

/// Reads the monotonic clock that the timestamps of TouchupFrameMetrics are on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_get_time(
    renderer: TouchupRenderer,
    out_ns: *mut u64,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_ns, "out_ns") }?.write(renderer.now_ns())
    })
}

/// Draws `scene` over `background` into exactly the pixels of `target` that `damage` covers.
///
/// The rectangles may overlap, be empty or stick out. NULL with TOUCHUP_WHOLE_TARGET draws
/// everything, and a count of 0 nothing. `frame` receives the report, and may be the null handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_submit(
    renderer: TouchupRenderer,
    scene: TouchupScene,
    target: TouchupTarget,
    damage: *const TouchupRect,
    damage_count: usize,
    background: TouchupColor,
    options: *const TouchupRenderOptions,
    frame: TouchupFrame,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        let scene = scene.snapshot("scene")?;
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let (damage, options) =
            unsafe { (pointers::rects(damage, damage_count, "damage")?, render_options(options)?) };
        frame.fill(|frame| Ok(renderer.submit(&scene, &target, damage, background.into(), options, frame)?))
    })
}

/// As `touchup_renderer_submit`, over the pixels that the target holds, which blends and backdrops see too.
///
/// For TOUCHUP_WHOLE_TARGET, the box around the scene is painted. The target cannot be a host's Vulkan
/// image, nor have a colour transform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_submit_over(
    renderer: TouchupRenderer,
    scene: TouchupScene,
    target: TouchupTarget,
    damage: *const TouchupRect,
    damage_count: usize,
    options: *const TouchupRenderOptions,
    frame: TouchupFrame,
) -> TouchupStatus {
    guard(|| {
        let (renderer, scene, target) =
            (renderer.get("renderer")?, scene.snapshot("scene")?, target.get("target")?);
        // SAFETY: the caller keeps the pointer contract.
        let (damage, options) =
            unsafe { (pointers::rects(damage, damage_count, "damage")?, render_options(options)?) };
        frame.fill(|frame| Ok(renderer.submit_over(&scene, &target.target, damage, options, frame)?))
    })
}

/// Says whether the frame with this submission id has finished, without waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_renderer_poll(
    renderer: TouchupRenderer,
    submission_id: u64,
    out_finished: *mut bool,
) -> TouchupStatus {
    guard(|| {
        let renderer = renderer.get("renderer")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_finished, "out_finished") }?.write(renderer.poll(submission_id)?)
    })
}

/// Waits until the frame with this submission id has finished, or gives TOUCHUP_STATUS_TIMEOUT
/// after `timeout_ns`, which may be TOUCHUP_WAIT_FOREVER.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_renderer_wait(
    renderer: TouchupRenderer,
    submission_id: u64,
    timeout_ns: u64,
) -> TouchupStatus {
    guard(|| Ok(renderer.get("renderer")?.wait(submission_id, timeout(timeout_ns))?))
}

pub(crate) fn timeout(timeout_ns: u64) -> Option<Duration> {
    (timeout_ns != TOUCHUP_WAIT_FOREVER).then(|| Duration::from_nanos(timeout_ns))
}
