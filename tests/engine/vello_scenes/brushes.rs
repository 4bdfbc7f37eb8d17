//! Gradients, images and blurred rectangles.

use std::f32::consts::{PI, TAU};

use kurbo::{Point, Shape, Stroke};
use vello::peniko::color::{AlphaColor, DisplayP3};
use vello::peniko::{Extend, Gradient, ImageBrush, ImageQuality, InterpolationAlphaSpace};

use super::*;
use crate::support::formulas::{CLEAR, blurred_box, is_in, mix, scaled};

const EXTENDS: [Extend; 3] = [Extend::Pad, Extend::Repeat, Extend::Reflect];

/// The last equals the first, so that a repeat has no edge, at which rounding would decide the colour.
const STOPS: [(f32, Color); 4] = [(0.0, RED), (0.3, BLUE), (0.7, GREEN), (1.0, RED)];

fn painted<'a>(brush: impl Into<BrushRef<'a>>, transform: Affine) -> vello::Scene {
    scene(|scene| scene.fill(Fill::NonZero, IDENTITY, brush, Some(transform), &BEYOND))
}

/// Stock vello samples these brushes at a pixel's corner, not at its centre, so its scene is moved by half a pixel.
fn stock_at_centers(theirs: &vello::Scene) -> Picture {
    stock(&moved(theirs, Affine::translate((-0.5, -0.5))), 1, Color::TRANSPARENT)
}

#[track_caller]
fn agree_at_centers(what: &str, theirs: &vello::Scene) {
    ours(what, theirs, Color::TRANSPARENT).assert_near(&stock_at_centers(theirs), LEVELS, what);
}

#[test]
fn gradients_of_every_kind_and_extend_mode() {
    let kinds = [
        ("linear", Gradient::new_linear((20.0, 15.0), (45.0, 33.0))),
        ("radial", Gradient::new_radial((30.0, 33.0), 22.0)),
        ("two circles", Gradient::new_two_point_radial((27.0, 30.0), 4.0, (33.0, 34.0), 26.0)),
        ("shrinking circles", Gradient::new_two_point_radial((33.0, 34.0), 26.0, (27.0, 30.0), 0.0)),
        ("sweep", Gradient::new_sweep((31.0, 30.0), 0.0, TAU)),
        ("part of a sweep", Gradient::new_sweep((31.0, 30.0), 1.0, 4.0)),
        ("sweep from below 0", Gradient::new_sweep((31.0, 30.0), -0.5 * PI, 1.2 * PI)),
        ("sweep backwards from beyond a turn", Gradient::new_sweep((31.0, 30.0), 8.0, 2.0)),
    ];
    for (name, gradient) in kinds {
        for extend in EXTENDS {
            let gradient = gradient.clone().with_stops(STOPS).with_extend(extend);
            agree_at_centers(&format!("{name} {extend:?}"), &painted(&gradient, IDENTITY));
        }
    }
}

#[test]
fn cones_and_strips_leave_the_rest_clear() {
    let cone = Gradient::new_two_point_radial((14.3, 30.1), 5.2, (44.0, 35.3), 13.1);
    let strip = Gradient::new_two_point_radial((14.3, 30.1), 9.2, (44.0, 35.3), 9.2);
    let past_the_apex = Gradient::new_two_point_radial((14.3, 30.1), -4.0, (44.0, 35.3), 13.1);
    for (name, gradient) in [("a cone", cone), ("a strip", strip), ("a negative radius", past_the_apex)] {
        agree_at_centers(name, &painted(&gradient.with_stops(STOPS), IDENTITY));
    }
}

#[test]
fn gradients_mix_premultiplied_or_straight() {
    for space in [InterpolationAlphaSpace::Premultiplied, InterpolationAlphaSpace::Unpremultiplied] {
        let gradient = Gradient::new_linear((0.0, 0.0), (64.0, 0.0)).with_interpolation_alpha_space(space);
        let fading = gradient.clone().with_stops([RED, Color::from_rgba8(0, 0, 255, 20)]);
        agree_at_centers(&format!("{space:?}"), &painted(&fading, IDENTITY));
        let past_the_end = gradient.with_stops([(0.0, RED), (1.8, Color::from_rgba8(0, 0, 255, 20))]);
        agree_at_centers(&format!("a stop beyond 1, {space:?}"), &painted(&past_the_end, IDENTITY));
    }
}

#[test]
fn a_brush_has_a_transform_of_its_own() {
    let radial = Gradient::new_radial((0.0, 0.0), 12.0).with_stops(STOPS).with_extend(Extend::Reflect);
    let of_brush = Some(Affine::new([1.5, 0.4, -0.7, 1.0, 12.0, 9.0]));
    let both = scene(|scene| {
        scene.fill(Fill::NonZero, Affine::rotate(0.1).pre_scale(2.0), &radial, of_brush, &BEYOND)
    });
    agree_at_centers("a brush's transform", &both);
    let stroked = scene(|scene| scene.stroke(&Stroke::new(6.0), IDENTITY, &radial, of_brush, &path(STAR)));
    agree_on_curves("a stroke's brush", &stroked);
}

#[test]
fn degenerate_gradients_and_colors_beyond_srgb() {
    let line = Gradient::new_linear((0.0, 0.0), (64.0, 0.0));
    let bands = scene(|scene| {
        let band = |row: f64| Rect::new(0.0, 16.0 * row, 64.0, 16.0 * row + 16.0);
        fill(scene, &line, &band(0.0));
        fill(scene, &line.clone().with_stops([(0.4, BLUE)]), &band(1.0));
        fill(scene, &Gradient::new_radial((9.0, 40.0), 0.0).with_stops(STOPS), &band(2.0));
        fill(scene, AlphaColor::<DisplayP3>::new([1.0, 0.0, 0.0, 1.0]), &band(3.0));
    });
    agree("degenerate gradients", &bands);
}

/// Stock vello samples at a pixel's corner, moves the first stop to 0, and keeps a linear gradient's bands at right angles
/// to its line even under a skew.
#[test]
fn linear_gradients_that_stock_vello_draws_wrong() {
    let [from, to] = [Color::BLACK, Color::WHITE];
    let ramp = |offset: f64| mix(rgba(from), rgba(to), offset.clamp(0.0, 1.0));
    let line = Gradient::new_linear((24.0, 0.0), (40.0, 0.0));
    let plain = line.clone().with_stops([from, to]);
    stock_is_wrong("a steep gradient", &painted(&plain, IDENTITY), 1, |at| ramp((at.x - 24.0) / 16.0));
    let late = line.clone().with_stops([(0.5, from), (1.0, to)]);
    stock_is_wrong("a late first stop", &painted(&late, IDENTITY), 1, |at| ramp((at.x - 32.0) / 8.0));
    let early = line.with_stops([(-1.0, from), (1.0, to)]);
    stock_is_wrong("a first stop below 0", &painted(&early, IDENTITY), 1, |at| {
        ramp(((at.x - 8.0) / 32.0).max(0.5))
    });
    let skewed = painted(&plain, Affine::skew(0.5, 0.0));
    stock_is_wrong("a skewed gradient", &skewed, 1, |at| ramp((at.x - 0.5 * at.y - 24.0) / 16.0));
}

#[test]
fn images_of_every_quality() {
    for quality in [ImageQuality::Low, ImageQuality::Medium, ImageQuality::High] {
        let brush = ImageBrush::new(noise(1, 12, 10)).with_quality(quality);
        let enlarged = Affine::new([4.0, 0.0, 0.0, 4.0, 8.0, 12.0]);
        agree(&format!("{quality:?} enlarged"), &scene(|scene| scene.draw_image(&brush, enlarged)));
        agree(
            &format!("{quality:?} at 1:1"),
            &scene(|scene| scene.draw_image(&brush, Affine::translate((9.0, 7.0)))),
        );
    }
    let brush = ImageBrush::new(noise(2, 40, 40)).with_quality(ImageQuality::Medium);
    agree("a rotated image", &painted(&brush, Affine::new([3.1, 1.3, -1.3, 3.1, 0.0, -50.0])));
}

#[test]
fn images_of_every_extend_mode_format_and_alpha() {
    let place = Affine::new([2.0, 0.0, 0.0, 4.0, 21.0, 19.0]);
    for (across, down) in EXTENDS.into_iter().zip([Extend::Reflect, Extend::Pad, Extend::Repeat]) {
        let brush = ImageBrush::new(noise(3, 5, 3))
            .with_quality(ImageQuality::Low)
            .with_x_extend(across)
            .with_y_extend(down);
        agree(&format!("{across:?} across and {down:?} down"), &painted(&brush, place));
    }
    let straight = noise(4, 16, 9);
    let with_pixels = |change: fn([u8; 4]) -> [u8; 4]| {
        Blob::from(straight.data.data().as_chunks().0.iter().copied().flat_map(change).collect::<Vec<_>>())
    };
    let premultiplied = ImageData {
        data: with_pixels(|[r, g, b, a]| [r.min(a), g.min(a), b.min(a), a]),
        alpha_type: ImageAlphaType::AlphaPremultiplied,
        ..straight
    };
    let opaque = ImageData { data: with_pixels(|[r, g, b, _]| [r, g, b, 255]), ..straight };
    let swapped = ImageData { format: ImageFormat::Bgra8, ..noise(4, 16, 9) };
    agree("a premultiplied image", &painted(&ImageBrush::new(premultiplied), place));
    agree("a faded image", &painted(&ImageBrush::new(opaque).with_alpha(0.6), place));
    agree("a BGRA image", &painted(&ImageBrush::new(swapped), place));
}

/// Stock vello does not filter across the seam of an image that repeats, and skips texels of one that it shrinks.
#[test]
fn images_that_stock_vello_draws_wrong() {
    let stripes = |width: u32, is_white: fn(u32) -> bool| {
        let pixels = (0..width).flat_map(|x| if is_white(x) { [255; 4] } else { [0, 0, 0, 255] });
        ImageBrush::new(ImageData {
            data: Blob::from(pixels.collect::<Vec<_>>()),
            width,
            height: 1,
            ..noise(0, 1, 1)
        })
    };
    let grey = |level: f64| [level, level, level, 1.0];
    let repeated = painted(&stripes(2, |x| x == 1).with_extend(Extend::Repeat), Affine::scale(8.0));
    stock_is_wrong("a seam", &repeated, 2, |at| grey(1.0 - ((at.x / 8.0 - 0.5).rem_euclid(2.0) - 1.0).abs()));
    let fine = stripes(256, |x| x % 4 == 0);
    let top = Rect::new(0.0, 0.0, 64.0, 32.0);
    let shrunk = scene(|scene| scene.fill(Fill::NonZero, IDENTITY, &fine, Some(Affine::scale(0.25)), &top));
    stock_is_wrong("a shrunk image", &shrunk, 2, |at| if at.y < 32.0 { grey(0.25) } else { CLEAR });
}

/// Stock vello only approximates a Gaussian, and narrows it by the square root of 2.
#[test]
fn blurred_rectangles_follow_a_gaussian() {
    let rect = Rect::new(16.0, 20.0, 50.0, 42.0);
    let blurred = blurred_box([rect.x0, rect.y0, rect.x1, rect.y1], [4.0; 2]);
    let shape = Rect::new(8.0, 4.0, 44.0, 60.0);
    let within = |at: Point, share: f64| {
        if is_in([shape.x0, shape.y0, shape.x1, shape.y1], at) { scaled(rgba(RED), share) } else { CLEAR }
    };
    for is_inverted in [false, true] {
        let theirs = scene(|scene| {
            scene.draw_blurred_rounded_rect_in(&shape, IDENTITY, rect, RED, 0.0, 4.0, is_inverted)
        });
        let right = |at| within(at, if is_inverted { 1.0 - blurred(at) } else { blurred(at) });
        stock_is_wrong(&format!("a blur, inverted: {is_inverted}"), &theirs, 2, right);
    }
}

#[test]
fn rounded_rectangles_without_a_blur_are_antialiased() {
    let rect = Rect::new(-20.0, -12.0, 20.0, 12.0);
    let place = Affine::rotate(0.3).then_translate((32.0, 32.0).into());
    let shape = Rect::new(-14.0, -22.0, 25.0, 20.0);
    for is_inverted in [false, true] {
        let what = format!("no blur, inverted: {is_inverted}");
        let theirs = scene(|scene| {
            scene.draw_blurred_rounded_rect_in(&shape, place, rect, RED, 8.0, 0.0, is_inverted)
        });
        // Stock vello gives them hard edges, so the right picture is that of the same area as a path.
        let mut area = rect.to_rounded_rect(8.0).to_path(1e-3);
        area.extend(WHOLE.inflate(64.0, 64.0).path_elements(1.0).filter(|_| is_inverted));
        let as_path = scene(|scene| {
            scene.push_clip_layer(Fill::NonZero, place, &shape);
            scene.fill(Fill::EvenOdd, place, RED, None, &area);
            scene.pop_layer();
        });
        ours(&what, &theirs, Color::WHITE).assert_near(
            &stock(&as_path, 8, Color::WHITE),
            CURVE_LEVELS,
            &what,
        );
    }
}
