//! SVG path data is read as the SVG grammar and its notes on arcs say.

use std::f64::consts::PI;

use kurbo::{CubicBez, ParamCurve};
use touchup::*;

use crate::support::*;

fn parse(data: &str) -> Path {
    Path::from_svg(data).unwrap_or_else(|error| panic!("{data:?}: {error}"))
}

#[test]
fn plain_commands_become_their_verbs() {
    let verbs = vec![Verb::Move, Verb::Line, Verb::Quad, Verb::Cubic, Verb::Close];
    let points = (0..7).map(|index| Point::new(index.into(), (10 + index).into())).collect();
    assert_eq!(parse("M0 10 L1 11 Q2 12 3 13 C4 14 5 15 6 16 Z"), Path::new(verbs, points).unwrap());
    assert!(parse("").verbs().is_empty() && parse(" \t\r\n\x0c").verbs().is_empty());
}

#[test]
fn each_shorthand_equals_its_plain_spelling() {
    let pairs = [
        // Numbers and separators.
        ("M1-2L.5.25-.5+3.", "M1 -2 L0.5 0.25 L-0.5 3"),
        ("M1e2,1E-1L+1.5e+1.5 1.e1-2e0", "M100 0.1 L15 0.5 L10 -2"),
        ("\r\n\tM\t1 ,\r\n2\x0cL 3\x0c,\x0c4 , 5,6\n", "M1 2 L3 4 L5 6"),
        // Repeated and relative commands.
        ("M1 1 2 2 +3 +3", "M1 1 L2 2 L3 3"),
        ("m1 1 2 2 m1 1 1 0", "M1 1 L3 3 M4 4 L5 4"),
        ("M1 2 H5 6 V7 h-1-1 v1,1", "M1 2 L5 2 L6 2 L6 7 L5 7 L4 7 L4 8 L4 9"),
        ("M1 1 c1 0 2 1 2 2 0 1 1 1 2 2q1 0 1 1", "M1 1 C2 1 3 2 3 3 C3 4 4 4 5 5 Q6 5 6 6"),
        // A smooth curve mirrors only a curve of its own kind.
        ("M0 0 C1 2 3 2 4 0 s3-2 4 0 3 2 4 0", "M0 0 C1 2 3 2 4 0 C5 -2 7 -2 8 0 C9 2 11 2 12 0"),
        ("M0 0 Q1 2 2 0 t2 0 T6 0", "M0 0 Q1 2 2 0 Q3 -2 4 0 Q5 2 6 0"),
        ("M0 0 Q1 2 2 0 S3 3 4 0", "M0 0 Q1 2 2 0 C2 0 3 3 4 0"),
        ("M0 0 C1 2 3 2 4 0 T8 0", "M0 0 C1 2 3 2 4 0 Q4 0 8 0"),
        ("M0 0 C1 2 3 2 4 0 Z S1 1 2 0", "M0 0 C1 2 3 2 4 0 Z M0 0 C0 0 1 1 2 0"),
        ("M0 0 A1 1 0 0 1 2 0 S3 3 4 0", "M0 0 A1 1 0 0 1 2 0 C2 0 3 3 4 0"),
        // After a close, the pen is at the subpath's start.
        ("M1 1 L5 1 5 5z l0 3z m1 1 h1", "M1 1 L5 1 L5 5 Z M1 1 L1 4 Z M2 2 L3 2"),
        ("M1 1 L5 1 5 5 ZZ", "M1 1 L5 1 L5 5 Z"),
        // Arcs.
        ("M1 1a5 5 0 015 5 5 5 0 10.5.5", "M1 1 A5 5 0 0 1 6 6 A5 5 0 1 0 6.5 6.5"),
        ("M1 1A5,5,0 , 0 , 1 , 6,6", "M1 1 A5 5 0 0 1 6 6"),
        ("M1 1 A-5 -4 0 0 1 6 6", "M1 1 A5 4 0 0 1 6 6"),
        ("M1 1 A0 5 0 0 1 6 6", "M1 1 L6 6"),
        ("M1 1 A5 5 0 1 1 1 1 L2 2", "M1 1 L2 2"),
    ];
    for (short, plain) in pairs {
        assert_eq!(parse(short), parse(plain), "{short:?}");
    }
}

/// Points along a path of one move and some cubics.
fn samples(path: &Path) -> Vec<Point> {
    let curves = path.points().windows(4).step_by(3).map(|at| CubicBez::new(at[0], at[1], at[2], at[3]));
    curves.flat_map(|curve| (0..=16).map(move |step| curve.eval(f64::from(step) / 16.0))).collect()
}

#[test]
fn an_arc_follows_its_ellipse_at_any_scale() {
    let mut rng = fastrand::Rng::with_seed(1);
    for index in 0..500 {
        let scale = [1e-9, 1e-3, 1.0, 1e4, 1e30][index % 5];
        let [rx, ry, x, y] = [(); 4].map(|()| scale * (0.1 + rng.f64()));
        let (degrees, start, turn) = (720.0 * rng.f64() - 360.0, 7.0 * rng.f64(), 12.4 * rng.f64() - 6.2);
        let ellipse =
            Affine::scale_non_uniform(rx, ry).then_rotate(degrees.to_radians()).then_translate((x, y).into());
        let [from, to] = [start, start + turn].map(|angle| ellipse * Point::new(angle.cos(), angle.sin()));
        let [large, sweep] = [turn.abs() > PI, turn > 0.0].map(u8::from);
        let data = format!("M{} {} A{rx} {ry} {degrees} {large} {sweep} {} {}", from.x, from.y, to.x, to.y);
        let path = parse(&data);
        assert_eq!(path.points().last(), Some(&to), "{data}");
        let on_circle: Vec<_> = samples(&path).iter().map(|&at| (ellipse.inverse() * at).to_vec2()).collect();
        assert!(on_circle.iter().all(|at| (at.length() - 1.0).abs() < 5e-6), "{data}");
        let turned: f64 = on_circle.windows(2).map(|at| at[0].cross(at[1]).atan2(at[0].dot(at[1]))).sum();
        assert!((turned - turn).abs() < 1e-6, "{data} turns by {turned}");
    }
}

#[test]
fn radii_out_of_proportion_to_the_chord_still_make_an_arc() {
    for radius in ["1", "1e-7", "1e-300"] {
        let half_circle = samples(&parse(&format!("M-10 0 A{radius} {radius} 0 0 1 10 0")));
        assert!(half_circle.iter().all(|at| (at.to_vec2().length() - 10.0).abs() < 1e-4 && at.y <= 0.0));
    }
    for radius in ["1e15", "1e39", "1e300"] {
        let flat = samples(&parse(&format!("M-10 0 A{radius} {radius} 30 0 1 10 0")));
        assert!(flat.iter().all(|at| at.x.abs() <= 10.0 && at.y.abs() < 1e-9), "{radius}");
    }
}

#[test]
fn bad_data_is_an_error_that_says_where() {
    let cases = [
        ("L1 1", "start with M"),
        ("1 1 L2 2", "start with M"),
        ("<path d='M0 0'/>", "start with M"),
        ("M0 0 L1 1 # L2 2", "character 11"),
        ("M0 0 L1 1 é", "character 11"),
        ("M0 0 L1 1 X2 2", "character 11"),
        ("M0 0 L1 1 Z 2 2", "character 13"),
        ("M0 0 L1,,1", "character 9"),
        ("M0 0 L1e 1", "character 7"),
        ("M0 0 L1e999 1", "finite"),
        ("M0 0 LNaN 1", "finite"),
        ("M0 0 L1e40 1", "1e39"),
        ("M0 0 A1 1 0 2 0 1 1", "flag"),
        ("M0 0 A1e300 1e300 0 1 1 1 1", "1e39"),
        ("M0 0 C1 1 2 2 3", "ends"),
        ("M", "ends"),
    ];
    for (data, words) in cases {
        assert_fails(Path::from_svg(data), ErrorKind::InvalidArgument, words);
    }
}

#[test]
fn any_text_gives_a_path_of_bounded_size_or_an_error() {
    let numbers = ["0 ", "1 ", "0", "1", "-1", ".5", "1e38 ", "1e-320 ", "1e308 ", " ,"];
    let others = ["A", "a", "a", "C", "s", "t", "h", "m", "z", "e", "é", "\x0c", "+"];
    let (mut rng, mut read) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..20_000 {
        let mut data = String::from("M1 1");
        for _ in 0..rng.usize(1..3) {
            data += rng.choice(others).unwrap();
            (0..rng.usize(..9)).for_each(|_| data += rng.choice(numbers).unwrap());
        }
        match Path::from_svg(&data) {
            Ok(path) => {
                assert!(path.verbs().len() <= 2 * data.len(), "{data}");
                read += 1;
            }
            Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{data}"),
        }
    }
    assert!(read > 500, "{read}");
}
