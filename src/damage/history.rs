//! A bounded log of damage, for targets and hosts that are several frames behind.

use std::collections::VecDeque;

use crate::geometry::Rect;

/// The log keeps this many rectangles and forgets the oldest, but always keeps all those of the newest moment.
const CAPACITY: usize = 16_384;

/// Rectangles by the moment at which they were damaged. Moments start at 1 and only grow.
#[derive(Debug, Default)]
pub(crate) struct History {
    rects: VecDeque<(u64, Rect)>,
    /// Everything after this moment is in the log.
    complete_after: u64,
    newest: u64,
}

impl History {
    pub fn record(&mut self, moment: u64, rects: &[Rect]) {
        self.newest = moment;
        while !self.rects.is_empty() && self.rects.len() + rects.len() > CAPACITY {
            self.complete_after = self.rects.pop_front().map_or(0, |(moment, _)| moment);
        }
        // The whole capacity is reserved at once, so that no later frame allocates.
        self.rects.reserve_exact(CAPACITY.saturating_sub(self.rects.len()));
        self.rects.extend(rects.iter().map(|&rect| (moment, rect)));
    }

    /// Records that every pixel was damaged.
    pub fn record_everything(&mut self, moment: u64) {
        self.rects.clear();
        self.complete_after = moment;
        self.newest = moment;
    }

    /// Says that every pixel was damaged at some time after `moment`, before whatever is recorded next.
    pub fn forget_through(&mut self, moment: u64) {
        self.rects.clear();
        self.complete_after = moment + 1;
        self.newest = moment;
    }

    pub fn newest(&self) -> u64 {
        self.newest
    }

    /// What was damaged after `moment`, or `everything` where the log cannot say.
    pub fn since(&self, moment: u64, everything: Rect) -> impl Iterator<Item = Rect> {
        let is_known = moment > 0 && moment >= self.complete_after;
        let later = self.rects.iter().rev().take_while(move |entry| is_known && entry.0 > moment);
        later.map(|entry| entry.1).chain((!is_known).then_some(everything))
    }
}
