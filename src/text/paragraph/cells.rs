//! Copies parley's lines into cells, which `placing.rs` can then move, widen and drop.

use std::ops::Range;

use fontique::Synthesis;
use parley::{BreakReason, FontMetrics, LineMetrics};

use super::laid_out::Shaped;
use crate::text::Font;

pub(super) const SOFT_HYPHEN: char = '\u{ad}';

/// All lengths are in the layout's units.
#[derive(Default)]
pub(super) struct Lines {
    pub lines: Vec<Line>,
    pub runs: Vec<Run>,
    pub glyphs: Vec<Mark>,
}

pub(super) struct Line {
    pub range: Range<usize>,
    /// From left to right.
    pub cells: Vec<Cell>,
    /// From its left end to its right, without the spaces that hang past it.
    pub ink: Range<f32>,
    /// Only its heights count.
    pub metrics: LineMetrics,
    pub ending: BreakReason,
}

/// Text in one font, one size and one direction.
pub(super) struct Run {
    pub font: Font,
    pub size: f32,
    pub synthesis: Synthesis,
    pub metrics: FontMetrics,
}

/// A glyph, placed from the left end of its ligature on the baseline.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub id: u32,
    pub x: f32,
    pub y: f32,
}

/// A grapheme, which readers take for one character.
#[derive(Clone)]
pub(super) struct Cell {
    pub range: Range<usize>,
    pub x: f32,
    pub advance: f32,
    pub style: u32,
    pub run: u32,
    /// The cells of a ligature all have its glyphs.
    pub glyphs: Range<u32>,
    pub kind: Kind,
    pub is_rtl: bool,
    pub starts_word: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Letter,
    Space,
    /// A space that does not break.
    Glue,
    Tab,
    Break,
    Ellipsis,
}

impl Cell {
    pub fn right(&self) -> f32 {
        self.x + self.advance
    }

    /// Whether it takes no room at the end of a line.
    pub fn hangs(&self) -> bool {
        matches!(self.kind, Kind::Space | Kind::Tab | Kind::Break)
    }

    pub fn shares_glyphs(&self, other: &Self) -> bool {
        self.glyphs == other.glyphs && !self.glyphs.is_empty()
    }
}

impl Line {
    pub fn is_wrapped(&self) -> bool {
        matches!(self.ending, BreakReason::Regular | BreakReason::Emergency)
    }

    /// Its cells in the order of the text.
    pub fn in_text_order(&self) -> Vec<&Cell> {
        let mut cells = Vec::from_iter(&self.cells);
        cells.sort_by_key(|cell| cell.range.start);
        cells
    }

    /// From its top to its bottom, or further if its fonts reach further.
    pub fn heights(&self) -> [f32; 2] {
        let LineMetrics { block_min_coord: top, block_max_coord: bottom, .. } = self.metrics;
        [top.min(self.metrics.content_block_min_coord), bottom.max(self.metrics.content_block_max_coord)]
    }
}

impl Lines {
    /// The cells have no places yet.
    pub fn of(shaped: &Shaped) -> Self {
        let mut lines = Self::default();
        for line in shaped.layout.lines() {
            let mut cells = Vec::new();
            for run in line.runs() {
                lines.add_run(&run, shaped, &mut cells);
            }
            let (range, metrics) = (line.text_range(), *line.metrics());
            lines.lines.push(Line { range, cells, ink: 0.0..0.0, metrics, ending: line.break_reason() });
        }
        lines
    }

    fn add_run(&mut self, run: &parley::Run<u32>, shaped: &Shaped, cells: &mut Vec<Cell>) {
        let first = cells.len();
        let mut glyphs = 0..0;
        for cluster in run.clusters() {
            let range = cluster.text_range();
            let kind = match shaped.text[range.clone()].chars().next() {
                _ if cluster.is_hard_line_break() => Kind::Break,
                Some('\t') => Kind::Tab,
                Some('\u{a0}' | '\u{2007}' | '\u{202f}') => Kind::Glue,
                _ if shaped.text[range.clone()].chars().all(char::is_whitespace) => Kind::Space,
                _ => Kind::Letter,
            };
            if !cluster.is_ligature_continuation() {
                let mut pen = 0.0;
                glyphs = self.add_glyphs(cluster.glyphs().filter(|_| kind != Kind::Break).map(|glyph| {
                    let x = pen + glyph.x;
                    pen += glyph.advance;
                    Mark { id: glyph.id, x, y: glyph.y }
                }));
            }
            cells.push(Cell {
                range,
                x: 0.0,
                advance: if kind == Kind::Break { 0.0 } else { cluster.advance() },
                style: cluster.style().brush,
                run: self.runs.len() as u32,
                glyphs: glyphs.clone(),
                kind,
                is_rtl: run.is_rtl(),
                starts_word: cluster.is_word_boundary(),
            });
        }
        if run.is_rtl() {
            cells[first..].reverse();
        }
        self.runs.push(Run {
            font: shaped.fonts[&(run.font().data.id(), run.font().index)].clone(),
            size: run.font_size(),
            synthesis: run.synthesis(),
            metrics: *run.font_metrics(),
        });
    }

    pub fn add_glyphs(&mut self, glyphs: impl Iterator<Item = Mark>) -> Range<u32> {
        let start = self.glyphs.len() as u32;
        self.glyphs.extend(glyphs);
        start..self.glyphs.len() as u32
    }
}
