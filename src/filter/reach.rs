//! Where a filter's result lies, and how far a change to its source carries.

use kurbo::{Affine, Point, Vec2};

use super::kernel::{Blur, SIGMAS};
use super::lattice::upright;
use super::{EdgeMode, Filter, FilterInput, FilterNode, Primitive};
use crate::geometry::Bounds;

/// An offset within this many pixels of a whole number counts as whole.
const LEAST_FRACTION: f64 = 1.0 / 512.0;

/// The reach of a primitive that can carry a pixel anywhere.
const ANYWHERE: [f64; 2] = [1e9; 2];

/// A blur's standard deviations along the target's axes.
pub(super) fn placed_sigma([across, down]: [f64; 2], transform: Affine) -> [f64; 2] {
    let [a, b, c, d, ..] = transform.as_coeffs();
    [(a * across).hypot(c * down), (b * across).hypot(d * down)]
}

pub(super) fn placed_offset([x, y]: [f64; 2], transform: Affine) -> Vec2 {
    (transform.with_translation(Vec2::ZERO) * Point::new(x, y)).to_vec2()
}

/// An offset in pixels, as a whole part and the fractions that remain.
pub(super) fn split_offset(offset: [f64; 2], transform: Affine) -> (Vec2, [f64; 2]) {
    let by = placed_offset(offset, transform);
    let whole = (by + Vec2::splat(LEAST_FRACTION)).floor();
    (
        whole,
        [by.x - whole.x, by.y - whole.y]
            .map(|fraction| if fraction < LEAST_FRACTION { 0.0 } else { fraction }),
    )
}

/// Whether a blur's axes lie between the target's, so that it is no blur along x and then along y.
pub(super) fn is_oblique(sigma @ [across, down]: [f64; 2], transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let [x, y] = placed_sigma(sigma, transform);
    (a * b * across * across + c * d * down * down).abs() > (0.005 * x * y).max(0.02)
}

/// How far a primitive reads, in the target's pixels, if it reads `reach` on its upright grid.
fn turned(transform: Affine, reach: impl Fn(Affine) -> [f64; 2]) -> [f64; 2] {
    let Some((scale, to_upright)) = upright(transform) else { return reach(transform) };
    // Each of the two warps reads one pixel further.
    let [x, y] = reach(scale).map(|reach| reach + 1.0);
    placed_half([x, y], to_upright.inverse()).map(|reach| (reach + 1.0).ceil())
}

fn blur_reach(sigma: [f64; 2], transform: Affine) -> [f64; 2] {
    let reach = |transform| placed_sigma(sigma, transform).map(|sigma| Blur::new(sigma).reach().into());
    if is_oblique(sigma, transform) { turned(transform, reach) } else { reach(transform) }
}

fn grown(bounds: Bounds, [x, y]: [f64; 2]) -> Bounds {
    bounds.inflated(x, y)
}

/// Half the size of the box around a transformed box, which has half this size.
fn placed_half([x, y]: [f64; 2], transform: Affine) -> [f64; 2] {
    let placed = Bounds::new(-x, -y, x, y).transformed(transform.with_translation(Vec2::ZERO));
    [placed.x1, placed.y1]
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
        let blurred =
            |bounds, sigma| grown(bounds, placed_sigma(sigma, transform).map(|sigma| SIGMAS * sigma));
        // An offset shares each pixel between the two whole offsets around it.
        let moved = |bounds: Bounds, offset: [f64; 2]| {
            let to = |round: fn(f64) -> f64| bounds.moved(placed_offset(offset.map(round), transform));
            to(f64::floor).hull(to(f64::ceil))
        };
        self.follow(cut(source, self.region()), |node, read| {
            let filled = placed(self.region()).filter(|_| node.primitive.fills_region(true));
            let bounds = match node.primitive {
                Primitive::Blur { sigma, .. } => blurred(read, sigma),
                Primitive::DropShadow { offset, sigma, .. } => read.hull(moved(blurred(read, sigma), offset)),
                Primitive::Offset { offset, .. } => moved(read, offset),
                // The radius is rounded to whole pixels.
                Primitive::Dilate { radius, .. } => {
                    grown(read, placed_half(radius.map(|it| (it + 0.5).min(2.0 * it)), transform))
                }
                Primitive::Displace { scale, .. } => {
                    grown(read, placed_half([0.5 * scale.abs(); 2], transform))
                }
                Primitive::Picture(ref picture) => picture.0.bounds.transformed(transform),
                _ => read,
            };
            cut(cut(filled.unwrap_or(bounds), node.region), self.region())
        })
    }

    /// The range of offsets, in whole pixels, from a source pixel to the result's pixels that depend on it.
    pub(crate) fn influence(&self, transform: Affine) -> Bounds {
        let blurred = |bounds, sigma| grown(bounds, blur_reach(sigma, transform));
        let moved = |bounds: Bounds, offset| {
            let (whole, fractions) = split_offset(offset, transform);
            bounds.moved(whole).hull(bounds.moved(whole + Vec2::new(fractions[0], fractions[1]).ceil()))
        };
        self.follow(Bounds::default(), |node, read| match node.primitive {
            Primitive::Blur { sigma, .. } => blurred(read, sigma),
            Primitive::DropShadow { offset, sigma, .. } => read.hull(moved(blurred(read, sigma), offset)),
            Primitive::Offset { offset, .. } => moved(read, offset),
            Primitive::Erode { radius, .. } | Primitive::Dilate { radius, .. } => {
                grown(read, turned(transform, |scale| placed_sigma(radius, scale).map(f64::round)))
            }
            Primitive::Convolve { ref convolution, .. } if convolution.edges != EdgeMode::Wrap => {
                grown(read, turned(transform, |_| convolution.size.map(|side| (side - 1).into())))
            }
            Primitive::Displace { scale, .. } => {
                grown(read, placed_half([0.5 * scale.abs(); 2], transform).map(|reach| reach.ceil() + 1.0))
            }
            Primitive::Lighting { .. } => grown(read, turned(transform, |_| [1.0; 2])),
            Primitive::Convolve { .. } | Primitive::Tile { .. } => grown(read, ANYWHERE),
            _ => read,
        })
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

    /// Carries the source's box through the graph, and returns the last node's. `step` gives a node's box from the box
    /// around its inputs.
    fn follow(&self, source: Bounds, step: impl Fn(&FilterNode, Bounds) -> Bounds) -> Bounds {
        let mut results: Vec<Bounds> = Vec::with_capacity(self.nodes().len());
        for node in self.nodes() {
            let inputs = node.primitive.inputs().into_iter().map(|input| match input {
                FilterInput::Node(index) => results[index as usize],
                FilterInput::Source | FilterInput::SourceAlpha => source,
            });
            results.push(step(node, inputs.fold(Bounds::EMPTY, Bounds::hull)));
        }
        results[results.len() - 1]
    }
}
