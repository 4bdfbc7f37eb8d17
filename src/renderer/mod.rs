//! The safe API that the C ABI wraps.
//!
//! [`Renderer`] is here, with its device's replacement in `recovery` and its links to the host's system in `interop`,
//! `dmabuf` and `completion`. `canvas`, `views` and `picture` make up [`Canvas`], and `target` is the handle to a target.
//! Every render runs the steps in `render`, whose options and report are in `frame`. `over` keeps a
//! target's pixels under a submit. `vello` wraps all this for
//! programs that come from vello.
//!
//! Locks are taken in one order: the list of targets, a target's, then the engine's. Waiting for a frame holds none.

mod canvas;
#[cfg(unix)]
mod completion;
mod dmabuf;
mod documents;
mod frame;
mod interop;
mod over;
mod picture;
mod queries;
mod recovery;
mod render;
mod target;
#[cfg(feature = "vello")]
mod vello;
mod views;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use slab::Slab;

pub use self::canvas::{Canvas, CanvasOptions};
pub use self::dmabuf::{Dmabuf, DmabufImageOptions};
pub use self::frame::{Frame, RenderOptions};
pub use self::target::Target;
#[cfg(feature = "vello")]
pub use self::vello::VelloRenderer;
pub use self::views::ViewOptions;
use crate::base::cancellation::Cancellation;
use crate::base::color::Color;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_THREADS;
use crate::base::workers::Workers;
use crate::frame::engine::Engine;
use crate::frame::job::Subject;
use crate::geometry::Rect;
use crate::gpu;
use crate::interop::{VulkanDevice, WgpuDevice};
use crate::profile::metrics::{FrameMetrics, OffscreenRenderTiming};
use crate::profile::profiles::{MAX_FRAMES, Profiles};
use crate::profile::report::Report;
use crate::profile::routes::{Route, RouteMode};
use crate::profile::tally::Tally;
use crate::profile::timeline::Timeline;
use crate::scene::Scene;
pub use crate::target::options::{TargetKind, TargetOptions};

/// What paints. Both back ends give the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// A hardware GPU where there is one, and otherwise the CPU.
    #[default]
    Auto,
    /// A GPU, or failing that a software Vulkan driver.
    Gpu,
    /// The CPU.
    Cpu,
}

/// How to create a [`Renderer`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RendererOptions {
    /// What paints.
    pub backend: Backend,
    /// Threads for large frames, or 0 for one for each core. With 1, all work is on the caller's.
    pub threads: usize,
    /// The size that GPU buffers start at, or 0 for the default. They grow as frames need.
    pub initial_buffer_bytes: u64,
    /// The size that a GPU buffer may grow to, or 0 for the device's limit. A larger frame is split.
    pub max_buffer_bytes: u64,
    /// The most GPU memory to hold, targets included, or 0 for no limit. It bounds
    /// [`FrameMetrics::physical_total_bytes`], which is 0 on the CPU.
    pub memory_budget: u64,
    /// The most host memory for prepared chunks, on either back end. Past it, the least recently painted are evicted,
    /// but never those that the current frame paints. 0 means 16 MiB plus twice the most that one frame has needed.
    pub host_cache_budget: u64,
    /// Which GPU to open.
    pub adapter: gpu::AdapterChoice,
    /// When the GPU's pipelines are built.
    pub pipeline_build: gpu::PipelineBuild,
    /// A folder that keeps compiled pipelines between runs. It is created, and a bad file in it is replaced.
    pub pipeline_cache: Option<std::path::PathBuf>,
    /// A host's device to borrow, where Touchup would open its own. The back end is then the GPU.
    pub vulkan: Option<VulkanDevice>,
    /// The same for a host that uses wgpu. Only one of the two may be set.
    pub wgpu: Option<WgpuDevice>,
}

impl RendererOptions {
    /// The defaults, on this back end.
    pub fn new(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }

    /// The defaults, on a host's wgpu device. [`WgpuDevice::descriptor`] says what to ask of that device.
    pub fn on_wgpu(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { wgpu: Some(WgpuDevice::new(device, queue)), ..Self::default() }
    }
}

/// One device, with its pipelines and caches.
///
/// A clone is the same renderer, and its canvases and targets keep it alive. Any thread may use it. Frames on
/// different threads wait for each other.
#[derive(Clone)]
pub struct Renderer(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    #[cfg(unix)]
    watcher: Mutex<completion::Watcher>,
    pub engine: Mutex<Engine>,
    /// `None` on the CPU. Only a recovery writes this, while holding every other lock.
    pub device: RwLock<Option<Arc<gpu::Device>>>,
    /// The options that the renderer was created with, but without the host's device.
    pub options: RendererOptions,
    pub targets: Mutex<Slab<Arc<Mutex<crate::target::TargetState>>>>,
    pub timeline: Arc<Timeline>,
    pub workers: Arc<Workers>,
    cancellation: Cancellation,
    pub profiles: Mutex<Profiles>,
    pub tally: Tally,
}

impl Renderer {
    /// Opens a device and builds its pipelines.
    pub fn new(options: &RendererOptions) -> Result<Self> {
        let threads = options.threads;
        ensure!(threads <= MAX_THREADS, LimitExceeded, "threads is {threads}; the limit is {MAX_THREADS}");
        let timeline = Arc::new(Timeline::new());
        let workers = Arc::new(Workers::new(threads));
        let (device, painter) = recovery::open(options, &timeline, &workers)?.unzip();
        let engine = Mutex::new(Engine::new(
            painter,
            Arc::clone(&workers),
            Arc::clone(&timeline),
            options.host_cache_budget,
        ));
        Ok(Self(Arc::new(Shared {
            #[cfg(unix)]
            watcher: Mutex::new(completion::Watcher::IDLE),
            engine,
            device: RwLock::new(device),
            options: RendererOptions { vulkan: None, wgpu: None, ..options.clone() },
            targets: Mutex::default(),
            timeline,
            workers,
            cancellation: Cancellation::default(),
            profiles: Default::default(),
            tally: Default::default(),
        })))
    }

    pub(crate) fn device(&self) -> Option<Arc<gpu::Device>> {
        self.0.device.read().clone()
    }

    /// Call before using the device: see `gpu/device/scope.rs`.
    fn shield_host(&self) -> Option<gpu::ErrorScope> {
        self.0.device.read().as_ref()?.shield_host()
    }

    /// Fails if the device is lost, even if wgpu has told only the host.
    fn check_alive(&self) -> Result<()> {
        let Some(device) = self.device() else { return Ok(()) };
        device.probe();
        device.check_alive()
    }

    /// The back end in use: never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        if self.0.device.read().is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// The GPU's name, or "CPU".
    pub fn device_name(&self) -> String {
        self.device().map_or("CPU".into(), |device| device.name.clone())
    }

    /// The GPU's PCI vendor id and device id, or zeros.
    pub fn device_ids(&self) -> (u32, u32) {
        self.device().map_or((0, 0), |device| device.ids)
    }

    /// How far the building of the GPU's pipelines has come.
    pub fn pipeline_info(&self) -> gpu::PipelineInfo {
        self.0.engine.lock().backends.gpu.as_ref().map(gpu::Painter::pipeline_info).unwrap_or_default()
    }

    /// The host memory that prepared chunks take. It waits for a frame on another thread.
    pub fn host_cache_bytes(&self) -> u64 {
        self.0.engine.lock().host_cache_bytes()
    }

    /// The threads that a large frame uses.
    pub fn threads(&self) -> usize {
        self.0.workers.count()
    }

    /// The monotonic clock of the timestamps in [`FrameMetrics`].
    pub fn now_ns(&self) -> u64 {
        self.0.timeline.now_ns()
    }

    /// The renderer's current state. This never waits, not even for a frame on another thread.
    pub fn metrics(&self) -> FrameMetrics {
        // A lost device is reported by the next call that needs it.
        _ = self.poll(self.0.timeline.newest());
        if let Some(mut profiles) = self.0.profiles.try_lock() {
            profiles.collect();
        }
        if let Some(mut engine) = self.0.engine.try_lock() {
            engine.settle();
        }
        self.last_seen_metrics()
    }

    /// The metrics of a render that is ending. They have its own pixels, even if another thread's ends too.
    fn metrics_after(&self, &Report { intermediate_pixels, .. }: &Report) -> FrameMetrics {
        self.0.tally.intermediate_pixels.store(intermediate_pixels, Ordering::Relaxed);
        FrameMetrics { intermediate_pixels, ..self.last_seen_metrics() }
    }

    fn last_seen_metrics(&self) -> FrameMetrics {
        let mut metrics = FrameMetrics::default();
        self.0.tally.report(&mut metrics);
        self.0.timeline.report(&mut metrics);
        if let Some(device) = &*self.0.device.read() {
            device.ledger.report(&mut metrics);
            self.0.tally.report_peaks(&mut metrics);
        }
        metrics
    }

    /// Whether a frame is complete. This never waits.
    pub fn poll(&self, submission_id: u64) -> Result<bool> {
        let Some(device) = self.device_of(submission_id)? else {
            return Ok(self.0.timeline.is_complete(submission_id));
        };
        if !self.0.timeline.is_complete(submission_id) {
            device.refresh()?;
        }
        let is_complete = self.0.timeline.is_complete(submission_id);
        if is_complete {
            // A lost device completes work that it never did.
            device.probe();
        }
        device.check_alive().map(|()| is_complete)
    }

    /// Waits until a frame is complete.
    pub fn wait(&self, submission_id: u64, timeout: Option<Duration>) -> Result<()> {
        self.device_of(submission_id)?.map_or(Ok(()), |device| device.wait(submission_id, timeout))
    }

    /// Sets how long each wait for the GPU inside any other call may take, before that call fails with
    /// [`ErrorKind::Timeout`](crate::ErrorKind::Timeout). At first there is no limit.
    pub fn set_timeout(&self, timeout: Option<Duration>) {
        *self.0.timeline.timeout.lock() = timeout;
    }

    /// Stops the renders that are under way on other threads. They soon fail with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled), and leave their damage pending. This never waits, and does
    /// not affect a render that starts later.
    pub fn cancel(&self) {
        self.0.cancellation.request();
    }

    fn device_of(&self, id: u64) -> Result<Option<Arc<gpu::Device>>> {
        let newest = self.0.timeline.newest();
        ensure!(id <= newest, InvalidArgument, "submission_id is {id}, but the newest is {newest}");
        Ok(self.device())
    }

    /// What a profiled frame cost, or `None` while it is in flight. This never waits.
    ///
    /// The newest 1,024 profiled frames are kept.
    pub fn timing(&self, submission_id: u64) -> Result<Option<OffscreenRenderTiming>> {
        let is_complete = self.poll(submission_id)?;
        self.device().map_or(Ok(()), |device| device.refresh())?;
        let mut profiles = self.0.profiles.lock();
        profiles.collect();
        let frame = profiles.find(submission_id).ok_or_else(|| {
            error!(
                InvalidArgument,
                "submission_id is {submission_id}, which is not among the newest {MAX_FRAMES} profiled frames"
            )
        })?;
        Ok((is_complete && frame.samples.is_empty()).then_some(frame.timing))
    }

    /// The newest 1,024 profiled frames, as a JSON trace that Perfetto opens.
    pub fn trace(&self) -> String {
        // A lost device is reported by the next call that needs it.
        _ = self.poll(self.0.timeline.newest());
        let mut profiles = self.0.profiles.lock();
        profiles.collect();
        crate::profile::trace::to_json(&self.device_name(), profiles.frames())
    }

    /// Writes [`Self::trace`] to a file.
    pub fn save_trace(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        crate::base::file::write_file(path.as_ref(), self.trace().as_bytes())
    }

    /// Forces a route on or off for later frames, or leaves it to Touchup again.
    pub fn set_route(&self, route: Route, mode: RouteMode) {
        self.0.engine.lock().backends.route_modes.set(route, mode);
    }

    /// Whether a route is forced on, forced off, or left to Touchup.
    pub fn route(&self, route: Route) -> RouteMode {
        self.0.engine.lock().backends.route_modes.get(route)
    }

    /// Waits for the frames in flight, and frees all memory but the targets'. Later frames prepare again
    /// what they paint.
    pub fn trim(&self) -> Result<()> {
        let newest = self.0.timeline.newest();
        self.device().map_or(Ok(()), |device| device.wait_in_call(newest))?;
        self.0.profiles.lock().collect();
        self.0.engine.lock().trim();
        Ok(())
    }

    /// Provokes a fault on the GPU back end, for tests.
    #[cfg(debug_assertions)]
    #[doc(hidden)]
    pub fn inject(&self, fault: gpu::Fault) {
        if let Some(painter) = &mut self.0.engine.lock().backends.gpu {
            painter.fault = Some(fault);
        }
    }

    /// The size of each allocation as wgpu's allocator reports it, for tests of the ledger.
    #[doc(hidden)]
    pub fn allocations(&self) -> Option<Vec<u64>> {
        self.device()?.allocations()
    }

    /// Creates a target. An offscreen one starts transparent.
    pub fn target(&self, options: &TargetOptions) -> Result<Target> {
        Target::new(self, *options)
    }

    /// Creates an empty canvas.
    pub fn canvas(&self, options: &CanvasOptions) -> Result<Canvas> {
        Canvas::new(self, options)
    }

    /// Paints a scene over a background, in exactly the pixels of `damage`, or with `None` in all.
    ///
    /// The rectangles may overlap, be empty, or stick out of the target.
    pub fn submit(
        &self,
        scene: &Scene,
        target: &Target,
        damage: Option<&[Rect]>,
        background: Color,
        options: RenderOptions,
        frame: &mut Frame,
    ) -> Result<()> {
        background.check("background")?;
        let recording = scene.snapshot().fitted(kurbo::Affine::IDENTITY);
        target.render(self, Subject::Scene(recording, damage), background, options, frame)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Renderer({})", self.device_name())
    }
}
