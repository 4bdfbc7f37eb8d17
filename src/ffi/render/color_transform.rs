//! A target's colour transform.

use std::ptr;

use super::target::TouchupTarget;
use crate::ColorTransform;
use crate::base::limits::{MAX_CURVE_POINTS, MAX_TABLE_SIDE};
use crate::ffi::support::guard::guard;
use crate::ffi::support::handles::Handle;
use crate::ffi::support::pointers::{self, growable, read_growable};
use crate::ffi::support::status::{Outcome, TouchupStatus, refuse};

/// What is done to a target's colours on their way out, as to calibrate a display or to dim its blue at
/// night. Start from TOUCHUP_COLOR_TRANSFORM_INIT.
///
/// The steps run in the order of the fields, and any may be left out. They take and give straight values
/// from 0 to 1 in the target's colour space. So a matrix acts on light only between curves that lead
/// there and back.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TouchupColorTransform {
    /// Set by the initialiser.
    pub size: usize,
    /// Curves: red, green and blue at even steps from 0 to 1.
    pub before: *const f32,
    /// The number of those triples: 0, or at least 2.
    pub before_count: usize,
    /// NULL, or 3 rows of 3 numbers, which give red, green and blue.
    pub matrix: *const f32,
    /// A cube of triples, in which red varies fastest and blue slowest. It is interpolated in tetrahedra.
    pub table: *const f32,
    /// The cube's side: 0, or at least 2.
    pub table_side: usize,
    /// Curves, as in `before`.
    pub after: *const f32,
    /// The number of those triples: 0, or at least 2.
    pub after_count: usize,
}
growable!(TouchupColorTransform, "TOUCHUP_COLOR_TRANSFORM_INIT", {
    before: ptr::null(),
    before_count: 0,
    matrix: ptr::null(),
    table: ptr::null(),
    table_side: 0,
    after: ptr::null(),
    after_count: 0,
});

unsafe fn read_transform<'a>(transform: *const TouchupColorTransform) -> Outcome<ColorTransform<'a>> {
    // SAFETY: the caller keeps the pointer contract.
    let given = unsafe { read_growable(transform, "transform") }?;
    let side = given.table_side;
    if side > MAX_TABLE_SIDE {
        refuse!(LimitExceeded, "transform.table_side is {side}; the limit is {MAX_TABLE_SIDE}");
    }
    // SAFETY: the contract covers the pointers inside a struct too.
    unsafe {
        Ok(ColorTransform {
            before: pointers::borrow(
                given.before.cast(),
                given.before_count,
                MAX_CURVE_POINTS,
                "transform.before",
            )?,
            matrix: pointers::read_optional(given.matrix.cast()),
            table: pointers::borrow(given.table.cast(), side.pow(3), usize::MAX, "transform.table")?,
            after: pointers::borrow(
                given.after.cast(),
                given.after_count,
                MAX_CURVE_POINTS,
                "transform.after",
            )?,
        })
    }
}

/// Gives a target a copy of a colour transform, or with NULL none. A canvas's next render repaints all of
/// it, and so must the next submit.
///
/// An overlay, an exported target and a format of floats cannot have one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_target_set_color_transform(
    target: TouchupTarget,
    transform: *const TouchupColorTransform,
) -> TouchupStatus {
    guard(|| {
        let target = target.get("target")?.target;
        // SAFETY: the caller keeps the pointer contract.
        let transform = (!transform.is_null()).then(|| unsafe { read_transform(transform) }).transpose()?;
        Ok(target.set_color_transform(transform.as_ref())?)
    })
}
