//! A fenced ring of staging buffers.

use wgpu::BufferUsages;

use super::Device;
use super::ledger::Buffer;
use crate::error::{Result, error};

/// With this many submissions in flight, the next one waits for the oldest.
const MAX_IN_FLIGHT: usize = 8;

/// The unit of the heap's addresses: four words.
pub(super) const QUAD: u64 = 16;

pub(super) struct Staging {
    pub buffer: Buffer,
    /// The submission that last read it. Once that is complete, it is mapped again.
    submission: u64,
}

#[derive(Default)]
pub(super) struct Ring {
    /// Least recently used first.
    buffers: Vec<Staging>,
}

impl Ring {
    /// A mapped buffer of at least `bytes`. A new one gets `room`.
    pub fn take(&mut self, device: &Device, bytes: u64, room: u64) -> Result<Staging> {
        let is_free = |staging: &Staging| device.timeline().is_complete(staging.submission);
        let fits = |staging: &Staging| is_free(staging) && staging.buffer.size() >= bytes;
        if !self.buffers.iter().any(fits) {
            device.refresh()?;
        }
        if self.buffers.len() >= MAX_IN_FLIGHT {
            device.wait(self.buffers[0].submission, None)?;
        }
        if let Some(index) = self.buffers.iter().position(fits) {
            return Ok(self.buffers.remove(index));
        }
        self.buffers.retain(|staging| !is_free(staging));
        let buffer = device.create_buffer(
            "touchup staging",
            room,
            BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
        )?;
        Ok(Staging { buffer, submission: 0 })
    }

    pub fn put_back(&mut self, staging: Staging, submission: u64) {
        self.buffers.push(Staging { submission, ..staging });
    }
}

/// Fills a staging buffer from the start, and knows where in the heap each part will land.
pub(super) struct Writer {
    view: wgpu::BufferViewMut,
    written: usize,
    heap_start: u32,
}

impl Writer {
    pub fn new(staging: wgpu::BufferSlice, heap_start: u32) -> Result<Self> {
        let view = staging.get_mapped_range_mut();
        let view = view.map_err(|cause| error!(Internal, "a staging buffer cannot be written: {cause}"))?;
        Ok(Self { view, written: 0, heap_start })
    }

    /// The heap address of what is written next.
    pub fn address(&self) -> u32 {
        self.heap_start + (self.written as u64 / QUAD) as u32
    }

    /// Writes values, padded to whole quads, and returns their heap address.
    pub fn write<T: bytemuck::Pod>(&mut self, values: &[T]) -> u32 {
        let (address, bytes) = (self.address(), bytemuck::cast_slice(values));
        self.view.slice(self.written..self.written + bytes.len()).copy_from_slice(bytes);
        self.written += bytes.len().next_multiple_of(QUAD as usize);
        address
    }
}

/// The room that [`Writer::write`] takes for this many values.
pub(super) fn quads_of<T>(count: usize) -> u64 {
    (count as u64 * size_of::<T>() as u64).div_ceil(QUAD)
}
