//! Writes pictures in other programs' formats.
//!
//! `png.rs` writes pixels. For a vector format, `simplify/` reduces a scene to the draws of `plain.rs`, and makes images of
//! what the format cannot express. `pdf/` and `svg/` write those draws, and a host can take them for a format of its own.

mod document;
#[cfg(feature = "export")]
mod pdf;
pub mod plain;
pub(crate) mod png;
mod reading;
mod simplify;
#[cfg(feature = "export")]
mod svg;

pub use self::document::{Document, DocumentOptions, RasterCause, Rasterized};
pub(crate) use self::document::{Render, walk};
