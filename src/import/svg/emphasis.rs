//! Thickens and slants the glyphs of a face that has no bold or italic, as browsers do.
//!
//! usvg tells only which face each glyph is from. So a text that asks for emphasis is given a copy of its face, and the id
//! of that copy says what was asked.

use kurbo::{Affine, BezPath};
use skrifa::{FontRef, MetadataProvider};
use usvg::fontdb::{ID, Style};
use usvg::layout::Span;

use super::fonts::{Fonts, Wanted};
use super::paints::affine;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::Path;
use crate::text::font::settings::{Bolding, FontSetting, Variant};
use crate::text::{Font, Glyph};

/// The least weight that counts as bold.
const BOLD: u16 = 600;

/// How far a slanted glyph leans for each unit of its height.
const LEAN: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Emphasis {
    is_bold: bool,
    is_slanted: bool,
}

impl Emphasis {
    pub const NONE: Self = Self { is_bold: false, is_slanted: false };

    pub fn of(wanted: &Wanted) -> Self {
        Self { is_bold: wanted.weight >= BOLD, is_slanted: wanted.style != Style::Normal }
    }
}

impl Fonts<'_> {
    /// The font of a face that usvg was given, and the emphasis that was asked of it but that it lacks.
    fn lacking(&self, given: ID) -> Option<(Font, Emphasis)> {
        let (id, asked) = self.faces().lock().original(given);
        let (font, loaded) = (self.font(id)?, self.faces().lock().loaded());
        let face = loaded.face(id)?;
        let has_axis = |tag: &[u8; 4]| font.axes().iter().any(|axis| axis.tag == *tag);
        // An `@font-face` rule may declare less than its file has.
        let own = FontRef::from_index(font.data(), font.index()).ok()?.attributes();
        let weight = face.weight.0.max(own.weight.value() as u16);
        let is_upright = || {
            face.style == Style::Normal
                && own.style == Default::default()
                && !has_axis(b"ital")
                && !has_axis(b"slnt")
        };
        let lacking = Emphasis {
            is_bold: asked.is_bold && weight < BOLD && !has_axis(b"wght"),
            is_slanted: asked.is_slanted && is_upright(),
        };
        Some((font, lacking))
    }

    /// Whether a text needs other outlines than those that usvg gives.
    pub fn must_emphasise(&self, text: &usvg::Text) -> bool {
        let runs =
            text.layouted().iter().flat_map(|span| span.positioned_glyphs.chunk_by(|a, b| a.font == b.font));
        runs.map(|run| run[0].font)
            .filter(|&given| self.faces().lock().original(given).1 != Emphasis::NONE)
            .any(|given| self.lacking(given).is_some_and(|(_, lacking)| lacking != Emphasis::NONE))
    }

    /// The outlines of a span's glyphs, apart from those that are pictures.
    pub fn emphasised(&self, span: &Span) -> Result<Path> {
        let is_sized = span.font_optical_sizing == usvg::FontOpticalSizing::Auto;
        let sizing = is_sized.then(|| FontSetting::new(b"opsz", span.font_size.get()));
        let named = span.variations.iter().map(|axis| FontSetting::new(&axis.tag, axis.value));
        let settings = Vec::from_iter(sizing.into_iter().chain(named));
        let mut outlines = BezPath::new();
        for run in span.positioned_glyphs.chunk_by(|a, b| a.font == b.font) {
            let Some((font, lacking)) = self.lacking(run[0].font) else { continue };
            let font = font.with_variant(Variant {
                variations: font.own_variations(&settings),
                bolding: lacking.is_bold.then_some(Bolding::USUAL),
                ..Variant::default()
            })?;
            let slant = Affine::skew(if lacking.is_slanted { -LEAN } else { 0.0 }, 0.0);
            for glyph in run {
                let id = glyph.id.0;
                if font.has_pictures() && font.picture(id, Color::BLACK)?.is_some() {
                    continue;
                }
                let em = font.face().units_per_em().into();
                let outline = font.path_of_glyphs(&[Glyph { id, x: 0.0, y: 0.0 }], em)?;
                outlines.extend(affine(glyph.transform()) * slant * BezPath::from(&outline));
            }
        }
        Path::from_elements(outlines)
    }
}
