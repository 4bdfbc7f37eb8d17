//! Recording glyph runs and lines of text.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::Font;
use super::shaping::lines;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_COORDINATE;
use crate::geometry::{Bounds, all_within, check_length, check_numbers, check_point, check_transform};
use crate::scene::{Command, Draw, GlyphRun, Layer, Paint, Scene};

/// A glyph of a font, placed by its origin on the baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glyph {
    /// Its index in the font.
    pub id: u32,
    /// The x coordinate of its origin.
    pub x: f64,
    /// The y coordinate of its origin. It grows downwards.
    pub y: f64,
}

impl Scene {
    /// Draws glyphs that are already shaped, at `size` units to the em.
    ///
    /// Colour glyphs take the paint's opacity, and take its colour only where the font asks for the text's colour.
    pub fn glyphs(
        &mut self,
        font: &Font,
        size: f64,
        glyphs: Vec<Glyph>,
        paint: impl Into<Paint>,
        transform: Affine,
    ) -> Result<()> {
        self.glyph_run(GlyphRun {
            font: font.clone(),
            size,
            glyphs: glyphs.into(),
            paint: paint.into(),
            transform,
        })
    }

    pub(crate) fn glyph_run(&mut self, run: GlyphRun) -> Result<()> {
        if run.font.has_color() {
            self.all_or_nothing(|scene| scene.color_glyphs(run))
        } else {
            self.outlines(run)
        }
    }

    /// Shapes and draws text in one font. Its first baseline starts at `origin`, and line breaks start others.
    ///
    /// Returns how many characters the font lacks, which show as its missing-glyph box.
    pub fn text(
        &mut self,
        font: &Font,
        size: f64,
        text: &str,
        origin: Point,
        paint: impl Into<Paint>,
        transform: Affine,
    ) -> Result<usize> {
        check_point(origin, "origin")?;
        let metrics = font.metrics(size)?;
        let mut glyphs = Vec::new();
        for (row, line) in lines(text).enumerate() {
            let baseline = origin.y + row as f64 * (metrics.ascent + metrics.descent + metrics.line_gap);
            let shaped = font.shape(line, size)?.glyphs.into_iter();
            glyphs.extend(shaped.map(|Glyph { id, x, y }| Glyph { id, x: x + origin.x, y: y + baseline }));
        }
        let missing = glyphs.iter().filter(|glyph| glyph.id == 0).count();
        self.glyphs(font, size, glyphs, paint, transform).map(|()| missing)
    }

    /// Draws glyphs by their outlines, even those that have pictures.
    pub(crate) fn outlines(&mut self, run: GlyphRun) -> Result<()> {
        let bounds = check(&run)?;
        let draw = Draw::Glyphs(run);
        let extent = draw.extent();
        self.check_room(extent)?;
        self.add_measured(Command { bounds, draw, tag: self.tag }, extent)
    }

    /// Draws each colour glyph as a scene, and the plain glyphs between them as runs, keeping their order.
    fn color_glyphs(&mut self, run: GlyphRun) -> Result<()> {
        check(&run)?;
        let GlyphRun { font, size, glyphs, paint, transform } = &run;
        let foreground =
            if paint.source().is_some() { Color::BLACK } else { Color { a: 1.0, ..paint.color } };
        let plain = |glyphs: &[Glyph]| Draw::Glyphs(GlyphRun { glyphs: glyphs.into(), ..run.clone() });
        let mut drawn = 0;
        for (index, glyph) in glyphs.iter().enumerate() {
            let Some(picture) = font.picture(glyph.id, foreground)? else { continue };
            self.add(plain(&glyphs[drawn..index]))?;
            drawn = index + 1;
            let placed = *transform * Affine::translate((glyph.x, glyph.y)) * Affine::scale(*size);
            if paint.color.a < 1.0 {
                self.push_layer(Layer::faded(paint.color.a))?;
                self.draw_scene(&picture, placed)?;
                self.pop_layer()?;
            } else {
                self.draw_scene(&picture, placed)?;
            }
        }
        self.add(plain(&glyphs[drawn..]))
    }

    /// Makes several draws, or none if one fails.
    pub(crate) fn all_or_nothing(&mut self, draw: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut drawn = Self::new();
        drawn.set_tag(self.tag);
        draw(&mut drawn)?;
        let drawn = drawn.snapshot();
        self.check_room(drawn.extent)?;
        Arc::make_mut(&mut self.current).append(&drawn)
    }
}

/// Checks a run, and returns its bounds.
fn check(run: &GlyphRun) -> Result<Bounds> {
    check_length(run.size, "size")?;
    run.paint.check()?;
    check_transform(run.transform, "transform")?;
    let count = run.font.glyph_count();
    let is_sound = |&Glyph { id, x, y }: &Glyph| (id < count) & all_within(&[x, y], MAX_COORDINATE);
    if let Some(index) = run.glyphs.iter().position(|glyph| !is_sound(glyph)) {
        let Glyph { id, x, y } = run.glyphs[index];
        check_numbers(&[x, y], format_args!("the position of glyphs[{index}]"))?;
        ensure!(id < count, InvalidArgument, "glyphs[{index}] has id {id}, but the font has {count} glyphs");
    }
    run.bounds_under(Affine::IDENTITY)
}
