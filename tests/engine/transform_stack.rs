//! A scene's transform stack, and the path builder's arcs.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

#[test]
fn transforms_apply_to_draws_clips_and_filters_from_the_inside_out() {
    let mut scene = Scene::new();
    scene.push_transform(Affine::translate((10.0, 4.0))).unwrap();
    scene.push_transform(Affine::scale(2.0)).unwrap();
    assert_eq!(scene.transform(), Affine::new([2.0, 0.0, 0.0, 2.0, 10.0, 4.0]));
    let mut layer = Layer::filtered(Filter::drop_shadow([0.0, 10.0], 0.0, BLUE).unwrap());
    layer.clip = clip_to([0.0, 0.0, 5.0, 30.0]);
    scene.push_layer(layer).unwrap();
    fill_box(&mut scene, [0.0, 0.0, 8.0, 8.0], RED);
    scene.pop_layer().unwrap();
    scene.pop_transform().unwrap();
    // The first transform stays open.
    fill_box(&mut scene, [30.0, 0.0, 38.0, 8.0], RED);
    check(&scene, 0, "a stack", |at| match () {
        () if is_in([10.0, 4.0, 20.0, 20.0], at) || is_in([40.0, 4.0, 48.0, 12.0], at) => rgba(RED),
        () if is_in([10.0, 24.0, 20.0, 40.0], at) => rgba(BLUE),
        () => CLEAR,
    });
}

#[test]
fn transforms_and_layers_must_nest() {
    let (mut scene, invalid) = (Scene::new(), ErrorKind::InvalidArgument);
    assert_fails(scene.pop_transform(), invalid, "no open transform");
    scene.push_transform(Affine::scale(1e30)).unwrap();
    assert_fails(scene.pop_layer(), invalid, "no open layer");
    assert!(scene.push_transform(Affine::scale(1e30)).is_err());
    scene.push_layer(Layer::faded(0.5)).unwrap();
    assert_fails(scene.pop_transform(), invalid, "a layer is open inside");
    scene.pop_layer().and_then(|()| scene.pop_transform()).unwrap();
    assert_eq!(scene.transform(), Affine::IDENTITY);
}

#[test]
fn a_change_under_a_turn_damages_only_itself() {
    let dial = |color| {
        let mut scene = Scene::new();
        scene.push_transform(Affine::rotate_about(0.5, (100.0, 100.0))).unwrap();
        fill_box(&mut scene, [30.0, 30.0, 170.0, 170.0], Color::rgba8(0, 200, 0, 99));
        fill_box(&mut scene, [90.0, 90.0, 100.0, 100.0], color);
        scene
    };
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(200, 200)).unwrap();
    let chunk = canvas.add(&dial(RED), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    canvas.replace(chunk, &dial(BLUE)).unwrap();
    assert!(render(&mut canvas).damage().iter().map(|rect| rect.area()).sum::<u64>() <= 16 * 16);
    let whole = paint(renderer(Backend::Cpu), &dial(BLUE), 200, 200, Color::TRANSPARENT);
    Picture::of(canvas.target()).assert_is(&whole, "a turned group");
}

#[test]
fn an_arc_touches_both_sides_of_its_corner() {
    for side in [1.0, -1.0] {
        // The sides meet at 60 degrees, so the arc touches them a radius times the root of 3 from the corner.
        let (corner, towards) = (Point::new(100.0, 0.0), Point::new(50.0, side * 50.0 * 3f64.sqrt()));
        let path =
            PathBuilder::new().move_to(Point::ZERO).arc_to(corner, towards, 10.0).unwrap().build().unwrap();
        let reach = 10.0 * 3f64.sqrt();
        let center = Point::new(100.0 - reach, side * 10.0);
        let points = path.points();
        assert!(points[1].distance(Point::new(center.x, 0.0)) < 1e-9);
        assert!(points[points.len() - 1].distance(corner.lerp(towards, reach / 100.0)) < 1e-9);
        assert!((path.bounds().unwrap().x1 - (center.x + 10.0)).abs() < 1e-3);
    }
    let mut straight = PathBuilder::new();
    straight.move_to(Point::ZERO).arc_to(Point::new(5.0, 5.0), Point::new(9.0, 9.0), 3.0).unwrap();
    assert_eq!(straight.build().unwrap().points(), [Point::ZERO, Point::new(5.0, 5.0)]);
    assert_fails(straight.arc_to(Point::ZERO, Point::ZERO, -1.0), ErrorKind::InvalidArgument, "radius");
}
