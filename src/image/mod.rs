//! Pictures that scenes refer to, and that can change after they are drawn.
//!
//! An [`Image`] is a shared handle. Its pixels are in `texels.rs`: either its own, or a host's buffer that was lent
//! through `lending.rs`. Everything reads those pixels through `plane.rs`. `sampler.rs` chooses how an image is read
//! under a transform, and `reduce.rs` makes the smaller levels that the sampler asks for, which `levels.rs` keeps.
//! `updates.rs` writes pixels, `planar.rs` and `yuv.rs` convert those of video, `decode/` reads image files, and `file.rs` keeps them.
//!
//! Each update is stamped with a *moment* from one global `clock`, and its rectangles are logged, so that a reader can
//! ask what changed since the moment that it last saw. An image's own pixels are copy-on-write, so an update does not
//! disturb a frame that is reading them.

pub(crate) mod clock;
mod decode;
mod file;
mod lending;
mod levels;
mod planar;
pub(crate) mod plane;
mod reduce;
mod sampler;
#[cfg(test)]
mod tests;
mod texels;
mod updates;
pub(crate) mod yuv;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

#[cfg(feature = "svg")]
pub(crate) use self::decode::Encoded;
pub(crate) use self::decode::decode_png;
pub use self::lending::ImageBuffer;
use self::levels::Levels;
pub use self::planar::{PlanarData, PlanarFormat, PlaneData};
use self::plane::Plane;
pub use self::sampler::{Extend, Sampling};
pub(crate) use self::sampler::{Level, Sampler};
pub(crate) use self::texels::Texels;
use self::texels::needs_wide;
pub use self::yuv::{ChromaSiting, YuvMatrix, YuvRange};
use crate::base::color_space::ColorSpace;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIZE, MAX_OPAQUE_RECTS};
use crate::base::pixels::{AlphaMode, PixelFormat, check_rows};
use crate::base::space::Space;
use crate::damage::{History, cut_out};
use crate::geometry::Rect;

/// Rows of pixels to be read, top row first.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ImageData<'a> {
    /// The rows. The last needs no padding.
    pub bytes: &'a [u8],
    /// Bytes from one row to the next, or 0 for rows without padding.
    pub stride: usize,
    /// The format of each pixel.
    pub format: PixelFormat,
    /// Whether its colours are multiplied by its alpha.
    pub alpha: AlphaMode,
    /// What its values mean.
    pub color_space: ColorSpace,
}

impl<'a> ImageData<'a> {
    /// RGBA8 without padding.
    pub fn new(bytes: &'a [u8], alpha: AlphaMode) -> Self {
        Self { bytes, stride: 0, format: PixelFormat::Rgba8, alpha, color_space: ColorSpace::default() }
    }

    fn encoding(&self) -> Encoding {
        Encoding::new(self.format, self.alpha, self.color_space)
    }

    /// Checks that it holds rows of this size. Returns them, and the working space that they are read in.
    fn checked(&self, size: Rect) -> Result<(Plane<'a>, Space)> {
        self.color_space.check()?;
        let (stride, _) = check_rows(size, self.format, self.stride, self.bytes.len())?;
        Ok((self.plane(size, stride), Space::for_image(self.encoding())))
    }
}

/// A picture. Scenes refer to it live: an update shows wherever it is drawn.
///
/// A clone is the same image. Any thread may use it.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

#[cfg(feature = "vello")]
pub(crate) struct WeakImage(Weak<Shared>);

#[cfg(feature = "vello")]
impl WeakImage {
    pub fn upgrade(&self) -> Option<Image> {
        self.0.upgrade().map(Image)
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

struct Shared {
    id: u64,
    size: Rect,
    has_pixels: bool,
    state: Mutex<Contents>,
}

struct Contents {
    short_id: clock::ShortId,
    whole: Arc<Texels>,
    levels: Levels,
    updates: History,
    /// The encoding that the host last gave for the whole image.
    host_layout: Option<Encoding>,
    /// Whether a host's Vulkan image has been lent to it, and not given back.
    has_loan: bool,
    file: Option<file::ImageFile>,
}

impl Contents {
    fn texels(&mut self, level: Level) -> Result<Arc<Texels>> {
        let Texels { size, moment, space, .. } = *self.whole;
        let is_whole = level == Level::whole(level.space);
        if is_whole && self.whole.serves(level.space) {
            return Ok(Arc::clone(&self.whole));
        }
        let mut texels = match self.levels.take(level) {
            Some(texels) => texels,
            None => {
                Arc::new(Texels::new(level.size(size), true, "a copy of an image")?.in_space(level.space))
            }
        };
        if texels.moment != moment {
            let changed = self.updates.since(texels.moment, size).fold(Rect::EMPTY, Rect::hull);
            let texels = Arc::make_mut(&mut texels);
            if is_whole {
                texels.write_converted(changed, (&self.whole.plane(), space), [changed.x0, changed.y0]);
                texels.has_no_alpha = self.whole.is_opaque();
                texels.moment = moment;
            } else {
                // Pixels are averaged in the space that they are blended in.
                let source = self.texels(Level::whole(level.space))?;
                reduce::refresh(texels, (&source, level.part.unwrap_or(size)), level.covering(changed, size));
            }
        }
        self.levels.keep(level, Arc::clone(&texels), size);
        Ok(texels)
    }

    fn note_update(&mut self, rects: &[Rect]) {
        if rects.is_empty() {
            return;
        }
        self.file = None;
        // The clock advances under the image's lock, so that a thread that has seen this moment also finds the update.
        let moment = clock::advance(self.short_id);
        Arc::make_mut(&mut self.whole).moment = moment;
        self.updates.record(moment, rects);
    }
}

impl Image {
    /// An image with a copy of these pixels.
    pub fn new(width: u32, height: u32, data: ImageData) -> Result<Self> {
        let size = check_size(width, height)?;
        let (plane, space) = data.checked(size)?;
        let mut whole = Texels::new(size, needs_wide(&plane), "the image")?.in_space(space);
        whole.write(size, &plane, 0);
        Ok(Self::of(whole, true, Some(data.encoding())))
    }

    /// An image from the high and the low bytes of its premultiplied channels. Both slices have the same length.
    pub(crate) fn from_halves(width: u32, height: u32, halves: [&[u8]; 2], space: Space) -> Result<Self> {
        let size = check_size(width, height)?;
        Ok(Self::of(Texels::from_halves(size, halves, space)?, true, None))
    }

    /// An image whose pixels a renderer holds on its GPU.
    pub(crate) fn without_pixels(width: u32, height: u32, alpha: AlphaMode) -> Result<Self> {
        Ok(Self::of(Texels::absent(check_size(width, height)?, alpha), false, None))
    }

    fn of(mut whole: Texels, has_pixels: bool, host_layout: Option<Encoding>) -> Self {
        whole.moment = 1;
        let size = whole.size;
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let state = Mutex::new(Contents {
            short_id: id as clock::ShortId,
            whole: Arc::new(whole),
            levels: Levels::default(),
            updates: History::for_image(size),
            host_layout,
            has_loan: false,
            file: None,
        });
        Self(Arc::new(Shared { id, size, has_pixels, state }))
    }

    /// Decodes the first frame of a PNG, JPEG, GIF, WebP or BMP file, rotated and flipped as its Exif data says. This needs
    /// the feature `svg`.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        Self::from_admitted(bytes, &mut |_| Ok(()))
    }

    /// `admit` gets the width and the height first, and may refuse them.
    pub(crate) fn from_admitted(bytes: &[u8], admit: &mut dyn FnMut([u32; 2]) -> Result<()>) -> Result<Self> {
        cfg_select! {
            feature = "svg" => {
                let unknown = || crate::base::error::error!(InvalidData, "the data is no PNG, JPEG, GIF, WebP or BMP");
                Encoded::recognise(bytes).ok_or_else(unknown)?.decode(admit)
            }
            _ => {
                let _ = (bytes, admit);
                Err(crate::Error::without_feature("svg"))
            }
        }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.0.size.width()
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.0.size.height()
    }

    /// Sets the rectangles in which the image's alpha counts as full, as a Wayland client does. What lies under them is
    /// not painted, and a pixel there that is not opaque shows over black.
    ///
    /// The rectangles may overlap, be empty or stick out. An image that is opaque all over needs none.
    pub fn set_opaque_region(&self, rects: &[Rect]) -> Result<()> {
        ensure!(
            self.has_pixels(),
            InvalidArgument,
            "image is on the GPU; give it the alpha mode opaque instead"
        );
        let count = rects.len();
        ensure!(
            count <= MAX_OPAQUE_RECTS,
            LimitExceeded,
            "rects has {count} rectangles; the limit is {MAX_OPAQUE_RECTS}"
        );
        let (new, mut state) = (self.within(Some(rects)), self.0.state.lock());
        let old = std::mem::replace(&mut Arc::make_mut(&mut state.whole).opaque_region, new.clone());
        let mut lost = old.clone();
        let mut gained = new.clone();
        for &rect in &new {
            cut_out(&mut lost, rect);
        }
        for &rect in &old {
            cut_out(&mut gained, rect);
        }
        state.note_update(&[lost, gained].concat());
        Ok(())
    }

    /// Visits the rectangles in which the image is known to be opaque.
    pub(crate) fn for_each_opaque(&self, visit: impl FnMut(Rect)) {
        let whole = &self.0.state.lock().whole;
        let rects = if whole.is_opaque() { std::slice::from_ref(&whole.size) } else { &whole.opaque_region };
        rects.iter().copied().for_each(visit);
    }

    /// Whether the image was last updated at `moment`, and is known to be opaque all over.
    pub(crate) fn is_opaque_at(&self, moment: u64) -> bool {
        let whole = &self.0.state.lock().whole;
        whole.moment == moment && whole.is_opaque()
    }

    /// The parts of `rects` that lie inside the image, or with `None` the whole image.
    fn within(&self, rects: Option<&[Rect]>) -> Vec<Rect> {
        let size = self.size();
        let rects = rects.unwrap_or(std::slice::from_ref(&self.0.size));
        rects.iter().map(|rect| rect.intersect(size)).filter(|rect| !rect.is_empty()).collect()
    }

    fn check_has_pixels(&self) -> Result<()> {
        ensure!(
            self.has_pixels(),
            InvalidArgument,
            "image is a Vulkan image, a texture or a target's, which only the GPU updates"
        );
        Ok(())
    }

    /// Logs a change to pixels that are held elsewhere, such as on the GPU.
    pub(crate) fn note_update(&self, rects: &[Rect]) {
        self.0.state.lock().note_update(rects);
    }

    /// Logs that a host's Vulkan image has been lent to it, which differs in these rectangles.
    pub(crate) fn note_loan(&self, rects: &[Rect]) {
        let mut state = self.0.state.lock();
        state.has_loan = true;
        state.note_update(rects);
    }

    /// The encoding that the host last gave for the whole image.
    pub(crate) fn host_layout(&self) -> Option<Encoding> {
        self.0.state.lock().host_layout
    }

    pub(crate) fn has_loan(&self) -> bool {
        self.0.state.lock().has_loan
    }

    pub(crate) fn has_pixels(&self) -> bool {
        self.0.has_pixels
    }

    pub(crate) fn short_id(&self) -> clock::ShortId {
        self.0.id as clock::ShortId
    }

    /// Unique in the process.
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn size(&self) -> Rect {
        self.0.size
    }

    /// A weak reference, which tells whether anything still refers to the image.
    pub(crate) fn watch(&self) -> Weak<dyn Send + Sync> {
        Arc::<Shared>::downgrade(&self.0)
    }

    /// A handle that does not keep the image alive.
    #[cfg(feature = "vello")]
    pub(crate) fn downgrade(&self) -> WeakImage {
        WeakImage(Arc::downgrade(&self.0))
    }

    /// The moment of its last update.
    pub(crate) fn moment(&self) -> u64 {
        self.0.state.lock().whole.moment
    }

    /// The rectangles that were updated after a moment.
    pub(crate) fn updates_since(&self, moment: u64) -> Vec<Rect> {
        self.0.state.lock().updates.since(moment, self.0.size).collect()
    }

    /// The image's present pixels at a level. A reduced or converted level is cached, and recomputed only where the image changed.
    pub(crate) fn texels(&self, level: Level) -> Result<Arc<Texels>> {
        ensure!(
            self.has_pixels(),
            Unsupported,
            "the pixels of a Vulkan image, a texture, a dma-buf or a target's image stay on the GPU"
        );
        self.0.state.lock().texels(level)
    }

    /// The working space that holds the image's pixels without loss.
    pub(crate) fn own_space(&self) -> Space {
        self.0.state.lock().whole.space
    }
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<Rect> {
    for (name, side) in [("width", width), ("height", height)] {
        ensure!(side > 0, InvalidArgument, "{name} is 0; it must be at least 1");
        ensure!(side <= MAX_IMAGE_SIZE, LimitExceeded, "{name} is {side}; the limit is {MAX_IMAGE_SIZE}");
    }
    let size = Rect::of_size(width, height);
    ensure!(
        size.area() <= MAX_IMAGE_PIXELS,
        LimitExceeded,
        "an image of {width} x {height} is past the limit of {MAX_IMAGE_PIXELS} pixels"
    );
    Ok(size)
}

/// Images are equal when one is a clone of the other.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Image({} x {})", self.width(), self.height())
    }
}
