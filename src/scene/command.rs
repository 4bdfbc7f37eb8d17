//! One entry of a recording: a draw, with its box and its tag.

use std::ops::{Deref, Range};
use std::sync::Arc;

use kurbo::Affine;

use super::block::StoredShape;
use super::fitting::FITTED_TEXT;
use super::{
    Backdrop, Block, Circles, Extent, Instance, LayerStyle, Paint, PaintKind, PaintedMesh, Recording, Shared,
};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_COMPOSED;
use crate::filter::Filter;
use crate::geometry::{Bounds, Lens, OwnedShape, Projection, Shape, all_within, is_axis_aligned};
use crate::text::{Font, Glyph};

#[derive(Clone, Debug)]
pub(crate) struct Command {
    /// The bounding box. It is tight, except that a shape's may be loose: see [`CommandRef::tight_bounds`].
    pub bounds: Bounds,
    pub draw: Draw,
    /// What a hit test reports. 0 means no tag.
    pub tag: u64,
}

/// A command, with the block that keeps its path.
#[derive(Clone, Copy)]
pub(crate) struct CommandRef<'a> {
    pub block: &'a Block,
    pub command: &'a Command,
}

#[derive(Clone, Debug)]
pub(crate) enum Draw {
    Shape {
        shape: StoredShape,
        paint: Paint,
    },
    Glyphs(GlyphRun),
    Instances {
        content: Arc<Recording>,
        instances: Arc<Vec<Instance>>,
    },
    Circles(Arc<Circles>),
    Mesh(PaintedMesh),
    Layer {
        content: Arc<Recording>,
        style: Box<LayerStyle>,
    },
    Backdrop(Box<Backdrop>),
    /// Content in perspective.
    Projected {
        content: Arc<Recording>,
        projection: Box<Projection>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GlyphRun {
    pub font: Font,
    pub size: f64,
    pub glyphs: Arc<[Glyph]>,
    pub paint: Paint,
    pub transform: Affine,
}

impl Command {
    /// Measures a draw and makes a command of it. The draw must not be a shape, which needs its block to be measured.
    pub fn new(draw: Draw, tag: u64) -> Self {
        Self { bounds: draw.bounds_under(Affine::IDENTITY), draw, tag }
    }
}

/// Fails if a draw's bounds lie beyond [`MAX_COMPOSED`].
#[inline]
pub(super) fn check_reach(bounds: Bounds) -> Result<()> {
    ensure!(
        bounds.is_empty() || all_within(&bounds.edges(), MAX_COMPOSED),
        LimitExceeded,
        "the transform carries the drawing beyond the limit of {MAX_COMPOSED:e}"
    );
    Ok(())
}

impl Deref for CommandRef<'_> {
    type Target = Command;

    fn deref(&self) -> &Command {
        self.command
    }
}

impl<'a> CommandRef<'a> {
    /// The shape and its paint, if the command draws a shape.
    #[inline]
    pub fn shape(self) -> Option<(Shape<'a>, &'a Paint)> {
        let Draw::Shape { shape, paint } = &self.command.draw else { return None };
        Some((self.block.shape(shape, self.bounds), paint))
    }

    /// The shape that the command paints or clips with, if that shape's outline belongs in the block's sheet.
    pub fn own_shape(self) -> Option<Shape<'a>> {
        match &self.command.draw {
            // An aliased shape is flattened separately wherever it is placed.
            Draw::Shape { shape, paint } => (!paint.is_aliased).then(|| self.block.shape(shape, self.bounds)),
            Draw::Layer { style, .. } => style.clip.as_ref().map(OwnedShape::view),
            Draw::Backdrop(backdrop) => backdrop.clip.as_ref().map(OwnedShape::view),
            Draw::Glyphs(_)
            | Draw::Instances { .. }
            | Draw::Circles(_)
            | Draw::Mesh(..)
            | Draw::Projected { .. } => None,
        }
    }

    /// A tight box around all that the command paints. It is computed on demand, because measuring a stroke takes far
    /// longer than recording it.
    pub fn tight_bounds(self) -> Bounds {
        self.shape().map_or(self.bounds, |(shape, _)| shape.tight_bounds(Bounds::EMPTY))
    }

    pub fn bounds_under(self, outer: Affine) -> Bounds {
        self.shape().map_or_else(|| self.draw.bounds_under(outer), |(shape, _)| shape.bounds_under(outer))
    }

    pub fn extent(self) -> Extent {
        self.shape().map_or_else(|| self.draw.extent(), |(shape, paint)| Extent::of_shape(&shape, paint))
    }

    #[inline]
    pub fn draws_the_same(self, other: Self) -> bool {
        self.bounds == other.bounds && self.has_same_draw(other)
    }

    fn has_same_draw(self, other: Self) -> bool {
        match (&self.draw, &other.draw) {
            (Draw::Shape { shape, paint }, Draw::Shape { shape: other_shape, paint: other_paint }) => {
                paint == other_paint
                    && self.block.shape(shape, self.bounds) == other.block.shape(other_shape, self.bounds)
            }
            (Draw::Glyphs(own), Draw::Glyphs(other)) => own == other,
            (
                Draw::Instances { content, instances },
                Draw::Instances { content: other, instances: others },
            ) => instances == others && content.draws_the_same(other),
            (Draw::Circles(own), Draw::Circles(other)) => Arc::ptr_eq(own, other) || own == other,
            (Draw::Mesh(own), Draw::Mesh(other)) => own == other,
            (Draw::Layer { content, style }, Draw::Layer { content: other, style: other_style }) => {
                style == other_style && content.draws_the_same(other)
            }
            (Draw::Backdrop(own), Draw::Backdrop(other)) => own == other,
            (
                Draw::Projected { content, projection },
                Draw::Projected { content: other, projection: others },
            ) => projection == others && content.draws_the_same(other),
            _ => false,
        }
    }
}

impl Draw {
    /// The draw's paint, and the transform from the paint's space to the recording's.
    pub fn paint(&self) -> Option<(&Paint, Affine)> {
        match self {
            Self::Shape { shape, paint } => Some((paint, shape.transform)),
            Self::Glyphs(run) => Some((&run.paint, run.transform)),
            Self::Mesh(painted) => Some((&painted.paint, painted.transform)),
            _ => None,
        }
    }

    /// The number of instances, circles, glyphs or pieces of a mesh in the draw. Each item is drawn independently of the others.
    pub fn item_count(&self) -> usize {
        match self {
            Self::Instances { instances, .. } => instances.len(),
            Self::Circles(circles) => circles.items.len(),
            Self::Glyphs(run) => run.glyphs.len(),
            Self::Mesh(painted) => painted.mesh.piece_count(),
            Self::Shape { .. } | Self::Layer { .. } | Self::Backdrop(_) | Self::Projected { .. } => 0,
        }
    }

    /// The recordings directly inside the draw: a layer's content, a placed scene or a pattern, and then any
    /// mask and the pictures of a filter.
    pub fn recordings(&self) -> impl Iterator<Item = &Arc<Recording>> {
        let both = match (self, self.paint().and_then(|(paint, _)| paint.source())) {
            (Self::Layer { content, style }, _) => {
                [Some(content), style.mask.as_ref().map(|mask| &mask.content)]
            }
            (Self::Backdrop(backdrop), _) => [None, backdrop.mask.as_ref().map(|mask| &mask.content)],
            (Self::Instances { content, .. } | Self::Projected { content, .. }, _)
            | (_, Some(PaintKind::Pattern(Shared(content), ..))) => [Some(content), None],
            _ => [None, None],
        };
        both.into_iter().flatten().chain(self.filter().into_iter().flat_map(Filter::pictures))
    }

    pub fn filter(&self) -> Option<&Filter> {
        match self {
            Self::Layer { style, .. } => style.filter.as_ref(),
            Self::Backdrop(backdrop) => Some(&backdrop.filter),
            _ => None,
        }
    }

    /// How much the draw adds to a recording. Panics for a shape, which needs its block to be measured.
    pub fn extent(&self) -> Extent {
        let flat = |draws: usize, work: usize| Extent {
            draws: draws as u64,
            work: work as u64,
            ..Extent::default()
        };
        match self {
            Self::Shape { .. } => unreachable!("a shape is measured with its block"),
            Self::Glyphs(run) => {
                let fitted = if run.font.is_fitted_to_pixels() { FITTED_TEXT } else { 0 };
                Extent { fitted, ..flat(run.glyphs.len(), run.glyphs.len()) }.and(run.paint.extent())
            }
            Self::Circles(circles) => circles.extent(),
            Self::Instances { content, instances } => Extent {
                refits: content.refits_of(instances),
                ..content.extent.nested(instances.len() as u64)
            },
            Self::Mesh(PaintedMesh { mesh, paint, .. }) => Extent {
                has_images: mesh.image().is_some(),
                ..flat(mesh.triangle_count(), mesh.indices().len())
            }
            .and(paint.extent()),
            Self::Layer { content, style } => content.extent.nested(1).and(style.extent()),
            Self::Backdrop(backdrop) => backdrop.extent(),
            Self::Projected { content, .. } => Extent { fitted: 0, ..content.extent.nested(1) },
        }
    }

    /// The draw's bounds under a transform. Panics for a shape, as [`Self::extent`] does.
    fn bounds_under(&self, outer: Affine) -> Bounds {
        match self {
            Self::Shape { .. } => unreachable!("a shape is measured with its block"),
            Self::Glyphs(run) => run.bounds_under(outer).expect("its glyphs were read when it was recorded"),
            Self::Instances { content, instances } => {
                let has_area = |instance: &&Instance| instance.transform.determinant() != 0.0;
                let placed = instances
                    .iter()
                    .filter(has_area)
                    .map(|instance| content.bounds_under(outer * instance.transform));
                placed.fold(Bounds::EMPTY, Bounds::hull)
            }
            Self::Circles(circles) => circles.bounds_under(0..circles.items.len(), outer),
            Self::Mesh(painted) => painted.mesh.bounds_under(outer * painted.transform),
            Self::Layer { content, style } => style.bounds_under(content, outer),
            Self::Backdrop(backdrop) => backdrop.bounds_under(outer),
            Self::Projected { content, projection } => {
                let lens = Lens::new(None, outer, **projection);
                let boxes = content.commands().map(|command| lens.bounds(command.tight_bounds()));
                boxes.fold(Bounds::EMPTY, Bounds::hull)
            }
        }
    }
}

impl GlyphRun {
    /// The run's bounds under a transform. Fails if a glyph cannot be read.
    pub fn bounds_under(&self, outer: Affine) -> Result<Bounds> {
        let positions = outer * self.transform;
        let size = self.size;
        let mut hull = Bounds::EMPTY;
        if !is_axis_aligned(positions) || size == 0.0 {
            for (id, transform) in self.placed(outer) {
                hull = hull.hull(self.font.glyph(id)?.bounds_under(transform));
            }
            return Ok(hull);
        }
        for &Glyph { id, x, y } in &*self.glyphs {
            let Bounds { x0, y0, x1, y1 } = self.font.glyph(id)?.bounds;
            hull = hull.hull(Bounds::new(x + size * x0, y + size * y0, x + size * x1, y + size * y1));
        }
        Ok(hull.transformed(positions))
    }

    /// Maps a glyph's shape, in ems and placed at the run's origin, through the run's transform and then `outer`.
    pub fn em_transform(&self, outer: Affine) -> Affine {
        outer * self.transform * Affine::scale(self.size)
    }

    /// Each glyph's id, with the transform of its shape.
    pub fn placed(&self, outer: Affine) -> impl Iterator<Item = (u32, Affine)> {
        self.placed_among(0..self.glyphs.len(), outer)
    }

    /// As [`Self::placed`], for a range of the glyphs.
    pub fn placed_among(&self, glyphs: Range<usize>, outer: Affine) -> impl Iterator<Item = (u32, Affine)> {
        let positions = outer * self.transform;
        let em = self.em_transform(outer);
        self.glyphs[glyphs].iter().map(move |glyph| {
            (glyph.id, em.with_translation((positions * kurbo::Point::new(glyph.x, glyph.y)).to_vec2()))
        })
    }
}
