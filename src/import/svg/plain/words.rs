//! Gathers styled text, and lays it out as a paragraph in the fonts that usvg will draw it with.

use icu_properties::props::JoiningType;
use std::borrow::Cow;
use std::ops::Range;

use usvg::fontdb;

use crate::base::error::Result;
use crate::import::svg::css::{Style, stretch_of};
use crate::import::svg::fonts::{Fonts, Wanted};
use crate::import::svg::markup::Markup;
use crate::text::paragraph::Piece;
use crate::text::{Paragraph, ParagraphOptions, TextDirection, TextSpan, TextStyle};

pub(super) fn keeps_spaces(white_space: &str) -> bool {
    matches!(white_space, "pre" | "pre-wrap" | "break-spaces")
}

/// A plain colour, with `currentColor` replaced.
pub(super) fn solid<'a>(color: &'a str, style: &'a Style) -> &'a str {
    if color.starts_with('#') { color } else { style.color() }
}

/// A text as `text-transform` changes it.
pub(super) fn in_case<'a>(text: &'a str, style: &Style) -> Cow<'a, str> {
    match text.chars().any(char::is_alphabetic).then(|| style.inherited("text-transform")).flatten() {
        Some("uppercase") => text.to_uppercase().into(),
        Some("lowercase") => text.to_lowercase().into(),
        Some("capitalize") => {
            let word = |word: &str| {
                let (start, rest) = word.split_at(word.find(char::is_alphanumeric).unwrap_or(0));
                let mut letters = rest.chars();
                format!(
                    "{start}{}{}",
                    String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase)),
                    letters.as_str()
                )
            };
            text.split_inclusive([' ', '\n', '\t', '-']).map(word).collect()
        }
        _ => text.into(),
    }
}

/// What decides the glyphs of a text and their places.
#[derive(Clone)]
pub(super) struct Lettering {
    pub font: Wanted,
    pub size: f64,
    pub letter_spacing: f64,
    /// A multiple of `size`.
    pub line_height: Option<f64>,
}

impl Lettering {
    pub fn of(style: &Style) -> Self {
        let families =
            style.inherited("font-family").map(|list| list.trim_matches('\'').split("','").map(String::from));
        let size = style.font_size();
        Self {
            font: Wanted {
                families: families.into_iter().flatten().collect(),
                weight: style.weight() as u16,
                stretch: stretch_of(style.inherited("font-stretch").unwrap_or_default()).into(),
                style: match style.inherited("font-style") {
                    Some("italic") => fontdb::Style::Italic,
                    Some("oblique") => fontdb::Style::Oblique,
                    _ => fontdb::Style::Normal,
                },
            },
            size,
            letter_spacing: style.inherited("letter-spacing").and_then(|it| it.parse().ok()).unwrap_or(0.0),
            line_height: style.inherited("line-height").and_then(|text| match text.strip_suffix("px") {
                Some(pixels) => Some(pixels.parse::<f64>().ok()? / size).filter(|share| share.is_finite()),
                None => text.parse().ok(),
            }),
        }
    }
}

/// Text whose spaces have been collapsed. Each stretch has a note of the caller's.
pub(super) struct Words<Note> {
    pub text: String,
    pub stretches: Vec<(Range<usize>, Lettering, Note)>,
    /// Whether the text ends with a space that goes if nothing follows it.
    has_loose_space: bool,
}

impl<Note> Default for Words<Note> {
    fn default() -> Self {
        Self { text: String::new(), stretches: Vec::new(), has_loose_space: false }
    }
}

/// A paragraph, and the ranges of its text that each have one face and one stretch, by its index.
pub(super) struct Setting {
    pub paragraph: Paragraph,
    parts: Vec<(Range<usize>, fontdb::ID, usize)>,
}

impl<Note> Words<Note> {
    /// Adds a text node. Only in HTML can it have line breaks and tabs.
    pub fn push(&mut self, text: &str, style: &Style, is_html: bool, note: Note) {
        let white_space = style.inherited("white-space").unwrap_or("normal");
        let (mut start, is_kept) = (self.text.len(), keeps_spaces(white_space));
        for character in in_case(text, style).chars() {
            if character == '\n' && is_html && (is_kept || white_space == "pre-line") {
                self.trim();
                start = start.min(self.text.len());
                self.text.push('\n');
            } else if !matches!(character, ' ' | '\t' | '\n' | '\r') || (is_kept && is_html) {
                self.text.push(character);
                self.has_loose_space = false;
            } else if is_kept || !(self.has_loose_space || self.text.is_empty() || self.text.ends_with('\n'))
            {
                self.text.push(' ');
                self.has_loose_space = !is_kept;
            }
        }
        self.stretches.push((start..self.text.len(), Lettering::of(style), note));
    }

    pub fn break_line(&mut self, style: &Style, note: Note) {
        self.trim();
        self.text.push('\n');
        self.stretches.push((self.text.len() - 1..self.text.len(), Lettering::of(style), note));
    }

    /// Drops the space at the end, if that may go.
    pub fn trim(&mut self) {
        if std::mem::take(&mut self.has_loose_space) {
            self.truncate(self.text.len() - 1);
        }
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        for (range, ..) in self.stretches.iter_mut().rev().take_while(|(range, ..)| range.end > length) {
            *range = range.start.min(length)..length;
        }
    }

    /// Each stretch's faces. `None` if there is no font.
    pub fn faces(
        &self,
        stretches: Range<usize>,
        fonts: &Fonts,
    ) -> Option<Vec<(Range<usize>, fontdb::ID, usize)>> {
        let offset = self.stretches.get(stretches.start).map_or(0, |stretch| stretch.0.start);
        let mut parts = Vec::new();
        for index in stretches {
            let (range, lettering, _) = &self.stretches[index];
            let start = range.start - offset;
            let faces = fonts.faces_for(&self.text[range.clone()], &lettering.font)?;
            parts.extend(
                faces.into_iter().map(|(own, face)| (start + own.start..start + own.end, face, index)),
            );
        }
        Some(parts)
    }

    /// Lays out some stretches, with their `parts` from [`Self::faces`]. No line is lower than one in `least`.
    pub fn set(
        &self,
        text: &str,
        parts: Vec<(Range<usize>, fontdb::ID, usize)>,
        least: &Lettering,
        (fonts, options): (&Fonts, ParagraphOptions),
    ) -> Result<Setting> {
        let style = |face: Option<fontdb::ID>, lettering: &Lettering| TextStyle {
            font: face.and_then(|face| fonts.font(face)),
            size: lettering.size,
            weight: Some(lettering.font.weight.into()),
            letter_spacing: lettering.letter_spacing,
            line_height: lettering.line_height,
            ..TextStyle::default()
        };
        let span = |(range, face, index): &(Range<usize>, fontdb::ID, usize)| TextSpan {
            range: range.clone(),
            style: style(Some(*face), &self.stretches[*index].1),
        };
        let options = ParagraphOptions {
            style: style(fonts.first_face(&least.font), least),
            spans: parts.iter().map(span).collect(),
            ..options
        };
        let breaks = Some(parley::CHROMIUM_LINE_BREAK_OVERRIDE);
        Ok(Setting { paragraph: Paragraph::with_breaks(text, fonts.collection(), options, breaks)?, parts })
    }
}

pub(super) fn direction(style: &Style) -> TextDirection {
    if style.inherited("direction") == Some("rtl") { TextDirection::Rtl } else { TextDirection::Ltr }
}

/// A piece of a line, as usvg must be given it.
pub(super) struct Shown {
    pub piece: Piece,
    pub stretch: usize,
    text: String,
    family: String,
}

impl Setting {
    pub fn shown(&self, text: &str, fonts: &Fonts) -> Vec<Shown> {
        const OVERRIDE_TO_RTL: char = '\u{202e}';
        // The mark keeps a space before it from counting as the end of a line.
        const END_OVERRIDE: &str = "\u{200f}\u{202c}";
        let shown = |piece: Piece| {
            let &(_, face, stretch) =
                self.parts.get(self.parts.partition_point(|part| part.0.end <= piece.range.start))?;
            let own = &text[piece.range.clone()];
            let own = own
                .strip_suffix('\u{ad}')
                .filter(|_| piece.is_last)
                .map_or(own.into(), |word| format!("{word}-"));
            // usvg shapes each piece alone, so it is told of a neighbour that it joins.
            let joiner = |neighbour: Option<char>, side| match neighbour.map(joining) {
                Some(kind) if kind == JoiningType::DualJoining || kind == side => "\u{200d}",
                _ => "",
            };
            let before = joiner(text[..piece.range.start].chars().next_back(), JoiningType::LeftJoining);
            let own = format!(
                "{before}{own}{}",
                joiner(text[piece.range.end..].chars().next(), JoiningType::RightJoining)
            );
            // usvg would put the signs at its ends in the other direction.
            let text = if piece.is_rtl { format!("{OVERRIDE_TO_RTL}{own}{END_OVERRIDE}") } else { own };
            Some(Shown { piece, stretch, text, family: fonts.name_of(face) })
        };
        self.paragraph.pieces().into_iter().filter_map(shown).collect()
    }
}

fn joining(character: char) -> JoiningType {
    icu_properties::CodePointMapData::<JoiningType>::new().get(character)
}

impl Shown {
    /// Ends an open `<text>` or `<tspan>`, which starts at `x`.
    pub fn finish(&self, tag: &str, x: f64, out: &mut Markup) -> Result<()> {
        out.attribute("x", x).attribute("font-family", format_args!("'{}'", self.family));
        out.attribute("text-anchor", "start").attribute("xml:space", "preserve");
        // usvg would space the marks around joined letters, which take no spacing themselves.
        if self.text.chars().any(|it| joining(it) == JoiningType::DualJoining) {
            out.attribute("letter-spacing", 0);
        }
        out.content()?.escaped(&self.text).close(tag);
        Ok(())
    }
}
