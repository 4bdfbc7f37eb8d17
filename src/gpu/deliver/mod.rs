//! Moves finished pixels.
//!
//! `readback` copies them from a surface to host memory, and `transfers` from host memory to the GPU. `params`
//! describes their conversion to and from the format of a host's image or window, which `mirror` runs on a buffer.
//! `planes` converts YUV into such a buffer. `scroll` moves pixels within a surface.

pub(super) mod mirror;
pub(super) mod params;
mod planes;
pub(super) mod readback;
pub(super) mod scroll;
pub(super) mod transfers;
