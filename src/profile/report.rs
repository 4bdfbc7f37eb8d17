//! Gathers what a frame cost, over all its submissions.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::interludes;
use super::metrics::OffscreenRenderTiming;
use crate::damage::Region;
use crate::prepare::Pass;

/// What a render measures about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Nothing, at no cost.
    #[default]
    Off,
    /// Host phases, counters, and the time of the GPU's passes.
    On,
    /// All that `On` measures, and the time of each stage, which then runs in a pass of its own.
    Stages,
}

/// What the host's thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    DamageSetup,
    Submit,
    /// Recording copies for the GPU to make.
    CopySubmit,
    /// Blocked on the GPU.
    SettleWait,
    /// Copying pixels itself.
    HostCopy,
    /// Blocked on the display or on another thread.
    OtherWait,
    /// Finding the routes' counters. An unprofiled frame does not do that, so only a trace shows it.
    Counting,
}

/// A frame's counters and host phases so far.
pub(crate) struct Report {
    pub profile: Profile,
    pub counters: OffscreenRenderTiming,
    /// Counted in every frame, profiled or not.
    pub intermediate_pixels: u64,
    pub laps: Vec<(Phase, Range<Instant>)>,
    /// `None` unless the frame is profiled, so that other frames read no clock.
    lap_start: Option<Instant>,
    /// The interlude that was under way at `lap_start`.
    interlude: Option<Phase>,
}

impl Report {
    pub fn new(profile: Profile) -> Self {
        let is_profiled = profile != Profile::Off;
        if is_profiled {
            interludes::start_logging();
        }
        Self {
            profile,
            counters: Default::default(),
            intermediate_pixels: 0,
            laps: Default::default(),
            lap_start: is_profiled.then(Instant::now),
            interlude: None,
        }
    }

    pub fn is_profiled(&self) -> bool {
        self.lap_start.is_some()
    }

    /// Adds the time since the last lap to a phase, except that interludes go to their own.
    pub fn lap(&mut self, phase: Phase) {
        if !self.is_profiled() {
            return;
        }
        for (instant, interlude) in interludes::take_switches() {
            self.book_until(instant, phase);
            self.interlude = interlude;
        }
        self.book_until(Instant::now(), phase);
    }

    fn book_until(&mut self, end: Instant, phase: Phase) {
        let start = self.lap_start.replace(end).unwrap_or(end);
        let phase = self.interlude.unwrap_or(phase);
        match self.laps.last_mut() {
            Some((last, span)) if *last == phase => span.end = end,
            _ => self.laps.push((phase, start..end)),
        }
    }

    /// Counts one submission, with the tiles that it shaded if it was sparse.
    pub fn count_submission(&mut self, damage: &Region, is_full: bool, tiles: u64) {
        if is_full {
            self.counters.full_attempts += 1;
        } else {
            self.counters.sparse_submissions += 1;
            self.counters.sparse_fine_tiles += tiles;
            self.counters.sparse_written_pixels += damage.area();
        }
    }

    /// Counts a pass that has painted into the texel buffer, and each filter step that followed it.
    pub fn count_intermediate(&mut self, pass: &Pass) {
        let steps = pass.intermediate.iter().flat_map(|(_, program)| &program.operations);
        let filtered: u64 = steps.map(|step| step.output.rect.area()).sum();
        self.intermediate_pixels += pass.damage.area() + filtered;
    }

    /// The counters, with the total time of each phase.
    pub fn timing(&self) -> OffscreenRenderTiming {
        let micros = |phase: Phase| {
            let laps = self.laps.iter().filter(|lap| lap.0 == phase);
            let sum: Duration = laps.map(|(_, span)| span.end - span.start).sum();
            // Rounded up, so that a phase that ran never reads as one that did not.
            sum.as_nanos().div_ceil(1000) as u64
        };
        OffscreenRenderTiming {
            damage_setup_us: micros(Phase::DamageSetup),
            vello_submit_us: micros(Phase::Submit),
            copy_submit_us: micros(Phase::CopySubmit),
            settle_wait_us: micros(Phase::SettleWait),
            host_copy_us: micros(Phase::HostCopy),
            other_wait_us: micros(Phase::OtherWait),
            ..self.counters
        }
    }
}

impl Drop for Report {
    fn drop(&mut self) {
        if self.is_profiled() {
            interludes::stop_logging();
        }
    }
}
