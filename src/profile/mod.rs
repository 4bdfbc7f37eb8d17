//! What frames cost: the two reports, the stages and routes that they name, the timeline, and traces.

pub(crate) mod metrics;
pub(crate) mod profiles;
pub(crate) mod report;
pub(crate) mod routes;
pub(crate) mod stage;
pub(crate) mod timeline;
pub(crate) mod trace;
