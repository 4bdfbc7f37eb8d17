//! Pixels as they are composited: premultiplied, with 16 bits a channel. `shaders/wide.wgsl` is the GPU's version.
//!
//! A byte is widened by multiplying it by 257, so narrowing gives the same byte back. A pixel is rounded to bytes
//! only once, when it is written.

/// Red, green, blue and alpha. What a colour has above its alpha is *light*, which is added to what lies under it. In a
/// float frame the colours are halves: see `half.rs`.
pub(crate) type Wide = [u16; 4];

/// The channel value that stands for 1.0.
pub(crate) const ONE: u16 = u16::MAX;

pub(crate) const CLEAR: Wide = [0; 4];

/// The product of two channels, rounded to the nearest value. It is exact if either is [`ONE`].
#[inline(always)]
pub(crate) fn product(a: u16, b: u16) -> u16 {
    let whole = u32::from(a) * u32::from(b);
    ((whole + (whole >> 16) + 0x8001) >> 16) as u16
}

#[inline(always)]
pub(crate) fn widened(byte: u8) -> u16 {
    u16::from(byte) * 257
}

/// The nearest byte.
#[inline(always)]
pub(crate) fn narrowed(channel: u16) -> u8 {
    ((u32::from(channel) + 128) / 257) as u8
}

#[inline(always)]
pub(crate) fn premultiplied([red, green, blue, alpha]: [u16; 4]) -> Wide {
    [product(red, alpha), product(green, alpha), product(blue, alpha), alpha]
}

/// The pixel with no colour above its alpha.
#[inline(always)]
pub(crate) fn without_light(pixel: Wide) -> Wide {
    pixel.map(|channel| channel.min(pixel[3]))
}

/// The nearest bytes with straight alpha, which hold no light. Where that alpha is 0, so is the colour.
#[inline(always)]
pub(crate) fn straight_bytes([red, green, blue, alpha]: Wide) -> [u8; 4] {
    if narrowed(alpha) == 0 {
        return [0; 4];
    }
    let divided = |channel: u16| {
        ((u32::from(channel.min(alpha)) * 255 + u32::from(alpha / 2)) / u32::from(alpha)) as u8
    };
    [divided(red), divided(green), divided(blue), narrowed(alpha)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_the_nearest_and_is_exact_with_one() {
        for a in 0..=ONE {
            assert_eq!(product(a, ONE), a);
            for b in [0, 1, 66, 257, 32_767, 32_768, 50_001, 65_534] {
                let exact = f64::from(a) * f64::from(b) / 65_535.0;
                assert!((f64::from(product(a, b)) - exact).abs() < 0.5001, "{a} x {b}");
            }
        }
    }

    #[test]
    fn straight_bytes_survive_being_premultiplied() {
        for alpha in 1..=255 {
            for value in 0..=255 {
                let bytes = [value, 255 - value, 0, alpha];
                assert_eq!(straight_bytes(premultiplied(bytes.map(widened))), bytes);
            }
        }
    }
}
