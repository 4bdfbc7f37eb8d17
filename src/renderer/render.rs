//! Renders into a target: finds its damage, has the engine paint that, and fills in the report.

use std::sync::Arc;

use kurbo::Affine;

use super::{Frame, RenderOptions, Renderer, Target};
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::pixels::AlphaMode;
use crate::base::pixels::{Pixels, Rows};
use crate::frame::engine::{Destination, Job, Source, Submitted};
use crate::geometry::{FillRule, Path, Rect};
use crate::gpu::Sample;
use crate::profile::metrics::OffscreenRenderTiming;
use crate::profile::profiles::ProfiledFrame;
use crate::profile::report::{Phase, Report};
use crate::scene::{Recording, Scene};
use crate::target::State;
use crate::target::outlet::{Lent, Painted};
use crate::target::repaint::Widening;

const HIGHLIGHT: Color = Color::rgba8(255, 0, 255, 80);

impl State {
    fn check_source(&self, source: &Source) -> Result<()> {
        let Source::Canvas(viewed) = source else { return Ok(()) };
        let (Rect { x1: width, y1: height, .. }, Rect { x1, y1, .. }) = (self.size(), viewed.view().size);
        let upright = if self.options.transform.swaps_axes() { " when upright" } else { "" };
        ensure!(
            (width, height) == (x1, y1),
            InvalidArgument,
            "target is {width} x {height}{upright}, but the canvas is {x1} x {y1} in this view"
        );
        Ok(())
    }

    fn check_pixels<'a>(&self, pixels: Option<Pixels<'a>>, age: Option<u32>) -> Result<Option<Rows<'a>>> {
        let is_host = self.surface.is_none();
        ensure!(is_host || pixels.is_none(), InvalidArgument, "pixels is only for host-memory targets");
        ensure!(!is_host || pixels.is_some(), InvalidArgument, "pixels is needed for a host-memory target");
        ensure!(is_host || age.is_none(), InvalidArgument, "age is only for host-memory targets");
        pixels.map(|pixels| self.rows(pixels, self.options.format)).transpose()
    }
}

impl Target {
    /// What the next render of a canvas would write.
    pub(super) fn pending_damage(&self, renderer: &Renderer, mut source: Source) -> Result<Vec<Rect>> {
        let mut state = self.state_for(renderer)?;
        state.check_source(&source)?;
        state.select_missing(renderer, &mut source);
        state.select_tinted_too();
        Ok(state.in_buffer(&state.region).collect())
    }

    pub(super) fn render(
        &self,
        renderer: &Renderer,
        mut source: Source,
        background: Color,
        options: RenderOptions,
        frame: &mut Frame,
    ) -> Result<()> {
        let mut report = Report::new(options.profile);
        let mut guard = self.state_for(renderer)?;
        let state = &mut *guard;
        state.check_source(&source)?;
        let device = renderer.device();
        let check_alive = || device.as_ref().map_or(Ok(()), |device| device.check_alive());
        check_alive()?;
        state.attach(renderer)?;
        ensure!(
            !state.awaits_export,
            InvalidArgument,
            "target's memory went with its device; export it again"
        );
        let (rows, size) = (state.check_pixels(options.pixels, options.age)?, state.size());
        state.check_access(options.vulkan.as_ref())?;
        let now_shown = state.select_missing(renderer, &mut source);
        let RenderOptions { full, age, max_rects, .. } = options;
        let tinted = match options.highlight {
            true if full => vec![size],
            true => state.region.rects().to_vec(),
            false => Vec::new(),
        };
        let highlight = options.highlight.then(|| highlight(&tinted)).transpose()?;
        state.select_tinted_too();
        let (is_submit, background) = (now_shown.is_none(), background.premultiplied());
        if !is_submit {
            state.select_backdrops_too();
        }
        state.widen(&source, &tinted, Widening { full, age, max_rects });
        // An older buffer shows a moment that the target does not know.
        let scrolls =
            !full && !options.highlight && age.is_none_or(|age| age == 1) && state.plan_scroll(&source);
        report.lap(Phase::DamageSetup);

        let mut lent = options.vulkan.and_then(|access| state.borrow_image(access, background));
        let is_straight = state.options.alpha == AlphaMode::Straight;
        let (damage, is_host) = (std::mem::take(&mut state.region), rows.is_some());
        let destination = rows.map(Destination::Host).or(state.surface.as_mut().map(Destination::Offscreen));
        let mut painted = destination.filter(|_| !damage.is_empty()).map(|destination| {
            let (source, underlay) = (&mut source, lent.as_mut().and_then(Lent::underlay));
            let job = Job {
                source,
                highlight,
                underlay,
                size,
                background,
                is_straight,
                damage: &damage,
                was_split: false,
                depth: 0,
            };
            let mut engine = renderer.0.engine.lock();
            match scrolls {
                true => engine.render_scrolled(job, destination, &mut state.scroll_plan, &mut report),
                false => engine.render(job, destination, &mut report),
            }
        });
        match &painted {
            Some(Ok(submitted)) => state.written.record(submitted.id, damage.rects()),
            // Parts of a split frame may have been written.
            Some(Err(_)) => state.written.forget_through(renderer.0.timeline.newest()),
            None => {}
        }
        match (&painted, now_shown) {
            (None | Some(Ok(_)), Some(_)) => {
                state.shown = now_shown;
                state.invalid.clear();
            }
            _ if scrolls => state.shown = None,
            _ => state.invalidate(damage.rects().iter().copied()),
        }
        if !tinted.is_empty() {
            // A frame that fails may leave its tint, or the last one's, anywhere in its damage.
            damage.rects().clone_into(&mut state.tinted);
        }
        state.region = damage;
        let presented = state.deliver(
            renderer,
            lent,
            Painted { outcome: &mut painted, is_submit, max_rects },
            &mut report,
        );
        // Whatever fails on a lost device fails because of that.
        let submitted = painted.transpose().or_else(|cause| check_alive().and(Err(cause)))?;
        state.report_damage(frame);
        (frame.is_full, frame.presented) = (state.region.area() == size.area(), presented);
        state.report_delivery(frame);
        if let Source::Canvas(viewed) = &mut source {
            viewed.discard_replaced();
            report.lap(if submitted.is_some() { Phase::Submit } else { Phase::DamageSetup });
        }
        state.tinted.clone_from(&tinted);
        let id = submitted.as_ref().map_or_else(|| renderer.0.timeline.newest(), |submitted| submitted.id);
        drop(guard);

        let was_split = submitted.as_ref().is_some_and(|submitted| submitted.was_split);
        frame.waited = options.wait || is_host || was_split || device.is_none();
        if let Some(device) = device.filter(|_| frame.waited) {
            let samples = submitted.as_ref().map_or(&[][..], |submitted| &submitted.samples);
            let waited = device.wait_in_call(id).and_then(|()| match samples {
                [] => Ok(()),
                _ => device.wait_until(|| samples.iter().all(Sample::is_ready), None, device.timeout()),
            });
            waited.inspect_err(|_| self.invalidate(Some(&frame.damage)))?;
            if submitted.is_some() {
                report.lap(Phase::SettleWait);
            }
        }
        // A host presents no frame that failed, so the next must report its changes too.
        if let Source::Canvas(viewed) = &mut source {
            viewed.end_frame(&tinted);
        }
        frame.submission_id = id;
        frame.metrics = renderer.last_seen_metrics();
        frame.timing = match submitted.filter(|_| report.is_profiled()) {
            Some(submitted) => renderer.keep_profile(submitted, &report, frame),
            None => report.is_profiled().then(|| report.timing()),
        };
        Ok(())
    }
}

impl Renderer {
    /// Logs a profiled frame, and returns its timing if it was waited for.
    fn keep_profile(
        &self,
        Submitted { id, samples, .. }: Submitted,
        report: &Report,
        frame: &Frame,
    ) -> Option<OffscreenRenderTiming> {
        let clock = |instant| self.0.timeline.ns_at(instant);
        let phases =
            report.laps.iter().map(|(phase, span)| (*phase, clock(span.start)..clock(span.end))).collect();
        let (timing, metrics, submissions) = (report.timing(), frame.metrics, Vec::new());
        let mut profiles = self.0.profiles.lock();
        profiles.push(ProfiledFrame { id, timing, metrics, phases, samples, submissions });
        profiles.collect();
        profiles.find(id).map(|kept| kept.timing).filter(|_| frame.waited)
    }
}

fn highlight(rects: &[Rect]) -> Result<Arc<Recording>> {
    let mut scene = Scene::new();
    for &rect in rects {
        scene.fill(&Path::rect(rect.into())?, HIGHLIGHT, FillRule::NonZero, Affine::IDENTITY)?;
    }
    Ok(scene.snapshot())
}
