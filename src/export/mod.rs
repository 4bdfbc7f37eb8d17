//! Writes pictures in other programs' formats. PNG is the only such format.

pub(crate) mod png;
