//! An image's pixels at one level and moment: a copy of its own, or a buffer that a host has lent.
//!
//! A copy is premultiplied, and in bytes for as long as that loses nothing. Premultiplying a translucent pixel gives
//! channels that no byte holds, so an image that gets one becomes *wide*. So does one beyond 8-bit sRGB, whose
//! pixels are kept in a working space that holds them.

use std::borrow::Cow;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::plane::{Layout, Plane};
use super::{ImageBuffer, ImageData};
use crate::base::conversion::Converter;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, try_vec};
use crate::base::half;
use crate::base::pixels::{AlphaMode, BYTES_PER_PIXEL, PixelFormat};
use crate::base::space::Space;
use crate::base::wide::Wide;
use crate::geometry::Rect;

#[derive(Clone)]
pub(crate) struct Texels {
    pub size: Rect,
    store: Store,
    stride: usize,
    layout: Layout,
    /// What its pixels mean, once they are read.
    pub space: Space,
    /// Where the host has said that alpha counts as full.
    pub opaque_region: Vec<Rect>,
    /// Whether every pixel is known to be opaque, even without `opaque_region`.
    pub has_no_alpha: bool,
    /// The moment of the last update that these pixels include.
    pub moment: u64,
}

#[derive(Clone)]
enum Store {
    Own(Vec<u32>),
    Lent(Arc<dyn AsRef<[u8]> + Send + Sync>),
}

impl<'a> ImageData<'a> {
    /// `stride` is in bytes, with the default of 0 already resolved.
    pub(super) fn plane(&self, size: Rect, stride: usize) -> Plane<'a> {
        let size = Rect::of_size(size.width(), size.height());
        let layout = Layout::of(self.encoding());
        Plane::new(self.bytes, stride, size, layout)
    }
}

/// Whether a premultiplied copy of the plane needs 16 bits a channel.
pub(super) fn needs_wide(plane: &Plane) -> bool {
    let has_translucent = |row: &[u8]| {
        let pixels = &row.as_chunks::<BYTES_PER_PIXEL>().0[..plane.size.x1 as usize];
        pixels.iter().any(|pixel| !matches!(pixel[3], 0 | 0xff))
    };
    match plane.layout {
        Layout::Host(_, AlphaMode::Straight) => {
            plane.bytes.chunks(plane.stride).take(plane.size.y1 as usize).any(has_translucent)
        }
        layout => !layout.fits_bytes(),
    }
}

impl Texels {
    /// Transparent, and older than any update.
    pub(super) fn new(size: Rect, is_wide: bool, name: &str) -> Result<Self> {
        let layout = if is_wide { Layout::Wide } else { Layout::Narrow };
        let words = try_vec(0, (size.area() as usize) << u32::from(is_wide), name)?;
        Ok(Self::of(size, Store::Own(words), size.width() as usize * layout.pixel_bytes(), layout))
    }

    /// A placeholder for an image whose pixels are held elsewhere.
    pub(super) fn absent(size: Rect, alpha: AlphaMode) -> Self {
        Self::of(size, Store::Own(Vec::new()), 0, Layout::Host(PixelFormat::Rgba8, alpha))
    }

    /// `stride` is in bytes, with the default of 0 already resolved, and must have been checked.
    pub(super) fn lent(size: Rect, buffer: ImageBuffer, stride: usize) -> Self {
        let encoding = buffer.encoding();
        Self::of(size, Store::Lent(buffer.owner), stride, Layout::of(encoding))
            .in_space(Space::for_image(encoding))
    }

    fn of(size: Rect, store: Store, stride: usize, layout: Layout) -> Self {
        let has_no_alpha = matches!(
            layout,
            Layout::Host(_, AlphaMode::Opaque) | Layout::Deep(Encoding { alpha: AlphaMode::Opaque, .. })
        );
        Self {
            size,
            store,
            stride,
            layout,
            space: Space::SRGB,
            opaque_region: Vec::new(),
            has_no_alpha,
            moment: 0,
        }
    }

    pub(super) fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Whether a frame in this working space can read the pixels as they are.
    pub(super) fn serves(&self, space: Space) -> bool {
        self.space == space && !matches!(self.layout, Layout::Deep(_))
    }

    /// Replaces a rectangle with the pixels of `from` from `corner` on, which are in `space`. `self` must own its
    /// pixels, and be wide.
    pub(super) fn write_converted(&mut self, rect: Rect, (from, space): (&Plane, Space), corner: [i32; 2]) {
        let converter = (space != self.space).then(|| Converter::new(space.coding(), self.space.coding()));
        let (stride, level) = (self.size.width() as usize, Level::new());
        let mut is_opaque = true;
        for (y, row) in (rect.y0..rect.y1).zip(corner[1]..) {
            let pixels =
                &mut self.wide_pixels_mut()[y as usize * stride..][rect.x0 as usize..rect.x1 as usize];
            dispatch!(level, simd => from.read_wide(simd, [corner[0], row], pixels));
            for pixel in pixels {
                *pixel = converter.as_ref().map_or(*pixel, |converter| converter.pixel(*pixel));
                is_opaque &= pixel[3] == u16::MAX;
            }
        }
        self.has_no_alpha = is_opaque && (self.has_no_alpha || rect == self.size);
    }

    pub(super) fn from_halves(size: Rect, [high, low]: [&[u8]; 2], space: Space) -> Result<Self> {
        let mut texels = Self::new(size, true, "the image")?.in_space(space);
        let halves = high.as_chunks::<4>().0.iter().zip(low.as_chunks::<4>().0);
        for (pixel, (high, low)) in texels.wide_pixels_mut().iter_mut().zip(halves) {
            let channels: Wide = std::array::from_fn(|at| u16::from_be_bytes([high[at], low[at]]));
            *pixel = match space.is_float {
                true => half::pixel_of(half::floats_of(channels, true), true),
                false => channels,
            };
        }
        Ok(texels)
    }

    pub(super) fn is_lent(&self) -> bool {
        matches!(self.store, Store::Lent(_))
    }

    /// Whether its premultiplied channels take 16 bits.
    pub fn is_wide(&self) -> bool {
        !self.layout.fits_bytes()
    }

    pub fn is_opaque(&self) -> bool {
        self.has_no_alpha || self.opaque_region.contains(&self.size)
    }

    #[inline]
    pub fn plane(&self) -> Plane<'_> {
        let bytes = match &self.store {
            Store::Own(words) => bytemuck::cast_slice(words),
            Store::Lent(owner) => (**owner).as_ref(),
        };
        let Self { size, stride, layout, .. } = *self;
        // There is no alpha to overrule in a picture that is opaque anyway.
        let opaque_region = if self.has_no_alpha { &[][..] } else { &self.opaque_region };
        Plane { opaque_region, is_opaque: self.is_opaque(), ..Plane::new(bytes, stride, size, layout) }
    }

    /// Some of its rows without gaps, premultiplied: a word for each pixel, or two if it is wide.
    pub fn words(&self, rows: std::ops::Range<i32>) -> Result<Cow<'_, [u32]>> {
        if let (Store::Own(words), []) = (&self.store, self.plane().opaque_region) {
            let [start, end] = [rows.start, rows.end].map(|y| y as usize * self.stride / size_of::<u32>());
            return Ok(Cow::Borrowed(&words[start..end]));
        }
        let size = Rect::of_size(self.size.width(), rows.len() as u32);
        let mut copy = Self::new(size, self.is_wide(), "the image")?;
        copy.write(size, &self.plane(), rows.start);
        Ok(Cow::Owned(std::mem::take(copy.own_words())))
    }

    /// The same picture in memory of its own, and in `space`.
    pub(super) fn copied(&self, is_wide: bool, space: Space) -> Result<Self> {
        let plane = Plane { opaque_region: &[], ..self.plane() };
        let is_wide = is_wide || space != Space::SRGB || needs_wide(&plane);
        let mut copy = Self::new(self.size, is_wide, "the image")?.in_space(space);
        match space == self.space {
            true => copy.write(self.size, &plane, 0),
            false => copy.write_converted(self.size, (&plane, self.space), [0, 0]),
        }
        Ok(copy.following(self))
    }

    /// With the opaque region and the moment of the pixels that it replaces.
    pub(super) fn following(self, old: &Self) -> Self {
        Self { opaque_region: old.opaque_region.clone(), moment: old.moment, ..self }
    }

    fn own_words(&mut self) -> &mut Vec<u32> {
        match &mut self.store {
            Store::Own(words) => words,
            Store::Lent(_) => unreachable!("a host's buffer is never written"),
        }
    }

    /// `self` must own its pixels, and be wide.
    pub(super) fn wide_pixels_mut(&mut self) -> &mut [Wide] {
        bytemuck::cast_slice_mut(self.own_words())
    }

    /// Replaces a rectangle with the rows of `from`, starting at row `top`. `self` must own its pixels, and be wide if
    /// those rows need that.
    pub(super) fn write(&mut self, rect: Rect, from: &Plane, top: i32) {
        let is_opaque = dispatch!(Level::new(), simd => self.write_rows(simd, rect, from, top));
        self.has_no_alpha = is_opaque && (self.has_no_alpha || rect == self.size);
    }

    /// Returns whether the written pixels are known to be opaque.
    #[inline(always)]
    fn write_rows<S: Simd>(&mut self, simd: S, rect: Rect, from: &Plane, top: i32) -> bool {
        let width = rect.width() as usize;
        let mut is_opaque = true;
        for (y, row) in (rect.y0..rect.y1).zip(top..) {
            let start = y as usize * self.size.width() as usize + rect.x0 as usize;
            if self.is_wide() {
                let pixels = &mut self.wide_pixels_mut()[start..][..width];
                from.read_wide(simd, [0, row], pixels);
                is_opaque = is_opaque && pixels.iter().all(|pixel| pixel[3] == u16::MAX);
            } else {
                let pixels = bytemuck::cast_slice_mut(&mut self.own_words()[start..][..width]);
                is_opaque &= from.read_bytes(simd, [0, row], PixelFormat::Rgba8, pixels);
            }
        }
        is_opaque
    }
}
