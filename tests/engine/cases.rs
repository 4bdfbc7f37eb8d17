//! Inputs that break other renderers: far and degenerate geometry, open layers and bad numbers.

use touchup::*;

use crate::support::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// Paints on white at 64 x 64, and checks every pixel for which `grey` knows the level, to 2 levels.
#[track_caller]
fn check(scene: &Scene, what: &str, grey: impl Fn(i32, i32) -> Option<u8>) {
    for backend in BACKENDS {
        let picture = paint(renderer(backend), scene, 64, 64, Color::WHITE);
        let expected = picture
            .positions()
            .flat_map(|(x, y)| grey(x, y).map_or(picture.at(x, y), |level| [level, level, level, 255]));
        let expected = Picture { bytes: expected.collect(), ..picture };
        picture.assert_near(&expected, 2, &format!("{what} on {backend:?}"));
    }
}

fn black_if(is_inside: bool) -> Option<u8> {
    Some(if is_inside { 0 } else { 255 })
}

/// A disc about the middle, apart from the pixels that its edge may cross.
fn disc(radius: f64) -> impl Fn(i32, i32) -> Option<u8> {
    move |x, y| {
        let depth = radius - (f64::from(x) - 31.5).hypot(f64::from(y) - 31.5);
        black_if(depth > 0.0).filter(|_| depth.abs() > 0.96)
    }
}

fn stroked(path: &str, stroke: Stroke) -> Scene {
    let mut scene = Scene::new();
    scene.stroke(&Path::from_svg(path).unwrap(), Color::BLACK, &stroke, Affine::IDENTITY).unwrap();
    scene
}

#[test]
fn a_huge_triangle_keeps_its_edge_in_place() {
    for far in [1e4, 1e6, 1e9, 1e15, 1e30] {
        let corners = [(-far, -far), (far, far), (-far, far)].map(Point::from).to_vec();
        let scene = filled(&Path::polyline(corners, true).unwrap(), Color::BLACK);
        check(
            &scene,
            &format!("triangle of {far:e}"),
            |x, y| if x == y { Some(128) } else { black_if(x < y) },
        );
    }
}

#[test]
fn a_very_long_line_keeps_its_width() {
    for far in [3e6, 1e10, 1e30] {
        let down = stroked(&format!("M32 -{far} L32 {far}"), Stroke::new(4.0));
        check(&down, &format!("line down {far:e}"), |x, _| black_if((30..34).contains(&x)));
        let across = stroked(&format!("M0 32 L{far} 32"), Stroke::new(2.0));
        check(&across, &format!("line across {far:e}"), |_, y| black_if((31..33).contains(&y)));
    }
}

#[test]
fn a_vast_shape_covers_everything() {
    for far in [1e30, touchup::limits::MAX_COORDINATE] {
        let square = rect_path(-far, -far, far, far);
        check(&filled(&square, Color::BLACK), "vast square", |_, _| Some(0));
        let mut turned = Scene::new();
        turned.fill(&square, Color::BLACK, FillRule::EvenOdd, Affine::rotate(0.3)).unwrap();
        check(&turned, "vast turned square", |_, _| Some(0));
    }
    let circle = Path::ellipse(Point::ZERO, 1e30, 1e30).unwrap();
    check(&filled(&circle, Color::BLACK), "vast circle", |_, _| Some(0));
}

#[test]
fn a_subpath_of_no_length_is_a_dot_of_its_cap() {
    for path in ["M32 32 L32 32", "M32 32 Z", "M32 32 Q32 32 32 32", "M32 32 C32 32 32 32 32 32 L32 32 Z"] {
        let dot = |cap| stroked(path, Stroke::new(10.0).with_cap(cap));
        check(&dot(Cap::Round), "round dot", disc(5.0));
        check(&dot(Cap::Square), "square dot", |x, y| {
            black_if((27..37).contains(&x) && (27..37).contains(&y))
        });
        check(&dot(Cap::Butt), "butt dot", |_, _| Some(255));
    }
    check(&stroked("M32 32", Stroke::new(10.0).with_cap(Cap::Round)), "a lone move", |_, _| Some(255));
}

#[test]
fn a_segment_shorter_than_the_pen_leaves_no_notch_at_its_join() {
    // The long segment and the miter, then the short segment.
    let parts = [Rect::new(20, 5, 40, 40), Rect::new(28, 30, 40, 50)];
    for path in ["M28 40 L30 40 L30 5", "M30 5 L30 40 L28 40"] {
        let scene = stroked(path, Stroke::new(20.0));
        check(&scene, "short segment", |x, y| black_if(parts.iter().any(|part| part.contains_pixel(x, y))));
    }
}

#[test]
fn a_pen_wider_than_its_circle_leaves_no_hole() {
    for (radius, width) in [(5.0, 40.0), (5.0, 12.0), (0.1, 40.0), (14.0, 31.0)] {
        let circle = Path::ellipse(Point::new(32.0, 32.0), radius, radius).unwrap();
        let mut scene = Scene::new();
        scene.stroke(&circle, Color::BLACK, &Stroke::new(width), Affine::IDENTITY).unwrap();
        check(&scene, &format!("circle of {radius} stroked {width} wide"), disc(radius + 0.5 * width));
    }
}

#[test]
fn a_vast_pen_sweeps_two_opposite_quadrants_along_a_quarter_circle() {
    let quadrants = [Rect::new(0, 0, 32, 32), Rect::new(32, 32, 64, 64)];
    let expected = Picture::filled(64, 64, WHITE).patched(&Picture::filled(64, 64, BLACK), &quadrants);
    for width in [1e5, 1e12] {
        let scene = stroked("M37 32 A5 5 0 0 1 32 37", Stroke::new(width));
        for backend in BACKENDS {
            let picture = paint(renderer(backend), &scene, 64, 64, Color::WHITE);
            // The stroke overlaps itself.
            picture.assert_near(
                &expected,
                32,
                &format!("quarter circle stroked {width} wide on {backend:?}"),
            );
        }
    }
}

#[test]
fn a_layer_left_open_ends_with_its_scene() {
    let clip = |x1| Layer::clipped(Clip::new(rect_path(0.0, 0.0, x1, 64.0)));
    // Each with the grey left of, in, and right of column 20.
    let layers = [(clip(20.0), [0, 255, 255]), (clip(20.5), [0, 128, 255]), (Layer::faded(0.6), [102; 3])];
    let next = filled(&rect_path(0.0, 40.0, 64.0, 64.0), Color::BLACK);
    for (layer, levels) in layers {
        let mut open = Scene::new();
        open.push_layer(layer).unwrap();
        open.fill(&rect_path(0.0, 0.0, 64.0, 64.0), Color::BLACK, FillRule::NonZero, Affine::IDENTITY)
            .unwrap();
        let grey = |x: i32| levels[(x.clamp(19, 21) - 19) as usize];
        check(&open, "open layer", |x, _| Some(grey(x)));

        let mut outer = Scene::new();
        outer.draw_scene(&open, Affine::IDENTITY).unwrap();
        outer.draw_scene(&next, Affine::IDENTITY).unwrap();
        check(&outer, "draw after an open layer", |x, y| Some(if y < 40 { grey(x) } else { 0 }));

        for backend in BACKENDS {
            let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
            canvas.set_background(Color::WHITE).unwrap();
            canvas.add(&open, Affine::IDENTITY, None).unwrap();
            canvas.add(&next, Affine::IDENTITY, None).unwrap();
            render(&mut canvas);
            let expected = paint(renderer(backend), &outer, 64, 64, Color::WHITE);
            Picture::of(canvas.target()).assert_is(&expected, "chunk after an open layer");
        }
    }
}

#[test]
fn popping_with_no_open_layer_is_an_error() {
    let mut scene = filled(&rect_path(0.0, 0.0, 8.0, 8.0), Color::BLACK);
    assert_eq!(scene.pop_layer().unwrap_err().kind(), ErrorKind::InvalidArgument);
    let picture = paint(renderer(Backend::Cpu), &scene, 16, 16, Color::WHITE);
    assert_eq!([picture.at(4, 4), picture.at(12, 12)], [BLACK, WHITE]);
}

#[test]
fn a_number_that_is_not_finite_is_an_error_from_the_call_that_took_it() {
    let square = rect_path(0.0, 0.0, 8.0, 8.0);
    let (black, rule, identity) = (Color::BLACK, FillRule::NonZero, Affine::IDENTITY);
    let mut scene = filled(&square, black);
    let other = scene.clone();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let (point, moved) = (Point::new(1.0, bad), Affine::translate((bad, 0.0)));
        let instances = [identity, moved].map(|transform| Instance { transform, color: black }).to_vec();
        let glyph = Glyph { id: 40, x: bad, y: 0.0 };
        let clip = Clip { transform: moved, ..Clip::new(square.clone()) };
        let results = [
            ("points[1]", Path::polyline(vec![Point::ZERO, point], false).map(drop)),
            ("rect", Path::rect(Bounds::new(0.0, 0.0, bad, 1.0)).map(drop)),
            ("radius", Path::rounded_rect(Bounds::new(0.0, 0.0, 9.0, 9.0), bad).map(drop)),
            ("center", Path::ellipse(point, 1.0, 1.0).map(drop)),
            ("transform", scene.fill(&square, black, rule, moved)),
            ("color", scene.fill(&square, Color { g: bad as f32, ..black }, rule, identity)),
            ("width", scene.stroke(&square, black, &Stroke::new(bad), identity)),
            ("instances[1]", scene.fill_instances(&square, rule, instances)),
            ("transform", scene.draw_scene(&other, moved)),
            ("glyphs[0]", scene.glyphs(font(), 9.0, vec![glyph], black, identity)),
            ("size", scene.text(font(), bad, "a", Point::ZERO, black, identity).map(drop)),
            ("origin", scene.text(font(), 9.0, "a", point, black, identity).map(drop)),
            ("alpha", scene.push_layer(Layer::faded(bad as f32))),
            ("clip", scene.push_layer(Layer::clipped(clip))),
        ];
        for (argument, result) in results {
            let error = result.expect_err(argument);
            assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{error}");
            assert!(error.to_string().contains(argument), "{error} does not name {argument}");
        }
    }
    assert!(scene.pop_layer().is_err(), "a rejected layer was pushed");
    check(&scene, "scene after rejected calls", |x, y| black_if(x < 8 && y < 8));
}
