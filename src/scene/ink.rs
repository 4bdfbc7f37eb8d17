//! Finds where draws leave ink within a part of the plane.
//!
//! The search runs from front to back with a *window*: the part in which ink would still show. A clip or a mask narrows it for
//! its layer, and an eraser takes itself out of it for all that lies further back. What counts as ink is what a hit test finds.

use kurbo::Affine;

use super::{CommandRef, Draw, LayerStyle, Paint, PaintKind, Recording};
use crate::base::blend_mode::BlendMode;
use crate::base::error::Result;
use crate::geometry::{
    Figure, FillRule, Mapping, PathView, Primitive, Shape, Spans, Style, Verb, check_composed,
};

/// What a search is after, and what it has found.
pub(crate) enum Wanted {
    /// No ink, or no more. Erasers still narrow the window.
    Nothing,
    /// Whether there is any. The first ink turns this into `Nothing`.
    Any,
    /// All the ink, or for an eraser only what is opaque.
    All { found: Spans, needs_opaque: bool },
}

type Content<'a> = &'a mut dyn FnMut(&mut Wanted, &mut Spans) -> Result<()>;

impl Paint {
    pub(crate) fn is_opaque(&self) -> bool {
        self.color.a == 1.0 && self.shader.is_none()
    }
}

impl Draw {
    /// Whether all that it does is to take ink away.
    pub(super) fn is_eraser(&self) -> bool {
        match self {
            Self::Layer { style, .. } => style.blend.is_eraser(),
            _ => self.paint().is_some_and(|(paint, _)| paint.blend.is_eraser()),
        }
    }
}

impl Wanted {
    fn all(window: &Spans, needs_opaque: bool, content: Content) -> Result<Spans> {
        let mut wanted = Self::All { found: window.emptied(), needs_opaque };
        content(&mut wanted, &mut window.clone())?;
        Ok(if let Self::All { found, .. } = wanted { found } else { window.emptied() })
    }

    fn needs_opaque(&self) -> bool {
        matches!(self, Self::All { needs_opaque: true, .. })
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing)
    }

    /// The limit on nesting bounds the recursion.
    pub fn recording(&mut self, recording: &Recording, mapping: &Mapping, window: &mut Spans) -> Result<()> {
        check_composed(mapping.transform)?;
        let area = window.area;
        let is_near = |bounds| area.meets(mapping.bounds(bounds));
        for (_, command) in recording.commands_backwards(is_near) {
            if (self.is_nothing() && !recording.extent.has_erasers) || mapping.transform.determinant() == 0.0
            {
                break;
            }
            if is_near(command.bounds) {
                self.command(command, mapping, window)?;
            }
        }
        Ok(())
    }

    pub(super) fn command(
        &mut self,
        command: CommandRef,
        mapping: &Mapping,
        window: &mut Spans,
    ) -> Result<()> {
        match &command.draw {
            Draw::Instances { content, instances } => {
                for instance in instances.iter().rev() {
                    let inner = mapping.under(instance.transform);
                    if instance.color.a < 1.0 && self.needs_opaque()
                        || !window.area.meets(inner.bounds(content.bounds))
                    {
                        continue;
                    }
                    // The erasers of a faded copy leave something.
                    let mut faded =
                        (instance.color.a < 1.0 && content.extent.has_erasers).then(|| window.clone());
                    self.recording(content, &inner, faded.as_mut().unwrap_or(window))?;
                }
                Ok(())
            }
            Draw::Layer { content, style } => {
                self.layer((style, content.extent.has_erasers), mapping, window, &mut |wanted, window| {
                    wanted.recording(content, mapping, window)
                })
            }
            Draw::Projected { content, projection } => {
                self.recording(content, &mapping.through(**projection), window)
            }
            Draw::Backdrop(backdrop) => backdrop.clip.as_ref().map_or(Ok(()), |clip| {
                let style = LayerStyle {
                    alpha: backdrop.alpha,
                    mask: backdrop.mask.clone(),
                    ..LayerStyle::default()
                };
                let paint = crate::Color::TRANSPARENT.into();
                self.layer((&style, false), mapping, window, &mut |wanted, window| {
                    wanted.shape(&clip.view(), &paint, mapping, window)
                })
            }),
            _ => self.plain(command, mapping, window),
        }
    }

    #[inline(never)]
    pub fn layer(
        &mut self,
        (style, has_erasers): (&LayerStyle, bool),
        mapping: &Mapping,
        window: &mut Spans,
        content: Content,
    ) -> Result<()> {
        if style.alpha == 0.0 || (style.alpha < 1.0 && self.needs_opaque()) {
            return Ok(());
        }
        let is_eraser = style.blend.is_eraser();
        // Without an eraser inside, being apart changes nothing, and would cost a copy of the window.
        if style.clip.is_none() && style.mask.is_none() && !is_eraser && !(has_erasers && style.is_apart()) {
            return content(self, window);
        }
        if self.is_nothing() && style.isolates() && !is_eraser {
            return Ok(());
        }
        let mut inner = match &style.clip {
            Some(clip) => window.within(&clip.view(), mapping, true)?,
            None => window.clone(),
        };
        if let Some(mask) = style.mask.as_ref().filter(|_| style.blend != BlendMode::Clear) {
            let needs_opaque = is_eraser || self.needs_opaque();
            inner = Self::all(&inner, needs_opaque, &mut |wanted, window| {
                wanted.recording(&mask.content, mapping, window)
            })?;
        }
        match style.blend {
            BlendMode::Clear => window.subtract(&inner),
            _ if is_eraser && style.alpha < 1.0 => {}
            _ if is_eraser => window.subtract(&Self::all(&inner, true, content)?),
            _ if style.is_apart() => content(self, &mut inner)?,
            _ => {
                let mut erased = inner.clone();
                content(self, &mut inner)?;
                erased.subtract(&inner);
                window.subtract(&erased);
            }
        }
        Ok(())
    }

    /// A draw that holds no others.
    #[inline(never)]
    fn plain(&mut self, command: CommandRef, mapping: &Mapping, window: &mut Spans) -> Result<()> {
        let fill = Style::Fill(FillRule::NonZero);
        match &command.draw {
            Draw::Glyphs(run) => run.placed(Affine::IDENTITY).try_for_each(|(id, placed)| {
                let Some(bounds) = run.font.glyph(id)?.bounds.non_empty() else { return Ok(()) };
                let shape = Shape::new(Figure::Primitive(Primitive::Rect(bounds)), &fill, placed);
                // A glyph is found by its box, but erases only by its outline.
                match run.paint.blend.is_eraser() || self.needs_opaque() {
                    true => {
                        self.shape(&run.font.glyph(id)?.view(), &run.paint, &mapping.under(placed), window)
                    }
                    false => self.shape(&shape, &run.paint, mapping, window),
                }
            }),
            Draw::Mesh(painted) => painted.mesh.triangles().try_for_each(|triangle| {
                let points = &triangle.corners(Affine::IDENTITY);
                let figure =
                    Figure::Arrays(PathView { verbs: &[Verb::Move, Verb::Line, Verb::Line], points });
                self.shape(&Shape::new(figure, &fill, painted.transform), &painted.paint, mapping, window)
            }),
            Draw::Circles(circles) => (0..circles.items.len()).rev().try_for_each(|index| {
                circles.shapes(index, |shape, paint| self.shape(shape, &paint, mapping, window))
            }),
            _ => command.shape().map_or(Ok(()), |(shape, paint)| self.shape(&shape, paint, mapping, window)),
        }
    }

    fn shape(&mut self, shape: &Shape, paint: &Paint, mapping: &Mapping, window: &mut Spans) -> Result<()> {
        if paint.blend.is_eraser() {
            if paint.blend == BlendMode::Clear || paint.is_opaque() {
                window.subtract(&window.within(shape, mapping, true)?);
            }
            return Ok(());
        }
        match self {
            _ if matches!(paint.source(), Some(PaintKind::BoxShadow { .. })) => {}
            Self::Any => {
                if window.covers(mapping.bounds(shape.bounds))
                    || !window.within(shape, mapping, false)?.is_empty()
                {
                    *self = Self::Nothing;
                }
            }
            Self::All { found, needs_opaque } if !*needs_opaque || paint.is_opaque() => {
                found.add(&window.within(shape, mapping, true)?);
            }
            Self::All { .. } | Self::Nothing => {}
        }
        Ok(())
    }
}
