//! Paths, boxes and transforms, and the flattening of fills and strokes into polygons.
//!
//! - Paths: `path.rs` owns verbs and points, and `view.rs` borrows and walks them. `arcs.rs` and `svg_path.rs`
//!   construct paths. `primitive.rs` keeps rectangles and circles as a few numbers, and `circle.rs` recognises
//!   circles. `conversions.rs` takes kurbo's shapes, and `derived.rs` measures, samples and outlines paths.
//!   `combine.rs` unites and cuts them, and `pressure.rs` outlines a stroke of varying width.
//! - Shapes: a `Figure` is a path in any of those forms. A `Shape` adds a fill or a stroke, and a transform.
//! - Polygons: a shape sends its polygons to a `PolygonSink`, through `flatten.rs` for a fill or `stroke/` for a
//!   stroke. `clamp.rs` confines polygons to a box, `probe.rs` hit-tests them, and `spans.rs` finds their part in an area.
//! - Boxes and transforms: `Bounds` has fractional edges, and `Rect` has whole pixels. `placement.rs` splits whole
//!   pixels off a transform, and `output_transform.rs` reorients a picture in its buffer.

mod arcs;
mod bounds;
mod builder;
mod circle;
mod clamp;
mod combine;
mod conversions;
mod derived;
mod figure;
mod flatten;
mod needles;
mod output_transform;
mod path;
mod placement;
mod pressure;
mod primitive;
mod probe;
mod projection;
mod rect;
mod shape;
mod spans;
mod stroke;
mod svg_path;
mod triangles;
mod view;

use std::fmt::Display;

use kurbo::{Affine, Point};

pub use bounds::Bounds;
pub use builder::PathBuilder;
pub(crate) use clamp::Clamped;
pub use combine::PathOperation;
pub use derived::PathSample;
pub(crate) use figure::Figure;
pub(crate) use flatten::{Flattener, PolygonSink};
pub use output_transform::OutputTransform;
pub use path::{Path, Verb};
pub use placement::Snapping;
pub(crate) use placement::{Placement, is_axis_aligned, largest_scale_squared, round, uniform_scale};
pub(crate) use primitive::Primitive;
pub(crate) use probe::Probe;
pub(crate) use projection::Lens;
pub use projection::Projection;
pub use rect::Rect;
pub use shape::FillRule;
pub(crate) use shape::{OwnedShape, Shape, Style};
pub(crate) use spans::{Mapping, Spans};
pub(crate) use stroke::Stroker;
pub use stroke::dash::Dash;
pub(crate) use stroke::strands::Strand;
pub use stroke::style::{Cap, Join, Stroke, WidthUnits};
pub(crate) use view::PathView;

use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_COMPOSED, MAX_COORDINATE};

/// Whether no value is larger in size than `limit`. False if any is NaN.
#[inline]
pub(crate) fn all_within(values: &[f64], limit: f64) -> bool {
    values.iter().fold(true, |within, value| within & (value.abs() <= limit))
}

#[inline]
pub(crate) fn check_numbers(values: &[f64], name: impl Display) -> Result<()> {
    ensure!(
        all_within(values, MAX_COORDINATE),
        InvalidArgument,
        "{name} is {values:?}; each number must be finite and at most {MAX_COORDINATE:e} in size"
    );
    Ok(())
}

#[inline]
pub(crate) fn check_point(point: Point, name: impl Display) -> Result<()> {
    check_numbers(&[point.x, point.y], name)
}

#[inline]
pub(crate) fn check_transform(transform: Affine, name: impl Display) -> Result<()> {
    check_numbers(&transform.as_coeffs(), name)
}

/// Checks the product of nested transforms.
#[inline]
pub(crate) fn check_composed(transform: Affine) -> Result<()> {
    ensure!(
        all_within(&transform.as_coeffs(), MAX_COMPOSED),
        LimitExceeded,
        "nested transforms multiply to more than the limit of {MAX_COMPOSED:e}"
    );
    Ok(())
}

#[inline]
pub(crate) fn check_length(length: f64, name: impl Display) -> Result<()> {
    let in_range = (0.0..=MAX_COORDINATE).contains(&length);
    ensure!(in_range, InvalidArgument, "{name} is {length:?}; it must be from 0 to {MAX_COORDINATE:e}");
    Ok(())
}
