//! What a renderer keeps between frames, and how a frame reaches its target. `passes.rs` does the painting,
//! the same for submits and canvases and for both back ends.

use std::sync::Arc;

use super::budget::HostBudget;
use super::passes::Output;
use super::rasters::Rasters;
use super::still::Still;
use super::vulkan_images::VulkanImages;
use crate::base::error::{ErrorKind, Result, error, try_vec};
use crate::base::pixels::{BYTES_PER_PIXEL, Rows};
use crate::base::wide::Wide;
use crate::base::workers::Workers;
use crate::canvas::Viewed;
use crate::damage::{Bins, Region, Tiles};
use crate::geometry::{Placement, Rect};
use crate::gpu::Shortage;
use crate::prepare::{Cache, DrawList};
use crate::profile::report::{Phase, Profile, Report};
use crate::profile::routes::RouteModes;
use crate::profile::timeline::Timeline;
use crate::scene::Recording;
use crate::target::overlay::Underlay;
use crate::{cpu, gpu};

/// The cache's users for submitted scenes and for the highlight. Chunks have higher numbers.
pub(crate) const SUBMITTED: u64 = 0;
pub(crate) const HIGHLIGHT: u64 = 1;

pub(crate) const HAS_GPU: &str = "only a renderer with a GPU has surfaces on one";

/// An offscreen target's pixels.
pub(crate) enum Surface {
    Gpu(gpu::Surface),
    Cpu(Vec<u32>),
}

pub(crate) enum Subject<'a> {
    Canvas(Viewed<'a>),
    /// With the caller's damage.
    Scene(Arc<Recording>, Option<&'a [Rect]>),
    Nested(Vec<Nested>),
}

/// The content of a filtered layer or of a pattern.
pub(crate) struct Nested {
    pub recording: Arc<Recording>,
    pub placement: Placement,
    pub scissor: Rect,
}

impl Subject<'_> {
    /// The cache's user for one of the recordings that are nested in a source at this depth.
    pub fn nested_user(depth: u32, index: usize) -> u64 {
        u64::MAX - (u64::from(depth) << 32 | index as u64)
    }
}

pub(crate) enum Destination<'a> {
    Offscreen(&'a mut Surface),
    Host(Rows<'a>),
}

/// A frame to paint.
pub(crate) struct Job<'a, 'b> {
    pub subject: &'a mut Subject<'b>,
    /// Drawn over the source.
    pub highlight: Option<Arc<Recording>>,
    /// The host's frame, which backdrops see under the source.
    pub underlay: Option<&'a mut Underlay>,
    pub size: Rect,
    pub background: Wide,
    /// Whether pixels are rounded to straight alpha, as the target has it. Otherwise they stay premultiplied.
    pub is_straight: bool,
    /// Not empty.
    pub damage: &'a Region,
    pub was_split: bool,
    /// How many filters and patterns it lies inside.
    pub depth: u32,
}

/// A frame that is on its way.
pub(crate) struct Submitted {
    pub id: u64,
    pub was_split: bool,
    pub samples: Vec<gpu::Sample>,
}

pub(crate) struct Engine {
    pub gpu: Option<gpu::Painter>,
    /// Where the GPU paints frames for host memory, before they are copied.
    intermediate: Option<gpu::Surface>,
    /// Where the CPU paints frames for host memory that is turned.
    pub upright: Vec<u32>,
    /// Paints where there is no GPU, and what is too heavy for it.
    pub cpu: cpu::Painter,
    pub workers: Arc<Workers>,
    timeline: Arc<Timeline>,
    pub route_modes: RouteModes,
    targets: usize,
    /// Those of them in host memory.
    host_targets: usize,
    /// Whether rasters may have lost their owners since the last sweep.
    has_forgotten: bool,
    pub gpu_rasters: Rasters,
    pub cpu_rasters: Rasters,
    pub vulkan_images: VulkanImages,
    pub cache: Cache,
    pub list: DrawList,
    pub bins: Bins,
    pub tiles: Tiles,
    pub(super) still: Still,
    pub(super) host_budget: HostBudget,
}

impl Engine {
    pub fn new(
        gpu: Option<gpu::Painter>,
        workers: Arc<Workers>,
        timeline: Arc<Timeline>,
        host_cache_budget: u64,
    ) -> Self {
        let cpu = cpu::Painter::new();
        let (gpu_rasters, cpu_rasters) = Default::default();
        Self {
            gpu,
            intermediate: Default::default(),
            upright: Vec::new(),
            cpu,
            workers,
            timeline,
            route_modes: Default::default(),
            targets: Default::default(),
            host_targets: Default::default(),
            has_forgotten: false,
            gpu_rasters,
            cpu_rasters,
            vulkan_images: VulkanImages::default(),
            cache: Default::default(),
            list: Default::default(),
            bins: Default::default(),
            tiles: Default::default(),
            still: Still::default(),
            host_budget: HostBudget::new(host_cache_budget),
        }
    }

    /// Checks that the device can paint this size, and makes pixels for it if they are `is_offscreen`.
    pub fn add_target(&mut self, size: Rect, is_offscreen: bool) -> Result<Option<Surface>> {
        self.gpu.as_mut().map_or(Ok(()), |painter| painter.check_size(size))?;
        let create = || match self.gpu.as_mut() {
            Some(painter) => painter.create_surface(size).map(Surface::Gpu),
            None => try_vec(0, size.area() as usize, "the target").map(Surface::Cpu),
        };
        let surface = is_offscreen.then(create).transpose()?;
        self.targets += 1;
        self.host_targets += usize::from(!is_offscreen);
        Ok(surface)
    }

    /// Without any target nothing can be painted, so the last takes all other memory with it.
    pub fn remove_target(&mut self, surface: Option<Surface>) {
        self.host_targets -= usize::from(surface.is_none());
        let unused =
            surface.or_else(|| self.intermediate.take_if(|_| self.host_targets == 0).map(Surface::Gpu));
        if let (Some(Surface::Gpu(surface)), Some(painter)) = (unused, self.gpu.as_mut()) {
            painter.destroy_surface(surface);
        }
        if self.host_targets == 0 {
            self.upright = Vec::new();
        }
        self.targets -= 1;
        if self.targets == 0 {
            self.trim();
        }
    }

    /// Frees all that frames can make again.
    pub fn trim(&mut self) {
        self.sweep_vulkan_images();
        self.cache = Default::default();
        self.list = Default::default();
        self.bins = Default::default();
        self.tiles = Default::default();
        self.gpu_rasters = Default::default();
        self.cpu_rasters = Default::default();
        self.cpu = cpu::Painter::new();
        self.upright = Vec::new();
        self.still = Still::default();
        self.host_budget.reset();

        if let Some(gpu) = &mut self.gpu {
            if let Some(surface) = self.intermediate.take() {
                gpu.destroy_surface(surface);
            }
            gpu.trim();
        }
    }

    pub fn read(&mut self, surface: &Surface, size: Rect, rects: &[Rect], rows: &mut Rows) -> Result<()> {
        match (surface, self.gpu.as_mut()) {
            (Surface::Gpu(surface), Some(painter)) => {
                let read = painter.read(surface, rects, rows, &mut Report::new(Profile::Off));
                painter.device().check_alive().and(read)
            }
            (Surface::Cpu(pixels), _) => {
                let width = size.width() as usize;
                for &rect in rects {
                    let from_corner = &pixels[rect.y0 as usize * width + rect.x0 as usize..];
                    rows.write(rect, bytemuck::cast_slice(from_corner), width * BYTES_PER_PIXEL);
                }
                Ok(())
            }
            (Surface::Gpu(_), None) => unreachable!("a surface has its renderer's back end"),
        }
    }

    /// Lets go of what these users of the cache held.
    pub fn forget(&mut self, users: impl IntoIterator<Item = u64>) {
        for user in users {
            self.cache.forget(user);
        }
        self.release_dropped();
        self.has_forgotten = true;
        self.settle_gpu();
    }

    /// Frees what nothing uses any more.
    pub fn settle(&mut self) {
        self.sweep_vulkan_images();
        if std::mem::take(&mut self.has_forgotten) {
            self.gpu_rasters.sweep(0);
            self.cpu_rasters.sweep(0);
        }
        self.settle_gpu();
    }

    fn settle_gpu(&mut self) {
        if let Some(gpu) = &mut self.gpu {
            gpu.set_texels_used(self.gpu_rasters.used());
            gpu.settle();
        }
    }

    fn end_frame(&mut self, subject: &Subject) {
        let views = if let Subject::Canvas(viewed) = subject { viewed.view_count() as u64 } else { 1 };
        self.sweep_vulkan_images();
        self.gpu.iter_mut().for_each(gpu::Painter::age_spares);
        self.cpu.end_frame();
        self.keep_host_budget();
        self.cache.end_frame();
        self.still.end_frame();
        self.gpu_rasters.end_frame(views);
        self.cpu_rasters.end_frame(views);
        if self.cpu_rasters.is_oversized() {
            self.cpu.release_texels();
            self.cpu_rasters.reset(0);
        }
        if self.gpu_rasters.is_oversized() {
            self.gpu.iter_mut().for_each(gpu::Painter::release_texels);
            self.gpu_rasters.reset(0);
        }
        if self.gpu_rasters.capacity() > 0 {
            self.settle_gpu();
        }
    }

    pub fn release_dropped(&mut self) {
        for slot in self.cache.take_dropped() {
            if let Some(gpu) = &mut self.gpu {
                gpu.release(slot);
            }
            self.cpu.strips.release(slot);
        }
    }

    /// Paints a frame. Host memory holds it on return.
    pub fn render(
        &mut self,
        mut job: Job,
        destination: Destination,
        report: &mut Report,
    ) -> Result<Submitted> {
        let painted = match destination {
            Destination::Offscreen(Surface::Gpu(surface)) => {
                self.render_to_surface(&mut job, surface, report)
            }
            Destination::Offscreen(Surface::Cpu(pixels)) => {
                let mut rows = Rows::painted(pixels, job.size.width());
                self.render_on_cpu(&mut job, &mut rows, report)
            }
            Destination::Host(mut rows) if self.gpu.is_some() => {
                self.render_through_gpu(&mut job, &mut rows, report)
            }
            Destination::Host(mut rows) if rows.is_reoriented() => {
                self.render_reoriented(&mut job, &mut rows, report)
            }
            Destination::Host(mut rows) => self.render_on_cpu(&mut job, &mut rows, report),
        };
        self.workers.rest();
        self.end_frame(job.subject);
        let samples = self.gpu.as_mut().map(|gpu| std::mem::take(&mut gpu.samples)).unwrap_or_default();
        painted.map(|id| Submitted { id, was_split: job.was_split, samples })
    }

    pub fn render_on_cpu(&mut self, job: &mut Job, rows: &mut Rows, report: &mut Report) -> Result<u64> {
        let id = self.timeline.submit(0, true);
        let painted = self.paint(job, job.damage, &mut Output::Cpu(rows), true, report);
        self.timeline.complete(id);
        report.lap(Phase::Submit);
        painted?.map(|()| id).map_err(refusal)
    }

    fn render_to_surface(
        &mut self,
        job: &mut Job,
        surface: &gpu::Surface,
        report: &mut Report,
    ) -> Result<u64> {
        let id = match self.paint(job, job.damage, &mut Output::Gpu(surface), true, report)? {
            Ok(()) => Ok(self.timeline.newest()),
            Err(Shortage::TooHeavy) => {
                log::info!("painting a frame on the CPU: it holds too much for the GPU");
                let mut pixels = try_vec(0, surface.size().area() as usize, "the frame")?;
                let mut rows = Rows::painted(&mut pixels, surface.size().width());
                self.paint(job, job.damage, &mut Output::Cpu(&mut rows), true, report)?.map_err(refusal)?;
                self.gpu.as_mut().expect(HAS_GPU).write(surface, job.damage.rects(), &pixels)
            }
            Err(shortage) => Err(refusal(shortage)),
        };
        report.lap(Phase::Submit);
        id
    }

    fn render_through_gpu(&mut self, job: &mut Job, rows: &mut Rows, report: &mut Report) -> Result<u64> {
        let size = self.intermediate.as_ref().map_or(Rect::EMPTY, gpu::Surface::size);
        let surface = match self.intermediate.take().filter(|_| size.hull(job.size) == size) {
            Some(surface) => surface,
            None => {
                let gpu = self.gpu.as_mut().expect(HAS_GPU);
                report.counters.damage_target_creations += 1;
                // Where the budget has no room for both shapes, this target's will do.
                gpu.create_surface(size.hull(job.size)).or_else(|_| gpu.create_surface(job.size))?
            }
        };
        report.lap(Phase::DamageSetup);
        let id = self.render_to_surface(job, &surface, report);
        // What other targets added to it may be the room that this frame lacks.
        if surface.size() != job.size && id.as_ref().is_err_and(|it| it.kind() == ErrorKind::OutOfMemory) {
            self.gpu.as_mut().expect(HAS_GPU).destroy_surface(surface);
            return self.render_through_gpu(job, rows, report);
        }
        let surface = self.intermediate.insert(surface);
        let id = id?;
        self.gpu.as_mut().expect(HAS_GPU).read(surface, job.damage.rects(), rows, report).map(|()| id)
    }
}

fn refusal(shortage: Shortage) -> crate::base::error::Error {
    match shortage {
        Shortage::Budget { needed, budget } => error!(
            OutOfMemory,
            "the targets and one 256 px bin of this frame need {needed} bytes, but memory_budget is {budget}"
        ),
        Shortage::Buffer { needed, limit } => {
            error!(LimitExceeded, "one 256 px bin needs a buffer of {needed} bytes; the limit is {limit}")
        }
        Shortage::TooHeavy => error!(LimitExceeded, "one tile holds too much for the GPU"),
    }
}
