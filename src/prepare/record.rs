//! One step of painting, in the layout that `shaders/shared.wgsl` reads.

use crate::geometry::Rect;
use crate::outline::Mapping;

/// The bits of [`Record::flags`]. A record with none of the first three paints its colour.
pub(crate) mod flag {
    /// Keeps its coverage for the `POP` that follows.
    pub const HOLD: u32 = 1;
    /// Saves the pixels and starts a layer.
    pub const PUSH: u32 = 1 << 1;
    /// Ends a layer.
    pub const POP: u32 = 1 << 2;
    /// The layer starts transparent. Otherwise it starts as a copy of what is below.
    pub const ISOLATED: u32 = 1 << 3;
    /// The layer shows only through the held coverage. Both its ends have this.
    pub const CLIPPED: u32 = 1 << 4;
    pub const EVEN_ODD: u32 = 1 << 5;
    /// Coverage in the core is full. Otherwise it is zero.
    pub const CORE_INSIDE: u32 = 1 << 6;
    /// The core hides everything that its chunk drew before.
    pub const OCCLUDES: u32 = 1 << 7;
}

/// A draw, or the start or end of a layer. Positions are in its chunk's window.
///
/// Layers are matched by construction: both ends have one box, which holds the boxes of all between.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Record {
    /// No pixel outside is touched.
    pub bounds: [u32; 2],
    /// Pixels of constant coverage.
    pub core: [u32; 2],
    pub mapping: Mapping,
    /// The outline's first pair in its sheet, and on the GPU in the heap.
    pub start: u32,
    /// 0 if the core is all there is.
    pub lines: u32,
    pub flags: u32,
    /// A premultiplied colour, or a layer's opacity.
    pub paint: u32,
    /// An index into its chunk's sheets, or [`Self::OWN_SHEET`].
    pub sheet: u32,
    pub padding: u32,
}

impl Record {
    pub const OWN_SHEET: u32 = u32::MAX;
    /// Opacities have this many bits, so that deep nests of them do not drift.
    pub const OPACITY_BITS: u32 = 15;

    /// Covers exactly `bounds`.
    pub fn of_box(bounds: Rect, flags: u32, paint: u32) -> Self {
        let (bounds, flags) = (bounds.packed(), flags | flag::CORE_INSIDE);
        Self { bounds, core: bounds, flags, paint, sheet: Self::OWN_SHEET, ..Self::default() }
    }

    pub fn bounds(&self) -> Rect {
        Rect::unpacked(self.bounds)
    }

    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}
