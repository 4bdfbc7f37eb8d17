//! A bounded log of damage, for targets and hosts that are several frames behind.

use std::collections::VecDeque;

use crate::geometry::Rect;

const MAX_CAPACITY: usize = 16_384;
const MIN_CAPACITY: usize = 32;
/// The log of an image has one rectangle for this many pixels, so that it takes less memory than they do.
const PIXELS_PER_RECT: u64 = 16;

/// Rectangles by the moment at which they were damaged. Moments start at 1 and only grow.
#[derive(Debug)]
pub(crate) struct History {
    rects: VecDeque<(u64, Rect)>,
    /// The log keeps this many rectangles and forgets the oldest, but always keeps all those of the newest moment.
    capacity: usize,
    /// Everything after this moment is in the log.
    complete_after: u64,
    newest: u64,
}

impl Default for History {
    fn default() -> Self {
        Self { rects: VecDeque::new(), capacity: MAX_CAPACITY, complete_after: 0, newest: 0 }
    }
}

impl History {
    pub fn for_image(size: Rect) -> Self {
        let capacity = (size.area() / PIXELS_PER_RECT) as usize;
        Self { capacity: capacity.clamp(MIN_CAPACITY, MAX_CAPACITY), ..Self::default() }
    }

    pub fn record(&mut self, moment: u64, rects: &[Rect]) {
        self.newest = moment;
        while !self.rects.is_empty() && self.rects.len() + rects.len() > self.capacity {
            self.complete_after = self.rects.pop_front().map_or(0, |(moment, _)| moment);
        }
        // The whole capacity is reserved at once, so that no later frame allocates.
        self.rects.reserve_exact(self.capacity.saturating_sub(self.rects.len()));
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
