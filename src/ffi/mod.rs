//! The C ABI. `include/touchup.h` is generated from these files, doc comments included.
//!
//! A function here checks its arguments, converts them and calls the safe API, nothing more.
//!
//! # The pointer contract
//!
//! Every `unsafe` function asks the same of its caller: a pointer is null, or valid for the whole
//! call for the size, count or length that goes with it, and no other thread writes that memory
//! meanwhile (or reads it, where the call writes). Handles need no such care: they are checked.
#![allow(clippy::missing_safety_doc, reason = "one contract, above, covers every function")]

// The header lists functions in this order.
mod status;

mod version;

mod logging;

mod renderer;

mod tuning;

mod pacing;

mod recovery;

mod target;

mod fork;
mod frame;

mod canvas;

mod view;

mod chunk;

mod path;

mod arcs;

mod font;

mod font_variants;

mod font_collection;

mod image;

mod paint;

mod blend;

mod filter;

mod filter_graph;

mod scene;

mod shapes;

mod instances;

mod batch;

mod mesh;

mod text;

mod text_style;

mod paragraph;

mod hit;

mod svg;

mod encoding;

mod vulkan;

mod window;

mod choice;
mod guard;
mod handles;
mod pointers;
mod values;

pub use crate::{FrameMetrics as TouchupFrameMetrics, OffscreenRenderTiming as TouchupOffscreenRenderTiming};
pub use arcs::*;
pub use batch::*;
pub use blend::*;
pub use canvas::*;
pub use chunk::*;
pub use encoding::*;
pub use filter::*;
pub use filter_graph::*;
pub use font::*;
pub use font_collection::*;
pub use font_variants::*;
pub use frame::*;
pub use hit::*;
pub use image::*;
pub use instances::*;
pub use logging::*;
pub use mesh::*;
pub use pacing::*;
pub use paint::*;
pub use paragraph::*;
pub use path::*;
pub use recovery::*;
pub use renderer::*;
pub use scene::*;
pub use shapes::*;
pub use status::*;
pub use svg::*;
pub use target::*;
pub use text::*;
pub use text_style::*;
pub use tuning::*;
pub use values::*;
pub use version::*;
pub use view::*;
pub use vulkan::*;
pub use window::*;
