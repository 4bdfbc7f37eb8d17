//! The two steps of a blur, a strip at a time, with the arithmetic of `shaders/filter.wgsl`.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u64x8};

use super::blend::{Colors, load, store};
use super::floats::Floats;
use super::raster::STRIP;
use super::sums::Sums;
use super::texels::TexelBuffer;
use crate::base::wide::{self, Wide};
use crate::filter::{Operation, WEIGHT_BITS};

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Lines {
    pub first: Vec<Wide>,
    second: Vec<Wide>,
    /// For each tap of the kernel, the index of the first pixel that it reads.
    starts: Vec<usize>,
}

/// One row of an operation's output.
pub(super) struct Row<'a> {
    pub operation: &'a Operation,
    pub texels: TexelBuffer<'a>,
    pub y: i32,
    pub pixels: &'a mut [Wide],
    pub is_float: bool,
}

impl Row<'_> {
    /// Convolves along one axis. Either axis is reduced to a weighted sum of contiguous runs, one for each tap.
    #[inline(always)]
    pub fn convolve<S: Simd>(self, simd: S, table: &[u32], lines: &mut Lines) {
        let Operation { input, output, arguments: [axis, radius, stride], .. } = *self.operation;
        let x = output.rect.x0;
        let is_float = self.is_float;
        let weights = &table[..=2 * radius as usize];
        let width = self.pixels.len().next_multiple_of(STRIP);
        let Lines { first: line, second: phases, starts } = lines;
        starts.clear();
        if axis == 1 {
            let top = self.y * stride - radius;
            let rows = top.max(input.rect.y0)..(top + weights.len() as i32).min(input.rect.y1);
            if rows.is_empty() {
                return self.pixels.fill(wide::CLEAR);
            }
            let weights = &weights[(rows.start - top) as usize..];
            let count = rows.len();
            if input.rect.x0 <= x && output.rect.x1 <= input.rect.x1 && self.pixels.len() >= STRIP {
                starts.extend((0..count).map(|row| row * input.stride as usize));
                return weigh(
                    simd,
                    self.texels.wide_from(input, x, rows.start),
                    starts,
                    (weights, is_float),
                    self.pixels,
                );
            }
            line.resize(count * width, wide::CLEAR);
            for (y, row) in rows.zip(line.chunks_mut(width)) {
                self.texels.read(input, x, y, row);
            }
            starts.extend((0..count).map(|row| row * width));
            return weigh(simd, line, starts, (weights, is_float), self.pixels);
        }
        // The line is deinterleaved into `stride` phases, so that the pixels that one tap reads are contiguous.
        let step = stride as usize;
        let length = width + (weights.len() / stride as usize + 1).next_multiple_of(STRIP);

        line.resize(step * length, wide::CLEAR);
        self.texels.read(input, x * stride - radius, self.y, line);
        starts.extend((0..weights.len()).map(|tap| tap % step * length + tap / step));
        phases.resize(line.len(), wide::CLEAR);
        // Each iteration puts the even pixels before the odd ones, which moves one bit of a pixel's phase to the top of
        // its index.
        for _ in 0..step.ilog2() {
            let (even, odd) = phases.split_at_mut(line.len() / 2);
            let halves = even.as_chunks_mut().0.iter_mut().zip(odd.as_chunks_mut().0);
            for ([first, second], (even, odd)) in line.as_chunks().0.as_chunks().0.iter().zip(halves) {
                let first: u64x8<S> = load(simd, first).bitcast();
                let (evens, odds) = first.deinterleave(load(simd, second).bitcast::<u64x8<S>>());
                store(evens.bitcast(), even);
                store(odds.bitcast(), odd);
            }
            std::mem::swap(line, phases);
        }
        weigh(simd, line, starts, (weights, is_float), self.pixels);
    }

    /// Interpolates the blur's coarse grid back to pixels: first between two rows, and then between columns.
    #[inline(always)]
    pub fn enlarge<S: Simd>(self, simd: S, lines: &mut Lines) {
        let Operation { input, output, arguments: [across, down, _], .. } = *self.operation;
        let x = output.rect.x0;
        let y = self.y;
        let Lines { first: columns, second: spread, .. } = lines;
        let count = (((self.pixels.len() + STRIP) >> across) + 3).next_multiple_of(STRIP);
        for (line, y) in [(&mut *columns, y >> down), (&mut *spread, (y >> down) + 1)] {
            line.resize(count, wide::CLEAR);
            self.texels.read(input, x >> across, y, line);
        }
        let part = i32x16::splat(simd, (y & ((1 << down) - 1)) << (16 - down));
        for (upper, lower) in columns.as_chunks_mut().0.iter_mut().zip(spread.as_chunks().0) {
            store(between(load(simd, upper), load(simd, lower), part, self.is_float), upper);
        }
        // With each column repeated `step` times, the two columns that a pixel lies between are at fixed offsets from
        // it.
        let (step, mask) = (1 << across, (1 << across) - 1);
        spread.resize(count * step, wide::CLEAR);
        match step {
            2 => repeat_each::<2>(columns, spread),
            4 => repeat_each::<4>(columns, spread),
            _ => {
                for (run, &column) in spread.chunks_exact_mut(step).zip(columns.iter()) {
                    run.fill(column);
                }
            }
        }
        let columns_twice = i32x16::from_fn(simd, |lane| lane as i32 / 2);
        for at in strip_starts(self.pixels.len()) {
            let first = at + (x & mask) as usize;
            let parts = (columns_twice + (x + at as i32)) & mask;
            let (before, after) = (strip_at(simd, spread, first), strip_at(simd, spread, first + step));
            put(between(before, after, parts << (16 - across) as u32, self.is_float), &mut self.pixels[at..]);
        }
    }
}

#[inline(always)]
fn repeat_each<const TIMES: usize>(pixels: &[Wide], repeated: &mut [Wide]) {
    for (run, &pixel) in repeated.as_chunks_mut::<TIMES>().0.iter_mut().zip(pixels) {
        run.copy_from_slice(bytemuck::cast_slice(&[bytemuck::cast::<_, u64>(pixel); TIMES]));
    }
}

/// Sets each `row[x]` to the weighted sum of `pixels[start + x]` over all `starts`.
#[inline(always)]
fn weigh<S: Simd>(
    simd: S,
    pixels: &[Wide],
    starts: &[usize],
    (weights, is_float): (&[u32], bool),
    row: &mut [Wide],
) {
    const { assert!(WEIGHT_BITS == 16) };
    const LOT: usize = 4;
    if is_float {
        return simd.vectorize(
            #[inline(always)]
            || weigh_floats(simd, pixels, starts, weights, row),
        );
    }
    if row.len() < LOT * STRIP {
        return weigh_strips::<S, 1>(simd, pixels, starts, weights, row);
    }
    weigh_strips::<S, LOT>(simd, pixels, starts, weights, row);
}

/// Does the work of [`weigh`], `COUNT` strips at a time. The last batch overlaps the one before.
#[inline(always)]
fn weigh_strips<S: Simd, const COUNT: usize>(
    simd: S,
    pixels: &[Wide],
    starts: &[usize],
    weights: &[u32],
    row: &mut [Wide],
) {
    let lot = COUNT * STRIP;
    let length = row.len();
    for at in (0..length).step_by(lot).map(|at| at.min(length.saturating_sub(lot))) {
        let mut sums = [Sums::all(simd, 1 << (WEIGHT_BITS - 1)); COUNT];
        for (&start, &weight) in starts.iter().zip(weights) {
            let strips = pixels[start + at..][..lot].as_chunks().0;
            for (sum, strip) in sums.iter_mut().zip(strips) {
                *sum = *sum + Sums::of(load(simd, strip)) * i32x16::splat(simd, weight as i32);
            }
        }
        for (index, sum) in sums.iter().enumerate() {
            put(sum.high_halves(), &mut row[at + index * STRIP..]);
        }
    }
}

/// Does the work of [`weigh`] in a float frame. Alpha is summed in integers, so that what is opaque stays so.
#[inline(always)]
fn weigh_floats<S: Simd>(simd: S, pixels: &[Wide], starts: &[usize], weights: &[u32], row: &mut [Wide]) {
    for at in strip_starts(row.len()) {
        let (mut floats, mut sums) =
            (Floats::repeated(simd, [0.0; 4]), Sums::all(simd, 1 << (WEIGHT_BITS - 1)));
        for (&start, &weight) in starts.iter().zip(weights) {
            let (colors, weight) = (strip_at(simd, pixels, start + at), i32x16::splat(simd, weight as i32));
            floats = floats + Floats::of(colors) * Floats::weights(weight);
            sums = sums + Sums::of(colors) * weight;
        }
        put(floats.with_alphas(Floats::of_integers(sums.high_halves())).colors(), &mut row[at..]);
    }
}

/// Interpolates from `start` to `end`. `parts` are in 65,536ths of the way.
#[inline(always)]
fn between<S: Simd>(start: Colors<S>, end: Colors<S>, parts: i32x16<S>, is_float: bool) -> Colors<S> {
    if is_float {
        return (Floats::of(start) * Floats::weights(-parts + 65_536)
            + Floats::of(end) * Floats::weights(parts))
        .colors();
    }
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

/// Stores as much of a strip as fits in `pixels`.
#[inline(always)]
fn put<S: Simd>(colors: Colors<S>, pixels: &mut [Wide]) {
    if let Some(strip) = pixels.first_chunk_mut() {
        return store(colors, strip);
    }
    let mut strip = [wide::CLEAR; STRIP];
    store(colors, &mut strip);
    pixels.copy_from_slice(&strip[..pixels.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::workers::Workers;
    use crate::cpu::{filter, instruction_sets};
    use crate::filter::{Program, View, operation};
    use crate::geometry::Rect;

    type Formula<'a> = &'a dyn Fn([i32; 2], usize) -> u32;

    #[test]
    fn both_steps_give_their_formulas_with_each_instruction_set() {
        let mut random = fastrand::Rng::with_seed(6);
        for round in 0..300 {
            let mut rect = || {
                Rect::of_size(random.u32(1..50), random.u32(1..9))
                    .moved([random.i32(-9..9), random.i32(-4..4)])
            };
            let input = View::dense(rect(), 0);
            let output = View::dense(rect(), View::words_of(input.rect) as u32);
            let pixels: Vec<Wide> =
                input.rect.positions().map(|_| [(); 4].map(|()| random.u16(..))).collect();
            let at = |x: i32, y: i32, channel: usize| match input.rect.contains_pixel(x, y) {
                true => u32::from(pixels[input.address_of(x, y) as usize / 2][channel]),
                false => 0,
            };
            let axis = random.i32(0..2);
            let radius = random.i32(1..9);
            let stride = 1 << random.u32(..3);
            let weights: Vec<u32> =
                (0..=2 * radius).map(|_| random.u32(..65_536 / (2 * radius as u32 + 1))).collect();
            let convolved = |[x, y]: [i32; 2], channel| {
                let tap = |tap| {
                    if axis == 0 {
                        at(x * stride + tap, y, channel)
                    } else {
                        at(x, y * stride + tap, channel)
                    }
                };
                ((-radius..).zip(&weights).map(|(offset, weight)| tap(offset) * weight).sum::<u32>() + 32_768)
                    >> 16
            };
            let bits = [random.i32(0..4), random.i32(0..4)];
            let between = |[start, end]: [u32; 2], at: i32, bits: i32| {
                let part = (at & ((1 << bits) - 1)) as u32;
                (start * ((1 << bits) - part) + end * part + (1 << bits >> 1)) >> bits
            };
            let enlarged = |[x, y]: [i32; 2], channel| {
                let column = |step| {
                    between(
                        [0, 1].map(|down| at((x >> bits[0]) + step, (y >> bits[1]) + down, channel)),
                        y,
                        bits[1],
                    )
                };
                between([0, 1].map(column), x, bits[0])
            };
            let steps: [(_, _, Formula); 2] = [
                (operation::CONVOLVE, [axis, radius, stride], &convolved),
                (operation::ENLARGE, [bits[0], bits[1], 0], &enlarged),
            ];
            for (kind, arguments, formula) in steps {
                let mut program = Program::default();
                program.operations.push(Operation { kind, arguments, input, output, ..Operation::default() });
                program.words.extend(&weights);
                let expected: Vec<Wide> =
                    output.rect.positions().map(|at| [0, 1, 2, 3].map(|it| formula(at, it) as u16)).collect();
                for level in instruction_sets() {
                    let mut all: Vec<u32> =
                        pixels.iter().flat_map(|&pixel| bytemuck::cast::<_, [u32; 2]>(pixel)).collect();
                    all.resize(all.len() + 2 * expected.len(), 1);
                    filter::run(
                        (&program, false),
                        &mut all,
                        level,
                        (&Workers::new(1), &Default::default()),
                        &mut Vec::new(),
                    );
                    let found: &[Wide] = bytemuck::cast_slice(&all[output.address as usize..]);
                    assert!(found == expected, "round {round}, kind {kind}, with {level:?}");
                }
            }
        }
    }
}
