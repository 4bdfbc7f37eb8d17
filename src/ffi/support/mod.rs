//! What the C functions share.
//!
//! A fallible function runs inside `guard.rs`, which catches panics and reports failures through `status.rs`. It
//! checks its handles with `handles.rs` (over `table.rs`), its pointers with `pointers.rs`, and its enums with
//! `choice.rs`. `logging.rs` and `releases.rs` hold callbacks to the host until the call is about to return, and
//! `fork.rs` detects a forked child. `values.rs` has the small structs that are passed by value.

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
