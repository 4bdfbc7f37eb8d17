//! `touchup_paragraph_*`, and drawing one.

use std::ffi::c_char;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::RwLock;

use super::drawing::TouchupTextOptions;
use super::font_collection::TouchupFontCollection;
use super::style::{TouchupParagraphOptions, TouchupTextStyle, read_paragraph_options, wrap_width};
use crate::BlendMode;
use crate::ffi::scene::path::{TouchupPath, hand_over};
use crate::ffi::scene::recording::TouchupScene;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, read_options};
use crate::ffi::support::status::{TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupBounds, TouchupPoint};
use crate::{CaretMove, FontCollection, Paragraph, ParagraphMetrics, TextLine, TextPosition};

/// Text that is shaped and broken into lines. Its top left corner is the origin, and offsets into
/// its text are in bytes. It needs no renderer.
///
/// Ownership: the host's, until `touchup_paragraph_destroy`. Scenes do not need it.
///
/// Threads: any number at once. `touchup_paragraph_set_width` waits for the others.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupParagraph {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

pub(crate) type SharedParagraph = Arc<RwLock<Paragraph>>;

/// What `touchup_paragraph_get_metrics` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupParagraphMetrics {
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

/// Some bytes of a text.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupTextRange {
    /// The first.
    pub start: usize,
    /// The one after the last.
    pub end: usize,
}

/// One line of a paragraph.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupTextLine {
    /// Its bytes, with trailing spaces and its line break.
    pub range: TouchupTextRange,
    /// Its box, without trailing spaces.
    pub bounds: TouchupBounds,
    /// Where its baseline is.
    pub baseline: f64,
}

/// A place between characters.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupTextPosition {
    /// The bytes before it.
    pub offset: usize,
    /// Not 0 if it keeps to the character before it. Where a line wraps or the direction changes,
    /// one offset has two places.
    pub upstream: u32,
}

/// A move of the caret, as it appears.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupCaretMove {
    /// By one character as the reader counts them.
    Left = 0,
    /// By one character as the reader counts them.
    Right = 1,
    /// To the line above.
    Up = 2,
    /// To the line below.
    Down = 3,
    /// By one word.
    WordLeft = 4,
    /// By one word.
    WordRight = 5,
    /// To the start of its line.
    LineStart = 6,
    /// To the end of its line.
    LineEnd = 7,
}
choices!(TouchupCaretMove => CaretMove { Left, Right, Up, Down, WordLeft, WordRight, LineStart, LineEnd });

impl From<Range<usize>> for TouchupTextRange {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

impl From<TouchupTextPosition> for TextPosition {
    fn from(TouchupTextPosition { offset, upstream }: TouchupTextPosition) -> Self {
        Self { offset, upstream: upstream != 0 }
    }
}

impl From<TextPosition> for TouchupTextPosition {
    fn from(TextPosition { offset, upstream }: TextPosition) -> Self {
        Self { offset, upstream: upstream.into() }
    }
}

/// Lays out UTF-8. `style` may be NULL for the defaults. `fonts` may be the null handle, which
/// leaves only the fonts that the styles name. A library built without the feature `text` gives
/// TOUCHUP_STATUS_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_create(
    fonts: TouchupFontCollection,
    text: *const c_char,
    length: usize,
    style: *const TouchupTextStyle,
    options: *const TouchupParagraphOptions,
    out_paragraph: *mut TouchupParagraph,
) -> TouchupStatus {
    guard(|| {
        let fonts = fonts.get_optional("fonts")?.map_or_else(|| FontCollection::new(false), Ok)?;
        // SAFETY: the caller keeps the pointer contract.
        let (out, text, options) = unsafe {
            let out = Out::new(out_paragraph, "out_paragraph")?;
            (out, pointers::string(text, length, "text")?, read_paragraph_options(style, options)?)
        };
        let paragraph = Paragraph::new(text, &fonts, options)?;
        out.write(TouchupParagraph::register(Arc::new(RwLock::new(paragraph))))
    })
}

/// Ends the handle. What was drawn of the paragraph stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_paragraph_destroy(paragraph: TouchupParagraph) -> TouchupStatus {
    guard(|| paragraph.release("paragraph").map(drop))
}

/// Breaks its lines anew, without shaping it again. `width` may be TOUCHUP_NO_WRAP.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_paragraph_set_width(paragraph: TouchupParagraph, width: f64) -> TouchupStatus {
    guard(|| Ok(paragraph.get("paragraph")?.write().set_width(wrap_width(width))?))
}

/// Sets where tabs lead, from the start of a line: to the next of `count` rising `stops`, and after those
/// to the next multiple of `interval`. A negative one is the default, 8 spaces. With 0, a tab there is as
/// wide as a space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_set_tabs(
    paragraph: TouchupParagraph,
    stops: *const f64,
    count: usize,
    interval: f64,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let stops =
            pointers::collect(unsafe { pointers::Strided::new(stops, count, 0, "stops") }?.iter(), "stops")?;
        let interval = (interval >= 0.0 || interval.is_nan()).then_some(interval);
        Ok(paragraph.get("paragraph")?.write().set_tabs(&stops, interval)?)
    })
}

/// Shows at most `count` lines, or all for 0. If text is left out, the last line ends before the text does.
/// If `ellipsis` is not 0, that line is filled to the last letter that fits, and ends with an ellipsis.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_paragraph_set_max_lines(
    paragraph: TouchupParagraph,
    count: usize,
    ellipsis: u32,
) -> TouchupStatus {
    guard(|| {
        Ok(paragraph.get("paragraph")?.write().set_max_lines((count > 0).then_some(count), ellipsis != 0)?)
    })
}

/// Darkens its small text in later draws, as `touchup_font_create_with_contrast` does.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_paragraph_set_contrast(
    paragraph: TouchupParagraph,
    contrast: f32,
) -> TouchupStatus {
    guard(|| Ok(paragraph.get("paragraph")?.write().set_contrast(contrast)?))
}

/// Reports its size. `out_size` is `sizeof *out_metrics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_metrics(
    paragraph: TouchupParagraph,
    out_metrics: *mut TouchupParagraphMetrics,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let ParagraphMetrics { width, height, min_width, max_width, baseline } =
            paragraph.get("paragraph")?.read().metrics();
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_metrics, out_size, "out_metrics") }?;
        out.write(TouchupParagraphMetrics { width, height, min_width, max_width, baseline })
    })
}

/// Lists its lines, from the top. Even empty text has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_lines(
    paragraph: TouchupParagraph,
    out_lines: *mut TouchupTextLine,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let lines = paragraph.get("paragraph")?.read().lines();
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_lines, capacity, out_count, "out_lines") }?;
        out.write(lines.into_iter().map(|TextLine { range, bounds, baseline }| TouchupTextLine {
            range: range.into(),
            bounds: bounds.into(),
            baseline,
        }))
    })
}

/// Lists the parts of its text that no font has. They show as missing-glyph boxes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_missing(
    paragraph: TouchupParagraph,
    out_ranges: *mut TouchupTextRange,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let paragraph = paragraph.get("paragraph")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_ranges, capacity, out_count, "out_ranges") }?;
        out.write(paragraph.read().missing().iter().cloned().map(Into::into))
    })
}

/// Gives where a caret stands: a box of no width, as high as its line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_caret(
    paragraph: TouchupParagraph,
    position: TouchupTextPosition,
    out_bounds: *mut TouchupBounds,
) -> TouchupStatus {
    guard(|| {
        let caret = paragraph.get("paragraph")?.read().caret(position.into())?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_bounds, "out_bounds") }?.write(caret.into())
    })
}

/// Gives the position nearest to a point, which may lie outside the paragraph.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_position(
    paragraph: TouchupParagraph,
    point: TouchupPoint,
    out_position: *mut TouchupTextPosition,
) -> TouchupStatus {
    guard(|| {
        let position = paragraph.get("paragraph")?.read().position_at(point.into())?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_position, "out_position") }?.write(position.into())
    })
}

/// Gives where a caret goes when a key moves it. `how` is a TouchupCaretMove.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_move_caret(
    paragraph: TouchupParagraph,
    position: TouchupTextPosition,
    how: u32,
    out_position: *mut TouchupTextPosition,
) -> TouchupStatus {
    guard(|| {
        let how = TouchupCaretMove::decode(how, "how")?;
        let moved = paragraph.get("paragraph")?.read().moved(position.into(), how)?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_position, "out_position") }?.write(moved.into())
    })
}

/// As `touchup_paragraph_move_caret`, for a caret that keeps its column through short lines.
///
/// A move up or down aims for the x in `*column`. If that is NaN, it is first set to the caret's. Any other
/// move sets it to NaN, and so should a click or an edit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_move_caret_in_column(
    paragraph: TouchupParagraph,
    position: TouchupTextPosition,
    how: u32,
    column: *mut f64,
    out_position: *mut TouchupTextPosition,
) -> TouchupStatus {
    guard(|| {
        let how = TouchupCaretMove::decode(how, "how")?;
        // SAFETY: the caller keeps the pointer contract.
        let (out_column, out) =
            unsafe { (Out::new(column, "column")?, Out::new(out_position, "out_position")?) };
        // SAFETY: it has just been checked.
        let mut kept = Some(unsafe { column.read_unaligned() }).filter(|x| !x.is_nan());
        let moved = paragraph.get("paragraph")?.read().moved_in_column(position.into(), how, &mut kept)?;
        out_column.write(kept.unwrap_or(f64::NAN))?;
        out.write(moved.into())
    })
}

/// Gives the word nearest to a point, or the spaces or the sign there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_word(
    paragraph: TouchupParagraph,
    point: TouchupPoint,
    out_range: *mut TouchupTextRange,
) -> TouchupStatus {
    guard(|| {
        let word = paragraph.get("paragraph")?.read().word_at(point.into())?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_range, "out_range") }?.write(word.into())
    })
}

/// Lists the boxes that highlight a range: one for each line, or more where directions mix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paragraph_get_selection(
    paragraph: TouchupParagraph,
    selection: TouchupTextRange,
    out_boxes: *mut TouchupBounds,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let boxes = paragraph.get("paragraph")?.read().selection(selection.start..selection.end)?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_boxes, capacity, out_count, "out_boxes") }?;
        out.write(boxes.into_iter().map(Into::into))
    })
}

/// Draws a paragraph with its top left corner at `origin`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_paragraph(
    scene: TouchupScene,
    paragraph: TouchupParagraph,
    origin: TouchupPoint,
    options: *const TouchupTextOptions,
) -> TouchupStatus {
    guard(|| {
        let paragraph = paragraph.get("paragraph")?;
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { read_options(options) }?;
        let blend = Some(options.brush()?.blend).filter(|&blend| blend != BlendMode::Normal);
        if options.paint.id != 0 || options.antialias == 0 {
            refuse!(
                InvalidArgument,
                "options.paint and options.antialias do not apply to a paragraph, which its styles paint"
            );
        }
        scene.record(|scene| {
            scene.blended_paragraph(&paragraph.read(), origin.into(), blend, options.transform.into())
        })
    })
}

/// Creates the outlines of a paragraph's glyphs, with its top left corner at `origin`. Underlines,
/// strikethroughs and the pictures of colour glyphs are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_paragraph(
    paragraph: TouchupParagraph,
    origin: TouchupPoint,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    guard(|| {
        let path = paragraph.get("paragraph")?.read().path(origin.into())?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { hand_over(path, out_path) }
    })
}
