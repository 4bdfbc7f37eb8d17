//! Mirrors: buffers that hold pixels as a host's image or window does.
//!
//! Such an image is only ever copied to or from its mirror, so it needs no usage but transfers, and an sRGB format
//! changes no byte. The stage `deliver` writes a mirror and `fetch` reads one. Both reorient the pixels and convert
//! their format.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::{BindGroup, BindGroupLayout, BindingType, BufferUsages, CommandBuffer, ComputePipeline};

use crate::base::conversion::{Coding, Recoloring};
use crate::base::encoding::Encoding;
use crate::base::error::{Result, ensure};
use crate::base::pixels::AlphaMode;
use crate::base::space::Space;
use crate::filter::View;
use crate::geometry::{OutputTransform, Rect};
use crate::gpu::memory::ledger::Counted;
use crate::gpu::paint::pipelines::{self, SAMPLED, storage};
use crate::gpu::paint::shaders;
use crate::gpu::{Device, Painter, Surface};
use crate::profile::interludes::Interlude;
use crate::profile::report::Phase;

/// A workgroup is a square of this many pixels a side.
const GROUP_SIDE: u32 = 8;

/// With more rectangles than this, one dispatch converts the box around them, unless they are far apart.
pub(crate) const MAX_DISPATCHES: usize = 32;

/// A dispatch costs about as much as converting this many pixels.
const PIXELS_PER_DISPATCH: u64 = 16_384;

/// A reduced pixel that averages more source pixels than this is summed in two dispatches.
const MAX_FOOTPRINT: u64 = 1024;

/// The bits of `Params::flags`, from the lowest.
const FLAGS: [&str; 15] = [
    "REVERSES_X",
    "REVERSES_Y",
    "SWAPS_AXES",
    "IS_BGRA",
    "TWO_WORDS",
    "IS_STRAIGHT",
    "IS_OPAQUE",
    "BLENDS",
    "HAS_SUMS",
    "SUMS_ROWS",
    "FROM_STRAIGHT",
    "TO_BYTES",
    "CONVERTS",
    "RECOLORS",
    "IS_FLOAT",
];
const BLENDS: u32 = 1 << 7;
const HAS_SUMS: u32 = 1 << 8;
const SUMS_ROWS: u32 = 1 << 9;
const FROM_STRAIGHT: u32 = 1 << 10;
const TO_BYTES: u32 = 1 << 11;
const CONVERTS: u32 = 1 << 12;
const RECOLORS: u32 = 1 << 13;
const IS_FLOAT: u32 = 1 << 14;

/// The twin of `Params` in `shaders/mirror.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Params {
    rect: Rect,
    size: [u32; 2],
    reduced: [u32; 2],
    flags: u32,
    stride: u32,
    address: u32,
    address_stride: u32,
    sums: u32,
    first_row: u32,
    host: [u32; 2],
    working: [u32; 2],
    gain: f32,
    padding: u32,
    rows: [[f32; 4]; 3],
}

impl Params {
    /// Has the stage convert between the mirror's encoding and a working space.
    fn convert(&mut self, encoding: Encoding, space: Space) {
        let packed = |coding: Coding| {
            let modes = [AlphaMode::Straight, AlphaMode::Opaque].map(|mode| u32::from(coding.alpha == mode));
            let maxima = u32::from(coding.color_max) | u32::from(coding.alpha_max) << 16;
            [maxima, modes[0] | modes[1] << 1 | (coding.color_space.transfer as u32) << 2]
        };
        let (host, working) = (encoding.coding(), space.coding());
        (self.host, self.working) = (packed(host), packed(working));
        self.flags |= CONVERTS | if space.is_float { IS_FLOAT } else { 0 };
        let inward = Recoloring::new(host.color_space, working.color_space).matrix;
        if let Some((inward, outward)) =
            inward.zip(Recoloring::new(working.color_space, host.color_space).matrix)
        {
            self.flags |= RECOLORS;
            self.gain = outward[0][0];
            self.rows = inward.map(|[r, g, b]| [r, g, b, 0.0]);
        }
    }
}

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

    /// `transform` leads from the upright picture to the mirror.
    fn params(&self, transform: OutputTransform) -> Params {
        let Encoding { format, alpha, .. } = self.encoding;
        let [reverses_x, reverses_y] = transform.reverses();
        let (is_bgra, has_two_words) = (format.starts_with_blue(), format.pixel_bytes() == 8);
        let (is_straight, is_opaque) = (alpha == AlphaMode::Straight, alpha == AlphaMode::Opaque);
        let bits =
            [reverses_x, reverses_y, transform.swaps_axes(), is_bgra, has_two_words, is_straight, is_opaque];
        let flags = (0..).zip(bits).map(|(bit, is_set)| u32::from(is_set) << bit).sum();
        let size = transform.size((self.size.width(), self.size.height())).into();
        Params { size, reduced: size, flags, stride: self.stride, ..Params::default() }
    }
}

/// How a picture gets into a mirror.
#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    /// From the upright picture to the mirror.
    pub transform: OutputTransform,
    /// Whether the picture has straight alpha.
    pub is_from_straight: bool,
    /// The working space, which a deep picture is in.
    pub space: Space,
    /// Whether the picture is blended over what the mirror holds.
    pub blends: bool,
}

/// What to read from a mirror into the texel buffer.
pub(crate) struct Fetch {
    /// From the upright picture to the mirror.
    pub transform: OutputTransform,
    /// The upright picture's size, or less.
    pub reduced: Rect,
    /// Which pixels of the reduced picture to read, and where in the texel buffer they go.
    pub to: View,
    /// The working space that they are converted to.
    pub space: Space,
}

impl Fetch {
    /// The rows of the mirror to sum in a first dispatch. There are none unless the picture shrinks a great deal, and
    /// such a mirror is always upright.
    fn summed_rows(&self, mirror: &Mirror) -> Range<u32> {
        let Rect { y0, y1, .. } = self.to.rect;
        let whole = mirror.size.height();
        let reduced = self.reduced.height();
        match mirror.size.area() > MAX_FOOTPRINT * self.reduced.area() {
            true => y0 as u32 * whole / reduced..(y1 as u32 * whole).div_ceil(reduced),
            false => 0..0,
        }
    }

    /// The words of the texel buffer that the fetch needs for its rows' sums while it runs.
    pub fn scratch_words(&self, mirror: &Mirror) -> u64 {
        4 * self.summed_rows(mirror).len() as u64 * u64::from(self.to.rect.width())
    }
}

/// A stage that binds a mirror and one other resource.
struct Kernel {
    bindings: BindGroupLayout,
    pipeline: ComputePipeline,
}

/// The pipelines of `deliver` and `fetch`. They are built with the first mirror, so that no frame waits for them.
pub(crate) struct Kernels {
    deliver: Kernel,
    fetch: Kernel,
}

fn source(stage: &str) -> String {
    let flags = (0..).zip(FLAGS).map(|(bit, name)| format!("const {name} = {}u;\n", 1 << bit));
    let constants: String = flags.chain([format!("const GROUP_SIDE = {GROUP_SIDE}u;\n")]).collect();
    let parts =
        [include_str!("../../../shaders/conversion.wgsl"), include_str!("../../../shaders/mirror.wgsl")];
    constants + &shaders::light() + &parts.concat() + stage
}

impl Kernel {
    fn new(device: &Device, label: &str, stage: &str, second: BindingType) -> Result<Self> {
        let bindings = pipelines::group_layout(device, &[storage(false), second]);
        let layout = device.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: size_of::<Params>() as u32,
        });
        device.check_compiler()?;
        Ok(Self { pipeline: pipelines::pipeline(device, &layout, label, source(stage))?, bindings })
    }

    fn run(&self, device: &Device, group: &BindGroup, all: impl Iterator<Item = Params>) -> CommandBuffer {
        let mut encoder = device.encoder();
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, group, &[]);
        for params in all {
            pass.set_immediates(0, bytemuck::bytes_of(&params));
            let [across, down] =
                [params.rect.width(), params.rect.height()].map(|it| it.div_ceil(GROUP_SIDE));
            pass.dispatch_workgroups(across, down, 1);
        }
        drop(pass);
        encoder.finish()
    }
}

impl Kernels {
    fn new(device: &Device, floats: &str) -> Result<Self> {
        Ok(Self {
            deliver: Kernel::new(
                device,
                "touchup deliver",
                &[floats, include_str!("../../../shaders/deliver.wgsl")].concat(),
                SAMPLED,
            )?,
            fetch: Kernel::new(
                device,
                "touchup fetch",
                &[floats, include_str!("../../../shaders/fetch.wgsl")].concat(),
                storage(false),
            )?,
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
        if self.kernels.is_none() {
            self.kernels = Some(Kernels::new(device, self.pipelines.floats())?);
        }
        self.make_lasting_room(size, bytes)?;
        let device = &*self.device;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let label = Some("touchup mirror");
        let descriptor = wgpu::BufferDescriptor { label, size: bytes, usage, mapped_at_creation: false };
        let buffer = device.create_lasting_buffer(&descriptor)?;
        // Cleared now, or wgpu would clear the buffer at its first use, and so erase a raw Vulkan copy that it has
        // not seen.
        let mut encoder = device.encoder();
        encoder.clear_buffer(&buffer, 0, None);
        device.enqueue(encoder.finish())?;
        Ok(Mirror { buffer, size, encoding, stride: row_bytes / pixel_bytes })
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

    fn kernels(&self) -> &Kernels {
        self.kernels.as_ref().expect("they came with the mirror")
    }

    /// Records commands that write rectangles of a picture into a mirror. The rectangles must not overlap. Pixels
    /// between them may be written too.
    pub fn deliver(
        &self,
        picture: &Surface,
        delivery: Conversion,
        rects: &[Rect],
        mirror: &Mirror,
    ) -> CommandBuffer {
        let _recording = Interlude::of(Phase::CopySubmit);
        let (kernel, mut kept) = (&self.kernels().deliver, picture.to_mirror.lock());
        kept.take_if(|(buffer, _)| buffer != mirror.buffer());
        let (_, group) = kept.get_or_insert_with(|| {
            let view = picture.texture.create_view(&Default::default());
            let resources = [mirror.buffer.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
            (mirror.buffer().clone(), pipelines::bind(&self.device, &kernel.bindings, resources))
        });
        let mut params = mirror.params(delivery.transform);
        params.flags |= if delivery.blends { BLENDS } else { 0 };
        params.flags |= if delivery.is_from_straight { FROM_STRAIGHT } else { 0 };
        if picture.is_deep {
            params.convert(mirror.encoding, delivery.space);
        }
        let hull = [rects.iter().copied().fold(Rect::EMPTY, Rect::hull)];
        let cost_apart: u64 = rects.iter().map(|rect| rect.area() + PIXELS_PER_DISPATCH).sum();
        let rects = if rects.len() > MAX_DISPATCHES && hull[0].area() < cost_apart { &hull } else { rects };
        kernel.run(&self.device, group, rects.iter().map(|&rect| Params { rect, ..params }))
    }

    /// Records commands that read a mirror into the texel buffer. `scratch` is the address there of
    /// [`Fetch::scratch_words`] free words.
    pub fn fetch(&self, mirror: &Mirror, fetch: &Fetch, scratch: u32) -> CommandBuffer {
        let kernel = &self.kernels().fetch;
        let texels = self.memory.texels.as_ref().expect("an address lies in it");
        let resources = [mirror.buffer.as_entire_binding(), texels.as_entire_binding()];
        let group = pipelines::bind(&self.device, &kernel.bindings, resources);
        let View { rect, address, stride, .. } = fetch.to;
        let rows = fetch.summed_rows(mirror);
        let mut params = Params {
            rect,
            reduced: [fetch.reduced.width(), fetch.reduced.height()],
            address,
            address_stride: stride,
            sums: scratch,
            first_row: rows.start,
            ..mirror.params(fetch.transform)
        };
        params.flags |= if fetch.to.is_wide() { 0 } else { TO_BYTES };
        if !mirror.encoding.is_plain() || fetch.space != Space::SRGB {
            params.convert(mirror.encoding, fetch.space);
        }
        let sums = (!rows.is_empty()).then(|| {
            params.flags |= HAS_SUMS;
            let rect = Rect { y0: rows.start as i32, y1: rows.end as i32, ..rect };
            Params { rect, flags: params.flags | SUMS_ROWS, ..params }
        });
        kernel.run(&self.device, &group, sums.into_iter().chain([params]))
    }
}
