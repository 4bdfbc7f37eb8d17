//! Without antialiasing, each pixel's centre belongs to exactly one of the shapes that tile the plane.

use kurbo::Vec2;
use touchup::*;

use crate::support::random::Random;
use crate::support::*;

const SIDE: u32 = 160;
const HALF_BLACK: Color = Color::rgba8(0, 0, 0, 128);

fn fill_hard(scene: &mut Scene, path: &Path, transform: Affine) {
    scene.fill(path, Paint::from(HALF_BLACK).aliased(), FillRule::NonZero, transform).unwrap();
}

fn tiled(polygons: &[Vec<Point>]) -> Scene {
    let mut scene = Scene::new();
    for polygon in polygons {
        fill_hard(&mut scene, &Path::polyline(polygon.clone(), true).unwrap(), Affine::IDENTITY);
    }
    scene
}

#[track_caller]
fn assert_covered_once(what: &str, scene: &Scene, transform: Affine) {
    let once = Picture::filled(SIDE, SIDE, [0, 0, 0, 128]);
    for backend in BACKENDS {
        let picture = paint_chunk(renderer(backend), scene, transform, SIDE, Color::TRANSPARENT);
        picture.assert_is(&once, &format!("{what} on {backend:?}"));
    }
}

/// A jittered grid that reaches well past the target, as quadrilaterals and as triangles of either winding.
fn patchwork(random: &mut Random, cells: usize) -> Vec<Vec<Point>> {
    let pitch = 480.0 / cells as f64;
    let mut near = |step: usize| pitch * step as f64 - 160.0 + random.between(-0.2 * pitch, 0.2 * pitch);
    let rows = (0..=cells).map(|row| (0..=cells).map(|column| Point::new(near(column), near(row))).collect());
    let grid: Vec<Vec<_>> = rows.collect();
    let mut polygons = Vec::new();
    for (row, column) in (0..cells).flat_map(|row| (0..cells).map(move |column| (row, column))) {
        let [a, b] = [grid[row][column], grid[row][column + 1]];
        let [c, d] = [grid[row + 1][column + 1], grid[row + 1][column]];
        match random.rng.bool() {
            true => polygons.push(vec![a, b, c, d]),
            false => polygons.extend([vec![a, b, c], vec![a, d, c]]),
        }
    }
    polygons
}

#[test]
fn polygons_that_share_edges() {
    let mut random = Random::new(95, 0.0);
    for index in 0..24 {
        let cells = random.pick(&[4, 9, 30]);
        let middle = Vec2::splat(80.0);
        let turned =
            Affine::rotate(random.pick(&[0.0, 0.7, 2.9])).pre_scale(random.pick(&[1.0, 1.37, 30.0, 4000.0]));
        let transform = Affine::translate(middle) * turned * Affine::translate(-middle);
        assert_covered_once(&format!("patchwork {index}"), &tiled(&patchwork(&mut random, cells)), transform);
    }
}

#[test]
fn a_small_shape_beside_a_vast_one() {
    let mut random = Random::new(96, 0.0);
    for (index, far) in [300.0, 5000.0, 20_000.0, 1e9].into_iter().cycle().take(24).enumerate() {
        let [top, bottom] = [-7.3, 171.0].map(|y| Point::new(random.between(20.0, 140.0), y));
        let small = vec![Point::new(-1.0, -7.3), top, bottom, Point::new(-1.0, 171.0)];
        let vast = vec![top, Point::new(far, -far), Point::new(far, far), bottom];
        assert_covered_once(&format!("pair {index}"), &tiled(&[small, vast]), Affine::IDENTITY);
    }
}

#[test]
fn corners_that_lie_on_a_neighbours_edge() {
    // Each of these edges runs through the centres of pixels.
    for step in [Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0), Vec2::new(-1.0, 3.0), Vec2::new(5.0, -3.0)] {
        let on_edge = |steps: f64| Point::new(80.5, 80.5) + steps * step;
        let across = 150.0 * step.turn_90();
        let strip = |from: f64, to: f64, across: Vec2| {
            vec![on_edge(from), on_edge(to), on_edge(to) + across, on_edge(from) + across]
        };
        let cuts = [-131.0, -17.0, -1.0, 6.0, 22.0, 113.0];
        let mut polygons: Vec<_> = cuts.windows(2).map(|cut| strip(cut[0], cut[1], across)).collect();
        polygons.push(strip(-131.0, 113.0, -across));
        assert_covered_once(&format!("edge along {step:?}"), &tiled(&polygons), Affine::IDENTITY);
    }
}

#[test]
fn copies_of_one_tile() {
    let rhombus = [(0.0, 0.0), (7.3, 1.1), (9.9, 10.4), (2.6, 9.3)].map(Point::from);
    let tile = tiled(&[rhombus.to_vec()]);
    let places = (-12..30).flat_map(|across| (-8..24).map(move |down| (f64::from(across), f64::from(down))));
    let instances = places.map(|(across, down)| {
        let transform = Affine::translate(across * rhombus[1].to_vec2() + down * rhombus[3].to_vec2());
        Instance { transform, color: Color::WHITE }
    });
    let mut scene = Scene::new();
    scene.draw_scene_instances(&tile, instances.collect()).unwrap();
    for scale in [1.0, 1.25, 3.1] {
        assert_covered_once(&format!("rhombi at {scale}"), &scene, Affine::scale(scale));
    }
}

#[test]
fn a_chunk_for_each_tile() {
    let corners = [(0.0, 0.0), (17.0, 0.0), (17.0, 13.0), (0.0, 13.0)].map(Point::from);
    let (tile, once) = (tiled(&[corners.to_vec()]), Picture::filled(SIDE, SIDE, [0, 0, 0, 128]));
    let scales = (60..80).map(|step| Affine::scale(1.001f64.powi(step)));
    for (index, view) in scales.chain([0.3, 1.1].map(Affine::rotate)).enumerate() {
        for backend in BACKENDS {
            let mut canvas = renderer(backend).canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
            canvas.set_background(Color::TRANSPARENT).unwrap();
            for (column, row) in (-1..15).flat_map(|column| (-13..14).map(move |row| (column, row))) {
                let place = Affine::translate((17.0 * f64::from(column), 13.0 * f64::from(row)));
                canvas.add(&tile, view * place, None).unwrap();
            }
            render(&mut canvas);
            Picture::of(canvas.target()).assert_is(&once, &format!("view {index} on {backend:?}"));
        }
    }
}

#[test]
fn shapes_that_share_a_curve() {
    let mut scene = Scene::new();
    let halves =
        ["M-5 -5 H70.3 C190 40 -30 99.7 95.1 165 H-5 Z", "M400 -5 V165 H95.1 C-30 99.7 190 40 70.3 -5 Z"];
    for data in halves {
        fill_hard(&mut scene, &Path::from_svg(data).unwrap(), Affine::IDENTITY);
    }
    for step in 0..10 {
        assert_covered_once(&format!("curve {step}"), &scene, Affine::scale(1.0 + 0.093 * f64::from(step)));
    }
}
