//! Fonts, shaping, glyph runs and paragraphs. Nothing here needs a renderer.
//!
//! `font/` reads font files. `shaping.rs` makes glyphs of one line in one font, and `paragraph/` lays out styled text
//! in many. Both draw through `glyphs.rs`, which records glyph runs in a scene.
//!
//! # Where glyphs are cached
//!
//! 1. Paths: a [`Font`] keeps each glyph's path for as long as it lives (`Font::glyph` in `font/mod.rs`).
//!    `font/outlines.rs` reads a path from the file on first use, and keeps no glyphs itself. Colour glyphs are kept
//!    as scenes, by `font/color.rs`.
//! 2. Flattened outlines: the font also keeps its glyphs as polygons, in sheets for each level of detail
//!    (`Font::sheet`). This is the main glyph cache. Both back ends draw from it, and it is emptied when it passes
//!    `MAX_CACHED_BYTES`.
//! 3. Chunks: a prepared chunk holds the sheets that it uses, so they outlive that emptying. When a chunk is prepared
//!    again, `src/prepare/sheets.rs` takes over its old sheets without locking the font.
//! 4. Rasterised glyphs: on the CPU back end, `src/cpu/glyphs.rs` keeps the strips of small outlines that recur at
//!    the same fraction of a pixel. The GPU back end has no glyph atlas, and draws from the sheets.

pub(crate) mod font;
mod glyphs;
pub(crate) mod paragraph;
mod shaping;

pub use font::{Font, FontMetrics};
pub use glyphs::Glyph;
pub use paragraph::*;
pub use shaping::ShapedLine;
