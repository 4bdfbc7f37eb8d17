//! What a renderer keeps between frames. The engine adds and removes targets, runs each frame through its parts, and
//! frees what frames no longer need.

use std::sync::Arc;

use super::backends::Backends;
use super::budget::{HostBudget, host_bytes};
use super::delivery::Delivery;
use super::draws::Draws;
use super::job::{Destination, Job, Subject, Submitted, Surface};
use super::passes::Passes;
use super::scrolling::ScrollPlan;
use super::still::Still;
use crate::base::error::{Result, try_vec};
use crate::base::pixels::{Rows, words_per_pixel};
use crate::base::workers::Workers;
use crate::geometry::Rect;
use crate::profile::report::{Phase, Profile, Report};
use crate::profile::timeline::Timeline;
use crate::{cpu, gpu};

/// All that a renderer keeps between frames, behind one lock.
pub(crate) struct Engine {
    pub backends: Backends,
    delivery: Delivery,
    draws: Draws,
    still: Still,
    host_budget: HostBudget,
    /// How many targets are attached, and how many of those are in host memory.
    targets: usize,
    host_targets: usize,
    /// Whether rasters may have lost their owners since the last sweep.
    has_forgotten: bool,
}

impl Engine {
    pub fn new(
        gpu: Option<gpu::Painter>,
        workers: Arc<Workers>,
        timeline: Arc<Timeline>,
        host_cache_budget: u64,
    ) -> Self {
        Self {
            backends: Backends::new(gpu, workers),
            delivery: Delivery::new(timeline),
            draws: Draws::default(),
            still: Still::default(),
            host_budget: HostBudget::new(host_cache_budget),
            targets: 0,
            host_targets: 0,
            has_forgotten: false,
        }
    }

    /// Checks that the device can paint this size, and creates a surface if the target `is_offscreen`.
    pub fn add_target(&mut self, size: Rect, is_deep: bool, is_offscreen: bool) -> Result<Option<Surface>> {
        self.backends.gpu.as_mut().map_or(Ok(()), |painter| painter.check_size(size, is_deep))?;
        let mut create = || match self.backends.gpu.as_mut() {
            Some(painter) => painter.create_surface(size, is_deep).map(Surface::Gpu),
            None => {
                try_vec(0, size.area() as usize * words_per_pixel(is_deep), "the target").map(Surface::Cpu)
            }
        };
        let surface = if is_offscreen { Some(create()?) } else { None };
        self.targets += 1;
        self.host_targets += usize::from(!is_offscreen);
        Ok(surface)
    }

    /// Frees a target's surface. Nothing can be painted without a target, so removing the last frees all caches too.
    pub fn remove_target(&mut self, surface: Option<Surface>) {
        self.host_targets -= usize::from(surface.is_none());
        let unused = surface
            .or_else(|| self.delivery.intermediate.take_if(|_| self.host_targets == 0).map(Surface::Gpu));
        if let (Some(Surface::Gpu(surface)), Some(painter)) = (unused, self.backends.gpu.as_mut()) {
            painter.destroy_surface(surface);
        }
        if self.host_targets == 0 {
            self.delivery.upright = Vec::new();
        }
        self.targets -= 1;
        if self.targets == 0 {
            self.trim();
        }
    }

    /// Frees all that frames can make again.
    pub fn trim(&mut self) {
        self.backends.sweep_gpu_images();
        self.draws = Draws::default();
        self.backends.gpu_rasters = Default::default();
        self.backends.cpu_rasters = Default::default();
        self.backends.cpu = cpu::Painter::new();
        self.delivery.upright = Vec::new();
        self.still = Still::default();
        self.host_budget.reset();

        if let Some(gpu) = &mut self.backends.gpu {
            if let Some(surface) = self.delivery.intermediate.take() {
                gpu.destroy_surface(surface);
            }
            gpu.trim();
        }
    }

    pub fn read(&mut self, surface: &Surface, size: Rect, rects: &[Rect], rows: &mut Rows) -> Result<()> {
        match (surface, self.backends.gpu.as_mut()) {
            (Surface::Gpu(surface), Some(painter)) => {
                let read = painter.read(surface, rects, rows, &mut Report::new(Profile::Off));
                painter.device().check_alive().and(read)
            }
            (Surface::Cpu(pixels), _) => {
                rows.write_from(rects, pixels, size.width());
                Ok(())
            }
            (Surface::Gpu(_), None) => unreachable!("a surface has its renderer's back end"),
        }
    }

    /// Releases what the cache held for these users.
    pub fn forget(&mut self, users: impl IntoIterator<Item = u64>) {
        for user in users {
            self.draws.cache.forget(user);
        }
        self.draws.release_dropped(&mut self.backends);
        self.has_forgotten = true;
        self.backends.settle_gpu();
    }

    /// Frees what nothing uses any more.
    pub fn settle(&mut self) {
        self.backends.sweep_gpu_images();
        if std::mem::take(&mut self.has_forgotten) {
            self.backends.gpu_rasters.sweep(0);
            self.backends.cpu_rasters.sweep(0);
        }
        self.backends.settle_gpu();
    }

    /// The host memory that prepared chunks and their coverage take.
    pub fn host_cache_bytes(&self) -> u64 {
        host_bytes(&self.draws.cache, &self.backends.cpu)
    }

    /// Evicts prepared chunks that exceed the budget. Call before the cache's frame ends.
    fn keep_host_budget(&mut self) {
        if let Some(evicted) = self.host_budget.choose_evicted(&self.draws.cache, &mut self.backends.cpu) {
            self.forget(self.draws.cache.users_of(evicted));
            self.backends.cpu.strips.limit_spare(0);
        }
    }

    fn end_frame(&mut self, subject: &Subject) {
        let views = if let Subject::Canvas(viewed) = subject { viewed.view_count() as u64 } else { 1 };
        self.backends.sweep_gpu_images();
        if let Some(gpu) = &mut self.backends.gpu {
            gpu.age_spares();
        }
        self.backends.cpu.end_frame();
        self.keep_host_budget();
        self.draws.cache.end_frame();
        self.still.end_frame();
        self.backends.age_rasters(views);
    }

    /// Paints a frame. If the destination is host memory, the pixels are there on return.
    pub fn render(
        &mut self,
        mut job: Job,
        destination: Destination,
        report: &mut Report,
    ) -> Result<Submitted> {
        let mut passes = Passes {
            backends: &mut self.backends,
            draws: &mut self.draws,
            still: &mut self.still,
            host_budget: &self.host_budget,
        };
        let painted = self.delivery.render(&mut passes, &mut job, destination, report);
        self.backends.workers.rest();
        self.end_frame(job.subject);
        let samples =
            self.backends.gpu.as_mut().map(|gpu| std::mem::take(&mut gpu.samples)).unwrap_or_default();
        report.lap(Phase::Submit);
        painted.map(|open| Submitted { id: open.id, was_split: job.was_split, samples, open: Some(open) })
    }

    /// As [`Self::render`], but first moves the pixels that survive a scroll, and paints only the rest. If the GPU
    /// has no room for the move, all the damage is painted.
    pub fn render_scrolled<'a>(
        &mut self,
        job: Job<'a, '_>,
        mut destination: Destination,
        ScrollPlan { scroll, copied, rest, spans }: &'a mut ScrollPlan,
        report: &mut Report,
    ) -> Result<Submitted> {
        let has_moved = match (&mut destination, &mut self.backends.gpu) {
            (Destination::Offscreen(Surface::Gpu(surface)), Some(gpu)) => {
                gpu.scroll(surface, scroll, report)?
            }
            (Destination::Offscreen(Surface::Gpu(_)), None) => false,
            (Destination::Offscreen(Surface::Cpu(pixels)), _) => {
                Rows::painted(pixels, job.size.width(), job.is_deep).scroll(copied, scroll.by, spans);
                true
            }
            (Destination::Host(rows), _) => {
                rows.scroll(copied, scroll.by, spans);
                true
            }
        };
        // The GPU's scroll has booked its own time.
        if !matches!(destination, Destination::Offscreen(Surface::Gpu(_))) {
            report.lap(Phase::HostCopy);
        }
        let written = job.damage.area();
        let damage = if has_moved { rest } else { job.damage };
        let submitted = self.render(Job { damage, ..job }, destination, report)?;
        if has_moved && report.is_profiled() {
            report.counters.sparse_written_pixels = written;
        }
        Ok(submitted)
    }
}
