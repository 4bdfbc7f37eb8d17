//! Times Touchup beside its peers. `README.md` in this crate describes the method.

mod ablation;
mod cases;
mod composition;
mod drawings;
mod finding;
mod floor;
mod gpu;
mod memory;
mod options;
mod picture;
mod python;
mod renderers;
mod report;
mod runner;
mod stage;
mod startup;
mod statistics;
mod table;
mod timing;
mod workload;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::cases::Case;
use crate::gpu::Gpu;
use crate::options::Options;
use crate::renderers::touchup::{Engine, Setup};
use crate::report::Report;
use crate::runner::Runner;
use crate::workload::{Workload, Workloads};

fn main() -> Result<()> {
    let options = Options::parse();

    let font =
        std::fs::read(&options.font).with_context(|| format!("cannot read {}", options.font.display()))?;
    let font = Arc::new(font);
    if let Some(file) = &options.first_frame_of {
        return startup::draw_first_frame(options.renderers()[0], &Workload::load(file, font)?);
    }
    if let Some(directory) = &options.png {
        std::fs::create_dir_all(directory)
            .with_context(|| format!("cannot create {}", directory.display()))?;
    }
    let make = |names: &[&str]| Workloads::make(&options, font.clone(), options.scale, names);
    let report = if options.composition {
        Report { device: "CPU".into(), composition: composition::run(&options, &font)?, ..Report::default() }
    } else if options.startup {
        startup::run(&options, &make(&["dashboard"])?.load("dashboard")?)?
    } else if options.ablate || options.memory {
        study(&options, &make(&["dashboard", "map", "desktop"])?)?
    } else {
        let cases = options.cases()?;
        let mut names: Vec<_> = cases.iter().map(|case| case.workload).collect();
        names.dedup();
        compare(&options, &make(&names)?, &cases)?
    };
    report.write_json(&options)?;
    let has_failed =
        report.touchup_failed() || report.composition.iter().any(composition::Composed::has_touchup_failed);
    ensure!(!has_failed, "Touchup failed a case");
    ensure!(!report.memory.iter().any(finding::Finding::is_missed), "Touchup missed a memory target");
    Ok(())
}

/// Times every renderer on these cases.
fn compare(options: &Options, workloads: &Workloads, cases: &[Case]) -> Result<Report> {
    let mut report = Report { device: "CPU".into(), ..Report::default() };
    let gpu = open_gpu(options, &mut report)?;
    report.floor_us = gpu.as_ref().map(|gpu| floor::measure(gpu, &options.schedule())).transpose()?;
    let mut runner = Runner::new(options, gpu, report)?;
    for cases in cases.chunk_by(|a, b| a.workload == b.workload) {
        runner.run(&workloads.load(cases[0].workload)?, cases);
    }
    runner.report.print(options);
    Ok(runner.report)
}

/// Measures the memory and the routes of Touchup's GPU back end.
fn study(options: &Options, workloads: &Workloads) -> Result<Report> {
    let engine = Engine::new(Setup::gpu())?;
    let mut report = Report { device: engine.device_name()?, ..Report::default() };
    if options.memory {
        report.memory = memory::run(workloads, options)?;
        memory::print(&report.memory);
    }
    if options.ablate {
        report.ablation = ablation::run(&engine, workloads, options)?;
        ablation::print(&report.ablation);
    }
    println!("{}; seed {}, scale {}", report.device, options.seed, options.scale);
    if options.unchecked {
        println!("The pictures were NOT checked.");
    }
    Ok(report)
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
