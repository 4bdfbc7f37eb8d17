//! Paints a frame, in the same way for submits and canvases and for both back ends.
//!
//! `engine` owns all that lasts between frames. It takes a `job` through these parts:
//!
//! 1. `delivery` chooses where to paint, and copies the pixels to host memory. Before that, the engine moves the
//!    pixels that survive a scroll, as `scrolling` plans it.
//! 2. `passes` makes one `attempt` after another, until the damage fits the back end's memory.
//! 3. `draws` lists and prepares what the damage shows. `still` leaves out the chunks whose pixels it has kept.
//! 4. `effects` makes the pixels that the draws read, which `uses` finds. `drawn` and `batches` paint filtered layers
//!    and patterns, and `backdrops` what lies under a backdrop. `images` and `gpu_images` supply images, and `overlay`
//!    supplies the host's own frame, to backdrops and through `host_blends` to blend modes.
//! 5. `backends` holds the GPU and CPU painters. For each, `rasters` tracks what its texel buffer holds.
//!
//! After a frame, `budget` chooses the prepared chunks to evict, and `footprint` notes where an overlay has anything.

mod attempt;
mod backdrops;
pub(crate) mod backends;
mod batches;
mod budget;
mod delivery;
mod dmabufs;
mod drawn;
mod draws;
mod effects;
pub(crate) mod engine;
mod footprint;
pub(crate) mod gpu_images;
mod host_blends;
mod images;
pub(crate) mod job;
pub(crate) mod overlay;
mod passes;
mod rasters;
pub(crate) mod scrolling;
mod still;
mod uses;

use crate::base::error::error;

pub(crate) const HAS_GPU: &str = "only a renderer with a GPU has surfaces on one";

pub(crate) fn needs_gpu() -> crate::Error {
    error!(
        Unsupported,
        "renderer paints on the CPU; a Vulkan, exported or window target needs the GPU back end"
    )
}
