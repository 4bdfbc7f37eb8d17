//! vello's encodings: a scene is drawn through vello's own calls, and then its streams are damaged.
//!
//! An importer sees the scene after each change, and must give what a fresh import gives.

use std::sync::LazyLock;

use touchup::vello::kurbo::{Affine, BezPath, Cap, Diagonal2, Join, Point, Rect, Stroke};
use touchup::vello::peniko::{
    self, Blob, Brush, Color, Compose, Extend, Fill, FontData, Gradient, Mix, Style,
};
use touchup::vello::{FontEmbolden, Glyph};
use touchup::vello_encoding::{DrawTag, Encoding, Patch, PathTag, Transform};
use touchup::{Scene, VelloImporter, vello};

use crate::input::Input;
use crate::scenes::{FONT, accepted, check};

/// Reads the bytes as vello's calls, and as damage to their encoding.
pub fn import_vello(bytes: &[u8]) {
    let input = &mut Input(bytes);
    let mut scene = vello::Scene::new();
    let mut importer = VelloImporter::new();
    let damages = input.below(4);
    let mut damage_input = Input(input.0.split_off(..input.0.len().min(24)).unwrap_or_default());
    while !input.0.is_empty() {
        draw(input, &mut scene);
    }
    let mut encoding = scene.encoding().clone();
    accepted(importer.import_encoding(&encoding));
    for _ in 0..damages {
        damage(&mut damage_input, &mut encoding);
    }
    let fresh = accepted(Scene::from_vello_encoding(&encoding));
    let again = accepted(importer.import_encoding(&encoding));
    let [fresh_bytes, bytes_again] = [&fresh, &again].map(|scene| scene.as_ref().map(Scene::to_bytes));
    assert!(fresh_bytes == bytes_again, "an importer's history changed its result");
    again.inspect(check);
}

fn point(input: &mut Input) -> Point {
    Point::new(input.number(), input.number())
}

fn transform(input: &mut Input) -> Affine {
    let it = input.transform();
    let is_zeroed = [it.a, it.b, it.c, it.d, it.e, it.f] == [0.0; 6];
    if is_zeroed { Affine::IDENTITY } else { Affine::new([it.a, it.b, it.c, it.d, it.e, it.f]) }
}

fn maybe_transform(input: &mut Input) -> Option<Affine> {
    (input.below(3) == 1).then(|| transform(input))
}

fn color(input: &mut Input) -> Color {
    Color::new([0; 4].map(|_| input.fraction()))
}

fn one_of<T: Copy>(input: &mut Input, values: &[T]) -> T {
    values[input.below(values.len() as u32) as usize]
}

fn path(input: &mut Input) -> BezPath {
    let mut path = BezPath::new();
    path.move_to(point(input));
    for _ in 0..input.below(5) {
        match input.below(6) {
            0 => path.move_to(point(input)),
            1 => path.quad_to(point(input), point(input)),
            2 => path.curve_to(point(input), point(input), point(input)),
            3 => path.close_path(),
            _ => path.line_to(point(input)),
        }
    }
    path
}

fn join(input: &mut Input) -> Join {
    one_of(input, &[Join::Bevel, Join::Miter, Join::Round])
}

/// It has no dashes, which vello cuts itself, and may never finish.
fn style(input: &mut Input) -> Style {
    let caps = [Cap::Butt, Cap::Round, Cap::Square];
    match input.below(4) {
        0 => Fill::EvenOdd.into(),
        1 => Stroke {
            start_cap: one_of(input, &caps),
            end_cap: one_of(input, &caps),
            join: join(input),
            miter_limit: input.length(),
            ..Stroke::new(input.length())
        }
        .into(),
        _ => Fill::NonZero.into(),
    }
}

fn brush(input: &mut Input) -> Brush {
    let extends = [Extend::Pad, Extend::Repeat, Extend::Reflect];
    let gradient = match input.below(8) {
        0 => Gradient::new_linear(point(input), point(input)),
        1 => Gradient::new_two_point_radial(
            point(input),
            input.number() as f32,
            point(input),
            input.number() as f32,
        ),
        2 => Gradient::new_sweep(point(input), input.number() as f32, input.number() as f32),
        3 => {
            let [width, height] = [input.below(4), input.below(4)];
            let data = Blob::from((0..4 * width * height).map(|_| input.byte()).collect::<Vec<_>>());
            let alpha_type =
                one_of(input, &[peniko::ImageAlphaType::Alpha, peniko::ImageAlphaType::AlphaPremultiplied]);
            let image =
                peniko::ImageData { data, format: peniko::ImageFormat::Bgra8, alpha_type, width, height };
            let quality = one_of(input, &[peniko::ImageQuality::Low, peniko::ImageQuality::High]);
            return peniko::ImageBrush::new(image)
                .with_extend(one_of(input, &extends))
                .with_quality(quality)
                .into();
        }
        _ => return color(input).into(),
    };
    let stops = input.list(4, |input| (input.fraction(), color(input)));
    gradient.with_extend(one_of(input, &extends)).with_stops(&stops[..]).into()
}

fn draw(input: &mut Input, scene: &mut vello::Scene) {
    match input.below(12) {
        0 => scene.push_clip_layer(&style(input), transform(input), &path(input)),
        1 => {
            let mix = one_of(input, &[Mix::Normal, Mix::Multiply, Mix::ColorBurn, Mix::Hue]);
            let compose = one_of(input, &[Compose::SrcOver, Compose::Copy, Compose::DestIn, Compose::Xor]);
            let blend = peniko::BlendMode::new(mix, compose);
            scene.push_layer(&style(input), blend, input.fraction(), transform(input), &path(input));
        }
        2 => scene.push_luminance_mask_layer(&style(input), input.fraction(), transform(input), &path(input)),
        3..6 => scene.pop_layer(),
        6 => {
            let rect = Rect::from_points(point(input), point(input));
            let [radius, sigma] = [input.length(), input.length()];
            scene.draw_blurred_rounded_rect_in(
                &path(input),
                transform(input),
                rect,
                color(input),
                radius,
                sigma,
                input.below(2) == 1,
            );
        }
        7 => glyphs(input, scene),
        _ => match style(input) {
            Style::Fill(rule) => {
                scene.fill(rule, transform(input), &brush(input), maybe_transform(input), &path(input))
            }
            Style::Stroke(stroke) => {
                scene.stroke(&stroke, transform(input), &brush(input), maybe_transform(input), &path(input))
            }
        },
    }
}

fn glyphs(input: &mut Input, scene: &mut vello::Scene) {
    static DATA: LazyLock<FontData> = LazyLock::new(|| {
        FontData::new(std::fs::read(FONT).expect("run `make target/fonts/DejaVuSans.ttf` first").into(), 0)
    });
    let glyphs = input.list(3, |input| Glyph {
        id: input.byte().into(),
        x: input.number() as f32,
        y: input.number() as f32,
    });
    let growth = if input.below(4) == 1 {
        Diagonal2::new(input.length(), input.length())
    } else {
        Diagonal2::new(0.0, 0.0)
    };
    scene
        .draw_glyphs(&DATA)
        .font_size(input.number().abs() as f32)
        .hint(input.below(2) == 1)
        .font_embolden(FontEmbolden::new(growth).with_join(join(input)))
        .normalized_coords(&input.list(2, |input| i16::from(input.byte()) << 7))
        .transform(transform(input))
        .glyph_transform(maybe_transform(input))
        .brush_transform(maybe_transform(input))
        .brush(&brush(input))
        .draw(&style(input), glyphs.into_iter());
}

/// Cuts a stream short, or removes, repeats or changes one element.
fn damage_stream<T: Clone>(input: &mut Input, stream: &mut Vec<T>, change: impl FnOnce(&mut Input, &mut T)) {
    if stream.is_empty() {
        return;
    }
    let index = usize::from(input.byte()) % stream.len();
    match input.below(8) {
        0 => stream.truncate(index),
        1 => drop(stream.remove(index)),
        2 => stream.insert(index, stream[index].clone()),
        3 => stream[index.saturating_sub(1)..=index].reverse(),
        _ => change(input, &mut stream[index]),
    }
}

fn damage(input: &mut Input, encoding: &mut Encoding) {
    let word = |input: &mut Input, word: &mut u32| match input.below(2) {
        0 => *word ^= 1 << input.below(32),
        _ => *word = (input.number() as f32).to_bits(),
    };
    let index =
        |input: &mut Input| [usize::from(input.byte() % 16), usize::MAX][usize::from(input.below(16) == 1)];
    let resources = &mut encoding.resources;
    match input.below(11) {
        0 => damage_stream(input, &mut encoding.path_tags, |input, tag| {
            *tag = PathTag(tag.0 ^ 1 << input.below(8))
        }),
        1 => damage_stream(input, &mut encoding.path_data, word),
        2 => damage_stream(input, &mut encoding.draw_tags, |input, tag| {
            *tag = one_of(
                input,
                &[
                    DrawTag::NOP,
                    DrawTag::COLOR,
                    DrawTag::SWEEP_GRADIENT,
                    DrawTag::BLUR_RECT,
                    DrawTag::END_CLIP,
                ],
            );
        }),
        3 => damage_stream(input, &mut encoding.draw_data, word),
        4 => damage_stream(input, &mut encoding.transforms, |input, it| {
            *it = Transform::from_kurbo(&transform(input))
        }),
        5 => damage_stream(input, &mut encoding.styles, |input, style| {
            word(input, &mut style.flags_and_miter_limit)
        }),
        6 => damage_stream(input, &mut resources.color_stops, |input, stop| {
            stop.offset = input.number() as f32
        }),
        7 => damage_stream(input, &mut resources.glyphs, |input, glyph| word(input, &mut glyph.id)),
        8 => damage_stream(input, &mut resources.glyph_runs, |input, run| match input.below(4) {
            0 => run.glyphs = index(input)..index(input),
            1 => run.normalized_coords = index(input)..index(input),
            2 => run.font.index = input.below(2),
            _ => run.stream_offsets.draw_tags = index(input),
        }),
        9 => damage_stream(input, &mut resources.patches, |input, patch| match patch {
            Patch::Ramp { stops, .. } => *stops = index(input)..index(input),
            Patch::GlyphRun { index: run } => *run = index(input),
            Patch::Image { image, .. } => word(input, &mut image.width),
        }),
        // Without its end, a path becomes a part of the next.
        _ => {
            let ends = encoding.path_tags.iter().enumerate().filter(|(_, tag)| **tag == PathTag::PATH);
            if let (Some((end, _)), Some(&DrawTag::COLOR)) =
                (ends.into_iter().next(), encoding.draw_tags.first())
            {
                encoding.path_tags.remove(end);
                encoding.draw_tags.remove(0);
                encoding.draw_data.pop();
                encoding.n_paths = encoding.n_paths.saturating_sub(1);
            }
        }
    }
}
