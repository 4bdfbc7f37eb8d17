//! The pixels of images, and of the parts that a format cannot express.

use std::sync::Arc;

use kurbo::Affine;

use super::{Format, Place, Simplifier};
use crate::base::color::Color;
use crate::base::error::{Result, ensure, try_reserve};
use crate::base::limits::{MAX_IMAGE_SIZE, MAX_RASTERIZED_PIXELS};
use crate::base::space::Space;
use crate::export::plain::{Item, Picture, Pixmap};
use crate::export::{RasterCause, Rasterized};
use crate::geometry::{Bounds, Rect};
use crate::image::{Image, Level};
use crate::scene::{Draw, Recording, Scene};

fn tint(pixels: &mut [u8], color @ Color { r, g, b, a }: Color) {
    if color != Color::WHITE {
        for (byte, factor) in pixels.iter_mut().zip([r, g, b, a].into_iter().cycle()) {
            *byte = (f32::from(*byte) * factor + 0.5) as u8;
        }
    }
}

/// How many pixels away a recording's backdrops can read, if each reads what the one before it has painted.
fn backdrop_reach(recording: &Recording, to_pixels: Affine) -> f64 {
    if !recording.extent.has_backdrops {
        return 0.0;
    }
    let reach = |draw: &Draw| match draw {
        Draw::Backdrop(backdrop) => {
            backdrop.filter.influence(to_pixels).edges().into_iter().map(f64::abs).fold(1.0, f64::max)
        }
        Draw::Instances { content, instances } => {
            instances.iter().map(|it| backdrop_reach(content, to_pixels * it.transform)).sum()
        }
        Draw::Layer { content, .. } => backdrop_reach(content, to_pixels),
        Draw::Projected { content, .. } if content.extent.has_backdrops => Bounds::EVERYWHERE.x1,
        _ => 0.0,
    };
    recording.commands().map(|command| reach(&command.draw)).sum()
}

impl Simplifier<'_> {
    /// A part of an image, whose colours the place's opaque tint multiplies.
    pub(super) fn pixmap(&mut self, image: &Image, part: Rect, place: &Place) -> Result<Arc<Pixmap>> {
        let (color, size) = (place.tint, [part.width(), part.height()]);
        let is_whole = part == image.size() && color == Color::WHITE;
        let jpeg = image.file().filter(|file| file.is_plain_jpeg && is_whole).map(|file| file.bytes);
        // A PDF's luminance masks are made grey.
        let needs_pixels = self.format == Format::Host || (self.format == Format::Pdf && place.is_luminance);
        if jpeg.is_some() && !needs_pixels {
            let unread = || Arc::new(Pixmap { size, pixels: Vec::new(), jpeg });
            return Ok(Arc::clone(self.jpegs.entry(image.id()).or_insert_with(unread)));
        }
        let key = (image.id(), bytemuck::cast(part), [color.r, color.g, color.b].map(f32::to_bits));
        if let Some(known) = self.pixmaps.get(&key) {
            return Ok(Arc::clone(known));
        }
        if !is_whole {
            self.count_pixels(part.area() as f64)?;
        }
        let texels = image.texels(Level::whole(Space::SRGB))?;
        let (words, words_each) = (texels.words(part.y0..part.y1)?, 1 + usize::from(texels.is_wide()));
        let mut pixels = Vec::new();
        try_reserve(&mut pixels, 4 * part.area() as usize, "an image of the document")?;
        for row in words.chunks(words_each * image.width() as usize) {
            for pixel in row.chunks(words_each).skip(part.x0 as usize).take(part.width() as usize) {
                let [red, green, blue, alpha] = match *pixel {
                    [first, second] => bytemuck::cast::<_, [u16; 4]>([first, second]).map(u32::from),
                    _ => pixel[0].to_ne_bytes().map(|byte| 257 * u32::from(byte)),
                };
                let share =
                    |value: u32, whole: u32| ((255 * value + whole / 2) / whole.max(1)).min(255) as u8;
                pixels.extend([
                    share(red, alpha),
                    share(green, alpha),
                    share(blue, alpha),
                    share(alpha, 0xffff),
                ]);
            }
        }
        tint(&mut pixels, color);
        Ok(Arc::clone(self.pixmaps.entry(key).or_insert(Arc::new(Pixmap { size, pixels, jpeg }))))
    }

    fn count_pixels(&mut self, pixels: f64) -> Result<()> {
        self.pixels = self.pixels.saturating_add(pixels as u64);
        ensure!(
            self.pixels <= MAX_RASTERIZED_PIXELS,
            LimitExceeded,
            "the parts that become images pass the limit of {MAX_RASTERIZED_PIXELS} pixels; lower the resolution"
        );
        Ok(())
    }

    /// A picture of content that does not depend on what lies under it.
    pub(super) fn picture_of(
        &mut self,
        content: Arc<Recording>,
        place: &Place,
        cause: RasterCause,
    ) -> Result<Vec<Item>> {
        let placed = Recording::of(place.around(content));
        let picture =
            self.rasterize(Arc::clone(&placed), placed.bounds.intersect(place.visible), place, cause)?;
        Ok(Vec::from_iter(picture.map(Item::Picture)))
    }

    /// The same for a filter's result, whose pixels a colour then multiplies.
    pub(super) fn tinted_picture_of(
        &mut self,
        content: Arc<Recording>,
        color: Color,
        place: &Place,
    ) -> Result<Vec<Item>> {
        let mut items = self.picture_of(content, place, RasterCause::Filter)?;
        if let [Item::Picture(picture)] = &mut items[..] {
            tint(&mut Arc::get_mut(&mut picture.pixmap).expect("it was just made").pixels, color);
        }
        Ok(items)
    }

    /// A box of a recording that lies on the page.
    pub(super) fn rasterize(
        &mut self,
        drawn: Arc<Recording>,
        bounds: Bounds,
        place: &Place,
        cause: RasterCause,
    ) -> Result<Option<Picture>> {
        let to_pixels = Affine::scale(self.resolution);
        let kept = bounds.transformed(to_pixels).rounded_out();
        if !(kept.x0 < kept.x1 && kept.y0 < kept.y1) {
            return Ok(None);
        }
        // Backdrops read beyond the box.
        let reach = backdrop_reach(&drawn, to_pixels);
        let painted = if reach > 0.0 {
            kept.hull(
                kept.inflated(reach, reach).intersect(place.visible.transformed(to_pixels)).rounded_out(),
            )
        } else {
            kept
        };
        let side = painted.longest_side();
        ensure!(
            side <= f64::from(MAX_IMAGE_SIZE),
            LimitExceeded,
            "a part that becomes an image would be {side} pixels long, and the limit is {MAX_IMAGE_SIZE}; lower the resolution"
        );
        let size_of = |it: Bounds| [(it.x1 - it.x0) as u32, (it.y1 - it.y0) as u32];
        let (size @ [width, height], painted_size) = (size_of(kept), size_of(painted));
        self.count_pixels(f64::from(painted_size[0]) * f64::from(painted_size[1]))?;
        let mut scene = Scene::new();
        scene.draw_scene(&Scene::of(drawn), to_pixels.then_translate((-painted.x0, -painted.y0).into()))?;
        let mut pixels = (self.render)(&scene, painted_size)?;
        if painted != kept {
            let rows = pixels
                .chunks(4 * painted_size[0] as usize)
                .skip((kept.y0 - painted.y0) as usize)
                .take(height as usize);
            pixels = rows
                .flat_map(|row| &row[4 * (kept.x0 - painted.x0) as usize..][..4 * width as usize])
                .copied()
                .collect();
        }
        tint(&mut pixels, if place.is_erasing { Color::BLACK } else { Color::WHITE });
        self.rasterized.push(Rasterized { page: self.page.0, bounds: bounds.moved(self.page.1), cause });
        Ok(Some(Picture {
            pixmap: Arc::new(Pixmap { size, pixels, jpeg: None }),
            transform: to_pixels.inverse() * Affine::translate((kept.x0, kept.y0)),
            is_smooth: true,
            cause: Some(cause),
            tag: place.tag,
        }))
    }
}
