//! The C ABI. `include/touchup.h` is generated from these files, doc comments included.
//!
//! A function here checks its arguments, converts them and calls the safe API, nothing more. `support/` has the guard
//! and the checks that all of them share. The functions are grouped by subject in `render/`, `scene/` and `text/`.
//!
//! # The pointer contract
//!
//! Every `unsafe` function asks the same of its caller: a pointer is null, or valid for the whole
//! call for the size, count or length that goes with it, and no other thread writes that memory
//! meanwhile (or reads it, where the call writes). Handles need no such care: they are checked.
#![allow(clippy::missing_safety_doc, reason = "one contract, above, covers every function")]

// The header lists functions in this order.
mod support;

mod render;

mod scene;

mod text;

mod defaults;

pub use crate::{FrameMetrics as TouchupFrameMetrics, OffscreenRenderTiming as TouchupOffscreenRenderTiming};
pub use defaults::*;
pub use render::*;
pub use scene::*;
pub use support::*;
pub use text::*;
