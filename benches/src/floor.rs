//! The least that a frame can cost through wgpu: one small upload, one trivial dispatch and a wait.

use anyhow::Result;

use crate::gpu::Gpu;
use crate::statistics::median;
use crate::timing::{Schedule, micros};

const SHADER: &str = "
    @group(0) @binding(0) var<storage, read_write> words: array<u32>;
    @compute @workgroup_size(1) fn main() { words[0] += 1u; }";

/// The median, in microseconds.
pub fn measure(gpu: &Gpu, schedule: &Schedule) -> Result<f64> {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("floor"),
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let upload = [0; 256];
    let buffer = gpu.buffer(upload.len(), wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST);
    let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    });
    let frame = || {
        gpu.queue.write_buffer(&buffer, 0, &upload);
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.wait()
    };
    Ok(median(schedule.run(|| micros(frame))?))
}
