//! Shrinks an image by averaging: each small pixel is the mean of the area that it stands for.

use super::Texels;
use crate::geometry::Rect;

/// The source pixels under one reduced pixel, with weights that sum to the source's length.
fn overlaps(index: i32, reduced: u32, source: u32) -> impl Iterator<Item = (usize, u64)> {
    let (reduced, source) = (u64::from(reduced), u64::from(source));
    let (start, end) = (index as u64 * source, (index as u64 + 1) * source);
    (start / reduced..end.div_ceil(reduced))
        .map(move |at| (at as usize, end.min((at + 1) * reduced) - start.max(at * reduced)))
}

/// Computes a rectangle of the reduced image again.
pub(super) fn refresh(reduced: &mut Texels, source: &Texels, rect: Rect) {
    let columns = |x| overlaps(x, reduced.width, source.width).map(|(column, _)| column);
    let (first, last) = (columns(rect.x0).next().unwrap_or(0), columns(rect.x1 - 1).last().unwrap_or(0));
    let (mut sums, whole) =
        (vec![0u32; 4 * (last + 1 - first)], u64::from(source.width) * u64::from(source.height));
    for y in rect.y0..rect.y1 {
        sums.fill(0);
        for (row, weight) in overlaps(y, reduced.height, source.height) {
            let bytes: &[u8] =
                bytemuck::cast_slice(&source.pixels[row * source.width as usize..][first..=last]);
            sums.iter_mut().zip(bytes).for_each(|(sum, &byte)| *sum += weight as u32 * u32::from(byte));
        }
        for x in rect.x0..rect.x1 {
            let mut total = [whole / 2; 4];
            for (column, weight) in overlaps(x, reduced.width, source.width) {
                let sums = &sums[4 * (column - first)..];
                total.iter_mut().zip(sums).for_each(|(total, &sum)| *total += weight * u64::from(sum));
            }
            let mean = total.map(|total| (total / whole) as u8);
            reduced.pixels[y as usize * reduced.width as usize + x as usize] = u32::from_ne_bytes(mean);
        }
    }
    reduced.moment = source.moment;
}
