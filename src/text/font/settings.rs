//! The values that pick a variant of a font.

use std::hash::{Hash, Hasher};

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
    pub hinted_size: Option<f32>,
    pub is_emboldened: bool,
}

// No value is NaN or a negative zero.
impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for setting in &self.variations {
            (setting.tag, setting.value.to_bits()).hash(state);
        }
        (self.hinted_size.map(f32::to_bits), self.is_emboldened).hash(state);
    }
}
