//! Makes an image ready for a pass. The CPU reads it in place. The GPU keeps a copy in its texel buffer, to which
//! only changes are uploaded.

use std::sync::Weak;

use foldhash::HashSet;
use kurbo::Vec2;

use super::HAS_GPU;
use super::attempt::{Attempt, Flow, Output};
use super::backends::Backends;
use super::rasters::{Entry, Key};
use super::uses::Use;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_SHRUNK_PIXELS;
use crate::filter::{View, WIDE_WORDS};
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::{Fetch, Reading};
use crate::image::{Image, Level};
use crate::prepare::{Binding, Raster};

/// A host's buffer is converted for the GPU in bands of about this many pixels.
const PIXELS_PER_UPLOAD: u32 = 1 << 21;

/// Each part of an image that shrinks gets a copy of its own, so parts that overlap could take memory without end.
pub(super) fn check_shrunk_parts(uses: &[Use]) -> Result<()> {
    let parts = uses.iter().filter_map(|used| match &used.raster {
        Raster::Image(image, level) => level.part.map(|part| (image.id(), *level, part.area())),
        _ => None,
    });
    let pixels: u64 = parts.collect::<HashSet<_>>().into_iter().map(|(.., area)| area).sum();
    ensure!(
        pixels <= MAX_SHRUNK_PIXELS,
        LimitExceeded,
        "the frame shrinks parts of images that have {pixels} pixels in all; the limit is {MAX_SHRUNK_PIXELS}"
    );
    Ok(())
}

impl Backends {
    pub(super) fn bind_image(
        &mut self,
        used: &Use,
        image: &Image,
        level: Level,
        attempt: &mut Attempt,
    ) -> Flow<Binding> {
        let (view, moment, is_opaque) = if matches!(attempt.output, Output::Cpu(_)) {
            let texels = if image.has_pixels() {
                image.texels(level)?
            } else {
                self.read_back(image)?.texels(level)?
            };
            let moment = if image.has_pixels() { texels.moment } else { image.moment() };
            let is_opaque = texels.is_opaque();
            (self.cpu.hold_image(texels), moment, is_opaque)
        } else {
            let key = self.upload_image(image, level, attempt)?;
            let (entry, _) = self.rasters(attempt).get(&key).expect("it was just made");
            (entry.view, entry.moment, image.is_opaque_at(entry.moment))
        };
        let Use { position, count, .. } = *used;
        Ok(Binding { position, count, view, is_placed: false, is_opaque, version: (image.id(), moment) })
    }

    fn upload_image(&mut self, image: &Image, level: Level, attempt: &mut Attempt) -> Flow<Key> {
        if !image.has_pixels() {
            // Whether the frame is refused must not depend on what the texel buffer holds.
            self.gpu_images.source_of(image)?;
        }
        let key = Key::Image(image.id(), level);
        let kept = self.rasters(attempt).get(&key).map(|(entry, _)| (entry.view, entry.moment));
        if kept.is_some_and(|(_, moment)| moment == image.moment()) {
            return Ok(key);
        }
        if !image.has_pixels() {
            return self.fetch_image(image, level, kept, attempt);
        }
        let texels = image.texels(level)?;
        // An update can change whether an image's texels are wide, and the image then needs a new range.
        let (view, changed) = match kept.filter(|(view, _)| view.is_wide() == texels.is_wide()) {
            Some((view, moment)) => {
                let updated = image.updates_since(moment).into_iter().fold(Rect::EMPTY, Rect::hull);
                (view, level.covering(updated, image.size()))
            }
            None => (self.add_image(image, level, texels.is_wide(), attempt)?, texels.size),
        };
        let rows = PIXELS_PER_UPLOAD.div_ceil(view.stride) as i32;
        for top in (changed.y0..changed.y1).step_by(rows as usize) {
            let bottom = changed.y1.min(top + rows);
            let words = texels.words(top..bottom)?;
            let base = view.address_of(0, top);
            let start = view.address_of(changed.x0, top);
            let end = view.address_of(changed.x1 - 1, bottom - 1) + view.texel_words;
            let gpu = self.gpu.as_mut().expect(HAS_GPU);
            gpu.write_texels(start, &words[(start - base) as usize..(end - base) as usize])?;
        }
        self.rasters(attempt).get(&key).expect("it is in use").0.moment = texels.moment;
        Ok(key)
    }

    /// Updates a level of an image that stays on the GPU, in the texel buffer. `kept` is the view and the
    /// moment of the copy that is there already.
    fn fetch_image(
        &mut self,
        image: &Image,
        level: Level,
        kept: Option<(View, u64)>,
        attempt: &mut Attempt,
    ) -> Flow<Key> {
        let pixels = self.gpu_images.source_of(image)?.clone();
        let key = Key::Image(image.id(), level);
        let size = level.size(image.size());
        let moment = image.moment();
        let to = match kept {
            Some((view, since)) => {
                let changed = image.updates_since(since).into_iter().fold(Rect::EMPTY, Rect::hull);
                view.cropped(level.covering(changed, image.size()))
            }
            None => {
                let is_wide = level != Level::WHOLE || !pixels.encoding().is_narrow();
                self.add_image(image, level, is_wide, attempt)?
            }
        };
        let source = level.part.unwrap_or(image.size());
        let fetch = Fetch {
            transform: OutputTransform::Normal,
            source,
            reduced: size,
            to,
            space: level.space,
            reading: Reading::Image,
        };
        let scratch = match fetch.scratch_words() {
            0 => 0..0,
            words => self.rasters(attempt).allocate(words)?,
        };
        pixels.fetch(self.gpu.as_ref().expect(HAS_GPU), fetch, scratch.start)?;
        self.rasters(attempt).free(scratch);
        self.rasters(attempt).get(&key).expect("it is in use").0.moment = moment;
        Ok(key)
    }

    /// Makes room for a level of an image, which the caller must fill.
    fn add_image(&mut self, image: &Image, level: Level, is_wide: bool, attempt: &mut Attempt) -> Flow<View> {
        let size = level.size(image.size());
        let texel_words = if is_wide { WIDE_WORDS } else { 1 };
        let range = self.rasters(attempt).allocate(size.area() * u64::from(texel_words))?;
        let view = View { texel_words, ..View::dense(size, range.start) };
        // A part that moves has a new level in each frame, so a part's level lasts only while it is painted.
        let owner = if level.part.is_some() { Weak::<()>::new() } else { image.watch() };
        let entry = Entry { range, view, base: Vec2::ZERO, covers: size.into(), moment: 0, owner };
        self.rasters(attempt).insert(Key::Image(image.id(), level), entry);
        Ok(view)
    }
}
