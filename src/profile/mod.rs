//! What frames cost.
//!
//! `metrics.rs` declares the two public reports. During a frame, `report.rs` gathers counters and host times, and
//! `interludes.rs` finds the waits among those times. `timeline.rs` tracks which submissions and frames are complete,
//! and `tally.rs` has the other figures that outlast a device. `profiles.rs` keeps recent profiled frames until their
//! GPU timestamps arrive, and `trace.rs` writes them as JSON. `stage.rs` and `routes/` name the GPU's stages and its
//! optional fast paths, and `routes/planner.rs` chooses among those paths.

pub(crate) mod interludes;
pub(crate) mod metrics;
pub(crate) mod profiles;
pub(crate) mod report;
pub(crate) mod routes;
pub(crate) mod stage;
pub(crate) mod tally;
pub(crate) mod timeline;
pub(crate) mod trace;
