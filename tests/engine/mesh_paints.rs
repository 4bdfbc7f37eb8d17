//! Meshes with a paint, with a smooth edge and as a clip, and the rectangles that they hold.

use std::f64::consts::TAU;

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const INK: Color = Color::rgba8(255, 0, 0, 128);

fn vertex(position: impl Into<Point>, color: Color) -> Vertex {
    Vertex { position: position.into(), color, uv: Point::ZERO }
}

/// A star of triangles that turn both ways and share no vertices, and the share of each pixel that it covers.
fn fan() -> (Mesh, impl Fn(Point) -> f64) {
    let center = Point::new(31.7, 32.2);
    let tip = |at: u32| {
        center + kurbo::Vec2::from_angle(f64::from(at % 14) * TAU / 14.0) * [29.0, 15.0][at as usize % 2]
    };
    let corners = (0..14).flat_map(|at| {
        if at % 3 == 0 { [center, tip(at + 1), tip(at)] } else { [center, tip(at), tip(at + 1)] }
    });
    let mesh =
        Mesh::new(corners.map(|at| vertex(at, Color::WHITE)).collect(), (0..42).collect(), None).unwrap();
    let mut border = kurbo::BezPath::new();
    border.move_to(tip(0));
    (1..14).for_each(|at| border.line_to(tip(at)));
    border.close_path();
    let areas = areas::true_areas(&border, FillRule::NonZero, 64);
    (mesh, move |at: Point| areas[at.y as usize * 64 + at.x as usize] / 255.0)
}

#[test]
fn a_smooth_mesh_covers_the_true_area_without_seams() {
    let ((mesh, area), mut scene) = (fan(), Scene::new());
    scene.fill_mesh(&mesh, INK, Affine::IDENTITY).unwrap();
    check(&scene, 2, "a star", |at| scaled(rgba(INK), area(at)));
    check(&scene, 0, "its inside", |at| [0.0, 1.0].contains(&area(at)).then(|| scaled(rgba(INK), area(at))));
    check(&Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap(), 2, "a stored star", |at| {
        scaled(rgba(INK), area(at))
    });
}

#[test]
fn a_smooth_mesh_replaces_as_much_of_a_pixel_as_it_covers() {
    let (mesh, area) = fan();
    for (blend, inside) in [(BlendMode::Copy, rgba(INK)), (BlendMode::Clear, [0.0; 4])] {
        let mut scene = boxed(ALL, BLUE);
        scene.fill_mesh(&mesh, Paint::from(INK).blended(blend), Affine::IDENTITY).unwrap();
        check(&scene, 2, &format!("{blend:?}"), |at| mix(rgba(BLUE), inside, area(at)));
    }
    let mut scene = boxed(ALL, RED);
    scene.fill_mesh(&mesh, Paint::from(RED).blended(BlendMode::SourceIn), Affine::IDENTITY).unwrap();
    check(&scene, 0, "no seam", |_| rgba(RED));
}

#[test]
fn triangles_of_a_smooth_mesh_that_overlap_lie_over_each_other() {
    let triangle = |color| [(-9.0, -9.0), (200.0, -9.0), (-9.0, 200.0)].map(|at| vertex(at, color));
    let mesh = Mesh::new([triangle(BLUE), triangle(INK)].concat(), (0..6).collect(), None).unwrap();
    let mut scene = Scene::new();
    scene.fill_mesh(&mesh, Color::WHITE, Affine::IDENTITY).unwrap();
    check(&scene, 1, "two triangles", |_| over(rgba(INK), rgba(BLUE)));
}

#[test]
fn a_mesh_clips_to_its_true_area() {
    let (mesh, area) = fan();
    let outline = mesh.outline().unwrap();
    assert_eq!(outline.points().len(), 14);
    let scene = layered(&Scene::new(), &boxed(ALL, BLUE), |layer| layer.clip = Some(Clip::new(outline)));
    check(&scene, 2, "a clip", |at| scaled(rgba(BLUE), area(at)));
}

#[test]
fn the_colours_of_vertices_multiply_a_paint() {
    let stops = [(0.0, RED), (1.0, BLUE)].map(|(offset, color)| Stop { offset, color }).to_vec();
    let shape = GradientShape::Linear { start: Point::ZERO, end: Point::new(64.0, 0.0) };
    let paint = Paint::gradient(Gradient::new(shape, stops)).unwrap().aliased();
    let corners = [
        (0.0, 0.0, Color::WHITE),
        (64.0, 0.0, Color::WHITE),
        (64.0, 64.0, Color::BLACK),
        (0.0, 64.0, Color::BLACK),
    ];
    let mesh =
        Mesh::new(corners.map(|(x, y, color)| vertex((x, y), color)).to_vec(), vec![0, 1, 2, 0, 2, 3], None)
            .unwrap();
    let mut scene = Scene::new();
    scene.fill_mesh(&mesh, paint, Affine::IDENTITY).unwrap();
    let expected = |at: Point| mix(mix(rgba(RED), rgba(BLUE), at.x / 64.0), rgba(Color::BLACK), at.y / 64.0);
    check(&scene, 1, "a gradient", expected);

    let mut tilted = Scene::new();
    tilted
        .draw_scene_projected(&scene, Projection::new([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.004, 0.0, 1.0]]))
        .unwrap();
    check(&tilted, 2, "in perspective", |at| {
        let depth = 1.0 - 0.004 * at.x;
        let flat = Point::new(at.x / depth, at.y / depth);
        is_in([0.0, 0.0, 63.0, 63.0], flat).then(|| expected(flat))
    });
}

#[test]
fn two_triangles_that_make_a_rectangle_hold_the_same_centres_as_any() {
    let image = image_of(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 0, 255]);
    for edges @ [x0, y0, x1, y1] in [[3.5, 4.5, 40.5, 50.5], [3.4, 4.6, 40.6, 50.4], [10.6, 2.0, 11.4, 60.0]]
    {
        let corner =
            |(x, u), (y, v)| Vertex { position: Point::new(x, y), color: Color::WHITE, uv: Point::new(u, v) };
        let (left, right, top, bottom) = ((x0, 0.0), (x1, 1.0), (y0, 1.0), (y1, 0.0));
        let vertices =
            vec![corner(left, top), corner(right, top), corner(right, bottom), corner(left, bottom)];
        // The last pair shares a side instead of the diagonal.
        for (indices, is_whole) in
            [([0, 1, 2, 0, 2, 3], true), ([3, 0, 1, 3, 2, 1], true), ([0, 1, 2, 0, 1, 3], false)]
        {
            let mesh =
                Mesh::new(vertices.clone(), indices.to_vec(), Some((&image, Tiling::default()))).unwrap();
            let mut scene = Scene::new();
            scene.draw_mesh(&mesh, Affine::IDENTITY).unwrap();
            check(&scene, 1, "a rectangle", |at| {
                let (u, v) = ((at.x - x0) / (x1 - x0), (y1 - at.y) / (y1 - y0));
                let channel = |along: f64| (8.0 * along - 0.5).clamp(0.0, 7.0) * 30.0 / 255.0;
                let depth = if is_whole { 1.0 } else { v - u.min(1.0 - u) };
                let color =
                    if is_in(edges, at) && depth > 0.0 { [channel(u), channel(v), 0.0, 1.0] } else { CLEAR };
                (depth.abs() > 0.001).then_some(color)
            });
        }
    }
}
