//! Indexed triangles, as immediate-mode interfaces and plotting libraries hand them over.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Point};

use super::{Clip, CommandRef, Draw, Layer, Paint, Recording, Scene, Tiling};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::geometry::{Bounds, FillRule, Path, Projection, check_point, check_transform};
use crate::image::Image;

/// A corner of triangles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Point,
    /// Its colour, which multiplies the image's.
    pub color: Color,
    /// Its place in the image, which runs from (0, 0) to (1, 1).
    pub uv: Point,
}

/// Triangles from back to front. A clone shares them.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh(Arc<Data>);

#[derive(Debug, PartialEq)]
struct Data {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    image: Option<(Image, Tiling)>,
    is_premultiplied: bool,
    /// The first triangle of each *piece*, and then the number of triangles. A piece is one triangle, or two that make an
    /// upright rectangle, as most of an interface's do.
    pieces: Vec<u32>,
}

/// A mesh as it is drawn. If the paint is antialiased, so is each triangle on its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PaintedMesh {
    pub mesh: Mesh,
    pub paint: Paint,
    pub transform: Affine,
}

impl Scene {
    /// Draws triangles. A pixel belongs to the triangle that holds its centre, so neighbours meet without a seam, and the
    /// outer edge is not antialiased.
    pub fn draw_mesh(&mut self, mesh: &Mesh, transform: Affine) -> Result<()> {
        self.fill_mesh(mesh, Paint::from(Color::WHITE).aliased(), transform)
    }

    /// Draws triangles in perspective, which their colours and their image follow.
    pub fn draw_mesh_projected(&mut self, mesh: &Mesh, projection: Projection) -> Result<()> {
        let mut flat = Self::new();
        flat.draw_mesh(mesh, Affine::IDENTITY)?;
        self.draw_scene_projected(&flat, projection)
    }

    /// Draws triangles whose colours multiply a paint. Unless the paint is aliased, their outer edge is antialiased, and
    /// they are blended as one picture. Only `SourceIn`, `SourceOut`, `DestinationIn` and `DestinationAtop` always have a
    /// hard edge. A mesh with an image takes only a colour.
    pub fn fill_mesh(&mut self, mesh: &Mesh, paint: impl Into<Paint>, transform: Affine) -> Result<()> {
        let paint = paint.into();
        let painted = |paint| PaintedMesh { mesh: mesh.clone(), paint, transform };
        let erases = matches!(paint.blend, BlendMode::Clear | BlendMode::Copy);
        // The picture below holds the edge's coverage in its alpha, where these operators would take it for the mesh's.
        if paint.is_aliased || (paint.blend.is_unbounded() && !erases) {
            return self.triangles(painted(paint.aliased()));
        }
        check_transform(transform, "transform")?;
        let outline = Clip { transform, ..Clip::new(mesh.outline()?) };
        let eraser = Paint::from(Color::BLACK).blended(BlendMode::Clear);
        self.all_or_nothing(|scene| {
            if erases {
                scene.fill(&outline.path, eraser.clone(), FillRule::NonZero, transform)?;
            }
            let blend = match paint.blend {
                BlendMode::Clear => return Ok(()),
                BlendMode::Copy => BlendMode::Plus,
                blend => blend,
            };
            scene.push_layer(Layer { is_isolated: true, ..Layer::blended(blend) })?;
            // A pixel whose centre lies outside gets each triangle's share of it.
            scene.triangles(painted(paint.clone().blended(BlendMode::Plus)))?;
            scene.fill(&outline.path, eraser.aliased(), FillRule::NonZero, transform)?;
            // Any other gets the triangles that hold its centre, as far as the outline covers it.
            scene.push_layer(Layer::clipped(outline))?;
            scene.triangles(painted(paint.aliased().blended(BlendMode::Normal)))
        })
    }

    pub(crate) fn triangles(&mut self, painted: PaintedMesh) -> Result<()> {
        painted.paint.check()?;
        check_transform(painted.transform, "transform")?;
        ensure!(
            painted.mesh.image().is_none() || painted.paint.shader.is_none(),
            InvalidArgument,
            "the mesh has both an image and a paint; it can take only one"
        );
        self.add(Draw::Mesh(painted))
    }
}

impl Recording {
    /// The last of the three draws that a smooth mesh is recorded as, if this holds them. The others only paint its edge.
    pub fn inside_of_mesh(&self) -> Option<CommandRef<'_>> {
        let draws =
            (self.command_count() == 3).then(|| [0, 1, 2].map(|index| &self.command(index).command.draw))?;
        let [Draw::Mesh(edge), Draw::Shape { paint, .. }, Draw::Layer { content: inside, .. }] = draws else {
            return None;
        };
        let is_mesh = (edge.paint.blend, paint.blend) == (BlendMode::Plus, BlendMode::Clear)
            && inside.commands().all(|it| matches!(&it.draw, Draw::Mesh(own) if own.mesh == edge.mesh));
        is_mesh.then(|| self.command(2))
    }
}

impl Mesh {
    /// Each three indices make a triangle.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, image: Option<(&Image, Tiling)>) -> Result<Self> {
        Self::checked(vertices, indices, image, false)
    }

    /// As [`Self::new`], for colours that have been multiplied by their alpha. A colour above its alpha adds light.
    pub fn premultiplied(
        vertices: Vec<Vertex>,
        indices: Vec<u32>,
        image: Option<(&Image, Tiling)>,
    ) -> Result<Self> {
        Self::checked(vertices, indices, image, true)
    }

    pub(crate) fn checked(
        vertices: Vec<Vertex>,
        indices: Vec<u32>,
        image: Option<(&Image, Tiling)>,
        is_premultiplied: bool,
    ) -> Result<Self> {
        let count = indices.len();
        ensure!(
            count.is_multiple_of(3),
            InvalidArgument,
            "indices has {count} elements; each triangle takes 3"
        );
        for (index, vertex) in vertices.iter().enumerate() {
            check_point(vertex.position, format_args!("the position of vertices[{index}]"))?;
            check_point(vertex.uv, format_args!("the uv of vertices[{index}]"))?;
            vertex.color.check(format_args!("the color of vertices[{index}]"))?;
        }
        for (at, &index) in indices.iter().enumerate() {
            let count = vertices.len();
            ensure!(
                (index as usize) < count,
                InvalidArgument,
                "indices[{at}] is {index}, but there are {count} vertices"
            );
        }
        let image = image.map(|(image, tiling)| (image.clone(), tiling));
        let pieces = find_pieces(&vertices, indices.as_chunks().0);
        Ok(Self(Arc::new(Data { vertices, indices, image, is_premultiplied, pieces })))
    }

    /// The border of all that its triangles cover, by the non-zero rule. With it, a mesh can be a clip.
    pub fn outline(&self) -> Result<Path> {
        Path::around_triangles(self.triangles().map(|triangle| triangle.corners(Affine::IDENTITY)))
    }

    /// Whether its colours have been multiplied by their alpha.
    pub fn is_premultiplied(&self) -> bool {
        self.0.is_premultiplied
    }

    /// A vertex's colour with straight alpha, and without its light.
    #[inline]
    pub(crate) fn straight(&self, color @ Color { r, g, b, a }: Color) -> Color {
        if !self.0.is_premultiplied || a == 1.0 {
            return color;
        }
        let [r, g, b] = [r, g, b].map(|value| if a > 0.0 { value.clamp(0.0, a) / a } else { 0.0 });
        Color { r, g, b, a }
    }

    /// What a vertex's colour has above its alpha, as an opaque colour.
    #[inline]
    pub(crate) fn light(&self, Color { r, g, b, a }: Color) -> Option<Color> {
        let light = [r, g, b].map(|value| (value - a).max(0.0));
        (self.0.is_premultiplied && a < 1.0 && light != [0.0; 3])
            .then(|| Color::new(light[0], light[1], light[2], 1.0))
    }

    pub(crate) fn piece_count(&self) -> usize {
        self.0.pieces.len() - 1
    }

    /// The triangles of a piece.
    #[inline]
    pub(crate) fn piece(&self, index: usize) -> Range<usize> {
        self.0.pieces[index] as usize..self.0.pieces[index + 1] as usize
    }

    /// Whether a piece has the same vertices as one of another mesh.
    pub(crate) fn has_same_piece(&self, index: usize, (other, other_index): (&Self, usize)) -> bool {
        self.piece_vertices(index).eq(other.piece_vertices(other_index))
    }

    fn piece_vertices(&self, index: usize) -> impl Iterator<Item = &Vertex> {
        let Range { start, end } = self.piece(index);
        self.0.indices[3 * start..3 * end].iter().map(|&corner| &self.0.vertices[corner as usize])
    }

    /// Its corners.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// Three for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.0.indices
    }

    /// The mesh's image, and how the image is sampled.
    pub fn image(&self) -> Option<(&Image, Tiling)> {
        self.0.image.as_ref().map(|(image, tiling)| (image, *tiling))
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.0.indices.len() / 3
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        (0..self.triangle_count()).map(|index| self.triangle(index))
    }

    pub(crate) fn triangle(&self, index: usize) -> Triangle {
        Triangle(self.0.indices.as_chunks::<3>().0[index].map(|corner| self.0.vertices[corner as usize]))
    }

    pub(crate) fn bounds_under(&self, transform: Affine) -> Bounds {
        Bounds::of_points(
            self.0.indices.iter().map(|&index| transform * self.0.vertices[index as usize].position),
        )
    }
}

fn find_pieces(vertices: &[Vertex], triangles: &[[u32; 3]]) -> Vec<u32> {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| &vertices[index as usize]);
    let mut starts = Vec::with_capacity(triangles.len() + 1);
    let mut start = 0;
    while start < triangles.len() {
        starts.push(start as u32);
        let is_pair =
            triangles.get(start + 1).is_some_and(|next| make_rect(corners(&triangles[start]), corners(next)));
        start += 1 + usize::from(is_pair);
    }
    starts.push(triangles.len() as u32);
    starts
}

/// Whether two triangles are the halves of an upright rectangle of one colour, in which the image is upright too.
fn make_rect(first: [&Vertex; 3], second: [&Vertex; 3]) -> bool {
    let origin = first[0];
    let Some(across) = first.into_iter().find(|it| it.position.x != origin.position.x) else { return false };
    let Some(down) = first.into_iter().find(|it| it.position.y != origin.position.y) else { return false };
    // A bit for the corner that a vertex lies on. Opposite corners have the bits 0 and 3, or 1 and 2.
    let corner_bit = |Vertex { position, color, uv }: &Vertex| {
        let (is_across, is_down) = (position.x != origin.position.x, position.y != origin.position.y);
        let (column, row) = (if is_across { across } else { origin }, if is_down { down } else { origin });
        let is_corner = *position == Point::new(column.position.x, row.position.y)
            && *uv == Point::new(column.uv.x, row.uv.y)
            && *color == origin.color;
        u8::from(is_corner) << (u8::from(is_across) + 2 * u8::from(is_down))
    };
    let lacking =
        |triangle: [&Vertex; 3]| 0b1111 ^ triangle.into_iter().fold(0, |bits, it| bits | corner_bit(it));
    matches!([lacking(first), lacking(second)], [1, 8] | [8, 1] | [2, 4] | [4, 2])
}

pub(crate) struct Triangle(pub [Vertex; 3]);

impl Triangle {
    pub fn corners(&self, transform: Affine) -> [Point; 3] {
        self.0.map(|vertex| transform * vertex.position)
    }

    /// Maps pixels to the barycentric weights of the second and third corners. `None` if the triangle has no area.
    pub fn to_weights(&self, transform: Affine) -> Option<Affine> {
        Some(spanning(self.corners(transform)).inverse()).filter(Affine::is_finite)
    }

    /// Maps the weights of [`Self::to_weights`] to the mesh's own space.
    pub fn of_weights(&self) -> Affine {
        spanning(self.corners(Affine::IDENTITY))
    }

    /// Maps the weights of [`Self::to_weights`] to an image's pixels.
    pub fn weights_to(&self, image: &Image) -> Affine {
        spanning(self.0.map(|vertex| vertex.uv))
            .then_scale_non_uniform(image.width().into(), image.height().into())
    }
}

/// The transform that maps (0, 0), (1, 0) and (0, 1) to these three points.
fn spanning([origin, first, second]: [Point; 3]) -> Affine {
    let (first, second) = (first - origin, second - origin);
    Affine::new([first.x, first.y, second.x, second.y, origin.x, origin.y])
}
