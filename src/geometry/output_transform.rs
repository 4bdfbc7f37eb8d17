//! The eight ways in which a picture can lie in a buffer.

use super::Rect;

/// How an upright picture is reoriented in a buffer. The values are those of Wayland's `wl_output.transform`.
///
/// Rotations are counter-clockwise. A flip swaps left and right, and comes before the rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OutputTransform {
    /// Upright.
    #[default]
    Normal = 0,
    /// A quarter turn: the picture's top edge is the buffer's left edge.
    Rotate90 = 1,
    /// Half a turn.
    Rotate180 = 2,
    /// Three quarter turns: the picture's top edge is the buffer's right edge.
    Rotate270 = 3,
    /// Left and right are swapped.
    Flipped = 4,
    /// A flip and a quarter turn: rows become columns.
    Flipped90 = 5,
    /// A flip and half a turn: top and bottom are swapped.
    Flipped180 = 6,
    /// A flip and three quarter turns.
    Flipped270 = 7,
}

impl OutputTransform {
    /// All eight, in the order of their values.
    pub const ALL: [Self; 8] = [
        Self::Normal,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::Flipped,
        Self::Flipped90,
        Self::Flipped180,
        Self::Flipped270,
    ];

    /// Whether the picture's rows become the buffer's columns.
    pub const fn swaps_axes(self) -> bool {
        self as u8 & 1 == 1
    }

    /// Whether the picture's x, and its y, run backwards in the buffer.
    pub(crate) const fn reverses(self) -> [bool; 2] {
        match self {
            Self::Normal | Self::Flipped90 => [false, false],
            Self::Rotate90 | Self::Flipped => [true, false],
            Self::Rotate270 | Self::Flipped180 => [false, true],
            Self::Rotate180 | Self::Flipped270 => [true, true],
        }
    }

    /// The transform from the buffer back to the picture.
    pub const fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            other => other,
        }
    }

    /// The buffer's width and height for a picture's, or the picture's for a buffer's.
    pub const fn size(self, (width, height): (u32, u32)) -> (u32, u32) {
        if self.swaps_axes() { (height, width) } else { (width, height) }
    }

    /// Where a point of a picture of this size lies in the buffer. A pixel's centre is at one half.
    pub fn point(self, point: kurbo::Point, (width, height): (u32, u32)) -> kurbo::Point {
        let [reverses_x, reverses_y] = self.reverses();
        let x = if reverses_x { f64::from(width) - point.x } else { point.x };
        let y = if reverses_y { f64::from(height) - point.y } else { point.y };
        if self.swaps_axes() { (y, x) } else { (x, y) }.into()
    }

    /// Where a rectangle of a picture of this size lies in the buffer.
    pub fn rect(self, rect: Rect, (width, height): (u32, u32)) -> Rect {
        let span = |is_reversed, start: i32, end: i32, side: u32| {
            let mirrored = |edge: i32| (i64::from(side) - i64::from(edge)).min(i32::MAX.into()) as i32;
            if is_reversed { (mirrored(end), mirrored(start)) } else { (start, end) }
        };
        let [reverses_x, reverses_y] = self.reverses();
        let (x0, x1) = span(reverses_x, rect.x0, rect.x1, width);
        let (y0, y1) = span(reverses_y, rect.y0, rect.y1, height);
        if self.swaps_axes() { Rect::new(y0, x0, y1, x1) } else { Rect::new(x0, y0, x1, y1) }
    }
}

#[cfg(test)]
mod tests {
    use kurbo::Point;

    use super::*;

    #[test]
    fn each_is_a_flip_and_then_quarter_turns_counter_clockwise() {
        let size = (7, 4);
        let rect = Rect::new(1, 0, 3, 1);
        for (value, transform) in OutputTransform::ALL.into_iter().enumerate() {
            assert_eq!(transform as usize, value);
            let mut x = if value < 4 { 2.0 } else { 5.0 };
            let mut y = 0.5;
            let mut width = 7.0;
            let mut height = 4.0;
            for _ in 0..value % 4 {
                (x, y, width, height) = (y, width - x, height, width);
            }
            assert_eq!(transform.point(Point::new(2.0, 0.5), size), Point::new(x, y));
            assert_eq!(transform.size(size), (width as u32, height as u32));
            let reoriented = transform.rect(rect, size);
            assert_eq!(
                [reoriented.x0 + reoriented.x1, reoriented.y0 + reoriented.y1].map(f64::from),
                [2.0 * x, 2.0 * y]
            );
            assert_eq!(transform.inverse().rect(reoriented, transform.size(size)), rect);
        }
    }
}
