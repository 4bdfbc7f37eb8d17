//! Colour spaces in double precision, from their standards, and pixels of every format as numbers.

use touchup::*;

pub const TRANSFERS: [Transfer; 3] = [Transfer::Srgb, Transfer::Linear, Transfer::Pq];
pub const PRIMARIES: [Primaries; 3] = [Primaries::Srgb, Primaries::DisplayP3, Primaries::Bt2020];
pub const FORMATS: [PixelFormat; 6] = [
    PixelFormat::Rgba8,
    PixelFormat::Bgra8,
    PixelFormat::Rgb10A2,
    PixelFormat::Bgr10A2,
    PixelFormat::Rgba16,
    PixelFormat::Rgba16Float,
];

/// IEC 61966-2-1, mirrored below 0 as in CSS Color 4.
pub fn srgb_to_light(value: f64) -> f64 {
    let size = value.abs();
    if size <= 0.04045 { size / 12.92 } else { ((size + 0.055) / 1.055).powf(2.4) }.copysign(value)
}

pub fn light_to_srgb(light: f64) -> f64 {
    let size = light.abs();
    if size <= 0.003_130_8 { 12.92 * size } else { 1.055 * size.powf(1.0 / 2.4) - 0.055 }.copysign(light)
}

/// SMPTE ST 2084.
pub fn nits_to_pq(nits: f64) -> f64 {
    let power = (nits / 10_000.0).clamp(0.0, 1.0).powf(2610.0 / 16_384.0);
    ((3424.0 + 2413.0 * 32.0 * power) / (4096.0 + 2392.0 * 32.0 * power)).powf(2523.0 / 32.0)
}

/// Light in sRGB's primaries, in others. The matrices are those of ITU-R BT.2087 and SMPTE RP 177's method.
pub fn in_primaries(light: [f64; 3], primaries: Primaries) -> [f64; 3] {
    let rows = match primaries {
        Primaries::DisplayP3 => {
            [[0.822_462, 0.177_538, 0.0], [0.033_194, 0.966_806, 0.0], [0.017_083, 0.072_397, 0.910_520]]
        }
        Primaries::Bt2020 => [
            [0.627_404, 0.329_283, 0.043_313],
            [0.069_097, 0.919_540, 0.011_362],
            [0.016_391, 0.088_013, 0.895_595],
        ],
        _ => return light,
    };
    rows.map(|row| (0..3).map(|at| row[at] * light[at]).sum())
}

/// The values of light in sRGB's primaries, on which white is 1, before a format clips them.
pub fn encoded(light: [f64; 3], space: ColorSpace) -> [f64; 3] {
    let usual = if space.transfer == Transfer::Pq { 203 } else { 80 };
    let white = f64::from(if space.white_nits == 0 { usual } else { space.white_nits });
    in_primaries(light, space.primaries).map(|light| match space.transfer {
        Transfer::Pq => nits_to_pq(light * white),
        Transfer::Linear => light * white / 80.0,
        _ => light_to_srgb(light * white / 80.0),
    })
}

pub fn light_of(color: Color) -> [f64; 3] {
    [color.r, color.g, color.b].map(|value| srgb_to_light(value.into()))
}

/// IEEE 754's binary16, for finite values.
fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
    let size =
        if exponent == 0 { fraction * 2f64.powi(-14) } else { (1.0 + fraction) * 2f64.powi(exponent - 15) };
    if bits >> 15 == 0 { size } else { -size }
}

fn to_half(value: f64) -> u16 {
    let all: Vec<u16> = (0..0x7c00).collect();
    all.partition_point(|&bits| from_half(bits) < value.abs()) as u16 | u16::from(value < 0.0) << 15
}

/// For a format of integers: the greatest code of a colour and of alpha, and where each channel starts.
fn fields(format: PixelFormat) -> ([u64; 4], [u32; 4]) {
    match format {
        PixelFormat::Rgba8 => ([255; 4], [0, 8, 16, 24]),
        PixelFormat::Bgra8 => ([255; 4], [16, 8, 0, 24]),
        PixelFormat::Rgb10A2 => ([1023, 1023, 1023, 3], [0, 10, 20, 30]),
        PixelFormat::Bgr10A2 => ([1023, 1023, 1023, 3], [20, 10, 0, 30]),
        _ => ([65_535; 4], [0, 16, 32, 48]),
    }
}

pub fn packed(values: [f64; 4], format: PixelFormat) -> Vec<u8> {
    let (most, starts) = fields(format);
    let code = |at: usize| match format {
        PixelFormat::Rgba16Float => to_half(values[at]).into(),
        _ => (values[at].clamp(0.0, 1.0) * most[at] as f64).round() as u64,
    };
    (0..4).map(|at| code(at) << starts[at]).sum::<u64>().to_le_bytes()[..format.pixel_bytes()].to_vec()
}

pub fn unpacked(pixel: &[u8], format: PixelFormat) -> [f64; 4] {
    let (most, starts) = fields(format);
    let word = pixel.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    std::array::from_fn(|at| match (word >> starts[at] & most[at], format) {
        (code, PixelFormat::Rgba16Float) => from_half(code as u16),
        (code, _) => code as f64 / most[at] as f64,
    })
}
