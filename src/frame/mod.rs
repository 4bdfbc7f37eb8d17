//! A frame's steps. `engine` holds what lasts between frames, and `passes` paints. Before a pass, `uses` finds
//! the pixels that it reads, `effects` and `images` make them ready, and `rasters` keeps them. `drawn` and `batches` paint those of
//! filtered layers, and `still` those under a chunk that keeps changing.

mod batches;
mod budget;
mod drawn;
pub(crate) mod effects;
pub(crate) mod engine;
mod images;
pub(crate) mod passes;
pub(crate) mod rasters;
pub(crate) mod reoriented;
pub(crate) mod scrolling;
mod still;
pub(crate) mod uses;
pub(crate) mod vulkan_images;
