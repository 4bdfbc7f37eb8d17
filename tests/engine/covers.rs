//! What an opaque draw hides is neither damaged nor painted, and that changes no byte.

use touchup::*;

use crate::support::desktop::Desktop;
use crate::support::formulas::{boxed, image_of};
use crate::support::random::Random;
use crate::support::tuning::*;
use crate::support::*;

const GREY: [u8; 4] = [90, 90, 90, 255];

fn showing(image: &Image, [x0, y0, x1, y1]: [f64; 4]) -> Scene {
    let mut scene = Scene::new();
    scene.draw_image(image, Bounds::new(x0, y0, x1, y1), Sampling::Bilinear, Affine::IDENTITY).unwrap();
    scene
}

fn repaint(image: &Image) {
    let bytes = [0, 0, 200, 255].repeat((image.width() * image.height()) as usize);
    image.update(None, ImageData::new(&bytes, AlphaMode::Premultiplied)).unwrap();
}

/// A video at (10, 10, 50, 50), under a scene.
fn video_under(cover: &Scene) -> (Canvas, Image, [ChunkId; 2]) {
    let video = image_of(40, 40, |_, _| GREY);
    let mut canvas = renderer(Backend::Cpu).canvas(&CanvasOptions::new(100, 80)).unwrap();
    let chunks = [&showing(&video, [10.0, 10.0, 50.0, 50.0]), cover]
        .map(|it| canvas.add(it, Affine::IDENTITY, None).unwrap());
    render(&mut canvas);
    (canvas, video, chunks)
}

#[test]
fn an_edit_damages_only_what_no_cover_hides() {
    let whole = Rect::new(10, 10, 50, 50);
    let (opaque, clear) = (image_of(40, 40, |_, _| GREY), || image_of(40, 40, |_, _| [0, 0, 0, 200]));
    let named = clear();
    named.set_opaque_region(&[Rect::new(0, 0, 40, 25)]).unwrap();
    let cases = [
        (showing(&opaque, [10.0, 10.0, 50.0, 50.0]), None),
        (showing(&opaque, [0.5, 0.5, 90.0, 70.0]), None),
        (boxed([10.0, 10.0, 50.0, 50.0], Color::BLACK), None),
        (boxed([30.5, 0.0, 90.0, 70.0], Color::BLACK), Some(Rect { x1: 31, ..whole })),
        (showing(&named, [10.0, 10.0, 50.0, 50.0]), Some(Rect { y0: 35, ..whole })),
        (showing(&clear(), [10.0, 10.0, 50.0, 50.0]), Some(whole)),
        (boxed([0.0, 0.0, 90.0, 70.0], Color::rgba8(0, 0, 0, 254)), Some(whole)),
    ];
    for (index, (cover, damage)) in cases.into_iter().enumerate() {
        let (mut canvas, video, _) = video_under(&cover);
        repaint(&video);
        assert_eq!(render(&mut canvas).damage(), damage.as_slice(), "case {index}");
    }
}

#[test]
fn a_cover_in_a_round_clip_hides_all_but_the_rows_of_the_corners() {
    let (mut canvas, video, [_, cover]) = video_under(&boxed([0.0, 0.0, 100.0, 80.0], Color::BLACK));
    let outline = Path::rounded_rect(Bounds::new(8.0, 8.0, 90.0, 70.0), 12.0).unwrap();
    canvas.set_clip(cover, Some(Clip::new(outline))).unwrap();
    render(&mut canvas);
    repaint(&video);
    // The corners end at row 20, and a row more allows for flattening.
    assert_eq!(render(&mut canvas).damage(), [Rect::new(10, 10, 50, 21)]);
    assert_eq!(Picture::of(canvas.target()).at(10, 10), [0, 0, 200, 255]);
}

#[test]
fn every_kind_of_edit_can_be_hidden_and_shows_once_the_cover_goes() {
    let (mut canvas, video, [below, cover]) = video_under(&boxed([0.0, 0.0, 100.0, 80.0], Color::BLACK));
    let mut bar = Layer::clipped(Clip::new(rect_path(0.0, 0.0, 100.0, 12.0)));
    bar.backdrop = Some(Filter::blur(4.0).unwrap());
    let other = canvas.add(&boxed([60.0, 5.0, 70.0, 15.0], Color::WHITE), Affine::IDENTITY, None).unwrap();
    canvas.reorder(other, Position::Back).unwrap();
    assert_eq!(render(&mut canvas).damage(), []);
    canvas.remove(other, |_| ()).unwrap();
    assert_eq!(render(&mut canvas).damage(), []);

    let mut frosted = Scene::new();
    frosted.push_layer(bar).unwrap();
    canvas.add(&frosted, Affine::IDENTITY, None).unwrap();
    render(&mut canvas);
    canvas.set_transform(below, Affine::translate((20.0, 0.0))).unwrap();
    repaint(&video);
    assert_eq!(render(&mut canvas).damage(), []);
    canvas.set_visible(cover, false).unwrap();
    render(&mut canvas);
    assert_eq!(Picture::of(canvas.target()).at(65, 45), [0, 0, 200, 255]);
}

#[test]
fn a_hidden_image_is_not_uploaded() {
    let renderer = own_renderer(Backend::Gpu, 0);
    let (large, small) = (image_of(600, 600, |_, _| GREY), image_of(8, 8, |_, _| GREY));
    let mut canvas = canvas_of(&renderer, 64, 64, &showing(&large, [0.0, 0.0, 600.0, 600.0]));
    let cover = canvas.add(&showing(&small, [0.0, 0.0, 64.0, 64.0]), Affine::IDENTITY, None).unwrap();
    let hidden = render(&mut canvas).metrics().derived_cache_gpu_bytes;
    canvas.set_visible(cover, false).unwrap();
    let shown = render(&mut canvas).metrics().derived_cache_gpu_bytes;
    assert!(hidden < 600 * 600 && shown >= 4 * 600 * 600, "{hidden} bytes hidden, and {shown} shown");
}

#[test]
fn random_desktops_equal_a_render_that_hides_nothing() {
    for (backend, frames) in BACKENDS.into_iter().zip([900, 60]) {
        let (renderer, frames) = (renderer(backend), setting("FRAMES", frames));
        for seed in 0..frames / 30 {
            let mut random = Random::new(140 + seed, 60.0);
            let mut desktop = Desktop::new(renderer, &mut random);
            for index in 0..30 {
                (0..random.pick(&[1, 1, 2, 4])).for_each(|_| desktop.edit(&mut random));
                render(&mut desktop.canvas);
                let (picture, what) = (
                    Picture::of(desktop.canvas.target()),
                    format!("{backend:?} desktop {seed} frame {index}"),
                );
                picture.assert_is(&desktop.expected(renderer), &what);
                if backend == Backend::Gpu {
                    picture.assert_is(
                        &desktop.expected(self::renderer(Backend::Cpu)),
                        &format!("{what} on the CPU"),
                    );
                }
            }
        }
    }
}
