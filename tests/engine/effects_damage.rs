//! What an edit costs near images, filters and backdrops: its damage, and the work that is done again.

use touchup::*;

use crate::damage::assert_damages;
use crate::support::formulas::*;
use crate::support::tuning::*;
use crate::support::*;

const DOT: [f64; 4] = [50.0, 50.0, 54.0, 54.0];
const PANEL: [f64; 4] = [20.0, 20.0, 100.0, 100.0];

fn shift(x: f64, y: f64) -> Affine {
    Affine::translate((x, y))
}

fn grown([x0, y0, x1, y1]: [f64; 4], by: f64) -> [f64; 4] {
    [x0 - by, y0 - by, x1 + by, y1 + by]
}

/// A white canvas that shows these scenes.
fn showing<const N: usize>(renderer: &Renderer, scenes: [&Scene; N]) -> (Canvas, [ChunkId; N]) {
    let mut canvas = renderer.canvas(&CanvasOptions::new(160, 128)).unwrap();
    canvas.set_background(Color::WHITE).unwrap();
    let chunks = scenes.map(|scene| canvas.add(scene, Affine::IDENTITY, None).unwrap());
    render(&mut canvas);
    (canvas, chunks)
}

fn glass(sigma: f64) -> Scene {
    layered(&Scene::new(), &boxed(PANEL, Color::rgba8(255, 255, 255, 40)), |layer| {
        (layer.backdrop, layer.clip) = (Filter::blur(sigma).ok(), clip_to(PANEL));
    })
}

fn blacken(image: &Image, rect: Rect) {
    let pixels = [0, 0, 0, 255].repeat((rect.width() * rect.height()) as usize);
    image.update(Some(rect), ImageData::new(&pixels, AlphaMode::Straight)).unwrap();
}

#[test]
fn an_image_update_damages_only_where_that_part_shows() {
    for backend in BACKENDS {
        let image = image_of(32, 32, |_, _| [255, 0, 0, 255]);
        let shown = |edges, extend, sampling, transform| {
            boxed(edges, Paint::image(&image, Tiling::new(extend, sampling)).transformed(transform).unwrap())
        };
        let scenes = [
            shown([0.0, 0.0, 64.0, 32.0], Extend::Reflect, Sampling::Bilinear, Affine::IDENTITY),
            shown([0.0, 40.0, 64.0, 104.0], Extend::Pad, Sampling::Nearest, shift(0.0, 40.0).pre_scale(2.0)),
            shown(
                [100.0, 0.0, 108.0, 8.0],
                Extend::Pad,
                Sampling::Bilinear,
                shift(100.0, 0.0).pre_scale(0.25),
            ),
            // The part lies outside this one.
            shown([120.0, 60.0, 152.0, 68.0], Extend::Pad, Sampling::Bicubic, shift(120.0, 60.0)),
        ];
        let (mut canvas, _) = showing(renderer(backend), scenes.each_ref());
        blacken(&image, Rect::new(8, 12, 12, 16));
        let places = [
            [8.0, 12.0, 12.0, 16.0],
            [52.0, 12.0, 56.0, 16.0],
            [16.0, 64.0, 24.0, 72.0],
            [102.0, 3.0, 103.0, 4.0],
        ];
        assert_damages(&mut canvas, &places);
        let picture = Picture::of(canvas.target());
        assert_eq!(places.map(|[x, y, ..]| picture.at(x as i32, y as i32)), [[0, 0, 0, 255]; 4]);
    }
}

#[test]
fn an_image_update_prepares_nothing_again() {
    let (renderer, image) = (own_renderer(Backend::Gpu, 0), image_of(256, 256, |_, _| [255, 0, 0, 255]));
    let mut scene = ballast(20_000);
    fill_box(&mut scene, ALL, Paint::image(&image, Tiling::default()));
    let mut canvas = canvas_of(&renderer, 64, 64, &scene);
    assert!(uploaded_for(&renderer, &mut canvas) > 500_000);
    blacken(&image, Rect::new(30, 30, 34, 34));
    let uploaded = uploaded_for(&renderer, &mut canvas);
    assert!(uploaded < 20_000, "{uploaded} bytes");
    assert_eq!(Picture::of(canvas.target()).at(31, 31), [0, 0, 0, 255]);
}

#[test]
fn damage_grows_by_a_filters_reach_and_no_more() {
    for (backend, sigma) in BACKENDS.into_iter().flat_map(|it| [(it, 2.0), (it, 7.0)]) {
        let (blur, reach) = (Filter::blur(sigma).unwrap(), 3.4 * sigma);
        let content = |color| {
            let mut scene = boxed([0.0, 0.0, 150.0, 120.0], RED);
            fill_box(&mut scene, DOT, color);
            scene
        };
        let (mut canvas, [chunk]) = showing(renderer(backend), [&filtered(&content(BLUE), blur.clone())]);
        canvas.replace(chunk, &filtered(&content(Color::WHITE), blur.clone())).unwrap();
        assert_damages(&mut canvas, &[grown(DOT, reach)]);

        let (mut canvas, [_, dot]) = showing(renderer(backend), [&content(RED), &boxed(DOT, BLUE)]);
        for filter in [Some(blur.clone()), None] {
            canvas.set_filter(dot, filter).unwrap();
            assert_damages(&mut canvas, &[grown(DOT, reach)]);
        }
        for filter in [Filter::drop_shadow([20.0, 0.0], sigma, Color::BLACK).ok(), None] {
            canvas.set_filter(dot, filter).unwrap();
            assert_damages(
                &mut canvas,
                &[[50.0, 50.0 - reach, 74.0 + reach, 54.0 + reach], grown(DOT, reach - 20.0)],
            );
        }

        let (mut canvas, [back, dot]) = showing(renderer(backend), [&content(RED), &boxed(DOT, BLUE)]);
        let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
        canvas.set_filter(group, Some(blur)).unwrap();
        [back, dot].into_iter().for_each(|chunk| canvas.set_parent(chunk, Some(group)).unwrap());
        render(&mut canvas);
        canvas.set_transform(dot, shift(70.0, 0.0)).unwrap();
        assert_damages(&mut canvas, &[grown(DOT, reach), grown([120.0, 50.0, 124.0, 54.0], reach)]);
    }
}

#[test]
fn a_change_behind_a_backdrop_grows_within_it_and_one_in_front_does_not() {
    for backend in BACKENDS {
        let dot = boxed(DOT, BLUE);
        let (mut canvas, [behind, _, in_front]) = showing(renderer(backend), [&dot, &glass(3.0), &dot]);
        canvas.set_transform(in_front, shift(20.0, 0.0)).unwrap();
        assert_damages(&mut canvas, &[DOT, [70.0, 50.0, 74.0, 54.0]]);
        // To just outside the panel, from where it still shows in it.
        canvas.set_transform(behind, shift(50.0, 0.0)).unwrap();
        assert_damages(
            &mut canvas,
            &[grown(DOT, 9.0), [91.0, 41.0, 100.0, 63.0], [100.0, 50.0, 104.0, 54.0]],
        );
        assert!(Picture::of(canvas.target()).at(99, 52)[0] < 230);
    }
}

/// Renders a frame that has damage, and says whether it blurred.
fn blurs(canvas: &mut Canvas) -> bool {
    let frame = render_with(canvas, profiled(Profile::Stages));
    let counts = frame.timing().unwrap().gpu_dispatch_timestamp_stage_dispatch_count;
    assert!(counts[Stage::Fine.id() as usize - 1] > 0);
    counts[Stage::Blur.id() as usize - 1] > 0
}

#[test]
fn an_unchanged_filtered_layer_is_not_filtered_again() {
    let (renderer, blur, card) =
        (own_renderer(Backend::Gpu, 0), Filter::blur(3.0).unwrap(), boxed(PANEL, RED));
    for kind in ["layer", "chunk", "group"] {
        let scene = |card: &Scene| if kind == "layer" { filtered(card, blur.clone()) } else { card.clone() };
        let dot = boxed(DOT, BLUE);
        let (mut canvas, [behind, chunk, in_front]) = showing(&renderer, [&dot, &scene(&card), &dot]);
        let outer = if kind == "group" { canvas.add_group(Affine::IDENTITY, None).unwrap() } else { chunk };
        canvas.set_parent(chunk, (outer != chunk).then_some(outer)).unwrap();
        canvas.set_filter(outer, (kind != "layer").then(|| blur.clone())).unwrap();
        render(&mut canvas);
        for moved in [behind, in_front, outer] {
            canvas.set_transform(moved, shift(7.0, 3.0)).unwrap();
            assert!(!blurs(&mut canvas), "a move near a {kind}");
        }
        canvas.set_opacity(outer, 0.5).unwrap();
        assert!(!blurs(&mut canvas), "fading a {kind}");
        canvas.set_view(shift(-5.0, 2.0)).unwrap();
        assert!(!blurs(&mut canvas), "scrolling a {kind}");
        canvas.replace(chunk, &scene(&boxed(PANEL, BLUE))).unwrap();
        assert!(blurs(&mut canvas), "changing a {kind}");
    }
}

#[test]
fn a_caret_that_blinks_on_a_backdrop_does_not_blur_it_again() {
    let (renderer, dot) = (own_renderer(Backend::Gpu, 0), boxed(DOT, BLUE));
    let (mut canvas, [behind, _, caret]) = showing(&renderer, [&dot, &glass(3.0), &dot]);
    for blink in 0..80 {
        canvas.set_visible(caret, blink % 2 == 1).unwrap();
        assert!(!blurs(&mut canvas) || blink == 0, "blink {blink}");
    }
    canvas.set_opacity(behind, 0.5).unwrap();
    assert!(blurs(&mut canvas));
}
