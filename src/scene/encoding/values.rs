//! Values of a fixed size, little-endian and without padding. Recording checks their ranges.

use kurbo::{Affine, Point};

use super::records::Input;
use crate::color::Color;
use crate::error::{Result, error};
use crate::font_settings::FontSetting;
use crate::geometry::{Cap, FillRule, Join, Verb};
use crate::scene::{Glyph, Instance};

pub(super) trait Value: Copy {
    /// The bytes that it takes.
    const SIZE: usize;
    fn read(input: &mut Input) -> Result<Self>;
    fn write(self, out: &mut Vec<u8>);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            const SIZE: usize = size_of::<Self>();

            fn read(input: &mut Input) -> Result<Self> {
                Ok(Self::from_le_bytes(bytemuck::pod_read_unaligned(input.bytes(Self::SIZE)?)))
            }

            fn write(self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

/// Enums take a byte. The numbers are the format's, whatever order the variants are declared in.
macro_rules! enums {
    ($($name:ident $what:literal { $($variant:ident = $number:literal),* })*) => {$(
        impl Value for $name {
            const SIZE: usize = 1;

            fn read(input: &mut Input) -> Result<Self> {
                match input.get::<u8>()? {
                    $($number => Ok(Self::$variant),)*
                    other => Err(error!(InvalidData, "unknown {} {other}", $what)),
                }
            }

            fn write(self, out: &mut Vec<u8>) {
                out.push(match self { $(Self::$variant => $number),* });
            }
        }
    )*};
}

macro_rules! structs {
    ($($name:ident { $($field:ident: $kind:ty),* })*) => {$(
        impl Value for $name {
            const SIZE: usize = 0 $(+ <$kind>::SIZE)*;

            fn read(input: &mut Input) -> Result<Self> {
                Ok(Self { $($field: input.get()?),* })
            }

            fn write(self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }
        }
    )*};
}

numbers!(u8, u32, u64, f32, f64);

enums! {
    Verb "verb" { Move = 0, Line = 1, Quad = 2, Cubic = 3, Close = 4 }
    FillRule "fill rule" { NonZero = 0, EvenOdd = 1 }
    Cap "cap" { Butt = 0, Round = 1, Square = 2 }
    Join "join" { Miter = 0, Round = 1, Bevel = 2, MiterClip = 3 }
}

structs! {
    Point { x: f64, y: f64 }
    Color { r: f32, g: f32, b: f32, a: f32 }
    Glyph { id: u32, x: f64, y: f64 }
    Instance { transform: Affine, color: Color }
}

impl Value for Affine {
    const SIZE: usize = 6 * f64::SIZE;

    fn read(input: &mut Input) -> Result<Self> {
        Ok(Self::new([input.get()?, input.get()?, input.get()?, input.get()?, input.get()?, input.get()?]))
    }

    fn write(self, out: &mut Vec<u8>) {
        self.as_coeffs().into_iter().for_each(|coefficient| coefficient.write(out));
    }
}

impl Value for FontSetting {
    const SIZE: usize = u32::SIZE + f32::SIZE;

    fn read(input: &mut Input) -> Result<Self> {
        Ok(Self { tag: input.get::<u32>()?.to_le_bytes(), value: input.get()? })
    }

    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.tag);
        self.value.write(out);
    }
}
