//! How both back ends cover the pixels in which an outline overlaps itself.
//!
//! A pixel's signed area is its coverage only while it holds two neighbouring winding numbers. So:
//!
//! 1. `overlap.rs` marks the lines that are *suspect*. Most outlines have none, and need nothing more. A stroke
//!    that folds is not searched: its folds are suspect, and each other line has a *strand*, from `strands.rs`.
//! 2. Beside the area, each pixel counts the lines that touch it. It is *in doubt* if there are two or more and
//!    one is suspect or their strands differ, unless the non-zero rule has more windings there than those lines could
//!    take away.
//! 3. Such a pixel is cut into *parts*, side by side: the more lines, the more parts. Each part has the winding
//!    number found at [`SAMPLES`] points, one in each row and column of a grid.
//! 4. If every sample is one of the two whole numbers that the area lies between, the area is used. Otherwise the
//!    coverage is the share of the samples that are inside.

use super::PIXEL;

/// The word that counts a pixel's lines holds the latest line's strand from this bit up. The word's top bit says
/// that the pixel may be in doubt.
pub(crate) const STRAND_SHIFT: u32 = 23;

pub(crate) const SAMPLES: usize = 64;

/// The distance between rows of samples, in fixed point. Each sample lies in the middle of its row and its column.
pub(crate) const SAMPLE_PITCH: i32 = PIXEL / SAMPLES as i32;

/// The column of each row's sample. They were annealed so that no straight strip, in any direction, holds
/// over 5.3 samples more or fewer than its area calls for. A lattice lines them up, and is off by 9.
pub(crate) const SAMPLE_COLUMNS: [u8; SAMPLES] = [
    38, 13, 54, 27, 6, 46, 21, 56, 37, 2, 12, 61, 29, 45, 52, 20, 36, 8, 0, 28, 55, 14, 41, 62, 24, 47, 33,
    7, 17, 59, 39, 51, 23, 10, 31, 1, 43, 18, 58, 50, 34, 5, 26, 42, 11, 19, 53, 63, 35, 3, 48, 30, 15, 22,
    44, 60, 4, 9, 25, 57, 49, 32, 16, 40,
];

pub(crate) const MAX_PART_BITS: u32 = 4;

/// A pixel's *base* is the lower of the two whole numbers that its area lies between. This is the largest base that
/// the GPU has room for.
pub(crate) const MAX_BASE: i32 = 63;

/// In an outline that is known to overlap, the area is used only if it is within this many levels of the samples'
/// share. A sliver that is drawn many times over can slip between the samples, and adds to the area each time.
pub(crate) const MAX_DISAGREEMENT: u8 = 14;

/// The logarithm of the number of parts for a pixel that this many lines touch, at least two. It keeps the
/// samples' standard error near 4 levels, however many there are.
pub(crate) fn part_bits(lines: u32) -> u32 {
    ((lines + 1).ilog2() - 1).min(MAX_PART_BITS)
}
