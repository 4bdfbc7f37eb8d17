//! Bounds what records cost the GPU, in *turns*: rounds of a loop in one thread of a tile.

use std::sync::OnceLock;

use super::{Prepared, Record, flag};
use crate::damage::TILE;
use crate::geometry::Rect;
use crate::outline::hull;
use crate::outline::tree::{FAN_OUT, MAX_FLAT_LINES};

pub(crate) const TURNS_PER_RECORD: u64 = 40;
pub(crate) const TURNS_PER_RICH_RECORD: u64 = 500;
const TURNS_PER_LINE: u64 = 3;
/// For each leaf of an outline's tree that a tile meets.
const TURNS_PER_PIECE: u64 = TURNS_PER_RECORD + TURNS_PER_LINE * FAN_OUT as u64;

/// Upper bounds, wherever the tiles' grid lies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turns {
    /// In any one tile.
    pub peak: u64,
    /// In all tiles together.
    pub total: u64,
}

/// A chunk's bounds.
#[derive(Debug, Default)]
pub(crate) struct Estimates {
    /// As if all its records overlapped, and every line of each were in every tile of its box.
    pub rough: Turns,
    close: OnceLock<Turns>,
}

impl Estimates {
    pub(super) fn of(records: &[Record]) -> Self {
        let mut rough = Turns::default();
        for record in records {
            let (everywhere, pieces) = weigh(record);
            let turns = everywhere + pieces * TURNS_PER_PIECE;
            rough.peak += turns;
            rough.total = rough.total.saturating_add(turns * most_tiles(record.bounds()));
        }
        Self { rough, close: OnceLock::new() }
    }
}

/// What a record costs each tile of its box, and how many pieces come on top where they lie.
fn weigh(record: &Record) -> (u64, u64) {
    let own = if record.has(flag::RICH & !flag::ALIASED) { TURNS_PER_RICH_RECORD } else { TURNS_PER_RECORD };
    match record.lines as usize {
        lines @ ..=MAX_FLAT_LINES => (own + TURNS_PER_LINE * lines as u64, 0),
        lines => (own + TURNS_PER_LINE * (lines / FAN_OUT) as u64, lines.div_ceil(FAN_OUT) as u64),
    }
}

fn most_tiles(area: Rect) -> u64 {
    let across = |pixels: u32| u64::from((pixels + TILE as u32 - 1).div_ceil(TILE as u32));
    across(area.width()) * across(area.height())
}

impl Prepared {
    /// Visits boxes of its window within `limit`, each with what it adds to the tiles that it meets.
    pub fn for_each_load(&self, record: &Record, limit: Rect, mut visit: impl FnMut(Rect, u64)) {
        let (area, (everywhere, pieces)) = (record.bounds().intersect(limit), weigh(record));
        if area.is_empty() {
            return;
        }
        visit(area, everywhere);
        for first in (0..pieces as usize).map(|piece| piece * FAN_OUT) {
            let points = self.points(record);
            let piece = &points[first..points.len().min(first + FAN_OUT + 1)];
            let Rect { x0, y0, x1, y1 } = record.mapping.pixels_around(hull(piece));
            let area = Rect::new(x0, y0, x1 + 1, y1 + 1).intersect(area);
            if !area.is_empty() {
                visit(area, TURNS_PER_PIECE);
            }
        }
    }

    /// Bounds that know where each record and piece lies. The first call visits every point.
    pub fn close_turns(&self, tally: &mut Tally) -> Turns {
        *self.turns.close.get_or_init(|| {
            let all = self.group_bounds.iter().copied().fold(Rect::EMPTY, Rect::hull);
            if all.is_empty() {
                return Turns::default();
            }
            // A tile meets a box if its last pixel is in this larger one.
            let widened = |area: Rect| Rect { x1: area.x1 + TILE - 1, y1: area.y1 + TILE - 1, ..area };
            // So many cells take no longer than the records do.
            let cells = 1 + self.turns.rough.peak / TURNS_PER_PIECE;
            tally.start(widened(all), TILE.max((all.area() / cells).isqrt() as i32));
            let mut total = 0u64;
            for record in &self.records {
                self.for_each_load(record, all, |area, turns| {
                    tally.add(widened(area), turns);
                    total = total.saturating_add(turns * most_tiles(area));
                });
            }
            Turns { peak: tally.finish(), total }
        })
    }
}

/// Turns for each cell of a grid. Until [`Self::finish`] they are differences, so a box takes constant time.
#[derive(Default)]
pub(crate) struct Tally {
    grid: Rect,
    pitch: i32,
    cells: Vec<i64>,
}

impl Tally {
    pub fn start(&mut self, area: Rect, pitch: i32) {
        (self.grid, self.pitch) = (area.cells(pitch), pitch);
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
    pub fn add(&mut self, area: Rect, turns: u64) {
        let Rect { x0, y0, x1, y1 } = area.cells(self.pitch);
        for (corner, sign) in [([x0, y0], 1), ([x1, y0], -1), ([x0, y1], -1), ([x1, y1], 1)] {
            let index = self.index(corner);
            self.cells[index] += sign * turns as i64;
        }
    }

    /// Returns the most in any cell.
    pub fn finish(&mut self) -> u64 {
        let stride = self.stride();
        for row in self.cells.chunks_mut(stride) {
            (1..stride).for_each(|index| row[index] += row[index - 1]);
        }
        (stride..self.cells.len()).for_each(|index| self.cells[index] += self.cells[index - stride]);
        self.cells.iter().copied().max().unwrap_or(0) as u64
    }

    pub fn at(&self, cell: [i32; 2]) -> u64 {
        self.cells[self.index(cell)] as u64
    }
}
