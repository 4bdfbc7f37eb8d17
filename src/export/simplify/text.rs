//! Glyph runs as lines that know their characters.

use kurbo::Affine;

use super::shapes::filled;
use super::{Place, Simplifier};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::export::plain::{Ink, Item, Text};
use crate::export::reading::in_reading_order;
use crate::geometry::{Bounds, Figure};
use crate::scene::{GlyphRun, Paint};
use crate::text::Glyph;
use crate::text::font::characters::Characters;
use crate::text::font::settings::Variant;

/// A glyph that lies further above or below the one before it, in ems, starts a line. Accents lie nearer.
const LINE_GAP: f64 = 0.75;

/// Readers fail on larger text, so that is only a path.
const MAX_SIZE: f64 = 2000.0;

impl Simplifier<'_> {
    pub(super) fn text(&mut self, run: &GlyphRun, paint: &Paint, outer: &Place) -> Result<Vec<Item>> {
        let font = run.font.with_variant(Variant {
            hinted_size: None,
            contrast: 0.0,
            ..run.font.variant().clone()
        })?;
        let place = outer.under(run.transform);
        let scale = place.transform.determinant().abs().sqrt();
        let mut items = Vec::new();
        for line in run.glyphs.chunk_by(|a, b| (a.y - b.y).abs() <= LINE_GAP * run.size) {
            let whole = GlyphRun { glyphs: line.into(), ..run.clone() }.bounds_under(Affine::IDENTITY)?;
            let Some(bounds) = outer.shown(whole).filter(|_| scale * run.size > 0.0) else { continue };
            // Text beyond the page must not be found in the file.
            let is_seen = |glyph: &Glyph| {
                let origin = Bounds::new(glyph.x, glyph.y, glyph.x, glyph.y);
                let own = font
                    .glyph(glyph.id)
                    .map_or(Bounds::EMPTY, |it| it.bounds.transformed(Affine::scale(run.size)));
                origin
                    .hull(own.moved((glyph.x, glyph.y).into()))
                    .transformed(place.transform)
                    .meets(place.visible)
            };
            let (Some(first), Some(last)) = (line.iter().position(is_seen), line.iter().rposition(is_seen))
            else {
                continue;
            };
            let line = &line[first..=last];
            let points =
                line.iter().map(|glyph| font.glyph(glyph.id).map_or(0, |it| it.path.points().len())).sum();
            self.count(points)?;
            let is_vast = scale * run.size > MAX_SIZE;
            let ink = self.ink(paint, bounds, &place)?.filter(|_| !is_vast);
            if ink.is_none() {
                let path = font.path_of_glyphs(line, run.size)?;
                items.extend(self.shape(&filled(Figure::Shared(&path), run.transform), paint, outer)?);
            }
            if is_vast {
                continue;
            }
            let characters = self.characters.entry(font.source_id()).or_insert_with(|| Characters::of(&font));
            let (clusters, indices) = characters.spell(line);
            let (text, ranges) = in_reading_order(&clusters);
            let Glyph { x, y, .. } = line[0];
            let glyphs = Vec::from_iter(line.iter().map(|it| Glyph {
                id: it.id,
                x: (it.x - x) * scale,
                y: (it.y - y) * scale,
            }));
            let (size, end) = (run.size * scale, glyphs[glyphs.len() - 1]);
            items.push(Item::Text(Text {
                width: end.x + size * font.advance(end.id),
                font: font.clone(),
                size,
                glyphs,
                transform: place.transform.pre_translate((x, y).into()).pre_scale(scale.recip()),
                text,
                clusters: indices.into_iter().map(|index| ranges[index].clone()).collect(),
                ink: ink.unwrap_or(Ink::Color(Color::TRANSPARENT)),
                tag: place.tag,
            }));
        }
        Ok(items)
    }
}
