//! The stages that paint: their sources and pipelines, the lists that they read, and their dispatches.

pub(super) mod commands;
pub(super) mod counters;
pub(super) mod pipelines;
pub(super) mod plan;
pub(super) mod shaders;
pub(super) mod timestamps;
pub(super) mod workload;
