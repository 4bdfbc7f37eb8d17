//! A path that changes in part damages only that part, and a turned chunk only the draws that differ.

use touchup::*;

use crate::damage::assert_damages;
use crate::support::random::Random;
use crate::support::tuning::canvas_of;
use crate::support::*;

const SIDE: u32 = 300;
const INK: Color = Color::rgba8(20, 40, 160, 180);

/// A canvas that shows a scene, and has just been given another in its place.
fn replaced(old: &Scene, new: &Scene, transform: Affine) -> Canvas {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
    let chunk = canvas.add(old, transform, None).unwrap();
    render(&mut canvas);
    canvas.replace(chunk, new).unwrap();
    canvas
}

fn stroked(points: &[Point], stroke: &Stroke) -> Scene {
    let mut scene = Scene::new();
    scene.stroke(&Path::polyline(points.to_vec(), false).unwrap(), INK, stroke, Affine::IDENTITY).unwrap();
    scene
}

#[test]
fn a_stroke_that_gains_a_point_damages_its_tip() {
    let points =
        [(10.3, 280.2), (10.3, 10.3), (280.2, 10.3), (150.0, 150.0), (156.0, 153.0)].map(Point::from);
    let pen = Stroke::new(4.0).with_cap(Cap::Round).with_join(Join::Round);
    let mut canvas = replaced(&stroked(&points[..4], &pen), &stroked(&points, &pen), Affine::IDENTITY);
    let damaged: u64 = {
        // The last line's sides end elsewhere, so all along it is damaged, but not its box.
        let frame = assert_damages(&mut canvas, &[[145.0, 5.0, 286.0, 156.0]]);
        frame.damage().iter().map(|rect| rect.area()).sum()
    };
    assert!(damaged < 4500, "{damaged} px");
}

#[test]
fn a_resized_rectangle_damages_the_strips_that_it_gains() {
    let old = filled(&rect_path(20.5, 30.0, 200.0, 180.25), INK);
    let wider = filled(&rect_path(20.5, 30.0, 207.5, 180.25), INK);
    assert_damages(&mut replaced(&old, &wider, Affine::IDENTITY), &[[199.0, 29.0, 208.0, 181.0]]);
    let larger = filled(&rect_path(20.5, 30.0, 207.5, 190.0), INK);
    let strips = [[199.0, 29.0, 208.0, 190.0], [20.0, 164.0, 208.0, 190.0]];
    assert_damages(&mut replaced(&old, &larger, Affine::IDENTITY), &strips);

    let rounded =
        |right| filled(&Path::rounded_rect(Bounds::new(20.0, 30.0, right, 180.0), 12.0).unwrap(), INK);
    assert_damages(
        &mut replaced(&rounded(200.0), &rounded(206.3), Affine::IDENTITY),
        &[[187.0, 29.0, 207.0, 181.0]],
    );
}

#[test]
fn a_caret_in_a_turned_chunk_damages_itself() {
    let with_caret = |x: f64| {
        let mut scene = filled(&rect_path(0.0, 0.0, 150.0, 150.0), Color::WHITE);
        fill(&mut scene, &rect_path(x, 40.0, x + 2.0, 56.0), Color::BLACK);
        scene
    };
    let turn = Affine::rotate(0.5).then_translate((120.0, 20.0).into());
    let around = |x: f64| {
        let kurbo::Rect { x0, y0, x1, y1 } =
            turn.transform_rect_bbox(kurbo::Rect::new(x, 40.0, x + 2.0, 56.0));
        [x0, y0, x1, y1]
    };
    assert_damages(&mut replaced(&with_caret(30.0), &with_caret(90.0), turn), &[around(30.0), around(90.0)]);
}

#[test]
fn however_a_path_changes_a_repaint_equals_a_full_one() {
    let mut random = Random::new(120, SIDE.into());
    for round in 0..setting("FRAMES", 150) {
        let (stroke, rule, place, inner) =
            (random.stroke(), random.rule(), random.transform(), random.transform());
        let (is_filled, is_curved, is_boxy) = (random.one_in(3), random.one_in(3), random.one_in(3));
        let draw = |points: &[Point]| {
            let mut points = points.to_vec();
            // Level and upright lines, which may only grow or shrink.
            for index in (1..points.len()).filter(|_| is_boxy) {
                let [before, own] = [points[index - 1], points[index]];
                points[index] =
                    if index % 2 == 0 { Point::new(before.x, own.y) } else { Point::new(own.x, before.y) };
            }
            let (verb, count) =
                if is_curved { (Verb::Quad, (points.len() - 1) / 2) } else { (Verb::Line, points.len() - 1) };
            points.truncate(1 + count * verb.point_count());
            let path = Path::new([vec![Verb::Move], vec![verb; count]].concat(), points).unwrap();
            let mut scene = Scene::new();
            match is_filled {
                true => scene.fill(&path, INK, rule, inner).unwrap(),
                false => scene.stroke(&path, INK, &stroke, inner).unwrap(),
            }
            scene
        };
        let mut points: Vec<_> = (0..random.rng.usize(5..14)).map(|_| random.point()).collect();
        let mut canvas = canvas_of(renderer(Backend::Cpu), SIDE, SIDE, &Scene::new());
        let chunk = canvas.add(&draw(&points), place, None).unwrap();
        for step in 0..4 {
            render(&mut canvas);
            let index = random.rng.usize(..points.len());
            let near = points[index] + (random.between(-9.0, 9.0), random.between(-9.0, 9.0));
            match random.rng.u32(..4) {
                0 => points.extend([random.point(), near]),
                1 => points.insert(index, near),
                2 => points[index] = random.point(),
                _ => points[index] = near,
            }
            canvas.replace(chunk, &draw(&points)).unwrap();
            render(&mut canvas);
            let expected =
                paint_chunk(renderer(Backend::Cpu), &draw(&points), place, SIDE, Color::TRANSPARENT);
            Picture::of(canvas.target()).assert_is(&expected, &format!("round {round}, step {step}"));
        }
    }
}
