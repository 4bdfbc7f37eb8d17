//! Several views of one canvas, and edges that snap to their pixels.

use touchup::*;

use crate::support::*;

fn add_view(canvas: &mut Canvas, renderer: &Renderer, side: u32, transform: Affine) -> (ViewId, Target) {
    let mut options = ViewOptions::new(side, side);
    options.transform = transform;
    (canvas.add_view(&options).unwrap(), renderer.target(&TargetOptions::new(side, side)).unwrap())
}

fn render_view(canvas: &mut Canvas, (view, target): &(ViewId, Target)) -> Frame {
    let (mut frame, mut options) = (Frame::default(), RenderOptions::default());
    options.profile = Profile::On;
    canvas.render_view(*view, target, options, &mut frame).unwrap();
    frame
}

#[test]
fn each_view_has_its_own_damage_and_hits() {
    let renderer = renderer(Backend::Cpu);
    let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
    let left = add_view(&mut canvas, renderer, 100, Affine::IDENTITY);
    let right = add_view(&mut canvas, renderer, 125, Affine::scale(1.25) * Affine::translate((-100.0, 0.0)));
    assert!(render_view(&mut canvas, &left).is_full() && render_view(&mut canvas, &right).is_full());
    let chunk =
        canvas.add(&filled(&rect_path(90.0, 1.0, 110.0, 9.0), Color::BLACK), Affine::IDENTITY, None).unwrap();
    assert_eq!(render_view(&mut canvas, &left).damage(), [Rect::new(90, 1, 100, 9)]);
    assert_eq!(canvas.pending_view_damage(right.0, &right.1).unwrap(), [Rect::new(0, 1, 13, 12)]);
    assert_eq!(render_view(&mut canvas, &right).changes(), [Rect::new(0, 1, 13, 12)]);
    let hit = |view| canvas.hit_test_view(view, Point::new(12.0, 11.0), 0.0).unwrap().map(|hit| hit.0);
    assert_eq!([hit(left.0), hit(right.0)], [None, Some(chunk)]);
}

#[test]
fn views_are_checked() {
    let renderer = renderer(Backend::Cpu);
    let [mut canvas, other] = [(); 2].map(|()| renderer.canvas(&CanvasOptions::new(1, 1)).unwrap());
    let (view, target) = add_view(&mut canvas, renderer, 10, Affine::IDENTITY);
    assert_fails(other.view_options(view), ErrorKind::WrongOwner, "another canvas");
    assert_fails(canvas.set_view_options(view, &ViewOptions::new(0, 1)), ErrorKind::InvalidArgument, "width");
    canvas.set_view_options(view, &ViewOptions::new(10, 11)).unwrap();
    assert_fails(canvas.pending_view_damage(view, &target), ErrorKind::InvalidArgument, "10 x 11");
    canvas.remove_view(view).unwrap();
    (1..limits::MAX_VIEWS).for_each(|_| _ = canvas.add_view(&ViewOptions::new(1, 1)).unwrap());
    assert_fails(canvas.remove_view(view), ErrorKind::InvalidArgument, "removed");
    assert_fails(canvas.add_view(&ViewOptions::new(1, 1)), ErrorKind::LimitExceeded, limits::MAX_VIEWS);
}

#[test]
fn views_at_different_scales_keep_what_was_prepared_for_each() {
    let renderer = &Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap();
    let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
    let mut scene = Scene::new();
    for index in 0..500 {
        let center = Point::new(f64::from(index % 25) * 2.0, f64::from(index / 25) * 2.0);
        fill(&mut scene, &Path::ellipse(center, 2.0, 1.0).unwrap(), Color::BLACK);
    }
    let mut frosted = Layer::clipped(Clip::new(rect_path(0.0, 0.0, 40.0, 20.0)));
    frosted.backdrop = Some(Filter::blur(2.0).unwrap());
    scene.push_layer(frosted).unwrap();
    canvas.add(&scene, Affine::IDENTITY, None).unwrap();
    let caret = filled(&rect_path(8.0, 4.0, 12.0, 16.0), Color::WHITE);
    let caret = canvas.add(&caret, Affine::IDENTITY, None).unwrap();
    let views = [1.0, 1.25, 3.0].map(|scale| add_view(&mut canvas, renderer, 150, Affine::scale(scale)));
    let mut held = Vec::new();
    for step in 0..16 {
        canvas.set_visible(caret, step % 2 == 0).unwrap();
        for view in &views {
            let before = renderer.metrics().last_submission_id;
            let frame = render_view(&mut canvas, view);
            // A backdrop is kept under the names of the prepared chunks behind it.
            assert!(step < 2 || frame.submission_id() == before + 1, "the backdrop was filtered again");
            held.push(frame.metrics().derived_cache_gpu_bytes);
        }
    }
    assert!(held[0] < held[1] && held[1] < held[2], "{held:?}");
    let before = renderer.metrics().derived_cache_gpu_bytes;
    canvas.remove_view(views[2].0).unwrap();
    assert!(renderer.metrics().derived_cache_gpu_bytes < before);
    drop(canvas);
    assert_eq!(renderer.metrics().derived_cache_gpu_bytes, 0);
}

#[test]
fn snapped_chunks_meet_on_the_nearest_pixel_edge_at_every_scale() {
    let edges = [1, 2, 3, 6, 10, 17, 18, 30, 33];
    for (backend, step) in BACKENDS.into_iter().zip([1, 30]) {
        let renderer = renderer(backend);
        let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
        for (index, pair) in edges.windows(2).enumerate() {
            let (start, length) = (f64::from(pair[0]), f64::from(pair[1] - pair[0]));
            let (color, place) =
                (Color::rgba8(index as u8, 0, 0, 255), Affine::translate((start - 1.0, 0.0)));
            let stripe = rect_path(1.0, 3.0, 1.0 + length, 10.0);
            // Every other one is cut out of a larger scene by its clip.
            let (whole, is_clipped) = (rect_path(-50.0, -50.0, 50.0, 50.0), index % 2 == 1);
            let chunk =
                canvas.add(&filled(if is_clipped { &whole } else { &stripe }, color), place, None).unwrap();
            canvas.set_clip(chunk, is_clipped.then(|| Clip::new(stripe))).unwrap();
            canvas.set_snapped(chunk, true).unwrap();
        }
        for in_120ths in (120..=360).step_by(step) {
            let view = add_view(&mut canvas, renderer, 100, Affine::scale(f64::from(in_120ths) / 120.0));
            render_view(&mut canvas, &view);
            let (picture, nearest) = (Picture::of(&view.1), |edge: i32| (edge * in_120ths + 60) / 120);
            let expected = picture.positions().flat_map(|(x, y)| {
                let stripe =
                    edges.windows(2).position(|pair| (nearest(pair[0])..nearest(pair[1])).contains(&x));
                let stripe = stripe.filter(|_| (nearest(3)..nearest(10)).contains(&y));
                stripe.map_or([0; 4], |index| [index as u8, 0, 0, 255])
            });
            picture
                .assert_is(&Picture { bytes: expected.collect(), ..picture }, &format!("scale {in_120ths}"));
            canvas.remove_view(view.0).unwrap();
        }
    }
}

#[test]
fn a_snapped_hairline_keeps_one_pixel() {
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(8, 8)).unwrap();
    render(&mut canvas);
    let line =
        canvas.add(&filled(&rect_path(2.6, 1.0, 2.9, 5.0), Color::BLACK), Affine::IDENTITY, None).unwrap();
    canvas.set_snapped(line, true).unwrap();
    assert_eq!(render(&mut canvas).damage(), [Rect::new(2, 1, 3, 5)]);
    assert_eq!(Picture::of(canvas.target()).at(2, 3), [0, 0, 0, 255]);
}
