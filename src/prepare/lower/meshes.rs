//! Lowers a mesh to a record for each triangle.

use std::ops::Range;

use arrayvec::ArrayVec;
use kurbo::{Affine, Point};

use super::paints::{ColorRange, Ink, Shade};
use super::{Context, Lowering, check_composed};
use crate::base::color::Color;
use crate::base::error::Result;
use crate::base::limits::MAX_COORDINATE;
use crate::base::wide::{self, Wide};
use crate::geometry::{Bounds, FillRule, OwnedShape, Path, all_within};
use crate::outline::{MAX_HARD_SIDE, on_hard_grid};
use crate::prepare::shading::{Shading, kind, option};
use crate::prepare::{Record, flag};
use crate::scene::{Mesh, Triangle};

impl Lowering<'_> {
    #[inline(never)]
    pub(super) fn mesh(
        &mut self,
        mesh: &Mesh,
        triangles: Range<usize>,
        transform: Affine,
        context: &Context,
    ) -> Result<()> {
        let transform = context.transform * transform;
        check_composed(transform)?;
        let in_pixels = context.in_pixels();
        for triangle in triangles.map(|index| mesh.triangle(index)) {
            let corners = triangle.corners(transform).map(on_hard_grid);
            if self.window.may_show(Bounds::of_points(corners), &in_pixels) {
                self.triangle(mesh, &triangle, corners, triangle.to_weights(transform), &in_pixels)?;
            }
        }
        Ok(())
    }

    /// A triangle's shades. If it has none, it is all in the colour that comes with them.
    #[inline]
    pub(super) fn triangle_shades(
        &mut self,
        mesh: &Mesh,
        triangle: &Triangle,
        to_weights: Affine,
        tint: Color,
    ) -> (Wide, ArrayVec<Shade, 2>) {
        let space = self.window.space;
        let colors @ [first, ..] = triangle.0.map(|vertex| vertex.color.tinted(tint));
        let mut shades = ArrayVec::new();
        if let Some((image, tiling)) = mesh.image() {
            shades.push(self.image(image, tiling, triangle.weights_to(image) * to_weights));
        }
        if colors == [first; 3] {
            shades.iter_mut().for_each(|shade| self.tint(shade, first));
            return (space.pixel(first), shades);
        }
        let colors = colors.map(|color| space.color(color));
        let range = ColorRange::of(space, colors);
        let [tint, second, third] = colors.map(|color| range.squeezed(color).premultiplied());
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

    fn triangle(
        &mut self,
        mesh: &Mesh,
        triangle: &Triangle,
        corners: [Point; 3],
        to_weights: Option<Affine>,
        context: &Context,
    ) -> Result<()> {
        // Snapping can give a degenerate triangle some area. No neighbour paints that area, so it is still drawn.
        let to_weights = to_weights.unwrap_or(Affine::scale(0.0));
        let (color, shades) = self.triangle_shades(mesh, triangle, to_weights, context.tint);
        let ink = Ink { flags: flag::ALIASED, color, shades: &shades };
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
}
