//! `touchup_font_*`.

use std::ffi::{c_char, c_void};

use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray};
use crate::ffi::support::status::TouchupStatus;
use crate::ffi::support::values::TouchupPoint;
use crate::{Font, Glyph};

/// One face of a TrueType or OpenType file. It needs no renderer.
///
/// Ownership: the host's, until `touchup_font_destroy`. Scenes that use it keep it alive.
///
/// Threads: any number at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupFont {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// A glyph that `touchup_font_shape` has placed.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TouchupGlyph {
    /// Its index in the font.
    pub id: u32,
    /// Its origin, from the start of the baseline.
    pub position: TouchupPoint,
}

/// What `touchup_font_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupFontInfo {
    /// Glyph ids are below this.
    pub glyph_count: u32,
    /// Which face of its file it is.
    pub index: u32,
    /// 1 if it has glyphs with colours of their own, as emoji fonts do.
    pub has_color: u32,
    /// The size that it is hinted at, or 0.
    pub hinted_size: f32,
    /// Its contrast for small text.
    pub contrast: f32,
}

/// What `touchup_font_get_metrics` reports. The three add up to the distance between baselines.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupFontMetrics {
    /// How far a line reaches above its baseline.
    pub ascent: f64,
    /// How far it reaches below.
    pub descent: f64,
    /// The space between lines.
    pub line_gap: f64,
}

/// Creates a font from a copy of a file's bytes. `index` picks a face of a collection, and is 0
/// otherwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_create(
    data: *const c_void,
    length: usize,
    index: u32,
    out_font: *mut TouchupFont,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, data) =
            unsafe { (Out::new(out_font, "out_font")?, pointers::copy_bytes(data.cast(), length, "data")?) };
        out.write(TouchupFont::register(Font::from_bytes(data, index)?))
    })
}

/// As `touchup_font_create`, reading the bytes from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_create_from_file(
    file_name: *const c_char,
    index: u32,
    out_font: *mut TouchupFont,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, file_name) = unsafe { (Out::new(out_font, "out_font")?, pointers::file_name(file_name)?) };
        out.write(TouchupFont::register(Font::from_file(file_name, index)?))
    })
}

/// Ends the handle. What was drawn with the font stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_font_destroy(font: TouchupFont) -> TouchupStatus {
    guard(|| font.release("font").map(drop))
}

/// Reports what does not depend on a size. `out_size` is `sizeof *out_info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_get_info(
    font: TouchupFont,
    out_info: *mut TouchupFontInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        let info = TouchupFontInfo {
            glyph_count: font.glyph_count(),
            index: font.index(),
            has_color: font.has_color().into(),
            hinted_size: font.hinted_size().unwrap_or(0.0) as f32,
            contrast: font.contrast(),
        };
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_info, out_size, "out_info") }?.write(info)
    })
}

/// Lists the bytes of its family's name, which ends with a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_get_family(
    font: TouchupFont,
    out_name: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let name = font.get("font")?.family() + "\0";
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_name, capacity, out_count, "out_name") }?.write(name.bytes())
    })
}

/// Lists the bytes of its file, as they were when it was created.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_get_data(
    font: TouchupFont,
    out_data: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { OutArray::new(out_data, capacity, out_count, "out_data") }?
            .write(font.data().iter().copied())
    })
}

/// Reports the height of a line at `size` units to the em. `out_size` is `sizeof *out_metrics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_get_metrics(
    font: TouchupFont,
    size: f64,
    out_metrics: *mut TouchupFontMetrics,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let metrics = font.get("font")?.metrics(size)?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::report(out_metrics, out_size, "out_metrics") }?.write(TouchupFontMetrics {
            ascent: metrics.ascent,
            descent: metrics.descent,
            line_gap: metrics.line_gap,
        })
    })
}

/// Gives the width of the longest line that `touchup_scene_draw_text` would draw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_measure(
    font: TouchupFont,
    size: f64,
    text: *const c_char,
    length: usize,
    out_advance: *mut f64,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let (text, out) =
            unsafe { (pointers::string(text, length, "text")?, Out::new(out_advance, "out_advance")?) };
        out.write(font.measure(text, size)?)
    })
}

/// Lists the glyphs of one line of UTF-8, for `touchup_scene_draw_glyphs`. `out_advance` receives
/// the line's width, and may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_shape(
    font: TouchupFont,
    size: f64,
    text: *const c_char,
    length: usize,
    out_glyphs: *mut TouchupGlyph,
    capacity: usize,
    out_count: *mut usize,
    out_advance: *mut f64,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let (text, out_glyphs, out_advance) = unsafe {
            let out_glyphs = OutArray::new(out_glyphs, capacity, out_count, "out_glyphs")?;
            (pointers::string(text, length, "text")?, out_glyphs, Out::optional(out_advance))
        };
        let line = font.shape(text, size)?;
        let placed = |&Glyph { id, x, y }| TouchupGlyph { id, position: TouchupPoint { x, y } };
        out_glyphs.write(line.glyphs.iter().map(placed))?;
        out_advance.map_or(Ok(()), |out| out.write(line.advance))
    })
}
