//! Colours as hosts give them.

use super::color_space::{ColorSpace, Primaries, Transfer};
use super::conversion::Recoloring;
use super::error::{Result, ensure, error};
use super::exact::Exact;
use super::wide::{self, Wide};

/// The largest magnitude of red, green or blue. It is far brighter than any display, and far below a byte's 255.
const MAX_CHANNEL: f32 = 8.0;

/// A straight-alpha sRGB colour. Each component runs from 0 to 1 within sRGB.
///
/// Red, green and blue may go on from -8 to 8, for colours beyond sRGB or brighter than white. A target that cannot hold
/// such a colour clips it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::new(0.0, 0.0, 0.0, 1.0);
    /// Opaque white.
    pub const WHITE: Self = Self::new(1.0, 1.0, 1.0, 1.0);
    /// No colour.
    pub const TRANSPARENT: Self = Self::new(0.0, 0.0, 0.0, 0.0);

    /// A colour from components in 0 to 1.
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// A colour from components in 0 to 255.
    pub const fn rgba8(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// A colour from components in another colour space. They are relative to white, so `white_nits` matters only to PQ.
    pub fn from_space(components: [f32; 3], alpha: f32, space: ColorSpace) -> Self {
        let transfer = if space.transfer == Transfer::Auto { Transfer::Srgb } else { space.transfer };
        let white_nits = if transfer == Transfer::Pq { space.white_nits } else { 0 };
        let from = ColorSpace { transfer, white_nits, ..space };
        let to = ColorSpace::new(Transfer::Srgb, Primaries::Srgb);
        let [r, g, b] = Recoloring::new(from, to).apply(components.map(Exact)).map(|value| value.0);
        Self { r, g, b, a: alpha }
    }

    /// Reads a colour of CSS Color Level 4, such as `tomato`, `#f634` or `hsl(9 100% 64%)`. It may lie outside sRGB.
    pub fn parse(css: &str) -> Result<Self> {
        // The crate refuses `hsl(120 , ...)`, which is valid.
        let tidied = css.split(',').map(str::trim_end).collect::<Vec<_>>().join(",");
        // It also knows only one of CSS's two spellings.
        let tidied = tidied.to_ascii_lowercase().replace("grey", "gray");
        let parsed = color::parse_color(&tidied)
            .map_err(|cause| error!(InvalidArgument, "css is no CSS colour: {cause}"))?;
        let color = parsed.to_alpha_color::<color::Srgb>();
        ensure!(
            color.components.iter().all(|part| part.is_finite()),
            InvalidArgument,
            "css has a number that is too large"
        );
        Ok(color.into())
    }

    #[inline]
    pub(crate) fn check(self, name: impl std::fmt::Display) -> Result<()> {
        let Self { r, g, b, a } = self;
        let in_range = [r, g, b].iter().fold(true, |all, value| all & (value.abs() <= MAX_CHANNEL));
        ensure!(
            in_range & (0.0..=1.0).contains(&a),
            InvalidArgument,
            "{name} is ({r}, {g}, {b}, {a}); each must be from 0 to 1, or beyond sRGB red, green and blue from -8 to 8"
        );
        Ok(())
    }

    pub(crate) fn tinted(self, tint: Self) -> Self {
        Self::new(self.r * tint.r, self.g * tint.g, self.b * tint.b, self.a * tint.a)
    }

    /// Its pixel in sRGB, to which it is clipped.
    pub(crate) fn premultiplied(self) -> Wide {
        // The channels are scaled by the rounded alpha, so that a very faint colour keeps its hue.
        let alpha = f32::from((self.a * f32::from(wide::ONE) + 0.5) as u16);
        [self.r, self.g, self.b, 1.0].map(|value| (value.min(1.0) * alpha + 0.5) as u16)
    }
}

/// Takes a colour of the `color` crate, such as a `peniko::Color`.
impl<Space: color::ColorSpace> From<color::AlphaColor<Space>> for Color {
    fn from(color: color::AlphaColor<Space>) -> Self {
        let parts = color.convert::<color::Srgb>().components;
        let [r, g, b, a] = parts.map(|part| nearest_to_level(part.clamp(-MAX_CHANNEL, MAX_CHANNEL)));
        Self { r, g, b, a: a.clamp(0.0, 1.0) }
    }
}

impl From<color::DynamicColor> for Color {
    fn from(color: color::DynamicColor) -> Self {
        color.to_alpha_color::<color::Srgb>().into()
    }
}

impl From<Color> for color::AlphaColor<color::Srgb> {
    fn from(Color { r, g, b, a }: Color) -> Self {
        Self::new([r, g, b, a])
    }
}

/// The crate multiplies a byte by 1/255, which can differ in the last bit from what [`Color::rgba8`] gives.
fn nearest_to_level(part: f32) -> f32 {
    let level = (part * 255.0).round();
    if level * (1.0 / 255.0) == part { level / 255.0 } else { part }
}

pub(crate) fn check_opacity(opacity: f32, name: &str) -> Result<()> {
    ensure!((0.0..=1.0).contains(&opacity), InvalidArgument, "{name} is {opacity}; it must be from 0 to 1");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Color;

    #[test]
    fn a_byte_in_css_is_that_byte() {
        for byte in 0..=255 {
            let expected = Color::rgba8(byte, 0, 255, 255);
            assert_eq!(Color::parse(&format!("#{byte:02x}00ff")).unwrap(), expected);
            assert_eq!(Color::parse(&format!("rgb({byte} , 0, 255)")).unwrap(), expected);
        }
        assert_eq!(Color::parse("hsl(120 , 100%, 50%)").unwrap(), Color::rgba8(0, 255, 0, 255));
    }
}
