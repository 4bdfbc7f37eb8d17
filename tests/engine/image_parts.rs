//! Source rectangles, nine-slice panels, sprites and plain bilinear sampling.

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

const PART: Rect = Rect::new(21, 10, 58, 43);

/// Red in `PART`, and green around it.
fn atlas() -> Image {
    image_of(80, 60, |x, y| {
        if is_in([21.0, 10.0, 58.0, 43.0], Point::new(x.into(), y.into())) {
            [255, 0, 0, 255]
        } else {
            [0, 255, 0, 255]
        }
    })
}

fn options(change: impl FnOnce(&mut ImageOptions)) -> ImageOptions {
    let mut options = ImageOptions::default();
    change(&mut options);
    options
}

#[test]
fn nothing_bleeds_in_from_outside_the_source_at_any_scale() {
    let atlas = atlas();
    for sampling in [
        Sampling::Nearest,
        Sampling::Bilinear,
        Sampling::Bicubic,
        Sampling::Mitchell,
        Sampling::PlainBilinear,
    ] {
        let options = options(|it| (it.source, it.sampling) = (Some(PART.into()), sampling));
        let mut scene = boxed(ALL, RED);
        for (side, corner) in [(64.0, 0.0), (37.0, 3.0), (20.3, 40.2), (7.0, 1.5), (1.4, 30.3)] {
            let rect = Bounds::new(corner, corner, corner + side, corner + 0.8 * side);
            scene.draw_image_with(&atlas, rect, &options).unwrap();
        }
        let tilted = Projection::new([[1.0, 0.3, 0.0], [0.0, 0.4, 9.0], [0.0, 0.02, 1.0]]);
        scene.draw_scene_projected(&scene.clone(), tilted).unwrap();
        check(&scene, 0, &format!("{sampling:?}"), |_| rgba(RED));
        check(&Scene::from_bytes(&scene.to_bytes().unwrap()).unwrap(), 0, "a stored scene", |_| rgba(RED));
    }
}

#[test]
fn a_source_may_be_fractional_or_flipped_and_is_tinted() {
    let ramp = image_of(64, 1, |x, _| [4 * x as u8, 255, 0, 255]);
    let tint = Color::rgba8(255, 51, 255, 128);
    for (from, to) in [(10.25, 30.75), (50.0, 20.0)] {
        let mut scene = Scene::new();
        let options = options(|it| (it.source, it.tint) = (Some(Bounds::new(from, 0.0, to, 1.0)), tint));
        scene.draw_image_with(&ramp, Bounds::new(0.0, 0.0, 64.0, 64.0), &options).unwrap();
        check(&scene, 1, "a ramp", |at| {
            let texel = from + (to - from) * at.x / 64.0 - 0.5;
            (2.0..62.0).contains(&at.x).then(|| scaled([4.0 * texel / 255.0, 0.2, 0.0, 1.0], tint.a.into()))
        });
    }
}

#[test]
fn an_update_damages_a_part_only_where_it_shows() {
    let white = [255; 4 * 4];
    for backend in BACKENDS {
        for side in [37.0, 9.0] {
            let (atlas, mut scene) = (atlas(), Scene::new());
            let options = options(|it| it.source = Some(PART.into()));
            scene.draw_image_with(&atlas, Bounds::new(0.0, 0.0, side, side), &options).unwrap();
            let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
            canvas.add(&scene, Affine::IDENTITY, None).unwrap();
            render(&mut canvas);
            atlas
                .update(Some(Rect::new(19, 20, 21, 22)), ImageData::new(&white, AlphaMode::Straight))
                .unwrap();
            assert_eq!(render(&mut canvas).damage(), []);
            atlas
                .update(Some(Rect::new(20, 20, 22, 22)), ImageData::new(&white, AlphaMode::Straight))
                .unwrap();
            assert!(render(&mut canvas).damage().iter().all(|rect| rect.x1 <= 3));
            let whole = paint(renderer(Backend::Cpu), &scene, 64, 64, Color::TRANSPARENT);
            assert!(whole.positions().any(|(x, y)| whole.at(x, y)[2] > 0));
            Picture::of(canvas.target()).assert_is(&whole, "an updated part");
        }
    }
}

#[test]
fn plain_bilinear_mixes_four_pixels_however_much_the_image_shrinks() {
    let value = |x: u32, y: u32| (x * 37 + y * 101) as u8;
    let (image, mut scene) = (image_of(200, 340, |x, y| [value(x, y), 0, 0, 255]), Scene::new());
    scene
        .draw_image(&image, Bounds::new(0.0, 0.0, 64.0, 64.0), Sampling::PlainBilinear, Affine::IDENTITY)
        .unwrap();
    check(&scene, 2, "plain bilinear", |at| {
        let (x, y) = (at.x * 200.0 / 64.0 - 0.5, at.y * 340.0 / 64.0 - 0.5);
        let texel =
            |right, down| [f64::from(value(x as u32 + right, y as u32 + down)) / 255.0, 0.0, 0.0, 1.0];
        let row = |down| mix(texel(0, down), texel(1, down), x.fract());
        mix(row(0), row(1), y.fract())
    });
}

#[test]
fn a_panel_keeps_its_corners_and_stretches_the_rest() {
    let color = |column: u32, row: u32| [100 * column as u8, 100 * row as u8, 0, 255];
    let third = |at: f64, low: f64, high: f64| u32::from(at >= low) + u32::from(at >= high);
    let image = image_of(12, 9, |x, y| color(third(x.into(), 2.0, 9.0), third(y.into(), 4.0, 8.0)));
    let slices = Insets { left: 2.0, top: 4.0, right: 3.0, bottom: 1.0 };
    let borders = Insets { left: 6.0, top: 20.0, right: 10.0, bottom: 12.0 };
    // In the low panel, the borders shrink to a half.
    for (bottom, scale) in [(64.0, 1.0), (16.0, 0.5)] {
        let mut scene = Scene::new();
        scene
            .draw_nine_slice(
                &image,
                Bounds::new(0.0, 0.0, 64.0, bottom),
                slices,
                borders,
                &ImageOptions::default(),
            )
            .unwrap();
        check(&scene, 0, "a panel", |at| {
            let pixel = color(
                third(at.x, 6.0 * scale, 64.0 - 10.0 * scale),
                third(at.y, 20.0 * scale, bottom - 12.0 * scale),
            );
            if at.y < bottom { pixel.map(|byte| f64::from(byte) / 255.0) } else { CLEAR }
        });
    }
}

#[test]
fn a_translucent_panel_has_no_seams_and_a_smooth_edge() {
    let (image, rect) = (image_of(9, 9, |_, _| [0, 0, 128, 128]), Bounds::new(5.3, 7.6, 50.25, 44.5));
    for transform in [Affine::IDENTITY, Affine::rotate_about(0.3, (30.0, 30.0)).then_scale(1.07)] {
        let mut panel = Scene::new();
        let options = options(|it| it.transform = transform);
        panel.draw_nine_slice(&image, rect, Insets::all(3.0), Insets::all(8.4), &options).unwrap();
        let shape =
            transform * kurbo::Shape::to_path(&kurbo::Rect::new(rect.x0, rect.y0, rect.x1, rect.y1), 0.1);
        let areas = areas::true_areas(&shape, FillRule::NonZero, 64);
        check(&panel, 2, "a panel", |at| {
            scaled([0.0, 0.0, 0.502, 0.502], areas[at.y as usize * 64 + at.x as usize] / 255.0)
        });
    }
}

#[test]
fn sprites_show_their_sources_and_are_told_apart() {
    let atlas = image_of(32, 16, |x, _| if x < 16 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let sprite = |x0: f64, x1: f64, transform, color| Sprite {
        source: Bounds::new(x0, 0.0, x1, 16.0),
        transform,
        color,
    };
    let half = Color::new(1.0, 1.0, 1.0, 0.5);
    let sprites = [
        sprite(0.0, 16.0, Affine::scale(2.0), Color::WHITE),
        sprite(3.0, 3.0, Affine::IDENTITY, Color::WHITE),
        sprite(16.0, 32.0, Affine::scale(0.25).then_translate((40.0, 8.0).into()), half),
    ];
    let mut scene = Scene::new();
    scene.draw_sprites(&atlas, sprites, &ImageOptions::default()).unwrap();
    check(&scene, 1, "sprites", |at| match () {
        () if is_in([0.0, 0.0, 32.0, 32.0], at) => rgba(RED),
        () if is_in([40.0, 8.0, 44.0, 12.0], at) => scaled(rgba(BLUE), 0.5),
        () => CLEAR,
    });
    assert_eq!(scene.hit_test(Point::new(41.0, 9.0), 0.0).unwrap().map(|hit| hit.index), Some(2));
}

#[test]
fn a_source_outside_the_image_is_refused() {
    let (atlas, rect, mut scene) = (atlas(), Bounds::new(0.0, 0.0, 9.0, 9.0), Scene::new());
    let (outside, invalid) = (Bounds::new(70.0, 0.0, 81.0, 9.0), ErrorKind::InvalidArgument);
    assert_fails(
        scene.draw_image_with(&atlas, rect, &options(|it| it.source = Some(outside))),
        invalid,
        "80 x 60",
    );
    let sprites = [rect, outside].map(|source| Sprite { source, transform: Affine::IDENTITY, color: RED });
    assert_fails(scene.draw_sprites(&atlas, sprites, &ImageOptions::default()), invalid, "sprites[1]");
    let wide = Insets::all(30.0);
    assert_fails(
        scene.draw_nine_slice(&atlas, rect, wide, wide, &ImageOptions::default()),
        invalid,
        "no middle",
    );
    assert!(scene.is_empty());
}

#[test]
fn shrinking_many_large_parts_is_refused() {
    let (image, mut scene) = (image_of(1024, 1024, |_, _| [9; 4]), Scene::new());
    for left in 0..400 {
        let part = options(|it| it.source = Some(Bounds::new(left.into(), 0.0, 1024.0, 1024.0)));
        scene.draw_image_with(&image, Bounds::new(0.0, 0.0, 64.0, 64.0), &part).unwrap();
    }
    assert_fails(
        paint_clear(renderer(Backend::Cpu), &scene, 64),
        ErrorKind::LimitExceeded,
        "shrinks parts of images",
    );
}
