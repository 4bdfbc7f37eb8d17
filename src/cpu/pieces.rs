//! Cuts an outline's lines into pieces, one for each row of pixels, as `shaders/lines.wgsl` and `coverage.wgsl` do.
//!
//! Lines are mapped to pixels eight at a time. Each line is then cut at eight rows at once, and only the pieces in rows
//! that it reaches are kept. Most lines are short, so this leaves few branches to mispredict.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x4, i32x8};

use crate::outline::{FRACTION_BITS, HARD_STEP, Mapping, PIXEL, Pair};

pub(super) const LANES: usize = 8;

/// Pieces go to the sink in batches of about this many, to stay in the cache.
const BATCH: usize = 256;

/// A batch's capacity. A line can overfill a batch, and the last pieces are read as a whole vector.
const ROOM: usize = BATCH + 4 * LANES;

/// The ways to cut lines.
pub(super) mod cut {
    /// For the signed area alone.
    pub const AREA: u8 = 0;
    /// For the signed area, and to count the lines in each pixel. Horizontal lines then give pieces too.
    pub const COUNTED: u8 = 1;
    /// Without antialiasing. A piece is a whole row high, and lies on the left edge of the first pixel whose
    /// centre is on the line or right of it.
    pub const CENTRES: u8 = 2;
}

/// A line in fixed-point pixels, with its ends ordered so that it runs downwards.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub top: [i32; 2],
    pub bottom: [i32; 2],
    pub slope: f32,
    /// -1 if the outline runs upwards along this line, and otherwise 1.
    pub sign: i32,
}

impl Line {
    /// The line's x at two heights, which lie between its top and its bottom.
    #[inline(always)]
    pub fn x_at<S: Simd>(&self, simd: S, [first, second]: [i32; 2]) -> [i32; 2] {
        let (x0, x1) = (self.top[0], self.bottom[0]);
        // A vector converts without the checks that a cast makes.
        let down = i32x4::simd_from(simd, [first, second, 0, 0]) - self.top[1];
        let across: i32x4<S> = (down.to_float::<f32x4<S>>() * self.slope).to_int();
        let xs = (across + x0).max(x0.min(x1)).min(x0.max(x1));
        [xs[0], xs[1]]
    }
}

/// Parts of lines that lie within one row each, in fixed point.
pub(super) struct Batch {
    pub rows: [i32; ROOM],
    pub lefts: [i32; ROOM],
    /// At least one unit, so that a vertical piece needs no case of its own.
    pub widths: [i32; ROOM],
    /// Negative for a piece that runs upwards.
    pub heights: [i32; ROOM],
    /// Only where pieces are counted: see [`tally_of`].
    pub tallies: [i32; ROOM],
    pub count: usize,
}

impl Default for Batch {
    fn default() -> Self {
        let [rows, lefts, widths, heights, tallies] = [[0; ROOM]; 5];
        Self { rows, lefts, widths, heights, tallies, count: 0 }
    }
}

/// What one line adds to a cell's tally: a count of 1 in the low half, and the line's *marks* in the high half.
///
/// The marks are two bytes: the strand and its complement, or all ones for a suspect line. A cell ORs the marks of its
/// lines, so the two bytes share a bit exactly if a line is suspect or two strands differ.
#[inline(always)]
pub(super) fn tally_of(strand: u8, suspect: i32) -> i32 {
    (i32::from(strand) << 8 | i32::from(!strand) | -suspect) << 16 | 1
}

/// Takes an outline's pieces.
pub(super) trait PieceSink<S: Simd> {
    fn add<const CUT: u8>(&mut self, simd: S, batch: &Batch);
}

/// Eight lines, each with its ends ordered so that it runs downwards.
struct Lines<S: Simd> {
    top: [i32x8<S>; 2],
    bottom: [i32x8<S>; 2],
    slope: f32x8<S>,
    sign: i32x8<S>,
    /// 1 for each suspect line.
    suspect: i32x8<S>,
    /// The top and bottom of each line's part in the wanted rows. For a line with no such part, the top is not above
    /// the bottom.
    span: [i32x8<S>; 2],
    /// A bit for each line that gives pieces.
    lanes: u64,
}

impl Batch {
    /// Cuts an outline, and sends all its pieces in `rows` to `sink`.
    #[inline(always)]
    pub fn cut<S: Simd, const CUT: u8>(
        &mut self,
        simd: S,
        (points, mapping): (&[Pair], &Mapping),
        strands: &[u8],
        rows: [i32; 2],
        sink: &mut impl PieceSink<S>,
    ) {
        for first in (0..points.len() - 1).step_by(LANES) {
            let lines = Lines::place::<CUT>(simd, &nine_from(points, first), mapping, rows);
            let mut lanes = lines.lanes;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                self.cut_line::<S, CUT>(
                    simd,
                    &lines,
                    lane,
                    strands.get(first + lane).copied().unwrap_or(0),
                    sink,
                );
                lanes &= lanes - 1;
            }
        }
        self.flush::<S, CUT>(simd, sink);
    }

    #[inline(always)]
    fn cut_line<S: Simd, const CUT: u8>(
        &mut self,
        simd: S,
        lines: &Lines<S>,
        lane: usize,
        strand: u8,
        sink: &mut impl PieceSink<S>,
    ) {
        let [start, end] = [lines.span[0][lane], lines.span[1][lane]];
        let (x0, x1, y0) = (lines.top[0][lane], lines.bottom[0][lane], lines.top[1][lane]);
        let mut row = start >> FRACTION_BITS;
        let end_row = (end + PIXEL - 1) >> FRACTION_BITS;
        loop {
            let rows = counting(simd) + row;
            let (top, bottom) = ((rows << FRACTION_BITS).max(start), ((rows + 1) << FRACTION_BITS).min(end));
            let (left, width) = if CUT == cut::CENTRES {
                // Only the nearest centre is in question. The products wrap, but their difference is small.
                let down = top + (PIXEL / 2 - y0);
                let nearest = x_at(down, lines.slope[lane], x0, x1) & -PIXEL;
                let to_end = [x1 - x0, lines.bottom[1][lane] - y0].map(|length| length / HARD_STEP);
                let across = (nearest + (PIXEL / 2 - x0)) >> HARD_STEP.ilog2();
                let beyond = across * to_end[1] - (down >> HARD_STEP.ilog2()) * to_end[0];
                (nearest + ((beyond >> 31) & PIXEL), i32x8::splat(simd, 1))
            } else if CUT == cut::COUNTED && start == end {
                (i32x8::splat(simd, x0.min(x1)), i32x8::splat(simd, (x1 - x0).abs()))
            } else {
                let from = x_at(top - y0, lines.slope[lane], x0, x1);
                let to = x_at(bottom - y0, lines.slope[lane], x0, x1);
                (from.min(to), (to - from).abs().max(1))
            };
            let at = self.count.min(BATCH);
            if CUT == cut::COUNTED {
                self.tallies[at..][..LANES].fill(tally_of(strand, lines.suspect[lane]));
            }
            rows.store_slice(&mut self.rows[at..][..LANES]);
            left.store_slice(&mut self.lefts[at..][..LANES]);
            width.store_slice(&mut self.widths[at..][..LANES]);
            ((bottom - top) * lines.sign[lane]).store_slice(&mut self.heights[at..][..LANES]);
            self.count = at + LANES.min((end_row - row) as usize);
            if self.count > BATCH {
                self.flush::<S, CUT>(simd, sink);
            }
            row += LANES as i32;
            if row >= end_row {
                return;
            }
        }
    }

    #[inline(always)]
    fn flush<S: Simd, const CUT: u8>(&mut self, simd: S, sink: &mut impl PieceSink<S>) {
        sink.add::<CUT>(simd, self);
        self.count = 0;
    }
}

/// Visits the lines that meet `rows` and are not horizontal.
#[inline(always)]
pub(super) fn for_each_line<S: Simd>(
    simd: S,
    (points, mapping): (&[Pair], &Mapping),
    rows: [i32; 2],
    mut visit: impl FnMut(Line),
) {
    for first in (0..points.len() - 1).step_by(LANES) {
        let Lines { top, bottom, slope, sign, mut lanes, .. } =
            Lines::place::<{ cut::AREA }>(simd, &nine_from(points, first), mapping, rows);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            let (top, bottom) = ([top[0][lane], top[1][lane]], [bottom[0][lane], bottom[1][lane]]);
            visit(Line { top, bottom, slope: slope[lane], sign: sign[lane] });
            lanes &= lanes - 1;
        }
    }
}

/// The points of eight lines. Past the end, the last point repeats.
#[inline(always)]
fn nine_from(points: &[Pair], first: usize) -> [Pair; LANES + 1] {
    let nine = points[first..].first_chunk().copied();
    nine.unwrap_or_else(|| std::array::from_fn(|lane| points[(first + lane).min(points.len() - 1)]))
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    fn place<const CUT: u8>(simd: S, points: &[Pair; LANES + 1], mapping: &Mapping, rows: [i32; 2]) -> Self {
        let ([from_x, from_y], _) = place_points::<S, CUT>(simd, &points[..LANES], mapping);
        let ([to_x, to_y], [starts_polygon, suspect]) = place_points::<S, CUT>(simd, &points[1..], mapping);
        let is_down = from_y.simd_lt(to_y);
        let top = [is_down.select(from_x, to_x), from_y.min(to_y)];
        let bottom = [is_down.select(to_x, from_x), from_y.max(to_y)];
        let slope = (bottom[0] - top[0]).to_float::<f32x8<S>>() * reciprocal((bottom[1] - top[1]).max(1));
        let mut span = [top[1], bottom[1]];
        if CUT == cut::CENTRES {
            span = [(span[0] + (PIXEL / 2 - 1)) & -PIXEL, (span[1] + (PIXEL / 2 - 1)) & -PIXEL];
        }
        // No line leads to a point that starts a polygon, so the mask empties such a span.
        let span = [span[0].max(rows[0] * PIXEL), span[1].min(rows[1] * PIXEL) & (starts_polygon - 1)];
        let mut gives_pieces = span[0].simd_lt(span[1]);
        if CUT == cut::COUNTED {
            // A horizontal line has no area, but inside a row it separates two winding numbers.
            gives_pieces |=
                span[0].simd_eq(span[1]) & (span[0] & (PIXEL - 1)).simd_ne(0) & from_x.simd_ne(to_x);
        }
        let sign = is_down.select(i32x8::splat(simd, 1), i32x8::splat(simd, -1));
        Self { top, bottom, slope, sign, suspect, span, lanes: gives_pieces.to_bitmask() }
    }
}

/// Maps eight points to fixed-point pixels. Also returns two flags for each, as 0 or 1: whether the point starts a
/// polygon, and whether it ends a suspect line.
#[inline(always)]
fn place_points<S: Simd, const CUT: u8>(
    simd: S,
    points: &[Pair],
    mapping: &Mapping,
) -> ([i32x8<S>; 2], [i32x8<S>; 2]) {
    let (low, high) = bytemuck::cast_slice::<Pair, i32>(points).split_at(LANES);
    let (marked_x, marked_y) = i32x8::from_slice(simd, low).deinterleave(i32x8::from_slice(simd, high));
    let (x, y): (f32x8<S>, f32x8<S>) = ((marked_x & !1).bitcast(), (marked_y & !1).bitcast());
    let [a, b, c, d] = mapping.linear;
    let [e, f] = mapping.translation;
    let mut placed = [whole(x * a) + whole(y * c) + e, whole(x * b) + whole(y * d) + f];
    if CUT == cut::CENTRES {
        placed = [(placed[0] + HARD_STEP / 2) & -HARD_STEP, (placed[1] + HARD_STEP / 2) & -HARD_STEP];
    }
    (placed, [marked_x & 1, marked_y & 1])
}

#[inline(always)]
fn whole<S: Simd>(values: f32x8<S>) -> i32x8<S> {
    values.to_int()
}

#[inline(always)]
fn x_at<S: Simd>(down: i32x8<S>, slope: f32, x0: i32, x1: i32) -> i32x8<S> {
    (whole(down.to_float::<f32x8<S>>() * slope) + x0).max(x0.min(x1)).min(x0.max(x1))
}

/// One over a positive number, rounded down. GPUs divide floats inexactly, but can match this.
#[inline(always)]
fn reciprocal<S: Simd>(values: i32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = values.to_float::<f32x8<S>>().bitcast();
    let mantissa = (bits & 0x7f_ffff) | 0x80_0000;
    let nearest = whole(f32x8::splat(values.simd, (1u64 << 47) as f32) / mantissa.to_float::<f32x8<S>>());
    // The product wraps to its excess over 2 to the 47th.
    let quotient = nearest + (-(nearest * mantissa) >> 31);
    quotient.to_float::<f32x8<S>>() * ((-(bits >> 23) + 230) << 23).bitcast::<f32x8<S>>()
}

#[inline(always)]
pub(super) fn counting<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}
