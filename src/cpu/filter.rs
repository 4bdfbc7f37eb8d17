//! Runs a filter's operations a row at a time, with the arithmetic of `shaders/filter.wgsl`.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use super::composite::{channels_of, color_of, composite};
use super::exact::Exact;
use super::texels::Texels;
use crate::base::workers::Workers;
use crate::filter::{Operation, Program, WEIGHT_BITS, operation};

/// An operation gets a thread for each so many pixels, and threads take that many at a time.
const PIXELS_PER_THREAD: usize = 16_384;

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Lines {
    first: Vec<u32>,
    second: Vec<u32>,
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
        let (rect, start) = (operation.output.rect, operation.output.address as usize);
        let (texels, output) = Texels::split(all, start..start + rect.area() as usize);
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
fn run_row(operation: &Operation, table: &[u32], texels: Texels, lines: &mut Lines, row: &mut [u32], y: i32) {
    let (x, [input, other], [argument, ..]) =
        (operation.output.rect.x0, operation.inputs, operation.arguments);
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
    lines.first.resize(row.len(), 0);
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
    row: &mut [u32],
    y: i32,
) {
    let (x, input, [axis, radius, stride]) =
        (operation.output.rect.x0, operation.inputs[0], operation.arguments);
    let (weights, Lines { first: line, sums, .. }) = (&table[..=2 * radius as usize], lines);
    sums.clear();
    sums.resize(4 * row.len(), 1 << (WEIGHT_BITS - 1));
    let add = |sums: &mut [u32], pixels: &[u32], weight: u32| {
        let bytes: &[u8] = bytemuck::cast_slice(pixels);
        sums.iter_mut()
            .zip(bytes)
            .for_each(|(sum, &byte)| *sum = sum.wrapping_add(weight.wrapping_mul(byte.into())));
    };
    if axis == 1 {
        line.resize(row.len(), 0);
        for (y, &weight) in
            (y * stride - radius..).zip(weights).filter(|(y, _)| (input.rect.y0..input.rect.y1).contains(y))
        {
            texels.read(input, x, y, line);
            add(sums, line, weight);
        }
    } else {
        line.resize((row.len() - 1) * stride as usize + weights.len(), 0);
        texels.read(input, x * stride - radius, y, line);
        if stride == 1 {
            weights.iter().enumerate().for_each(|(tap, &weight)| add(sums, &line[tap..], weight));
        } else {
            for (sum, start) in sums.as_chunks_mut::<4>().0.iter_mut().zip((0..).step_by(stride as usize)) {
                let taps = line[start..].iter().map(|pixel| pixel.to_ne_bytes()).zip(weights);
                *sum = taps.fold(*sum, |sum, (bytes, &weight)| {
                    from_fn(|at| sum[at].wrapping_add(weight.wrapping_mul(bytes[at].into())))
                });
            }
        }
    }
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(row);
    bytes.iter_mut().zip(sums.iter()).for_each(|(byte, sum)| *byte = (sum >> WEIGHT_BITS) as u8);
}

#[inline(always)]
fn enlarge(operation: &Operation, texels: Texels, lines: &mut Lines, row: &mut [u32], y: i32) {
    let (x, input, [across, down, _]) = (operation.output.rect.x0, operation.inputs[0], operation.arguments);
    let (left, count) = (x >> across, (row.len() >> across) + 3);
    let Lines { first: upper, second: lower, sums } = lines;
    for (line, y) in [(&mut *upper, y >> down), (&mut *lower, (y >> down) + 1)] {
        line.resize(count, 0);
        texels.read(input, left, y, line);
    }
    let part = (y & ((1 << down) - 1)) as u32;
    let bytes = bytemuck::cast_slice::<_, u8>(upper).iter().zip(bytemuck::cast_slice::<_, u8>(lower));
    sums.clear();
    sums.extend(
        bytes.map(|(&upper, &lower)| u32::from(upper) * ((1 << down) - part) + u32::from(lower) * part),
    );
    let (columns, shift) = (sums.as_chunks::<4>().0, across + down);
    for (pixel, x) in row.iter_mut().zip(x..) {
        let (column, part) = (((x >> across) - left) as usize, (x & ((1 << across) - 1)) as u32);
        let (before, after) = (columns[column], columns[column + 1]);
        let mixed =
            |at: usize| (before[at] * ((1 << across) - part) + after[at] * part + (1 << shift >> 1)) >> shift;
        *pixel = u32::from_ne_bytes(from_fn(|at| mixed(at) as u8));
    }
}

fn matrix(table: &[u32], fills: bool, color: u32) -> u32 {
    if color == 0 && !fills {
        return 0;
    }
    let [r, g, b, a] = channels_of(color).map(|value| Exact(value as f32));
    let inverse = a.max(Exact(1.0)).inverse();
    let straight = [r * inverse, g * inverse, b * inverse, a * 0.003_921_569];
    let [r, g, b, a] = from_fn(|row| {
        let factor = |column: usize| f32::from_bits(table[5 * row + column]);
        (0..4).fold(Exact(factor(4)), |sum, column| sum + straight[column] * factor(column)).clamp(0.0, 1.0)
    });
    color_of([r * a, g * a, b * a, a].map(|value| value.steps(255.0) as i32))
}

fn look_up(table: &[u32], color: u32) -> u32 {
    let [r, g, b, a] = channels_of(color);
    let [r, g, b] =
        [r, g, b].map(|value| (table[((value * 255 + a / 2) / a.max(1)) as usize] as i32 * a + 127) / 255);
    color_of([r, g, b, a])
}

fn arithmetic(table: &[u32], top: u32, bottom: u32) -> u32 {
    let k = |index: usize| f32::from_bits(table[index]);
    let [top, bottom] =
        [top, bottom].map(|color| channels_of(color).map(|value| Exact(value as f32) * 0.003_921_569));
    color_of(from_fn(|at| {
        (top[at] * bottom[at] * k(0) + top[at] * k(1) + bottom[at] * k(2) + k(3)).steps(255.0) as i32
    }))
}
