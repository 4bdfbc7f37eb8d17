//! Pairs the equal draws, or *matches*, of an old and a new list, and damages the draws that are left over.
//!
//! Any pairing that keeps the draws' order is sound: outside the bounds of the draws left over, both lists paint the
//! same things in the same order. A better pairing only makes the damage smaller. So this is a greedy diff in linear
//! time, which walks both lists together and does the following at each mismatch:
//!
//! 1. If the next two draws match, one draw was replaced, and only that pair is damaged.
//! 2. Otherwise, if much of both lists is left, their common tail is set aside and the rest is sampled. If few samples
//!    have matches, pairing is not worth its time, and the whole rest is damaged roughly.
//! 3. Otherwise it looks ahead in each list for a match, as draws may have been added or removed, and damages the draws
//!    that it skips. If it finds no match, the two draws count as replaced.

use std::ops::Range;

use crate::damage::TILE;
use crate::geometry::Bounds;

/// How far ahead a match is looked for, after draws were added or removed.
const LOOKAHEAD: usize = 16;

/// When two draws in a row have no matches, the rest of the lists is probed to see whether pairing it is worth the time.
/// The next probe comes only after this many more mismatches.
const FAILURES_BETWEEN_PROBES: usize = 32;
/// Lists with fewer draws left than this are always paired.
const MIN_PROBED_DRAWS: usize = 128;
/// How many places of a list are sampled.
const PROBES: usize = 16;

/// An index into the old list and an index into the new list.
pub(super) type Places = [usize; 2];

/// Two lists of draws, and where their damage goes. A *side* is 0 for the old list and 1 for the new.
pub(super) trait Lists {
    fn counts(&self) -> Places;

    fn are_equal(&self, at: Places) -> bool;

    /// How many draws from here on are known to match without being compared.
    fn known_matches(&self, _at: Places) -> usize {
        0
    }

    /// Damages a draw that has no match.
    fn report(&mut self, side: usize, index: usize);

    /// A box of pixels around a draw, which is quick to find and may be loose.
    fn quick_bounds(&self, side: usize, index: usize) -> Bounds;

    /// A box of pixels around these draws, and maybe more. It must take far less time than visiting each.
    fn rough_bounds(&self, side: usize, draws: Range<usize>) -> Bounds;

    fn report_bounds(&mut self, bounds: Bounds);

    /// Damages an old draw and the new draw that has replaced it.
    fn report_replaced(&mut self, at: Places) {
        self.report(0, at[0]);
        self.report(1, at[1]);
    }

    /// If two draws hold lists of their own and are otherwise equal, damages what differs between those lists and
    /// returns true.
    fn compare_inside(&mut self, _at: Places) -> bool {
        false
    }
}

/// Reports every draw from `start` on that has no match.
pub(super) fn pair(lists: &mut impl Lists, start: usize) {
    let mut at = [start; 2];
    let mut ends = lists.counts();
    let mut until_probe = 0usize;
    while at[0] < ends[0] && at[1] < ends[1] {
        let known = lists.known_matches(at).min(ends[0] - at[0]).min(ends[1] - at[1]);
        if known > 0 {
            at = after(at, [known; 2]);
            continue;
        }
        if lists.compare_inside(at) || lists.are_equal(at) {
            at = after(at, [1, 1]);
            continue;
        }
        // Most often one draw has changed, and those after it match again.
        let is_alone = are_equal_before(lists, after(at, [1, 1]), ends);
        if !is_alone && until_probe == 0 && (ends[0] - at[0]).min(ends[1] - at[1]) >= MIN_PROBED_DRAWS {
            until_probe = FAILURES_BETWEEN_PROBES;
            while at[0] < ends[0] && at[1] < ends[1] && lists.are_equal(ends.map(|end| end - 1)) {
                ends = ends.map(|end| end - 1);
            }
            if mostly_differ(lists, at, ends) {
                return report_roughly(lists, at, ends);
            }
            continue;
        }
        until_probe = until_probe.saturating_sub(1);
        let skips = if is_alone { None } else { skips_to_matches(lists, at, ends) };
        match skips {
            Some(skips) => report_between(lists, at, after(at, skips)),
            None => lists.report_replaced(at),
        }
        at = after(at, skips.unwrap_or([1, 1]));
    }
    report_between(lists, at, ends);
}

/// Damages all draws between two places: as one box if they would fill most of that box, or else one by one.
fn report_roughly(lists: &mut impl Lists, start: Places, end: Places) {
    let boxes = [0, 1].map(|side| lists.rough_bounds(side, start[side]..end[side]));
    let tiles_of_draws = (0..2).map(|side| {
        let count = end[side] - start[side];
        let probed = |probe| tiles_in(lists.quick_bounds(side, start[side] + probe * count / PROBES));
        let mut tiles: [f64; PROBES] = std::array::from_fn(probed);
        // The median is used, so that one large background does not distort the estimate.
        *tiles.select_nth_unstable_by(PROBES / 2, f64::total_cmp).1 * count as f64
    });
    let hull = boxes[0].hull(boxes[1]);
    if tiles_of_draws.sum::<f64>() >= tiles_in(hull) {
        return lists.report_bounds(hull);
    }
    for side in 0..2 {
        for index in start[side]..end[side] {
            lists.report_bounds(lists.quick_bounds(side, index));
        }
    }
}

/// How many tiles a box of this size touches, on average.
fn tiles_in(bounds @ Bounds { x0, y0, x1, y1 }: Bounds) -> f64 {
    let along = |length: f64| length / f64::from(TILE) + 1.0;
    if bounds.is_empty() { 0.0 } else { along(x1 - x0) * along(y1 - y0) }
}

fn after(at: Places, skips: Places) -> Places {
    [at[0] + skips[0], at[1] + skips[1]]
}

fn are_equal_before(lists: &impl Lists, at: Places, ends: Places) -> bool {
    at[0] < ends[0] && at[1] < ends[1] && lists.are_equal(at)
}

fn report_between(lists: &mut impl Lists, start: Places, end: Places) {
    for side in 0..2 {
        for index in start[side]..end[side] {
            lists.report(side, index);
        }
    }
}

/// How many draws to skip in one of the lists to reach matches again. It tries up to [`LOOKAHEAD`] draws, and then as
/// many as leave both lists equally long.
fn skips_to_matches(lists: &impl Lists, at: Places, ends: Places) -> Option<Places> {
    let left = [ends[0] - at[0], ends[1] - at[1]];
    let nearby = (1..=LOOKAHEAD.min(left[0].max(left[1]))).flat_map(|skip| [[skip, 0], [0, skip]]);
    let from_the_end = [left[0].saturating_sub(left[1]), left[1].saturating_sub(left[0])];
    nearby.chain([from_the_end]).find(|&skips| are_equal_before(lists, after(at, skips), ends))
}

/// Whether both lists are long, and over three quarters of some evenly spread samples find no matches.
fn mostly_differ(lists: &impl Lists, at: Places, ends: Places) -> bool {
    let count = (ends[0] - at[0]).min(ends[1] - at[1]);
    if count < MIN_PROBED_DRAWS {
        return false;
    }
    let probes = (0..PROBES).map(|probe| after(at, [(2 * probe + 1) * count / (2 * PROBES); 2]));
    let paired = probes.filter(|&at| lists.are_equal(at) || skips_to_matches(lists, at, ends).is_some());
    paired.count() < PROBES / 4
}
