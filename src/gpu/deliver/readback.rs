//! Delivers rectangles of a texture to host memory.

use std::sync::{Arc, OnceLock};

use wgpu::BufferUsages;

use crate::base::error::{Result, error};
use crate::base::pixels::{BYTES_PER_PIXEL, Rows};
use crate::base::spike::Spike;
use crate::geometry::Rect;
use crate::gpu::memory::ledger::Buffer;
use crate::gpu::{Device, Surface};
use crate::profile::report::{Phase, Report};

/// A larger readback is split into several submissions.
pub(crate) const MAX_BYTES: u64 = 8 << 20;

/// An extra copy command costs about as much as copying this many unwanted pixels.
const PIXELS_PER_COPY: u64 = 4096;

/// A box of the surface that is copied whole, and the range of the requested rectangles that are read from it.
struct Transfer {
    bounds: Rect,
    rects: std::ops::Range<usize>,
    offset: u64,
}

#[derive(Default)]
pub(crate) struct Readback {
    buffer: Option<Buffer>,
    transfers: Vec<Transfer>,
    /// The largest transfer since the last frame.
    used: u64,
    spike: Spike,
}

/// Cuts a rectangle into bands of at most `bytes` each. `bytes` must be enough for one row.
pub(crate) fn bands(rect: Rect, bytes: u64) -> impl Iterator<Item = Rect> {
    let rows = (bytes / u64::from(stride(rect))) as i32;
    (rect.y0..rect.y1).step_by(rows as usize).map(move |y0| Rect { y0, y1: rect.y1.min(y0 + rows), ..rect })
}

/// The texture side, the buffer side and the size of a copy between a box of a texture and a buffer.
pub(crate) fn copy_of<'a>(
    bounds: Rect,
    texture: &'a wgpu::Texture,
    buffer: &'a wgpu::Buffer,
    offset: u64,
) -> (wgpu::TexelCopyTextureInfo<'a>, wgpu::TexelCopyBufferInfo<'a>, wgpu::Extent3d) {
    let origin = wgpu::Origin3d { x: bounds.x0 as u32, y: bounds.y0 as u32, z: 0 };
    let layout =
        wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride(bounds)), rows_per_image: None };
    (
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        wgpu::TexelCopyBufferInfo { buffer, layout },
        wgpu::Extent3d { width: bounds.width(), height: bounds.height(), depth_or_array_layers: 1 },
    )
}

pub(crate) fn stride(bounds: Rect) -> u32 {
    (bounds.width() * BYTES_PER_PIXEL as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Readback {
    pub fn size(&self) -> u64 {
        self.buffer.as_ref().map_or(0, |buffer| buffer.size())
    }

    /// Frees a buffer that many frames have not needed.
    pub fn note_frame(&mut self) {
        if self.spike.has_passed(self.size(), std::mem::take(&mut self.used)) {
            self.buffer = None;
        }
    }

    /// Waits for the frames in flight, and writes the pixels of `rects` and no others.
    pub fn read(
        &mut self,
        device: &Device,
        surface: &Surface,
        rects: &[Rect],
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<()> {
        self.transfers.clear();
        let most = MAX_BYTES.min(self.size().saturating_add(device.ledger.free()));
        let mut first = 0;
        let mut bytes = 0;
        while first < rects.len() {
            let (bounds, count) = neighbours(&rects[first..]);
            let stride = u64::from(stride(surface.texels(bounds)));
            let mut top = bounds.y0;
            while top < bounds.y1 {
                if bytes + stride > most {
                    self.transfer(device, surface, rects, std::mem::take(&mut bytes), rows, report)?;
                }
                let y1 = bounds.y1.min(top + ((most - bytes) / stride).max(1) as i32);
                let bounds = Rect { y0: top, y1, ..bounds };
                self.transfers.push(Transfer { bounds, rects: first..first + count, offset: bytes });
                (top, bytes) = (y1, bytes + stride * u64::from(bounds.height()));
            }
            first += count;
        }
        if bytes > 0 { self.transfer(device, surface, rects, bytes, rows, report) } else { Ok(()) }
    }

    fn transfer(
        &mut self,
        device: &Device,
        surface: &Surface,
        rects: &[Rect],
        bytes: u64,
        rows: &mut Rows,
        report: &mut Report,
    ) -> Result<()> {
        // The buffer is taken out of `self`, so that a failure drops it and does not leave it half mapped.
        let buffer = match self.buffer.take().filter(|buffer| buffer.size() >= bytes) {
            Some(buffer) => buffer,
            None => {
                let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
                let size = bytes.next_power_of_two().min(device.ledger.free() / 4 * 4).max(bytes);
                device.create_buffer("touchup readback", size, usage)?
            }
        };
        self.used = self.used.max(bytes);
        let mut encoder = device.encoder();
        for &Transfer { bounds, offset, .. } in &self.transfers {
            let (from, to, size) = copy_of(surface.texels(bounds), &surface.texture, &buffer, offset);
            encoder.copy_texture_to_buffer(from, to, size);
        }
        let index = device.enqueue(encoder.finish())?;
        report.lap(Phase::CopySubmit);
        let view = map_for_reading(device, buffer.slice(..bytes), index)?;
        report.lap(Phase::SettleWait);

        for Transfer { bounds, rects: wanted, offset } in self.transfers.drain(..) {
            let stride = stride(surface.texels(bounds)) as usize;
            for rect in
                rects[wanted].iter().map(|rect| rect.intersect(bounds)).filter(|rect| !rect.is_empty())
            {
                let inside = (rect.y0 - bounds.y0) as usize * stride
                    + (rect.x0 - bounds.x0) as usize * rows.painted_bytes();
                rows.write(rect, &view[offset as usize + inside..], stride);
            }
        }
        drop(view);
        buffer.unmap();
        self.buffer = Some(buffer);
        report.lap(Phase::HostCopy);
        Ok(())
    }
}

impl Device {
    /// Waits for the frames in flight, and gives `read` all of a buffer.
    pub fn read_buffer<T>(&self, source: &wgpu::Buffer, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let buffer = self.create_buffer(
            "touchup readback",
            source.size(),
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        )?;
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, None);
        let index = self.enqueue(encoder.finish())?;
        read(&map_for_reading(self, buffer.slice(..), index)?)
    }
}

/// Maps a buffer once the submission that fills it is complete.
fn map_for_reading(
    device: &Device,
    slice: wgpu::BufferSlice,
    index: wgpu::SubmissionIndex,
) -> Result<wgpu::BufferView> {
    let is_done = Arc::new(OnceLock::new());
    let signal = Arc::clone(&is_done);
    slice.map_async(wgpu::MapMode::Read, move |_| _ = signal.set(()));
    device.wait_until(|| is_done.get().is_some(), Some(index), device.timeout())?;
    slice.get_mapped_range().map_err(|cause| error!(Internal, "the GPU's pixels cannot be read: {cause}"))
}

/// The box around as many of the first rectangles as are worth copying together, and their number.
fn neighbours(rects: &[Rect]) -> (Rect, usize) {
    let mut bounds = Rect::EMPTY;
    let mut worth = 0;
    let together = rects.iter().take_while(|rect| {
        worth += rect.area() + PIXELS_PER_COPY;
        let is_near = bounds.hull(**rect).area() <= worth;
        if is_near {
            bounds = bounds.hull(**rect);
        }
        is_near
    });
    let count = together.count();
    (bounds, count)
}
