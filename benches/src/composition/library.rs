//! Peers in C, which are opened at run time so that the benchmark builds without them.

use std::ffi::c_void;

pub type Handle = *mut c_void;

/// Declares a struct that holds a shared library and these functions of it.
macro_rules! library {
    ($name:ident = $file:literal { $($function:ident($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        #[allow(non_snake_case)]
        struct $name {
            $($function: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            _library: libloading::Library,
        }

        impl $name {
            fn open() -> anyhow::Result<Self> {
                // SAFETY: the library's initialisers are harmless, and the signatures are those of its header.
                unsafe {
                    let library = libloading::Library::new($file)?;
                    Ok(Self { $($function: *library.get(stringify!($function).as_bytes())?,)* _library: library })
                }
            }
        }
    };
}
pub(super) use library;
