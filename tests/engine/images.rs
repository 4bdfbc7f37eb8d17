//! Images and patterns, against the kernels that sample them.

use std::array::from_fn;

use touchup::*;

use crate::support::formulas::*;

const EXTENDS: [Extend; 4] = [Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None];
const SAMPLINGS: [Sampling; 3] = [Sampling::Nearest, Sampling::Bilinear, Sampling::Bicubic];
const SIZE: [i64; 2] = [5, 3];

fn texel(x: u32, y: u32) -> [u8; 4] {
    let alpha = if (x + y) % 3 == 2 { 140 } else { 255 };
    [x * 97 + y * 41, x * x * 53 + 20, y * 120 + x * 7, alpha].map(|value| (value % (alpha + 1)) as u8)
}

fn extended(index: i64, size: i64, extend: Extend) -> Option<u32> {
    let index = match extend {
        Extend::Pad => index.clamp(0, size - 1),
        Extend::Repeat => index.rem_euclid(size),
        Extend::Reflect if index.div_euclid(size) % 2 == 0 => index.rem_euclid(size),
        Extend::Reflect => size - 1 - index.rem_euclid(size),
        _ => index,
    };
    (0..size).contains(&index).then_some(index as u32)
}

fn weight(sampling: Sampling, distance: f64) -> f64 {
    match (sampling, distance.abs()) {
        (Sampling::Nearest, d) => f64::from(d < 0.5),
        (Sampling::Bilinear, d) => (1.0 - d).max(0.0),
        (_, d @ ..1.0) => 1.5 * d.powi(3) - 2.5 * d * d + 1.0,
        (_, d @ ..2.0) => -0.5 * d.powi(3) + 2.5 * d * d - 4.0 * d + 2.0,
        _ => 0.0,
    }
}

/// `None` where the nearest texel is a matter of rounding.
fn sample(Tiling { extend, sampling }: Tiling, at: Point) -> Option<Rgba> {
    let taps = |axis: usize, at: f64| {
        (at.floor() as i64 - 2..=at.floor() as i64 + 2).filter_map(move |index| {
            Some((extended(index, SIZE[axis], extend[axis])?, weight(sampling, index as f64 + 0.5 - at)))
        })
    };
    let mut sum = CLEAR;
    for (x, across) in taps(0, at.x) {
        for (y, down) in taps(1, at.y) {
            sum = from_fn(|at| sum[at] + f64::from(texel(x, y)[at]) / 255.0 * across * down);
        }
    }
    let is_tie =
        sampling == Sampling::Nearest && [at.x, at.y].iter().any(|at| (at - at.round()).abs() < 1e-3);
    (!is_tie).then(|| sum.map(|value| value.min(sum[3].min(1.0)).max(0.0)))
}

#[test]
fn each_sampling_and_extend() {
    let image = image_of(5, 3, texel);
    let turned = Affine::translate((25.3, 20.1)) * Affine::rotate(0.5) * Affine::scale_non_uniform(4.0, -6.5);
    for transform in [Affine::translate((30.0, 29.0)), Affine::translate((30.25, 29.6)), turned] {
        for sampling in SAMPLINGS {
            for first in 0..4 {
                let tiling = Tiling { extend: [EXTENDS[first], EXTENDS[(first + 1) % 4]], sampling };
                let scene = boxed(ALL, Paint::image(&image, tiling).transformed(transform).unwrap());
                check(&scene, 2, &format!("{tiling:?}"), |at| sample(tiling, transform.inverse() * at));
            }
        }
    }
}

#[test]
fn a_drawn_image_fills_its_rectangle_to_the_edge() {
    let (mut scene, edges) = (Scene::new(), [2.0, 8.0, 62.0, 56.0]);
    let rect = Bounds::new(2.0, 8.0, 62.0, 56.0);
    scene.draw_image(&image_of(5, 3, texel), rect, Sampling::Bilinear, Affine::IDENTITY).unwrap();
    check(&scene, 2, "drawn image", |at| match is_in(edges, at) {
        true => sample(Tiling::default(), Point::new((at.x - 2.0) / 12.0, (at.y - 8.0) / 16.0)),
        false => Some(CLEAR),
    });
}

#[test]
fn each_format_and_alpha_mode_is_read_with_its_stride() {
    let cases = [
        (PixelFormat::Rgba8, AlphaMode::Straight, [255, 100, 0, 102]),
        (PixelFormat::Bgra8, AlphaMode::Straight, [0, 100, 255, 102]),
        (PixelFormat::Bgra8, AlphaMode::Premultiplied, [0, 40, 102, 102]),
    ];
    for (format, alpha, pixel) in cases {
        let bytes = [&pixel[..], &[9; 4], &pixel].concat();
        let mut data = ImageData::new(&bytes, alpha);
        (data.format, data.stride) = (format, 8);
        let scene = boxed(ALL, Paint::image(&Image::new(1, 2, data).unwrap(), Tiling::default()));
        check(&scene, 0, "formats", |_| rgba(Color::rgba8(255, 100, 0, 102)));
    }
}

#[test]
fn a_fine_checkerboard_shrinks_to_grey() {
    let board = image_of(128, 128, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let shrinks = [0.5, 0.37, 0.26, 0.11, 1e-3, 1e-9].map(Affine::scale);
    let uneven = [Affine::scale_non_uniform(1.0, 0.3), Affine::rotate(0.7) * Affine::scale(0.3)];
    for transform in shrinks.into_iter().chain(uneven) {
        for sampling in [Sampling::Bilinear, Sampling::Bicubic] {
            let paint = Paint::image(&board, Tiling::new(Extend::Repeat, sampling)).transformed(transform);
            check(&boxed(ALL, paint.unwrap()), 1, &format!("board {transform:?}"), |_| [0.5, 0.5, 0.5, 1.0]);
        }
    }
}

#[test]
fn a_shrunk_image_keeps_its_place_and_the_axis_that_is_not_shrunk() {
    // Of a size that no halving divides.
    let image = image_of(251, 64, |x, y| [x as u8, if y % 2 == 0 { 255 } else { 0 }, 0, 255]);
    let mut scene = Scene::new();
    scene
        .draw_image(&image, Bounds::new(0.0, 0.0, 45.0, 64.0), Sampling::Bilinear, Affine::IDENTITY)
        .unwrap();
    check(&scene, 1, "shrunk ramp", |at| {
        let color = [(at.x / 45.0 * 251.0 - 0.5) / 255.0, f64::from(at.y % 2.0 < 1.0), 0.0, 1.0];
        (1.0..44.0).contains(&at.x).then_some(color)
    });
}

#[test]
fn a_repeating_image_keeps_its_phase_on_a_vast_shape() {
    let tiling = Tiling::new(Extend::Reflect, Sampling::Nearest);
    for far in [5e3, 3e6, 3e12] {
        let paint = Paint::image(&image_of(5, 3, texel), tiling).transformed(Affine::translate((-far, far)));
        let scene = boxed([-far, -far, far, far], paint.unwrap());
        check(&scene, 0, "vast image", |at| sample(tiling, at + (far, -far)));
    }
}

#[test]
fn a_pattern_is_cut_to_its_tile_and_drawn_at_the_scale_that_it_shows_at() {
    let mut tile = boxed([-50.0, -50.0, 12.0, 21.0], RED);
    fill_box(&mut tile, [13.0, 22.0, 90.0, 90.0], BLUE);
    let color = |x, y| match (x, y) {
        (0 | 1, 0) => rgba(RED),
        (3.., 2) => rgba(BLUE),
        _ => CLEAR,
    };
    for (extend, scale) in EXTENDS.into_iter().flat_map(|extend| [(extend, 1.0), (extend, 3.0)]) {
        let tiling = Tiling::new(extend, Sampling::Bilinear);
        let paint = Paint::pattern(&tile, Bounds::new(10.0, 20.0, 15.0, 23.0), tiling).unwrap();
        let scene =
            boxed(ALL, paint.transformed(Affine::scale(scale).then_translate((0.0, -15.0).into())).unwrap());
        check(&scene, 0, &format!("pattern {extend:?} {scale}"), |at| {
            let (x, y) =
                ((at.x / scale - 10.0).floor() as i64, ((at.y + 15.0) / scale - 20.0).floor() as i64);
            extended(x, 5, extend).zip(extended(y, 3, extend)).map_or(CLEAR, |(x, y)| color(x, y))
        });
    }
}

#[test]
fn a_pattern_has_no_seams_and_shrinks_to_its_mean() {
    let (tile, tiling) = (Bounds::new(0.0, 0.0, 4.0, 4.0), Tiling::new(Extend::Repeat, Sampling::Bilinear));
    let cases = [(4.0, Affine::rotate(0.3) * Affine::scale(1.37), 1.0), (1.0, Affine::scale(0.01), 0.25)];
    for (width, transform, density) in cases {
        let paint = Paint::pattern(&boxed([0.0, 0.0, width, 4.0], RED), tile, tiling).unwrap();
        check(&boxed(ALL, paint.transformed(transform).unwrap()), 1, "even", |_| scaled(rgba(RED), density));
    }
}
