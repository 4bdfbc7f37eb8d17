//! `touchup_scene_fill*` and `touchup_scene_stroke*`: one shape at a time.

use std::ffi::c_char;

use super::blend::TouchupBlendMode;
use super::paint::{Brush, TouchupPaint};
use super::path::{self, TouchupFillRule, TouchupPath, TouchupPathData};
use super::recording::TouchupScene;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Strided, check_reserved, collect, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupBounds, TouchupColor, TouchupPoint, TouchupTransform};
use crate::geometry::{Figure, Primitive, Style};
use crate::{Affine, Cap, Dash, FillRule, Join, Stroke, WidthUnits};

/// Start from TOUCHUP_FILL_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupFillOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupFillRule. Default: non-zero.
    pub rule: u32,
    /// From the shape's coordinates to the scene's. Default: identity.
    pub transform: TouchupTransform,
    /// What to paint with. The draw's colour multiplies it, so white leaves it as it is. Default: the null
    /// handle, for the colour alone.
    pub paint: TouchupPaint,
    /// With 0, a pixel is painted wholly if its centre is inside, and otherwise not at all. Default: 1.
    pub antialias: u32,
    /// A TouchupBlendMode, which acts only within the shape. Default: normal.
    pub blend: u32,
}
growable!(TouchupFillOptions, "TOUCHUP_FILL_OPTIONS_INIT", {
    rule: TouchupFillRule::NonZero as u32,
    transform: TouchupTransform::default(),
    paint: TouchupPaint::default(),
    antialias: 1,
    blend: TouchupBlendMode::Normal as u32,
}, telltales: [transform, antialias]);

/// How a stroke ends.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupCap {
    /// Flat, at the end point.
    Butt = 0,
    /// In a half circle.
    Round = 1,
    /// Flat, half the width past the end point.
    Square = 2,
}
choices!(TouchupCap => Cap { Butt, Round, Square });

/// How a stroke turns a corner.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupJoin {
    /// In a point, or a bevel past the miter limit.
    Miter = 0,
    /// In an arc.
    Round = 1,
    /// Cut off straight.
    Bevel = 2,
    /// In a point, cut off at the miter limit, as in SVG 2.
    MiterClip = 3,
}
choices!(TouchupJoin => Join { Miter, Round, Bevel, MiterClip });

/// What a stroke's width and its dashes are measured in.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupWidthUnits {
    /// The shape's units, so that every transform applies to them.
    Scene = 0,
    /// The target's pixels, whatever the transforms. In a pattern, a filter's picture or perspective, a
    /// pixel is one unit of the scene that holds the stroke.
    Pixels = 1,
}
choices!(TouchupWidthUnits => WidthUnits { Scene, Pixels });

/// Start from TOUCHUP_STROKE_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupStrokeOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupCap. Default: butt.
    pub cap: u32,
    /// A TouchupJoin. Default: miter.
    pub join: u32,
    /// The longest miter, in stroke widths, as in SVG. Default: 4.
    pub miter_limit: f64,
    /// From the shape's coordinates to the scene's; it scales the width too. Default: identity.
    pub transform: TouchupTransform,
    /// The lengths of a dash, a gap, a dash and so on, as in SVG. The call copies them.
    pub dash: *const f64,
    /// The number of those lengths. Default: 0, a solid stroke.
    pub dash_count: usize,
    /// How far into the pattern each subpath starts. Default: 0.
    pub dash_offset: f64,
    /// What to paint with. The draw's colour multiplies it, so white leaves it as it is. Default: the null
    /// handle, for the colour alone.
    pub paint: TouchupPaint,
    /// With 0, a pixel is painted wholly if its centre is inside, and otherwise not at all. Default: 1.
    pub antialias: u32,
    /// A TouchupBlendMode, which acts only within the shape. Default: normal.
    pub blend: u32,
    /// A TouchupWidthUnits. Default: the scene's.
    pub width_units: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupStrokeOptions, "TOUCHUP_STROKE_OPTIONS_INIT", {
    cap: TouchupCap::Butt as u32,
    join: TouchupJoin::Miter as u32,
    miter_limit: 4.0,
    transform: TouchupTransform::default(),
    dash: std::ptr::null(),
    dash_count: 0,
    dash_offset: 0.0,
    paint: TouchupPaint::default(),
    antialias: 1,
    blend: TouchupBlendMode::Normal as u32,
    width_units: TouchupWidthUnits::Scene as u32,
    reserved: 0,
}, telltales: [transform, miter_limit, antialias]);

#[inline(always)]
pub(crate) unsafe fn fill_style(options: *const TouchupFillOptions) -> Outcome<(FillRule, Brush, Affine)> {
    // SAFETY: the caller keeps the pointer contract.
    let options = unsafe { read_options(options) }?;
    let brush = Brush::new(options.paint, options.antialias, options.blend)?;
    Ok((TouchupFillRule::decode(options.rule, "options.rule")?, brush, options.transform.into()))
}

#[inline(always)]
pub(crate) unsafe fn stroke_style(
    width: f64,
    options: *const TouchupStrokeOptions,
) -> Outcome<(Stroke, Brush, Affine)> {
    // SAFETY: the caller keeps the pointer contract.
    let options = unsafe { read_options(options) }?;
    let mut style = Stroke::new(width);
    style.cap = TouchupCap::decode(options.cap, "options.cap")?;
    style.join = TouchupJoin::decode(options.join, "options.join")?;
    style.miter_limit = options.miter_limit;
    style.width_units = TouchupWidthUnits::decode(options.width_units, "options.width_units")?;
    check_reserved(options.reserved, "options")?;
    // SAFETY: the contract covers the pointers inside a struct too.
    let lengths = unsafe { Strided::new(options.dash, options.dash_count, 0, "options.dash") }?;
    style.dash = match options.dash_count {
        0 => Dash::new(&[], options.dash_offset)?,
        _ => Dash::new(&collect(lengths.iter(), "options.dash")?, options.dash_offset)?,
    };
    Ok((style, Brush::new(options.paint, options.antialias, options.blend)?, options.transform.into()))
}

unsafe fn fill(
    scene: TouchupScene,
    figure: Figure,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let (rule, brush, transform) = unsafe { fill_style(options) }?;
    scene.record(
        #[inline(always)]
        |scene| scene.shape(figure, &Style::Fill(rule), brush.with(color)?, transform),
    )
}

pub(crate) unsafe fn stroke(
    scene: TouchupScene,
    figure: Figure,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let (style, brush, transform) = unsafe { stroke_style(width, options) }?;
    scene.record(
        #[inline(always)]
        |scene| scene.shape(figure, &Style::Stroke(style), brush.with(color)?, transform),
    )
}

/// Fills a path given as arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill(
    scene: TouchupScene,
    data: *const TouchupPathData,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { path::with_data(data, |figure| fill(scene, figure, color, options)) })
}

/// Fills a path, without copying it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_path(
    scene: TouchupScene,
    path: TouchupPath,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { fill(scene, Figure::Shared(&path.get("path")?), color, options) })
}

/// Fills a path given as SVG path data, such as "M0 0 L90 0 L0 90 Z".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_svg_path(
    scene: TouchupScene,
    svg_path: *const c_char,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { fill(scene, Figure::Shared(&path::from_svg(svg_path)?), color, options) })
}

/// Fills a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_rect(
    scene: TouchupScene,
    rect: TouchupBounds,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { fill(scene, Figure::Primitive(Primitive::rect(rect.into())?), color, options) })
}

/// Fills a rectangle with round corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_rounded_rect(
    scene: TouchupScene,
    rect: TouchupBounds,
    radius: f64,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        fill(scene, Figure::Primitive(Primitive::rounded_rect(rect.into(), radius)?), color, options)
    })
}

/// Fills a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_circle(
    scene: TouchupScene,
    center: TouchupPoint,
    radius: f64,
    color: TouchupColor,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        fill(scene, Figure::Primitive(Primitive::circle(center.into(), radius)?), color, options)
    })
}

/// Strokes a path given as arrays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke(
    scene: TouchupScene,
    data: *const TouchupPathData,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { path::with_data(data, |figure| stroke(scene, figure, color, width, options)) })
}

/// Strokes a path, without copying it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_path(
    scene: TouchupScene,
    path: TouchupPath,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { stroke(scene, Figure::Shared(&path.get("path")?), color, width, options) })
}

/// Strokes a path given as SVG path data, such as "M0 0 L90 0 L0 90 Z".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_svg_path(
    scene: TouchupScene,
    svg_path: *const c_char,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { stroke(scene, Figure::Shared(&path::from_svg(svg_path)?), color, width, options) })
}

/// Strokes a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_rect(
    scene: TouchupScene,
    rect: TouchupBounds,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        stroke(scene, Figure::Primitive(Primitive::rect(rect.into())?), color, width, options)
    })
}

/// Strokes a rectangle with round corners.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_rounded_rect(
    scene: TouchupScene,
    rect: TouchupBounds,
    radius: f64,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        stroke(scene, Figure::Primitive(Primitive::rounded_rect(rect.into(), radius)?), color, width, options)
    })
}

/// Strokes a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_circle(
    scene: TouchupScene,
    center: TouchupPoint,
    radius: f64,
    color: TouchupColor,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        stroke(scene, Figure::Primitive(Primitive::circle(center.into(), radius)?), color, width, options)
    })
}
