//! Perlin noise, with the arithmetic of `shaders/noise.wgsl`.

use std::array::from_fn;

use super::{Effect, LATTICE};
use crate::base::exact::Exact;
use crate::base::half::{self, Floats};
use crate::filter::NOISE_CELLS;

/// Where the shuffled cells and the gradients start in the table, after the seams.
const CELLS: usize = LATTICE + 4;
const GRADIENTS: usize = CELLS + NOISE_CELLS;

fn between(start: Exact, end: Exact, part: Exact) -> Exact {
    start + part * (end - start)
}

impl Effect<'_> {
    pub(super) fn noise(self, at: [i32; 2]) -> Floats {
        let [octaves, is_fractal, _] = self.operation.arguments;
        let position = self.position(at);
        let mut sums = [Exact::ZERO; 4];
        for octave in 0..octaves {
            let noise = self.octave(position.map(|along| along << octave), octave);
            let strength = 1.0 / (1 << octave) as f32;
            sums =
                from_fn(|at| sums[at] + if is_fractal != 0 { noise[at] } else { noise[at].abs() } * strength);
        }
        half::premultiplied(
            sums.map(|sum| if is_fractal != 0 { sum * 0.5 + 0.5 } else { sum }.clamp(0.0, 1.0)),
        )
    }

    fn octave(self, position: [i64; 2], octave: i32) -> Floats {
        let cell = |axis: usize, side: i32| {
            let [seam, back] = [0, 1].map(|word| (self.table[LATTICE + 2 * axis + word] as i32) << octave);
            let cell = ((position[axis] >> 32) as i32).wrapping_add(side);
            (if cell >= seam { cell.wrapping_sub(back) } else { cell }) as usize % NOISE_CELLS
        };
        let shuffled = |index: usize| self.table[CELLS + index % NOISE_CELLS] as usize;
        let [x, y] = position.map(|along| Exact((along as u32 >> 16) as f32 / 65_536.0));
        let [ease_x, ease_y] = [x, y].map(|part| part * part * (Exact(3.0) - part * 2.0));
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            (shuffled(shuffled(cell(0, right)) + cell(1, down)), x - right as f32, y - down as f32)
        });
        from_fn(|channel| {
            let [a, b, c, d] = corners.map(|(index, x, y)| {
                let gradient = GRADIENTS + 2 * (channel * NOISE_CELLS + index);
                x * self.factor(gradient) + y * self.factor(gradient + 1)
            });
            between(between(a, b, ease_x), between(c, d, ease_x), ease_y)
        })
    }
}
