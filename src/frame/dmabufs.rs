//! The dma-bufs that a GPU has imported, and the images that are updated from them.

use std::sync::Arc;

use super::backends::Backends;
use super::gpu_images::HostFormat;
use super::{HAS_GPU, needs_gpu};
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::damage::Region;
use crate::geometry::Rect;
use crate::gpu::{Mirror, Painter};
use crate::image::{Image, PlanarData};
use crate::interop::dmabuf::{Buffer, Fences, Imported, Use};
use crate::interop::{Copy, Handover};

impl Backends {
    /// The buffer on the GPU. After a recovery it is imported again.
    pub fn import_dmabuf(&mut self, buffer: &Buffer) -> Result<Arc<Imported>> {
        if !self.dmabufs.contains_key(&buffer.id) {
            let imported = Imported::new(self.gpu.as_ref().ok_or_else(needs_gpu)?.device(), buffer)?;
            self.dmabufs.insert(buffer.id, Arc::new(imported));
        }
        Ok(Arc::clone(&self.dmabufs[&buffer.id]))
    }

    /// Takes a buffer from its other users, for one frame or update.
    pub fn lend_dmabuf(&mut self, buffer: &Arc<Buffer>, usage: Use, fences: Fences) -> Result<Handover> {
        self.import_dmabuf(buffer)?.lend(self.gpu.as_ref().expect(HAS_GPU).device(), buffer, usage, fences)
    }

    /// Copies a region of a buffer into an image's mirror. `planar` says how to convert a buffer that is not plain RGB.
    pub fn update_from_dmabuf(
        &mut self,
        (image, encoding): (&Image, Encoding),
        region: &Region,
        (buffer, fences): (&Arc<Buffer>, Fences),
        planar: Option<PlanarData>,
    ) -> Result<()> {
        ensure!(
            self.gpu.is_some(),
            Unsupported,
            "image was made on a GPU, and the renderer now paints on the CPU; create it again from the dma-buf"
        );
        let kept = self.gpu_images.find(image, "dma-buf's")?;
        ensure!(
            matches!(kept.format, HostFormat::Dmabuf(_)) && kept.encoding == encoding,
            InvalidArgument,
            "image was not made from a dma-buf of this format and colour space"
        );
        let painter = self.gpu.as_mut().ok_or_else(needs_gpu)?;
        let mirror = kept.mirror_for(painter, image, region.area())?;
        let planes = planar.map(|planar| kept.planes_for(painter, image, planar.format)).transpose()?;
        let imported = self.import_dmabuf(buffer)?;
        let painter = self.gpu.as_ref().expect(HAS_GPU);
        let mut handover = imported.lend(painter.device(), buffer, Use::Read, fences)?;
        match planar.zip(planes) {
            Some((planar, planes)) => {
                copy_planes(painter, (&mut handover, &imported), (&planar, &planes), region.rects(), image);
                handover.push(painter.convert_planes(&planes, &planar, region.rects(), &mirror));
                handover.keep(mirror);
            }
            None => handover.copy(painter.device(), &mirror, Copy::ToMirror, region.rects()),
        }
        let finished = handover.finish(painter.device(), false);
        image.note_update(region.rects());
        finished.map(drop)
    }
}

/// Copies the samples that some pixels are made from.
fn copy_planes(
    painter: &Painter,
    (handover, imported): (&mut Handover, &Imported),
    (planar, planes): (&PlanarData, &Arc<Mirror>),
    pixels: &[Rect],
    image: &Image,
) {
    let mut first_row = 0;
    let mut samples = Region::default();
    for (index, (size, sample_bytes)) in planar.format.planes(image.size()).enumerate() {
        let read = |&Rect { x0, y0, x1, y1 }: &Rect| match index {
            0 => Rect { x0, y0, x1, y1 },
            _ => Rect::new(x0 / 2 - 1, y0 / 2 - 1, x1 / 2 + 2, y1 / 2 + 2),
        };
        // Some drivers want each copy to start on a word.
        let in_words = |rect: Rect| Rect { x0: rect.x0 & !3, x1: (rect.x1 + 3) & !3, ..rect };
        samples.set(pixels.iter().map(read).map(in_words), size);
        if index > 0 {
            handover.move_on(painter.device(), imported.plane(index));
        }
        handover.copy_rows(
            painter.device(),
            (planes, first_row, sample_bytes as u32),
            Copy::ToMirror,
            samples.rects(),
        );
        first_row += size.height();
    }
}

#[cfg(test)]
mod tests {
    use crate::base::encoding::Encoding;
    use crate::image::Level;
    use crate::*;

    /// `make test-dmabuf` takes real buffers along this way. Here the planes are uploaded, so that any GPU can run it.
    #[test]
    fn the_gpu_converts_planes_to_the_cpus_bytes() {
        use ChromaSiting::*;
        let renderer = Renderer::new(&RendererOptions::new(Backend::Gpu)).unwrap();
        let mut engine = renderer.0.engine.lock();
        let painter = engine.backends.gpu.as_mut().unwrap();
        let (size, mut random) = (Rect::of_size(13, 7), fastrand::Rng::with_seed(19));
        let formats = [PlanarFormat::Nv12, PlanarFormat::P010, PlanarFormat::Yuv420, PlanarFormat::Rgb565];
        for (format, siting) in formats
            .into_iter()
            .flat_map(|it| [Left, Center, TopLeft, Top, BottomLeft, Bottom].map(|at| (it, at)))
        {
            let staged = painter.create_planes(format, size).unwrap();
            let mut bytes = vec![0; staged.buffer().size() as usize];
            random.fill(&mut bytes);
            painter.device().queue().write_buffer(staged.buffer(), 0, &bytes);
            let (stride, mut rest) = (staged.row_bytes() as usize, &bytes[..]);
            let take = |(plane, _): (Rect, _)| PlaneData {
                bytes: rest.split_off(..plane.height() as usize * stride).unwrap(),
                stride,
            };
            let planes: Vec<_> = format.planes(size).map(take).collect();
            let matrix = random.choice([YuvMatrix::Bt601, YuvMatrix::Bt709, YuvMatrix::Bt2020]).unwrap();
            let range = random.choice([YuvRange::Limited, YuvRange::Full]).unwrap();
            let data = PlanarData { matrix, range, siting, ..PlanarData::new(format, &planes) };

            let mirror = painter
                .create_mirror(size, Encoding::new(format.decoded(), AlphaMode::Opaque, data.color_space))
                .unwrap();
            painter
                .device()
                .submit_unstaged([painter.convert_planes(&staged, &data, &[size], &mirror)], (), false)
                .unwrap();
            let (stride, format) = (mirror.row_bytes() as usize, format.decoded());
            let read = |bytes: &[u8]| {
                Image::new(13, 7, ImageData { stride, format, ..ImageData::new(bytes, AlphaMode::Straight) })
            };
            let [gpu, cpu] =
                [painter.device().read_buffer(mirror.buffer(), read), Image::from_planes(13, 7, &data)]
                    .map(|image| image.unwrap().texels(Level::whole(Default::default())).unwrap());
            assert_eq!(gpu.plane().bytes, cpu.plane().bytes, "{:?} at {siting:?}", data.format);
        }
    }
}
