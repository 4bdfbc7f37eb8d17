//! One step of painting, in the layout that `shaders/shared.wgsl` reads.

use crate::base::wide::Wide;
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
    /// The core hides everything that its chunk drew before. For a `SHADED` record, that holds only while its image is
    /// opaque.
    pub const OCCLUDES: u32 = 1 << 7;
    /// A pixel is covered if its centre is.
    pub const ALIASED: u32 = 1 << 8;
    /// Its colours come from a shading.
    pub const SHADED: u32 = 1 << 9;
    /// Its raster lies on the target, and its shading has only a tint.
    pub const FILTERED: u32 = 1 << 10;
    /// Its outline has suspect lines, so pixels may be in doubt: see `outline/samples.rs`.
    pub const MAY_OVERLAP: u32 = 1 << 11;
    /// Its outline is known to overlap itself, too.
    pub const OVERLAPS: u32 = 1 << 12;
    /// Its outline has a strand for each line.
    pub const STRANDED: u32 = 1 << 13;
    /// Its shading needs the extended variant of the fine shader.
    pub const EXTENDED: u32 = 1 << 14;
    /// It ends a layer of an overlay. Wherever the layer has anything, the record's raster, which is the host's frame,
    /// is first put under what the layer is blended with.
    pub const SEES_HOST: u32 = 1 << 15;
    /// The bits from this one up hold a draw's blend mode, or the blend mode or [`mode`](super::mode) of a layer's end.
    pub const MODE_SHIFT: u32 = 16;
    /// Records with any of these flags need the larger variant of the fine shader.
    pub const RICH: u32 = ALIASED | SHADED | u32::MAX << MODE_SHIFT;
}

/// The ways to end a layer beyond those of `BlendMode`.
pub(crate) mod mode {
    /// Multiplies what lies under the layer by the layer's luminance.
    pub const LUMINANCE_IN: u32 = 64;
    /// Replaces what lies under the layer, in proportion to the layer's opacity. The layer need not be isolated.
    pub const REPLACE: u32 = 65;
    /// The bits from this one up hold the blend mode that mixes the colours before an operator.
    pub const MIX_SHIFT: u32 = 8;
}

/// A draw, or the start or end of a layer. Positions are in its chunk's window.
///
/// Layers are matched by construction: a layer's start and end have the same box, which contains the box of every record
/// between them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Record {
    /// No pixel outside is touched.
    pub bounds: [u32; 2],
    /// Pixels of constant coverage.
    pub core: [u32; 2],
    pub mapping: Mapping,
    /// The index of the outline's first pair: in its sheet on the host, and in the heap on the GPU.
    pub start: u32,
    /// The number of lines in the outline, or 0 if the record is only its core.
    pub lines: u32,
    pub flags: u32,
    /// A colour, or at a layer's end the opacity in every channel. A `SHADED` record instead has the index of its
    /// shading's first vec4 (in its chunk on the host, in the heap on the GPU), and then its [`Self::raster`].
    pub paint: [u32; 2],
    /// An index into its chunk's sheets, or [`Self::OWN_SHEET`].
    pub sheet: u32,
}

impl Record {
    pub const OWN_SHEET: u32 = u32::MAX;

    /// Covers exactly `bounds`.
    pub fn of_box(bounds: Rect, flags: u32, color: Wide) -> Self {
        let bounds = bounds.packed();
        let flags = flags | flag::CORE_INSIDE;
        let paint = bytemuck::cast(color);
        Self { bounds, core: bounds, flags, paint, sheet: Self::OWN_SHEET, ..Self::default() }
    }

    /// The record's colour. The record must not be `SHADED`.
    pub fn color(&self) -> Wide {
        bytemuck::cast(self.paint)
    }

    /// One more than an index into its chunk's rasters, or 0.
    pub fn raster(&self) -> u32 {
        match self.flags & (flag::SHADED | flag::SEES_HOST) {
            0 => 0,
            flag::SHADED => self.paint[1],
            // A layer's end has no outline to map.
            _ => self.mapping.translation[0] as u32,
        }
    }

    /// Its blend mode, or for a layer's end any [`mode`]. 0 is the normal one.
    pub fn mode(&self) -> u32 {
        self.flags >> flag::MODE_SHIFT
    }

    pub fn bounds(&self) -> Rect {
        Rect::unpacked(self.bounds)
    }

    /// The pixels that it is known to cover wholly.
    #[inline]
    pub fn inside(&self) -> Rect {
        if self.has(flag::CORE_INSIDE) { Rect::unpacked(self.core) } else { Rect::EMPTY }
    }

    /// The pixels that it is known to leave alone.
    pub fn hollow(&self) -> Rect {
        if self.has(flag::CORE_INSIDE) { Rect::EMPTY } else { Rect::unpacked(self.core) }
    }

    /// Whether the record is large enough, and has few enough lines, for a grid to pay: see `shaders/grids.wgsl`.
    pub fn wants_grid(&self) -> bool {
        // The grid counts in bytes, and at most half of the lines cross a row in one direction.
        const MAX_LINES: u32 = 510;
        const MIN_SIDE: u32 = 32;
        let bounds = self.bounds();
        bounds.width().min(bounds.height()) >= MIN_SIDE
            && (1..=MAX_LINES).contains(&self.lines)
            && 4 * Rect::unpacked(self.core).area() < 3 * bounds.area()
    }

    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }
}
