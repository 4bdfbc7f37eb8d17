//! Draws that depend on each view's pixels: hinted text, text with contrast, and strokes whose width is in pixels.

use touchup::*;

use crate::support::fonts::line_of;
use crate::support::*;

fn alphas(picture: &Picture) -> f64 {
    picture.positions().map(|(x, y)| f64::from(picture.at(x, y)[3])).sum::<f64>() / 255.0
}

fn shown(backend: Backend, scene: &Scene, transform: Affine) -> Picture {
    paint_chunk(renderer(backend), scene, transform, 64, Color::TRANSPARENT)
}

#[test]
fn one_canvas_has_sharp_hinted_text_in_views_of_any_scale() {
    // An H's edges are all upright or level, so sharp rows give its stem the same coverage from top to bottom.
    let scene = line_of(&font().hinted(13.0).unwrap(), 13.0, "H", 2.0, 15.0);
    for backend in BACKENDS {
        let renderer = renderer(backend);
        let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
        canvas.add(&scene, Affine::translate((0.0, 0.3)), None).unwrap();
        for scale in [1.0, 1.25, 1.5, 1.75, 2.0, 3.0] {
            let mut options = ViewOptions::new(64, 64);
            options.transform = Affine::scale(scale);
            let (view, target) =
                (canvas.add_view(&options).unwrap(), renderer.target(&TargetOptions::new(64, 64)).unwrap());
            canvas.render_view(view, &target, RenderOptions::default(), &mut Frame::default()).unwrap();
            let picture = Picture::of(&target);
            let row = |y: i32| (0..64).map(|x| i32::from(picture.at(x, y)[3])).sum::<i32>();
            let inked: Vec<_> = (0..64).filter(|&y| row(y) > 2).collect();
            let (top, bottom) = (inked[0], inked[inked.len() - 1]);
            assert_eq!(bottom + 1, (15.3 * scale).round() as i32, "the baseline at {scale}");
            let misses = [row(top) - row(top + 1), row(bottom) - row(bottom - 1)];
            assert!(
                misses.iter().all(|miss| miss.abs() <= 12),
                "at {scale}, the outer rows are {misses:?} fainter"
            );
            // DejaVu Sans has capitals of 1,493 units in 2,048.
            assert!((f64::from(bottom + 1 - top) - 13.0 * scale * 1493.0 / 2048.0).abs() <= 1.0);
        }
    }
}

#[test]
fn contrast_thickens_small_text_by_a_share_of_a_pixel_and_leaves_large_text_alone() {
    let stem = |contrast, size: f64, scale| {
        let scene =
            line_of(&font().with_contrast(contrast).unwrap(), size / scale, "I", 4.0 / scale, 50.0 / scale);
        let picture = shown(Backend::Cpu, &scene, Affine::scale(scale));
        (0..64).map(|x| f64::from(picture.at(x, 46)[3])).sum::<f64>() / 255.0
    };
    for (contrast, size, gain) in
        [(0.0, 12.0, 0.0), (1.0, 12.0, 0.4), (0.5, 16.0, 0.2), (1.0, 26.0, 0.2), (1.0, 40.0, 0.0)]
    {
        for scale in [1.0, 2.0] {
            // DejaVu Sans has an I that is 202 units in 2,048 wide.
            let found = stem(contrast, size, scale) - size * 202.0 / 2048.0;
            assert!((found - gain).abs() < 0.02, "contrast {contrast} at {size} px adds {found}");
        }
    }
    assert_fails(font().with_contrast(f32::NAN), ErrorKind::InvalidArgument, "contrast is NaN");
}

#[test]
fn a_stroke_keeps_its_width_and_dashes_in_pixels_under_any_transform() {
    let stroke =
        Stroke::new(3.0).with_width_units(WidthUnits::Pixels).with_dash(Dash::new(&[6.0, 4.0], 0.0).unwrap());
    let ends = [Point::new(10.0, 12.0), Point::new(40.0, 52.0)];
    let transforms = [
        Affine::scale(1e-3),
        Affine::scale(500.0).then_rotate(1.0),
        Affine::new([40.0, 0.0, 3.0, -0.2, 5.0, 7.0]),
    ];
    for (outer, own) in
        transforms.into_iter().flat_map(|outer| [(outer, Affine::IDENTITY), (outer, transforms[2])])
    {
        let path = Path::polyline(ends.map(|end| (outer * own).inverse() * end).into(), false).unwrap();
        let mut scene = Scene::new();
        scene.stroke(&path, Color::BLACK, &stroke, own).unwrap();
        let [cpu, gpu] = BACKENDS.map(|backend| shown(backend, &scene, outer));
        gpu.assert_is(&cpu, "a stroke in pixels");
        // The line is 50 px long, so it has 5 dashes.
        assert!((alphas(&cpu) - 5.0 * 6.0 * 3.0).abs() < 0.5, "it covers {} under {outer:?}", alphas(&cpu));
    }
}

#[test]
fn a_wide_stroke_in_pixels_shows_and_is_hit_far_outside_its_chunks_box() {
    let mut scene = Scene::new();
    let line = Path::polyline(vec![Point::new(0.0, -2000.0), Point::new(6400.0, -2000.0)], false).unwrap();
    scene
        .stroke(
            &line,
            Color::BLACK,
            &Stroke::new(60.0).with_width_units(WidthUnits::Pixels),
            Affine::IDENTITY,
        )
        .unwrap();
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(64, 64)).unwrap();
    let group = canvas.add_group(Affine::scale(0.01), None).unwrap();
    let chunk = canvas.add(&scene, Affine::IDENTITY, Some(group)).unwrap();
    render(&mut canvas);
    assert_eq!(alphas(&Picture::of(canvas.target())), 640.0);
    let hit = |canvas: &Canvas, y| canvas.hit_test(Point::new(30.0, y), 0.0).unwrap().map(|hit| hit.0);
    assert_eq!([hit(&canvas, 9.5), hit(&canvas, 10.5)], [Some(chunk), None]);
    canvas.set_visible(chunk, false).unwrap();
    assert_eq!(render(&mut canvas).damage(), [Rect::new(0, 0, 64, 10)]);
}
