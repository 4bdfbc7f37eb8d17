//! Curved fills, strokes and glyphs against the true areas of their curves.

use kurbo::BezPath;
use touchup::*;

use crate::support::areas::{errors, stroked, true_areas};
use crate::support::*;

const SIDE: u32 = 48;

/// Lines stray from a curve by at most a sixteenth of a pixel at an outline's own scale, and so by 0.09 px at
/// most. Across a pixel's diagonal that is 32 levels.
const MOST_LEVELS: f64 = 32.0;

/// They stray by two thirds of that on average, and mostly at a smaller scale.
const MEAN_LEVELS: f64 = 8.0;

#[track_caller]
fn check(what: &str, scene: &Scene, outline: &BezPath, rule: FillRule) {
    let areas = true_areas(outline, rule, SIDE);
    let edge_pixels = areas.iter().filter(|area| (0.5..254.5).contains(*area)).count() as f64;
    for backend in BACKENDS {
        let errors = errors(&paint(renderer(backend), scene, SIDE, SIDE, Color::TRANSPARENT), &areas);
        let (worst, mean) =
            (errors.iter().copied().fold(0.0, f64::max), errors.iter().sum::<f64>() / edge_pixels);
        let is_near = worst <= MOST_LEVELS && mean <= MEAN_LEVELS;
        assert!(is_near, "{what} on {backend:?} is {worst:.1} levels off, and {mean:.1} on average");
    }
}

/// Each takes 40 x 40 to the target: upright, turned or skewed.
fn places() -> [Affine; 3] {
    let linear =
        [Affine::IDENTITY, Affine::rotate(0.4).pre_scale(0.9), Affine::new([-0.9, 0.1, 0.3, 0.8, 0.0, 0.0])];
    linear.map(|linear| Affine::translate((24.25, 23.7)) * linear * Affine::translate((-20.0, -20.0)))
}

#[test]
fn loops_of_both_rules() {
    let data = "M3 30 C70 -20 -30 -20 37 30 Q20 48 3 30 Z M12 28 Q20 18 28 28 T20 34";
    for (index, place) in places().into_iter().enumerate() {
        for rule in [FillRule::NonZero, FillRule::EvenOdd] {
            let mut scene = Scene::new();
            scene.fill(&Path::from_svg(data).unwrap(), Color::WHITE, rule, place).unwrap();
            check(
                &format!("loops {index} by {rule:?}"),
                &scene,
                &(place * BezPath::from_svg(data).unwrap()),
                rule,
            );
        }
    }
}

/// Small ones share their outlines.
#[test]
fn circles_of_every_size() {
    for (index, place) in places().into_iter().enumerate() {
        for radius in [0.7, 1.3, 2.0, 2.9, 5.6, 11.4, 17.1] {
            let (mut scene, center) = (Scene::new(), Point::new(20.1, 19.7));
            scene
                .fill(&Path::circle(center, radius).unwrap(), Color::WHITE, FillRule::NonZero, place)
                .unwrap();
            let circle = place * kurbo::Shape::to_path(&kurbo::Circle::new(center, radius), 1e-6);
            check(&format!("circle {index} of radius {radius}"), &scene, &circle, FillRule::NonZero);
        }
    }
}

#[test]
fn strokes_of_each_cap_and_join() {
    let lines = ["M7 33 L13 10 L24 30 L33 9", "M8 31 L19 9 L33 29 Z", "M7 33 Q7 9 24 9 C24 22 33 20 33 32"];
    for data in lines {
        for (index, cap) in [Cap::Butt, Cap::Round, Cap::Square].into_iter().enumerate() {
            for (place, join) in
                places().into_iter().cycle().skip(index).zip([Join::Miter, Join::Round, Join::Bevel])
            {
                let (mut scene, stroke) = (Scene::new(), Stroke::new(7.0).with_cap(cap).with_join(join));
                scene.stroke(&Path::from_svg(data).unwrap(), Color::WHITE, &stroke, place).unwrap();
                let outline = place * stroked(&BezPath::from_svg(data).unwrap(), &stroke);
                check(&format!("{data} with {cap:?} and {join:?}"), &scene, &outline, FillRule::NonZero);
            }
        }
    }
}

#[test]
fn glyphs_of_several_sizes_and_transforms() {
    for (text, size) in [("a 0 g 9", 9.0), ("Å ж", 18.0), ("@", 34.0), ("g", 40.0)] {
        for place in places().map(|place| place * Affine::translate((3.0, 29.0))) {
            let (mut scene, glyphs) = (Scene::new(), font().shape(text, size).unwrap().glyphs);
            let outlines = glyphs.iter().flat_map(|glyph| {
                place * Affine::translate((glyph.x, glyph.y)) * fonts::outline_of(font(), glyph.id, size)
            });
            let outline: BezPath = outlines.collect();
            scene.glyphs(font(), size, glyphs, Color::WHITE, place).unwrap();
            check(text, &scene, &outline, FillRule::NonZero);
        }
    }
}
