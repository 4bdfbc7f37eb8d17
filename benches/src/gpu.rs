//! The device that the floor and the wgpu peers share.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::picture::Picture;

/// How long Touchup spins on a frame before it blocks.
const SPIN: Duration = Duration::from_millis(2);
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

pub fn find_adapter() -> Option<wgpu::Adapter> {
    // Without flags, wgpu does not add a validating pass before vello's indirect dispatches.
    let flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

impl Gpu {
    pub fn open(adapter: &wgpu::Adapter) -> Result<Self> {
        let required_features = touchup::WgpuDevice::REQUIRED_FEATURES;
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { device, queue })
    }

    /// Waits for all submitted work, the way Touchup does.
    pub fn wait(&self) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < SPIN {
            if self.device.poll(wgpu::PollType::Poll)?.is_queue_empty() {
                return Ok(());
            }
            std::hint::spin_loop();
        }
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = size as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A texture that can be copied from and to, and used as `usage` says.
    pub fn texture(&self, (width, height): (u16, u16), usage: wgpu::TextureUsages) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: width.into(), height: height.into(), depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: usage | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    pub fn read(&self, texture: &wgpu::Texture) -> Result<Picture> {
        let (width, height) = (texture.width() as usize, texture.height() as usize);
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let buffer =
            self.buffer(stride * height, wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride as u32), ..Default::default() };
        let mut encoder = self.encoder();
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        // A failure to map shows in `get_mapped_range`.
        buffer.slice(..).map_async(wgpu::MapMode::Read, |_| ());
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let mapped = buffer.slice(..).get_mapped_range()?;
        let rows: Vec<&[u8]> = mapped.chunks(stride).map(|row| &row[..width * 4]).collect();
        Ok(Picture { width, height, bytes: rows.concat() })
    }
}
