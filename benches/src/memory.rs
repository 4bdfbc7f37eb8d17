//! `--memory`: what Touchup holds, against its targets.

use anyhow::{Context, Result};

use crate::cases::{Api, CASES};
use crate::finding::{Finding, Unit};
use crate::options::Options;
use crate::renderers::Subject;
use crate::renderers::touchup::{Engine, Setup, Touchup};
use crate::stage::Stage;
use crate::table::{cells, table};
use crate::workload::{Frame, Workload, Workloads};

const MB: u64 = 1_000_000;
const MOST_BEYOND_TARGET: [(&str, u64); 2] = [("dashboard", 32 * MB), ("map", 96 * MB)];

/// What still counts as flat. Over 100,000 frames, a leak of 40 bytes in each exceeds both.
const MOST_GPU_GROWTH: u64 = MB;
const MOST_RESIDENT_GROWTH: u64 = 3 * MB;

const PAN_BUDGET: u64 = 128 * MB;
const PAN_SCREENS: u32 = 10;
const PAN_STEPS_PER_SCREEN: usize = 8;

pub fn run(workloads: &Workloads, options: &Options) -> Result<Vec<Finding>> {
    std::thread::scope(|scope| {
        let tall = scope.spawn(|| workloads.remake(options, PAN_SCREENS, &["map"]));
        // This goes first: memory that other runs had freed could hide a leak.
        let mut findings = long_run(&workloads.load("dashboard")?, options.edit_frames as usize)?;
        for (name, most) in MOST_BEYOND_TARGET {
            let peak = peak_beyond_target(name, &workloads.load(name)?, options)?;
            findings.push(Finding::bytes(format!("{name}: GPU peak beyond the target"), peak).at_most(most));
        }
        let tall = tall.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        findings.extend(long_pan(&tall.load("map")?, options)?);
        Ok(findings)
    })
}

fn play<'w>(touchup: &mut Touchup, stage: &mut Stage<'w>, frame: &'w Frame) -> Result<()> {
    stage.apply(frame);
    touchup.record(stage, frame)?;
    touchup.cull(stage);
    touchup.draw(stage, frame)
}

/// Over two laps of each of the workload's cases.
fn peak_beyond_target(name: &str, workload: &Workload, options: &Options) -> Result<u64> {
    eprintln!("playing each case of the {name}");
    let engine = Engine::new(Setup::gpu())?;
    for case in CASES.iter().filter(|case| case.workload == name) {
        let (mut stage, cycle) = (Stage::new(workload), workload.cycle(case.cycle)?);
        let mut touchup = Touchup::new(&engine, &stage, case.api)?;
        let mut frames = cycle.iter().chain(cycle).take(options.schedule().timed.max_frames);
        frames.try_for_each(|frame| play(&mut touchup, &mut stage, frame))?;
    }
    let target_bytes = 4 * u64::from(workload.width) * u64::from(workload.height);
    engine.metrics()?.physical_peak_bytes.checked_sub(target_bytes).context("the ledger lacks the target")
}

/// Every 128th frame replaces 16 cards, every 4th of the rest one card, and the others the caret.
fn long_run(dashboard: &Workload, frames: usize) -> Result<Vec<Finding>> {
    eprintln!("playing {frames} frames of edits");
    let engine = Engine::new(Setup::gpu())?;
    let mut stage = Stage::new(dashboard);
    let mut touchup = Touchup::new(&engine, &stage, Api::Canvas)?;
    let mut cycles = [dashboard.cycle("scatter")?, dashboard.cycle("card")?, dashboard.cycle("caret")?]
        .map(|cycle| cycle.iter().cycle());
    let mut sizes_after = |frames: usize| -> Result<[u64; 2]> {
        for index in 0..frames {
            let kind = usize::from(index % 128 != 0) + usize::from(index % 4 != 0);
            play(&mut touchup, &mut stage, cycles[kind].next().context("a cycle is empty")?)?;
        }
        Ok([engine.metrics()?.physical_total_bytes, resident_bytes()?])
    };
    let (start, end) = (sizes_after(frames.div_ceil(10))?, sizes_after(frames)?);
    let figures = [("GPU", MOST_GPU_GROWTH), ("process resident", MOST_RESIDENT_GROWTH)];
    let findings = figures.into_iter().enumerate().flat_map(|(index, (name, growth))| {
        [
            Finding::bytes(format!("edits: {name} at the start"), start[index]),
            Finding::bytes(format!("edits: {name} after {frames} frames"), end[index])
                .at_most(start[index] + growth),
        ]
    });
    Ok(findings.collect())
}

fn resident_bytes() -> Result<u64> {
    let status = std::fs::read_to_string("/proc/self/status").context("cannot read the resident size")?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    Ok(1024 * kibibytes.context("/proc/self/status has no VmRSS")?.trim().parse::<u64>()?)
}

/// Down through every screen and back. No chunk changes, so only eviction can shrink the derived cache.
fn long_pan(map: &Workload, options: &Options) -> Result<Vec<Finding>> {
    eprintln!("panning through {PAN_SCREENS} screens of the map");
    let screens = PAN_SCREENS as usize - 1;
    let steps = screens * PAN_STEPS_PER_SCREEN.min(options.schedule().timed.max_frames);
    let view_at = |step: usize| {
        let y = step * screens * usize::from(map.height) / steps;
        Frame { view: Some([1.0, 0.0, -(y as f64)]), ..Frame::default() }
    };
    let views: Vec<_> = (0..=steps).map(view_at).collect();
    let legs: [(_, Vec<_>); 2] =
        [("down", views[1..].iter().collect()), ("back", views[..steps].iter().rev().collect())];

    let (engine, unlimited) =
        (Engine::new(Setup::gpu().with_budget(PAN_BUDGET))?, Engine::new(Setup::gpu())?);
    let mut stage = Stage::new(map);
    let mut touchup = Touchup::new(&engine, &stage, Api::Canvas)?;
    let mut findings = Vec::new();
    for (leg, frames) in legs {
        let (mut cached, mut evicted) = (engine.metrics()?.derived_cache_gpu_bytes, 0);
        for frame in frames {
            play(&mut touchup, &mut stage, frame)?;
            let now = engine.metrics()?.derived_cache_gpu_bytes;
            evicted += std::mem::replace(&mut cached, now).saturating_sub(now);
        }
        findings.push(Finding::bytes(format!("pan {leg}: falls of the derived cache"), evicted).above_zero());
        if !options.unchecked {
            let fresh = Touchup::new(&unlimited, &stage, Api::Canvas)?.picture()?;
            let wrong = touchup.picture()?.differs_from(&fresh).map_or(0, |mismatch| mismatch.pixels as u64);
            let name = format!("pan {leg}: last picture against a fresh one");
            findings.push(Finding { unit: Unit::Pixels, ..Finding::bytes(name, wrong) }.at_most(0));
        }
    }
    let metrics = engine.metrics()?;
    findings.push(Finding::bytes("pan: derived cache's peak", metrics.derived_cache_peak_gpu_bytes));
    findings.push(Finding::bytes("pan: GPU peak", metrics.physical_peak_bytes).at_most(PAN_BUDGET));
    Ok(findings)
}

pub fn print(findings: &[Finding]) {
    let mut lines = vec![cells("memory", ["measured", "target", ""])];
    for finding in findings {
        let amount = |value: u64| match finding.unit {
            Unit::Bytes => format!("{:.2} MB", value as f64 / MB as f64),
            Unit::Pixels => format!("{value} px"),
        };
        let mut line = cells(&finding.name, [amount(finding.value)]);
        let most = finding.at_most.map(|most| format!("at most {}", amount(most)));
        if let Some(target) = most.or(finding.at_least.map(|_| "above 0".into())) {
            line.extend([target, if finding.is_missed() { "MISSED" } else { "met" }.into()]);
        }
        lines.push(line);
    }
    println!("{}", table(&lines, 1));
}
