//! Every buffer and texture is made here, so that the bytes reported are the bytes held.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::error::{Result, ensure};
use crate::base::pixels::BYTES_PER_PIXEL;
use crate::geometry::Rect;
use crate::gpu::Device;
use crate::profile::metrics::FrameMetrics;

/// The part of the budget that is left for timestamps, so that profiling a frame never changes it.
pub(crate) const TIMESTAMP_RESERVE: u64 = 32 << 10;

pub(crate) struct Ledger {
    /// In bytes, or `u64::MAX` if the host set no budget.
    pub(crate) budget: u64,
    totals: Mutex<Totals>,
}

#[derive(Default)]
struct Totals {
    buffers: u64,
    lasting_buffers: u64,
    textures: u64,
    peak: u64,
    derived: u64,
    derived_peak: u64,
}

#[derive(Clone, Copy)]
enum Account {
    Buffers,
    /// Buffers that no frame can free, which the budget counts among the targets.
    LastingBuffers,
    Textures,
}

impl Totals {
    fn account(&mut self, account: Account) -> &mut u64 {
        match account {
            Account::Buffers => &mut self.buffers,
            Account::LastingBuffers => &mut self.lasting_buffers,
            Account::Textures => &mut self.textures,
        }
    }

    fn sum(&self) -> u64 {
        self.buffers + self.lasting_buffers + self.textures
    }
}

impl Ledger {
    pub(crate) fn new(budget: Option<u64>) -> Self {
        Self { budget: budget.unwrap_or(u64::MAX), totals: Mutex::default() }
    }

    /// What can still be allocated.
    pub(crate) fn free(&self) -> u64 {
        self.budget.saturating_sub(self.totals.lock().sum() + TIMESTAMP_RESERVE)
    }

    /// What no frame can free: the targets, and the reserve.
    pub(crate) fn fixed(&self) -> u64 {
        let totals = self.totals.lock();
        totals.textures + totals.lasting_buffers + TIMESTAMP_RESERVE
    }

    /// Notes how much of the buffers the derived cache fills.
    pub(crate) fn set_derived(&self, bytes: u64) {
        let mut totals = self.totals.lock();
        (totals.derived, totals.derived_peak) = (bytes, totals.derived_peak.max(bytes));
    }

    pub fn report(&self, metrics: &mut FrameMetrics) {
        let totals = self.totals.lock();
        metrics.derived_cache_gpu_bytes = totals.derived;
        metrics.derived_cache_peak_gpu_bytes = totals.derived_peak;
        metrics.physical_buffer_bytes = totals.buffers + totals.lasting_buffers;
        metrics.physical_texture_bytes = totals.textures;
        metrics.physical_total_bytes = totals.sum();
        metrics.physical_peak_bytes = totals.peak;
    }
}

/// A resource that is in the ledger until it is dropped.
pub(crate) struct Counted<T> {
    resource: T,
    bytes: u64,
    account: Account,
    ledger: Arc<Ledger>,
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T> Drop for Counted<T> {
    fn drop(&mut self) {
        *self.ledger.totals.lock().account(self.account) -= self.bytes;
    }
}

pub(crate) type Buffer = Counted<wgpu::Buffer>;
pub(crate) type Texture = Counted<wgpu::Texture>;

pub(crate) fn texture_bytes(size: Rect) -> u64 {
    size.area() * BYTES_PER_PIXEL as u64
}

impl Device {
    /// A buffer that the host can write starts out mapped.
    pub(crate) fn create_buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<Buffer> {
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        self.count(size, Account::Buffers, || self.raw.create_buffer(&descriptor))
    }

    /// A buffer that no frame can free.
    pub(crate) fn create_lasting_buffer(&self, descriptor: &wgpu::BufferDescriptor) -> Result<Buffer> {
        self.count(descriptor.size, Account::LastingBuffers, || self.raw.create_buffer(descriptor))
    }

    /// Otherwise wgpu would clear a new buffer at its first use, and so erase what raw Vulkan commands have written.
    pub(crate) fn clear_now(&self, buffer: &wgpu::Buffer) -> Result<()> {
        let mut encoder = self.encoder();
        encoder.clear_buffer(buffer, 0, None);
        self.enqueue(encoder.finish()).map(drop)
    }

    /// A texture of premultiplied RGBA8 that fine can write.
    pub(crate) fn create_texture(&self, size: Rect) -> Result<Texture> {
        let read = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("touchup target"),
            size: wgpu::Extent3d { width: size.width(), height: size.height(), depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_DST | read,
            view_formats: &[],
        };
        self.count(texture_bytes(size), Account::Textures, || self.raw.create_texture(&descriptor))
    }

    /// Counts an image that is not wgpu's, as if it were a target.
    pub(crate) fn count_as_target<T>(&self, bytes: u64, create: impl FnOnce() -> T) -> Result<Counted<T>> {
        self.count(bytes, Account::Textures, create)
    }

    fn count<T>(&self, bytes: u64, account: Account, create: impl FnOnce() -> T) -> Result<Counted<T>> {
        let (needed, budget) = (self.ledger.totals.lock().sum() + bytes, self.ledger.budget);
        ensure!(needed <= budget, OutOfMemory, "{needed} bytes are needed, but memory_budget is {budget}");
        #[cfg(debug_assertions)]
        self.before(crate::gpu::DeviceStep::Allocation)?;
        let resource = self.catching(create);
        self.check()?;
        let mut totals = self.ledger.totals.lock();
        *totals.account(account) += bytes;
        totals.peak = totals.peak.max(totals.sum());
        Ok(Counted { resource, bytes, account, ledger: Arc::clone(&self.ledger) })
    }

    /// The sizes of Touchup's allocations according to wgpu's own allocator. `None` if wgpu's back end has no report.
    pub fn allocations(&self) -> Option<Vec<u64>> {
        let all = self.raw.generate_allocator_report()?.allocations;
        Some(
            all.into_iter()
                .filter(|entry| entry.name.starts_with("touchup"))
                .map(|entry| entry.size)
                .collect(),
        )
    }
}
