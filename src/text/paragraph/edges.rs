//! Cuts a text into pieces wherever one of some ranges starts or ends.

use std::ops::Range;

/// Sorted offsets, from 0 to the text's length.
pub(super) struct Edges(Vec<usize>);

impl Edges {
    pub fn of<'a>(text: &str, ranges: impl Iterator<Item = &'a Range<usize>>) -> Self {
        let mut edges: Vec<_> =
            ranges.flat_map(|range| [range.start, range.end]).chain([0, text.len()]).collect();
        edges.sort_unstable();
        edges.dedup();
        Self(edges)
    }

    pub fn pieces(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.0.windows(2).map(|ends| ends[0]..ends[1])
    }

    /// The indices of the pieces that make up one of the ranges.
    pub fn between(&self, range: &Range<usize>) -> Range<usize> {
        let index_of = |offset| self.0.partition_point(|&edge| edge < offset);
        index_of(range.start)..index_of(range.end)
    }
}
