//! A host's wgpu device, and copies between its textures and their mirrors.

use std::sync::Arc;

use wgpu::{CommandBuffer, Features, Limits, Texture, TextureFormat, TextureUsages};

use super::Copy;
use crate::base::error::{ErrorKind, Result, ensure, error};
use crate::base::pixels::PixelFormat;
use crate::geometry::Rect;
use crate::gpu::{self, Device, Mirror, Origin};
use crate::profile::timeline::Timeline;

/// A host's wgpu device and its queue, for [`RendererOptions::wgpu`](crate::RendererOptions).
///
/// The host keeps its own handlers for errors and for the device's loss, and any thread may go on using the queue.
#[derive(Clone, Debug)]
pub struct WgpuDevice {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl WgpuDevice {
    /// The features without which Touchup cannot use a device.
    pub const REQUIRED_FEATURES: Features = Features::IMMEDIATES;
    /// The lowest limits with which Touchup can use a device.
    pub const REQUIRED_LIMITS: Limits = Limits {
        max_immediate_size: 128,
        max_compute_invocations_per_workgroup: 128,
        max_compute_workgroup_size_x: 128,
        max_compute_workgroup_size_y: 128,
        ..Limits::downlevel_defaults()
    };

    /// The features and limits to ask of an adapter: those that Touchup requires, those with which it can time frames
    /// and cache pipelines, and room for the largest targets and images. Add the host's own to them.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let own = Device::descriptor(adapter.features(), adapter.limits());
        wgpu::DeviceDescriptor { memory_hints: Default::default(), ..own }
    }

    /// Names a device and its queue.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone() }
    }

    pub(crate) fn adopt(&self, options: &gpu::Options, timeline: Arc<Timeline>) -> Result<Device> {
        const ADVICE: &str = "request it with WgpuDevice::descriptor";
        let missing = Self::REQUIRED_FEATURES.difference(self.device.features());
        ensure!(missing.is_empty(), Unsupported, "the wgpu device lacks the feature {missing}; {ADVICE}");
        let mut too_low = None;
        Self::REQUIRED_LIMITS.check_limits_with_fail_fn(
            &self.device.limits(),
            true,
            |name, needed, given| {
                too_low =
                    Some(error!(Unsupported, "the wgpu device's {name} is {given}, not {needed}; {ADVICE}"));
            },
        );
        too_low.map_or(Ok(()), Err)?;
        Device::new(self.device.clone(), self.queue.clone(), Origin::Wgpu, options, timeline)
    }
}

pub(crate) fn texture_pixel_format(format: TextureFormat) -> Option<PixelFormat> {
    Some(match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => PixelFormat::Rgba8,
        TextureFormat::Bgra8Unorm => PixelFormat::Bgra8,
        TextureFormat::Rgb10a2Unorm => PixelFormat::Rgb10A2,
        TextureFormat::Rgba16Unorm => PixelFormat::Rgba16,
        TextureFormat::Rgba16Float => PixelFormat::Rgba16Float,
        TextureFormat::Rg11b10Ufloat => PixelFormat::Rg11B10Float,
        _ => return None,
    })
}

/// Checks that the device can share textures of a format.
pub(crate) fn check_texture_format(device: &Device, format: TextureFormat) -> Result<PixelFormat> {
    ensure!(
        matches!(device.origin, Origin::Wgpu),
        InvalidArgument,
        "renderer does not use the host's wgpu device; create it with that"
    );
    let known = "Rgba8Unorm or Bgra8Unorm, with or without Srgb, Rgb10a2Unorm, Rgba16Unorm, Rgba16Float or Rg11b10Ufloat";
    let unknown = || error!(InvalidArgument, "the texture's format is {format:?}; it must be {known}");
    texture_pixel_format(format).ok_or_else(unknown)
}

/// Checks that a texture can be copied to or from a mirror of this size and format.
pub(crate) fn check_texture(
    texture: &Texture,
    size: Rect,
    format: TextureFormat,
    direction: Copy,
) -> Result<()> {
    let usage = match direction {
        Copy::ToMirror => TextureUsages::COPY_SRC,
        Copy::ToImage => TextureUsages::COPY_DST,
    };
    ensure!(texture.usage().contains(usage), InvalidArgument, "texture lacks the usage {usage:?}");
    let is_plain = texture.dimension() == wgpu::TextureDimension::D2 && texture.sample_count() == 1;
    ensure!(is_plain, InvalidArgument, "texture must have two dimensions and one sample");
    let [width, height] = [texture.width(), texture.height()];
    ensure!(
        Rect::of_size(width, height) == size,
        InvalidArgument,
        "texture is {width} x {height}; it must be {} x {}",
        size.width(),
        size.height()
    );
    let given = texture.format();
    ensure!(
        given.remove_srgb_suffix() == format.remove_srgb_suffix(),
        InvalidArgument,
        "texture's format is {given:?}; it must be {format:?}"
    );
    Ok(())
}

/// Submits a copy of rectangles of a checked texture's first level and layer, after some other commands. Returns the
/// submission's id.
pub(crate) fn copy_texture(
    device: &Device,
    (texture, mirror): (&Texture, &Arc<Mirror>),
    direction: Copy,
    rects: &[Rect],
    before: Option<CommandBuffer>,
    ends_frame: bool,
) -> Result<u64> {
    let id = record_copy(device, texture, mirror, direction, rects).and_then(|copy| {
        device.submit_unstaged(before.into_iter().chain([copy]), Arc::clone(mirror), ends_frame)
    });
    // Only wgpu can tell that a texture is destroyed, or is another device's.
    id.map_err(|cause| match cause.kind() {
        ErrorKind::Internal => error!(InvalidArgument, "texture cannot be used: {cause}"),
        _ => cause,
    })
}

fn record_copy(
    device: &Device,
    texture: &Texture,
    mirror: &Mirror,
    direction: Copy,
    rects: &[Rect],
) -> Result<CommandBuffer> {
    let pixel_bytes = mirror.encoding.format.pixel_bytes() as u32;
    let row_bytes = mirror.stride * pixel_bytes;
    let scope = device.error_scope();
    let mut encoder = device.encoder();
    for rect in rects {
        let [x, y] = [rect.x0 as u32, rect.y0 as u32];
        let offset = u64::from(y) * u64::from(row_bytes) + u64::from(x * pixel_bytes);
        let layout =
            wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
        let in_mirror = wgpu::TexelCopyBufferInfo { buffer: mirror.buffer(), layout };
        let in_texture =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() };
        let size = wgpu::Extent3d { width: rect.width(), height: rect.height(), depth_or_array_layers: 1 };
        match direction {
            Copy::ToMirror => encoder.copy_texture_to_buffer(in_texture, in_mirror, size),
            Copy::ToImage => encoder.copy_buffer_to_texture(in_mirror, in_texture, size),
        }
    }
    let commands = encoder.finish();
    scope.end().map_or(Ok(commands), |cause| Err(gpu::refusal(cause)))
}
