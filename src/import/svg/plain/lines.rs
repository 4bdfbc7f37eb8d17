//! Places the pieces of a `<text>` that usvg would shape wrongly.
//!
//! usvg shapes a whole line by the rules of its first script, from left to right, and can mix fonts only where they give as many
//! glyphs. So such a line is laid out as a paragraph, and each piece gets an `x` of its own.

use foldhash::{HashMap, HashSet};
use unicode_script::{Script, UnicodeScript};
use usvg::roxmltree::{Node, NodeId};

use super::words::{self, Lettering, Shown, Words};
use super::{Source, check_depth};
use crate::base::error::Result;
use crate::import::svg::css::{Axis, Style};
use crate::import::svg::markup::Markup;
use crate::import::svg::properties::is_svg_element;
use crate::import::svg::warnings::warn;
use crate::text::{ParagraphOptions, TextDirection};

pub(super) struct Placed {
    shown: Shown,
    x: f64,
}

impl Placed {
    pub fn write(&self, out: &mut Markup) -> Result<()> {
        self.shown.finish("tspan", self.x, out.open("tspan"))
    }
}

/// Where a line starts.
#[derive(Clone, Copy)]
struct Start {
    /// Without one it goes on from the line before.
    x: Option<f64>,
    /// The share of the line's width that lies before that.
    anchor: f64,
}

#[derive(Default)]
struct Gathered {
    words: Words<(NodeId, Option<Start>)>,
    /// The start of the line that the next character begins.
    pending: Option<Start>,
    /// Whether something places characters in a way that a paragraph cannot.
    is_irregular: bool,
}

/// The pieces of each text node of a `<text>`, or none if usvg does as well.
pub(super) fn lay_out(source: Source, text: Node, style: &Style) -> Result<HashMap<NodeId, Vec<Placed>>> {
    let direction = words::direction(style);
    let is_ascii =
        text.descendants().filter(Node::is_text).all(|node| node.text().is_some_and(str::is_ascii));
    if is_ascii && direction == TextDirection::Ltr && style.environment.families.borrow().is_empty() {
        return Ok(HashMap::default());
    }
    let mut gathered = Gathered::default();
    gathered.element(source, text, style, 0)?;
    gathered.words.trim();
    let Gathered { words, is_irregular, .. } = gathered;

    let mut first = 0;
    let mut lines = Vec::new();
    for stretches in words.stretches.chunk_by(|_, next| next.2.1.is_none()) {
        let Some(parts) = words.faces(first..first + stretches.len(), source.fonts) else {
            return Ok(HashMap::default());
        };
        lines.push((
            &words.text[stretches[0].0.start..stretches[stretches.len() - 1].0.end],
            parts,
            &stretches[0],
        ));
        first += stretches.len();
    }
    let mixes_scripts = lines.iter().any(|line| mixes_scripts(line.0));
    let falls_back = lines
        .iter()
        .flat_map(|line| &line.1)
        .any(|(_, face, index)| source.fonts.first_face(&words.stretches[*index].1.font) != Some(*face));
    let is_needed = mixes_scripts || direction == TextDirection::Rtl;
    if is_irregular && is_needed {
        warn(
            "text that mixes scripts or has direction: rtl may be shaped or placed wrongly, if it is vertical, on a path, or \
              placed letter by letter",
        );
    }
    if is_irregular || !(is_needed || falls_back) {
        return Ok(HashMap::default());
    }

    let mut placed: HashMap<_, Vec<_>> =
        words.stretches.iter().map(|stretch| (stretch.2.0, Vec::new())).collect();
    let mut pen = 0.0;
    for (text, parts, (_, lettering, (_, start))) in lines.into_iter().filter(|line| !line.0.is_empty()) {
        let options = ParagraphOptions { direction, ..ParagraphOptions::default() };
        let Ok(setting) = words.set(
            text,
            parts,
            &Lettering { line_height: None, ..lettering.clone() },
            (source.fonts, options),
        ) else {
            warn("a text is too long or too large to lay out, so its scripts may be shaped wrongly");
            return Ok(HashMap::default());
        };
        let mut pieces = setting.shown(text, source.fonts);
        let (left, right) = pieces
            .first()
            .zip(pieces.last())
            .map_or((0.0, 0.0), |(first, last)| (first.piece.bounds.x0, last.piece.bounds.x1));
        let Start { x, anchor } = start.unwrap_or(Start { x: None, anchor: 0.0 });
        let is_rtl = direction == TextDirection::Rtl;
        let shift = x.unwrap_or(pen) - (if is_rtl { 1.0 - anchor } else { anchor }) * (right - left) - left;
        pen = shift + if is_rtl { left } else { right };
        pieces.sort_by_key(|shown| shown.piece.range.start);
        for shown in pieces {
            let (node, x) = (words.stretches[shown.stretch].2.0, shown.piece.bounds.x0 + shift);
            placed.entry(node).or_default().push(Placed { shown, x });
        }
    }
    Ok(placed)
}

/// Whether a text has several scripts of one direction, of which one needs rules of its own.
fn mixes_scripts(text: &str) -> bool {
    use Script::{
        Bopomofo, Common, Cyrillic, Greek, Han, Hangul, Hiragana, Inherited, Katakana, Latin, Unknown,
    };
    let scripts = HashSet::from_iter(
        text.chars().map(|it| it.script()).filter(|it| !matches!(it, Common | Inherited | Unknown)),
    );
    let is_simple = |script: &Script| {
        matches!(script, Bopomofo | Cyrillic | Greek | Han | Hangul | Hiragana | Katakana | Latin)
    };
    let (leftward, others): (Vec<_>, Vec<_>) =
        scripts.into_iter().partition(|it| matches!(it, Script::Arabic | Script::Hebrew));
    leftward.len() > 1 || (others.len() > 1 && !others.iter().all(is_simple))
}

impl Gathered {
    fn element(&mut self, source: Source, element: Node, style: &Style, depth: u32) -> Result<()> {
        check_depth(depth)?;
        let given = |name| element.attribute(name).filter(|it: &&str| !it.trim().is_empty());
        let length = |name| given(name).map(|text| source.cascade.length(text, style, Axis::Across));
        let is_set =
            |name, usual: &[&str]| style.inherited(name).is_some_and(|value| !usual.contains(&value));
        self.is_irregular |= ["x", "y", "dy"].into_iter().any(|name| length(name) == Some(None))
            || length("dx").is_some_and(|shift| shift != Some(0.0))
            || given("rotate").or(given("textLength")).is_some()
            || !["a", "text", "tspan"].contains(&element.tag_name().name())
            || is_set("writing-mode", &["horizontal-tb", "lr", "lr-tb", "rl", "rl-tb"])
            || is_set("word-spacing", &["0", "normal"])
            || is_set("font-variant", &["none", "normal"]);
        let (outer, start) = (self.pending, self.words.text.len());
        if depth == 0 || given("x").or(given("y")).is_some() || outer.is_some() {
            let anchor = match style.inherited("text-anchor") {
                Some("middle") => 0.5,
                Some("end") => 1.0,
                _ => 0.0,
            };
            self.pending = Some(Start { x: length("x").flatten().or(outer.and_then(|it| it.x)), anchor });
        }
        for child in element.children() {
            if child.is_text() {
                let before = self.words.text.len();
                self.words.push(child.text().unwrap_or_default(), style, false, (child.id(), None));
                if let Some((_, _, note)) =
                    self.words.stretches.last_mut().filter(|_| self.words.text.len() > before)
                {
                    note.1 = self.pending.take();
                }
            } else if is_svg_element(&child)
                && ["a", "textPath", "tref", "tspan"].contains(&child.tag_name().name())
            {
                let style = source.style(child, style)?;
                if style.own("display") != Some("none") {
                    self.element(source, child, &style, depth + 1)?;
                }
            }
        }
        if self.words.text.len() == start {
            self.pending = outer;
        }
        Ok(())
    }
}
