//! Reads drawings in other formats, and records them as scenes. SVG is the only such format.

pub(crate) mod svg;
