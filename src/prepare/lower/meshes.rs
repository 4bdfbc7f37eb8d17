//! Lowers a mesh to a record for each triangle.

use std::ops::Range;

use kurbo::{Affine, Point};

use super::paints::{Ink, Shade};
use super::{Context, Lowering, check_composed};
use crate::base::error::Result;
use crate::base::limits::MAX_COORDINATE;
use crate::geometry::{Bounds, FillRule, OwnedShape, Path, all_within};
use crate::outline::{Detail, MAX_HARD_SIDE, on_hard_grid};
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
        let in_pixels =
            Context { transform: Affine::IDENTITY, detail: Detail::of(Affine::IDENTITY), ..*context };
        for triangle in triangles.map(|index| mesh.triangle(index)) {
            let corners = triangle.corners(transform).map(on_hard_grid);
            if self.window.may_show(Bounds::of_points(corners), &in_pixels) {
                self.triangle(mesh, &triangle, corners, triangle.to_weights(transform), &in_pixels)?;
            }
        }
        Ok(())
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
        let colors @ [first, second, third] =
            triangle.0.map(|vertex| vertex.color.tinted(context.tint).premultiplied());
        let [a, b, c, d] = bytemuck::cast([second, third]);
        let shading =
            Shading { kind: kind::TRIANGLE, tint: first, numbers: [a, b, c, d, 0.0], ..Shading::default() };
        let graded =
            (colors != [first; 3]).then_some(Shade { shading, to_position: to_weights, ..Shade::default() });
        let textured = mesh.image().map(|(image, tiling)| {
            let mut shade = self.image(image, tiling, triangle.weights_to(image) * to_weights);
            shade.shading.tint = first;
            shade.shading.options |= if graded.is_some() { option::TINTED_BY_NEXT } else { 0 };
            shade
        });
        let both = [textured.or(graded), graded].map(Option::unwrap_or_default);
        let shades = &both[..usize::from(textured.is_some()) + usize::from(graded.is_some())];
        let ink = Ink { flags: flag::ALIASED, color: first, shades };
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
