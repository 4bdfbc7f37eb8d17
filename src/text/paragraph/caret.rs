//! Carets and selections.

use std::ops::Range;

use kurbo::Point;
use parley::{Affinity, BoundingBox, Cursor, Selection};

use super::laid_out::{check_offset, check_range};
use crate::base::error::Result;
use crate::geometry::{Bounds, check_point};
use crate::text::{CaretMove, Paragraph, TextPosition};

/// The width of a selected line break, in ems, so that a selected empty line can be seen.
const LINE_BREAK_WIDTH: f64 = 0.25;

impl Paragraph {
    /// Where a caret stands: a box of no width, as high as its line.
    ///
    /// An offset inside a grapheme, which readers take for one character, puts the caret before that grapheme.
    pub fn caret(&self, position: TextPosition) -> Result<Bounds> {
        Ok(self.bounds(self.cursor(position)?.geometry(&self.layout, 0.0)))
    }

    /// The position nearest to a point, which may lie outside the paragraph.
    pub fn position_at(&self, point: Point) -> Result<TextPosition> {
        check_point(point, "point")?;
        Ok(position(Cursor::from_point(&self.layout, self.to_layout(point.x), self.to_layout(point.y))))
    }

    /// Where a caret goes when a key moves it.
    pub fn moved(&self, from: TextPosition, how: CaretMove) -> Result<TextPosition> {
        let from = Selection::from(self.cursor(from)?);
        let layout = &self.layout;
        let moved = match how {
            CaretMove::Left => from.previous_visual(layout, false),
            CaretMove::Right => from.next_visual(layout, false),
            CaretMove::Up => from.previous_line(layout, false),
            CaretMove::Down => from.next_line(layout, false),
            CaretMove::WordLeft => from.previous_visual_word(layout, false),
            CaretMove::WordRight => from.next_visual_word(layout, false),
            CaretMove::LineStart => from.line_start(layout, false),
            CaretMove::LineEnd => from.line_end(layout, false),
        };
        Ok(position(moved.focus()))
    }

    /// The boxes that highlight a range: one for each line, or more where directions mix.
    pub fn selection(&self, range: Range<usize>) -> Result<Vec<Bounds>> {
        check_range(&self.text, &range, "the selection")?;
        let overlaps = |other: Range<usize>| other.start.max(range.start) < other.end.min(range.end);
        let mut boxes = Vec::new();
        for line in self.layout.lines().filter(|line| overlaps(line.text_range())) {
            let metrics = line.metrics();
            let top = metrics.block_min_coord.min(metrics.content_block_min_coord).into();
            let bottom = metrics.block_max_coord.max(metrics.content_block_max_coord).into();
            let mut x = f64::from(metrics.inline_min_coord + metrics.offset);
            let mut open = None;
            for cluster in line.runs().flat_map(|run| run.visual_clusters()) {
                let left = x;
                x += f64::from(cluster.advance());
                if !overlaps(cluster.text_range()) {
                    boxes.extend(open.take());
                    continue;
                }
                let selected = open.get_or_insert(BoundingBox::new(left, top, x, bottom));
                let mark = f64::from(cluster.run().font_size()) * LINE_BREAK_WIDTH;
                match (cluster.is_hard_line_break(), self.layout.is_rtl()) {
                    (true, true) => selected.x0 -= mark,
                    (true, false) => selected.x1 = x + mark,
                    (false, _) => selected.x1 = x,
                }
            }
            boxes.extend(open);
        }
        Ok(boxes.into_iter().filter(|it| it.x0 < it.x1).map(|it| self.bounds(it)).collect())
    }

    fn cursor(&self, TextPosition { offset, upstream }: TextPosition) -> Result<Cursor> {
        check_offset(&self.text, offset, "position")?;
        let affinity = if upstream { Affinity::Upstream } else { Affinity::Downstream };
        Ok(Cursor::from_byte_index(&self.layout, offset, affinity))
    }

    fn bounds(&self, BoundingBox { x0, y0, x1, y1 }: BoundingBox) -> Bounds {
        Bounds::new(self.to_units(x0), self.to_units(y0), self.to_units(x1), self.to_units(y1))
    }
}

fn position(cursor: Cursor) -> TextPosition {
    TextPosition { offset: cursor.index(), upstream: cursor.affinity() == Affinity::Upstream }
}
