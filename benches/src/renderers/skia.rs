//! Skia, which `skia_baseline.py` times in a process of its own.

use std::ffi::OsStr;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::picture::Picture;
use crate::python;
use crate::timing::{Samples, Schedule};
use crate::workload::Workload;

pub const RASTER: &[&str] = &["--cpu"];
pub const GL: &[&str] = &[];
pub const GL_MSAA8: &[&str] = &["--samples", "8"];

pub struct Skia<'a> {
    pub python: &'a OsStr,
    pub font: &'a Path,
    /// The script's options for one of Skia's back ends.
    pub backend: &'a [&'a str],
}

#[derive(Deserialize)]
pub struct Run {
    pub device: String,
    pub samples: Samples,
}

impl Skia<'_> {
    /// Times each of the cycles, and returns its last picture too.
    pub fn time(
        &self,
        workload: &Workload,
        cycles: &[&str],
        schedule: &Schedule,
    ) -> Result<Vec<(Run, Picture)>> {
        let schedule = serde_json::to_string(schedule)?;
        let mut arguments = vec![workload.file.as_os_str(), self.font.as_os_str(), OsStr::new(&schedule)];
        arguments.extend(cycles.iter().chain(self.backend).map(OsStr::new));
        let output = python::run(self.python, python::SKIA_BASELINE, &arguments)?;
        let mut output = output.as_slice();
        let mut next = || -> Result<_> {
            let (mut line, mut picture) = (String::new(), Picture::blank(workload.width, workload.height));
            output.read_line(&mut line)?;
            output.read_exact(&mut picture.bytes)?;
            Ok((serde_json::from_str(&line)?, picture))
        };
        cycles.iter().map(|_| next().context("the script's output is malformed")).collect()
    }
}
