//! Has parley break lines, within a limit on their number.
//!
//! parley takes a tab for a space, and a soft hyphen for nothing. So where a text has those, each line is given a width
//! that is less by what they add.

use parley::{BreakReason, YieldData};

use super::cells::{Cell, Kind, Lines, SOFT_HYPHEN};
use super::laid_out::Shaped;
use super::placing::{HYPHENS, Rules};

/// Lengths that differ by less are equal, in the layout's units.
const NOISE: f32 = 1.0 / 256.0;

/// A cell of the unbroken text.
struct Unit {
    cell: Cell,
    /// The width that it gains if a line ends with it.
    hyphen: f32,
}

pub(super) fn break_lines(shaped: &mut Shaped, rules: &Rules) {
    let Some(width) = rules.width else {
        return break_each(shaped, rules, |breaker, _| breaker(f32::MAX).is_some());
    };
    if !shaped.text.contains(['\t', SOFT_HYPHEN]) {
        return break_each(shaped, rules, |breaker, is_cut| {
            breaker(if is_cut { f32::MAX } else { width }).is_some()
        });
    }
    let units = units_of(shaped);
    let mut rest = &units[..];
    break_each(shaped, rules, |breaker, is_cut| {
        let mut limit = if is_cut { f32::MAX } else { room(rest, rules, width) };
        while let Some((reason, advance)) = breaker(limit) {
            let (line, after) = rest.split_at(count_in_line(rest, reason, advance));
            let hyphen =
                line.last().filter(|_| reason == BreakReason::Regular).map_or(0.0, |unit| unit.hyphen);
            let end = line.iter().fold(0.0, |x, unit| x + rules.advance(&unit.cell, x));
            if hyphen == 0.0 || end + hyphen <= width + NOISE || advance > limit {
                rest = after;
                return true;
            }
            limit = advance - advance.max(1.0) * NOISE / 16.0;
        }
        false
    });
}

/// Breaks the current line at a width, anew if it has been broken. Gives why it ended, and its advance.
type Breaker<'a> = &'a mut dyn FnMut(f32) -> Option<(BreakReason, f32)>;

/// `break_one` returns whether there was a line. It is told whether an ellipsis will cut that line.
fn break_each(shaped: &mut Shaped, rules: &Rules, mut break_one: impl FnMut(Breaker, bool) -> bool) {
    let mut lines = shaped.layout.break_lines();
    lines.state_mut().set_layout_max_advance(f32::INFINITY);
    for number in 1..=rules.max_lines.unwrap_or(usize::MAX) {
        let mut is_broken = false;
        let mut breaker = |width| {
            if std::mem::replace(&mut is_broken, true) {
                lines.revert();
            }
            lines.state_mut().set_line_max_advance(width);
            match lines.break_next()? {
                YieldData::LineBreak(line) => Some((line.reason, line.metrics.advance)),
                _ => None,
            }
        };
        if !break_one(&mut breaker, rules.has_ellipsis && rules.max_lines == Some(number)) {
            return;
        }
    }
}

fn units_of(shaped: &mut Shaped) -> Vec<Unit> {
    shaped.layout.break_all_lines(None);
    let unbroken = Lines::of(shaped);
    let mut last_hyphen = None;
    let unit = |cell: &Cell| {
        if !shaped.text[cell.range.clone()].starts_with(SOFT_HYPHEN) {
            return Unit { cell: cell.clone(), hyphen: 0.0 };
        }
        last_hyphen.take_if(|(run, _)| *run != cell.run);
        let measured = || (cell.run, shaped.sign(HYPHENS, cell, &unbroken.runs).1.advance as f32);
        Unit { cell: cell.clone(), hyphen: last_hyphen.get_or_insert_with(measured).1 }
    };
    unbroken.lines.iter().flat_map(|line| line.in_text_order()).map(unit).collect()
}

/// The width at which parley fits as many of these units as really fit.
fn room(units: &[Unit], rules: &Rules, width: f32) -> f32 {
    let (mut real, mut seen) = (0.0, 0.0);
    for Unit { cell, .. } in units.iter().take_while(|unit| unit.cell.kind != Kind::Break) {
        real += rules.advance(cell, real);
        if real > width && !cell.hangs() {
            return seen + 0.5 * cell.advance;
        }
        seen += cell.advance;
    }
    f32::MAX
}

/// How many units a line has. parley tells only its advance, until all lines are broken.
fn count_in_line(units: &[Unit], reason: BreakReason, advance: f32) -> usize {
    if reason == BreakReason::Explicit {
        return units
            .iter()
            .position(|unit| unit.cell.kind == Kind::Break)
            .map_or(units.len(), |last| last + 1);
    }
    let mut seen = 0.0;
    let fits = |Unit { cell, .. }: &&Unit| {
        seen += cell.advance;
        seen - 0.5 * cell.advance <= advance + NOISE && cell.kind != Kind::Break
    };
    units.iter().take_while(fits).count()
}
