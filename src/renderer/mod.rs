//! The safe API that the C ABI wraps.
//!
//! Locks are taken in one order: a target's, then the engine's. Waiting for a frame holds neither.

mod canvas;
mod engine;
mod frame;
mod target;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

pub use self::canvas::{Canvas, CanvasOptions};
use self::engine::{Engine, Painter, Source};
pub use self::frame::{Frame, RenderOptions};
pub use self::target::{Target, TargetKind, TargetOptions};
use crate::color::Color;
use crate::error::{Result, ensure};
use crate::geometry::Rect;
use crate::limits::MAX_THREADS;
use crate::metrics::FrameMetrics;
use crate::scene::Scene;
use crate::timeline::Timeline;
use crate::workers::Workers;
use crate::{cpu, gpu};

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
}

impl RendererOptions {
    /// The defaults, on this back end.
    pub fn new(backend: Backend) -> Self {
        Self { backend, ..Self::default() }
    }
}

/// One device, with its pipelines and caches.
///
/// A clone is the same renderer, and its canvases and targets keep it alive. Any thread may use it; their
/// frames take turns.
#[derive(Clone)]
pub struct Renderer(Arc<Shared>);

struct Shared {
    engine: Mutex<Engine>,
    device: Option<Arc<gpu::Device>>,
    timeline: Arc<Timeline>,
    threads: usize,
    tracked_chunks: AtomicUsize,
}

impl Renderer {
    /// Opens a device and builds its pipelines.
    pub fn new(options: &RendererOptions) -> Result<Self> {
        let threads = options.threads;
        ensure!(threads <= MAX_THREADS, LimitExceeded, "threads is {threads}; the limit is {MAX_THREADS}");
        let timeline = Arc::new(Timeline::new());
        let open_gpu = |accepts_software| -> Result<_> {
            let device = Arc::new(gpu::Device::open(accepts_software, Arc::clone(&timeline))?);
            let painter = gpu::Painter::new(
                Arc::clone(&device),
                options.initial_buffer_bytes,
                options.max_buffer_bytes,
            )?;
            Ok((Some(device), Painter::Gpu { painter: Box::new(painter), intermediate: None }))
        };
        let open_cpu = || (None, Painter::Cpu(Box::new(cpu::Painter::new())));
        let (device, painter) = match options.backend {
            Backend::Gpu => open_gpu(true)?,
            Backend::Cpu => open_cpu(),
            Backend::Auto => open_gpu(false).unwrap_or_else(|cause| {
                log::info!("painting on the CPU: {cause}");
                open_cpu()
            }),
        };
        let workers = Workers::new(threads);
        let (threads, tracked_chunks) = (workers.count(), AtomicUsize::new(0));
        let engine = Mutex::new(Engine::new(painter, workers, Arc::clone(&timeline)));
        Ok(Self(Arc::new(Shared { engine, device, timeline, threads, tracked_chunks })))
    }

    /// The back end in use: never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        if self.0.device.is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// The GPU's name, or "CPU".
    pub fn device_name(&self) -> &str {
        self.0.device.as_ref().map_or("CPU", |device| &device.name)
    }

    /// The threads that a large frame uses.
    pub fn threads(&self) -> usize {
        self.0.threads
    }

    /// The monotonic clock of the timestamps in [`FrameMetrics`].
    pub fn now_ns(&self) -> u64 {
        self.0.timeline.now_ns()
    }

    /// Its state now. This never waits, not even for a frame on another thread.
    pub fn metrics(&self) -> FrameMetrics {
        // A lost device is reported by the next call that needs it.
        _ = self.poll(self.0.timeline.newest());
        if let Some(mut engine) = self.0.engine.try_lock() {
            engine.settle();
        }
        self.last_seen_metrics()
    }

    fn last_seen_metrics(&self) -> FrameMetrics {
        let tracked_chunks = self.0.tracked_chunks.load(Ordering::Relaxed);
        let mut metrics = FrameMetrics { tracked_chunks, ..FrameMetrics::default() };
        self.0.timeline.report(&mut metrics);
        if let Some(device) = &self.0.device {
            device.ledger.report(&mut metrics);
        }
        metrics
    }

    /// Whether a frame is complete. This never waits.
    pub fn poll(&self, submission_id: u64) -> Result<bool> {
        if let Some(device) = self.device_working_on(submission_id)? {
            device.refresh()?;
        }
        Ok(self.0.timeline.is_complete(submission_id))
    }

    /// Waits until a frame is complete.
    pub fn wait(&self, submission_id: u64, timeout: Option<Duration>) -> Result<()> {
        self.device_working_on(submission_id)?.map_or(Ok(()), |device| device.wait(submission_id, timeout))
    }

    fn device_working_on(&self, id: u64) -> Result<Option<&gpu::Device>> {
        let newest = self.0.timeline.newest();
        ensure!(id <= newest, InvalidArgument, "submission_id is {id}, but the newest is {newest}");
        Ok(self.0.device.as_deref().filter(|_| !self.0.timeline.is_complete(id)))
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
        target.render(self, Source::Scene(scene.snapshot(), damage), background, options, frame)
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Renderer({})", self.device_name())
    }
}
