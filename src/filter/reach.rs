//! Where a filter's result lies, and how far a change to its source carries.

use kurbo::{Affine, Point, Vec2};

use super::kernel::{Blur, SIGMAS};
use super::{Filter, FilterInput, FilterNode, Primitive};
use crate::geometry::{Bounds, round};

/// A blur's standard deviations along the target's axes.
pub(super) fn placed_sigma([across, down]: [f64; 2], transform: Affine) -> [f64; 2] {
    let [a, b, c, d, ..] = transform.as_coeffs();
    [(a * across).hypot(c * down), (b * across).hypot(d * down)]
}

pub(super) fn placed_offset([x, y]: [f64; 2], transform: Affine) -> Vec2 {
    (transform.with_translation(Vec2::ZERO) * Point::new(x, y)).to_vec2()
}

pub(super) fn whole(offset: Vec2) -> Vec2 {
    Vec2::new(round(offset.x), round(offset.y))
}

/// The box around some pixels and all that they read, through a filter with this [influence](Filter::influence).
pub(crate) fn with_sources(pixels: Bounds, influence: Bounds) -> Bounds {
    let by = influence.hull(Bounds::default());
    Bounds::new(pixels.x0 - by.x1, pixels.y0 - by.y1, pixels.x1 - by.x0, pixels.y1 - by.y0)
}

impl Filter {
    /// The box around the filter's result, given the box around its source. Both are after `transform`.
    pub(crate) fn bounds(&self, source: Bounds, transform: Affine) -> Bounds {
        let placed = |region: Option<Bounds>| region.map(|region| region.transformed(transform));
        let cut = |bounds: Bounds, region| placed(region).map_or(bounds, |region| bounds.intersect(region));
        let finish = |node: &FilterNode, bounds| {
            let filled = placed(self.region()).filter(|_| node.primitive.fills_region(true));
            cut(cut(filled.unwrap_or(bounds), node.region), self.region())
        };
        self.follow(cut(source, self.region()), transform, |sigma| SIGMAS * sigma, |offset| offset, finish)
    }

    /// The range of offsets, in whole pixels, from a source pixel to the result's pixels that depend on it.
    pub(crate) fn influence(&self, transform: Affine) -> Bounds {
        let reach = |sigma| Blur::new(sigma).reach().into();
        self.follow(Bounds::default(), transform, reach, whole, |_, bounds| bounds)
    }

    /// The pixels of a layer's result that depend on those in `changed`.
    pub(crate) fn spread(&self, changed: Bounds, transform: Affine) -> Bounds {
        let Some(by) = self.influence(transform).non_empty().filter(|_| !changed.is_empty()) else {
            return Bounds::EMPTY;
        };
        // At a smaller scale the layer's images and inner filters reach differently, so `changed` does not hold there.
        if self.shrinks_layer(transform) {
            return Bounds::EVERYWHERE;
        }
        // The source is painted in a space of its own, whose rounding may differ by a hair.
        let Bounds { x0, y0, x1, y1 } = changed.inflated(1.0 / 8192.0, 1.0 / 8192.0).rounded_out();
        Bounds::new(x0 + by.x0, y0 + by.y0, x1 + by.x1, y1 + by.y1)
    }

    /// Carries the source's box through the graph, and returns the last node's. `reach` gives a blur's radius from its
    /// sigma, `snap` rounds an offset, and `finish` adjusts each node's box.
    fn follow(
        &self,
        source: Bounds,
        transform: Affine,
        reach: impl Fn(f64) -> f64,
        snap: impl Fn(Vec2) -> Vec2,
        finish: impl Fn(&FilterNode, Bounds) -> Bounds,
    ) -> Bounds {
        let blurred = |bounds: Bounds, sigma| {
            let [across, down] = placed_sigma(sigma, transform).map(&reach);
            bounds.inflated(across, down)
        };
        let moved = |bounds: Bounds, offset| bounds.moved(snap(placed_offset(offset, transform)));
        let mut results: Vec<Bounds> = Vec::with_capacity(self.nodes().len());
        for node in self.nodes() {
            let inputs = node.primitive.inputs().into_iter().map(|input| match input {
                FilterInput::Node(index) => results[index as usize],
                FilterInput::Source | FilterInput::SourceAlpha => source,
            });
            let read = inputs.fold(Bounds::EMPTY, Bounds::hull);
            let bounds = match node.primitive {
                Primitive::Blur { sigma, .. } => blurred(read, sigma),
                Primitive::DropShadow { offset, sigma, .. } => read.hull(moved(blurred(read, sigma), offset)),
                Primitive::Offset { offset, .. } => moved(read, offset),
                _ => read,
            };
            results.push(finish(node, bounds));
        }
        results[results.len() - 1]
    }
}
