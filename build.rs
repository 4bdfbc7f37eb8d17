//! Generates the C header into `OUT_DIR`, and sets how the shared library is linked.
//!
//! `make header` copies the header to `include/touchup.h`, and a test fails when that copy is stale.

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    for input in ["cbindgen.toml", "src/ffi", "src/profile/metrics.rs"] {
        println!("cargo::rerun-if-changed={input}");
    }

    // Given files rather than the crate, cbindgen needs no `cargo metadata` and sees no other module.
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .with_src("src/profile/metrics.rs")
        .generate()?
        .write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("touchup.h"));

    if env::var("CARGO_CFG_UNIX").is_ok() && env::var("CARGO_CFG_TARGET_VENDOR")? != "apple" {
        let major = env::var("CARGO_PKG_VERSION_MAJOR")?;
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtouchup.so.{major}");
        // `dlclose` must not unmap the code of a thread that is still ending, or of a renderer that the host
        // left alive, nor lose what the statics hold.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
