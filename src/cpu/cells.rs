//! Accumulates the signed area right of an outline's pieces, with the arithmetic of `shaders/coverage.wgsl`.
//!
//! Each pixel's *cell* holds a *step*: its signed area minus that of the pixel on its left. A piece therefore changes
//! only the cells that it passes, and the one after them. Most pieces are narrow: sixteen are computed at once, and
//! each then adds to four cells. A closed outline's steps sum to zero in every row, so one running sum can go through
//! all rows.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x4, i32x16, u16x8, u16x32, u32x16};

use super::pieces::{Batch, PieceSink, cut};
use super::raster::STRIP;
use crate::outline::{FRACTION_BITS, PIXEL};

/// Pieces, or cells, that are worked on at once.
const AT_ONCE: usize = 16;

/// A narrow piece touches at most so many pixels. The cell after them takes the rest of its height.
const NARROW: i32 = 3;

/// The low half of a cell's tally counts the lines that touch the cell, and saturates at this. The high half holds
/// those lines' marks: see `tally_of` in `pieces.rs`.
pub(super) const MAX_COUNT: i32 = 0xffff;

/// The sweep reads the `touched` flags of this many strips at a time.
pub(super) const WORD: usize = 64;

/// The layout of the cells for a band of rows of a record's box. Coordinates are relative to that box.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub top: i32,
    pub bottom: i32,
    /// The box's width. The cell at this column collects everything that lies further right.
    pub width: i32,
    /// Cells in a row: whole strips.
    pub pitch: i32,
}

/// Working memory, all zero between outlines.
#[derive(Default)]
pub(super) struct Memory {
    steps: Vec<i32>,
    tallies: Vec<i32>,
    touched: Vec<u8>,
}

pub(super) struct Cells<'a> {
    pub grid: Grid,
    pub steps: &'a mut [i32],
    /// Empty unless the outline may overlap itself.
    pub tallies: &'a mut [i32],
    /// 1 for each strip that may not be all zero.
    pub touched: &'a mut [u8],
}

impl Grid {
    pub fn pitch_for(width: u32) -> usize {
        (width as usize + NARROW as usize + 1).next_multiple_of(STRIP)
    }

    pub fn cell_count(self) -> usize {
        ((self.bottom - self.top) * self.pitch) as usize
    }

    /// The index of the cell at `x`, which is in fixed point and is clamped to the box.
    #[inline(always)]
    pub fn cell(self, x: i32, row: i32) -> usize {
        ((row - self.top) * self.pitch + (x >> FRACTION_BITS).max(0).min(self.width)) as usize
    }
}

impl Memory {
    #[inline(always)]
    pub fn cells(&mut self, grid: Grid, has_tallies: bool) -> Cells<'_> {
        let count = grid.cell_count() + AT_ONCE;
        let words = (grid.cell_count() / STRIP + 1).div_ceil(WORD);
        let steps = aligned(&mut self.steps, count);
        let touched = aligned(&mut self.touched, words * WORD);
        Cells {
            grid,
            steps,
            tallies: aligned(&mut self.tallies, if has_tallies { count } else { 0 }),
            touched,
        }
    }
}

/// A slice of `length` items that starts on a cache line. Grows `items` if needed, and never shrinks it.
#[inline(always)]
fn aligned<T: Copy + Default>(items: &mut Vec<T>, length: usize) -> &mut [T] {
    let per_line = 64 / size_of::<T>();
    if items.len() < length + per_line {
        items.resize(length + per_line, T::default());
    }
    let start = items.as_ptr().addr().wrapping_neg() / size_of::<T>() % per_line;
    &mut items[start..start + length]
}

impl<S: Simd> PieceSink<S> for Cells<'_> {
    /// Compiled on its own, so that its loops keep their registers.
    #[inline(always)]
    fn add<const CUT: u8>(&mut self, simd: S, batch: &Batch) {
        let Self { grid, steps, tallies, touched } = self;
        simd.vectorize(
            #[inline(always)]
            || {
                let mut cells = Cells { grid: *grid, steps, tallies, touched };
                if CUT == cut::COUNTED {
                    cells.add_all::<S, true>(simd, batch);
                } else {
                    cells.add_all::<S, false>(simd, batch);
                }
            },
        );
    }
}

impl Cells<'_> {
    #[inline(always)]
    fn add_all<S: Simd, const TALLIES: bool>(&mut self, simd: S, batch: &Batch) {
        for first in (0..batch.count).step_by(AT_ONCE) {
            let mut others = self.add_narrow::<S, TALLIES>(simd, batch, first);
            while others != 0 {
                self.add_any::<S, TALLIES>(simd, batch, first + others.trailing_zeros() as usize);
                others &= others - 1;
            }
        }
    }

    /// Of the sixteen pieces from `first` on, adds the ones that are narrow and inside the box. Returns a bit for each
    /// piece that is left to add.
    #[inline(always)]
    fn add_narrow<S: Simd, const TALLIES: bool>(&mut self, simd: S, batch: &Batch, first: usize) -> u64 {
        let grid = self.grid;
        let count = AT_ONCE.min(batch.count - first);
        let zero = i32x16::splat(simd, 0);
        let left = i32x16::from_slice(simd, &batch.lefts[first..][..AT_ONCE]);
        let width = i32x16::from_slice(simd, &batch.widths[first..][..AT_ONCE]);
        let start = left & (PIXEL - 1);
        let edge = grid.width * PIXEL;
        // A vertical piece on the box's right edge has no area left of it, and all on its right.
        let is_inside = left.simd_ge(0) & width.simd_eq(1).select(left, left + width).simd_le(edge);
        let is_narrow = is_inside & (start + width).simd_le(NARROW * PIXEL);
        let height = is_narrow.select(i32x16::from_slice(simd, &batch.heights[first..][..AT_ONCE]), zero);
        let slant =
            Slant { width, scale: quotient_up(height.abs() << 18, width), shift: 0, sign: height >> 31 };
        let a = slant.area(-start);
        let b = slant.area(-start + PIXEL);
        let c = slant.area(-start + 2 * PIXEL);
        let steps = by_piece([a, b - a, c - b, (height << 2) - c]);

        let row = i32x16::from_slice(simd, &batch.rows[first..][..AT_ONCE]) - grid.top;
        let cell = is_narrow.select(row * grid.pitch + (left >> FRACTION_BITS), zero);
        let last = is_narrow.select(cell + ((start + width + (PIXEL - 1)) >> FRACTION_BITS), zero);
        let cells = cell.to_array();
        let lasts = (last >> STRIP.ilog2()).to_array();
        for ((&cell, &last), added) in
            cells[..count].iter().zip(&lasts).zip(steps.as_flattened().as_chunks::<4>().0)
        {
            let (cell, last) = (cell as u32 as usize, last as u32 as usize);
            let steps = &mut self.steps[cell..cell + 4];
            (i32x4::from_slice(simd, steps) + i32x4::simd_from(simd, *added)).store_slice(steps);
            self.touched[cell / STRIP] = 1;
            self.touched[last] = 1;
        }
        if TALLIES {
            let tally = i32x16::from_slice(simd, &batch.tallies[first..][..AT_ONCE]);
            let tally = (is_narrow & left.simd_lt(edge)).select(tally, zero);
            let end = start + width;
            let second = end.simd_gt(PIXEL).select(tally, zero);
            let third = end.simd_gt(2 * PIXEL).select(tally, zero);
            let tallies = by_piece([tally, second, third, zero]);
            for (&cell, added) in cells[..count].iter().zip(tallies.as_flattened().as_chunks::<4>().0) {
                let tallies = &mut self.tallies[cell as u32 as usize..][..4];
                let old = i32x4::from_slice(simd, tallies);
                let added = i32x4::simd_from(simd, *added);
                let counted =
                    old.bitcast::<u16x8<S>>().saturating_add((added & MAX_COUNT).bitcast::<u16x8<S>>());
                (counted.bitcast::<i32x4<S>>() | (added & !MAX_COUNT)).store_slice(tallies);
            }
        }
        !is_narrow.to_bitmask() & ((1 << count) - 1)
    }

    /// Adds a piece of any width, wherever it lies.
    #[inline(always)]
    fn add_any<S: Simd, const TALLIES: bool>(&mut self, simd: S, batch: &Batch, index: usize) {
        let row = batch.rows[index];
        let left = batch.lefts[index];
        let width = batch.widths[index];
        let height = batch.heights[index];
        // Widths are shifted down to keep products in 32 bits.
        let shift = (width as u32 | 1 << 13).ilog2() - 13;
        let scale = (height.unsigned_abs() << 18).div_ceil((width as u32 >> shift).max(1));
        let zero = i32x16::splat(simd, 0);
        let slant = Slant {
            width: zero + width,
            scale: u32x16::splat(simd, scale),
            shift,
            sign: zero + (height >> 31),
        };
        let start = self.grid.cell(0, row);
        let last = self.grid.cell(left + width + (PIXEL - 1), row);
        let mut cell = self.grid.cell(left, row) / STRIP * STRIP;
        let mut before = zero;
        while cell <= last {
            let columns = i32x16::from_fn(simd, |lane| lane as i32) + (cell - start) as i32;
            let from_left = (columns << FRACTION_BITS) - left;
            let is_inside = columns.simd_lt(self.grid.width);
            let area = is_inside.select(slant.area(from_left), zero + (height << 2));
            let steps = &mut self.steps[cell..][..AT_ONCE];
            (i32x16::from_slice(simd, steps) + area - before.slide::<{ AT_ONCE - 1 }>(area))
                .store_slice(steps);
            if TALLIES {
                let touches = is_inside & from_left.simd_gt(-PIXEL) & from_left.simd_lt(width);
                let added = touches.select(zero + batch.tallies[index], zero);
                let tallies = &mut self.tallies[cell..][..AT_ONCE];
                let old: u16x32<S> = i32x16::from_slice(simd, tallies).bitcast();
                let counted = old.saturating_add((added & MAX_COUNT).bitcast::<u16x32<S>>());
                (counted.bitcast::<i32x16<S>>() | (added & !MAX_COUNT)).store_slice(tallies);
            }
            self.touched[cell / STRIP] = 1;
            self.touched[last.min(cell + STRIP) / STRIP] = 1;
            (cell, before) = (cell + AT_ONCE, area);
        }
    }
}

/// The shape of one piece in each lane.
#[derive(Clone, Copy)]
struct Slant<S: Simd> {
    width: i32x16<S>,
    /// Height for each unit of the shifted width, rounded up so that the whole width gives exactly the height.
    scale: u32x16<S>,
    shift: u32,
    /// All ones if the piece runs upwards.
    sign: i32x16<S>,
}

impl<S: Simd> Slant<S> {
    /// The signed area right of the piece, in a pixel whose left edge is `from_left` past the piece's left end.
    #[inline(always)]
    fn area(self, from_left: i32x16<S>) -> i32x16<S> {
        let before = from_left.max(0).min(self.width);
        let inside = (from_left + PIXEL).max(0).min(self.width) - before;
        let weight = (from_left.min(0).max(-PIXEL) << 1) - inside + (2 * PIXEL + 1);
        let height_before = (before >> self.shift).cast_unsigned() * self.scale;
        let height_inside = (inside >> self.shift).cast_unsigned() * self.scale;
        let area = (height_before + (height_inside >> 13) * weight.cast_unsigned()) >> 16;
        (area.cast_signed() ^ self.sign) - self.sign
    }
}

/// Divides, rounding up. Exact for divisors under 2 to the 14th: a first float quotient leaves a remainder small enough
/// for floats to divide.
#[inline(always)]
fn quotient_up<S: Simd>(dividend: i32x16<S>, divisor: i32x16<S>) -> u32x16<S> {
    let by: f32x16<S> = divisor.to_float();
    let near: i32x16<S> = (dividend.to_float::<f32x16<S>>() / by).to_int();
    let rest: i32x16<S> = ((dividend - near * divisor).to_float::<f32x16<S>>() / by).ceil().to_int();
    (near + rest).cast_unsigned()
}

/// Transposes four vectors, so that each piece's four values lie side by side.
#[inline(always)]
fn by_piece<S: Simd>([a, b, c, d]: [i32x16<S>; 4]) -> [[i32; AT_ONCE]; 4] {
    let (early, late) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
    [
        early[0].zip_low(early[1]).to_array(),
        early[0].zip_high(early[1]).to_array(),
        late[0].zip_low(late[1]).to_array(),
        late[0].zip_high(late[1]).to_array(),
    ]
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::cpu::pieces::tally_of;

    const GRID: Grid = Grid { top: 2, bottom: 5, width: 21, pitch: 32 };

    /// Returns the steps and the tallies, after checking that every strip that has any is marked as touched.
    #[inline(always)]
    fn summed<S: Simd>(simd: S, batch: &Batch, is_general: bool) -> (Vec<i32>, Vec<i32>) {
        let mut memory = Memory::default();
        let mut cells = memory.cells(GRID, true);
        match is_general {
            true => (0..batch.count).for_each(|index| cells.add_any::<S, true>(simd, batch, index)),
            false => cells.add_all::<S, true>(simd, batch),
        }
        for (cell, (&step, &tally)) in cells.steps.iter().zip(&*cells.tallies).enumerate() {
            assert!((step, tally) == (0, 0) || cells.touched[cell / STRIP] == 1);
        }
        (cells.steps.to_vec(), cells.tallies.to_vec())
    }

    #[test]
    fn narrow_pieces_add_what_any_piece_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut batch = Batch { count: random.usize(1..200), ..Batch::default() };
            for index in 0..batch.count {
                let [left, width] =
                    [-2 * PIXEL..24 * PIXEL, 0..[3, 300, 3 * PIXEL, 9 * PIXEL][random.usize(..4)]]
                        .map(|range| random.i32(range) & if random.u32(..4) == 0 { -PIXEL } else { -1 });
                batch.lefts[index] = left;
                batch.widths[index] = width.max(1);
                batch.rows[index] = random.i32(2..5);
                batch.heights[index] = random.i32(-PIXEL..=PIXEL);
                batch.tallies[index] = tally_of(random.u8(..3), i32::from(random.u32(..30) == 0));
            }
            let levels = crate::cpu::instruction_sets();
            let expected = dispatch!(levels[0], simd => summed(simd, &batch, true));
            for (level, is_general) in levels.into_iter().flat_map(|level| [(level, true), (level, false)]) {
                assert_eq!(dispatch!(level, simd => summed(simd, &batch, is_general)), expected);
            }
        }
    }
}
