//! `touchup_svg_*`.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;

use super::recording::TouchupScene;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::logging;
use crate::ffi::support::pointers::{self, Out, OutArray, Strided, borrow_bytes, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::TOUCHUP_NUL_TERMINATED;
use crate::{Svg, SvgOptions};

/// An SVG document that has been read: its drawing, its size and its warnings. It needs no renderer.
///
/// Ownership: the host's, until `touchup_svg_destroy`. Scenes keep what they need.
///
/// Threads: any. It never changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupSvg {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

pub(crate) type SharedSvg = Arc<Svg>;

/// What a generic font family stands for.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupSvgFamily {
    /// "serif", "sans-serif", "monospace", "cursive" or "fantasy".
    pub generic: *const c_char,
    /// Such as "Noto Serif".
    pub family: *const c_char,
}

/// Start from TOUCHUP_SVG_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupSvgOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// The width to scale it to. With `height` too, it is made as large as fits both, in its own
    /// proportions. Default: 0, for none.
    pub width: f64,
    /// The height to scale it to. Default: 0, for none.
    pub height: f64,
    /// The folder outside which no image is read. Paths start there, or else beside the document's
    /// file. Default: NULL, with which a file reads only inside its own folder, and bytes read none.
    pub resource_dir: *const c_char,
    /// Folders or files of fonts, which come before the system's.
    pub font_dirs: *const *const c_char,
    /// The number of `font_dirs`. Default: 0.
    pub font_dir_count: usize,
    /// What generic families stand for.
    pub families: *const TouchupSvgFamily,
    /// The number of `families`. Default: 0.
    pub family_count: usize,
    /// For text that names no family. Default: NULL, for "serif".
    pub default_family: *const c_char,
    /// What `systemLanguage` is compared with, as in "de, en". Default: NULL, for "en".
    pub languages: *const c_char,
    /// Not 0 to let its text use the system's fonts, which are found once. Default: 1.
    pub system_fonts: u32,
    /// Not 0 to prefer the dark colour scheme, in `@media` and `light-dark()`. Default: 0.
    pub prefers_dark: u32,
}
growable!(TouchupSvgOptions, "TOUCHUP_SVG_OPTIONS_INIT", {
    width: 0.0,
    height: 0.0,
    resource_dir: ptr::null(),
    font_dirs: ptr::null(),
    font_dir_count: 0,
    families: ptr::null(),
    family_count: 0,
    default_family: ptr::null(),
    languages: ptr::null(),
    system_fonts: 1,
    prefers_dark: 0,
});

/// What `touchup_svg_get_info` reports.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupSvgInfo {
    /// After scaling.
    pub width: f64,
    /// After scaling.
    pub height: f64,
    /// Not 0 if something is left out, or drawn otherwise than the document asks.
    pub warning_count: u64,
}

unsafe fn read_svg_options(options: *const TouchupSvgOptions) -> Outcome<SvgOptions> {
    // SAFETY: the caller keeps the pointer contract, for the struct and for all that it points to.
    unsafe {
        let given = read_options(options)?;
        let mut options = SvgOptions::default();
        let string = |first, argument: &str| pointers::string(first, TOUCHUP_NUL_TERMINATED, argument);
        [options.width, options.height] =
            [given.width, given.height].map(|side| (side != 0.0).then_some(side));
        options.prefers_dark = given.prefers_dark != 0;
        options.system_fonts = given.system_fonts != 0;
        if !given.resource_dir.is_null() {
            options.resource_dir = Some(pointers::path(given.resource_dir, "resource_dir")?);
        }
        for (index, folder) in
            Strided::new(given.font_dirs, given.font_dir_count, 0, "font_dirs")?.iter().enumerate()
        {
            options.font_dirs.push(pointers::path(folder, &format!("font_dirs[{index}]"))?);
        }
        for (index, pair) in
            Strided::new(given.families, given.family_count, 0, "families")?.iter().enumerate()
        {
            let generic = string(pair.generic, &format!("families[{index}].generic"))?;
            let family = string(pair.family, &format!("families[{index}].family"))?;
            options.families.push((generic.into(), family.into()));
        }
        if !given.default_family.is_null() {
            options.default_family = string(given.default_family, "default_family")?.into();
        }
        if !given.languages.is_null() {
            options.languages =
                string(given.languages, "languages")?.split(',').map(|tag| tag.trim().into()).collect();
        }
        Ok(options)
    }
}

/// Reads the bytes of an SVG file, gzipped or not. It reads no file unless `options` name a folder.
/// A library built without the feature `svg` gives TOUCHUP_STATUS_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_svg_create(
    data: *const c_void,
    length: usize,
    options: *const TouchupSvgOptions,
    out_svg: *mut TouchupSvg,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, bytes, options) = unsafe {
            (
                Out::new(out_svg, "out_svg")?,
                borrow_bytes(data.cast(), length, "data")?,
                read_svg_options(options)?,
            )
        };
        logging::install();
        out.write(TouchupSvg::register(Arc::new(Svg::from_bytes(bytes, &options)?)))
    })
}

/// Reads an SVG's file, and the images that it names inside its folder or `resource_dir`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_svg_create_from_file(
    file_name: *const c_char,
    options: *const TouchupSvgOptions,
    out_svg: *mut TouchupSvg,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (out, path, options) = unsafe {
            (Out::new(out_svg, "out_svg")?, pointers::file_name(file_name)?, read_svg_options(options)?)
        };
        logging::install();
        out.write(TouchupSvg::register(Arc::new(Svg::from_file(path, &options)?)))
    })
}

/// Ends the handle.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_svg_destroy(svg: TouchupSvg) -> TouchupStatus {
    guard(|| svg.release("svg").map(drop))
}

/// Reports its size, and whether it has warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_svg_get_info(
    svg: TouchupSvg,
    out_info: *mut TouchupSvgInfo,
    out_size: usize,
) -> TouchupStatus {
    guard(|| {
        let svg = svg.get("svg")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::report(out_info, out_size, "out_info") }?;
        out.write(TouchupSvgInfo {
            width: svg.width,
            height: svg.height,
            warning_count: svg.warnings.len() as u64,
        })
    })
}

/// Lists the bytes of its warnings. Each is a line of UTF-8 that ends with a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_svg_get_warnings(
    svg: TouchupSvg,
    out_warnings: *mut u8,
    capacity: usize,
    out_count: *mut usize,
) -> TouchupStatus {
    guard(|| {
        let svg = svg.get("svg")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { OutArray::new(out_warnings, capacity, out_count, "out_warnings") }?;
        let lines: String = svg.warnings.iter().flat_map(|line| [line, "\0"]).collect();
        out.write(lines.bytes())
    })
}

/// Creates a scene of what an SVG draws, from the origin to its width and height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_create_from_svg(
    svg: TouchupSvg,
    out_scene: *mut TouchupScene,
) -> TouchupStatus {
    guard(|| {
        let svg = svg.get("svg")?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_scene, "out_scene") }?;
        out.write(TouchupScene::register(Arc::new(Mutex::new(svg.scene.clone()))))
    })
}
