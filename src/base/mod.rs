//! Plain values and tools that every other module may use.
//!
//! - Failures: `error.rs` has the one error type, `limits.rs` the limits on input, and `cancellation.rs` stops a render.
//! - Colour: `color.rs` has colours as hosts give them, `wide.rs` the 16-bit pixels that are composited by the modes
//!   of `blend_mode.rs`, and `pixels.rs` writes the result to host memory, through any colour transform of `grade.rs`.
//! - Memory: `ranges.rs` allocates parts of a buffer, `spike.rs` decides when to shrink a buffer, and `prefetch.rs`
//!   warms the cache.
//! - The system: `workers/` has the threads, and `file.rs` writes files safely.

pub(crate) mod blend_mode;
pub(crate) mod cancellation;
pub(crate) mod color;
pub(crate) mod color_space;
pub(crate) mod conversion;
pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod exact;
pub(crate) mod file;
pub(crate) mod grade;
pub(crate) mod half;
pub mod limits;
pub(crate) mod matrix;
pub(crate) mod pixels;
pub(crate) mod prefetch;
pub(crate) mod ranges;
pub(crate) mod space;
pub(crate) mod spike;
pub(crate) mod wide;
pub(crate) mod workers;
