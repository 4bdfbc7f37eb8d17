//! Writes the formats of other programs.

pub(crate) mod png;
