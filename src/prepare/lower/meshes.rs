//! Lowers a mesh to a record for each triangle, or for each pair of triangles that make an upright rectangle.

use std::ops::Range;

use arrayvec::ArrayVec;
use kurbo::{Affine, Point};

use super::paints::{ColorRange, Ink, Shade};
use super::{Context, Lowering, centres_within};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::base::limits::MAX_COORDINATE;
use crate::base::wide::{self, Wide};
use crate::geometry::{
    Bounds, Figure, FillRule, OwnedShape, Path, PathView, Shape, Style, Verb, all_within, check_composed,
    is_axis_aligned,
};
use crate::outline::{MAX_HARD_SIDE, on_hard_grid};
use crate::prepare::Record;
use crate::prepare::shading::{Shading, kind, option};
use crate::scene::{PaintedMesh, Triangle};

impl Lowering<'_> {
    /// Lowers a range of a mesh's pieces.
    #[inline(never)]
    pub(super) fn mesh(
        &mut self,
        painted: &PaintedMesh,
        pieces: Range<usize>,
        context: &Context,
    ) -> Result<()> {
        let PaintedMesh { mesh, paint, .. } = painted;
        let transform = context.transform * painted.transform;
        check_composed(transform)?;
        let mut of_paint = None;
        if let Some(shader) = &paint.shader {
            of_paint = self.shade(&shader.source, transform * shader.transform)?;
            if of_paint.is_none() {
                return Ok(());
            }
        }
        let in_pixels = context.in_pixels();
        let has_boxes = paint.is_aliased && is_axis_aligned(transform);
        for piece in pieces.map(|index| mesh.piece(index)) {
            for triangle in piece.clone().map(|index| mesh.triangle(index)) {
                let corners = triangle.corners(transform).map(on_hard_grid);
                let bounds = Bounds::of_points(corners);
                if !self.window.may_show(bounds, &in_pixels) {
                    continue;
                }
                // Snapping can give a degenerate triangle some area. No neighbour paints that area, so it is still drawn.
                let to_weights = triangle.to_weights(transform).unwrap_or(Affine::scale(0.0));
                let (color, shades) =
                    self.triangle_shades(painted, &triangle, (to_weights, of_paint), context.tint);
                let ink = Ink { flags: Ink::flags_of(paint), color, shades: &shades };
                if has_boxes && piece.len() == 2 && bounds.longest_side() <= MAX_HARD_SIDE {
                    self.whole_pixels(centres_within(bounds), ink, &in_pixels)?;
                    break;
                }
                match paint.is_aliased {
                    true => self.hard_triangle(corners, ink, &in_pixels)?,
                    false => self.smooth_triangle(&triangle, painted.transform, ink, context)?,
                }
            }
        }
        Ok(())
    }

    /// A triangle's shades. If it has none, it is all in the colour that comes with them. `of_paint` is the shade of the
    /// mesh's paint, if that varies.
    #[inline]
    pub(super) fn triangle_shades(
        &mut self,
        PaintedMesh { mesh, paint, .. }: &PaintedMesh,
        triangle: &Triangle,
        (to_weights, of_paint): (Affine, Option<Shade>),
        tint: Color,
    ) -> (Wide, ArrayVec<Shade, 2>) {
        let space = self.window.space;
        let tint = paint.color.tinted(tint);
        let colors @ [first, ..] = triangle.0.map(|vertex| mesh.straight(vertex.color).tinted(tint));
        let lights = triangle.0.map(|vertex| mesh.light(vertex.color));
        let mut shades = ArrayVec::new();
        shades.extend(match mesh.image() {
            Some((image, tiling)) => {
                Some(self.image((image, image.size()), tiling, triangle.weights_to(image) * to_weights))
            }
            None => of_paint,
        });
        // A solid colour cannot hold light.
        if colors == [first; 3] && lights == [None; 3] {
            shades.iter_mut().for_each(|shade| self.tint(shade, first));
            return (space.pixel(first), shades);
        }
        let colors = colors.map(|color| space.color(color));
        // A record has one range, so a gradient's must serve.
        let range = match shades.first().filter(|shade| shade.shading.kind != kind::IMAGE) {
            Some(gradient) => ColorRange::of_shade(gradient),
            None => ColorRange::of(space, colors),
        };
        let [tint, second, third] = std::array::from_fn(|at| {
            range.pixel(colors[at], lights[at].map(|light| space.color(light.tinted(tint))))
        });
        let [a, b, c, d] = bytemuck::cast([second, third]);
        let shading =
            Shading { kind: kind::TRIANGLE, tint, numbers: [a, b, c, d, 0.0], ..Shading::default() };
        if let Some(textured) = shades.first_mut() {
            self.tint(textured, Color::WHITE);
            textured.shading.options |= option::TINTED_BY_NEXT;
        }
        shades.push(Shade { shading, to_position: to_weights, ..Shade::default() });
        range.give_to(&mut shades[0], space);
        (wide::CLEAR, shades)
    }

    fn hard_triangle(&mut self, corners: [Point; 3], ink: Ink, context: &Context) -> Result<()> {
        if Bounds::of_points(corners).longest_side() > MAX_HARD_SIDE {
            // Transformed corners can exceed a path's limit, so they are scaled down by a power of two, which is exact.
            let is_far = !all_within(&Bounds::of_points(corners).edges(), MAX_COORDINATE);
            let scale = if is_far { 2f64.powi(256) } else { 1.0 };
            let points = corners.map(|corner| Point::new(corner.x / scale, corner.y / scale)).to_vec();
            let shape =
                OwnedShape::new(Path::polyline(points, true)?, FillRule::NonZero, Affine::scale(scale));
            return self.shape_in_cells(&shape.view(), ink, context);
        }
        let outline = self.scratch.own.add_triangle(corners)?;
        self.outline(&outline, Record::OWN_SHEET, Affine::IDENTITY, ink, context.scissor)
    }

    #[inline(never)]
    fn smooth_triangle(
        &mut self,
        triangle: &Triangle,
        transform: Affine,
        ink: Ink,
        context: &Context,
    ) -> Result<()> {
        let verbs = &[Verb::Move, Verb::Line, Verb::Line, Verb::Close];
        let figure = Figure::Arrays(PathView { verbs, points: &triangle.corners(Affine::IDENTITY) });
        self.shape(&Shape::new(figure, &Style::Fill(FillRule::NonZero), transform), None, ink, context)
    }
}
