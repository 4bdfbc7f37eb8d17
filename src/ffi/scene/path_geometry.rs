//! What is worked out from a path.

use super::path::{TouchupFillRule, TouchupPath, hand_over};
use super::shapes::{TouchupStrokeOptions, stroke_style};
use crate::ffi::support::choice::{Choice, choices};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, OutArray, Strided, collect};
use crate::ffi::support::status::{TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupPoint, TouchupTransform};
use crate::{Path, PathOperation, PathSample, WidthUnits};

/// A place on a path.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TouchupPathSample {
    /// Where it is.
    pub point: TouchupPoint,
    /// The way that the path runs there, with a length of 1. It is 0 on a path without length.
    pub direction: TouchupPoint,
}

/// Creates a copy of a path with each point transformed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_transformed(
    path: TouchupPath,
    transform: TouchupTransform,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(path.get("path")?.transformed(transform.into())?, out_path) })
}

/// Creates polygons that cover what a stroke does, when they are filled by the non-zero rule. They may
/// overlap. Of `options`, only what shapes the stroke counts, and its width cannot be in pixels.
///
/// They stray from its curves by at most `tolerance`, before the transform. With 0, that is 1/100,000 of
/// the stroke's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_stroked(
    path: TouchupPath,
    width: f64,
    options: *const TouchupStrokeOptions,
    tolerance: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        let (stroke, _, transform) = unsafe { stroke_style(width, options) }?;
        if stroke.width_units == WidthUnits::Pixels {
            refuse!(InvalidArgument, "options.width_units is pixels, but a path has none");
        }
        // SAFETY: as above.
        unsafe { hand_over(path.stroked(&stroke, tolerance)?.transformed(transform)?, out_path) }
    })
}

/// Reports the length of all of a path's subpaths, with the lines that close them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_get_length(path: TouchupPath, out_length: *mut f64) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        // SAFETY: the caller keeps the pointer contract.
        unsafe { Out::new(out_length, "out_length") }?.write(path.length())
    })
}

/// Finds the places at `count` distances from a path's start, and writes as many. The gaps between
/// subpaths do not count, and a distance beyond an end stops there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_sample(
    path: TouchupPath,
    distances: *const f64,
    count: usize,
    out_samples: *mut TouchupPathSample,
) -> TouchupStatus {
    guard(|| {
        let path = path.get("path")?;
        let mut written = 0;
        // SAFETY: the caller keeps the pointer contract.
        let (distances, out) = unsafe {
            (
                Strided::new(distances, count, 0, "distances")?,
                OutArray::new(out_samples, count, &raw mut written, "out_samples")?,
            )
        };
        let samples = path.sample(&collect(distances.iter(), "distances")?)?;
        out.write(samples.into_iter().map(|PathSample { point, direction }| TouchupPathSample {
            point: TouchupPoint { x: point.x, y: point.y },
            direction: TouchupPoint { x: direction.x, y: direction.y },
        }))
    })
}

/// Which points of two areas a combined path holds.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TouchupPathOperation {
    /// Those in either.
    Union = 0,
    /// Those in both.
    Intersection = 1,
    /// Those in the first alone.
    Difference = 2,
    /// Those in exactly one.
    Xor = 3,
}
choices!(TouchupPathOperation => PathOperation { Union, Intersection, Difference, Xor });

/// Creates the border of an area that is made from two. `operation` is a TouchupPathOperation, and `rule` is
/// a TouchupFillRule that fills each of them. Curves stay curves, and either rule fills the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_combined(
    first: TouchupPath,
    second: TouchupPath,
    operation: u32,
    rule: u32,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    guard(|| {
        let (first, second) = (first.get("first")?, second.get("second")?);
        let (operation, rule) =
            (TouchupPathOperation::decode(operation, "operation")?, TouchupFillRule::decode(rule, "rule")?);
        // SAFETY: the caller keeps the pointer contract.
        unsafe { hand_over(first.combined(&second, operation, rule)?, out_path) }
    })
}

/// Creates what a round pen covers on straight lines through `count` points, while its width changes evenly
/// from each point's to the next. Fill it by the non-zero rule, since its parts overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_variable_stroke(
    points: *const TouchupPoint,
    widths: *const f64,
    count: usize,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        let points = collect(Strided::new(points, count, 0, "points")?.iter().map(Into::into), "points")?;
        let widths = collect(Strided::new(widths, count, 0, "widths")?.iter(), "widths")?;
        hand_over(Path::variable_stroke(&points, &widths)?, out_path)
    })
}
