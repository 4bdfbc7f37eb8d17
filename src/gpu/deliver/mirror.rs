//! Mirrors: buffers that hold pixels as a host's image or window does.
//!
//! An image that is copied to or from its mirror needs no usage but transfers, and an sRGB format changes no byte.

use bytemuck::Pod;
use wgpu::{BindGroup, BindGroupLayout, BindingType, BufferUsages, CommandBuffer, ComputePipeline};

use super::params::{Conversion, Fetch, HostLayout, HostParams, HostStage};
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::grade::Grade;
use crate::geometry::Rect;
use crate::gpu::memory::ledger::Counted;
use crate::gpu::paint::pipelines::{self, SAMPLED, storage};
use crate::gpu::{Device, Painter, Surface};
use crate::profile::interludes::Interlude;
use crate::profile::report::Phase;

/// A buffer with the size and the pixel format of a host's image. It starts as zeros.
pub(crate) struct Mirror {
    buffer: Counted<wgpu::Buffer>,
    pub size: Rect,
    pub encoding: Encoding,
    /// In pixels.
    pub stride: u32,
}

impl Mirror {
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub fn row_bytes(&self) -> u32 {
        self.stride * self.encoding.format.pixel_bytes() as u32
    }

    pub fn layout(&self) -> HostLayout {
        HostLayout { size: self.size, encoding: self.encoding, stride: self.stride, decoded: 0 }
    }
}

/// A stage whose first binding is a mirror.
pub(super) struct Kernel {
    pub bindings: BindGroupLayout,
    pipeline: ComputePipeline,
}

/// The pipelines of `deliver` and `fetch`. They are built with the first mirror, so that no frame waits for them.
pub(crate) struct Kernels {
    deliver: Kernel,
    fetch: Kernel,
    /// These two are built with the first grade, and with the first buffer for planes.
    graded: Option<Kernel>,
    pub(super) planes: Option<Kernel>,
}

impl Kernel {
    fn of_stage(
        device: &Device,
        label: &str,
        (stage, floats): (HostStage, &str),
        types: &[BindingType],
    ) -> Result<Self> {
        Self::new::<HostParams>(
            device,
            label,
            stage.source(floats, include_str!("../../../shaders/in_mirror.wgsl")),
            types,
        )
    }

    pub fn new<Params>(device: &Device, label: &str, source: String, types: &[BindingType]) -> Result<Self> {
        let bindings = pipelines::group_layout(device, types);
        let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: size_of::<Params>() as u32,
        });
        device.check_compiler()?;
        Ok(Self { pipeline: pipelines::pipeline(device, &layout, label, source)?, bindings })
    }

    /// Each dispatch comes with its workgroups.
    pub fn run(
        &self,
        device: &Device,
        group: &BindGroup,
        all: impl Iterator<Item = (impl Pod, [u32; 2])>,
    ) -> CommandBuffer {
        let mut encoder = device.encoder();
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, group, &[]);
        for (params, [across, down]) in all {
            pass.set_immediates(0, bytemuck::bytes_of(&params));
            pass.dispatch_workgroups(across, down, 1);
        }
        drop(pass);
        encoder.finish()
    }
}

fn with_groups(params: HostParams) -> (HostParams, [u32; 2]) {
    (params, params.groups())
}

impl Kernels {
    fn new(device: &Device, floats: &str) -> Result<Self> {
        let deliver = (HostStage::Deliver { is_graded: false }, floats);
        Ok(Self {
            deliver: Kernel::of_stage(device, "touchup deliver", deliver, &[storage(false), SAMPLED])?,
            fetch: Kernel::of_stage(
                device,
                "touchup fetch",
                (HostStage::Fetch, floats),
                &[storage(false); 2],
            )?,
            graded: None,
            planes: None,
        })
    }
}

impl Painter {
    pub fn device(&self) -> &std::sync::Arc<Device> {
        &self.device
    }

    /// Creates a mirror, which the budget counts among the targets.
    pub fn create_mirror(&mut self, size: Rect, encoding: Encoding) -> Result<Mirror> {
        let device = &*self.device;
        let pixel_bytes = encoding.format.pixel_bytes() as u32;
        let row_bytes = (size.width() * pixel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(row_bytes) * u64::from(size.height());
        let limit = device.limits.max_storage_buffer_binding_size.min(device.limits.max_buffer_size);
        let Rect { x1: width, y1: height, .. } = size;
        ensure!(
            bytes <= limit,
            LimitExceeded,
            "{width} x {height} takes {bytes} bytes; this GPU's limit is {limit}"
        );
        self.build_kernels()?;
        self.make_lasting_room(size, bytes)?;
        let device = &*self.device;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let label = Some("touchup mirror");
        let descriptor = wgpu::BufferDescriptor { label, size: bytes, usage, mapped_at_creation: false };
        let buffer = device.create_lasting_buffer(&descriptor)?;
        device.clear_now(&buffer)?;
        Ok(Mirror { buffer, size, encoding, stride: row_bytes / pixel_bytes })
    }

    fn build_kernels(&mut self) -> Result<()> {
        if self.kernels.is_none() {
            self.kernels = Some(Kernels::new(&self.device, self.pipelines.floats())?);
        }
        Ok(())
    }

    /// Puts a colour transform on the GPU, for a target of this size. The budget counts it among the targets.
    pub fn upload_grade(&mut self, grade: &Grade, size: Rect) -> Result<Counted<wgpu::Buffer>> {
        self.build_kernels()?;
        let kernels = self.kernels.as_mut().expect("they were just built");
        if kernels.graded.is_none() {
            let stage = (HostStage::Deliver { is_graded: true }, self.pipelines.floats());
            let types = [storage(false), SAMPLED, storage(true)];
            kernels.graded = Some(Kernel::of_stage(&self.device, "touchup graded deliver", stage, &types)?);
        }
        let words = grade.words();
        let bytes = size_of_val(&words[..]) as u64;
        self.make_lasting_room(size, bytes)?;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor {
            label: Some("touchup grade"),
            size: bytes,
            usage,
            mapped_at_creation: false,
        };
        let buffer = self.device.create_lasting_buffer(&descriptor)?;
        self.device.catching(|| self.device.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(&words)));
        self.device.check().map(|()| buffer)
    }

    /// Counts a resource of this size, which is not wgpu's, among the targets.
    pub fn count_foreign<T>(&mut self, size: Rect, bytes: u64, resource: T) -> Result<Counted<T>> {
        self.make_lasting_room(size, bytes)?;
        self.device.count_as_target(bytes, || resource)
    }

    /// Drops something once the frames in flight are done.
    pub fn retire(&mut self, old: impl Send + 'static) {
        self.memory.retire(&self.device, old);
    }

    pub(super) fn kernels(&self) -> &Kernels {
        self.kernels.as_ref().expect("they came with the mirror")
    }

    /// Records commands that write rectangles of a picture into a mirror. The rectangles must not overlap. Pixels
    /// between them may be written too.
    pub fn deliver(
        &self,
        picture: &Surface,
        delivery: &Conversion,
        rects: &[Rect],
        mirror: &Mirror,
    ) -> CommandBuffer {
        let _recording = Interlude::of(Phase::CopySubmit);
        let all = mirror.layout().delivering(picture, delivery, rects, false).into_iter().map(with_groups);
        let view = || picture.texture.create_view(&Default::default());
        let output = mirror.buffer.as_entire_binding();
        if let Some(grade) = &delivery.grade {
            let (kernel, view) = (self.kernels().graded.as_ref().expect("it came with the grade"), view());
            let resources = [output, wgpu::BindingResource::TextureView(&view), grade.as_entire_binding()];
            return kernel.run(
                &self.device,
                &pipelines::bind(&self.device, &kernel.bindings, resources),
                all,
            );
        }
        let (kernel, mut kept) = (&self.kernels().deliver, picture.to_mirror.lock());
        kept.take_if(|(buffer, _)| buffer != mirror.buffer());
        let (_, group) = kept.get_or_insert_with(|| {
            let view = view();
            let resources = [output, wgpu::BindingResource::TextureView(&view)];
            (mirror.buffer().clone(), pipelines::bind(&self.device, &kernel.bindings, resources))
        });
        kernel.run(&self.device, group, all)
    }

    /// Records dispatches that read a mirror into the texel buffer: see [`HostLayout::fetching`].
    pub fn fetch(&self, mirror: &Mirror, fetches: &[Fetch], scratch: u32) -> CommandBuffer {
        let kernel = &self.kernels().fetch;
        let resources = [mirror.buffer.as_entire_binding(), self.texels().as_entire_binding()];
        let group = pipelines::bind(&self.device, &kernel.bindings, resources);
        kernel.run(
            &self.device,
            &group,
            fetches.iter().flat_map(|fetch| mirror.layout().fetching(fetch, scratch)).map(with_groups),
        )
    }

    /// The texel buffer, in which something must have been allocated.
    pub fn texels(&self) -> &wgpu::Buffer {
        self.memory.texels.as_ref().expect("an address lies in it")
    }

    /// The source of the device's float arithmetic.
    pub fn floats(&self) -> &'static str {
        self.pipelines.floats()
    }

    /// A surface that paints into a texture which is not Touchup's, and so takes nothing of the budget.
    pub fn foreign_surface(&self, texture: wgpu::Texture) -> Result<Surface> {
        let texture = self.device.count_as_target(0, || texture)?;
        let bindings = self.device.catching(|| self.pipelines.bind_output(&self.device, &texture));
        self.device.check()?;
        Ok(Surface { texture, is_deep: false, bindings, as_source: None, to_mirror: Default::default() })
    }
}

impl Surface {
    pub fn texture(&self) -> &wgpu::Texture {
        &self.texture
    }
}
