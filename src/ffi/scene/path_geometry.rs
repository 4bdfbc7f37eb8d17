//! What is worked out from a path.

use super::path::{TouchupPath, hand_over};
use super::shapes::{TouchupStrokeOptions, stroke_style};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{Out, OutArray, Strided, collect};
use crate::ffi::support::status::{TouchupStatus, refuse};
use crate::ffi::support::values::{TouchupPoint, TouchupTransform};
use crate::{PathSample, WidthUnits};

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
