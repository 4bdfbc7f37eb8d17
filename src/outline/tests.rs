//! Checks the layout of outlines, and the overlap search, on shapes whose answers are evident.

use kurbo::{Affine, Point, Vec2};

use super::{Detail, Outline, OutlineBuilder, Overlap, Pair, tree};
use crate::geometry::{Bounds, Figure, FillRule, Path, Shape, Style};

/// The outline of a fill at a scale of 1, and the pairs that hold it.
fn filled(path: &Path) -> (Outline, Vec<Pair>) {
    let style = Style::Fill(FillRule::NonZero);
    let mut builder = OutlineBuilder::default();
    let shape = Shape::new(Figure::Shared(path), &style, Affine::IDENTITY);
    let outline = builder.add(&shape, Detail(0)).unwrap();
    (outline, builder.pairs().to_vec())
}

fn in_shape_space(outline: Outline, [x, y]: [f32; 2]) -> Point {
    outline.origin + Vec2::new(x.into(), y.into())
}

/// What the search finds in SVG path data, and whether each line is suspect.
fn overlap_of(data: &str) -> (Overlap, Vec<bool>) {
    let (outline, pairs) = filled(&Path::from_svg(data).unwrap());
    (outline.overlap, outline.lines_in(&pairs).map(|line| line.is_suspect).collect())
}

#[test]
fn the_level_of_detail_is_the_power_of_two_at_the_smallest_ratio() {
    for (scale, expected) in [(0.7, 0.5), (0.75, 1.0), (1.0, 1.0), (1.4, 1.0), (1.5, 2.0), (3.0, 4.0)] {
        assert_eq!(Detail::of(Affine::rotate(0.3) * Affine::scale(scale)).scale(), expected, "at {scale}");
    }
}

#[test]
fn each_polygon_is_closed_and_no_line_joins_two() {
    let (outline, pairs) = filled(&Path::from_svg("M0 0 H8 V6 Z M20 0 H28 V6").unwrap());
    let found: Vec<_> = outline
        .lines_in(&pairs)
        .map(|line| [line.from, line.to].map(|end| in_shape_space(outline, end)))
        .collect();
    let triangle = |x: f64| {
        let [a, b, c] = [(x, 0.0), (x + 8.0, 0.0), (x + 8.0, 6.0)].map(Point::from);
        [[a, b], [b, c], [c, a]]
    };
    assert_eq!(found, [triangle(0.0), triangle(20.0)].concat());
}

#[test]
fn the_lines_of_a_circle_stay_within_a_sixteenth_of_a_pixel() {
    let center = Point::new(30.0, -70.0);
    let (outline, pairs) = filled(&Path::circle(center, 100.0).unwrap());
    // The cubics only approximate a circle, and points are rounded to 32 bits.
    let slack = 0.002;
    for line in outline.lines_in(&pairs) {
        let [from, to] = [line.from, line.to].map(|end| in_shape_space(outline, end));
        assert!((from.distance(center) - 100.0).abs() < slack, "{from:?}");
        assert!(100.0 - from.midpoint(to).distance(center) < 1.0 / 16.0 + slack, "{from:?} to {to:?}");
    }
}

#[test]
fn a_concave_polygon_and_a_hole_have_no_suspect_line() {
    assert_eq!(overlap_of("M0 0 H20 V10 H10 V20 H0 Z"), (Overlap::None, vec![false; 6]));
    assert_eq!(overlap_of("M0 0 H40 V40 H0 Z M10 10 V30 H30 V10 Z"), (Overlap::None, vec![false; 8]));
}

#[test]
fn lines_between_winding_numbers_one_and_two_are_suspect() {
    let only_the_inner_square = [[false; 4], [true; 4]].concat();
    assert_eq!(overlap_of("M0 0 H40 V40 H0 Z M10 10 H30 V30 H10 Z"), (Overlap::Found, only_the_inner_square));
}

#[test]
fn lines_that_cross_are_suspect() {
    let (overlap, is_suspect) = overlap_of("M0 0 L20 20 V0 L0 20 Z");
    assert_eq!(overlap, Overlap::Found);
    assert!(is_suspect[0] && is_suspect[2], "{is_suspect:?}");
}

#[test]
fn the_core_of_a_filled_rectangle_is_the_whole_rectangle() {
    let (outline, _) = filled(&Path::rect(Bounds::new(0.0, 0.0, 100.0, 50.0)).unwrap());
    let core = outline.core.unwrap();
    let [x0, y0, x1, y1] = core.bounds;
    assert!(core.is_inside);
    assert_eq!(in_shape_space(outline, [x0, y0]), Point::ZERO);
    assert_eq!(in_shape_space(outline, [x1, y1]), Point::new(100.0, 50.0));
}

#[test]
fn each_node_of_the_tree_has_the_box_of_its_lines() {
    let lines = tree::MAX_FLAT_LINES + 8;
    let mut random = fastrand::Rng::with_seed(1);
    // Whole coordinates stay exact.
    let mut points: Vec<_> = (0..lines).map(|x| Point::new(x as f64, random.u8(..).into())).collect();
    points.push(points[0]);
    let (outline, pairs) = filled(&Path::polyline(points.clone(), false).unwrap());
    assert_eq!(outline.lines as usize, lines);

    let nodes = pairs[points.len().next_multiple_of(2)..].chunks(6);
    assert_eq!(nodes.len(), lines.div_ceil(tree::FAN_OUT));
    for (node, first) in nodes.zip((0..lines).step_by(tree::FAN_OUT)) {
        let [low, high] =
            [node[0], node[1]].map(|corner| in_shape_space(outline, corner.map(f32::from_bits)));
        let expected = Bounds::of_points(points[first..].iter().copied().take(tree::FAN_OUT + 1));
        assert_eq!(Bounds::new(low.x, low.y, high.x, high.y), expected, "from line {first}");
    }
}
