//! Many shapes that one call records, and that a hit test tells apart by their index.

use std::sync::Arc;

use kurbo::Affine;

use super::fitting::with_pixel_width;
use super::{CommandRef, Extent, Instance, Layer, Paint, Recording, Scene, checked_shape};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Figure, Style};

/// The tag of the first item's draws after its first, since a tag of 0 stands for a draw's position.
const FIRST_ITEM: u64 = u64::MAX;

/// The tag of a draw at a position in a batch, which belongs to the item with this index.
pub(super) fn item_tag(index: usize, position: usize) -> u64 {
    match index {
        _ if index == position => 0,
        0 => FIRST_ITEM,
        _ => index as u64,
    }
}

impl CommandRef<'_> {
    /// The reverse of [`item_tag`].
    pub(super) fn item_index(self, position: usize) -> usize {
        match self.tag {
            0 => position,
            FIRST_ITEM => 0,
            index => index as usize,
        }
    }
}

/// A batch has its own recording until it is complete, so that an invalid item leaves the scene unchanged.
pub(crate) struct Batch {
    items: Recording,
    count: usize,
}

impl Batch {
    pub(super) fn new(mut items: Recording) -> Self {
        items.is_batch = true;
        Self { items, count: 0 }
    }

    /// Records the next item, unless the item covers nothing.
    #[inline(always)]
    pub fn add(&mut self, figure: Figure, style: &Style, paint: Paint, transform: Affine) -> Result<()> {
        self.add_part(figure, style, paint, transform).map(|()| self.end_item())
    }

    /// Records one of the next item's shapes.
    #[inline(always)]
    pub fn add_part(&mut self, figure: Figure, style: &Style, paint: Paint, transform: Affine) -> Result<()> {
        let moved;
        let (figure, paint, transform) = match with_pixel_width(figure, style, &paint, transform) {
            Some(result) => {
                moved = result?;
                (Figure::Shared(&moved.0), moved.1.clone(), Affine::IDENTITY)
            }
            None => (figure, paint, transform),
        };
        let shape = checked_shape(figure, style, &paint, transform)?;
        let extent = Extent::of_shape(&shape, &paint);
        self.items.extent.and(extent).check()?;
        self.items.push_shape(shape, paint, item_tag(self.count, self.items.command_count()), extent)
    }

    /// Goes on to the next item. One without shapes is left out.
    pub fn end_item(&mut self) {
        self.count += 1;
    }

    pub(super) fn into_recording(self) -> Arc<Recording> {
        Arc::new(self.items)
    }
}

impl Scene {
    pub(crate) fn start_batch(&self) -> Batch {
        Batch::new(self.current.sibling())
    }

    pub(crate) fn draw_batch(&mut self, batch: Batch) -> Result<()> {
        self.instances(
            batch.into_recording(),
            vec![Instance { transform: Affine::IDENTITY, color: Color::WHITE }],
        )
    }

    /// Draws a batch on nothing, and then blends it as one picture. Its items can so meet by [`BlendMode::DisjointOver`].
    pub(crate) fn draw_batch_apart(&mut self, batch: Batch, blend: BlendMode) -> Result<()> {
        self.all_or_nothing(|scene| {
            scene.push_layer(Layer { is_isolated: true, ..Layer::blended(blend) })?;
            scene.draw_batch(batch)
        })
    }

    pub(crate) fn mark_as_batch(&mut self) {
        Arc::make_mut(&mut self.current).is_batch = true;
    }
}
