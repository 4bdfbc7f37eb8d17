//! Turns an outline into sparse strips of coverage, with the arithmetic of `shaders/coverage.wgsl`.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::pieces::{LANES, Piece, PieceSink, Pieces, counting, cut};
use super::placed::{Coverage, first_lanes};
use super::samples::{Doubt, Sampler};
use crate::outline::samples::{MAX_BASE, STRAND_SHIFT, part_bits};
use crate::outline::{FRACTION_BITS, PIXEL, Pair};
use crate::prepare::{Record, flag};

/// Pixels in a strip: one vector of colours.
pub(super) const STRIP: usize = LANES;
const STRIP_BITS: u32 = FRACTION_BITS + STRIP.ilog2();

/// A winding number of one.
const FULL: u32 = 1 << 14;

/// Set in a count of lines if any is suspect, or their strands differ.
pub(super) const HAS_SUSPECT: u32 = 1 << 31;
const COUNT_MASK: u32 = (1 << STRAND_SHIFT) - 1;
const STRAND_MASK: u32 = !(HAS_SUSPECT | COUNT_MASK);

/// Rows are summed in bands of about this many pixels, to stay in the cache.
const BAND_PIXELS: usize = 1 << 17;

/// Eight coverages, laid side by side `repeat` times. Positions are in the chunk's window.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strip {
    pub coverage: [u8; STRIP],
    pub x: u16,
    pub y: u16,
    pub repeat: u16,
}

/// Working memory, all zero between outlines.
#[derive(Default)]
pub(super) struct Rasterizer {
    pieces: Option<Box<Pieces>>,
    /// For each strip, the windings that the pieces in it give its pixels.
    windings: Vec<Windings>,
    /// For each strip, what the pieces that end in it add to all strips on its right.
    carries: Vec<i32>,
    /// A bit for each strip that has a piece.
    touched: Vec<u64>,
    /// For each strip, the lines that touch each of its pixels. Only outlines that may overlap use it.
    line_counts: Vec<[u32; STRIP]>,
    doubts: Vec<Doubt>,
    sampler: Sampler,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Windings([i32; STRIP]);

/// A band of rows of one record's box. Coordinates are relative to that box.
struct Band<'a> {
    top: i32,
    /// Strips, and words of `touched`, in a row.
    strips: usize,
    words: usize,
    /// The lanes of the last strip that lie in the box.
    last_lanes: Coverage,
    windings: &'a mut [Windings],
    carries: &'a mut [i32],
    touched: &'a mut [u64],
    line_counts: &'a mut [[u32; STRIP]],
    doubts: &'a mut Vec<Doubt>,
}

impl Rasterizer {
    /// Writes the strips in some rows of a record's box, by row and then from left to right, from `count` on. Returns
    /// their end. None has coverage outside the box.
    #[inline(always)]
    pub fn rasterize<S: Simd>(
        &mut self,
        simd: S,
        (record, points, strands): (&Record, &[Pair], &[u8]),
        wanted: std::ops::Range<i32>,
        output: &mut Vec<Strip>,
        mut count: usize,
    ) -> usize {
        let bounds = record.bounds();
        let mut mapping = record.mapping;
        mapping.translation[0] -= bounds.x0 * PIXEL;
        mapping.translation[1] -= bounds.y0 * PIXEL;
        let strips = (bounds.width() as usize).div_ceil(STRIP);
        let last_lanes = first_lanes(bounds.width() as i32 - ((strips - 1) * STRIP) as i32);
        let (words, rows) = (strips.div_ceil(64), (BAND_PIXELS / (strips * STRIP)).min(wanted.len()));
        let Self { pieces, windings, carries, touched, line_counts, doubts, sampler } = self;
        let pieces = pieces.get_or_insert_default();
        if windings.len() < rows * strips || touched.len() < rows * words {
            windings.resize(windings.len().max(rows * strips), Windings::default());
            carries.resize(windings.len(), 0);
            touched.resize(touched.len().max(rows * words), 0);
        }
        if record.has(flag::MAY_OVERLAP) {
            line_counts.resize(windings.len(), [0; STRIP]);
        }
        let outline = (points, &mapping);
        for top in wanted.clone().step_by(rows) {
            let rows = [top, wanted.end.min(top + rows as i32)];
            let mut band =
                Band { top, strips, words, last_lanes, windings, carries, touched, line_counts, doubts };
            if record.has(flag::MAY_OVERLAP) {
                pieces.cut::<S, { cut::COUNTED }>(simd, outline, strands, rows, &mut band);
                count = band.sweep::<S, true>(simd, record, rows, output, count);
                continue;
            }
            match record.has(flag::ALIASED) {
                true => pieces.cut::<S, { cut::CENTRES }>(simd, outline, strands, rows, &mut band),
                false => pieces.cut::<S, { cut::AREA }>(simd, outline, strands, rows, &mut band),
            }
            count = band.sweep::<S, false>(simd, record, rows, output, count);
        }
        if !doubts.is_empty() {
            // Compiled on its own, so that the loops above keep their registers.
            simd.vectorize(
                #[inline(always)]
                || sampler.settle(simd, record, outline, doubts, output),
            );
            doubts.clear();
        }
        count
    }
}

impl<S: Simd> PieceSink<S> for Band<'_> {
    /// Adds the area right of the piece.
    #[inline(always)]
    fn add<const CUT: u8>(&mut self, simd: S, Piece { row, left, width, height, marks }: Piece) {
        // Widths are shifted down to keep products in 32 bits.
        let shift = (width | 1 << 13).ilog2() - 13;
        // Height for each unit of width, rounded up so that the whole width gives exactly the height.
        let short_width = ((width >> shift) as u32).max(1);
        let (scale, sign) = ((height.unsigned_abs() << 18).div_ceil(short_width), height >> 31);
        let (row, last_strip) = ((row - self.top) as usize, self.strips as i32 - 1);
        let mut strip = (left >> STRIP_BITS).max(0).min(last_strip) as usize;
        let last = ((left + width - 1) >> STRIP_BITS).max(0).min(last_strip) as usize;
        let carry = &mut self.carries[row * self.strips + last];
        *carry = carry.wrapping_add(height << 2);
        loop {
            let from_left = (counting(simd) << FRACTION_BITS) + (((strip as i32) << STRIP_BITS) - left);
            let before = from_left.max(0).min(width);
            let inside = (from_left + PIXEL).max(0).min(width) - before;
            let weight = (from_left.min(0).max(-PIXEL) << 1) - inside + (2 * PIXEL + 1);
            let height_before = (before >> shift).bitcast::<u32x8<S>>() * scale;
            let height_inside = (inside >> shift).bitcast::<u32x8<S>>() * scale;
            let area = (height_before + (height_inside >> 13) * weight.bitcast::<u32x8<S>>()) >> 16;
            let Windings(windings) = &mut self.windings[row * self.strips + strip];
            *windings =
                (i32x8::simd_from(simd, *windings) + (area.bitcast::<i32x8<S>>() ^ sign) - sign).into();
            if CUT == cut::COUNTED {
                let counts = &mut self.line_counts[row * self.strips + strip];
                let old = u32x8::simd_from(simd, *counts);
                let differs = ((old ^ marks) & STRAND_MASK).simd_ne(0) & old.simd_ne(0);
                let counted = ((old + 1) & !STRAND_MASK) | marks;
                let counted = differs.select(counted | HAS_SUSPECT, counted);
                *counts = inside.simd_gt(0).select(counted, old).into();
            }
            self.touched[row * self.words + strip / 64] |= 1 << (strip % 64);
            if strip == last {
                return;
            }
            strip += 1;
        }
    }
}

impl Band<'_> {
    /// Writes the strips of these rows from `count` on, and returns their end.
    #[inline(always)]
    fn sweep<S: Simd, const MAY_OVERLAP: bool>(
        &mut self,
        simd: S,
        record: &Record,
        rows: [i32; 2],
        output: &mut Vec<Strip>,
        mut count: usize,
    ) -> usize {
        let (bounds, is_even_odd) = (record.bounds(), record.has(flag::EVEN_ODD));
        for y in rows[0]..rows[1] {
            if output.len() < count + self.strips + 1 {
                output.resize(2 * (count + self.strips), Strip::default());
            }
            let corner = [bounds.x0, bounds.y0 + y].map(|at| at as u16);
            count = self.sweep_row::<S, MAY_OVERLAP>(simd, y, is_even_odd, corner, output, count);
        }
        count
    }

    /// Does so for one row, and zeroes it. Pieces right of the box touch its last strip, so nothing follows the last touched one.
    #[inline(always)]
    fn sweep_row<S: Simd, const MAY_OVERLAP: bool>(
        &mut self,
        simd: S,
        y_in_box: i32,
        is_even_odd: bool,
        [x, y]: [u16; 2],
        output: &mut [Strip],
        mut count: usize,
    ) -> usize {
        let row = (y_in_box - self.top) as usize;
        let windings = &mut self.windings[row * self.strips..][..self.strips];
        let carries = &mut self.carries[row * self.strips..][..self.strips];
        // Each is written, and kept only if it may show, which no branch could predict. Returns its index.
        let mut emit = |coverage: [u8; STRIP], first: usize, end: usize, is_in_doubt: bool| {
            let index = count;
            output[index] = Strip {
                coverage,
                x: x.wrapping_add((first * STRIP) as u16),
                y,
                repeat: (end - first) as u16,
            };
            count += usize::from((first < end) & ((coverage != [0; STRIP]) | is_in_doubt));
            index
        };
        let (mut winding, mut next, mut between) = (0i32, 0, [0; STRIP]);
        for (word, touched) in self.touched[row * self.words..][..self.words].iter_mut().enumerate() {
            let mut bits = std::mem::take(touched);
            while bits != 0 {
                let strip = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                emit(between, next, strip, false);
                let own = i32x8::simd_from(simd, std::mem::take(&mut windings[strip]).0) + winding;
                winding = winding.wrapping_add(std::mem::take(&mut carries[strip]));
                let levels =
                    coverage(own, is_even_odd).narrow(coverage(i32x8::splat(simd, winding), is_even_odd));
                let (low, high) = levels.split();
                let both: [u8; 2 * STRIP] = low.narrow(high).into();
                let &[levels, right] = both.as_chunks::<STRIP>().0 else { unreachable!("there are two") };
                (next, between) = (strip + 1, right);
                let inside = if next == self.strips { self.last_lanes } else { u64::MAX };
                let levels = (u64::from_le_bytes(levels) & inside).to_le_bytes();
                if !MAY_OVERLAP {
                    emit(levels, strip, next, false);
                    continue;
                }
                let counts = std::mem::take(&mut self.line_counts[row * self.strips + strip]);
                let mut lanes = lanes_in_doubt(own, u32x8::simd_from(simd, counts), is_even_odd);
                lanes &= 0xff >> (inside.leading_zeros() / 8);
                let index = emit(levels, strip, next, lanes != 0);
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % STRIP;
                    let (x, part_bits) =
                        ((strip * STRIP + lane) as i32, part_bits(counts[lane] & COUNT_MASK));
                    let base = (own[lane] >> FULL.ilog2()).clamp(-MAX_BASE, MAX_BASE) as i16;
                    self.doubts.push(Doubt { x, y: y_in_box, part_bits, base, strip: index });
                    lanes &= lanes - 1;
                }
            }
        }

        count
    }
}

/// A bit for each pixel that is in doubt.
#[inline(always)]
fn lanes_in_doubt<S: Simd>(windings: i32x8<S>, counts: u32x8<S>, is_even_odd: bool) -> u64 {
    let has_suspect_and_another = (counts & !STRAND_MASK).simd_ge(HAS_SUSPECT + 2).to_bitmask();
    let whole_windings = windings.abs().bitcast::<u32x8<S>>() >> FULL.ilog2();
    let may_be_bare =
        if is_even_odd { u64::MAX } else { whole_windings.simd_lt(counts & COUNT_MASK).to_bitmask() };
    has_suspect_and_another & may_be_bare
}

/// Rounds to 256ths of a pixel, so that eighths and quarters are exact.
#[inline(always)]
fn coverage<S: Simd>(windings: i32x8<S>, is_even_odd: bool) -> u32x8<S> {
    let mut area: u32x8<S> = windings.abs().bitcast();
    if is_even_odd {
        area &= 2 * FULL - 1;
        area = area.min(u32x8::splat(area.simd, 2 * FULL) - area);
    }
    ((area + FULL / 512) >> (FULL / 256).ilog2()).min(255)
}
