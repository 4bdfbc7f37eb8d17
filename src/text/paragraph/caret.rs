//! Carets and selections.

use std::ops::Range;

use kurbo::Point;

use super::cells::{Cell, Kind, Line};
use super::laid_out::{check_offset, check_range};
use crate::base::error::Result;
use crate::geometry::{Bounds, check_numbers, check_point};
use crate::text::{CaretMove, Paragraph, TextPosition};

/// The width of a selected line break, in ems, so that a selected empty line can be seen.
const LINE_BREAK_WIDTH: f32 = 0.25;

/// Where a caret stands: in a line, with this many of its [`stops`] on the left.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    gap: usize,
}

/// The cells that a caret can pass, from left to right.
fn stops(line: &Line) -> &[Cell] {
    let is_passed = |cell: &Cell| !matches!(cell.kind, Kind::Break | Kind::Ellipsis);
    let first = line.cells.iter().position(is_passed).unwrap_or(0);
    &line.cells[first..line.cells.iter().rposition(is_passed).map_or(0, |last| last + 1)]
}

/// The position at a cell's right edge, or at its left.
fn edge(cell: &Cell, is_right: bool) -> TextPosition {
    match is_right == cell.is_rtl {
        true => cell.range.start.into(),
        false => TextPosition { offset: cell.range.end, upstream: true },
    }
}

fn is_blank(cell: &Cell) -> bool {
    cell.kind != Kind::Letter
}

impl Paragraph {
    /// Where a caret stands: a box of no width, as high as its line.
    ///
    /// An offset inside a grapheme, which readers take for one character, puts the caret before that grapheme.
    pub fn caret(&self, position: TextPosition) -> Result<Bounds> {
        let place = self.place(position)?;
        let x = self.x_of(place);
        Ok(self.bounds(x..x, &self.placed.lines[place.line]))
    }

    /// The position nearest to a point, which may lie outside the paragraph.
    pub fn position_at(&self, point: Point) -> Result<TextPosition> {
        check_point(point, "point")?;
        Ok(self.nearest(self.line_at(point.y), self.to_layout(point.x)))
    }

    /// The bytes of the word nearest to a point, or of the spaces or the sign there.
    pub fn word_at(&self, point: Point) -> Result<Range<usize>> {
        check_point(point, "point")?;
        let (lines, index) = (&self.placed.lines, self.line_at(point.y));
        let Some(hit) = cell_at(&lines[index], self.to_layout(point.x)) else {
            return Ok(lines[index].range.start..lines[index].range.start);
        };
        // A long word runs over several lines.
        let starts = |line: &Line| {
            Vec::from_iter(line.cells.iter().filter(|it| it.starts_word).map(|it| it.range.start))
        };
        let before = |line| starts(line).into_iter().filter(|&start| start <= hit.range.start).max();
        let after = |line| starts(line).into_iter().filter(|&start| start > hit.range.start).min();
        let end = lines[index..].iter().find_map(after).or(lines.last().map(|line| line.range.end));
        Ok(lines[..=index].iter().rev().find_map(before).unwrap_or(0)..end.unwrap_or(0))
    }

    /// Where a caret goes when a key moves it.
    pub fn moved(&self, from: TextPosition, how: CaretMove) -> Result<TextPosition> {
        self.moved_in_column(from, how, &mut None)
    }

    /// As [`Self::moved`], for a caret that keeps its column through short lines.
    ///
    /// A move up or down aims for the x in `column`, which it first sets if there is none. Any other move clears it, and so
    /// should a click or an edit.
    pub fn moved_in_column(
        &self,
        from: TextPosition,
        how: CaretMove,
        column: &mut Option<f64>,
    ) -> Result<TextPosition> {
        let place = self.place(from)?;
        check_numbers(column.as_slice(), "column")?;
        let x = column.unwrap_or(self.to_units(self.x_of(place)));
        *column = matches!(how, CaretMove::Up | CaretMove::Down).then_some(x);
        let lines = &self.placed.lines;
        Ok(match how {
            CaretMove::Left | CaretMove::Right => {
                self.step(place, how == CaretMove::Right).map_or(from, |to| to.1)
            }
            CaretMove::WordLeft | CaretMove::WordRight => {
                self.pass_word(place, from, how == CaretMove::WordRight)
            }
            CaretMove::Up if place.line > 0 => self.nearest(place.line - 1, self.to_layout(x)),
            CaretMove::Down if place.line + 1 < lines.len() => {
                self.nearest(place.line + 1, self.to_layout(x))
            }
            CaretMove::Up | CaretMove::LineStart => lines[place.line].range.start.into(),
            CaretMove::Down | CaretMove::LineEnd => {
                let line = &lines[place.line];
                let ending = line.cells.iter().find(|cell| cell.kind == Kind::Break);
                ending.map_or(TextPosition { offset: line.range.end, upstream: true }, |cell| {
                    cell.range.start.into()
                })
            }
        })
    }

    /// The boxes that highlight a range: one for each line, or more where directions mix.
    pub fn selection(&self, range: Range<usize>) -> Result<Vec<Bounds>> {
        check_range(&self.shaped.text, &range, "the selection")?;
        let overlaps = |other: &Range<usize>| other.start.max(range.start) < other.end.min(range.end);
        let across = |cell: &Cell| {
            let mark = self.placed.runs[cell.run as usize].size * LINE_BREAK_WIDTH;
            match (cell.kind, cell.is_rtl) {
                (Kind::Break, true) => cell.x - mark..cell.x,
                (Kind::Break, false) => cell.x..cell.x + mark,
                _ => cell.x..cell.right(),
            }
        };
        let mut boxes = Vec::new();
        for line in self.placed.lines.iter().filter(|line| overlaps(&line.range)) {
            for cells in line.cells.split(|cell| !overlaps(&cell.range)).filter(|cells| !cells.is_empty()) {
                let selected = across(&cells[0]).start..across(&cells[cells.len() - 1]).end;
                boxes.extend((!selected.is_empty()).then(|| self.bounds(selected, line)));
            }
        }
        Ok(boxes)
    }

    fn place(&self, TextPosition { offset, upstream }: TextPosition) -> Result<Place> {
        check_offset(&self.shaped.text, offset, "position")?;
        let lines = &self.placed.lines;
        let mut line = lines.partition_point(|line| line.range.start <= offset).saturating_sub(1);
        let offset = match lines[line].cells.iter().find(|cell| cell.range.contains(&offset)) {
            Some(cell) => cell.range.start,
            None => offset.min(lines[line].range.end),
        };
        if upstream && line > 0 && offset == lines[line].range.start && lines[line - 1].is_wrapped() {
            line -= 1;
        }
        let cells = stops(&lines[line]);
        let beside = |index: usize, is_after: bool| index + usize::from(is_after != cells[index].is_rtl);
        let after = cells.iter().position(|cell| cell.range.end == offset).map(|index| beside(index, true));
        let before =
            cells.iter().position(|cell| cell.range.start == offset).map(|index| beside(index, false));
        // A line break lies at the end that the paragraph runs towards.
        let ends_here = offset < lines[line].range.end;
        let before =
            before.or(ends_here.then_some(if self.shaped.layout.is_rtl() { 0 } else { cells.len() }));
        Ok(Place { line, gap: if upstream { after.or(before) } else { before.or(after) }.unwrap_or(0) })
    }

    fn x_of(&self, Place { line, gap }: Place) -> f32 {
        let line = &self.placed.lines[line];
        let start = if self.shaped.layout.is_rtl() { line.ink.end } else { line.ink.start };
        let cells = stops(line);
        cells.get(gap).map(|cell| cell.x).or(cells.last().map(Cell::right)).unwrap_or(start)
    }

    fn line_at(&self, y: f64) -> usize {
        let lines = &self.placed.lines;
        lines.partition_point(|line| line.metrics.block_max_coord <= self.to_layout(y)).min(lines.len() - 1)
    }

    fn nearest(&self, line: usize, x: f32) -> TextPosition {
        let line = &self.placed.lines[line];
        cell_at(line, x).map_or(line.range.start.into(), |cell| edge(cell, x > cell.x + 0.5 * cell.advance))
    }

    /// The next place to the right or to the left, which may be in another line.
    fn step(&self, Place { line, gap }: Place, is_right: bool) -> Option<(Place, TextPosition)> {
        let passed = if is_right { Some(gap) } else { gap.checked_sub(1) };
        if let Some(index) = passed.filter(|&index| index < stops(&self.placed.lines[line]).len()) {
            let cell = &stops(&self.placed.lines[line])[index];
            return Some((Place { line, gap: index + usize::from(is_right) }, edge(cell, is_right)));
        }
        let line = if is_right == self.shaped.layout.is_rtl() { line.checked_sub(1)? } else { line + 1 };
        let entered = self.placed.lines.get(line)?;
        let cells = stops(entered);
        let (gap, cell) = if is_right { (0, cells.first()) } else { (cells.len(), cells.last()) };
        Some((Place { line, gap }, cell.map_or(entered.range.start.into(), |cell| edge(cell, !is_right))))
    }

    /// Goes to the far end of the next word.
    fn pass_word(&self, mut place: Place, mut position: TextPosition, is_right: bool) -> TextPosition {
        while let Some(next) = self.step(place, is_right) {
            (place, position) = next;
            let cells = stops(&self.placed.lines[place.line]);
            let (left, right) = (place.gap.checked_sub(1).map(|index| &cells[index]), cells.get(place.gap));
            let is_between_words = match (left, right) {
                (Some(left), Some(right)) if left.is_rtl == right.is_rtl => {
                    if left.is_rtl {
                        left.starts_word
                    } else {
                        right.starts_word
                    }
                }
                _ => true,
            };
            if is_between_words && if is_right { left } else { right }.is_some_and(|passed| !is_blank(passed))
            {
                break;
            }
        }
        position
    }

    fn bounds(&self, across: Range<f32>, line: &Line) -> Bounds {
        let [top, bottom] = line.heights();
        let [x0, y0, x1, y1] = [across.start, top, across.end, bottom].map(|edge| self.to_units(edge));
        Bounds::new(x0, y0, x1, y1)
    }
}

fn cell_at(line: &Line, x: f32) -> Option<&Cell> {
    let cells = stops(line);
    cells.iter().find(|cell| x < cell.right()).or(cells.last())
}
