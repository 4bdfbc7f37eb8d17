//! Each limit can be reached, and going past it is an error that changes nothing.

use touchup::limits::*;
use touchup::*;

use crate::support::*;

#[track_caller]
fn assert_exceeds<T>(result: Result<T>, limit: impl ToString) {
    assert_fails(result, ErrorKind::LimitExceeded, limit);
}

fn square() -> Scene {
    filled(&rect_path(0.0, 0.0, 8.0, 8.0), Color::BLACK)
}

fn square_picture() -> Picture {
    Picture::filled(16, 16, [0; 4])
        .patched(&Picture::filled(16, 16, [0, 0, 0, 255]), &[Rect::new(0, 0, 8, 8)])
}

#[track_caller]
fn assert_draws_the_square(scene: &Scene) {
    for backend in BACKENDS {
        paint(renderer(backend), scene, 16, 16, Color::TRANSPARENT)
            .assert_is(&square_picture(), "the square");
    }
}

#[test]
fn target_size() {
    for renderer in BACKENDS.map(renderer) {
        let mut canvas = renderer.canvas(&CanvasOptions::new(16, 16)).unwrap();
        canvas.add(&square(), Affine::IDENTITY, None).unwrap();
        render(&mut canvas);
        for (width, height) in [(MAX_TARGET_SIZE + 1, 1), (1, MAX_TARGET_SIZE + 1), (u32::MAX, u32::MAX)] {
            assert_exceeds(renderer.target(&TargetOptions::new(width, height)), MAX_TARGET_SIZE);
            assert_exceeds(renderer.canvas(&CanvasOptions::new(width, height)), MAX_TARGET_SIZE);
            assert_exceeds(canvas.resize(width, height), MAX_TARGET_SIZE);
        }
        assert_eq!(canvas.resize(0, 16).unwrap_err().kind(), ErrorKind::InvalidArgument);
        assert_eq!((canvas.size(), render(&mut canvas).damage()), ((16, 16), &[][..]));
        Picture::of(canvas.target()).assert_is(&square_picture(), "canvas after a refused resize");

        for (width, height) in [(MAX_TARGET_SIZE, 2), (2, MAX_TARGET_SIZE)] {
            let (right, bottom) = (f64::from(width), f64::from(height));
            let corner = filled(&rect_path(right - 1.0, bottom - 1.0, right + 0.5, bottom), Color::BLACK);
            let mut expected = Picture::filled(width, height, [0; 4]);
            *expected.bytes.last_mut().unwrap() = 255;
            paint(renderer, &corner, width, height, Color::TRANSPARENT).assert_is(&expected, "last pixel");
        }
    }
}

/// A clip that cuts off the columns left of `level`. Its other edges are fractional, so it needs a layer.
fn clip_from(level: u32) -> Clip {
    Clip::new(rect_path(level.into(), -0.5, 600.5, 2.5))
}

fn level_color(level: u32) -> [u8; 4] {
    [level as u8, (level / 2) as u8, 200, 255]
}

/// The whole target in a level's colour.
fn level_scene(level: u32) -> Scene {
    let [red, green, blue, alpha] = level_color(level);
    filled(&rect_path(-0.5, 0.0, 600.0, 2.0), Color::rgba8(red, green, blue, alpha))
}

/// Each column shows the deepest level whose clip lets it through.
fn levels_picture(levels: u32) -> Picture {
    let row: Vec<_> = (0..600).flat_map(|x| level_color(x.min(levels - 1))).collect();
    Picture { width: 600, height: 2, bytes: row.repeat(2) }
}

#[test]
fn nesting_of_layers() {
    let (mut scene, all) = (Scene::new(), rect_path(-0.5, 0.0, 600.0, 2.0));
    for level in 0..MAX_NESTING {
        let [red, green, blue, alpha] = level_color(level);
        scene.push_layer(Layer::clipped(clip_from(level))).unwrap();
        scene.fill(&all, Color::rgba8(red, green, blue, alpha), FillRule::NonZero, Affine::IDENTITY).unwrap();
    }
    assert_exceeds(scene.push_layer(Layer::faded(0.5)), MAX_NESTING);
    assert_exceeds(scene.draw_scene(&square(), Affine::IDENTITY), MAX_NESTING);
    assert_exceeds(Scene::new().draw_scene(&scene, Affine::IDENTITY), MAX_NESTING);
    (0..MAX_NESTING).for_each(|_| scene.pop_layer().unwrap());
    assert!(scene.pop_layer().is_err());
    for backend in BACKENDS {
        let picture = paint(renderer(backend), &scene, 600, 2, Color::WHITE);
        picture.assert_is(&levels_picture(MAX_NESTING), "deepest layers");
    }
}

#[test]
fn nesting_of_scenes() {
    let mut scene = square();
    for level in 0..MAX_NESTING {
        let (mut outer, shift) = (Scene::new(), if level % 2 == 0 { 3.0 } else { -3.0 });
        outer.draw_scene(&scene, Affine::translate((shift, 0.0))).unwrap();
        scene = outer;
    }
    let mut outer = square();
    assert_exceeds(outer.draw_scene(&scene, Affine::translate((8.0, 8.0))), MAX_NESTING);
    assert_draws_the_square(&scene);
    assert_draws_the_square(&outer);
}

#[test]
fn nesting_of_groups_with_the_deepest_layers_inside() {
    let mut deepest = Scene::new();
    (0..MAX_NESTING).for_each(|_| deepest.push_layer(Layer::clipped(clip_from(599))).unwrap());
    deepest
        .fill(&rect_path(0.0, 0.0, 600.0, 2.0), Color::BLACK, FillRule::NonZero, Affine::IDENTITY)
        .unwrap();
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(600, 2)).unwrap();
        // The chunks in the innermost group are the last level.
        let (mut parent, groups) = (None, MAX_NESTING - 1);
        for level in 0..groups {
            let group = canvas.add_group(Affine::IDENTITY, parent).unwrap();
            canvas.set_clip(group, Some(clip_from(level))).unwrap();
            canvas.add(&level_scene(level), Affine::IDENTITY, Some(group)).unwrap();
            parent = Some(group);
        }
        canvas.add(&deepest, Affine::IDENTITY, parent).unwrap();
        let pair = canvas.add_group(Affine::IDENTITY, None).unwrap();
        let inner = canvas.add_group(Affine::IDENTITY, Some(pair)).unwrap();
        canvas.add_group(Affine::IDENTITY, Some(inner)).unwrap();
        render(&mut canvas);
        let last_column = [Rect::new(599, 0, 600, 2)];
        let expected = levels_picture(groups).patched(&Picture::filled(600, 2, [0, 0, 0, 255]), &last_column);
        Picture::of(canvas.target()).assert_is(&expected, "deepest groups");

        assert_exceeds(canvas.set_parent(pair, parent), MAX_NESTING);
        assert_eq!(canvas.parent(pair).unwrap(), None);
        let deeper =
            (0..2).try_fold(parent, |parent, _| canvas.add_group(Affine::IDENTITY, parent).map(Some));
        assert_exceeds(deeper, MAX_NESTING);
        assert_eq!(render(&mut canvas).damage(), []);
    }
}

#[test]
fn draws_in_a_scene() {
    // Far from the target, so that nothing but the counting costs time.
    let (side, away) = (MAX_DRAWS.isqrt() as usize, Affine::translate((0.0, 1000.0)));
    let copies = |count| vec![Instance { transform: away, color: Color::WHITE }; count];
    let (mut row, mut scene) = (Scene::new(), square());
    row.draw_scene_instances(&square(), copies(side)).unwrap();
    assert_exceeds(scene.draw_scene_instances(&row, copies(side)), MAX_DRAWS);
    scene.draw_scene_instances(&row, copies(side - 1)).unwrap();
    scene.draw_scene_instances(&square(), copies(side - 1)).unwrap();

    let (all, black) = (rect_path(0.0, 0.0, 16.0, 16.0), Color::BLACK);
    assert_exceeds(scene.fill(&all, black, FillRule::NonZero, Affine::IDENTITY), MAX_DRAWS);
    assert_exceeds(scene.text(font(), 16.0, "M", Point::new(0.0, 16.0), black, Affine::IDENTITY), MAX_DRAWS);
    assert_exceeds(scene.push_layer(Layer::faded(0.5)), MAX_DRAWS);
    assert_draws_the_square(&scene);
}

#[test]
fn lines_in_a_chunk() {
    // Each curve bends by 16,000 px, and so takes over 256 lines.
    let count = MAX_LINES / 256;
    let curve = [(16_000.0, 0.0), (0.0, 16_000.0), (0.0, 0.0)].map(Point::from);
    let points = [vec![Point::ZERO], curve.repeat(count)].concat();
    let path = Path::new([vec![Verb::Move], vec![Verb::Cubic; count]].concat(), points).unwrap();
    for backend in BACKENDS {
        let renderer = Renderer::new(&RendererOptions::new(backend)).unwrap();
        let mut canvas = renderer.canvas(&CanvasOptions::new(16, 16)).unwrap();
        canvas.add(&square(), Affine::IDENTITY, None).unwrap();
        let chunk = canvas.add(&filled(&path, Color::BLACK), Affine::IDENTITY, None).unwrap();
        assert_exceeds(canvas.render(None, RenderOptions::default(), &mut Frame::default()), MAX_LINES);
        Picture::of(canvas.target()).assert_is(&Picture::filled(16, 16, [0; 4]), "target of a failed frame");
        canvas.remove(chunk, drop).unwrap();
        render(&mut canvas);
        Picture::of(canvas.target()).assert_is(&square_picture(), "frame after too many lines");
    }
}

#[test]
fn millions_of_lines_are_counted_and_then_drawn() {
    // The loops lie beside the picture, and take over five million lines.
    let loops = "c16000 0 0 16000 0 0".repeat(20_000);
    let path = Path::from_svg(&format!("M2 2H6V6H2Z M99 99{loops}Z M8 8H12V12H8Z")).unwrap();
    let picture = paint(renderer(Backend::Cpu), &filled(&path, Color::BLACK), 16, 16, Color::WHITE);
    let squares = [Rect::new(2, 2, 6, 6), Rect::new(8, 8, 12, 12)];
    let expected =
        Picture::filled(16, 16, [255; 4]).patched(&Picture::filled(16, 16, [0, 0, 0, 255]), &squares);
    picture.assert_near(&expected, 2, "squares before and after the loops");
}

#[test]
fn lines_of_a_stroke_whose_pen_is_far_wider_than_the_picture() {
    let zigzag = (0..2000).map(|at| Point::new(at.into(), f64::from(at % 2) * 1e9)).collect();
    let stroke = Stroke::new(1e20).with_join(Join::Round);
    for path in [Path::circle(Point::ZERO, 1e19), Path::polyline(zigzag, false)] {
        let mut scene = Scene::new();
        scene.stroke(&path.unwrap(), Color::BLACK, &stroke, Affine::IDENTITY).unwrap();
        assert_exceeds(try_paint(renderer(Backend::Cpu), &scene, 16, 16, Color::WHITE), MAX_STROKE_LINES);
        assert_exceeds(scene.hit_test(Point::ZERO, 1.0), MAX_STROKE_LINES);
    }
    assert_draws_the_square(&square());
}

#[test]
fn size_of_a_coordinate() {
    let (over, mut scene) = (MAX_COORDINATE.next_up(), square());
    let assert_refused =
        |result: Result<()>| assert_fails(result, ErrorKind::InvalidArgument, format!("{MAX_COORDINATE:e}"));
    let path = rect_path(0.0, 0.0, 16.0, 16.0);
    assert_refused(Path::polyline(vec![Point::ZERO, Point::new(-over, 0.0)], false).map(drop));
    assert_refused(scene.fill(&path, Color::BLACK, FillRule::NonZero, Affine::scale(over)));
    assert_refused(scene.stroke(&path, Color::BLACK, &Stroke::new(over), Affine::IDENTITY));
    assert_draws_the_square(&scene);

    let mut largest = Scene::new();
    let (path, shrink) = (rect_path(0.0, 0.0, MAX_COORDINATE, MAX_COORDINATE), 8.0 / MAX_COORDINATE);
    largest.fill(&path, Color::BLACK, FillRule::NonZero, Affine::scale(shrink)).unwrap();
    assert_draws_the_square(&largest);

    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(16, 16)).unwrap();
    let chunk = canvas.add(&scene, Affine::IDENTITY, None).unwrap();
    assert_refused(canvas.set_transform(chunk, Affine::scale(over)));
    assert_refused(canvas.set_view(Affine::translate((over, 0.0))));
    assert_eq!([canvas.transform(chunk).unwrap(), canvas.view()], [Affine::IDENTITY; 2]);
}

#[test]
fn product_of_nested_transforms() {
    let (grow, limit) = (Affine::scale(MAX_COORDINATE), format!("{MAX_COMPOSED:e}"));
    let (mut grown, mut scene) = (Scene::new(), square());
    grown.draw_scene(&square(), grow).unwrap();
    assert_exceeds(scene.draw_scene(&grown, grow), &limit);
    assert_draws_the_square(&scene);

    // A canvas's transforms meet only when it renders.
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(16, 16)).unwrap();
        let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
        let chunk = canvas.add(&square(), Affine::IDENTITY, Some(group)).unwrap();
        render(&mut canvas);
        [group, chunk].into_iter().for_each(|id| canvas.set_transform(id, grow).unwrap());
        assert_exceeds(canvas.render(None, RenderOptions::default(), &mut Frame::default()), &limit);
        Picture::of(canvas.target()).assert_is(&square_picture(), "target of a failed frame");
        canvas.set_transform(group, Affine::IDENTITY).unwrap();
        render(&mut canvas);
        Picture::of(canvas.target()).assert_is(&Picture::filled(16, 16, [0, 0, 0, 255]), "the next frame");
    }
}

#[test]
fn threads_of_a_renderer() {
    for backend in BACKENDS {
        let mut options = RendererOptions::new(backend);
        options.threads = MAX_THREADS + 1;
        assert_exceeds(Renderer::new(&options), MAX_THREADS);
        options.threads = MAX_THREADS;
        assert_eq!(Renderer::new(&options).unwrap().threads(), MAX_THREADS);
    }
}
