//! A *grade* is a target's colour transform, checked. `shaders/grade.wgsl` has the twin.

use std::sync::Arc;

use super::conversion::{Coding, Converter, number_of};
use super::error::{Result, ensure};
use super::exact::Exact;
use super::limits::{MAX_CURVE_POINTS, MAX_TABLE_SIDE};
use super::pixels::AlphaMode;
use super::wide::{self, Wide};

/// Far beyond any use, and small enough that no product overflows.
const MAX_NUMBER: f32 = 65_536.0;

/// What is done to a target's colours on their way out, as to calibrate a display or to dim its blue at night.
///
/// The steps run in the order of the fields, and any may be empty. They take and give straight values from 0 to 1 in the
/// target's colour space. So a matrix acts on light only between curves that lead there and back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ColorTransform<'a> {
    /// A curve for each of red, green and blue, at even steps from 0 to 1.
    pub before: &'a [[f32; 3]],
    /// Rows that give red, green and blue.
    pub matrix: Option<[[f32; 3]; 3]>,
    /// A cube of colours, in which red varies fastest and blue slowest. It is interpolated in tetrahedra.
    pub table: &'a [[f32; 3]],
    /// Curves, as in `before`.
    pub after: &'a [[f32; 3]],
}

pub(crate) struct Grade {
    before: Vec<[f32; 3]>,
    matrix: Option<[[f32; 3]; 3]>,
    table: Vec<[f32; 3]>,
    side: usize,
    after: Vec<[f32; 3]>,
}

/// The last of `count` even steps that is not above a value, and how far the value lies towards the next.
#[inline(always)]
fn locate(value: Exact, count: usize) -> (usize, Exact) {
    let place = value.clamp(0.0, 1.0) * (count as i32 - 1) as f32;
    let index = (place.0 as i32).min(count as i32 - 2);
    (index as usize, place - index as f32)
}

#[inline(always)]
fn through_curves(colors: [Exact; 3], points: &[[f32; 3]]) -> [Exact; 3] {
    if points.is_empty() {
        return colors;
    }
    std::array::from_fn(|channel| {
        let (index, part) = locate(colors[channel], points.len());
        let low = Exact(points[index][channel]);
        low + (Exact(points[index + 1][channel]) - low) * part
    })
}

impl Grade {
    pub fn new(&ColorTransform { before, matrix, table, after }: &ColorTransform) -> Result<Self> {
        for (name, count) in [("before", before.len()), ("after", after.len())] {
            ensure!(count != 1, InvalidArgument, "{name} has 1 point; curves need at least 2");
            ensure!(
                count <= MAX_CURVE_POINTS,
                LimitExceeded,
                "{name} has {count} points; the limit is {MAX_CURVE_POINTS}"
            );
        }
        let count = table.len();
        let side = (count as f64).cbrt().round() as usize;
        ensure!(
            side <= MAX_TABLE_SIDE,
            LimitExceeded,
            "table has a side of {side}; the limit is {MAX_TABLE_SIDE}"
        );
        ensure!(
            side.pow(3) == count && side != 1,
            InvalidArgument,
            "table has {count} colours; it must be a cube with a side of at least 2"
        );
        let rows = matrix.as_ref().map_or(&[][..], |rows| rows);
        for (name, triples) in [("before", before), ("matrix", rows), ("table", table), ("after", after)] {
            for number in triples.as_flattened() {
                ensure!(
                    number.abs() <= MAX_NUMBER,
                    InvalidArgument,
                    "{name} holds {number}; each number must be from -{MAX_NUMBER} to {MAX_NUMBER}"
                );
            }
        }
        Ok(Self { before: before.to_vec(), matrix, table: table.to_vec(), side, after: after.to_vec() })
    }

    /// The buffer that `shaders/grade.wgsl` reads.
    pub fn words(&self) -> Vec<u32> {
        let counts = [self.before.len(), self.side, self.after.len(), self.matrix.is_some().into()];
        let triples = [&self.matrix.unwrap_or_default()[..], &self.before, &self.table, &self.after].concat();
        let mut words: Vec<_> = counts.map(|count| count as u32).into();
        words.extend(triples.as_flattened().iter().map(|number| number.to_bits()));
        words
    }

    /// Walks from a cell's first corner to its last, along the axis with the largest part first.
    #[inline(always)]
    fn through_table(&self, colors: [Exact; 3]) -> [Exact; 3] {
        let strides = [1, self.side, self.side * self.side];
        let located = colors.map(|value| locate(value, self.side));
        let mut parts = located.map(|(_, part)| part.0);
        let mut index: usize = (0..3).map(|axis| located[axis].0 * strides[axis]).sum();
        let mut result = self.table[index].map(Exact);
        for _ in 0..3 {
            let [x, y, z] = parts;
            let axis = if x >= y.max(z) { 0 } else { 2 - usize::from(y >= z) };
            let (from, to) = (self.table[index], self.table[index + strides[axis]]);
            result = std::array::from_fn(|at| result[at] + (Exact(to[at]) - from[at]) * parts[axis]);
            index += strides[axis];
            parts[axis] = -1.0;
        }
        result
    }

    #[inline]
    fn apply(&self, colors: [Exact; 3]) -> [Exact; 3] {
        let mut colors @ [r, g, b] = through_curves(colors, &self.before);
        if let Some(matrix) = self.matrix {
            colors = matrix.map(|row| r * row[0] + g * row[1] + b * row[2]);
        }
        if self.side > 0 {
            colors = self.through_table(colors);
        }
        through_curves(colors, &self.after).map(|value| value.clamp(0.0, 1.0))
    }
}

/// Converts painted pixels to a host's integers through a grade.
#[derive(Clone)]
pub(crate) struct Grading {
    /// To straight values of 16 bits, in the host's colour space.
    first: Converter,
    grade: Arc<Grade>,
    to: Coding,
}

impl Grading {
    pub fn new(from: Coding, grade: Arc<Grade>, to: Coding) -> Self {
        let alpha = if to.alpha == AlphaMode::Opaque { to.alpha } else { AlphaMode::Straight };
        Self {
            first: Converter::new(from, Coding { color_max: wide::ONE, alpha_max: wide::ONE, alpha, ..to }),
            grade,
            to,
        }
    }

    /// Most neighbours on a screen are equal, and so are graded once.
    pub fn row(&self, pixels: impl Iterator<Item = Wide>) -> impl Iterator<Item = [u16; 4]> {
        let mut last: Option<(Wide, [u16; 4])> = None;
        pixels.map(move |pixel| match last {
            Some((known, codes)) if known == pixel => codes,
            _ => last.insert((pixel, self.pixel(pixel))).1,
        })
    }

    #[inline]
    fn pixel(&self, painted: Wide) -> [u16; 4] {
        let Coding { color_max, alpha_max, alpha: mode, .. } = self.to;
        let [r, g, b, a] = self.first.pixel(painted);
        let alpha = Exact::unit_of(a).steps(alpha_max.into()) as u16;
        if alpha == 0 {
            return [0; 4];
        }
        let factor = if mode == AlphaMode::Premultiplied { number_of(alpha, alpha_max) } else { Exact::ONE };
        let colors = self.grade.apply([r, g, b].map(Exact::unit_of));
        let [r, g, b] = colors.map(|value| (value * factor).steps(color_max.into()) as u16);
        [r, g, b, alpha]
    }
}
