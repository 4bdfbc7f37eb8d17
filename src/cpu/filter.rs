//! Runs a filter's operations a row at a time, with the arithmetic of `shaders/filter.wgsl`.

use std::array::from_fn;

use fearless_simd::{Level, Simd, dispatch};

use super::blur::{Lines, Row};
use super::composite::{color_of, composite};
use super::effects::Effect;
use super::texels::TexelBuffer;
use crate::base::cancellation::Cancellation;
use crate::base::exact::Exact;
use crate::base::wide::{self, Wide};
use crate::base::workers::Workers;
use crate::filter::{LOOK_UP_BITS, Operation, Program, operation};
use crate::geometry::Rect;
use crate::image::plane::Plane;

/// An operation uses one thread for each this many pixels, and a thread takes that many at a time. A convolution's
/// pixels count for more, by its radius.
const PIXELS_PER_THREAD: usize = 16_384;

pub(super) fn run(
    (program, is_float): (&Program, bool),
    all: &mut [u32],
    level: Level,
    (workers, cancellation): (&Workers, &Cancellation),
    lines: &mut Vec<Lines>,
) {
    for operation in &program.operations {
        let rect = operation.output.rect;
        let (texels, output) = TexelBuffer::split(all, operation.output);
        let table = &program.words[operation.table as usize..];
        let width = rect.width() as usize;
        let taps = operation.taps() as usize / 4 + 1;
        let rows = PIXELS_PER_THREAD.div_ceil(width * taps);
        let bands = output.chunks_mut(rows * width).zip((rect.y0..).step_by(rows));
        let bands = bands.take_while(|_| !cancellation.is_requested());
        workers.for_each(rect.height() as usize / rows, lines, bands, |lines, (band, top)| {
            for (row, y) in band.chunks_mut(width).zip(top..) {
                dispatch!(level, simd => run_row(simd, Row { operation, texels, y, pixels: &mut *row, is_float }, table, lines));
            }
        });
    }
}

#[inline(always)]
fn run_row<S: Simd>(simd: S, row: Row, table: &[u32], lines: &mut Lines) {
    match row.operation.kind {
        operation::CONVOLVE => row.convolve(simd, table, lines),
        operation::ENLARGE => row.enlarge(simd, lines),
        kind if row.operation.is_extended() || (row.is_float && kind != operation::PAD) => {
            let Row { operation, texels, y, pixels, is_float } = row;
            Effect { operation, table, texels, is_float }.run_row(y, pixels);
        }
        _ => run_pixels(row, table, lines),
    }
}

#[inline(always)]
fn run_pixels(Row { operation, texels, y, pixels: row, .. }: Row, table: &[u32], lines: &mut Lines) {
    let Operation { input, other, arguments: [argument, ..], .. } = *operation;
    let x = operation.output.rect.x0;
    match operation.kind {
        operation::PAD => {
            if input.rect.is_empty() {
                return row.fill(wide::CLEAR);
            }
            let plane =
                Plane { size: Rect::of_size(input.rect.width(), input.rect.height()), ..texels.plane(input) };
            let copy = |[x, y]: [i32; 2], inside: &mut [Wide]| {
                texels.read(input, input.rect.x0 + x, input.rect.y0 + y, inside)
            };
            return plane.read_padded([x - input.rect.x0, y - input.rect.y0], row, copy);
        }
        _ => texels.read(input, x, y, row),
    }
    lines.first.resize(row.len(), wide::CLEAR);
    texels.read(other, x, y, &mut lines.first);
    // Most rows have long runs of one colour, so the last result is reused while the inputs stay the same.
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

/// `part` of the way from one channel to another, where the whole way is two to the `bits`.
#[inline(always)]
fn between(start: u32, end: u32, part: u32, bits: u32) -> u16 {
    ((start * ((1 << bits) - part) + end * part + (1 << bits >> 1)) >> bits) as u16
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

fn look_up(table: &[u32], color: Wide) -> Wide {
    let [r, g, b, alpha] = wide::without_light(color);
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
