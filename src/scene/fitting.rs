//! Fits a recording to the pixels that it is shown in.
//!
//! Two kinds of draw depend on those: strokes whose width is in pixels, and text that is hinted or has contrast. Fitting
//! replaces them by ordinary draws, so that nothing later needs to know of them. Patterns, filters' pictures and content in
//! perspective are not fitted.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use kurbo::{Affine, Vec2};
use parking_lot::Mutex;

use super::batch::item_tag;
use super::{Command, CommandRef, Draw, Extent, GlyphRun, Instance, Mask, Paint, Recording};
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::geometry::{Figure, Path, Shape, Stroke, Style, WidthUnits, largest_scale_squared, uniform_scale};
use crate::text::Glyph;

/// The bits of [`Extent::fitted`].
pub(crate) const PIXEL_WIDTHS: u8 = 1;
pub(crate) const FITTED_TEXT: u8 = 2;
/// Set in a fit that had to leave out a stroke.
const FAILED: u8 = 4;

/// A recording takes about the memory of this many draws, besides its own.
const DRAWS_PER_RECORDING: u64 = 8;
const POINTS_PER_DRAW: u64 = 16;

/// A recording remembers this many of its fits, for views at different scales.
const MAX_FITS: usize = 4;

/// Hinting, the move to a row of pixels and contrast together carry a glyph less than this many pixels.
const TEXT_STRAY: f64 = 2.0;

/// How far fitted draws can lie outside a recording's bounds: the sum of both parts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stray {
    pub pixels: f64,
    /// In the recording's units.
    pub units: f64,
}

impl Stray {
    fn or(self, other: Self) -> Self {
        Self { pixels: self.pixels.max(other.pixels), units: self.units.max(other.units) }
    }

    fn under(self, transform: Affine) -> Self {
        Self { units: self.units * largest_scale_squared(transform).sqrt(), ..self }
    }
}

/// What a recording has found out about fitting itself. A clone has found nothing yet.
#[derive(Debug, Default)]
pub(super) struct Fits {
    /// The newest first. `None` stands for the recording itself.
    recent: Mutex<Vec<(Affine, Option<Arc<Recording>>)>>,
    stray: OnceLock<Stray>,
}

impl Clone for Fits {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Recording {
    /// What is painted where `to_pixels` leads from the recording to the target.
    pub fn fitted(self: &Arc<Self>, to_pixels: Affine) -> Arc<Self> {
        if self.extent.fitted == 0 {
            return Arc::clone(self);
        }
        let key = self.deciding_part(to_pixels);
        let mut recent = self.fits.recent.lock();
        let known = recent.iter().position(|fit| fit.0 == key).map(|index| recent.remove(index));
        let fit = known.unwrap_or_else(|| (key, self.fit(key).map(Arc::new)));
        recent.truncate(MAX_FITS - 1);
        recent.insert(0, fit);
        Arc::clone(recent[0].1.as_ref().unwrap_or(self))
    }

    /// As [`Self::fitted`], for a caller to whom the small moves of text do not matter.
    pub fn with_pixel_widths(self: &Arc<Self>, to_pixels: Affine) -> Arc<Self> {
        if self.extent.fitted & PIXEL_WIDTHS == 0 { Arc::clone(self) } else { self.fitted(to_pixels) }
    }

    /// Fails for a fit that cannot be painted.
    pub fn check_fit(&self) -> Result<()> {
        ensure!(
            self.extent.fitted & FAILED == 0,
            LimitExceeded,
            "at this scale, a stroke whose width is in pixels passes the limit on its coordinates or on its dashes' repeats"
        );
        Ok(())
    }

    /// The most draws that fitting makes for these copies of it.
    pub(super) fn refits_of(&self, instances: &[Instance]) -> u32 {
        if self.extent.fitted == 0 {
            return 0;
        }
        let deciding = |Instance { transform, .. }: &Instance| {
            let below = if self.extent.fitted & FITTED_TEXT == 0 { 0.0 } else { transform.translation().y };
            transform.with_translation(Vec2::new(0.0, below))
        };
        let kinds = instances.chunk_by(|first, second| deciding(first) == deciding(second)).count() as u64;
        // Under a skew, a stroke in pixels gets a copy of its path.
        let points = if kinds > 1 && self.extent.fitted & PIXEL_WIDTHS != 0 { self.extent.work } else { 0 };
        let own = DRAWS_PER_RECORDING + self.command_count() as u64 + points / POINTS_PER_DRAW;
        let each = own + u64::from(self.extent.refits);
        kinds.saturating_mul(each).try_into().unwrap_or(u32::MAX)
    }

    /// All that a fit depends on: the linear part, and for text how far the origin lies below a row of pixels.
    fn deciding_part(&self, to_pixels: Affine) -> Affine {
        let below = if self.extent.fitted & FITTED_TEXT == 0 {
            0.0
        } else {
            to_pixels.translation().y.rem_euclid(1.0)
        };
        to_pixels.with_translation(Vec2::new(0.0, below))
    }

    /// `None` if every draw stays as it is.
    fn fit(&self, to_pixels: Affine) -> Option<Self> {
        let mut fitted = self.sibling();
        fitted.is_batch = self.is_batch;
        let mut has_changed = false;
        for (position, command) in self.commands().enumerate() {
            // A draw may come to cover nothing, and a batch's later items then move.
            let tag = match self.is_batch {
                true => item_tag(command.item_index(position), fitted.command_count()),
                false => command.tag,
            };
            let is_replaced = command.extent().fitted != 0 && fitted.push_fitted(command, tag, to_pixels);
            has_changed |= is_replaced;
            if !is_replaced {
                fitted.push_copy(command, tag).ok()?;
            }
        }
        has_changed.then_some(fitted)
    }

    /// Appends what replaces a command, and returns whether it is replaced.
    fn push_fitted(&mut self, command: CommandRef, tag: u64, to_pixels: Affine) -> bool {
        let changed =
            |content: &Arc<Self>| Some(content.fitted(to_pixels)).filter(|it| !Arc::ptr_eq(it, content));
        let changed_mask = |mask: &Option<Mask>| {
            mask.as_ref().and_then(|mask| Some(Mask { content: changed(&mask.content)?, mode: mask.mode }))
        };
        let draw = match &command.draw {
            Draw::Shape { shape, paint } => {
                let shape = command.block.shape(shape, command.bounds);
                let Style::Stroke(stroke @ Stroke { width_units: WidthUnits::Pixels, .. }) = shape.style
                else {
                    return false;
                };
                if self.push_in_pixels((shape, stroke), paint, tag, to_pixels).is_err() {
                    // Its unfitted self keeps the recording in view, so that the failure is found.
                    let _ = self.push_copy(command, tag);
                    self.extent.fitted |= FAILED;
                }
                return true;
            }
            Draw::Glyphs(run) => run.fitted(to_pixels).map(Draw::Glyphs),
            Draw::Instances { content, instances } => fitted_instances(content, instances, to_pixels),
            Draw::Layer { content, style } => match (changed(content), changed_mask(&style.mask)) {
                (None, None) => None,
                (inside, mask) => {
                    let mut style = style.clone();
                    style.mask = mask.or(style.mask);
                    Some(Draw::Layer { content: inside.unwrap_or_else(|| Arc::clone(content)), style })
                }
            },
            Draw::Backdrop(backdrop) => changed_mask(&backdrop.mask).map(|mask| {
                let mut backdrop = backdrop.clone();
                backdrop.mask = Some(mask);
                Draw::Backdrop(backdrop)
            }),
            Draw::Mesh(_) | Draw::Circles(_) | Draw::Projected { .. } => None,
        };
        draw.map(|draw| self.push(Command::new(draw, tag))).is_some()
    }

    /// The shape's own transform is only a translation: see [`with_pixel_width`].
    fn push_in_pixels(
        &mut self,
        (shape, stroke): (Shape, &Stroke),
        paint: &Paint,
        tag: u64,
        to_pixels: Affine,
    ) -> Result<()> {
        let linear = to_pixels.with_translation(Vec2::ZERO);
        if linear.determinant() == 0.0 {
            return Ok(());
        }
        let plain = Stroke { width_units: WidthUnits::Scene, ..stroke.clone() };
        let mut push = |figure: Figure, stroke: Stroke, paint: Paint, transform| {
            stroke.check(figure)?;
            let style = Style::Stroke(stroke);
            let shape = Shape::new(figure, &style, transform);
            let extent = Extent::of_shape(&shape, &paint);
            self.push_shape(shape, paint, tag, extent)
        };
        if let Some(scale) = uniform_scale(linear) {
            return push(shape.figure, plain.scaled(scale.recip())?, paint.clone(), shape.transform);
        }
        // The pen is round in pixels, so the path is stroked there and mapped back.
        let inner = linear * shape.transform;
        push(
            Figure::Shared(&shape.figure.transformed(inner)?),
            plain,
            paint.clone().transformed(inner)?,
            linear.inverse(),
        )
    }

    pub fn stray(&self) -> Stray {
        if self.extent.fitted == 0 {
            return Stray::default();
        }
        *self.fits.stray.get_or_init(|| self.commands().map(stray_of).fold(Stray::default(), Stray::or))
    }
}

fn stray_of(command: CommandRef) -> Stray {
    match (&command.draw, command.shape()) {
        (_, Some((Shape { style: Style::Stroke(stroke), .. }, _)))
            if stroke.width_units == WidthUnits::Pixels =>
        {
            Stray { pixels: 0.5 * stroke.width * stroke.reach(), units: 0.0 }
        }
        (Draw::Glyphs(run), _) if run.font.is_fitted_to_pixels() => {
            // The run's bounds are those of glyphs that were hinted for another size.
            let units = run.font.hinted_size().map_or(0.0, |size| TEXT_STRAY * run.size / size);
            Stray { pixels: TEXT_STRAY, units }.under(run.transform)
        }
        (Draw::Instances { content, instances }, _) => {
            let inner = content.stray();
            instances.iter().map(|instance| inner.under(instance.transform)).fold(Stray::default(), Stray::or)
        }
        (draw, _) => draw.recordings().map(|content| content.stray()).fold(Stray::default(), Stray::or),
    }
}

/// `None` if they all stay as they are.
fn fitted_instances(
    content: &Arc<Recording>,
    instances: &Arc<Vec<Instance>>,
    to_pixels: Affine,
) -> Option<Draw> {
    let mut known = HashMap::default();
    let fit = |instance: &Instance| {
        let key = content.deciding_part(to_pixels * instance.transform);
        Arc::clone(known.entry(key.as_coeffs().map(f64::to_bits)).or_insert_with(|| content.fitted(key)))
    };
    let fits: Vec<_> = instances.iter().map(fit).collect();
    let first = fits.first()?;
    if fits.iter().all(|fit| Arc::ptr_eq(fit, first)) {
        let is_changed = !Arc::ptr_eq(first, content);
        return is_changed
            .then(|| Draw::Instances { content: Arc::clone(first), instances: Arc::clone(instances) });
    }
    // As the items of a batch, they keep their indices in a hit test.
    let mut batch = content.sibling();
    batch.is_batch = true;
    for (index, (content, &instance)) in fits.into_iter().zip(instances.iter()).enumerate() {
        let draw = Draw::Instances { content, instances: Arc::new(vec![instance]) };
        batch.push(Command::new(draw, item_tag(index, batch.command_count())));
    }
    let once = Instance { transform: Affine::IDENTITY, color: Color::WHITE };
    Some(Draw::Instances { content: Arc::new(batch), instances: Arc::new(vec![once]) })
}

impl GlyphRun {
    /// The run in a font that is made for its size in pixels. If that is hinted, the baselines lie between rows of pixels.
    fn fitted(&self, to_pixels: Affine) -> Option<Self> {
        let placed = to_pixels * self.transform;
        let [_, slope, _, down, _, top] = placed.as_coeffs();
        let is_level = slope == 0.0;
        let scale = if is_level { down.abs() } else { placed.determinant().abs().sqrt() };
        let mut run = Self { font: self.font.fitted(self.size * scale, is_level)?, ..self.clone() };
        if is_level && run.font.hinted_size().is_some() {
            // Rounding noise must not choose between two rows.
            let miss = |y: f64| (down * y + top + 0.5 + 1e-6).floor() - (down * y + top);
            if self.glyphs.iter().any(|glyph| miss(glyph.y).abs() > 1e-4) {
                let on_row = |&glyph: &Glyph| Glyph { y: glyph.y + miss(glyph.y) / down, ..glyph };
                run.glyphs = self.glyphs.iter().map(on_row).collect();
            }
        }
        let is_same = run.font == self.font && Arc::ptr_eq(&run.glyphs, &self.glyphs);
        (!is_same && run.bounds_under(Affine::IDENTITY).is_ok()).then_some(run)
    }
}

/// Moves a draw's transform into its path and its paint, if it would scale a width that is in pixels.
#[inline(always)]
pub(super) fn with_pixel_width(
    figure: Figure,
    style: &Style,
    paint: &Paint,
    transform: Affine,
) -> Option<Result<(Path, Paint)>> {
    let Style::Stroke(Stroke { width_units: WidthUnits::Pixels, .. }) = style else { return None };
    let moved = || Ok((figure.transformed(transform)?, paint.clone().transformed(transform)?));
    (transform.with_translation(Vec2::ZERO) != Affine::IDENTITY).then(moved)
}
