//! Copies a target's pixels into images, on the back end that holds them.

use parking_lot::Mutex;

use super::TargetState;
use super::options::TargetKind;
use crate::base::error::{Result, ensure, error, try_vec};
use crate::base::pixels::{AlphaMode, Pixels};
use crate::frame::engine::Engine;
use crate::frame::gpu_images::HostFormat;
use crate::frame::job::Surface;
use crate::geometry::Rect;
use crate::gpu::Conversion;
use crate::image::{Image, ImageData};

/// A target remembers what this many images show. Any other gets all of it.
const MAX_COPIES: usize = 8;

/// An image that the target has been copied to.
pub(crate) struct Copied {
    image: u64,
    /// The image's moment after that, and the newest frame that the target had.
    moment: u64,
    submission: u64,
}

impl TargetState {
    /// A new image with the pixels that reading the target would give.
    pub fn new_image(&mut self, engine: &Mutex<Engine>) -> Result<Image> {
        let (width, height) = (self.options.width, self.options.height);
        self.select(None);
        let image = if matches!(self.surface()?, Surface::Gpu(_)) {
            let encoding = self.options.read_encoding();
            let image = Image::without_pixels(width, height, encoding.alpha)?;
            engine.lock().backends.add_gpu_image(
                &image,
                HostFormat::Target(encoding.format),
                encoding.alpha,
                encoding.color_space,
            )?;
            image
        } else {
            let pixels = self.read_region(engine)?;
            let image = Image::new(width, height, self.data(&pixels))?;
            self.note_copy(&image);
            return Ok(image);
        };
        self.update_image(engine, &image).map(|()| image)
    }

    /// Copies what an image from [`Self::new_image`] lacks.
    pub fn update_image(&mut self, engine: &Mutex<Engine>, image: &Image) -> Result<()> {
        let (width, height) = (self.options.width, self.options.height);
        ensure!(
            image.size() == Rect::of_size(width, height),
            InvalidArgument,
            "image is {} x {}, but the target is {width} x {height}",
            image.width(),
            image.height()
        );
        let known = self.copies.iter().find(|it| (it.image, it.moment) == (image.id(), image.moment()));
        match known {
            Some(known) => self.region.set(self.written.since(known.submission, self.size()), self.size()),
            None => self.select(None),
        }
        if let Surface::Gpu(picture) = self.surface()? {
            let conversion = Conversion {
                transform: self.options.transform,
                is_from_straight: self.options.alpha == AlphaMode::Straight,
                space: self.options.space(),
                blends: false,
                grade: self.storage.gpu_grade.as_deref().cloned(),
            };
            let from = (picture, &conversion, self.options.read_encoding());
            engine.lock().backends.update_gpu_image_from_target(image, from, &self.region)?;
        } else if !self.region.is_empty() {
            let pixels = self.read_region(engine)?;
            let all = self.data(&pixels);
            for rect in self.in_buffer(&self.region) {
                let start = rect.y0 as usize * all.stride + rect.x0 as usize * all.format.pixel_bytes();
                image.update(Some(rect), ImageData { bytes: &pixels[start..], ..all })?;
            }
        }
        self.note_copy(image);
        Ok(())
    }

    pub(super) fn surface(&self) -> Result<&Surface> {
        // A dma-buf target has one only on the GPU, and both back ends must answer alike.
        self.storage.surface.as_ref().filter(|_| self.options.kind != TargetKind::Dmabuf).ok_or_else(|| {
            match self.options.kind {
                TargetKind::HostMemory => {
                    error!(InvalidArgument, "target is host memory, which only its host holds")
                }
                _ => error!(
                    InvalidArgument,
                    "target is painted straight into its host's images, and keeps no picture"
                ),
            }
        })
    }

    /// Rows for the whole target, of which `region` is filled.
    fn read_region(&mut self, engine: &Mutex<Engine>) -> Result<Vec<u8>> {
        let encoding = self.options.read_encoding();
        let mut pixels =
            try_vec(0, self.size().area() as usize * encoding.format.pixel_bytes(), "the picture")?;
        self.read(engine, Pixels::new(&mut pixels, 0), encoding).map(|()| pixels)
    }

    fn data<'a>(&self, bytes: &'a [u8]) -> ImageData<'a> {
        let encoding = self.options.read_encoding();
        let stride = self.options.width as usize * encoding.format.pixel_bytes();
        ImageData {
            bytes,
            stride,
            format: encoding.format,
            alpha: encoding.alpha,
            color_space: encoding.color_space,
        }
    }

    fn note_copy(&mut self, image: &Image) {
        self.copies.retain(|copied| copied.image != image.id());
        self.copies.drain(..self.copies.len().saturating_sub(MAX_COPIES - 1));
        self.copies.push(Copied {
            image: image.id(),
            moment: image.moment(),
            submission: self.written.newest(),
        });
    }
}
