//! Pictures that scenes refer to, and that can change after they are drawn.

#[cfg(feature = "svg")]
mod decode;
mod reduce;
mod sampler;
mod texels;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

#[cfg(feature = "svg")]
pub(crate) use self::decode::Encoded;
pub use self::sampler::{Extend, Sampling};
pub(crate) use self::sampler::{Level, Sampler};
pub(crate) use self::texels::Texels;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_IMAGE_PIXELS, MAX_IMAGE_SIZE};
use crate::base::pixels::{AlphaMode, PixelFormat, check_rows};
use crate::damage::History;
use crate::geometry::Rect;

/// How many reductions of one image are kept.
const MAX_LEVELS: usize = 8;

/// Counts the updates of all images, so that one number says what a canvas has seen.
static CLOCK: AtomicU64 = AtomicU64::new(1);

/// Rows of pixels to be read, top row first.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ImageData<'a> {
    /// The rows. The last needs no padding.
    pub bytes: &'a [u8],
    /// Bytes from one row to the next, or 0 for four times the width.
    pub stride: usize,
    /// The order of each pixel's bytes.
    pub format: PixelFormat,
    /// Whether its colours are multiplied by its alpha.
    pub alpha: AlphaMode,
}

impl<'a> ImageData<'a> {
    /// RGBA8 without padding.
    pub fn new(bytes: &'a [u8], alpha: AlphaMode) -> Self {
        Self { bytes, stride: 0, format: PixelFormat::Rgba8, alpha }
    }
}

/// A picture. Scenes refer to it live: an update shows wherever it is drawn.
///
/// A clone is the same image. Any thread may use it.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    id: u64,
    size: Rect,
    has_pixels: bool,
    state: Mutex<State>,
}

struct State {
    whole: Arc<Texels>,
    /// Least recently used first.
    reduced: Vec<(Level, Arc<Texels>)>,
    updates: History,
}

impl State {
    fn note_update(&mut self, rects: &[Rect]) {
        // Under the lock, so that whoever has seen the clock pass this moment finds the update.
        let moment = CLOCK.fetch_add(1, Ordering::SeqCst) + 1;
        Arc::make_mut(&mut self.whole).moment = moment;
        self.updates.record(moment, rects);
    }
}

impl Image {
    /// An image with a copy of these pixels.
    pub fn new(width: u32, height: u32, data: ImageData) -> Result<Self> {
        let size = check_size(width, height)?;
        let (stride, _) = check_rows(size, data.stride, data.bytes.len())?;
        let mut whole = Texels::new(size, data.needs_wide(size, stride), "the image")?;
        whole.write(size, &data, stride);
        Ok(Self::of(whole, size))
    }

    /// One from the high and the low bytes of its premultiplied channels, which are equally many.
    pub(crate) fn from_halves(width: u32, height: u32, high: &[u8], low: &[u8]) -> Result<Self> {
        let size = check_size(width, height)?;
        Ok(Self::of(Texels::from_halves(size, high, low)?, size))
    }

    /// One whose pixels a renderer holds on its GPU.
    pub(crate) fn without_pixels(width: u32, height: u32) -> Result<Self> {
        let none = Texels { width, height, words: Vec::new(), is_wide: false, moment: 0 };
        Ok(Self::of(none, check_size(width, height)?))
    }

    fn of(mut whole: Texels, size: Rect) -> Self {
        whole.moment = 1;
        let has_pixels = !whole.words.is_empty();
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let state =
            Mutex::new(State { whole: Arc::new(whole), reduced: Vec::new(), updates: History::default() });
        Self(Arc::new(Shared { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), size, has_pixels, state }))
    }

    /// Decodes a PNG, JPEG, GIF or WebP file: its first frame, turned upright. It needs the feature `svg`.
    pub fn from_encoded(bytes: &[u8]) -> Result<Self> {
        cfg_select! {
            feature = "svg" => {
                let unknown = || crate::base::error::error!(InvalidData, "the data is no PNG, JPEG, GIF or WebP");
                Encoded::recognise(bytes).ok_or_else(unknown)?.decode(&mut |_| Ok(()))
            }
            _ => {
                let _ = bytes;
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

    /// Replaces a rectangle, or with `None` all of it. `data` starts at the rectangle's corner.
    ///
    /// Canvases repaint only where that part shows, and prepare nothing again.
    pub fn update(&self, rect: Option<Rect>, data: ImageData) -> Result<()> {
        ensure!(self.has_pixels(), InvalidArgument, "image is a Vulkan image, which only a VkImage updates");
        let (rect @ Rect { x0, y0, x1, y1 }, size) = (rect.unwrap_or(self.0.size), self.0.size);
        ensure!(
            x0 <= x1 && y0 <= y1 && rect.intersect(size) == rect,
            InvalidArgument,
            "rect is ({x0}, {y0}, {x1}, {y1}); it must lie inside the image, which is {} x {}",
            size.x1,
            size.y1
        );
        if rect.is_empty() {
            return Ok(());
        }
        let (stride, _) = check_rows(rect, data.stride, data.bytes.len())?;
        let mut state = self.0.state.lock();
        if !state.whole.is_wide && data.needs_wide(rect, stride) {
            state.whole = Arc::new(state.whole.widened()?);
        }
        Arc::make_mut(&mut state.whole).write(rect, &data, stride);
        state.note_update(&[rect]);
        Ok(())
    }

    /// Says that pixels which it does not hold have changed.
    pub(crate) fn note_update(&self, rects: &[Rect]) {
        self.0.state.lock().note_update(rects);
    }

    pub(crate) fn has_pixels(&self) -> bool {
        self.0.has_pixels
    }

    /// The moment of the last update of any image.
    pub(crate) fn clock() -> u64 {
        CLOCK.load(Ordering::SeqCst)
    }

    /// Unique in the process.
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn size(&self) -> Rect {
        self.0.size
    }

    /// Says whether anything still refers to it.
    pub(crate) fn watch(&self) -> Weak<dyn Send + Sync> {
        Arc::<Shared>::downgrade(&self.0)
    }

    /// The moment of its last update.
    pub(crate) fn moment(&self) -> u64 {
        self.0.state.lock().whole.moment
    }

    /// The rectangles that were updated after a moment.
    pub(crate) fn updates_since(&self, moment: u64) -> Vec<Rect> {
        self.0.state.lock().updates.since(moment, self.0.size).collect()
    }

    /// Its pixels as they are now.
    pub(crate) fn texels(&self, level: Level) -> Result<Arc<Texels>> {
        ensure!(
            self.has_pixels(),
            Unsupported,
            "the scene draws a Vulkan image, whose pixels stay on the GPU"
        );
        let State { whole, reduced, updates } = &mut *self.0.state.lock();
        if level == Level::WHOLE {
            return Ok(Arc::clone(whole));
        }
        let mut texels = match reduced.iter().position(|kept| kept.0 == level) {
            Some(index) => reduced.remove(index).1,
            None => Arc::new(Texels::new(level.size(self.0.size), true, "a reduced image")?),
        };
        if texels.moment != whole.moment {
            let changed = updates.since(texels.moment, self.0.size).fold(Rect::EMPTY, Rect::hull);
            reduce::refresh(Arc::make_mut(&mut texels), whole, level.covering(changed, self.0.size));
        }
        reduced.drain(..reduced.len().saturating_sub(MAX_LEVELS - 1));
        reduced.push((level, Arc::clone(&texels)));
        Ok(texels)
    }
}

fn check_size(width: u32, height: u32) -> Result<Rect> {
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
