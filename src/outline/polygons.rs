//! Collects the points of polygons as pairs. It drops repeated points, and merges tiny lines that are nearly
//! straight.

use std::mem::take;

use kurbo::{Point, Vec2};

use super::{Pair, on_hard_grid};
use crate::base::limits::MAX_LINES;
use crate::geometry::{PolygonSink, Strand};

/// Consecutive lines are merged if together they span less than `MERGED_LENGTH` and stray from straight by less
/// than `MERGED_STRAY`. Coverage is rounded for each line, which would show with hundreds of lines in a pixel.
const MERGED_LENGTH: f64 = 1.0 / 8.0;
const MERGED_STRAY: f64 = 1.0 / 2048.0;

fn pair_of(Vec2 { x, y }: Vec2) -> Pair {
    // Adding zero drops the sign of a zero, so that equal points have equal bits.
    [x, y].map(|value| (value as f32 + 0.0).to_bits() & !1)
}

#[derive(Default)]
pub(super) struct Polygons {
    /// The pairs of every outline so far.
    pub pairs: Vec<Pair>,
    /// If the current outline is a whole stroke, the strand of the line that leads to each point.
    pub strands: Vec<Strand>,
    pub origin: Point,
    /// The number of polygons in the current outline.
    pub count: usize,
    /// Whether the outline is in pixels, for drawing without antialiasing.
    pub is_hard: bool,
    /// Whether the outline is known not to overlap itself.
    pub is_sound: bool,
    /// Once `pairs` is longer than this, points are only counted, in `unstored`.
    pub room: Option<usize>,
    pub unstored: usize,
    /// Where the current polygon starts in `pairs`.
    start: usize,
    last_line: MergedLine,
}

/// The latest line, which may stand for several tiny lines.
#[derive(Clone, Copy, Default)]
struct MergedLine {
    from: Vec2,
    to: Vec2,
    /// An upper bound on twice the area between this line and the lines that it replaces.
    lost_area: f64,
}

impl MergedLine {
    #[inline]
    fn is_short_to(&self, to: Vec2) -> bool {
        (to - self.from).hypot2() < MERGED_LENGTH * MERGED_LENGTH
    }

    /// Moves the line's end to `to` if the merged lines stay nearly straight. Returns whether it did.
    #[inline]
    fn extend(&mut self, to: Vec2) -> bool {
        self.lost_area += (self.to - self.from).cross(to - self.from).abs();
        let is_straight = self.lost_area.powi(2) <= MERGED_STRAY * MERGED_STRAY * (to - self.from).hypot2();
        if is_straight {
            self.to = to;
        }
        is_straight
    }
}

impl Polygons {
    /// Starts an outline, and returns the index of its first pair.
    pub fn begin(&mut self, origin: Point, is_hard: bool) -> usize {
        self.strands.clear();
        self.is_sound = false;
        (self.origin, self.is_hard, self.start, self.count) = (origin, is_hard, self.pairs.len(), 0);
        self.start
    }

    #[inline(always)]
    fn add<const HAS_STRANDS: bool>(&mut self, points: impl Iterator<Item = (Point, Strand)>) {
        if self.pairs.len() > self.room.unwrap_or(MAX_LINES) {
            self.unstored += points.count();
            return;
        }
        let origin = self.origin;
        let start = self.start;
        if self.is_hard {
            return self.pairs.extend(points.map(|(point, _)| pair_of(on_hard_grid(point) - origin)));
        }
        // As locals, these stay in registers.
        let mut pairs = take(&mut self.pairs);
        let mut strands = take(&mut self.strands);
        let mut last_line = self.last_line;
        for (point, mut strand) in points {
            let to = point - origin;
            if last_line.is_short_to(to) && pairs.len() >= start + 2 && last_line.extend(to) {
                pairs.pop();
                // A line merged with a fold is a fold, since `FOLD` is the largest strand.
                strand = strand.max(if HAS_STRANDS { strands.pop().unwrap_or(strand) } else { strand });
            } else {
                last_line = MergedLine { from: last_line.to, to, lost_area: 0.0 };
            }
            let pair = pair_of(to);
            if pairs.last() == Some(&pair) && pairs.len() > start {
                // The last pair now stands for two points, so a later merge must not move it.
                last_line.lost_area = f64::INFINITY;
                continue;
            }
            pairs.push(pair);
            if HAS_STRANDS {
                strands.push(strand);
            }
        }
        self.pairs = pairs;
        self.strands = strands;
        self.last_line = last_line;
    }
}

impl PolygonSink for Polygons {
    #[inline]
    fn point(&mut self, point: Point) {
        self.points([point].into_iter());
    }

    #[inline]
    fn points(&mut self, points: impl Iterator<Item = Point>) {
        self.add::<false>(points.map(|point| (point, Strand::default())));
    }

    #[inline]
    fn stroke_points(&mut self, points: impl Iterator<Item = (Point, Strand)>) {
        self.add::<true>(points);
    }

    fn close(&mut self) {
        let count = self.pairs.len() - self.start;
        if count < 3 {
            self.strands.truncate(self.strands.len().saturating_sub(count));
            return self.pairs.truncate(self.start);
        }
        let first = self.pairs[self.start];
        if self.pairs.last() != Some(&first) {
            self.pairs.push(first);
        }
        self.pairs[self.start][0] |= 1;
        (self.start, self.count) = (self.pairs.len(), self.count + 1);
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.pairs.len() + self.unstored + 3 >= MAX_LINES
    }
}
