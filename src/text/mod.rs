//! Fonts, shaping, glyph runs and paragraphs. Nothing here needs a renderer.

pub(crate) mod font;
mod glyphs;
mod paragraph;
mod shaping;

pub use font::{Font, FontMetrics};
pub use glyphs::Glyph;
pub use paragraph::*;
pub use shaping::ShapedLine;
