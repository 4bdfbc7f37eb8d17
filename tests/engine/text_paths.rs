//! The outlines of text.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

/// DejaVu Sans has 2,048 units to the em, and its I is the box from (201, 0) to (403, 1493).
fn letter_i(size: f64, Point { x, y }: Point) -> Bounds {
    let unit = size / 2048.0;
    Bounds::new(x + 201.0 * unit, y - 1493.0 * unit, x + 403.0 * unit, y)
}

#[track_caller]
fn assert_box(path: &Path, expected: Bounds) {
    let Bounds { x0, y0, x1, y1 } = path.bounds().unwrap();
    let errors = [x0 - expected.x0, y0 - expected.y0, x1 - expected.x1, y1 - expected.y1];
    assert!(errors.iter().all(|error| error.abs() < 1e-3), "{:?} for {expected:?}", path.bounds());
}

#[test]
fn a_path_has_the_outline_of_the_font() {
    let origin = Point::new(7.0, 50.0);
    assert_box(&font().path("I", 60.0, origin).unwrap(), letter_i(60.0, origin));
    let id = font().shape("I", 1.0).unwrap().glyphs[0].id;
    assert_box(&font().glyph_path(id, 30.0).unwrap(), letter_i(30.0, Point::ZERO));
    assert_eq!(font().path(" ", 60.0, origin).unwrap().bounds(), None);
    assert_fails(font().glyph_path(u32::MAX, 30.0), ErrorKind::InvalidArgument, "the font has");
}

#[test]
fn text_can_be_stroked() {
    let (origin, mut scene) = (Point::new(7.0, 75.0), Scene::new());
    scene.stroke(&font().path("I", 96.0, origin).unwrap(), RED, &Stroke::new(4.0), Affine::IDENTITY).unwrap();
    let Bounds { x0, y0, x1, y1 } = letter_i(96.0, origin);
    check(&scene, 0, "a stroked I", |at| {
        let distance = (at.x - x0).min(x1 - at.x).min(at.y - y0).min(y1 - at.y).abs();
        ((distance - 2.0).abs() > 0.6).then(|| if distance < 2.0 { rgba(RED) } else { CLEAR })
    });
}
