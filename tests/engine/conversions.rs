//! kurbo's and peniko's types as Touchup's, and strokes with two caps.

use kurbo::{BezPath, Circle};
use touchup::*;
use vello::peniko::color::{AlphaColor, DisplayP3, DynamicColor, LinearSrgb};

use crate::support::areas::{errors, true_areas};
use crate::support::*;

#[test]
fn paths_convert_both_ways() {
    let data = "M1 2 L3 4 Q5 6 7 8 C9 10 11 12 13 14 Z M20 21 L22 23";
    let theirs = BezPath::from_svg(data).unwrap();
    let ours = Path::try_from(&theirs).unwrap();
    assert_eq!(ours, Path::from_svg(data).unwrap());
    assert_eq!(BezPath::from(&ours), theirs);

    let circle = Path::from_shape(&Circle::new((10.0, 20.0), 5.0), 1e-3).unwrap();
    fonts::assert_box(circle.bounds().unwrap(), [5.0, 15.0, 15.0, 25.0], 1e-3);
    assert_fails(Path::from_shape(&theirs, 0.0), ErrorKind::InvalidArgument, "tolerance");
    assert_fails(
        Path::try_from(&(Affine::scale(f64::NAN) * theirs)),
        ErrorKind::InvalidArgument,
        "points[0]",
    );
    assert_eq!(Bounds::from(kurbo::Rect::new(1.0, 2.0, 3.0, 4.0)), Bounds::new(1.0, 2.0, 3.0, 4.0));
}

#[test]
fn colors_convert_to_srgb() {
    let bytes = vello::peniko::Color::from_rgba8(3, 77, 201, 99);
    assert_eq!(Color::from(bytes), Color::rgba8(3, 77, 201, 99));
    assert_eq!(Color::from(DynamicColor::from_alpha_color(bytes)), Color::rgba8(3, 77, 201, 99));
    assert_eq!(Paint::from(bytes), Paint::from(Color::rgba8(3, 77, 201, 99)));
    // Half the light is 0.735 in sRGB, and the red of Display P3 lies beyond sRGB's.
    assert!((Color::from(AlphaColor::<LinearSrgb>::new([0.5; 4])).r - 0.7354).abs() < 1e-3);
    let Color { r, g, b, .. } = Color::from(AlphaColor::<DisplayP3>::new([1.0, 0.0, 0.0, 1.0]));
    assert!([r - 1.0931, g + 0.2267, b + 0.1501].iter().all(|error| error.abs() < 1e-3));
}

#[test]
fn each_end_of_a_stroke_and_of_a_dash_has_its_own_cap() {
    let line = BezPath::from_svg("M10 12 L38 33").unwrap();
    let caps = [kurbo::Cap::Butt, kurbo::Cap::Round, kurbo::Cap::Square];
    for (start, end) in caps.into_iter().flat_map(|start| caps.map(|end| (start, end))) {
        for dashes in [&[][..], &[10.0, 15.0]] {
            let theirs =
                kurbo::Stroke::new(9.0).with_start_cap(start).with_end_cap(end).with_dashes(0.0, dashes);
            let outline = kurbo::stroke(&line, &theirs, &Default::default(), 1e-4);
            let mut scene = Scene::new();
            let stroke = Stroke::try_from(&theirs).unwrap();
            scene.stroke(&Path::try_from(&line).unwrap(), Color::WHITE, &stroke, Affine::IDENTITY).unwrap();
            let scene = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
            let picture = paint(renderer(Backend::Cpu), &scene, 48, 48, Color::TRANSPARENT);
            let worst = errors(&picture, &true_areas(&outline, FillRule::NonZero, 48))
                .into_iter()
                .fold(0.0, f64::max);
            assert!(worst <= 32.0, "{start:?} to {end:?} with {dashes:?} is {worst} levels off");
            if dashes.is_empty() {
                let kurbo::Rect { x0, y0, x1, y1 } = kurbo::Shape::bounding_box(&outline);
                fonts::assert_box(scene.bounds().unwrap(), [x0, y0, x1, y1], 1e-3);
            }
        }
    }
}
