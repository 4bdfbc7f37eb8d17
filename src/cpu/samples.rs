//! Settles the pixels in doubt by sampling windings, as `outline/samples.rs` describes.
//! `shaders/samples.wgsl` has the twin.
//!
//! Each part of such a pixel has a *slot*, with a number for each sample. A line adds its direction to the first
//! slot, in its row or a later one, in which a sample lies on it or right of it. Each row's lines cancel out, so summing
//! the slots in order gives the windings.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

use super::cells::Grid;
use super::pieces::{Line, for_each_line};
use super::raster::{STRIP, Strip};
use crate::outline::samples::{MAX_DISAGREEMENT, SAMPLE_COLUMNS, SAMPLE_PITCH, SAMPLES};
use crate::outline::{FRACTION_BITS, Mapping, PIXEL, Pair};
use crate::prepare::{Record, flag};

/// Rows are settled together while they have no more slots than this, to stay in the cache.
const MAX_SLOTS: u32 = 2048;

/// Ends a list of lines.
const NO_LINE: u32 = u32::MAX;

/// The samples' distances from a part's left edge, as if it were a whole pixel wide.
const SAMPLE_XS: [i16; SAMPLES] = {
    let mut xs = [0; SAMPLES];
    let mut sample = 0;
    while sample < SAMPLES {
        xs[sample] = (SAMPLE_COLUMNS[sample] as i32 * SAMPLE_PITCH + SAMPLE_PITCH / 2) as i16;
        sample += 1;
    }
    xs
};

/// A pixel whose signed area may not be its coverage.
#[derive(Clone, Copy)]
struct Doubt {
    cell: u32,
    first_slot: u32,
    /// The index of the strip that holds its coverage.
    strip: u32,
    /// The logarithm of the number of its parts.
    part_bits: u16,
    /// The lower of the two winding numbers that its area lies between.
    base: i16,
}

/// Those of one band, in the order of their cells.
#[derive(Default)]
pub(super) struct Doubts {
    all: Vec<Doubt>,
    slots: u32,
    /// For each strip of cells that a line touches: the doubts before it, over a bit for each of its own.
    by_strip: Vec<u32>,
    /// For each row of the band, the end of its doubts, or 0 if it has none.
    row_ends: Vec<u32>,
}

impl Doubts {
    #[inline(always)]
    pub fn start(&mut self, grid: Grid) {
        self.all.clear();
        self.slots = 0;
        self.by_strip.resize(self.by_strip.len().max(grid.cell_count() / STRIP), 0);
        self.row_ends.clear();
        self.row_ends.resize((grid.bottom - grid.top) as usize, 0);
    }

    #[inline(always)]
    pub fn start_strip(&mut self, strip: usize, lanes: u8) {
        self.by_strip[strip] = (self.all.len() as u32) << STRIP | u32::from(lanes);
    }

    /// `row` counts from the band's first.
    #[inline(always)]
    pub fn push(&mut self, cell: usize, row: u32, (part_bits, base): (u32, i32), strip: usize) {
        let (cell, strip, first_slot) = (cell as u32, strip as u32, self.slots);
        self.all.push(Doubt { cell, first_slot, strip, part_bits: part_bits as u16, base: base as i16 });
        self.slots += 1 << part_bits;
        self.row_ends[row as usize] = self.all.len() as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds one that lies beyond all cells, so that every line has a next one.
    fn finish(&mut self) {
        self.all.push(Doubt { cell: u32::MAX, first_slot: self.slots, strip: 0, part_bits: 0, base: 0 });
    }

    /// The index of the first that is not before a cell which a line touches.
    #[inline(always)]
    fn first_from(&self, cell: usize) -> usize {
        let entry = self.by_strip[cell / STRIP];
        ((entry >> STRIP) + (entry & ((1 << (cell % STRIP)) - 1)).count_ones()) as usize
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slot([i16; SAMPLES]);

/// A number for each sample.
type Samples<S> = [i16x32<S>; 2];

impl Slot {
    const ZERO: Self = Self([0; SAMPLES]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Samples<S> {
        [i16x32::from_slice(simd, &self.0[..32]), i16x32::from_slice(simd, &self.0[32..])]
    }

    /// Adds `now` less `before`.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, now: Samples<S>, before: Samples<S>) {
        let [upper, lower] = self.load(simd);
        (upper + now[0] - before[0]).store_slice(&mut self.0[..32]);
        (lower + now[1] - before[1]).store_slice(&mut self.0[32..]);
    }
}

/// Working memory. Rows count from the band's first.
#[derive(Default)]
pub(super) struct Sampler {
    /// The lines that meet a row in doubt, each with the next that first meets the same one.
    lines: Vec<(Line, u32)>,
    /// For each row, the first of those lines.
    first_lines: Vec<u32>,
    /// For each row and the band's end, the next row that is in doubt, which may be itself.
    next_rows: Vec<i32>,
    /// The lines that reach below the rows that are settled.
    active: Vec<Line>,
    /// All zero once rows are settled.
    slots: Vec<Slot>,
}

/// Some rows that are settled together.
struct Rows<'a> {
    grid: Grid,
    doubts: &'a Doubts,
    next_rows: &'a [i32],
    start: i32,
    end: i32,
    /// Theirs, and one more for what lies right of them all.
    slots: &'a mut [Slot],
    first_slot: u32,
}

impl Sampler {
    /// Corrects the strips of a band that has a doubt.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        record: &Record,
        (outline, grid): ((&[Pair], &Mapping), Grid),
        doubts: &mut Doubts,
        strips: &mut [Strip],
    ) {
        doubts.finish();
        self.list_lines(simd, outline, grid, doubts);
        let Self { lines, first_lines, next_rows, active, slots } = self;
        active.clear();
        let (mut start, mut first, height) = (next_rows[0], 0, grid.bottom - grid.top);
        while start < height {
            let (first_slot, mut end, mut last) = (doubts.all[first].first_slot, start, first);
            while end < height && doubts.all[last].first_slot - first_slot < MAX_SLOTS {
                let mut next = first_lines[end as usize];
                while let Some(&(line, following)) = lines.get(next as usize) {
                    active.push(line);
                    next = following;
                }
                (last, end) = (doubts.row_ends[end as usize] as usize, next_rows[end as usize + 1]);
            }
            let count = (doubts.all[last].first_slot - first_slot) as usize;
            if slots.len() <= count {
                slots.resize(count + 1, Slot::ZERO);
            }
            let mut rows =
                Rows { grid, doubts, next_rows, start, end, slots: &mut slots[..=count], first_slot };
            let mut kept = 0;
            for index in 0..active.len() {
                let line = active[index];
                rows.add_line(simd, line);
                active[kept] = line;
                kept += usize::from(line.bottom[1] > (grid.top + end) * PIXEL);
            }
            active.truncate(kept);
            sum_slots(simd, record, &doubts.all[first..last], rows.slots, strips);
            (start, first) = (end, last);
        }
    }

    #[inline(always)]
    fn list_lines<S: Simd>(&mut self, simd: S, outline: (&[Pair], &Mapping), grid: Grid, doubts: &Doubts) {
        let Self { lines, first_lines, next_rows, .. } = self;
        let (height, mut next) = (doubts.row_ends.len(), doubts.row_ends.len() as i32);
        next_rows.clear();
        next_rows.resize(height + 1, next);
        for (row, (next_row, &end)) in next_rows.iter_mut().zip(&doubts.row_ends).enumerate().rev() {
            next = if end > 0 { row as i32 } else { next };
            *next_row = next;
        }
        first_lines.clear();
        first_lines.resize(height + 1, NO_LINE);
        lines.clear();
        for_each_line(
            simd,
            outline,
            [grid.top + next, grid.bottom],
            #[inline(always)]
            |line| {
                let row = next_rows[((line.top[1] >> FRACTION_BITS) - grid.top).max(0) as usize];
                if line.bottom[1] > (grid.top + row) * PIXEL {
                    let following = std::mem::replace(&mut first_lines[row as usize], lines.len() as u32);
                    lines.push((line, following));
                }
            },
        );
    }
}

impl Rows<'_> {
    #[inline(always)]
    fn add_line<S: Simd>(&mut self, simd: S, line: Line) {
        let top = self.grid.top;
        let end = self.end.min(((line.bottom[1] + (PIXEL - 1)) >> FRACTION_BITS) - top);
        let mut row = self.next_rows[((line.top[1] >> FRACTION_BITS) - top).max(self.start) as usize];
        while row < end {
            self.add_piece(simd, &line, top + row);
            row = self.next_rows[row as usize + 1];
        }
    }

    /// `row` counts from the top of the box.
    #[inline(always)]
    fn add_piece<S: Simd>(&mut self, simd: S, line: &Line, row: i32) {
        let (top, zero) = (row * PIXEL, i16x32::splat(simd, 0));
        let (from_y, to_y) = (line.top[1].max(top), line.bottom[1].min(top + PIXEL));
        let [from_x, to_x] = line.x_at(simd, [from_y, to_y]);
        let (left, right) = (from_x.min(to_x), from_x.max(to_x));
        let (row_start, last) = (self.grid.cell(0, row), self.grid.cell(right, row) as u32);
        let ahead = &self.doubts.all[self.doubts.first_from(self.grid.cell(left, row))..];
        let signs = signs_between(simd, from_y - top, to_y - top, line.sign);
        // The samples that are right of the line in the slot before `slot`.
        let (mut passed, mut slot) = ([zero; 2], (ahead[0].first_slot - self.first_slot) as usize);
        if ahead[0].cell <= last {
            let (crossings, xs) = (crossings(simd, line, top), Slot(SAMPLE_XS).load(simd));
            for doubt in ahead {
                if doubt.cell > last {
                    break;
                }
                let (edge, bits) =
                    ((doubt.cell as usize - row_start) as i32 * PIXEL, u32::from(doubt.part_bits));
                let part_at = |x: i32| ((x - edge).clamp(0, PIXEL - 1) << bits) >> FRACTION_BITS;
                let upper = (crossings[0] - edge).saturating_narrow(crossings[1] - edge);
                let lower = (crossings[2] - edge).saturating_narrow(crossings[3] - edge);
                for part in part_at(left)..part_at(right) + 1 {
                    let start = ((part * PIXEL) >> bits) as i16;
                    let now = [
                        upper.simd_le((xs[0] >> bits) + start).select(signs[0], zero),
                        lower.simd_le((xs[1] >> bits) + start).select(signs[1], zero),
                    ];
                    slot = (doubt.first_slot - self.first_slot) as usize + part as usize;
                    self.slots[slot].add(simd, now, passed);
                    passed = now;
                }
            }
            slot += 1;
        }
        self.slots[slot].add(simd, signs, passed);
    }
}

/// Corrects the coverage of some doubts, and zeroes their slots and the one that follows.
#[inline(always)]
fn sum_slots<S: Simd>(simd: S, record: &Record, doubts: &[Doubt], slots: &mut [Slot], strips: &mut [Strip]) {
    let zero = i16x32::splat(simd, 0);
    let deciding_bits = if record.has(flag::EVEN_ODD) { 1 } else { -1 };
    let disagreement = if record.has(flag::OVERLAPS) { MAX_DISAGREEMENT } else { u8::MAX };
    let (mut windings, mut slot) = ([zero; 2], 0);
    for doubt in doubts {
        let (mut inside, mut above_base) = (0, zero);
        for _ in 0..1 << doubt.part_bits {
            let added = std::mem::replace(&mut slots[slot], Slot::ZERO).load(simd);
            slot += 1;
            for half in 0..2 {
                windings[half] += added[half];
                inside += (windings[half] & deciding_bits).simd_ne(0).to_bitmask().count_ones();
                above_base |= windings[half] - doubt.base;
            }
        }
        let is_area_right = (above_base & !1).simd_eq(0).all_true();
        let share = ((inside * (256 / SAMPLES as u32)) >> doubt.part_bits).min(255) as u8;
        let leeway = u8::from(is_area_right) * disagreement;
        let coverage = &mut strips[doubt.strip as usize].coverage[doubt.cell as usize % STRIP];
        *coverage = (*coverage).max(share.saturating_sub(leeway)).min(share.saturating_add(leeway));
    }
    slots[slot] = Slot::ZERO;
}

/// `sign` for the samples from one depth in their row up to another, and 0 for the rest.
#[inline(always)]
fn signs_between<S: Simd>(simd: S, from: i32, to: i32, sign: i32) -> Samples<S> {
    let (from, to) = if sign < 0 { (to, from) } else { (from, to) };
    let (early, late) = (samples_above(simd, from), samples_above(simd, to));
    [late[0] - early[0], late[1] - early[1]]
}

/// 1 for each sample that lies above a depth in its row.
#[inline(always)]
fn samples_above<S: Simd>(simd: S, depth: i32) -> Samples<S> {
    static ONES_THEN_ZEROS: [[i16; SAMPLES]; 2] = [[1; SAMPLES], [0; SAMPLES]];
    let count = (depth + SAMPLE_PITCH / 2 - 1) as usize / SAMPLE_PITCH as usize;
    let window = &ONES_THEN_ZEROS.as_flattened()[SAMPLES - count.min(SAMPLES)..][..SAMPLES];
    [i16x32::from_slice(simd, &window[..32]), i16x32::from_slice(simd, &window[32..])]
}

/// [`Line::x_at`] each sample's height in the row that starts at `top`.
#[inline(always)]
fn crossings<S: Simd>(simd: S, line: &Line, top: i32) -> [i32x16<S>; 4] {
    let (x0, x1) = (line.top[0], line.bottom[0]);
    let depths = i32x16::from_fn(simd, |sample| sample as i32 * SAMPLE_PITCH + SAMPLE_PITCH / 2);
    let mut down = depths + (top - line.top[1]);
    let mut all = [down; 4];
    for quarter in &mut all {
        let across: i32x16<S> = (down.to_float::<f32x16<S>>() * line.slope).to_int();
        *quarter = (across + x0).max(x0.min(x1)).min(x0.max(x1));
        down += PIXEL / 4;
    }
    all
}
