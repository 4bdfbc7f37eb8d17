//! Pairs the equal draws of an old and a new list.
//!
//! Any pairing that keeps their order is sound: outside the bounds of the draws left over, both lists paint the
//! same things in the same order. A better pairing only makes the damage smaller.

use std::ops::Range;

use crate::damage::TILE;
use crate::geometry::Bounds;

/// How far ahead a twin is looked for, after draws were added or removed.
const LOOKAHEAD: usize = 16;

/// After this many failures, the rest is probed for whether pairing it is worth the time.
const FAILURES_BEFORE_PROBING: usize = 32;
const MIN_PROBED_DRAWS: usize = 256;
const PROBES: usize = 16;

/// A place in the old list and one in the new.
pub(super) type Places = [usize; 2];

/// Two lists of draws, and where their damage goes. A *side* is 0 for the old list and 1 for the new.
pub(super) trait Lists {
    fn counts(&self) -> Places;

    fn are_twins(&self, at: Places) -> bool;

    /// Damages a draw that has no twin.
    fn report(&mut self, side: usize, index: usize);

    /// A box of pixels around these draws, and maybe more. It must take far less time than visiting each.
    fn rough_bounds(&self, side: usize, draws: Range<usize>) -> Bounds;

    fn report_bounds(&mut self, bounds: Bounds);

    /// Damages two draws of which one has taken the other's place.
    fn report_replaced(&mut self, at: Places) {
        self.report(0, at[0]);
        self.report(1, at[1]);
    }

    /// If two draws hold lists of their own and are otherwise equal, damages what differs in those.
    fn compare_inside(&mut self, _at: Places) -> bool {
        false
    }
}

/// Reports every draw from `start` on that has no twin.
pub(super) fn pair(lists: &mut impl Lists, start: usize) {
    let (mut at, mut ends, mut failures) = ([start; 2], lists.counts(), 0);
    while at[0] < ends[0] && at[1] < ends[1] {
        if lists.compare_inside(at) || lists.are_twins(at) {
            at = after(at, [1, 1]);
            continue;
        }
        failures += 1;
        if failures == FAILURES_BEFORE_PROBING {
            while at[0] < ends[0] && at[1] < ends[1] && lists.are_twins(ends.map(|end| end - 1)) {
                ends = ends.map(|end| end - 1);
            }
            if mostly_differ(lists, at, ends) {
                let boxes = [0, 1].map(|side| lists.rough_bounds(side, at[side]..ends[side]));
                // Fewer draws than tiles may leave most of a costly background as it is.
                if (0..2).all(|side| tiles_in(boxes[side]) <= (ends[side] - at[side]) as f64) {
                    return boxes.into_iter().for_each(|bounds| lists.report_bounds(bounds));
                }
            }
            continue;
        }
        // Most often one draw has changed, and those after it are twins again.
        let skips = match are_twins_before(lists, after(at, [1, 1]), ends) {
            true => None,
            false => skips_to_twins(lists, at, ends),
        };
        match skips {
            Some(skips) => report_between(lists, at, after(at, skips)),
            None => lists.report_replaced(at),
        }
        at = after(at, skips.unwrap_or([1, 1]));
    }
    report_between(lists, at, ends);
}

fn tiles_in(Bounds { x0, y0, x1, y1 }: Bounds) -> f64 {
    (x1 - x0) * (y1 - y0) / f64::from(TILE * TILE)
}

fn after(at: Places, skips: Places) -> Places {
    [at[0] + skips[0], at[1] + skips[1]]
}

fn are_twins_before(lists: &impl Lists, at: Places, ends: Places) -> bool {
    at[0] < ends[0] && at[1] < ends[1] && lists.are_twins(at)
}

fn report_between(lists: &mut impl Lists, start: Places, end: Places) {
    for side in 0..2 {
        (start[side]..end[side]).for_each(|index| lists.report(side, index));
    }
}

/// How many draws of one list to pass over: a few, or as many as leave both lists equally long.
fn skips_to_twins(lists: &impl Lists, at: Places, ends: Places) -> Option<Places> {
    let left = [ends[0] - at[0], ends[1] - at[1]];
    let nearby = (1..=LOOKAHEAD.min(left[0].max(left[1]))).flat_map(|skip| [[skip, 0], [0, skip]]);
    let from_the_end = [left[0].saturating_sub(left[1]), left[1].saturating_sub(left[0])];
    nearby.chain([from_the_end]).find(|&skips| are_twins_before(lists, after(at, skips), ends))
}

/// Whether both lists are long, and at over three quarters of some evenly spread places no twins are to be found.
fn mostly_differ(lists: &impl Lists, at: Places, ends: Places) -> bool {
    let count = (ends[0] - at[0]).min(ends[1] - at[1]);
    if count < MIN_PROBED_DRAWS {
        return false;
    }
    let probes = (0..PROBES).map(|probe| after(at, [(2 * probe + 1) * count / (2 * PROBES); 2]));
    let paired = probes.filter(|&at| lists.are_twins(at) || skips_to_twins(lists, at, ends).is_some());
    paired.count() < PROBES / 4
}
