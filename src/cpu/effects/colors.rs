//! Operations that compute colours: convolutions, transfer functions, and the common ones in a float frame.

use std::array::from_fn;

use super::{Effect, wrapped};
use crate::base::color_space::Transfer;
use crate::base::exact::Exact;
use crate::base::half::{self, Floats};
use crate::base::wide::{self, Wide};
use crate::cpu::composite::float_composite;
use crate::filter::{EdgeMode, function, operation};

/// The values that a result is clamped to: from 0 to 1, and as far beyond as its inputs go. So highlights survive, and
/// other content looks as it does in an integer frame.
#[derive(Clone, Copy)]
struct Limits(f32, f32);

impl Limits {
    const USUAL: Self = Self(0.0, 1.0);

    fn holding(self, [r, g, b, _]: Floats) -> Self {
        Self(self.0.min(r.0).min(g.0).min(b.0), self.1.max(r.0).max(g.0).max(b.0))
    }

    fn of_straight(self, [r, g, b, a]: Floats) -> Floats {
        [r.clamp(self.0, self.1), g.clamp(self.0, self.1), b.clamp(self.0, self.1), a.clamp(0.0, 1.0)]
    }

    fn of_premultiplied(self, [r, g, b, a]: Floats) -> Floats {
        let a = a.clamp(0.0, 1.0);
        Self((a * self.0).0, (a * self.1).0).of_straight([r, g, b, a])
    }
}

impl Effect<'_> {
    /// The operations that read each input at one pixel.
    pub(super) fn recolored(self, at: [i32; 2]) -> Wide {
        let [first, second, _] = self.operation.arguments;
        let (top, bottom) = (self.input(at), self.texel(self.operation.other, at));
        let straight @ [r, g, b, a] = half::straight(self.unpack(top));
        let result = match self.operation.kind {
            operation::BLEND => return float_composite(first as u32, top, bottom),
            operation::ARITHMETIC => return self.arithmetic([top, bottom].map(|pixel| self.unpack(pixel))),
            operation::LOOK_UP => {
                let curve = if first != 0 { Transfer::to_light } else { Transfer::of_light };
                let [r, g, b] = [r, g, b].map(|value| curve(Transfer::Srgb, value));
                [r, g, b, a]
            }
            _ if top[3] == 0 && first == 0 => return wide::CLEAR,
            operation::TRANSFER => from_fn(|channel| self.transferred(channel, straight[channel])),
            _ => {
                let limits =
                    if second != 0 { Limits(-half::MAX, half::MAX) } else { Limits::USUAL.holding(straight) };
                limits.of_straight(from_fn(|row| {
                    let term = |column: usize| straight[column] * self.factor(5 * row + column);
                    (0..4).fold(Exact(self.factor(5 * row + 4)), |sum, column| sum + term(column))
                }))
            }
        };
        self.pack(half::premultiplied(result))
    }

    pub(super) fn premultiplied_mix(self, at: [i32; 2]) -> Wide {
        let given = self.unpack(self.input(at));
        let mixed @ [r, g, b, _] = Limits::USUAL.holding(given).of_straight(from_fn(|row| {
            let term = |column: usize| given[column.min(3)] * self.factor(5 * row + column);
            (0..4).fold(term(4), |sum, column| sum + term(column))
        }));
        // Packed with their alpha, the colours would lose their light.
        let [r, g, b, _] = self.pack([r, g, b, Exact::ONE]);
        [r, g, b, self.pack(mixed)[3]]
    }

    fn arithmetic(self, [top, bottom]: [Floats; 2]) -> Wide {
        let k = |index| self.factor(index);
        let sums = from_fn(|at| top[at] * bottom[at] * k(0) + top[at] * k(1) + bottom[at] * k(2) + k(3));
        self.pack(Limits::USUAL.holding(top).holding(bottom).of_premultiplied(sums))
    }

    fn transferred(self, channel: usize, given: Exact) -> Exact {
        let [kind, start, count, _] = from_fn(|word| self.table[4 * channel + word]);
        let entry = |index: u32| Exact(self.factor((start + index.min(count - 1)) as usize));
        let value = given.clamp(0.0, 1.0);
        let result = match kind {
            function::IDENTITY => return given,
            function::TABLE => {
                let along = value * (count - 1) as f32;
                let index = along.0 as u32;
                entry(index) + (along - index as f32) * (entry(index + 1) - entry(index))
            }
            function::DISCRETE => entry((value * count as f32).0 as u32),
            _ => {
                let [amplitude, exponent, offset] = from_fn(|word| self.factor(4 * channel + 1 + word));
                (if exponent == 1.0 { value } else { value.power(exponent) }) * amplitude + offset
            }
        };
        result.clamp(0.0, 1.0)
    }

    pub(super) fn weighed(self, at @ [x, y]: [i32; 2]) -> Wide {
        let [columns, rows, mode] = self.operation.arguments;
        let (edges, bias, keeps_alpha) = (self.rect(2), self.factor(6), mode >= 4);
        let (left, top) = (x - self.table[0] as i32, y - self.table[1] as i32);
        let (mut sums, mut limits) = ([Exact::ZERO; 4], Limits::USUAL);
        for tap in 0..columns * rows {
            let place @ [x, y] = [left + tap % columns, top + tap / columns];
            let place = match mode % 4 {
                mode if mode == EdgeMode::Wrap as i32 => wrapped(place, edges),
                mode if mode == EdgeMode::None as i32 => place,
                _ => [x.clamp(edges.x0, edges.x1 - 1), y.clamp(edges.y0, edges.y1 - 1)],
            };
            let floats = self.unpack(self.input(place));
            let floats = if keeps_alpha { half::straight(floats) } else { floats };
            limits = limits.holding(floats);
            sums = from_fn(|channel| sums[channel] + floats[channel] * self.factor(7 + tap as usize));
        }
        let [r, g, b, a] = sums;
        if keeps_alpha {
            let alpha = Exact::unit_of(self.input(at)[3]);
            return self.pack(half::premultiplied(limits.of_straight([r + bias, g + bias, b + bias, alpha])));
        }
        let alpha = (a + bias).clamp(0.0, 1.0);
        let [r, g, b] = [r, g, b].map(|sum| sum + alpha * bias);
        self.pack(limits.of_premultiplied([r, g, b, alpha]))
    }
}
