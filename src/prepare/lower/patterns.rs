//! Lowers a pattern with large tiles to copies of its scene.
//!
//! A pattern is normally painted once, into a raster of its tile. Under a zoom that tile outgrows the target, and its
//! scene is then drawn where it shows: an isolated layer takes the visible copies, and the draw masks that layer. Each
//! copy is clipped to its tile and added to the others, so two that share a pixel leave no seam.
//!
//! In perspective, each patch of a large tile instead gets a raster of only the part that it reads.

use std::ops::RangeInclusive;
use std::sync::Arc;

use kurbo::Affine;

use super::layers::Ending;
use super::paints::{Ink, MAX_TILE_SIZE, Shade, tile_size, to_texels};
use super::{Context, Lowering};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Bounds, FillRule, OwnedShape, Path, all_within, check_composed};
use crate::image::Extend;
use crate::outline::Detail;
use crate::prepare::flag;
use crate::scene::{LayerStyle, Paint, PaintKind, Recording, Shared, Tiling};

/// A tile is large if it has more pixels than this, and is at least `MIN_THICKNESS` pixels thick, so that few copies
/// show.
const MAX_RASTER_PIXELS: f64 = 1024.0 * 1024.0;
const MIN_THICKNESS: f64 = 256.0;

/// Each draw lowers the copies anew, so a tile with more work than this keeps its raster for as long as that is sharp.
const MAX_LIGHT_WORK: u64 = 2000;

/// Patterns in patterns multiply their copies, so deeper ones use rasters.
const MAX_DEPTH: u32 = 3;

/// Beyond this many tiles from the first, numbers no longer tell the copies apart.
const MAX_INDEX: f64 = 1e12;

/// In perspective, parts of a tile are cut on a grid of this many texels, so that patches share them.
const PART_GRID: f64 = 256.0;

/// In perspective, no part is larger than this. A patch that needs more gets the whole tile at half this size.
const MAX_PART: f64 = 2048.0;

/// The copies of a large tile that may show.
pub(super) struct Copies<'a> {
    content: &'a Arc<Recording>,
    tile: Bounds,
    extend: [Extend; 2],
    /// From the pattern's space to chunk pixels.
    to_pixels: Affine,
    /// Their columns and their rows.
    indices: [RangeInclusive<i64>; 2],
}

impl Copies<'_> {
    /// From the tile to one of its copies.
    fn place(&self, indices: [i64; 2]) -> Affine {
        let edges = self.tile.edges();
        let [(flip_x, x), (flip_y, y)] = [0, 1].map(|axis| {
            let (start, end) = (edges[axis], edges[axis + 2]);
            let shift = indices[axis] as f64 * (end - start);
            let is_mirrored = self.extend[axis] == Extend::Reflect && indices[axis] % 2 != 0;
            if is_mirrored { (-1.0, shift + start + end) } else { (1.0, shift) }
        });
        Affine::new([flip_x, 0.0, 0.0, flip_y, x, y])
    }
}

impl Lowering<'_> {
    /// Returns `None` unless the paint is a pattern that is drawn as copies.
    pub(super) fn copies_of<'a>(
        &self,
        paint: &'a PaintKind,
        to_pixels: Affine,
        context: &Context,
    ) -> Option<Copies<'a>> {
        let &PaintKind::Pattern(Shared(ref content), tile, tiling) = paint else { return None };
        let to_tile = Affine::new([tile.x1 - tile.x0, 0.0, 0.0, tile.y1 - tile.y0, tile.x0, tile.y0]);
        let from_indices = to_pixels * to_tile;
        let [a, b, c, d, ..] = from_indices.as_coeffs();
        let area = from_indices.determinant().abs();
        let length = a.hypot(b).max(c.hypot(d));
        let is_large = area > MAX_RASTER_PIXELS
            && area > MIN_THICKNESS * length
            && (content.extent.work <= MAX_LIGHT_WORK || length > MAX_TILE_SIZE);
        // Only a raster has edge pixels to repeat, and only a raster confines a backdrop to the tile.
        let needs_raster = tiling.extend.contains(&Extend::Pad) || content.extent.has_backdrops;
        if !is_large || needs_raster || self.pattern_depth == MAX_DEPTH {
            return None;
        }
        let shown = Bounds::from(context.scissor).moved(self.window.corner).inflated(1.0, 1.0);
        let edges = shown.transformed(from_indices.inverse()).edges();
        if !all_within(&edges, MAX_INDEX) {
            return None;
        }
        let indices = [0, 1].map(|axis| match tiling.extend[axis] {
            Extend::None => 0..=0,
            _ => edges[axis].floor() as i64..=edges[axis + 2].floor() as i64,
        });
        Some(Copies { content, tile, extend: tiling.extend, to_pixels, indices })
    }

    /// Lowers a pattern for a patch in perspective, which reads this box of the pattern's space.
    pub(super) fn pattern_for_patch(
        &mut self,
        (content, tile, tiling): (&Arc<Recording>, Bounds, Tiling),
        to_pixels: Affine,
        read: Option<Bounds>,
    ) -> Shade {
        // Each patch has another scale, and they should share a few rasters.
        let size =
            tile_size(tile, to_pixels).map(|side| (side.min(MAX_INDEX) as u64).next_power_of_two() as f64);
        let read = read.map(|read| read.transformed(to_texels(tile, size)).inflated(3.0, 3.0).edges());
        let [(across, x0, x1, column), (down, y0, y1, row)] = [0, 1].map(|axis| {
            let side = size[axis];
            let repeats = matches!(tiling.extend[axis], Extend::Repeat | Extend::Reflect);
            // The copy that the patch reads, unless that is a mirrored one.
            let copy = read.map_or(0.0, |edges| match tiling.extend[axis] {
                Extend::Repeat => (edges[axis] / side).floor(),
                Extend::Reflect => 2.0 * (edges[axis] / side / 2.0).floor(),
                _ => 0.0,
            });
            let part = read.map(|edges| (edges[axis] - copy * side, edges[axis + 2] - copy * side));
            let part = part
                .filter(|&(start, end)| side > 2.0 * PART_GRID && (!repeats || (start > 0.0 && end < side)));
            let part = part.map(|(start, end)| {
                let start = ((start / PART_GRID).floor() * PART_GRID).clamp(0.0, side - PART_GRID);
                (side, start, ((end / PART_GRID).ceil() * PART_GRID).max(start + PART_GRID).min(side), copy)
            });
            let whole = side.min(MAX_PART / 2.0);
            part.filter(|(_, start, end, _)| end - start <= MAX_PART).unwrap_or((whole, 0.0, whole, 0.0))
        });
        let part = Bounds::new(x0, y0, x1, y1);
        let to_first_copy = Affine::translate((column * (tile.x0 - tile.x1), row * (tile.y0 - tile.y1)));
        self.pattern(
            (content, tiling),
            to_texels(tile, [across, down]),
            part,
            to_first_copy * to_pixels.inverse(),
        )
    }

    /// `draw` lowers what the pattern paints.
    #[inline(never)]
    pub(super) fn paint_with_copies(
        &mut self,
        copies: Copies,
        (paint, tint): (&Paint, Color),
        context: &Context,
        draw: impl FnOnce(&mut Self, Ink) -> Result<()>,
    ) -> Result<()> {
        let layer = self.open_layer()?;
        self.copies(&copies, Color { a: 1.0, ..tint }, context)?;
        let mask = self.open_layer()?;
        let flags = Ink::flags_of(paint) & flag::ALIASED;
        draw(self, Ink { flags, color: self.window.space.pixel(Color::BLACK), shades: &[] })?;
        self.close_layer(mask, Ending::blending(1.0, BlendMode::DestinationIn), context)?;
        self.close_layer(layer, Ending::of_draw(tint.a, paint.blend), context)
    }

    fn copies(&mut self, copies: &Copies, tint: Color, outer: &Context) -> Result<()> {
        let clip = Some(OwnedShape::new(Path::rect(copies.tile)?, FillRule::NonZero, Affine::IDENTITY));
        let style = LayerStyle { clip, is_isolated: true, ..LayerStyle::default() };
        let [columns, rows] = copies.indices.clone();
        self.pattern_depth += 1;
        for indices in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
            let transform = copies.to_pixels * copies.place(indices);
            check_composed(transform)?;
            let context = Context { transform, detail: Detail::of(transform), tint, ..*outer };
            let context = self.window.cut_to(copies.tile, &context);
            if !context.scissor.is_empty() {
                // The clip needs a layer of its own, or its coverage would scale a sum that has been clamped.
                let sum = self.open_layer()?;
                self.layer(copies.content, &style, None, context)?;
                self.close_layer(sum, Ending::blending(1.0, BlendMode::Plus), &context)?;
            }
        }
        self.pattern_depth -= 1;
        Ok(())
    }
}
