//! A blurred rounded rectangle, in closed form.

use fearless_simd::prelude::*;

use super::{Source, positions};
use crate::base::wide;
use crate::cpu::blend::Colors;
use crate::cpu::lanes::Lanes;
use crate::cpu::sums::doubled;
use crate::prepare::shading::Shading;

pub(super) struct BoxShadow<'a>(pub &'a Shading);

impl<S: Simd> Source<S> for BoxShadow<'_> {
    /// Between its round corners a box blurs along each axis on its own. The corners are summed in slices.
    #[inline(always)]
    fn strip(&mut self, simd: S, pixel: [i32; 2]) -> Colors<S> {
        let ([x, y], [across, down, radius, ..]) = (positions(simd, self.0, pixel), self.0.numbers);
        let (x, y, across, down) = (x.abs(), y.abs(), Lanes::all(simd, across), Lanes::all(simd, down));
        // Slices lie across the nearer edge.
        let swaps = (x - across).0.simd_lt((y - down).0);
        let (x, y) = (x.but(swaps, y), y.but(swaps, x));
        let (across, down) = (across.but(swaps, down), down.but(swaps, across));
        let (inner_x, inner_y) = (across - radius, down - radius);
        let is_deep = (x + 4.0).0.simd_lt(inner_x.0);
        if is_deep.all_true() {
            return Colors::splat(simd, wide::ONE);
        }
        let mut sum = blurred_span(across, x) * blurred_span(inner_y, y);
        for depth in [y - inner_y, -y - inner_y] {
            let mut start = (depth - 3.5).at_least(0.0);
            let height = ((depth + 3.5).min(Lanes::all(simd, radius)) - start) * 0.1;
            let is_near = height.0.simd_gt(0.0);
            if is_near.all_false() {
                continue;
            }
            let mut below = normal(start - depth);
            for _ in 0..10 {
                let middle = start + height * 0.5;
                let reach = inner_x + (middle.taken_from(radius) * (middle + radius)).root();
                start = start + height;
                let above = normal(start - depth);
                (sum, below) = (sum.but(is_near, sum + (above - below) * blurred_span(reach, x)), above);
            }
        }
        let shades = sum.but(is_deep, Lanes::all(simd, 1.0)).steps(65_535.0);
        doubled(shades | (shades << 16)).bitcast()
    }
}

/// The normal distribution up to `x`, to within 0.0003.
#[inline(always)]
fn normal<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let base =
        Lanes(x.0.abs().min(8.0)).polynomial([0.019_527, 0.000_344, 0.115_194, 0.196_854, 1.0]).inverse();
    let tail = (base * base) * (base * base) * 0.5;
    tail.taken_from(1.0).but(x.0.simd_lt(0.0), tail)
}

/// A blurred span from `-half` to `half`.
#[inline(always)]
fn blurred_span<S: Simd>(half: Lanes<S>, at: Lanes<S>) -> Lanes<S> {
    normal(half - at) - normal(-half - at)
}
