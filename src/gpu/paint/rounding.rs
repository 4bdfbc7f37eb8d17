//! Finds out how a device rounds floats. Vulkan leaves that to the driver, and WGSL cannot ask for a mode.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use wgpu::BufferUsages;

use super::{pipelines, shaders};
use crate::base::error::{ErrorKind, Result};
use crate::gpu::Device;

/// Each workgroup tries 64 sums, products and conversions.
const WORKGROUPS: u32 = 16;

/// A host's queue may be held up until this call has returned, so the wait must end.
const PATIENCE: Duration = Duration::from_secs(5);

/// Whether the device is seen to round to the nearest. If not, its shaders must round in integers, which is right on
/// any device but slower.
pub(super) fn is_to_nearest(device: &Device) -> Result<bool> {
    if device.check_compiler().is_err() {
        return Ok(false);
    }
    let is_to_nearest = match differs(device) {
        Err(cause) if cause.kind() == ErrorKind::Timeout => false,
        outcome => !outcome?,
    };
    if !is_to_nearest {
        log::info!("{} was not seen to round to the nearest, so shaders round in integers", device.name);
    }
    Ok(is_to_nearest)
}

/// Runs `shaders/rounding.wgsl`. Its few bytes are gone before the first frame, so the ledger leaves them out.
fn differs(device: &Device) -> Result<bool> {
    let bindings = pipelines::group_layout(device, &[pipelines::storage(false)]);
    let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&bindings)],
        immediate_size: 0,
    });
    let pipeline = pipelines::pipeline(device, &layout, "touchup rounding", shaders::rounding())?;
    let buffer = |usage| {
        let descriptor = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        device.catching(|| device.raw.create_buffer(&descriptor))
    };
    let written = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let read = buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    device.check()?;

    let mut encoder = device.encoder();
    let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &pipelines::bind(device, &bindings, [written.as_entire_binding()]), &[]);
    pass.dispatch_workgroups(WORKGROUPS, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&written, 0, &read, 0, 4);
    let index = device.enqueue(encoder.finish())?;

    let is_mapped = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_mapped);
    read.map_async(wgpu::MapMode::Read, .., move |_| flag.store(true, Ordering::Release));
    device.wait_until(|| is_mapped.load(Ordering::Acquire), Some(index), Some(PATIENCE))?;
    let bytes = read.get_mapped_range(..).map_err(|_| crate::gpu::device::lost("a buffer cannot be read"))?;
    Ok(bytes.iter().any(|&byte| byte != 0))
}
