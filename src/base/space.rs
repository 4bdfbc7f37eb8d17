//! The *working space* of a frame: what its pixels mean while they are composited.
//!
//! It has the target's primaries, and a white of 1. Integers serve while all lies from black to white on sRGB's curve.
//! Linear light and anything brighter need floats: see `half.rs`.

use super::color::Color;
use super::color_space::{BlendSpace, ColorSpace, Primaries, Transfer};
use super::conversion::{Coding, HALF, Recoloring};
use super::encoding::Encoding;
use super::exact::Exact;
use super::half;
use super::pixels::{AlphaMode, PixelFormat};
use super::wide::{self, Wide};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Space {
    pub primaries: Primaries,
    /// Only a float space is linear.
    pub is_linear: bool,
    pub is_float: bool,
}

/// How fine the steps are that a target rounds to, which sets the strength of dithering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Grain {
    #[default]
    EightBits,
    TenBits,
    /// Too fine to show.
    None,
}

/// All about a target that its records depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub space: Space,
    pub grain: Grain,
    /// Whether the picture is blended over a host's frame.
    pub is_overlay: bool,
}

impl Grain {
    pub fn of(Encoding { format, color_space, .. }: Encoding) -> Self {
        match format {
            PixelFormat::Rgba16 | PixelFormat::Rgba16Float => Self::None,
            // Near white its steps are about those of 8 bits in sRGB.
            PixelFormat::Rg11B10Float => Self::EightBits,
            // Around white, a step of 10 bits in PQ is about one of 8 bits in sRGB.
            _ if format.has_bytes() || color_space.transfer == Transfer::Pq => Self::EightBits,
            _ => Self::TenBits,
        }
    }

    /// One step on sRGB's curve, where white is 1.
    pub fn step(self) -> f32 {
        match self {
            Self::EightBits => 1.0 / 255.0,
            Self::TenBits => 1.0 / 1023.0,
            Self::None => 0.0,
        }
    }
}

impl Space {
    pub const SRGB: Self = Self { primaries: Primaries::Srgb, is_linear: false, is_float: false };

    pub fn for_target(Encoding { format, color_space, .. }: Encoding, blend: BlendSpace) -> Self {
        let is_linear = blend == BlendSpace::Linear;
        let has_headroom = format.has_floats() || color_space.white() < 1.0;
        Self { primaries: color_space.primaries, is_linear, is_float: is_linear || has_headroom }
    }

    /// The space in which an image keeps pixels of this encoding. It loses none of their range.
    pub fn for_image(Encoding { format, color_space, .. }: Encoding) -> Self {
        let is_linear =
            format.has_floats() || color_space.transfer != Transfer::Srgb || color_space.white() < 1.0;
        Self { primaries: color_space.primaries, is_linear, is_float: is_linear }
    }

    fn color_space(self) -> ColorSpace {
        ColorSpace::new(if self.is_linear { Transfer::Linear } else { Transfer::Srgb }, self.primaries)
    }

    pub fn coding(self) -> Coding {
        let color_max = if self.is_float { HALF } else { wide::ONE };
        Coding {
            color_max,
            alpha_max: wide::ONE,
            alpha: AlphaMode::Premultiplied,
            color_space: self.color_space(),
        }
    }

    /// The same colour with this space's numbers, clipped if those are integers.
    #[inline]
    pub fn color(self, Color { r, g, b, a }: Color) -> Color {
        let mut channels = [r, g, b];
        // White must stay exact, since it is the tint that changes nothing.
        if (self.is_linear || self.primaries != Primaries::Srgb) && channels != [1.0; 3] {
            let recoloring = Recoloring::new(Self::SRGB.color_space(), self.color_space());
            channels = recoloring.apply(channels.map(Exact)).map(|value| value.0);
        }
        let most = if self.is_float { half::MAX } else { 1.0 };
        let [r, g, b] = channels.map(|value| value.clamp(if self.is_float { -most } else { 0.0 }, most));
        Color { r, g, b, a }
    }

    /// The pixel that both back ends composite with.
    #[inline]
    pub fn pixel(self, color: Color) -> Wide {
        if self == Self::SRGB { color.premultiplied() } else { self.converted_pixel(color) }
    }

    #[inline(never)]
    fn converted_pixel(self, color: Color) -> Wide {
        let color @ Color { r, g, b, .. } = self.color(color);
        let pixel @ [.., alpha] = color.premultiplied();
        match self.is_float {
            true => half::pixel_of(
                half::premultiplied([Exact(r), Exact(g), Exact(b), Exact::unit_of(alpha)]),
                true,
            ),
            false => pixel,
        }
    }
}
