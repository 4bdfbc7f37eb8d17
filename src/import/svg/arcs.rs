//! Counts the curves that usvg will make of arcs.
//!
//! usvg approximates each arc to within 0.1 units, however large the arc, so a radius of 1e64 asks for 1e11 curves.
//! In a path it then takes each curve from the front of a list, so an arc costs the square of its curves.

use std::f64::consts::TAU;

use kurbo::{Arc, Point, SvgArc, Vec2};
use svgtypes::{Length, LengthListParser, LengthUnit, PathParser, PathSegment};
use usvg::roxmltree::{Document, Node};

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_SVG_CURVES_PER_ARC;

/// Enough for a whole circle with a radius of a million.
const FREE_CURVES: u64 = 16;
/// The largest absolute unit.
const INCH: f64 = 96.0;

pub(super) struct Arcs {
    /// The largest viewport or font size in any attribute. Relative radii are resolved against this.
    reference: f64,
}

impl Arcs {
    pub fn of(xml: &Document) -> Self {
        let sizes = xml.descendants().flat_map(|node| {
            let has_viewport = ["svg", "symbol", "use"].contains(&node.tag_name().name());
            let names = ["font-size", "viewBox", "width", "height"].into_iter();
            names.take(if has_viewport { 4 } else { 1 }).filter_map(move |name| node.attribute(name))
        });
        let lengths = sizes.flat_map(|list| LengthListParser::from(list).map_while(Result::ok));
        Self { reference: lengths.map(|length| length.number).fold(INCH, f64::max) }
    }

    /// How many curves an element's arcs take, beyond [`FREE_CURVES`] for each.
    pub fn extra_curves(&self, element: Node) -> Result<u64> {
        match element.tag_name().name() {
            "path" => of_paths(element, "d"),
            "textPath" => of_paths(element, "path"),
            "circle" | "ellipse" | "rect" => {
                let radii =
                    ["r", "rx", "ry"].into_iter().filter_map(|name| element.attribute(name)?.parse().ok());
                let radius = radii.map(|length| self.at_most(length)).fold(0.0, f64::max);
                // A corner shrinks to fit, so any large radius is a way to write a pill.
                let sides = ["width", "height"].into_iter().filter(|_| element.has_tag_name("rect"));
                let sides = sides.filter_map(|name| element.attribute(name)?.parse().ok());
                let longer = sides.map(|length| self.at_most(length)).reduce(f64::max);
                Ok(extra(of_arc(radius.min(longer.unwrap_or(radius)), TAU)))
            }
            _ => Ok(0),
        }
    }

    fn at_most(&self, Length { number, unit }: Length) -> f64 {
        match unit {
            LengthUnit::None | LengthUnit::Px => number,
            LengthUnit::Percent => number * self.reference / 100.0,
            LengthUnit::Em | LengthUnit::Ex => number * self.reference,
            _ => number * INCH,
        }
    }
}

/// A cubic strays from its arc by the radius times the sixth power of its angle, over about 55,000.
fn of_arc(radius: f64, angle: f64) -> u64 {
    (angle.abs() * (radius / (0.1 * 55_000.0)).powf(1.0 / 6.0)) as u64
}

fn extra(curves: u64) -> u64 {
    curves.saturating_sub(FREE_CURVES)
}

/// An element can have the same attribute in several namespaces.
fn of_paths(element: Node, name: &str) -> Result<u64> {
    let paths = element.attributes().filter(|it| it.name() == name && it.value().contains(['a', 'A']));
    paths.map(|it| of_path(it.value())).sum()
}

fn of_path(data: &str) -> Result<u64> {
    let mut start = Point::ZERO;
    let mut at = Point::ZERO;
    let mut curves = 0;
    for segment in PathParser::from(data).map_while(Result::ok) {
        let from = at;
        let base = if segment.is_abs() { Point::ZERO } else { at };
        at = match segment {
            PathSegment::MoveTo { x, y, .. }
            | PathSegment::LineTo { x, y, .. }
            | PathSegment::CurveTo { x, y, .. }
            | PathSegment::SmoothCurveTo { x, y, .. }
            | PathSegment::Quadratic { x, y, .. }
            | PathSegment::SmoothQuadratic { x, y, .. }
            | PathSegment::EllipticalArc { x, y, .. } => base + Vec2::new(x, y),
            PathSegment::HorizontalLineTo { x, .. } => Point::new(base.x + x, at.y),
            PathSegment::VerticalLineTo { y, .. } => Point::new(at.x, base.y + y),
            PathSegment::ClosePath { .. } => start,
        };
        match segment {
            PathSegment::MoveTo { .. } => start = at,
            PathSegment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, .. } => {
                let radii = Vec2::new(rx, ry);
                let x_rotation = x_axis_rotation.to_radians();
                let arc = Arc::from_svg_arc(&SvgArc { from, to: at, radii, x_rotation, large_arc, sweep });
                let more = arc.map_or(0, |arc| of_arc(arc.radii.x.max(arc.radii.y), arc.sweep_angle));
                ensure!(
                    more <= MAX_SVG_CURVES_PER_ARC,
                    LimitExceeded,
                    "an arc of the SVG is so large that it takes {more} curves; the limit is {MAX_SVG_CURVES_PER_ARC}"
                );
                curves += extra(more);
            }
            _ => {}
        }
    }
    Ok(curves)
}
