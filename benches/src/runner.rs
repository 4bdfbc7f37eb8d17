//! Runs each renderer on each case of a workload, and checks its last picture.

use anyhow::{Context, Result, bail};

use crate::cases::{Api, Case};
use crate::gpu::Gpu;
use crate::options::Options;
use crate::picture::Picture;
use crate::renderers::femtovg::Femtovg;
use crate::renderers::one_vello_scene::OneVelloScene;
use crate::renderers::skia::{self, Skia};
use crate::renderers::touchup::{Engine, Setup, Touchup};
use crate::renderers::vello::Vello;
use crate::renderers::vello_cpu::VelloCpu;
use crate::renderers::vello_gpu::VelloGpu;
use crate::renderers::{Renderer, Subject};
use crate::report::{Outcome, Report, Row};
use crate::stage::Stage;
use crate::timing::{Player, Samples, Summary};
use crate::workload::Workload;

pub struct Runner<'a> {
    options: &'a Options,
    gpu: Option<Gpu>,
    /// Draws what peers are compared with. It is on the CPU, so that any machine has it.
    referee: Engine,
    pub report: Report,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options, gpu: Option<Gpu>, report: Report) -> Result<Self> {
        Ok(Self { options, gpu, referee: Engine::new(Setup::cpu(0))?, report })
    }

    pub fn run(&mut self, workload: &Workload, cases: &[Case]) {
        let (mut of_vello, mut rows): (Vec<_>, Vec<_>) =
            cases.iter().copied().map(Row::new).partition(|row| row.case.api == Api::Vello);
        for renderer in self.options.renderers() {
            let is_beyond_peers = workload.has_peers == Some(false);
            if self.report.not_run.contains_key(&renderer) || (is_beyond_peers && renderer.is_peer()) {
                continue;
            }
            eprintln!("timing {renderer} on the {}", cases[0].workload);
            match renderer {
                Renderer::Touchup => self.run_touchup(renderer, Setup::gpu(), workload, &mut rows),
                Renderer::TouchupCpu => {
                    self.run_touchup(renderer, Setup::cpu(self.options.threads), workload, &mut rows);
                }
                peer => self.run_peer(peer, workload, &mut rows),
            }
            for row in of_vello.iter_mut().filter(|row| renderer.draws(row.case)) {
                row.outcomes.insert(renderer, outcome(self.time_vello_scene(renderer, workload, row.case)));
            }
        }
        self.report.rows.extend(rows.into_iter().chain(of_vello));
    }

    fn time_vello_scene(&self, renderer: Renderer, workload: &Workload, case: Case) -> Result<Summary> {
        let subject_of =
            |stage: &Stage| OneVelloScene::new(renderer, self.gpu.as_ref(), self.options.threads, stage);
        let cycle = workload.cycle(case.cycle)?;
        let mut player = Player::new(Stage::new(workload), cycle);
        let mut subject = subject_of(&player.stage)?;
        let samples = player.time(&mut subject, &self.options.schedule())?;
        let picture = subject.picture()?;
        self.save(&picture, case, &renderer.to_string())?;
        if !self.options.unchecked {
            self.compare_with_referee(renderer, workload, case, &samples, &picture)?;
            if !renderer.is_peer() {
                let fresh = subject_of(&Stage::after(workload, cycle, samples.played))?.picture()?;
                if let Some(mismatch) = picture.differs_from(&fresh) {
                    self.save(&fresh, case, &format!("{renderer}-expected"))?;
                    bail!("it differs from a fresh full render in {mismatch}");
                }
            }
        }
        Ok(samples.summary())
    }

    fn run_touchup(&mut self, renderer: Renderer, setup: Setup, workload: &Workload, rows: &mut [Row]) {
        for row in rows {
            let result = self.time_touchup(renderer, setup, workload, row);
            row.outcomes.insert(renderer, outcome(result));
        }
    }

    fn time_touchup(
        &mut self,
        renderer: Renderer,
        setup: Setup,
        workload: &Workload,
        row: &mut Row,
    ) -> Result<Summary> {
        let (case, schedule) = (row.case, self.options.schedule());
        // A new renderer for each case keeps caches and memory figures apart.
        let engine = Engine::new(setup)?;
        self.report.devices.insert(renderer, engine.device_name()?);
        let mut player = Player::new(Stage::new(workload), workload.cycle(case.cycle)?);
        let mut touchup = Touchup::new(&engine, &player.stage, case.api)?;
        let mut samples = player.time(&mut touchup, &schedule)?;
        if case.counts_recording {
            samples.count_recording();
        }
        let picture = touchup.picture()?;
        if self.options.profile {
            row.profiles.insert(renderer, touchup.profile(&mut player, &schedule)?);
        }
        self.save(&picture, case, &renderer.to_string())?;
        if !self.options.unchecked {
            let fresh = fresh_render(&Engine::new(setup)?, workload, case, &samples)?;
            if let Some(mismatch) = picture.differs_from(&fresh) {
                self.save(&fresh, case, &format!("{renderer}-expected"))?;
                bail!("it differs from a fresh full render in {mismatch}");
            }
            // Touchup's GPU back end could be wrong the same way twice.
            if renderer.on_gpu() {
                self.compare_with_referee(renderer, workload, case, &samples, &picture)?;
            }
        }
        Ok(samples.summary())
    }

    /// A peer plays each cycle once, and cases that share a cycle share its time.
    fn run_peer(&mut self, peer: Renderer, workload: &Workload, rows: &mut [Row]) {
        let mut cases: Vec<Case> = Vec::new();
        for row in rows.iter().filter(|row| peer.draws(row.case)) {
            if cases.iter().all(|case| case.cycle != row.case.cycle) {
                cases.push(Case { api: Api::Canvas, ..row.case });
            }
        }
        let runs = match peer {
            _ if cases.is_empty() => Vec::new(),
            Renderer::SkiaGl => self.time_skia(peer, skia::GL, workload, &cases),
            Renderer::SkiaGlMsaa8 => self.time_skia(peer, skia::GL_MSAA8, workload, &cases),
            Renderer::SkiaCpu => self.time_skia(peer, skia::RASTER, workload, &cases),
            _ => cases.iter().map(|&case| self.time_here(peer, workload, case)).collect(),
        };
        for (case, run) in cases.into_iter().zip(runs) {
            let outcome = outcome(run.and_then(|(samples, picture)| {
                self.save(&picture, case, &peer.to_string())?;
                if !self.options.unchecked {
                    self.compare_with_referee(peer, workload, case, &samples, &picture)?;
                }
                Ok(samples.summary())
            }));
            for row in rows.iter_mut().filter(|row| row.case.cycle == case.cycle) {
                row.outcomes.insert(peer, outcome.clone());
            }
        }
    }

    fn time_here(&self, peer: Renderer, workload: &Workload, case: Case) -> Result<(Samples, Picture)> {
        let stage = Stage::new(workload);
        let gpu = || self.gpu.as_ref().context("there is no GPU");
        let mut subject: Box<dyn Subject> = match peer {
            Renderer::VelloCpu => Box::new(VelloCpu::new(&stage, self.options.threads)?),
            Renderer::VelloGpu => Box::new(VelloGpu::new(gpu()?, &stage)?),
            Renderer::Femtovg => Box::new(Femtovg::new(gpu()?, &stage)?),
            _ => Box::new(Vello::new(gpu()?, &stage, peer == Renderer::VelloCulled)?),
        };
        let mut samples =
            Player::new(stage, workload.cycle(case.cycle)?).time(&mut *subject, &self.options.schedule())?;
        // The others' drawing calls are on the clock already.
        if case.counts_recording && matches!(peer, Renderer::Vello | Renderer::VelloCulled) {
            samples.count_recording();
        }
        Ok((samples, subject.picture()?))
    }

    /// Returns no runs, and notes the reason, where the script cannot run.
    fn time_skia(
        &mut self,
        peer: Renderer,
        backend: &[&str],
        workload: &Workload,
        cases: &[Case],
    ) -> Vec<Result<(Samples, Picture)>> {
        let skia = Skia { python: &self.options.python, font: &self.options.font, backend };
        let cycles: Vec<_> = cases.iter().map(|case| case.cycle).collect();
        let runs = skia.time(workload, &cycles, &self.options.schedule()).unwrap_or_else(|error| {
            self.report.not_run.insert(peer, format!("{error:#}"));
            Vec::new()
        });
        self.report.devices.extend(runs.first().map(|(run, _)| (peer, run.device.clone())));
        runs.into_iter().map(|(run, picture)| Ok((run.samples, picture))).collect()
    }

    fn compare_with_referee(
        &self,
        renderer: Renderer,
        workload: &Workload,
        case: Case,
        samples: &Samples,
        picture: &Picture,
    ) -> Result<()> {
        let fresh = fresh_render(&self.referee, workload, case, samples)?;
        if let Some(mismatch) = picture.strays_from(&fresh) {
            self.save(&fresh, case, &format!("{renderer}-expected"))?;
            bail!("it is not close to a full render by touchup-cpu in {mismatch}");
        }
        Ok(())
    }

    fn save(&self, picture: &Picture, case: Case, suffix: &str) -> Result<()> {
        let Some(directory) = &self.options.png else { return Ok(()) };
        picture.save_png(&directory.join(format!("{}-{}-{suffix}.png", case.workload, case.name)))
    }
}

/// What a case shows after the frames that were played, drawn from nothing.
fn fresh_render(engine: &Engine, workload: &Workload, case: Case, samples: &Samples) -> Result<Picture> {
    let stage = Stage::after(workload, workload.cycle(case.cycle)?, samples.played);
    Touchup::new(engine, &stage, case.api)?.picture()
}

fn outcome(result: Result<Summary>) -> Outcome {
    result.map_err(|error| format!("{error:#}"))
}
