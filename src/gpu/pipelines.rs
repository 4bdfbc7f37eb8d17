//! The stages' pipelines and bindings.

use wgpu::{BindGroup, BindGroupLayout, BindingType, ComputePipeline};

use super::plan::Params;
use super::{Device, shaders};
use crate::error::Result;

pub(super) struct Pipelines {
    buffers: BindGroupLayout,
    output: BindGroupLayout,
    layout: wgpu::PipelineLayout,
    built: Vec<(Variant, ComputePipeline)>,
}

/// One stage's shader. Each is built when it is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    Clips,
    Coarse,
    Fine { has_eight_pixels: bool, is_rich: bool },
    Filter,
}

impl Pipelines {
    pub fn new(device: &Device) -> Result<Self> {
        let storage = |read_only| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only },
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let pixels = BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba8Unorm,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let buffers = group_layout(device, &[storage(true), storage(true), storage(false), storage(false)]);
        let output = group_layout(device, &[pixels]);
        let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&buffers), Some(&output)],
            immediate_size: size_of::<Params>() as u32,
        });
        let mut pipelines = Self { buffers, output, layout, built: Vec::new() };
        pipelines.get(device, Variant::Coarse)?;
        pipelines.get(device, Variant::Fine { has_eight_pixels: false, is_rich: false })?;
        Ok(pipelines)
    }

    pub fn get(&mut self, device: &Device, variant: Variant) -> Result<ComputePipeline> {
        if let Some((_, pipeline)) = self.built.iter().find(|built| built.0 == variant) {
            return Ok(pipeline.clone());
        }
        let source = match variant {
            Variant::Clips => shaders::clips(),
            Variant::Coarse => shaders::coarse(),
            Variant::Fine { has_eight_pixels, is_rich } => {
                shaders::fine(1 + i32::from(has_eight_pixels), is_rich)
            }
            Variant::Filter => shaders::filter(),
        };
        let pipeline = pipeline(device, &self.layout, &format!("touchup {variant:?}"), source)?;
        self.built.push((variant, pipeline.clone()));
        Ok(pipeline)
    }

    pub fn bind_buffers(&self, device: &Device, [heap, scratch, texels]: [&wgpu::Buffer; 3]) -> BindGroup {
        bind(device, &self.buffers, [heap, heap, scratch, texels].map(wgpu::Buffer::as_entire_binding))
    }

    pub fn bind_output(&self, device: &Device, texture: &wgpu::Texture) -> BindGroup {
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        bind(device, &self.output, [wgpu::BindingResource::TextureView(&view)])
    }
}

fn group_layout(device: &Device, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::COMPUTE;
    let entries = (0..).zip(types).map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    let entries: Vec<_> = entries.collect();
    device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn bind<const N: usize>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

fn pipeline(
    device: &Device,
    layout: &wgpu::PipelineLayout,
    label: &str,
    source: String,
) -> Result<ComputePipeline> {
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: Some(label), source: wgpu::ShaderSource::Wgsl(source.into()) };
    // SAFETY: every address that the stages follow is written by `plan` and `residency` inside buffers
    // sized for it, every loop counts through such a list, and every divisor is at least 1.
    let module = unsafe {
        device.raw.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
    };
    let pipeline = device.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(label),
        layout: Some(layout),
        module: &module,
        entry_point: Some("main"),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &[],
            zero_initialize_workgroup_memory: false,
        },
        cache: None,
    });
    device.check().map(|()| pipeline)
}
