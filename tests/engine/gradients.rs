//! Gradients, against the formulas of the HTML canvas and of CSS.

use std::f64::consts::{PI, TAU};

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const EXTENDS: [Extend; 4] = [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None];

fn gradient(shape: GradientShape, stops: &[(f32, Color)]) -> Gradient {
    Gradient::new(shape, stops.iter().map(|&(offset, color)| Stop { offset, color }).collect())
}

fn linear(start: (f64, f64), end: (f64, f64)) -> GradientShape {
    GradientShape::Linear { start: start.into(), end: end.into() }
}

fn radial([x0, y0, start_radius]: [f64; 3], [x1, y1, end_radius]: [f64; 3]) -> GradientShape {
    GradientShape::Radial { start: Point::new(x0, y0), start_radius, end: Point::new(x1, y1), end_radius }
}

fn red_to_blue(shape: GradientShape, extend: Extend) -> Paint {
    let mut gradient = gradient(shape, &[(0.0, RED), (1.0, BLUE)]);
    gradient.extend = extend;
    Paint::gradient(gradient).unwrap()
}

fn color_at(offset: Option<f64>, extend: Extend) -> Rgba {
    let part = offset.and_then(|offset| match extend {
        Extend::Pad => Some(offset.clamp(0.0, 1.0)),
        Extend::Repeat => Some(offset.rem_euclid(1.0)),
        Extend::Reflect => Some(1.0 - (offset.rem_euclid(2.0) - 1.0).abs()),
        _ => (0.0..=1.0).contains(&offset).then_some(offset),
    });
    part.map_or(CLEAR, |part| mix(rgba(RED), rgba(BLUE), part))
}

/// Checks every extend mode, plain and skewed, apart from pixels whose centres lie on a jump.
fn check_shape(shape: GradientShape, what: &str, offset: impl Fn(Point) -> Option<f64>) {
    for transform in [Affine::IDENTITY, Affine::new([0.9, 0.3, -0.4, 1.2, 11.3, -9.0])] {
        for extend in EXTENDS {
            let scene = boxed(ALL, red_to_blue(shape, extend).transformed(transform).unwrap());
            let color = |at: Point| color_at(offset(transform.inverse() * at), extend);
            check(&scene, 1, &format!("{what} {extend:?}"), |at| {
                // Single precision cannot count thousands of repeats.
                let is_far = offset(transform.inverse() * at).is_some_and(|offset| offset.abs() > 100.0);
                if is_far && matches!(extend, Extend::Repeat | Extend::Reflect) {
                    return None;
                }
                let is_like = |by| color(at + by).iter().zip(color(at)).all(|(a, b)| (a - b).abs() < 0.004);
                [(0.002, 0.003), (-0.002, -0.003), (0.003, -0.002)]
                    .into_iter()
                    .all(is_like)
                    .then(|| color(at))
            });
        }
    }
}

#[test]
fn linear_gradients() {
    for (start, end) in [((20.0, 0.0), (37.0, 0.0)), ((40.5, 44.0), (25.0, 21.25))] {
        let along = Point::from(end) - Point::from(start);
        check_shape(linear(start, end), "linear", |at| {
            Some((at - Point::from(start)).dot(along) / along.hypot2())
        });
    }
}

/// The largest offset whose circle passes through the point, with a radius that is not negative.
fn radial_offset([x0, y0, r0]: [f64; 3], [x1, y1, r1]: [f64; 3], at: Point) -> Option<f64> {
    let (dx, dy, dr, x, y) = (x1 - x0, y1 - y0, r1 - r0, at.x - x0, at.y - y0);
    let (a, b, c) = (dx * dx + dy * dy - dr * dr, x * dx + y * dy + r0 * dr, x * x + y * y - r0 * r0);
    let root = (b * b - a * c).sqrt();
    let offsets = if a == 0.0 { [c / (2.0 * b); 2] } else { [(b + root) / a, (b - root) / a] };
    offsets.into_iter().filter(|offset| offset.is_finite() && r0 + offset * dr >= 0.0).reduce(f64::max)
}

#[test]
fn two_point_radial_gradients() {
    let cases = [
        ("concentric", [32.0, 32.0, 0.0], [32.0, 32.0, 20.0]),
        ("ring", [32.0, 32.0, 9.0], [32.0, 32.0, 20.0]),
        ("focal", [25.0, 28.0, 0.0], [32.0, 32.0, 20.0]),
        ("nested", [27.0, 34.0, 4.0], [32.0, 32.0, 20.0]),
        ("focus on the edge", [12.0, 32.0, 0.0], [32.0, 32.0, 20.0]),
        ("focus just inside the edge", [12.01, 32.0, 0.0], [32.0, 32.0, 20.0]),
        ("focus a hair inside the edge", [12.0005, 32.0, 0.0], [32.0, 32.0, 20.0]),
        ("touching inside", [23.0, 20.0, 5.0], [32.0, 32.0, 20.0]),
        ("cone", [12.0, 20.0, 3.0], [40.0, 36.0, 14.0]),
        ("overlapping", [24.0, 30.0, 12.0], [38.0, 33.0, 17.0]),
        ("cylinder", [15.0, 20.0, 9.0], [45.0, 40.0, 9.0]),
    ];
    for (name, first, second) in cases {
        for (start, end) in [(first, second), (second, first)] {
            check_shape(radial(start, end), name, |at| radial_offset(start, end, at));
        }
    }
}

#[test]
fn sweep_gradients() {
    let center = Point::new(30.25, 33.0);
    for (start_angle, end_angle) in [(0.0, TAU), (1.0, 2.5), (5.0, 2.0), (-PI / 2.0, 1.5 * PI), (-1.0, -3.0)]
    {
        check_shape(GradientShape::Sweep { center, start_angle, end_angle }, "sweep", |at| {
            let (angle, span) = ((at - center).atan2(), end_angle - start_angle);
            Some(match start_angle < 0.0 {
                true => ((angle - start_angle) * span.signum()).rem_euclid(TAU) / span.abs(),
                false => (angle.rem_euclid(TAU) - start_angle) / span,
            })
        });
    }
}

#[test]
fn the_first_stop_pads_what_lies_before_it() {
    let paint = Paint::gradient(gradient(linear((0.0, 0.0), (100.0, 0.0)), &[(0.5, RED), (1.0, BLUE)]));
    let scene = boxed([0.0, 0.0, 100.0, 16.0], paint.unwrap());
    for backend in BACKENDS {
        let picture = paint_on_white(backend, &scene);
        assert_eq!(picture.at(25, 0), [255, 0, 0, 255]);
        assert_follows(&picture, 1, "late stops", |at| color_at(Some(at.x / 50.0 - 1.0), Extend::Pad));
    }
}

fn paint_on_white(backend: Backend, scene: &Scene) -> Picture {
    paint(renderer(backend), scene, 100, 16, Color::WHITE)
}

#[test]
fn a_pixel_is_sampled_at_its_centre() {
    let scene = boxed(ALL, red_to_blue(linear((0.0, 0.0), (4.0, 0.0)), Extend::Pad));
    for backend in BACKENDS {
        assert_eq!(paint_on_white(backend, &scene).at(0, 0), [223, 0, 32, 255]);
    }
}

#[test]
fn a_gradient_of_no_length_has_its_last_colour() {
    let sweep = GradientShape::Sweep { center: Point::ZERO, start_angle: 1.0, end_angle: 1.0 };
    for shape in [linear((9.0, 9.0), (9.0, 9.0)), radial([9.0, 9.0, 0.0], [9.0, 9.0, 0.0]), sweep] {
        for extend in EXTENDS {
            check(&boxed(ALL, red_to_blue(shape, extend)), 0, "no length", |_| rgba(BLUE));
        }
    }
}

#[test]
fn colours_mix_premultiplied_or_straight_and_fade() {
    let faint = Color::rgba8(0, 0, 255, 20);
    for mixes_premultiplied in [true, false] {
        let mut gradient = gradient(linear((0.0, 0.0), (64.0, 0.0)), &[(0.0, RED), (1.0, faint)]);
        gradient.mixes_premultiplied = mixes_premultiplied;
        let scene = boxed(ALL, Paint::gradient(gradient).unwrap().faded(0.8).unwrap());
        check(&scene, 1, "mixing", |at| match mixes_premultiplied {
            true => scaled(mix(rgba(RED), rgba(faint), at.x / 64.0), 0.8),
            false => scaled(premultiplied(mix(rgba(RED), straight(rgba(faint)), at.x / 64.0)), 0.8),
        });
    }
}

#[test]
fn stops_at_one_offset_make_an_edge_however_many_there_are() {
    for bands in [2, 64, limits::MAX_STOPS as u32 / 2] {
        let color = |band: u32| Color::rgba8((band * 37) as u8, (band / 100) as u8, 0, 255);
        let band = |band: u32| [band, band + 1].map(|edge| (edge as f32 / bands as f32, color(band)));
        let stops: Vec<_> = (0..bands).flat_map(band).collect();
        // The last 64 bands take a pixel each.
        let start = 64.0 - f64::from(bands.max(64));
        let scene = boxed(ALL, Paint::gradient(gradient(linear((start, 0.0), (64.0, 0.0)), &stops)).unwrap());
        check(&scene, 0, "bands", |at| {
            rgba(color(((at.x - start) / (64.0 - start) * f64::from(bands)) as u32))
        });
    }
}

#[test]
fn a_gradient_keeps_its_place_on_a_vast_shape_and_far_from_its_start() {
    for (far, start) in [(1e4, 0.0), (1e7, -1.6e6), (1e30, 1.6e10)] {
        let paint = red_to_blue(linear((start, 0.0), (start + 16.0, 0.0)), Extend::Repeat);
        check(&boxed([-far, -far, far, far], paint), 1, "vast", |at| {
            color_at(Some(at.x / 16.0), Extend::Repeat)
        });
    }
}

#[test]
fn strokes_and_glyphs_take_the_paint_in_their_own_space() {
    let paint = red_to_blue(linear((0.0, 0.0), (32.0, 0.0)), Extend::Pad);
    let (mut stroked, mut lettered, double) = (Scene::new(), Scene::new(), Affine::scale(2.0));
    stroked.stroke(&Path::from_svg("M0 16H32").unwrap(), &paint, &Stroke::new(32.0), double).unwrap();
    // Glyph 1 is a square of half an em, on the baseline.
    let font = Font::from_bytes(include_bytes!("../fixtures/square.ttf").to_vec(), 0).unwrap();
    let glyphs = [(0.0, 16.0), (16.0, 16.0), (0.0, 32.0), (16.0, 32.0)].map(|(x, y)| Glyph { id: 1, x, y });
    lettered.glyphs(&font, 32.0, glyphs.to_vec(), &paint, double).unwrap();
    for scene in [stroked, lettered] {
        check(&scene, 1, "paint of a stroke or glyphs", |at| color_at(Some(at.x / 64.0), Extend::Pad));
    }
}
