//! What paragraphs take and report.

use std::ops::Range;

use crate::base::color::Color;
use crate::geometry::Bounds;
use crate::scene::Paint;
use crate::text::Font;
use crate::text::font::settings::FontSetting;

/// Whether letters lean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FontStyle {
    /// Upright, or as [`TextStyle::font`] is.
    #[default]
    Normal,
    /// The family's italic, else its oblique, else its upright face slanted.
    Italic,
}

/// How a stretch of text looks.
#[derive(Clone, Debug, PartialEq)]
pub struct TextStyle {
    /// The first font to try, with its variations.
    pub font: Option<Font>,
    /// The families to try next, as in CSS: `"Inter, 'Noto Sans Arabic', sans-serif"`.
    pub family: String,
    /// Units to the em.
    pub size: f64,
    /// From 1 to 1000, where 700 is bold. By default that of `font`, or 400.
    pub weight: Option<f32>,
    /// Whether it leans.
    pub style: FontStyle,
    /// What its glyphs and lines are painted with, in the space that the paragraph is placed in.
    pub paint: Paint,
    /// Whether a line runs under it.
    pub underline: bool,
    /// Whether a line runs through it.
    pub strikethrough: bool,
    /// Added after each letter, except in scripts whose letters join.
    pub letter_spacing: f64,
    /// The height of its lines, as a multiple of `size`. By default the font's own.
    pub line_height: Option<f64>,
    /// A BCP 47 tag such as `"ja"`, which picks regional forms and fallback fonts. Empty for none.
    pub language: String,
    /// OpenType features.
    pub features: Vec<FontSetting>,
    /// Axes, for whichever fonts have them.
    pub variations: Vec<FontSetting>,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            font: None,
            family: String::new(),
            size: 14.0,
            weight: None,
            style: FontStyle::Normal,
            paint: Color::BLACK.into(),
            underline: false,
            strikethrough: false,
            letter_spacing: 0.0,
            line_height: None,
            language: String::new(),
            features: Vec::new(),
            variations: Vec::new(),
        }
    }
}

/// Some bytes of a paragraph's text, with a style that replaces the paragraph's.
#[derive(Clone, Debug, PartialEq)]
pub struct TextSpan {
    /// Its bytes.
    pub range: Range<usize>,
    /// Its whole style.
    pub style: TextStyle,
}

/// Where lines lie in a paragraph's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextAlign {
    /// On the side where its direction starts.
    #[default]
    Start,
    /// On the other side.
    End,
    /// On the left.
    Left,
    /// In the middle.
    Center,
    /// On the right.
    Right,
    /// Wrapped lines fill the width, with wider spaces, or wider letters in scripts that have no spaces.
    Justify,
}

/// The main direction of a paragraph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextDirection {
    /// That of its first letter.
    #[default]
    Auto,
    /// Left to right.
    Ltr,
    /// Right to left.
    Rtl,
}

/// How to lay out a paragraph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParagraphOptions {
    /// Of the text outside the spans. No line is lower than this style's.
    pub style: TextStyle,
    /// Where they overlap, the later one counts.
    pub spans: Vec<TextSpan>,
    /// Where lines wrap. Without it they end only at line breaks.
    pub width: Option<f64>,
    /// Where lines lie in `width`, or else in the width of the longest.
    pub align: TextAlign,
    /// The main direction.
    pub direction: TextDirection,
    /// The pixels to a unit that it will be shown at. With it, lines are whole pixels high, and glyphs are
    /// hinted for each view's scale.
    pub hinting: Option<f64>,
}

/// The size of a paragraph, whose top left corner is the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ParagraphMetrics {
    /// Of its longest line, without trailing spaces.
    pub width: f64,
    /// Of all its lines.
    pub height: f64,
    /// The least width that breaks no word.
    pub min_width: f64,
    /// The least width that wraps no line.
    pub max_width: f64,
    /// Where its first baseline is.
    pub baseline: f64,
}

/// One line of a paragraph.
#[derive(Clone, Debug, PartialEq)]
pub struct TextLine {
    /// Its bytes, with trailing spaces and its line break.
    pub range: Range<usize>,
    /// Its box, without trailing spaces.
    pub bounds: Bounds,
    /// Where its baseline is.
    pub baseline: f64,
}

/// A place between characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextPosition {
    /// The bytes before it.
    pub offset: usize,
    /// Whether it keeps to the character before it. Where a line wraps or the direction changes, one offset
    /// has two places.
    pub upstream: bool,
}

impl From<usize> for TextPosition {
    fn from(offset: usize) -> Self {
        Self { offset, upstream: false }
    }
}

/// A move of the caret, as it appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaretMove {
    /// By one character as the reader counts them.
    Left,
    /// By one character as the reader counts them.
    Right,
    /// To the line above.
    Up,
    /// To the line below.
    Down,
    /// By one word.
    WordLeft,
    /// By one word.
    WordRight,
    /// To the start of its line.
    LineStart,
    /// To the end of its line.
    LineEnd,
}
