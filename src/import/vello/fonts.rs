//! Finds the font of a glyph run. Equal files and settings give one font, whichever blobs hold them.

use std::sync::Arc;

use foldhash::HashMap;
use vello_encoding::{FontEmbolden, GlyphRun, Resources};

use super::glyphs::hinting_scale;
use super::streams::elements;
use crate::base::error::Result;
use crate::base::limits::MAX_HINTED_SIZE;
use crate::text::Font;
use crate::text::font::settings::{Bolding, Variant};

/// A font keeps its glyphs for this many imports after its last use.
const KEPT_IMPORTS: u64 = 64;

#[derive(Default)]
pub(super) struct Fonts {
    /// By the blob's id, the face's index and the variant. Each has the number of the import that last used it.
    kept: HashMap<(u64, u32, Variant), (Font, u64)>,
    imports: u64,
}

impl Fonts {
    pub fn of_run(&mut self, run: &GlyphRun, resources: &Resources) -> Result<Font> {
        let key = (run.font.data.id(), run.font.index, variant(run, resources)?);
        if let Some((font, last_use)) = self.kept.get_mut(&key) {
            *last_use = self.imports;
            return Ok(font.clone());
        }
        let plain = Font::from_shared(Arc::new(run.font.data.clone()), run.font.index)?;
        // As in vello, a font that cannot be hinted is drawn unhinted.
        let unhinted = || Variant { hinted_size: None, is_hinted_for_lcd: false, ..key.2.clone() };
        let font = plain.with_variant(key.2.clone()).or_else(|_| plain.with_variant(unhinted()))?;
        self.kept.insert(key, (font.clone(), self.imports));
        Ok(font)
    }

    pub fn end_import(&mut self) {
        self.imports += 1;
        self.kept.retain(|_, (_, last_use)| self.imports - *last_use <= KEPT_IMPORTS);
    }
}

/// A quick test, which may miss that two runs have the same font.
pub(super) fn have_same_font([first, second]: [&GlyphRun; 2], resources: &Resources) -> bool {
    let coords = |run: &GlyphRun| elements(&resources.normalized_coords, &run.normalized_coords);
    first.font == second.font
        && hinted_size(first) == hinted_size(second)
        && !is_emboldened(first)
        && !is_emboldened(second)
        && coords(first) == coords(second)
}

fn is_emboldened(run: &GlyphRun) -> bool {
    let amount = run.font_embolden.amount;
    [amount.xx, amount.yy] != [0.0; 2] && run.font_size > 0.0
}

fn hinted_size(run: &GlyphRun) -> Option<f32> {
    let size = hinting_scale(run)? * run.font_size;
    (1.0..=MAX_HINTED_SIZE).contains(&size.into()).then_some(size)
}

fn variant(run: &GlyphRun, resources: &Resources) -> Result<Variant> {
    let coords = elements(&resources.normalized_coords, &run.normalized_coords);
    let moved = coords.iter().rposition(|&coord| coord != 0).map_or(0, |last| last + 1);
    let FontEmbolden { amount, join, miter_limit, .. } = run.font_embolden;
    // Text that grows from nothing passes through sizes far below its emboldening.
    let most = Bolding::MAX_GROWTH;
    let growth = [amount.xx, amount.yy].map(|amount| (amount / f64::from(run.font_size)).clamp(-most, most));
    let bolding = is_emboldened(run).then(|| Bolding { growth, join: join.into(), miter_limit }.checked());
    let hinted_size = hinted_size(run);
    Ok(Variant {
        variations: Vec::new(),
        coords: coords[..moved].to_vec(),
        hinted_size,
        is_hinted_for_lcd: hinted_size.is_some(),
        bolding: bolding.transpose()?,
        ..Variant::default()
    })
}
