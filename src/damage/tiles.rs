//! Damage as tiles, each with its damaged pixels.

use super::Region;
use crate::geometry::Rect;

/// A tile's side, in pixels.
pub(crate) const TILE: i32 = 16;

/// For each row of a tile, a bit for each damaged pixel.
pub(crate) type Mask = [u16; TILE as usize];

/// A damaged tile, in the layout that `shaders/fine.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Tile {
    /// The tile's column in the low 16 bits, then its row, and [`Self::HAS_MASK`] in the top bit.
    position: u32,
    /// A bit for each damaged column in the low 16 bits, and for each damaged row in the high 16. With
    /// [`Self::HAS_MASK`], it is instead the index of the tile's mask.
    shape: u32,
}

impl Tile {
    /// Set where several rectangles meet in a tile.
    pub const HAS_MASK: u32 = 1 << 31;

    pub fn position(self) -> [i32; 2] {
        [self.position & 0xffff, (self.position & !Self::HAS_MASK) >> 16].map(|cell| cell as i32)
    }
}

/// The tiles that a region touches.
#[derive(Debug, Default)]
pub(crate) struct Tiles {
    list: Vec<Tile>,
    masks: Vec<Mask>,
    /// For each position on the grid, the index in `list` of the partly damaged tile there. The slots are never
    /// cleared, so an index is valid only if it leads to a tile with that position.
    slots: Vec<u32>,
}

impl Tiles {
    /// Takes time in proportion to the damage, not to the target.
    pub fn set(&mut self, damage: &Region, target: Rect) {
        let grid = target.cells(TILE);
        if self.slots.len() < grid.area() as usize {
            self.slots.resize(grid.area() as usize, 0);
        }
        self.list.clear();
        self.masks.clear();
        for &rect in damage.rects() {
            let cells = rect.cells(TILE);
            for y in cells.y0..cells.y1 {
                let rows = span_bits(rect.y0 - y * TILE, rect.y1 - y * TILE);
                for x in cells.x0..cells.x1 {
                    let shape = span_bits(rect.x0 - x * TILE, rect.x1 - x * TILE) | rows << 16;
                    let tile = Tile { position: (x | y << 16) as u32, shape };
                    match shape {
                        // A region's rectangles never overlap, so no other reaches a whole tile.
                        u32::MAX => self.list.push(tile),
                        _ => self.add_part(tile, (y * grid.x1 + x) as usize),
                    }
                }
            }
        }
    }

    fn add_part(&mut self, tile: Tile, slot: usize) {
        let index = self.slots[slot] as usize;
        let Some(&known) = self.list.get(index).filter(|known| known.position() == tile.position()) else {
            self.slots[slot] = self.list.len() as u32;
            return self.list.push(tile);
        };
        let (old, new) = (self.mask(known), self.mask(tile));
        let both = std::array::from_fn(|row| old[row] | new[row]);
        if known.position & Tile::HAS_MASK != 0 {
            self.masks[known.shape as usize] = both;
        } else {
            self.list[index] =
                Tile { position: tile.position | Tile::HAS_MASK, shape: self.masks.len() as u32 };
            self.masks.push(both);
        }
    }

    pub fn list(&self) -> &[Tile] {
        &self.list
    }

    pub fn masks(&self) -> &[Mask] {
        &self.masks
    }

    pub fn mask(&self, Tile { position, shape }: Tile) -> Mask {
        if position & Tile::HAS_MASK != 0 {
            return self.masks[shape as usize];
        }
        std::array::from_fn(|row| if (shape >> 16) as u16 & 1 << row != 0 { shape as u16 } else { 0 })
    }

    /// Counts the quads that hold damage. A quad is an aligned group of four pixels side by side.
    pub fn active_quads(&self) -> u64 {
        let quads = |row: u16| ((row | row >> 1 | row >> 2 | row >> 3) & 0x1111).count_ones();
        self.list.iter().flat_map(|&tile| self.mask(tile)).map(|row| u64::from(quads(row))).sum()
    }
}

/// The bits from `start` up to `end`, of a tile's 16.
fn span_bits(start: i32, end: i32) -> u32 {
    (1 << end.min(TILE)) - (1 << start.max(0))
}
