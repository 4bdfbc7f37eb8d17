//! `touchup_scene_*_batch`: many different paths, each with its own colour and width, in one call.

use std::ptr;

use super::edges::{Edges, TouchupEdges};
use super::paint::Brush;
use super::path::{self, TouchupPathData};
use super::recording::TouchupScene;
use super::shapes::{TouchupFillOptions, TouchupStrokeOptions, fill_style, stroke_style};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Strided, check_reserved, growable, read_growable};
use crate::ffi::support::status::{Failure, Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::TouchupColor;
use crate::geometry::{Figure, PathView, Style};
use crate::{Affine, BlendMode, Color};

/// How one TouchupPathData divides into paths that are drawn apart, in order. Start from
/// TOUCHUP_BATCH_INIT.
///
/// Each array has `count` elements, which the call copies. `colors` and `widths` may be NULL.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupBatch {
    /// Set by the initialiser.
    pub size: usize,
    /// The number of paths.
    pub count: usize,
    /// How many of the verbs each takes. They add up to all of them, and each path starts with a move.
    pub verb_counts: *const usize,
    /// A colour for each.
    pub colors: *const TouchupColor,
    /// The stride of `colors`.
    pub color_stride: usize,
    /// For strokes only: a width for each, in place of the call's.
    pub widths: *const f64,
    /// The stride of `widths`.
    pub width_stride: usize,
    /// The colour of all, where `colors` is NULL. Default: black.
    pub color: TouchupColor,
    /// For fills only: a stroke after each. Default: NULL, for none.
    pub edges: *const TouchupEdges,
    /// For fills only. If not 0, paths that share an edge leave no pale line between them. The batch is then
    /// blended as one picture, in which the alphas of overlapping paths add up. Default: 0.
    pub seamless: u32,
    /// Must be 0.
    pub reserved: u32,
}
growable!(TouchupBatch, "TOUCHUP_BATCH_INIT", {
    count: 0,
    verb_counts: ptr::null(),
    colors: ptr::null(),
    color_stride: 0,
    widths: ptr::null(),
    width_stride: 0,
    color: Color::new(0.0, 0.0, 0.0, 1.0).into(),
    edges: ptr::null(),
    seamless: 0,
    reserved: 0,
});

unsafe fn record(
    scene: TouchupScene,
    data: *const TouchupPathData,
    batch: TouchupBatch,
    (mut style, mut brush, transform): (Style, Brush, Affine),
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract, which covers the pointers inside a struct too.
    let (whole, verb_counts, colors, widths, edges) = unsafe {
        (
            path::from_data(data)?,
            Strided::new(batch.verb_counts, batch.count, 0, "batch.verb_counts")?,
            Strided::optional(batch.colors, batch.count, batch.color_stride, "batch.colors")?,
            Strided::optional(batch.widths, batch.count, batch.width_stride, "batch.widths")?,
            Edges::read(batch.edges, batch.count)?,
        )
    };
    check_reserved(batch.reserved, "batch")?;
    let blend = brush.blend;
    if batch.seamless != 0 {
        if blend.is_unbounded() {
            refuse!(InvalidArgument, "options.blend is {blend:?}, which a seamless batch cannot have");
        }
        brush.blend = BlendMode::DisjointOver;
    }
    let wanted = verb_counts.iter().fold(0, usize::saturating_add);
    let given = whole.verbs().len();
    if wanted != given {
        refuse!(InvalidArgument, "batch.verb_counts add up to {wanted}, but data has {given} verbs");
    }
    let (mut verbs, mut points, mut drawn) =
        (whole.verbs(), whole.points(), scene.get("scene")?.lock().start_batch());
    for (index, verb_count) in verb_counts.iter().enumerate() {
        let (own_verbs, later_verbs) = verbs.split_at(verb_count);
        let (own_points, later_points) =
            points.split_at(own_verbs.iter().map(|verb| verb.point_count()).sum());
        verbs = later_verbs;
        points = later_points;
        if let (Style::Stroke(stroke), Some(width)) = (&mut style, widths.get(index)) {
            stroke.width = width;
        }
        let path = PathView { verbs: own_verbs, points: own_points };
        let color = colors.get(index).unwrap_or(batch.color);
        let mut add = || {
            path.check_start()?;
            let (figure, paint) = (Figure::Arrays(path), brush.clone().with(color)?);
            let Some(edges) = &edges else { return drawn.add(figure, &style, paint, transform) };
            paint.check()?;
            if paint.color.a > 0.0 {
                drawn.add_part(figure, &style, paint, transform)?;
            }
            edges.add(&mut drawn, index, figure, [transform, Affine::IDENTITY]).map(|()| drawn.end_item())
        };
        add()
            .map_err(Failure::from)
            .map_err(|cause| Failure { message: format!("batch[{index}]: {}", cause.message), ..cause })?;
    }
    scene.record(|scene| {
        if batch.seamless == 0 { scene.draw_batch(drawn) } else { scene.draw_batch_apart(drawn, blend) }
    })
}

/// Fills each path of a batch, as that many calls to `touchup_scene_fill` would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_batch(
    scene: TouchupScene,
    data: *const TouchupPathData,
    batch: *const TouchupBatch,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (batch, (rule, brush, transform)) =
            unsafe { (read_growable(batch, "batch")?, fill_style(options)?) };
        if !batch.widths.is_null() {
            refuse!(InvalidArgument, "batch.widths must be NULL for a fill");
        }
        // SAFETY: as above.
        unsafe { record(scene, data, batch, (Style::Fill(rule), brush, transform)) }
    })
}

/// Strokes each path of a batch, as that many calls to `touchup_scene_stroke` would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_batch(
    scene: TouchupScene,
    data: *const TouchupPathData,
    batch: *const TouchupBatch,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let (batch, (style, brush, transform)) =
            unsafe { (read_growable(batch, "batch")?, stroke_style(width, options)?) };
        if !batch.edges.is_null() || batch.seamless != 0 {
            refuse!(InvalidArgument, "batch.edges and batch.seamless are only for a fill");
        }
        // SAFETY: as above.
        unsafe { record(scene, data, batch, (Style::Stroke(style), brush, transform)) }
    })
}
