//! Plain values and tools that every other module may use.

pub(crate) mod blend_mode;
pub(crate) mod color;
pub(crate) mod error;
pub(crate) mod file;
pub mod limits;
pub(crate) mod pixels;
pub(crate) mod prefetch;
pub(crate) mod ranges;
pub(crate) mod spike;
pub(crate) mod wide;
pub(crate) mod workers;
