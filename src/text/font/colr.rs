//! Glyphs of the `COLR` table, versions 0 and 1.

use harfrust::GlyphId;
use harfrust::font::glyph::color::{self as table, Brush, ColorGlyph, ColorStop, CompositeMode, PaintSink};
use kurbo::{Affine, Point};
use skrifa::raw::types::{self, BoundingBox, Matrix};

use super::Font;
use super::color::Picture;
use super::color_line::ColorLine;
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure, error};
use crate::geometry::{Bounds, Figure, FillRule, Path};
use crate::image::Extend;
use crate::scene::{Clip, Layer, Paint, Scene, Stop};

/// The palette index that stands for the text's colour.
const FOREGROUND: u16 = 0xffff;

pub(super) fn record(font: &Font, glyph: &ColorGlyph, foreground: Color) -> Result<Picture> {
    let unit = f64::from(font.face().units_per_em()).recip();
    let mut recorder = Recorder {
        font,
        palette: font.face().palettes().get(0).map_or(&[], |palette| palette.colors()),
        foreground,
        to_em: Affine::scale_non_uniform(unit, -unit),
        transforms: Vec::new(),
        clips: Vec::new(),
        outer: Vec::new(),
        picture: Picture { scene: Scene::new(), foreground: None },
        outcome: Ok(()),
    };
    glyph.paint(&mut recorder).map_err(|cause| error!(InvalidFont, "{cause}"))?;
    recorder.outcome.map(|()| recorder.picture)
}

struct Recorder<'a> {
    font: &'a Font,
    palette: &'a [table::Color],
    foreground: Color,
    /// From the font's units to those of its shapes and of the picture.
    to_em: Affine,
    /// The stack of transforms, each from the font's units to the picture's.
    transforms: Vec<Affine>,
    /// The box around each open clip.
    clips: Vec<Bounds>,
    /// For each open layer, what lies under it and how it is blended with that.
    outer: Vec<(Scene, BlendMode)>,
    picture: Picture,
    /// The first failure. It is kept here because the methods of `PaintSink` cannot return errors.
    outcome: Result<()>,
}

impl Recorder<'_> {
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = step(self);
        }
    }

    fn transform(&self) -> Affine {
        self.transforms.last().copied().unwrap_or(self.to_em)
    }

    /// A glyph's outline, and the transform that places it.
    fn outline(&self, glyph: GlyphId) -> Result<(Path, Affine)> {
        let id = glyph.to_u32();
        ensure!(id < self.font.glyph_count(), InvalidFont, "it refers to glyph {id}, which is absent");
        Ok((self.font.glyph(id)?.path.clone(), self.transform() * self.to_em.inverse()))
    }

    fn clip(&mut self, path: Path, transform: Affine) -> Result<()> {
        self.clips.push(Figure::Shared(&path).bounds_under(transform));
        self.picture.scene.push_layer(Layer::clipped(Clip { transform, ..Clip::new(path) }))
    }

    fn color(&mut self, index: u16, alpha: f32) -> Result<Color> {
        let color = if index == FOREGROUND {
            *self.picture.foreground.insert(self.foreground)
        } else {
            let entry = self.palette.get(usize::from(index));
            let entry = entry.ok_or_else(|| error!(InvalidFont, "the palette has no colour {index}"))?;
            Color::rgba8(entry.red, entry.green, entry.blue, entry.alpha)
        };
        Ok(Color { a: color.a * alpha.clamp(0.0, 1.0), ..color })
    }

    fn line(&mut self, stops: &[ColorStop], extend: table::Extend) -> Result<ColorLine> {
        let stop = |it: &ColorStop| {
            Ok(Stop { offset: it.offset.clamp(0.0, 1.0), color: self.color(it.palette_index, it.alpha)? })
        };
        let extend = match extend {
            table::Extend::Repeat => Extend::Repeat,
            table::Extend::Reflect => Extend::Reflect,
            _ => Extend::Pad,
        };
        ColorLine::new(stops.iter().map(stop).collect::<Result<_>>()?, extend)
    }

    /// In the font's units.
    fn paint(&mut self, brush: Brush) -> Result<Paint> {
        let point = |it: types::Point<f32>| Point::new(it.x.into(), it.y.into());
        match brush {
            Brush::Solid { palette_index, alpha } => Ok(self.color(palette_index, alpha)?.into()),
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                self.line(color_stops, extend)?.linear(point(p0), point(p1))
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                self.line(color_stops, extend)?.radial([point(c0), point(c1)], [r0.into(), r1.into()])
            }
            // The table's angles run clockwise, as Touchup's do once y points down.
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
                let angles = [start_angle, end_angle].map(|degrees| f64::from(degrees).to_radians());
                self.line(color_stops, extend)?
                    .sweep(Affine::FLIP_Y * point(c0), angles)?
                    .transformed(Affine::FLIP_Y)
            }
        }
    }
}

impl PaintSink for Recorder<'_> {
    fn push_transform(&mut self, transform: Matrix<f32>) {
        self.transforms.push(self.transform() * affine(transform));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.attempt(|it| it.outline(glyph).and_then(|(path, transform)| it.clip(path, transform)));
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        let edges = Bounds::new(x_min.into(), y_min.into(), x_max.into(), y_max.into());
        self.attempt(|it| it.clip(Path::rect(edges)?, it.transform()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.attempt(|it| it.picture.scene.pop_layer());
    }

    fn fill(&mut self, brush: Brush) {
        self.attempt(|it| {
            let clip = it.clips.last().ok_or_else(|| error!(InvalidFont, "it fills the whole plane"))?;
            let Some(area) = around(*clip)? else { return Ok(()) };
            let paint = it.paint(brush)?.transformed(it.transform())?;
            it.picture.scene.fill(&area, paint, FillRule::NonZero, Affine::IDENTITY)
        });
    }

    fn fill_glyph(&mut self, glyph: GlyphId, brush_transform: Option<Matrix<f32>>, brush: Brush) {
        self.attempt(|it| {
            let (path, transform) = it.outline(glyph)?;
            let paint =
                it.paint(brush)?.transformed(it.to_em * brush_transform.map_or(Affine::IDENTITY, affine))?;
            it.picture.scene.fill(&path, paint, FillRule::NonZero, transform)
        });
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        self.outer.push((std::mem::take(&mut self.picture.scene), blend_mode(mode)));
    }

    fn pop_layer(&mut self) {
        let Some((under, blend)) = self.outer.pop() else { return };
        let source = std::mem::replace(&mut self.picture.scene, under);
        self.attempt(|it| {
            let scene = &mut it.picture.scene;
            let mut layer = Layer { is_isolated: true, ..Layer::blended(blend) };
            // Such an operator would otherwise give the glyph endless bounds.
            if blend.is_unbounded() {
                let both = [&source, scene]
                    .into_iter()
                    .filter_map(|it| it.bounds())
                    .fold(Bounds::EMPTY, Bounds::hull);
                let Some(area) = around(both)? else { return Ok(()) };
                layer.clip = Some(Clip::new(area));
            }
            scene.push_layer(layer)?;
            scene.draw_scene(&source, Affine::IDENTITY)?;
            scene.pop_layer()
        });
    }
}

/// A rectangle around these bounds, with a margin that keeps its antialiased edge clear of them at any legible size.
fn around(bounds: Bounds) -> Result<Option<Path>> {
    const MARGIN: f64 = 0.25;
    let grown = |it: Bounds| Bounds::new(it.x0 - MARGIN, it.y0 - MARGIN, it.x1 + MARGIN, it.y1 + MARGIN);
    bounds.non_empty().map(grown).map(Path::rect).transpose()
}

fn affine(Matrix { xx, yx, xy, yy, dx, dy }: Matrix<f32>) -> Affine {
    Affine::new([xx, yx, xy, yy, dx, dy].map(f64::from))
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    use {BlendMode as To, CompositeMode as From};
    match mode {
        From::Src => To::Copy,
        From::Dest => To::Destination,
        From::SrcOver => To::Normal,
        From::DestOver => To::DestinationOver,
        From::SrcIn => To::SourceIn,
        From::DestIn => To::DestinationIn,
        From::SrcOut => To::SourceOut,
        From::DestOut => To::DestinationOut,
        From::SrcAtop => To::SourceAtop,
        From::DestAtop => To::DestinationAtop,
        From::Xor => To::Xor,
        From::Plus => To::Plus,
        From::Screen => To::Screen,
        From::Overlay => To::Overlay,
        From::Darken => To::Darken,
        From::Lighten => To::Lighten,
        From::ColorDodge => To::ColorDodge,
        From::ColorBurn => To::ColorBurn,
        From::HardLight => To::HardLight,
        From::SoftLight => To::SoftLight,
        From::Difference => To::Difference,
        From::Exclusion => To::Exclusion,
        From::Multiply => To::Multiply,
        From::HslHue => To::Hue,
        From::HslSaturation => To::Saturation,
        From::HslColor => To::Color,
        From::HslLuminosity => To::Luminosity,
        // OpenType treats an unknown mode as Clear too.
        _ => To::Clear,
    }
}
