//! Corrects the pixels in doubt by sampling winding numbers, as `outline/samples.rs` describes. `shaders/samples.wgsl`
//! does the same on the GPU.
//!
//! Testing every sample against every line would be slow. So, as with the cells' areas, lines record only where a
//! winding number changes, and a running sum recovers it. Each part of a pixel in doubt has a *slot*, with one number
//! for each sample. Slots are ordered by row, and then from left to right.
//!
//! 1. [`WindingSampler::list_lines`] files each line under the first row in doubt that it meets. Rows are then settled from
//!    the top, a few at a time, with a list of the active lines.
//! 2. In each row, [`Rows::add_line`] adds a line's direction to the first slot wholly right of the line, for the
//!    samples at whose heights the line runs. That slot may be in a later row.
//! 3. Where the line passes through slots, [`cross`] moves each sample's share back to the first slot in which that
//!    sample lies on the line or right of it.
//! 4. [`sum_slots`] sums the slots in order, which gives the winding numbers, and corrects each pixel's coverage.
//!
//! The lines of a row cancel out, so the sum needs no reset between rows. Summing leaves every slot zero.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

use super::cells::Grid;
use super::pieces::{Line, for_each_line};
use super::raster::{STRIP, Strip};
use crate::outline::samples::{MAX_DISAGREEMENT, MAX_PART_BITS, SAMPLE_COLUMNS, SAMPLE_PITCH, SAMPLES};
use crate::outline::{FRACTION_BITS, Mapping, PIXEL, Pair};
use crate::prepare::{Record, flag};

/// Rows are settled together while they have no more slots than this, to stay in the cache.
const MAX_SLOTS: u32 = 2048;

/// Crossers are processed in batches of about this many.
const MAX_CROSSERS: usize = 256;

/// These bits are zero in every part's left edge, so `WindingSampler::parts` keeps `part_bits` in them.
const PART_BITS_MASK: i32 = 7;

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
    column: u16,
    first_slot: u32,
    /// The index of the strip that holds its coverage.
    strip: u32,
    /// The logarithm of the number of its parts.
    part_bits: u16,
    /// The lower of the two winding numbers that its area lies between.
    base: i16,
}

/// The pixels in doubt in one band, in the order of their cells.
#[derive(Default)]
pub(super) struct Doubts {
    all: Vec<Doubt>,
    slots: u32,
    /// For each strip of cells that a line touches: in the low byte, a bit for each of its pixels in doubt, and above
    /// that byte, the number of doubts before the strip.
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
    pub fn push(&mut self, [column, row]: [u32; 2], (part_bits, base): (u32, i32), strip: usize) {
        let column = column as u16;
        let strip = strip as u32;
        let first_slot = self.slots;
        self.all.push(Doubt { column, first_slot, strip, part_bits: part_bits as u16, base: base as i16 });
        self.slots += 1 << part_bits;
        self.row_ends[row as usize] = self.all.len() as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds a sentinel after all cells, so that every line has a doubt that follows it.
    fn finish(&mut self) {
        self.all.push(Doubt { column: 0, first_slot: self.slots, strip: 0, part_bits: 0, base: 0 });
    }

    /// Returns the index of the first doubt at or after `cell`, and 1 if `cell` itself is in doubt. A line must touch
    /// `cell`.
    #[inline(always)]
    fn first_from(&self, cell: usize) -> (usize, u32) {
        let entry = self.by_strip[cell / STRIP];
        let before = (entry >> STRIP) + (entry & ((1 << (cell % STRIP)) - 1)).count_ones();
        (before as usize, entry >> (cell % STRIP) & 1)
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
pub(super) struct WindingSampler {
    /// The lines that meet a row in doubt. `following` links those with the same first such row into a list.
    lines: Vec<Line>,
    following: Vec<u32>,
    /// For each row, the head of its list of lines.
    first_lines: Vec<u32>,
    /// For each row and the band's end, the next row that is in doubt, which may be itself.
    next_rows: Vec<i32>,
    /// The lines that reach below the rows that are settled.
    active: Vec<Line>,
    /// All zero once rows are settled.
    slots: Vec<Slot>,
    /// For each slot, its left edge, plus the logarithm of the number of parts in its pixel.
    parts: Vec<i32>,
    crossers: Vec<Crosser>,
}

/// A line that passes through a range of slots in one row.
#[derive(Clone, Copy, Default)]
struct Crosser {
    /// An index into the active lines.
    line: u32,
    top: i32,
    slots: [u32; 2],
}

/// Some rows that are settled together.
struct Rows<'a> {
    grid: Grid,
    doubts: &'a Doubts,
    next_rows: &'a [i32],
    start: i32,
    end: i32,
    /// The slots of these rows, and one more for the lines that lie right of them all.
    slots: &'a mut [Slot],
    first_slot: u32,
}

impl WindingSampler {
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
        let Self { lines, following, first_lines, next_rows, active, slots, parts, crossers } = self;
        active.clear();
        let mut start = next_rows[0];
        let mut first = 0;
        let height = grid.bottom - grid.top;
        while start < height {
            let first_slot = doubts.all[first].first_slot;
            let mut end = start;
            let mut last = first;
            while end < height && doubts.all[last].first_slot - first_slot < MAX_SLOTS {
                let mut next = first_lines[end as usize];
                while let Some(&line) = lines.get(next as usize) {
                    active.push(line);
                    next = following[next as usize];
                }
                last = doubts.row_ends[end as usize] as usize;
                end = next_rows[end as usize + 1];
            }
            let count = (doubts.all[last].first_slot - first_slot) as usize;
            if slots.len() <= count {
                slots.resize(count + 1, Slot::ZERO);
            }
            list_parts(simd, &doubts.all[first..last], parts);
            let mut rows =
                Rows { grid, doubts, next_rows, start, end, slots: &mut slots[..=count], first_slot };
            // A branch on whether a line crosses a slot would be unpredictable. So the crossers are listed first,
            // without branching, and then processed.
            let mut waiting = 0;
            crossers.resize(crossers.len().max(MAX_CROSSERS + height as usize + 1), Crosser::default());
            for (index, line) in active.iter().enumerate() {
                waiting = rows.add_line(simd, (index as u32, line), crossers, waiting);
                if waiting >= MAX_CROSSERS || index + 1 == active.len() {
                    for crosser in &crossers[..std::mem::take(&mut waiting)] {
                        cross(simd, crosser, &active[crosser.line as usize], parts, rows.slots);
                    }
                }
            }
            // Only the lines that reach below these rows stay active.
            let mut kept = 0;
            for index in 0..active.len() {
                active[kept] = active[index];
                kept += usize::from(active[index].bottom[1] > (grid.top + end) * PIXEL);
            }
            active.truncate(kept);
            sum_slots(simd, record, &doubts.all[first..last], rows.slots, strips);
            start = end;
            first = last;
        }
    }

    /// Fills `next_rows`, and files each line under the first row in doubt that it meets.
    #[inline(always)]
    fn list_lines<S: Simd>(&mut self, simd: S, outline: (&[Pair], &Mapping), grid: Grid, doubts: &Doubts) {
        let Self { lines, following, first_lines, next_rows, .. } = self;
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
        following.clear();
        for_each_line(
            simd,
            outline,
            [grid.top + next, grid.bottom],
            #[inline(always)]
            |line| {
                let row = next_rows[((line.top[1] >> FRACTION_BITS) - grid.top).max(0) as usize];
                if line.bottom[1] > (grid.top + row) * PIXEL {
                    following.push(std::mem::replace(&mut first_lines[row as usize], lines.len() as u32));
                    lines.push(line);
                }
            },
        );
    }
}

impl Rows<'_> {
    /// In each row, adds a line to the first slot that lies wholly right of it. Where the line crosses slots before
    /// that one, it is also appended to `crossers`, from index `count` on. Returns the new count.
    #[inline(always)]
    fn add_line<S: Simd>(
        &mut self,
        simd: S,
        (index, line): (u32, &Line),
        crossers: &mut [Crosser],
        mut count: usize,
    ) -> usize {
        let end = self.end.min(((line.bottom[1] + (PIXEL - 1)) >> FRACTION_BITS) - self.grid.top);
        let mut row =
            self.next_rows[((line.top[1] >> FRACTION_BITS) - self.grid.top).max(self.start) as usize];
        while row < end {
            let top = (self.grid.top + row) * PIXEL;
            let [from_x, to_x] = line.x_at(simd, [line.top[1].max(top), line.bottom[1].min(top + PIXEL)]);
            let (left, right) = (from_x.min(to_x), from_x.max(to_x));
            let slots = [self.slot_at(left, row, 0), self.slot_at(right, row, 1)];
            self.slots[slots[1] as usize].add(
                simd,
                signs_in_row(simd, line, top),
                [i16x32::splat(simd, 0); 2],
            );
            crossers[count] = Crosser { line: index, top, slots };
            count += usize::from(slots[0] < slots[1]);
            row = self.next_rows[row as usize + 1];
        }
        count
    }

    /// The slot `further` after the one that holds `x`, an end of a line in `row`. If that pixel is not in doubt,
    /// returns the first slot that follows it.
    #[inline(always)]
    fn slot_at(&self, x: i32, row: i32, further: u32) -> u32 {
        let x = x.max(0).min(self.grid.width * PIXEL);
        let (index, is_in_doubt) =
            self.doubts.first_from((row * self.grid.pitch + (x >> FRACTION_BITS)) as usize);
        let doubt = &self.doubts.all[index];
        let part = ((x & (PIXEL - 1)) as u32) << doubt.part_bits >> FRACTION_BITS;
        doubt.first_slot - self.first_slot + is_in_doubt * (part + further)
    }
}

/// Fills `parts` with the left edge and the `part_bits` of each slot of these doubts.
#[inline(always)]
fn list_parts<S: Simd>(simd: S, doubts: &[Doubt], parts: &mut Vec<i32>) {
    const MAX_PARTS: usize = 1 << MAX_PART_BITS;
    let first = doubts[0].first_slot;
    let needed = (doubts[doubts.len() - 1].first_slot - first) as usize + MAX_PARTS;
    parts.resize(parts.len().max(needed), 0);
    let starts = i32x16::from_fn(simd, |part| part as i32 * PIXEL);
    for doubt in doubts {
        let bits = u32::from(doubt.part_bits);
        let all = (starts >> bits) + (i32::from(doubt.column) * PIXEL + bits as i32);
        all.store_slice(&mut parts[(doubt.first_slot - first) as usize..][..MAX_PARTS]);
    }
}

/// Moves a line's share of each sample back to the first slot in which that sample is on the line or right of it.
#[inline(always)]
fn cross<S: Simd>(simd: S, crosser: &Crosser, line: &Line, parts: &[i32], slots: &mut [Slot]) {
    let [first, end] = [crosser.slots[0] as usize, crosser.slots[1] as usize];
    let zero = i16x32::splat(simd, 0);
    let crossings = crossings(simd, line, crosser.top);
    let xs = Slot(SAMPLE_XS).load(simd);
    let signs = signs_in_row(simd, line, crosser.top);
    let mut passed = [zero; 2];
    for (slot, part) in slots[first..end].iter_mut().zip(&parts[first..end]) {
        let (left, bits) = (part & !PART_BITS_MASK, (part & PART_BITS_MASK) as u32);
        let upper = (crossings[0] - left).saturating_narrow(crossings[1] - left);
        let lower = (crossings[2] - left).saturating_narrow(crossings[3] - left);
        let now = [
            upper.simd_le(xs[0] >> bits).select(signs[0], zero),
            lower.simd_le(xs[1] >> bits).select(signs[1], zero),
        ];
        slot.add(simd, now, passed);
        passed = now;
    }
    slots[end].add(simd, [zero; 2], passed);
}

/// Corrects the coverage of some doubts, and zeroes their slots and the one that follows.
#[inline(always)]
fn sum_slots<S: Simd>(simd: S, record: &Record, doubts: &[Doubt], slots: &mut [Slot], strips: &mut [Strip]) {
    let zero = i16x32::splat(simd, 0);
    let deciding_bits = if record.has(flag::EVEN_ODD) { 1 } else { -1 };
    let disagreement = if record.has(flag::OVERLAPS) { MAX_DISAGREEMENT } else { u8::MAX };
    let mut windings = [zero; 2];
    let mut slot = 0;
    for doubt in doubts {
        let mut inside = 0;
        let mut above_base = zero;
        for _ in 0..1 << doubt.part_bits {
            let added = std::mem::replace(&mut slots[slot], Slot::ZERO).load(simd);
            slot += 1;
            for half in 0..2 {
                windings[half] += added[half];
                inside += (windings[half] & deciding_bits).simd_ne(0).to_bitmask().count_ones();
                above_base |= windings[half] - doubt.base;
            }
        }
        // The area is exact if every sample's winding number is `base` or `base + 1`. It then stands, within
        // `disagreement` of the samples' share. Otherwise that share replaces it.
        let is_area_right = (above_base & !1).simd_eq(0).all_true();
        let share = ((inside * (256 / SAMPLES as u32)) >> doubt.part_bits).min(255) as u8;
        let leeway = u8::from(is_area_right) * disagreement;
        let coverage = &mut strips[doubt.strip as usize].coverage[usize::from(doubt.column) % STRIP];
        *coverage = (*coverage).max(share.saturating_sub(leeway)).min(share.saturating_add(leeway));
    }
    slots[slot] = Slot::ZERO;
}

/// A line's sign for the samples at whose height it runs, in the row that starts at `top`, and 0 for the rest.
#[inline(always)]
fn signs_in_row<S: Simd>(simd: S, line: &Line, top: i32) -> Samples<S> {
    let (from, to) = (line.top[1] - top, line.bottom[1] - top);
    let (from, to) = if line.sign < 0 { (to, from) } else { (from, to) };
    let (early, late) = (samples_above(simd, from), samples_above(simd, to));
    [late[0] - early[0], late[1] - early[1]]
}

/// 1 for each sample that lies above a depth in its row.
#[inline(always)]
fn samples_above<S: Simd>(simd: S, depth: i32) -> Samples<S> {
    static ONES_THEN_ZEROS: [[i16; SAMPLES]; 2] = [[1; SAMPLES], [0; SAMPLES]];
    let count = (depth + SAMPLE_PITCH / 2 - 1).max(0) as usize / SAMPLE_PITCH as usize;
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
