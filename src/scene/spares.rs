//! Spent blocks that a cleared scene records into again.
//!
//! A recording gives its blocks back when its last snapshot goes. Left to the allocator, they would go back to the
//! system, and the next frame would fault every page in again. A block is emptied only when it is taken, so that it is
//! brought into the cache once, and what it frees is the first that the allocator hands out.

use std::sync::Arc;

use kurbo::Point;
use parking_lot::Mutex;

use super::{Block, Command, Extent};

/// A scene keeps about twice the memory of what it last held, or this many bytes if that is more.
const MIN_KEPT_BYTES: usize = 4 << 20;

/// Its lock is never waited for, so that no thread and no forked child can hang on it.
#[derive(Debug, Default)]
pub(super) struct Spares(Mutex<Stock>);

#[derive(Debug, Default)]
struct Stock {
    full: Vec<Arc<Block>>,
    last: Vec<Block>,
    /// What both lists hold, and the most that they may.
    bytes: usize,
    most_bytes: usize,
}

impl Stock {
    fn pop(&mut self) -> Option<Block> {
        let block = self.full.pop().and_then(Arc::into_inner).or_else(|| self.last.pop())?;
        self.bytes -= block.bytes();
        Some(block)
    }

    /// Counts a block, if there is room for it.
    fn admits(&mut self, block: &Block) -> bool {
        let has_room = self.bytes + block.bytes() <= self.most_bytes;
        self.bytes += if has_room { block.bytes() } else { 0 };
        has_room
    }
}

impl Spares {
    /// An empty block.
    pub fn take(&self) -> Option<Block> {
        let mut block = self.0.try_lock()?.pop()?;
        block.clear();
        block.claim_memory();
        Some(block)
    }

    /// The first is taken first.
    pub fn give_back(&self, full: impl DoubleEndedIterator<Item = Arc<Block>>, last: Block) {
        let Some(mut stock) = self.0.try_lock() else { return };
        for block in full.rev() {
            if Arc::strong_count(&block) == 1 && stock.admits(&block) {
                stock.full.push(block);
            }
        }
        if stock.admits(&last) {
            stock.last.push(last);
        }
    }

    /// Frees what a scene of this extent is unlikely to need.
    pub fn trim(&self, Extent { draws, work, .. }: Extent) {
        let Some(mut stock) = self.0.try_lock() else { return };
        let bytes = (draws as usize * size_of::<Command>())
            .saturating_add((work as usize).saturating_mul(size_of::<Point>()));
        stock.most_bytes = MIN_KEPT_BYTES.max(bytes.saturating_mul(2));
        while stock.bytes > stock.most_bytes && stock.pop().is_some() {}
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Affine;

    use super::*;
    use crate::base::color::Color;
    use crate::geometry::{Figure, FillRule, PathView, Style, Verb};
    use crate::scene::Scene;

    #[test]
    fn a_scene_that_has_shrunk_lets_its_memory_go() {
        let points: Vec<_> = (0..250).map(|index| Point::new(index.into(), (index % 7).into())).collect();
        let verbs: Vec<_> = (0..250).map(|index| if index == 0 { Verb::Move } else { Verb::Line }).collect();
        let (figure, mut scene) = (Figure::Arrays(PathView { verbs: &verbs, points: &points }), Scene::new());
        let held = [4000, 1, 1].map(|count| {
            scene.clear();
            for _ in 0..count {
                scene
                    .shape(figure, &Style::Fill(FillRule::NonZero), Color::BLACK.into(), Affine::IDENTITY)
                    .unwrap();
            }
            scene.spares.as_ref().unwrap().0.lock().bytes
        });
        assert!(held[1] > 2 * MIN_KEPT_BYTES && held[2] <= MIN_KEPT_BYTES, "{held:?}");
    }
}
