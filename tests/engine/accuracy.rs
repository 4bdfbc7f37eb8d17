//! Pictures against exact geometry, and blending against its formula.

use std::f64::consts::TAU;

use kurbo::{BezPath, ParamCurve, ParamCurveDeriv, ParamCurveNearest, Shape, Vec2};
use touchup::*;

use crate::support::random::Random;
use crate::support::*;

const SIDE: u32 = 48;
const MIDDLE: Point = Point::new(24.3, 23.6);

/// Draws a white shape under `transform`, by a submit and as a chunk, and checks that each pixel's coverage
/// is within 2 levels of the range that `coverage` gives for its top left corner.
#[track_caller]
fn check(
    what: &str,
    transform: Affine,
    draw: impl Fn(&mut Scene, Affine),
    coverage: impl Fn(Point) -> [f64; 2],
) {
    let [placed, plain] = [transform, Affine::IDENTITY].map(|transform| {
        let mut scene = Scene::new();
        draw(&mut scene, transform);
        scene
    });
    let positions = Picture::filled(SIDE, SIDE, [0; 4]).positions();
    let ranges = positions.map(|(x, y)| coverage(Point::new(x.into(), y.into())));
    let ranges: Vec<_> =
        ranges.map(|[low, high]| ((255.0 * low - 2.0).ceil() as u8, (255.0 * high + 2.0) as u8)).collect();
    assert!(
        ranges.iter().any(|range| range.0 > 0) && ranges.iter().any(|range| range.1 < 255),
        "{what} has no edge"
    );
    for backend in BACKENDS {
        let submitted = paint(renderer(backend), &placed, SIDE, SIDE, Color::TRANSPARENT);
        let chunk = paint_chunk(renderer(backend), &plain, transform, SIDE, Color::TRANSPARENT);
        for (how, picture) in [("submitted", submitted), ("as a chunk", chunk)] {
            let pixels = picture.bytes.chunks(4).zip(&ranges);
            let bytes = pixels.flat_map(|(pixel, &(low, high))| [pixel[3].clamp(low, high); 4]).collect();
            picture.assert_is(&Picture { bytes, ..picture }, &format!("{what} {how} on {backend:?}"));
        }
    }
}

/// The area of a simple polygon within one pixel, by clipping it to each side in turn.
fn area_in_pixel(polygon: &[Point], transform: Affine, corner: Point) -> f64 {
    let mut points: Vec<_> = polygon.iter().map(|&point| transform * point - corner).collect();
    let edges = |points: &[Vec2]| {
        points.iter().copied().zip(points.iter().copied().cycle().skip(1)).collect::<Vec<_>>()
    };
    for depth in [|at: Vec2| at.x, |at: Vec2| 1.0 - at.x, |at: Vec2| at.y, |at: Vec2| 1.0 - at.y] {
        for (from, to) in edges(&std::mem::take(&mut points)) {
            points.extend((depth(from) >= 0.0).then_some(from));
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                points.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
            }
        }
    }
    0.5 * edges(&points).iter().map(|(from, to)| from.cross(*to)).sum::<f64>().abs()
}

/// Rotates, skews, mirrors and zooms, and puts `focus` in the middle of the target.
fn looking_at(focus: Point, zoom: f64, index: usize) -> Affine {
    let linear = match index % 4 {
        0 => Affine::IDENTITY,
        1 => Affine::rotate(index as f64),
        2 => Affine::skew(0.8, 0.0),
        _ => Affine::rotate(index as f64) * Affine::scale_non_uniform(-1.4, 0.6),
    };
    Affine::translate(MIDDLE.to_vec2()) * linear * Affine::scale(zoom) * Affine::translate(-focus.to_vec2())
}

#[test]
fn a_simple_polygon_covers_its_exact_area() {
    let mut random = Random::new(10, SIDE.into());
    for index in 0..120 {
        // Corners in order round the origin never make edges that cross.
        let count = random.pick(&[4, 5, 9, 40, 300]);
        let corner = |step| {
            let angle = TAU * (f64::from(step) + 0.9 * random.rng.f64()) / f64::from(count);
            ((2.0 + 28.0 * random.rng.f64()) * Vec2::from_angle(angle)).to_point()
        };
        let polygon: Vec<_> = (0..count).map(corner).collect();
        let zoom = random.pick(&[0.3, 1.0, 1.0, 1.41, 17.0, 250.0, 1e4, 1e7]);
        let focus = if zoom < 2.0 {
            Point::ZERO
        } else {
            polygon[0].lerp(polygon[1], random.pick(&[1.0 / zoom, 0.5]))
        };
        let (transform, rule) = (looking_at(focus, zoom, index), random.rule());
        let path = Path::polyline(polygon.clone(), true).unwrap();
        let draw = |scene: &mut Scene, transform| scene.fill(&path, Color::WHITE, rule, transform).unwrap();
        let what = format!("polygon {index} of {count} corners at zoom {zoom}");
        check(&what, transform, draw, |corner| [area_in_pixel(&polygon, transform, corner); 2]);
    }
}

#[test]
fn a_polygon_with_a_thousand_corners_in_a_pixel_covers_its_exact_area() {
    let polygon = [(-9.0, -20.0), (15.2, -11.0), (15.2, 19.0), (-20.0, 3.0)].map(Point::from);
    let steps = (0..4).flat_map(|side| (0..30_000).map(move |step| (side, f64::from(step) / 30_000.0)));
    let corners = steps.map(|(side, along)| polygon[side].lerp(polygon[(side + 1) % 4], along));
    let path = Path::polyline(corners.collect(), true).unwrap();
    for index in 0..4 {
        let transform = looking_at(Point::ZERO, 1.0, index);
        let draw = |scene: &mut Scene, transform| {
            scene.fill(&path, Color::WHITE, FillRule::NonZero, transform).unwrap()
        };
        check(&format!("dense polygon {index}"), transform, draw, |corner| {
            [area_in_pixel(&polygon, transform, corner); 2]
        });
    }
}

#[test]
fn a_rectangle_covers_its_exact_area() {
    let mut random = Random::new(11, SIDE.into());
    for index in 0..60 {
        let (x0, y0) = (random.between(1.0, 17.0), random.between(1.0, 17.0));
        let [x1, y1] = [x0, y0].map(|start| start + 0.2 + random.pick(&[0.1, 0.8, 15.8, 29.55]));
        let path = rect_path(x0, y0, x1, y1);
        let transform = Affine::scale(random.pick(&[1.0, 1.25, 2.0]))
            .then_translate((random.between(0.0, 1.0), 0.0).into());
        let draw = |scene: &mut Scene, transform| {
            scene.fill(&path, Color::WHITE, FillRule::NonZero, transform).unwrap()
        };
        check(&format!("rectangle {index}"), transform, draw, |corner| {
            [area_in_pixel(path.points(), transform, corner); 2]
        });
    }
}

#[test]
fn a_stroked_corner_covers_the_exact_area_of_its_caps_and_join() {
    // Two legs of length 20 that meet at the origin, 3 to each side, and are `half` radians off the y axis.
    for (index, half) in [0.2_f64, 0.3, 0.6, TAU / 8.0, 1.2, 1.5].into_iter().enumerate() {
        for (cap, join) in [(Cap::Butt, Join::Miter), (Cap::Square, Join::Miter), (Cap::Square, Join::Bevel)]
        {
            let (along, outward) =
                (Vec2::new(half.sin(), half.cos()), 3.0 * Vec2::new(half.cos(), -half.sin()));
            let (end, miter) =
                (along * if cap == Cap::Square { 23.0 } else { 20.0 }, Vec2::new(0.0, 3.0 / half.sin()));
            let is_mitered = join == Join::Miter && 1.0 / half.sin() <= 4.0;
            let right = [if is_mitered { -miter } else { outward }, end + outward, end - outward, miter];
            let mirror = |at: Vec2| Point::new(-at.x, at.y);
            let polygon: Vec<_> =
                right.map(Vec2::to_point).into_iter().chain(right.map(mirror).into_iter().rev()).collect();

            let path =
                Path::polyline(vec![mirror(20.0 * along), Point::ZERO, (20.0 * along).to_point()], false)
                    .unwrap();
            let stroke = Stroke::new(6.0).with_cap(cap).with_join(join);
            let draw =
                |scene: &mut Scene, transform| scene.stroke(&path, Color::WHITE, &stroke, transform).unwrap();
            let transform = looking_at(Point::new(0.0, 6.0), 1.1, index);
            let what = format!("corner {index} with {cap:?} and {join:?}");
            check(&what, transform, draw, |corner| [area_in_pixel(&polygon, transform, corner); 2]);
        }
    }
}

/// The coverage of a pixel if the shape's edge moved in, and out, by a quarter of a pixel. `depth` gives how
/// far inside the untransformed shape a point is, and the direction across the nearest edge.
fn within_a_quarter(corner: Point, transform: Affine, depth: impl Fn(Point) -> (f64, Vec2)) -> [f64; 2] {
    const STEPS: u32 = 8;
    let inverse = transform.inverse();
    let [a, b, c, d, ..] = inverse.as_coeffs();
    let in_pixels = |x: f64, y: f64| {
        let (depth, across) = depth(inverse * (corner + (x, y)));
        depth * across.length() / (a * across.x + b * across.y).hypot(c * across.x + d * across.y)
    };
    let at_center = in_pixels(0.5, 0.5);
    if at_center.abs() > 2.5 {
        return [f64::from(at_center > 0.0); 2];
    }
    let place = |step| (f64::from(step) + 0.5) / f64::from(STEPS);
    let depths: Vec<_> =
        (0..STEPS * STEPS).map(|step| in_pixels(place(step % STEPS), place(step / STEPS))).collect();
    [-0.25, 0.25].map(|shift| {
        let parts = depths.iter().map(|depth| (0.5 + (depth + shift) * f64::from(STEPS)).clamp(0.0, 1.0));
        parts.sum::<f64>() / depths.len() as f64
    })
}

/// From the nearest point of a path to this one.
fn offset_from(path: &BezPath, point: Point) -> Vec2 {
    let offsets = path.segments().map(|segment| point - segment.eval(segment.nearest(point, 1e-12).t));
    offsets.min_by(|a, b| a.hypot2().total_cmp(&b.hypot2())).unwrap()
}

/// Zooms on both sides of a change in the level of detail, and past the largest outline.
const ZOOMS: [f64; 8] = [0.4, 0.71, 1.0, 1.41, 5.6, 100.0, 2000.0, 1e6];

#[test]
fn a_filled_curve_lies_within_a_quarter_pixel() {
    let shapes = ["M-20 0 Q0 -40 20 0 Q0 25 -20 0 Z", "M-18 4 C-25 -35 0 10 14 -17 C35 0 5 35 -18 4 Z"];
    for (index, (data, zoom)) in
        shapes.into_iter().flat_map(|data| ZOOMS.map(|zoom| (data, zoom))).enumerate()
    {
        let (exact, path) = (BezPath::from_svg(data).unwrap(), Path::from_svg(data).unwrap());
        let focus = if zoom < 2.0 { Point::ZERO } else { exact.segments().next().unwrap().eval(0.43) };
        let transform = looking_at(focus, zoom, index + index / 8);
        let draw = |scene: &mut Scene, transform| {
            scene.fill(&path, Color::WHITE, FillRule::NonZero, transform).unwrap()
        };
        let depth = |point| {
            let offset = offset_from(&exact, point);
            (if exact.contains(point) { offset.length() } else { -offset.length() }, offset)
        };
        check(&format!("curve {index} at zoom {zoom}"), transform, draw, |corner| {
            within_a_quarter(corner, transform, depth)
        });
    }
}

#[test]
fn a_circle_lies_within_a_quarter_pixel() {
    let circles =
        [Path::ellipse(Point::ZERO, 1.0, 1.0), Path::from_svg("M1 0 A1 1 0 1 1 0 -1 A1 1 0 0 1 1 0")];
    for (kind, circle) in circles.map(Result::unwrap).iter().enumerate() {
        for (index, radius) in [1.5, 4.0, 15.0, 22.0, 300.0, 5000.0, 20_000.0].into_iter().enumerate() {
            let focus = if radius < 30.0 { Point::ZERO } else { Vec2::from_angle(0.17).to_point() };
            let transform = looking_at(focus, radius, index + kind);
            let draw = |scene: &mut Scene, transform| {
                scene.fill(circle, Color::WHITE, FillRule::NonZero, transform).unwrap()
            };
            let depth = |point: Point| (1.0 - point.to_vec2().length(), point.to_vec2());
            check(&format!("circle {kind} of {radius}"), transform, draw, |corner| {
                within_a_quarter(corner, transform, depth)
            });
        }
    }
}

/// With round caps and joins, a stroke is every point within half its width of the path.
#[test]
fn a_round_stroke_lies_within_a_quarter_pixel() {
    let lines = [
        ("wave", "M-19 8 C-10 -35 8 35 19 -9"),
        ("hairpin", "M-15 -9 Q45 0 -15 9"),
        ("cusp", "M-15 15 C15 -25 -15 -25 15 15"),
        ("zigzag", "M-18 12 L-7 -14 L3 11 L18 -3"),
        ("curves with a corner", "M-18 12 Q-15 -12 0 -12 Q-3 12 18 12"),
    ];
    for (kind, (name, data)) in lines.into_iter().enumerate() {
        let (exact, path) = (BezPath::from_svg(data).unwrap(), Path::from_svg(data).unwrap());
        for (index, zoom) in ZOOMS.into_iter().enumerate() {
            let width = [1.5 / zoom, 4.0, 11.0][(index + kind) % 3];
            let first = exact.segments().next().unwrap().to_cubic();
            let edge =
                first.eval(0.13) - 0.5 * width * first.deriv().eval(0.13).to_vec2().normalize().turn_90();
            let transform = looking_at(if zoom < 2.0 { Point::ZERO } else { edge }, zoom, index + kind);
            let stroke = Stroke::new(width).with_cap(Cap::Round).with_join(Join::Round);
            let draw =
                |scene: &mut Scene, transform| scene.stroke(&path, Color::WHITE, &stroke, transform).unwrap();
            let depth = |point| {
                let offset = offset_from(&exact, point);
                (0.5 * width - offset.length(), offset)
            };
            check(&format!("{name} at zoom {zoom}"), transform, draw, |corner| {
                within_a_quarter(corner, transform, depth)
            });
        }
    }
}

/// Premultiplied, in levels.
type Exact = [f64; 4];

fn exact(Color { r, g, b, a }: Color) -> Exact {
    [r, g, b, 1.0].map(|value| 255.0 * f64::from(value) * f64::from(a))
}

fn over(source: Exact, opacity: f64, backdrop: Exact) -> Exact {
    std::array::from_fn(|at| opacity * source[at] + backdrop[at] * (1.0 - opacity * source[3] / 255.0))
}

#[test]
fn blending_is_rounded_once() {
    const COLUMNS: u32 = 400;
    let mut random = Random::new(12, 0.0);
    for background in [Color::TRANSPARENT, Color::WHITE, Color::rgba8(255, 0, 255, 99)] {
        // Each column has a few draws, and then maybe a layer of two more.
        let (mut scene, mut columns) = (Scene::new(), Vec::new());
        for left in (0..COLUMNS).map(f64::from) {
            let (draws, opacity) = (random.rng.u32(1..9), random.rng.bool().then(|| random.rng.f32()));
            let mut draw = |scene: &mut Scene, backdrop| {
                let color = random.color();
                fill(scene, &rect_path(left, 0.0, left + 1.0, 1.0), color);
                over(exact(color), 1.0, backdrop)
            };
            let below = (0..draws).fold(exact(background), |backdrop, _| draw(&mut scene, backdrop));
            columns.push(opacity.map_or(below, |opacity| {
                scene.push_layer(Layer::faded(opacity)).unwrap();
                let inside = (0..2).fold([0.0; 4], |backdrop, _| draw(&mut scene, backdrop));
                scene.pop_layer().unwrap();
                over(inside, opacity.into(), below)
            }));
        }
        for backend in BACKENDS {
            let picture = paint(renderer(backend), &scene, COLUMNS, 1, background);
            for (x, expected) in (0..).zip(&columns) {
                let actual = picture.at(x, 0);
                let is_near = (0..4).all(|at| (f64::from(actual[at]) - expected[at]).abs() <= 0.53);
                assert!(is_near, "{backend:?} column {x}: {actual:?} for {expected:?}");
            }
        }
    }
}
