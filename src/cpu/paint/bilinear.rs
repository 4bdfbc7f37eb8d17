//! Samples an 8-bit image bilinearly, under any transform.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::image::{Picture, has_two_taps};
use super::{ColorSource, RUN, positions, spread, store_run};
use crate::base::pixels::PixelFormat;
use crate::base::wide::Wide;
use crate::cpu::blend::{Colors, byte_order};
use crate::cpu::sums::{between, rounded_bytes};
use crate::image::plane::{Decoder, Layout, Plane};

/// The texels of this many runs are fetched before any is weighed, because a vector load is slow straight after the
/// small stores that it reads.
const LOT: usize = 4;

/// Two texels side by side.
type Pair = [u8; 8];

/// The source for a padded picture that is at least two texels wide, and is not shrunk.
pub(super) struct Bilinear<'a> {
    picture: Picture<'a>,
    runs: [Fetched; LOT],
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Fetched {
    /// The byte offset of each pixel's pair of texels, in the upper row and in the lower one.
    offsets: [[i32; RUN]; 2],
    pairs: [[Pair; RUN]; 2],
    /// The weights of the right texels and of the lower ones, in 256ths.
    weights: [[i32; RUN]; 2],
}

impl<'a> Bilinear<'a> {
    #[inline(always)]
    pub fn new(picture: Picture<'a>) -> Option<Self> {
        let Plane { size, layout, stride, opaque_region, .. } = picture.plane;
        let radii = picture.shading.numbers;
        let fits = size.x1 >= 2 && stride.saturating_mul(size.y1 as usize) <= i32::MAX as usize;
        let is_plain = layout.fits_bytes() && opaque_region.is_empty();
        let has_four_taps = picture.is_padded_tent() && has_two_taps(radii[0]) && has_two_taps(radii[1]);
        (fits && is_plain && has_four_taps).then(|| Self { picture, runs: Default::default() })
    }
}

impl<S: Simd> ColorSource<S> for Bilinear<'_> {
    #[inline(always)]
    fn fill(&mut self, simd: S, [mut x, y]: [i32; 2], colors: &mut [Wide]) {
        let picture = self.picture;
        for lot in colors.as_chunks_mut::<RUN>().0.chunks_mut(LOT) {
            let runs = &mut self.runs[..lot.len()];
            for run in runs.iter_mut() {
                run.place(simd, &picture, [x, y]);
                x += RUN as i32;
            }
            for run in runs.iter_mut() {
                for (pair, &offset) in run.pairs.as_flattened_mut().iter_mut().zip(run.offsets.as_flattened())
                {
                    let offset = offset as u32 as usize;
                    pair.copy_from_slice(&picture.plane.bytes[offset..offset + size_of::<Pair>()]);
                }
            }
            for (run, output) in runs.iter().zip(lot) {
                let across = spread(run.weights[0].simd_into(simd));
                let down = spread(run.weights[1].simd_into(simd));
                let layout = picture.plane.layout;
                let first =
                    between(run.row(layout, 0, 0, across[0]), run.row(layout, 1, 0, across[0]), down[0]);
                let second =
                    between(run.row(layout, 0, 1, across[1]), run.row(layout, 1, 1, across[1]), down[1]);
                store_run([first, second], output);
            }
        }
    }
}

impl Fetched {
    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, picture: &Picture, pixel: [i32; 2]) {
        let Plane { size, stride, .. } = picture.plane;
        let [x, y] = positions(simd, picture.shading, pixel);
        let (x, y) = (x - 0.5, y - 0.5);
        // Beyond an edge, the pair at that edge serves, with all the weight on its outer texel.
        let left = x.floor().max(0).min(size.x1 - 2);
        let beyond = (x.floor() - left).max(-1).min(1);
        let across = (x.fraction().steps(256.0) + (beyond << 8)).max(0).min(256);
        self.weights = [across.into(), y.fraction().steps(256.0).into()];
        for (row, offsets) in self.offsets.iter_mut().enumerate() {
            *offsets =
                ((y.floor() + row as i32).max(0).min(size.y1 - 1) * stride as i32 + (left << 2)).into();
        }
    }

    /// Interpolates horizontally in the upper or the lower row, for one half of the run.
    #[inline(always)]
    fn row<S: Simd>(&self, layout: Layout, row: usize, half: usize, across: Colors<S>) -> Colors<S> {
        const LEFT_THEN_RIGHT: [u8; 64] = byte_order([0, 4, 1, 5, 2, 6, 3, 7], 8);
        let simd = across.simd;
        let mut pairs = u8x64::from_slice(simd, &self.pairs[row].as_flattened()[64 * half..][..64]);
        if layout != Layout::Narrow {
            pairs = Decoder::new(simd, layout, PixelFormat::Rgba8).premultiplied(pairs);
        }
        let pairs: Colors<S> =
            pairs.swizzle_dyn_within_blocks(u8x64::simd_from(simd, LEFT_THEN_RIGHT)).bitcast();
        let (left, right) = (pairs & 0xff, pairs >> 8);
        let sums = (left << 8) + (right - left) * across;
        rounded_bytes(sums, sums)
    }
}
