//! Paragraphs: styled text, laid out by parley. Nothing here needs a renderer.

#[cfg(feature = "text")]
mod caret;
#[cfg(feature = "text")]
mod collection;
#[cfg(feature = "text")]
mod edges;
#[cfg(feature = "text")]
mod fallback;
#[cfg(feature = "text")]
mod laid_out;
#[cfg(feature = "text")]
mod layout;
#[cfg(feature = "text")]
mod runs;
#[cfg(feature = "text")]
mod system;

#[cfg(not(feature = "text"))]
mod absent;

mod values;

#[cfg(not(feature = "text"))]
pub use absent::{FontCollection, Paragraph};
pub use values::*;
#[cfg(feature = "text")]
pub use {collection::FontCollection, laid_out::Paragraph};
