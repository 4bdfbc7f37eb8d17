//! Other formats' drawings, recorded as scenes.

pub(crate) mod svg;
