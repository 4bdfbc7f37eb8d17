//! Images that read a host's buffer in place.

use std::fmt;
use std::sync::Arc;

use super::{Image, Texels, check_size};
use crate::base::color_space::ColorSpace;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::pixels::{AlphaMode, PixelFormat, check_rows};
use crate::geometry::Rect;

/// Rows of pixels, top row first, that an [`Image`] reads in place.
///
/// The image drops `owner` once it has other pixels and no frame reads these, which is how a host learns that the
/// buffer is free. That can happen inside a render, so the owner's `Drop` must not call Touchup.
#[derive(Clone)]
#[non_exhaustive]
pub struct ImageBuffer {
    /// The memory that holds the rows. The last row needs no padding.
    pub owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// Bytes from one row to the next, or 0 for rows without padding.
    pub stride: usize,
    /// The format of each pixel.
    pub format: PixelFormat,
    /// Whether its colours are multiplied by its alpha.
    pub alpha: AlphaMode,
    /// What its values mean. Beyond 8-bit sRGB, frames read a converted copy of the damaged parts.
    pub color_space: ColorSpace,
}

impl ImageBuffer {
    /// RGBA8 without padding.
    pub fn new(owner: Arc<dyn AsRef<[u8]> + Send + Sync>, alpha: AlphaMode) -> Self {
        Self { owner, stride: 0, format: PixelFormat::Rgba8, alpha, color_space: ColorSpace::default() }
    }

    pub(super) fn encoding(&self) -> Encoding {
        Encoding::new(self.format, self.alpha, self.color_space)
    }

    fn into_texels(self, size: Rect) -> Result<Texels> {
        self.color_space.check()?;
        let (stride, _) = check_rows(size, self.format, self.stride, (*self.owner).as_ref().len())?;
        Ok(Texels::lent(size, self, stride))
    }
}

impl fmt::Debug for ImageBuffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ImageBuffer({:?}, {:?})", self.format, self.alpha)
    }
}

impl Image {
    /// An image that reads this buffer, and makes no copy of it.
    pub fn from_buffer(width: u32, height: u32, buffer: ImageBuffer) -> Result<Self> {
        let layout = Some(buffer.encoding());
        Ok(Self::of(buffer.into_texels(check_size(width, height)?)?, true, layout))
    }

    /// Makes the image read this buffer from now on. `damage` says where the buffer differs from the previous picture,
    /// and `None` means anywhere.
    ///
    /// The rectangles may overlap, be empty or stick out.
    pub fn set_buffer(&self, buffer: ImageBuffer, damage: Option<&[Rect]>) -> Result<()> {
        self.check_has_pixels()?;
        let layout = Some(buffer.encoding());
        let texels = buffer.into_texels(self.size())?;
        let mut state = self.0.state.lock();
        // A change of layout changes every pixel, which a client's damage does not report.
        let is_alike = std::mem::replace(&mut state.host_layout, layout) == layout;
        let texels = Arc::new(texels.following(&state.whole));
        let old = std::mem::replace(&mut state.whole, texels);
        state.note_update(&self.within(damage.filter(|_| is_alike)));
        // The owner is dropped outside the lock.
        drop(state);
        drop(old);
        Ok(())
    }

    /// Says that the host has written to these rectangles of the buffer, or with `None` to all of it.
    pub fn invalidate(&self, rects: Option<&[Rect]>) -> Result<()> {
        let mut state = self.0.state.lock();
        ensure!(
            state.whole.is_lent(),
            InvalidArgument,
            "image has no buffer of the host's; update it instead"
        );
        state.note_update(&self.within(rects));
        Ok(())
    }

    /// Copies the buffer's pixels, and lets go of the buffer. It also ends the loan of a Vulkan image, which
    /// is not copied. Does nothing to any other image.
    pub fn release_buffer(&self) -> Result<()> {
        let mut state = self.0.state.lock();
        state.has_loan = false;
        let copy = state.whole.is_lent().then(|| state.whole.copied(false, state.whole.space)).transpose()?;
        let old = copy.map(|copy| std::mem::replace(&mut state.whole, Arc::new(copy)));
        drop(state);
        drop(old);
        Ok(())
    }

    /// Whether more than `count` handles refer to the image, counting those in scenes and paints.
    pub(crate) fn has_more_users_than(&self, count: usize) -> bool {
        Arc::strong_count(&self.0) > count
    }
}
