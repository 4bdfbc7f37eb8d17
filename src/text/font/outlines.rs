//! Reads the glyph paths of one variant of a font. The font caches them: see `mod.rs`.

use harfrust::font::Variation;
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use kurbo::{BezPath, Diagonal2, PathEl, Point};
use skrifa::instance::{NormalizedCoord, Size};
use skrifa::outline::{Engine, HintingInstance, HintingOptions, SmoothMode, Target};
use skrifa::{FontRef, MetadataProvider, Tag};

use super::settings::{Bolding, Variant};
use super::{Face, substitutions};
use crate::base::error::{Error, Result, error};
use crate::geometry::Path;

/// Moves points vertically only, so that advances and fractional positions stay true.
const HINTING: Target =
    Target::Smooth { mode: SmoothMode::Light, symmetric_rendering: true, preserve_linear_metrics: true };
const LCD_HINTING: Target =
    Target::Smooth { mode: SmoothMode::Lcd, symmetric_rendering: false, preserve_linear_metrics: true };

pub(super) struct Outlines {
    pub face: harfrust::Font,
    /// The hinter, and the size that it hints at, in pixels to the em.
    hinter: Option<(Box<HintingInstance>, f32)>,
    bolding: Option<Bolding>,
}

impl Outlines {
    pub fn new(source: &Face, variant: &Variant) -> Result<Self> {
        let variations = variant.variations.iter().map(|it| Variation::new(Tag::new(&it.tag), it.value));
        let coords = variant.coords.iter().map(|&bits| NormalizedCoord::from_bits(bits));
        let face = if !variant.coords.is_empty() {
            source.face.instance_builder().normalized_coords(coords).build()
        } else if !variant.variations.is_empty() {
            source.face.instance_builder().variations(variations).build()
        } else {
            source.face.clone()
        };
        let mut hinter = None;
        if let Some(size) = variant.hinted_size.filter(|_| has_outlines(&face)) {
            let target = if variant.is_hinted_for_lcd { LCD_HINTING } else { HINTING };
            let options = HintingOptions { engine: Engine::AutoFallback, target };
            let font = hintable(source)?;
            let glyphs = font.outline_glyphs();
            if !glyphs.prefer_interpreter() {
                substitutions::check(&font)?;
            }
            let made = HintingInstance::new(&glyphs, Size::new(size), face.normalized_coords(), options);
            let made = made.map_err(|cause| error!(InvalidFont, "the font cannot be hinted: {cause}"))?;
            hinter = Some((Box::new(made), size));
        }
        Ok(Self { face, hinter, bolding: variant.bolding })
    }

    /// A glyph's path at one unit to the em, with y down. The path is empty if the font has only bitmaps.
    pub fn path(&self, source: &Face, id: u32) -> Result<Path> {
        let absent = || error!(InvalidFont, "the font has no outline for glyph {id}");
        let em = self.hinter.as_ref().map_or(f32::from(self.face.units_per_em()), |(_, size)| *size);
        let mut pen = Pen { elements: Vec::new(), scale: f64::from(em).recip() };
        if let Some((hinter, _)) = &self.hinter {
            let outline = hintable(source)?.outline_glyphs().get(id.into()).ok_or_else(absent)?;
            outline.draw(&**hinter, &mut pen).map_err(|cause| unreadable(id, cause))?;
        } else if has_outlines(&self.face) {
            let outline = self.face.outline_glyphs().get(id.into()).ok_or_else(absent)?;
            let drawn = outline.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen);
            drawn.map_err(|cause| unreadable(id, cause))?;
        }
        if let Some(Bolding { growth, join, miter_limit }) = self.bolding.filter(|_| !pen.elements.is_empty())
        {
            // In thousandths of an em, since kurbo's thresholds suit numbers of that size.
            let thin = kurbo::Affine::scale(1e3) * BezPath::from_vec(pen.elements);
            // kurbo divides by each growth.
            let [across, down] = growth.map(|growth| growth.abs().max(MIN_GROWTH).copysign(growth));
            let growth = Diagonal2::new(across * 1e3, down * 1e3);
            let bold = kurbo::expand_path(&thin, growth, join.to_kurbo(), miter_limit, 0.1);
            return Path::from_elements(kurbo::Affine::scale(1e-3) * bold);
        }
        Path::from_elements(pen.elements)
    }
}

/// Stands for no growth along an axis, in ems.
const MIN_GROWTH: f64 = 1e-5;

fn has_outlines(face: &harfrust::Font) -> bool {
    !face.outline_glyphs().is_empty() && !super::has_only_plain_bitmaps(face)
}

fn hintable(source: &Face) -> Result<FontRef<'_>> {
    let font = FontRef::from_index((*source.bytes).as_ref(), source.index);
    font.map_err(|cause| error!(InvalidFont, "the font cannot be hinted: {cause}"))
}

fn unreadable(id: u32, cause: impl std::fmt::Display) -> Error {
    error!(InvalidFont, "glyph {id} of the font cannot be read: {cause}")
}

struct Pen {
    elements: Vec<PathEl>,
    scale: f64,
}

impl Pen {
    fn point(&self, x: f32, y: f32) -> Point {
        Point::new(f64::from(x) * self.scale, f64::from(y) * -self.scale)
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.elements.push(PathEl::MoveTo(self.point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.elements.push(PathEl::LineTo(self.point(x, y)));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.elements.push(PathEl::QuadTo(self.point(x1, y1), self.point(x, y)));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.elements.push(PathEl::CurveTo(self.point(x1, y1), self.point(x2, y2), self.point(x, y)));
    }

    fn close(&mut self) {
        self.elements.push(PathEl::ClosePath);
    }
}
