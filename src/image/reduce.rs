//! Shrinks an image by averaging: each small pixel is the mean of the area that it stands for.

use super::Texels;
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
    let columns = |x| overlaps(x, reduced.width, source.width).map(|(column, _)| column);
    let (first, last) = (columns(rect.x0).next().unwrap_or(0), columns(rect.x1 - 1).last().unwrap_or(0));
    let (mut sums, whole) =
        (vec![0u32; 4 * (last + 1 - first)], u64::from(source.width) * u64::from(source.height));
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
        for x in rect.x0..rect.x1 {
            let mut total = [whole / 2; 4];
            for (column, weight) in overlaps(x, reduced.width, source.width) {
                let sums = &sums[4 * (column - first)..];
                total.iter_mut().zip(sums).for_each(|(total, &sum)| *total += weight * u64::from(sum));
            }
            let index = y as usize * reduced.width as usize + x as usize;
            reduced.wide_pixels_mut()[index] = total.map(|total| (total / whole) as u16);
        }
    }
    reduced.moment = source.moment;
}
