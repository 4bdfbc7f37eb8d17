//! Gathers what a frame cost, over all its submissions.

use std::time::{Duration, Instant};

use crate::damage::Region;
use crate::metrics::OffscreenRenderTiming;

/// A frame's counters and host phases so far.
pub(crate) struct Report {
    /// `None` unless the frame is profiled, so that other frames count nothing and read no clock.
    lap_start: Option<Instant>,
    pub counters: OffscreenRenderTiming,
    pub damage_setup: Duration,
    pub submit: Duration,
    pub copy_submit: Duration,
    pub settle_wait: Duration,
}

impl Report {
    pub fn new(is_profiled: bool) -> Self {
        let (counters, [damage_setup, submit, copy_submit, settle_wait]) = Default::default();
        Self {
            lap_start: is_profiled.then(Instant::now),
            counters,
            damage_setup,
            submit,
            copy_submit,
            settle_wait,
        }
    }

    pub fn is_profiled(&self) -> bool {
        self.lap_start.is_some()
    }

    /// Adds the time since the last lap to a phase.
    pub fn lap(&mut self, phase: impl FnOnce(&mut Self) -> &mut Duration) {
        if let Some(start) = self.lap_start {
            let now = Instant::now();
            *phase(self) += now - start;
            self.lap_start = Some(now);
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

    pub fn finish(&self) -> Option<OffscreenRenderTiming> {
        // Rounded up, so that a phase that ran never reads as one that did not.
        let micros = |phase: Duration| phase.as_nanos().div_ceil(1000) as u64;
        self.is_profiled().then(|| OffscreenRenderTiming {
            damage_setup_us: micros(self.damage_setup),
            vello_submit_us: micros(self.submit),
            copy_submit_us: micros(self.copy_submit),
            settle_wait_us: micros(self.settle_wait),
            ..self.counters
        })
    }
}
