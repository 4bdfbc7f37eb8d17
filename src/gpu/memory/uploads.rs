//! A fenced ring of staging buffers.

use wgpu::BufferUsages;

use super::ledger::Buffer;
use crate::base::error::{Result, error};
use crate::base::spike::Spike;
use crate::gpu::Device;

/// With this many submissions in flight, the next one waits for the oldest.
const MAX_IN_FLIGHT: usize = 8;

/// A host that lends its device must not be stalled, and each backdrop in its frames is a submission. So on a
/// borrowed device up to this many may be in flight, as long as they stage fewer than this many bytes.
const MAX_IN_FLIGHT_BORROWED: (usize, u64) = (256, 64 << 20);

/// The unit of the heap's addresses: four words.
pub(crate) const VEC4_BYTES: u64 = 16;

pub(crate) struct Staging {
    pub buffer: Buffer,
    /// The submission that last read the buffer. Once that is complete, the buffer is mapped again.
    submission: u64,
}

impl Staging {
    pub fn new(device: &Device, bytes: u64) -> Result<Self> {
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        Ok(Self { buffer: device.create_buffer("touchup staging", bytes, usage)?, submission: 0 })
    }
}

#[derive(Default)]
pub(crate) struct Ring {
    /// Least recently used first.
    buffers: Vec<Staging>,
    spike: Spike,
}

impl Ring {
    /// Takes a mapped buffer of at least `bytes`. If there is none, frees the idle buffers, which are all too small.
    pub fn take(&mut self, device: &Device, bytes: u64) -> Result<Option<Staging>> {
        let is_free = |staging: &Staging| device.timeline().is_complete(staging.submission);
        // An upload of images leaves several oversized buffers behind. Their sizes are summed, because each alone may
        // be too small to count as a spike.
        let sizes = self.buffers.iter().map(|staging| staging.buffer.size());
        if self.spike.has_passed(sizes.filter(|size| size / 4 > bytes).sum(), bytes) {
            device.refresh()?;
            self.buffers.retain(|staging| !is_free(staging));
        }
        let fits = |staging: &Staging| is_free(staging) && staging.buffer.size() >= bytes;
        if !self.buffers.iter().any(fits) {
            device.refresh()?;
        }
        if self.buffers.len() >= MAX_IN_FLIGHT && !(device.is_borrowed() && self.has_room_on_borrowed()) {
            device.wait_in_call(self.buffers[0].submission)?;
        }
        let found = self.buffers.iter().position(fits).map(|index| self.buffers.remove(index));
        if found.is_none() {
            self.buffers.retain(|staging| !is_free(staging));
        }
        Ok(found)
    }

    fn has_room_on_borrowed(&self) -> bool {
        let (count, bytes) = MAX_IN_FLIGHT_BORROWED;
        self.buffers.len() < count && self.buffers.iter().map(|it| it.buffer.size()).sum::<u64>() < bytes
    }

    pub fn put_back(&mut self, staging: Staging, submission: u64) {
        self.buffers.push(Staging { submission, ..staging });
    }
}

/// Fills a staging buffer from the start, and knows where in the heap each part will land.
pub(crate) struct Writer {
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
        self.heap_start + (self.written as u64 / VEC4_BYTES) as u32
    }

    /// Writes values, padded to whole vec4s, and returns their heap address.
    pub fn write<T: bytemuck::Pod>(&mut self, values: &[T]) -> u32 {
        let address = self.address();
        let bytes = bytemuck::cast_slice(values);
        self.view.slice(self.written..self.written + bytes.len()).copy_from_slice(bytes);
        self.written += bytes.len().next_multiple_of(VEC4_BYTES as usize);
        address
    }
}

/// The vec4s that [`Writer::write`] takes for this many values.
pub(crate) fn vec4s_of<T>(count: usize) -> u64 {
    (count as u64 * size_of::<T>() as u64).div_ceil(VEC4_BYTES)
}
