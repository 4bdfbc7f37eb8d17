//! Every pixel against stock vello's, where vello is right: on straight edges that do not cross.
//! `curves.rs` and `overlaps.rs` hold the rest to true areas.

use kurbo::{BezPath, Shape};
use touchup::*;
use vello::peniko::{self, Fill};

use crate::support::areas::their_stroke;
use crate::support::*;

const SIDE: u32 = 128;

/// 2 for coverage, and 1 for vello's rounding.
const LEVELS: u8 = 3;

/// One drawing, recorded for each renderer.
#[derive(Default)]
struct Both {
    ours: Scene,
    theirs: vello::Scene,
}

fn paths(data: &str) -> (Path, BezPath) {
    (Path::from_svg(data).unwrap(), BezPath::from_svg(data).unwrap())
}

fn brush(Color { r, g, b, a }: Color) -> peniko::Color {
    peniko::Color::new([r, g, b, a])
}

fn style(rule: FillRule) -> Fill {
    if rule == FillRule::NonZero { Fill::NonZero } else { Fill::EvenOdd }
}

impl Both {
    fn fill(&mut self, data: &str, color: Color, rule: FillRule, transform: Affine) {
        let (ours, theirs) = paths(data);
        self.ours.fill(&ours, color, rule, transform).unwrap();
        self.theirs.fill(style(rule), transform, brush(color), None, &theirs);
    }

    fn layer(&mut self, clip: Option<(&str, FillRule, Affine)>, alpha: f32, draw: impl FnOnce(&mut Self)) {
        let mut layer = Layer::faded(alpha);
        layer.clip = clip.map(|(data, rule, transform)| Clip { path: paths(data).0, rule, transform });
        self.ours.push_layer(layer).unwrap();
        let (data, rule, transform) = clip.unwrap_or((EVERYTHING, FillRule::NonZero, Affine::IDENTITY));
        self.theirs.push_layer(style(rule), peniko::Mix::Normal, alpha, transform, &paths(data).1);
        draw(self);
        self.ours.pop_layer().unwrap();
        self.theirs.pop_layer();
    }

    #[track_caller]
    fn check(&self, what: &str) {
        let expected = stock_vello::paint(&self.theirs, SIDE, peniko::Color::WHITE);
        assert!(expected.positions().filter(|&(x, y)| expected.at(x, y) != [255; 4]).count() > 1000);
        for backend in BACKENDS {
            let actual = paint(renderer(backend), &self.ours, SIDE, SIDE, Color::WHITE);
            actual.assert_near(&expected, LEVELS, &format!("{what} on {backend:?}"));
        }
    }
}

// Each shape fits in 40 x 40.
const STAR: &str = "M20 1 L24.4 14.5 H39 L27.2 23.3 L32 38 L20 29 L8 38 L12.8 23.3 L1 14.5 H15.6 Z";
const FRAMES: &str = "M2 2 H38 V38 H2 Z M8.5 8.5 H18 V31.25 H8.5 Z M23 8 V31 H33.3 V8 Z";
const EVERYTHING: &str = "M-9 -9 H200 V200 H-9 Z";

const RULES: [FillRule; 2] = [FillRule::NonZero, FillRule::EvenOdd];
const COLORS: [Color; 3] = [Color::BLACK, Color::rgba8(220, 30, 10, 255), Color::rgba8(0, 70, 200, 150)];

/// Places a shape in a grid of three by three: leaning, turned or skewed, by its row. None is upright, because
/// vello's floats put an exactly vertical edge some 10 levels off.
fn cell(index: usize) -> Affine {
    let linear = [
        Affine::skew(0.03, 0.0),
        Affine::rotate(0.4).pre_scale(0.9),
        Affine::new([-0.9, 0.1, 0.3, 0.8, 0.0, 0.0]),
    ];
    let center = (21.25 + 42.4 * (index % 3) as f64, 21.0 + 42.7 * (index / 3) as f64);
    Affine::translate(center) * linear[index / 3] * Affine::translate((-20.0, -20.0))
}

#[test]
fn fills_of_both_rules() {
    for (name, data) in [("stars", STAR), ("frames", FRAMES)] {
        let mut both = Both::default();
        (0..9).for_each(|index| both.fill(data, COLORS[index % 3], RULES[index % 2], cell(index)));
        both.check(name);
    }
}

#[test]
fn clips_of_both_rules_and_nested() {
    let mut both = Both::default();
    both.fill("M0 0 L128 20 L20 128 Z", COLORS[2], FillRule::NonZero, Affine::IDENTITY);
    for index in 0..9 {
        both.layer(Some(([STAR, FRAMES][index / 2 % 2], RULES[index % 2], cell(index))), 1.0, |both| {
            both.fill(EVERYTHING, COLORS[1 + index % 2], FillRule::NonZero, Affine::IDENTITY);
            both.layer(Some(("M0 5 L40 12 L15 40 Z", FillRule::NonZero, cell(index))), 1.0, |both| {
                both.fill(FRAMES, COLORS[0], FillRule::EvenOdd, cell(index));
            });
        });
    }
    both.check("clips");
}

#[test]
fn opacity_layers_with_and_without_clips() {
    let mut both = Both::default();
    both.fill("M0 0 L128 20 L20 128 Z", COLORS[1], FillRule::NonZero, Affine::IDENTITY);
    for index in 0..9 {
        let clip = (index % 2 == 1).then_some(("M0 5 L40 12 L15 40 Z", FillRule::NonZero, cell(index)));
        both.layer(clip, 0.1 * (index + 1) as f32, |both| {
            both.fill(FRAMES, COLORS[0], FillRule::NonZero, cell(index));
            both.layer(None, 0.7, |both| {
                both.fill(STAR, COLORS[1 + index % 2], FillRule::NonZero, cell(index))
            });
        });
    }
    both.check("opacity layers");
}

#[test]
fn instances_of_paths_and_scenes() {
    let instance = |index| Instance { transform: cell(index), color: COLORS[(index + index / 3) % 3] };
    let instances = |first: usize| (first..9).step_by(3).map(instance).collect::<Vec<_>>();
    let (star, line, stroke) = (paths(STAR), paths("M7 33 L33 12"), Stroke::new(5.0));
    let square = kurbo::Rect::new(10.0, 10.0, 35.5, 35.5).to_path(0.0);
    let mut both = Both::default();

    both.ours.fill_instances(&star.0, FillRule::EvenOdd, instances(0)).unwrap();
    for Instance { transform, color } in instances(0) {
        both.theirs.fill(Fill::EvenOdd, transform, brush(color), None, &star.1);
    }
    both.ours.stroke_instances(&line.0, &stroke, instances(1)).unwrap();
    for Instance { transform, color } in instances(1) {
        both.theirs.stroke(&their_stroke(&stroke), transform, brush(color), None, &line.1);
    }
    let mut inner = filled(&star.0, Color::WHITE);
    fill(&mut inner, &rect_path(10.0, 10.0, 35.5, 35.5), Color::new(0.5, 1.0, 0.25, 0.5));
    both.ours.draw_scene_instances(&inner, instances(2)).unwrap();
    for Instance { transform, color } in instances(2) {
        let tinted = Color::new(0.5 * color.r, color.g, 0.25 * color.b, 0.5 * color.a);
        both.theirs.fill(Fill::NonZero, transform, brush(color), None, &star.1);
        both.theirs.fill(Fill::NonZero, transform, brush(tinted), None, &square);
    }
    both.check("instances");
}
