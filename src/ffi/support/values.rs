//! The small structs that are passed by value, and so can never grow.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};

use crate::{Affine, Bounds, Color, Point};

/// As a string's length: it ends at its NUL.
pub const TOUCHUP_NUL_TERMINATED: usize = usize::MAX;
/// As the count of a NULL array of rectangles: every pixel of the target.
pub const TOUCHUP_WHOLE_TARGET: usize = usize::MAX;
/// As a timeout: none.
pub const TOUCHUP_WAIT_FOREVER: u64 = u64::MAX;

/// A position. x grows to the right and y downwards.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TouchupPoint {
    pub x: f64,
    pub y: f64,
}

/// A rectangle in drawing coordinates, from its top left corner to its bottom right.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TouchupBounds {
    pub x0: f64,
    pub y0: f64,
    pub x1: f64,
    pub y1: f64,
}

/// The pixels with x0 <= x < x1 and y0 <= y < y1. It has the layout of `pixman_box32`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[allow(missing_docs)]
pub struct TouchupRect {
    pub x0: i32,
    pub y0: i32,
    pub x1: i32,
    pub y1: i32,
}

/// An sRGB colour with straight (not premultiplied) alpha. Each part runs from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TouchupColor {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

/// An affine transform as in SVG: (x, y) goes to (a x + c y + e, b x + d y + f).
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct TouchupTransform {
    pub a: f64,
    pub b: f64,
    pub c: f64,
    pub d: f64,
    pub e: f64,
    pub f: f64,
}

/// The host's memory for a whole target, in the target's format, top row first.
///
/// A call that writes only some pixels writes each at its own place in this layout.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupPixels {
    /// The top left pixel. Touchup uses the memory only during the call.
    pub data: *mut c_void,
    /// The bytes at `data`.
    pub length: usize,
    /// The bytes from one row to the next, or 0 for 4 * width.
    pub stride: usize,
}

impl Default for TouchupTransform {
    fn default() -> Self {
        Affine::IDENTITY.into()
    }
}

impl From<TouchupTransform> for Affine {
    fn from(TouchupTransform { a, b, c, d, e, f }: TouchupTransform) -> Self {
        Self::new([a, b, c, d, e, f])
    }
}

impl From<Affine> for TouchupTransform {
    fn from(transform: Affine) -> Self {
        let [a, b, c, d, e, f] = transform.as_coeffs();
        Self { a, b, c, d, e, f }
    }
}

/// Converts both ways between two structs with the same fields.
macro_rules! twins {
    ($header:ident, $rust:ident, $($field:ident),*) => {
        impl From<$header> for $rust {
            fn from(value: $header) -> Self {
                Self { $($field: value.$field),* }
            }
        }

        impl From<$rust> for $header {
            fn from(value: $rust) -> Self {
                Self { $($field: value.$field),* }
            }
        }
    };
}

twins!(TouchupPoint, Point, x, y);
twins!(TouchupBounds, Bounds, x0, y0, x1, y1);
twins!(TouchupColor, Color, r, g, b, a);
