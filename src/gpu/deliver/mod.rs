//! Moves finished pixels: to and from host memory, into mirrors of a host's images, and within a surface.

pub(super) mod mirror;
pub(super) mod readback;
pub(super) mod scroll;
pub(super) mod transfers;
