//! Moves finished pixels.
//!
//! `readback` copies them from a surface to host memory, and `transfers` from host memory to the GPU. `mirror`
//! converts them to and from the format of a host's image or window. `scroll` moves them within a surface.

pub(super) mod mirror;
pub(super) mod readback;
pub(super) mod scroll;
pub(super) mod transfers;
