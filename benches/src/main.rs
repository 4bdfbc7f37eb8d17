//! Times Touchup beside its peers. `README.md` in this crate describes the method.

mod cases;
mod floor;
mod gpu;
mod options;
mod picture;
mod python;
mod renderers;
mod report;
mod runner;
mod stage;
mod timing;
mod workload;

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::gpu::Gpu;
use crate::options::Options;
use crate::report::Report;
use crate::runner::Runner;
use crate::workload::Workload;

fn main() -> Result<()> {
    let options = Options::parse();
    let cases = options.cases()?;
    let font =
        std::fs::read(&options.font).with_context(|| format!("cannot read {}", options.font.display()))?;
    let font = Arc::new(font);
    if let Some(directory) = &options.png {
        std::fs::create_dir_all(directory)
            .with_context(|| format!("cannot create {}", directory.display()))?;
    }
    let workloads = tempfile::tempdir()?;
    make_workloads(&options, workloads.path())?;

    let mut report = Report { device: "CPU".into(), ..Report::default() };
    let gpu = open_gpu(&options, &mut report)?;
    report.floor_us = gpu.as_ref().map(|gpu| floor::measure(gpu, &options.schedule())).transpose()?;
    let mut runner = Runner::new(&options, gpu, report)?;
    for cases in cases.chunk_by(|a, b| a.workload == b.workload) {
        let file = workloads.path().join(cases[0].workload).with_extension("json");
        runner.run(&Workload::load(&file, font.clone())?, cases);
    }

    runner.report.print(&options);
    runner.report.write_json(&options)?;
    ensure!(!runner.report.touchup_failed(), "Touchup failed a case");
    Ok(())
}

fn make_workloads(options: &Options, directory: &Path) -> Result<()> {
    let (seed, scale) = (format!("--seed={}", options.seed), format!("--scale={}", options.scale));
    let arguments = [directory.as_os_str(), OsStr::new(&seed), OsStr::new(&scale)];
    python::run(&options.python, python::MAKE_WORKLOADS, &arguments).context("cannot make the workloads")?;
    Ok(())
}

/// Opens the GPU if a renderer needs it, or notes why those renderers are not run.
fn open_gpu(options: &Options, report: &mut Report) -> Result<Option<Gpu>> {
    let on_gpu: Vec<_> = options.renderers().into_iter().filter(|renderer| renderer.on_gpu()).collect();
    if on_gpu.is_empty() {
        return Ok(None);
    }
    let reason = match gpu::find_adapter() {
        None => "there is no GPU",
        Some(adapter)
            if adapter.get_info().device_type == wgpu::DeviceType::Cpu && !options.names_renderers() =>
        {
            "the only GPU is a slow software driver; --renderers runs it there"
        }
        Some(adapter) => {
            report.device = adapter.get_info().name;
            return Gpu::open(&adapter).map(Some);
        }
    };
    report.not_run.extend(on_gpu.into_iter().map(|renderer| (renderer, reason.into())));
    Ok(None)
}
