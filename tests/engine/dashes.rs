//! Dashed strokes, against the dashes that SVG's rules give.

use std::f64::consts::{PI, TAU};

use kurbo::Vec2;
use touchup::*;

use crate::support::*;

fn dashed(width: f64, lengths: &[f64], offset: f64) -> Stroke {
    Stroke::new(width).with_dash(Dash::new(lengths, offset).unwrap())
}

fn stroked(path: &Path, stroke: &Stroke) -> Scene {
    let mut scene = Scene::new();
    scene.stroke(path, Color::BLACK, stroke, Affine::IDENTITY).unwrap();
    scene
}

fn svg(data: &str) -> Path {
    Path::from_svg(data).unwrap()
}

fn show(scene: &Scene, backend: Backend) -> Picture {
    paint(renderer(backend), scene, 64, 64, Color::WHITE)
}

/// Checks that a dashed stroke, also once encoded, looks like the solid stroke of `dashes`.
#[track_caller]
fn assert_dashes(path: &Path, stroke: Stroke, dashes: &str, levels: u8) {
    let scene = stroked(path, &stroke);
    let expected = stroked(&svg(dashes), &stroke.with_dash(None));
    let what = &dashes[..dashes.len().min(40)];
    for backend in BACKENDS {
        show(&scene, backend).assert_near(&show(&expected, backend), levels, what);
    }
    let decoded = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    show(&decoded, Backend::Cpu).assert_is(&show(&scene, Backend::Cpu), what);
}

#[test]
fn patterns_and_offsets_follow_svg() {
    let line = svg("M2 8H32");
    for (lengths, offset, dashes) in [
        (&[4.0, 8.0][..], 0.0, "M2 8h4 M14 8h4 M26 8h4"),
        (&[4.0, 8.0], 1.5, "M2 8h2.5 M12.5 8h4 M24.5 8h4"),
        (&[4.0, 8.0], -27.0, "M5 8h4 M17 8h4 M29 8h3"),
        (&[4.0, 8.0], 4.0, "M10 8h4 M22 8h4"),
        (&[5.0, 3.0, 2.0], 0.0, "M2 8h5 M10 8h2 M17 8h3 M22 8h5 M30 8h2"),
        (&[10.0], 0.0, "M2 8h10 M22 8h10"),
        (&[0.0, 0.0], 3.0, "M2 8H32"),
        (&[1e30, 1.0], 0.0, "M2 8H32"),
    ] {
        for cap in [Cap::Butt, Cap::Square] {
            assert_dashes(&line, dashed(2.0, lengths, offset).with_cap(cap), dashes, 0);
        }
    }
}

#[test]
fn each_subpath_restarts_and_dashes_turn_corners() {
    let stroke = dashed(4.0, &[14.0, 6.0], 0.0);
    assert_dashes(&svg("M4 4H14V30 M30 4V29"), stroke.clone(), "M4 4H14V8 M14 14V28 M30 4V18 M30 24V29", 0);
    assert_dashes(&svg("M4 4H18V30"), stroke, "M4 4H18 M18 10V24", 0);
}

#[test]
fn a_closed_path_joins_its_first_and_last_dash() {
    let square = svg("M10 10H40V40H10Z");
    for (offset, dashes) in [
        (5.0, "M10 15V10H25 M35 10H40V25 M40 35V40H25 M15 40H10V25"),
        (0.0, "M10 10h20 M40 10v20 M40 40h-20 M10 40v-20"),
    ] {
        assert_dashes(&square, dashed(6.0, &[20.0, 10.0], offset), dashes, 0);
    }
    assert_dashes(&square, dashed(6.0, &[500.0, 1.0], 0.0), "M10 10H40V40H10Z", 0);
    assert_dashes(&svg("M10 10H40V40H10V10"), dashed(6.0, &[500.0, 1.0], 0.0), "M10 10H40V40H10V10", 0);
}

#[test]
fn dashes_of_no_length_are_dots_that_face_along_the_path() {
    let dots = |cap| dashed(6.0, &[0.0, 12.0], 0.0).with_cap(cap);
    assert_dashes(&svg("M8 32H50"), dots(Cap::Round), "M8 32z M20 32z M32 32z M44 32z", 1);
    assert_dashes(&svg("M8 32H50"), dots(Cap::Butt), "", 0);
    assert_dashes(&svg("M32 32z"), dots(Cap::Round), "M32 32z", 0);
    let tiny = |at: Point, along: Vec2| format!("M{} {}l{} {}", at.x, at.y, 1e-6 * along.x, 1e-6 * along.y);
    let slope = Vec2::new(0.6, 0.8);
    let on_line: String =
        (0..4).map(|step| tiny(Point::new(8.0, 8.0) + slope * f64::from(12 * step), slope)).collect();
    assert_dashes(&svg("M8 8l24 32"), dots(Cap::Square), &on_line, 1);
    let center = Point::new(32.0, 32.0);
    let spokes = (0..11).map(|step| Vec2::from_angle(0.6 * f64::from(step)));
    let on_circle: String = spokes.map(|spoke| tiny(center + 20.0 * spoke, spoke.turn_90())).collect();
    assert_dashes(&Path::circle(center, 20.0).unwrap(), dots(Cap::Square), &on_circle, 2);
}

#[test]
fn dashes_on_curves_are_measured_along_them() {
    // A straight curve whose speed is far from even, and zero at one end.
    let uneven = svg("M2 8C2 8 3 8 62 8");
    assert_dashes(&uneven, dashed(4.0, &[7.5, 12.0], 0.0), "M2 8h7.5 M21.5 8h7.5 M41 8h7.5 M60.5 8H62", 2);
    let at = |angle: f64| format!("{} {}", 32.0 + 24.0 * angle.cos(), 32.0 + 24.0 * angle.sin());
    let arcs: String =
        (0..6).map(f64::from).map(|turn| format!("M{}A24 24 0 0 1 {}", at(turn), at(turn + 0.625))).collect();
    // Each may be flattened to 1/16 px.
    assert_dashes(
        &Path::circle(Point::new(32.0, 32.0), 24.0).unwrap(),
        dashed(5.0, &[15.0, 9.0, 15.0, 9.0, 15.0, 9.0, 15.0, 9.0, 15.0, 9.0, 15.0, 99.0], 0.0),
        &arcs,
        20,
    );
}

#[test]
fn a_very_long_line_draws_its_visible_dashes() {
    let dashes: String = (0..8).map(|index| format!("M{} 32h4", 8 * index)).collect();
    for line in ["M0 32H1e10", "M-8e12 32H8e12", "M8000000004 32H-1e10"] {
        assert_dashes(&svg(line), dashed(2.0, &[4.0, 4.0], 0.0), &dashes, 0);
    }
}

#[test]
fn a_huge_circle_draws_its_visible_dashes() {
    for radius in [1e5, 1e7, 1e10] {
        // Its top, three quarters of the way round, is the middle of the picture and the start of a dash.
        let circle = Path::circle(Point::new(32.0, 32.0 + radius), radius).unwrap();
        let cubics = circle.points().windows(4).step_by(3).take(6);
        let length = |at: &[Point]| {
            kurbo::ParamCurveArclen::arclen(&kurbo::CubicBez::new(at[0], at[1], at[2], at[3]), 1e-6)
        };
        let dashes: String = (0..8).map(|index| format!("M{} 32h4", 8 * index)).collect();
        assert_dashes(&circle, dashed(2.0, &[4.0, 4.0], -cubics.map(length).sum::<f64>()), &dashes, 16);
    }
}

#[test]
fn a_miter_shows_though_its_corner_is_far_outside_the_cell() {
    let spike = svg("M-30000 -268L-9000 32L-30000 332");
    let stroke = dashed(400.0, &[15_000.0, 10.0], 0.0).with_miter_limit(100.0);
    assert_eq!(show(&stroked(&spike, &stroke), Backend::Cpu).at(32, 32), [0, 0, 0, 255]);
}

#[test]
fn a_pattern_far_finer_than_a_pixel_has_its_density() {
    for (line, unit) in [("M0 32H64", 1e-2), ("M0 32H64", 1e-9), ("M-1e7 32H1e7", 1e-4)] {
        for (cap, lengths, density) in
            [(Cap::Butt, [1.0, 3.0], 0.25), (Cap::Butt, [0.0, 3.0], 0.0), (Cap::Round, [0.0, 3.0], 1.0)]
        {
            let scene =
                stroked(&svg(line), &dashed(8.0, &lengths.map(|length| length * unit), 0.0).with_cap(cap));
            for backend in BACKENDS {
                let picture = show(&scene, backend);
                assert!(
                    (f64::from(picture.at(20, 30)[0]) - 255.0 * (1.0 - density)).abs() <= 1.0,
                    "{line} {cap:?}"
                );
                assert_eq!(picture.at(20, 26)[0], 255);
            }
        }
    }
}

#[test]
fn the_ink_of_dots_does_not_change_as_they_shrink() {
    for period in [0.2, 0.3, 1.0] {
        let width = 0.8 * period;
        let rows = (20.0 / width) as u32;
        let data: String =
            (0..rows).map(|row| format!("M2 {}h60", 4.0 + 2.0 * width * f64::from(row))).collect();
        let picture = show(
            &stroked(&svg(&data), &dashed(width, &[0.0, period], 0.0).with_cap(Cap::Square)),
            Backend::Cpu,
        );
        let ink: f64 = picture.positions().map(|(x, y)| 1.0 - f64::from(picture.at(x, y)[0]) / 255.0).sum();
        let expected = f64::from(rows) * 60.0 / period * width * width;
        assert!((ink / expected - 1.0).abs() < 0.02, "period {period}: {ink} for {expected}");
    }
}

#[test]
fn bad_patterns_and_those_past_a_limit_are_refused() {
    assert_fails(Dash::new(&[1.0, -1.0], 0.0), ErrorKind::InvalidArgument, "dash[1]");
    assert_fails(Dash::new(&[1.0], f64::NAN), ErrorKind::InvalidArgument, "dash_offset");
    assert_fails(
        Dash::new(&vec![1.0; limits::MAX_DASH_LENGTHS + 1], 0.0),
        ErrorKind::LimitExceeded,
        limits::MAX_DASH_LENGTHS,
    );
    let endless =
        Scene::new().stroke(&svg("M0 0H1e30"), Color::BLACK, &dashed(1.0, &[4.0], 0.0), Affine::IDENTITY);
    assert_fails(endless, ErrorKind::LimitExceeded, "1e13");

    // The pen is so wide that any of 1e9 dashes could reach the picture.
    let wide = stroked(&Path::arc(Point::ZERO, 1e9, 1e9, PI, TAU).unwrap(), &dashed(4e9, &[3.0], 0.0));
    let renderer = renderer(Backend::Cpu);
    let target = renderer.target(&TargetOptions::new(64, 64)).unwrap();
    let drawn =
        renderer.submit(&wide, &target, None, Color::WHITE, RenderOptions::default(), &mut Frame::default());
    assert_fails(drawn, ErrorKind::LimitExceeded, limits::MAX_DASH_LINES);
}
