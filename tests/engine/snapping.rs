//! Snapping by size, and inside chunks that blend or filter.

use touchup::*;

use crate::support::formulas::{boxed, image_of};
use crate::support::*;

fn unchanging_filter() -> Filter {
    Filter::color_matrix(std::array::from_fn(|at| f32::from(at % 6 == 0))).unwrap()
}

fn add_view(canvas: &mut Canvas, renderer: &Renderer, in_120ths: i32) -> (ViewId, Target) {
    let mut options = ViewOptions::new(64, 32);
    options.transform = Affine::scale(f64::from(in_120ths) / 120.0);
    (canvas.add_view(&options).unwrap(), renderer.target(&TargetOptions::new(64, 32)).unwrap())
}

fn assert_shows(
    canvas: &mut Canvas,
    view: &(ViewId, Target),
    expected: impl Fn(i32, i32) -> [u8; 4],
) -> Frame {
    let mut frame = Frame::default();
    canvas.render_view(view.0, &view.1, RenderOptions::default(), &mut frame).unwrap();
    let picture = Picture::of(&view.1);
    let bytes = picture.positions().flat_map(|(x, y)| expected(x, y)).collect();
    picture.assert_is(&Picture { bytes, ..picture }, "a snapped picture");
    frame
}

/// A logical length in pixels, by the rounding of fractional-scale-v1.
fn rounded(length: i32, in_120ths: i32) -> i32 {
    (length * in_120ths + 60) / 120
}

#[test]
fn a_fractionally_scaled_buffer_is_copied_unchanged_wherever_it_lies() {
    let check = |x: i32, y: i32| [if (x + y) % 2 == 0 { 0 } else { 255 }, x as u8, y as u8, 255];
    for (backend, step) in BACKENDS.into_iter().zip([5, 60]) {
        for (scale, is_filtered) in
            (120..=240).step_by(step).flat_map(|it| [(it + 30, false), (it + 30, true)])
        {
            let renderer = renderer(backend);
            let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
            let [width, height] = [17, 6].map(|length| rounded(length, scale));
            let buffer = image_of(width as u32, height as u32, |x, y| check(x as i32, y as i32));
            let mut scene = Scene::new();
            scene
                .draw_image(&buffer, Bounds::new(0.0, 0.0, 17.0, 6.0), Sampling::Bilinear, Affine::IDENTITY)
                .unwrap();
            let group = canvas.add_group(Affine::translate((1.0, 0.0)), None).unwrap();
            canvas.set_filter(group, is_filtered.then(unchanging_filter)).unwrap();
            let window = canvas.add(&scene, Affine::IDENTITY, Some(group)).unwrap();
            canvas.set_snapped(window, Snapping::Size).unwrap();
            assert_eq!(canvas.snapping(window).unwrap(), Snapping::Size);
            let view = add_view(&mut canvas, renderer, scale);
            for place in 0..5 {
                canvas
                    .set_transform(window, Affine::translate((f64::from(place), f64::from(place))))
                    .unwrap();
                let (left, top) = (rounded(place + 1, scale), rounded(place, scale));
                let shown = Rect::new(left, top, left + width, top + height);
                assert_shows(&mut canvas, &view, |x, y| match shown.contains_pixel(x, y) {
                    true => check(x - left, y - top),
                    false => [0; 4],
                });
            }
        }
    }
}

#[test]
fn chunks_under_filters_meet_in_each_view_and_damage_only_themselves() {
    let edges = [1, 2, 6, 17, 18, 23];
    let stripe = |index: usize, green: u8| {
        let (start, end) = (f64::from(edges[index]), f64::from(edges[index + 1]));
        boxed([start, 3.0, end, 10.0], Color::rgba8(40 * index as u8, green, 0, 255))
    };
    for renderer in BACKENDS.map(renderer) {
        let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
        let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
        canvas.set_filter(group, Some(unchanging_filter())).unwrap();
        let chunks = [0, 1, 2, 3, 4]
            .map(|index| canvas.add(&stripe(index, 0), Affine::IDENTITY, Some(group)).unwrap());
        // One has a filter of its own, and one is cut out of a larger scene by its clip.
        canvas.set_filter(chunks[1], Some(unchanging_filter())).unwrap();
        canvas.replace(chunks[2], &boxed([-50.0, -50.0, 50.0, 50.0], Color::rgba8(80, 0, 0, 255))).unwrap();
        canvas.set_clip(chunks[2], Some(Clip::new(rect_path(6.0, 3.0, 17.0, 10.0)))).unwrap();
        chunks.iter().for_each(|&chunk| canvas.set_snapped(chunk, true).unwrap());
        let views = [150, 175, 210].map(|scale| (scale, add_view(&mut canvas, renderer, scale)));
        for green in [0, 200] {
            canvas.replace(chunks[4], &stripe(4, green)).unwrap();
            for (scale, view) in &views {
                let at = |length| rounded(length, *scale);
                let boxes =
                    [0, 1, 2, 3, 4].map(|it| Rect::new(at(edges[it]), at(3), at(edges[it + 1]), at(10)));
                let frame = assert_shows(&mut canvas, view, |x, y| {
                    let index = boxes.iter().position(|it| it.contains_pixel(x, y));
                    index.map_or([0; 4], |it| [40 * it as u8, if it == 4 { green } else { 0 }, 0, 255])
                });
                assert!(green == 0 || frame.damage().iter().all(|rect| rect.x0 >= boxes[4].x0 - 1));
            }
        }
    }
}

#[test]
fn a_window_with_a_drop_shadow_snaps_its_own_box() {
    let renderer = renderer(Backend::Cpu);
    let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
    let window = canvas.add(&boxed([3.0, 3.0, 13.0, 13.0], Color::WHITE), Affine::IDENTITY, None).unwrap();
    canvas.set_filter(window, Some(Filter::drop_shadow([4.0, 4.0], 0.0, Color::BLACK).unwrap())).unwrap();
    canvas.set_snapped(window, true).unwrap();
    let view = add_view(&mut canvas, renderer, 150);
    assert_shows(&mut canvas, &view, |x, y| match () {
        () if Rect::new(4, 4, 16, 16).contains_pixel(x, y) => [255; 4],
        () if Rect::new(9, 9, 21, 21).contains_pixel(x, y) => [0, 0, 0, 255],
        () => [0; 4],
    });
}

#[test]
fn what_snapping_brings_into_a_clip_is_painted_in_every_frame() {
    let renderer = renderer(Backend::Cpu);
    let mut canvas = renderer.canvas(&CanvasOptions::new(1, 1)).unwrap();
    let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
    canvas.set_filter(group, Some(unchanging_filter())).unwrap();
    let pane = canvas.add_group(Affine::IDENTITY, Some(group)).unwrap();
    canvas.set_clip(pane, Some(Clip::new(rect_path(32.0, 0.0, 42.0, 8.0)))).unwrap();
    canvas.set_snapped(pane, true).unwrap();
    // The clip ends at 52.5 pixels, and snaps to 53. This starts at 52.75.
    canvas.add(&boxed([42.2, 0.0, 50.0, 8.0], Color::BLACK), Affine::IDENTITY, Some(pane)).unwrap();
    let view = add_view(&mut canvas, renderer, 150);
    let sliver = |x, y| [0, 0, 0, if x == 52 && y < 10 { 64 } else { 0 }];
    assert_shows(&mut canvas, &view, sliver);
    let passing = canvas.add(&boxed([40.0, 0.0, 48.0, 4.0], Color::WHITE), Affine::IDENTITY, None).unwrap();
    canvas.render_view(view.0, &view.1, RenderOptions::default(), &mut Frame::default()).unwrap();
    canvas.remove(passing, drop).unwrap();
    assert_shows(&mut canvas, &view, sliver);
}
