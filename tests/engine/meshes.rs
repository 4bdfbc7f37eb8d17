//! Aliased draws and meshes: a pixel belongs to what holds its centre, once.

use std::array::from_fn;
use std::f64::consts::TAU;

use touchup::*;

use crate::support::formulas::*;
use crate::support::setting;

const HALF_RED: Color = Color::rgba8(255, 0, 0, 128);

fn vertex(position: impl Into<Point>, color: Color) -> Vertex {
    Vertex { position: position.into(), color, uv: Point::ZERO }
}

fn drawn(vertices: Vec<Vertex>, indices: Vec<u32>, image: Option<(&Image, Tiling)>) -> Scene {
    let mut scene = Scene::new();
    scene.draw_mesh(&Mesh::new(vertices, indices, image).unwrap(), Affine::IDENTITY).unwrap();
    scene
}

/// The weights of a triangle's corners at a point.
fn weights([a, b, c]: [Point; 3], at: Point) -> [f64; 3] {
    [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(at - from) / (b - a).cross(c - a))
}

#[test]
fn an_aliased_draw_paints_the_pixels_whose_centres_it_holds() {
    let (paint, center) = (Paint::from(HALF_RED).aliased(), Point::new(31.3, 30.8));
    let inside = |is_inside| if is_inside { rgba(HALF_RED) } else { CLEAR };
    for edges in [[3.4, 5.6, 40.6, 50.4], [10.4, 2.0, 10.6, 60.0], [10.6, 2.0, 11.4, 60.0]] {
        check(&boxed(edges, &paint), 0, "aliased box", |at| inside(is_in(edges, at)));
    }
    let (circle, mut ring) = (Path::ellipse(center, 20.0, 20.0).unwrap(), Scene::new());
    ring.stroke(&circle, &paint, &Stroke::new(9.0), Affine::IDENTITY).unwrap();
    check(&ring, 0, "aliased ring", |at| {
        let depth = 4.5 - (at.distance(center) - 20.0).abs();
        (depth.abs() > 0.25).then(|| inside(depth > 0.0))
    });
    let star: Vec<_> =
        (0..5).map(|at| center + 30.0 * kurbo::Vec2::from_angle(0.4 * TAU * f64::from(at))).collect();
    for rule in [FillRule::NonZero, FillRule::EvenOdd] {
        let mut scene = Scene::new();
        scene.fill(&Path::polyline(star.clone(), true).unwrap(), &paint, rule, Affine::IDENTITY).unwrap();
        check(&scene, 0, "aliased star", |at| {
            let sides: [f64; 5] =
                from_fn(|side| (star[(side + 1) % 5] - star[side]).normalize().cross(at - star[side]));
            // The middle lies inside all five edges, and each point inside four.
            let count = sides.iter().filter(|&&side| side > 0.0).count();
            let is_inside = count == 4 || (count == 5 && rule == FillRule::NonZero);
            sides.iter().all(|side| side.abs() > 0.01).then(|| inside(is_inside))
        });
    }
}

#[test]
fn a_translucent_fan_covers_each_pixel_once() {
    let mut rng = fastrand::Rng::with_seed(setting("SEED", 0));
    for round in 0..48 {
        // Edges through the centres of pixels, and anywhere; near and far corners side by side.
        let (is_regular, far) = (round % 2 == 0, [200.0, 3e3, 1e4, 1e5, 1e8, 1e12][round / 2 % 6]);
        let center = if is_regular { Point::new(32.5, 30.5) } else { Point::new(64.0 * rng.f64(), 31.7) };
        let mut vertices = vec![vertex(center, HALF_RED)];
        for spoke in 0..32 {
            let angle = (f64::from(spoke) + if is_regular { 0.0 } else { rng.f64() }) * TAU / 32.0;
            let step = (8.0 * kurbo::Vec2::from_angle(angle)).round();
            let step = if is_regular { step } else { 8.0 * kurbo::Vec2::from_angle(angle) };
            vertices.push(vertex(center + step * if rng.bool() { far / 8.0 } else { 25.0 }, HALF_RED));
        }
        let triangle = |at: u32| {
            if rng.bool() { [0, 1 + at, 1 + (at + 1) % 32] } else { [1 + (at + 1) % 32, 1 + at, 0] }
        };
        let scene = drawn(vertices, (0..32).flat_map(triangle).collect(), None);
        check(&scene, 0, &format!("fan {round}"), |_| rgba(HALF_RED));
    }
}

#[test]
fn a_grid_of_small_triangles_covers_each_pixel_once_under_any_transform() {
    let mut rng = fastrand::Rng::with_seed(setting("SEED", 0));
    let mut near = |at: u32| 4.0 * f64::from(at) - 60.0 + rng.f64() * 0.9;
    let vertices = (0..31 * 31).map(|at| vertex((near(at % 31), near(at / 31)), HALF_RED)).collect();
    let cell = |at: u32| [0, 1, 31, 1, 32, 31].map(|step| at / 30 * 31 + at % 30 + step);
    let scene = drawn(vertices, (0..900).flat_map(cell).collect(), None);
    for transform in [Affine::IDENTITY, Affine::rotate(0.4), Affine::scale_non_uniform(-0.6, 900.0)] {
        let scene = placed(&scene, transform.then_translate((32.0, 32.0).into()));
        check(&scene, 0, "grid", |_| rgba(HALF_RED));
    }
}

#[test]
fn colours_and_the_image_are_interpolated_and_multiplied() {
    let colors = [RED, Color::rgba8(0, 255, 0, 100), Color::rgba8(90, 200, 255, 255)];
    let ramp = image_of(16, 16, |x, y| [17 * x as u8, 17 * y as u8, 255, 255]);
    let uvs = [(0.1, 0.1), (0.9, 0.2), (0.3, 0.9)].map(Point::from);
    for far in [1.0, 1e3] {
        let corners = [(2.2, 3.1), (61.0 * far, 12.5), (20.7, 62.0 * far)].map(Point::from);
        let vertices: [_; 3] = from_fn(|at| Vertex { uv: uvs[at], ..vertex(corners[at], colors[at]) });
        for image in [None, Some((&ramp, Tiling::default()))] {
            check(&drawn(vertices.to_vec(), vec![0, 1, 2], image), 2, "shaded triangle", |at| {
                let weights = weights(corners, at);
                let mean =
                    |value: &dyn Fn(usize) -> f64| (0..3).map(|at| weights[at] * value(at)).sum::<f64>();
                let [u, v] =
                    [mean(&|at| uvs[at].x), mean(&|at| uvs[at].y)].map(|at| (16.0 * at - 0.5) / 15.0);
                let texel = if image.is_some() { [u, v, 1.0, 1.0] } else { [1.0; 4] };
                let color = from_fn(|channel| texel[channel] * mean(&|at| rgba(colors[at])[channel]));
                let least = weights.into_iter().fold(1.0, f64::min);
                (least.abs() > 2e-4 / far).then_some(if least > 0.0 { color } else { CLEAR })
            });
        }
    }
}

#[test]
fn a_triangle_may_be_scaled_beyond_the_largest_coordinate() {
    let vertices = [(-1e30, -1e30), (1e30, -1e30), (0.0, 1e30)].map(|at| vertex(at, HALF_RED)).to_vec();
    let scene = placed(&drawn(vertices, vec![0, 1, 2], None), Affine::scale(1e30));
    check(&scene, 0, "vast triangle", |_| rgba(HALF_RED));
}

#[test]
fn a_textured_quad_shows_its_texels_one_to_one() {
    let texel = |x: u32, y: u32| [(x * 91) as u8, (y * 57) as u8, (x * y) as u8, 255];
    let corner =
        |(u, v): (f64, f64)| Vertex { uv: Point::new(u, v), ..vertex((64.0 * u, 64.0 * v), Color::WHITE) };
    let vertices = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(corner).to_vec();
    let scene = drawn(vertices, vec![0, 1, 2, 0, 2, 3], Some((&image_of(64, 64, texel), Tiling::default())));
    check(&scene, 0, "quad", |at| texel(at.x as u32, at.y as u32).map(|value| f64::from(value) / 255.0));
}
