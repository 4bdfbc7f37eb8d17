//! What is worked out from a path: a transformed copy, its length, places along it, and its stroke's outline.

use kurbo::{Affine, ParamCurve, ParamCurveArclen, ParamCurveDeriv, PathSeg, Point, Vec2};

use super::stroke::unit;
use super::view::Segment;
use super::{
    Bounds, Clamped, Figure, Flattener, Path, PolygonSink, Shape, Stroke, Stroker, Verb, check_length,
    check_numbers, check_transform,
};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_LINES;

/// Lengths are found to this share of the path's size.
const ACCURACY: f64 = 1e-9;

/// An outline follows its stroke to this share of the stroke's size at best, and by default.
const FINEST: f64 = 1e-8;
const USUAL: f64 = 1e-5;

/// A place on a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathSample {
    /// Where it is.
    pub point: Point,
    /// The way that the path runs there, with a length of 1. It is 0 on a path without length.
    pub direction: Vec2,
}

impl Figure<'_> {
    pub fn transformed(self, transform: Affine) -> Result<Path> {
        check_transform(transform, "transform")?;
        self.with_path(|path| {
            Path::new(path.verbs.to_vec(), path.points.iter().map(|&point| transform * point).collect())
        })
    }
}

fn direction_at(segment: PathSeg, t: f64) -> Vec2 {
    let curve = segment.to_cubic();
    // Where a control point lies on its end, the curve starts from rest. It then runs as it does just beside that.
    let velocity = |t: f64| unit(curve.deriv().eval(t).to_vec2());
    match segment {
        PathSeg::Line(line) => unit(line.p1 - line.p0),
        _ => velocity(t).or_else(|| velocity(t + 1e-7_f64.copysign(0.5 - t))),
    }
    .map_or(Vec2::ZERO, |(direction, _)| direction)
}

impl Path {
    /// A copy with each point transformed.
    pub fn transformed(&self, transform: Affine) -> Result<Self> {
        Figure::Shared(self).transformed(transform)
    }

    fn accuracy(&self) -> f64 {
        ACCURACY * self.hull().longest_side()
    }

    /// Visits each segment that has a length, with that length.
    fn for_each_measured(&self, mut visit: impl FnMut(PathSeg, f64)) {
        self.view().for_each_segment(
            |point| point,
            |segment| {
                let segment = match segment {
                    Segment::Line(from, to) => PathSeg::Line(kurbo::Line::new(from, to)),
                    Segment::Curve(curve) => PathSeg::Cubic(curve),
                    Segment::End { .. } => return,
                };
                let length = segment.arclen(self.accuracy());
                if length > 0.0 {
                    visit(segment, length);
                }
            },
        );
    }

    /// The length of all its subpaths, with the lines that close them.
    pub fn length(&self) -> f64 {
        let mut sum = 0.0;
        self.for_each_measured(|_, length| sum += length);
        sum
    }

    /// The places at these distances from its start. The gaps between subpaths do not count, and a distance beyond an end
    /// stops there.
    pub fn sample(&self, distances: &[f64]) -> Result<Vec<PathSample>> {
        ensure!(
            !self.points().is_empty(),
            InvalidArgument,
            "the path is empty, so it has no place to sample"
        );
        let (mut segments, mut sum) = (Vec::new(), 0.0);
        self.for_each_measured(|segment, length| {
            segments.push((segment, sum, length));
            sum += length;
        });
        let sample = |(index, &distance): (usize, &f64)| {
            check_numbers(&[distance], format_args!("distances[{index}]"))?;
            let at = segments.partition_point(|&(_, start, _)| start <= distance).saturating_sub(1);
            let Some(&(segment, start, length)) = segments.get(at) else {
                return Ok(PathSample { point: self.points()[0], direction: Vec2::ZERO });
            };
            let t =
                segment.inv_arclen((distance - start).clamp(0.0, length), self.accuracy()).clamp(0.0, 1.0);
            Ok(PathSample { point: segment.eval(t), direction: direction_at(segment, t) })
        };
        distances.iter().enumerate().map(sample).collect()
    }

    /// Polygons that cover what the stroke does, when they are filled by the non-zero rule. They may overlap.
    ///
    /// They stray from its curves by at most `tolerance`. With 0, that is 1/100,000 of the stroke's size.
    pub fn stroked(&self, stroke: &Stroke, tolerance: f64) -> Result<Self> {
        stroke.check(Figure::Shared(self))?;
        check_length(tolerance, "tolerance")?;
        let size = self.hull().longest_side().max(0.0) + stroke.width;
        let tolerance = if tolerance == 0.0 { USUAL * size } else { tolerance.max(FINEST * size) };
        let mut polygons = Polygons::default();
        if stroke.width > 0.0 {
            let flattener = Flattener { transform: Affine::IDENTITY, tolerance, visible: None };
            Stroker::default().stroke(self.view(), stroke, &flattener, &mut polygons)?;
        }
        polygons.into_path()
    }
}

impl Shape<'_> {
    /// The polygons that paint it under a transform, confined to a box.
    pub fn polygons(&self, transform: Affine, tolerance: f64, limit: Bounds) -> Result<Path> {
        let (mut polygons, flattener) =
            (Polygons::default(), Flattener { transform, tolerance, visible: Some(limit) });
        // At this scale no dash is too fine to be drawn.
        self.flatten(
            flattener,
            f64::INFINITY,
            &mut Stroker::default(),
            &mut Clamped::new(&mut polygons, limit),
        )?;
        polygons.into_path()
    }
}

#[derive(Default)]
struct Polygons {
    verbs: Vec<Verb>,
    points: Vec<Point>,
}

impl Polygons {
    fn into_path(self) -> Result<Path> {
        ensure!(!self.is_full(), LimitExceeded, "the outline has more lines than the limit of {MAX_LINES}");
        Path::new(self.verbs, self.points)
    }
}

impl PolygonSink for Polygons {
    fn point(&mut self, point: Point) {
        let starts = self.verbs.last().is_none_or(|&verb| verb == Verb::Close);
        if !self.is_full() && (starts || self.points.last() != Some(&point)) {
            self.verbs.push(if starts { Verb::Move } else { Verb::Line });
            self.points.push(point);
        }
    }

    fn close(&mut self) {
        if self.verbs.last().is_some_and(|&verb| verb != Verb::Close) {
            self.verbs.push(Verb::Close);
        }
    }

    fn is_full(&self) -> bool {
        self.points.len() > MAX_LINES
    }
}
