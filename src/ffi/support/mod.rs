//! What every C function stands on: statuses, the guard, checked handles and checked pointers.

// The header lists functions in this order.
pub(super) mod status;

pub(super) mod version;

pub(super) mod logging;

pub(super) mod releases;

pub(super) mod file;

pub(super) mod values;

pub(super) mod choice;
pub(super) mod fork;
pub(super) mod guard;
pub(super) mod handles;
pub(super) mod pointers;
mod table;

pub use file::*;
pub use logging::*;
pub use releases::*;
pub use status::*;
pub use values::*;
pub use version::*;
