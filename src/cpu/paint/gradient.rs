//! Linear, radial and sweep gradients.
//!
//! A pixel's position gives an offset along the gradient, the extend mode wraps that offset, and the colour is
//! interpolated between the two stops around it. [`TwoStops`] is a quicker loop for a linear gradient of two stops.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

use super::{ColorSource, RUN, Run, extend, only, positions, source_by_runs, store_run};
use crate::base::exact::Exact;
use crate::base::wide::{self, Wide};
use crate::cpu::blend::{Colors, premultiplied, repeated, store};
use crate::cpu::lanes::{Lanes, ones_where};
use crate::cpu::raster::STRIP;
use crate::cpu::sums::{Sums, doubled};
use crate::image::Extend;
use crate::prepare::shading::{PackedStop, Shading, kind, option};

pub(super) struct Gradient<'a, S: Simd, const KIND: u16> {
    shading: &'a Shading,
    stops: &'a [PackedStop],
    /// The stretch that was used last. It most often holds the whole next run too, which spares a search of the stops.
    stretch: Stretch<S>,
}

source_by_runs!([const KIND: u16] Gradient<'_, S, KIND>);

pub(in crate::cpu) struct TwoStops<'a>(pub &'a Shading, pub &'a [PackedStop]);

/// [`TwoStops`], ready to give a strip at a time.
#[derive(Clone, Copy)]
pub(in crate::cpu) struct Ramp<S: Simd> {
    /// The first colour, after [`Sums::raised`]. `way` is the last colour minus the first.
    start: Sums<S>,
    way: Sums<S>,
    /// The offset at the origin, in 65,536ths, and its steps to the right and down.
    first: i32x16<S>,
    across: f32,
    down: f32,
}

/// A position along a row: the next strip's columns, each twice, and the part of their offsets that depends on the row.
pub(in crate::cpu) struct Cursor<S: Simd>(f32x16<S>, i32x16<S>);

/// The offsets between two stops, or beyond an end.
struct Stretch<S: Simd> {
    /// Half open.
    range: [f32; 2],
    before: PackedStop,
    /// The first colour, after [`Sums::raised`]. `way` is the last colour minus the first.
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
    fn colors(&mut self, simd: S, offsets: Lanes<S>) -> Run<S> {
        let mut colors = self.stretch.colors(offsets);
        // Each iteration finds the stretch of the first pixel that is left, and colours all pixels in that stretch.
        let mut left = !self.stretch.holds(offsets).to_bitmask() as u16;
        while left != 0 {
            let offset = offsets.0[left.trailing_zeros() as usize % RUN];
            let passed = self.stops.partition_point(|stop| stop.offset <= offset);
            self.stretch = Stretch::after(simd, self.shading, self.stops, passed);
            let held = self.stretch.holds(offsets);
            let old = only(colors, !ones_where(simd, held));
            let new = only(self.stretch.colors(offsets), ones_where(simd, held));
            colors = [old[0] | new[0], old[1] | new[1]];
            left &= (left - 1) & !held.to_bitmask() as u16;
        }
        colors
    }

    #[inline(always)]
    fn run(&mut self, simd: S, pixel: [i32; 2]) -> Run<S> {
        self.at(simd, positions(simd, self.shading, pixel), KIND)
    }

    #[inline(always)]
    pub fn at(&mut self, simd: S, at: [Lanes<S>; 2], kind: u16) -> Run<S> {
        let [start, scale, ..] = self.shading.numbers;
        let (offsets, shown) = match kind {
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
        let mut colors = self.colors(simd, offsets);
        if let Some(shown) = shown {
            colors = only(colors, ones_where(simd, shown));
        }
        if let Some(inside) = inside {
            colors = only(colors, ones_where(simd, inside));
        }
        colors
    }
}

impl TwoStops<'_> {
    #[inline(always)]
    pub fn ramp<S: Simd>(&self, simd: S) -> Ramp<S> {
        let Shading { linear: [across, _, down, _], translation: [first, _], .. } = *self.0;
        let start = Sums::of(repeated(simd, self.1[0].color));
        let way = Sums::of(repeated(simd, self.1[1].color)) - start;
        Ramp { start: start.raised(), way, first: f32x16::splat(simd, first).to_int(), across, down }
    }
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    pub fn from(&self, simd: S, [x, y]: [i32; 2]) -> Cursor<S> {
        let columns = f32x16::from_fn(simd, |lane| (lane / 2) as f32) + x as f32;
        Cursor(columns, (f32x16::splat(simd, y as f32) * self.down).to_int::<i32x16<S>>() + self.first)
    }

    #[inline(always)]
    pub fn next(&self, Cursor(columns, of_row): &mut Cursor<S>) -> Colors<S> {
        let offsets = ((*columns * self.across).to_int::<i32x16<S>>() + *of_row).max(0).min(65_536);
        *columns += STRIP as f32;
        (self.start + self.way * offsets).high_halves()
    }
}

impl<S: Simd> ColorSource<S> for TwoStops<'_> {
    #[inline(always)]
    fn fill(&mut self, simd: S, pixel: [i32; 2], colors: &mut [Wide]) {
        let ramp = self.ramp(simd);
        let mut cursor = ramp.from(simd, pixel);
        for strip in colors.as_chunks_mut().0 {
            store(ramp.next(&mut cursor), strip);
        }
    }
}

impl<S: Simd> Stretch<S> {
    /// The stretch that follows the first `passed` stops.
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
    fn holds(&self, offsets: Lanes<S>) -> mask32x16<S> {
        offsets.0.simd_ge(self.range[0]) & offsets.0.simd_lt(self.range[1])
    }

    #[inline(always)]
    fn colors(&self, offsets: Lanes<S>) -> Run<S> {
        let [first, second] =
            doubled(((offsets - self.before.offset) * self.before.steepness).steps(65_536.0));
        let first = (self.start + self.way * first).high_halves();
        let second = (self.start + self.way * second).high_halves();
        if self.needs_premultiplying {
            [premultiplied(first), premultiplied(second)]
        } else {
            [first, second]
        }
    }
}

/// Whether a shading is a gradient that is opaque everywhere.
pub(super) fn is_opaque(shading: &Shading, stops: &[PackedStop]) -> bool {
    let [distance, _, _, squares, _] = shading.numbers;
    let is_everywhere = match shading.kind {
        kind::TWO_STOPS | kind::LINEAR | kind::SWEEP => true,
        kind::RADIAL => distance == 0.0 || squares < 0.0,
        _ => false,
    };
    is_everywhere && extend(shading, 0) != Extend::None && stops.iter().all(|stop| stop.color[3] == wide::ONE)
}

/// The offset of the last circle through each position, and a mask of the positions that have such a circle. The mask
/// is `None` if every position has one.
#[inline(always)]
fn radial<S: Simd>(simd: S, shading: &Shading, [x, y]: [Lanes<S>; 2]) -> (Lanes<S>, Option<mask32x16<S>>) {
    let [distance, radius, growth, squares, inverse] = shading.numbers;
    // Circles with one centre need only the distance from it.
    if distance == 0.0 {
        return (
            ((x * x + y * y).root().taken_from(radius) * (Exact(growth) * inverse).0).clamp(-1e9, 1e9),
            None,
        );
    }
    let half = x * distance + (Exact(radius) * growth).0;
    let rest = x * x + y * y - (Exact(radius) * radius).0;
    let under = half * half - rest * squares;
    // This form of the roots subtracts no nearly equal numbers, even where the circles almost touch.
    let sum = half.abs() + under.root();
    let sign = Lanes::all(simd, 1.0).but(half.0.simd_lt(0.0), Lanes::all(simd, -1.0));
    let near = rest * sum.at_least(1e-12).inverse() * sign;
    let far = if squares == 0.0 { near } else { sum * inverse * sign };
    let (last, first) = (near.max(far), near.min(far));
    // With one circle inside the other, the root towards the larger circle never has a negative radius.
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

/// The angle of each position in turns, from the x axis towards the y axis.
#[inline(always)]
fn turns<S: Simd>([x, y]: [Lanes<S>; 2]) -> Lanes<S> {
    const ARC_TANGENT: [f32; 5] = [0.003_316_009, -0.013_549_338, 0.028_670_33, -0.052_568_797, 0.159_133_61];
    let slope = x.abs().min(y.abs()) * x.abs().max(y.abs()).inverse();
    let turn = slope * (slope * slope).polynomial(ARC_TANGENT);
    let turn = turn.but(y.abs().0.simd_gt(x.abs().0), turn.taken_from(0.25));
    let turn = turn.but(x.0.simd_lt(0.0), turn.taken_from(0.5));
    turn.but(y.0.simd_lt(0.0), turn.taken_from(1.0))
}
