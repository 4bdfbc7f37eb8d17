//! Reads drawings in other formats, and records them as scenes: SVG documents, and vello's encoded scenes.

pub(crate) mod svg;
#[cfg(feature = "vello")]
pub(crate) mod vello;
