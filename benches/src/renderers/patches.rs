//! Repainting damage with a renderer that can only draw a whole image.
//!
//! The damaged rectangles are packed side by side onto one small sheet, drawn in one render with
//! only the chunks that meet them, and copied to the target. Full damage is drawn in place.

use std::collections::HashMap;

use kurbo::{Affine, Point, Rect, Size};

use crate::gpu::Gpu;
use crate::stage::Stage;

/// One damaged rectangle.
pub struct Patch {
    pub on_target: Rect,
    pub on_sheet: Rect,
    /// Whether a chunk would otherwise spill onto another patch.
    pub needs_clip: bool,
    /// Chunks, back to front, with their transforms onto the sheet.
    pub chunks: Vec<(usize, Affine)>,
}

#[derive(Default)]
pub struct Sheet {
    pub size: (u16, u16),
    /// Whether the sheet is the target itself.
    pub in_place: bool,
    pub patches: Vec<Patch>,
}

impl Sheet {
    /// Every chunk, on screen or not.
    pub fn whole(stage: &Stage) -> Self {
        let (screen, workload) = (stage.screen(), stage.workload);
        let chunks = (0..stage.chunks.len()).map(|chunk| (chunk, stage.transform(chunk))).collect();
        let patch = Patch { on_target: screen, on_sheet: screen, needs_clip: false, chunks };
        Self { size: (workload.width, workload.height), in_place: true, patches: vec![patch] }
    }

    pub fn culled(stage: &Stage) -> Self {
        let (mut used, mut pen) = (Size::ZERO, Point::ZERO);
        let mut patches = Vec::new();
        for &on_target in &stage.damage {
            if pen.x + on_target.width() > stage.screen().width() {
                pen = Point::new(0.0, used.height);
            }
            let on_sheet = on_target.with_origin(pen);
            pen.x = on_sheet.x1;
            used = used.max(Size::new(on_sheet.x1, on_sheet.y1));
            let shift = on_sheet.origin() - on_target.origin();
            let meets = |&chunk: &usize| !stage.bounds(chunk).intersect(on_target).is_zero_area();
            let place = |chunk| (chunk, stage.transform(chunk).then_translate(shift));
            let chunks: Vec<_> = (0..stage.chunks.len()).filter(meets).map(place).collect();
            let spills = chunks.iter().any(|&(chunk, _)| !on_target.contains_rect(stage.bounds(chunk)));
            patches.push(Patch { on_target, on_sheet, needs_clip: spills && stage.damage.len() > 1, chunks });
        }
        let in_place = stage.damage == [stage.screen()];
        Self { size: (used.width as u16, used.height as u16), in_place, patches }
    }
}

/// A GPU peer's target, and the sheets that it has needed so far.
pub struct Textures {
    pub gpu: Gpu,
    pub target: wgpu::TextureView,
    usage: wgpu::TextureUsages,
    sheets: HashMap<(u16, u16), wgpu::TextureView>,
}

impl Textures {
    pub fn new(gpu: &Gpu, stage: &Stage, usage: wgpu::TextureUsages) -> Self {
        let target = gpu.texture((stage.workload.width, stage.workload.height), usage);
        Self { gpu: gpu.clone(), target, usage, sheets: HashMap::new() }
    }

    /// Creates the sheet's texture ahead of the clock.
    pub fn reserve(&mut self, sheet: &Sheet) {
        if !sheet.in_place {
            self.sheets.entry(sheet.size).or_insert_with(|| self.gpu.texture(sheet.size, self.usage));
        }
    }

    pub fn view(&self, sheet: &Sheet) -> &wgpu::TextureView {
        if sheet.in_place { &self.target } else { &self.sheets[&sheet.size] }
    }

    pub fn copy_to_target(&self, sheet: &Sheet, encoder: &mut wgpu::CommandEncoder) {
        fn corner(view: &wgpu::TextureView, rect: Rect) -> wgpu::TexelCopyTextureInfo<'_> {
            let origin = wgpu::Origin3d { x: rect.x0 as u32, y: rect.y0 as u32, z: 0 };
            wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() }
        }
        for patch in &sheet.patches {
            let (width, height) = (patch.on_sheet.width() as u32, patch.on_sheet.height() as u32);
            encoder.copy_texture_to_texture(
                corner(self.view(sheet), patch.on_sheet),
                corner(&self.target, patch.on_target),
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }
}
