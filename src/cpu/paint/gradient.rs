//! Linear, radial and sweep gradients.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::{Source, extend, positions};
use crate::base::wide;
use crate::cpu::blend::{Colors, premultiplied, repeated};
use crate::cpu::exact::Exact;
use crate::cpu::lanes::Lanes;
use crate::cpu::sums::{Sums, doubled};
use crate::image::Extend;
use crate::prepare::shading::{PackedStop, Shading, kind, option};

pub(super) struct Gradient<'a, S: Simd, const KIND: u16> {
    shading: &'a Shading,
    stops: &'a [PackedStop],
    /// That of the last pixel, which most often holds the whole next strip.
    stretch: Stretch<S>,
}

/// The offsets between two stops, or beyond an end.
struct Stretch<S: Simd> {
    /// Half open.
    range: [f32; 2],
    before: PackedStop,
    /// The colour at its start, raised, and the way from there to its end.
    start: Sums<S>,
    way: Sums<S>,
    needs_premultiplying: bool,
}

impl<'a, S: Simd, const KIND: u16> Gradient<'a, S, KIND> {
    #[inline(always)]
    pub fn new(simd: S, shading: &'a Shading, stops: &'a [PackedStop]) -> Self {
        Self { shading, stops, stretch: Stretch::after(simd, shading, stops, 1) }
    }

    #[inline(always)]
    fn colors(&mut self, simd: S, offsets: Lanes<S>) -> Colors<S> {
        let mut colors = self.stretch.colors(offsets);
        let mut left = !self.stretch.holds(offsets).to_bitmask() as u8;
        while left != 0 {
            let offset = offsets.0[left.trailing_zeros() as usize % 8];
            let passed = self.stops.partition_point(|stop| stop.offset <= offset);
            self.stretch = Stretch::after(simd, self.shading, self.stops, passed);
            let held = self.stretch.holds(offsets);
            colors =
                (colors & !of_pixels(simd, held)) | (self.stretch.colors(offsets) & of_pixels(simd, held));
            left &= (left - 1) & !held.to_bitmask() as u8;
        }
        colors
    }
}

impl<S: Simd, const KIND: u16> Source<S> for Gradient<'_, S, KIND> {
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let (at, [start, scale, ..]) = (positions(simd, self.shading, pixel), self.shading.numbers);
        let (offsets, shown) = match KIND {
            kind::RADIAL => radial(simd, self.shading, at),
            kind::SWEEP => (((turns(at) - start) * scale).clamp(-1e9, 1e9), None),
            _ => (at[0], None),
        };
        let (offsets, inside) = match extend(self.shading, 0) {
            Extend::Pad => (offsets, None),
            Extend::Repeat => (offsets.fraction(), None),
            Extend::Reflect => (((offsets * 0.5).fraction() * 2.0 - 1.0).abs().taken_from(1.0), None),
            Extend::None => (offsets, Some(offsets.0.simd_ge(0.0) & offsets.0.simd_le(1.0))),
        };
        only(simd, only(simd, self.colors(simd, offsets), shown), inside)
    }

    #[inline(always)]
    fn is_level(&self) -> bool {
        KIND == kind::LINEAR && self.shading.linear[0] == 0.0
    }
}

impl<S: Simd> Stretch<S> {
    /// That which follows so many stops.
    #[inline(always)]
    fn after(simd: S, shading: &Shading, stops: &[PackedStop], passed: usize) -> Self {
        let (before, after) = (stops[passed.max(1) - 1], stops[passed.min(stops.len() - 1)]);
        let low = if passed == 0 { -f32::INFINITY } else { before.offset };
        let high = if passed == stops.len() { f32::INFINITY } else { after.offset };
        let start = Sums::of(repeated(simd, before.color));
        let is_opaque = before.color[3] & after.color[3] == wide::ONE;
        Self {
            range: [low, high],
            before,
            start: start.raised(),
            way: Sums::of(repeated(simd, after.color)) - start,
            needs_premultiplying: shading.options & option::STRAIGHT != 0 && !is_opaque,
        }
    }

    #[inline(always)]
    fn holds(&self, offsets: Lanes<S>) -> mask32x8<S> {
        offsets.0.simd_ge(self.range[0]) & offsets.0.simd_lt(self.range[1])
    }

    #[inline(always)]
    fn colors(&self, offsets: Lanes<S>) -> Colors<S> {
        let parts = ((offsets - self.before.offset) * self.before.steepness).steps(65_536.0);
        let colors = (self.start + self.way * doubled(parts)).high_halves();
        if self.needs_premultiplying { premultiplied(colors) } else { colors }
    }
}

/// All ones in the channels of these pixels.
#[inline(always)]
fn of_pixels<S: Simd>(simd: S, pixels: mask32x8<S>) -> Colors<S> {
    doubled(pixels.select(i32x8::splat(simd, -1), i32x8::splat(simd, 0))).bitcast()
}

#[inline(always)]
fn only<S: Simd>(simd: S, colors: Colors<S>, shown: Option<mask32x8<S>>) -> Colors<S> {
    match shown {
        Some(shown) => colors & of_pixels(simd, shown),
        None => colors,
    }
}

/// The offset of the last circle through each position, and where there is one, unless that is everywhere.
#[inline(always)]
fn radial<S: Simd>(simd: S, shading: &Shading, [x, y]: [Lanes<S>; 2]) -> (Lanes<S>, Option<mask32x8<S>>) {
    let [distance, radius, growth, squares, inverse] = shading.numbers;
    let half = x * distance + (Exact(radius) * growth).0;
    let rest = x * x + y * y - (Exact(radius) * radius).0;
    let under = half * half - rest * squares;
    // This form of the roots subtracts no nearly equal numbers, even where the circles almost touch.
    let sum = half.abs() + under.root();
    let sign = Lanes::all(simd, 1.0).but(half.0.simd_lt(0.0), Lanes::all(simd, -1.0));
    let near = rest * sum.at_least(1e-12).inverse() * sign;
    let far = if squares == 0.0 { near } else { sum * inverse * sign };
    let (last, first) = (near.max(far), near.min(far));
    // With one circle inside the other, the one that lies towards the larger always has a radius.
    if squares < 0.0 {
        return (if growth > 0.0 { last } else { first }.clamp(-1e9, 1e9), None);
    }
    let offsets = first.but((last * growth + radius).0.simd_ge(0.0), last);
    let mut shown = (offsets * growth + radius).0.simd_ge(0.0);
    if squares > 0.0 {
        shown &= under.0.simd_ge(0.0);
    }
    (offsets.clamp(-1e9, 1e9), Some(shown))
}

/// From the x axis towards the y axis.
#[inline(always)]
fn turns<S: Simd>([x, y]: [Lanes<S>; 2]) -> Lanes<S> {
    const ARC_TANGENT: [f32; 5] = [0.003_316_009, -0.013_549_338, 0.028_670_33, -0.052_568_797, 0.159_133_61];
    let slope = x.abs().min(y.abs()) * x.abs().max(y.abs()).inverse();
    let turn = slope * (slope * slope).polynomial(ARC_TANGENT);
    let turn = turn.but(y.abs().0.simd_gt(x.abs().0), turn.taken_from(0.25));
    let turn = turn.but(x.0.simd_lt(0.0), turn.taken_from(0.5));
    turn.but(y.0.simd_lt(0.0), turn.taken_from(1.0))
}
