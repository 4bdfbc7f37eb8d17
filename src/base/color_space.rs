//! What the numbers of a pixel mean.

use super::matrix::{IDENTITY, Matrix, dot, inverse, product};

/// The curve between a channel's value and light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transfer {
    /// Linear for half floats, and otherwise sRGB's.
    #[default]
    Auto,
    /// The curve of sRGB and Display P3. Half floats carry it on above 1, and mirrored below 0.
    Srgb,
    /// Values are proportional to light.
    Linear,
    /// SMPTE ST 2084, as in HDR10. A value of 1 is 10,000 nits.
    Pq,
}

/// The colours of full red, green and blue. White is D65 in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Primaries {
    /// Those of sRGB and BT.709.
    #[default]
    Srgb,
    /// Those of Display P3.
    DisplayP3,
    /// Those of BT.2020 and BT.2100.
    Bt2020,
}

/// The colour space of a target or an image. The default is sRGB, or for half floats its linear form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ColorSpace {
    /// Its curve.
    pub transfer: Transfer,
    /// Its red, green and blue.
    pub primaries: Primaries,
    /// The brightness of a scene's white, in nits. Outside PQ, a value of 1 is 80 nits. The default, 0, stands for 203
    /// with PQ and otherwise for 80.
    pub white_nits: u32,
}

/// The values that are mixed where draws overlap, along gradients, and between an image's pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendSpace {
    /// Those on sRGB's curve, as in browsers.
    #[default]
    Srgb,
    /// Linear light.
    Linear,
}

impl ColorSpace {
    /// A colour space with the default white.
    pub const fn new(transfer: Transfer, primaries: Primaries) -> Self {
        Self { transfer, primaries, white_nits: 0 }
    }

    /// The linear value of white, where 1 is the light that a channel's value of 1 stands for.
    pub(crate) fn white(self) -> f64 {
        let (unit, default) = if self.transfer == Transfer::Pq { (10_000.0, 203) } else { (80.0, 80) };
        f64::from(if self.white_nits == 0 { default } else { self.white_nits }) / unit
    }
}

impl Primaries {
    /// The matrix that takes linear light with these primaries to others, row by row.
    pub(crate) fn matrix_to(self, other: Self) -> Matrix {
        match self == other {
            true => IDENTITY,
            false => product(inverse(other.to_xyz()), self.to_xyz()),
        }
    }

    /// Each column is a primary in CIE XYZ, as bright as it must be for the three to add up to white.
    fn to_xyz(self) -> Matrix {
        const WHITE: [f64; 3] = [0.3127 / 0.3290, 1.0, (1.0 - 0.3127 - 0.3290) / 0.3290];
        let [x, y] = match self {
            Self::Srgb => [[0.64, 0.30, 0.15], [0.33, 0.60, 0.06]],
            Self::DisplayP3 => [[0.680, 0.265, 0.150], [0.320, 0.690, 0.060]],
            Self::Bt2020 => [[0.708, 0.170, 0.131], [0.292, 0.797, 0.046]],
        };
        let hues = [x, y, [0, 1, 2].map(|at| 1.0 - x[at] - y[at])];
        let shares = inverse(hues).map(|row| dot(row, WHITE));
        hues.map(|row| [0, 1, 2].map(|at| row[at] * shares[at]))
    }
}
