//! Indexed triangles, as immediate-mode interfaces and plotting libraries hand them over.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::Tiling;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::geometry::{Bounds, check_point};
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
///
/// A pixel belongs to the triangle that holds its centre, so neighbours meet without a seam, and the
/// outer edge is not antialiased.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh(Arc<Data>);

#[derive(Debug, PartialEq)]
struct Data {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    image: Option<(Image, Tiling)>,
}

impl Mesh {
    /// Each three indices make a triangle.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, image: Option<(&Image, Tiling)>) -> Result<Self> {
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
        Ok(Self(Arc::new(Data { vertices, indices, image })))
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

#[derive(PartialEq)]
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
