//! Empty blocks that a cleared scene records into again.
//!
//! A recording returns its blocks here when its last snapshot is dropped. If they were freed, the allocator would
//! return their pages to the system, and the next frame would fault every page in again.

use kurbo::Point;
use parking_lot::Mutex;

use super::{Block, Command, Extent};

/// A scene keeps about twice the memory of what it last held, or this many bytes if that is more.
const MIN_KEPT_BYTES: usize = 4 << 20;

/// A pool of blocks. Callers only try its lock, and do without the pool if that fails, so that no thread or forked
/// child can hang on it.
#[derive(Debug, Default)]
pub(super) struct Spares(Mutex<Stock>);

#[derive(Debug, Default)]
struct Stock {
    blocks: Vec<Block>,
    /// The bytes that `blocks` have allocated, which may not exceed `most_bytes`.
    bytes: usize,
    most_bytes: usize,
}

impl Stock {
    fn pop(&mut self) -> Option<Block> {
        self.blocks.pop().inspect(|block| self.bytes -= block.bytes())
    }
}

impl Spares {
    pub fn take(&self) -> Option<Block> {
        self.0.try_lock()?.pop()
    }

    pub fn give_back(&self, mut block: Block) {
        // Clear before locking, because this may drop nested recordings, which give back blocks too.
        block.clear();
        let Some(mut stock) = self.0.try_lock() else { return };
        if block.bytes() > 0 && stock.bytes + block.bytes() <= stock.most_bytes {
            stock.bytes += block.bytes();
            stock.blocks.push(block);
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
        let figure = Figure::Arrays(PathView { verbs: &verbs, points: &points });
        let mut scene = Scene::new();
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
