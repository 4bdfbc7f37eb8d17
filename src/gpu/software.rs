//! Finds passes that a software driver would get wrong.
//!
//! Mesa's lavapipe ends every loop of a shader, without a word, once a thread has been round 65,535 times.
//! Fine goes round for each draw and line of its tile, so a bound on those is found beforehand.

use crate::damage::TILE;
use crate::geometry::Rect;
use crate::outline::tree::{FAN_OUT, MAX_FLAT_LINES};
use crate::outline::{Mapping, Pair, hull};
use crate::prepare::{Pass, flag};

const MAX_TURNS: i64 = 65_535;
const TURNS_PER_RECORD: i64 = 40;
const TURNS_PER_RICH_RECORD: i64 = 500;
const TURNS_PER_LINE: i64 = 3;

/// The most turns for each tile, kept as differences so that adding to a box takes constant time.
struct Turns {
    grid: Rect,
    differences: Vec<i64>,
}

impl Turns {
    fn add(&mut self, area: Rect, turns: i64) {
        if area.is_empty() {
            return;
        }
        let Rect { x0, y0, x1, y1 } = area.cells(TILE).moved([-self.grid.x0, -self.grid.y0]);
        for (x, y, sign) in [(x0, y0, 1), (x1, y0, -1), (x0, y1, -1), (x1, y1, 1)] {
            self.differences[y as usize * (self.grid.width() as usize + 1) + x as usize] += sign * turns;
        }
    }

    fn add_pieces(&mut self, points: &[Pair], mapping: Mapping, corner: [i32; 2], area: Rect) {
        for first in (0..points.len() - 1).step_by(FAN_OUT) {
            let piece = &points[first..points.len().min(first + FAN_OUT + 1)];
            let Rect { x0, y0, x1, y1 } = mapping.pixels_around(hull(piece)).moved(corner);
            let turns = TURNS_PER_RECORD + TURNS_PER_LINE * FAN_OUT as i64;
            self.add(Rect::new(x0, y0, x1 + 1, y1 + 1).intersect(area), turns);
        }
    }

    fn most(&self) -> i64 {
        let (mut columns, mut most) = (vec![0; self.grid.width() as usize + 1], 0);
        for row in self.differences.chunks(columns.len()) {
            let mut sum = 0;
            for (column, difference) in columns.iter_mut().zip(row) {
                sum += difference;
                *column += sum;
                most = most.max(*column);
            }
        }
        most
    }
}

pub(super) fn may_loop_too_long(pass: &Pass) -> bool {
    let grid = pass.bins.bounds().cells(TILE);
    let mut turns =
        Turns { grid, differences: vec![0; (grid.width() as usize + 1) * (grid.height() as usize + 1)] };
    for group in pass.list.groups() {
        let prepared = pass.cache.get(group.slot);
        for record in &prepared.records[group.records.clone()] {
            let area = record.bounds().moved(group.corner).intersect(group.scissor);
            let mut lines = i64::from(record.lines);
            // Each tile meets only a part of an outline that has a tree.
            if record.lines as usize > MAX_FLAT_LINES && !area.is_empty() {
                turns.add_pieces(prepared.points(record), record.mapping, group.corner, area);
                lines /= FAN_OUT as i64;
            }
            let own = if record.has(flag::RICH & !flag::ALIASED) {
                TURNS_PER_RICH_RECORD
            } else {
                TURNS_PER_RECORD
            };
            turns.add(area, own + TURNS_PER_LINE * lines);
        }
    }
    // A tile also looks through its bin's entries, 32 or more at a time.
    turns.most() + pass.list.groups().len() as i64 / 8 + TURNS_PER_RECORD > MAX_TURNS
}
