//! Lights a surface whose height is the input's alpha, with the arithmetic of `shaders/lighting.wgsl`.

use std::array::from_fn;

use super::{Effect, LATTICE};
use crate::base::exact::Exact;
use crate::base::half::Floats;
use crate::filter::light;

/// Where a lamp's numbers start in the table.
const NUMBERS: usize = LATTICE + 4;

type Vector = [Exact; 3];

fn dot(a: Vector, b: Vector) -> Exact {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(vector: Vector) -> Vector {
    let inverse = dot(vector, vector).root().inverse();
    vector.map(|part| part * inverse)
}

impl Effect<'_> {
    /// Sobel's slope of the alpha along an axis. At the surface's edge it uses only the pixels inside.
    fn slope(self, at: [i32; 2], axis: usize) -> Exact {
        let edges: [i32; 4] = bytemuck::cast(self.rect(LATTICE));
        let reach =
            |axis: usize| [-i32::from(at[axis] > edges[axis]), i32::from(at[axis] < edges[axis + 2] - 1)];
        let ([before, after], [first, last]) = (reach(axis), reach(1 - axis));
        let alpha = |along: i32, aside: i32| {
            let step = if axis == 0 { [along, aside] } else { [aside, along] };
            i32::from(self.input([at[0] + step[0], at[1] + step[1]])[3])
        };
        let rise: i32 = (first..=last)
            .map(|aside| (2 - aside.abs()) * (alpha(after, aside) - alpha(before, aside)))
            .sum();
        let run = ((2 + last - first) * (after - before)).max(1);
        Exact(rise as f32) * (2.0 / 65_535.0) * Exact(run as f32).inverse()
    }

    pub(super) fn lit(self, at: [i32; 2]) -> Floats {
        let [kind, is_specular, _] = self.operation.arguments;
        let [height, strength, shininess, r, g, b, x, y, z, above, focus, cone] =
            from_fn(|at| self.factor(NUMBERS + at));
        let direction = [x, y, z].map(Exact);
        let normal = unit([-(self.slope(at, 0) * height), -(self.slope(at, 1) * height), Exact::ONE]);
        let mut to_light = direction;
        let mut amount = Exact(strength);
        if kind != light::DISTANT {
            let [x, y] = self
                .position(at)
                .map(|along| -(Exact((along >> 32) as i32 as f32) + (along as u32 >> 16) as f32 / 65_536.0));
            to_light = unit([x, y, Exact(above) - Exact::unit_of(self.input(at)[3]) * height]);
        }
        if kind == light::SPOT {
            let cosine = -dot(to_light, direction);
            amount = if cosine.0 > 0.0 && cosine.0 >= cone {
                amount * cosine.power(focus).min(Exact::ONE)
            } else {
                Exact::ZERO
            };
        }
        let reflected = match is_specular {
            0 => dot(normal, to_light),
            _ => dot(normal, unit([to_light[0], to_light[1], to_light[2] + 1.0]))
                .clamp(0.0, 1.0)
                .power(shininess),
        };
        let [r, g, b] = [r, g, b].map(|color| (amount * reflected * color).clamp(0.0, 1.0));
        [r, g, b, if is_specular == 0 { Exact::ONE } else { r.max(g).max(b) }]
    }
}
