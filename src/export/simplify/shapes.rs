//! Fills, strokes, clips and meshes, in the page's coordinates.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::scope::Area;
use super::{FAR, Format, Place, Simplifier, gradients};
use crate::base::error::Result;
use crate::export::RasterCause;
use crate::export::plain::{self, Group, Ink, Item};
use crate::filter::Filter;
use crate::geometry::{
    Bounds, Cap, Figure, FillRule, Join, Path, PathView, Primitive, Shape, Stroke, Style, Verb,
    largest_scale_squared, uniform_scale,
};
use crate::scene::{Draw, Extent, Paint, PaintKind, PaintedMesh, Recording};

/// A stroke that becomes polygons is followed to this many units, or to this share of a smaller page.
const TOLERANCE: f64 = 0.01;
const PAGE_TOLERANCE: f64 = 1e-4;

pub(super) fn filled(figure: Figure, transform: Affine) -> Shape {
    Shape::new(figure, &Style::Fill(FillRule::NonZero), transform)
}

fn is_near(shape: &Shape, place: &Place) -> bool {
    let hull = shape
        .bounds
        .transformed(place.transform)
        .hull(shape.figure.hull().transformed(place.transform * shape.transform));
    place.visible.inflated(FAR, FAR).contains(hull)
}

/// Whether a subpath stays at one point.
fn has_dot(figure: Figure) -> bool {
    let is_dot = |part: PathView| part.verbs.len() > 1 && part.points.iter().all(|&at| at == part.points[0]);
    figure.with_path(|path| path.subpaths().any(is_dot))
}

fn has_dotted_dash(stroke: &Stroke) -> bool {
    stroke.dash.as_ref().is_some_and(|dash| dash.lengths().contains(&0.0))
}

fn recording_with(shape: &Shape, paint: &Paint) -> Result<Arc<Recording>> {
    let mut recording = Recording::default();
    recording.push_shape(*shape, paint.clone(), 0, Extent::of_shape(shape, paint))?;
    Ok(Arc::new(recording))
}

impl Simplifier<'_> {
    /// The path that fills what a shape covers.
    pub(super) fn area(&mut self, shape: &Shape, place: &Place) -> Result<Area> {
        let path = match shape.style {
            Style::Fill(_) if is_near(shape, place) => {
                shape.figure.transformed(place.transform * shape.transform)?
            }
            _ => {
                let tolerance = TOLERANCE.min(PAGE_TOLERANCE * place.visible.longest_side());
                shape.polygons(place.transform, tolerance, place.visible.inflated(1.0, 1.0))?
            }
        };
        self.count(path.points().len())?;
        Ok(Arc::new((path, shape.rule())))
    }

    /// `None` for a paint that is more than an ink. `bounds` is the part of the page that it is to cover.
    pub(super) fn ink(&mut self, paint: &Paint, bounds: Bounds, place: &Place) -> Result<Option<Ink>> {
        let color = paint.color.tinted(place.tint);
        let Some(shader) = &paint.shader else { return Ok(Some(Ink::Color(color))) };
        let PaintKind::Gradient(ramp) = &shader.source else { return Ok(None) };
        let ink = gradients::plain(ramp, color, (place.transform * shader.transform, bounds), self.format);
        if let Some(Ink::Gradient(gradient)) = &ink {
            self.count(gradient.0.stops.len())?;
        }
        Ok(ink)
    }

    pub(super) fn shape(&mut self, shape: &Shape, paint: &Paint, place: &Place) -> Result<Vec<Item>> {
        let Some(bounds) = place.shown(shape.bounds) else { return Ok(Vec::new()) };
        // Dashes that are too fine to see would hang a reader, so a fainter solid stroke stands for them, as it does in a frame.
        let scale = self.resolution * largest_scale_squared(place.transform).sqrt();
        if let (Style::Stroke(stroke), true) = (shape.style, shape.has_fine_dashes(scale)) {
            let solid = Style::Stroke(stroke.clone().with_dash(None));
            let paint = paint.clone().faded(shape.density(scale).min(1.0))?;
            return self.shape(&Shape { style: &solid, ..*shape }, &paint, place);
        }
        let own = place.under(shape.transform);
        let transform =
            paint.shader.as_ref().map_or(own.transform, |shader| own.transform * shader.transform);
        if !transform.inverse().is_finite() || paint.color.a * place.tint.a == 0.0 {
            return Ok(Vec::new());
        }
        let items = match (self.ink(paint, bounds, &own)?, paint.source()) {
            (Some(ink), _) => Some(vec![self.inked(shape, ink, place)?]),
            (_, Some(&PaintKind::BoxShadow { rect, radius, sigma })) => {
                return self.box_shadow((shape, paint), (rect, radius, sigma), transform, place);
            }
            (_, Some(source)) => {
                self.tiled(shape, (source, transform), paint.color.tinted(place.tint), place)?
            }
            (None, None) => None,
        };
        items.map_or_else(|| self.picture_of(recording_with(shape, paint)?, place, RasterCause::Paint), Ok)
    }

    pub(super) fn inked(&mut self, shape: &Shape, ink: Ink, place: &Place) -> Result<Item> {
        let (whole, tag) = (place.transform * shape.transform, place.tag);
        let stroke = match shape.style {
            // Some readers show nothing of a point.
            Style::Stroke(stroke) if stroke.cap != Cap::Butt && has_dot(shape.figure) => None,
            Style::Stroke(stroke) if stroke.cap == Cap::Square && has_dotted_dash(stroke) => None,
            Style::Stroke(stroke) if is_near(shape, place) => {
                Some(stroke).filter(|it| it.join != Join::MiterClip && it.caps() == [it.cap; 2])
            }
            _ => None,
        };
        let Some(stroke) = stroke else {
            let (path, rule) = Arc::unwrap_or_clone(self.area(shape, place)?);
            return Ok(Item::Shape(plain::Shape {
                path,
                rule,
                stroke: None,
                transform: Affine::IDENTITY,
                ink,
                tag,
            }));
        };
        self.count(shape.figure.point_count())?;
        // The path takes all of the transform but an uneven stretch, which the pen must have too.
        let (scale, transform) = uniform_scale(whole).map_or_else(
            || {
                let scale = largest_scale_squared(whole).sqrt();
                (scale, whole.with_translation(place.visible.center().to_vec2()).pre_scale(scale.recip()))
            },
            |scale| (scale, Affine::IDENTITY),
        );
        let (path, stroke) =
            (shape.figure.transformed(transform.inverse() * whole)?, stroke.clone().scaled(scale)?);
        let stroke = Some(stroke.with_width_units(Default::default()));
        Ok(Item::Shape(plain::Shape { path, rule: FillRule::NonZero, stroke, transform, ink, tag }))
    }

    fn box_shadow(
        &mut self,
        (shape, paint): (&Shape, &Paint),
        (rect, radius, sigma): (Bounds, f64, f64),
        transform: Affine,
        place: &Place,
    ) -> Result<Vec<Item>> {
        if self.format != Format::Svg {
            return self.picture_of(recording_with(shape, paint)?, place, RasterCause::Filter);
        }
        let sharp = filled(Figure::Primitive(Primitive::rounded_rect(rect, radius)?), Affine::IDENTITY);
        let sharp = recording_with(&sharp, &paint.color.tinted(place.tint).into())?;
        let items = self.filtered(
            &sharp,
            &Filter::blur(sigma)?,
            &Place { transform, tint: crate::Color::WHITE, ..*place },
        )?;
        Ok(vec![Item::Group(Group { clip: Some(self.area(shape, place)?), ..Group::of(items) })])
    }

    pub(super) fn mesh(&mut self, painted: &PaintedMesh, paint: Paint, place: &Place) -> Result<Vec<Item>> {
        let PaintedMesh { mesh, transform, .. } = painted;
        let is_flat = |triangle: crate::scene::Triangle| {
            triangle.0.iter().all(|it| it.color == triangle.0[0].color && mesh.light(it.color).is_none())
        };
        if mesh.image().is_some() || !mesh.triangles().all(is_flat) {
            let draw = Draw::Mesh(PaintedMesh { paint, ..painted.clone() });
            return self.picture_of(Recording::of(draw), place, RasterCause::Mesh);
        }
        // Neighbours of one colour share a path, so that no seam shows between them. Translucent ones might overlap.
        let color_of = |piece: usize| mesh.straight(mesh.triangle(mesh.piece(piece).start).0[0].color);
        let is_opaque = paint.is_opaque() && place.tint.a == 1.0;
        let pieces = Vec::from_iter(0..mesh.piece_count());
        let mut items = Vec::new();
        for run in pieces.chunk_by(|&a, &b| is_opaque && color_of(a) == color_of(b) && color_of(a).a == 1.0) {
            let turned_alike = |index: usize| {
                let [a, b, c] = mesh.triangle(index).corners(Affine::IDENTITY);
                if (b - a).cross(c - a) < 0.0 { [a, c, b] } else { [a, b, c] }
            };
            let points: Vec<Point> =
                run.iter().flat_map(|&piece| mesh.piece(piece)).flat_map(turned_alike).collect();
            let path = Path::new(
                [Verb::Move, Verb::Line, Verb::Line, Verb::Close].repeat(points.len() / 3),
                points,
            )?;
            items.extend(self.shape(
                &filled(Figure::Shared(&path), *transform),
                &paint.clone().tinted(color_of(run[0]))?,
                place,
            )?);
        }
        Ok(items)
    }
}
