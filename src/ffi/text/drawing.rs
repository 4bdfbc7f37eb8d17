//! Lines of text and glyph runs: filled, stroked, or as paths.

use std::ffi::c_char;
use std::ptr;
use std::sync::Arc;

use super::font::TouchupFont;
use crate::ffi::scene::blend::TouchupBlendMode;
use crate::ffi::scene::paint::{Brush, TouchupPaint};
use crate::ffi::scene::path::{TouchupPath, hand_over};
use crate::ffi::scene::recording::TouchupScene;
use crate::ffi::scene::shapes::{TouchupStrokeOptions, stroke};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, Out, Strided, growable, read_growable, read_options, share};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupColor, TouchupPoint, TouchupTransform};
use crate::geometry::Figure;
use crate::scene::GlyphRun;
use crate::text::Glyph;

/// Start from TOUCHUP_TEXT_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupTextOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// From the text's coordinates to the scene's. Default: identity.
    pub transform: TouchupTransform,
    /// Where `touchup_scene_draw_text` writes how many characters the font lacks, which show as its
    /// missing-glyph box. Default: NULL.
    pub out_missing_count: *mut usize,
    /// What to paint with. The draw's colour multiplies it, so white leaves it as it is. Default: the null
    /// handle, for the colour alone.
    pub paint: TouchupPaint,
    /// With 0, a pixel is painted wholly if its centre is inside, and otherwise not at all. Default: 1.
    pub antialias: u32,
    /// A TouchupBlendMode, which acts only within the glyphs. Default: normal.
    pub blend: u32,
}
growable!(TouchupTextOptions, "TOUCHUP_TEXT_OPTIONS_INIT", {
    transform: TouchupTransform::default(),
    out_missing_count: ptr::null_mut(),
    paint: TouchupPaint::default(),
    antialias: 1,
    blend: TouchupBlendMode::Normal as u32,
}, telltales: [transform, antialias]);

impl TouchupTextOptions {
    pub(crate) fn brush(&self) -> Outcome<Brush> {
        Brush::new(self.paint, self.antialias, self.blend)
    }
}

/// Placed glyphs as the host's arrays, which the call copies. Start from TOUCHUP_GLYPH_RUN_INIT.
///
/// For an array of TouchupGlyph, point at the first one's two fields and give both strides as
/// `sizeof(TouchupGlyph)`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupGlyphRun {
    /// Set by the initialiser.
    pub size: usize,
    /// The number of glyphs.
    pub count: usize,
    /// Each glyph's index in the font.
    pub ids: *const u32,
    /// The stride of `ids`.
    pub id_stride: usize,
    /// Each glyph's origin, on its baseline.
    pub positions: *const TouchupPoint,
    /// The stride of `positions`.
    pub position_stride: usize,
}
growable!(TouchupGlyphRun, "TOUCHUP_GLYPH_RUN_INIT", {
    count: 0,
    ids: ptr::null(),
    id_stride: 0,
    positions: ptr::null(),
    position_stride: 0,
});

unsafe fn read_glyphs(glyphs: *const TouchupGlyphRun) -> Outcome<Arc<[Glyph]>> {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (ids, positions) = unsafe {
        let run = read_growable(glyphs, "glyphs")?;
        (
            Strided::new(run.ids, run.count, run.id_stride, "glyphs.ids")?,
            Strided::new(run.positions, run.count, run.position_stride, "glyphs.positions")?,
        )
    };
    share(ids.iter().zip(positions.iter()).map(|(id, TouchupPoint { x, y })| Glyph { id, x, y }), "glyphs")
}

/// Shapes and draws UTF-8 in one font, at `size` units to the em. Its first baseline starts at
/// `origin`, and line breaks start others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_text(
    scene: TouchupScene,
    font: TouchupFont,
    size: f64,
    text: *const c_char,
    length: usize,
    origin: TouchupPoint,
    color: TouchupColor,
    options: *const TouchupTextOptions,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let (text, options) = unsafe { (pointers::string(text, length, "text")?, read_options(options)?) };
        let brush = options.brush()?;
        let mut missing = 0;
        scene.record(|scene| {
            missing =
                scene.text(&font, size, text, origin.into(), brush.with(color)?, options.transform.into())?;
            Ok(())
        })?;
        // SAFETY: the contract covers the pointers inside a struct too.
        unsafe { Out::optional(options.out_missing_count) }.map_or(Ok(()), |out| out.write(missing))
    })
}

/// Draws glyphs that are already shaped, at `size` units to the em.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_glyphs(
    scene: TouchupScene,
    font: TouchupFont,
    size: f64,
    glyphs: *const TouchupGlyphRun,
    color: TouchupColor,
    options: *const TouchupTextOptions,
) -> TouchupStatus {
    guard(|| {
        let font = font.get("font")?;
        // SAFETY: the caller keeps the pointer contract.
        let (glyphs, options) = unsafe { (read_glyphs(glyphs)?, read_options(options)?) };
        let transform = options.transform.into();
        let paint = options.brush()?.with(color)?;
        scene.record(|scene| scene.glyph_run(GlyphRun { font, size, glyphs, paint, transform }))
    })
}

/// Strokes the outlines of what `touchup_scene_draw_text` draws. For outlined text, stroke it and then
/// draw it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_text(
    scene: TouchupScene,
    font: TouchupFont,
    size: f64,
    text: *const c_char,
    length: usize,
    origin: TouchupPoint,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        let path = font.get("font")?.path(pointers::string(text, length, "text")?, size, origin.into())?;
        stroke(scene, Figure::Shared(&path), color, width, options)
    })
}

/// Creates the outlines of what `touchup_scene_draw_text` draws, for the non-zero rule. The pictures of
/// colour glyphs are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_text(
    font: TouchupFont,
    size: f64,
    text: *const c_char,
    length: usize,
    origin: TouchupPoint,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        hand_over(
            font.get("font")?.path(pointers::string(text, length, "text")?, size, origin.into())?,
            out_path,
        )
    })
}

/// The same for one glyph or more that are already shaped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_glyphs(
    font: TouchupFont,
    size: f64,
    glyphs: *const TouchupGlyphRun,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(font.get("font")?.path_of_glyphs(&read_glyphs(glyphs)?, size)?, out_path) })
}
