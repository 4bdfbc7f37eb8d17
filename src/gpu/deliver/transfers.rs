//! Copies pixels from the host: images into the texel buffer, and frames that the CPU painted into a surface.

use super::readback;
use crate::base::error::Result;
use crate::filter::WORD_BYTES;
use crate::geometry::Rect;
use crate::gpu::memory::uploads::Writer;
use crate::gpu::{Painter, Shortage, Surface, memory};

impl Painter {
    /// The texel buffer's size in words, and the largest that it may be.
    pub fn texel_sizes(&self) -> (u32, u32) {
        (
            (self.memory.texel_bytes() / WORD_BYTES) as u32,
            (self.memory.most_texel_bytes(&self.device) / WORD_BYTES) as u32,
        )
    }

    /// The budget or the buffer size that this many bytes of texels would need.
    pub fn texel_shortage(&self, bytes: u64) -> Shortage {
        self.memory.texel_shortage(&self.device, bytes)
    }

    pub fn resize_texels(&mut self, count: u32) -> Result<()> {
        self.memory.resize_texels(&self.device, u64::from(count) * WORD_BYTES)
    }

    pub fn release_texels(&mut self) {
        let old = self.memory.texels.take();
        self.memory.retire(&self.device, old);
    }

    /// Notes how many words of texels are in use. The metrics count them as part of the derived cache.
    pub fn set_texels_used(&mut self, count: u64) {
        self.texel_bytes_used = count * WORD_BYTES;
    }

    pub fn write_texels(&mut self, address: u32, words: &[u32]) -> Result<()> {
        let device = &*self.device;
        let mut offset = u64::from(address) * WORD_BYTES;
        for piece in words.chunks((self.memory.texel_upload_bytes(device) / WORD_BYTES) as usize) {
            let bytes = piece.len() as u64 * WORD_BYTES;
            let staging = self.memory.staging(device, bytes)?;
            Writer::new(staging.buffer.slice(..bytes), 0)?.write(piece);
            staging.buffer.unmap();
            let mut encoder = device.encoder();
            let buffer = self.memory.texels.as_ref().expect("an address lies in it");
            encoder.copy_buffer_to_buffer(&staging.buffer, 0, buffer, offset, bytes);
            let id = device.submit(encoder.finish(), staging.buffer.slice(..bytes), false)?;
            self.memory.ring.put_back(staging, id);
            offset += bytes;
        }
        Ok(())
    }

    /// Copies rectangles of a whole picture into a surface. Returns the submission's id.
    pub fn write(&mut self, surface: &Surface, rects: &[Rect], pixels: &[u32]) -> Result<u64> {
        let device = &*self.device;
        let width = surface.texels(surface.size()).width() as usize;
        let mut bands =
            rects.iter().flat_map(|&rect| readback::bands(surface.texels(rect), memory::MIN_ROOM)).peekable();
        while let Some(band) = bands.next() {
            let bytes = u64::from(readback::stride(band) * band.height());
            self.memory.make_any_room(device, bytes)?;
            let staging = self.memory.staging(device, bytes)?;
            for (row, y) in (0..).zip(band.y0..band.y1) {
                let start = row * u64::from(readback::stride(band));
                let mut writer = Writer::new(staging.buffer.slice(start..bytes), 0)?;
                writer.write(&pixels[y as usize * width..][band.x0 as usize..band.x1 as usize]);
            }
            staging.buffer.unmap();
            let mut encoder = device.encoder();
            let (texture, buffer, size) = readback::copy_of(band, &surface.texture, &staging.buffer, 0);
            encoder.copy_buffer_to_texture(buffer, texture, size);
            let id =
                device.submit(encoder.finish(), staging.buffer.slice(..bytes), bands.peek().is_none())?;
            self.memory.ring.put_back(staging, id);
        }
        Ok(device.timeline().newest())
    }
}
