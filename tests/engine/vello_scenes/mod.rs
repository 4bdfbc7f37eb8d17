//! vello's scenes, drawn by stock vello and by Touchup.
//!
//! `shapes`, `brushes`, `layers` and `glyphs` have a scene for each feature of the encoding. Where stock vello is wrong,
//! they say why, and expect the right value. `importer` has random scenes and the work of a frame, `malformed` has broken
//! encodings, and `renderer` the stand-in for `vello::Renderer`.

mod brushes;
mod glyphs;
mod importer;
mod layers;
mod malformed;
mod renderer;
mod shapes;

use kurbo::{Affine, BezPath, Rect};
use touchup::Scene;
use vello::peniko::{Blob, BrushRef, Color, Fill, FontData, ImageAlphaType, ImageData, ImageFormat};

use crate::support::formulas::{Rgba, assert_follows};
use crate::support::{self, BACKENDS, Picture, stock_vello};

const SIDE: u32 = 64;
const WHOLE: Rect = Rect::new(0.0, 0.0, SIDE as f64, SIDE as f64);
const BEYOND: Rect = Rect::new(-16.0, -16.0, 96.0, 96.0);
const IDENTITY: Affine = Affine::IDENTITY;

const RED: Color = Color::from_rgb8(220, 30, 10);
const GREEN: Color = Color::from_rgb8(20, 170, 60);
const BLUE: Color = Color::from_rgba8(0, 70, 200, 150);

/// The accuracy table's tolerance against stock vello, on straight edges that do not cross.
const LEVELS: u8 = 3;
/// Its tolerances for curves, strokes, glyphs and overlaps: at most, and on average along an edge.
const CURVE_LEVELS: u8 = 32;
const MEAN_CURVE_LEVELS: f64 = 8.0;

/// A concave shape with no upright edge, which vello's floats would put some 10 levels off.
const STAR: &str = "M32 3 L39 23 H60 L43.5 37 L51 59 L32 45.5 L13 59 L20.5 37 L4 23 H25 Z";

fn path(data: &str) -> BezPath {
    BezPath::from_svg(data).unwrap()
}

fn scene(draw: impl FnOnce(&mut vello::Scene)) -> vello::Scene {
    let mut scene = vello::Scene::new();
    draw(&mut scene);
    scene
}

fn fill<'a>(scene: &mut vello::Scene, brush: impl Into<BrushRef<'a>>, shape: &impl kurbo::Shape) {
    scene.fill(Fill::NonZero, IDENTITY, brush, None, shape);
}

fn moved(content: &vello::Scene, transform: Affine) -> vello::Scene {
    scene(|scene| scene.append(content, Some(transform)))
}

fn font_of(bytes: &[u8]) -> FontData {
    FontData::new(Blob::from(bytes.to_vec()), 0)
}

/// Random pixels with straight alpha.
fn noise(seed: u64, width: u32, height: u32) -> ImageData {
    let mut rng = fastrand::Rng::with_seed(seed);
    let data = Blob::from((0..4 * width * height).map(|_| rng.u8(..)).collect::<Vec<_>>());
    ImageData { data, format: ImageFormat::Rgba8, alpha_type: ImageAlphaType::Alpha, width, height }
}

/// Touchup's picture, premultiplied. Both back ends must give it, also after a trip through Touchup's own encoding.
#[track_caller]
fn ours(what: &str, theirs: &vello::Scene, base_color: Color) -> Picture {
    let scene = Scene::from_vello(theirs).expect(what);
    let paint = |backend, scene: &Scene| {
        support::paint(support::renderer(backend), scene, SIDE, SIDE, base_color.into())
    };
    let [cpu, gpu] = BACKENDS.map(|backend| paint(backend, &scene));
    gpu.assert_is(&cpu, &format!("{what} on the GPU"));
    let bytes = scene.to_bytes().unwrap();
    let decoded = Scene::from_bytes(&bytes).expect(what);
    assert!(decoded.to_bytes().unwrap() == bytes, "{what} encodes differently the second time");
    paint(BACKENDS[0], &decoded).assert_is(&cpu, &format!("{what} decoded"));
    cpu
}

/// Stock vello's picture, premultiplied, from `scale` pixels a side for each of the picture's.
fn stock(theirs: &vello::Scene, scale: u32, base_color: Color) -> Picture {
    let large = match scale {
        1 => stock_vello::paint(theirs, SIDE, base_color),
        _ => stock_vello::paint(&moved(theirs, Affine::scale(scale.into())), scale * SIDE, base_color),
    };
    let scale = scale as i32;
    let blank = Picture::filled(SIDE, SIDE, [0; 4]);
    let pixels = blank.positions().flat_map(|(x, y)| {
        let mut sums = [0.0; 4];
        for sample in 0..scale * scale {
            let [r, g, b, a] =
                large.at(scale * x + sample % scale, scale * y + sample / scale).map(f64::from);
            for (sum, channel) in sums.iter_mut().zip([r, g, b, 255.0]) {
                *sum += channel * a / 255.0;
            }
        }
        sums.map(|sum| (sum / f64::from(scale * scale)).round() as u8)
    });
    let picture = Picture { bytes: pixels.collect(), ..blank };
    let first = picture.at(0, 0);
    assert!(
        picture.positions().filter(|&(x, y)| picture.at(x, y) != first).count() > 50,
        "the picture is blank"
    );
    picture
}

/// For straight edges, layers and images.
#[track_caller]
fn agree(what: &str, theirs: &vello::Scene) {
    ours(what, theirs, Color::TRANSPARENT).assert_near(&stock(theirs, 1, Color::TRANSPARENT), LEVELS, what);
}

/// For curves and overlaps. Stock vello strays from a curve by a quarter of a pixel, and adds up the coverage of edges
/// that overlap, so it draws eight times as large, and its picture is averaged.
#[track_caller]
fn agree_on_curves(what: &str, theirs: &vello::Scene) {
    let expected = stock(theirs, 8, Color::WHITE);
    let actual = ours(what, theirs, Color::WHITE);
    actual.assert_near(&expected, CURVE_LEVELS, what);
    let mean = mean_error_along_edges(&actual, &expected);
    assert!(mean <= MEAN_CURVE_LEVELS, "{what} is {mean:.1} levels off along its edges");
}

fn error_at(pictures: [&Picture; 2], (x, y): (i32, i32)) -> u8 {
    (0..4).map(|byte| pictures[0].at(x, y)[byte].abs_diff(pictures[1].at(x, y)[byte])).max().unwrap()
}

fn worst_error(pictures: [&Picture; 2]) -> u8 {
    pictures[0].positions().map(|at| error_at(pictures, at)).max().unwrap()
}

/// All the errors, over the pixels that differ from the one on their left or above.
fn mean_error_along_edges(actual: &Picture, expected: &Picture) -> f64 {
    let is_edge = |&(x, y): &(i32, i32)| {
        x.min(y) > 0 && [expected.at(x - 1, y), expected.at(x, y - 1)] != [expected.at(x, y); 2]
    };
    let sum: f64 = expected.positions().map(|at| f64::from(error_at([actual, expected], at))).sum();
    sum / expected.positions().filter(is_edge).count() as f64
}

/// Touchup follows a formula, which stock vello misses by more than the tolerance.
#[track_caller]
fn stock_is_wrong(what: &str, theirs: &vello::Scene, levels: u8, right: impl Fn(kurbo::Point) -> Rgba) {
    let actual = ours(what, theirs, Color::TRANSPARENT);
    assert_follows(&actual, levels, what, right);
    assert_stock_differs(what, theirs, &actual, Color::TRANSPARENT);
}

#[track_caller]
fn assert_stock_differs(what: &str, theirs: &vello::Scene, right: &Picture, base_color: Color) {
    let error = worst_error([&stock(theirs, 1, base_color), right]);
    assert!(error > LEVELS, "stock vello now draws {what} right, so compare with it");
}

fn rgba(color: Color) -> Rgba {
    color.premultiply().components.map(f64::from)
}
