//! A large scene is lowered in slices, searched through an index, and compared in parts. None changes a byte.

use touchup::*;

use crate::damage::assert_damages;
use crate::support::formulas::{filtered, layered};
use crate::support::random::Random;
use crate::support::tuning::canvas_of;
use crate::support::*;

const SIDE: u32 = 400;

fn with_threads(backend: Backend, threads: usize) -> Renderer {
    let mut options = RendererOptions::new(backend);
    options.threads = threads;
    Renderer::new(&options).unwrap()
}

fn anywhere(random: &mut Random) -> Point {
    Point::new(random.between(0.0, SIDE.into()), random.between(0.0, SIDE.into()))
}

fn dots(places: &[(Point, Color)]) -> Scene {
    let (mut scene, dot) = (Scene::new(), Path::ellipse(Point::ZERO, 3.0, 2.0).unwrap());
    let instance =
        |&(at, color): &(Point, Color)| Instance { transform: Affine::translate(at.to_vec2()), color };
    scene.stroke_instances(&dot, &Stroke::new(1.3), places.iter().map(instance).collect()).unwrap();
    scene
}

fn triangles(places: &[(Point, Color)]) -> Scene {
    let corners = |&(at, color): &(Point, Color)| {
        [(0.0, 0.0), (8.0, 0.0), (0.0, 8.0)].map(|step| Vertex {
            position: at + step,
            color,
            uv: Point::ZERO,
        })
    };
    let (mut scene, vertices) = (Scene::new(), places.iter().flat_map(corners).collect());
    let mesh = Mesh::new(vertices, (0..3 * places.len() as u32).collect(), None).unwrap();
    scene.draw_mesh(&mesh, Affine::IDENTITY).unwrap();
    scene
}

fn letters(places: &[(Point, Color)]) -> Scene {
    let glyph = |&(Point { x, y }, color): &(Point, Color)| Glyph { id: 36 + (color.r * 25.0) as u32, x, y };
    let mut scene = Scene::new();
    scene.glyphs(font(), 9.0, places.iter().map(glyph).collect(), Color::BLACK, Affine::IDENTITY).unwrap();
    scene
}

fn squares(places: &[(Point, Color)]) -> Scene {
    let mut scene = Scene::new();
    for &(Point { x, y }, color) in places {
        fill(&mut scene, &rect_path(x, y, x + 4.0, y + 4.0), color);
    }
    scene
}

type Kind = (&'static str, fn(&[(Point, Color)]) -> Scene);
const KINDS: [Kind; 4] =
    [("dots", dots), ("triangles", triangles), ("letters", letters), ("squares", squares)];

fn places(random: &mut Random, count: usize) -> Vec<(Point, Color)> {
    (0..count).map(|_| (anywhere(random), random.color())).collect()
}

#[test]
fn slices_paint_what_one_thread_does() {
    let alone = with_threads(Backend::Cpu, 1);
    let crews = BACKENDS.map(|backend| with_threads(backend, 5));
    let mut random = Random::new(110, SIDE.into());
    for index in 0..12 {
        // Fewer draws than call for an index, so that one thread cuts no tasks at all.
        let mut scene = KINDS[index % 4].1(&places(&mut random, 1900));
        scene.draw_scene(&squares(&places(&mut random, 60)), Affine::IDENTITY).unwrap();
        for _ in 0..index / 4 * 3 {
            let below = squares(&places(&mut random, 5));
            let clips = [
                rect_path(9.0, 7.0, 390.0, 380.0),
                Path::ellipse(Point::new(200.0, 200.0), 230.0, 190.0).unwrap(),
            ];
            scene = layered(&below, &scene, |layer| {
                layer.clip = clips.get(random.rng.usize(..3)).cloned().map(Clip::new);
                layer.alpha = random.pick(&[1.0, 1.0, 0.9]);
                layer.blend = random.pick(&[BlendMode::Normal, BlendMode::Normal, BlendMode::Multiply]);
            });
        }
        let expected = paint(&alone, &scene, SIDE, SIDE, Color::WHITE);
        for crew in &crews {
            let what = format!("scene {index} on {:?}", crew.backend());
            paint(crew, &scene, SIDE, SIDE, Color::WHITE).assert_is(&expected, &what);
            paint_chunk(crew, &scene, Affine::IDENTITY, SIDE, Color::WHITE).assert_is(&expected, &what);
        }
    }
}

#[test]
fn a_chunk_may_have_more_slices_or_fewer_in_each_frame() {
    let (alone, mut random) = (with_threads(Backend::Cpu, 1), Random::new(111, 0.0));
    for backend in BACKENDS {
        let crew = with_threads(backend, 3);
        let mut canvas = crew.canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
        let chunk = canvas.add(&Scene::new(), Affine::IDENTITY, None).unwrap();
        for count in [600, 2000, 3, 900, 300, 0, 1500] {
            let scene = squares(&places(&mut random, count));
            canvas.replace(chunk, &scene).unwrap();
            render(&mut canvas);
            let expected = paint(&alone, &scene, SIDE, SIDE, Color::TRANSPARENT);
            Picture::of(canvas.target()).assert_is(&expected, &format!("{count} squares on {backend:?}"));
        }
        canvas.remove(chunk, drop).unwrap();
        render(&mut canvas);
        assert_eq!((crew.metrics().tracked_chunks, crew.metrics().derived_cache_gpu_bytes), (0, 0));
    }
}

#[test]
fn a_window_onto_a_shuffled_scene_shows_the_draws_there_in_their_order() {
    let mut cells: Vec<_> = (0..100).flat_map(|x| (0..100).map(move |y| (x, y))).collect();
    Random::new(112, 0.0).rng.shuffle(&mut cells);
    // Each square reaches over the next cell, so their order shows.
    let (mut scene, color_of) = (Scene::new(), |(x, y): (i32, i32)| [x as u8, y as u8, 7, 255]);
    for &(x, y) in &cells {
        let ([left, top], [r, g, b, a]) = ([x, y].map(|at| 64.0 * f64::from(at)), color_of((x, y)));
        fill(&mut scene, &rect_path(left, top, left + 128.0, top + 64.0), Color::rgba8(r, g, b, a));
    }
    for backend in BACKENDS {
        for (x, y) in [(1, 0), (37, 81), (99, 99), (60, 2)] {
            let view = Affine::translate((-64.0 * f64::from(x), -64.0 * f64::from(y)));
            let top = cells.iter().rfind(|&&cell| cell == (x, y) || cell == (x - 1, y)).unwrap();
            paint_chunk(renderer(backend), &scene, view, 64, Color::WHITE).assert_is(
                &Picture::filled(64, 64, color_of(*top)),
                &format!("cell {x}, {y} on {backend:?}"),
            );
        }
    }
}

/// Each kind lies within this of its place.
fn around(Point { x, y }: Point) -> [f64; 4] {
    [x - 4.0, y - 8.0, x + 10.0, y + 8.0]
}

#[test]
fn an_item_that_changes_comes_or_goes_damages_only_itself() {
    let mut random = Random::new(113, 0.0);
    for (_, draw) in KINDS {
        // The first two fix the bounds of them all.
        let mut all =
            vec![(Point::new(-20.0, -20.0), Color::BLACK), (Point::new(420.0, 420.0), Color::BLACK)];
        all.extend(places(&mut random, 700));
        let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
        let chunk = canvas.add(&draw(&all), Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        let [moved, added] = [Point::new(50.3, 70.0), Point::new(333.0, 123.5)];
        let was = std::mem::replace(&mut all[90].0, moved);
        let removed = all.remove(300).0;
        all.insert(600, (added, Color::BLACK));
        canvas.replace(chunk, &draw(&all)).unwrap();
        assert_damages(&mut canvas, &[was, moved, removed, added].map(around));
    }
}

#[test]
fn however_many_items_differ_a_repaint_equals_a_full_one() {
    let (cpu, mut random) = (renderer(Backend::Cpu), Random::new(114, 0.0));
    for (name, draw) in KINDS {
        let mut all = places(&mut random, 2500);
        let mut canvas = canvas_of(cpu, SIDE, SIDE, &Scene::new());
        let chunk =
            canvas.add(&draw(&all), Affine::scale(0.6).then_translate((50.3, 60.0).into()), None).unwrap();
        for (index, one_in) in [1, 500, 40, 3, 2, 1, 100, 1, 7].into_iter().enumerate() {
            render(&mut canvas);
            let changed = random.rng.usize(..200)..all.len() - random.rng.usize(..200);
            for place in &mut all[changed] {
                if random.one_in(one_in) {
                    *place = (anywhere(&mut random), random.color());
                }
            }
            let start = random.rng.usize(..2000);
            let count = random.rng.usize(..30);
            all.splice(start..start + random.rng.usize(..30), places(&mut random, count));
            // This moves an edge of the bounds.
            all[0].0.x = 400.0 + 3.7 * index as f64;
            canvas.replace(chunk, &draw(&all)).unwrap();
            render(&mut canvas);
            let repainted = Picture::of(canvas.target());
            canvas.target().invalidate(None);
            render(&mut canvas);
            repainted.assert_is(&Picture::of(canvas.target()), &format!("{name}, step {index}"));
        }
    }
}

#[test]
fn a_new_instance_uncovers_the_fringe_of_a_blurred_one() {
    let circle = filled(&Path::ellipse(Point::ZERO, 40.0, 40.0).unwrap(), Color::BLACK);
    let blurred = filtered(&circle, Filter::blur(24.0).unwrap());
    let at =
        |x, y| Instance { transform: Affine::rotate(0.8).then_translate((x, y).into()), color: Color::WHITE };
    let scene_of = |instances| {
        let mut scene = Scene::new();
        scene.draw_scene_instances(&blurred, instances).unwrap();
        scene
    };
    // So many that the faint fringe shows.
    let mut instances = vec![at(120.0, 110.0); 40];
    let mut canvas = canvas_of(renderer(Backend::Cpu), SIDE, SIDE, &Scene::new());
    let chunk = canvas.add(&scene_of(instances.clone()), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    instances.push(at(390.0, 390.0));
    canvas.replace(chunk, &scene_of(instances)).unwrap();
    render(&mut canvas);
    let repainted = Picture::of(canvas.target());
    canvas.target().invalidate(None);
    render(&mut canvas);
    repainted.assert_is(&Picture::of(canvas.target()), "after an instance was added");
}

#[test]
fn many_changed_draws_between_still_ones_damage_only_where_they_are() {
    let mut random = Random::new(115, 0.0);
    let mut frame_of = |count| {
        let mut scene = filled(&rect_path(0.0, 0.0, 400.0, 400.0), Color::WHITE);
        for _ in 0..count {
            let (x, y) = (random.between(100.0, 146.0), random.between(200.0, 246.0));
            fill(&mut scene, &rect_path(x, y, x + 4.0, y + 4.0), random.color());
        }
        fill(&mut scene, &rect_path(0.0, 390.0, 400.0, 400.0), Color::BLACK);
        scene
    };
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(SIDE, SIDE)).unwrap();
    let chunk = canvas.add(&frame_of(3000), Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    canvas.replace(chunk, &frame_of(2900)).unwrap();
    assert_damages(&mut canvas, &[[100.0, 200.0, 150.0, 250.0]]);
}
