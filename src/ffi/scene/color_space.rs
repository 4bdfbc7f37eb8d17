//! Colour spaces.

use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::pointers::Out;
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::TouchupColor;
use crate::{BlendSpace, Color, ColorSpace, Primaries, Transfer};

/// The curve between a channel's value and light.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupTransfer {
    /// Linear for half floats, and otherwise sRGB's.
    Auto = 0,
    /// The curve of sRGB and Display P3.
    Srgb = 1,
    /// Values are proportional to light.
    Linear = 2,
    /// SMPTE ST 2084, as in HDR10. A value of 1 is 10,000 nits.
    Pq = 3,
}
choices!(TouchupTransfer => Transfer { Auto, Srgb, Linear, Pq });

/// The colours of full red, green and blue. White is D65 in all.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPrimaries {
    /// Those of sRGB and BT.709.
    Srgb = 0,
    /// Those of Display P3.
    DisplayP3 = 1,
    /// Those of BT.2020 and BT.2100.
    Bt2020 = 2,
}
choices!(TouchupPrimaries => Primaries { Srgb, DisplayP3, Bt2020 });

/// The values that are mixed where draws overlap, along gradients, and between an image's pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupBlendSpace {
    /// Those on sRGB's curve, as in browsers.
    Srgb = 0,
    /// Linear light.
    Linear = 1,
}
choices!(TouchupBlendSpace => BlendSpace { Srgb, Linear });

/// What the values of a target or an image mean. Zeros give sRGB, or for half floats its linear form.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupColorSpace {
    /// A TouchupTransfer.
    pub transfer: u32,
    /// A TouchupPrimaries.
    pub primaries: u32,
    /// The brightness of a scene's white, up to 10,000. Outside PQ, a value of 1 is 80 nits. 0 stands
    /// for 203 with PQ, and otherwise for 80.
    pub white_nits: u32,
}

impl TouchupColorSpace {
    pub(crate) fn decode(self, name: &str) -> Outcome<ColorSpace> {
        if self == Self::default() {
            return Ok(ColorSpace::default());
        }
        let space = ColorSpace {
            transfer: TouchupTransfer::decode(self.transfer, &format!("{name}.transfer"))?,
            primaries: TouchupPrimaries::decode(self.primaries, &format!("{name}.primaries"))?,
            white_nits: self.white_nits,
        };
        Ok(space.check().map(|()| space)?)
    }
}

impl From<ColorSpace> for TouchupColorSpace {
    fn from(ColorSpace { transfer, primaries, white_nits }: ColorSpace) -> Self {
        Self {
            transfer: TouchupTransfer::encode(transfer),
            primaries: TouchupPrimaries::encode(primaries),
            white_nits,
        }
    }
}

/// Gives the colour that has these components in a colour space. They are relative to white, so
/// `white_nits` matters only to PQ.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_color_convert(
    components: TouchupColor,
    space: TouchupColorSpace,
    out_color: *mut TouchupColor,
) -> TouchupStatus {
    guard(|| {
        let TouchupColor { r, g, b, a } = components;
        if ![r, g, b].iter().all(|part| part.is_finite()) {
            refuse!(InvalidArgument, "components is ({r}, {g}, {b}, {a}); each must be finite");
        }
        let color = Color::from_space([r, g, b], a, space.decode("space")?);
        color.check("components in sRGB")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_color, "out_color") }?.write(color.into())
    })
}
