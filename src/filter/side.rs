//! *Side inputs*: results within a layer's filter that are made as rasters of their own.
//!
//! A zoom multiplies a filter's blurs and offsets, and with them the area that it reads for each pixel that shows. Some
//! kinds of node therefore get their input from a second painting:
//!
//! - A wide blur reads the layer at a smaller scale, and its result is enlarged. So does any other node that reads far.
//! - A far offset reads only the pixels that it moves into sight, without those in between.
//! - A picture is painted in place of the layer.
//!
//! The choice depends on the filter and its transform alone, so a partial repaint makes the same one as a full repaint.

use kurbo::{Affine, Vec2};

use super::reach::placed_sigma;
use super::{Filter, FilterPicture, Primitive};

/// A blur is painted at a smaller scale until its sigma is at most this many pixels. An edge that then moves by half a
/// pixel changes the result by less than a level.
const MAX_SIGMA: f64 = 128.0;

/// One side input is at most this many halvings smaller. For more, it has a side input of its own.
const MAX_HALVINGS: u32 = 8;

/// An offset of more pixels than this is far.
pub(super) const MAX_NEAR_OFFSET: f64 = 512.0;

/// Each far offset can double the number of side inputs, so a side input has its own only for this many offsets.
const MAX_NESTED_OFFSETS: usize = 6;

/// A node's result, except that it is neither moved by an offset nor made into a shadow.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub node: u32,
    /// The step that stands for its pixels.
    pub step: usize,
    pub picture: Option<FilterPicture>,
    /// The filter's pixels from one of its pixels to the next.
    pub(super) strides: [i32; 2],
    /// The part of the node's offset that no step applies.
    pub(super) far: Vec2,
}

impl Side {
    /// The layer's transform in this raster. Its pixel `n` has the centre of the filter's pixel `n * stride`.
    pub fn transform(&self, layer: Affine) -> Affine {
        let [across, down] = self.strides.map(|stride| f64::from(stride).recip());
        let half = Vec2::splat(0.5);
        layer.then_translate(-half).then_scale_non_uniform(across, down).then_translate(half)
    }

    /// The pixel of this raster at which its step has its origin, if the filter's steps have theirs at `base`.
    pub fn origin(&self, base: Vec2) -> Vec2 {
        let Vec2 { x, y } = base - self.far;
        Vec2::new(x / f64::from(self.strides[0]), y / f64::from(self.strides[1]))
    }
}

/// By how much a primitive's input is shrunk along each axis. It never gets smaller than the layer's own units, in which
/// fine detail would be lost to antialiasing.
pub(super) fn strides(primitive: &Primitive, transform: Affine) -> [i32; 2] {
    // The blur that would read about as many pixels.
    let sigma = match *primitive {
        Primitive::Blur { sigma, .. } | Primitive::DropShadow { sigma, .. } => sigma,
        Primitive::Erode { radius, .. } | Primitive::Dilate { radius, .. } => {
            radius.map(|radius| radius / 4.0)
        }
        Primitive::Displace { scale, .. } => [scale.abs() / 8.0; 2],
        Primitive::Tile { tile, .. } => [tile.x1 - tile.x0, tile.y1 - tile.y0].map(|side| side / 16.0),
        _ => return [1, 1],
    };
    let sigma = placed_sigma(sigma, transform);
    let zoom = placed_sigma([1.0; 2], transform);
    [0, 1].map(|axis| {
        let may_halve = |&stride: &f64| sigma[axis] > stride * MAX_SIGMA && zoom[axis] >= 2.0 * stride;
        let strides = (0..MAX_HALVINGS).map(|halvings| f64::from(1 << halvings));
        1 << strides.take_while(may_halve).count()
    })
}

impl Filter {
    /// Whether the side input of this node may have side inputs for the far offsets before it.
    pub(super) fn may_nest_sides_before(&self, node: u32) -> bool {
        let earlier = self.nodes()[..node as usize].iter().map(|node| &node.primitive);
        let offsets =
            earlier.filter(|it| matches!(it, Primitive::Offset { .. } | Primitive::DropShadow { .. }));
        offsets.count() <= MAX_NESTED_OFFSETS
    }

    /// Whether any node reads the layer at a smaller scale.
    pub(super) fn shrinks_layer(&self, transform: Affine) -> bool {
        self.nodes().iter().any(|node| strides(&node.primitive, transform) != [1, 1])
    }
}
