//! Keeps the strands of a stroke that folds, in place of a search for where it overlaps itself.
//!
//! Its folds are marked as suspect. A byte for each line follows the outline's points, with that line's strand.

use super::{Overlap, Pair, mark_suspect};
use crate::geometry::Strand;

/// `strands` has one for each point, or none. Returns `None` if the outline must be searched.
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
    // One that does not fold seldom overlaps, and once a search has shown that, it is quicker to paint.
    if !has_fold || last > u8::MAX.into() {
        return (!has_fold && last == 1).then_some(Overlap::None);
    }
    for (point, &strand) in points.iter_mut().zip(strands) {
        mark_suspect(point, strand == Strand::FOLD);
    }
    Some(Overlap::Stranded)
}

/// In whole vec4s.
pub(super) fn append(pairs: &mut Vec<Pair>, strands: &[Strand]) {
    let start = pairs.len();
    let of_lines = &strands[1..];
    pairs.resize(start + 2 * of_lines.len().div_ceil(16), [0; 2]);
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut pairs[start..]);
    for (byte, strand) in bytes.iter_mut().zip(of_lines) {
        *byte = strand.0 as u8;
    }
}

/// Those of an outline that has them, given the pairs of its sheet.
pub(crate) fn of_outline(pairs: &[Pair], start: u32, lines: u32) -> &[u8] {
    let after_points = &pairs[(start + lines + 1).next_multiple_of(2) as usize..];
    &bytemuck::cast_slice(after_points)[..lines as usize]
}
