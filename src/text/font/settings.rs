//! The values that pick a variant of a font.

use std::hash::{Hash, Hasher};

use crate::base::error::{Result, ensure};
use crate::geometry::{Join, check_length};

/// A value for an OpenType feature, or for an axis of a variable font.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FontSetting {
    /// The feature or the axis, such as `*b"tnum"` or `*b"wght"`.
    pub tag: [u8; 4],
    /// For a feature: 0 is off, 1 is on, and more picks an alternate.
    pub value: f32,
}

impl FontSetting {
    /// A setting of the feature or axis with this tag.
    pub const fn new(tag: &[u8; 4], value: f32) -> Self {
        Self { tag: *tag, value }
    }
}

/// A range over which a variable font varies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FontAxis {
    /// Its name, such as `*b"wght"`.
    pub tag: [u8; 4],
    /// Its least value.
    pub min: f32,
    /// Its value in the file's default instance.
    pub default: f32,
    /// Its greatest value.
    pub max: f32,
    /// Its value in this font.
    pub value: f32,
}

/// How a font differs from its file's default instance.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    /// In the file's order of axes, within their ranges, and without those at their defaults.
    pub variations: Vec<FontSetting>,
    /// In place of `variations`: each axis's normalised coordinate, in 16,384ths. The last is not 0.
    pub coords: Vec<i16>,
    pub hinted_size: Option<f32>,
    /// Whether hinting takes the mode for LCD screens, as vello's does, and not the light one.
    pub is_hinted_for_lcd: bool,
    pub bolding: Option<Bolding>,
    /// From 0 to 1. It becomes a bolding once the size in pixels is known.
    pub contrast: f32,
    /// Whether the font was made for one size in pixels, and so is not fitted again.
    pub is_final: bool,
}

// No value is NaN or a negative zero.
impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for setting in &self.variations {
            (setting.tag, setting.value.to_bits()).hash(state);
        }
        self.coords.hash(state);
        self.contrast.to_bits().hash(state);
        self.hinted_size.map(f32::to_bits).hash(state);
        self.bolding.map(|bolding| bolding.growth.map(f64::to_bits)).hash(state);
    }
}

/// A synthetic bold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bolding {
    /// How far each edge moves out, across and down, in ems.
    pub growth: [f64; 2],
    pub join: Join,
    pub miter_limit: f64,
}

impl Bolding {
    /// What a paragraph uses for a font that has no bold of its own.
    pub const USUAL: Self = Self { growth: [0.02; 2], join: Join::Miter, miter_limit: 2.0 };

    /// Far beyond where a glyph can be read.
    pub const MAX_GROWTH: f64 = 100.0;

    pub fn checked(self) -> Result<Self> {
        let most = Self::MAX_GROWTH;
        ensure!(
            self.growth.iter().all(|growth| growth.abs() <= most),
            InvalidArgument,
            "the font is emboldened by {:?} ems; each must be from -{most} to {most}",
            self.growth
        );
        check_length(self.miter_limit, "the emboldening's miter limit")?;
        // Adding 0 makes a negative zero positive.
        Ok(Self { growth: self.growth.map(|growth| growth + 0.0), ..self })
    }
}
