//! A blurred rounded rectangle, in closed form.
//!
//! That form is slow at the corners. But an axis-aligned shadow does not change along its straight sides, so a table of
//! its corners, one row and one column holds the whole shadow. The table stays valid while the shadow only moves by
//! whole pixels.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use foldhash::HashMap;
use parking_lot::Mutex;

use super::{ColorSource, RUN, Run, positions, source_by_runs, spread, store_run};
use crate::base::wide::{self, Wide};
use crate::cpu::lanes::Lanes;
use crate::geometry::Rect;
use crate::prepare::shading::Shading;

/// This many standard deviations from where a corner starts, the corner no longer changes any bit of a shade.
const CORNER_REACH: f64 = 8.5;

/// Up to this size, a position's rounding error is far less than the half a standard deviation that [`CORNER_REACH`]
/// has to spare.
const MAX_STEADY: f32 = 65_536.0;

/// The most shades in one table, and in all.
const MAX_TABLE: usize = 1 << 18;
const MAX_SHADES: usize = 1 << 21;

/// The tables of recent shadows, and their total number of shades. All are dropped when that would pass [`MAX_SHADES`].
#[derive(Default)]
pub(in crate::cpu) struct Shadows(Mutex<(HashMap<Name, Arc<Table>>, usize)>);

/// The bits of a shadow's place and shape, and its record's box.
type Name = ([u32; 7], [i32; 4]);

struct Table {
    /// The columns that the table stores, on the left and on the right. Those between equal the first in `level[0]`.
    columns: [Range<i32>; 2],
    top: i32,
    /// The columns and the rows along which nothing changes. They may be empty.
    level: [Range<i32>; 2],
    /// Each row is computed when it is first painted.
    rows: Vec<OnceLock<Box<[u16]>>>,
}

pub(super) struct Tabled<'a>(BoxShadow<'a>, Arc<Table>);

impl<'a> Tabled<'a> {
    /// For a record with this box. `None` unless the shadow is upright, and its corners are not too large.
    pub fn new(shading: &'a Shading, bounds: Rect, shadows: &Shadows) -> Option<Self> {
        let Shading {
            linear: [a, b, c, d], translation: [e, f], numbers: [across, down, radius, ..], ..
        } = *shading;
        if b != 0.0
            || c != 0.0
            || a == 0.0
            || d == 0.0
            || [e, f, across, down].iter().any(|it| it.abs() > MAX_STEADY)
        {
            return None;
        }
        let level = [
            level_part(bounds.x0..bounds.x1, [a, e], across - radius),
            level_part(bounds.y0..bounds.y1, [d, f], down - radius),
        ];
        // A run may start anywhere in the box, or a strip before it.
        let run = RUN as i32;
        let columns = [bounds.x0 - run..level[0].start + run, level[0].end - run..bounds.x1 + 2 * run];
        let columns = columns.map(|part| part.start..part.start + part.len().next_multiple_of(RUN) as i32);
        let height = bounds.height() as usize + 1 - level[1].len();
        let count = (columns[0].len() + columns[1].len()) * height;
        if count > MAX_TABLE {
            return None;
        }
        let name = ([a, d, e, f, across, down, radius].map(f32::to_bits), bytemuck::cast(bounds));
        let (tables, total) = &mut *shadows.0.lock();
        if !tables.contains_key(&name) {
            if *total + count > MAX_SHADES {
                tables.clear();
                *total = 0;
            }
            *total += count;
            tables.insert(
                name,
                Arc::new(Table { columns, top: bounds.y0, level, rows: vec![OnceLock::new(); height] }),
            );
        }
        Some(Self(BoxShadow(shading), Arc::clone(&tables[&name])))
    }
}

/// The pixels of `all` along one axis that are far from the corners, which start `inner` from the middle.
fn level_part(all: Range<i32>, [step, first]: [f32; 2], inner: f32) -> Range<i32> {
    let middle = -f64::from(first) / f64::from(step);
    let reach = (f64::from(inner) - CORNER_REACH) / f64::from(step.abs());
    let start = ((middle - reach).ceil() as i32).clamp(all.start, all.end);
    start..((middle + reach).floor() as i32).clamp(start, all.end)
}

impl<S: Simd> ColorSource<S> for Tabled<'_> {
    #[inline(always)]
    fn fill(&mut self, simd: S, [x, y]: [i32; 2], colors: &mut [Wide]) {
        let Table { columns: [left, right], top, level: [across, down], rows } = &*self.1;
        let index = match y < down.end {
            true => y.min(down.start) - top,
            false => y + 1 - down.len() as i32 - top,
        };
        let row = &rows[index as usize];
        if row.get().is_none() {
            let mut shades = Vec::with_capacity(left.len() + right.len());
            for x in left.clone().step_by(RUN).chain(right.clone().step_by(RUN)) {
                shades.extend(self.0.shades(simd, [x, y]).to_array().map(|shade| shade as u16));
            }
            // Another thread may have set the row first, to the same shades.
            _ = row.set(shades.into());
        }
        let (before, after) = row.get().expect("it was just set").split_at(left.len());
        let middle = spread(i32x16::splat(simd, before[(across.start - left.start) as usize].into()));
        for (output, x) in colors.as_chunks_mut().0.iter_mut().zip((x..).step_by(RUN)) {
            let shades = if x < across.start {
                &before[(x - left.start) as usize..]
            } else if x + RUN as i32 > across.end {
                &after[(x - right.start) as usize..]
            } else {
                store_run(middle, output);
                continue;
            };
            let shades = &shades[..RUN];
            store_run(spread(i32x16::from_fn(simd, |lane| shades[lane].into())), output);
        }
    }
}

pub(super) struct BoxShadow<'a>(pub &'a Shading);
source_by_runs!([] BoxShadow<'_>);

impl BoxShadow<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, pixel: [i32; 2]) -> Run<S> {
        spread(self.shades(simd, pixel))
    }

    #[inline(always)]
    fn shades<S: Simd>(&self, simd: S, pixel: [i32; 2]) -> i32x16<S> {
        self.shades_at(simd, positions(simd, self.0, pixel))
    }

    /// Compiled once, on its own.
    #[inline(always)]
    pub fn shades_at<S: Simd>(&self, simd: S, at: [Lanes<S>; 2]) -> i32x16<S> {
        simd.vectorize(
            #[inline(always)]
            || self.compute(simd, at),
        )
    }

    /// Between its round corners, a box's blur is the product of a blur along each axis. The corners are integrated in
    /// slices.
    #[inline(always)]
    fn compute<S: Simd>(&self, simd: S, [x, y]: [Lanes<S>; 2]) -> i32x16<S> {
        let [across, down, radius, ..] = self.0.numbers;
        let x = x.abs();
        let y = y.abs();
        let across = Lanes::all(simd, across);
        let down = Lanes::all(simd, down);
        // Slices lie across the nearer edge.
        let swaps = (x - across).0.simd_lt((y - down).0);
        let (x, y) = (x.but(swaps, y), y.but(swaps, x));
        let (across, down) = (across.but(swaps, down), down.but(swaps, across));
        let inner_x = across - radius;
        let inner_y = down - radius;
        let is_deep = (x + 4.0).0.simd_lt(inner_x.0);
        if is_deep.all_true() {
            return i32x16::splat(simd, wide::ONE.into());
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
                sum = sum.but(is_near, sum + (above - below) * blurred_span(reach, x));
                below = above;
            }
        }
        sum.but(is_deep, Lanes::all(simd, 1.0)).steps(65_535.0)
    }
}

/// The cumulative normal distribution at `x`, to within 0.0003.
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
