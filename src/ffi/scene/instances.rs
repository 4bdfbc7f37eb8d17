//! `touchup_scene_*_instances`: one path or scene, drawn many times in one call.

use std::ptr;

use super::edges::{Edges, TouchupEdges};
use super::paint::Brush;
use super::path::TouchupPath;
use super::recording::TouchupScene;
use super::shapes::{TouchupFillOptions, TouchupStrokeOptions, fill_style, stroke_style};
use crate::base::limits::MAX_LINES;
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Strided, check_count, collect, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupColor, TouchupPoint, TouchupTransform};
use crate::geometry::{Figure, Style};
use crate::scene::{Circle, CircleStyle, Circles};
use crate::{Affine, Color, Error, FillRule, Instance, Path, Scene, WidthUnits};

/// Copies of one thing, drawn in order. Start from TOUCHUP_INSTANCES_INIT.
///
/// Each array is NULL or has `count` elements, which the call copies. A copy is transformed, then
/// scaled, then moved to its position, skipping the steps that have no array.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupInstances {
    /// Set by the initialiser.
    pub size: usize,
    /// The number of copies.
    pub count: usize,
    /// A transform for each.
    pub transforms: *const TouchupTransform,
    /// The stride of `transforms`.
    pub transform_stride: usize,
    /// A scale for each, about the origin.
    pub scales: *const f64,
    /// The stride of `scales`.
    pub scale_stride: usize,
    /// Where the origin of each goes.
    pub positions: *const TouchupPoint,
    /// The stride of `positions`.
    pub position_stride: usize,
    /// A colour for each. It paints a path, and multiplies the colours of a scene.
    pub colors: *const TouchupColor,
    /// The stride of `colors`.
    pub color_stride: usize,
    /// The colour of all, where `colors` is NULL. Default: white, which leaves a scene as it is.
    pub color: TouchupColor,
    /// For `touchup_scene_fill_instances` only: a stroke after each. Default: NULL, for none.
    pub edges: *const TouchupEdges,
}
growable!(TouchupInstances, "TOUCHUP_INSTANCES_INIT", {
    count: 0,
    transforms: ptr::null(),
    transform_stride: 0,
    scales: ptr::null(),
    scale_stride: 0,
    positions: ptr::null(),
    position_stride: 0,
    colors: ptr::null(),
    color_stride: 0,
    color: Color::WHITE.into(),
    edges: ptr::null(),
});

/// The argument `instances`, with `outer` applied after each one's own transform.
pub(super) unsafe fn gather(instances: *const TouchupInstances, outer: Affine) -> Outcome<Vec<Instance>> {
    // SAFETY: the caller keeps the pointer contract.
    let given = unsafe { read_growable(instances, "instances") }?;
    if !given.edges.is_null() {
        refuse!(InvalidArgument, "instances.edges is only for touchup_scene_fill_instances");
    }
    // SAFETY: as above.
    collect(unsafe { each(given, outer) }?, "instances")
}

unsafe fn each<'a>(
    given: TouchupInstances,
    outer: Affine,
) -> Outcome<impl ExactSizeIterator<Item = Instance> + 'a> {
    let count = given.count;
    check_count(count, "instances")?;
    // SAFETY: the contract covers the pointers inside a struct too.
    let (transforms, scales, positions, colors) = unsafe {
        (
            Strided::optional(given.transforms, count, given.transform_stride, "instances.transforms")?,
            Strided::optional(given.scales, count, given.scale_stride, "instances.scales")?,
            Strided::optional(given.positions, count, given.position_stride, "instances.positions")?,
            Strided::optional(given.colors, count, given.color_stride, "instances.colors")?,
        )
    };
    let instance = move |index| {
        let TouchupPoint { x, y } = positions.get(index).unwrap_or_default();
        let scale = scales.get(index).unwrap_or(1.0);
        let placed = outer * Affine::new([scale, 0.0, 0.0, scale, x, y]);
        Instance {
            transform: transforms.get(index).map_or(placed, |inner| placed * Affine::from(inner)),
            color: colors.get(index).unwrap_or(given.color).into(),
        }
    };
    Ok((0..count).map(instance))
}

/// Records each instance's fill and then its edge.
unsafe fn fill_with_edges(
    scene: TouchupScene,
    path: &Path,
    (given, edges): (TouchupInstances, Edges),
    (rule, brush, transform): (FillRule, Brush, Affine),
) -> Outcome {
    // SAFETY: the caller keeps the pointer contract.
    let instances = unsafe { each(given, Affine::IDENTITY) }?.enumerate();
    let figure = Figure::Shared(path);
    let paints = [brush.clone().with(Color::WHITE)?, edges.brush.clone().with(Color::WHITE)?];
    let is_plain = paints.iter().all(|paint| paint.source().is_none())
        && (&edges.stroke.dash, edges.stroke.width_units) == (&None, WidthUnits::Scene);
    if let Some((center, radius)) = figure.circle().filter(|_| is_plain && given.transforms.is_null()) {
        let circle = |(index, instance): (usize, Instance)| {
            let (edge, edge_width) = edges.get(index);
            let radius = radius * instance.transform.as_coeffs()[0].abs();
            Circle { center: instance.transform * center, radius, edge_width, fill: instance.color, edge }
        };
        let items = collect(instances.map(circle), "instances")?;
        let style = CircleStyle { paints, stroke: edges.stroke, transform };
        return scene.record(|scene| scene.circles(Circles { style, items }));
    }
    let copies_points = !given.transforms.is_null() || edges.stroke.width_units == WidthUnits::Pixels;
    if copies_points && given.count.saturating_mul(figure.point_count()) > MAX_LINES {
        refuse!(LimitExceeded, "the instances' edges have more points than the limit of {MAX_LINES}");
    }
    let mut batch = scene.get("scene")?.lock().start_batch();
    for (index, Instance { transform: own, color }) in instances {
        let mut add = || {
            color.check("color")?;
            if color.a > 0.0 {
                batch.add_part(figure, &Style::Fill(rule), brush.clone().with(color)?, transform * own)?;
            }
            edges.add(&mut batch, index, figure, [transform, own]).map(|()| batch.end_item())
        };
        add().map_err(|cause| Error::new(cause.kind(), format!("instances[{index}]: {cause}")))?;
    }
    scene.record(|scene| scene.draw_batch(batch))
}

/// Fills `path` once for each instance. The transform of `options` applies last, to all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_fill_instances(
    scene: TouchupScene,
    path: TouchupPath,
    instances: *const TouchupInstances,
    options: *const TouchupFillOptions,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        let (rule, brush, instances) = unsafe {
            let style = fill_style(options)?;
            let given = read_growable(instances, "instances")?;
            if let Some(edges) = Edges::read(given.edges, given.count)? {
                return fill_with_edges(scene, &path, (given, edges), style);
            }
            let (rule, brush, transform) = style;
            (rule, brush, gather(instances, transform)?)
        };
        if brush.is_plain() {
            return scene.record(|scene| scene.fill_instances(&path, rule, instances));
        }
        let mut one = Scene::new();
        one.fill(&path, brush.with(Color::WHITE)?, rule, Affine::IDENTITY)?;
        scene.record(|scene| scene.draw_scene_instances(&one, instances))
    })
}

/// Strokes `path` once for each instance, whose scale applies to `width` too. The transform of
/// `options` applies last, to all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_stroke_instances(
    scene: TouchupScene,
    path: TouchupPath,
    instances: *const TouchupInstances,
    width: f64,
    options: *const TouchupStrokeOptions,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        let (style, brush, instances) = unsafe {
            let (style, brush, transform) = stroke_style(width, options)?;
            (style, brush, gather(instances, transform)?)
        };
        if brush.is_plain() {
            return scene.record(|scene| scene.stroke_instances(&path, &style, instances));
        }
        let mut one = Scene::new();
        one.stroke(&path, brush.with(Color::WHITE)?, &style, Affine::IDENTITY)?;
        scene.record(|scene| scene.draw_scene_instances(&one, instances))
    })
}

/// Draws a snapshot of `source` once for each instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_scene_draw_scene_instances(
    scene: TouchupScene,
    source: TouchupScene,
    instances: *const TouchupInstances,
) -> TouchupStatus {
    guard(|| {
        let source = source.snapshot("source")?;
        // SAFETY: the caller keeps the pointer contract.
        let instances = unsafe { gather(instances, Affine::IDENTITY) }?;
        scene.record(|scene| scene.draw_scene_instances(&source, instances))
    })
}
