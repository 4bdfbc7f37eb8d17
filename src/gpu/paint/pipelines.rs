//! The stages' pipelines and bindings.

use std::sync::Arc;

use parking_lot::Mutex;
use wgpu::{BindGroup, BindGroupLayout, BindingType, ComputePipeline};

use super::plan::Params;
use super::{rounding, shaders};
use crate::base::error::Result;
use crate::gpu::Device;
use crate::gpu::device::background::Background;
use crate::profile::interludes;

/// When the GPU's pipelines are built. The two that every frame needs are always built at creation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PipelineBuild {
    /// In the background; but on demand with one thread, or on a software driver.
    #[default]
    Auto,
    /// All at creation, so that no frame waits for one.
    Ahead,
    /// On a thread that starts after the first frame. A frame that needs one sooner waits for it.
    Background,
    /// By the first frame that needs each.
    OnDemand,
}

/// Progress in building a renderer's pipelines. All zeros on the CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PipelineInfo {
    /// The pipelines that are not built yet.
    pub missing: u32,
    /// How often a frame has had to build a pipeline, or wait for one.
    pub stalls: u32,
    /// The bytes that were read from the pipeline cache's folder and passed their checksum.
    pub cached_bytes: u64,
}

pub(crate) struct Pipelines {
    background: Option<Background>,
    /// Whether the background thread is still to be started.
    awaits_first_frame: bool,
    buffers: BindGroupLayout,
    output: BindGroupLayout,
    source: BindGroupLayout,
    library: Arc<Library>,
    /// The pipelines that frames have used, kept here so that using one again takes no lock.
    used: Vec<(Variant, ComputePipeline)>,
    stalls: u32,
}

/// Builds each pipeline once, on whichever thread asks first.
struct Library {
    device: Arc<Device>,
    layout: wgpu::PipelineLayout,
    scroll_layout: wgpu::PipelineLayout,
    /// The source of the float operations that round to the nearest on this device.
    floats: &'static str,
    /// A slot for each variant, which is locked while its pipeline is built.
    slots: [Mutex<Option<ComputePipeline>>; Variant::ALL.len()],
}

/// One stage's shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Clips,
    Coarse,
    Fine {
        has_eight_pixels: bool,
        is_rich: bool,
    },
    /// Fine with floats, perspective, oblique sampling and dithering too.
    Extended,
    Filter {
        is_extended: bool,
    },
    Scroll,
}

impl Variant {
    /// The most often needed come first.
    const ALL: [Self; 10] = [
        Self::Coarse,
        Self::Fine { has_eight_pixels: false, is_rich: false },
        Self::Fine { has_eight_pixels: false, is_rich: true },
        Self::Scroll,
        Self::Filter { is_extended: false },
        Self::Fine { has_eight_pixels: true, is_rich: false },
        Self::Fine { has_eight_pixels: true, is_rich: true },
        Self::Clips,
        Self::Extended,
        Self::Filter { is_extended: true },
    ];

    /// How many variants, from the start of [`Self::ALL`], every frame needs.
    const ESSENTIAL: usize = 2;

    fn source(self) -> String {
        match self {
            Self::Clips => shaders::clips(),
            Self::Coarse => shaders::coarse(),
            Self::Fine { has_eight_pixels, is_rich } => {
                shaders::fine(1 + i32::from(has_eight_pixels), is_rich)
            }
            Self::Extended => shaders::extended_fine(),
            Self::Filter { is_extended } => shaders::filter(is_extended),
            Self::Scroll => shaders::scroll(),
        }
    }
}

impl Library {
    fn slot(&self, variant: Variant) -> &Mutex<Option<ComputePipeline>> {
        &self.slots[Variant::ALL.iter().position(|&it| it == variant).expect("every variant is listed")]
    }

    fn is_ready(&self, variant: Variant) -> bool {
        self.slot(variant).try_lock().is_some_and(|slot| slot.is_some())
    }

    fn get(&self, variant: Variant) -> Result<ComputePipeline> {
        let mut slot = interludes::lock(self.slot(variant));
        let layout = if variant == Variant::Scroll { &self.scroll_layout } else { &self.layout };
        let build = || {
            pipeline(&self.device, layout, &format!("touchup {variant:?}"), variant.source() + self.floats)
        };
        let pipeline = slot.clone().map_or_else(build, Ok)?;
        Ok(slot.insert(pipeline).clone())
    }

    /// Builds the variants in parallel. If another thread fails at one, the calling thread tries again and reports
    /// the error.
    fn build(&self, variants: &[Variant], threads: usize) -> Result<()> {
        let take_unclaimed = || {
            let unclaimed = variants.iter().rev().filter(|&&variant| !self.slot(variant).is_locked());
            for &variant in unclaimed {
                _ = self.get(variant);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..threads.min(variants.len()) {
                _ = std::thread::Builder::new()
                    .stack_size(crate::gpu::COMPILER_STACK)
                    .spawn_scoped(scope, take_unclaimed);
            }
            take_unclaimed();
            variants.iter().try_for_each(|&variant| self.get(variant).map(drop))
        })
    }

    fn save(&self) {
        if let Some(cache) = &self.device.pipeline_cache {
            cache.save();
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        self.save();
    }
}

impl Pipelines {
    pub fn new(device: &Arc<Device>, build: PipelineBuild, threads: usize) -> Result<Self> {
        let pixels = BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba8Unorm,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let buffers = group_layout(device, &[storage(true), storage(true), storage(false), storage(false)]);
        let output = group_layout(device, &[pixels]);
        let source = group_layout(device, &[SAMPLED]);
        let inputs = [(&buffers, size_of::<Params>()), (&source, size_of::<[i32; 8]>())];
        let [layout, scroll_layout] = inputs.map(|(input, immediates)| {
            device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(input), Some(&output)],
                immediate_size: immediates as u32,
            })
        });
        let library = Arc::new(Library {
            device: Arc::clone(device),
            layout,
            scroll_layout,
            floats: shaders::floats(rounding::is_to_nearest(device)?),
            slots: Default::default(),
        });
        let count = if build == PipelineBuild::Ahead { Variant::ALL.len() } else { Variant::ESSENTIAL };
        library.build(&Variant::ALL[..count], threads)?;
        // A software driver compiles at the first dispatch anyway, and paints on the cores that this would take.
        let awaits_first_frame = build == PipelineBuild::Background
            || (build == PipelineBuild::Auto && threads > 1 && !device.is_software);
        if !awaits_first_frame {
            library.save();
        }
        Ok(Self {
            background: None,
            awaits_first_frame,
            buffers,
            output,
            source,
            library,
            used: Vec::new(),
            stalls: 0,
        })
    }

    pub fn get(&mut self, variant: Variant) -> Result<ComputePipeline> {
        if let Some((_, pipeline)) = self.used.iter().find(|used| used.0 == variant) {
            return Ok(pipeline.clone());
        }
        self.library.device.check_compiler()?;
        self.stalls += u32::from(!self.library.is_ready(variant));
        let pipeline = self.library.get(variant)?;
        self.used.push((variant, pipeline.clone()));
        Ok(pipeline)
    }

    /// Whether the background thread has yet to build this variant. A frame then does better to use another.
    pub fn is_on_its_way(&self, variant: Variant) -> bool {
        (self.awaits_first_frame || self.background.is_some())
            && self.used.iter().all(|used| used.0 != variant)
            && !self.library.is_ready(variant)
    }

    /// Call after each submission. Starts the background thread after the first, so that the first frame does not
    /// share the driver with it.
    pub fn after_submitting(&mut self) {
        if std::mem::take(&mut self.awaits_first_frame) {
            let library = Arc::clone(&self.library);
            let mut variants = Variant::ALL.into_iter();
            self.background = Some(Background::start("touchup-shaders", move || {
                let next = variants.next();
                match next {
                    // A failure is ignored here: a frame that needs the pipeline tries again, and reports it.
                    Some(variant) => _ = library.get(variant),
                    None => library.save(),
                }
                next.is_some()
            }));
        }
    }

    /// The source of the float operations that round to the nearest on this device.
    pub fn floats(&self) -> &'static str {
        self.library.floats
    }

    pub fn info(&self) -> PipelineInfo {
        let missing =
            Variant::ALL.into_iter().filter(|&variant| !self.library.is_ready(variant)).count() as u32;
        let cached_bytes = self.library.device.pipeline_cache.as_ref().map_or(0, |cache| cache.loaded_bytes);
        PipelineInfo { missing, stalls: self.stalls, cached_bytes }
    }

    pub fn bind_buffers(&self, device: &Device, [heap, scratch, texels]: [&wgpu::Buffer; 3]) -> BindGroup {
        bind(device, &self.buffers, [heap, heap, scratch, texels].map(wgpu::Buffer::as_entire_binding))
    }

    pub fn bind_source(&self, device: &Device, texture: &wgpu::Texture) -> BindGroup {
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        bind(device, &self.source, [wgpu::BindingResource::TextureView(&view)])
    }

    pub fn bind_output(&self, device: &Device, texture: &wgpu::Texture) -> BindGroup {
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        bind(device, &self.output, [wgpu::BindingResource::TextureView(&view)])
    }
}

/// A surface that a stage reads.
pub(crate) const SAMPLED: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: false },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

pub(crate) fn storage(read_only: bool) -> BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(crate) fn group_layout(device: &Device, types: &[BindingType]) -> BindGroupLayout {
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

pub(crate) fn bind<const N: usize>(
    device: &Device,
    layout: &BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.raw.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(crate) fn pipeline(
    device: &Device,
    layout: &wgpu::PipelineLayout,
    label: &str,
    source: String,
) -> Result<ComputePipeline> {
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: Some(label), source: wgpu::ShaderSource::Wgsl(source.into()) };
    // Error scopes belong to their thread, so a failure here is never blamed on another thread's frame.
    let scope = device.error_scope();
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
        cache: device.pipeline_cache.as_ref().map(|cache| &cache.raw),
    });
    scope.end().map_or(Ok(pipeline), |cause| Err(crate::gpu::refusal(cause)))
}
