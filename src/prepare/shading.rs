//! A paint that varies, in the layout that `shaders/paint.wgsl` reads.

use bytemuck::{Pod, Zeroable};

use crate::base::wide::Wide;

/// The unit that shadings and stops are counted in.
pub(crate) type Vec4 = [u32; 4];

/// The kinds of [`Shading`], with what their position and their numbers are.
pub(crate) mod kind {
    /// The offset.
    pub const LINEAR: u16 = 0;
    /// The first circle is at the origin, and the second on the x axis. That distance, the first radius, its
    /// growth, the difference of the squares of distance and growth, and one over that.
    pub const RADIAL: u16 = 1;
    /// The seam is on the x axis. The turns at offset 0, and the offset that a turn adds.
    pub const SWEEP: u16 = 2;
    /// In texels. The tent's radii.
    pub const IMAGE: u16 = 3;
    /// In standard deviations from the middle. Half the width and height, and the radius.
    pub const BOX_SHADOW: u16 = 4;
    /// The weights of the second and third corner. The bits of their colours. The tint is the first one's.
    pub const TRIANGLE: u16 = 5;
    /// A padded linear gradient with two premultiplied stops. The 65,536ths of the way from one to the other. Each of
    /// its three terms is truncated on its own.
    pub const TWO_STOPS: u16 = 6;
}

/// The bits of [`Shading::options`]. The lowest four hold an `Extend` for each axis.
pub(crate) mod option {
    pub const NEAREST: u16 = 1 << 4;
    pub const BICUBIC: u16 = 1 << 5;
    /// The stops' colours are straight.
    pub const STRAIGHT: u16 = 1 << 6;
    /// The next shading is a triangle, whose colour takes the place of the tint.
    pub const TINTED_BY_NEXT: u16 = 1 << 7;
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Shading {
    pub kind: u16,
    pub options: u16,
    /// How many vec4s before it its stops start.
    pub stops: u32,
    /// What its colours are multiplied by.
    pub tint: Wide,
    /// From a pixel to a position. Pixels count from the one that holds the record's translation.
    pub linear: [f32; 4],
    pub translation: [f32; 2],
    pub stop_count: u32,
    pub numbers: [f32; 5],
}

impl Shading {
    pub const VEC4S: usize = size_of::<Self>() / size_of::<Vec4>();
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct PackedStop {
    pub offset: f32,
    /// One over the distance to the next.
    pub steepness: f32,
    pub color: [u16; 4],
}
