//! Turns an outline into sparse strips of coverage, with the arithmetic of `shaders/coverage.wgsl`.

use crate::outline::{FRACTION_BITS, PIXEL, Pair, coordinates, starts_polygon};
use crate::prepare::{Record, flag};

/// Pixels in a strip: one vector of colours.
pub(super) const STRIP: usize = 8;

/// A winding number of one.
const FULL: u32 = 1 << 14;

/// Rows are summed in bands of about this many pixels, to stay in the cache.
const BAND_PIXELS: usize = 1 << 18;

/// Eight coverages, laid side by side `repeat` times. Positions are in the chunk's window.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub coverage: [u8; STRIP],
    pub x: u16,
    pub y: u16,
    pub repeat: u16,
}

/// Working memory, all zero between outlines.
#[derive(Default)]
pub(super) struct Rasterizer {
    /// For each pixel, how much its winding differs from that of the pixel to its left.
    deltas: Vec<i32>,
    /// A bit for each strip of `deltas` that has been written.
    touched: Vec<u64>,
    points: Vec<[i32; 2]>,
}

/// A band of rows of one record's box. Coordinates are relative to that box.
#[derive(Clone, Copy)]
struct Band {
    top: i32,
    bottom: i32,
    width: i32,
    /// Strips, and words of `touched`, in a row.
    strips: usize,
    words: usize,
}

impl Rasterizer {
    /// Appends a record's strips, by row and then from left to right.
    pub fn rasterize(&mut self, record: &Record, points: &[Pair], output: &mut Vec<Strip>) {
        let bounds = record.bounds();
        let mut mapping = record.mapping;
        mapping.translation[0] -= bounds.x0 * PIXEL;
        mapping.translation[1] -= bounds.y0 * PIXEL;
        let mut placed = std::mem::take(&mut self.points);
        placed.clear();
        placed.extend(points.iter().map(|&point| mapping.point(coordinates(point))));

        let (width, height) = (bounds.width() as i32, bounds.height() as i32);
        let strips = width as usize / STRIP + 1;
        let words = strips.div_ceil(64);
        let rows = (BAND_PIXELS / (strips * STRIP)).min(height as usize);
        self.deltas.resize(self.deltas.len().max(rows * strips * STRIP), 0);
        self.touched.resize(self.touched.len().max(rows * words), 0);
        for top in (0..height).step_by(rows) {
            let band = Band { top, bottom: height.min(top + rows as i32), width, strips, words };
            for (line, &end) in placed.windows(2).zip(&points[1..]) {
                if starts_polygon(end) {
                } else if record.has(flag::ALIASED) {
                    self.add_crossings(line[0], line[1], band);
                } else {
                    self.add_line(line[0], line[1], band);
                }
            }
            for y in band.top..band.bottom {
                let start =
                    Strip { coverage: [0; STRIP], x: bounds.x0 as u16, y: (bounds.y0 + y) as u16, repeat: 1 };
                self.sweep_row((y - top) as usize, band, record.has(flag::EVEN_ODD), start, output);
            }
        }
        self.points = placed;
    }

    #[inline]
    fn add_line(&mut self, from: [i32; 2], to: [i32; 2], band: Band) {
        let ([x0, y0], [x1, y1], sign) = if from[1] < to[1] { (from, to, 1) } else { (to, from, -1) };
        let (mut y, end) = (y0.max(band.top * PIXEL), y1.min(band.bottom * PIXEL));
        if y >= end {
            return;
        }
        let slope = (x1 - x0) as f32 * reciprocal(y1 - y0);
        let x_at = |y: i32| (x0 + ((y - y0) as f32 * slope) as i32).max(x0.min(x1)).min(x0.max(x1));
        let mut x = x_at(y);
        while y < end {
            let row = y >> FRACTION_BITS;
            let next_y = end.min((row + 1) * PIXEL);
            let next_x = x_at(next_y);
            let piece = Piece::new(x, next_x, next_y - y);
            let row = (row - band.top) as usize;
            let deltas = &mut self.deltas[row * band.strips * STRIP..][..band.strips * STRIP];
            let touched = &mut self.touched[row * band.words..][..band.words];
            // One column past the piece gets the rest of its height.
            let first = (piece.left >> FRACTION_BITS).clamp(0, band.width);
            let last = (((piece.left + piece.width - 1) >> FRACTION_BITS) + 1).clamp(0, band.width);
            let mut before = 0;
            for column in first..last {
                let area = piece.area(column * PIXEL);
                deltas[column as usize] = deltas[column as usize].wrapping_add(sign * (area - before));
                before = area;
            }
            deltas[last as usize] = deltas[last as usize].wrapping_add(sign * (((next_y - y) << 2) - before));
            for strip in first as usize / STRIP..last as usize / STRIP + 1 {
                touched[strip / 64] |= 1 << (strip % 64);
            }
            (x, y) = (next_x, next_y);
        }
    }

    /// Without antialiasing: a whole winding from the first pixel whose centre is on the line or right of it.
    fn add_crossings(&mut self, from: [i32; 2], to: [i32; 2], band: Band) {
        let ([x0, y0], [x1, y1], sign) = if from[1] < to[1] { (from, to, 1) } else { (to, from, -1) };
        let next_centre = |fixed: i32| (fixed + PIXEL / 2 - 1) >> FRACTION_BITS;
        let rows = next_centre(y0).max(band.top)..next_centre(y1).min(band.bottom);
        let slope = if rows.is_empty() { return } else { (x1 - x0) as f32 * reciprocal(y1 - y0) };
        for row in rows {
            let x = x0 + ((row * PIXEL + PIXEL / 2 - y0) as f32 * slope) as i32;
            let column = next_centre(x.max(x0.min(x1)).min(x0.max(x1))).clamp(0, band.width) as usize;
            let (row, strip) = ((row - band.top) as usize, column / STRIP);
            let delta = &mut self.deltas[row * band.strips * STRIP + column];
            *delta = delta.wrapping_add(sign * FULL as i32);
            self.touched[row * band.words + strip / 64] |= 1 << (strip % 64);
        }
    }

    /// Sums one row's deltas into strips, and zeroes them. Coverage right of the box is never painted.
    #[inline]
    fn sweep_row(
        &mut self,
        row: usize,
        band: Band,
        is_even_odd: bool,
        start: Strip,
        output: &mut Vec<Strip>,
    ) {
        let (deltas, _) =
            self.deltas[row * band.strips * STRIP..][..band.strips * STRIP].as_chunks_mut::<STRIP>();
        let mut emit = |coverage: [u8; STRIP], first: usize, end: usize| {
            if first < end && coverage != [0; STRIP] {
                output.push(Strip {
                    coverage,
                    x: start.x + (first * STRIP) as u16,
                    repeat: (end - first) as u16,
                    ..start
                });
            }
        };
        let (mut winding, mut next) = (0i32, 0);
        for (word, bits) in self.touched[row * band.words..][..band.words].iter_mut().enumerate() {
            while *bits != 0 {
                let strip = word * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                emit([coverage(winding, is_even_odd); STRIP], next, strip);
                let windings = std::mem::take(&mut deltas[strip]).map(|delta| {
                    winding = winding.wrapping_add(delta);
                    winding
                });
                next = strip + 1;
                emit(windings.map(|winding| coverage(winding, is_even_odd)), strip, next);
            }
        }
        emit([coverage(winding, is_even_odd); STRIP], next, band.strips);
    }
}

/// The part of a line within one row of pixels.
struct Piece {
    left: i32,
    /// At least one unit, so that a vertical piece needs no case of its own.
    width: i32,
    /// Widths are shifted down by this to keep products in 32 bits.
    shift: u32,
    /// Height for each unit of width, rounded up so that the whole width gives exactly the height.
    scale: u32,
}

impl Piece {
    fn new(x0: i32, x1: i32, height: i32) -> Self {
        let width = (x1 - x0).abs().max(1);
        let shift = width.ilog2().saturating_sub(13);
        Self {
            left: x0.min(x1),
            width,
            shift,
            scale: ((height as u32) << 18).div_ceil((width >> shift) as u32),
        }
    }

    /// The area right of the piece, in the pixel whose left edge is at `edge`.
    fn area(&self, edge: i32) -> i32 {
        let from_left = edge - self.left;
        let before = from_left.max(0).min(self.width);
        let inside = (from_left + PIXEL).max(0).min(self.width) - before;
        let weight = (2 * PIXEL + 1 - 2 * (-from_left).clamp(0, PIXEL) - inside) as u32;
        let height = |width: i32| (width >> self.shift) as u32 * self.scale;
        ((height(before) + (height(inside) >> 13) * weight) >> 16) as i32
    }
}

/// One over a positive number, rounded down. GPUs divide floats inexactly, but can match this.
fn reciprocal(value: i32) -> f32 {
    let bits = (value as f32).to_bits();
    let mantissa = u64::from(bits & 0x7f_ffff | 0x80_0000);
    ((1 << 47) / mantissa) as i32 as f32 * f32::from_bits((230 - (bits >> 23)) << 23)
}

/// Counts whole 256ths of a pixel, as FreeType does, so that eighths and quarters are exact.
fn coverage(winding: i32, is_even_odd: bool) -> u8 {
    let size = winding.unsigned_abs();
    let area =
        if is_even_odd { (size % (2 * FULL)).min(2 * FULL - size % (2 * FULL)) } else { size.min(FULL) };
    (area * 256 / FULL).min(255) as u8
}
