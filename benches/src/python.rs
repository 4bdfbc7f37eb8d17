//! The Python scripts, carried inside the binary.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, Result, bail};

pub const MAKE_WORKLOADS: &str = include_str!("../make_workloads.py");
pub const SKIA_BASELINE: &str = include_str!("../skia_baseline.py");
pub const SKIA_COMPOSITION: &str = include_str!("../skia_composition.py");

/// Returns a script's standard output, or fails with the last line of its standard error.
pub fn run(python: &OsStr, script: &str, arguments: &[&OsStr]) -> Result<Vec<u8>> {
    let output = Command::new(python).arg("-c").arg(script).args(arguments).output();
    let output = output.with_context(|| format!("cannot run {}", python.display()))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        bail!("{} ({}, {})", stderr.lines().last().unwrap_or("no message"), python.display(), output.status);
    }
    Ok(output.stdout)
}
