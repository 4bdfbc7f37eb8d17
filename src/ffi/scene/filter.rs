//! `touchup_filter_*` and `touchup_scene_draw_box_shadow`.

use kurbo::Vec2;

use super::arcs::TouchupCornerRadii;
use super::blend::TouchupBlendMode;
use super::recording::TouchupScene;
use crate::ffi::support::choice::Choice;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, Strided, growable, read_options};
use crate::ffi::support::status::{Outcome, TouchupStatus};
use crate::ffi::support::values::{TouchupBounds, TouchupColor, TouchupPoint, TouchupTransform};
use crate::{Filter, ShadowOptions};

/// What is done to the pixels of a layer, of its backdrop or of a chunk. It never changes, and needs no
/// renderer. Its lengths are in the coordinates of the scene or the chunk.
///
/// Ownership: the host's, until `touchup_filter_destroy`. Scenes and chunks that use it keep it alive.
///
/// Threads: any number at once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TouchupFilter {
    /// Opaque; 0 is the null handle.
    pub id: u64,
}

/// Start from TOUCHUP_BOX_SHADOW_OPTIONS_INIT.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupBoxShadowOptions {
    /// Set by the initialiser.
    pub size: usize,
    /// From the rectangle's coordinates to the scene's. Default: identity.
    pub transform: TouchupTransform,
    /// A TouchupBlendMode. With plus, the shadow is a glow. Default: normal.
    pub blend: u32,
    /// Not 0 to leave the box itself out, so that no shadow shows through a translucent window. Default: 0.
    pub hollow: u32,
    /// Added to `radius`, for each corner. As in CSS, the sums shrink by one factor until no two overlap.
    /// Default: zeros.
    pub radii: TouchupCornerRadii,
    /// How far the shadow lies from the box. Default: (0, 0).
    pub offset: TouchupPoint,
    /// How much larger than the box the shadow is on each side, before its blur. Default: 0.
    pub spread: f64,
}
growable!(TouchupBoxShadowOptions, "TOUCHUP_BOX_SHADOW_OPTIONS_INIT", {
    transform: TouchupTransform::default(),
    blend: TouchupBlendMode::Normal as u32,
    hollow: 0,
    radii: TouchupCornerRadii::default(),
    offset: TouchupPoint::default(),
    spread: 0.0,
}, telltales: [transform]);

pub(crate) unsafe fn hand_over(filter: Filter, out_filter: *mut TouchupFilter) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    unsafe { Out::new(out_filter, "out_filter") }?.write(TouchupFilter::register(filter))
}

/// Creates a Gaussian blur with the standard deviation `sigma`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_create_blur(
    sigma: f64,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Filter::blur(sigma)?, out_filter) })
}

/// Creates a filter that puts a picture over a blurred copy of its shape, moved by `offset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_create_drop_shadow(
    offset: TouchupPoint,
    sigma: f64,
    color: TouchupColor,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        hand_over(Filter::drop_shadow([offset.x, offset.y], sigma, color.into())?, out_filter)
    })
}

/// Creates a filter from 20 floats: four rows of five, which take straight red, green, blue, alpha and
/// 1. Wholly transparent pixels stay so.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_create_color_matrix(
    matrix: *const f32,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        let matrix = Strided::new(matrix.cast(), 1, 0, "matrix")?.get(0).expect("it has one element");
        hand_over(Filter::color_matrix(matrix)?, out_filter)
    })
}

/// Creates a filter that applies `first`, then `second`. Neither may have a region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_filter_create_chain(
    first: TouchupFilter,
    second: TouchupFilter,
    out_filter: *mut TouchupFilter,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(first.get("first")?.then(&second.get("second")?)?, out_filter) })
}

/// Ends the handle. What was drawn with the filter stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn touchup_filter_destroy(filter: TouchupFilter) -> TouchupStatus {
    guard(|| filter.release("filter").map(drop))
}

/// Draws a rounded rectangle under a Gaussian blur with the standard deviation `sigma`, which is half
/// of CSS's blur radius. It needs no layer, and costs far less than a filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_box_shadow(
    scene: TouchupScene,
    rect: TouchupBounds,
    radius: f64,
    sigma: f64,
    color: TouchupColor,
    options: *const TouchupBoxShadowOptions,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let options = unsafe { read_options(options) }?;
        let TouchupCornerRadii { top_left, top_right, bottom_right, bottom_left } = options.radii;
        let options = ShadowOptions {
            radii: [top_left, top_right, bottom_right, bottom_left].map(|own| radius + own),
            offset: Vec2::new(options.offset.x, options.offset.y),
            spread: options.spread,
            is_hollow: options.hollow != 0,
            blend: TouchupBlendMode::decode(options.blend, "options.blend")?,
            transform: options.transform.into(),
        };
        scene.record(|scene| scene.box_shadow_with(rect.into(), sigma, color.into(), &options))
    })
}
