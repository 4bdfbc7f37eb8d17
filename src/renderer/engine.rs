//! One frame's path, the same for submits and canvases and for both back ends: find what the damage
//! shows, prepare what is new, paint, and deliver.

use std::sync::Arc;

use crate::canvas::Chunks;
use crate::damage::{BIN, Bins, Region, TILE, Tiles};
use crate::error::{Result, error, try_vec};
use crate::geometry::{Placement, Rect};
use crate::pixels::{BYTES_PER_PIXEL, Rows};
use crate::prepare::{Cache, DrawList, Part, Pass, Reach, Request};
use crate::report::Report;
use crate::scene::Recording;
use crate::timeline::Timeline;
use crate::workers::Workers;
use crate::{cpu, gpu};

/// The cache's user for submitted scenes. Chunks have higher numbers.
const SUBMITTED: u64 = 0;

pub(super) enum Painter {
    Gpu {
        painter: Box<gpu::Painter>,
        /// Where frames for host memory are painted before they are copied.
        intermediate: Option<gpu::Surface>,
    },
    Cpu(Box<cpu::Painter>),
}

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
pub(super) struct Job<'a> {
    pub source: Source<'a>,
    pub destination: Destination<'a>,
    pub size: Rect,
    /// Premultiplied.
    pub background: u32,
    /// Not empty.
    pub damage: &'a Region,
}

pub(super) struct Engine {
    painter: Painter,
    workers: Workers,
    timeline: Arc<Timeline>,
    cache: Cache,
    list: DrawList,
    bins: Bins,
    /// Only to count the tiles of profiled frames on the CPU.
    tiles: Tiles,
}

impl Engine {
    pub fn new(painter: Painter, workers: Workers, timeline: Arc<Timeline>) -> Self {
        let (cache, list, bins, tiles) = Default::default();
        Self { painter, workers, timeline, cache, list, bins, tiles }
    }

    /// Checks that the device can paint this size, and makes pixels for it if they are `is_offscreen`.
    pub fn create_surface(&self, size: Rect, is_offscreen: bool) -> Result<Option<Surface>> {
        if let Painter::Gpu { painter, .. } = &self.painter {
            painter.check_size(size)?;
        }
        let create = || match &self.painter {
            Painter::Gpu { painter, .. } => painter.create_surface(size).map(Surface::Gpu),
            Painter::Cpu(_) => try_vec(0, size.area() as usize, "the target").map(Surface::Cpu),
        };
        is_offscreen.then(create).transpose()
    }

    pub fn read(&mut self, surface: &Surface, size: Rect, rects: &[Rect], rows: &mut Rows) -> Result<()> {
        match (surface, &mut self.painter) {
            (Surface::Gpu(surface), Painter::Gpu { painter, .. }) => {
                painter.read(surface, rects, rows, &mut Report::new(false))
            }
            (Surface::Cpu(pixels), _) => {
                let width = size.width() as usize;
                for &rect in rects {
                    let from_corner = &pixels[rect.y0 as usize * width + rect.x0 as usize..];
                    rows.write(rect, bytemuck::cast_slice(from_corner), width * BYTES_PER_PIXEL);
                }
                Ok(())
            }
            (Surface::Gpu(_), Painter::Cpu(_)) => unreachable!("a surface has its renderer's back end"),
        }
    }

    /// Lets go of what these users of the cache held.
    pub fn forget(&mut self, users: impl IntoIterator<Item = u64>) {
        users.into_iter().for_each(|user| self.cache.forget(user));
        self.release_dropped();
        self.settle();
    }

    pub fn settle(&mut self) {
        if let Painter::Gpu { painter, .. } = &mut self.painter {
            painter.settle();
        }
    }

    fn release_dropped(&mut self) {
        for slot in self.cache.take_dropped() {
            match &mut self.painter {
                Painter::Gpu { painter, .. } => painter.release(slot),
                Painter::Cpu(painter) => painter.release(slot),
            }
        }
    }

    /// Paints a frame and returns its id. Host memory holds it on return.
    pub fn render(&mut self, mut job: Job, report: &mut Report) -> Result<u64> {
        if let (Painter::Gpu { painter, intermediate }, Destination::Host(_)) =
            (&mut self.painter, &job.destination)
        {
            let size = intermediate.as_ref().map_or(Rect::EMPTY, gpu::Surface::size);
            if size.hull(job.size) != size {
                *intermediate = None;
                *intermediate = Some(painter.create_surface(size.hull(job.size))?);
                report.counters.damage_target_creations += 1;
            }
        }
        let damage = job.damage;
        let id = self.paint(&mut job, damage, true, report)?;
        report.lap(|report| &mut report.submit);
        if let (Painter::Gpu { painter, intermediate: Some(surface) }, Destination::Host(rows)) =
            (&mut self.painter, &mut job.destination)
        {
            painter.read(surface, damage.rects(), rows, report)?;
        }
        Ok(id)
    }

    /// Paints part of a frame, in halves if it is too large for the GPU's buffers.
    fn paint(
        &mut self,
        job: &mut Job,
        damage: &Region,
        ends_frame: bool,
        report: &mut Report,
    ) -> Result<u64> {
        self.bins.set(damage, job.size);
        report.lap(|report| &mut report.damage_setup);
        let is_full = job.damage.rects() == [job.size];
        let is_limited_to_damage = self.list_draws(job, damage, is_full)?;
        let (list, cache, bins, target) = (&self.list, &self.cache, &self.bins, job.size);
        let pass =
            Pass { list, cache, background: job.background, damage, bins, target, is_full, ends_frame };
        let outcome = match (&mut self.painter, &mut job.destination) {
            (Painter::Gpu { painter, .. }, Destination::Offscreen(Surface::Gpu(surface)))
            | (Painter::Gpu { painter, intermediate: Some(surface) }, Destination::Host(_)) => {
                painter.paint(&pass, surface, report)?
            }
            (Painter::Cpu(painter), destination) => {
                let id = self.timeline.submit(0, true);
                match destination {
                    Destination::Host(rows) => painter.paint(&pass, &self.workers, rows),
                    Destination::Offscreen(Surface::Cpu(pixels)) => {
                        painter.paint(&pass, &self.workers, &mut Rows::painted(pixels, target.width()));
                    }
                    Destination::Offscreen(Surface::Gpu(_)) => {
                        unreachable!("a surface has its renderer's back end")
                    }
                }
                self.timeline.complete(id);
                if report.is_profiled() {
                    self.tiles.set(damage, target);
                    report.count_submission(damage, is_full, self.tiles.list().len() as u64);
                }
                return Ok(id);
            }
            (Painter::Gpu { .. }, _) => unreachable!("a surface has its renderer's back end"),
        };
        match outcome {
            gpu::Outcome::Submitted(id) => {
                if is_limited_to_damage && !is_full {
                    report.counters.sparse_path_tile_bounds_submissions += 1;
                    report.counters.sparse_path_tile_bounds_tiles += damage.bounds().cells(TILE).area();
                }
                Ok(id)
            }
            gpu::Outcome::TooLarge { needed, limit } => {
                let [first, second] = halves(damage).ok_or_else(|| {
                    error!(
                        LimitExceeded,
                        "one 256 px bin needs a GPU buffer of {needed} bytes; the limit is {limit}"
                    )
                })?;
                self.paint(job, &first, false, report)?;
                self.paint(job, &second, ends_frame, report)
            }
        }
    }

    /// Lists and prepares what the damage shows. Returns whether anything was prepared only within it.
    fn list_draws(&mut self, job: &mut Job, damage: &Region, is_full: bool) -> Result<bool> {
        let (bounds, is_split) = (damage.bounds(), !std::ptr::eq(damage, job.damage));
        let is_one_off = matches!(job.source, Source::Scene(..)) && !is_full;
        self.list.clear();
        let mut add = |request: &Request, part: Part| {
            let reach = match () {
                // In a split frame, a chunk may be too large for the heap on its own.
                () if is_split && request.scissor.intersect(bounds) != request.scissor => {
                    Reach::OnlyDamage(bounds)
                }
                () if is_one_off => Reach::DamageUnlessKept(bounds),
                () => Reach::Around(job.size),
            };
            self.list.push(self.cache.request(request, reach), part, request.scissor);
        };
        match &mut job.source {
            Source::Canvas(chunks) => chunks.for_each_request(&self.bins, add),
            Source::Scene(recording, _) => {
                let (recording, placement) = (Some(&*recording), Placement::IDENTITY);
                add(
                    &Request { user: SUBMITTED, recording, layer_alpha: None, placement, scissor: job.size },
                    Part::Drawing,
                );
            }
        }
        let is_limited_to_damage = self.cache.has_jobs_limited_to_damage();
        let prepared = self.cache.prepare(&self.bins, &self.workers);
        self.release_dropped();
        prepared?;
        self.list.find_groups(&self.cache, bounds, &self.bins);
        Ok(is_limited_to_damage)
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
