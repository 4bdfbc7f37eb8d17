//! Every loop against the general one, and every instruction set against the plainest. `tests/engine` compares the
//! results with the GPU's and with formulas.

use fearless_simd::dispatch;

use super::*;
use crate::cpu::instruction_sets;

const AREA: Rect = Rect::new(-20, -6, 28, 14);

/// A seeded generator.
struct Random(u64);

impl Random {
    fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(end)) >> 32) as u32
    }

    fn within(&mut self, reach: f32) -> f32 {
        (self.below(20_001) as f32 / 10_000.0 - 1.0) * reach
    }

    fn color(&mut self) -> Wide {
        let alpha = if self.below(2) == 0 { 65_535 } else { self.below(65_536) };
        [self.below(alpha + 1), self.below(alpha + 1), self.below(alpha + 1), alpha].map(|it| it as u16)
    }

    fn shading(&mut self, kind: u16, scale: f32) -> Shading {
        let mut linear = [(); 4].map(|()| self.within(scale));
        if self.below(3) == 0 {
            linear[self.below(4) as usize] = 0.0;
        }
        let translation = [(); 2].map(|()| self.within(8.0 * scale));
        Shading { kind, tint: [wide::ONE; 4], linear, translation, ..Shading::default() }
    }
}

/// Takes the pixels of [`AREA`], as a band would.
impl<S: Simd> Brush<S> for &mut Vec<u16> {
    #[inline(always)]
    fn paint(self, simd: S, mut source: impl Source<S>) {
        for y in AREA.y0..AREA.y1 {
            for x in (AREA.x0..AREA.x1).step_by(STRIP) {
                self.extend(source.strip(simd, [if source.is_level() { 0 } else { x }, y]).to_array());
            }
        }
    }
}

#[inline(always)]
fn paint_generally<S: Simd>(simd: S, picture: Picture, channels: &mut Vec<u16>) {
    if picture.is_nearest() {
        channels.paint(simd, Nearest(picture));
    } else {
        channels.paint(simd, Filtered(picture));
    }
}

#[test]
fn each_image_loop_gives_what_the_general_one_does() {
    let (mut random, mut counts) = (Random(1), [0; 3]);
    for round in 0..1500 {
        let (size, is_wide) =
            (Rect::of_size(1 + random.below(30), 1 + random.below(12)), random.below(4) == 0);
        let view = View { texel_words: 1 + u32::from(is_wide), ..View::dense(size, 0) };
        let alpha = if random.below(2) == 0 { 0xff00_0000 } else { 0 };
        let mut words: Vec<u32> = (0..size.area())
            .flat_map(|_| match (random.color(), is_wide) {
                (color, true) => bytemuck::cast::<_, [u32; 2]>(color).to_vec(),
                (color, false) => vec![u32::from_le_bytes(color.map(wide::narrowed)) | alpha],
            })
            .collect();
        let mut shading = random.shading(kind::IMAGE, 2.0);
        shading.options = [0, 0, random.below(16) as u16][random.below(3) as usize]
            | [0, 0, option::NEAREST, option::BICUBIC][random.below(4) as usize];
        shading.numbers = [if random.below(3) == 0 { 1.5 + random.within(0.5) } else { 1.0 }; 5];
        if random.below(2) == 0 {
            shading.linear = [1.0, 0.0, 0.0, 1.0];
        }
        let texels = Texels::split(&mut words, View::default()).0;
        let (shader, picture) = (
            Shader { shading: &shading, next: None, stops: &[], view, texels },
            Picture::new(&shading, view, texels).unwrap(),
        );
        let mut expected = Vec::new();
        dispatch!(instruction_sets()[0], simd => paint_generally(simd, picture, &mut expected));
        for level in instruction_sets() {
            let mut channels = Vec::new();
            dispatch!(level, simd => shader.paint(simd, &mut channels));
            assert!(channels == expected, "round {round} with {level:?}: {shading:?}");
        }
        let is_opaque = shader.is_opaque_image(AREA);
        assert!(
            !is_opaque || expected.iter().skip(3).step_by(4).all(|&alpha| alpha == wide::ONE),
            "round {round}"
        );
        let taken = [picture.is_unscaled(), !picture.is_nearest() && picture.is_plain_bilinear(), is_opaque];
        counts.iter_mut().zip(taken).for_each(|(count, is_taken)| *count += u32::from(is_taken));
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

/// The colour at an offset of a padded gradient, as `shaders/paint.wgsl` finds it.
fn ramp(stops: &[PackedStop], offset: f32) -> Wide {
    let passed = stops.iter().filter(|stop| stop.offset <= offset).count();
    let (before, after) = (stops[passed.max(1) - 1], stops[passed.min(stops.len() - 1)]);
    let part = ((crate::cpu::exact::Exact(offset) - before.offset) * before.steepness).steps(65_536.0);
    let mixed = |at: usize| u32::from(before.color[at]) * (65_536 - part) + u32::from(after.color[at]) * part;
    wide::premultiplied(std::array::from_fn(|at| ((mixed(at) + 32_768) >> 16) as u16))
}

#[test]
fn computed_paints_are_the_same_with_every_instruction_set() {
    let mut random = Random(2);
    for round in 0..600 {
        let kind = [kind::LINEAR, kind::RADIAL, kind::SWEEP, kind::BOX_SHADOW, kind::TRIANGLE][round % 5];
        let mut shading = random.shading(kind, if kind == kind::BOX_SHADOW { 0.6 } else { 0.1 });
        let [distance, radius, growth] = [(); 3].map(|()| random.within(1.0));
        let squares = distance * distance - growth * growth;
        shading.numbers = match kind {
            kind::BOX_SHADOW => [9.0 + distance, 7.0 + growth, 5.0 * radius.abs(), 0.0, 0.0],
            _ => [distance.abs(), radius.abs(), growth, squares, squares.recip()],
        };
        shading.options = option::STRAIGHT | (random.below(2) * random.below(4)) as u16;
        let mut offsets: Vec<_> = (0..=random.below(7)).map(|_| random.below(9) as f32 / 8.0).collect();
        offsets.sort_by(f32::total_cmp);
        let following = offsets.iter().skip(1).chain([&1.0]);
        let stops: Vec<_> = offsets
            .iter()
            .zip(following)
            .map(|(&offset, next)| PackedStop {
                offset,
                steepness: (next - offset).recip().min(1e12),
                color: random.color(),
            })
            .collect();
        let texels = Texels::split(&mut [], View::default()).0;
        let shader = Shader { shading: &shading, next: None, stops: &stops, view: View::default(), texels };
        let painted: Vec<_> = instruction_sets()
            .into_iter()
            .map(|level| {
                let mut channels = Vec::new();
                dispatch!(level, simd => shader.paint(simd, &mut channels));
                channels
            })
            .collect();
        assert!(painted.iter().all(|channels| *channels == painted[0]), "round {round}: {shading:?}");
        if kind == kind::LINEAR && extend(&shading, 0) == Extend::Pad {
            let exact = |value: i32| crate::cpu::exact::Exact(value as f32);
            let ([a, _, c, _], [e, _]) = (shading.linear, shading.translation);
            let expected =
                AREA.positions().flat_map(|[x, y]| ramp(&stops, (exact(x) * a + exact(y) * c + e).0));
            assert!(expected.eq(painted[0].iter().copied()), "round {round}: {shading:?}");
        }
    }
}
