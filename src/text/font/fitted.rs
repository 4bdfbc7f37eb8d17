//! Makes a font for the size in pixels that its text is shown at.

use super::Font;
use super::settings::{Bolding, Variant};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_HINTED_SIZE;

/// Sizes are rounded to this many steps in a pixel, so that nearly equal scales share a font.
const SIZE_STEPS: f64 = 16.0;

/// At full contrast, each side of a stem moves out by this many pixels.
const MOST_GROWTH: f64 = 0.2;

/// Contrast fades out between these sizes, in pixels to the em.
const SMALL: f64 = 16.0;
const LARGE: f64 = 36.0;

/// A font keeps this many of those made from it, since a hinter is slow to set up.
const KEPT_FITS: usize = 8;

pub(crate) fn check_contrast(contrast: f32) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&contrast),
        InvalidArgument,
        "contrast is {contrast}; it must be from 0 to 1"
    );
    Ok(())
}

impl Font {
    /// This font with darker small text. `contrast` is from 0, for none, to 1.
    ///
    /// At 1, stems are 0.4 px thicker wherever the text shows at up to 16 px to the em. That fades out by 36 px. Advances
    /// do not change.
    pub fn with_contrast(&self, contrast: f32) -> Result<Self> {
        check_contrast(contrast)?;
        // Adding 0 makes a negative zero positive.
        self.with_variant(Variant { contrast: contrast + 0.0, ..self.variant().clone() })
    }

    /// What [`Self::with_contrast`] has set.
    pub fn contrast(&self) -> f32 {
        self.variant().contrast
    }

    /// Whether its glyphs depend on the size that they show at. vello's scenes come hinted for one.
    pub(crate) fn is_fitted_to_pixels(&self) -> bool {
        let Variant { hinted_size, is_hinted_for_lcd, contrast, is_final, .. } = *self.variant();
        !is_final && (contrast > 0.0 || (hinted_size.is_some() && !is_hinted_for_lcd))
    }

    /// The font for text of `pixels` to the em. Only text whose baseline `is_level` can be hinted again. Returns `None` if
    /// there is no such font.
    pub(crate) fn fitted(&self, pixels: f64, is_level: bool) -> Option<Self> {
        if !self.is_fitted_to_pixels() || !pixels.is_finite() {
            return None;
        }
        let own = self.variant();
        let is_own_size = |size: &f64| (size - pixels).abs() <= 0.5 / SIZE_STEPS;
        let pixels =
            self.hinted_size().filter(is_own_size).unwrap_or((pixels * SIZE_STEPS).round() / SIZE_STEPS);
        let mut variant = own.clone();
        if is_level && own.hinted_size.is_some() {
            variant.hinted_size = (1.0..=MAX_HINTED_SIZE).contains(&pixels).then_some(pixels as f32);
        }
        let strength = f64::from(own.contrast) * ((LARGE - pixels) / (LARGE - SMALL)).clamp(0.0, 1.0);
        if strength > 0.0 {
            // Text that is too small to read must not become a blot.
            let across = MOST_GROWTH * strength / pixels.max(0.5 * SMALL);
            // Hinted edges stay on their rows.
            let down = if is_level && variant.hinted_size.is_some() { 0.0 } else { 0.5 * across };
            let bolding = variant.bolding.get_or_insert(Bolding { growth: [0.0; 2], ..Bolding::USUAL });
            bolding.growth = [bolding.growth[0] + across, bolding.growth[1] + down];
        }
        if variant == *own {
            return Some(self.clone());
        }
        Some(self.kept(self.with_variant(Variant { is_final: true, contrast: 0.0, ..variant }).ok()?))
    }

    /// Keeps a variant alive with this font, so that its glyphs are read only once.
    pub(super) fn kept(&self, fitted: Self) -> Self {
        let mut kept = self.0.fitted.lock();
        // Two fonts that kept each other would never be freed.
        if !kept.contains(&fitted) && (fitted.variant().is_final || self.variant().hinted_size.is_none()) {
            kept.truncate(KEPT_FITS - 1);
            kept.insert(0, fitted.clone());
        }
        fitted
    }
}
