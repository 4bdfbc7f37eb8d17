//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum, value_parser};
use touchup::Route;

use crate::cases::{CASES, Case};
use crate::renderers::Renderer;
use crate::timing::Schedule;

/// Times Touchup beside its peers, and checks what each of them drew.
#[derive(Parser)]
#[command(name = "touchup-bench")]
pub struct Options {
    /// Roboto-Regular.ttf
    pub font: PathBuf,
    /// A detailed SVG of solid fills and strokes, for the case drawing/zoom
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Only these cases or workloads, such as `caret,map`
    #[arg(long, value_delimiter = ',')]
    cases: Vec<String>,
    /// Only these renderers [default: all, or without a hardware GPU those on the CPU]
    #[arg(long, value_delimiter = ',')]
    renderers: Vec<Renderer>,
    /// The most frames that are timed for each case and renderer; a quarter as many warm up
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u32).range(1..))]
    frames: u32,
    /// The time after which those stop, once there are three [default: 0.4; 0.7 with --ablate; 1 when paced]
    #[arg(long)]
    seconds: Option<f64>,
    /// Leave 16 ms between frames, as a real host does
    #[arg(long)]
    pub paced: bool,
    /// The seed of the workloads
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// This many times the content, the extra off screen
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub scale: u32,
    /// Threads of touchup-cpu and vello-cpu; skia-cpu can only use one
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=255))]
    pub threads: u16,
    /// Also play profiled frames, and print where Touchup's time and memory go
    #[arg(long)]
    pub profile: bool,
    /// Instead of timing the renderers, print what each of Touchup's routes is worth
    #[arg(long, conflicts_with_all = ["cases", "renderers", "profile", "png"])]
    pub ablate: bool,
    /// Ablate only these routes, such as `ppt8,row_mask`
    #[arg(long, value_delimiter = ',', requires = "ablate")]
    routes: Vec<Route>,
    /// Instead of timing the renderers, check Touchup's memory against its targets
    #[arg(long, conflicts_with_all = ["cases", "renderers", "profile", "png", "scale"])]
    pub memory: bool,
    /// The frames of edits over which memory must stay flat
    #[arg(long, default_value_t = 100_000, requires = "memory", value_parser = value_parser!(u32).range(1..))]
    pub edit_frames: u32,
    /// Instead of timing frames, time a process from its start to its first frame
    #[arg(long, conflicts_with_all = ["cases", "renderers", "profile", "png", "ablate", "memory"])]
    pub startup: bool,
    /// Instead, time the CPU back end on images, gradients and composition, beside pixman, Skia, vello_cpu and cairo
    #[arg(long, conflicts_with_all = ["renderers", "profile", "ablate", "memory", "startup", "scale", "threads"])]
    pub composition: bool,
    /// Be a process of `--startup`: draw this workload once with the one renderer that is named
    #[arg(long, hide = true, requires = "renderers")]
    pub first_frame_of: Option<PathBuf>,
    /// Skip the picture checks: quicker while tuning, but the times prove nothing
    #[arg(long)]
    pub unchecked: bool,
    /// Save each last picture in this directory
    #[arg(long, value_name = "DIR")]
    pub png: Option<PathBuf>,
    /// Where the results are written
    #[arg(long, value_name = "FILE", default_value = "target/bench.json")]
    pub json: PathBuf,
    /// The interpreter that makes the workloads and, if it has skia-python, times Skia
    #[arg(long, default_value = "python3")]
    pub python: OsString,
}

impl Options {
    pub fn cases(&self) -> Result<Vec<Case>> {
        for filter in &self.cases {
            let known: Vec<_> = CASES.iter().map(Case::to_string).collect();
            ensure!(
                CASES.iter().any(|case| case.matches(filter)),
                "no case {filter} among {}",
                known.join(", ")
            );
        }
        let wanted =
            |case: &Case| self.cases.is_empty() || self.cases.iter().any(|filter| case.matches(filter));
        let has_input = |case: &Case| case.workload != "drawing" || self.svg.is_some();
        let cases: Vec<_> = CASES.iter().copied().filter(wanted).filter(has_input).collect();
        ensure!(!cases.is_empty(), "drawing/zoom needs --svg");
        Ok(cases)
    }

    /// Whether a case of `--composition` is asked for, by its group, its name or both.
    pub fn wants_composition(&self, name: &str) -> bool {
        self.cases.is_empty()
            || self.cases.iter().any(|filter| filter == name || name.split('/').any(|part| part == filter))
    }

    /// The renderers asked for, in the report's order.
    pub fn renderers(&self) -> Vec<Renderer> {
        let wanted = |renderer: &Renderer| self.renderers.is_empty() || self.renderers.contains(renderer);
        Renderer::value_variants().iter().copied().filter(wanted).collect()
    }

    pub fn names_renderers(&self) -> bool {
        !self.renderers.is_empty()
    }

    pub fn wants_route(&self, route: Route) -> bool {
        self.routes.is_empty() || self.routes.contains(&route)
    }

    pub fn schedule(&self) -> Schedule {
        let unpaced = if self.ablate { 0.7 } else { 0.4 };
        let seconds = self.seconds.unwrap_or(if self.paced { 1.0 } else { unpaced });
        Schedule::new(self.frames as usize, seconds, self.paced)
    }
}
