//! One frame's path, the same for submits and canvases and for both back ends: find what the damage
//! shows, prepare what is new, paint, and deliver.

use std::sync::Arc;

use crate::canvas::Chunks;
use crate::damage::{BIN, Bins, Region, Tiles};
use crate::error::{Result, error, try_vec};
use crate::geometry::{Placement, Rect};
use crate::gpu::Shortage;
use crate::pixels::{BYTES_PER_PIXEL, Rows};
use crate::prepare::{Cache, DrawList, Part, Pass, Reach, Request};
use crate::report::{Phase, Profile, Report};
use crate::routes::{Route, RouteModes, Routes, planner};
use crate::scene::Recording;
use crate::timeline::Timeline;
use crate::workers::Workers;
use crate::{cpu, gpu};

/// The cache's users for submitted scenes and for the highlight. Chunks have higher numbers.
const SUBMITTED: u64 = 0;
const HIGHLIGHT: u64 = 1;

const HAS_GPU: &str = "only a renderer with a GPU has surfaces on one";

/// An offscreen target's pixels.
pub(super) enum Surface {
    Gpu(gpu::Surface),
    Cpu(Vec<u32>),
}

pub(super) enum Source<'a> {
    Canvas(&'a mut Chunks),
    /// With the caller's damage.
    Scene(Arc<Recording>, Option<&'a [Rect]>),
}

pub(super) enum Destination<'a> {
    Offscreen(&'a mut Surface),
    Host(Rows<'a>),
}

/// A frame to paint.
pub(super) struct Job<'a, 'b> {
    pub source: &'a mut Source<'b>,
    /// Drawn over the source.
    pub highlight: Option<Arc<Recording>>,
    pub size: Rect,
    /// Premultiplied.
    pub background: u32,
    /// Not empty.
    pub damage: &'a Region,
    pub was_split: bool,
}

/// A frame that is on its way.
pub(super) struct Submitted {
    pub id: u64,
    pub was_split: bool,
    pub samples: Vec<gpu::Sample>,
}

pub(super) struct Engine {
    pub gpu: Option<gpu::Painter>,
    /// Where the GPU paints frames for host memory, before they are copied.
    intermediate: Option<gpu::Surface>,
    /// Paints where there is no GPU, and what a software driver cannot.
    cpu: cpu::Painter,
    workers: Arc<Workers>,
    timeline: Arc<Timeline>,
    pub route_modes: RouteModes,
    targets: usize,
    /// Those of them in host memory.
    host_targets: usize,
    cache: Cache,
    list: DrawList,
    bins: Bins,
    /// Only to count the tiles of profiled frames on the CPU.
    tiles: Tiles,
}

/// Where one back end paints.
enum Output<'a, 'b> {
    Gpu(&'a gpu::Surface),
    Cpu(&'a mut Rows<'b>),
}

impl Engine {
    pub fn new(gpu: Option<gpu::Painter>, workers: Arc<Workers>, timeline: Arc<Timeline>) -> Self {
        let (intermediate, route_modes, targets, host_targets, cache, list, bins, tiles) = Default::default();
        let cpu = cpu::Painter::new();
        Self {
            gpu,
            intermediate,
            cpu,
            workers,
            timeline,
            route_modes,
            targets,
            host_targets,
            cache,
            list,
            bins,
            tiles,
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
        self.targets -= 1;
        if self.targets == 0 {
            self.trim();
        }
    }

    /// Frees all that frames can make again.
    pub fn trim(&mut self) {
        (self.cache, self.list, self.bins, self.tiles) = Default::default();
        self.cpu = cpu::Painter::new();
        if let Some(gpu) = &mut self.gpu {
            self.intermediate.take().into_iter().for_each(|surface| gpu.destroy_surface(surface));
            gpu.trim();
        }
    }

    pub fn read(&mut self, surface: &Surface, size: Rect, rects: &[Rect], rows: &mut Rows) -> Result<()> {
        match (surface, self.gpu.as_mut()) {
            (Surface::Gpu(surface), Some(painter)) => {
                painter.read(surface, rects, rows, &mut Report::new(Profile::Off))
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
        users.into_iter().for_each(|user| self.cache.forget(user));
        self.release_dropped();
        self.settle();
    }

    pub fn settle(&mut self) {
        self.gpu.as_mut().into_iter().for_each(gpu::Painter::settle);
    }

    fn release_dropped(&mut self) {
        for slot in self.cache.take_dropped() {
            self.gpu.iter_mut().for_each(|gpu| gpu.release(slot));
            self.cpu.release(slot);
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
            Destination::Host(mut rows) => self.render_on_cpu(&mut job, &mut rows, report),
        };
        let samples = self.gpu.as_mut().map(|gpu| std::mem::take(&mut gpu.samples)).unwrap_or_default();
        painted.map(|id| Submitted { id, was_split: job.was_split, samples })
    }

    fn render_on_cpu(&mut self, job: &mut Job, rows: &mut Rows, report: &mut Report) -> Result<u64> {
        let id = self.timeline.submit(0, true);
        let painted = self.paint(job, job.damage, &mut Output::Cpu(rows), true, report);
        self.timeline.complete(id);
        report.lap(Phase::Submit);
        painted.map(|_| id)
    }

    fn render_to_surface(
        &mut self,
        job: &mut Job,
        surface: &gpu::Surface,
        report: &mut Report,
    ) -> Result<u64> {
        let id = match self.paint(job, job.damage, &mut Output::Gpu(surface), true, report)? {
            Ok(()) => Ok(self.timeline.newest()),
            Err(Shortage::Budget { needed, budget }) => Err(error!(
                OutOfMemory,
                "the targets and one 256 px bin of this frame need {needed} bytes, but memory_budget is {budget}"
            )),
            Err(Shortage::Buffer { needed, limit }) => Err(error!(
                LimitExceeded,
                "one 256 px bin needs a GPU buffer of {needed} bytes; the limit is {limit}"
            )),
            Err(Shortage::Turns) => {
                log::info!("painting a frame on the CPU: a tile holds too much for a software driver");
                let mut pixels = try_vec(0, surface.size().area() as usize, "the frame")?;
                let mut rows = Rows::painted(&mut pixels, surface.size().width());
                _ = self.paint(job, job.damage, &mut Output::Cpu(&mut rows), true, report)?;
                self.gpu.as_mut().expect(HAS_GPU).write(surface, job.damage.rects(), &pixels)
            }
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
        let surface = self.intermediate.insert(surface);
        let id = id?;
        self.gpu.as_mut().expect(HAS_GPU).read(surface, job.damage.rects(), rows, report).map(|()| id)
    }

    /// Paints part of a frame, in halves if it is too large for the GPU's buffers. If a bin does not fit,
    /// the others are still tried, so that the shortage is the frame's worst.
    fn paint(
        &mut self,
        job: &mut Job,
        damage: &Region,
        output: &mut Output,
        ends_frame: bool,
        report: &mut Report,
    ) -> Result<Result<(), Shortage>> {
        let (is_full, is_split) = (job.damage.rects() == [job.size], !std::ptr::eq(damage, job.damage));
        let routes = self.set_bins(damage, job.size, is_full, is_split);
        report.lap(Phase::DamageSetup);
        let routes = self.list_draws(job, damage.bounds(), routes, is_split)?;
        let (list, cache, bins, target, background) =
            (&self.list, &self.cache, &self.bins, job.size, job.background);
        let pass = Pass { list, cache, background, damage, bins, target, is_full, ends_frame, routes };
        let outcome = match output {
            Output::Gpu(surface) => {
                self.gpu.as_mut().expect(HAS_GPU).paint(&pass, surface, &self.route_modes, report)?
            }
            Output::Cpu(rows) => {
                self.cpu.paint(&pass, &self.workers, rows);
                if report.is_profiled() {
                    self.tiles.set(damage, target);
                    report.count_submission(damage, is_full, self.tiles.list().len() as u64);
                }
                Ok(())
            }
        };
        let may_split = outcome.is_err_and(|shortage| shortage != Shortage::Turns);
        let Some([first, second]) = may_split.then(|| halves(damage)).flatten() else { return Ok(outcome) };
        job.was_split = true;
        let first = self.paint(job, &first, output, false, report)?;
        let second = self.paint(job, &second, output, ends_frame, report)?;
        Ok(first.err().max(second.err()).map_or(Ok(()), Err))
    }

    /// Returns the routes that the damage calls for.
    fn set_bins(&mut self, damage: &Region, target: Rect, is_full: bool, is_split: bool) -> Routes {
        self.bins.set(damage, target);
        let dense_bins = Rect { x0: 0, y0: 0, ..damage.bounds() }.cells(BIN).area();
        let facts =
            planner::Damage { is_full, is_split, damaged_bins: self.bins.really_damaged(), dense_bins };
        let routes = planner::for_damage(&self.route_modes, &facts);
        if !routes.has(Route::ActiveBins) && self.gpu.is_some() {
            self.bins.widen_to_origin();
        }
        routes
    }

    /// Lists and prepares what the damage, within this box, shows. Returns the routes that it really took.
    fn list_draws(&mut self, job: &mut Job, bounds: Rect, routes: Routes, is_split: bool) -> Result<Routes> {
        let is_one_off = matches!(job.source, Source::Scene(..)) && routes.has(Route::TileBounds);
        self.list.clear();
        let mut add = |request: &Request, part: Part| {
            let reach = match () {
                // In a split frame, a chunk may be too large for the heap on its own.
                () if is_split && request.scissor.intersect(bounds) != request.scissor => {
                    Reach::OnlyDamage(bounds)
                }
                () if is_one_off => Reach::DamageUnlessKept(bounds),
                () if routes.has(Route::TileBounds) && is_far_larger(request, bounds) => {
                    Reach::DamageIfFleeting { target: job.size, damage: bounds }
                }
                () => Reach::Around(job.size),
            };
            self.list.push(self.cache.request(request, reach), part, request.scissor);
        };
        let whole = |user, recording| {
            let (placement, scissor) = (Placement::IDENTITY, job.size);
            Request { user, recording: Some(recording), layer_alpha: None, placement, scissor }
        };
        match job.source {
            Source::Canvas(chunks) => chunks.for_each_request(&self.bins, &mut add),
            Source::Scene(recording, _) => add(&whole(SUBMITTED, recording), Part::Drawing),
        }
        job.highlight.iter().for_each(|tint| add(&whole(HIGHLIGHT, tint), Part::Drawing));
        let is_limited_to_damage = self.cache.has_jobs_limited_to_damage();
        let prepared = self.cache.prepare(&self.bins, &self.workers);
        self.release_dropped();
        prepared?;
        self.list.find_groups(&self.cache, &self.bins);
        Ok(routes.with(Route::TileBounds, is_limited_to_damage))
    }
}

/// The damage on each side of a line between bins, unless it lies in one bin.
fn halves(damage: &Region) -> Option<[Region; 2]> {
    let (bounds, bins) = (damage.bounds(), damage.bounds().cells(BIN));
    let (x, y) = (bins.x0.midpoint(bins.x1) * BIN, bins.y0.midpoint(bins.y1) * BIN);
    let limits = match (bins.width(), bins.height()) {
        (1, 1) => return None,
        (width, height) if width > height => [Rect { x1: x, ..bounds }, Rect { x0: x, ..bounds }],
        _ => [Rect { y1: y, ..bounds }, Rect { y0: y, ..bounds }],
    };
    Some(limits.map(|limit| {
        let mut half = Region::default();
        half.set(damage.rects().iter().copied(), limit);
        half
    }))
}

/// Whether preparing all of a request would cost far more than this damage does, as when a host records
/// its whole interface into one chunk.
fn is_far_larger(request: &Request, damage: Rect) -> bool {
    const MUCH_WORK: u64 = 2000;
    request.scissor.area() > 8 * request.scissor.intersect(damage).area()
        && request.recording.is_some_and(|recording| recording.extent.work > MUCH_WORK)
}
