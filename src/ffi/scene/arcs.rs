//! `touchup_path_create_*` for circles, arcs and corners.

use super::path::{TouchupPath, hand_over};
use crate::Path;
use crate::ffi::support::guard::guard;
use crate::ffi::support::status::TouchupStatus;
use crate::ffi::support::values::{TouchupBounds, TouchupPoint};

/// A radius for each corner of a rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TouchupCornerRadii {
    pub top_left: f64,
    pub top_right: f64,
    pub bottom_right: f64,
    pub bottom_left: f64,
}

/// Creates a rectangle with a radius for each corner. As in CSS, they shrink together until they fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_rounded_corners(
    rect: TouchupBounds,
    radii: TouchupCornerRadii,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    let radii = [radii.top_left, radii.top_right, radii.bottom_right, radii.bottom_left];
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Path::rounded_corners(rect.into(), radii)?, out_path) })
}

/// Creates a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_circle(
    center: TouchupPoint,
    radius: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe { hand_over(Path::circle(center.into(), radius)?, out_path) })
}

/// Creates part of an ellipse. Angles are in radians, from the x axis towards the y axis, on the circle
/// that is stretched to make it. A sweep of a whole turn or more gives one turn, closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_arc(
    center: TouchupPoint,
    radius_x: f64,
    radius_y: f64,
    start_angle: f64,
    sweep_angle: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        hand_over(Path::arc(center.into(), radius_x, radius_y, start_angle, sweep_angle)?, out_path)
    })
}

/// Creates the slice between such an arc and its centre. That of a whole turn is the ellipse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_pie(
    center: TouchupPoint,
    radius_x: f64,
    radius_y: f64,
    start_angle: f64,
    sweep_angle: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        hand_over(Path::pie(center.into(), radius_x, radius_y, start_angle, sweep_angle)?, out_path)
    })
}

/// Creates a line from `start` towards `corner`, and an arc that turns it onto the line from `corner`
/// through `towards`, as `arcTo` does on an HTML canvas. If there is no turn or no radius, the line ends
/// at `corner`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_path_create_corner_arc(
    start: TouchupPoint,
    corner: TouchupPoint,
    towards: TouchupPoint,
    radius: f64,
    out_path: *mut TouchupPath,
) -> TouchupStatus {
    // SAFETY: the caller keeps the pointer contract.
    guard(|| unsafe {
        hand_over(Path::corner_arc(start.into(), corner.into(), towards.into(), radius)?, out_path)
    })
}
