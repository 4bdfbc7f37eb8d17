//! Blend modes, operators and masks, against "Compositing and Blending Level 1" and "CSS Masking".

use std::array::from_fn;

use touchup::*;

use crate::support::formulas::*;
use crate::support::*;

type Rgb = [f64; 3];

const YELLOW: Color = Color::rgba8(255, 255, 0, 255);

fn separable(mode: BlendMode, below: f64, source: f64) -> f64 {
    use BlendMode::*;
    match mode {
        Multiply => below * source,
        Screen => below + source - below * source,
        Overlay => separable(HardLight, source, below),
        Darken => below.min(source),
        Lighten => below.max(source),
        ColorDodge if below == 0.0 => 0.0,
        ColorDodge => (below / (1.0 - source)).min(1.0),
        ColorBurn if below == 1.0 => 1.0,
        ColorBurn => 1.0 - ((1.0 - below) / source).min(1.0),
        HardLight if source <= 0.5 => separable(Multiply, below, 2.0 * source),
        HardLight => separable(Screen, below, 2.0 * source - 1.0),
        SoftLight if source <= 0.5 => below - (1.0 - 2.0 * source) * below * (1.0 - below),
        SoftLight => {
            let lifted =
                if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
            below + (2.0 * source - 1.0) * (lifted - below)
        }
        Difference => (below - source).abs(),
        Exclusion => below + source - 2.0 * below * source,
        _ => source,
    }
}

fn luminosity([r, g, b]: Rgb) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: Rgb) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn with_luminosity(color: Rgb, model: Rgb) -> Rgb {
    let grey = luminosity(model);
    let color = color.map(|value| value + grey - luminosity(color));
    match extremes(color) {
        (least, _) if least < -1e-9 => color.map(|value| grey + (value - grey) * grey / (grey - least)),
        (_, most) if most > 1.0 + 1e-9 => {
            color.map(|value| grey + (value - grey) * (1.0 - grey) / (most - grey))
        }
        _ => color,
    }
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((least, most), model) = (extremes(color), extremes(model));
    color.map(|value| if most > least { (value - least) * (model.1 - model.0) / (most - least) } else { 0.0 })
}

pub fn composite(mode: BlendMode, source: Rgba, below: Rgba) -> Rgba {
    use BlendMode::*;
    let ([s @ .., sa], [b @ .., ba]) = (straight(source), straight(below));
    let blended = match mode {
        Hue => with_luminosity(with_saturation(s, b), b),
        Saturation => with_luminosity(with_saturation(b, s), b),
        Color => with_luminosity(s, b),
        Luminosity => with_luminosity(b, s),
        _ => from_fn(|at| separable(mode, b[at], s[at])),
    };
    let [red, green, blue] = from_fn(|at| (1.0 - ba) * s[at] + ba * blended[at]);
    let (of_source, of_below) = match mode {
        Clear => (0.0, 0.0),
        Copy => (1.0, 0.0),
        Destination => (0.0, 1.0),
        DestinationOver => (1.0 - ba, 1.0),
        SourceIn => (ba, 0.0),
        DestinationIn => (0.0, sa),
        SourceOut => (1.0 - ba, 0.0),
        DestinationOut => (0.0, 1.0 - sa),
        SourceAtop => (ba, 1.0 - sa),
        DestinationAtop => (1.0 - ba, sa),
        Xor => (1.0 - ba, 1.0 - sa),
        Plus => (1.0, 1.0),
        DisjointOver => (1.0, ((1.0 - sa) / ba).min(1.0)),
        _ => (1.0, 1.0 - sa),
    };
    let source = premultiplied([red, green, blue, sa]);
    from_fn(|at| (source[at] * of_source + below[at] * of_below).min(1.0))
}

/// A pixel of its own everywhere, with many channels at their ends, and the scene that shows them.
pub fn noise(seed: u64) -> (Scene, impl Fn(Point) -> Rgba) {
    let mut rng = fastrand::Rng::with_seed(seed + 1000 * setting("SEED", 0));
    let mut up_to = |most: u8| [0, most, rng.u8(..=most), rng.u8(..=most), rng.u8(..=most)][rng.usize(..5)];
    let pixel = |_| {
        let alpha = up_to(255);
        [up_to(alpha), up_to(alpha), up_to(alpha), alpha]
    };
    let pixels: Vec<_> = (0..64 * 64).map(pixel).collect();
    let image = image_of(64, 64, |x, y| pixels[(64 * y + x) as usize]);
    let color = move |at: Point| match is_in(ALL, at) {
        true => pixels[64 * at.y as usize + at.x as usize].map(|value| f64::from(value) / 255.0),
        false => CLEAR,
    };
    (boxed(ALL, Paint::image(&image, Tiling::default())), color)
}

#[test]
fn every_mode_follows_its_formula() {
    let ((bottom, below), (top, source)) = (noise(1), noise(2));
    for mode in BlendMode::ALL {
        let scene = layered(&bottom, &top, |layer| layer.blend = mode);
        check(&scene, 1, &format!("{mode:?}"), |at| composite(mode, source(at), below(at)));
    }
}

#[test]
fn every_mode_acts_on_its_whole_clip_by_coverage_after_the_opacity() {
    let (below, source) = (Color::rgba8(40, 120, 200, 220), Color::rgba8(200, 90, 60, 255));
    let (content, clip) = ([10.0, 10.0, 60.0, 30.0], [4.0, 4.0, 40.25, 50.0]);
    for mode in BlendMode::ALL {
        let scene = layered(&boxed(ALL, below), &boxed(content, source), |layer| {
            (layer.blend, layer.alpha, layer.clip) = (mode, 0.6, clip_to(clip));
        });
        check(&scene, 2, &format!("clipped {mode:?}"), |at| {
            let source = scaled(rgba(source), if is_in(content, at) { 0.6 } else { 0.0 });
            let coverage = f64::from(is_in([4.0, 4.0, 41.0, 50.0], at)) * (40.75 - at.x).min(1.0);
            mix(rgba(below), composite(mode, source, rgba(below)), coverage)
        });
    }
}

#[test]
fn an_empty_layer_with_an_operator_clears_only_its_clip() {
    use BlendMode::*;
    let clip = [4.0, 4.0, 24.0, 24.0];
    for mode in [Clear, Copy, SourceIn, DestinationIn, SourceOut, DestinationAtop] {
        let scene =
            layered(&boxed(ALL, BLUE), &Scene::new(), |it| (it.blend, it.clip) = (mode, clip_to(clip)));
        check(&scene, 0, &format!("empty {mode:?}"), |at| if is_in(clip, at) { CLEAR } else { rgba(BLUE) });
    }
}

#[test]
fn a_plain_clip_does_not_isolate_but_the_flag_does() {
    let multiplied = layered(&Scene::new(), &boxed(ALL, YELLOW), |layer| layer.blend = BlendMode::Multiply);
    // The second is no box of whole pixels.
    for clip in [[0.0, 0.0, 40.0, 64.0], [-0.5, -0.5, 40.0, 64.0]] {
        for (is_isolated, inside) in [(false, Color::BLACK), (true, YELLOW)] {
            let scene = layered(&boxed(ALL, BLUE), &multiplied, |layer| {
                (layer.clip, layer.is_isolated) = (clip_to(clip), is_isolated);
            });
            check(&scene, 0, "isolation", |at| rgba(if at.x < 40.0 { inside } else { BLUE }));
        }
    }
}

#[test]
fn a_chunk_blends_with_the_chunks_below_unless_its_group_isolates_it() {
    for backend in BACKENDS {
        let mut canvas = renderer(backend).canvas(&CanvasOptions::new(64, 64)).unwrap();
        canvas.add(&boxed(ALL, BLUE), Affine::IDENTITY, None).unwrap();
        let group = canvas.add_group(Affine::IDENTITY, None).unwrap();
        canvas.set_clip(group, clip_to([-0.5, -0.5, 40.0, 64.0])).unwrap();
        let chunk = canvas.add(&boxed(ALL, YELLOW), Affine::IDENTITY, Some(group)).unwrap();
        canvas.set_blend(chunk, BlendMode::Multiply).unwrap();
        for (opacity, inside) in [(1.0, rgba(Color::BLACK)), (0.6, mix(rgba(BLUE), rgba(YELLOW), 0.6))] {
            canvas.set_opacity(group, opacity).unwrap();
            render(&mut canvas);
            let expected = |at: Point| if at.x < 40.0 { inside } else { rgba(BLUE) };
            assert_follows(&Picture::of(canvas.target()), 1, "blended chunk", expected);
        }
    }
}

#[test]
fn a_mask_scales_its_layer_by_alpha_or_luminance() {
    let ((bottom, below), (top, source), (stencil, mask)) = (noise(3), noise(4), noise(5));
    let stencil = placed(&stencil, Affine::translate((9.0, -7.0)));
    for mode in [MaskMode::Alpha, MaskMode::Luminance] {
        let scene = layered(&bottom, &top, |layer| layer.mask = Some(Mask::new(&stencil, mode)));
        check(&scene, 2, &format!("{mode:?} mask"), |at| {
            let [r, g, b, a] = mask(at - (9.0, -7.0));
            let factor = if mode == MaskMode::Alpha { a } else { 0.2125 * r + 0.7154 * g + 0.0721 * b };
            over(scaled(source(at), factor), below(at))
        });
        let hidden = layered(&bottom, &top, |layer| layer.mask = Some(Mask::new(&Scene::new(), mode)));
        check(&hidden, 0, "empty mask", &below);
    }
}

#[test]
fn a_layer_is_filtered_then_masked_faded_and_blended_within_its_clip() {
    let (content, stencil, clip) =
        ([16.0, 16.0, 48.0, 48.0], [0.0, 20.0, 64.0, 64.0], [0.0, 0.0, 44.0, 64.0]);
    let scene = layered(&boxed(ALL, YELLOW), &boxed(content, RED), |layer| {
        layer.mask = Some(Mask::new(&boxed(stencil, BLUE), MaskMode::Alpha));
        (layer.filter, layer.clip) = (Filter::blur(3.0).ok(), clip_to(clip));
        (layer.alpha, layer.blend) = (0.7, BlendMode::Difference);
    });
    let blurred = blurred_box(content, [3.0; 2]);
    check(&scene, 2, "order", |at| {
        let factor = 0.7 * blurred(at) * f64::from(is_in(stencil, at) && is_in(clip, at));
        composite(BlendMode::Difference, scaled(rgba(RED), factor), rgba(YELLOW))
    });
}
