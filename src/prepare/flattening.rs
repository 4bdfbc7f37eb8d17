//! Flattens a large chunk on many threads. One thread lowers it afterwards, and finds its outlines made.

use std::sync::Arc;

use kurbo::Affine;

use crate::base::limits::MAX_COMPOSED;
use crate::base::workers::Workers;
use crate::geometry::{Bounds, all_within};
use crate::outline::{Detail, OutlineBuilder, Sheet};
use crate::scene::{Block, Draw, Recording};

/// With less work than this in a recording, threads are not worth waking for it.
const MIN_WORK: u64 = 2000;

#[derive(Default)]
pub(super) struct Flattening {
    /// A block's sheet lives only while something holds it.
    blocks: Vec<(Arc<Block>, Detail, Option<Arc<Sheet>>)>,
    builders: Vec<OutlineBuilder>,
}

impl Flattening {
    /// Notes the blocks that lie wholly in the window, and have no outlines at their scale.
    pub fn add(&mut self, recording: &Recording, transform: Affine, window: Bounds) {
        if recording.extent.work < MIN_WORK || !all_within(&transform.as_coeffs(), MAX_COMPOSED) {
            return;
        }
        let detail = Detail::of(transform);
        for (block, bounds) in recording.blocks_with_bounds() {
            let placed = bounds.transformed(transform);
            if window.contains(placed) && !block.sheets.has(detail) && block.has_shapes() {
                self.blocks.push((Arc::clone(block), detail, None));
            }
            if recording.extent.nesting > 0 && window.meets(placed) {
                block.commands.iter().for_each(|command| self.add_nested(&command.draw, transform, window));
            }
        }
    }

    fn add_nested(&mut self, draw: &Draw, transform: Affine, window: Bounds) {
        match draw {
            Draw::Layer { content, style } if style.filter.is_none() => self.add(content, transform, window),
            Draw::Instances { content, instances } if instances.len() == 1 => {
                self.add(content, transform * instances[0].transform, window);
            }
            _ => {}
        }
    }

    /// Lowering meets any error again, and reports it.
    pub fn run(&mut self, workers: &Workers) {
        if self.blocks.len() > 1 {
            let (threads, blocks) = (self.blocks.len(), self.blocks.iter_mut());
            workers.for_each(threads, &mut self.builders, blocks, |builder, (block, detail, sheet)| {
                *sheet = block.sheet(*detail, builder).ok();
            });
        }
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
    }
}
