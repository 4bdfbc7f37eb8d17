//! Damage on a coarse grid, for quick questions about what it touches.

use super::Region;
use crate::geometry::Rect;

/// A bin's side, in pixels.
pub(crate) const BIN: i32 = 256;

/// The box around the damage in each bin.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    columns: i32,
    /// By bin, row by row. Empty where there is no damage.
    boxes: Vec<Rect>,
    /// Indices into `boxes`.
    damaged: Vec<u32>,
    bounds: Rect,
}

impl Bins {
    /// Takes time in proportion to the damage, not to the target.
    pub fn set(&mut self, damage: &Region, target: Rect) {
        for index in self.damaged.drain(..) {
            self.boxes[index as usize] = Rect::EMPTY;
        }
        let grid = target.cells(BIN);
        (self.columns, self.bounds) = (grid.x1, damage.bounds());
        if self.boxes.len() < grid.area() as usize {
            self.boxes.resize(grid.area() as usize, Rect::EMPTY);
        }
        for &rect in damage.rects() {
            for bin in rect.cells(BIN).positions() {
                let index = self.index(bin);
                if self.boxes[index].is_empty() {
                    self.damaged.push(index as u32);
                }
                self.boxes[index] = self.boxes[index].hull(rect.intersect(Rect::cell(bin, BIN)));
            }
        }
    }

    fn index(&self, [x, y]: [i32; 2]) -> usize {
        (y * self.columns + x) as usize
    }

    /// The box around the damage in one bin of the target.
    pub fn damage_in(&self, bin: [i32; 2]) -> Rect {
        self.boxes[self.index(bin)]
    }

    /// The positions of the bins with damage.
    pub fn damaged(&self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        self.damaged.iter().map(|&index| [index as i32 % self.columns, index as i32 / self.columns])
    }

    /// False only if `rect` holds no damaged pixel.
    pub fn may_touch(&self, rect: Rect) -> bool {
        let rect = rect.intersect(self.bounds);
        !rect.is_empty() && rect.cells(BIN).positions().any(|bin| self.damage_in(bin).meets(rect))
    }
}
