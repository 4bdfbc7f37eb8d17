//! Turns an outline into sparse strips of coverage, with the arithmetic of `shaders/coverage.wgsl`.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::pieces::{LANES, Piece, PieceSink, Pieces, counting};
use crate::outline::{FRACTION_BITS, PIXEL, Pair};
use crate::prepare::{Record, flag};

/// Pixels in a strip: one vector of colours.
pub(super) const STRIP: usize = LANES;
const STRIP_BITS: u32 = FRACTION_BITS + STRIP.ilog2();

/// A winding number of one.
const FULL: u32 = 1 << 14;

/// Rows are summed in bands of about this many pixels, to stay in the cache.
const BAND_PIXELS: usize = 1 << 17;

/// Eight coverages, laid side by side `repeat` times. Positions are in the chunk's window.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strip {
    pub coverage: [u8; STRIP],
    pub x: u16,
    pub y: u16,
    pub repeat: u16,
}

/// Working memory, all zero between outlines.
#[derive(Default)]
pub(super) struct Rasterizer {
    pieces: Option<Box<Pieces>>,
    /// For each strip, the windings that the pieces in it give its pixels.
    windings: Vec<Windings>,
    /// For each strip, what the pieces that end in it add to all strips on its right.
    carries: Vec<i32>,
    /// A bit for each strip that has a piece.
    touched: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Windings([i32; STRIP]);

/// A band of rows of one record's box. Coordinates are relative to that box.
struct Band<'a> {
    top: i32,
    /// Strips, and words of `touched`, in a row.
    strips: usize,
    words: usize,
    windings: &'a mut [Windings],
    carries: &'a mut [i32],
    touched: &'a mut [u64],
}

impl Rasterizer {
    /// Writes a record's strips, by row and then from left to right, from `count` on. Returns their end.
    #[inline(always)]
    pub fn rasterize<S: Simd>(
        &mut self,
        simd: S,
        (record, points): (&Record, &[Pair]),
        output: &mut Vec<Strip>,
        mut count: usize,
    ) -> usize {
        let bounds = record.bounds();
        let mut mapping = record.mapping;
        mapping.translation[0] -= bounds.x0 * PIXEL;
        mapping.translation[1] -= bounds.y0 * PIXEL;
        let (strips, height) = ((bounds.width() as usize).div_ceil(STRIP), bounds.height() as i32);
        let (words, rows) = (strips.div_ceil(64), (BAND_PIXELS / (strips * STRIP)).min(height as usize));
        let Self { pieces, windings, carries, touched } = self;
        let pieces = pieces.get_or_insert_default();
        if windings.len() < rows * strips || touched.len() < rows * words {
            windings.resize(windings.len().max(rows * strips), Windings::default());
            carries.resize(windings.len(), 0);
            touched.resize(touched.len().max(rows * words), 0);
        }
        for top in (0..height).step_by(rows) {
            let (rows, outline) = ([top, height.min(top + rows as i32)], (points, &mapping));
            let mut band = Band { top, strips, words, windings, carries, touched };
            match record.has(flag::ALIASED) {
                true => pieces.cut::<S, true>(simd, outline, rows, &mut band),
                false => pieces.cut::<S, false>(simd, outline, rows, &mut band),
            }
            for y in rows[0]..rows[1] {
                if output.len() < count + strips + 1 {
                    output.resize(2 * (count + strips), Strip::default());
                }
                let corner = [bounds.x0, bounds.y0 + y].map(|at| at as u16);
                count += band.sweep_row(simd, y, record.has(flag::EVEN_ODD), corner, &mut output[count..]);
            }
        }
        count
    }
}

impl<S: Simd> PieceSink<S> for Band<'_> {
    /// Adds the area right of the piece.
    #[inline(always)]
    fn add(&mut self, simd: S, Piece { row, left, width, height }: Piece) {
        // Widths are shifted down to keep products in 32 bits.
        let shift = (width | 1 << 13).ilog2() - 13;
        // Height for each unit of width, rounded up so that the whole width gives exactly the height.
        let short_width = ((width >> shift) as u32).max(1);
        let (scale, sign) = ((height.unsigned_abs() << 18).div_ceil(short_width), height >> 31);
        let (row, last_strip) = ((row - self.top) as usize, self.strips as i32 - 1);
        let mut strip = (left >> STRIP_BITS).max(0).min(last_strip) as usize;
        let last = ((left + width - 1) >> STRIP_BITS).max(0).min(last_strip) as usize;
        let carry = &mut self.carries[row * self.strips + last];
        *carry = carry.wrapping_add(height << 2);
        loop {
            let from_left = (counting(simd) << FRACTION_BITS) + (((strip as i32) << STRIP_BITS) - left);
            let before = from_left.max(0).min(width);
            let inside = (from_left + PIXEL).max(0).min(width) - before;
            let weight = (from_left.min(0).max(-PIXEL) << 1) - inside + (2 * PIXEL + 1);
            let height_before = (before >> shift).bitcast::<u32x8<S>>() * scale;
            let height_inside = (inside >> shift).bitcast::<u32x8<S>>() * scale;
            let area = (height_before + (height_inside >> 13) * weight.bitcast::<u32x8<S>>()) >> 16;
            let Windings(windings) = &mut self.windings[row * self.strips + strip];
            *windings =
                (i32x8::simd_from(simd, *windings) + (area.bitcast::<i32x8<S>>() ^ sign) - sign).into();
            self.touched[row * self.words + strip / 64] |= 1 << (strip % 64);
            if strip == last {
                return;
            }
            strip += 1;
        }
    }
}

impl Band<'_> {
    /// Turns one row into strips, and zeroes it. Returns their number. Coverage right of the box is never painted.
    #[inline(always)]
    fn sweep_row<S: Simd>(
        &mut self,
        simd: S,
        row: i32,
        is_even_odd: bool,
        [x, y]: [u16; 2],
        output: &mut [Strip],
    ) -> usize {
        let (row, mut count) = ((row - self.top) as usize, 0);
        let windings = &mut self.windings[row * self.strips..][..self.strips];
        let carries = &mut self.carries[row * self.strips..][..self.strips];
        // Each is written, and kept only if it shows, which no branch could predict.
        let mut emit = |coverage: [u8; STRIP], first: usize, end: usize| {
            output[count] = Strip {
                coverage,
                x: x.wrapping_add((first * STRIP) as u16),
                y,
                repeat: (end - first) as u16,
            };
            count += usize::from((first < end) & (coverage != [0; STRIP]));
        };
        let (mut winding, mut next, mut between) = (0i32, 0, [0; STRIP]);
        for (word, touched) in self.touched[row * self.words..][..self.words].iter_mut().enumerate() {
            let mut bits = std::mem::take(touched);
            while bits != 0 {
                let strip = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                emit(between, next, strip);
                let own = i32x8::simd_from(simd, std::mem::take(&mut windings[strip]).0) + winding;
                winding = winding.wrapping_add(std::mem::take(&mut carries[strip]));
                let levels =
                    coverage(own, is_even_odd).narrow(coverage(i32x8::splat(simd, winding), is_even_odd));
                let (low, high) = levels.split();
                let both: [u8; 2 * STRIP] = low.narrow(high).into();
                let &[own, right] = both.as_chunks::<STRIP>().0 else { unreachable!("there are two") };
                (next, between) = (strip + 1, right);
                emit(own, strip, next);
            }
        }
        emit(between, next, self.strips);
        count
    }
}

/// Counts whole 256ths of a pixel, as FreeType does, so that eighths and quarters are exact.
#[inline(always)]
fn coverage<S: Simd>(windings: i32x8<S>, is_even_odd: bool) -> u32x8<S> {
    let mut area: u32x8<S> = windings.abs().bitcast();
    if is_even_odd {
        area &= 2 * FULL - 1;
        area = area.min(u32x8::splat(area.simd, 2 * FULL) - area);
    }
    (area >> (FULL / 256).ilog2()).min(255)
}
