//! Gradients as they are described and checked. The back ends sample them.

use std::f64::consts::TAU;

use kurbo::Point;
use smallvec::SmallVec;

use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_STOPS;
use crate::geometry::{check_length, check_numbers, check_point};
use crate::image::Extend;

/// Where a gradient runs from offset 0 to offset 1. A gradient of zero length shows its last colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum GradientShape {
    /// Along a line.
    Linear { start: Point, end: Point },
    /// From one circle to another.
    Radial { start: Point, start_radius: f64, end: Point, end_radius: f64 },
    /// Round a centre. Angles are in radians, from the x axis towards the y axis. Its seam is on the x axis
    /// if both lie from 0 to a full turn, and otherwise at `start_angle`.
    Sweep { center: Point, start_angle: f64, end_angle: f64 },
}

impl GradientShape {
    /// False only for a sweep with an angle below 0 or above a full turn.
    pub(crate) fn is_within_a_turn(self) -> bool {
        let Self::Sweep { start_angle, end_angle, .. } = self else { return true };
        [start_angle, end_angle].iter().all(|angle| (0.0..=TAU * (1.0 + 1e-6)).contains(angle))
    }
}

/// A gradient's colour at one offset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// From 0 to 1, and no less than that of the stop before.
    pub offset: f32,
    /// The colour there.
    pub color: Color,
}

/// Colours that change across the plane.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// Where it runs.
    pub shape: GradientShape,
    /// At least one.
    pub stops: Vec<Stop>,
    /// What it shows beyond offsets 0 and 1.
    pub extend: Extend,
    /// Whether colours are mixed premultiplied, as in CSS, or straight, as in SVG. On by default.
    pub mixes_premultiplied: bool,
    /// Whether a fine pattern is added, which hides the bands that rounding to the target's steps leaves.
    pub is_dithered: bool,
}

impl Gradient {
    /// A gradient that is padded beyond its ends.
    pub fn new(shape: GradientShape, stops: Vec<Stop>) -> Self {
        Self { shape, stops, extend: Extend::Pad, mixes_premultiplied: true, is_dithered: false }
    }
}

/// A [`Gradient`] in the form that a paint stores. Most gradients have few stops, so those are inline, to save an
/// allocation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ramp {
    pub shape: GradientShape,
    pub stops: SmallVec<[Stop; 3]>,
    pub extend: Extend,
    pub mixes_premultiplied: bool,
    pub is_dithered: bool,
    /// Set if a sweep's seam is on the x axis although its angles are not within a turn, as in vello and `COLR`.
    pub has_seam_on_axis: bool,
}

impl From<Gradient> for Ramp {
    fn from(Gradient { shape, stops, extend, mixes_premultiplied, is_dithered }: Gradient) -> Self {
        Self { shape, stops: stops.into(), extend, mixes_premultiplied, is_dithered, has_seam_on_axis: false }
    }
}

impl Ramp {
    pub fn with_seam_on_axis(self) -> Self {
        Self { has_seam_on_axis: !self.shape.is_within_a_turn(), ..self }
    }

    pub fn check(&self) -> Result<()> {
        match self.shape {
            GradientShape::Linear { start, end } => {
                check_point(start, "start").and(check_point(end, "end"))?
            }
            GradientShape::Radial { start, start_radius, end, end_radius } => {
                check_point(start, "start").and(check_point(end, "end"))?;
                check_length(start_radius, "start_radius").and(check_length(end_radius, "end_radius"))?;
            }
            GradientShape::Sweep { center, start_angle, end_angle } => {
                check_point(center, "center")?;
                check_numbers(&[start_angle, end_angle], "the pair of start_angle and end_angle")?;
            }
        }
        let count = self.stops.len();
        ensure!(count > 0, InvalidArgument, "stops is empty; a gradient needs at least one");
        ensure!(count <= MAX_STOPS, LimitExceeded, "stops has {count} elements; the limit is {MAX_STOPS}");
        let mut least = 0.0;
        for (index, &Stop { offset, color }) in self.stops.iter().enumerate() {
            ensure!(
                (least..=1.0).contains(&offset),
                InvalidArgument,
                "the offset of stops[{index}] is {offset}; it must be from {least} to 1, as offsets never fall"
            );
            color.check(format_args!("the color of stops[{index}]"))?;
            least = offset;
        }
        Ok(())
    }
}
