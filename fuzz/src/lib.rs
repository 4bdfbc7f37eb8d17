//! What the fuzz targets check. Any panic is a finding, and so is the status `Internal`.

/// Makes a C call, and says whether it succeeded.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        #[allow(unused_unsafe, reason = "a function that takes no pointer is safe")]
        // SAFETY: in this crate a pointer is null, or to a live value that holds the count passed with it.
        let status = unsafe { $function($($argument),*) };
        $crate::host::succeeded(status)
    }};
}

/// Makes a C call whose last argument receives a handle, and keeps that in a pool.
macro_rules! create {
    ($pool:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        let mut made = Default::default();
        if call!($function($($argument,)* &mut made)) {
            $pool.push(made);
        }
    }};
}

mod drawing;
mod edits;
mod encodings;
mod host;
mod input;
mod resources;
mod scenes;
mod seeds;

pub use encodings::import_vello;
pub use host::run_calls;
pub use scenes::{allow_parser_panics, read_scene, read_svg};
pub use seeds::{Target, prepare};
