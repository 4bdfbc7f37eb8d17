//! Turns planes of YUV or RGB565 that lie on the GPU into a mirror's RGB.

use bytemuck::{Pod, Zeroable};
use wgpu::CommandBuffer;

use super::mirror::{Kernel, Mirror};
use super::params::{GROUP_SIDE, groups_for};
use crate::base::encoding::Encoding;
use crate::base::error::Result;
use crate::geometry::Rect;
use crate::gpu::Painter;
use crate::gpu::paint::pipelines::{self, storage};
use crate::image::yuv::{Factors, SCALE, SUM_BITS};
use crate::image::{PlanarData, PlanarFormat};

/// The twin of `Params` in `shaders/planes.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PlaneParams {
    rect: Rect,
    chroma_factors: [i32; 4],
    chroma_size: [u32; 2],
    siting: [i32; 2],
    zeros: [i32; 2],
    luma_factor: i32,
    format: u32,
    chroma_row: u32,
    planes_stride: u32,
    mirror_stride: u32,
    padding: u32,
}

fn source() -> String {
    let [p010, yuv420, rgb565] =
        [PlanarFormat::P010, PlanarFormat::Yuv420, PlanarFormat::Rgb565].map(|it| it as u32);
    format!(
        "const P010 = {p010}u; const YUV420 = {yuv420}u; const RGB565 = {rgb565}u;
        const GROUP_SIDE = {GROUP_SIDE}u; const SCALE = {SCALE}i; const SUM_BITS = {SUM_BITS}u;\n{}",
        include_str!("../../../shaders/planes.wgsl")
    )
}

impl Painter {
    /// Creates a buffer with room for a picture's planes, one below the other.
    pub fn create_planes(&mut self, format: PlanarFormat, size: Rect) -> Result<Mirror> {
        let row_bytes =
            format.planes(size).map(|(plane, bytes)| plane.width() * bytes as u32).max().unwrap_or(0);
        let rows = format.planes(size).map(|(plane, _)| plane.height()).sum();
        let planes = self.create_mirror(Rect::of_size(row_bytes.div_ceil(4), rows), Encoding::default())?;
        let kernels = self.kernels.as_mut().expect("they came with the mirror");
        if kernels.planes.is_none() {
            let bindings = [storage(false), storage(true)];
            kernels.planes =
                Some(Kernel::new::<PlaneParams>(&self.device, "touchup planes", source(), &bindings)?);
        }
        Ok(planes)
    }

    /// Records commands that convert rectangles from a buffer of [`Self::create_planes`]. `meaning` needs no planes.
    pub fn convert_planes(
        &self,
        planes: &Mirror,
        meaning: &PlanarData,
        rects: &[Rect],
        mirror: &Mirror,
    ) -> CommandBuffer {
        let Factors { zeros, luma, chroma: [[_, red], green, [blue, _]] } = Factors::new(meaning);
        let params = |&rect: &Rect| PlaneParams {
            rect,
            chroma_factors: [red, green[0], green[1], blue],
            chroma_size: [mirror.size.width(), mirror.size.height()].map(|side| side.div_ceil(2)),
            siting: meaning.siting.offset(),
            zeros,
            luma_factor: luma,
            format: meaning.format as u32,
            chroma_row: mirror.size.height(),
            planes_stride: planes.row_bytes(),
            mirror_stride: mirror.stride,
            padding: 0,
        };
        let kernel = self.kernels().planes.as_ref().expect("it came with the planes");
        let resources = [mirror, planes].map(|it| it.buffer().as_entire_binding());
        let group = pipelines::bind(&self.device, &kernel.bindings, resources);
        kernel.run(&self.device, &group, rects.iter().map(|rect| (params(rect), groups_for(*rect))))
    }
}
