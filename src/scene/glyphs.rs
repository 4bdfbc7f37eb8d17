//! Recording glyph runs and lines of text.

use kurbo::{Affine, Point};

use super::{Draw, Font, GlyphRun, Paint, Scene};
use crate::error::{Result, ensure};
use crate::geometry::{check_length, check_numbers, check_point, check_transform};

/// A glyph of a font, placed by its origin on the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glyph {
    /// Its index in the font.
    pub id: u32,
    /// Where it is, across.
    pub x: f64,
    /// Where it is, down.
    pub y: f64,
}

impl Scene {
    /// Draws glyphs that are already shaped, unhinted, at `size` units to the em.
    pub fn glyphs(
        &mut self,
        font: &Font,
        size: f64,
        glyphs: Vec<Glyph>,
        paint: impl Into<Paint>,
        transform: Affine,
    ) -> Result<()> {
        check_length(size, "size")?;
        let paint = paint.into();
        paint.check()?;
        check_transform(transform, "transform")?;
        for (index, glyph) in glyphs.iter().enumerate() {
            check_numbers(&[glyph.x, glyph.y], format_args!("the position of glyphs[{index}]"))?;
            let (id, count) = (glyph.id, font.glyph_count());
            ensure!(
                id < count,
                InvalidArgument,
                "glyphs[{index}] has id {id}, but the font has {count} glyphs"
            );
            font.glyph(id)?;
        }
        self.add(Draw::Glyphs(GlyphRun { font: font.clone(), size, glyphs: glyphs.into(), paint, transform }))
    }

    /// Shapes and draws one line of text, whose left end is at `origin` on the baseline.
    pub fn text(
        &mut self,
        font: &Font,
        size: f64,
        text: &str,
        origin: Point,
        paint: impl Into<Paint>,
        transform: Affine,
    ) -> Result<()> {
        check_point(origin, "origin")?;
        let mut glyphs = font.shape(text, size)?.glyphs;
        for glyph in &mut glyphs {
            (glyph.x, glyph.y) = (glyph.x + origin.x, glyph.y + origin.y);
        }
        self.glyphs(font, size, glyphs, paint, transform)
    }
}
