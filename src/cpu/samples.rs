//! Settles the pixels in doubt by sampling windings, as `outline/samples.rs` describes.
//! `shaders/samples.wgsl` has the twin.
//!
//! Each part of such a pixel has a *slot*, with a number for each sample. A line adds its direction to the first
//! slot of its row in which a sample lies on it or right of it. Summing the slots from the left gives the windings.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

use super::pieces::{Line, for_each_line};
use super::raster::{STRIP, Strip};
use crate::outline::samples::{MAX_DISAGREEMENT, SAMPLE_COLUMNS, SAMPLE_PITCH, SAMPLES};
use crate::outline::{FRACTION_BITS, Mapping, PIXEL, Pair};
use crate::prepare::{Record, flag};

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

/// A pixel whose signed area may not be its coverage. Its position is in its record's box.
#[derive(Clone, Copy)]
pub(super) struct Doubt {
    pub x: i32,
    pub y: i32,
    /// The logarithm of the number of its parts.
    pub part_bits: u32,
    /// The lower of the two winding numbers that its area lies between.
    pub base: i16,
    /// The index of the strip that holds its coverage.
    pub strip: usize,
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

/// Working memory.
#[derive(Default)]
pub(super) struct Sampler {
    /// The lines that meet a row in doubt, each with the next that first meets the same one.
    lines: Vec<(Line, u32)>,
    /// For each row from the first in doubt, the first of those lines.
    first_lines: Vec<u32>,
    /// For each of those rows, the next that is in doubt, which may be itself.
    next_rows: Vec<i32>,
    /// The lines that meet the current row.
    active: Vec<Line>,
    /// The columns of that row's doubts, and their first slots.
    columns: Vec<i32>,
    first_slots: Vec<usize>,
    /// All zero between rows.
    slots: Vec<Slot>,
}

impl Sampler {
    /// Corrects the strips. `doubts` are in order, by row and then from the left, and there is at least one.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        record: &Record,
        outline: (&[Pair], &Mapping),
        doubts: &[Doubt],
        strips: &mut [Strip],
    ) {
        self.list_lines(simd, outline, doubts);
        self.active.clear();
        for row in doubts.chunk_by(|a, b| a.y == b.y) {
            let top = row[0].y * PIXEL;
            self.active.retain(|line| line.bottom[1] > top);
            let mut next = self.first_lines[(row[0].y - doubts[0].y) as usize];
            while let Some(&(line, following)) = self.lines.get(next as usize) {
                self.active.push(line);
                next = following;
            }
            self.assign_slots(row);
            for index in 0..self.active.len() {
                self.add_line(simd, self.active[index], row);
            }
            self.sum_row(simd, record, row, strips);
        }
    }

    #[inline(always)]
    fn list_lines<S: Simd>(&mut self, simd: S, outline: (&[Pair], &Mapping), doubts: &[Doubt]) {
        let Self { lines, first_lines, next_rows, .. } = self;
        let rows = [doubts[0].y, doubts[doubts.len() - 1].y + 1];
        next_rows.clear();
        for doubt in doubts {
            next_rows.resize((doubt.y + 1 - rows[0]) as usize, doubt.y);
        }
        first_lines.clear();
        first_lines.resize(next_rows.len(), NO_LINE);
        lines.clear();
        for_each_line(
            simd,
            outline,
            rows,
            #[inline(always)]
            |line| {
                let row = next_rows[((line.top[1] >> FRACTION_BITS) - rows[0]).max(0) as usize];
                if line.bottom[1] > row * PIXEL {
                    let first = &mut first_lines[(row - rows[0]) as usize];
                    let following = std::mem::replace(first, lines.len() as u32);
                    lines.push((line, following));
                }
            },
        );
    }

    fn assign_slots(&mut self, row: &[Doubt]) {
        self.columns.clear();
        self.first_slots.clear();
        let mut count = 0;
        for doubt in row {
            self.columns.push(doubt.x);
            self.first_slots.push(count);
            count += 1 << doubt.part_bits;
        }
        // One more takes what lies right of them all.
        self.slots.resize(self.slots.len().max(count + 1), Slot::ZERO);
    }

    #[inline(always)]
    fn add_line<S: Simd>(&mut self, simd: S, line: Line, row: &[Doubt]) {
        let top = row[0].y * PIXEL;
        let (from_y, to_y) = (line.top[1].max(top), line.bottom[1].min(top + PIXEL));
        let (from_x, to_x) = (line.x_at(from_y), line.x_at(to_y));
        let (left, right) = (from_x.min(to_x), from_x.max(to_x));
        let first = self.columns.partition_point(|&column| column < left >> FRACTION_BITS);
        let Some(&first_slot) = self.first_slots.get(first) else { return };

        let signs = signs_between(simd, from_y - top, to_y - top, line.sign);
        // The samples that are right of the line in the slot before `slot`.
        let mut passed = [i16x32::splat(simd, 0); 2];
        let mut slot = first_slot;
        if row[first].x * PIXEL <= right {
            let crossings = crossings(simd, &line, top);
            for (doubt, &first_slot) in row[first..].iter().zip(&self.first_slots[first..]) {
                let (edge, bits) = (doubt.x * PIXEL, doubt.part_bits);
                if edge > right {
                    break;
                }
                let part_at = |x: i32| ((x - edge).clamp(0, PIXEL - 1) << bits) >> FRACTION_BITS;
                let upper = (crossings[0] - edge).saturating_narrow(crossings[1] - edge);
                let lower = (crossings[2] - edge).saturating_narrow(crossings[3] - edge);
                let xs = Slot(SAMPLE_XS).load(simd);
                for part in part_at(left)..part_at(right) + 1 {
                    let start = ((part * PIXEL) >> bits) as i16;
                    let zero = i16x32::splat(simd, 0);
                    let now = [
                        upper.simd_le((xs[0] >> bits) + start).select(signs[0], zero),
                        lower.simd_le((xs[1] >> bits) + start).select(signs[1], zero),
                    ];
                    slot = first_slot + part as usize;
                    self.slots[slot].add(simd, now, passed);
                    passed = now;
                }
            }
            slot += 1;
        }
        self.slots[slot].add(simd, signs, passed);
    }

    #[inline(always)]
    fn sum_row<S: Simd>(&mut self, simd: S, record: &Record, row: &[Doubt], strips: &mut [Strip]) {
        let zero = i16x32::splat(simd, 0);
        let deciding_bits = if record.has(flag::EVEN_ODD) { 1 } else { -1 };
        let mut windings = [zero; 2];
        let mut slot = 0;
        for doubt in row {
            let mut inside = 0;
            let mut above_base = zero;
            for _ in 0..1 << doubt.part_bits {
                let added = std::mem::replace(&mut self.slots[slot], Slot::ZERO).load(simd);
                slot += 1;
                for half in 0..2 {
                    windings[half] += added[half];
                    inside += (windings[half] & deciding_bits).simd_ne(0).to_bitmask().count_ones();
                    above_base |= windings[half] - doubt.base;
                }
            }
            let is_area_right = (above_base & !1).simd_eq(0).all_true();
            let share = ((inside * (256 / SAMPLES as u32)) >> doubt.part_bits).min(255) as u8;
            let leeway = match is_area_right {
                false => 0,
                true if record.has(flag::OVERLAPS) => MAX_DISAGREEMENT,
                true => u8::MAX,
            };
            let coverage = &mut strips[doubt.strip].coverage[doubt.x as usize % STRIP];
            *coverage = (*coverage).clamp(share.saturating_sub(leeway), share.saturating_add(leeway));
        }
        self.slots[slot] = Slot::ZERO;
    }
}

/// `sign` for the samples from one depth in their row up to another, and 0 for the rest.
#[inline(always)]
fn signs_between<S: Simd>(simd: S, from: i32, to: i32, sign: i32) -> Samples<S> {
    let upper = i16x32::from_fn(simd, |sample| (sample as i32 * SAMPLE_PITCH + SAMPLE_PITCH / 2) as i16);
    let lower = upper + (PIXEL / 2) as i16;
    let (sign, zero) = (i16x32::splat(simd, sign as i16), i16x32::splat(simd, 0));
    [
        (upper.simd_ge(from as i16) & upper.simd_lt(to as i16)).select(sign, zero),
        (lower.simd_ge(from as i16) & lower.simd_lt(to as i16)).select(sign, zero),
    ]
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
