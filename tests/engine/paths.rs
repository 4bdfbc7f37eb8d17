//! Arcs, round corners, clipped miters, and the bounds of strokes.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2, TAU};

use kurbo::{BezPath, CubicBez, ParamCurve, ParamCurveDeriv, Shape, Vec2};
use touchup::*;

use crate::support::random::Random;
use crate::support::*;

fn outline(path: &Path) -> BezPath {
    let (mut points, mut outline) = (path.points().iter().copied(), BezPath::new());
    let mut next = || points.next().unwrap();
    for verb in path.verbs() {
        match verb {
            Verb::Move => outline.move_to(next()),
            Verb::Line => outline.line_to(next()),
            Verb::Quad => outline.quad_to(next(), next()),
            Verb::Cubic => outline.curve_to(next(), next(), next()),
            Verb::Close => outline.close_path(),
        }
    }
    outline
}

fn stroked(path: &Path, stroke: &Stroke, transform: Affine) -> Scene {
    let mut scene = Scene::new();
    scene.stroke(path, Color::BLACK, stroke, transform).unwrap();
    scene
}

#[track_caller]
fn assert_bounds(scene: &Scene, expected: kurbo::Rect, within: f64) {
    let Bounds { x0, y0, x1, y1 } = scene.bounds().unwrap();
    let errors = [x0 - expected.x0, y0 - expected.y0, x1 - expected.x1, y1 - expected.y1];
    assert!(errors.iter().all(|error| error.abs() <= within), "{errors:?} from {expected:?}");
}

#[test]
fn arcs_lie_on_their_ellipses_and_slices_have_their_areas() {
    let center = Point::new(5.0, -7.0);
    let on_ellipse = |angle: f64| center + Vec2::new(30.0 * angle.cos(), 20.0 * angle.sin());
    for (start, sweep) in [(0.0, FRAC_PI_2), (1.0, -4.0), (-9.0, 0.01), (2.0, 0.0), (3.0, TAU), (1.0, -50.0)]
    {
        let (arc, turned) = (Path::arc(center, 30.0, 20.0, start, sweep).unwrap(), sweep.clamp(-TAU, TAU));
        assert!(arc.points()[0].distance(on_ellipse(start)) < 1e-9);
        assert!(arc.points().last().unwrap().distance(on_ellipse(start + turned)) < 1e-9);
        assert_eq!(arc.verbs().contains(&Verb::Close), turned.abs() == TAU);
        for from_center in outline(&arc).segments().map(|segment| segment.eval(0.21) - center) {
            assert!(((from_center.x / 30.0).hypot(from_center.y / 20.0) - 1.0).abs() < 5e-6);
        }
        let pie = Path::pie(center, 30.0, 20.0, start, sweep).unwrap();
        assert!((outline(&pie).area() - 300.0 * turned).abs() < 0.02);
        assert_eq!(pie.points().contains(&center), turned.abs() < TAU);
    }
}

#[test]
fn each_corner_has_its_radius_and_all_shrink_together() {
    let rect = Bounds::new(0.0, 0.0, 100.0, 40.0);
    for (radii, fitted) in
        [([0.0, 10.0, 20.0, 30.0], [0.0, 10.0, 20.0, 30.0]), ([60.0, 8.0, 0.0, 20.0], [30.0, 4.0, 0.0, 10.0])]
    {
        let shape = outline(&Path::rounded_corners(rect, radii).unwrap());
        let corners = [
            (0.0, 0.0, 1.0, 1.0),
            (100.0, 0.0, -1.0, 1.0),
            (100.0, 40.0, -1.0, -1.0),
            (0.0, 40.0, 1.0, -1.0),
        ];
        for ((x, y, across, down), radius) in corners.into_iter().zip(fitted) {
            let is_inside = |depth: f64| shape.contains(Point::new(x + across * depth, y + down * depth));
            let edge = radius * (1.0 - 1.0 / SQRT_2);
            assert!(is_inside(edge + 0.01) && !is_inside(edge - 0.01), "{radii:?} at {x}, {y}");
        }
    }
    assert_fails(Path::rounded_corners(rect, [0.0, -1.0, 0.0, 0.0]), ErrorKind::InvalidArgument, "top_right");
}

#[test]
fn a_clipped_miter_ends_at_the_limit() {
    // The whole miter is 2.6 widths long, and its sides rise by 5 in 12.
    let corner = Path::from_svg("M-28 12L20 32L-28 52").unwrap();
    for (limit, tip) in [(1.0, 25.0), (2.0, 30.0), (3.0, 33.0)] {
        let stroke = Stroke::new(10.0).with_join(Join::MiterClip).with_miter_limit(limit);
        let scene = stroked(&corner, &stroke, Affine::IDENTITY);
        assert!((scene.bounds().unwrap().x1 - tip).abs() < 1e-9);
        let scene = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
        for backend in BACKENDS {
            let picture = paint(renderer(backend), &scene, 64, 64, Color::WHITE);
            for x in 20..40 {
                let height: f64 = (0..64).map(|y| 1.0 - f64::from(picture.at(x, y)[0]) / 255.0).sum();
                let expected = if f64::from(x) < tip { (32.5 - f64::from(x)) * 10.0 / 12.0 } else { 0.0 };
                assert!((height - expected).abs() < 0.03, "limit {limit}, column {x}: {height}");
            }
        }
    }
}

#[test]
fn the_bounds_of_a_stroked_circle_are_exact_under_any_transform() {
    let mut random = Random::new(1, 100.0);
    for _ in 0..200 {
        let (center, radius, width) =
            (random.point(), random.between(1.0, 500.0), random.between(1.0, 300.0));
        let transform = random.transform();
        let outer = transform * kurbo::Circle::new(center, radius + 0.5 * width);
        let scene = stroked(&Path::circle(center, radius).unwrap(), &Stroke::new(width), transform);
        assert_bounds(&scene, outer.bounding_box(), 0.1);
    }
}

#[test]
fn the_bounds_of_a_curve_are_those_of_the_pen_swept_along_it() {
    let mut random = Random::new(2, 100.0);
    for _ in 0..200 {
        let curve = CubicBez::new(random.point(), random.point(), random.point(), random.point());
        let (radius, transform) = (random.between(1.0, 60.0), random.transform());
        let direction = |t: f64| curve.deriv().eval(t).to_vec2().normalize();
        // Steps shorten where the curve turns fast.
        let next = |&t: &f64| {
            let mut ends = (12..50).map(|bits| (t + 0.5f64.powi(bits)).min(1.0));
            ends.find(|&end| t < 1.0 && (direction(end) - direction(t)).length() < 1e-3)
        };
        let ends = std::iter::successors(Some(0.0), next).flat_map(|t| {
            let across = direction(t).turn_90() * radius;
            [curve.eval(t) + across, curve.eval(t) - across].map(|point| transform * point)
        });
        let swept =
            ends.map(|point| kurbo::Rect::from_points(point, point)).reduce(|a, b| a.union(b)).unwrap();
        let path =
            Path::new(vec![Verb::Move, Verb::Cubic], vec![curve.p0, curve.p1, curve.p2, curve.p3]).unwrap();
        assert_bounds(&stroked(&path, &Stroke::new(2.0 * radius), transform), swept, 0.01);
    }
}

#[test]
fn the_pen_turns_round_at_a_cusp() {
    let stroke = Stroke::new(20.0);
    for (data, tip) in [("M0 0C100 100 0 100 100 0", 85.0), ("M0 0Q0 90 0 -90", 40.0)] {
        let bounds = stroked(&Path::from_svg(data).unwrap(), &stroke, Affine::IDENTITY).bounds().unwrap();
        assert!((bounds.y1 - tip).abs() < 1e-6, "{data}: {bounds:?}");
    }
    // A control point on an end is no cusp.
    let straight = stroked(&Path::from_svg("M0 0C0 0 50 0 50 0").unwrap(), &stroke, Affine::IDENTITY);
    assert_bounds(&straight, kurbo::Rect::new(0.0, -10.0, 50.0, 10.0), 1e-9);
}

#[test]
fn the_bounds_of_polylines_are_those_of_an_independent_stroker() {
    let mut random = Random::new(3, 100.0);
    for _ in 0..500 {
        let count = random.rng.usize(3..6);
        let points = (0..count).map(|_| random.point() + Vec2::from_angle(PI * random.rng.f64())).collect();
        let (path, transform) = (Path::polyline(points, random.rng.bool()).unwrap(), random.transform());
        let caps = random.pick(&[
            (Cap::Butt, kurbo::Cap::Butt),
            (Cap::Round, kurbo::Cap::Round),
            (Cap::Square, kurbo::Cap::Square),
        ]);
        let joins = random.pick(&[
            (Join::Miter, kurbo::Join::Miter),
            (Join::Round, kurbo::Join::Round),
            (Join::Bevel, kurbo::Join::Bevel),
        ]);
        let theirs = kurbo::Stroke::new(12.0).with_caps(caps.1).with_join(joins.1);
        let ink = transform * kurbo::stroke(outline(&path), &theirs, &Default::default(), 1e-4);
        let ours = Stroke::new(12.0).with_cap(caps.0).with_join(joins.0);
        assert_bounds(&stroked(&path, &ours, transform), ink.bounding_box(), 0.01);
    }
}

#[test]
fn the_bounds_of_a_dashed_stroke_hold_the_caps_of_its_dashes() {
    let stroke = Stroke::new(10.0)
        .with_cap(Cap::Square)
        .with_join(Join::Bevel)
        .with_dash(Dash::new(&[3.0], 0.0).unwrap());
    let corner = stroked(&Path::from_svg("M0 0L20 20L0 40").unwrap(), &stroke, Affine::IDENTITY);
    assert_bounds(&corner, kurbo::Rect::new(0.0, 0.0, 20.0, 40.0).inset(5.0 * SQRT_2), 1e-9);
}
