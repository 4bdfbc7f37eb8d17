//! Reading and reducing pixels with each instruction set, against their formulas.

use fearless_simd::dispatch;

use super::plane::{Layout, Plane};
use super::*;
use crate::base::wide::{self, Wide};
use crate::cpu::instruction_sets;

fn random_plane<'a>(
    random: &mut fastrand::Rng,
    bytes: &'a mut Vec<u8>,
    region: &'a mut [Rect; 1],
) -> Plane<'a> {
    let size = Rect::of_size(random.u32(1..12) << random.u32(..5), random.u32(1..4) << random.u32(..4));
    let format = [PixelFormat::Rgba8, PixelFormat::Bgra8][random.usize(..2)];
    let alpha = [AlphaMode::Premultiplied, AlphaMode::Straight, AlphaMode::Opaque][random.usize(..3)];
    let stride = 4 * size.width() as usize + random.usize(..6);
    *bytes = (0..stride * size.height() as usize).map(|_| random.u8(..)).collect();
    *region = [Rect::new(random.i32(0..9), random.i32(0..3), random.i32(0..40), random.i32(0..9))];
    Plane {
        bytes,
        stride,
        size,
        layout: Layout::Host(format, alpha),
        opaque_region: region,
        corner: [0, 0],
        is_opaque: false,
    }
}

fn pixel_of(plane: &Plane, x: i32, y: i32) -> Wide {
    let Layout::Host(format, alpha) = plane.layout else { unreachable!() };
    let [first, green, third, fourth] = plane.bytes[y as usize * plane.stride..].as_chunks().0[x as usize];
    let (red, blue) = if format == PixelFormat::Bgra8 { (third, first) } else { (first, third) };
    let given = [red, green, blue, if alpha == AlphaMode::Opaque { 255 } else { fourth }].map(wide::widened);
    let mut pixel = if alpha == AlphaMode::Straight { wide::premultiplied(given) } else { given };
    if plane.opaque_region[0].contains_pixel(x, y) {
        pixel[3] = wide::ONE;
    }
    pixel
}

#[test]
fn rows_of_any_length_and_layout_are_read_alike() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..400 {
        let mut bytes = Default::default();
        let mut region = Default::default();
        let plane = random_plane(&mut random, &mut bytes, &mut region);
        let x = random.i32(-30..plane.size.x1 + 9);
        let y = random.i32(-1..=plane.size.y1);
        let length = random.usize(1..70);
        let padded =
            (x..).take(length).map(|x| (x.clamp(0, plane.size.x1 - 1), y.clamp(0, plane.size.y1 - 1)));
        let expected: Vec<_> = padded.map(|(x, y)| pixel_of(&plane, x, y)).collect();
        for level in instruction_sets() {
            let mut pixels = vec![wide::CLEAR; length];
            let mut narrow = vec![[0; 4]; length];
            plane.read_padded(
                [x, y],
                &mut pixels,
                |at, inside| dispatch!(level, simd => plane.read_wide(simd, at, inside)),
            );
            assert_eq!(pixels, expected, "round {round} with {level:?}");
            plane.read_padded([x, y], &mut narrow, |at, inside| {
                dispatch!(level, simd => plane.read_bytes(simd, at, PixelFormat::Rgba8, inside));
            });
            let is_same = narrow.iter().map(|pixel| pixel.map(wide::widened)).eq(expected.iter().copied());
            assert!(is_same || !plane.layout.fits_bytes(), "round {round} with {level:?}");
        }
    }
}

#[test]
fn a_reduced_pixel_is_the_mean_of_its_area() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..200 {
        let mut bytes = Default::default();
        let mut region = Default::default();
        let plane = random_plane(&mut random, &mut bytes, &mut region);
        let whole = plane.size;
        let halvings = [random.u32(..4), random.u32(..3)];
        let size = Rect::of_size(
            whole.width().div_ceil(1 << halvings[0]),
            whole.height().div_ceil(1 << halvings[1]),
        );
        let shared = |index: i32, at: i32, reduced: i32, source: i32| {
            (((index + 1) * source).min((at + 1) * reduced) - (index * source).max(at * reduced)).max(0)
                as u64
        };
        let mean = |[x, y]: [i32; 2]| -> Wide {
            let weighted = whole
                .positions()
                .map(|[u, v]| (shared(x, u, size.x1, whole.x1) * shared(y, v, size.y1, whole.y1), u, v));
            let mut sums = [whole.area() / 2; 4];
            for (weight, u, v) in weighted.filter(|it| it.0 > 0) {
                for (sum, channel) in sums.iter_mut().zip(pixel_of(&plane, u, v)) {
                    *sum += weight * u64::from(channel);
                }
            }
            sums.map(|sum| (sum / whole.area()) as u16)
        };
        let rect = Rect { x0: random.i32(0..size.x1), ..size };
        let expected: Vec<_> =
            size.positions().map(|at| if at[0] < rect.x0 { wide::CLEAR } else { mean(at) }).collect();
        for level in instruction_sets() {
            let mut reduced = Texels::new(size, true, "it").unwrap();
            reduce::refresh_with(level, &mut reduced, &plane, rect);
            assert_eq!(reduced.wide_pixels_mut(), expected, "round {round} with {level:?}");
        }
    }
}
