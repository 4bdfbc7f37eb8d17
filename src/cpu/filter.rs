//! Runs a filter's operations a row at a time, with the arithmetic of `shaders/filter.wgsl`.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use super::composite::{color_of, composite};
use super::exact::Exact;
use super::texels::Texels;
use crate::base::wide::{self, Wide};
use crate::base::workers::Workers;
use crate::filter::{LOOK_UP_BITS, Operation, Program, WEIGHT_BITS, operation};

/// An operation gets a thread for each so many pixels, and threads take that many at a time.
const PIXELS_PER_THREAD: usize = 16_384;

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Lines {
    first: Vec<Wide>,
    second: Vec<Wide>,
    sums: Vec<u32>,
}

pub(super) fn run(
    program: &Program,
    all: &mut [u32],
    level: Level,
    workers: &Workers,
    lines: &mut Vec<Lines>,
) {
    for operation in &program.operations {
        let rect = operation.output.rect;
        let (texels, output) = Texels::split(all, operation.output);
        let (table, width) = (&program.words[operation.table as usize..], rect.width() as usize);
        let taps =
            if operation.kind == operation::CONVOLVE { operation.arguments[1] as usize / 2 + 1 } else { 1 };
        let rows = PIXELS_PER_THREAD.div_ceil(width * taps);
        let bands = output.chunks_mut(rows * width).zip((rect.y0..).step_by(rows));
        workers.for_each(rect.height() as usize / rows, lines, bands, |lines, (band, top)| {
            for (row, y) in band.chunks_mut(width).zip(top..) {
                dispatch!(level, _simd => run_row(operation, table, texels, lines, row, y));
            }
        });
    }
}

#[inline(always)]
fn run_row(
    operation: &Operation,
    table: &[u32],
    texels: Texels,
    lines: &mut Lines,
    row: &mut [Wide],
    y: i32,
) {
    let Operation { input, other, arguments: [argument, ..], .. } = *operation;
    let x = operation.output.rect.x0;
    match operation.kind {
        operation::CONVOLVE => return convolve(operation, table, texels, lines, row, y),
        operation::ENLARGE => return enlarge(operation, texels, lines, row, y),
        operation::PAD => {
            let (rect, y) = (input.rect, y.clamp(input.rect.y0, input.rect.y1 - 1));
            return row
                .iter_mut()
                .zip(x..)
                .for_each(|(pixel, x)| *pixel = texels.at(input, x.clamp(rect.x0, rect.x1 - 1), y));
        }
        _ => texels.read(input, x, y, row),
    }
    lines.first.resize(row.len(), wide::CLEAR);
    texels.read(other, x, y, &mut lines.first);
    // Most rows have long runs of one colour.
    let mut last = None;
    for (pixel, &below) in row.iter_mut().zip(&lines.first) {
        let given = (*pixel, below);
        *pixel = match (last, operation.kind) {
            (Some((known, result)), _) if known == given => result,
            (_, operation::MATRIX) => matrix(table, argument != 0, *pixel),
            (_, operation::LOOK_UP) => look_up(table, *pixel),
            (_, operation::BLEND) => composite(argument as u32, *pixel, below),
            _ => arithmetic(table, *pixel, below),
        };
        last = Some((given, *pixel));
    }
}

#[inline(always)]
fn convolve(
    operation: &Operation,
    table: &[u32],
    texels: Texels,
    lines: &mut Lines,
    row: &mut [Wide],
    y: i32,
) {
    let (x, input, [axis, radius, stride]) = (operation.output.rect.x0, operation.input, operation.arguments);
    let (weights, Lines { first: line, sums, .. }) = (&table[..=2 * radius as usize], lines);
    sums.clear();
    sums.resize(4 * row.len(), 1 << (WEIGHT_BITS - 1));
    let add = |sums: &mut [u32], pixels: &[Wide], weight: u32| {
        for (sum, &channel) in sums.iter_mut().zip(pixels.as_flattened()) {
            *sum = sum.wrapping_add(weight.wrapping_mul(channel.into()));
        }
    };
    if axis == 1 {
        line.resize(row.len(), wide::CLEAR);
        for (y, &weight) in
            (y * stride - radius..).zip(weights).filter(|(y, _)| (input.rect.y0..input.rect.y1).contains(y))
        {
            texels.read(input, x, y, line);
            add(sums, line, weight);
        }
    } else {
        line.resize((row.len() - 1) * stride as usize + weights.len(), wide::CLEAR);
        texels.read(input, x * stride - radius, y, line);
        if stride == 1 {
            weights.iter().enumerate().for_each(|(tap, &weight)| add(sums, &line[tap..], weight));
        } else {
            for (sum, start) in sums.as_chunks_mut::<4>().0.iter_mut().zip((0..).step_by(stride as usize)) {
                let taps = line[start..].iter().zip(weights);
                *sum = taps.fold(*sum, |sum, (pixel, &weight)| {
                    from_fn(|at| sum[at].wrapping_add(weight.wrapping_mul(pixel[at].into())))
                });
            }
        }
    }
    for (channel, sum) in row.as_flattened_mut().iter_mut().zip(sums.iter()) {
        *channel = (sum >> WEIGHT_BITS) as u16;
    }
}

/// `part` of the way from one channel to another, where the whole way is two to the `bits`.
#[inline(always)]
fn between(start: u32, end: u32, part: u32, bits: u32) -> u16 {
    ((start * ((1 << bits) - part) + end * part + (1 << bits >> 1)) >> bits) as u16
}

#[inline(always)]
fn enlarge(operation: &Operation, texels: Texels, lines: &mut Lines, row: &mut [Wide], y: i32) {
    let (x, input, [across, down, _]) = (operation.output.rect.x0, operation.input, operation.arguments);
    let (left, count) = (x >> across, (row.len() >> across) + 3);
    let Lines { first: columns, second: lower, .. } = lines;
    for (line, y) in [(&mut *columns, y >> down), (&mut *lower, (y >> down) + 1)] {
        line.resize(count, wide::CLEAR);
        texels.read(input, left, y, line);
    }
    let part = (y & ((1 << down) - 1)) as u32;
    for (upper, &lower) in columns.as_flattened_mut().iter_mut().zip(lower.as_flattened()) {
        *upper = between((*upper).into(), lower.into(), part, down as u32);
    }
    for (pixel, x) in row.iter_mut().zip(x..) {
        let (column, part) = (((x >> across) - left) as usize, (x & ((1 << across) - 1)) as u32);
        let (before, after) = (columns[column], columns[column + 1]);
        *pixel = from_fn(|at| between(before[at].into(), after[at].into(), part, across as u32));
    }
}

fn matrix(table: &[u32], fills: bool, color: Wide) -> Wide {
    if color[3] == 0 && !fills {
        return wide::CLEAR;
    }
    let [r, g, b, a] = color.map(|value| Exact(value.into()));
    let inverse = a.max(Exact(1.0)).inverse();
    let straight = [r * inverse, g * inverse, b * inverse, Exact::unit_of(color[3])];
    let [r, g, b, a] = from_fn(|row| {
        let factor = |column: usize| f32::from_bits(table[5 * row + column]);
        (0..4).fold(Exact(factor(4)), |sum, column| sum + straight[column] * factor(column)).clamp(0.0, 1.0)
    });
    color_of([r * a, g * a, b * a, a].map(|value| value.steps(65_535.0) as i32))
}

fn look_up(table: &[u32], [r, g, b, alpha]: Wide) -> Wide {
    let bits = 16 - LOOK_UP_BITS;
    let [r, g, b] = [r, g, b].map(|channel| {
        // In 65,536ths.
        let straight = ((u32::from(channel) << 16) + u32::from(alpha / 2)) / u32::from(alpha.max(1));
        let step = (straight >> bits).min((1 << LOOK_UP_BITS) - 1);
        between(table[step as usize], table[step as usize + 1], straight - (step << bits), bits)
    });
    wide::premultiplied([r, g, b, alpha])
}

fn arithmetic(table: &[u32], top: Wide, bottom: Wide) -> Wide {
    let k = |index: usize| f32::from_bits(table[index]);
    let [top, bottom] = [top, bottom].map(|color| color.map(Exact::unit_of));
    color_of(from_fn(|at| {
        (top[at] * bottom[at] * k(0) + top[at] * k(1) + bottom[at] * k(2) + k(3)).steps(65_535.0) as i32
    }))
}
