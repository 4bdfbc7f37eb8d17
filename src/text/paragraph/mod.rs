//! Paragraphs: styled text, laid out by parley. Nothing here needs a renderer.
//!
//! 1. `collection.rs` holds the fonts to choose from, with the installed ones from `system.rs`.
//! 2. `layout.rs` cuts the text into stretches (`edges.rs`) and shapes it in its styles' own fonts.
//! 3. `fallback.rs` finds fonts for missing characters and for emoji. If it finds any, the text is shaped again.
//! 4. `breaking.rs` breaks it into lines. `cells.rs` copies those out of parley, and `placing.rs` places each character.
//! 5. `laid_out.rs` has the resulting [`Paragraph`], `caret.rs` its carets and selections, and `runs.rs` draws it.
//!
//! `values.rs` has the options and results. `absent.rs` stands in when the cargo feature `text` is off.

#[cfg(feature = "text")]
mod breaking;
#[cfg(feature = "text")]
mod caret;
#[cfg(feature = "text")]
mod cells;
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
#[cfg(feature = "svg")]
mod pieces;
#[cfg(feature = "text")]
mod placing;
#[cfg(feature = "text")]
mod runs;
#[cfg(feature = "text")]
mod system;

#[cfg(not(feature = "text"))]
mod absent;

mod values;

#[cfg(not(feature = "text"))]
pub use absent::{FontCollection, Paragraph};
#[cfg(feature = "svg")]
pub(crate) use pieces::Piece;
pub use values::*;
#[cfg(feature = "text")]
pub use {collection::FontCollection, laid_out::Paragraph};
