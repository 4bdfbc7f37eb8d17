//! A set of pixels within one bin.

use super::{BIN, TILE};
use crate::geometry::Rect;

const SIDE: usize = BIN as usize;
const WORD: i32 = u64::BITS as i32;
const WORDS: usize = (BIN / WORD) as usize;

/// A bit for each pixel of a bin. Rectangles count from the bin's corner, and must lie inside it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Bitmap([[u64; WORDS]; SIDE]);

impl Bitmap {
    pub const EMPTY: Self = Self([[0; WORDS]; SIDE]);

    pub fn add(&mut self, rect: Rect) {
        let span: [u64; WORDS] = std::array::from_fn(|word| {
            let bits_before = |x: i32| ((1u128 << (x - word as i32 * WORD).clamp(0, WORD)) - 1) as u64;
            bits_before(rect.x1) & !bits_before(rect.x0)
        });
        for row in &mut self.0[rect.y0 as usize..rect.y1 as usize] {
            *row = std::array::from_fn(|word| row[word] | span[word]);
        }
    }

    pub fn intersect(&mut self, other: &Self) {
        for (own, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *own &= other;
        }
    }

    /// Takes the pixels inside `area` from `new`.
    pub fn replace(&mut self, area: &Self, new: &Self) {
        let sources = area.0.as_flattened().iter().zip(new.0.as_flattened());
        for (own, (area, new)) in self.0.as_flattened_mut().iter_mut().zip(sources) {
            *own = *own & !area | new & area;
        }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.0.as_flattened().iter().zip(other.0.as_flattened()).all(|(own, other)| other & !own == 0)
    }

    /// The box around the pixels in each tile that has any.
    pub fn tile_boxes(&self) -> impl Iterator<Item = Rect> {
        Rect::cell([0, 0], BIN).cells(TILE).positions().filter_map(|tile| self.box_in(Rect::cell(tile, TILE)))
    }

    fn box_in(&self, tile: Rect) -> Option<Rect> {
        const _: () = assert!(TILE == u16::BITS as i32);
        let row = |y: i32| (self.0[y as usize][(tile.x0 / WORD) as usize] >> (tile.x0 % WORD)) as u16;
        let top = (tile.y0..tile.y1).find(|&y| row(y) != 0)?;
        let bottom = (top..tile.y1).rfind(|&y| row(y) != 0)? + 1;
        let columns = (top..bottom).fold(0, |columns, y| columns | row(y));
        let left = tile.x0 + columns.trailing_zeros() as i32;
        let right = tile.x1 - columns.leading_zeros() as i32;
        Some(Rect::new(left, top, right, bottom))
    }
}
