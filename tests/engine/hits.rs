//! Hit testing, against geometry and against the painted pixels.

use touchup::*;

use crate::support::random::Random;
use crate::support::*;

const SAME: Affine = Affine::IDENTITY;

fn svg(data: &str) -> Path {
    Path::from_svg(data).unwrap()
}

fn stroked(data: &str, stroke: Stroke) -> Scene {
    let mut scene = Scene::new();
    scene.stroke(&svg(data), Color::BLACK, &stroke, SAME).unwrap();
    scene
}

fn tagged_box(scene: &mut Scene, tag: u64, x0: f64, x1: f64) {
    scene.set_tag(tag);
    fill(scene, &rect_path(x0, 0.0, x1, 10.0), Color::BLACK);
}

fn row(step: f64, count: u32) -> Vec<Instance> {
    let at = |index| Affine::translate((step * f64::from(index), 0.0));
    (0..count).map(|index| Instance { transform: at(index), color: Color::WHITE }).collect()
}

/// The tag and the index at a point, which a decoded copy must agree on.
fn found(scene: &Scene, x: f64, y: f64) -> Option<(u64, usize)> {
    let hit = scene.hit_test(Point::new(x, y), 0.0).unwrap();
    let decoded = Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap();
    assert_eq!(decoded.hit_test(Point::new(x, y), 0.0).unwrap(), hit);
    hit.map(|hit| (hit.tag, hit.index))
}

#[track_caller]
fn assert_covers(scene: &Scene, inside: &[(f64, f64)], outside: &[(f64, f64)]) {
    inside.iter().for_each(|&(x, y)| assert!(found(scene, x, y).is_some(), "({x}, {y}) is missed"));
    outside.iter().for_each(|&(x, y)| assert!(found(scene, x, y).is_none(), "({x}, {y}) is hit"));
}

#[test]
fn fills_follow_their_rules_and_own_their_left_and_top_edges() {
    let rings = svg("M0 0H30V30H0Z M10 10H20V20H10Z");
    let scene = filled(&rings, Color::TRANSPARENT);
    assert_covers(
        &scene,
        &[(0.0, 0.0), (15.0, 15.0), (29.99, 29.99)],
        &[(30.0, 5.0), (5.0, 30.0), (-0.01, 5.0)],
    );
    let mut holed = Scene::new();
    holed.fill(&rings, Color::BLACK, FillRule::EvenOdd, SAME).unwrap();
    assert_covers(&holed, &[(5.0, 15.0)], &[(15.0, 15.0)]);
    let huge = filled(&svg("M-1e30 -1e30L1e30 1e30H-1e30Z"), Color::BLACK);
    assert_covers(&huge, &[(5.0, 5.1)], &[(5.1, 5.0)]);
    let tiny = filled(&Path::circle(Point::ZERO, 5e-6).unwrap(), Color::BLACK);
    assert_covers(&tiny, &[(2.9e-6, 3.9e-6)], &[(3.1e-6, 4.1e-6)]);
}

#[test]
fn strokes_follow_their_widths_caps_joins_and_dashes() {
    let corner = |cap, join| stroked("M0 0H50V50", Stroke::new(10.0).with_cap(cap).with_join(join));
    assert_covers(&corner(Cap::Butt, Join::Miter), &[(20.0, 4.9), (54.9, -4.9)], &[(20.0, 5.1), (-0.1, 0.0)]);
    assert_covers(
        &corner(Cap::Round, Join::Bevel),
        &[(-2.9, 3.9), (52.4, -2.4)],
        &[(-3.1, 4.1), (52.6, -2.6)],
    );
    assert_covers(
        &corner(Cap::Square, Join::Round),
        &[(-4.9, 4.9), (52.9, -3.9)],
        &[(-5.1, 0.0), (53.1, -4.1)],
    );
    let dashes = stroked("M0 0H1e10", Stroke::new(2.0).with_dash(Dash::new(&[4.0], 0.0).unwrap()));
    assert_covers(&dashes, &[(3.9, 0.0), (8e9 + 0.1, 0.9)], &[(4.1, 0.0), (8e9 - 0.1, 0.0)]);
}

#[test]
fn glyphs_are_hit_by_their_boxes() {
    let mut scene = Scene::new();
    scene.text(font(), 100.0, "O O", Point::new(0.0, 100.0), Color::BLACK, SAME).unwrap();
    // An O is 79 wide and 74 high, with 5.6 to spare on each side, and a space is 32 wide.
    assert_covers(&scene, &[(39.0, 63.0), (7.0, 28.0), (150.0, 63.0)], &[(95.0, 63.0), (39.0, 20.0)]);
}

#[test]
fn meshes_masks_and_backdrops_are_hit_and_shadows_are_not() {
    let mut scene = Scene::new();
    scene.box_shadow(Bounds::new(0.0, 0.0, 90.0, 10.0), 0.0, 2.0, Color::BLACK, SAME).unwrap();
    let corner = |(x, y)| Vertex { position: Point::new(x, y), color: Color::BLACK, uv: Point::ZERO };
    let mesh = Mesh::new([(0.0, 0.0), (5.0, 0.0), (0.0, 5.0)].map(corner).to_vec(), vec![0, 1, 2], None);
    scene.set_tag(1);
    scene.draw_mesh(&mesh.unwrap(), Affine::scale(2.0)).unwrap();
    let (mut masked, mut frosted) = (Layer::default(), Layer::clipped(Clip::new(svg("M40 0h10l-10 10z"))));
    masked.mask = Some(Mask::new(&filled(&svg("M20 0h10l-10 10z"), Color::WHITE), MaskMode::Alpha));
    frosted.backdrop = Some(Filter::blur(2.0).unwrap());
    scene.push_layer(masked).unwrap();
    tagged_box(&mut scene, 2, 0.0, 90.0);
    scene.pop_layer().unwrap();
    scene.set_tag(3);
    scene.push_layer(frosted).unwrap();
    let tags = [4.0, 6.0, 24.0, 26.0, 44.0, 46.0]
        .map(|x| scene.hit_test(Point::new(x, 5.0), 0.0).unwrap().map(|hit| hit.tag));
    assert_eq!(tags, [Some(1), None, Some(2), None, Some(3), None]);
}

#[test]
fn tags_come_from_the_draw_or_from_what_is_around_it() {
    let mut inner = Scene::new();
    tagged_box(&mut inner, 0, 0.0, 20.0);
    tagged_box(&mut inner, u64::MAX, 10.0, 20.0);
    let mut scene = Scene::new();
    scene.set_tag(2);
    scene.draw_scene(&inner, SAME).unwrap();
    scene.set_tag(3);
    scene.push_layer(Layer::clipped(Clip::new(svg("M30 0H50L30 20Z")))).unwrap();
    tagged_box(&mut scene, 0, 0.0, 90.0);
    scene.pop_layer().unwrap();
    // With no tag, it hides no tagged draw.
    tagged_box(&mut scene, 0, 15.0, 48.0);
    let tags = [5.0, 17.0, 25.0, 44.0, 46.0, 49.0].map(|x| found(&scene, x, 5.0).map(|hit| hit.0));
    assert_eq!(tags, [Some(2), Some(u64::MAX), Some(0), Some(3), Some(0), None]);
}

#[test]
fn the_index_is_that_of_the_list_nearest_to_the_tag() {
    for (inner_tag, outer_tag, expected) in [(7, 8, (7, 3)), (0, 8, (8, 2)), (0, 0, (0, 2))] {
        let mut markers = Scene::new();
        markers.set_tag(inner_tag);
        markers.fill_instances(&rect_path(0.0, 0.0, 15.0, 10.0), FillRule::NonZero, row(10.0, 5)).unwrap();
        let mut scene = Scene::new();
        scene.set_tag(outer_tag);
        scene.draw_scene_instances(&markers, row(100.0, 3)).unwrap();
        assert_eq!(found(&scene, 232.0, 5.0), Some(expected));
        let mut placed = Scene::new();
        placed.draw_scene(&scene, SAME).unwrap();
        assert_eq!(found(&placed, 232.0, 5.0), Some(expected));
    }
    let (mut button, mut buttons) = (Scene::new(), Scene::new());
    tagged_box(&mut button, 9, 0.0, 10.0);
    buttons.draw_scene_instances(&button, row(20.0, 4)).unwrap();
    assert_eq!(found(&buttons, 45.0, 5.0), Some((9, 2)));
}

#[test]
fn a_canvas_gives_its_topmost_chunk_that_shows() {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(64, 64)).unwrap();
    let disc = filled(&Path::circle(Point::ZERO, 10.0).unwrap(), Color::BLACK);
    let below = canvas.add(&filled(&rect_path(0.0, 0.0, 40.0, 40.0), Color::WHITE), SAME, None).unwrap();
    let group = canvas.add_group(Affine::translate((20.0, 0.0)), None).unwrap();
    let above = canvas.add(&disc, Affine::translate((0.0, 20.0)), Some(group)).unwrap();
    canvas.set_view(Affine::scale(2.0)).unwrap();
    let at =
        |canvas: &Canvas, x, y, within| canvas.hit_test(Point::new(x, y), within).unwrap().map(|hit| hit.0);
    assert_eq!([40.0, 55.0, 81.0].map(|x| at(&canvas, x, x, 0.0)), [Some(above), Some(below), None]);
    // The point is 25 px from the centre, and the radius is 20 px.
    assert_eq!([4.9, 5.1].map(|within| at(&canvas, 55.0, 60.0, within)), [Some(below), Some(above)]);

    canvas.set_clip(group, Some(Clip::new(svg("M0 0V40H20Z")))).unwrap();
    assert_eq!([39.0, 41.0].map(|x| at(&canvas, x, 40.0, 3.0)), [Some(below), Some(above)]);
    canvas.set_clip(group, Some(Clip::new(svg("")))).unwrap();
    assert_eq!(at(&canvas, 41.0, 40.0, 0.0), Some(below));
    canvas.set_clip(group, None).unwrap();
    canvas.reorder(group, Position::Back).unwrap();
    assert_eq!(at(&canvas, 40.0, 40.0, 0.0), Some(below));
    canvas.set_opacity(below, 0.0).unwrap();
    assert_eq!(at(&canvas, 40.0, 40.0, 0.0), Some(above));
    canvas.set_visible(group, false).unwrap();
    assert_eq!(at(&canvas, 40.0, 40.0, 0.0), None);

    assert_fails(canvas.hit_test(Point::new(f64::NAN, 0.0), 0.0), ErrorKind::InvalidArgument, "point");
    assert_fails(disc.hit_test(Point::ZERO, -1.0), ErrorKind::InvalidArgument, "tolerance");
}

#[test]
fn hits_agree_with_the_pixels_of_random_shapes() {
    let (mut painted, mut bare) = (0, 0);
    for seed in 0..150 {
        let (mut random, mut scene) = (Random::new(seed, 48.0), Scene::new());
        let (path, inner, outer) = (random.path(), random.transform(), random.transform());
        match random.one_in(3) {
            true => scene.fill(&path, Color::BLACK, random.rule(), inner).unwrap(),
            false => scene.stroke(&path, Color::BLACK, &random.stroke(), inner).unwrap(),
        }
        let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(48, 48)).unwrap();
        canvas.add(&scene, outer, None).unwrap();
        render(&mut canvas);
        let picture = Picture::of(canvas.target());
        for _ in 0..100 {
            let (x, y) = (random.rng.i32(1..47), random.rng.i32(1..47));
            let hits =
                |within| canvas.hit_test(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5), within).unwrap();
            let around = (0..9).map(|cell| picture.at(x - 1 + cell % 3, y - 1 + cell / 3)[3]);
            if picture.at(x, y)[3] > 0 {
                // Half a pixel's diagonal, and the quarter of a pixel that a curve may stray.
                assert!(hits(0.96).is_some(), "seed {seed}: ink at ({x}, {y}) is missed");
                painted += 1;
            } else if around.max() == Some(0) {
                assert!(hits(0.0).is_none(), "seed {seed}: nothing is at ({x}, {y})");
                bare += 1;
            }
        }
    }
    assert!(painted > 500 && bare > 500, "{painted} and {bare}");
}
