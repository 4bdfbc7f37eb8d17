//! Draws images: whole, in part, as a nine-slice panel, and as sprites from an atlas.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use kurbo::Affine;

use super::paint::check_source;
use super::{Clip, Layer, Paint, Scene, Tiling};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::{Result, ensure};
use crate::geometry::{
    Bounds, Figure, FillRule, Path, Primitive, Rect, Style, check_length, check_transform,
};
use crate::image::{Extend, Image, Sampling};

/// How an image is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImageOptions {
    /// The rectangle of the image that is drawn, or with `None` all. No pixel wholly outside it shows, at any scale.
    pub source: Option<Bounds>,
    /// How the image is read between its pixels.
    pub sampling: Sampling,
    /// What its colours are multiplied by.
    pub tint: Color,
    /// How it combines with what lies under it.
    pub blend: BlendMode,
    /// From the drawn rectangle's coordinates to the scene's.
    pub transform: Affine,
}

impl Default for ImageOptions {
    fn default() -> Self {
        Self {
            source: None,
            sampling: Sampling::Bilinear,
            tint: Color::WHITE,
            blend: BlendMode::Normal,
            transform: Affine::IDENTITY,
        }
    }
}

/// A width for each side of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Insets {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Insets {
    /// The same on each side.
    pub const fn all(width: f64) -> Self {
        Self { left: width, top: width, right: width, bottom: width }
    }

    fn check(self, name: &str) -> Result<()> {
        [self.left, self.top, self.right, self.bottom]
            .into_iter()
            .try_for_each(|width| check_length(width, name))
    }

    /// The factor that makes opposite sides just fill a rectangle. It is infinite if they are all 0.
    fn room_in(self, Bounds { x0, y0, x1, y1 }: Bounds) -> f64 {
        ((x1 - x0).abs() / (self.left + self.right)).min((y1 - y0).abs() / (self.top + self.bottom))
    }

    /// The four lines that cut a rectangle across, and the four that cut it down, with the widths times `scale`.
    fn cuts(self, Bounds { x0, y0, x1, y1 }: Bounds, scale: f64) -> [[f64; 4]; 2] {
        [(x0, x1, self.left, self.right), (y0, y1, self.top, self.bottom)].map(|(start, end, first, last)| {
            let step = scale.copysign(end - start);
            let (low, high) = (start + step * first, end - step * last);
            // Rounding must not let the two sides overlap.
            [start, low, if (high - low) * step < 0.0 { low } else { high }, end]
        })
    }
}

/// One part of an atlas, and where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// The rectangle of the atlas.
    pub source: Bounds,
    /// Places the sprite, which has its corner at the origin and a unit for each pixel.
    pub transform: Affine,
    /// What its colours are multiplied by.
    pub color: Color,
}

impl ImageOptions {
    fn source_in(&self, image: &Image) -> Result<Bounds> {
        let source = self.source.unwrap_or(image.size().into());
        check_source(image, source, "source").map(|()| source)
    }

    /// The paint that stretches a checked `source` over `rect`, or `None` if the source has no area.
    fn paint(&self, image: &Image, source: Bounds, rect: Bounds) -> Result<Option<Paint>> {
        self.tint.check("tint")?;
        if source.x0 == source.x1 || source.y0 == source.y1 {
            return Ok(None);
        }
        let Bounds { x0, y0, x1, y1 } = source.ordered();
        let part = Rect::new(x0 as i32, y0 as i32, x1.ceil() as i32, y1.ceil() as i32);
        let across = (rect.x1 - rect.x0) / (source.x1 - source.x0);
        let down = (rect.y1 - rect.y0) / (source.y1 - source.y0);
        let left = rect.x0 - across * (source.x0 - f64::from(part.x0));
        let top = rect.y0 - down * (source.y0 - f64::from(part.y0));
        let paint = Paint::image_part(image, part, Tiling::new(Extend::Pad, self.sampling))?;
        let paint = paint.transformed(Affine::new([across, 0.0, 0.0, down, left, top]))?;
        Ok(Some(paint.tinted(self.tint)?.blended(self.blend)))
    }
}

impl Scene {
    /// Draws an image stretched over a rectangle.
    pub fn draw_image(
        &mut self,
        image: &Image,
        rect: Bounds,
        sampling: Sampling,
        transform: Affine,
    ) -> Result<()> {
        self.draw_image_with(image, rect, &ImageOptions { sampling, transform, ..ImageOptions::default() })
    }

    /// Draws an image, or a part of it, stretched over a rectangle.
    pub fn draw_image_with(&mut self, image: &Image, rect: Bounds, options: &ImageOptions) -> Result<()> {
        let area = Primitive::rect(rect)?;
        match options.paint(image, options.source_in(image)?, rect)? {
            Some(paint) => self.fill_primitive(area, paint, options.transform),
            None => check_transform(options.transform, "transform"),
        }
    }

    /// Draws a panel without seams. `slices` cut the image into corners, edges and a middle. The corners take the size of
    /// `borders`, which shrink together until they fit, and the rest is stretched between them.
    pub fn draw_nine_slice(
        &mut self,
        image: &Image,
        rect: Bounds,
        slices: Insets,
        borders: Insets,
        options: &ImageOptions,
    ) -> Result<()> {
        let outline = Clip { transform: options.transform, ..Clip::new(Path::rect(rect)?) };
        let source = options.source_in(image)?;
        slices.check("slices").and(borders.check("borders"))?;
        ensure!(
            slices.left + slices.right < (source.x1 - source.x0).abs()
                && slices.top + slices.bottom < (source.y1 - source.y0).abs(),
            InvalidArgument,
            "slices leave no middle in the source, which is {:?}",
            source.edges()
        );
        check_transform(options.transform, "transform")?;
        let (from, to) = (slices.cuts(source, 1.0), borders.cuts(rect, borders.room_in(rect).min(1.0)));
        // Each pixel belongs to one slice. The outer ones reach beyond the panel, whose edge the clip antialiases.
        let reach = (rect.x1 - rect.x0).abs().max((rect.y1 - rect.y0).abs()).max(1.0);
        let painted = to.map(|cuts @ [start, .., end]| {
            let step = reach.copysign(end - start);
            cuts.map(|cut| {
                if cut == start {
                    cut - step
                } else if cut == end {
                    cut + step
                } else {
                    cut
                }
            })
        });
        self.all_or_nothing(|scene| {
            scene.push_layer(Layer::clipped(outline))?;
            for (column, row) in (0..9).map(|index| (index % 3, index / 3)) {
                let slice = |[across, down]: [[f64; 4]; 2]| {
                    Bounds::new(across[column], down[row], across[column + 1], down[row + 1])
                };
                if let Some(paint) = options.paint(image, slice(from), slice(to))? {
                    scene.fill_primitive(
                        Primitive::rect(slice(painted))?,
                        paint.aliased(),
                        options.transform,
                    )?;
                }
            }
            Ok(())
        })
    }

    /// Draws parts of an atlas, in order. A hit test tells them apart by their index.
    ///
    /// The options apply to all, and their `source` must be `None`.
    pub fn draw_sprites(
        &mut self,
        atlas: &Image,
        sprites: impl IntoIterator<Item = Sprite>,
        options: &ImageOptions,
    ) -> Result<()> {
        ensure!(
            options.source.is_none(),
            InvalidArgument,
            "source does not apply to sprites, which have their own"
        );
        check_transform(options.transform, "transform")?;
        let mut batch = self.start_batch();
        // Sprites with one source share a shader.
        let mut paints = HashMap::<[u64; 4], Option<Paint>>::default();
        for (index, Sprite { source, transform, color }) in sprites.into_iter().enumerate() {
            check_source(atlas, source, format_args!("the source of sprites[{index}]"))?;
            check_transform(transform, format_args!("the transform of sprites[{index}]"))?;
            color.check(format_args!("the color of sprites[{index}]"))?;
            let rect = Bounds::new(0.0, 0.0, (source.x1 - source.x0).abs(), (source.y1 - source.y0).abs());
            let paint = match paints.entry(source.edges().map(f64::to_bits)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(options.paint(atlas, source, rect)?),
            };
            let figure = Figure::Primitive(Primitive::rect(rect)?);
            match paint.clone() {
                Some(paint) => batch.add(
                    figure,
                    &Style::Fill(FillRule::NonZero),
                    paint.tinted(color)?,
                    options.transform * transform,
                )?,
                None => batch.end_item(),
            }
        }
        self.draw_batch(batch)
    }
}
