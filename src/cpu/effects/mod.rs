//! A filter's rarer operations, a pixel at a time, with the arithmetic of `shaders/effects.wgsl`.
//!
//! This file has those that move or compare pixels. `colors.rs` has those that compute colours, and `lighting.rs` and
//! `noise.rs` one each. All work on both kinds of pixel.

mod colors;
mod lighting;
mod noise;

use std::array::from_fn;

use super::texels::TexelBuffer;
use crate::base::exact::Exact;
use crate::base::half::{self, Floats};
use crate::base::wide::{self, Wide};
use crate::filter::{Operation, View, operation};
use crate::geometry::Rect;

/// The words of a lattice, with which a table may start.
const LATTICE: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Effect<'a> {
    pub operation: &'a Operation,
    pub table: &'a [u32],
    pub texels: TexelBuffer<'a>,
    pub is_float: bool,
}

impl Effect<'_> {
    #[inline(never)]
    pub fn run_row(self, y: i32, row: &mut [Wide]) {
        for (pixel, x) in row.iter_mut().zip(self.operation.output.rect.x0..) {
            *pixel = self.pixel([x, y]);
        }
    }

    fn pixel(self, at: [i32; 2]) -> Wide {
        match self.operation.kind {
            operation::WARP => self.interpolated(self.position(at)),
            operation::MASK => self.masked(at),
            operation::EXTREME => self.extreme(at),
            operation::DISPLACE => self.displaced(at),
            operation::TILE => self.input(wrapped(at, self.rect(0))),
            operation::WEIGH => self.weighed(at),
            operation::MIX => self.premultiplied_mix(at),
            operation::NOISE => self.pack(self.noise(at)),
            operation::LIGHT => self.pack(self.lit(at)),
            _ => self.recolored(at),
        }
    }

    fn texel(self, view: View, [x, y]: [i32; 2]) -> Wide {
        if view.rect.contains_pixel(x, y) { self.texels.wide_from(view, x, y)[0] } else { wide::CLEAR }
    }

    fn input(self, at: [i32; 2]) -> Wide {
        self.texel(self.operation.input, at)
    }

    fn unpack(self, pixel: Wide) -> Floats {
        half::floats_of(pixel, self.is_float)
    }

    fn pack(self, floats: Floats) -> Wide {
        half::pixel_of(floats, self.is_float)
    }

    fn factor(self, index: usize) -> f32 {
        f32::from_bits(self.table[index])
    }

    fn rect(self, index: usize) -> Rect {
        bytemuck::cast::<[u32; 4], _>(from_fn(|edge| self.table[index + edge]))
    }

    /// The lattice's position for a pixel, with 32 bits after the point.
    fn position(self, [x, y]: [i32; 2]) -> [i64; 2] {
        let number =
            |index: usize| i64::from(self.table[2 * index]) | i64::from(self.table[2 * index + 1]) << 32;
        let Rect { x0, y0, .. } = self.operation.output.rect;
        [0, 1].map(|axis| {
            let across = number(2 + axis).wrapping_mul((x - x0).into());
            number(axis).wrapping_add(across).wrapping_add(number(4 + axis).wrapping_mul((y - y0).into()))
        })
    }

    /// `part` is in 65,536ths of the way.
    fn between(self, start: Wide, end: Wide, part: u32) -> Wide {
        if !self.is_float {
            let sum = |at: usize| u32::from(start[at]) * (65_536 - part) + u32::from(end[at]) * part;
            return from_fn(|at| ((sum(at) + 32_768) >> 16) as u16);
        }
        let [start, end] = [start, end].map(|pixel| self.unpack(pixel));
        let [near, far] = [65_536 - part, part].map(|weight| weight as f32 / 65_536.0);
        self.pack(from_fn(|at| start[at] * near + end[at] * far))
    }

    /// The input between four pixels, of which the position's whole part is the first.
    fn interpolated(self, position: [i64; 2]) -> Wide {
        let [x, y] = position.map(|along| (along >> 32) as i32);
        let [across, down] = position.map(|along| along as u32 >> 16);
        let column = |x| self.between(self.input([x, y]), self.input([x, y.wrapping_add(1)]), down);
        self.between(column(x), column(x.wrapping_add(1)), across)
    }

    fn masked(self, at: [i32; 2]) -> Wide {
        let Rect { x0, y0, x1, y1 } = self.rect(LATTICE);
        let [x, y] = self.position(at).map(|along| {
            ((along >> 32) as i32).clamp(-(1 << 21), 1 << 21) * 256 + (along as u32 >> 24) as i32
        });
        let inside = |at: i32, low: i32, high: i32| {
            ((high - at).clamp(-128, 128) + (at - low).clamp(-128, 128)).max(0) as u32
        };
        self.between(wide::CLEAR, self.input(at), inside(x, x0, x1) * inside(y, y0, y1))
    }

    fn extreme(self, [x, y]: [i32; 2]) -> Wide {
        let [axis, spacing, is_greatest] = self.operation.arguments;
        let [across, down] = [spacing * (1 - axis), spacing * axis];
        let pixels = [-1, 0, 1].map(|side| self.input([x + side * across, y + side * down]));
        from_fn(|channel| {
            let order = |&code: &u16| match self.is_float && channel < 3 && code >= 0x8000 {
                true => 0x8000 - i32::from(code),
                false => code.into(),
            };
            let codes = pixels.iter().map(|pixel| pixel[channel]);
            if is_greatest != 0 { codes.max_by_key(order) } else { codes.min_by_key(order) }.unwrap_or(0)
        })
    }

    fn displaced(self, at: [i32; 2]) -> Wide {
        let map = half::straight(self.unpack(self.texel(self.operation.other, at)));
        let [x, y] = [0, 1].map(|axis| map[self.operation.arguments[axis] as usize].clamp(0.0, 1.0) - 0.5);
        self.interpolated([0, 1].map(|axis| {
            let shift = x * self.factor(axis) + y * self.factor(axis + 2);
            (i64::from(at[axis]) << 32) + (i64::from((shift * 256.0 + Exact(0.5)).0.floor() as i32) << 24)
        }))
    }
}

/// The pixel of `tile` that shows at a place where the tile repeats.
fn wrapped([x, y]: [i32; 2], Rect { x0, y0, x1, y1 }: Rect) -> [i32; 2] {
    [x0 + (x - x0).rem_euclid(x1 - x0), y0 + (y - y0).rem_euclid(y1 - y0)]
}
