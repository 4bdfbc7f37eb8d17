//! Shapes one line of text in one font.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use harfrust::{Buffer, Direction, ShapeOptions, ShapePlan, ShaperFont};
use parking_lot::Mutex;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::Glyph;
use crate::base::error::{Result, error};

const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Splits text at its line breaks. `\r\n` counts as one break.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(LINE_BREAKS))
}

/// A line of glyphs from left to right, starting at the origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShapedLine {
    /// The glyphs, ready for [`Scene::glyphs`](crate::Scene::glyphs).
    pub glyphs: Vec<Glyph>,
    /// The line's width: where further text would start.
    pub advance: f64,
}

/// Keeps a font's shaping plans, which take far longer to make than a label takes to shape.
#[derive(Default)]
pub(crate) struct Shaper {
    plans: Mutex<Vec<Arc<ShapePlan>>>,
}

impl Shaper {
    pub fn line(&self, face: &harfrust::Font, text: &str, size: f64) -> Result<ShapedLine> {
        if let Some(at) = text.find(LINE_BREAKS) {
            return Err(error!(
                InvalidArgument,
                "text has a line break at byte {at}; shape each line on its own"
            ));
        }
        // Few fonts have a glyph for a tab.
        let text = &*if text.contains('\t') { Cow::from(text.replace('\t', " ")) } else { text.into() };
        let font = ShaperFont::new(face);
        let scale = size / f64::from(face.units_per_em());
        let mut line = ShapedLine::default();
        let mut buffer = Buffer::new();
        for (run, direction) in runs(text) {
            buffer.clear();
            buffer.push_str(&text[run.clone()]);
            buffer.set_pre_context(&text[..run.start]);
            buffer.set_post_context(&text[run.end..]);
            buffer.set_direction(direction);
            buffer.guess_segment_properties();
            let plan = self.plan(face, direction, buffer.script());
            harfrust::shape(&font, &mut buffer, ShapeOptions::new().plan(Some(&plan)))
                .map_err(|cause| error!(InvalidFont, "the font cannot shape text: {cause:?}"))?;
            line.glyphs.reserve(buffer.len());
            for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                let (x, y) = (f64::from(place.x_offset) * scale, f64::from(-place.y_offset) * scale);
                line.glyphs.push(Glyph { id: info.glyph_id, x: line.advance + x, y });
                line.advance += f64::from(place.x_advance) * scale;
            }
        }
        Ok(line)
    }

    fn plan(
        &self,
        face: &harfrust::Font,
        direction: Direction,
        script: Option<harfrust::Script>,
    ) -> Arc<ShapePlan> {
        let mut plans = self.plans.lock();
        if let Some(plan) = plans.iter().find(|plan| plan.direction() == direction && plan.script() == script)
        {
            return Arc::clone(plan);
        }
        let plan = Arc::new(ShapePlan::new(face, direction, script, None, &[]));
        plans.push(Arc::clone(&plan));
        plan
    }
}

/// The stretches of one direction and one script, from left to right.
fn runs(text: &str) -> Vec<(Range<usize>, Direction)> {
    if text.is_ascii() {
        return vec![(0..text.len(), Direction::LeftToRight)];
    }
    let (levels, directed) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
    let mut runs = Vec::new();
    for run in directed {
        let is_reversed = levels[run.start].is_rtl();
        let direction = if is_reversed { Direction::RightToLeft } else { Direction::LeftToRight };
        let first = runs.len();
        let mut start = run.start;
        let mut current = None;
        for (offset, character) in text[run.clone()].char_indices() {
            let script = character.script();
            let is_neutral = matches!(script, Script::Common | Script::Inherited | Script::Unknown);
            if !is_neutral && current.replace(script).is_some_and(|before| before != script) {
                runs.push((start..run.start + offset, direction));
                start = run.start + offset;
            }
        }
        runs.push((start..run.end, direction));
        if is_reversed {
            runs[first..].reverse();
        }
    }
    runs
}
