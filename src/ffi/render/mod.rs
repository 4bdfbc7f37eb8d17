//! Renderers, targets, canvases and frames.

// The header lists functions in this order.
pub(super) mod renderer;

pub(super) mod tuning;

pub(super) mod pacing;

pub(super) mod recovery;

pub(super) mod target;

pub(super) mod frame;

pub(super) mod canvas;

pub(super) mod view;

pub(super) mod chunk;

pub(super) mod vulkan;

pub(super) mod window;

pub use canvas::*;
pub use chunk::*;
pub use frame::*;
pub use pacing::*;
pub use recovery::*;
pub use renderer::*;
pub use target::*;
pub use tuning::*;
pub use view::*;
pub use vulkan::*;
pub use window::*;
