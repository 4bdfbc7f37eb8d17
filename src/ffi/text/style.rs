//! What `touchup_paragraph_create` takes.

use std::ffi::c_char;
use std::ptr;

use super::font::TouchupFont;
use super::font_variants::{TouchupFontSetting, read_settings};
use crate::base::limits::MAX_SPANS;
use crate::ffi::scene::paint::TouchupPaint;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Strided, growable, read_growable, read_options};
use crate::ffi::support::status::{Outcome, refuse};
use crate::ffi::support::values::{TOUCHUP_NUL_TERMINATED, TouchupColor};
use crate::{Color, FontStyle, ParagraphOptions, TextAlign, TextDirection, TextSpan, TextStyle};

/// As a paragraph's width: its lines end only at line breaks.
pub const TOUCHUP_NO_WRAP: f64 = -1.0;

/// Whether letters lean.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupFontStyle {
    /// Upright, or as the style's `font` is.
    Normal = 0,
    /// The family's italic, else its oblique, else its upright face slanted.
    Italic = 1,
}
choices!(TouchupFontStyle => FontStyle { Normal, Italic });

/// Where lines lie in a paragraph's width.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupTextAlign {
    /// On the side where its direction starts.
    Start = 0,
    /// On the other side.
    End = 1,
    /// On the left.
    Left = 2,
    /// In the middle.
    Center = 3,
    /// On the right.
    Right = 4,
    /// Wrapped lines fill the width, with wider spaces.
    Justify = 5,
}
choices!(TouchupTextAlign => TextAlign { Start, End, Left, Center, Right, Justify });

/// The main direction of a paragraph.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupTextDirection {
    /// That of its first letter.
    Auto = 0,
    /// Left to right.
    Ltr = 1,
    /// Right to left.
    Rtl = 2,
}
choices!(TouchupTextDirection => TextDirection { Auto, Ltr, Rtl });

/// How a stretch of text looks. Start from TOUCHUP_TEXT_STYLE_INIT, or from a copy of another.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupTextStyle {
    /// Set by the initialiser.
    pub size: usize,
    /// The first font to try, with its variations. Default: the null handle, for none.
    pub font: TouchupFont,
    /// The families to try next, as in CSS: "Inter, sans-serif". Default: NULL, for none.
    pub family: *const c_char,
    /// Units to the em. Default: 14.
    pub font_size: f64,
    /// From 1 to 1000, where 700 is bold. Default: 0, for that of `font`, or else 400.
    pub weight: f32,
    /// A TouchupFontStyle. Default: normal.
    pub style: u32,
    /// Default: black.
    pub color: TouchupColor,
    /// Not 0 for a line under it. Default: 0.
    pub underline: u32,
    /// Not 0 for a line through it. Default: 0.
    pub strikethrough: u32,
    /// Added after each letter. Default: 0.
    pub letter_spacing: f64,
    /// The height of its lines, as a multiple of `font_size`. Default: 0, for the font's own.
    pub line_height: f64,
    /// A BCP 47 tag such as "ja", which picks regional forms and fallback fonts. Default: NULL.
    pub language: *const c_char,
    /// OpenType features.
    pub features: *const TouchupFontSetting,
    /// The number of `features`. Default: 0.
    pub feature_count: usize,
    /// Axes, for whichever fonts have them.
    pub variations: *const TouchupFontSetting,
    /// The number of `variations`. Default: 0.
    pub variation_count: usize,
    /// What to paint with, in the coordinates that the paragraph is drawn in. `color` multiplies it, so
    /// set that to white. Default: the null handle, for the colour alone.
    pub paint: TouchupPaint,
}
growable!(TouchupTextStyle, "TOUCHUP_TEXT_STYLE_INIT", {
    font: TouchupFont::default(),
    family: ptr::null(),
    font_size: 14.0,
    weight: 0.0,
    style: TouchupFontStyle::Normal as u32,
    color: Color::BLACK.into(),
    underline: 0,
    strikethrough: 0,
    letter_spacing: 0.0,
    line_height: 0.0,
    language: ptr::null(),
    features: ptr::null(),
    feature_count: 0,
    variations: ptr::null(),
    variation_count: 0,
    paint: TouchupPaint::default(),
}, telltales: [font_size, color]);

/// Some bytes of a paragraph's text, with a style that replaces the paragraph's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupTextSpan {
    /// Its first byte.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Its whole style.
    pub style: *const TouchupTextStyle,
}

/// Start from TOUCHUP_PARAGRAPH_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupParagraphOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// Where lines wrap. Default: TOUCHUP_NO_WRAP.
    pub width: f64,
    /// A TouchupTextAlign, within `width` or else the longest line. Default: start.
    pub align: u32,
    /// A TouchupTextDirection. Default: auto.
    pub direction: u32,
    /// The pixels to a unit that it will be shown at. With it, lines are whole pixels high, and
    /// glyphs are hinted for each view's scale. Default: 0, for no hinting.
    pub hinting: f64,
    /// Where they overlap, the later one counts.
    pub spans: *const TouchupTextSpan,
    /// The number of `spans`. Default: 0.
    pub span_count: usize,
}
growable!(TouchupParagraphOptions, "TOUCHUP_PARAGRAPH_OPTIONS_INIT", {
    width: TOUCHUP_NO_WRAP,
    align: TouchupTextAlign::Start as u32,
    direction: TouchupTextDirection::Auto as u32,
    hinting: 0.0,
    spans: ptr::null(),
    span_count: 0,
});

pub(crate) fn wrap_width(width: f64) -> Option<f64> {
    (width != TOUCHUP_NO_WRAP).then_some(width)
}

/// The arguments `style` and `options`, either of which may be null.
pub(crate) unsafe fn read_paragraph_options(
    style: *const TouchupTextStyle,
    options: *const TouchupParagraphOptions,
) -> Outcome<ParagraphOptions> {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (options, read_style) =
        (unsafe { read_options(options) }?, |style, name: &str| unsafe { read_style(style, name) });
    if options.span_count > MAX_SPANS {
        refuse!(
            LimitExceeded,
            "options.spans has {} elements; it can have at most {MAX_SPANS}",
            options.span_count
        );
    }
    // SAFETY: as above.
    let spans = unsafe { Strided::new(options.spans, options.span_count, 0, "options.spans") }?;
    let spans = spans.iter().enumerate().map(|(index, TouchupTextSpan { start, end, style })| {
        Ok(TextSpan {
            range: start..end,
            style: read_style(style, &format!("options.spans[{index}].style"))?,
        })
    });
    Ok(ParagraphOptions {
        style: if style.is_null() { TextStyle::default() } else { read_style(style, "style")? },
        spans: spans.collect::<Outcome<_>>()?,
        width: wrap_width(options.width),
        align: TouchupTextAlign::decode(options.align, "options.align")?,
        direction: TouchupTextDirection::decode(options.direction, "options.direction")?,
        hinting: (options.hinting != 0.0).then_some(options.hinting),
    })
}

unsafe fn read_style(style: *const TouchupTextStyle, argument: &str) -> Outcome<TextStyle> {
    let field = |name| format!("{argument}.{name}");
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let style = unsafe { read_growable(style, argument) }?;
    let string = |first: *const c_char, name| match first.is_null() {
        true => Ok(String::new()),
        // SAFETY: as above.
        false => unsafe { pointers::string(first, TOUCHUP_NUL_TERMINATED, &field(name)) }.map(String::from),
    };
    // SAFETY: as above.
    let settings = |first, count, name| unsafe { read_settings(first, count, &field(name)) };
    Ok(TextStyle {
        font: style.font.get_optional(&field("font"))?,
        family: string(style.family, "family")?,
        size: style.font_size,
        weight: (style.weight != 0.0).then_some(style.weight),
        style: TouchupFontStyle::decode(style.style, &field("style"))?,
        paint: match style.paint.get_optional(&field("paint"))? {
            Some(paint) => paint.tinted(style.color.into())?,
            None => Color::from(style.color).into(),
        },
        underline: style.underline != 0,
        strikethrough: style.strikethrough != 0,
        letter_spacing: style.letter_spacing,
        line_height: (style.line_height != 0.0).then_some(style.line_height),
        language: string(style.language, "language")?,
        features: settings(style.features, style.feature_count, "features")?,
        variations: settings(style.variations, style.variation_count, "variations")?,
    })
}
