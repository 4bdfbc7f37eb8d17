//! Many shapes that one call records, and that a hit test tells apart by their index.

use std::sync::Arc;

use kurbo::Affine;

use super::{Extent, Instance, Paint, Recording, Scene, checked_shape};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Figure, Style};

/// A batch has its own recording until it is complete, so that an invalid item leaves the scene unchanged.
pub(crate) struct Batch {
    items: Recording,
    count: usize,
}

impl Batch {
    /// Records the next item, unless the item covers nothing.
    #[inline(always)]
    pub fn add(&mut self, figure: Figure, style: &Style, paint: Paint, transform: Affine) -> Result<()> {
        let shape = checked_shape(figure, style, &paint, transform)?;
        let extent = Extent::of_shape(&shape, &paint);
        // Once an item has been left out, positions no longer match indices, so the tag carries the index.
        let tag = if self.count == self.items.command_count() { 0 } else { self.count as u64 };
        self.count += 1;
        self.items.extent.and(extent).check()?;
        self.items.push_shape(shape, paint, tag, extent)
    }

    /// Leaves the next item out.
    pub fn skip(&mut self) {
        self.count += 1;
    }
}

impl Scene {
    pub(crate) fn start_batch(&self) -> Batch {
        let mut items = self.current.sibling();
        items.is_batch = true;
        Batch { items, count: 0 }
    }

    pub(crate) fn draw_batch(&mut self, batch: Batch) -> Result<()> {
        self.instances(
            Arc::new(batch.items),
            vec![Instance { transform: Affine::IDENTITY, color: Color::WHITE }],
        )
    }

    pub(crate) fn mark_as_batch(&mut self) {
        Arc::make_mut(&mut self.current).is_batch = true;
    }
}
