//! `touchup_paint_*`.

use super::blend::TouchupBlendMode;
use super::image::{TouchupImage, TouchupSampling};
use super::recording::TouchupScene;
use crate::base::limits::MAX_STOPS;
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, Strided, check_reserved, collect, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupBounds, TouchupColor, TouchupPoint, TouchupRect, TouchupTransform};
use crate::scene::Ramp;
use crate::{BlendMode, Color, Extend, GradientShape, Paint, Stop, Tiling};

/// A gradient, an image or a pattern, for the `paint` of a draw's options. It never changes, and needs
/// no renderer. It lies in the coordinates of the shape that it paints.
///
/// Ownership: the host's, until `touchup_paint_destroy`. Scenes that use it keep it alive.
///
/// Threads: any number at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupPaint {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// What a gradient, an image or a pattern shows beyond its ends.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupExtend {
    /// The colour at the nearest end.
    Pad = 0,
    /// Copies.
    Repeat = 1,
    /// Copies, every other one mirrored.
    Reflect = 2,
    /// Nothing.
    None = 3,
}
choices!(TouchupExtend => Extend { Pad, Repeat, Reflect, None });

/// A gradient's colour at one offset.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TouchupStop {
    /// From 0 to 1, and no less than that of the stop before.
    pub offset: f32,
    /// The colour there.
    pub color: TouchupColor,
}

/// Start from TOUCHUP_GRADIENT_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupGradientOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// A TouchupExtend. Default: pad.
    pub extend: u32,
    /// 1 mixes colours premultiplied, as CSS does, and 0 straight, as SVG does. Default: 1.
    pub premultiplied: u32,
    /// From the gradient's coordinates to the shape's. Default: identity.
    pub transform: TouchupTransform,
    /// 1 adds a fine pattern, which hides the bands that rounding to the target's steps leaves. Default: 0.
    pub dither: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupGradientOptions, "TOUCHUP_GRADIENT_OPTIONS_INIT", {
    extend: TouchupExtend::Pad as u32,
    premultiplied: 1,
    transform: TouchupTransform::default(),
    dither: 0,
    reserved: 0,
}, telltales: [transform, premultiplied]);

/// How an image or a pattern covers the plane. Start from TOUCHUP_TILING_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupTilingOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// The TouchupExtend across. Default: repeat.
    pub extend_x: u32,
    /// The TouchupExtend down. Default: repeat.
    pub extend_y: u32,
    /// A TouchupSampling. Default: bilinear.
    pub sampling: u32,
    /// Must be 0.
    pub reserved: u32,
    /// From the image's pixels, or the pattern's coordinates, to the shape's. Default: identity.
    pub transform: TouchupTransform,
}
growable!(TouchupTilingOptions, "TOUCHUP_TILING_OPTIONS_INIT", {
    extend_x: TouchupExtend::Repeat as u32,
    extend_y: TouchupExtend::Repeat as u32,
    sampling: TouchupSampling::Bilinear as u32,
    reserved: 0,
    transform: TouchupTransform::default(),
}, telltales: [transform, extend_x, extend_y, sampling]);

/// What a draw's options add to its colour.
#[derive(Clone)]
pub(crate) struct Brush {
    paint: Option<Paint>,
    is_aliased: bool,
    pub(crate) blend: BlendMode,
}

impl Brush {
    #[inline(always)]
    pub(crate) fn new(paint: TouchupPaint, antialias: u32, blend: u32) -> Outcome<Self> {
        let blend =
            if blend == 0 { BlendMode::Normal } else { TouchupBlendMode::decode(blend, "options.blend")? };
        Ok(Self { paint: paint.get_optional("options.paint")?, is_aliased: antialias == 0, blend })
    }

    /// Whether it adds nothing.
    pub(crate) fn is_plain(&self) -> bool {
        self.paint.is_none() && !self.is_aliased && self.blend == BlendMode::Normal
    }

    #[inline(always)]
    pub(crate) fn with(self, color: impl Into<Color>) -> crate::Result<Paint> {
        let paint = match self.paint {
            Some(paint) => paint.tinted(color.into())?,
            None => color.into().into(),
        };
        Ok(Paint { is_aliased: self.is_aliased, blend: self.blend, ..paint })
    }
}

unsafe fn hand_over(paint: Paint, transform: TouchupTransform, out_paint: *mut TouchupPaint) -> Outcome {
    let paint = paint.transformed(transform.into())?;
    // SAFETY: the caller keeps the pointer contract.
    unsafe { Out::new(out_paint, "out_paint") }?.write(TouchupPaint::register(paint))
}

unsafe fn gradient(
    shape: GradientShape,
    stops: *const TouchupStop,
    stop_count: usize,
    options: *const TouchupGradientOptions,
    out_paint: *mut TouchupPaint,
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let (stops, options) = unsafe { (Strided::new(stops, stop_count, 0, "stops")?, read_options(options)?) };
    let stops = stops.iter().map(|TouchupStop { offset, color }| Stop { offset, color: color.into() });
    check_reserved(options.reserved, "options")?;
    let paint = Paint::of_ramp(Ramp {
        is_dithered: options.dither != 0,
        has_seam_on_axis: false,
        shape,
        stops: if stop_count <= MAX_STOPS { stops.collect() } else { collect(stops, "stops")?.into() },
        extend: TouchupExtend::decode(options.extend, "options.extend")?,
        mixes_premultiplied: options.premultiplied != 0,
    })?;
    // SAFETY: as above.
    unsafe { hand_over(paint, options.transform, out_paint) }
}

unsafe fn tiled(
    make: impl FnOnce(Tiling) -> crate::Result<Paint>,
    options: *const TouchupTilingOptions,
    out_paint: *mut TouchupPaint,
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let options = unsafe { read_options(options) }?;
    check_reserved(options.reserved, "options")?;
    let extend = [
        TouchupExtend::decode(options.extend_x, "options.extend_x")?,
        TouchupExtend::decode(options.extend_y, "options.extend_y")?,
    ];
    let sampling = TouchupSampling::decode(options.sampling, "options.sampling")?;
    // SAFETY: as above.
    unsafe { hand_over(make(Tiling { extend, sampling })?, options.transform, out_paint) }
}

/// Creates a gradient along a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_linear_gradient(
    start: TouchupPoint,
    end: TouchupPoint,
    stops: *const TouchupStop,
    stop_count: usize,
    options: *const TouchupGradientOptions,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    let shape = GradientShape::Linear { start: start.into(), end: end.into() };
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { gradient(shape, stops, stop_count, options, out_paint) })
}

/// Creates a gradient from one circle to another. For a plain one, give the same centre twice and a
/// `start_radius` of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_radial_gradient(
    start: TouchupPoint,
    start_radius: f64,
    end: TouchupPoint,
    end_radius: f64,
    stops: *const TouchupStop,
    stop_count: usize,
    options: *const TouchupGradientOptions,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    let shape = GradientShape::Radial { start: start.into(), start_radius, end: end.into(), end_radius };
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { gradient(shape, stops, stop_count, options, out_paint) })
}

/// Creates a gradient round a centre. Angles are in radians, from the x axis towards the y axis. Its
/// seam is on the x axis if both lie from 0 to a full turn, and otherwise at `start_angle`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_sweep_gradient(
    center: TouchupPoint,
    start_angle: f64,
    end_angle: f64,
    stops: *const TouchupStop,
    stop_count: usize,
    options: *const TouchupGradientOptions,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    let shape = GradientShape::Sweep { center: center.into(), start_angle, end_angle };
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { gradient(shape, stops, stop_count, options, out_paint) })
}

/// Creates a paint of an image, with its corner at the origin and a unit to a pixel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_image(
    image: TouchupImage,
    options: *const TouchupTilingOptions,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { tiled(|tiling| Ok(Paint::image(&image, tiling)), options, out_paint) }
    })
}

/// The same for a part of an image, as if that were an image of its own: nothing around it shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_image_part(
    image: TouchupImage,
    part: TouchupRect,
    options: *const TouchupTilingOptions,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    guard(|| {
        let image = image.get("image")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { tiled(|tiling| Paint::image_part(&image, bytemuck::cast(part), tiling), options, out_paint) }
    })
}

/// Creates a paint of what a snapshot of `scene` has inside `tile`. It is drawn at the scale that it
/// shows at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_pattern(
    scene: TouchupScene,
    tile: TouchupBounds,
    options: *const TouchupTilingOptions,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    guard(|| {
        let scene = scene.snapshot("scene")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { tiled(|tiling| Paint::pattern(&scene, tile.into(), tiling), options, out_paint) }
    })
}

/// Creates a paint like `paint`, with a further transform and its opacity multiplied by `opacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_paint_create_variant(
    paint: TouchupPaint,
    transform: TouchupTransform,
    opacity: f32,
    out_paint: *mut TouchupPaint,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(paint.get("paint")?.faded(opacity)?, transform, out_paint) })
}

/// Ends the handle. What was drawn with the paint stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_paint_destroy(paint: TouchupPaint) -> TouchupStatus {
    guard(|| paint.release("paint").map(drop))
}
