//! Lowers what is seen through a projection.
//!
//! While [`Lowering::lens`] is set, a context's transform leads to the lens's plane, and not to the pixels. Each shape is
//! flattened in that plane, projected, and cut to its cell, so no outline is shared. A paint's position is divided for
//! each pixel. An image shrinks more in some places than in others, so its draw is cut into *patches*, each of which
//! has a record with its own level and samples.

use std::sync::Arc;

use kurbo::{Affine, Point};
use smallvec::SmallVec;

use super::paints::{Ink, Shade};
use super::{CELL, Context, Lowering};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::filter::Filter;
use crate::geometry::{
    Bounds, Figure, FillRule, Lens, OwnedShape, Path, Primitive, Projection, Rect, Shape, Style,
    check_composed,
};
use crate::image::{Extend, Sampling};
use crate::outline::{Detail, Outline};
use crate::prepare::shading::option;
use crate::prepare::{Record, flag};
use crate::scene::{
    CommandRef, Draw, LayerStyle, Paint, PaintKind, PaintedMesh, Recording, Shared, Tiling, Triangle,
};

/// A patch is halved while the steps from pixel to pixel differ within it by more than this share, down to this size.
const MAX_VARIATION: f64 = 0.25;
const MIN_PATCH: f64 = 8.0;

/// The largest patch of a pattern, which bounds the part of its tile that is painted.
const MAX_PATTERN_PATCH: f64 = 512.0;

/// A cell is halved while it shows more dashes than this in a row. Far from the eye, they then become an even tone.
const MAX_DASHES: f64 = 2048.0;

/// Flattening strays by less than this many pixels.
const STRAY: f64 = 0.25;

/// What a shape is painted with.
#[derive(Clone, Copy)]
enum Look<'a> {
    Ink(Ink<'a>),
    /// The lens is that of the space in which the paint's shape is given.
    Paint(&'a Paint, &'a Lens),
    Triangle(&'a PaintedMesh, &'a Triangle, &'a Lens),
}

/// An outline whose paint varies.
struct Shaded<'a> {
    outline: &'a Outline,
    flags: u32,
    look: Look<'a>,
    /// From the paint's own space to the pixels, and back.
    lens: Lens,
    inverse: Projection,
    /// The box around the outline, which does not depend on the window.
    bounds: Bounds,
    /// For a paint that reads pixels, the most texels in one of its units.
    texels_per_unit: Option<f64>,
}

impl Lowering<'_> {
    #[inline(never)]
    pub(super) fn projected(
        &mut self,
        content: &Recording,
        projection: Projection,
        context: &Context,
    ) -> Result<()> {
        let lens = Lens::new(self.lens.as_ref(), context.transform, projection);
        let outer = self.lens.replace(lens);
        let lowered = self.recording(content, context.in_pixels());
        self.lens = outer;
        lowered
    }

    /// The lens for the content of a context.
    pub(super) fn lens_for(&self, context: &Context) -> Option<Lens> {
        self.lens.as_ref().map(|lens| lens.under(context.transform))
    }

    #[inline(never)]
    pub(super) fn seen_recording(
        &mut self,
        recording: &Recording,
        lens: &Lens,
        context: &Context,
    ) -> Result<()> {
        for row in lens.projection.rows() {
            check_composed(Affine::new([row[0], row[1], row[2], 0.0, 0.0, 0.0]))?;
        }
        let window = self.window;
        let may_show = |bounds| window.may_show(lens.bounds(bounds), &context.in_pixels());
        for (block, _) in recording.blocks().filter(|&(_, bounds)| may_show(bounds)) {
            for command in block.commands().filter(|command| may_show(command.bounds)) {
                window.cancellation.check()?;
                let bounds = lens.bounds(command.bounds).inflated(STRAY, STRAY).rounded_out();
                let scissor = window.pixels(bounds, context.scissor);
                self.seen_command(command, lens, &Context { scissor, ..*context })?;
            }
        }
        Ok(())
    }

    fn seen_command(&mut self, command: CommandRef, lens: &Lens, context: &Context) -> Result<()> {
        match &command.draw {
            _ if context.scissor.is_empty() => Ok(()),
            Draw::Shape { shape, paint } => {
                let shape = command.block.shape(shape, command.bounds);
                self.seen_shape(&shape, lens, Look::Paint(paint, &lens.under(shape.transform)), context)
            }
            Draw::Glyphs(run) => {
                let look = Look::Paint(&run.paint, &lens.under(run.transform));
                run.placed(Affine::IDENTITY).try_for_each(|(id, transform)| {
                    self.seen_shape(&run.font.glyph(id)?.view(), &lens.under(transform), look, context)
                })
            }
            Draw::Circles(circles) => self.seen_recording(&*circles.to_batch()?, lens, context),
            Draw::Mesh(painted) => self.seen_mesh(painted, &lens.under(painted.transform), context),
            Draw::Instances { content, instances } => instances
                .iter()
                .try_for_each(|instance| self.recording(content, context.placing(content, instance))),
            Draw::Layer { content, style } => self.layer(content, style, None, *context),
            Draw::Backdrop(backdrop) => self.backdrop(backdrop, None, *context),
            Draw::Projected { content, projection } => self.projected(content, **projection, context),
        }
    }

    #[inline(never)]
    fn seen_mesh(&mut self, painted: &PaintedMesh, lens: &Lens, context: &Context) -> Result<()> {
        painted.mesh.triangles().try_for_each(|triangle| {
            let path = Path::polyline(triangle.corners(Affine::IDENTITY).to_vec(), true)?;
            let shape = Shape::new(Figure::Shared(&path), &Style::Fill(FillRule::NonZero), Affine::IDENTITY);
            self.seen_shape(&shape, lens, Look::Triangle(painted, &triangle, lens), context)
        })
    }

    pub(super) fn seen_clip(&mut self, clip: &Shape, lens: &Lens, context: &Context) -> Result<()> {
        self.seen_shape(clip, lens, Look::Ink(Ink::HOLD), context)
    }

    /// A filter works in its layer's plane. So its result is painted there, as a pattern's tile, and then projected.
    /// What lies over its own shadow or glow is left out of that, and is drawn sharp.
    #[inline(never)]
    pub(super) fn seen_filtered(
        &mut self,
        content: &Arc<Recording>,
        style: &LayerStyle,
        lens: &Lens,
        context: &Context,
    ) -> Result<()> {
        let filter = style.filter.as_ref().expect("the layer has a filter");
        // A backdrop in a filtered layer sees only that layer, and an instance fades it as one picture.
        let can_split = !content.extent.has_backdrops && context.tint.a == 1.0;
        let Some((under, color)) = filter.under_source().filter(|_| can_split) else {
            return self.seen_tile(content, style, (filter.clone(), Color::WHITE), lens, context);
        };
        self.seen_tile(content, style, (under, color), lens, context)?;
        let region = filter.region().map(Path::rect).transpose()?;
        let clip = region.map(|path| OwnedShape::new(path, FillRule::NonZero, Affine::IDENTITY));
        self.layer(content, &LayerStyle { clip, is_isolated: true, ..LayerStyle::default() }, None, *context)
    }

    fn seen_tile(
        &mut self,
        content: &Arc<Recording>,
        style: &LayerStyle,
        (filter, tint): (Filter, Color),
        lens: &Lens,
        context: &Context,
    ) -> Result<()> {
        let only_filter = Box::new(LayerStyle { filter: Some(filter), ..LayerStyle::default() });
        let filtered = Recording::of(Draw::Layer { content: Arc::clone(content), style: only_filter });
        let tile = style.clip.as_ref().map_or(filtered.bounds, |clip| clip.bounds.intersect(filtered.bounds));
        if !(tile.x0 < tile.x1 && tile.y0 < tile.y1) {
            return Ok(());
        }
        let tiling = Tiling::new(Extend::Pad, Sampling::Bilinear);
        let paint = Paint::shaded(PaintKind::Pattern(Shared(filtered), tile, tiling), tint);
        let figure = Figure::Primitive(Primitive::Rect(tile));
        let shape = Shape::new(figure, &Style::Fill(FillRule::NonZero), Affine::IDENTITY);
        self.seen_shape(&shape, lens, Look::Paint(&paint, lens), context)
    }

    #[inline(never)]
    fn seen_shape(&mut self, shape: &Shape, lens: &Lens, look: Look, context: &Context) -> Result<()> {
        let tight = shape.tight_bounds(Bounds::EMPTY);
        let bounds = lens.bounds(tight);
        if !self.window.may_show(bounds, &context.in_pixels()) {
            return Ok(());
        }
        let area = self.window.pixels(bounds.rounded_out(), context.scissor);
        let of_paint = match look {
            Look::Ink(_) => 0,
            Look::Paint(paint, _) | Look::Triangle(PaintedMesh { paint, .. }, ..) => Ink::flags_of(paint),
        };
        let is_hard = of_paint & flag::ALIASED != 0;
        let flags = of_paint | if shape.rule() == FillRule::EvenOdd { flag::EVEN_ODD } else { 0 };
        let mut cells: SmallVec<[Rect; 4]> = self.window.cells(area, CELL).collect();
        while let Some(cell) = cells.pop() {
            self.window.cancellation.check()?;
            let in_chunk = Bounds::from(cell).moved(self.window.corner);
            if cell.width() > 1 && has_many_dashes(shape, lens, in_chunk) {
                cells.extend(self.window.cells(cell.intersect(area), f64::from(cell.width() / 2)));
                continue;
            }
            let Some((outline, detail)) = self.scratch.own.add_projected(shape, lens, in_chunk, is_hard)?
            else {
                continue;
            };
            let tint = Color { a: context.tint.a * shape.density(detail.scale()), ..context.tint };
            let context = Context { tint, scissor: cell.intersect(area), ..context.in_pixels() };
            self.seen_outline((&outline, flags), look, [in_chunk, bounds], &context)?;
        }
        Ok(())
    }

    fn seen_outline(
        &mut self,
        (outline, flags): (&Outline, u32),
        look: Look,
        [cell, bounds]: [Bounds; 2],
        context: &Context,
    ) -> Result<()> {
        let (lens, texels_per_unit) = match look {
            Look::Paint(Paint { shader: Some(shader), .. }, lens) => {
                (lens.under(shader.transform), texels_in_unit(&shader.source))
            }
            Look::Triangle(PaintedMesh { mesh, paint, .. }, triangle, lens) => {
                let texels = match (mesh.image(), &paint.shader) {
                    (Some((image, _)), _) => Some(2.0 * Detail::of(triangle.weights_to(image)).scale()),
                    (None, Some(shader)) => texels_in_unit(&shader.source).map(|texels| {
                        2.0 * texels * Detail::of(shader.transform.inverse() * triangle.of_weights()).scale()
                    }),
                    (None, None) => None,
                };
                (lens.under(triangle.of_weights()), texels)
            }
            Look::Paint(paint, _) => {
                let ink = Ink {
                    flags,
                    color: self.window.space.pixel(paint.color.tinted(context.tint)),
                    shades: &[],
                };
                return self.outline(outline, Record::OWN_SHEET, Affine::IDENTITY, ink, context.scissor);
            }
            Look::Ink(ink) => {
                let ink = Ink { flags: flags | ink.flags, ..ink };
                return self.outline(outline, Record::OWN_SHEET, Affine::IDENTITY, ink, context.scissor);
            }
        };
        let Some(inverse) = lens.inverse() else { return Ok(()) };
        self.patch(&Shaded { outline, flags, look, lens, inverse, bounds, texels_per_unit }, cell, context)
    }

    /// Paints the part of an outline in a square of chunk pixels, in smaller squares where that is needed.
    fn patch(&mut self, shaded: &Shaded, square: Bounds, context: &Context) -> Result<()> {
        let scissor = self.window.pixels(square, context.scissor);
        let Bounds { x0, y0, x1, y1 } = square.intersect(shaded.bounds);
        if scissor.is_empty() || x0 > x1 {
            return Ok(());
        }
        let probes =
            [(x0.midpoint(x1), y0.midpoint(y1)), (x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(Point::from);
        let tangents = probes.map(|pixel| shaded.inverse.map(pixel).map(|point| shaded.lens.tangent(point)));
        let Some((probe, tangent)) = probes.into_iter().zip(tangents).find_map(|(at, it)| Some((at, it?)))
        else {
            return Ok(());
        };
        let part = Bounds::new(x0, y0, x1, y1);
        let is_too_large =
            shaded.texels_per_unit == Some(f64::INFINITY) && part.longest_side() > MAX_PATTERN_PATCH;
        if square.longest_side() <= MIN_PATCH || (!is_too_large && shaded.is_even(tangent, tangents)) {
            return self.paint_patch(shaded, (part, probe, tangent), scissor, context.tint);
        }
        let middle = square.center();
        for (x, y) in
            [(square.x0, square.y0), (square.x1, square.y0), (square.x0, square.y1), (square.x1, square.y1)]
        {
            self.patch(shaded, Bounds::of_points([Point::new(x, y), middle]), context)?;
        }
        Ok(())
    }

    /// `tangent` is that at the pixel `probe` of the patch. It chooses how the paint is sampled, but not where.
    #[inline(never)]
    fn paint_patch(
        &mut self,
        shaded: &Shaded,
        (patch, probe, tangent): (Bounds, Point, Affine),
        scissor: Rect,
        tint: Color,
    ) -> Result<()> {
        let (color, mut shades, sampling) = match shaded.look {
            Look::Triangle(painted @ PaintedMesh { mesh, paint, .. }, triangle, _) => {
                let mut of_paint = None;
                if let Some(shader) = &paint.shader {
                    let to_paint = shader.transform.inverse() * triangle.of_weights();
                    let read = shaded.read_by(patch).map(|read| read.transformed(to_paint));
                    of_paint = self.shade_for_patch(&shader.source, tangent * to_paint.inverse(), read)?;
                    if of_paint.is_none() {
                        return Ok(());
                    }
                }
                let (color, shades) =
                    self.triangle_shades(painted, triangle, (tangent.inverse(), of_paint), tint);
                let tiling =
                    mesh.image().map(|(_, tiling)| tiling).or(paint.source().and_then(PaintKind::tiling));
                (color, shades, tiling.map(|tiling| tiling.sampling))
            }
            Look::Paint(Paint { shader: Some(shader), color, .. }, _) => {
                let shade = self.shade_for_patch(&shader.source, tangent, shaded.read_by(patch))?;
                let Some(mut shade) = shade else { return Ok(()) };
                self.tint(&mut shade, color.tinted(tint));
                (
                    Default::default(),
                    [shade].into_iter().collect(),
                    shader.source.tiling().map(|tiling| tiling.sampling),
                )
            }
            Look::Paint(..) | Look::Ink(_) => unreachable!("a solid colour has no patches"),
        };
        for shade in &mut shades {
            shade.project(Projection::from(tangent) * shaded.inverse, probe);
            // The tangent may happen to put pixels on texels, but the projection does not.
            if sampling != Some(Sampling::Nearest) {
                shade.shading.options &= !option::NEAREST;
            }
        }
        if shades.iter().any(|shade| !shade.to_position.is_finite()) {
            return Ok(());
        }
        let ink = Ink { flags: shaded.flags, color, shades: &shades };
        self.outline(shaded.outline, Record::OWN_SHEET, Affine::IDENTITY, ink, scissor)
    }

    /// As [`Self::shade`], for a patch that reads this box of the paint's space.
    fn shade_for_patch(
        &mut self,
        source: &PaintKind,
        to_pixels: Affine,
        read: Option<Bounds>,
    ) -> Result<Option<Shade>> {
        match *source {
            PaintKind::Pattern(Shared(ref content), tile, tiling) if to_pixels.inverse().is_finite() => {
                Ok(Some(self.pattern_for_patch((content, tile, tiling), to_pixels, read)))
            }
            _ => self.shade(source, to_pixels),
        }
    }
}

/// For a paint that reads pixels, the most texels in one of its units.
fn texels_in_unit(source: &PaintKind) -> Option<f64> {
    match source {
        PaintKind::Image(..) => Some(1.0),
        PaintKind::Pattern(..) => Some(f64::INFINITY),
        PaintKind::Gradient(_) | PaintKind::BoxShadow { .. } => None,
    }
}

fn has_many_dashes(shape: &Shape, lens: &Lens, cell: Bounds) -> bool {
    let survey = || lens.survey(shape.bounds, cell.inflated(1.0, 1.0));
    matches!(shape.style, Style::Stroke(stroke) if stroke.dash.is_some())
        && survey().is_some_and(|(visible, nearest)| {
            shape.dashes_within(visible.longest_side(), Detail::of(nearest).scale()) > MAX_DASHES
        })
}

impl Shaded<'_> {
    /// The box of the paint's space that the pixels of a patch read, unless they reach the horizon.
    fn read_by(&self, patch: Bounds) -> Option<Bounds> {
        let Bounds { x0, y0, x1, y1 } = patch.inflated(3.0, 3.0);
        let mut corners = [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].into_iter();
        corners.try_fold(Bounds::EMPTY, |hull, pixel| Some(hull.including(self.inverse.map(pixel.into())?)))
    }

    /// Whether one way of sampling serves all the places that have these tangents.
    fn is_even(&self, middle: Affine, tangents: [Option<Affine>; 5]) -> bool {
        let Some(texels_per_unit) = self.texels_per_unit else { return true };
        let steps = |tangent: Affine| tangent.inverse().with_translation(Default::default()).as_coeffs();
        let length = |steps: [f64; 6]| steps.iter().map(|step| step * step).sum::<f64>().sqrt();
        let usual = steps(middle);
        let is_alike = |own: [f64; 6]| {
            length(std::array::from_fn(|at| own[at] - usual[at])) <= MAX_VARIATION * length(usual)
        };
        let all = |test: &dyn Fn([f64; 6]) -> bool| tangents.iter().all(|it| it.map(steps).is_some_and(test));
        all(&is_alike) || all(&|steps| length(steps) * texels_per_unit <= 1.0)
    }
}

impl Shade {
    /// Makes the shade read each pixel's position where `first` takes that pixel. `probe` is a pixel near the record.
    fn project(&mut self, first: Projection, probe: Point) {
        let whole = Projection::from(self.to_position) * first;
        let near = whole.map(probe).unwrap_or_default();
        // Whole periods are taken off, so that single precision has bits left for the rest.
        let periods = std::mem::take(&mut self.periods);
        let back = |at: f64, period: f64| if period > 0.0 { -period * (at / period).floor() } else { 0.0 };
        let rows =
            (Projection::from(Affine::translate((back(near.x, periods[0]), back(near.y, periods[1]))))
                * whole)
                .rows();
        let depth = rows[2][0] * probe.x + rows[2][1] * probe.y + rows[2][2];
        let [[a, c, e], [b, d, f], last] = rows.map(|row| row.map(|factor| factor / depth));
        self.to_position = Affine::new([a, b, c, d, e, f]);
        self.depth = last;
        self.shading.options |= option::EXTRA | option::PROJECTED;
    }
}
