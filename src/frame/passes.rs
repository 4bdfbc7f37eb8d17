//! Turns a frame into passes: lists what the damage shows, and makes it fit the back end's memory.

use super::engine::{Engine, HAS_GPU, HIGHLIGHT, Job, Nested, SUBMITTED, Subject};
use super::rasters::{Full, Rasters};
use super::still::Under;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::pixels::Rows;
use crate::base::wide::Wide;
use crate::damage::{BIN, Bins, Region, Tiles};
use crate::filter::{Program, WORD_BYTES};
use crate::geometry::{Placement, Rect};
use crate::gpu::{self, Shortage};
use crate::prepare::{DrawList, Part, Pass, Reach, Request};
use crate::profile::report::{Phase, Report};
use crate::profile::routes::{Route, Routes, planner};

/// The texel buffer starts with this many words.
const MIN_WORDS: u64 = 1 << 18;

/// While chunks are listed, threads are woken for those so far after each so many.
const REQUESTS_PER_CALL: usize = 32;

/// Where one back end paints.
pub(crate) enum Output<'a, 'b> {
    Gpu(&'a gpu::Surface),
    Cpu(&'a mut Rows<'b>),
}

/// One try at painting a part of a frame.
pub(crate) struct Attempt<'a, 'b, 'c> {
    pub output: &'a mut Output<'b, 'c>,
    pub report: &'a mut Report,
    /// Whether the part is less than the frame, which was too large.
    pub is_split: bool,
}

/// Why an attempt stopped.
pub(crate) enum Stop {
    Error(Error),
    Shortage(Shortage),
    Full(Full),
}

pub(crate) type Flow<T> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Full> for Stop {
    fn from(full: Full) -> Self {
        Self::Full(full)
    }
}

impl Engine {
    /// Paints part of a frame, in halves if it is too large for the buffers. If a bin does not fit, the
    /// others are still tried, so that the shortage is the frame's worst.
    pub(crate) fn paint(
        &mut self,
        job: &mut Job,
        damage: &Region,
        output: &mut Output,
        ends_frame: bool,
        report: &mut Report,
    ) -> Result<Result<(), Shortage>> {
        let attempt = &mut Attempt { output, report, is_split: !std::ptr::eq(damage, job.damage) };
        let mut outcome = self.paint_with_room(job, damage, ends_frame, attempt);
        // A copy of what lies still is only a shortcut, and must never be why a frame fails.
        let lacks_room =
            outcome.as_ref().map_or_else(|error| error.kind() == ErrorKind::OutOfMemory, Result::is_err);
        if lacks_room && self.still.give_up() {
            self.resize_texels(0, attempt)?;
            outcome = self.paint_with_room(job, damage, ends_frame, attempt);
        }
        let outcome = outcome?;
        if matches!(outcome, Err(Shortage::Budget { .. }))
            && self.gpu.as_mut().is_some_and(gpu::Painter::release_spares)
        {
            return self.paint(job, damage, output, ends_frame, report);
        }
        let may_split = outcome.is_err_and(|shortage| shortage != Shortage::TooHeavy);
        let Some([first, second]) = may_split.then(|| halves(damage)).flatten() else { return Ok(outcome) };
        job.was_split = true;
        let first = self.paint(job, &first, output, false, report)?;
        let second = self.paint(job, &second, output, ends_frame, report)?;
        Ok(first.err().max(second.err()).map_or(Ok(()), Err))
    }

    /// Tries until the texel buffer is large enough, or can be made no emptier and no larger.
    fn paint_with_room(
        &mut self,
        job: &mut Job,
        damage: &Region,
        ends_frame: bool,
        attempt: &mut Attempt,
    ) -> Result<Result<(), Shortage>> {
        loop {
            let (capacity, limit) = self.texel_sizes(attempt);
            if capacity != self.rasters(attempt).capacity() || capacity > limit {
                self.resize_texels(0, attempt)?;
            }
            let evicts_from = match attempt.output {
                Output::Gpu(_) => limit,
                Output::Cpu(_) => limit.min(self.host_budget.texel_words()),
            };
            self.rasters(attempt).begin_attempt(evicts_from);
            let capacity = self.rasters(attempt).capacity();
            let was_empty = self.rasters(attempt).used() == 0;
            let stop = match self.try_to_paint(job, damage, ends_frame, attempt) {
                Ok(()) => return Ok(Ok(())),
                Err(stop) => stop,
            };
            // What a stopped attempt had allocated is known to no entry.
            self.rasters(attempt).reset(capacity);
            let needed = match stop {
                Stop::Error(error) => return Err(error),
                Stop::Shortage(shortage) => return Ok(Err(shortage)),
                Stop::Full(Full(needed)) => needed,
            };
            let least = if was_empty { u64::from(capacity) + 1 } else { 0 };
            let wanted =
                (needed / 2 * 3).max(least).max(MIN_WORDS).next_power_of_two().min(limit.into()) as u32;
            if was_empty && (wanted <= capacity || needed > limit.into()) {
                let bytes = needed.max(least) * WORD_BYTES;
                return Ok(Err(match (&attempt.output, &self.gpu) {
                    (Output::Gpu(_), Some(gpu)) => gpu.texel_shortage(bytes),
                    _ => Shortage::Buffer { needed: bytes, limit: u64::from(limit) * WORD_BYTES },
                }));
            }
            if wanted > capacity {
                self.resize_texels(wanted, attempt)?;
            }
        }
    }

    fn try_to_paint(
        &mut self,
        job: &mut Job,
        damage: &Region,
        ends_frame: bool,
        attempt: &mut Attempt,
    ) -> Flow<()> {
        let is_full = job.damage.rects() == [job.size];
        let planned = self.set_bins(damage, job.size, is_full, attempt.is_split);
        attempt.report.lap(Phase::DamageSetup);
        let has_tiles = damage.rects().len() > 1 && matches!(attempt.output, Output::Gpu(_));
        let size = job.size;
        let is_split = attempt.is_split;
        let report = &mut *attempt.report;
        let routes = self.list_items(job, damage.bounds(), planned, is_split, |tiles| {
            if has_tiles {
                report.lap(Phase::Submit);
                tiles.set(damage, size);
                report.lap(Phase::DamageSetup);
            }
        })?;
        let under = match self.find_groups_over_still(job, attempt) {
            Under::Painted => None,
            Under::Kept(view) => Some(view),
            Under::Wanted(area) => {
                self.copy_still(job, area, attempt)?;
                return self.try_to_paint(job, damage, ends_frame, attempt);
            }
        };
        if let Some(underlay) = &mut job.underlay {
            underlay.note_draws(&self.list, &self.cache);
        }
        if self.list.has_rasters() {
            let (list, bindings) = self.bind_rasters(job, damage, planned, attempt)?;
            self.set_bins(damage, job.size, is_full, attempt.is_split);
            self.list = list.part(list.all(), self.bins.bounds(), [0, 0], &bindings);
        }
        let list = &self.list;
        let cache = &self.cache;
        let bins = &self.bins;
        let target = job.size;
        let background = job.background;
        let pass = Pass {
            list,
            cache,
            background,
            under,
            is_straight: job.is_straight,
            damage,
            bins,
            tiles: has_tiles.then_some(&self.tiles),
            target,
            is_full,
            ends_frame,
            routes,
            intermediate: None,
        };
        match attempt.output {
            Output::Gpu(surface) => {
                let gpu = self.gpu.as_mut().expect(HAS_GPU);
                gpu.paint(&pass, surface, &self.route_modes, attempt.report)?.map_err(Stop::Shortage)?;
            }
            Output::Cpu(rows) => {
                self.cpu.paint(&pass, &self.workers, rows);
                if attempt.report.is_profiled() {
                    self.tiles.set(damage, target);
                    attempt.report.count_submission(damage, is_full, self.tiles.list().len() as u64);
                }
            }
        }
        Ok(())
    }

    /// Paints a list into the texel buffer, at an address, and then runs a program there.
    pub(crate) fn paint_intermediate(
        &mut self,
        list: &DrawList,
        target: Rect,
        background: Wide,
        intermediate: (u32, &Program),
        attempt: &mut Attempt,
    ) -> Flow<()> {
        let (mut damage, mut bins) = (Region::default(), Bins::default());
        damage.set([target], target);
        bins.set(&damage, target);
        let cache = &self.cache;
        let damage = &damage;
        let bins = &bins;
        let routes = Routes::default();
        let intermediate = Some(intermediate);
        let pass = Pass {
            list,
            cache,
            background,
            under: None,
            is_straight: false,
            damage,
            bins,
            tiles: None,
            target,
            is_full: true,
            ends_frame: false,
            routes,
            intermediate,
        };
        match attempt.output {
            Output::Gpu(surface) => {
                let gpu = self.gpu.as_mut().expect(HAS_GPU);
                gpu.paint(&pass, surface, &self.route_modes, attempt.report)?.map_err(Stop::Shortage)?;
            }
            Output::Cpu(_) => self.cpu.paint_intermediate(&pass, &self.workers),
        }
        Ok(())
    }

    /// Those of the back end that is painting.
    pub(crate) fn rasters(&mut self, attempt: &Attempt) -> &mut Rasters {
        match attempt.output {
            Output::Gpu(_) => &mut self.gpu_rasters,
            Output::Cpu(_) => &mut self.cpu_rasters,
        }
    }

    /// How many words of texels that back end holds, and the most that it can.
    pub(super) fn texel_sizes(&self, attempt: &Attempt) -> (u32, u32) {
        match attempt.output {
            Output::Gpu(_) => self.gpu.as_ref().expect(HAS_GPU).texel_sizes(),
            Output::Cpu(_) => self.cpu.texel_sizes(),
        }
    }

    fn resize_texels(&mut self, count: u32, attempt: &Attempt) -> Result<()> {
        self.rasters(attempt).reset(0);
        match attempt.output {
            Output::Gpu(_) => self.gpu.as_mut().expect(HAS_GPU).resize_texels(count)?,
            Output::Cpu(_) => self.cpu.resize_texels(count)?,
        }
        self.rasters(attempt).reset(count);
        Ok(())
    }

    /// Returns the routes that the damage calls for.
    fn set_bins(&mut self, damage: &Region, target: Rect, is_full: bool, is_split: bool) -> Routes {
        self.bins.set(damage, target);
        let dense_pixels = Rect { x0: 0, y0: 0, ..damage.bounds() }.area();
        let facts = planner::Damage { is_full, is_split, pixels: damage.area(), dense_pixels };
        let routes = planner::for_damage(&self.route_modes, &facts);
        if !routes.has(Route::ActiveBins) && self.gpu.is_some() {
            self.bins.widen_to_origin();
        }
        routes
    }

    /// Lists and prepares what the damage, within this box, shows. Returns the routes that it really took.
    pub(crate) fn list_draws(
        &mut self,
        job: &mut Job,
        bounds: Rect,
        routes: Routes,
        is_split: bool,
    ) -> Result<Routes> {
        let routes = self.list_items(job, bounds, routes, is_split, |_| ())?;
        self.list.find_groups(0, &self.cache, &self.bins);
        Ok(routes)
    }

    /// The same without finding the groups. While other threads prepare, this one does its `own_work`.
    fn list_items(
        &mut self,
        job: &mut Job,
        bounds: Rect,
        routes: Routes,
        is_split: bool,
        own_work: impl FnOnce(&mut Tiles),
    ) -> Result<Routes> {
        let is_one_off = !matches!(job.subject, Subject::Canvas(_)) && routes.has(Route::TileBounds);
        self.list.clear();
        let mut asked = 0usize;
        let workers = &self.workers;
        let mut add = |request: &Request, part: Part| {
            asked += 1;
            if asked.is_multiple_of(REQUESTS_PER_CALL) {
                workers.rouse(self.cache.threads_wanted());
            }
            let reach = match () {
                // In a split frame, a chunk may be too large for the heap on its own.
                () if is_split && request.scissor.intersect(bounds) != request.scissor => {
                    Reach::OnlyDamage(bounds)
                }
                () if is_one_off => Reach::DamageUnlessKept(request.scissor.intersect(bounds)),
                () if routes.has(Route::TileBounds) && is_far_larger(request, bounds) => {
                    Reach::DamageIfFleeting { target: job.size, damage: bounds }
                }
                () => Reach::Around(job.size),
            };
            self.list.push(self.cache.request(request, reach), part, request.scissor);
        };
        let whole = |user, recording, placement| Request {
            user,
            recording: Some(recording),
            layer_alpha: None,
            placement,
            scissor: job.size,
        };
        match job.subject {
            Subject::Canvas(chunks) => chunks.for_each_request(&self.bins, &mut add),
            Subject::Scene(recording, _) => {
                add(&whole(SUBMITTED, recording, Placement::IDENTITY), Part::Drawing)
            }
            Subject::Nested(contents) => {
                for (index, Nested { recording, placement, scissor }) in contents.iter().enumerate() {
                    let request = whole(Subject::nested_user(job.depth - 1, index), recording, *placement);
                    add(&Request { scissor: *scissor, ..request }, Part::Drawing);
                }
            }
        }
        if let Some(tint) = &job.highlight {
            add(&whole(HIGHLIGHT, tint, Placement::IDENTITY), Part::Drawing);
        }
        let is_limited_to_damage = self.cache.has_jobs_limited_to_damage();
        let prepared = self.cache.prepare(&self.bins, &self.workers, || own_work(&mut self.tiles));
        self.release_dropped();
        prepared?;
        Ok(routes.with(Route::TileBounds, is_limited_to_damage))
    }
}

/// The damage on each side of a line between bins, unless it lies in one bin.
fn halves(damage: &Region) -> Option<[Region; 2]> {
    let bounds = damage.bounds();
    let bins = damage.bounds().cells(BIN);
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
