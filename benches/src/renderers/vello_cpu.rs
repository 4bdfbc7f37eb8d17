//! `vello_cpu`, given the damage.

use anyhow::{Context, Result};
use vello::peniko::FontData;
use vello_cpu::{
    PixmapMut, RasterizerSettings, RenderContext, RenderSettings, ResetOptions, Resources, TargetInit,
};

use super::Subject;
use super::patches::Sheet;
use super::sparse_strips::{DisplayLists, draw_sheet};
use super::vello::{color, font, sprite};
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::Frame;

pub struct VelloCpu {
    context: RenderContext,
    resources: Resources,
    target: Picture,
    sheet_pixels: Vec<u8>,
    font: FontData,
    sprite: vello_cpu::Image,
    lists: DisplayLists,
    sheet: Sheet,
}

impl VelloCpu {
    pub fn new(stage: &Stage, threads: u16) -> Result<Self> {
        let (width, height) = (stage.workload.width, stage.workload.height);
        // It counts worker threads, and with none it draws on the caller's.
        let num_threads = if threads == 1 { 0 } else { threads };
        let mut peer = Self {
            context: RenderContext::new_with(
                width,
                height,
                RenderSettings { num_threads, ..Default::default() },
            ),
            resources: Resources::new(),
            target: Picture::blank(width, height),
            sheet_pixels: Vec::new(),
            font: font(stage.workload),
            sprite: vello_cpu::Image {
                image: vello_cpu::ImageSource::from_peniko_image_data(&sprite()),
                sampler: Default::default(),
            },
            lists: DisplayLists::new(stage),
            sheet: Sheet::culled(stage),
        };
        peer.draw(stage, &Frame::default())?;
        Ok(peer)
    }

    fn copy_to_target(&mut self) {
        let sheet_width = usize::from(self.sheet.size.0);
        for patch in &self.sheet.patches {
            let length = patch.on_sheet.width() as usize * 4;
            for row in 0..patch.on_sheet.height() as usize {
                let start =
                    |rect: kurbo::Rect, width| ((rect.y0 as usize + row) * width + rect.x0 as usize) * 4;
                let (from, to) =
                    (start(patch.on_sheet, sheet_width), start(patch.on_target, self.target.width));
                self.target.bytes[to..][..length].copy_from_slice(&self.sheet_pixels[from..][..length]);
            }
        }
    }
}

impl Subject for VelloCpu {
    fn record(&mut self, _: &Stage, frame: &Frame) -> Result<()> {
        self.lists.record(frame);
        Ok(())
    }

    fn cull(&mut self, stage: &Stage) {
        self.sheet = Sheet::culled(stage);
        if !self.sheet.in_place {
            self.sheet_pixels.resize(usize::from(self.sheet.size.0) * usize::from(self.sheet.size.1) * 4, 0);
        }
    }

    fn draw(&mut self, stage: &Stage, _: &Frame) -> Result<()> {
        let (width, height) = self.sheet.size;
        self.context.reset_with(ResetOptions { size: Some((width, height)), shrink: false });
        draw_sheet!(self, vello_cpu::Glyph);
        self.context.flush();
        let bytes = if self.sheet.in_place { &mut self.target.bytes } else { &mut self.sheet_pixels };
        let pixmap = PixmapMut::new(width, height, bytes).context("the sheet's pixels have another size")?;
        let target_init = TargetInit::Clear(color(stage.workload.background));
        self.context.render_with(
            pixmap,
            &mut self.resources,
            RasterizerSettings { target_init, ..Default::default() },
        );
        if !self.sheet.in_place {
            self.copy_to_target();
        }
        Ok(())
    }

    fn picture(&mut self) -> Result<Picture> {
        Ok(self.target.clone())
    }
}
