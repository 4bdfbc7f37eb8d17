//! Damage as tiles, each with a mask of its damaged pixels.

use super::Region;
use crate::geometry::Rect;

/// A tile's side, in pixels.
pub(crate) const TILE: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tile {
    pub position: [u16; 2],
    /// Bit `16 * (y % 4) + x` of word `y / 4` is pixel `x, y`.
    pub mask: [u64; 4],
}

impl Tile {
    pub fn is_whole(&self) -> bool {
        self.mask == [u64::MAX; 4]
    }

    /// The aligned groups of four pixels in a row that hold damage.
    pub fn active_quads(&self) -> u32 {
        let any_of_four = |bits: u64| (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111_1111_1111_1111;
        self.mask.iter().map(|&bits| any_of_four(bits).count_ones()).sum()
    }
}

/// The tiles that a region touches.
#[derive(Debug, Default)]
pub(crate) struct Tiles {
    list: Vec<Tile>,
    /// By position: one more than the index into `list`. All zero between calls.
    slots: Vec<u32>,
}

impl Tiles {
    /// Takes time in proportion to the damage, not to the target.
    pub fn set(&mut self, damage: &Region, target: Rect) {
        let grid = target.cells(TILE);
        let slot_of = |x: i32, y: i32| (y * grid.x1 + x) as usize;
        if self.slots.len() < grid.area() as usize {
            self.slots.resize(grid.area() as usize, 0);
        }
        self.list.clear();
        for &rect in damage.rects() {
            let cells = rect.cells(TILE);
            for y in cells.y0..cells.y1 {
                let rows = span_bits(rect.y0 - y * TILE, rect.y1 - y * TILE);
                let row_starts = [0, 4, 8, 12].map(|first| spread(rows >> first));
                for x in cells.x0..cells.x1 {
                    let columns = span_bits(rect.x0 - x * TILE, rect.x1 - x * TILE);
                    let mask = row_starts.map(|starts| starts * columns);
                    match &mut self.slots[slot_of(x, y)] {
                        slot @ 0 => {
                            self.list.push(Tile { position: [x as u16, y as u16], mask });
                            *slot = self.list.len() as u32;
                        }
                        slot => {
                            let tile = &mut self.list[*slot as usize - 1];
                            tile.mask = std::array::from_fn(|word| tile.mask[word] | mask[word]);
                        }
                    }
                }
            }
        }
        for &Tile { position: [x, y], .. } in &self.list {
            self.slots[slot_of(x.into(), y.into())] = 0;
        }
    }

    pub fn list(&self) -> &[Tile] {
        &self.list
    }
}

/// The bits from `start` up to `end`, of a tile's 16.
fn span_bits(start: i32, end: i32) -> u64 {
    (1 << end.min(TILE)) - (1 << start.max(0))
}

/// Moves each of the lowest four bits to the start of its own 16.
fn spread(bits: u64) -> u64 {
    (bits & 1) | (bits & 2) << 15 | (bits & 4) << 30 | (bits & 8) << 45
}
