//! Text is drawn as outlines, so that it looks the same without its font. An invisible `<text>` over it can be selected.

use kurbo::Point;
use quick_xml::events::{BytesText, Event};

use super::element::Element;
use super::{FILL, Writer};
use crate::base::error::Result;
use crate::export::plain::{Item, Text};
use crate::export::reading::in_reading_order;

/// The least and the greatest gap, in ems, that stands for a space between two runs. A run of spaces has no ink, so a page
/// lacks it.
const SPACE: [f64; 2] = [0.15, 0.7];

/// Where a run starts, in the coordinates of another.
fn start_in(run: &Text, other: &Text) -> Point {
    other.transform.inverse() * (run.transform * Point::ZERO)
}

/// In ems.
fn gap(before: &Text, after: &Text) -> f64 {
    (start_in(after, before).x - before.width) / before.size
}

/// Whether two items are runs that follow each other on a line, as where a fallback font takes over.
pub(super) fn are_on_a_line(before: &Item, after: &Item) -> bool {
    let (Item::Text(before), Item::Text(after)) = (before, after) else { return false };
    before.transform.as_coeffs()[..4] == after.transform.as_coeffs()[..4]
        && start_in(after, before).y.abs() <= SPACE[0] * before.size
        && (-SPACE[0]..=SPACE[1]).contains(&gap(before, after))
}

/// What the runs of a line say.
fn spelled(runs: &[&Text]) -> String {
    let mut clusters = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        if index > 0 && gap(runs[index - 1], run) >= SPACE[0] {
            clusters.push(" ");
        }
        clusters.extend(run.clusters.chunk_by(|a, b| a == b).map(|same| &run.text[same[0].clone()]));
    }
    // XML cannot hold the last two characters of the basic plane.
    in_reading_order(&clusters).0.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl Writer {
    /// Writes items that [are on a line](are_on_a_line).
    #[inline(never)]
    pub(super) fn line(&mut self, items: &[Item]) -> Result<()> {
        let runs = Vec::from_iter(
            items.iter().filter_map(|item| if let Item::Text(run) = item { Some(run) } else { None }),
        );
        for run in &runs {
            let outlines = Element::path(&run.font.path_of_glyphs(&run.glyphs, run.size)?, self.steps);
            let outlines = self.painted(outlines, FILL, &run.ink, run.transform)?;
            self.empty(outlines)?;
        }
        let (first, last) = (runs[0], runs[runs.len() - 1]);
        let width = start_in(last, first).x + last.width;
        let element = Element::new("text")
            .transform("transform", first.transform)
            .with("xml:space", "preserve")
            .with("font-family", "sans-serif")
            .each(["font-size", "textLength"], [first.size, width.max(0.0)])
            .with("fill-opacity", 0);
        self.around(element, |writer| writer.event(Event::Text(BytesText::new(&spelled(&runs)))))
    }
}
