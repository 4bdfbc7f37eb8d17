//! The colours of gradients, images, box shadows and triangles, with the arithmetic of `shaders/paint.wgsl`.
//!
//! Positions are found for a strip at a time, in loops that the compiler turns into vector instructions.

use std::array::from_fn;

use fearless_simd::Simd;

use super::blend::{Colors, load, repeated, scaled};
use super::composite::{channels_of, color_of};
use super::exact::Exact;
use super::raster::STRIP;
use super::texels::Texels;
use crate::base::wide::{self, Wide};
use crate::filter::View;
use crate::image::Extend;
use crate::prepare::shading::{PackedStop, Quad, Shading, kind, option};

type Position = [Exact; 2];

/// A record's shading, and what that reads.
pub(super) struct Shader<'a> {
    shading: Shading,
    /// The triangle that tints it.
    next: Option<Shading>,
    stops: &'a [PackedStop],
    view: View,
    texels: Texels<'a>,
}

impl<'a> Shader<'a> {
    pub fn new(quads: &'a [Quad], at: usize, view: View, texels: Texels<'a>) -> Self {
        let load = |at: usize| -> Shading { bytemuck::cast_slice(&quads[at..at + Shading::QUADS])[0] };
        let shading = load(at);
        let next = (shading.options & option::TINTED_BY_NEXT != 0).then(|| load(at + Shading::QUADS));
        let stops =
            bytemuck::cast_slice(&quads[at - shading.stops as usize..][..shading.stop_count as usize]);
        Self { shading, next, stops, view, texels }
    }

    /// A strip from `pixel` on, which counts from the one that holds the record's translation.
    #[inline(always)]
    pub fn strip<S: Simd>(&self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let (shading, at) = (&self.shading, positions(&self.shading, pixel));
        let mut colors = [wide::CLEAR; STRIP];
        match shading.kind {
            kind::IMAGE => fill(&mut colors, |lane| self.sample(at[lane])),
            kind::BOX_SHADOW => fill(&mut colors, |lane| [box_shadow(shading, at[lane]); 4]),
            kind::TRIANGLE => return triangle_strip(simd, shading, at),
            _ => {
                let (mut offsets, [start, scale, ..]) = ([None; STRIP], shading.numbers);
                match shading.kind {
                    kind::RADIAL => fill(&mut offsets, |lane| radial(shading, at[lane])),
                    kind::SWEEP => fill(&mut offsets, |lane| Some((turns(at[lane]) - start) * scale)),
                    _ => fill(&mut offsets, |lane| Some(at[lane][0])),
                }
                fill(&mut colors, |lane| offsets[lane].map_or(wide::CLEAR, |offset| self.ramp(offset)));
            }
        }
        let tints = match &self.next {
            Some(next) => triangle_strip(simd, next, positions(next, pixel)),
            None => repeated(simd, shading.tint),
        };
        scaled(load(simd, &colors), tints)
    }

    /// A strip of a raster that lies on the target, from a pixel of that on.
    #[inline(always)]
    pub fn placed_strip<S: Simd>(&self, simd: S, [x, y]: [i32; 2]) -> Colors<S> {
        let mut colors = [wide::CLEAR; STRIP];
        self.texels.read(self.view, x, y, &mut colors);
        scaled(load(simd, &colors), repeated(simd, self.shading.tint))
    }

    fn extend(&self, axis: usize) -> Extend {
        [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None]
            [self.shading.options as usize >> (2 * axis) & 3]
    }

    #[inline(always)]
    fn ramp(&self, offset: Exact) -> Wide {
        let offset = offset.clamp(-1e9, 1e9);
        let offset = match self.extend(0) {
            Extend::Repeat => offset.fraction(),
            Extend::Reflect => Exact(1.0) - ((offset * 0.5).fraction() * 2.0 - 1.0).abs(),
            Extend::None if !(0.0..=1.0).contains(&offset.0) => return wide::CLEAR,
            _ => offset,
        };
        let passed = self.stops.partition_point(|stop| stop.offset <= offset.0);
        let (before, after) = (self.stops[passed.max(1) - 1], self.stops[passed.min(self.stops.len() - 1)]);
        let part = ((offset - before.offset) * before.steepness).steps(65_536.0);
        let color = from_fn(|at| {
            let sum = u32::from(before.color[at]) * (65_536 - part) + u32::from(after.color[at]) * part;
            ((sum + 32_768) >> 16) as u16
        });
        if self.shading.options & option::STRAIGHT != 0 { wide::premultiplied(color) } else { color }
    }

    /// An index inside the image, or for `Extend::None` perhaps outside it.
    #[inline(always)]
    fn extended(&self, index: i32, axis: usize) -> i32 {
        let size = [self.view.rect.x1, self.view.rect.y1][axis];
        match self.extend(axis) {
            _ if (0..size).contains(&index) => index,
            Extend::Pad => index.clamp(0, size - 1),
            Extend::Repeat => index.rem_euclid(size),
            Extend::Reflect => index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size)),
            Extend::None => index,
        }
    }

    #[inline(always)]
    fn sample(&self, at: Position) -> Wide {
        if self.view.rect.is_empty() {
            return wide::CLEAR;
        }
        if self.shading.options & option::NEAREST != 0 {
            return self.texels.at(
                self.view,
                self.extended(at[0].floor(), 0),
                self.extended(at[1].floor(), 1),
            );
        }
        let (along, is_bicubic) = (at.map(|at| at - 0.5), self.shading.options & option::BICUBIC != 0);
        let taps = |axis: usize| {
            let weights = tap_weights(along[axis], self.shading.numbers[axis], is_bicubic);
            (along[axis].floor() - 1..).zip(weights).filter(|&(_, weight)| weight != 0)
        };
        // Each row's sum drops four of its eight bits of fraction, so that the total fits.
        let (across, mut sum) = (taps(0), [2048; 4]);
        for (y, down) in taps(1) {
            let (row, mut row_sum) = (self.extended(y, 1), [8; 4]);
            for (x, across) in across.clone() {
                let color = channels_of(self.texels.at(self.view, self.extended(x, 0), row));
                row_sum = from_fn(|at| row_sum[at] + color[at] * across);
            }
            sum = from_fn(|at| sum[at] + (row_sum[at] >> 4) * down);
        }
        color_of(sum.map(|value| value >> 12))
    }
}

#[inline(always)]
fn fill<T>(values: &mut [T; STRIP], value: impl Fn(usize) -> T) {
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
}

#[inline(always)]
fn positions(
    &Shading { linear: [a, b, c, d], translation: [e, f], .. }: &Shading,
    [x, y]: [i32; 2],
) -> [Position; STRIP] {
    let (mut positions, y) = ([[Exact(0.0); 2]; STRIP], Exact(y as f32));
    fill(&mut positions, |lane| {
        let x = Exact((x + lane as i32) as f32);
        [(x * a + y * c + e).clamp(-1e9, 1e9), (x * b + y * d + f).clamp(-1e9, 1e9)]
    });
    positions
}

/// The offset of the last circle through a position.
#[inline(always)]
fn radial(shading: &Shading, [x, y]: Position) -> Option<Exact> {
    let [distance, radius, growth, squares, inverse] = shading.numbers.map(Exact);
    let (half, rest) = (x * distance + radius * growth, x * x + y * y - radius * radius);
    let under = half * half - squares * rest;
    if under.0 < 0.0 && squares.0 > 0.0 {
        return None;
    }
    // This form of the roots subtracts no nearly equal numbers, even where the circles almost touch.
    let (sum, sign) = (half.abs() + under.root(), if half.0 < 0.0 { -1.0 } else { 1.0 });
    let near = rest * sum.max(Exact(1e-12)).inverse() * sign;
    let offsets = [near, if squares.0 == 0.0 { near } else { sum * inverse * sign }];
    let (last, first) = (offsets[0].max(offsets[1]), offsets[0].min(offsets[1]));
    // With one circle inside the other, the one that lies towards the larger always has a radius.
    if squares.0 < 0.0 {
        return Some(if growth.0 > 0.0 { last } else { first });
    }
    [last, first].into_iter().find(|&offset| (radius + offset * growth).0 >= 0.0)
}

/// From the x axis towards the y axis.
#[inline(always)]
fn turns([x, y]: Position) -> Exact {
    let slope = x.abs().min(y.abs()) * x.abs().max(y.abs()).inverse();
    let turn = slope
        * (slope * slope).polynomial([
            0.003_316_009,
            -0.013_549_338,
            0.028_670_33,
            -0.052_568_797,
            0.159_133_61,
        ]);
    let turn = if y.abs() > x.abs() { Exact(0.25) - turn } else { turn };
    let turn = if x.0 < 0.0 { Exact(0.5) - turn } else { turn };
    if y.0 < 0.0 { Exact(1.0) - turn } else { turn }
}

/// For the texel before the one at or before a position, and the three that follow. They add up to 256.
#[inline(always)]
fn tap_weights(along: Exact, radius: f32, is_bicubic: bool) -> [i32; 4] {
    let f = along.fraction().steps(256.0) as i32;
    let [first, _, third, fourth] = if is_bicubic {
        let (cube, square, plain) = (f * f * f, f * f * 256, f * 65_536);
        [-cube + 2 * square - plain, 0, -3 * cube + 4 * square + plain, cube - square]
            .map(|it| (it + 65_536) >> 17)
    } else if radius == 1.0 {
        [0, 0, f, 0]
    } else {
        let reach = 256 + (Exact(radius) - 1.0).steps(256.0) as i32;
        let heights = [-256, 0, 256, 512].map(|tap: i32| (reach - (tap - f).abs()).max(0));
        let sum: i32 = heights.iter().sum();
        heights.map(|height| (height * 256 + sum / 2) / sum)
    };
    [first, 256 - first - third - fourth, third, fourth]
}

/// The normal distribution up to `x`, to within 0.0003.
#[inline(always)]
fn normal(x: Exact) -> Exact {
    let base =
        x.abs().min(Exact(8.0)).polynomial([0.019_527, 0.000_344, 0.115_194, 0.196_854, 1.0]).inverse();
    let tail = (base * base) * (base * base) * 0.5;
    if x.0 < 0.0 { tail } else { Exact(1.0) - tail }
}

/// A blurred span from `-half` to `half`.
#[inline(always)]
fn blurred_span(half: Exact, at: Exact) -> Exact {
    normal(half - at) - normal(-half - at)
}

/// Between its round corners a box blurs along each axis on its own. The corners are summed in strips.
#[inline(always)]
fn box_shadow(shading: &Shading, at: Position) -> u16 {
    let ([mut x, mut y], [mut across, mut down, radius, ..]) =
        (at.map(Exact::abs), shading.numbers.map(Exact));
    // Strips lie across the nearer edge.
    if x - across < y - down {
        (x, y, across, down) = (y, x, down, across);
    }
    let (inner_x, inner_y) = (across - radius, down - radius);
    if x + 4.0 < inner_x {
        return wide::ONE;
    }
    let mut sum = blurred_span(across, x) * blurred_span(inner_y, y);
    for depth in [y - inner_y, -y - inner_y] {
        let mut start = (depth - 3.5).max(Exact(0.0));
        let height = ((depth + 3.5).min(radius) - start) * 0.1;
        if height.0 <= 0.0 {
            continue;
        }
        let mut below = normal(start - depth);
        for _ in 0..10 {
            let middle = start + height * 0.5;
            let reach = inner_x + ((radius - middle) * (radius + middle)).root();
            start = start + height;
            let above = normal(start - depth);
            (sum, below) = (sum + (above - below) * blurred_span(reach, x), above);
        }
    }
    sum.steps(65_535.0) as u16
}

#[inline(always)]
fn triangle_strip<S: Simd>(simd: S, shading: &Shading, at: [Position; STRIP]) -> Colors<S> {
    let [numbers @ .., _] = shading.numbers;
    let [b, c]: [Wide; 2] = bytemuck::cast(numbers);
    let [a, b, c] = [shading.tint, b, c].map(|corner| corner.map(u32::from));
    let mut colors = [wide::CLEAR; STRIP];
    fill(&mut colors, |lane| {
        let second = at[lane][0].steps(65_536.0);
        let third = at[lane][1].steps(65_536.0).min(65_536 - second);
        let first = 65_536 - second - third;
        from_fn(|at| ((a[at] * first + b[at] * second + c[at] * third + 32_768) >> 16) as u16)
    });
    load(simd, &colors)
}
