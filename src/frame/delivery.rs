//! Gets a frame into its destination: a surface of either back end, or host memory.

use std::sync::Arc;

use super::HAS_GPU;
use super::attempt::Output;
use super::job::{Destination, Job, Surface};
use super::passes::Passes;
use crate::base::error::{ErrorKind, Result, error, try_vec, try_zeroed};
use crate::base::pixels::{Rows, words_per_pixel};
use crate::geometry::Rect;
use crate::gpu::{self, Shortage};
use crate::profile::report::{Phase, Report};
use crate::profile::timeline::{OpenFrame, Timeline};

/// Copying a reoriented frame uses one thread for every this many pixels. Each thread takes `BAND` rows at a time.
const PIXELS_PER_THREAD: u64 = 200_000;
const BAND: i32 = 64;

/// Holds the pixels that a frame passes through when it cannot be painted in place.
pub(super) struct Delivery {
    /// Where the GPU paints frames for host memory, before they are copied.
    pub intermediate: Option<gpu::Surface>,
    /// Where the CPU paints frames for host memory that is reoriented, before they are copied.
    pub upright: Vec<u32>,
    timeline: Arc<Timeline>,
}

impl Delivery {
    pub fn new(timeline: Arc<Timeline>) -> Self {
        Self { intermediate: None, upright: Vec::new(), timeline }
    }

    /// Paints a frame into its destination. The frame stays pending while the result is kept.
    pub fn render(
        &mut self,
        passes: &mut Passes,
        job: &mut Job,
        destination: Destination,
        report: &mut Report,
    ) -> Result<OpenFrame> {
        match destination {
            Destination::Offscreen(Surface::Gpu(surface)) => {
                self.render_to_surface(passes, job, surface, report)
            }
            Destination::Offscreen(Surface::Cpu(pixels)) => {
                let mut rows = Rows::painted(pixels, job.size.width(), job.is_deep);
                self.render_on_cpu(passes, job, &mut rows, report)
            }
            Destination::Host(mut rows) if passes.backends.gpu.is_some() => {
                self.render_through_gpu(passes, job, &mut rows, report)
            }
            Destination::Host(mut rows) if rows.is_reoriented() => {
                self.render_reoriented(passes, job, &mut rows, report)
            }
            Destination::Host(mut rows) => self.render_on_cpu(passes, job, &mut rows, report),
        }
    }

    fn render_on_cpu(
        &mut self,
        passes: &mut Passes,
        job: &mut Job,
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<OpenFrame> {
        let frame = self.timeline.open_frame(self.timeline.submit(0, true));
        let painted = passes.paint(job, job.damage, &mut Output::Cpu(rows), true, report);
        self.timeline.complete(frame.id);
        report.lap(Phase::Submit);
        painted?.map(|()| frame).map_err(refusal)
    }

    /// Paints on the GPU. A frame that is too heavy for it is painted on the CPU, and written to the surface.
    fn render_to_surface(
        &mut self,
        passes: &mut Passes,
        job: &mut Job,
        surface: &gpu::Surface,
        report: &mut Report,
    ) -> Result<OpenFrame> {
        let id = match passes.paint(job, job.damage, &mut Output::Gpu(surface), true, report)? {
            Ok(()) => Ok(self.timeline.newest()),
            Err(Shortage::TooLarge | Shortage::TooHeavy) => {
                log::info!("painting a frame on the CPU: it holds too much for the GPU");
                let words = surface.size().area() as usize * words_per_pixel(job.is_deep);
                let mut pixels = try_vec(0, words, "the frame")?;
                let mut rows = Rows::painted(&mut pixels, surface.size().width(), job.is_deep);
                passes.paint(job, job.damage, &mut Output::Cpu(&mut rows), true, report)?.map_err(refusal)?;
                passes.backends.gpu.as_mut().expect(HAS_GPU).write(surface, job.damage.rects(), &pixels)
            }
            Err(shortage) => Err(refusal(shortage)),
        };
        report.lap(Phase::Submit);
        id.map(|id| self.timeline.open_frame(id))
    }

    /// Paints into `intermediate`, which all host-memory targets share, and reads the damage back.
    fn render_through_gpu(
        &mut self,
        passes: &mut Passes,
        job: &mut Job,
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<OpenFrame> {
        let is_deep = job.is_deep;
        if let Some(other) = self.intermediate.take_if(|surface| surface.is_deep != is_deep) {
            passes.backends.gpu.as_mut().expect(HAS_GPU).destroy_surface(other);
        }
        let size = self.intermediate.as_ref().map_or(Rect::EMPTY, gpu::Surface::size);
        let surface = match self.intermediate.take().filter(|_| size.hull(job.size) == size) {
            Some(surface) => surface,
            None => {
                let gpu = passes.backends.gpu.as_mut().expect(HAS_GPU);
                report.counters.damage_target_creations += 1;
                // If the budget has no room for a surface that fits the earlier targets too, fit only this one.
                gpu.create_surface(size.hull(job.size), is_deep)
                    .or_else(|_| gpu.create_surface(job.size, is_deep))?
            }
        };
        report.lap(Phase::DamageSetup);
        let frame = self.render_to_surface(passes, job, &surface, report);
        // The surface has grown for other targets, and that excess may be the memory that this frame lacks.
        if surface.size() != job.size && frame.as_ref().is_err_and(|it| it.kind() == ErrorKind::OutOfMemory) {
            passes.backends.gpu.as_mut().expect(HAS_GPU).destroy_surface(surface);
            return self.render_through_gpu(passes, job, rows, report);
        }
        let surface = self.intermediate.insert(surface);
        let frame = frame?;
        passes
            .backends
            .gpu
            .as_mut()
            .expect(HAS_GPU)
            .read(surface, job.damage.rects(), rows, report)
            .map(|()| frame)
    }

    /// Paints upright on the CPU, and copies the damage into host memory that is rotated or flipped.
    fn render_reoriented(
        &mut self,
        passes: &mut Passes,
        job: &mut Job,
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<OpenFrame> {
        let width = job.size.width();
        let area = job.size.area() as usize * words_per_pixel(job.is_deep);
        let mut upright = std::mem::take(&mut self.upright);
        if upright.len() < area {
            upright = try_zeroed(area, "the upright frame")?;
        }
        let painted = &mut Rows::painted(&mut upright[..area], width, job.is_deep);
        let frame = self.render_on_cpu(passes, job, painted, report)?;
        let threads = (job.damage.area() / PIXELS_PER_THREAD) as usize;
        let damage = job.damage.rects();
        passes.backends.workers.for_each(
            threads,
            &mut Vec::<()>::new(),
            rows.bands(0, BAND),
            |(), mut band| band.write_from(damage, &upright, width),
        );
        self.upright = upright;
        report.lap(Phase::HostCopy);
        Ok(frame)
    }
}

/// The error for a shortage that splitting the frame could not overcome.
fn refusal(shortage: Shortage) -> crate::base::error::Error {
    match shortage {
        Shortage::Budget { needed, budget } => error!(
            OutOfMemory,
            "the targets and one 256 px bin of this frame need {needed} bytes, but memory_budget is {budget}"
        ),
        Shortage::Buffer { needed, limit } => {
            error!(LimitExceeded, "one 256 px bin needs a buffer of {needed} bytes; the limit is {limit}")
        }
        Shortage::TooLarge | Shortage::TooHeavy => {
            error!(LimitExceeded, "one tile holds too much for the GPU")
        }
    }
}
