//! Fonts, glyph runs and paragraphs.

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
