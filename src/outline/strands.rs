//! Stores the strands of a stroke that folds, in place of a search for where the stroke overlaps itself.
//!
//! The lines of the folds are marked as suspect. After the outline's points comes a byte for each line, which holds
//! that line's strand. `geometry/stroke/strands.rs` defines strands and folds.

use super::{Overlap, Pair, mark_suspect};
use crate::geometry::Strand;

/// Marks the folds as suspect. `strands` has an entry for each point, or is empty. Returns `None` if the outline
/// must be searched instead.
pub(super) fn mark(points: &mut [Pair], strands: &[Strand]) -> Option<Overlap> {
    if strands.len() != points.len() {
        return None;
    }
    let mut has_fold = false;
    let mut last = 0;
    for &strand in strands {
        has_fold |= strand == Strand::FOLD;
        last = last.max(if strand == Strand::FOLD { 0 } else { strand.0 });
    }
    // A stroke without folds seldom overlaps, and is quicker to paint once a search has shown that. A single strand
    // needs no search. Strand numbers too large for a byte cannot be stored.
    if !has_fold || last > u8::MAX.into() {
        return (!has_fold && last == 1).then_some(Overlap::None);
    }
    for (point, &strand) in points.iter_mut().zip(strands) {
        mark_suspect(point, strand == Strand::FOLD);
    }
    Some(Overlap::Stranded)
}

/// Appends a byte for each line's strand, padded to whole vec4s.
pub(super) fn append(pairs: &mut Vec<Pair>, strands: &[Strand]) {
    let start = pairs.len();
    let of_lines = &strands[1..];
    pairs.resize(start + 2 * of_lines.len().div_ceil(16), [0; 2]);
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut pairs[start..]);
    for (byte, strand) in bytes.iter_mut().zip(of_lines) {
        *byte = strand.0 as u8;
    }
}

/// The strand of each line of a stranded outline, given the pairs of its sheet.
pub(crate) fn of_outline(pairs: &[Pair], start: u32, lines: u32) -> &[u8] {
    let after_points = &pairs[(start + lines + 1).next_multiple_of(2) as usize..];
    &bytemuck::cast_slice(after_points)[..lines as usize]
}
