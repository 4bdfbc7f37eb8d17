//! Paths that cross, retrace or touch themselves, against their true areas.

use kurbo::{BezPath, Vec2};
use touchup::*;

use crate::support::areas::{errors, true_areas};
use crate::support::formulas::{boxed, layered};
use crate::support::random::Random;
use crate::support::tuning::{own_renderer, profiled};
use crate::support::*;

const SIDE: u32 = 48;

/// Paints on both back ends, and holds the pictures to the contract.
struct Judge {
    gpu: Renderer,
    pictures: u32,
    /// Those that the GPU did not hand to the CPU as too heavy.
    pictures_on_gpu: u32,
    edge_pixels: usize,
    pixels_past_16: usize,
}

impl Judge {
    fn new() -> Self {
        let gpu = own_renderer(Backend::Gpu, 0);
        Self { gpu, pictures: 0, pictures_on_gpu: 0, edge_pixels: 0, pixels_past_16: 0 }
    }

    /// Returns the largest error.
    #[track_caller]
    fn check(&mut self, what: &str, scene: &Scene, outline: &BezPath, rule: FillRule) -> f64 {
        let picture = paint(renderer(Backend::Cpu), scene, SIDE, SIDE, Color::TRANSPARENT);
        let areas = true_areas(outline, rule, SIDE);
        let errors = errors(&picture, &areas);
        let (worst_at, &worst) = errors.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).unwrap();
        assert!(worst <= 32.0, "{what}: pixel {worst_at} is {worst:.0} levels from {:.0}", areas[worst_at]);
        self.edge_pixels += areas.iter().filter(|area| (0.5..254.5).contains(*area)).count();
        self.pixels_past_16 += errors.iter().filter(|&&error| error > 16.0).count();

        // Each picture takes another mix of the routes that change how lines are found.
        for (bit, route) in [Route::Ppt8, Route::RowMask, Route::CanonicalOrder].into_iter().enumerate() {
            self.gpu.set_route(route, [RouteMode::On, RouteMode::Off][self.pictures as usize >> bit & 1]);
        }
        let (target, mut frame) =
            (self.gpu.target(&TargetOptions::new(SIDE, SIDE)).unwrap(), Frame::default());
        self.gpu.submit(scene, &target, None, Color::TRANSPARENT, profiled(Profile::On), &mut frame).unwrap();
        Picture::of(&target).assert_is(&picture, &format!("{what} on the GPU"));
        self.pictures += 1;
        self.pictures_on_gpu += u32::from(frame.timing().unwrap().gpu_timestamp_expected_submissions > 0);
        worst
    }

    #[track_caller]
    fn check_fill(&mut self, what: &str, path: &BezPath, rule: FillRule) -> f64 {
        let mut scene = Scene::new();
        scene.fill(&ours(path), Color::WHITE, rule, Affine::IDENTITY).unwrap();
        self.check(&format!("{what} by {rule:?}"), &scene, path, rule)
    }

    #[track_caller]
    fn check_stroke(&mut self, what: &str, points: &[Point], width: f64) -> f64 {
        let (mut scene, stroke) = (Scene::new(), Stroke::new(width).with_join(Join::Bevel));
        let path = Path::polyline(points.to_vec(), false).unwrap();
        scene.stroke(&path, Color::WHITE, &stroke, Affine::IDENTITY).unwrap();
        self.check(&format!("{what} of width {width}"), &scene, &bevelled(points, width), FillRule::NonZero)
    }

    #[track_caller]
    fn finish(self) {
        let Self { pictures, pictures_on_gpu, edge_pixels, pixels_past_16, .. } = self;
        assert!(
            1000 * pixels_past_16 <= edge_pixels,
            "{pixels_past_16} of {edge_pixels} are over 16 levels off"
        );
        assert!(2 * pictures_on_gpu > pictures, "the GPU painted only {pictures_on_gpu} of {pictures}");
    }
}

fn ours(path: &BezPath) -> Path {
    Path::from_svg(&path.to_svg()).unwrap()
}

fn add_polygon(path: &mut BezPath, corners: &[Point]) {
    path.move_to(corners[0]);
    corners[1..].iter().for_each(|&corner| path.line_to(corner));
    path.close_path();
}

/// A stroke with butt caps and bevels: a rectangle for each line and triangles at each corner, all wound one way.
fn bevelled(points: &[Point], width: f64) -> BezPath {
    let mut outline = BezPath::new();
    let across = |from: Point, to: Point| 0.5 * width * (to - from).normalize().turn_90();
    for line in points.windows(2) {
        let half = across(line[0], line[1]);
        add_polygon(&mut outline, &[line[0] - half, line[1] - half, line[1] + half, line[0] + half]);
    }
    for corner in points.windows(3) {
        let (at, before, after) = (corner[1], across(corner[0], corner[1]), across(corner[1], corner[2]));
        match before.cross(after) > 0.0 {
            true => add_polygon(&mut outline, &[at, at - before, at - after]),
            false => add_polygon(&mut outline, &[at, at + after, at + before]),
        }
    }
    outline
}

/// Far apart or close together, and often on the grid, where they meet exactly.
fn scribble(random: &mut Random, count: usize) -> Vec<Point> {
    let reach = random.pick(&[3.0, 12.0, 60.0]);
    let mut points = vec![Point::new(random.between(10.0, 38.0), random.between(10.0, 38.0))];
    while points.len() < count {
        let last = points[points.len() - 1];
        let mut near = |at: f64| random.between((at - reach).max(-4.0), (at + reach).min(52.0));
        points.extend(Some(Point::new(near(last.x), near(last.y))).filter(|&next| next != last));
    }
    points
}

#[test]
fn random_fills_that_cross_themselves_cover_their_true_area() {
    let (mut random, mut judge) = (Random::new(90, 0.0), Judge::new());
    for index in 0..setting("FRAMES", 100) {
        let mut path = BezPath::new();
        for _ in 0..random.pick(&[1, 1, 2, 5]) {
            let count = random.pick(&[4, 5, 7, 12, 30, 60, 250]);
            add_polygon(&mut path, &scribble(&mut random, count));
        }
        judge.check_fill(&format!("scribble {index}"), &path, random.rule());
    }
    judge.finish();
}

#[test]
fn random_strokes_that_cross_themselves_cover_their_true_area() {
    let (mut random, mut judge) = (Random::new(91, 0.0), Judge::new());
    for index in 0..setting("FRAMES", 100) {
        let count = random.pick(&[3, 4, 6, 10, 25, 120]);
        let points = scribble(&mut random, count);
        judge.check_stroke(&format!("line {index}"), &points, random.pick(&[0.1, 0.5, 1.0, 1.5, 4.0]));
    }
    judge.finish();
}

/// On a coarse grid, most corners lie on other lines, and many lines on one another.
#[test]
fn polygons_that_share_corners_and_lines_cover_their_true_area() {
    let (mut random, mut judge) = (Random::new(92, 0.0), Judge::new());
    for index in 0..setting("FRAMES", 150) {
        let mut path = BezPath::new();
        add_polygon(&mut path, &[(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0)].map(Point::from));
        for _ in 0..random.rng.u32(1..4) {
            let count = random.rng.u32(3..6);
            let corner = |_| Point::new(random.rng.u32(..5).into(), random.rng.u32(..5).into());
            add_polygon(&mut path, &(0..count).map(corner).collect::<Vec<_>>());
        }
        // Apart from the rest, so that something is always drawn.
        add_polygon(&mut path, &[(5.0, 5.0), (6.0, 5.0), (6.0, 6.0)].map(Point::from));
        let placed = Affine::translate((3.375, 2.5)) * Affine::scale(random.pick(&[0.75, 2.0, 6.25])) * path;
        judge.check_fill(&format!("polygons {index}"), &placed, random.rule());
    }
    judge.finish();
}

#[test]
fn a_line_drawn_over_and_over_is_no_bolder() {
    let mut judge = Judge::new();
    for (index, width) in [0.03, 0.2, 0.7, 1.5].into_iter().cycle().take(16).enumerate() {
        let along = 20.0 * Vec2::from_angle(index as f64 * std::f64::consts::TAU / 16.0);
        let ends = [Point::new(24.2, 23.9) - along, Point::new(24.2, 23.9) + along];
        for passes in [2, 3, 8, 256].into_iter().filter(|&passes| passes < 256 || index < 2) {
            let points: Vec<_> = ends.into_iter().cycle().take(passes + 1).collect();
            judge.check_stroke(&format!("line {index}, {passes} times"), &points, width);
        }
    }
    judge.finish();
}

#[test]
fn a_dense_chart_covers_its_true_area() {
    let (mut random, mut judge) = (Random::new(93, 0.0), Judge::new());
    for (count, noise, width) in
        [(60, 9.0, 1.0), (100, 2.0, 0.3), (120, 1.0, 1.5), (2500, 12.0, 0.02), (9000, 9.0, 1.0)]
    {
        let point = |index| {
            let x = 48.0 * f64::from(index) / f64::from(count);
            Point::new(x, 24.0 + 8.0 * (x / 7.0).sin() + noise * (random.rng.f64() - random.rng.f64()))
        };
        judge.check_stroke(&format!("chart of {count}"), &(0..count).map(point).collect::<Vec<_>>(), width);
    }
    judge.finish();
}

#[test]
fn shapes_of_opposite_windings_that_meet_leave_no_seam() {
    let mut judge = Judge::new();
    let halves = [
        "M8 8 H40 L8 40 Z M40 8 L8 40 H40 Z",
        "M8 8 H40 V24.5 H8 Z M8 24.5 V40 H40 V24.5 Z",
        "M8 8 H24.5 V40 H8 Z M24.5 8 V40 H40 V8 Z",
    ];
    for (data, rule) in halves.into_iter().flat_map(|it| [(it, FillRule::NonZero), (it, FillRule::EvenOdd)]) {
        let worst = judge.check_fill(data, &BezPath::from_svg(data).unwrap(), rule);
        assert!(worst < 0.5, "{data} is {worst} levels off");
    }
    judge.finish();
}

#[test]
fn away_from_its_crossing_a_path_keeps_its_exact_area() {
    let bow = BezPath::from_svg("M3.3 5 L44 41.2 L44.6 4.1 L4 43 Z").unwrap();
    for backend in BACKENDS {
        let picture =
            paint(renderer(backend), &filled(&ours(&bow), Color::WHITE), SIDE, SIDE, Color::TRANSPARENT);
        let errors = errors(&picture, &true_areas(&bow, FillRule::NonZero, SIDE));
        for ((x, y), error) in picture.positions().zip(errors) {
            assert!(error <= 2.0 || (x - 24).abs().max((y - 23).abs()) < 2, "({x}, {y}) is {error} off");
        }
    }
}

#[test]
fn a_hole_that_winds_as_its_shape_does_keeps_its_exact_area() {
    let mut path = BezPath::new();
    for radius in [21.0, 13.0, 6.0] {
        let corner = |step| Point::new(24.2, 23.7) + radius * Vec2::from_angle(0.157 * f64::from(step));
        add_polygon(&mut path, &(0..40).map(corner).collect::<Vec<_>>());
    }
    let worst = Judge::new().check_fill("rings", &path, FillRule::EvenOdd);
    assert!(worst <= 2.0, "{worst} levels off");
}

#[test]
fn a_clip_that_overlaps_itself_shows_its_true_area() {
    let (mut random, mut judge) = (Random::new(94, 0.0), Judge::new());
    for index in 0..12 {
        let (mut path, rule) = (BezPath::new(), random.rule());
        let points = scribble(&mut random, 9);
        // Twice over, and the second time a little to one side.
        for shift in [0.0, 0.3] {
            add_polygon(&mut path, &points.iter().map(|&point| point + (shift, shift)).collect::<Vec<_>>());
        }
        let clip = Clip { path: ours(&path), rule, transform: Affine::IDENTITY };
        let all = boxed([0.0, 0.0, 48.0, 48.0], Color::WHITE);
        let scene = layered(&Scene::new(), &all, |layer| layer.clip = Some(clip));
        judge.check(&format!("clip {index}"), &scene, &path, rule);
    }
    judge.finish();
}

#[test]
fn a_path_too_large_for_one_outline_covers_its_true_area() {
    let mut judge = Judge::new();
    let spokes = [(-9e4, -5e4), (9e4, 5e4), (-9e4, -5e4), (9e4, 5e4), (30.0, -7e4), (-30.0, 7e4)];
    let points = spokes.map(|offset| Point::new(24.0, 24.0) + offset);
    judge.check_stroke("spokes", &points, 1.5);
    judge.finish();
}

#[test]
fn glyphs_whose_contours_overlap_have_no_knots() {
    let (font, mut judge) = (fonts::installed(fonts::INTER), Judge::new());
    for (letter, size) in
        ('a'..='z').chain("AHKX&#4".chars()).zip([11.0, 14.0, 19.0, 33.0].into_iter().cycle())
    {
        let glyphs = font.shape(&letter.to_string(), size).unwrap().glyphs;
        let (mut scene, place) = (Scene::new(), Affine::translate((5.3, 34.6)));
        let outline = place * fonts::outline_of(&font, glyphs[0].id, size);
        scene.glyphs(&font, size, glyphs, Color::WHITE, place).unwrap();
        // Flattening moves curves, but no more where they overlap.
        let worst = judge.check(&format!("{letter} at {size}"), &scene, &outline, FillRule::NonZero);
        assert!(worst <= 24.0, "{letter} at {size} is {worst} levels off");
    }
}
