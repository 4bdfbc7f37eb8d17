//! Values of a fixed size, little-endian and without padding. Recording checks their ranges.

use kurbo::{Affine, Point};

use super::records::Input;
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::color_space::Primaries;
use crate::base::error::{Result, error};
use crate::filter::{Channel, EdgeMode, FilterInput, Turbulence};
use crate::geometry::{Bounds, Cap, FillRule, Join, Verb};
use crate::image::{Extend, Sampling};
use crate::scene::{Instance, MaskMode, Stop, Tiling, Vertex};
use crate::text::Glyph;
use crate::text::font::settings::{Bolding, FontSetting};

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

macro_rules! tuples {
    ($(($($kind:ident $index:tt),*))*) => {$(
        impl<$($kind: Value),*> Value for ($($kind),*) {
            const SIZE: usize = 0 $(+ $kind::SIZE)*;

            fn read(input: &mut Input) -> Result<Self> {
                Ok(($(input.get::<$kind>()?),*))
            }

            fn write(self, out: &mut Vec<u8>) {
                $(self.$index.write(out);)*
            }
        }
    )*};
}

numbers!(u8, i16, i32, u32, u64, f32, f64);

tuples!((A 0, B 1) (A 0, B 1, C 2));

enums! {
    Verb "verb" { Move = 0, Line = 1, Quad = 2, Cubic = 3, Close = 4 }
    FillRule "fill rule" { NonZero = 0, EvenOdd = 1 }
    Cap "cap" { Butt = 0, Round = 1, Square = 2 }
    Join "join" { Miter = 0, Round = 1, Bevel = 2, MiterClip = 3 }
    Extend "extend mode" { Pad = 0, Repeat = 1, Reflect = 2, None = 3 }
    Sampling "sampling" { Nearest = 0, Bilinear = 1, Bicubic = 2, Mitchell = 3, PlainBilinear = 4 }
    Channel "channel" { Red = 0, Green = 1, Blue = 2, Alpha = 3 }
    EdgeMode "edge mode" { Duplicate = 0, Wrap = 1, None = 2 }
    Primaries "primaries" { Srgb = 0, DisplayP3 = 1, Bt2020 = 2 }
    MaskMode "mask mode" { Alpha = 0, Luminance = 1 }
    BlendMode "blend mode" {
        Normal = 0, Multiply = 1, Screen = 2, Overlay = 3, Darken = 4, Lighten = 5, ColorDodge = 6,
        ColorBurn = 7, HardLight = 8, SoftLight = 9, Difference = 10, Exclusion = 11, Hue = 12,
        Saturation = 13, Color = 14, Luminosity = 15, Clear = 16, Copy = 17, Destination = 18,
        DestinationOver = 19, SourceIn = 20, DestinationIn = 21, SourceOut = 22, DestinationOut = 23,
        SourceAtop = 24, DestinationAtop = 25, Xor = 26, Plus = 27, DisjointOver = 28
    }
}

structs! {
    Bolding { growth: [f64; 2], join: Join, miter_limit: f64 }
    Turbulence { frequency: [f64; 2], octaves: u32, seed: i32, is_fractal: bool, stitches: bool }
    Point { x: f64, y: f64 }
    Color { r: f32, g: f32, b: f32, a: f32 }
    Glyph { id: u32, x: f64, y: f64 }
    Instance { transform: Affine, color: Color }
    Bounds { x0: f64, y0: f64, x1: f64, y1: f64 }
    Stop { offset: f32, color: Color }
    Tiling { extend: [Extend; 2], sampling: Sampling }
    Vertex { position: Point, color: Color, uv: Point }
}

impl<T: Value, const N: usize> Value for [T; N] {
    const SIZE: usize = N * T::SIZE;

    fn read(input: &mut Input) -> Result<Self> {
        let mut values = [input.get()?; N];
        for value in &mut values[1..] {
            *value = input.get()?;
        }
        Ok(values)
    }

    fn write(self, out: &mut Vec<u8>) {
        for value in self {
            value.write(out);
        }
    }
}

impl Value for bool {
    const SIZE: usize = 1;

    fn read(input: &mut Input) -> Result<Self> {
        match input.get::<u8>()? {
            value @ 0..=1 => Ok(value == 1),
            other => Err(error!(InvalidData, "a flag is {other}, not 0 or 1")),
        }
    }

    fn write(self, out: &mut Vec<u8>) {
        out.push(self.into());
    }
}

impl Value for FilterInput {
    const SIZE: usize = u32::SIZE;

    fn read(input: &mut Input) -> Result<Self> {
        Ok(match input.get::<u32>()? {
            0 => Self::Source,
            1 => Self::SourceAlpha,
            later => Self::Node(later - 2),
        })
    }

    fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Source => 0u32.write(out),
            Self::SourceAlpha => 1u32.write(out),
            Self::Node(index) => (index + 2).write(out),
        }
    }
}

impl Value for Affine {
    const SIZE: usize = 6 * f64::SIZE;

    fn read(input: &mut Input) -> Result<Self> {
        Ok(Self::new([input.get()?, input.get()?, input.get()?, input.get()?, input.get()?, input.get()?]))
    }

    fn write(self, out: &mut Vec<u8>) {
        for coefficient in self.as_coeffs() {
            coefficient.write(out);
        }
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
