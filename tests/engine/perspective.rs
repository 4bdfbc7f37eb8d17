//! Perspective, against the geometry of the inverse map.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

/// x' = x / (1 + x / 100).
const RECEDING: Projection = Projection::new([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.01, 0.0, 1.0]]);
const TILTED: Projection = Projection::new([[1.1, 0.4, 3.0], [-0.1, 1.3, 5.0], [0.004, 0.012, 1.0]]);

/// The point that a projection takes to this one, if that lies in front of the eye.
fn source(projection: Projection, Point { x, y }: Point) -> Option<Point> {
    let [[a, b, c], [d, e, f], [g, h, i]] = projection.rows();
    let [p, q, r, s] = [a - g * x, b - h * x, d - g * y, e - h * y];
    let [u, v] = [i * x - c, i * y - f];
    let point = Point::new((u * s - q * v) / (p * s - q * r), (p * v - u * r) / (p * s - q * r));
    (g * point.x + h * point.y + i > 0.0).then_some(point)
}

fn projected(content: &Scene, projection: Projection) -> Scene {
    let mut scene = Scene::new();
    scene.draw_scene_projected(content, projection).unwrap();
    scene
}

/// The share of a pixel whose source lies in a shape.
fn coverage(projection: Projection, center: Point, is_inside: impl Fn(Point) -> bool) -> f64 {
    // A lattice whose rows are shifted, so that level and upright edges meet every point at another place.
    let offset = |index: u32| (f64::from(index) / 610.0 - 0.5, f64::from(index * 377 % 610) / 610.0 - 0.5);
    let count =
        (0..610).filter(|&index| source(projection, center + offset(index)).is_some_and(&is_inside)).count();
    count as f64 / 610.0
}

#[test]
fn fills_and_strokes_have_true_edges() {
    let (center, mut ring) = (Point::new(40.0, 35.0), Scene::new());
    let circle = Path::ellipse(center, 25.0, 25.0).unwrap();
    ring.stroke(&circle, RED, &Stroke::new(12.0), Affine::IDENTITY).unwrap();
    for projection in [RECEDING, TILTED] {
        let area =
            |at, is_inside: &dyn Fn(Point) -> bool| scaled(rgba(RED), coverage(projection, at, is_inside));
        let edges = [5.0, 8.0, 70.0, 50.0];
        check(&projected(&boxed(edges, RED), projection), 4, "a box", |at| {
            area(at, &|point| is_in(edges, point))
        });
        check(&projected(&filled(&circle, RED), projection), 24, "a disc", |at| {
            area(at, &|point| point.distance(center) < 25.0)
        });
        check(&projected(&ring, projection), 24, "a ring", |at| {
            area(at, &|point| (point.distance(center) - 25.0).abs() < 6.0)
        });
    }
}

#[test]
fn text_is_as_sharp_as_without_perspective() {
    let mut text = Scene::new();
    text.text(font(), 3.0, "Sharp", Point::new(0.2, 4.0), Color::BLACK, Affine::IDENTITY).unwrap();
    let all_but_flat = Projection::new([[7.0, 0.0, 0.0], [0.0, 7.0, 0.0], [1e-7, 0.0, 1.0]]);
    let flat = paint_clear(renderer(Backend::Cpu), &placed(&text, Affine::scale(7.0)), 64).unwrap();
    assert!(flat.bytes.contains(&255));
    check(&projected(&text, all_but_flat), 12, "text", |at| {
        flat.at(at.x as i32, at.y as i32).map(|level| f64::from(level) / 255.0)
    });
}

#[test]
fn paints_images_and_meshes_follow_it() {
    let (edges, ends) = ([0.0, 0.0, 128.0, 128.0], [(0.0, RED), (1.0, BLUE)]);
    let shape = GradientShape::Linear { start: Point::ZERO, end: Point::new(128.0, 0.0) };
    let gradient = Gradient::new(shape, ends.map(|(offset, color)| Stop { offset, color }).to_vec());
    let ramp = image_of(128, 4, |x, _| [254 - 2 * x as u8, 0, 2 * x as u8 + 1, 255]);
    let vertex = |(x, y): (f64, f64)| Vertex {
        position: Point::new(x, y),
        color: if x == 0.0 { RED } else { BLUE },
        uv: Point::ZERO,
    };
    let corners = [(0.0, 0.0), (128.0, 0.0), (128.0, 128.0), (0.0, 128.0)].map(vertex).to_vec();
    let mut mesh = Scene::new();
    mesh.draw_mesh_projected(&Mesh::new(corners, vec![0, 1, 2, 0, 2, 3], None).unwrap(), TILTED).unwrap();
    for (what, scene) in [
        ("a gradient", projected(&boxed(edges, Paint::gradient(gradient).unwrap()), TILTED)),
        ("an image", projected(&boxed(edges, Paint::image(&ramp, Tiling::default())), TILTED)),
        ("a mesh", mesh),
    ] {
        check(&scene, 2, what, |at| {
            let point = source(TILTED, at).filter(|&point| is_in([8.0, 8.0, 110.0, 110.0], point))?;
            Some(mix(rgba(RED), rgba(BLUE), point.x / 128.0))
        });
    }
}

#[test]
fn what_lies_behind_the_eye_is_cut() {
    // A floor, whose horizon is row 20. Its half behind the eye would land above that.
    let floor = Projection::new([[1.0, 0.32, 0.0], [0.0, 0.2, 40.0], [0.0, 0.01, 1.0]]);
    let edges = [-300.0, -1e5, 300.0, 1e5];
    check(&projected(&boxed(edges, RED), floor), 4, "a floor", |at| {
        scaled(rgba(RED), coverage(floor, at, |point| is_in(edges, point)))
    });
    // Two turns away from the eye do not bring it back.
    let behind = Projection::new([[-1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, -1e-3, -1.0]]);
    check(&projected(&projected(&boxed(ALL, RED), behind), behind), 0, "behind two eyes", |_| CLEAR);
}

#[test]
fn dashes_that_run_to_the_horizon_fade_to_a_tone() {
    let floor = Projection::new([[1.0, 0.32, 32.0], [0.0, 0.2, 60.0], [0.0, 0.01, 1.0]]);
    let line = Path::polyline(vec![Point::new(0.0, 0.0), Point::new(0.0, 1e9)], false).unwrap();
    let (stroke, mut road) = (Stroke::new(1e4).with_dash(Dash::new(&[0.5, 0.5], 0.0).unwrap()), Scene::new());
    road.stroke(&line, RED, &stroke, Affine::IDENTITY).unwrap();
    check(&projected(&road, floor), 32, "a road", |at| {
        (22.0..45.0).contains(&at.y).then(|| scaled(rgba(RED), 0.5))
    });
}

#[test]
fn a_filtered_layer_stays_sharp_and_costs_what_shows() {
    let swap = std::array::from_fn(|at| f32::from([2, 6, 10, 18].contains(&at)));
    let card = filtered(&boxed([0.0, 0.0, 40.0, 40.0], BLUE), Filter::color_matrix(swap).unwrap());
    for zoom in [30.0, 3000.0] {
        let corner = TILTED.map(Point::new(40.0, 40.0)).unwrap().to_vec2();
        let near =
            Projection::from(Affine::translate(-corner).then_scale(zoom).then_translate((40.0, 40.0).into()));
        check(&projected(&card, near * TILTED), 2, "a zoomed card", |at| {
            let around = [(-2.0, -2.0), (2.0, -2.0), (-2.0, 2.0), (2.0, 2.0)];
            let inside =
                around.map(|by| source(near * TILTED, at + by).is_some_and(|it| it.x.max(it.y) < 40.0));
            inside.iter().all(|&it| it == inside[0]).then_some(if inside[0] { rgba(RED) } else { CLEAR })
        });
        let cpu = Renderer::new(&RendererOptions::new(Backend::Cpu)).unwrap();
        paint_clear(&cpu, &projected(&card, near * TILTED), 64).unwrap();
        assert!(cpu.metrics().intermediate_pixels < 16 << 20);
    }
}

#[test]
fn every_copy_of_a_large_tile_stays_sharp() {
    let tile = Bounds::new(0.0, 0.0, 20.0, 20.0);
    let tiling = Tiling::new(Extend::Repeat, Sampling::Bilinear);
    let paint = Paint::pattern(&boxed([0.0, 0.0, 10.0, 10.0], RED), tile, tiling).unwrap();
    let corner = TILTED.map(Point::new(50.0, 30.0)).unwrap().to_vec2();
    let near =
        Projection::from(Affine::translate(-corner).then_scale(3000.0).then_translate((40.0, 40.0).into()));
    check(&projected(&boxed([0.0, 0.0, 99.0, 99.0], paint), near * TILTED), 2, "a zoomed pattern", |at| {
        let around = [(-2.0, -2.0), (2.0, -2.0), (-2.0, 2.0), (2.0, 2.0)];
        let inside =
            around.map(|by| source(near * TILTED, at + by).is_some_and(|it| it.x < 50.0 && it.y < 30.0));
        inside.iter().all(|&it| it == inside[0]).then_some(if inside[0] { rgba(RED) } else { CLEAR })
    });
}

#[test]
fn what_casts_a_shadow_keeps_its_true_edges() {
    let edges = [5.0, 8.0, 50.0, 30.0];
    let card = filtered(&boxed(edges, RED), Filter::drop_shadow([0.0, 40.0], 0.0, BLUE).unwrap());
    check(&projected(&card, TILTED), 4, "a card with a shadow", |at| match source(TILTED, at)? {
        point if point.y < 40.0 => Some(scaled(rgba(RED), coverage(TILTED, at, |point| is_in(edges, point)))),
        point => is_in([10.0, 54.0, 45.0, 64.0], point).then(|| rgba(BLUE)),
    });
}

#[test]
fn damage_culling_and_hits_follow_it() {
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(200, 200)).unwrap();
        render(&mut canvas);
        let chunk = canvas.add(&boxed([0.0, 0.0, 100.0, 40.0], RED), Affine::IDENTITY, None).unwrap();
        canvas.set_projection(chunk, RECEDING).unwrap();
        let damage = render(&mut canvas).damage().to_vec();
        assert!(!damage.is_empty() && damage.iter().all(|rect| rect.x1 <= 51 && rect.y1 <= 41), "{damage:?}");
        // The lower edge runs from (0, 40) to (50, 20).
        for (x, y, tolerance, is_hit) in [
            (49.0, 19.0, 0.0, true),
            (51.0, 5.0, 0.0, false),
            (51.0, 5.0, 1.5, true),
            (40.0, 26.0, 0.0, false),
        ] {
            assert_eq!(canvas.hit_test(Point::new(x, y), tolerance).unwrap().is_some(), is_hit, "{x}, {y}");
        }
        assert_eq!(canvas.projection(chunk).unwrap(), RECEDING);
        assert_fails(canvas.transform(chunk), ErrorKind::InvalidArgument, "perspective");

        // Without perspective, this would lie far off the target.
        canvas.replace(chunk, &boxed([1e4, 0.0, 1e5, 1e5], RED)).unwrap();
        render(&mut canvas);
        assert_eq!(Picture::of(canvas.target()).at(99, 50)[1..3], [0, 0]);
    }
}

#[test]
fn an_image_is_filtered_along_the_direction_in_which_it_shrinks() {
    // Stripes 5 px wide, which lie level once the image is turned by 45 degrees.
    let half = 0.5f64.sqrt();
    let stripes = image_of(768, 768, |x, y| {
        let is_white = (f64::from(x + y + 1) - 768.0) * half % 10.0;
        [if is_white.rem_euclid(10.0) < 5.0 { 255 } else { 0 }, 0, 0, 255]
    });
    let (mut scene, squashed) =
        (Scene::new(), Affine::new([half / 8.0, half, -half / 8.0, half, 32.0, 30.0]));
    scene
        .draw_image(&stripes, Bounds::new(-384.0, -384.0, 384.0, 384.0), Sampling::Bilinear, squashed)
        .unwrap();
    check(&scene, 16, "stripes", |at| {
        let place = (at.y - 30.0).rem_euclid(10.0);
        (1.0..4.0).contains(&(place % 5.0)).then_some([f64::from(place < 5.0), 0.0, 0.0, 1.0])
    });
}

#[test]
fn a_projection_that_is_not_finite_is_refused() {
    let bad = Projection::new([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [f64::NAN, 0.0, 1.0]]);
    assert_fails(
        Scene::new().draw_scene_projected(&Scene::new(), bad),
        ErrorKind::InvalidArgument,
        "projection",
    );
}
