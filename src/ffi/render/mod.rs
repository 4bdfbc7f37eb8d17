//! The C functions for renderers, targets, canvases and frames.
//!
//! - A renderer: `renderer.rs`, with `tuning.rs`, `pacing.rs` and `recovery.rs`.
//! - What is drawn: `canvas.rs`, with `chunk.rs` and `view.rs`.
//! - Where it is drawn: `target.rs`, with `vulkan.rs`, `dmabuf.rs`, `window.rs`, `turns.rs` and `color_transform.rs`.
//!   `frame.rs` has a render's options and result.

// The header lists functions in this order.
pub(super) mod renderer;

pub(super) mod tuning;

pub(super) mod pacing;

pub(super) mod recovery;

pub(super) mod target;

pub(super) mod frame;

pub(super) mod canvas;

pub(super) mod view;

mod queries;

pub(super) mod chunk;

pub(super) mod vulkan;

pub(super) mod vulkan_images;

pub(super) mod dmabuf;

pub(super) mod color_transform;

pub(super) mod window;

pub(super) mod turns;

pub use canvas::*;
pub use chunk::*;
pub use color_transform::*;
pub use dmabuf::*;
pub use frame::*;
pub use pacing::*;
pub use queries::*;
pub use recovery::*;
pub use renderer::*;
pub use target::*;
pub use tuning::*;
pub use turns::*;
pub use view::*;
pub use vulkan::*;
pub use vulkan_images::*;
pub use window::*;
