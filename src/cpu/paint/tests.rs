//! Every loop against the general one, and every instruction set against the plainest. `tests/engine` compares the
//! results with the GPU's and with formulas.

use fastrand::Rng;
use fearless_simd::dispatch;

use super::*;
use crate::base::exact::Exact;
use crate::base::pixels::{AlphaMode, PixelFormat};
use crate::cpu::instruction_sets;
use crate::image::{Image, ImageBuffer, ImageData, Level};

const AREA: Rect = Rect::new(-40, -9, 40, 14);

fn within(random: &mut Rng, reach: f32) -> f32 {
    (2.0 * random.f32() - 1.0) * reach
}

fn color(random: &mut Rng) -> Wide {
    let alpha = if random.bool() { wide::ONE } else { random.u16(..) };
    [random.u16(..=alpha), random.u16(..=alpha), random.u16(..=alpha), alpha]
}

/// A random shading. Half of them are axis-aligned.
fn shading(random: &mut Rng, kind: u16, scale: f32) -> Shading {
    let mut linear = [(); 4].map(|()| within(random, scale));
    match random.u32(..6) {
        0 => linear[random.usize(..4)] = 0.0,
        1..4 => (linear[1], linear[2]) = (0.0, 0.0),
        _ => {}
    }
    let translation = [(); 2].map(|()| within(random, 8.0 * scale));
    Shading { kind, tint: [wide::ONE; 4], linear, translation, ..Shading::default() }
}

fn shader<'a>(shading: &'a Shading, stops: &'a [PackedStop], shadows: &'a Shadows) -> Shader<'a> {
    let view = View::default();
    let texels = TexelBuffer::split(&mut [], View::default()).0;
    Shader {
        shading,
        next: None,
        extra: None,
        is_float: false,
        stops,
        origin: Some([0, 0]),
        bounds: AREA,
        view,
        texels,
        shadows,
    }
}

/// The pixels of [`AREA`]. Every other row is filled from one strip in, and its start is filled afterwards.
fn pixels_from(lend: impl FnOnce(Brush)) -> Vec<Wide> {
    let mut all = Vec::new();
    let mut paint = |fill: &mut Fill| {
        for y in AREA.y0..AREA.y1 {
            let mut row = vec![wide::CLEAR; AREA.width() as usize + STRIP];
            let late = STRIP * (y & 1) as usize;
            fill([AREA.x0 + late as i32, y], &mut row[late..][..AREA.width() as usize]);
            fill([AREA.x0, y], &mut row[..RUN]);
            all.extend(&row[..AREA.width() as usize]);
        }
    };
    lend(Brush { area: AREA, is_dense: true, paint: &mut paint });
    all
}

/// What the chosen loop gives, which must be the same with every instruction set.
fn painted(shader: &Shader) -> Vec<Wide> {
    let with = |level| {
        pixels_from(|brush| dispatch!(level, simd => shader.paint(simd, &mut Scratch::default(), brush)))
    };
    let mut all: Vec<_> = instruction_sets().into_iter().map(with).collect();
    assert!(all.iter().all(|pixels| *pixels == all[0]), "{:?}", shader.shading);
    all.swap_remove(0)
}

fn image(random: &mut Rng) -> Image {
    let (width, height) = (random.u32(1..50), random.u32(1..20));
    let alpha = [AlphaMode::Premultiplied, AlphaMode::Opaque, AlphaMode::Straight][random.usize(..3)];
    let bytes: Vec<u8> = (0..4 * width * height).map(|_| random.u8(..)).collect();
    let image = match random.bool() {
        true => Image::new(width, height, ImageData::new(&bytes, alpha)),
        false => Image::from_buffer(
            width,
            height,
            ImageBuffer { format: PixelFormat::Bgra8, ..ImageBuffer::new(std::sync::Arc::new(bytes), alpha) },
        ),
    };
    let image = image.unwrap();
    if random.u32(..3) == 0 {
        image.set_opaque_region(&[Rect::new(2, 1, 30, 12)]).unwrap();
    }
    image
}

#[test]
fn each_image_loop_gives_what_the_general_one_does() {
    let random = &mut Rng::with_seed(1);
    let mut counts = [0; 4];
    let shadows = Shadows::default();
    let simd = fearless_simd::Level::baseline();
    for round in 0..2500 {
        let images = [image(random).texels(Level::WHOLE).unwrap()];
        let mut shading = shading(random, kind::IMAGE, 2.1);
        shading.options = [0, 0, random.u16(..16)][random.usize(..3)]
            | [0, 0, option::NEAREST, option::BICUBIC, option::BICUBIC | option::MITCHELL][random.usize(..5)];
        shading.numbers = [(); 5].map(|()| if random.u32(..3) == 0 { 1.0 + random.f32() } else { 1.0 });
        if random.u32(..4) == 0 {
            (shading.linear, shading.translation) =
                ([1.0, 0.0, 0.0, 1.0], shading.translation.map(|at| at.floor() + 0.5));
        }
        let plain = shader(&shading, &[], &shadows);
        let view =
            View { rect: images[0].size, texel_words: crate::cpu::texels::IN_PLACE, ..View::default() };
        let shader = Shader { view, texels: plain.texels.with(&images), ..plain };
        let picture = shader.picture().unwrap();
        let expected = pixels_from(|brush| match picture.is_nearest() {
            true => dispatch!(simd, simd => shader.lend(simd, brush, Nearest(picture))),
            false => dispatch!(simd, simd => shader.lend(simd, brush, Filtered(picture))),
        });
        assert!(painted(&shader) == expected, "round {round}: {shading:?}");

        let opaque = shader.opaque_part(AREA);
        let is_right =
            |([x, y], pixel): ([i32; 2], &Wide)| pixel[3] == wide::ONE || !opaque.contains_pixel(x, y);
        assert!(AREA.positions().zip(&expected).all(is_right), "round {round}: {shading:?}");
        let is_upright =
            dispatch!(simd, simd => Upright::new(simd, picture, AREA, &mut Scratch::default()).is_some());
        let taken = [
            Unscaled::new(picture).is_some(),
            is_upright,
            !is_upright && Bilinear::new(picture).is_some(),
            !opaque.is_empty(),
        ];
        for (count, is_taken) in counts.iter_mut().zip(taken) {
            *count += u32::from(is_taken);
        }
    }
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_shadows_table_gives_what_its_formula_does() {
    let random = &mut Rng::with_seed(5);
    let shadows = Shadows::default();
    let mut tabled = 0;
    for round in 0..200 {
        let mut shading = shading(random, kind::BOX_SHADOW, 2.0);
        shading.numbers =
            [6.0 + 50.0 * random.f32(), 6.0 + 20.0 * random.f32(), 6.0 * random.f32(), 0.0, 0.0];
        let shader = shader(&shading, &[], &shadows);
        let expected = pixels_from(
            |brush| dispatch!(instruction_sets()[0], simd => shader.lend(simd, brush, BoxShadow(&shading))),
        );
        assert!(painted(&shader) == expected, "round {round}: {shading:?}");
        for level in instruction_sets() {
            assert!(
                pixels_from(|brush| dispatch!(level, simd => shader.lend(simd, brush, BoxShadow(&shading))))
                    == expected
            );
        }
        tabled += u32::from(Tabled::new(&shading, AREA, &shadows).is_some());
    }
    assert!(tabled > 50, "{tabled}");
}

/// The colour at an offset of a padded gradient, as `shaders/paint.wgsl` finds it.
fn ramp(stops: &[PackedStop], offset: f32) -> Wide {
    let passed = stops.iter().filter(|stop| stop.offset <= offset).count();
    let (before, after) = (stops[passed.max(1) - 1], stops[passed.min(stops.len() - 1)]);
    let part = ((Exact(offset) - before.offset) * before.steepness).steps(65_536.0);
    wide::premultiplied(mixed(before, after, part))
}

fn mixed(before: PackedStop, after: PackedStop, part: u32) -> Wide {
    let sum = |at: usize| u32::from(before.color[at]) * (65_536 - part) + u32::from(after.color[at]) * part;
    std::array::from_fn(|at| ((sum(at) + 32_768) >> 16) as u16)
}

#[test]
fn computed_paints_are_the_same_with_every_instruction_set() {
    let random = &mut Rng::with_seed(2);
    let shadows = Shadows::default();
    let mut opaque = 0;
    for round in 0..600 {
        let kind = [kind::LINEAR, kind::TWO_STOPS, kind::RADIAL, kind::SWEEP, kind::TRIANGLE][round % 5];
        let mut shading = shading(random, kind, if kind == kind::TWO_STOPS { 4000.0 } else { 0.1 });
        let distance = random.f32() * f32::from(random.bool());
        let radius = random.f32();
        let growth = within(random, 1.0);
        let squares = distance * distance - growth * growth;
        shading.numbers = [distance, radius, growth, squares, squares.recip()];
        shading.options = option::STRAIGHT | (random.u16(..2) * random.u16(..4));
        let count = if kind == kind::TWO_STOPS { 2 } else { random.usize(1..8) };
        let mut offsets: Vec<_> = (0..count).map(|_| f32::from(random.u8(..9)) / 8.0).collect();
        offsets.sort_by(f32::total_cmp);
        let following = offsets.iter().skip(1).chain([&1.0]);
        let stop = |(&offset, next): (&f32, &f32)| PackedStop {
            offset,
            steepness: (next - offset).recip().min(1e12),
            color: color(random),
        };
        let stops: Vec<_> = offsets.iter().zip(following).map(stop).collect();
        let shader = shader(&shading, &stops, &shadows);
        let pixels = painted(&shader);
        let is_opaque = shader.opaque_part(AREA) == AREA;
        assert!(!is_opaque || pixels.iter().all(|pixel| pixel[3] == wide::ONE), "round {round}: {shading:?}");
        opaque += u32::from(is_opaque);
        if kind == kind::TWO_STOPS {
            let [a, _, c, _] = shading.linear;
            let [e, _] = shading.translation;
            let part = |[x, y]: [i32; 2]| {
                ((x as f32 * a) as i32 + (y as f32 * c) as i32 + e as i32).clamp(0, 65_536)
            };
            let expected = AREA.positions().map(|at| mixed(stops[0], stops[1], part(at) as u32));
            assert!(expected.eq(pixels), "round {round}: {shading:?}");
        } else if kind == kind::LINEAR && extend(&shading, 0) == Extend::Pad {
            let [a, _, c, _] = shading.linear;
            let [e, _] = shading.translation;
            let expected = AREA
                .positions()
                .map(|[x, y]| ramp(&stops, (Exact(x as f32) * a + Exact(y as f32) * c + e).0));
            assert!(expected.eq(pixels), "round {round}: {shading:?}");
        }
    }
    assert!(opaque > 30, "{opaque}");
}
