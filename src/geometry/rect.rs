//! Rectangles of whole pixels.

/// Pixels from `x0, y0` up to, and without, `x1, y1`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Rect {
    /// The first column.
    pub x0: i32,
    /// The first row.
    pub y0: i32,
    /// The column after the last.
    pub x1: i32,
    /// The row after the last.
    pub y1: i32,
}

impl Rect {
    pub(crate) const EMPTY: Self = Self::new(0, 0, 0, 0);

    /// A rectangle from its edges.
    pub const fn new(x0: i32, y0: i32, x1: i32, y1: i32) -> Self {
        Self { x0, y0, x1, y1 }
    }

    pub(crate) const fn of_size(width: u32, height: u32) -> Self {
        Self::new(0, 0, width as i32, height as i32)
    }

    /// Whether it holds no pixel.
    pub const fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    /// Its columns, or 0 if its edges are crossed.
    pub const fn width(self) -> u32 {
        if self.x1 > self.x0 { self.x1.abs_diff(self.x0) } else { 0 }
    }

    /// Its rows, or 0 if its edges are crossed.
    pub const fn height(self) -> u32 {
        if self.y1 > self.y0 { self.y1.abs_diff(self.y0) } else { 0 }
    }

    /// Its pixels.
    pub const fn area(self) -> u64 {
        self.width() as u64 * self.height() as u64
    }

    /// The pixels in both.
    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.x0.max(other.x0), self.y0.max(other.y0), self.x1.min(other.x1), self.y1.min(other.y1))
    }

    /// Whether it holds this pixel.
    pub const fn contains_pixel(self, x: i32, y: i32) -> bool {
        self.x0 <= x && x < self.x1 && self.y0 <= y && y < self.y1
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        other.is_empty() || self.intersect(other) == other
    }

    /// The non-empty parts of this rectangle outside `hole`: above, below, left and right of the hole.
    pub(crate) fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = self.intersect(hole);
        let around = [
            Self { y1: hole.y0, ..self },
            Self { y0: hole.y1, ..self },
            Self { x0: self.x0, x1: hole.x0, ..hole },
            Self { x0: hole.x1, x1: self.x1, ..hole },
        ];
        let parts = if hole.is_empty() { [self, Self::EMPTY, Self::EMPTY, Self::EMPTY] } else { around };
        parts.into_iter().filter(|part| !part.is_empty())
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn hull(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        if other.is_empty() {
            return self;
        }
        Self::new(self.x0.min(other.x0), self.y0.min(other.y0), self.x1.max(other.x1), self.y1.max(other.y1))
    }

    pub(crate) const fn moved(self, [x, y]: [i32; 2]) -> Self {
        Self::new(self.x0 + x, self.y0 + y, self.x1 + x, self.y1 + y)
    }

    /// The cells that the rectangle touches in a grid of this pitch. The rectangle must not be empty or start below
    /// 0.
    #[inline]
    pub(crate) const fn cells(self, pitch: i32) -> Self {
        Self::new(self.x0 / pitch, self.y0 / pitch, (self.x1 - 1) / pitch + 1, (self.y1 - 1) / pitch + 1)
    }

    /// The pixels of one cell of a grid of this pitch.
    pub(crate) const fn cell([x, y]: [i32; 2], pitch: i32) -> Self {
        Self::new(x * pitch, y * pitch, (x + 1) * pitch, (y + 1) * pitch)
    }

    /// Every position inside, row by row.
    pub(crate) fn positions(self) -> impl Iterator<Item = [i32; 2]> {
        (self.y0..self.y1).flat_map(move |y| (self.x0..self.x1).map(move |x| [x, y]))
    }

    /// Two words of 16-bit coordinates, as the shaders read them. It must be empty or within that range.
    pub(crate) const fn packed(self) -> [u32; 2] {
        if self.is_empty() {
            return [0; 2];
        }
        [(self.x0 as u32) | (self.y0 as u32) << 16, (self.x1 as u32) | (self.y1 as u32) << 16]
    }

    pub(crate) const fn unpacked([low, high]: [u32; 2]) -> Self {
        Self::new((low & 0xffff) as i32, (low >> 16) as i32, (high & 0xffff) as i32, (high >> 16) as i32)
    }
}
