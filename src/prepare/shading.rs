//! A paint that varies, in the layout that `shaders/paint.wgsl` reads.

use bytemuck::{Pod, Zeroable};

use crate::base::wide::Wide;
use crate::geometry::Rect;

/// The unit that shadings and stops are counted in.
pub(crate) type Vec4 = [u32; 4];

/// The kinds of [`Shading`]. A shading maps each pixel to a *position*. Each kind says what that position means, and
/// what [`Shading::numbers`] holds.
pub(crate) mod kind {
    /// The position's x is the gradient's offset.
    pub const LINEAR: u16 = 0;
    /// The first circle is at the origin, and the second on the x axis. The numbers are the distance between their
    /// centres, the first radius, the radius's growth, `distance² - growth²`, and the reciprocal of that difference.
    pub const RADIAL: u16 = 1;
    /// The seam is on the x axis. The numbers are the angle at offset 0, in turns, and the offset that one turn adds.
    pub const SWEEP: u16 = 2;
    /// The position is in texels. The numbers are the radii of the tent filter, and if it is oblique the step between samples
    /// and their number.
    pub const IMAGE: u16 = 3;
    /// The position is in standard deviations from the box's centre. The numbers are half the width, half the height,
    /// and the corner radius.
    pub const BOX_SHADOW: u16 = 4;
    /// The position is the weights of the second and third corners, and the numbers hold the bits of their colours. The
    /// tint is the first corner's colour.
    pub const TRIANGLE: u16 = 5;
    /// A padded linear gradient with two premultiplied stops. The position is in 65,536ths of the way from the first
    /// stop to the second. Each of its three terms (for x, for y, and the constant) is truncated on its own.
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
    /// Beside `BICUBIC`: the filter is Mitchell's, not Catmull-Rom.
    pub const MITCHELL: u16 = 1 << 8;
    /// An [`Extra`](super::Extra) follows the record's shadings. Each later option needs this one.
    pub const EXTRA: u16 = 1 << 9;
    /// The position is divided by the depth.
    pub const PROJECTED: u16 = 1 << 10;
    /// Each pixel averages a row of samples.
    pub const OBLIQUE: u16 = 1 << 11;
    /// The noise is added to a gradient's colours.
    pub const DITHERED: u16 = 1 << 12;
    /// Beside `DITHERED`: the colours are linear light, so the noise follows the slope of sRGB's curve.
    pub const LINEAR_LIGHT: u16 = 1 << 13;
    /// The source gives the pixels of a float frame.
    pub const HALVES: u16 = 1 << 14;
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(crate) struct Shading {
    pub kind: u16,
    pub options: u16,
    /// The distance back from this shading to its first stop, in vec4s. An image has no stops: see [`Self::part`].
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

    /// The rectangle of its raster that an image reads, unless it reads all. `stops` and `stop_count` hold it, packed.
    #[inline(always)]
    pub fn part(&self) -> Option<Rect> {
        (self.kind == kind::IMAGE && self.stop_count != 0)
            .then(|| Rect::unpacked([self.stops, self.stop_count]))
    }
}

/// What only some shadings need, in the layout that `shaders/extended.wgsl` reads.
///
/// In a float frame, gradients, triangles and shadows are still computed in integers, which span the range of their
/// colours. A colour is then `(integer - alpha * floor) * gain`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Extra {
    /// The factors of x, y and 1 that give a pixel's depth.
    pub depth: [f32; 3],
    /// The span of the dither, where 1 is a channel's whole range.
    pub noise: f32,
    /// It takes the place of the tint's colours.
    pub gain: [f32; 3],
    pub floor: f32,
}

impl Extra {
    pub const VEC4S: usize = size_of::<Self>() / size_of::<Vec4>();
}

impl Default for Extra {
    fn default() -> Self {
        Self { gain: [1.0; 3], ..Self::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct PackedStop {
    pub offset: f32,
    /// The reciprocal of the distance to the next stop.
    pub steepness: f32,
    pub color: [u16; 4],
}
