//! A partial repaint equals a full one, byte for byte, whatever the edits.

use touchup::*;

use crate::support::model::Model;
use crate::support::random::Random;
use crate::support::rich::Bitmap;
use crate::support::spaces::FORMATS;
use crate::support::*;

/// Sizes that are no multiple of a tile. The second spans two bins each way.
const SIZES: [(u32, u32); 2] = [(101, 75), (277, 263)];

const SENTINEL: [u8; 4] = [1, 2, 3, 4];

fn fresh_picture(model: &Model, renderer: &Renderer) -> Picture {
    let mut canvas = model.fresh(renderer);
    assert!(render(&mut canvas).is_full());
    Picture::of(canvas.target())
}

fn assert_apart(damage: &[Rect]) {
    for (index, rect) in damage.iter().enumerate() {
        assert!(
            !rect.is_empty() && damage[..index].iter().all(|other| other.intersect(*rect).is_empty()),
            "{damage:?}"
        );
    }
}

/// Edits a canvas of solid colours at random, and checks every frame.
pub fn check_random_edits(renderer: &Renderer, seed: u64, frames: u64) {
    check(renderer, seed, frames, false);
}

/// The same, with every kind of paint, layer and filter, and with paragraphs, colour glyphs and SVG.
pub fn check_rich_edits(renderer: &Renderer, seed: u64, frames: u64) {
    check(renderer, seed, frames, true);
}

fn check(renderer: &Renderer, seed: u64, frames: u64, is_rich: bool) {
    let mut painted_partly = 0;
    for (round, (width, height)) in (0..).zip(SIZES) {
        painted_partly +=
            check_round(renderer, CanvasOptions::new(width, height), 2 * seed + round, frames / 2, is_rich);
    }
    assert!(
        painted_partly > frames / if is_rich { 10 } else { 5 },
        "only {painted_partly} of {frames} frames tested a partial repaint"
    );
}

/// Returns how many frames tested a partial repaint.
fn check_round(renderer: &Renderer, options: CanvasOptions, seed: u64, frames: u64, is_rich: bool) -> u64 {
    let span = f64::from(options.height);
    let (mut random, mut model) = (Random::new(seed, span), Model::with_options(renderer, options, span));
    if is_rich {
        model.enrich(&mut random);
    }
    (0..6).for_each(|_| model.add(&mut random));
    let (mut before, mut painted_partly) = (None::<Picture>, 0);
    for index in 0..frames {
        (0..random.pick(&[1, 1, 2, 5])).for_each(|_| model.edit(&mut random));
        let what = format!("{:?} seed {seed} frame {index}", renderer.backend());
        let frame = render(&mut model.canvas);
        let after = Picture::of(model.canvas.target());
        after.assert_is(&fresh_picture(&model, renderer), &format!("{what} against a fresh render"));
        if renderer.backend() == Backend::Gpu {
            after.assert_is(
                &fresh_picture(&model, self::renderer(Backend::Cpu)),
                &format!("{what} against the CPU"),
            );
        }
        assert_apart(frame.damage());
        if let Some(before) = before.filter(|_| !frame.is_full()) {
            let words = options.format.pixel_bytes() as i32 / 4;
            let in_words = |rect: &Rect| Rect::new(words * rect.x0, rect.y0, words * rect.x1, rect.y1);
            let damage: Vec<_> = frame.damage().iter().map(in_words).collect();
            after.assert_is(&before.patched(&after, &damage), &format!("{what} outside the damage"));
            painted_partly += u64::from(after != before);
        }
        before = Some(after);
    }
    painted_partly
}

#[test]
fn with_every_feature_in_every_format_and_colour_space() {
    for (backend, frames) in BACKENDS.into_iter().zip([300, 60]) {
        let (mut random, frames) = (Random::new(9, 0.0), setting("FRAMES", frames));
        let mut painted_partly = 0;
        for round in 0..frames.div_ceil(10) {
            let mut options = CanvasOptions::new(SIZES[0].0, SIZES[0].1);
            (options.format, options.color_space) =
                (FORMATS[round as usize % FORMATS.len()], random.color_space());
            options.blend_space = random.pick(&[BlendSpace::Srgb, BlendSpace::Linear]);
            options.alpha = random.pick(&[AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::Opaque]);
            let seed = 100_000 * (round + 1) + frames;
            painted_partly += check_round(renderer(backend), options, seed, 10, true);
        }
        assert!(painted_partly > frames / 10, "only {painted_partly} frames tested a partial repaint");
    }
}

#[test]
fn on_the_cpu() {
    check_random_edits(renderer(Backend::Cpu), 1, setting("FRAMES", 1000));
}

#[test]
fn on_the_gpu() {
    check_random_edits(renderer(Backend::Gpu), 2, setting("FRAMES", 200));
}

#[test]
fn with_every_feature_on_the_cpu() {
    check_rich_edits(renderer(Backend::Cpu), 6, setting("FRAMES", 600));
}

#[test]
fn with_every_feature_on_the_gpu() {
    check_rich_edits(renderer(Backend::Gpu), 7, setting("FRAMES", 120));
}

#[test]
fn with_every_feature_on_other_routes_under_a_budget() {
    let mut options = RendererOptions::new(Backend::Gpu);
    options.memory_budget = 32 << 20;
    let renderer = Renderer::new(&options).unwrap();
    for route in Route::ALL {
        let is_unusual = matches!(route, Route::Ppt8 | Route::ClipSingleGroup | Route::Adaptive);
        renderer.set_route(route, if is_unusual { RouteMode::On } else { RouteMode::Off });
    }
    check_rich_edits(&renderer, 8, setting("FRAMES", 30));
    assert!(renderer.metrics().physical_peak_bytes <= options.memory_budget);
}

#[test]
fn on_the_gpu_from_minimal_buffers() {
    let mut options = RendererOptions::new(Backend::Gpu);
    options.initial_buffer_bytes = 1;
    check_random_edits(&Renderer::new(&options).unwrap(), 3, setting("FRAMES", 40));
}

/// Each buffer has a twin full of a sentinel, which shows the pixels that a frame writes though they have not changed.
#[test]
fn rotating_buffers_are_written_exactly_inside_their_damage() {
    let (width, height) = SIZES[0];
    for (backend, frames) in BACKENDS.into_iter().zip([400, 80]) {
        let renderer = renderer(backend);
        let mut random = Random::new(4, height.into());
        let mut model = Model::new(renderer, width, height, height.into());
        let mut buffers = Vec::new();
        for index in 0..setting("FRAMES", frames) {
            model.edit(&mut random);
            let (width, height) = model.canvas.size();
            if buffers
                .first()
                .is_none_or(|(_, kept): &([Target; 2], Picture)| (kept.width, kept.height) != (width, height))
            {
                let mut options = TargetOptions::new(width, height);
                options.kind = TargetKind::HostMemory;
                let buffer = |_| {
                    (
                        [(); 2].map(|()| renderer.target(&options).unwrap()),
                        Picture::filled(width, height, SENTINEL),
                    )
                };
                buffers = (0..3).map(buffer).collect();
            }
            // The third is skipped for many frames at a time.
            let ([target, twin], kept) = &mut buffers[if random.one_in(12) { 2 } else { index as usize % 2 }];
            let sentinels = Picture::filled(width, height, SENTINEL);
            if random.one_in(8) {
                let spoiled = random.rects(width, height);
                *kept = kept.patched(&sentinels, &spoiled);
                target.invalidate(Some(&spoiled));
                twin.invalidate(Some(&spoiled));
            }
            let (mut written, mut frame) = (sentinels.clone(), Frame::default());
            for (target, picture) in [(target, &mut *kept), (twin, &mut written)] {
                let mut options = RenderOptions::default();
                options.pixels = Some(picture.pixels());
                model.canvas.render(Some(target), options, &mut frame).unwrap();
            }
            let (what, fresh) =
                (format!("{backend:?} buffer frame {index}"), fresh_picture(&model, renderer));
            written.assert_is(&sentinels.patched(&written, frame.damage()), &format!("{what} as written"));
            kept.assert_is(&fresh, &what);
        }
    }
}

#[test]
fn whole_pixel_moves_leave_pixels_unchanged() {
    let (width, height) = SIZES[0];
    for (backend, frames) in BACKENDS.into_iter().zip([300, 60]) {
        let mut random = Random::new(5, height.into());
        let images: Vec<_> = random.bitmaps().iter().map(Bitmap::image).collect();
        // A backdrop takes the target's edges to carry on outwards, and those do not move.
        random.has_backdrops = false;
        for index in 0..setting("FRAMES", frames) {
            random.images = if index % 2 == 0 { Vec::new() } else { images.clone() };
            let mut canvas = renderer(backend).canvas(&CanvasOptions::new(width, height)).unwrap();
            let place = random.transform();
            let group = canvas.add_group(place, None).unwrap();
            canvas.set_opacity(group, random.pick(&[1.0, 0.7])).unwrap();
            canvas.set_clip(group, random.one_in(4).then(|| random.clip())).unwrap();
            for _ in 0..2 {
                canvas.add(&random.scene(), random.transform(), Some(group)).unwrap();
            }
            render(&mut canvas);
            let before = Picture::of(canvas.target());

            // The view takes the content a long way off, or none, and the group brings it nearly back.
            let (x, y, far) =
                (random.rng.i32(-40..40), random.rng.i32(-40..40), random.pick(&[0.0, 7.0, 1e6]));
            let (total, by_view) = (kurbo::Vec2::new(x.into(), y.into()), random.rng.bool());
            let view = if by_view { total + kurbo::Vec2::splat(far) } else { kurbo::Vec2::splat(far) };
            canvas.set_view(Affine::translate(view)).unwrap();
            canvas.set_transform(group, place.then_translate(total - view)).unwrap();
            render(&mut canvas);
            let after = Picture::of(canvas.target());
            let both = Rect::new(x, y, x + width as i32, y + height as i32);
            let moved = after.positions().flat_map(|(to_x, to_y)| match both.contains_pixel(to_x, to_y) {
                true => before.at(to_x - x, to_y - y),
                false => after.at(to_x, to_y),
            });
            after.assert_is(
                &Picture { bytes: moved.collect(), ..after },
                &format!("{backend:?} move {index}"),
            );
        }
    }
}
