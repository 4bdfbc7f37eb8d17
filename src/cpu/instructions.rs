//! Products of 16-bit channels, which are most of compositing.
//!
//! On x86 a rounded product takes six instructions. Given intrinsics, the compiler widens some of them to 32 bits,
//! which runs three times as long, so they are written in assembly here.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::blend::Colors;

/// [`wide::product`](crate::base::wide::product) of each pair of channels.
#[inline(always)]
pub(super) fn scaled<S: Simd>(colors: Colors<S>, by: Colors<S>) -> Colors<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(products) = x86::products(colors.simd.level(), colors.to_array(), by.to_array()) {
        return Colors::simd_from(colors.simd, products);
    }
    let (first, second) = colors.simd.widening_mul_u16x32(colors, by);
    rounded(first).unzip_high(rounded(second))
}

/// Rounds 32-bit products, leaving each 16-bit result in the high half of its lane.
#[inline(always)]
fn rounded<S: Simd>(whole: u32x16<S>) -> Colors<S> {
    (whole + (whole >> 16) + 0x8001).bitcast()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::asm;
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use fearless_simd::Level;

    type Channels = [u16; 32];

    /// `None` without AVX2.
    #[inline(always)]
    pub fn products(level: Level, a: Channels, b: Channels) -> Option<Channels> {
        if level.as_avx512().is_some() {
            // SAFETY: the level proves the instructions, and any bits are both a vector and an array.
            return Some(unsafe {
                transmute::<__m512i, Channels>(all(
                    transmute::<Channels, __m512i>(a),
                    transmute::<Channels, __m512i>(b),
                ))
            });
        }
        level.as_avx2()?;
        let [a, b]: [[__m256i; 2]; 2] = bytemuck::cast([a, b]);
        // SAFETY: the level proves the instructions.
        Some(bytemuck::cast(unsafe { [half(a[0], b[0]), half(a[1], b[1])] }))
    }

    /// Rounding needs the sum of a product's two halves, which can overflow 16 bits. Their mean keeps the carry, and
    /// the mean's top two bits say how much to add to the high half.
    macro_rules! product {
        ($register:ident, $vector:ty, $a:expr, $b:expr, $zero:expr) => {{
            let result;
            // Without a type, the compiler names no register of the right width.
            let _low: $vector;
            // SAFETY: it only computes in registers.
            unsafe {
                asm!(
                    "vpmulhuw {high}, {a}, {b}",
                    "vpmullw {low}, {a}, {b}",
                    "vpavgw {low}, {low}, {high}",
                    "vpsrlw {low}, {low}, 14",
                    "vpavgw {low}, {low}, {zero}",
                    "vpaddw {high}, {high}, {low}",
                    high = out($register) result,
                    low = out($register) _low,
                    a = in($register) $a,
                    b = in($register) $b,
                    zero = in($register) $zero,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            result
        }};
    }

    #[inline]
    #[target_feature(enable = "avx512bw")]
    fn all(a: __m512i, b: __m512i) -> __m512i {
        product!(zmm_reg, __m512i, a, b, _mm512_setzero_si512())
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn half(a: __m256i, b: __m256i) -> __m256i {
        product!(ymm_reg, __m256i, a, b, _mm256_setzero_si256())
    }
}
