//! Lowers a mesh to a record for each triangle.

use kurbo::{Affine, Point};

use super::paints::{Ink, Shade};
use super::{Context, Lowering, check_composed};
use crate::error::Result;
use crate::geometry::{Bounds, FillRule, Path, Shape, Style, round};
use crate::outline::Detail;
use crate::prepare::shading::{Shading, kind, option};
use crate::prepare::{Record, flag};
use crate::scene::{Mesh, Triangle};

/// Corners snap to this many steps in a pixel. They then stay exact in any triangle's outline, so that two
/// triangles agree on their common edge.
const SUBPIXELS: f64 = 256.0;

impl Lowering<'_> {
    #[inline(never)]
    pub(super) fn mesh(&mut self, mesh: &Mesh, transform: Affine, context: &Context) -> Result<()> {
        let transform = context.transform * transform;
        check_composed(transform)?;
        let in_pixels =
            Context { transform: Affine::IDENTITY, detail: Detail::of(Affine::IDENTITY), ..*context };
        for triangle in mesh.triangles() {
            let snapped = |Point { x, y }| {
                Point::new(round(x * SUBPIXELS) / SUBPIXELS, round(y * SUBPIXELS) / SUBPIXELS)
            };
            let corners = triangle.corners(transform).map(snapped);
            if self.may_show(Bounds::of_points(corners), &in_pixels) {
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
        // Snapping can give a sliver some area, which its neighbours leave to it.
        let to_weights = to_weights.unwrap_or(Affine::scale(0.0));
        let colors @ [first, second, third] =
            triangle.0.map(|vertex| vertex.color.tinted(context.tint).premultiplied());
        let numbers = [first, second, third, 0, 0].map(f32::from_bits);
        let shading = Shading { kind: kind::TRIANGLE, tint: u32::MAX, numbers, ..Shading::default() };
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
        if !context.detail.fits(Bounds::of_points(corners)) {
            let shape = Shape::new(
                Path::polyline(corners.to_vec(), true)?,
                Style::Fill(FillRule::NonZero),
                Affine::IDENTITY,
            );
            return self.shape_in_cells(&shape, ink, context);
        }
        let outline = self.scratch.own.add_triangle(corners)?;
        self.outline(&outline, Record::OWN_SHEET, Affine::IDENTITY, ink, context.scissor)
    }
}
