//! Glyph runs and lines of text, recorded or as paths.

use kurbo::{Affine, Point};

use super::Font;
use super::shaping::lines;
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_COORDINATE, MAX_LINES};
use crate::geometry::{Bounds, Path, all_within, check_length, check_numbers, check_point, check_transform};
use crate::scene::{Clip, Command, Draw, GlyphRun, Layer, Paint, Scene};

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
        if run.font.has_pictures() {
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
        let glyphs = font.lay_out(text, size, origin)?;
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
        let (font, mut drawn) = (font.for_pictures_of(*size)?, 0);
        for (index, glyph) in glyphs.iter().enumerate() {
            let Some(picture) = font.picture(glyph.id, foreground)? else { continue };
            self.add(plain(&glyphs[drawn..index]))?;
            drawn = index + 1;
            let placed = *transform * Affine::translate((glyph.x, glyph.y)) * Affine::scale(*size);
            if paint.color.a < 1.0 || paint.blend != BlendMode::Normal {
                // An operator such as `Copy` acts on the glyph's box.
                let bounds = picture.bounds().filter(|_| paint.blend.is_unbounded());
                if paint.blend.is_unbounded() && bounds.is_none() {
                    continue;
                }
                let clip = bounds
                    .map(Path::rect)
                    .transpose()?
                    .map(|path| Clip { transform: placed, ..Clip::new(path) });
                self.push_layer(Layer { clip, blend: paint.blend, ..Layer::faded(paint.color.a) })?;
                self.draw_scene(&picture, placed)?;
                self.pop_layer()?;
            } else {
                self.draw_scene(&picture, placed)?;
            }
        }
        self.add(plain(&glyphs[drawn..]))
    }
}

impl Font {
    /// The outlines of what [`Scene::text`] draws, to stroke, to clip with, or to fill by the non-zero rule. The pictures
    /// of colour glyphs are left out.
    pub fn path(&self, text: &str, size: f64, origin: Point) -> Result<Path> {
        self.path_of_glyphs(&self.lay_out(text, size, origin)?, size)
    }

    /// As [`Self::path`], for one glyph with its origin at (0, 0).
    pub fn glyph_path(&self, id: u32, size: f64) -> Result<Path> {
        self.path_of_glyphs(&[Glyph { id, x: 0.0, y: 0.0 }], size)
    }

    /// As [`Self::path`], for glyphs that are already shaped.
    pub fn path_of_glyphs(&self, glyphs: &[Glyph], size: f64) -> Result<Path> {
        let run = GlyphRun {
            font: self.clone(),
            size,
            glyphs: glyphs.into(),
            paint: Color::BLACK.into(),
            transform: Affine::IDENTITY,
        };
        check(&run)?;
        path_of_runs([&run])
    }

    fn lay_out(&self, text: &str, size: f64, origin: Point) -> Result<Vec<Glyph>> {
        check_point(origin, "origin")?;
        let metrics = self.metrics(size)?;
        let mut glyphs = Vec::new();
        for (row, line) in lines(text).enumerate() {
            let baseline = origin.y + row as f64 * (metrics.ascent + metrics.descent + metrics.line_gap);
            let shaped = self.shape(line, size)?.glyphs.into_iter();
            glyphs.extend(shaped.map(|Glyph { id, x, y }| Glyph { id, x: x + origin.x, y: y + baseline }));
        }
        Ok(glyphs)
    }
}

/// The outlines of runs that have been checked.
pub(super) fn path_of_runs<'a>(runs: impl IntoIterator<Item = &'a GlyphRun>) -> Result<Path> {
    let (mut verbs, mut points) = (Vec::new(), Vec::new());
    for run in runs {
        for (id, transform) in run.placed(Affine::IDENTITY) {
            let path = &run.font.glyph(id)?.path;
            ensure!(
                points.len() + path.points().len() <= MAX_LINES,
                LimitExceeded,
                "the text's outlines have more points than the limit of {MAX_LINES}"
            );
            verbs.extend_from_slice(path.verbs());
            points.extend(path.points().iter().map(|&point| transform * point));
        }
    }
    Path::new(verbs, points)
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
