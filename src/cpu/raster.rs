//! Rasterizes an outline into sparse strips of coverage.
//!
//! A pixel's coverage follows from its signed area: the winding number, averaged over the pixel. Along a row, that area
//! changes only where a line passes, so the work grows with the outline's length and not with its area. For each band
//! of rows that fits in the cache (not the painter's bands of tiles):
//!
//! 1. `pieces.rs` cuts the lines into *pieces*, each within one row of pixels.
//! 2. `cells.rs` adds each piece to the *cells* that it passes. A cell holds its pixel's area minus that of the pixel
//!    on its left.
//! 3. [`sweep`] visits only the strips of cells that a piece touched. A running sum gives the areas, and the fill rule
//!    gives the coverage. Coverage is constant between two touched strips, so one repeated [`Strip`] spans the gap.
//! 4. If the outline may overlap itself, the sweep also lists the pixels *in doubt*, whose area may not be their
//!    coverage. `samples.rs` corrects those.
//!
//! Where only vertical lines cross a range of rows, as in a rounded rectangle, one row is swept and then copied.
//!
//! Invariants:
//!
//! - Strips are sorted by row and then from left to right, and have no coverage outside the record's box.
//! - Each row's cells sum to zero, so the running sum needs no reset between rows.
//! - The sweep zeroes the cells that it reads, so the next outline needs no clearing.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u8x32, u8x64, u32x8, u64x2, u64x4};

use super::cells::{self, Cells, Grid, MAX_COUNT, WORD};
use super::pieces::{Batch, LANES, cut, for_each_line};
use super::samples::{Doubts, WindingSampler};
use crate::geometry::Rect;
use crate::outline::samples::{MAX_BASE, part_bits};
use crate::outline::{FRACTION_BITS, Mapping, PIXEL, Pair};
use crate::prepare::{Record, flag};

/// Pixels in a strip: one vector of colours.
pub(super) const STRIP: usize = LANES;

/// The signed area of a pixel whose winding number is one throughout.
const FULL: u32 = 1 << 14;

/// Rows are summed in bands of about this many pixels, to stay in the cache.
const BAND_PIXELS: usize = 1 << 17;

/// Identical rows are looked for only if the record's core is at least this high, as that of a rounded rectangle or its
/// border is.
const MIN_ALIKE: u32 = 16;

/// Eight coverages, laid side by side `repeat` times. Positions are in the chunk's window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(super) struct Strip {
    pub coverage: [u8; STRIP],
    pub x: u16,
    pub y: u16,
    pub repeat: u16,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Rasterizer {
    batch: Option<Box<Batch>>,
    cells: cells::Memory,
    doubts: Doubts,
    sampler: WindingSampler,
}

impl Rasterizer {
    /// Writes the strips for the `wanted` rows of a record's box to `output`, from index `count` on, by row and then
    /// from left to right. Returns the index after the last. No strip has coverage outside the box.
    #[inline(always)]
    pub fn rasterize<S: Simd>(
        &mut self,
        simd: S,
        (record, points, strands): (&Record, &[Pair], &[u8]),
        wanted: Range<i32>,
        output: &mut Vec<Strip>,
        mut count: usize,
    ) -> usize {
        let bounds = record.bounds();
        let mut mapping = record.mapping;
        mapping.translation[0] -= bounds.x0 * PIXEL;
        mapping.translation[1] -= bounds.y0 * PIXEL;
        let Self { batch, cells, doubts, sampler } = self;
        let batch = batch.get_or_insert_default();
        let outline = (points, &mapping);
        let pitch = Grid::pitch_for(bounds.width());
        let may_overlap = record.has(flag::MAY_OVERLAP);
        let mut top = wanted.start;
        let height = (BAND_PIXELS / pitch) as i32;
        let may_repeat = !record.has(flag::MAY_OVERLAP | flag::ALIASED)
            && Rect::unpacked(record.core).height() >= MIN_ALIKE;
        let alike = if may_repeat { rows_alike(simd, outline, wanted.clone()) } else { 0..0 };
        while top < wanted.end {
            // A band stops after the first of the identical rows, so that the rest can be copied from that row.
            let end = if top <= alike.start && alike.len() > 1 { alike.start + 1 } else { wanted.end };
            let rows @ [_, bottom] = [top, end.min(top + height)];
            let start = count;
            let grid = Grid { top, bottom, width: bounds.width() as i32, pitch: pitch as i32 };
            let mut cells = cells.cells(grid, may_overlap);
            top = bottom;
            // Each loop is compiled on its own, so that it keeps its registers.
            if !may_overlap {
                match record.has(flag::ALIASED) {
                    true => batch.cut::<S, { cut::CENTRES }>(simd, outline, strands, rows, &mut cells),
                    false => batch.cut::<S, { cut::AREA }>(simd, outline, strands, rows, &mut cells),
                }
                count = simd.vectorize(
                    #[inline(always)]
                    || sweep::<S, false>(simd, cells, record, doubts, output, count),
                );
                if alike.len() > 1 && bottom == alike.start + 1 {
                    let above = output[start..count]
                        .partition_point(|strip| i32::from(strip.y) < bounds.y0 + alike.start);
                    count = repeat_row(output, start + above..count, alike.len() - 1);
                    top = alike.end;
                }
                continue;
            }
            batch.cut::<S, { cut::COUNTED }>(simd, outline, strands, rows, &mut cells);
            doubts.start(grid);
            count = simd.vectorize(
                #[inline(always)]
                || sweep::<S, true>(simd, cells, record, doubts, output, count),
            );
            if !doubts.is_empty() {
                simd.vectorize(
                    #[inline(always)]
                    || sampler.settle(simd, record, (outline, grid), doubts, output),
                );
            }
        }
        count
    }
}

/// The range of rows, around the middle of `wanted`, that only vertical lines cross, each from the range's top to its
/// bottom. All these rows have the same coverage.
#[inline(always)]
fn rows_alike<S: Simd>(simd: S, outline: (&[Pair], &Mapping), wanted: Range<i32>) -> Range<i32> {
    let middle = wanted.start.midpoint(wanted.end);
    let mut alike = wanted.clone();
    let mut leave_out = |top: i32, bottom: i32| match (bottom + (PIXEL - 1)) >> FRACTION_BITS {
        end if end <= middle => alike.start = alike.start.max(end),
        _ => alike.end = alike.end.min(top >> FRACTION_BITS),
    };
    for_each_line(
        simd,
        outline,
        [wanted.start, wanted.end],
        #[inline(always)]
        |line| {
            let [x0, y0] = line.top;
            let [x1, y1] = line.bottom;
            leave_out(y0, if x0 == x1 { y0 } else { y1 });
            leave_out(y1, y1);
        },
    );
    alike
}

/// Copies the strips in `row` to each of the next `times` rows. Returns the index after the last copy.
fn repeat_row(output: &mut Vec<Strip>, row: Range<usize>, times: usize) -> usize {
    let end = row.end + times * row.len();
    if output.len() < end {
        output.resize(2 * end, Strip::default());
    }
    let (given, copies) = output[row.start..end].split_at_mut(row.len());
    for (copy, down) in copies.chunks_mut(given.len().max(1)).zip(1..) {
        for (copy, strip) in copy.iter_mut().zip(&*given) {
            *copy = Strip { y: strip.y + down, ..*strip };
        }
    }
    end
}

/// Writes a band's strips to `output` from index `count` on, and zeroes its cells. Returns the index after the last
/// strip.
#[inline(always)]
fn sweep<S: Simd, const MAY_OVERLAP: bool>(
    simd: S,
    Cells { grid, steps, tallies, touched }: Cells,
    record: &Record,
    doubts: &mut Doubts,
    output: &mut Vec<Strip>,
    mut count: usize,
) -> usize {
    let (steps, tallies) = (steps.as_chunks_mut::<STRIP>().0, tallies.as_chunks_mut::<STRIP>().0);
    let bounds = record.bounds();
    let rule = Rule::of(record);
    // A place packs a position into one word: x in the low half, and y in the high half.
    let corner = (bounds.x0 as u32).wrapping_add(((bounds.y0 + grid.top) as u32) << 16);
    // The reciprocal of the strips in a row, in fixed point, so that finding a strip's row needs no division.
    let per_row = (1u64 << 32).div_ceil(grid.pitch as u64 / STRIP as u64);
    // The area and the coverage of the last pixel swept, which hold until the next touched strip.
    let mut carry = i32x8::splat(simd, 0);
    let mut between = 0u64;
    let mut next = 0;
    let mut next_place = 0u32;
    for (word, touched) in touched.as_chunks_mut::<WORD>().0.iter_mut().enumerate() {
        let mut bits = u8x64::simd_from(simd, std::mem::replace(touched, [0; WORD])).simd_ne(0).to_bitmask();
        if output.len() < count + 2 * WORD {
            output.resize(2 * (count + WORD), Strip::default());
        }
        let output = &mut output[..];
        while bits != 0 {
            let strip = word * WORD + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            // The strip that spans the gap is always written, and is kept only if it shows: a branch on that would be
            // unpredictable.
            output[count] = Strip::new(between, next_place, strip - next);
            count += usize::from((next < strip) & (between != 0));

            let windings = running_sums(i32x8::simd_from(simd, std::mem::take(&mut steps[strip]))) + carry;
            let levels = rule.coverage(windings);
            let row = ((strip as u64 * per_row) >> 32) as u32;
            let place = corner
                .wrapping_add((strip * STRIP) as u32)
                .wrapping_add(row.wrapping_mul(0x1_0000u32.wrapping_sub(grid.pitch as u32)));
            output[count] = Strip::new(levels, place, 1);
            carry = i32x8::splat(simd, windings[STRIP - 1]);
            between = (levels >> 56) * (u64::MAX / 255);
            next = strip + 1;
            next_place = place.wrapping_add(STRIP as u32);
            if !MAY_OVERLAP {
                count += usize::from(levels != 0);
                continue;
            }
            let tally = i32x8::simd_from(simd, std::mem::take(&mut tallies[strip]));
            let in_doubt = rule.lanes_in_doubt(windings, tally);
            doubts.start_strip(strip, in_doubt);
            let mut lanes = in_doubt;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % STRIP;
                let base = (windings[lane] >> FULL.ilog2()).clamp(-MAX_BASE, MAX_BASE);
                let part_bits = part_bits((tally[lane] & MAX_COUNT) as u32);
                doubts.push(
                    [(strip * STRIP + lane) as u32 - row * grid.pitch as u32, row],
                    (part_bits, base),
                    count,
                );
                lanes &= lanes - 1;
            }
            count += usize::from((levels != 0) | (in_doubt != 0));
        }
    }
    count
}

impl Strip {
    #[inline(always)]
    fn new(coverage: u64, place: u32, repeat: usize) -> Self {
        Self {
            coverage: coverage.to_le_bytes(),
            x: place as u16,
            y: (place >> 16) as u16,
            repeat: repeat as u16,
        }
    }
}

#[inline(always)]
fn running_sums<S: Simd>(values: i32x8<S>) -> i32x8<S> {
    let pairs = values + values.shift_elements_right::<1>(0);
    let fours = pairs + pairs.shift_elements_right::<2>(0);
    fours + fours.shift_elements_right::<4>(0)
}

/// A fill rule, as numbers that leave no branch in the sweep.
#[derive(Clone, Copy)]
struct Rule {
    /// An area is masked with `mask`, and then folded so that `period` gives no coverage, as zero does. Only the
    /// even-odd rule is changed by this.
    mask: u32,
    period: u32,
    /// A bit for each lane that can have a sample outside the fill however large its winding number: all under the
    /// even-odd rule, and none under non-zero.
    always_bare: u8,
}

impl Rule {
    fn of(record: &Record) -> Self {
        match record.has(flag::EVEN_ODD) {
            true => Self { mask: 2 * FULL - 1, period: 2 * FULL, always_bare: u8::MAX },
            false => Self { mask: u32::MAX, period: u32::MAX, always_bare: 0 },
        }
    }

    /// The coverage of eight pixels, a byte each, with the first in the lowest. Areas are rounded to 256ths, so that
    /// eighths and quarters are exact.
    #[inline(always)]
    fn coverage<S: Simd>(self, windings: i32x8<S>) -> u64 {
        // Gathers each lane's low byte into the first 64 bits of its half of the vector. Index 1 picks a zero byte.
        const LOW_BYTES: [u8; 32] = [
            0, 4, 8, 12, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 4, 8, 12, 1, 1, 1, 1, 1, 1, 1, 1,
        ];
        let simd = windings.simd;
        let area = windings.abs().cast_unsigned() & self.mask;
        let area = area.min(u32x8::splat(simd, self.period) - area);
        let levels = ((area + FULL / 512) >> (FULL / 256).ilog2()).min(255);
        let bytes: u64x4<S> = levels.swizzle_dyn_within_blocks(u8x32::simd_from(simd, LOW_BYTES)).bitcast();
        let (low, high): (u64x2<S>, u64x2<S>) = bytes.split();
        (low | high)[0]
    }

    /// A bit for each pixel that is in doubt.
    #[inline(always)]
    fn lanes_in_doubt<S: Simd>(self, windings: i32x8<S>, tallies: i32x8<S>) -> u8 {
        let lines = tallies & MAX_COUNT;
        let is_suspect = (tallies & (tallies >> 8) & 0xff_0000).simd_ne(0);
        let may_be_bare = (windings.abs().cast_unsigned() >> FULL.ilog2()).cast_signed().simd_lt(lines);
        (is_suspect & lines.simd_ge(2)).to_bitmask() as u8
            & (may_be_bare.to_bitmask() as u8 | self.always_bare)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    #[test]
    fn every_instruction_set_gives_the_same_strips_inside_the_box() {
        let mut random = fastrand::Rng::with_seed(2);
        for round in 0..120 {
            let size = random.i32(1..70);
            let flags = [0, flag::ALIASED, flag::MAY_OVERLAP][round % 3];
            let rule = if random.bool() { flag::EVEN_ODD } else { 0 };
            let mut record = Record::of_box(Rect::new(3, 5, 3 + size, 5 + size), flags | rule, [0; 4]);
            record.mapping.linear = [PIXEL as f32, 0.0, 0.0, PIXEL as f32];
            let mut place = |mark: u32| (random.f32() * 80.0).to_bits() & !1 | mark;
            // The mark on y makes each line suspect.
            let mut points: Vec<Pair> = (0..12).map(|_| bytemuck::cast([place(0), place(1)])).collect();
            points.push(points[0]);
            let all: Vec<_> = crate::cpu::instruction_sets()
                .into_iter()
                .map(|level| {
                    let mut rasterizer = Rasterizer::default();
                    let mut strips = Vec::new();
                    let outline = (&record, &points[..], &[][..]);
                    let rows = 0..size;
                    let count =
                        dispatch!(level, simd => rasterizer.rasterize(simd, outline, rows, &mut strips, 0));
                    strips[..count].to_vec()
                })
                .collect();
            assert!(all.iter().all(|strips| *strips == all[0]), "round {round}");
            for strip in &all[0] {
                let end = i32::from(strip.x) + 8 * (i32::from(strip.repeat) - 1);
                let last = strip.coverage.iter().rposition(|&level| level > 0).unwrap_or(0);
                assert!(record.bounds().contains_pixel(end + last as i32, strip.y.into()), "{strip:?}");
            }
        }
    }

    #[test]
    fn repeated_rows_equal_swept_ones() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..200 {
            let mut record = Record::of_box(Rect::new(0, 0, 50, 60), 0, [0; 4]);
            record.mapping.linear = [PIXEL as f32, 0.0, 0.0, PIXEL as f32];
            // Most lines are vertical or level, and many end on a row's edge.
            let mut at = [0.0f32; 2];
            let mut next = |index: usize| -> Pair {
                let moves = if random.u32(..8) == 0 { 0..2 } else { index % 2..index % 2 + 1 };
                for axis in moves {
                    at[axis] = random.u32(..240) as f32 / 4.0;
                }
                bytemuck::cast(at)
            };
            let mut points: Vec<Pair> = (0..8).map(&mut next).collect();
            points.push(points[0]);
            for level in crate::cpu::instruction_sets() {
                let [swept, repeated] = [Rect::EMPTY, record.bounds()].map(|core| {
                    let record = Record { core: core.packed(), ..record };
                    let mut strips = Vec::new();
                    let mut rasterizer = Rasterizer::default();
                    let outline = (&record, &points[..], &[][..]);
                    let count =
                        dispatch!(level, simd => rasterizer.rasterize(simd, outline, 2..60, &mut strips, 0));
                    strips[..count].to_vec()
                });
                assert_eq!(repeated, swept, "round {round}");
            }
        }
    }
}
