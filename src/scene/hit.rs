//! Finds the draw at a point.
//!
//! The search runs from front to back, and descends into layers and instances. If the topmost hit has no tag, a
//! second search looks for a tagged draw under it. A draw without a tag takes that of the nearest tagged layer or
//! instance around it. An eraser is never hit, and narrows the *window* of `ink.rs` for the draws behind it.

use std::sync::Arc;

use kurbo::{Affine, Point};

use super::{
    Circles, CommandRef, Draw, Instance, LayerStyle, PaintKind, PaintedMesh, Recording, Scene, Wanted,
};
use crate::base::error::Result;
use crate::geometry::{OwnedShape, Probe, Spans, check_composed};
use crate::outline::Detail;

/// What a scene has at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The tag of the topmost tagged draw at the point, or 0 if no draw there has a tag.
    pub tag: u64,
    /// Which instance or item of a batch was hit, or 0.
    pub index: usize,
}

impl Scene {
    /// What the scene draws within `tolerance` of a point, if anything.
    pub fn hit_test(&self, point: Point, tolerance: f64) -> Result<Option<Hit>> {
        self.snapshot().hit_test(Probe::new(point, tolerance)?, Affine::IDENTITY, None)
    }
}

impl Recording {
    /// `window` is what the erasers in front of it have left, if there are any.
    pub fn hit_test(
        self: &Arc<Self>,
        probe: Probe,
        transform: Affine,
        window: Option<&Spans>,
    ) -> Result<Option<Hit>> {
        let fitted = self.with_pixel_widths(transform);
        let search = Search { probe, transform, needs_tag: false };
        let Some(mut found) = search.recording(&fitted, &mut window.cloned())? else { return Ok(None) };
        if found.tag == 0 {
            found = Search { needs_tag: true, ..search }
                .recording(&fitted, &mut window.cloned())?
                .unwrap_or(found);
        }
        Ok(Some(Hit { tag: found.tag, index: found.index.unwrap_or(0) }))
    }
}

/// A hit, which gains its tag and index as the search returns through the enclosing draws.
#[derive(Clone, Copy, Default)]
struct Found {
    tag: u64,
    index: Option<usize>,
}

impl Found {
    /// Notes that the hit is item `index` of a list of instances or a batch. The list nearest to the tagged draw
    /// supplies the index, and a list inside that draw wins over a list around it.
    fn in_list(self, index: usize) -> Self {
        Self { index: self.index.filter(|_| self.tag != 0).or(Some(index)), ..self }
    }
}

/// What erasers have left of the probe. It is `None` until one is met.
type Window = Option<Spans>;

#[derive(Clone, Copy)]
struct Search {
    probe: Probe,
    transform: Affine,
    /// Whether draws with no tag are passed over.
    needs_tag: bool,
}

impl Search {
    /// Finds the topmost hit in a recording. The limit on nesting bounds the recursion.
    fn recording(&self, recording: &Recording, window: &mut Window) -> Result<Option<Found>> {
        check_composed(self.transform)?;
        let may_hit = |bounds| self.probe.may_hit(bounds, self.transform);
        if self.transform.determinant() == 0.0 {
            return Ok(None);
        }
        for (index, command) in recording.commands_backwards(may_hit) {
            let tag = if recording.is_batch { 0 } else { command.tag };
            if may_hit(command.bounds)
                && let Some(found) =
                    (Self { needs_tag: self.needs_tag && tag == 0, ..*self }).command(command, window)?
            {
                return Ok(Some(match recording.is_batch {
                    true => found.in_list(command.item_index(index)),
                    false => Found { tag: if found.tag == 0 { tag } else { found.tag }, ..found },
                }));
            }
        }
        Ok(None)
    }

    fn command(&self, command: CommandRef, window: &mut Window) -> Result<Option<Found>> {
        let found = match &command.draw {
            draw if draw.is_eraser() => return self.erase(command, window).map(|()| None),
            Draw::Instances { content, instances } => return self.instances(content, instances, window),
            Draw::Layer { content, style } => return self.layer(content, style, window),
            Draw::Projected { content, projection } => {
                let Some(transform) = self.probe.through(self.transform, **projection) else {
                    return Ok(None);
                };
                return Self { transform, ..*self }.recording(content, window);
            }
            Draw::Circles(circles) if circles.extent().has_erasers => {
                return self.erase(command, window).map(|()| None);
            }
            Draw::Circles(circles) if !self.needs_tag => self.circles(circles)?,
            _ => (!self.needs_tag && self.hits_ink(command)?).then(Found::default),
        };
        let Some(window) = window.as_mut().filter(|_| found.is_some()) else { return Ok(found) };
        let mut wanted = Wanted::Any;
        wanted.command(command, &self.transform.into(), window)?;
        Ok(found.filter(|_| wanted.is_nothing()))
    }

    #[inline(never)]
    fn erase(&self, command: CommandRef, window: &mut Window) -> Result<()> {
        let left = window.take().map_or_else(|| self.probe.window(), Ok)?;
        Wanted::Nothing.command(command, &self.transform.into(), window.insert(left))
    }

    fn layer(&self, content: &Recording, style: &LayerStyle, window: &mut Window) -> Result<Option<Found>> {
        let clip = style.clip.as_ref().map(OwnedShape::view);
        let probe = clip.map_or(Ok(Some(self.probe)), |clip| self.probe.inside(&clip, self.transform))?;
        let Some(probe) = probe.filter(|_| style.alpha > 0.0) else { return Ok(None) };
        if let Some(mask) = &style.mask
            && (Self { probe, needs_tag: false, ..*self }).recording(&mask.content, &mut None)?.is_none()
        {
            return Ok(None);
        }
        let mut own = style.is_apart().then(|| window.clone());
        Self { probe, ..*self }.recording(content, own.as_mut().unwrap_or(window))
    }

    #[inline(never)]
    fn hits_ink(&self, command: CommandRef) -> Result<bool> {
        let Self { probe, transform, .. } = *self;
        match &command.draw {
            Draw::Shape { paint, .. } if matches!(paint.source(), Some(PaintKind::BoxShadow { .. })) => {
                Ok(false)
            }
            Draw::Shape { shape, .. } => probe.hits(
                &command.block.shape(shape, command.bounds),
                transform,
                Detail::of(transform).scale(),
            ),
            Draw::Glyphs(run) => Ok(run.placed(transform).any(|(id, placed)| {
                run.font.glyph(id).is_ok_and(|glyph| probe.hits_box(glyph.bounds, placed))
            })),
            Draw::Mesh(PaintedMesh { mesh, transform: inner, .. }) => {
                Ok(mesh.triangles().any(|triangle| probe.hits_polygon(&triangle.corners(*inner), transform)))
            }
            Draw::Backdrop(backdrop) => match &backdrop.clip {
                Some(clip) if backdrop.alpha > 0.0 => {
                    let masked = backdrop
                        .mask
                        .as_ref()
                        .map(|mask| self.recording(&mask.content, &mut None))
                        .transpose()?;
                    Ok(masked.is_none_or(|hit| hit.is_some()) && probe.hits(&clip.view(), transform, 1.0)?)
                }
                _ => Ok(false),
            },
            Draw::Instances { .. } | Draw::Circles(_) | Draw::Layer { .. } | Draw::Projected { .. } => {
                Ok(false)
            }
        }
    }

    fn circles(&self, circles: &Circles) -> Result<Option<Found>> {
        let scale = Detail::of(self.transform).scale();
        for index in (0..circles.items.len()).rev() {
            let mut is_hit = false;
            circles.shapes(index, |shape, _| {
                self.probe.hits(shape, self.transform, scale).map(|hits| is_hit |= hits)
            })?;
            if is_hit {
                return Ok(Some(Found::default().in_list(index)));
            }
        }
        Ok(None)
    }

    fn instances(
        &self,
        content: &Recording,
        instances: &[Instance],
        window: &mut Window,
    ) -> Result<Option<Found>> {
        // A single instance counts as a list only if its content is one untagged shape. Anything else is a placed
        // scene, which adds no index.
        let is_path = |only: CommandRef| only.tag == 0 && matches!(only.draw, Draw::Shape { .. });
        let is_list = instances.len() > 1
            || (!content.is_batch && content.command_count() == 1 && content.commands().all(is_path));
        for (index, instance) in instances.iter().enumerate().rev() {
            let transform = self.transform * instance.transform;
            // The erasers of a faded copy leave something.
            let mut faded = (instance.color.a < 1.0 && content.extent.has_erasers).then(|| window.clone());
            if self.probe.may_hit(content.bounds, transform)
                && let Some(found) =
                    (Self { transform, ..*self }).recording(content, faded.as_mut().unwrap_or(window))?
            {
                return Ok(Some(if is_list { found.in_list(index) } else { found }));
            }
        }
        Ok(None)
    }
}
