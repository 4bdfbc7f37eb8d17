//! Damage on a coarse grid, for quick questions about what it touches.

use super::Region;
use crate::base::limits::MAX_TARGET_SIZE;
use crate::geometry::Rect;

/// A bin's side, in pixels.
pub(crate) const BIN: i32 = 256;

const _: () = assert!(MAX_TARGET_SIZE / BIN as u32 <= u64::BITS);

/// The box around the damage in each bin.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    columns: i32,
    /// By bin, row by row. Empty where there is no damage.
    boxes: Vec<Rect>,
    /// For each row, a bit for each bin with damage.
    rows: Vec<u64>,
    /// Indices into `boxes`.
    damaged: Vec<u32>,
    bounds: Rect,
    really_damaged: u64,
}

impl Bins {
    pub fn empty(target: Rect) -> Self {
        let mut bins = Self::default();
        bins.clear(target);
        bins
    }

    /// Takes time in proportion to the damage, not to the target.
    pub fn set(&mut self, damage: &Region, target: Rect) {
        self.clear(target);
        for &rect in damage.rects() {
            self.add(rect);
        }
    }

    pub fn clear(&mut self, target: Rect) {
        for index in self.damaged.drain(..) {
            self.boxes[index as usize] = Rect::EMPTY;
        }
        let grid = target.cells(BIN);
        self.columns = grid.x1;
        self.bounds = Rect::EMPTY;
        self.really_damaged = 0;
        if self.boxes.len() < grid.area() as usize {
            self.boxes.resize(grid.area() as usize, Rect::EMPTY);
        }
        self.rows.clear();
        self.rows.resize(grid.y1 as usize, 0);
    }

    /// The rectangle must lie in the target. It may be empty, or overlap others.
    #[inline]
    pub fn add(&mut self, rect: Rect) {
        if rect.is_empty() {
            return;
        }
        self.bounds = self.bounds.hull(rect);
        for bin in rect.cells(BIN).positions() {
            let index = self.index(bin);
            if self.boxes[index].is_empty() {
                self.damaged.push(index as u32);
                self.rows[bin[1] as usize] |= 1 << bin[0];
            }
            self.boxes[index] = self.boxes[index].hull(rect.intersect(Rect::cell(bin, BIN)));
        }
        self.really_damaged = self.damaged.len() as u64;
    }

    /// How many bins hold real damage, not counting those that [`Self::widen_to_origin`] added.
    pub fn really_damaged(&self) -> u64 {
        self.really_damaged
    }

    /// Treats every pixel from the origin to the damage's far corner as damaged.
    pub fn widen_to_origin(&mut self) {
        self.bounds = Rect { x0: 0, y0: 0, ..self.bounds };
        self.damaged.clear();
        for bin in self.bounds.cells(BIN).positions() {
            let index = self.index(bin);
            self.boxes[index] = self.bounds.intersect(Rect::cell(bin, BIN));
            self.damaged.push(index as u32);
            self.rows[bin[1] as usize] |= 1 << bin[0];
        }
    }

    /// The box around all pixels that are treated as damaged.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    fn index(&self, [x, y]: [i32; 2]) -> usize {
        (y * self.columns + x) as usize
    }

    /// The box around the damage in one bin of the target.
    pub fn damage_in(&self, bin: [i32; 2]) -> Rect {
        self.boxes[self.index(bin)]
    }

    /// A box around the damage in an area.
    pub fn damage_within(&self, area: Rect) -> Rect {
        let area = area.intersect(self.bounds);
        let bins = if area.is_empty() { return Rect::EMPTY } else { area.cells(BIN) };
        bins.positions().fold(Rect::EMPTY, |hull, bin| hull.hull(self.damage_in(bin).intersect(area)))
    }

    /// The positions of the bins with damage.
    pub fn damaged(&self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        self.damaged.iter().map(|&index| [index as i32 % self.columns, index as i32 / self.columns])
    }

    /// False only if `rect` holds no damaged pixel.
    pub fn may_touch(&self, rect: Rect) -> bool {
        let rect = rect.intersect(self.bounds);
        let Rect { x0, y0, x1, y1 } = if rect.is_empty() { return false } else { rect.cells(BIN) };
        let columns = (u64::MAX >> (64 - (x1 - x0))) << x0;
        (y0..y1).any(|y| {
            let mut bins = self.rows[y as usize] & columns;
            while bins != 0 && !self.damage_in([bins.trailing_zeros() as i32, y]).meets(rect) {
                bins &= bins - 1;
            }
            bins != 0
        })
    }
}
