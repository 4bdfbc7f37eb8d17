//! Shapes that are painted with an image or a pattern.

use kurbo::Affine;

use super::shapes::filled;
use super::{FAR, Format, Place, Simplifier};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::export::plain::{Group, Ink, Item, Pattern, Picture};
use crate::geometry::{Bounds, Figure, Primitive, Shape};
use crate::image::{Extend, Sampling};
use crate::scene::{PaintKind, Shared};

/// A shape may reach beyond a tile by this share of it, as rounding makes it do.
const NOISE: f64 = 1e-6;

impl Simplifier<'_> {
    /// `transform` leads from the source to the page. `None` if the format cannot extend the source as it asks.
    pub(super) fn tiled(
        &mut self,
        shape: &Shape,
        (source, transform): (&PaintKind, Affine),
        color: Color,
        place: &Place,
    ) -> Result<Option<Vec<Item>>> {
        let (tile, tiling) = match *source {
            PaintKind::Image(_, part, tiling) => {
                (Bounds::new(0.0, 0.0, part.width().into(), part.height().into()), tiling)
            }
            PaintKind::Pattern(_, tile, tiling) => (tile, tiling),
            _ => return Ok(None),
        };
        let to_tile = transform.inverse() * place.transform;
        let used = shape.bounds_under(to_tile).intersect(place.visible.transformed(transform.inverse()));
        let noise = NOISE * tile.longest_side();
        let room = tile.inflated(noise, noise);
        let fits = [room.x0 <= used.x0 && used.x1 <= room.x1, room.y0 <= used.y0 && used.y1 <= room.y1];
        let extends_by =
            |ways: &[Extend]| (0..2).all(|axis| fits[axis] || ways.contains(&tiling.extend[axis]));
        if extends_by(&[Extend::None]) {
            let items = self.tile(source, &Place { transform, tint: color, ..*place })?;
            if shape.box_under(to_tile).is_some_and(|it| it.inflated(noise, noise).contains(tile)) {
                return Ok(Some(items));
            }
            return Ok(Some(vec![Item::Group(Group {
                clip: Some(self.area(shape, place)?),
                ..Group::of(items)
            })]));
        }
        // The tile is written at the size that it shows at, so that the page's precision and resolution suit it.
        let [a, b, c, d, ..] = transform.as_coeffs();
        let to_cell =
            Affine::scale_non_uniform(a.hypot(b), c.hypot(d)) * Affine::translate((-tile.x0, -tile.y0));
        let cell = tile.transformed(to_cell);
        if self.format == Format::Host
            || !extends_by(&[Extend::Repeat, Extend::Reflect])
            || cell.longest_side() > FAR
        {
            return Ok(None);
        }
        let copies = tiling.extend.map(|extend| 1 + u8::from(extend == Extend::Reflect));
        let size = [cell.x1 * f64::from(copies[0]), cell.y1 * f64::from(copies[1])];
        let (mut items, listed) = (Vec::new(), self.rasterized.len());
        for (column, row) in (0..copies[0])
            .flat_map(|column| (0..copies[1]).map(move |row| (f64::from(column), f64::from(row))))
        {
            let mirror =
                Affine::new([1.0 - 2.0 * column, 0.0, 0.0, 1.0 - 2.0 * row, column * size[0], row * size[1]]);
            let visible = cell.transformed(mirror);
            items.extend(
                self.tile(source, &Place { transform: mirror * to_cell, tint: color, visible, ..*place })?,
            );
        }
        for part in &mut self.rasterized[listed..] {
            part.bounds = place.shown(shape.bounds).unwrap_or_default().moved(self.page.1);
        }
        let ink = Ink::Pattern(Box::new(Pattern { items, size, transform: transform * to_cell.inverse() }));
        Ok(Some(vec![self.inked(shape, ink, place)?]))
    }

    /// One copy of an image or of a pattern's tile.
    fn tile(&mut self, source: &PaintKind, place: &Place) -> Result<Vec<Item>> {
        let (alpha, tint) = (place.tint.a, Color { a: 1.0, ..place.tint });
        self.count(0)?;
        let group = match source {
            PaintKind::Image(image, part, tiling) => {
                let (pixmap, is_smooth) = (
                    self.pixmap(image, *part, &Place { tint, ..*place })?,
                    tiling.sampling != Sampling::Nearest,
                );
                let items = vec![Item::Picture(Picture {
                    pixmap,
                    transform: place.transform,
                    is_smooth,
                    cause: None,
                    tag: place.tag,
                })];
                if alpha == 1.0 {
                    return Ok(items);
                }
                Group::isolating(items)
            }
            PaintKind::Pattern(Shared(content), tile, _) => {
                let clip = Some(
                    self.area(&filled(Figure::Primitive(Primitive::Rect(*tile)), Affine::IDENTITY), place)?,
                );
                Group { clip, ..Group::isolating(self.isolated(content, &Place { tint, ..*place })?) }
            }
            _ => return Ok(Vec::new()),
        };
        Ok(vec![Item::Group(Group { alpha, ..group })])
    }
}
