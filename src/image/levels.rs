//! Keeps the reduced and converted copies of one image.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Level, Texels};
use crate::geometry::Rect;

/// How many levels of the whole image are kept. A floor in perspective shows a dozen or more at once.
const MAX_LEVELS: usize = 32;

/// The levels of parts may take this many pixels beyond twice those of the image.
const SPARE_PIXELS: u64 = 1 << 16;

/// What keeping a level costs beside its own pixels.
const PIXELS_PER_LEVEL: u64 = 32;

#[derive(Default)]
pub(super) struct Levels {
    /// Least recently used first.
    of_whole: Vec<(Level, Arc<Texels>)>,
    /// An atlas has thousands of parts.
    of_parts: HashMap<Level, Arc<Texels>>,
    pixels_of_parts: u64,
}

impl Levels {
    pub fn take(&mut self, level: Level) -> Option<Arc<Texels>> {
        if level.part.is_some() {
            return self.of_parts.remove(&level).inspect(|texels| self.pixels_of_parts -= cost(texels));
        }
        let index = self.of_whole.iter().position(|kept| kept.0 == level)?;
        Some(self.of_whole.remove(index).1)
    }

    /// Keeps a level that is not here, of an image of the size `whole`.
    pub fn keep(&mut self, level: Level, texels: Arc<Texels>, whole: Rect) {
        if level.part.is_none() {
            self.of_whole.drain(..self.of_whole.len().saturating_sub(MAX_LEVELS - 1));
            return self.of_whole.push((level, texels));
        }
        if self.pixels_of_parts > 2 * whole.area() + SPARE_PIXELS {
            self.of_parts.clear();
            self.pixels_of_parts = 0;
        }
        self.pixels_of_parts += cost(&texels);
        self.of_parts.insert(level, texels);
    }
}

fn cost(texels: &Texels) -> u64 {
    texels.size.area() + PIXELS_PER_LEVEL
}
