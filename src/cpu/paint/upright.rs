//! Samples an image that is scaled but not rotated or skewed.
//!
//! The filter is then separable: every row of pixels has the same horizontal taps, and neighbouring rows of pixels read
//! the same rows of texels.
//!
//! 1. The horizontal taps are computed once, as a table of [`Columns`].
//! 2. Each row of texels is scaled horizontally when it is first needed. Four such rows are kept.
//! 3. A row of pixels is a weighted sum of up to four scaled rows.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::image::{Picture, Taps, has_two_taps};
use super::{ColorSource, RUN, positions, spread};
use crate::base::pixels::PixelFormat;
use crate::base::wide::Wide;
use crate::cpu::blend::{Colors, aligned, load, repeated, store};
use crate::cpu::raster::STRIP;
use crate::cpu::sums::rounded_bytes;
use crate::geometry::Rect;
use crate::image::plane::Pixel;
use crate::prepare::shading::Shading;

/// A smaller area is quicker without the tables.
const MIN_WIDTH: u32 = 24;
const MIN_HEIGHT: u32 = 3;

/// A *window* is this many adjacent texels, which hold two taps for each of two neighbouring pixels.
const WINDOW: usize = 4;

/// A thread's working memory.
#[derive(Default)]
pub(in crate::cpu) struct Scratch {
    /// One entry for each strip, or two where a pixel has more than two taps.
    columns: Vec<Columns>,
    /// The mapping, left edge and width that `columns` was made for. The next band most often has the same.
    made_for: Option<([u32; 3], i32, usize)>,
    /// The columns of texels that `columns` reads.
    read: Range<i32>,
    /// One row of texels: their bytes, or the high and then the low bytes of wide ones.
    texels: [Vec<Pixel>; 2],
    wide_texels: Vec<Wide>,
    /// Four horizontally scaled rows of texels. Row `y` is kept in place `y % 4`.
    scaled: Vec<Wide>,
}

/// Two neighbouring taps of each pixel of a strip.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Columns {
    /// For each channel, the bytes of its two taps in the window.
    picks: [u8; 64],
    /// A channel's two taps are the bytes of one 16-bit number. The first weight multiplies that whole number. The
    /// second multiplies its high byte, and is adjusted to cancel what the first did to that byte.
    weights: [[u16; 4 * STRIP]; 2],
    /// The first texel of each window, among those that are read.
    windows: [i32; STRIP / 2],
}

pub(super) struct Upright<'a> {
    picture: Picture<'a>,
    scratch: &'a mut Scratch,
    /// The first column of pixels in a scaled row. `width` is the row's length.
    left: i32,
    width: usize,

    /// Which row of texels each place in `Scratch::scaled` holds.
    rows: [Option<i32>; 4],
}

impl<'a> Upright<'a> {
    /// A source for a brush with this area. `None` if the area is too small, or the picture needs another source.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, picture: Picture<'a>, area: Rect, scratch: &'a mut Scratch) -> Option<Self> {
        let is_large = area.width() >= MIN_WIDTH && area.height() >= MIN_HEIGHT;
        if !(is_large
            && picture.is_upright()
            && picture.is_padded_tent()
            && picture.shading.linear[0].abs() <= 2.0)
        {
            return None;
        }
        let width = (area.width() as usize + STRIP).next_multiple_of(RUN);
        let Shading { linear, translation, numbers, .. } = *picture.shading;
        let name = ([linear[0], translation[0], numbers[0]].map(f32::to_bits), area.x0, width);
        if scratch.made_for.take() != Some(name) {
            scratch.make_columns(simd, picture.shading, area.x0, width)?;
        }
        scratch.made_for = Some(name);
        Some(Self { picture, scratch, left: area.x0, width, rows: [None; 4] })
    }

    /// Makes sure that a row of texels is scaled, and returns where it starts.
    #[inline(always)]
    fn scale_row<S: Simd>(&mut self, simd: S, row: i32) -> usize {
        let plane = self.picture.plane;
        let at = [self.scratch.read.start, row];
        let place = row as usize % 4;
        if self.rows[place].replace(row) == Some(row) {
            return place * self.width;
        }
        let Scratch { columns, texels: [high, low], wide_texels, scaled, .. } = &mut *self.scratch;
        let is_wide = !plane.layout.fits_bytes();
        if is_wide {
            wide_texels.resize(high.len(), Wide::default());
            plane.read_padded(
                at,
                wide_texels,
                #[inline(always)]
                |at, inside| plane.read_wide(simd, at, inside),
            );
            let bytes = high.as_flattened_mut().iter_mut().zip(low.as_flattened_mut());
            for ((high, low), channel) in bytes.zip(wide_texels.as_flattened()) {
                [*high, *low] = channel.to_be_bytes();
            }
        } else {
            plane.read_padded(
                at,
                high,
                #[inline(always)]
                |at, inside| _ = plane.read_bytes(simd, at, PixelFormat::Rgba8, inside),
            );
        }
        let strips = aligned(scaled, 4 * self.width)[place * self.width..][..self.width].as_chunks_mut().0;
        let pairs = columns.len() / strips.len();
        for (strip, columns) in strips.iter_mut().zip(columns.chunks_exact(pairs)) {
            let of_high = weigh(simd, columns, high);
            let of_low = if is_wide { weigh(simd, columns, low) } else { of_high };
            store(rounded_bytes(of_high, of_low), strip);
        }
        place * self.width
    }
}

impl<S: Simd> ColorSource<S> for Upright<'_> {
    #[inline(always)]
    fn fill(&mut self, simd: S, [x, y]: [i32; 2], colors: &mut [Wide]) {
        let shading = self.picture.shading;
        let taps = Taps::at(simd, shading, positions(simd, shading, [0, y])[1], 1);
        let mut rows = [(0, 0); 4];
        let mut count = 0;
        for (tap, weights) in taps.weights.iter().enumerate() {
            if weights[0] != 0 {
                let row = (taps.first[0] + tap as i32).clamp(0, self.picture.plane.size.y1 - 1);
                rows[count] = (self.scale_row(simd, row) + (x - self.left) as usize, weights[0] as u16);
                count += 1;
            }
        }
        let scaled = &*aligned(&mut self.scratch.scaled, 4 * self.width);
        let strips = colors.as_chunks_mut().0;
        match count {
            1 => strips.copy_from_slice(&scaled[rows[0].0..].as_chunks().0[..strips.len()]),
            2 => sum_rows(simd, scaled, [rows[0], rows[1]], strips),
            3 => sum_rows(simd, scaled, [rows[0], rows[1], rows[2]], strips),
            _ => sum_rows(simd, scaled, rows, strips),
        }
    }
}

/// Adds up rows, each with its start and its weight.
#[inline(always)]
fn sum_rows<S: Simd, const COUNT: usize>(
    simd: S,
    pixels: &[Wide],
    rows: [(usize, u16); COUNT],
    strips: &mut [[Wide; STRIP]],
) {
    let rows = rows.map(|(start, weight)| (&pixels[start..].as_chunks().0[..strips.len()], weight));
    for (index, strip) in strips.iter_mut().enumerate() {
        let (mut high, mut all) = (Colors::splat(simd, 0), Colors::splat(simd, 0));
        for (row, weight) in rows {
            let row = load(simd, &row[index]);
            high += (row >> 8) * weight;
            all += row * weight;
        }
        // The sum of whole channels wraps, but taking the high bytes' sum from it leaves the low bytes' sum, which
        // fits.
        store(rounded_bytes(high, all - (high << 8)), strip);
    }
}

impl Scratch {
    /// Makes the taps for `width` pixels from `left` on. `None` if two neighbours' taps do not fit one window.
    #[inline(always)]
    fn make_columns<S: Simd>(&mut self, simd: S, shading: &Shading, left: i32, width: usize) -> Option<()> {
        let pairs: &[usize] = if has_two_taps(shading.numbers[0]) { &[1] } else { &[0, 2] };
        self.columns.clear();
        for x in (left..).step_by(RUN).take(width / RUN) {
            let taps = Taps::at(simd, shading, positions(simd, shading, [x, 0])[0], 0);
            for half in 0..2 {
                for &tap in pairs {
                    self.columns.push(Columns::new(&taps, half, tap)?);
                }
            }
        }
        let windows = self.columns.iter().flat_map(|columns| columns.windows);
        self.read = windows.clone().min()?..windows.max()? + WINDOW as i32;
        for columns in &mut self.columns {
            columns.windows = columns.windows.map(|start| start - self.read.start);
        }
        for texels in &mut self.texels {
            texels.resize(self.read.len(), Pixel::default());
        }
        Some(())
    }
}

impl Columns {
    /// Taps `tap` and `tap + 1` for one half of a run. `None` if two neighbours' taps do not fit one window.
    #[inline(always)]
    fn new<S: Simd>(taps: &Taps<S>, half: usize, tap: usize) -> Option<Self> {
        let simd = taps.first.simd;
        let firsts = taps.first + tap as i32;
        let (even, odd) = firsts.deinterleave(firsts);
        let windows = even.min(odd);
        let offsets = firsts - windows.zip_low(windows);
        if offsets.simd_gt(WINDOW as i32 - 2).any_true() {
            return None;
        }
        let channels = repeated(simd, [0x0400, 0x0501, 0x0602, 0x0703]);
        let picks = spread(offsets * 0x0404)[half] + channels;
        let (first, second) = (spread(taps.weights[tap])[half], spread(taps.weights[tap + 1])[half]);
        let weights = [first.into(), (second - (first << 8)).into()];
        let windows = windows.to_array().as_chunks().0[half];
        Some(Self { picks: picks.bitcast::<u8x64<S>>().into(), weights, windows })
    }
}

/// The weighted sums of a strip's bytes.
#[inline(always)]
fn weigh<S: Simd>(simd: S, columns: &[Columns], texels: &[Pixel]) -> Colors<S> {
    let mut sums = Colors::splat(simd, 0);
    for Columns { picks, weights, windows } in columns {
        let mut found = [[Pixel::default(); WINDOW]; STRIP / 2];
        for (window, &start) in found.iter_mut().zip(windows) {
            let start = start as u32 as usize;
            window.copy_from_slice(&texels[start..start + WINDOW]);
        }
        let found = u8x64::from_slice(simd, found.as_flattened().as_flattened());
        let pairs: Colors<S> = found.swizzle_dyn_within_blocks(u8x64::simd_from(simd, *picks)).bitcast();
        sums +=
            pairs * Colors::simd_from(simd, weights[0]) + (pairs >> 8) * Colors::simd_from(simd, weights[1]);
    }
    sums
}
