//! `touchup_font_collection_*`.

use std::ffi::c_char;

use super::font::TouchupFont;
use super::style::TouchupFontStyle;
use crate::FontCollection;
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, OutArray, growable, read_options};
use crate::ffi::support::status::TouchupStatus;
use crate::ffi::support::values::TOUCHUP_NUL_TERMINATED;

/// Fonts by family, for paragraphs to choose from and fall back on. It needs no renderer.
///
/// Ownership: the host's, until `touchup_font_collection_destroy`. Paragraphs keep what they need.
///
/// Threads: any. Paragraphs are created one at a time from each collection.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupFontCollection {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// Start from TOUCHUP_FONT_COLLECTION_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupFontCollectionOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// Not 0 to include the system's fonts, which takes a while. Default: 1.
    pub system_fonts: u32,
    /// Leave it 0.
    pub reserved: u32,
}
growable!(TouchupFontCollectionOptions, "TOUCHUP_FONT_COLLECTION_OPTIONS_INIT", { system_fonts: 1, reserved: 0 });

/// Creates a collection. A library built without the feature `text` gives TOUCHUP_STATUS_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_collection_create(
    options: *const TouchupFontCollectionOptions,
    out_fonts: *mut TouchupFontCollection,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, options) = unsafe { (Out::new(out_fonts, "out_fonts")?, read_options(options)?) };
        out.write(TouchupFontCollection::register(FontCollection::new(options.system_fonts != 0)?))
    })
}

/// Ends the handle.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_font_collection_destroy(fonts: TouchupFontCollection) -> TouchupStatus {
    guard(|| fonts.release("fonts").map(drop))
}

/// Adds each face of a font's file to its family. Text falls back on the families in this order,
/// and then on the system's.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_font_collection_add(
    fonts: TouchupFontCollection,
    font: TouchupFont,
) -> TouchupStatus {
    guard(|| Ok(fonts.get("fonts")?.add(&font.get("font")?)?))
}

/// Says which family a generic one of CSS stands for, such as "serif", "monospace" or "emoji".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_collection_set_generic(
    fonts: TouchupFontCollection,
    generic: *const c_char,
    family: *const c_char,
) -> TouchupStatus {
    guard(|| {
        let fonts = fonts.get("fonts")?;
        // SAFETY: the caller keeps the pointer contract.
        let string = |first, argument| unsafe { pointers::string(first, TOUCHUP_NUL_TERMINATED, argument) };
        Ok(fonts.set_generic(string(generic, "generic")?, string(family, "family")?)?)
    })
}

/// Creates a handle to the face of a family that is nearest to a weight, from 1 to 1000, and a
/// TouchupFontStyle. `family` may be a generic one of CSS, such as "sans-serif".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_collection_find(
    fonts: TouchupFontCollection,
    family: *const c_char,
    weight: f32,
    style: u32,
    out_font: *mut TouchupFont,
) -> TouchupStatus {
    guard(|| {
        let (fonts, style) = (fonts.get("fonts")?, TouchupFontStyle::decode(style, "style")?);
        // SAFETY: the caller keeps the pointer contract.
        let (family, out) = unsafe {
            (pointers::string(family, TOUCHUP_NUL_TERMINATED, "family")?, Out::new(out_font, "out_font")?)
        };
        out.write(TouchupFont::register(fonts.find(family, weight, style)?))
    })
}

/// Lists the bytes of its families' names, sorted. Each name ends with a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_font_collection_get_families(
    fonts: TouchupFontCollection,
    out_names: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let fonts = fonts.get("fonts")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_names, capacity, out_count, "out_names") }?;
        let names: String = fonts.families().into_iter().map(|name| name + "\0").collect();
        out.write(names.bytes())
    })
}
