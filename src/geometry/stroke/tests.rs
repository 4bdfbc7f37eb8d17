//! Checks the stroker's polygons against areas and distances that follow from geometry.

use std::f64::consts::{PI, SQRT_2};

use kurbo::{Affine, Line, ParamCurveNearest, Point};

use super::{Stroker, bounds};
use crate::geometry::{Bounds, Cap, Dash, Figure, Flattener, Join, Path, PolygonSink, Stroke};

const TOLERANCE: f64 = 1e-3;

#[derive(Default)]
struct Collector {
    polygons: Vec<Vec<Point>>,
    current: Vec<Point>,
}

impl PolygonSink for Collector {
    fn point(&mut self, point: Point) {
        self.current.push(point);
    }

    fn close(&mut self) {
        self.polygons.push(std::mem::take(&mut self.current));
    }
}

fn stroked(path: &Path, style: &Stroke) -> Vec<Vec<Point>> {
    let flattener = Flattener { transform: Affine::IDENTITY, tolerance: TOLERANCE, visible: None };
    let mut collector = Collector::default();
    Stroker::default().stroke(path.view(), style, &flattener, &mut collector).unwrap();
    collector.polygons
}

fn polyline(points: &[(f64, f64)]) -> Path {
    Path::polyline(points.iter().copied().map(Point::from).collect(), false).unwrap()
}

fn edges(polygons: &[Vec<Point>]) -> impl Iterator<Item = (Point, Point)> {
    polygons.iter().flat_map(|points| points.iter().copied().zip(points.iter().copied().cycle().skip(1)))
}

/// The area of polygons that do not overlap, by the shoelace formula.
fn area(polygons: &[Vec<Point>]) -> f64 {
    0.5 * edges(polygons).map(|(from, to)| from.to_vec2().cross(to.to_vec2())).sum::<f64>().abs()
}

fn winding_number(polygons: &[Vec<Point>], point: Point) -> i32 {
    let mut winding = 0;
    for (from, to) in edges(polygons) {
        let direction = i32::from(to.y > point.y) - i32::from(from.y > point.y);
        if f64::from(direction) * (to - from).cross(point - from) > 0.0 {
            winding += direction;
        }
    }
    winding
}

#[test]
fn each_cap_adds_its_area() {
    let line = polyline(&[(0.0, 0.0), (10.0, 0.0)]);
    for (cap, expected) in [(Cap::Butt, 20.0), (Cap::Square, 24.0), (Cap::Round, 20.0 + PI)] {
        let found = area(&stroked(&line, &Stroke::new(2.0).with_cap(cap)));
        // Flattening loses at most the tolerance times the length of the arcs.
        assert!((found - expected).abs() < 2.0 * PI * TOLERANCE, "{cap:?}: {found}, not {expected}");
    }
}

#[test]
fn each_join_fills_its_share_of_a_right_angle() {
    // The two arms cover 39. The join fills part of the unit square outside the corner.
    let joins = [
        (Join::Miter, 4.0, 1.0),
        (Join::Miter, 1.0, 0.5),
        (Join::MiterClip, 1.0, 1.0 - (SQRT_2 - 1.0).powi(2)),
        (Join::Bevel, 4.0, 0.5),
        (Join::Round, 4.0, PI / 4.0),
    ];
    for end_y in [10.0, -10.0] {
        let corner = polyline(&[(0.0, 0.0), (10.0, 0.0), (10.0, end_y)]);
        for (join, limit, expected) in joins {
            let style = Stroke::new(2.0).with_join(join).with_miter_limit(limit);
            let found = area(&stroked(&corner, &style)) - 39.0;
            assert!((found - expected).abs() < PI * TOLERANCE, "{style:?}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_stroked_circle_is_a_ring() {
    let ring = stroked(&Path::circle(Point::ZERO, 10.0).unwrap(), &Stroke::new(4.0));
    let expected = PI * (12.0 * 12.0 - 8.0 * 8.0);
    let perimeter = 2.0 * PI * (12.0 + 8.0);
    // Each side may stray by twice the tolerance.
    assert!((area(&ring) - expected).abs() < perimeter * 2.0 * TOLERANCE, "{}, not {expected}", area(&ring));
    assert_eq!(winding_number(&ring, Point::new(0.3, 0.4)), 0);
}

#[test]
fn a_round_stroke_covers_exactly_the_points_within_its_radius() {
    for seed in 0..50 {
        let mut random = fastrand::Rng::with_seed(seed);
        let radius = 0.5 + 5.0 * random.f64();
        let corners: Vec<_> = (0..5).map(|_| (20.0 * random.f64(), 20.0 * random.f64())).collect();
        let style = Stroke::new(2.0 * radius).with_cap(Cap::Round).with_join(Join::Round);
        let polygons = stroked(&polyline(&corners), &style);
        for _ in 0..100 {
            let point = Point::new(32.0 * random.f64() - 6.0, 32.0 * random.f64() - 6.0);
            let distance = corners
                .windows(2)
                .map(|ends| Line::new(ends[0], ends[1]).nearest(point, 1e-9).distance_sq.sqrt())
                .fold(f64::INFINITY, f64::min);
            // Flattening may put a point that is next to the edge on either side of it.
            if (distance - radius).abs() > 4.0 * TOLERANCE {
                let is_covered = winding_number(&polygons, point) != 0;
                assert_eq!(is_covered, distance < radius, "seed {seed}, at {point:?}");
            }
        }
    }
}

#[test]
fn dashes_start_at_the_offset_and_stop_with_the_path() {
    let style = Stroke::new(2.0).with_dash(Dash::new(&[3.0, 2.0], 1.0).unwrap());
    let dashes = stroked(&polyline(&[(0.0, 0.0), (20.0, 0.0)]), &style);
    let expected = [(0.0, 2.0), (4.0, 7.0), (9.0, 12.0), (14.0, 17.0), (19.0, 20.0)];
    assert_eq!(dashes.len(), expected.len());
    for (dash, (start, end)) in dashes.into_iter().zip(expected) {
        let Bounds { x0, x1, .. } = Bounds::of_points(dash);
        assert!((x0 - start).abs() + (x1 - end).abs() < 1e-9, "{x0} to {x1}, not {start} to {end}");
    }
}

#[test]
fn the_last_dash_of_a_closed_subpath_joins_the_first() {
    // Each dash is centred on a corner of the square, including the corner where the path starts.
    let style = Stroke::new(2.0).with_dash(Dash::new(&[6.0, 4.0], 3.0).unwrap());
    let dashes = stroked(&Path::rect(Bounds::new(0.0, 0.0, 10.0, 10.0)).unwrap(), &style);
    assert_eq!(dashes.len(), 4);
    for dash in dashes.chunks(1) {
        assert!((area(dash) - 6.0 * 2.0).abs() < 1e-9, "{dash:?}");
    }
}

#[test]
fn the_bounds_of_a_slanted_line_include_its_caps() {
    // With a radius of 5, the pen reaches (4, -3) to the side, and a square cap (3, 4) further along.
    let line = polyline(&[(0.0, 0.0), (3.0, 4.0)]);
    let caps = [
        (Cap::Butt, [-4.0, -3.0, 7.0, 7.0]),
        (Cap::Square, [-7.0, -7.0, 10.0, 11.0]),
        (Cap::Round, [-5.0, -5.0, 8.0, 9.0]),
    ];
    for (cap, expected) in caps {
        let style = Stroke::new(10.0).with_cap(cap);
        let found = bounds::measure(Figure::Shared(&line), &style, Affine::IDENTITY, Bounds::EMPTY).edges();
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{cap:?}: {found:?}");
    }
}
