//! The two steps of a blur, a strip at a time, with the arithmetic of `shaders/filter.wgsl`.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::blend::{Colors, load, store};
use super::pieces::counting;
use super::raster::STRIP;
use super::sums::{Sums, doubled};
use super::texels::Texels;
use crate::base::wide::{self, Wide};
use crate::filter::{Operation, WEIGHT_BITS};

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Lines {
    pub first: Vec<Wide>,
    second: Vec<Wide>,
    /// Where each tap's pixels start.
    starts: Vec<usize>,
}

/// One row of an operation's output.
pub(super) struct Row<'a> {
    pub operation: &'a Operation,
    pub texels: Texels<'a>,
    pub y: i32,
    pub pixels: &'a mut [Wide],
}

impl Row<'_> {
    #[inline(always)]
    pub fn convolve<S: Simd>(self, simd: S, table: &[u32], lines: &mut Lines) {
        let Operation { input, output, arguments: [axis, radius, stride], .. } = *self.operation;
        let (x, weights) = (output.rect.x0, &table[..=2 * radius as usize]);
        let (width, Lines { first: line, second: phases, starts }) =
            (self.pixels.len().next_multiple_of(STRIP), lines);
        starts.clear();
        if axis == 1 {
            let top = self.y * stride - radius;
            let rows = top.max(input.rect.y0)..(top + weights.len() as i32).min(input.rect.y1);
            if rows.is_empty() {
                return self.pixels.fill(wide::CLEAR);
            }
            let (weights, count) = (&weights[(rows.start - top) as usize..], rows.len());
            if input.rect.x0 <= x && output.rect.x1 <= input.rect.x1 && self.pixels.len() >= STRIP {
                starts.extend((0..count).map(|row| row * input.stride as usize));
                return weigh(
                    simd,
                    self.texels.wide_from(input, x, rows.start),
                    starts,
                    weights,
                    self.pixels,
                );
            }
            line.resize(count * width, wide::CLEAR);
            rows.zip(line.chunks_mut(width)).for_each(|(y, row)| self.texels.read(input, x, y, row));
            starts.extend((0..count).map(|row| row * width));
            return weigh(simd, line, starts, weights, self.pixels);
        }
        // The line is dealt out into `stride` phases, in each of which a tap's pixels are neighbours.
        let (step, length) = (stride as usize, width + weights.len() / stride as usize + 1);
        line.resize(step * length, wide::CLEAR);
        self.texels.read(input, x * stride - radius, self.y, line);
        starts.extend((0..weights.len()).map(|tap| tap % step * length + tap / step));
        if step == 1 {
            return weigh(simd, line, starts, weights, self.pixels);
        }
        phases.resize(line.len(), wide::CLEAR);
        for (phase, pixels) in phases.chunks_mut(length).enumerate() {
            pixels.iter_mut().zip(line.chunks_exact(step)).for_each(|(pixel, run)| *pixel = run[phase]);
        }
        weigh(simd, phases, starts, weights, self.pixels);
    }

    #[inline(always)]
    pub fn enlarge<S: Simd>(self, simd: S, lines: &mut Lines) {
        let Operation { input, output, arguments: [across, down, _], .. } = *self.operation;
        let (x, y, Lines { first: columns, second: spread, .. }) = (output.rect.x0, self.y, lines);
        let count = (((self.pixels.len() + STRIP) >> across) + 3).next_multiple_of(STRIP);
        for (line, y) in [(&mut *columns, y >> down), (&mut *spread, (y >> down) + 1)] {
            line.resize(count, wide::CLEAR);
            self.texels.read(input, x >> across, y, line);
        }
        let part = i32x16::splat(simd, (y & ((1 << down) - 1)) << (16 - down));
        for (upper, lower) in columns.as_chunks_mut().0.iter_mut().zip(spread.as_chunks().0) {
            store(between(load(simd, upper), load(simd, lower), part), upper);
        }
        // With each column repeated, every pixel finds its two at fixed distances.
        let (step, mask) = (1 << across, (1 << across) - 1);
        spread.resize(count * step, wide::CLEAR);
        spread.chunks_exact_mut(step).zip(columns.iter()).for_each(|(run, &column)| run.fill(column));
        for at in strip_starts(self.pixels.len()) {
            let (first, parts) = (at + (x & mask) as usize, (counting(simd) + x + at as i32) & mask);
            let (before, after) = (strip_at(simd, spread, first), strip_at(simd, spread, first + step));
            put(between(before, after, doubled(parts << (16 - across) as u32)), &mut self.pixels[at..]);
        }
    }
}

/// Sums the pixels from each start on, by its weight.
#[inline(always)]
fn weigh<S: Simd>(simd: S, pixels: &[Wide], starts: &[usize], weights: &[u32], row: &mut [Wide]) {
    const { assert!(WEIGHT_BITS == 16) };
    for at in strip_starts(row.len()) {
        let mut sums = Sums::all(simd, 1 << (WEIGHT_BITS - 1));
        for (&start, &weight) in starts.iter().zip(weights) {
            sums = sums + Sums::of(strip_at(simd, pixels, start + at)) * i32x16::splat(simd, weight as i32);
        }
        put(sums.high_halves(), &mut row[at..]);
    }
}

/// `parts` are in 65,536ths of the way.
#[inline(always)]
fn between<S: Simd>(start: Colors<S>, end: Colors<S>, parts: i32x16<S>) -> Colors<S> {
    (Sums::of(start).raised() + (Sums::of(end) - Sums::of(start)) * parts).high_halves()
}

/// The last strip overlaps the one before, so that only a row shorter than one strip reads past its end.
#[inline(always)]
fn strip_starts(length: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(STRIP)).map(move |strip| (strip * STRIP).min(length.saturating_sub(STRIP)))
}

#[inline(always)]
fn strip_at<S: Simd>(simd: S, pixels: &[Wide], at: usize) -> Colors<S> {
    Colors::from_slice(simd, pixels[at..at + STRIP].as_flattened())
}

/// As much of a strip as fits.
#[inline(always)]
fn put<S: Simd>(colors: Colors<S>, pixels: &mut [Wide]) {
    if let Some(strip) = pixels.first_chunk_mut() {
        return store(colors, strip);
    }
    let mut strip = [wide::CLEAR; STRIP];
    store(colors, &mut strip);
    pixels.copy_from_slice(&strip[..pixels.len()]);
}
