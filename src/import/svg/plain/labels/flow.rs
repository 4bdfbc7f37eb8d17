//! Lays out blocks one below the other, and their text in lines.

use std::rc::Rc;

use kurbo::{Rect, Vec2};

use super::boxes::{Block, Content, Length, Text};
use crate::base::error::Result;
use crate::base::limits::MAX_COORDINATE;
use crate::import::svg::fonts::Fonts;
use crate::import::svg::plain::words::Shown;

/// What is added to a measured width, so that rounding does not wrap the line that it was measured from.
const SLACK: f64 = 1.0 / 64.0;

/// A rectangle, or a piece of text with its baseline from the top and its attributes.
pub(super) struct Mark {
    pub area: Rect,
    pub fill: String,
    pub text: Option<(Shown, f64, Attributes)>,
}

type Attributes = Rc<[(&'static str, String)]>;

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: Option<f64>,
}

fn within(sides: [Length; 4], width: Option<f64>) -> [f64; 4] {
    sides.map(|side| side.within(width).unwrap_or(0.0))
}

impl Block {
    /// Its least and its most width with its margins, as far as those do not depend on its room.
    fn outer_widths(&self) -> [f64; 2] {
        let ([_, right, _, left], [_, after, _, before]) =
            (within(self.padding, None), within(self.margin, None));
        self.content_widths()
            .map(|width| self.limited(width, None, left + right) + left + right + before + after)
    }

    fn content_widths(&self) -> [f64; 2] {
        let each = self.content.iter().map(|content| match content {
            Content::Block(block) => block.outer_widths(),
            Content::Text(text) => text.widths(),
        });
        each.fold([0.0; 2], |[least, most], [own_least, own_most]| [least.max(own_least), most.max(own_most)])
    }

    /// The width of its content, where that would be `natural` without any size of its own.
    fn limited(&self, natural: f64, room: Option<f64>, padding: f64) -> f64 {
        let inner = |size: Option<Length>| {
            Some(size?.within(room)? - if self.sizes_hold_padding { padding } else { 0.0 })
        };
        let width = inner(self.width).unwrap_or(natural).min(inner(self.max_width).unwrap_or(f64::MAX));
        width.max(inner(self.min_width).unwrap_or(0.0)).max(0.0)
    }

    /// Adds its marks, with its top edge at the room's. Returns its height without its margins.
    fn lay_out(&mut self, room: Room, fonts: &Fonts, marks: &mut Vec<Mark>) -> Result<f64> {
        let [top, right, bottom, left] = within(self.padding, Some(room.width));
        let [_, after, _, before] = within(self.margin, Some(room.width));
        let available = room.width - before - after - left - right;
        let natural = match self.shrinks.then(|| self.content_widths()) {
            Some([least, most]) => available.max(least).min(most),
            None => available,
        };
        let width = self.limited(natural, Some(room.width), left + right);
        let x = room.x + before + self.place * (available - width);
        let padding = if self.sizes_hold_padding { top + bottom } else { 0.0 };
        let given = self
            .height
            .and_then(|height| height.within(room.height))
            .map(|height| (height - padding).max(0.0));

        let first = marks.len();
        let used = self.stack(Room { x: x + left, y: room.y + top, width, height: given }, fonts, marks)?;
        let down = self.content_place * (given.unwrap_or(used) - used);
        marks[first..].iter_mut().for_each(|mark| mark.area = mark.area + Vec2::new(0.0, down));
        let height = top + given.unwrap_or(used) + bottom;
        if let Some(fill) = self.background.clone() {
            marks.insert(
                first,
                Mark {
                    area: Rect::new(x, room.y, x + left + width + right, room.y + height),
                    fill,
                    text: None,
                },
            );
        }
        Ok(height)
    }

    /// Lays out its content. Of two margins that meet, the larger counts.
    pub fn stack(&mut self, room: Room, fonts: &Fonts, marks: &mut Vec<Mark>) -> Result<f64> {
        let (mut y, mut gap) = (room.y, 0.0);
        for content in &mut self.content {
            let [above, _, below, _] = match content {
                Content::Block(block) => within(block.margin, Some(room.width)),
                Content::Text(_) => [0.0; 4],
            };
            y += above.max(gap).max(0.0) + above.min(gap).min(0.0);
            y += match content {
                Content::Block(block) => block.lay_out(Room { y, ..room }, fonts, marks)?,
                Content::Text(text) => text.lay_out(Room { y, ..room }, fonts, marks)?,
            };
            gap = below;
        }
        Ok(y + gap - room.y)
    }
}

impl Text {
    fn widths(&self) -> [f64; 2] {
        let metrics = self.setting.paragraph.metrics();
        [if self.wraps { metrics.min_width } else { metrics.max_width }, metrics.max_width]
    }

    fn lay_out(&mut self, room: Room, fonts: &Fonts, marks: &mut Vec<Mark>) -> Result<f64> {
        // What cannot be broken sticks out.
        let least = if self.wraps && self.breaks_words { 0.0 } else { self.widths()[0] };
        self.setting.paragraph.set_width(Some((room.width.max(least) + SLACK).min(MAX_COORDINATE)))?;
        let mut letters = Vec::new();
        for shown in self.setting.shown(&self.words.text, fonts) {
            let (look, bounds) = (&self.words.stretches[shown.stretch].2, shown.piece.bounds);
            let area = Rect::new(bounds.x0, bounds.y0, bounds.x1, bounds.y1) + Vec2::new(room.x, room.y);
            marks.extend(look.background.clone().map(|fill| Mark { area, fill, text: None }));
            let baseline = shown.piece.baseline - bounds.y0;
            letters.push(Mark {
                area,
                fill: look.color.clone(),
                text: Some((shown, baseline, Rc::clone(&look.attributes))),
            });
        }
        marks.append(&mut letters);
        Ok(self.setting.paragraph.metrics().height)
    }
}
