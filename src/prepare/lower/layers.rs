//! Lowers layers: clips, opacity, blends, masks, filters and backdrops.

use std::sync::Arc;

use kurbo::{Affine, Vec2};

use super::paints::{Ink, Shade};
use super::{Context, Flattened, Lowering};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::base::wide;
use crate::geometry::{OwnedShape, Rect, Shape};
use crate::prepare::{Drawn, Raster, Record, flag, mode};
use crate::scene::{Backdrop, LayerStyle, Mask, MaskMode, Recording};

/// How a layer is put onto what lies under it.
#[derive(Clone, Copy)]
pub(super) struct Ending<'a> {
    pub clip: Option<(Shape<'a>, Flattened)>,
    pub alpha: f32,
    pub mode: u32,
    pub is_isolated: bool,
    /// Whether it blends with the host's frame, if it is in an overlay.
    pub sees_host: bool,
}

impl<'a> Ending<'a> {
    /// `clip` is the style's clip, or `None` if the scissor already does that clipping.
    pub fn of(style: &LayerStyle, clip: Option<Shape<'a>>, flattened: Flattened) -> Self {
        let clip = clip.map(|clip| (clip, flattened));
        let mode = if style.is_see_through {
            mode::REPLACE
        } else {
            style.blend as u32 | (style.mix as u32) << mode::MIX_SHIFT
        };
        Self {
            clip,
            alpha: style.alpha,
            mode,
            is_isolated: style.isolates(),
            sees_host: style.blend.sees_host(),
        }
    }

    /// An isolated layer without a clip.
    pub fn blending(alpha: f32, mode: BlendMode) -> Self {
        Self { clip: None, alpha, mode: mode as u32, is_isolated: true, sees_host: false }
    }

    /// A layer that stands for one draw with this blend mode.
    pub fn of_draw(alpha: f32, mode: BlendMode) -> Self {
        Self { sees_host: mode.sees_host(), ..Self::blending(alpha, mode) }
    }

    /// The flags that both ends of the layer have.
    fn flags(&self) -> u32 {
        let isolated = if self.is_isolated { flag::ISOLATED } else { 0 };
        let clipped = if self.clip.is_some() { flag::CLIPPED } else { 0 };
        isolated | clipped
    }
}

impl Lowering<'_> {
    fn clip_beyond_scissor<'c>(
        &self,
        clip: Option<&'c OwnedShape>,
        context: &mut Context,
    ) -> Option<Shape<'c>> {
        match self.lens {
            Some(_) => clip.map(OwnedShape::view),
            None => self.window.clip_beyond_scissor(clip, context),
        }
    }

    pub(super) fn layer(
        &mut self,
        content: &Arc<Recording>,
        style: &LayerStyle,
        flattened: Flattened,
        mut context: Context,
    ) -> Result<()> {
        let clip = self.clip_beyond_scissor(style.clip.as_ref(), &mut context);
        let ending = Ending::of(style, clip, flattened);
        let is_plain =
            clip.is_none() && style.alpha == 1.0 && style.blend == BlendMode::Normal && style.mask.is_none();
        let start = match &style.filter {
            // Filtered pixels are already isolated.
            Some(_) if is_plain => return self.filtered(content, style, &context),
            None if is_plain && !style.is_isolated => return self.recording(content, context),
            _ => self.open_layer()?,
        };
        match style.filter {
            Some(_) => self.filtered(content, style, &context)?,
            None => self.recording(content, context)?,
        }
        if !style.blend.is_unbounded() {
            let inside = self.scratch.records[start + 1..].iter().map(Record::bounds);
            context.scissor = inside.fold(Rect::EMPTY, Rect::hull);
        }
        if let Some(mask) = style.mask.as_ref().filter(|_| !context.scissor.is_empty()) {
            self.mask(mask, &context)?;
        }
        self.close_layer(start, ending, &context)
    }

    #[inline(never)]
    pub(super) fn backdrop(
        &mut self,
        backdrop: &Backdrop,
        flattened: Flattened,
        mut context: Context,
    ) -> Result<()> {
        let clip = self.clip_beyond_scissor(backdrop.clip.as_ref(), &mut context);
        let clip = clip.map(|clip| (clip, flattened));
        let start = self.open_layer()?;
        let transform =
            self.lens_for(&context).map_or(context.transform, |lens| lens.typical(backdrop.bounds()));
        let (transform, window) = self.own_pixels(transform);
        let raster = Raster::Backdrop(backdrop.filter.clone(), transform, window);
        match &backdrop.mask {
            None => self.push_raster(raster, Color::WHITE, &context)?,
            Some(mask) => self.masked_raster(raster, mask, &context)?,
        }
        let is_isolated = backdrop.mask.is_none();
        self.close_layer(
            start,
            Ending { clip, alpha: backdrop.alpha, mode: mode::REPLACE, is_isolated, sees_host: false },
            &context,
        )
    }

    /// Takes the mask's share out of what is painted, and adds that share of the raster.
    fn masked_raster(&mut self, raster: Raster, mask: &Mask, context: &Context) -> Result<()> {
        let taken = self.open_layer()?;
        self.push(Record::of_box(context.scissor, 0, self.window.space.pixel(Color::BLACK)))?;
        self.mask(mask, context)?;
        self.close_layer(taken, Ending::blending(1.0, BlendMode::DestinationOut), context)?;
        let added = self.open_layer()?;
        self.push_raster(raster, Color::WHITE, context)?;
        self.mask(mask, context)?;
        self.close_layer(added, Ending::blending(1.0, BlendMode::Plus), context)
    }

    /// Removes the whole pixels from a transform's translation. Also returns the window's corner in the resulting
    /// space.
    fn own_pixels(&self, transform: Affine) -> (Affine, Vec2) {
        let whole = transform.translation().floor();
        (transform.then_translate(-whole), self.window.corner - whole)
    }

    #[inline(never)]
    fn filtered(&mut self, content: &Arc<Recording>, style: &LayerStyle, context: &Context) -> Result<()> {
        if let Some(lens) = self.lens_for(context) {
            return self.seen_filtered(content, style, &lens, context);
        }
        let (transform, window) = self.own_pixels(context.transform);
        let drawn = Drawn::new(content, style.filter.as_ref(), transform);
        self.push_raster(Raster::Filtered(drawn, window), context.tint, context)
    }

    fn push_raster(&mut self, raster: Raster, tint: Color, context: &Context) -> Result<()> {
        let mut shade = Shade { raster: self.add_raster(raster), ..Shade::default() };
        self.tint(&mut shade, tint);
        let ink = Ink { flags: flag::FILTERED, color: wide::CLEAR, shades: &[shade] };
        self.push_inked(Record::of_box(context.scissor, ink.flags, ink.color), ink)
    }

    #[inline(never)]
    fn mask(&mut self, mask: &Mask, context: &Context) -> Result<()> {
        let start = self.open_layer()?;
        self.recording(&mask.content, Context { tint: Color::WHITE, is_instanced: true, ..*context })?;
        let mode = match mask.mode {
            MaskMode::Alpha => BlendMode::DestinationIn as u32,
            MaskMode::Luminance => mode::LUMINANCE_IN,
        };
        self.close_layer(
            start,
            Ending { clip: None, alpha: 1.0, mode, is_isolated: true, sees_host: false },
            context,
        )
    }

    /// Opens a layer with a placeholder record, and returns that record's index for [`Self::close_layer`].
    pub(super) fn open_layer(&mut self) -> Result<usize> {
        self.push(Record::default())?;
        self.depth += 1;
        self.prepared.depth = self.prepared.depth.max(self.depth);
        Ok(self.scratch.records.len() - 1)
    }

    /// Fills in the record at `start` and adds the layer's end, both over the context's scissor.
    #[inline(never)]
    pub(super) fn close_layer(&mut self, start: usize, ending: Ending, context: &Context) -> Result<()> {
        self.depth -= 1;
        if context.scissor.is_empty() {
            self.scratch.records.truncate(start);
            return Ok(());
        }
        self.write_layer_start(start, &ending, context);
        self.push_layer_end(&ending, context)
    }

    pub(super) fn write_layer_start(&mut self, start: usize, ending: &Ending, context: &Context) {
        self.prepared.has_clips |= ending.clip.is_some();
        self.scratch.records[start] =
            Record::of_box(context.scissor, flag::PUSH | ending.flags(), wide::CLEAR);
    }

    pub(super) fn push_layer_end(&mut self, ending: &Ending, context: &Context) -> Result<()> {
        self.prepared.has_clips |= ending.clip.is_some();
        if let Some((clip, flattened)) = ending.clip {
            match self.lens_for(context) {
                Some(lens) => self.seen_clip(&clip, &lens, context)?,
                None => self.shape(&clip, flattened, Ink::HOLD, context)?,
            }
        }
        self.push_pop(ending, context.scissor)
    }

    fn push_pop(&mut self, ending: &Ending, bounds: Rect) -> Result<()> {
        let opacity = Color { a: ending.alpha, ..Color::WHITE }.premultiplied();
        let flags = flag::POP | ending.flags() | ending.mode << flag::MODE_SHIFT;
        let mut record = Record::of_box(bounds, flags, opacity);
        if ending.sees_host && self.window.is_overlay {
            record.flags |= flag::SEES_HOST;
            record.mapping.translation[0] = self.add_raster(Raster::Host) as i32;
        }
        self.push(record)
    }

    /// Adds the record of a draw that has a blend mode. Only a layer's end can read the host's frame.
    #[inline(never)]
    pub(super) fn push_blended(&mut self, record: Record) -> Result<()> {
        // The GPU may paint it in a layer of its own.
        self.prepared.depth = self.prepared.depth.max(self.depth + 1);
        let ending = Ending::of_draw(1.0, BlendMode::ALL[record.mode() as usize]);
        // Only in a layer does the draw's coverage count as its alpha.
        let needs_layer =
            record.mode() == BlendMode::DisjointOver as u32 || (ending.sees_host && self.window.is_overlay);
        if !needs_layer {
            return self.push(record);
        }
        self.push(Record::of_box(record.bounds(), flag::PUSH | ending.flags(), wide::CLEAR))?;
        self.push(Record { flags: record.flags % (1 << flag::MODE_SHIFT), ..record })?;
        self.push_pop(&ending, record.bounds())
    }
}
