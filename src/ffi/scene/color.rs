//! `touchup_color_parse`.

use std::ffi::c_char;

use crate::Color;
use crate::ffi::support::guard::guard;
use crate::ffi::support::pointers::{self, Out};
use crate::ffi::support::status::TouchupStatus;
use crate::ffi::support::values::TouchupColor;

/// Reads a colour of CSS Color Level 4, such as "tomato", "#f634" or "hsl(9 100% 64%)". It may
/// lie outside sRGB. `length` may be TOUCHUP_NUL_TERMINATED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn touchup_color_parse(
    css: *const c_char,
    length: usize,
    out_color: *mut TouchupColor,
) -> TouchupStatus {
    guard(|| {
        // SAFETY: the caller keeps the pointer contract.
        let css = unsafe { pointers::string(css, length, "css") }?;
        // SAFETY: the caller keeps the pointer contract.
        let out = unsafe { Out::new(out_color, "out_color") }?;
        let Color { r, g, b, a } = Color::parse(css)?;
        out.write(TouchupColor { r, g, b, a })
    })
}
