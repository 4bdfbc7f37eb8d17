//! A host that has a wgpu device of its own. Its handler for errors is wgpu's, which panics.

use std::sync::LazyLock;

use touchup::*;
use wgpu::{Texture, TextureFormat, TextureUsages};

use super::Picture;

pub struct WgpuHost {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl WgpuHost {
    pub fn shared() -> &'static Self {
        static HOST: LazyLock<WgpuHost> = LazyLock::new(|| WgpuHost::open(|_| {}));
        &HOST
    }

    /// Asks for what Touchup says to, after a change.
    pub fn open(change: impl FnOnce(&mut wgpu::DeviceDescriptor)) -> Self {
        let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..defaults });
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).unwrap();
        let mut descriptor = WgpuDevice::descriptor(&adapter);
        change(&mut descriptor);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue }
    }

    pub fn new_renderer(&self) -> Result<Renderer> {
        Renderer::new(&RendererOptions::on_wgpu(&self.device, &self.queue))
    }

    /// A renderer on the shared host's device.
    pub fn renderer() -> &'static Renderer {
        static RENDERER: LazyLock<Renderer> = LazyLock::new(|| WgpuHost::shared().new_renderer().unwrap());
        &RENDERER
    }

    /// A texture that can be copied from and to.
    pub fn texture(&self, width: u32, height: u32, format: TextureFormat) -> Texture {
        self.texture_for(width, height, format, TextureUsages::COPY_SRC | TextureUsages::COPY_DST)
    }

    pub fn texture_for(
        &self,
        width: u32,
        height: u32,
        format: TextureFormat,
        usage: TextureUsages,
    ) -> Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    pub fn write(&self, texture: &Texture, picture: &Picture) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * picture.width), ..Default::default() };
        self.queue.write_texture(texture.as_image_copy(), &picture.bytes, layout, texture.size());
    }

    /// A texture's bytes, four to a pixel of the picture.
    pub fn read(&self, texture: &Texture) -> Picture {
        let row_bytes = texture.width() * texture.format().block_copy_size(None).unwrap();
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (stride * texture.height()).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        // Another test's thread may be the one that runs the callback.
        let (sender, receiver) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap().unwrap();
        let mapped = buffer.get_mapped_range(..).unwrap();
        let bytes =
            mapped.chunks(stride as usize).flat_map(|row| &row[..row_bytes as usize]).copied().collect();
        Picture { width: row_bytes / 4, height: texture.height(), bytes }
    }
}
