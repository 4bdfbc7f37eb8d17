//! The results, as tables and as JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::ablation::Worth;
use crate::cases::Case;
use crate::composition::Composed;
use crate::finding::Finding;
use crate::options::Options;
use crate::renderers::Renderer;
use crate::startup::Start;
use crate::table::{cells, table};
use crate::timing::Summary;

/// A time, or why there is none.
pub type Outcome = Result<Summary, String>;
/// Named figures of Touchup's profiled frames.
pub type Profile = Vec<(String, f64)>;

pub struct Row {
    pub case: Case,
    pub outcomes: BTreeMap<Renderer, Outcome>,
    pub profiles: BTreeMap<Renderer, Profile>,
}

#[derive(Default)]
pub struct Report {
    pub device: String,
    pub floor_us: Option<f64>,
    pub rows: Vec<Row>,
    /// What the renderers that name a device of their own ran on.
    pub devices: BTreeMap<Renderer, String>,
    pub not_run: BTreeMap<Renderer, String>,
    pub ablation: Vec<Worth>,
    pub memory: Vec<Finding>,
    pub startup: Vec<Start>,
    pub composition: Vec<Composed>,
}

impl Row {
    pub fn new(case: Case) -> Self {
        Self { case, outcomes: BTreeMap::new(), profiles: BTreeMap::new() }
    }

    fn median_us(&self, renderer: Renderer) -> Option<f64> {
        Some(self.outcomes.get(&renderer)?.as_ref().ok()?.median_us)
    }

    /// How many times as long as Touchup a peer takes.
    fn ratio(&self, peer: Renderer) -> Option<f64> {
        Some(self.median_us(peer)? / self.median_us(peer.baseline())?)
    }

    fn best_ratio(&self, on_gpu: bool) -> Option<f64> {
        let peers = self.outcomes.keys().filter(|renderer| renderer.is_peer() && renderer.on_gpu() == on_gpu);
        peers.filter_map(|&peer| self.ratio(peer)).min_by(f64::total_cmp)
    }
}

impl Report {
    pub fn touchup_failed(&self) -> bool {
        let mut outcomes = self.rows.iter().flat_map(|row| &row.outcomes);
        outcomes.any(|(renderer, outcome)| !renderer.is_peer() && outcome.is_err())
            || self.ablation.iter().any(|worth| worth.failure.is_some())
    }

    pub fn print(&self, options: &Options) {
        print!("{}{}{}", self.times(), self.ratios(), self.profiles());
        let pace = if options.paced { "16 ms apart" } else { "back to back" };
        println!("\n{}; seed {}, scale {}, frames {pace}", self.device, options.seed, options.scale);
        if let Some(floor_us) = self.floor_us {
            println!("floor: {floor_us:.1} us");
        }
        println!("CPU renderers: {} thread(s); skia-cpu can only use one", options.threads);
        for (renderer, device) in &self.devices {
            println!("{renderer}: {device}");
        }
        let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (renderer, reason) in &self.not_run {
            by_reason.entry(reason).or_default().push(renderer.to_string());
        }
        for (reason, renderers) in by_reason {
            println!("not run: {} ({reason})", renderers.join(", "));
        }
        if options.unchecked {
            println!("The pictures were NOT checked.");
        }
    }

    fn times(&self) -> String {
        let mut lines = vec![cells("case", ["renderer", "median us", "p99 us", "record us", "frames"])];
        let mut failures = String::new();
        for row in &self.rows {
            for (index, (renderer, outcome)) in row.outcomes.iter().enumerate() {
                let mut line =
                    cells(if index == 0 { row.case.to_string() } else { String::new() }, [renderer]);
                match outcome {
                    Ok(time) => {
                        line.extend(
                            [time.median_us, time.p99_us, time.record_us].map(|us| format!("{us:.1}")),
                        );
                        line.push(time.frames.to_string());
                    }
                    Err(reason) => {
                        line.push("no time".into());
                        _ = writeln!(failures, "{} on {renderer} has no time: {reason}", row.case);
                    }
                }
                lines.push(line);
            }
        }
        table(&lines, 2) + &failures
    }

    fn ratios(&self) -> String {
        type Column<'a> = (String, Box<dyn Fn(&Row) -> Option<f64> + 'a>);
        let over_floor = |row: &Row| Some(row.median_us(Renderer::Touchup)? / self.floor_us?);
        let mut columns: Vec<Column> = vec![
            ("touchup/floor".into(), Box::new(over_floor)),
            ("best GPU".into(), Box::new(|row| row.best_ratio(true))),
            ("best CPU".into(), Box::new(|row| row.best_ratio(false))),
        ];
        for &peer in
            <Renderer as clap::ValueEnum>::value_variants().iter().filter(|renderer| renderer.is_peer())
        {
            columns.push((peer.to_string(), Box::new(move |row| row.ratio(peer))));
        }
        columns.retain(|(_, ratio)| self.rows.iter().any(|row| ratio(row).is_some()));
        if columns.is_empty() {
            return String::new();
        }
        let mut lines = vec![cells("case", columns.iter().map(|(name, _)| name))];
        for row in &self.rows {
            let ratios =
                columns.iter().map(|(_, ratio)| ratio(row).map_or("-".into(), |r| format!("{r:.2}")));
            lines.push(cells(row.case, ratios));
        }
        let title = "A peer's median over that of Touchup on the same processor (above 1, Touchup is faster)";
        format!("\n{title}\n{}", table(&lines, 1))
    }

    fn profiles(&self) -> String {
        let mut text = String::new();
        for renderer in [Renderer::Touchup, Renderer::TouchupCpu] {
            let profiles: Vec<_> =
                self.rows.iter().filter_map(|row| Some((row.case, row.profiles.get(&renderer)?))).collect();
            let Some((_, first)) = profiles.first() else { continue };
            let mut lines =
                vec![cells(format!("{renderer}, profiled"), profiles.iter().map(|(case, _)| case))];
            for (index, (name, _)) in first.iter().enumerate() {
                let values = || profiles.iter().map(|(_, profile)| profile[index].1);
                let decimals = usize::from(values().any(|value| value.fract() != 0.0));
                if values().any(|value| value != 0.0) {
                    lines.push(cells(name, values().map(|value| format!("{value:.decimals$}"))));
                }
            }
            _ = write!(text, "\n{}", table(&lines, 1));
        }
        text
    }

    pub fn write_json(&self, options: &Options) -> Result<()> {
        let by_case = |value: &dyn Fn(&Row) -> Value| -> Value {
            let entries = self.rows.iter().map(|row| (row.case.to_string(), value(row)));
            entries.filter(|(_, value)| *value != json!({})).collect()
        };
        let results = json!({
            "device": self.device,
            "floor_us": self.floor_us,
            "cases": by_case(&|row| by_renderer(&row.outcomes, |outcome| Some(json!(outcome.as_ref().ok()?)))),
            "failed": by_case(&|row| by_renderer(&row.outcomes, |outcome| Some(json!(outcome.as_ref().err()?)))),
            "profile": by_case(&|row| by_renderer(&row.profiles, |profile| Some(profile.iter().cloned().collect()))),
            "ablation": self.ablation,
            "memory": self.memory,
            "startup": self.startup,
            "composition": self.composition,
            "not_run": by_renderer(&self.not_run, |reason| Some(json!(reason))),
            "devices": by_renderer(&self.devices, |device| Some(json!(device))),
            "seed": options.seed,
            "scale": options.scale,
            "threads": options.threads,
            "paced": options.paced,
            "checked": !options.unchecked,
        });
        let path = &options.json;
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(path, format!("{results:#}\n")))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

fn by_renderer<T>(map: &BTreeMap<Renderer, T>, value: impl Fn(&T) -> Option<Value>) -> Value {
    map.iter().filter_map(|(renderer, item)| Some((renderer.to_string(), value(item)?))).collect()
}
