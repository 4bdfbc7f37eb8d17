//! Bounds what records cost the GPU, in *iterations*: rounds of a loop in one thread of a tile.

use std::sync::OnceLock;

use super::{Prepared, Record, flag};
use crate::damage::TILE;
use crate::geometry::Rect;
use crate::outline::hull;
use crate::outline::samples::MAX_PART_BITS;
use crate::outline::tree::{FAN_OUT, MAX_FLAT_LINES};

/// A software driver also counts an iteration for each loop that it skips, so this number grows with the shader.
pub(crate) const ITERATIONS_PER_RECORD: u64 = 80;
const ITERATIONS_PER_ALIASED_RECORD: u64 = 160;
pub(crate) const ITERATIONS_PER_RICH_RECORD: u64 = 500;
/// An oblique pixel takes up to sixteen samples.
const ITERATIONS_PER_EXTENDED_RECORD: u64 = 2500;
const ITERATIONS_PER_LINE: u64 = 3;
/// For each leaf of an outline's tree that a tile meets.
const ITERATIONS_PER_PIECE: u64 = 40 + ITERATIONS_PER_LINE * FAN_OUT as u64;

/// Sampling an outline that may overlap costs a tile this much for each of its pixels that a line touches: see
/// `shaders/samples.wgsl`. A line touches fewer than [`MOST_TOUCHED`].
const ITERATIONS_PER_TOUCH: u64 = 6;
const MOST_TOUCHED: u64 = 2 * TILE as u64;
/// The fixed cost of sampling: numbering the slots, and the least that a batch takes.
const ITERATIONS_TO_START_SAMPLING: u64 = 200;
/// The slots that a thread holds at once, for its one or two samples. The outline is walked for each such batch.
pub(crate) const SLOTS_PER_THREAD: u32 = 256;
const MOST_BATCHES: u64 = ((TILE * TILE) << MAX_PART_BITS) as u64 / (SLOTS_PER_THREAD / 2) as u64;
/// Sampled lines are weighed one by one, or in runs that keep an outline to about this many.
const MOST_RUNS: usize = 1024;

/// Upper bounds on iterations, which hold however the grid of tiles is aligned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Iterations {
    /// In any one tile.
    pub peak: u64,
    /// In all tiles together.
    pub total: u64,
}

impl Iterations {
    pub fn is_within(self, limits: Self) -> bool {
        self.peak <= limits.peak && self.total <= limits.total
    }

    /// One of so many equal shares.
    pub fn share(self, shares: u64) -> Self {
        Self { peak: self.peak / shares, total: self.total / shares }
    }
}

/// Upper bounds on a chunk's iterations: a rough bound, and a closer bound that is found on demand.
#[derive(Debug, Default)]
pub(crate) struct Estimates {
    /// As if all its records overlapped, and every line of each were in every tile of its box.
    pub rough: Iterations,
    close: OnceLock<Iterations>,
}

impl Estimates {
    pub(super) fn of(records: &[Record]) -> Self {
        let mut rough = Iterations::default();
        for Iterations { peak, total } in records.iter().map(rough_iterations) {
            rough.peak += peak;
            rough.total = rough.total.saturating_add(total);
        }
        Self { rough, close: OnceLock::new() }
    }

    /// The closer bound if it has been found, or else the rough bound.
    pub fn closest(&self) -> Iterations {
        self.close.get().copied().unwrap_or(self.rough)
    }

    pub fn is_close(&self) -> bool {
        self.close.get().is_some()
    }
}

/// Bounds a record's iterations as if every line were in every tile of its box.
fn rough_iterations(record: &Record) -> Iterations {
    let (everywhere, pieces) = weigh(record);
    let peak = everywhere + pieces * ITERATIONS_PER_PIECE;
    let total = peak * most_tiles(record.bounds());
    if !record.has(flag::MAY_OVERLAP) {
        return Iterations { peak, total };
    }
    let sampling = u64::from(record.lines) * MOST_TOUCHED * ITERATIONS_PER_TOUCH;
    Iterations { peak: peak + sampling, total: total + sampling * most_crossed(record.bounds()) }
}

/// Returns what a record costs every tile of its box, and its number of *pieces*: leaves of its outline's tree, which
/// cost extra only in the tiles that they meet.
fn weigh(record: &Record) -> (u64, u64) {
    let own = match record.flags & flag::RICH {
        _ if record.has(flag::EXTENDED) => ITERATIONS_PER_EXTENDED_RECORD,
        0 => ITERATIONS_PER_RECORD,
        flag::ALIASED => ITERATIONS_PER_ALIASED_RECORD,
        _ => ITERATIONS_PER_RICH_RECORD,
    };
    let lines = u64::from(record.lines);
    // A batch of samples takes a few iterations for each step of its walk over the outline.
    let sampling = match record.has(flag::MAY_OVERLAP) {
        true => {
            ITERATIONS_TO_START_SAMPLING
                + lines.min(MOST_BATCHES) * (8 + lines / (FAN_OUT * FAN_OUT / 4) as u64)
        }
        false => 0,
    };
    match record.lines as usize {
        ..=MAX_FLAT_LINES => (own + sampling + ITERATIONS_PER_LINE * lines, 0),
        _ => {
            (own + sampling + ITERATIONS_PER_LINE * (lines / FAN_OUT as u64), lines.div_ceil(FAN_OUT as u64))
        }
    }
}

fn tiles_along(pixels: u32) -> u64 {
    u64::from((pixels + TILE as u32 - 1).div_ceil(TILE as u32))
}

fn most_tiles(area: Rect) -> u64 {
    tiles_along(area.width()) * tiles_along(area.height())
}

/// The most tiles of a box that one line crosses.
fn most_crossed(area: Rect) -> u64 {
    tiles_along(area.width()) + tiles_along(area.height())
}

impl Prepared {
    /// Splits a record's cost into boxes of the window within `limit`, and visits each with the iterations that it adds
    /// to every tile that it meets. A record whose rough bound is within `light` is a single box.
    pub fn for_each_load(
        &self,
        record: &Record,
        limit: Rect,
        light: Iterations,
        mut visit: impl FnMut(Rect, u64),
    ) {
        let area = record.bounds().intersect(limit);
        let rough = rough_iterations(record);
        if area.is_empty() {
            return;
        }
        if rough.is_within(light) {
            return visit(area, rough.peak);
        }
        let (everywhere, pieces) = weigh(record);
        visit(area, everywhere);
        if pieces > 0 {
            self.for_each_run(record, FAN_OUT, area, |around| {
                visit(around.intersect(area), ITERATIONS_PER_PIECE)
            });
        }
        if record.has(flag::MAY_OVERLAP) {
            let length = (record.lines as usize).div_ceil(MOST_RUNS).min(FAN_OUT);
            self.for_each_run(record, length, area, |around| {
                let touched = u64::from(around.width() + around.height()).min(MOST_TOUCHED);
                visit(around.intersect(area), length as u64 * touched * ITERATIONS_PER_TOUCH);
            });
        }
    }

    /// Visits the box around each run of `length` lines, if it meets `area`.
    fn for_each_run(&self, record: &Record, length: usize, area: Rect, mut visit: impl FnMut(Rect)) {
        let points = self.points(record);
        for first in (0..points.len() - 1).step_by(length) {
            let run = &points[first..points.len().min(first + length + 1)];
            let Rect { x0, y0, x1, y1 } = record.mapping.pixels_around(hull(run));
            let around = Rect::new(x0, y0, x1 + 1, y1 + 1);
            if around.meets(area) {
                visit(around);
            }
        }
    }

    /// Finds the closer bound, which takes into account where each record lies. For a record that costs more than
    /// `light` it also locates each piece, which means visiting every point of that record.
    pub fn find_close_iterations(&self, tally: &mut Tally, light: Iterations) {
        self.iterations.close.get_or_init(|| {
            let all = self.group_bounds.iter().copied().fold(Rect::EMPTY, Rect::hull);
            if all.is_empty() {
                return Iterations::default();
            }
            // A tile meets a box if its last pixel is in this larger one.
            let widened = |area: Rect| Rect { x1: area.x1 + TILE - 1, y1: area.y1 + TILE - 1, ..area };
            let visits = |record: &Record| {
                if rough_iterations(record).is_within(light) {
                    1
                } else {
                    1 + record.lines as usize / FAN_OUT
                }
            };
            // The grid gets about one cell for each box added, so summing it takes no longer than adding the boxes.
            let cells = self.records.iter().map(visits).sum::<usize>() as u64;
            tally.start(widened(all), TILE.max((all.area() / cells).isqrt() as i32));
            let mut total = 0u64;
            for record in &self.records {
                let mut own_total = 0;
                self.for_each_load(record, all, light, |area, iterations| {
                    tally.add(widened(area), iterations);
                    own_total += iterations * most_tiles(area);
                });
                total = total.saturating_add(own_total.min(rough_iterations(record).total));
            }
            Iterations { peak: tally.finish(), total }
        });
    }
}

/// Sums iterations for each cell of a grid. Until [`Self::finish`], the cells hold differences between neighbours, so
/// adding a box changes only its four corners.
#[derive(Default)]
pub(crate) struct Tally {
    grid: Rect,
    pitch: i32,
    cells: Vec<i64>,
}

impl Tally {
    pub fn start(&mut self, area: Rect, pitch: i32) {
        self.grid = area.cells(pitch);
        self.pitch = pitch;
        self.cells.clear();
        self.cells.resize(self.stride() * (self.grid.height() as usize + 1), 0);
    }

    fn stride(&self) -> usize {
        self.grid.width() as usize + 1
    }

    fn index(&self, [x, y]: [i32; 2]) -> usize {
        (y - self.grid.y0) as usize * self.stride() + (x - self.grid.x0) as usize
    }

    /// The box must lie in the area, and not be empty.
    pub fn add(&mut self, area: Rect, iterations: u64) {
        let Rect { x0, y0, x1, y1 } = area.cells(self.pitch);
        for (corner, sign) in [([x0, y0], 1), ([x1, y0], -1), ([x0, y1], -1), ([x1, y1], 1)] {
            let index = self.index(corner);
            self.cells[index] += sign * iterations as i64;
        }
    }

    /// Adds in the counts of `other`, which must have the same grid or not be started. Afterwards `other` must be
    /// started again.
    pub fn absorb(&mut self, other: &mut Self) {
        for (own, other) in self.cells.iter_mut().zip(other.cells.drain(..)) {
            *own += other;
        }
    }

    pub fn is_started(&self) -> bool {
        !self.cells.is_empty()
    }

    /// Converts the differences to sums, and returns the largest sum of any cell.
    pub fn finish(&mut self) -> u64 {
        let stride = self.stride();
        for row in self.cells.chunks_mut(stride) {
            for index in 1..stride {
                row[index] += row[index - 1];
            }
        }
        for index in stride..self.cells.len() {
            self.cells[index] += self.cells[index - stride];
        }
        self.cells.iter().copied().max().unwrap_or(0) as u64
    }

    pub fn at(&self, cell: [i32; 2]) -> u64 {
        self.cells[self.index(cell)] as u64
    }
}
