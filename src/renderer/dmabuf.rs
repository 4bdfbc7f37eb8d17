//! The public handle to a dma-buf, and the renderer's calls for those and for sync files.

use std::sync::Arc;
use std::time::Duration;

use super::Renderer;
use crate::base::color_space::ColorSpace;
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::frame::gpu_images::HostFormat;
use crate::geometry::Rect;
use crate::image::{ChromaSiting, Image, ImageData, PlanarData, PlaneData, YuvMatrix, YuvRange};
use crate::interop::Handover;
use crate::interop::dmabuf::{self, Buffer, Content, DmabufFormat, DmabufLayout, Fences, Mapped, Use};

/// A dma-buf that a renderer has imported: a client's buffer, or an output's.
///
/// A clone is the same buffer. Any thread may use it.
#[derive(Clone)]
pub struct Dmabuf(Arc<Shared>);

struct Shared {
    buffer: Arc<Buffer>,
    renderer: Renderer,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.renderer.0.engine.lock().backends.dmabufs.remove(&self.buffer.id);
    }
}

/// How to read a dma-buf into an image.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct DmabufImageOptions {
    /// A sync file to wait for, which stays the caller's. Without one, the buffer's implicit fences are waited for.
    pub wait_fd: Option<i32>,
    /// How YUV gives RGB.
    pub matrix: YuvMatrix,
    /// Which codes of YUV are black and white.
    pub range: YuvRange,
    /// Where chroma lies.
    pub siting: ChromaSiting,
    /// What the RGB values mean.
    pub color_space: ColorSpace,
}

impl Renderer {
    /// The kinds of dma-buf that it takes. The CPU takes linear ones.
    pub fn dmabuf_formats(&self) -> Vec<DmabufFormat> {
        dmabuf::formats(self.device().as_deref())
    }

    /// Imports a dma-buf. That takes time, so do it once for each buffer. The descriptors are duplicated.
    pub fn import_dmabuf(&self, layout: &DmabufLayout) -> Result<Dmabuf> {
        let buffer = Arc::new(Buffer::new(layout)?);
        let backends = &mut self.0.engine.lock().backends;
        match backends.gpu {
            Some(_) => drop(backends.import_dmabuf(&buffer)?),
            None => buffer.check_mappable()?,
        }
        Ok(Dmabuf(Arc::new(Shared { buffer, renderer: self.clone() })))
    }

    /// A new sync file, which the caller owns. It is signalled once all frames and updates so far are complete, and KMS
    /// can wait on it.
    ///
    /// The CPU has none to give, nor have some drivers. The call then waits, and returns `None`.
    pub fn sync_file(&self) -> Result<Option<i32>> {
        let engine = self.0.engine.lock();
        let Some(device) = engine.backends.gpu.as_ref().map(|gpu| Arc::clone(gpu.device())) else {
            return Ok(None);
        };
        let _shield = device.shield_host();
        device.check_alive()?;
        let file = dmabuf::sync_file(&device)?;
        drop(engine);
        if file.is_none() {
            device.wait_in_call(self.0.timeline.newest())?;
        }
        Ok(file)
    }

    /// The `dev_t` of the GPU's render node, to name to clients. It is 0 on the CPU, and if the driver does not say.
    pub fn drm_device(&self) -> u64 {
        self.device().and_then(|device| device.drm_nodes()).map_or(0, |nodes| nodes.render)
    }
}

impl Dmabuf {
    /// An image with a copy of its pixels. On the GPU back end they stay on the GPU, and only its renderer can draw them.
    pub fn to_image(&self, options: &DmabufImageOptions) -> Result<Image> {
        let Shared { buffer, renderer } = &*self.0;
        let (width, height) = (buffer.size.width(), buffer.size.height());
        if renderer.device().is_some() {
            let (format, alpha) = buffer.format.content.decoded();
            let image =
                renderer.gpu_image(width, height, HostFormat::Dmabuf(format), alpha, options.color_space)?;
            return self.update_image(&image, None, options).map(|()| image);
        }
        let mapped = self.map(Use::Read, options.wait_fd)?;
        let planes = mapped.planes();
        match self.planar(&planes, options) {
            Some(planar) => Image::from_planes(width, height, &planar),
            None => Image::new(width, height, self.rgb(planes[0], options)),
        }
    }

    /// Copies rectangles, or with `None` all, into an image that was made from a dma-buf of the same size and format. Up
    /// to 2 pixels around each rectangle of YUV are copied too.
    ///
    /// The GPU does not wait. It leaves a fence on the buffer, and [`Renderer::sync_file`] gives another.
    pub fn update_image(
        &self,
        image: &Image,
        rects: Option<&[Rect]>,
        options: &DmabufImageOptions,
    ) -> Result<()> {
        let Shared { buffer, renderer } = &*self.0;
        let Rect { x1: width, y1: height, .. } = buffer.size;
        ensure!(
            image.size() == buffer.size,
            InvalidArgument,
            "image is {} x {}, but dmabuf is {width} x {height}",
            image.width(),
            image.height()
        );
        let (format, alpha) = buffer.format.content.decoded();
        let encoding = Encoding::new(format, alpha, options.color_space);
        let rects = rects.unwrap_or(std::slice::from_ref(&buffer.size));
        if image.has_pixels() {
            ensure!(
                image.host_layout() == Some(encoding),
                InvalidArgument,
                "image was not made from a dma-buf of this format and colour space"
            );
            let mapped = self.map(Use::Read, options.wait_fd)?;
            let planes = mapped.planes();
            return match self.planar(&planes, options) {
                Some(planar) => image.update_planes(Some(rects), &planar),
                None => image.update_rects(rects, self.rgb(planes[0], options)),
            };
        }
        let planar = self.planar(&[], options);
        let reach = |rect: &Rect| planar.map_or(*rect, |planar| planar.reach(rect.intersect(buffer.size)));
        let region = image.apart(rects.iter().map(reach));
        let fences = self.fences(Use::Read, options.wait_fd)?;
        let backends = &mut renderer.0.engine.lock().backends;
        let _shield = renderer.shield_host();
        let updated = backends.update_from_dmabuf((image, encoding), &region, (buffer, fences), planar);
        renderer.check_alive().and(updated)
    }

    fn planar<'a>(&self, planes: &'a [PlaneData], options: &DmabufImageOptions) -> Option<PlanarData<'a>> {
        let Content::Planar(format) = self.0.buffer.format.content else { return None };
        let DmabufImageOptions { matrix, range, siting, color_space, .. } = *options;
        Some(PlanarData { format, planes, matrix, range, siting, color_space })
    }

    fn rgb<'a>(
        &self,
        PlaneData { bytes, stride }: PlaneData<'a>,
        options: &DmabufImageOptions,
    ) -> ImageData<'a> {
        let (format, alpha) = self.0.buffer.format.content.decoded();
        ImageData { bytes, stride, format, alpha, color_space: options.color_space }
    }

    fn timeout(&self) -> Option<Duration> {
        *self.0.renderer.0.timeline.timeout.lock()
    }

    fn fences(&self, usage: Use, wait_fd: Option<i32>) -> Result<Fences> {
        self.0.buffer.fences(usage, wait_fd, self.timeout())
    }

    pub(super) fn map(&self, usage: Use, wait_fd: Option<i32>) -> Result<Mapped<'_>> {
        self.0.buffer.map(usage, self.fences(usage, wait_fd)?, self.timeout())
    }

    /// Takes it from its other users, for the GPU to write a frame.
    pub(super) fn lend(&self, wait_fd: Option<i32>) -> Result<Handover> {
        let fences = self.fences(Use::Write, wait_fd)?;
        self.0.renderer.0.engine.lock().backends.lend_dmabuf(&self.0.buffer, Use::Write, fences)
    }

    pub(super) fn buffer_for(&self, renderer: &Renderer) -> Result<&Buffer> {
        ensure!(
            Arc::ptr_eq(&renderer.0, &self.0.renderer.0),
            WrongOwner,
            "dmabuf belongs to another renderer"
        );
        Ok(&self.0.buffer)
    }
}

impl std::fmt::Debug for Dmabuf {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Buffer { size: Rect { x1: width, y1: height, .. }, format, .. } = *self.0.buffer;
        write!(formatter, "Dmabuf({width} x {height}, {format})")
    }
}
