//! Guards the work that frames do, as counts and never as times. A binary of its own, for its allocator.

mod allocator;
mod c_abi;
mod cases;
mod growth;
mod inputs;
mod whole_frames;
