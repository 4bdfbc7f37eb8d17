//! Paints a frame's damage in as many passes as the back end's memory needs.
//!
//! An attempt lists the draws, makes the pixels that they read, and paints. If it lacks room, these are tried in
//! order:
//!
//! 1. Empty the texel buffer, and grow it up to its limit.
//! 2. Do without the copy of the still chunks.
//! 3. Free the GPU's spare memory, if the budget is what fell short.
//! 4. Halve the damage between bins, and paint each half in the same way. One bin is never split.

use super::HAS_GPU;
use super::attempt::{Attempt, Flow, Output, Stop};
use super::backends::Backends;
use super::budget::HostBudget;
use super::draws::Draws;
use super::effects::Effects;
use super::job::Job;
use super::rasters::Full;
use super::still::{Still, Under};
use crate::base::error::{ErrorKind, Result};
use crate::damage::{BIN, Region};
use crate::filter::WORD_BYTES;
use crate::geometry::Rect;
use crate::gpu::{self, Shortage};
use crate::prepare::Pass;
use crate::profile::report::{Phase, Report};

/// The texel buffer starts with this many words.
const MIN_WORDS: u64 = 1 << 18;

/// The parts of the engine that painting needs, borrowed for one frame.
pub(super) struct Passes<'a> {
    pub backends: &'a mut Backends,
    pub draws: &'a mut Draws,
    pub still: &'a mut Still,
    pub host_budget: &'a HostBudget,
}

impl Passes<'_> {
    /// Paints part of a frame, in halves if it is too large for the buffers. If a bin does not fit, the
    /// others are still tried, so that the error can name a budget that is enough for all of them.
    ///
    /// The outer result is a failure. The inner one is a shortage, which the caller may get round in another way.
    pub fn paint(
        &mut self,
        job: &mut Job,
        damage: &Region,
        output: &mut Output,
        ends_frame: bool,
        report: &mut Report,
    ) -> Result<Result<(), Shortage>> {
        let attempt = &mut Attempt { output, report, is_split: !std::ptr::eq(damage, job.damage) };
        let mut outcome = self.paint_with_room(job, damage, ends_frame, attempt);
        // The copy of the still chunks is only a shortcut, and must never be why a frame fails.
        let lacks_room =
            outcome.as_ref().map_or_else(|error| error.kind() == ErrorKind::OutOfMemory, Result::is_err);
        if lacks_room && self.still.give_up() {
            self.backends.resize_texels(0, attempt)?;
            outcome = self.paint_with_room(job, damage, ends_frame, attempt);
        }
        let outcome = outcome?;
        if matches!(outcome, Err(Shortage::Budget { .. }))
            && self.backends.gpu.as_mut().is_some_and(gpu::Painter::release_spares)
        {
            return self.paint(job, damage, output, ends_frame, report);
        }
        let may_split = outcome.is_err_and(|shortage| shortage != Shortage::TooHeavy);
        if !may_split {
            return Ok(outcome);
        }
        let Some([first, second]) = halves(damage) else { return Ok(outcome) };
        job.was_split = true;
        let first = self.paint(job, &first, output, false, report)?;
        if matches!(first, Err(Shortage::TooLarge | Shortage::TooHeavy)) {
            // The CPU will paint all of the damage.
            return Ok(first);
        }
        let second = self.paint(job, &second, output, ends_frame, report)?;
        let worst = first.err().max(second.err());
        Ok(worst.map_or(Ok(()), Err))
    }

    /// Repeats the attempt until it fits the texel buffer, or until emptying and growing that buffer cannot help.
    fn paint_with_room(
        &mut self,
        job: &mut Job,
        damage: &Region,
        ends_frame: bool,
        attempt: &mut Attempt,
    ) -> Result<Result<(), Shortage>> {
        loop {
            let (capacity, limit) = self.backends.texel_sizes(attempt);
            if capacity != self.backends.rasters(attempt).capacity() || capacity > limit {
                self.backends.resize_texels(0, attempt)?;
            }
            let evicts_from = match attempt.output {
                Output::Gpu(_) => limit,
                Output::Cpu(_) => limit.min(self.host_budget.texel_words()),
            };
            self.backends.rasters(attempt).begin_attempt(evicts_from);
            let capacity = self.backends.rasters(attempt).capacity();
            let was_empty = self.backends.rasters(attempt).used() == 0;
            let stop = match self.try_to_paint(job, damage, ends_frame, attempt) {
                Ok(()) => return Ok(Ok(())),
                Err(stop) => stop,
            };
            // A stopped attempt may have allocated ranges that no entry owns, so the whole buffer is emptied.
            self.backends.rasters(attempt).reset(capacity);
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
                return Ok(Err(match (&attempt.output, &self.backends.gpu) {
                    (Output::Gpu(_), Some(gpu)) => gpu.texel_shortage(bytes),
                    _ => Shortage::Buffer { needed: bytes, limit: u64::from(limit) * WORD_BYTES },
                }));
            }
            if wanted > capacity {
                self.backends.resize_texels(wanted, attempt)?;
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
        self.backends.cancellation.check()?;
        let is_full = job.damage.rects() == [job.size];
        // An earlier attempt, or an earlier part of a split frame, may just have ended.
        attempt.report.lap(Phase::Submit);
        let planned = self.draws.set_bins(self.backends, damage, job.size, is_full, attempt.is_split);
        attempt.report.lap(Phase::DamageSetup);
        let has_tiles = damage.rects().len() > 1 && matches!(attempt.output, Output::Gpu(_));
        let size = job.size;
        let is_split = attempt.is_split;
        let report = &mut *attempt.report;
        let routes =
            self.draws.list_items(self.backends, job, damage.bounds(), planned, is_split, |tiles| {
                if has_tiles {
                    report.lap(Phase::Submit);
                    tiles.set(damage, size);
                    report.lap(Phase::DamageSetup);
                }
            })?;
        let under = match self.still.find_groups(self.backends, self.draws, job, attempt) {
            Under::Painted => None,
            Under::Kept(view) => Some(view),
            Under::Wanted(area) => {
                self.still.paint_copy(self.backends, self.draws, job, area, attempt)?;
                return self.try_to_paint(job, damage, ends_frame, attempt);
            }
        };
        if let Some(underlay) = &mut job.underlay {
            underlay.note_draws(&self.draws.list, &self.draws.cache);
        }
        if self.draws.list.has_rasters() {
            let mut effects = Effects { backends: self.backends, draws: self.draws };
            let (list, bindings) = effects.bind_rasters(job, damage, planned, attempt)?;
            self.draws.set_bins(self.backends, damage, job.size, is_full, attempt.is_split);
            self.draws.list = list.part(list.all(), self.draws.bins.bounds(), [0, 0], &bindings);
        }
        let list = &self.draws.list;
        let cache = &self.draws.cache;
        let bins = &self.draws.bins;
        let target = job.size;
        let background = job.background;
        let pass = Pass {
            list,
            cache,
            background,
            under,
            is_straight: job.is_straight,
            is_deep: job.is_deep,
            is_float: self.backends.look.space.is_float,
            damage,
            bins,
            tiles: has_tiles.then_some(&self.draws.tiles),
            target,
            is_full,
            ends_frame,
            routes,
            intermediate: None,
            cancellation: &self.backends.cancellation,
        };
        match attempt.output {
            Output::Gpu(surface) => {
                let gpu = self.backends.gpu.as_mut().expect(HAS_GPU);
                gpu.paint(&pass, surface, &self.backends.route_modes, attempt.report)?
                    .map_err(Stop::Shortage)?;
            }
            Output::Cpu(rows) => {
                self.backends.cpu.paint(&pass, &self.backends.workers, rows);
                pass.cancellation.check()?;
                if attempt.report.is_profiled() {
                    self.draws.tiles.set(damage, target);
                    attempt.report.count_submission(damage, is_full, self.draws.tiles.list().len() as u64);
                }
            }
        }
        Ok(())
    }
}

/// Splits the damage in two along a line between bins. Returns `None` if the damage lies in one bin.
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
