//! Gives each cell its place in its line: tab stops, hyphens, the ellipsis, justification and alignment.

use unicode_script::{Script, UnicodeScript};

use super::cells::{Cell, Kind, Line, Lines, Mark, Run, SOFT_HYPHEN};
use super::laid_out::Shaped;
use crate::text::{ShapedLine, TextAlign};

/// Each sign, and then what stands in for it.
pub(super) const HYPHENS: [&str; 2] = ["\u{2010}", "-"];
const ELLIPSES: [&str; 2] = ["…", "..."];

/// As in CSS.
const SPACES_PER_TAB: f32 = 8.0;

/// A tab moves on by more than this, so that rounding cannot leave it without a width.
const LEAST_TAB: f32 = 1.0 / 64.0;

/// How lines are broken and placed. Lengths are in the layout's units.
#[derive(Default)]
pub(super) struct Rules {
    pub width: Option<f32>,
    pub align: TextAlign,
    /// They rise.
    pub tab_stops: Vec<f32>,
    pub tab_interval: Option<f32>,
    pub max_lines: Option<usize>,
    pub has_ellipsis: bool,
}

impl Rules {
    /// The width of a cell that has no place yet, if it starts this far into its line.
    pub fn advance(&self, cell: &Cell, x: f32) -> f32 {
        if cell.kind != Kind::Tab {
            return cell.advance;
        }
        let interval = self.tab_interval.unwrap_or(SPACES_PER_TAB * cell.advance);
        match self.tab_stops.get(self.tab_stops.partition_point(|&stop| stop <= x + LEAST_TAB)) {
            Some(stop) => stop - x,
            None if interval > LEAST_TAB => (((x + LEAST_TAB) / interval).floor() + 1.0) * interval - x,
            None => cell.advance,
        }
    }
}

pub(super) fn place(shaped: &Shaped, rules: &Rules) -> Lines {
    let mut placed = Lines::of(shaped);
    let mut lines = std::mem::take(&mut placed.lines);
    let is_last_allowed = rules.max_lines == Some(lines.len());
    if let Some(last) = lines.last_mut().filter(|_| rules.has_ellipsis && is_last_allowed) {
        cut(last, shaped, rules, &mut placed);
    }
    let is_rtl = shaped.layout.is_rtl();
    for line in &mut lines {
        hyphenate(line, shaped, &mut placed);
        order(line, is_rtl);
        measure(line, rules, is_rtl);
    }
    let width = rules.width.unwrap_or_else(|| lines.iter().map(|line| line.ink.end).fold(0.0, f32::max));
    for line in &mut lines {
        if rules.align == TextAlign::Justify && line.is_wrapped() {
            justify(line, width, &shaped.text, is_rtl);
        }
        align(line, rules.align, width, is_rtl);
    }
    Lines { lines, ..placed }
}

impl Shaped {
    /// Shapes the first of some signs that a cell's font has, or else the paragraph's first. Returns the run of that font.
    pub fn sign(&self, signs: [&str; 2], near: &Cell, runs: &[Run]) -> (u32, ShapedLine) {
        let shape = |index: u32, sign| {
            let run = &runs[index as usize];
            let font = self.font(run, &self.styles[near.style as usize]);
            (index, font.and_then(|font| font.shape(sign, run.size.into())).unwrap_or_default())
        };
        let mut tries = [near.run, 0].into_iter().flat_map(|run| signs.map(|sign| (run, sign)));
        let is_whole = |(_, line): &(u32, ShapedLine)| line.glyphs.iter().all(|glyph| glyph.id != 0);
        let found = tries.find_map(|(run, sign)| Some(shape(run, sign)).filter(is_whole));
        found.unwrap_or_else(|| shape(near.run, signs[0]))
    }
}

impl Lines {
    /// `cell` with a sign for its glyphs.
    fn signed(&mut self, cell: &Cell, (run, sign): (u32, ShapedLine)) -> Cell {
        let marks =
            sign.glyphs.iter().map(|glyph| Mark { id: glyph.id, x: glyph.x as f32, y: glyph.y as f32 });
        Cell { run, glyphs: self.add_glyphs(marks), advance: sign.advance as f32, ..cell.clone() }
    }
}

/// Ends the last line with an ellipsis, if text is left out.
fn cut(line: &mut Line, shaped: &Shaped, rules: &Rules, placed: &mut Lines) {
    let cells = line.in_text_order();
    let mut x = 0.0;
    let ends = Vec::from_iter(cells.iter().map(|cell| {
        x += rules.advance(cell, x);
        x
    }));
    let width = rules.width.unwrap_or(f32::MAX);
    let fitting = (0..cells.len()).take_while(|&index| ends[index] <= width || cells[index].hangs()).count();
    if cells.is_empty() || (fitting == cells.len() && line.range.end == shaped.text.len()) {
        return;
    }
    let sign = |kept: usize| shaped.sign(ELLIPSES, cells[kept.saturating_sub(1)], &placed.runs);
    let may_end = |&kept: &usize| {
        let last = cells[kept - 1];
        let is_whole = cells.get(kept).is_none_or(|next| !next.shares_glyphs(last));
        is_whole && !last.hangs() && ends[kept - 1] + sign(kept).1.advance as f32 <= width
    };
    let kept = (1..=fitting).rfind(may_end).unwrap_or(0);
    let end = cells.get(kept).map_or(line.range.end, |cell| cell.range.start);
    let is_rtl = shaped.layout.is_rtl();
    let ellipsis =
        Cell { range: end..end, kind: Kind::Ellipsis, is_rtl, ..cells[kept.saturating_sub(1)].clone() };
    let ellipsis = placed.signed(&ellipsis, sign(kept));
    line.cells.retain(|cell| cell.range.end <= end);
    line.cells.insert(if is_rtl { 0 } else { line.cells.len() }, ellipsis);
    line.range.end = end;
}

/// Shows the soft hyphen at which a line is wrapped.
fn hyphenate(line: &mut Line, shaped: &Shaped, placed: &mut Lines) {
    let end = line.range.end;
    if line.is_wrapped()
        && shaped.text[..end].ends_with(SOFT_HYPHEN)
        && let Some(cell) = line.cells.iter_mut().find(|cell| cell.range.end == end)
    {
        *cell = placed.signed(cell, shaped.sign(HYPHENS, cell, &placed.runs));
    }
}

/// Puts tabs, and what hangs at the line's end, in the paragraph's direction, as rule L1 of Unicode's bidirectional
/// algorithm does.
fn order(line: &mut Line, is_rtl: bool) {
    if line.cells.iter().all(|cell| cell.is_rtl == is_rtl) {
        return;
    }
    let ink_end =
        line.cells.iter().filter(|cell| !cell.hangs()).map(|cell| cell.range.end).max().unwrap_or(0);
    let mut fixed = Vec::new();
    for cell in &mut line.cells {
        if cell.kind == Kind::Tab || cell.range.start >= ink_end {
            cell.is_rtl = is_rtl;
            fixed.push(cell.range.start);
        }
    }
    fixed.sort_unstable();
    // The cells between two fixed ones keep their order.
    line.cells.sort_by_key(|cell| {
        let rank = fixed.binary_search(&cell.range.start).map_or_else(|next| 2 * next, |own| 2 * own + 1);
        if is_rtl { usize::MAX - rank } else { rank }
    });
}

/// Widens the tabs, and sets the line's ink to run from 0 to its width.
fn measure(line: &mut Line, rules: &Rules, is_rtl: bool) {
    let (mut x, mut width) = (0.0, 0.0);
    let count = line.cells.len();
    for step in 0..count {
        let cell = &mut line.cells[if is_rtl { count - 1 - step } else { step }];
        cell.advance = rules.advance(cell, x);
        x += cell.advance;
        width = if cell.hangs() { width } else { x };
    }
    line.ink = 0.0..width;
}

/// Shares the spare room among the spaces, and among the letters of scripts that have none. Columns stay at their tab stops.
fn justify(line: &mut Line, width: f32, text: &str, is_rtl: bool) {
    let cells = &mut line.cells;
    let Some(first) = cells.iter().position(|cell| !cell.hangs()) else { return };
    let last = cells.iter().rposition(|cell| !cell.hangs()).unwrap_or(first);
    let mut tabs = (first..last).filter(|&index| cells[index].kind == Kind::Tab);
    let stretch = match is_rtl {
        true => first..tabs.next().unwrap_or(last),
        false => tabs.next_back().unwrap_or(first)..last,
    };
    let is_spaceless = |cell: &Cell| text[cell.range.clone()].starts_with(has_no_spaces);
    let gaps = Vec::from_iter(stretch.filter(|&index| match (&cells[index], &cells[index + 1]) {
        (Cell { kind: Kind::Space | Kind::Glue, .. }, _) => true,
        (left, right) => {
            let are_letters = [left.kind, right.kind] == [Kind::Letter; 2] && !left.shares_glyphs(right);
            are_letters && (is_spaceless(left) || is_spaceless(right))
        }
    }));
    if gaps.is_empty() || width <= line.ink.end {
        return;
    }
    let share = (width - line.ink.end) / gaps.len() as f32;
    for index in gaps {
        cells[index].advance += share;
    }
    line.ink.end = width;
}

fn has_no_spaces(character: char) -> bool {
    use Script::{Bopomofo, Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai, Tibetan, Yi};
    let is_east_asian_sign = matches!(character, '\u{3001}'..='\u{30ff}' | '\u{ff01}'..='\u{ff60}');
    is_east_asian_sign
        || matches!(
            character.script(),
            Bopomofo | Han | Hiragana | Katakana | Khmer | Lao | Myanmar | Thai | Tibetan | Yi
        )
}

fn align(line: &mut Line, align: TextAlign, width: f32, is_rtl: bool) {
    let spare = width - line.ink.end;
    // A line that is too long starts where the others do.
    let left = match (if spare < 0.0 { TextAlign::Start } else { align }, is_rtl) {
        (TextAlign::Center, _) => 0.5 * spare,
        (TextAlign::Right, _) | (TextAlign::End, false) | (TextAlign::Start | TextAlign::Justify, true) => {
            spare
        }
        _ => 0.0,
    };
    line.ink = left..left + line.ink.end;
    let hanging = line.cells.iter().take_while(|cell| is_rtl && cell.hangs());
    let mut x = left - hanging.map(|cell| cell.advance).sum::<f32>();
    for cell in &mut line.cells {
        cell.x = x;
        x += cell.advance;
    }
}
