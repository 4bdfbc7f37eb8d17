//! Recording drawings. Nothing here needs a renderer.
//!
//! A [`Scene`] checks each draw and appends it to a `Recording`, a list of commands that snapshots share.
//!
//! - Storage: `recording.rs` keeps the commands (`command.rs`) in blocks (`block.rs`), which `spares.rs` recycles.
//!   `extent.rs` counts what a recording holds, to enforce the limits.
//! - What draws are made of: `paint.rs`, `gradient.rs`, `layer.rs`, `mesh.rs`, `images.rs`, `shadows.rs`, `batch.rs` and
//!   `circles.rs`. These only describe a draw; the back ends compute its pixels. `nesting.rs` opens and closes layers and
//!   transforms, and `fitting.rs` resolves the draws that depend on the target's pixels.
//! - Queries: `hit.rs` finds the draw at a point, `index.rs` the draws in an area, `covers.rs` the opaque areas, and
//!   `live.rs` the areas that depend on images or backdrops. `ink.rs` finds what erasers leave, and `memory.rs` counts bytes.

mod batch;
mod block;
mod circles;
mod command;
mod covers;
mod extent;
pub(crate) mod fitting;
mod gradient;
mod hit;
mod images;
mod index;
mod ink;
mod layer;
mod live;
mod memory;
mod mesh;
mod nesting;
pub(crate) mod paint;
mod recording;
mod shadows;
mod spares;

use std::sync::Arc;

use kurbo::Affine;

pub(crate) use batch::Batch;
pub(crate) use block::{Block, MAX_FLAT_PATH};
pub(crate) use circles::{Circle, CircleStyle, Circles};
pub(crate) use command::{Command, CommandRef, Draw, GlyphRun};
pub(crate) use extent::Extent;
pub(crate) use gradient::Ramp;
pub use gradient::{Gradient, GradientShape, Stop};
pub use hit::Hit;
pub use images::{ImageOptions, Insets, Sprite};
pub(crate) use ink::Wanted;
pub(crate) use layer::{Backdrop, LayerStyle};
pub use layer::{Clip, Layer, Mask, MaskMode};
pub use mesh::{Mesh, Vertex};
pub(crate) use mesh::{PaintedMesh, Triangle};
pub use paint::{Paint, Tiling};
pub(crate) use paint::{PaintKind, Shared};
pub(crate) use recording::Recording;
pub use shadows::ShadowOptions;

use self::command::check_reach;
pub(crate) use self::covers::{inside_of_clip, steady_part};
use self::fitting::with_pixel_width;
use self::nesting::Open;
use self::spares::Spares;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{
    Bounds, Figure, FillRule, Path, Primitive, Projection, Shape, Stroke, Style, check_transform,
};

/// One copy of a path or a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Places the copy. It scales the width of strokes too.
    pub transform: Affine,
    /// A path's colour, or what each of a scene's colours is multiplied by.
    pub color: Color,
}

/// A recorded drawing, from back to front.
///
/// A clone is a cheap snapshot. A call that takes a scene also takes a snapshot, in which any open layers and
/// transforms are closed.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The content of the innermost open layer or transform, or of the whole scene.
    pub(crate) current: Arc<Recording>,
    pub(crate) open: Vec<Open>,
    /// The number of draws outside `current`, including the open layers themselves.
    outer_draws: u64,
    pub(crate) tag: u64,
    size: Option<[f64; 2]>,
    /// Blocks to reuse. `None` until the scene is first cleared.
    spares: Option<Arc<Spares>>,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of(current: Arc<Recording>) -> Self {
        Self { current, ..Self::default() }
    }

    /// Removes every draw, open layer and transform, and its size. The scene keeps their memory for what it records next.
    pub fn clear(&mut self) {
        let spares = self.spares.take().unwrap_or_default();
        spares
            .trim(self.open.iter().fold(self.current.extent, |extent, layer| extent.and(layer.outer.extent)));
        let current = Arc::new(Recording::with_spares(&spares));
        *self = Self { current, open: Vec::new(), outer_draws: 0, tag: 0, size: None, spares: Some(spares) };
    }

    /// The width and height of its page, if it has one, as an SVG does.
    pub fn size(&self) -> Option<[f64; 2]> {
        self.size
    }

    /// Gives it a page from the origin, which is encoded with it. That changes no draw.
    pub fn set_size(&mut self, size: Option<[f64; 2]>) -> Result<()> {
        for (name, side) in ["width", "height"].into_iter().zip(size.into_iter().flatten()) {
            crate::base::error::ensure!(
                side > 0.0 && side.is_finite(),
                InvalidArgument,
                "{name} is {side}; it must be above 0 and finite"
            );
        }
        self.size = size;
        Ok(())
    }

    /// Whether it draws nothing.
    pub fn is_empty(&self) -> bool {
        self.bounds().is_none()
    }

    /// The box around what it draws, where a unit is a pixel.
    pub fn bounds(&self) -> Option<Bounds> {
        let recording = self.snapshot();
        recording.with_pixel_widths(Affine::IDENTITY).bounds.non_empty()
    }

    /// Fills a path, closing any open subpath.
    pub fn fill(
        &mut self,
        path: &Path,
        paint: impl Into<Paint>,
        rule: FillRule,
        transform: Affine,
    ) -> Result<()> {
        self.any_shape(Figure::Shared(path), &Style::Fill(rule), paint.into(), transform)
    }

    /// Strokes a path. The transform applies to the stroke's width too, unless that is in pixels.
    pub fn stroke(
        &mut self,
        path: &Path,
        paint: impl Into<Paint>,
        stroke: &Stroke,
        transform: Affine,
    ) -> Result<()> {
        self.any_shape(Figure::Shared(path), &Style::Stroke(stroke.clone()), paint.into(), transform)
    }

    /// Fills a path once for each instance, flattening it only once.
    pub fn fill_instances(&mut self, path: &Path, rule: FillRule, instances: Vec<Instance>) -> Result<()> {
        let style = Style::Fill(rule);
        let shape = Shape::new(Figure::Shared(path), &style, Affine::IDENTITY);
        self.instances(Recording::of_shape(shape)?, instances)
    }

    /// Strokes a path once for each instance, flattening it only once.
    pub fn stroke_instances(&mut self, path: &Path, stroke: &Stroke, instances: Vec<Instance>) -> Result<()> {
        let style = Style::Stroke(stroke.clone());
        let shape = checked_shape(Figure::Shared(path), &style, &Color::WHITE.into(), Affine::IDENTITY)?;
        self.instances(Recording::of_shape(shape)?, instances)
    }

    /// Draws another scene as it is now, without copying it.
    pub fn draw_scene(&mut self, scene: &Scene, transform: Affine) -> Result<()> {
        check_transform(transform, "transform")?;
        self.instances(scene.snapshot(), vec![Instance { transform, color: Color::WHITE }])
    }

    /// Draws another scene as it is now, in perspective.
    pub fn draw_scene_projected(&mut self, scene: &Scene, projection: Projection) -> Result<()> {
        projection.check("projection")?;
        match projection.to_affine() {
            Some(transform) => self.draw_scene(scene, transform),
            None => self.add(Draw::Projected { content: scene.snapshot(), projection: Box::new(projection) }),
        }
    }

    /// Draws another scene once for each instance.
    pub fn draw_scene_instances(&mut self, scene: &Scene, instances: Vec<Instance>) -> Result<()> {
        self.instances(scene.snapshot(), instances)
    }

    /// Gives later draws and layers a number that hit tests report. The default, 0, means no tag.
    pub fn set_tag(&mut self, tag: u64) {
        self.tag = tag;
    }

    /// What later draws are tagged with.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// Calls [`Self::shape`], so that callers can share one copy of its inlined code.
    fn any_shape(&mut self, figure: Figure, style: &Style, paint: Paint, transform: Affine) -> Result<()> {
        self.shape(figure, style, paint, transform)
    }

    /// Checks and records a shape. This runs for every draw, so it and its callees are inlined, which avoids copying
    /// the large arguments.
    #[inline(always)]
    pub(crate) fn shape(
        &mut self,
        figure: Figure,
        style: &Style,
        paint: Paint,
        transform: Affine,
    ) -> Result<()> {
        if let Some(moved) = with_pixel_width(figure, style, &paint, transform) {
            let (path, paint) = moved?;
            return self.any_shape(Figure::Shared(&path), style, paint, Affine::IDENTITY);
        }
        let shape = checked_shape(figure, style, &paint, transform)?;
        let extent = Extent::of_shape(&shape, &paint);
        self.check_room(extent)?;
        Arc::make_mut(&mut self.current).push_shape(shape, paint, self.tag, extent)
    }

    pub(crate) fn fill_primitive(
        &mut self,
        primitive: Primitive,
        paint: Paint,
        transform: Affine,
    ) -> Result<()> {
        self.any_shape(Figure::Primitive(primitive), &Style::Fill(FillRule::NonZero), paint, transform)
    }

    pub(crate) fn instances(&mut self, content: Arc<Recording>, instances: Vec<Instance>) -> Result<()> {
        for (index, instance) in instances.iter().enumerate() {
            check_transform(instance.transform, format_args!("the transform of instances[{index}]"))?;
            instance.color.check(format_args!("the color of instances[{index}]"))?;
        }
        self.add(Draw::Instances { content, instances: instances.into() })
    }

    /// Appends the draws of a recording that has been [sealed](Recording::seal), without copying them.
    #[cfg(feature = "vello")]
    pub(crate) fn share(&mut self, sealed: &Recording) -> Result<()> {
        self.check_room(sealed.extent)?;
        Arc::make_mut(&mut self.current).share(sealed);
        Ok(())
    }

    /// Fails if adding this much would take the whole scene, open layers included, past a limit.
    #[inline]
    pub(crate) fn check_room(&self, added: Extent) -> Result<()> {
        let extent = self.current.extent.and(added);
        let draws = extent.draws.saturating_add(self.outer_draws);
        let nesting = extent.nesting + self.open.len() as u32;
        Extent { draws, nesting, ..extent }.check()
    }

    pub(crate) fn add(&mut self, draw: Draw) -> Result<()> {
        let extent = draw.extent();
        self.check_room(extent)?;
        self.add_measured(Command::new(draw, self.tag), extent)
    }

    #[inline]
    pub(crate) fn add_measured(&mut self, command: Command, extent: Extent) -> Result<()> {
        check_reach(command.bounds)?;
        Arc::make_mut(&mut self.current).push_measured(command, extent);
        Ok(())
    }
}

#[inline(always)]
fn checked_shape<'a>(
    figure: Figure<'a>,
    style: &'a Style,
    paint: &Paint,
    transform: Affine,
) -> Result<Shape<'a>> {
    if let Style::Stroke(stroke) = style {
        stroke.check(figure)?;
    }
    paint.check()?;
    check_transform(transform, "transform")?;
    Ok(Shape::new(figure, style, transform))
}
