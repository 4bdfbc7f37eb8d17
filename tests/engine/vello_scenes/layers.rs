//! Clips, blends and masks.

use kurbo::{Cap, Circle, Stroke};
use vello::peniko::{BlendMode, Compose, Mix};

use super::*;
use crate::blending::composite;
use crate::support::formulas::{CLEAR, is_in, scaled};

const MIXES: [Mix; 16] = {
    use Mix::*;
    [
        Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
        Difference, Exclusion, Hue, Saturation, Color, Luminosity,
    ]
};
const COMPOSES: [Compose; 14] = {
    use Compose::*;
    [
        Clear,
        Copy,
        Dest,
        SrcOver,
        DestOver,
        SrcIn,
        DestIn,
        SrcOut,
        DestOut,
        SrcAtop,
        DestAtop,
        Xor,
        Plus,
        PlusLighter,
    ]
};

/// Upright bars under level ones, which are in a layer. The bars at the bottom lie over it.
fn blended(blend: impl Into<BlendMode>) -> vello::Scene {
    let colors =
        [RED, GREEN.with_alpha(0.8), Color::from_rgb8(90, 120, 200), Color::from_rgba8(200, 180, 90, 150)];
    let bars = || (0..).zip(colors).map(|(index, color)| (4.0 + 14.0 * f64::from(index), color));
    scene(|scene| {
        for (x, color) in bars() {
            fill(scene, color, &Rect::new(x, 2.0, x + 10.0, 60.0));
        }
        scene.push_layer(Fill::NonZero, blend, 0.9, IDENTITY, &BEYOND);
        for (y, color) in bars() {
            fill(scene, color, &Rect::new(1.0, y, 62.0, y + 10.0));
        }
        scene.pop_layer();
        fill(scene, RED, &Rect::new(1.0, 61.0, 64.0, 64.0));
    })
}

#[test]
fn every_blend_mode() {
    for mix in MIXES {
        agree(&format!("{mix:?}"), &blended(mix));
    }
}

#[test]
fn every_operator_alone_and_after_a_blend_mode() {
    for (index, compose) in COMPOSES.into_iter().enumerate() {
        agree(&format!("{compose:?}"), &blended(compose));
        let mix = [Mix::Multiply, Mix::Difference, Mix::Luminosity][index % 3];
        agree(&format!("{mix:?} and {compose:?}"), &blended(BlendMode::new(mix, compose)));
    }
}

#[test]
fn clips_to_fills_and_strokes() {
    let clipped = |push: &dyn Fn(&mut vello::Scene)| {
        scene(|scene| {
            push(scene);
            fill(scene, RED, &BEYOND);
            fill(scene, BLUE, &path("M-9 -9 L80 20 L-9 50 Z"));
            scene.pop_layer();
            fill(scene, GREEN, &Rect::new(0.0, 60.0, 30.0, 64.0));
        })
    };
    let rings = path("M6 4 L60 7 L57 59 L3 56 Z M20 19 L45 20 L43 44 L18 42 Z");
    agree(
        "a clip",
        &clipped(&|scene| scene.push_clip_layer(Fill::NonZero, Affine::rotate(0.05), &path(STAR))),
    );
    agree("an even-odd clip", &clipped(&|scene| scene.push_clip_layer(Fill::EvenOdd, IDENTITY, &rings)));
    agree(
        "a faded layer",
        &clipped(&|scene| scene.push_layer(Fill::NonZero, Mix::Normal, 0.4, IDENTITY, &path(STAR))),
    );
    let stroke = Stroke::new(8.0).with_end_cap(Cap::Square);
    let arch = path("M10 50 C10 0 54 0 54 50");
    agree_on_curves("a stroke as a clip", &clipped(&|scene| scene.push_clip_layer(&stroke, IDENTITY, &arch)));
    agree(
        "an empty clip",
        &clipped(&|scene| scene.push_clip_layer(Fill::NonZero, IDENTITY, &BezPath::new())),
    );
    agree(
        "an empty stroke as a clip",
        &clipped(&|scene| scene.push_clip_layer(&stroke, IDENTITY, &BezPath::new())),
    );
    agree(
        "a stroke of no width as a clip",
        &clipped(&|scene| scene.push_clip_layer(&Stroke::new(0.0), IDENTITY, &arch)),
    );
}

#[test]
fn layers_that_are_long_or_left_open() {
    let open = scene(|scene| {
        for depth in 0..3 {
            let inset = f64::from(3 * depth);
            scene.push_layer(Fill::NonZero, Mix::Normal, 0.9, IDENTITY, &WHOLE.inset(-inset));
            for index in 0..70 {
                let corner = (f64::from(index % 10 * 6 + depth), f64::from(index / 10 * 9 + depth));
                fill(
                    scene,
                    [RED, GREEN, Color::BLACK][depth as usize],
                    &Rect::from_origin_size(corner, (4.0, 6.0)),
                );
            }
        }
        scene.pop_layer();
        fill(scene, BLUE, &Rect::new(0.0, 30.0, 64.0, 40.0));
    });
    let mut closed = open.clone();
    closed.pop_layer();
    closed.pop_layer();
    agree("long layers", &closed);
    // Stock vello appends their ends but does not count them, and so drops all that lies under an open layer.
    let actual = ours("open layers", &open, Color::TRANSPARENT);
    actual.assert_near(&stock(&closed, 1, Color::TRANSPARENT), LEVELS, "open layers");
    assert_stock_differs("open layers", &open, &actual, Color::TRANSPARENT);
}

#[test]
fn luminance_masks() {
    for marks in [2, 50] {
        let open = scene(|scene| {
            fill(scene, GREEN, &Rect::new(0.0, 0.0, 20.0, 64.0));
            scene.push_layer(Fill::NonZero, Mix::Normal, 1.0, IDENTITY, &BEYOND);
            fill(scene, RED, &path(STAR));
            scene.push_luminance_mask_layer(Fill::NonZero, 0.8, IDENTITY, &Rect::new(0.0, 16.0, 48.0, 64.0));
            fill(scene, Color::WHITE, &path("M-9 0 L70 30 L-9 40 Z"));
            for index in 0..marks {
                let y = 44.0 + f64::from(index % 10);
                fill(scene, Color::from_rgb8(90, 200, 250), &Rect::new(0.0, y, 64.0, y + 6.0));
            }
        });
        let mut closed = open.clone();
        closed.pop_layer();
        closed.pop_layer();
        agree(&format!("a mask of {marks} marks"), &closed);
        ours("an open mask", &open, Color::TRANSPARENT).assert_near(
            &stock(&closed, 1, Color::TRANSPARENT),
            LEVELS,
            "an open mask",
        );
    }
    let over_the_base = scene(|scene| {
        scene.push_luminance_mask_layer(Fill::NonZero, 1.0, IDENTITY, &BEYOND);
        fill(scene, Color::WHITE, &Circle::new((32.0, 32.0), 20.0));
        scene.pop_layer();
    });
    agree_on_curves("a mask over the base colour", &over_the_base);
}

#[test]
fn a_luminance_mask_may_be_as_large_as_single_precision_allows() {
    let most = f64::from(f32::MAX);
    let [vast, modest] = [Rect::new(-most, -most, most, most), BEYOND].map(|clip| {
        scene(|scene| {
            scene.push_luminance_mask_layer(Fill::NonZero, 1.0, IDENTITY, &clip);
            fill(scene, Color::WHITE, &Rect::new(8.0, 8.0, 40.0, 40.0));
            scene.pop_layer();
        })
    });
    ours("a vast mask", &vast, GREEN).assert_near(&stock(&modest, 1, GREEN), LEVELS, "a vast mask");
}

/// vello's documentation says that a clip layer lets a blend see what lies under it, and that it does not yet.
#[test]
fn a_blend_inside_a_clip_sees_what_is_under_the_clip() {
    let theirs = scene(|scene| {
        fill(scene, GREEN, &BEYOND);
        scene.push_clip_layer(Fill::NonZero, IDENTITY, &Rect::new(10.0, 10.0, 50.0, 50.0));
        scene.push_layer(Fill::NonZero, Mix::Multiply, 1.0, IDENTITY, &BEYOND);
        fill(scene, RED, &BEYOND);
        scene.pop_layer();
        scene.pop_layer();
    });
    let product = composite(touchup::BlendMode::Multiply, rgba(RED), rgba(GREEN));
    stock_is_wrong("a blend in a clip", &theirs, 1, |at| {
        if is_in([10.0, 10.0, 50.0, 50.0], at) { product } else { rgba(GREEN) }
    });
}

/// Stock vello applies such an operator to every tile that the clip touches, and darkens a mask's antialiased border.
#[test]
fn an_operator_or_a_mask_stops_at_its_clip() {
    let clip = Rect::new(10.0, 10.5, 50.0, 50.0);
    let coverage = |at: kurbo::Point| match is_in([10.0, 10.0, 50.0, 50.0], at) {
        true if at.y < 11.0 => 0.5,
        true => 1.0,
        false => 0.0,
    };
    let cleared = scene(|scene| {
        fill(scene, GREEN, &BEYOND);
        scene.push_layer(Fill::NonZero, Compose::Clear, 1.0, IDENTITY, &clip);
        fill(scene, RED, &BEYOND);
        scene.pop_layer();
        fill(scene, GREEN, &Rect::new(0.0, 56.0, 64.0, 64.0));
    });
    stock_is_wrong("clearing in a clip", &cleared, 1, |at| scaled(rgba(GREEN), 1.0 - coverage(at)));
    let kept = scene(|scene| {
        fill(scene, GREEN, &Rect::new(0.0, 0.0, 64.0, 60.0));
        scene.push_luminance_mask_layer(Fill::NonZero, 1.0, IDENTITY, &clip);
        fill(scene, Color::WHITE, &BEYOND);
        scene.pop_layer();
    });
    stock_is_wrong("a white mask", &kept, 1, |at| if at.y < 60.0 { rgba(GREEN) } else { CLEAR });
}
