//! A compute stage that binds a host's Vulkan image. It bypasses wgpu, which knows only some of Vulkan's formats.

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;
use wgpu::naga;

use super::Vulkan;
use crate::base::error::{Error, Result, error};
use crate::gpu::{Device, HostParams};

/// A pipeline that binds the host's image, and then a texture, a buffer or both of Touchup's.
pub(super) struct Kernel {
    device: ash::Device,
    kinds: Vec<vk::DescriptorType>,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

/// How a kernel sees the host's image.
#[derive(Clone, Copy)]
pub(super) struct HostView {
    pub image: vk::Image,
    pub layout: vk::ImageLayout,
    pub format: vk::Format,
    pub components: vk::ComponentMapping,
}

/// A kernel's bindings after the first.
pub(super) enum Own {
    /// Its texture must be in the layout for sampling. The buffer holds a grade.
    Texture(wgpu::TextureView, Option<wgpu::Buffer>),
    Buffer(wgpu::Buffer),
}

/// What one run of a kernel has bound. It must be kept until the run is complete.
pub(super) struct Bindings {
    kernel: Arc<Kernel>,
    _own: Own,
    view: vk::ImageView,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
}

fn failure(cause: vk::Result) -> Error {
    match cause {
        vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
            error!(OutOfMemory, "the driver has no memory to use the host's image: {cause}")
        }
        _ => error!(Unsupported, "the driver refuses to use the host's image: {cause}"),
    }
}

fn compile(source: &str) -> Result<Vec<u32>> {
    use naga::back::spv;
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    let invalid =
        |cause: &dyn std::fmt::Debug| error!(Internal, "a shader for a host's image is invalid: {cause:?}");
    let module = naga::front::wgsl::parse_str(source).map_err(|cause| invalid(&cause))?;
    let capabilities = Capabilities::IMMEDIATES | Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS;
    let info = Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .map_err(|cause| invalid(&cause))?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        ..Default::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|cause| invalid(&cause))
}

impl Kernel {
    /// The device must be one of Vulkan.
    pub fn new(device: &Device, source: &str, kinds: Vec<vk::DescriptorType>) -> Result<Self> {
        device.check_compiler()?;
        let code = compile(source)?;
        // SAFETY: the raw device is only read.
        let raw =
            unsafe { device.raw().as_hal::<Vulkan>() }.expect("it is one of Vulkan").raw_device().clone();
        let (set_layout, layout, pipeline) = Default::default();
        let mut kernel = Self { device: raw, kinds, set_layout, layout, pipeline };
        kernel.build(&code).map_err(failure).map(|()| kernel)
    }

    /// Whatever has been made when this fails is destroyed with the kernel.
    fn build(&mut self, code: &[u32]) -> VkResult<()> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        let bindings = Vec::from_iter((0..).zip(&self.kinds).map(|(at, &kind)| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(at).descriptor_count(1);
            binding.descriptor_type(kind).stage_flags(stage)
        }));
        let constants =
            [vk::PushConstantRange::default().stage_flags(stage).size(size_of::<HostParams>() as u32)];
        // SAFETY: the code is valid SPIR-V, with these bindings and constants.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = self.device.create_descriptor_set_layout(&info, None)?;
            let sets = [self.set_layout];
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            self.layout = self.device.create_pipeline_layout(&info, None)?;
            let module =
                self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
            let entry =
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(entry).layout(self.layout);
            let built = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            self.device.destroy_shader_module(module, None);
            self.pipeline = built.map_err(|(_, cause)| cause)?[0];
        }
        Ok(())
    }

    /// Returns `None` if the device is lost, which the submission then reports.
    ///
    /// # Safety
    ///
    /// The view must describe a live image of this device, with the usage that the kernel binds it for.
    pub unsafe fn bind(self: &Arc<Self>, host: HostView, own: Own) -> Result<Option<Bindings>> {
        // SAFETY: the handles are only read, and the bindings keep their owners.
        let (texture, buffer) = unsafe {
            let raw = |buffer: &wgpu::Buffer| buffer.as_hal::<Vulkan>().map(|it| it.raw_handle());
            match &own {
                Own::Texture(view, grade) => {
                    (view.as_hal::<Vulkan>().map(|it| it.raw_handle()), grade.as_ref().and_then(raw))
                }
                Own::Buffer(buffer) => (None, raw(buffer)),
            }
        };
        if 1 + usize::from(texture.is_some()) + usize::from(buffer.is_some()) < self.kinds.len() {
            return Ok(None);
        }
        let (view, pool, set) = Default::default();
        let mut bindings = Bindings { kernel: Arc::clone(self), _own: own, view, pool, set };
        // SAFETY: the caller vouches for the image.
        unsafe { bindings.allocate(host) }.map_err(failure)?;
        let image = |view, layout| [vk::DescriptorImageInfo::default().image_view(view).image_layout(layout)];
        let first = image(bindings.view, host.layout);
        let texture = texture.map(|view| image(view, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL));
        let buffer =
            buffer.map(|buffer| [vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE)]);
        let write = |at: usize| {
            vk::WriteDescriptorSet::default()
                .dst_set(bindings.set)
                .dst_binding(at as u32)
                .descriptor_type(self.kinds[at])
        };
        let mut writes = vec![write(0).image_info(&first)];
        writes.extend(texture.as_ref().map(|texture| write(1).image_info(texture)));
        writes.extend(buffer.as_ref().map(|buffer| write(self.kinds.len() - 1).buffer_info(buffer)));
        // SAFETY: the set is new, and has these bindings.
        unsafe { self.device.update_descriptor_sets(&writes, &[]) };
        Ok(Some(bindings))
    }
}

impl Bindings {
    unsafe fn allocate(&mut self, HostView { image, format, components, .. }: HostView) -> VkResult<()> {
        let Kernel { device, kinds, set_layout, .. } = &*self.kernel;
        let range = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let is_stored = kinds[0] == vk::DescriptorType::STORAGE_IMAGE;
        let usage = if is_stored { vk::ImageUsageFlags::STORAGE } else { vk::ImageUsageFlags::SAMPLED };
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let view = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .components(components)
            .subresource_range(range.level_count(1).layer_count(1))
            .push_next(&mut usage);
        let sizes =
            Vec::from_iter(kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }));
        let sets = [*set_layout];
        // SAFETY: the caller vouches for the image.
        unsafe {
            self.view = device.create_image_view(&view, None)?;
            let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            self.pool = device.create_descriptor_pool(&pool, None)?;
            let set = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool).set_layouts(&sets);
            self.set = device.allocate_descriptor_sets(&set)?[0];
        }
        Ok(())
    }

    /// Records the dispatches. `order` must put a barrier between two of them.
    ///
    /// # Safety
    ///
    /// The command buffer must be recording, and each dispatch must stay inside the bindings.
    pub unsafe fn dispatch(&self, commands: vk::CommandBuffer, all: &[HostParams], order: impl Fn()) {
        let Kernel { device, layout, pipeline, .. } = &*self.kernel;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the caller vouches for the command buffer and the dispatches.
        unsafe {
            device.cmd_bind_pipeline(commands, point, *pipeline);
            device.cmd_bind_descriptor_sets(commands, point, *layout, 0, &[self.set], &[]);
            for params in all {
                let [across, down] = params.groups();
                device.cmd_push_constants(
                    commands,
                    *layout,
                    vk::ShaderStageFlags::COMPUTE,
                    0,
                    bytemuck::bytes_of(params),
                );
                device.cmd_dispatch(commands, across, down, 1);
                if params.feeds_next() {
                    order();
                }
            }
        }
    }
}

impl Drop for Bindings {
    fn drop(&mut self) {
        // SAFETY: the run is complete. Null handles are ignored.
        unsafe {
            self.kernel.device.destroy_descriptor_pool(self.pool, None);
            self.kernel.device.destroy_image_view(self.view, None);
        }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: each run keeps the kernel until it is complete. Null handles are ignored.
        unsafe {
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
