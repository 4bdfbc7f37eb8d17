//! Shrinks an image by averaging: each small pixel is the mean of the area that it stands for.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};

use super::Texels;
use crate::base::limits::MAX_IMAGE_SIZE;
use crate::base::wide;
use crate::geometry::Rect;

/// The source pixels under one reduced pixel, with weights that sum to the source's length.
fn overlaps(index: i32, reduced: u32, source: u32) -> impl Iterator<Item = (usize, u64)> {
    let (reduced, source) = (u64::from(reduced), u64::from(source));
    let (start, end) = (index as u64 * source, (index as u64 + 1) * source);
    (start / reduced..end.div_ceil(reduced))
        .map(move |at| (at as usize, end.min((at + 1) * reduced) - start.max(at * reduced)))
}

/// Computes a rectangle of the reduced image again. That is wide, so that a mean keeps its fraction.
pub(super) fn refresh(reduced: &mut Texels, source: &Texels, rect: Rect) {
    dispatch!(Level::new(), simd => average(simd, reduced, source, rect));
    reduced.moment = source.moment;
}

#[inline(always)]
fn average<S: Simd>(simd: S, reduced: &mut Texels, source: &Texels, rect: Rect) {
    // Every row has the same taps: a column, its weight, and whether it is a reduced pixel's last.
    let mut taps = Vec::new();
    for x in rect.x0..rect.x1 {
        taps.extend(
            overlaps(x, reduced.width, source.width).map(|(column, weight)| (column, weight as f64, false)),
        );
        taps.last_mut().expect("a reduced pixel stands for some").2 = true;
    }
    let (Some(&(first, ..)), Some(&(last, ..))) = (taps.first(), taps.last()) else { return };
    // A column's sum must fit a signed word.
    const { assert!(MAX_IMAGE_SIZE <= 1 << 15) };
    let mut sums = vec![0u32; 4 * (last + 1 - first)];
    // Totals are whole numbers below 2 to the 47th. With a half added, doubles divide them exactly.
    let whole = u64::from(source.width) * u64::from(source.height);
    let (start, inverse) = (f64x4::splat(simd, (whole / 2) as f64 + 0.5), 1.0 / whole as f64);
    for y in rect.y0..rect.y1 {
        sums.fill(0);
        for (row, weight) in overlaps(y, reduced.height, source.height) {
            let start = 4 * (row * source.width as usize + first);
            if source.is_wide {
                let channels: &[u16] = &bytemuck::cast_slice(&source.words)[start..];
                sums.iter_mut()
                    .zip(channels)
                    .for_each(|(sum, &channel)| *sum += weight as u32 * u32::from(channel));
            } else {
                let bytes: &[u8] = &bytemuck::cast_slice(&source.words)[start..];
                let weight = weight as u32 * u32::from(wide::widened(1));
                sums.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += weight * u32::from(byte));
            }
        }
        let index = y as usize * reduced.width as usize + rect.x0 as usize;
        let (mut pixels, mut total) = (reduced.wide_pixels_mut()[index..].iter_mut(), start);
        for &(column, weight, is_last) in &taps {
            let [r, g, b, a]: [i32; 4] = bytemuck::cast(sums.as_chunks::<4>().0[column - first]);
            total += f64x4::simd_from(simd, [r.into(), g.into(), b.into(), a.into()]) * weight;
            if is_last && let Some(pixel) = pixels.next() {
                // This leaves a whole number in the lowest bits.
                let means = (total * inverse).floor() + (1u64 << 52) as f64;
                (*pixel, total) = (means.to_array().map(|mean| mean.to_bits() as u16), start);
            }
        }
    }
}
