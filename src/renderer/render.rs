//! One render, as a list of steps: check, plan (which finds the damage), paint, deliver, wait and finish.
//!
//! Offscreen pixels and host memory are complete after `paint`. `deliver` is for a host's images and windows.

use std::sync::Arc;

use kurbo::Affine;

use super::{Dmabuf, Frame, RenderOptions, Renderer, Target};
use crate::base::cancellation::Cancellation;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::base::pixels::{AlphaMode, Rows};
use crate::base::wide::Wide;
use crate::damage::Region;
use crate::frame::job::{Destination, Job, Subject, Submitted};
use crate::geometry::{FillRule, Path, Rect};
use crate::gpu::{Device, Sample};
use crate::interop::Loan;
use crate::interop::dmabuf::{Mapped, Use};
use crate::profile::interludes;
use crate::profile::metrics::OffscreenRenderTiming;
use crate::profile::profiles::{ProfiledFrame, thread_number};
use crate::profile::report::{Phase, Report};
use crate::scene::{Recording, Scene};
use crate::target::TargetState;
use crate::target::outlet::{Lent, Painted};
use crate::target::repaint::Widening;

const HIGHLIGHT: Color = Color::rgba8(255, 0, 255, 80);

/// One call that renders. Each step is a method.
struct Render<'a> {
    renderer: &'a Renderer,
    /// `None` on the CPU back end.
    device: Option<Arc<Device>>,
    subject: Subject<'a>,
    background: Wide,
    options: RenderOptions<'a>,
    cancellation: Cancellation,
    report: Report,
}

/// What a frame will do. Its damage is the target's `region`.
struct Plan {
    /// The view, and the moment in its history, that the target shows once this is painted. A submit has none.
    now_shown: Option<(u64, u64)>,
    /// Where the option `highlight` tints, and the scene that does so.
    tinted: Vec<Rect>,
    highlight: Option<Arc<Recording>>,
    /// Whether pixels that stay in sight are copied instead of painted.
    scrolls: bool,
}

/// The outcome of painting, or `None` if the frame had nothing to paint.
type Outcome = Option<Result<Submitted>>;

impl Target {
    /// What the next render of a canvas would write.
    pub(super) fn pending_damage(&self, renderer: &Renderer, mut subject: Subject) -> Result<Vec<Rect>> {
        let mut state = self.state_for(renderer)?;
        state.check_subject(&subject)?;
        state.select_missing(&renderer.0.workers, &mut subject);
        state.select_tinted_too();
        state.select_backdrops_too();
        let unpresented = state.storage.outlet.iter().flat_map(|outlet| outlet.unpresented(state.size()));
        let mut pending = Region::default();
        pending.set(state.region.rects().iter().copied().chain(unpresented), state.size());
        Ok(state.in_buffer(&pending).collect())
    }

    pub(super) fn render<'a>(
        &self,
        renderer: &'a Renderer,
        subject: Subject<'a>,
        background: Color,
        mut options: RenderOptions<'a>,
        frame: &mut Frame,
    ) -> Result<()> {
        let dmabuf = options.dmabuf.take();
        let report = Report::new(options.profile);
        let cancellation = renderer.0.cancellation.starting_now(options.interruptible);
        #[cfg(unix)]
        let _interrupts = options.interruptible.then(crate::interop::interrupt::Watch::start);
        let mut target = self.state_for(renderer)?;
        let _shield = renderer.shield_host();
        let background = target.options.space().pixel(background);
        let mut render = Render {
            renderer,
            device: renderer.device(),
            subject,
            background,
            options,
            cancellation,
            report,
        };

        let rows = render.check(&mut target, dmabuf.as_ref())?;
        let is_host_memory = rows.is_some();
        let (loan, mut mapped) = render.take_buffer(&target, dmabuf.as_ref())?;
        let rows = match &mut mapped {
            Some(mapped) => Some(target.rows(mapped.pixels(), target.options.encoding())?),
            None => rows,
        };
        let plan = render.plan(&mut target)?;
        let (is_submit, max_rects) = (plan.now_shown.is_none(), render.options.max_rects);
        let mut lent = loan.and_then(|loan| target.borrow_image(loan, background, is_submit, max_rects));
        let outcome = render.paint(&mut target, &plan, rows, &mut lent);
        let submitted = render.deliver(&mut target, &plan, outcome, lent, frame)?;
        if let Some(mapped) = mapped.filter(|_| !is_submit) {
            target.repaint.note_shown(mapped.buffer.id);
        }
        frame.submission_id = submitted.as_ref().map_or_else(|| renderer.0.timeline.newest(), |it| it.id);
        // Other threads may use the target while this one waits.
        drop(target);

        let was_split = submitted.as_ref().is_some_and(|submitted| submitted.was_split);
        frame.waited = render.options.wait || is_host_memory || was_split || render.device.is_none();
        if frame.waited {
            render
                .wait(frame.submission_id, submitted.as_ref())
                .inspect_err(|_| self.invalidate(Some(&frame.damage)))?;
        }
        render.finish(&plan, submitted, frame);
        Ok(())
    }
}

impl<'a> Render<'a> {
    /// The host's image for the GPU to write, or the dma-buf that the CPU paints as host memory with an age.
    fn take_buffer<'b>(
        &mut self,
        target: &TargetState,
        dmabuf: Option<&'b Dmabuf>,
    ) -> Result<(Option<Loan>, Option<Mapped<'b>>)> {
        let Some(dmabuf) = dmabuf else {
            let texture = self.options.texture.cloned().map(Loan::Wgpu);
            return Ok((self.options.vulkan.take().map(Loan::Vulkan).or(texture), None));
        };
        if self.device.is_some() {
            return Ok((Some(Loan::Dmabuf(Box::new(dmabuf.lend(self.options.wait_fd)?))), None));
        }
        let mapped = dmabuf.map(Use::Write, self.options.wait_fd)?;
        self.report.lap(Phase::OtherWait);
        if matches!(self.subject, Subject::Canvas(_)) {
            self.options.age = Some(target.repaint.age_of(mapped.buffer.id));
        }
        Ok((None, Some(mapped)))
    }

    /// Refuses a render that cannot work, before anything is painted. Returns a host-memory target's rows.
    fn check(&mut self, target: &mut TargetState, dmabuf: Option<&Dmabuf>) -> Result<Option<Rows<'a>>> {
        target.check_subject(&self.subject)?;
        self.renderer.check_alive()?;
        target.attach(&self.renderer.0.engine)?;
        ensure!(
            !target.storage.awaits_export,
            InvalidArgument,
            "target's memory went with its device; export it again"
        );
        target.storage.turns().map_or(Ok(()), |turns| turns.check_own())?;
        let rows = target.check_pixels(self.options.pixels.take(), self.options.age)?;
        target.check_access(self.options.vulkan.as_ref())?;
        target.check_texture(self.options.texture)?;
        target.check_dmabuf(dmabuf.map(|dmabuf| dmabuf.buffer_for(self.renderer)).transpose()?)?;
        ensure!(
            dmabuf.is_some() || self.options.wait_fd.is_none(),
            InvalidArgument,
            "wait_fd is only for dma-buf targets"
        );
        Ok(rows)
    }

    /// Sets the target's `region` to the frame's damage, and chooses how to paint that.
    fn plan(&mut self, target: &mut TargetState) -> Result<Plan> {
        let RenderOptions { full, age, max_rects, highlight: is_highlighted, .. } = self.options;
        let now_shown = target.select_missing(&self.renderer.0.workers, &mut self.subject);
        let tinted = match is_highlighted {
            true if full => vec![target.size()],
            true => target.region.rects().to_vec(),
            false => Vec::new(),
        };
        let highlight = if is_highlighted { Some(highlight(&tinted)?) } else { None };
        target.select_tinted_too();
        if now_shown.is_some() {
            target.select_backdrops_too();
            target.trim_overlay(&mut self.subject);
        }
        target.widen(&self.subject, &tinted, Widening { full, age, max_rects });
        // A scroll starts from the target's last frame, which only a buffer of age 1 holds.
        let may_scroll = !full && !is_highlighted && age.is_none_or(|age| age == 1);
        let scrolls = may_scroll && target.plan_scroll(&self.subject);
        self.report.lap(Phase::DamageSetup);
        Ok(Plan { now_shown, tinted, highlight, scrolls })
    }

    /// Has the engine prepare and paint the damage, and notes what the target then shows.
    fn paint(
        &mut self,
        target: &mut TargetState,
        plan: &Plan,
        rows: Option<Rows>,
        lent: &mut Option<Lent>,
    ) -> Outcome {
        let size = target.size();
        let damage = std::mem::take(&mut target.region);
        let outcome = (!damage.is_empty()).then(|| {
            let mut engine = interludes::lock(&self.renderer.0.engine);
            let (destination, underlay) = match (rows, lent, &mut target.storage.surface) {
                (Some(rows), ..) => (Destination::Host(rows), None),
                (_, Some(Lent::InPlace(image)), _) => {
                    (Destination::Offscreen(image.surface(&engine, size)?), None)
                }
                (_, lent, surface) => (
                    Destination::Offscreen(surface.as_mut().expect("any other target has a picture")),
                    lent.as_mut().and_then(Lent::underlay),
                ),
            };
            let job = Job {
                subject: &mut self.subject,
                highlight: plan.highlight.clone(),
                underlay,
                size,
                background: self.background,
                is_straight: target.options.alpha == AlphaMode::Straight,
                is_deep: target.options.is_deep(),
                damage: &damage,
                was_split: false,
                depth: 0,
            };
            engine.backends.cancellation = self.cancellation.clone();
            engine.backends.look = target.options.look();
            match plan.scrolls {
                true => engine.render_scrolled(job, destination, &mut target.scroll_plan, &mut self.report),
                false => engine.render(job, destination, &mut self.report),
            }
        });
        self.note_painted(target, plan, &damage, &outcome);
        target.region = damage;
        outcome
    }

    /// Keeps the target's record of its pixels true, whether painting succeeded or not.
    fn note_painted(&self, target: &mut TargetState, plan: &Plan, damage: &Region, outcome: &Outcome) {
        match outcome {
            Some(Ok(submitted)) => target.written.record(submitted.id, damage.rects()),
            // Parts of a split frame may have been written.
            Some(Err(_)) => target.written.forget_through(self.renderer.0.timeline.newest()),
            None => {}
        }
        let has_failed = matches!(outcome, Some(Err(_)));
        if plan.now_shown.is_some() && !has_failed {
            target.shown = plan.now_shown;
            target.invalid.clear();
        } else if plan.scrolls {
            // The pixels may have moved already, so none is known.
            target.shown = None;
        } else {
            target.invalidate(damage.rects().iter().copied());
        }
        if !plan.tinted.is_empty() {
            // A frame that fails may leave its tint, or the last one's, anywhere in its damage.
            damage.rects().clone_into(&mut target.tinted);
        }
    }

    /// Sends the pixels on to a host's image or window, and reports the damage. A lent image goes back to its host
    /// even if painting failed.
    fn deliver(
        &mut self,
        target: &mut TargetState,
        plan: &Plan,
        mut outcome: Outcome,
        lent: Option<Lent>,
        frame: &mut Frame,
    ) -> Result<Option<Submitted>> {
        let painted = Painted {
            outcome: &mut outcome,
            is_submit: plan.now_shown.is_none(),
            max_rects: self.options.max_rects,
        };
        let presented = target.storage.deliver(
            &self.renderer.0.engine,
            &target.region,
            &mut target.written,
            lent,
            painted,
            &mut self.report,
        );
        // If the device is lost, report that as the cause of any failure.
        let submitted = outcome.transpose().or_else(|cause| self.renderer.check_alive().and(Err(cause)))?;
        target.count_frame();
        frame.report_damage(target);
        frame.is_full = target.region.area() == target.size().area();
        frame.presented = presented;
        frame.report_delivery(target);
        if let Subject::Canvas(viewed) = &mut self.subject {
            viewed.discard_replaced();
            self.report.lap(if submitted.is_some() { Phase::Submit } else { Phase::DamageSetup });
        }
        target.tinted.clone_from(&plan.tinted);
        Ok(submitted)
    }

    /// Waits for the GPU to finish a submission, and for the frame's timestamps.
    fn wait(&mut self, id: u64, submitted: Option<&Submitted>) -> Result<()> {
        let Some(device) = &self.device else { return Ok(()) };
        device.wait_unless_cancelled(id, &self.cancellation)?;
        if let Some(Submitted { samples, .. }) = submitted
            && !samples.is_empty()
        {
            device.wait_until(|| samples.iter().all(Sample::is_ready), None, device.timeout())?;
        }
        // A frame without damage may still have waited for earlier ones, which the lap finds as an interlude.
        self.report.lap(if submitted.is_some() { Phase::SettleWait } else { Phase::DamageSetup });
        Ok(())
    }

    /// Logs a profiled frame, and returns its timing if it was waited for.
    fn keep_profile(
        &self,
        Submitted { id, samples, .. }: Submitted,
        frame: &Frame,
    ) -> Option<OffscreenRenderTiming> {
        let clock = |instant| self.renderer.0.timeline.ns_at(instant);
        let phases = self
            .report
            .laps
            .iter()
            .map(|(phase, span)| (*phase, clock(span.start)..clock(span.end)))
            .collect();
        let timing = self.report.timing();
        let metrics = frame.metrics;
        let submissions = Vec::new();
        let mut profiles = self.renderer.0.profiles.lock();
        profiles.push(ProfiledFrame {
            id,
            thread: thread_number(),
            timing,
            metrics,
            phases,
            samples,
            submissions,
        });
        profiles.collect();
        profiles.find(id).map(|kept| kept.timing).filter(|_| frame.waited)
    }

    /// Fills in what the frame cost.
    fn finish(&mut self, plan: &Plan, submitted: Option<Submitted>, frame: &mut Frame) {
        // Only a frame that succeeded ends. A host never presents a failed frame, so the next frame must report the
        // failed one's changes too.
        if let Subject::Canvas(viewed) = &mut self.subject {
            viewed.end_frame(&plan.tinted);
        }
        frame.metrics = self.renderer.metrics_after(&self.report);
        frame.timing = match submitted {
            _ if !self.report.is_profiled() => None,
            Some(submitted) => self.keep_profile(submitted, frame),
            None => Some(self.report.timing()),
        };
    }
}

fn highlight(rects: &[Rect]) -> Result<Arc<Recording>> {
    let mut scene = Scene::new();
    for &rect in rects {
        scene.fill(&Path::rect(rect.into())?, HIGHLIGHT, FillRule::NonZero, Affine::IDENTITY)?;
    }
    Ok(scene.snapshot())
}
