//! Lists the stretches of a paragraph that can each be shaped alone, for SVG text.

use std::ops::Range;

use super::cells::{Cell, Kind};
use crate::geometry::Bounds;
use crate::text::Paragraph;

/// Text of one style, one font, one script and one direction.
pub(crate) struct Piece {
    pub range: Range<usize>,
    /// As high as its font.
    pub bounds: Bounds,
    pub baseline: f64,
    pub is_rtl: bool,
    /// Whether its line ends with it.
    pub is_last: bool,
}

impl Paragraph {
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for line in &self.placed.lines {
            let key = |cell: &Cell| {
                (cell.run, cell.style, cell.is_rtl, matches!(cell.kind, Kind::Tab | Kind::Break))
            };
            for cells in
                line.cells.chunk_by(|left, right| key(left) == key(right)).filter(|cells| !key(&cells[0]).3)
            {
                let (left, right) = (&cells[0], &cells[cells.len() - 1]);
                let (font, baseline) = (self.placed.runs[left.run as usize].metrics, line.metrics.baseline);
                let edges = [left.x, baseline - font.ascent, right.right(), baseline + font.descent];
                let [x0, y0, x1, y1] = edges.map(|edge| self.to_units(edge));
                let range = left.range.start.min(right.range.start)..left.range.end.max(right.range.end);
                pieces.push(Piece {
                    is_last: range.end == line.range.end,
                    range,
                    bounds: Bounds::new(x0, y0, x1, y1),
                    baseline: self.to_units(baseline),
                    is_rtl: left.is_rtl,
                });
            }
        }
        pieces
    }
}
