//! Times a process from its start until its first frame is complete.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::cases::Api;
use crate::gpu::{self, Gpu};
use crate::options::Options;
use crate::renderers::Renderer;
use crate::renderers::touchup::{Engine, Setup, Touchup};
use crate::renderers::vello::Vello;
use crate::report::Report;
use crate::stage::Stage;
use crate::statistics::median;
use crate::table::{cells, table};
use crate::workload::Workload;

const RUNS: usize = 3;

/// Medians. A cold process has the driver's shader cache turned off.
#[derive(Serialize)]
pub struct Start {
    renderer: String,
    cold_ms: f64,
    warm_ms: f64,
}

pub fn run(options: &Options, workload: &Workload) -> Result<Report> {
    let mut report = Report::default();
    let mut lines = vec![cells("start to first frame", ["cold ms", "warm ms"])];
    let cache = tempfile::tempdir()?;
    for renderer in [Renderer::Touchup, Renderer::Vello] {
        let time = |is_cold: bool| -> Result<f64> {
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(&options.font).arg(format!("--renderers={renderer}"));
            command.arg("--first-frame-of").arg(&workload.file).stdout(Stdio::piped());
            command.env("__GL_SHADER_DISK_CACHE", u8::from(!is_cold).to_string());
            command.env("MESA_SHADER_CACHE_DISABLE", is_cold.to_string());
            command.envs(
                ["__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR"].map(|name| (name, cache.path())),
            );
            let (start, mut child) = (Instant::now(), command.spawn()?);
            BufReader::new(child.stdout.take().context("it has no output")?).read_line(&mut String::new())?;
            let elapsed = start.elapsed();
            ensure!(child.wait()?.success(), "{renderer} failed to draw its first frame");
            Ok(elapsed.as_secs_f64() * 1e3)
        };
        // This one fills the cache.
        time(false)?;
        let [cold_ms, warm_ms] = [true, false]
            .map(|is_cold| (0..RUNS).map(|_| time(is_cold)).collect::<Result<Vec<_>>>().map(median));
        let start = Start { renderer: renderer.to_string(), cold_ms: cold_ms?, warm_ms: warm_ms? };
        lines.push(cells(renderer, [start.cold_ms, start.warm_ms].map(|ms| format!("{ms:.0}"))));
        report.startup.push(start);
    }
    report.device = Engine::new(Setup::gpu())?.device_name()?;
    println!("{}{}", table(&lines, 1), report.device);
    Ok(report)
}

/// Prints a line once the frame is complete, before anything is freed.
pub fn draw_first_frame(renderer: Renderer, workload: &Workload) -> Result<()> {
    let stage = Stage::new(workload);
    if renderer == Renderer::Touchup {
        return Touchup::new(&Engine::new(Setup::default_gpu())?, &stage, Api::Canvas)
            .map(|_kept| println!());
    }
    let gpu = Gpu::open(&gpu::find_adapter().context("there is no GPU")?)?;
    Vello::new(&gpu, &stage, false).map(|_kept| println!())
}
