//! `--ablate`: what each route is worth, forced on against forced off.

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use touchup::ffi::{TouchupProfile, TouchupRouteMode};
use touchup::{OffscreenRenderTiming, Route};

use crate::cases::{Api, Case};
use crate::options::Options;
use crate::renderers::Subject;
use crate::renderers::touchup::{Engine, Touchup};
use crate::stage::Stage;
use crate::statistics::median;
use crate::table::{cells, table};
use crate::timing::{Limit, Player, Schedule};
use crate::workload::{Workload, Workloads};

/// A burst is a frame that is thrown away, then these. Their sum is odd, so that both modes meet every
/// frame of a cycle.
const TIMED_FRAMES: usize = 5;
const PROFILED_FRAMES: usize = 3;

const CARET: Case = Case::canvas("dashboard", "caret");
const CARD: Case = Case::canvas("dashboard", "card");
const SCATTER: Case = Case::canvas("dashboard", "scatter");
const ALL: Case = Case::canvas("dashboard", "all");
const SUBMIT: Case = Case { name: "submit", api: Api::Submit, ..CARD };
const SUBMIT_SCATTER: Case = Case { name: "submit-scatter", api: Api::Submit, ..SCATTER };
const TOOLTIP: Case = Case::canvas("map", "tooltip");
const ZOOM: Case = Case::canvas("map", "zoom");
const BUTTON: Case = Case::canvas("desktop", "button");
const DRAG: Case = Case::canvas("desktop", "drag");
const SELECTION: Case = Case::canvas("desktop", "selection");
const GRID: Case = Case::canvas("desktop", "grid");

/// A frame's submissions that took a route.
type Counter = fn(&OffscreenRenderTiming) -> u32;

/// Each route's small and large case. A route that only sparse frames count needs sparse cases.
const TRIALS: [(Route, [Case; 2], Counter); Route::ALL.len()] = [
    (Route::ActiveBins, [CARET, SCATTER], |t| t.sparse_coarse_active_bins_submissions),
    (Route::Adaptive, [CARET, ALL], |t| t.sparse_coarse_adaptive_submissions),
    (Route::TileBounds, [SUBMIT, SUBMIT_SCATTER], |t| t.sparse_path_tile_bounds_submissions),
    (Route::OpaquePrune, [BUTTON, DRAG], |t| t.sparse_coarse_opaque_prune_submissions),
    (Route::SolidFuse, [CARD, ALL], |t| t.sparse_solid_fuse_submissions),
    (Route::RowMask, [TOOLTIP, ALL], |t| t.sparse_segment_row_mask_submissions),
    (Route::CanonicalOrder, [CARD, ZOOM], |t| {
        t.canonical_segment_order_sparse_selected_attempts + t.canonical_segment_order_full_selected_attempts
    }),
    (Route::Ppt8, [CARD, ZOOM], |t| {
        t.area_ppt8_sparse_selected_attempts + t.area_ppt8_full_selected_attempts
    }),
    (Route::ClipSingleGroup, [BUTTON, DRAG], |t| {
        t.clip_single_group_sparse_selected_attempts + t.clip_single_group_full_selected_attempts
    }),
    (Route::QuadSkip, [SELECTION, GRID], |t| t.sparse_fine_quad_skip_submissions),
];

/// One route on one case.
#[derive(Serialize)]
pub struct Worth {
    route: &'static str,
    case: String,
    on: Option<Side>,
    off: Option<Side>,
    /// Why it has no times.
    pub failure: Option<String>,
}

/// The figures of one mode.
#[derive(Clone, Copy, Serialize)]
struct Side {
    median_us: f64,
    /// Absent where the device has no timestamps.
    gpu_us: Option<f64>,
    frames: usize,
    profiled_frames: usize,
    /// The profiled frames in which the route's counter was not 0.
    counted_frames: usize,
}

#[derive(Default)]
struct Tally {
    frame_us: Vec<f64>,
    timings: Vec<OffscreenRenderTiming>,
}

impl Tally {
    fn side(&self, counter: Counter) -> Side {
        let sampled = self.timings.iter().filter(|timing| {
            timing.gpu_timestamp_sampled_submissions > 0 && timing.gpu_timestamp_missing_submissions == 0
        });
        let gpu_us: Vec<_> = sampled.map(|timing| timing.gpu_timestamp_span_ns as f64 / 1e3).collect();
        Side {
            median_us: median(self.frame_us.iter().copied()),
            gpu_us: (!gpu_us.is_empty()).then(|| median(gpu_us)),
            frames: self.frame_us.len(),
            profiled_frames: self.timings.len(),
            counted_frames: self.timings.iter().filter(|timing| counter(timing) > 0).count(),
        }
    }
}

pub fn run(engine: &Engine, workloads: &Workloads, options: &Options) -> Result<Vec<Worth>> {
    let [dashboard, map, desktop] = ["dashboard", "map", "desktop"].map(|name| workloads.load(name));
    let (dashboard, map, desktop) = (dashboard?, map?, desktop?);
    let mut worths = Vec::new();
    for (route, cases, counter) in TRIALS.into_iter().filter(|trial| options.wants_route(trial.0)) {
        eprintln!("ablating {}", route.name());
        for case in cases {
            let workload = match case.workload {
                "dashboard" => &dashboard,
                "map" => &map,
                _ => &desktop,
            };
            let sides =
                Trial::new(engine, workload, case, route, options).and_then(|trial| trial.run(counter));
            engine.set_route(route, TouchupRouteMode::Auto)?;
            let failure = sides.as_ref().err().map(|error| format!("{error:#}"));
            let (on, off) = sides.ok().unzip();
            worths.push(Worth { route: route.name(), case: case.to_string(), on, off, failure });
        }
    }
    Ok(worths)
}

struct Trial<'a> {
    engine: &'a Engine,
    route: Route,
    options: &'a Options,
    player: Player<'a>,
    touchup: Touchup<'a>,
}

impl<'a> Trial<'a> {
    fn new(
        engine: &'a Engine,
        workload: &'a Workload,
        case: Case,
        route: Route,
        options: &'a Options,
    ) -> Result<Self> {
        let player = Player::new(Stage::new(workload), workload.cycle(case.cycle)?);
        let touchup = Touchup::new(engine, &player.stage, case.api)?;
        Ok(Self { engine, route, options, player, touchup })
    }

    /// Returns the figures with the route on, and off.
    fn run(mut self, counter: Counter) -> Result<(Side, Side)> {
        const MODES: [TouchupRouteMode; 2] = [TouchupRouteMode::On, TouchupRouteMode::Off];
        // These bursts also warm up, and build the pipelines.
        for mode in MODES {
            self.burst(mode, &mut Tally::default())?;
            if !self.options.unchecked {
                self.check_picture(mode)?;
            }
        }
        let mut tallies = <[Tally; 2]>::default();
        let rounds = Limit { min_frames: 1, ..self.options.schedule().timed };
        rounds
            .run(|| MODES.iter().zip(&mut tallies).try_for_each(|(&mode, tally)| self.burst(mode, tally)))?;
        let [on, off] = tallies.map(|tally| tally.side(counter));
        ensure!(off.counted_frames == 0, "it was counted in {} frames while forced off", off.counted_frames);
        Ok((on, off))
    }

    fn burst(&mut self, mode: TouchupRouteMode, tally: &mut Tally) -> Result<()> {
        self.engine.set_route(self.route, mode)?;
        let schedule = self.options.schedule();
        let frames = |count: usize| Limit::exactly(count.min(schedule.timed.max_frames));
        let timed = Schedule { warm_up: frames(1), timed: frames(TIMED_FRAMES), ..schedule };
        tally.frame_us.extend(self.player.time(&mut self.touchup, &timed)?.frame_us);
        let profiled = Schedule { warm_up: frames(0), timed: frames(PROFILED_FRAMES), ..schedule };
        // These routes count only where coarse runs by itself, which in a small frame it does only to be timed.
        let needs_coarse = matches!(self.route, Route::ActiveBins | Route::Adaptive);
        let profile = if needs_coarse { TouchupProfile::Stages } else { TouchupProfile::On };
        tally.timings.extend(profiled.run(|| self.touchup.play(&mut self.player, profile))?);
        Ok(())
    }

    fn check_picture(&mut self, mode: TouchupRouteMode) -> Result<()> {
        let picture = self.touchup.picture()?;
        self.engine.set_route(self.route, TouchupRouteMode::Off)?;
        self.touchup.repaint(&self.player.stage)?;
        if let Some(mismatch) = picture.differs_from(&self.touchup.picture()?) {
            bail!("with the route {mode:?}, it differs from a full render without the route in {mismatch}");
        }
        Ok(())
    }
}

pub fn print(worths: &[Worth]) {
    let titles =
        ["case", "on us", "off us", "off/on", "GPU on us", "GPU off us", "off/on", "frames", "counted"];
    let mut lines = vec![cells("route", titles)];
    let mut notes = String::new();
    for Worth { route, case, on, off, failure } in worths {
        let mut line = cells(route, [case]);
        match on.zip(*off) {
            Some((on, _)) if on.counted_frames == 0 => line.push("did not run".into()),
            Some((on, off)) => {
                line.extend(compared(Some((on.median_us, off.median_us))));
                line.extend(compared(on.gpu_us.zip(off.gpu_us)));
                line.extend([on.frames.to_string(), format!("{}/{}", on.counted_frames, on.profiled_frames)]);
            }
            None => line.push("failed".into()),
        }
        notes.extend(failure.iter().map(|reason| format!("{route} on {case} failed: {reason}\n")));
        lines.push(line);
    }
    println!("Each route forced on and off (above 1, it pays)\n{}{notes}", table(&lines, 2));
}

fn compared(times: Option<(f64, f64)>) -> [String; 3] {
    match times {
        Some((on, off)) => [format!("{on:.1}"), format!("{off:.1}"), format!("{:.2}", off / on)],
        None => ["-"; 3].map(String::from),
    }
}
