//! The C functions for fonts, glyph runs and paragraphs.
//!
//! `font.rs` and `font_variants.rs` make fonts, and `drawing.rs` draws text in one of them. `paragraph.rs` lays out
//! and draws text with the styles of `style.rs` and the fonts of `font_collection.rs`.

// The header lists functions in this order.
pub(super) mod font;

pub(super) mod font_variants;

pub(super) mod font_collection;

pub(super) mod drawing;

pub(super) mod style;

pub(super) mod paragraph;

pub use drawing::*;
pub use font::*;
pub use font_collection::*;
pub use font_variants::*;
pub use paragraph::*;
pub use style::*;
