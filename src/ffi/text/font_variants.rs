//! Variable and hinted fonts.

use std::ffi::c_char;

use super::font::TouchupFont;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, Strided};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::TOUCHUP_NUL_TERMINATED;
use crate::{FontAxis, FontSetting};

/// A value for an OpenType feature, or for an axis of a variable font.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupFontSetting {
    /// Four ASCII characters and a NUL, such as "tnum" or "wght".
    pub tag: *const c_char,
    /// For a feature: 0 is off, 1 is on, and more picks an alternate.
    pub value: f64,
}

/// A range over which a variable font varies.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupFontAxis {
    /// Its name, such as "wght", with a NUL.
    pub tag: [c_char; 8],
    /// Its least value.
    pub min_value: f64,
    /// Its value in the file's default instance.
    pub default_value: f64,
    /// Its greatest value.
    pub max_value: f64,
    /// Its value in this font.
    pub value: f64,
}

pub(crate) unsafe fn read_settings(
    first: *const TouchupFontSetting,
    count: usize,
    argument: &str,
) -> Outcome<Vec<FontSetting>> {
    // SAFETY: the caller keeps the pointer contract.
    let given = unsafe { Strided::new(first, count, 0, argument) }?;
    let mut settings = pointers::reserve(count, argument)?;
    for (index, TouchupFontSetting { tag, value }) in given.iter().enumerate() {
        let name = format!("{argument}[{index}].tag");
        // SAFETY: the contract covers the pointers inside a struct too.
        let tag = unsafe { pointers::string(tag, TOUCHUP_NUL_TERMINATED, &name) }?;
        match tag.as_bytes().try_into() {
            Ok(bytes) if tag.is_ascii() => settings.push(FontSetting::new(bytes, value as f32)),
            _ => refuse!(InvalidArgument, "{name} is {tag:?}; it must be four ASCII characters"),
        }
    }
    Ok(settings)
}

/// Creates a font that shares the file of `font`, with some of its axes moved. A value beyond an
/// axis stops at its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_create_variation(
    font: TouchupFont,
    variations: *const TouchupFontSetting,
    count: usize,
    out_font: *mut TouchupFont,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let (out, variations) =
            unsafe { (Out::new(out_font, "out_font")?, read_settings(variations, count, "variations")?) };
        out.write(TouchupFont::register(font.with_variations(&variations)?))
    })
}

/// Creates a font that shares the file of `font`, with outlines fitted to the pixel rows at `size`
/// pixels to the em, or unhinted for 0. Where its text shows at another size, it is hinted for that one.
/// Baselines move to the nearest line between two rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_create_hinted(
    font: TouchupFont,
    size: f64,
    out_font: *mut TouchupFont,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_font, "out_font") }?;
        out.write(TouchupFont::register(font.hinted(size)?))
    })
}

/// Creates a font that shares the file of `font`, with darker small text. `contrast` is from 0, for none,
/// to 1. At 1, stems are 0.4 px thicker wherever the text shows at up to 16 px to the em. That fades out
/// by 36 px.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_create_with_contrast(
    font: TouchupFont,
    contrast: f32,
    out_font: *mut TouchupFont,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_font, "out_font") }?;
        out.write(TouchupFont::register(font.with_contrast(contrast)?))
    })
}

/// Lists a font's axes, of which only a variable font has any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_get_axes(
    font: TouchupFont,
    out_axes: *mut TouchupFontAxis,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let axes = font.get("font")?.axes();
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_axes, capacity, out_count, "out_axes") }?;
        out.write(axes.into_iter().map(|FontAxis { tag, min, default, max, value }| TouchupFontAxis {
            tag: std::array::from_fn(|index| tag.get(index).map_or(0, |&byte| byte as c_char)),
            min_value: min.into(),
            default_value: default.into(),
            max_value: max.into(),
            value: value.into(),
        }))
    })
}
