//! The stages that paint: clips, coarse, fine and filter.
//!
//! `shaders` joins their sources, and `pipelines` compiles those, with the floats that `rounding` finds the device to
//! need.
//!
//! For each pass, `workload` cuts the tiles into parts that fit a submission, `plan` writes the lists that the stages
//! read, and `commands` records the dispatches. When a frame is profiled, `timestamps` times it and `counters` counts
//! the routes that `survey` finds at work.

pub(super) mod commands;
pub(super) mod counters;
pub(super) mod pipelines;
pub(super) mod plan;
mod rounding;
pub(super) mod shaders;
mod survey;
pub(super) mod timestamps;
pub(super) mod workload;
