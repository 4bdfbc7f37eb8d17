//! Every buffer and texture is made here, so that the bytes reported are the bytes held.

use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Device;
use crate::error::Result;
use crate::metrics::FrameMetrics;
use crate::pixels::BYTES_PER_PIXEL;

#[derive(Default)]
pub(crate) struct Ledger(Mutex<Totals>);

#[derive(Default)]
struct Totals {
    buffers: u64,
    textures: u64,
    peak: u64,
    derived: u64,
    derived_peak: u64,
}

#[derive(Clone, Copy)]
enum Account {
    Buffers,
    Textures,
}

impl Totals {
    fn account(&mut self, account: Account) -> &mut u64 {
        match account {
            Account::Buffers => &mut self.buffers,
            Account::Textures => &mut self.textures,
        }
    }
}

impl Ledger {
    /// Notes how much of the heap the derived cache fills.
    pub(super) fn set_derived(&self, bytes: u64) {
        let mut totals = self.0.lock();
        (totals.derived, totals.derived_peak) = (bytes, totals.derived_peak.max(bytes));
    }

    pub fn report(&self, metrics: &mut FrameMetrics) {
        let totals = self.0.lock();
        metrics.derived_cache_gpu_bytes = totals.derived;
        metrics.derived_cache_peak_gpu_bytes = totals.derived_peak;
        metrics.physical_buffer_bytes = totals.buffers;
        metrics.physical_texture_bytes = totals.textures;
        metrics.physical_total_bytes = totals.buffers + totals.textures;
        metrics.physical_peak_bytes = totals.peak;
    }
}

/// A resource that is in the ledger until it is dropped.
pub(super) struct Counted<T> {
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
        *self.ledger.0.lock().account(self.account) -= self.bytes;
    }
}

pub(super) type Buffer = Counted<wgpu::Buffer>;
pub(super) type Texture = Counted<wgpu::Texture>;

impl Device {
    /// A buffer that the host can write starts out mapped.
    pub(super) fn create_buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<Buffer> {
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        self.count(self.raw.create_buffer(&descriptor), size, Account::Buffers)
    }

    /// A texture of premultiplied RGBA8 that fine can write.
    pub(super) fn create_texture(&self, width: u32, height: u32) -> Result<Texture> {
        let texture = self.raw.create_texture(&wgpu::TextureDescriptor {
            label: Some("touchup pixels"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        self.count(texture, u64::from(width) * u64::from(height) * BYTES_PER_PIXEL as u64, Account::Textures)
    }

    fn count<T>(&self, resource: T, bytes: u64, account: Account) -> Result<Counted<T>> {
        self.check()?;
        let mut totals = self.ledger.0.lock();
        *totals.account(account) += bytes;
        totals.peak = totals.peak.max(totals.buffers + totals.textures);
        Ok(Counted { resource, bytes, account, ledger: Arc::clone(&self.ledger) })
    }
}
