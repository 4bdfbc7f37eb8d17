//! Shrinks an image by averaging: each small pixel is the mean of the area that it stands for.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, u8x64, u16x32, u64x8};

use super::Texels;
use super::plane::Plane;
use crate::base::exact::Exact;
use crate::base::half::{self, Floats};
use crate::base::limits::MAX_IMAGE_SIZE;
use crate::base::pixels::PixelFormat;
use crate::base::wide::{self, Wide};
use crate::geometry::Rect;

/// The sum of this many bytes fits 16 bits.
const MAX_BLOCK: i32 = 256;

/// Recomputes a rectangle of the reduced image, which has 16 bits a channel so that a mean keeps its fraction.
pub(super) fn refresh(reduced: &mut Texels, (source, part): (&Texels, Rect), rect: Rect) {
    refresh_with(Level::new(), reduced, &source.plane().part(part), rect);
    reduced.moment = source.moment;
    reduced.has_no_alpha = source.is_opaque();
}

pub(super) fn refresh_with(level: Level, reduced: &mut Texels, source: &Plane, rect: Rect) {
    let block = [source.size.x1 / reduced.size.x1, source.size.y1 / reduced.size.y1];
    let is_even = Rect::new(0, 0, block[0] * reduced.size.x1, block[1] * reduced.size.y1) == source.size;
    let count = block[0] * block[1];
    if rect.is_empty() {
    } else if reduced.space.is_float {
        dispatch!(level, simd => average_floats(simd, reduced, source, rect));
    } else if is_even && count.count_ones() == 1 && count <= MAX_BLOCK && source.layout.fits_bytes() {
        dispatch!(level, simd => average_blocks(simd, reduced, source, rect, block));
    } else {
        dispatch!(level, simd => average(simd, reduced, source, rect));
    }
}

/// The source pixels under one reduced pixel, with weights that sum to the source's length.
fn overlaps(index: i32, reduced: u32, source: u32) -> impl Iterator<Item = (usize, u64)> {
    let (reduced, source) = (u64::from(reduced), u64::from(source));
    let (start, end) = (index as u64 * source, (index as u64 + 1) * source);
    (start / reduced..end.div_ceil(reduced))
        .map(move |at| (at as usize, end.min((at + 1) * reduced) - start.max(at * reduced)))
}

#[inline(always)]
fn average<S: Simd>(simd: S, reduced: &mut Texels, source: &Plane, rect: Rect) {
    // Every row has the same taps: a column, its weight, and whether it is a reduced pixel's last.
    let mut taps = Vec::new();
    for x in rect.x0..rect.x1 {
        let columns = overlaps(x, reduced.size.width(), source.size.width());
        taps.extend(columns.map(|(column, weight)| (column, weight as f64, false)));
        taps.last_mut().expect("a reduced pixel stands for some").2 = true;
    }
    let (Some(&(first, ..)), Some(&(last, ..))) = (taps.first(), taps.last()) else { return };
    // A column's sum must fit a signed word.
    const { assert!(MAX_IMAGE_SIZE <= 1 << 15) };
    let mut sums = vec![0u32; 4 * (last + 1 - first)];
    let mut line = vec![wide::CLEAR; last + 1 - first];
    // Totals are whole numbers below 2 to the 47th. With a half added, doubles divide them exactly.
    let whole = source.size.area();
    let start = f64x4::splat(simd, (whole / 2) as f64 + 0.5);
    let inverse = 1.0 / whole as f64;
    for y in rect.y0..rect.y1 {
        sums.fill(0);
        for (row, weight) in overlaps(y, reduced.size.height(), source.size.height()) {
            source.read_wide(simd, [first as i32, row as i32], &mut line);
            for (sum, &channel) in sums.iter_mut().zip(line.as_flattened()) {
                *sum += weight as u32 * u32::from(channel);
            }
        }
        let mut pixels = row_of(reduced, rect, y).iter_mut();
        let mut total = start;
        for &(column, weight, is_last) in &taps {
            let [r, g, b, a]: [i32; 4] = bytemuck::cast(sums.as_chunks::<4>().0[column - first]);
            total += f64x4::simd_from(simd, [r.into(), g.into(), b.into(), a.into()]) * weight;
            if is_last && let Some(pixel) = pixels.next() {
                // Adding 2 to the 52nd moves the whole number into the lowest bits of the double.
                let means = (total * inverse).floor() + (1u64 << 52) as f64;
                *pixel = means.to_array().map(|mean| mean.to_bits() as u16);
                total = start;
            }
        }
    }
}

/// [`average`] for the pixels of a float frame, in the order of `shaders/fetch.wgsl`.
#[inline(always)]
fn average_floats<S: Simd>(simd: S, reduced: &mut Texels, source: &Plane, rect: Rect) {
    let (size, whole) = (reduced.size, source.size);
    let columns = |x| overlaps(x, size.width(), whole.width());
    let first = columns(rect.x0).next().map_or(0, |(column, _)| column);
    let end = columns(rect.x1 - 1).last().map_or(0, |(column, _)| column + 1);
    let mut line = vec![wide::CLEAR; end - first];
    let mut totals = vec![[Exact::ZERO; 4]; rect.width() as usize];
    let added = |sum: Floats, term: Floats, weight: u64| from_fn(|at| sum[at] + term[at] * weight as f32);
    let share = (Exact(whole.x1 as f32) * whole.y1 as f32).inverse();
    for y in rect.y0..rect.y1 {
        totals.fill([Exact::ZERO; 4]);
        for (row, weight) in overlaps(y, size.height(), whole.height()) {
            source.read_wide(simd, [first as i32, row as i32], &mut line);
            for (total, x) in totals.iter_mut().zip(rect.x0..) {
                let sum = columns(x).fold([Exact::ZERO; 4], |sum, (column, weight)| {
                    added(sum, half::floats_of(line[column - first], true), weight)
                });
                *total = added(*total, sum, weight);
            }
        }
        for (pixel, total) in row_of(reduced, rect, y).iter_mut().zip(&totals) {
            let [r, g, b, a] = total.map(|sum| sum * share);
            // Rounding errors add up over a large area, and must not make an opaque image translucent.
            *pixel = half::pixel_of([r, g, b, if a.0 > 0.9995 { Exact::ONE } else { a }], true);
        }
    }
}

/// A quicker [`average`] for an 8-bit source in which each reduced pixel stands for a block of whole pixels, with sides
/// that are powers of two.
#[inline(always)]
fn average_blocks<S: Simd>(simd: S, reduced: &mut Texels, source: &Plane, rect: Rect, block: [i32; 2]) {
    let length = (rect.width() * block[0] as u32) as usize;
    let padded = length.next_multiple_of(16 * block[0] as usize);
    let (mut line, mut sums) = (vec![[0; 4]; padded], vec![[0u16; 32]; padded / 8]);
    let bits = (block[0] * block[1]).ilog2();
    for y in rect.y0..rect.y1 {
        for row in 0..block[1] {
            let at = [rect.x0 * block[0], y * block[1] + row];
            source.read_bytes(simd, at, PixelFormat::Rgba8, &mut line[..length]);
            let runs = line.as_flattened().as_chunks::<64>().0;
            for (run, [first, second]) in runs.iter().zip(sums.as_chunks_mut().0) {
                let (mut low, mut high) = u8x64::simd_from(simd, *run).widen();
                if row > 0 {
                    low += u16x32::simd_from(simd, *first);
                    high += u16x32::simd_from(simd, *second);
                }
                *first = low.into();
                *second = high.into();
            }
        }
        for halving in 1..=block[0].ilog2() {
            for at in 0..sums.len() >> halving {
                let first: u64x8<S> = u16x32::simd_from(simd, sums[2 * at]).bitcast();
                let (even, odd) =
                    first.deinterleave(u16x32::simd_from(simd, sums[2 * at + 1]).bitcast::<u64x8<S>>());
                sums[at] = (even + odd).bitcast::<u16x32<S>>().into();
            }
        }
        let channels = row_of(reduced, rect, y).as_flattened_mut();
        for (mean, &sum) in channels.iter_mut().zip(sums.as_flattened()) {
            // The sum times 257, which widens it to 16 bits, divided by the number of pixels in a block.
            *mean = (sum << (8 - bits)) + ((sum + (1 << bits >> 1)) >> bits);
        }
    }
}

fn row_of(reduced: &mut Texels, rect: Rect, y: i32) -> &mut [Wide] {
    let start = y as usize * reduced.size.width() as usize + rect.x0 as usize;
    &mut reduced.wide_pixels_mut()[start..][..rect.width() as usize]
}
