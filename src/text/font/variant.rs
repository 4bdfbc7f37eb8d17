//! Variable instances, hinted sizes and synthetic bolds: fonts that share another's file.

use super::Font;
use super::settings::{FontAxis, FontSetting, Variant};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_HINTED_SIZE;

impl Font {
    /// Its axes, of which only a variable font has any.
    pub fn axes(&self) -> Vec<FontAxis> {
        let axes = self.face().axes().iter().map(|axis| {
            let tag = axis.tag().to_be_bytes();
            let default = axis.default_value();
            let value = last_value(&self.0.variant.variations, tag).unwrap_or(default);
            FontAxis { tag, min: axis.min_value(), default, max: axis.max_value(), value }
        });
        axes.collect()
    }

    /// This font with some of its axes moved. A value beyond an axis stops at its end.
    pub fn with_variations(&self, variations: &[FontSetting]) -> Result<Self> {
        let axes = self.axes();
        for (index, FontSetting { tag, value }) in variations.iter().enumerate() {
            let name = tag.escape_ascii();
            let is_known = axes.iter().any(|axis| axis.tag == *tag);
            ensure!(
                is_known,
                InvalidArgument,
                "variations[{index}] is \"{name}\", which is no axis of the font"
            );
            ensure!(value.is_finite(), InvalidArgument, "variations[{index}] is {value}; it must be finite");
        }
        let variations = self.own_variations(&[&self.0.variant.variations, variations].concat());
        self.with_variant(Variant { variations, ..self.0.variant.clone() })
    }

    /// This font with its outlines fitted to the pixel rows at `size` pixels to the em, or unhinted for 0.
    ///
    /// Where its text shows at another size, it is hinted for that one. Baselines move to the nearest line between two rows
    /// of pixels. Advances do not change.
    pub fn hinted(&self, size: f64) -> Result<Self> {
        ensure!(
            size == 0.0 || (1.0..=MAX_HINTED_SIZE).contains(&size),
            InvalidArgument,
            "the hinted size is {size}; it must be 0, or from 1 to {MAX_HINTED_SIZE}"
        );
        self.with_variant(Variant {
            hinted_size: (size > 0.0).then_some(size as f32),
            ..self.0.variant.clone()
        })
    }

    /// The size that it is hinted at, if it is.
    pub fn hinted_size(&self) -> Option<f64> {
        self.0.variant.hinted_size.map(f64::from)
    }

    /// Converts finite settings to the form that a [`Variant`] holds. Settings for axes that the font lacks are left
    /// out, and the last setting of an axis wins.
    pub(crate) fn own_variations(&self, settings: &[FontSetting]) -> Vec<FontSetting> {
        let moved = self.face().axes().iter().filter_map(|axis| {
            let tag = axis.tag().to_be_bytes();
            // `clamp` would panic on a damaged range. Adding 0 makes a negative zero positive.
            let value = last_value(settings, tag)?.max(axis.min_value()).min(axis.max_value()) + 0.0;
            (value != axis.default_value()).then_some(FontSetting { tag, value })
        });
        moved.collect()
    }

    pub(crate) fn variant(&self) -> &Variant {
        &self.0.variant
    }

    pub(crate) fn with_variant(&self, variant: Variant) -> Result<Self> {
        if variant == self.0.variant { Ok(self.clone()) } else { Self::of(&self.0.source, variant) }
    }
}

fn last_value(settings: &[FontSetting], tag: [u8; 4]) -> Option<f32> {
    settings.iter().rfind(|setting| setting.tag == tag).map(|setting| setting.value)
}
