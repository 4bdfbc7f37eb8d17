//! `vello_cpu` on one thread, given the damage, and drawing in place. Its images are made before the clock starts.

use std::sync::Arc;

use anyhow::{Context, Result};
use kurbo::{Affine, Point, Rect};
use vello::peniko::{self, Gradient};
use vello_cpu::{
    PixmapMut, RasterizerSettings, RenderContext, RenderSettings, ResetOptions, Resources, TargetInit,
};

use super::Painter;
use super::cases::{Case, Item, RADIUS, SCREEN, SHADOW, SIGMA, STOPS, Step};
use super::content::Content;
use crate::renderers::vello::color;

pub struct VelloCpu<'a> {
    case: &'a Case,
    context: RenderContext,
    resources: Resources,
    wallpaper: vello_cpu::Image,
    buffers: Vec<vello_cpu::Image>,
}

fn image(bytes: &Arc<Vec<u8>>, [width, height]: [i32; 2]) -> vello_cpu::Image {
    let data = peniko::ImageData {
        data: peniko::Blob::new(bytes.clone()),
        format: peniko::ImageFormat::Rgba8,
        alpha_type: peniko::ImageAlphaType::AlphaPremultiplied,
        width: width as u32,
        height: height as u32,
    };
    vello_cpu::Image {
        image: vello_cpu::ImageSource::from_peniko_image_data(&data),
        sampler: Default::default(),
    }
}

fn rect(edges: [i32; 4]) -> Rect {
    let [x0, y0, x1, y1] = edges.map(f64::from);
    Rect::new(x0, y0, x1, y1)
}

impl<'a> VelloCpu<'a> {
    /// It has neither backdrops nor meshes.
    pub fn draws(case: &Case) -> bool {
        !matches!(case.item, Item::Blur | Item::Triangles | Item::List)
    }

    pub fn new(case: &'a Case, content: &Content) -> Self {
        let buffers = match case.item {
            Item::Image { size, .. } => content.buffers.iter().map(|bytes| image(bytes, size)).collect(),
            _ => Vec::new(),
        };
        let context = RenderContext::new_with(1, 1, RenderSettings { num_threads: 0, ..Default::default() });
        let wallpaper = image(&content.wallpaper, [SCREEN.x1, SCREEN.y1]);
        Self { case, context, resources: Resources::new(), wallpaper, buffers }
    }

    fn draw_item(&mut self, step: &Step) {
        let (context, place) = (&mut self.context, rect(step.place));
        let (center, stops) = (place.center(), STOPS.map(color));
        match self.case.item {
            Item::Image { size: [width, height], opacity, .. } => {
                let scale = Affine::scale_non_uniform(
                    place.width() / f64::from(width),
                    place.height() / f64::from(height),
                );
                context.set_paint(self.buffers[self.case.content(step)].clone());
                context.set_paint_transform(scale.then_translate(place.origin().to_vec2()));
                if opacity < 1.0 {
                    context.push_opacity_layer(opacity);
                    context.fill_rect(&place);
                    return context.pop_layer();
                }
            }
            Item::Linear => context.set_paint(
                Gradient::new_linear(place.origin(), Point::new(place.x1, place.y1)).with_stops(stops),
            ),
            Item::Radial => {
                context.set_paint(Gradient::new_radial(center, place.width() as f32 / 2.0).with_stops(stops))
            }
            Item::Sweep => {
                context.set_paint(Gradient::new_sweep(center, 0.0, std::f32::consts::TAU).with_stops(stops))
            }
            _ => {
                context.set_paint(color(SHADOW));
                return context.fill_blurred_rounded_rect(&place, RADIUS as f32, SIGMA as f32);
            }
        }
        context.fill_rect(&place);
    }
}

impl Painter for VelloCpu<'_> {
    fn draw(&mut self, step: &Step, pixels: &mut [u8]) -> Result<()> {
        let damage = rect(step.damage);
        self.context.reset_with(ResetOptions {
            size: Some((damage.width() as u16, damage.height() as u16)),
            shrink: false,
        });
        self.context.set_transform(Affine::translate(-damage.origin().to_vec2()));
        self.context.reset_paint_transform();
        self.context.set_paint(self.wallpaper.clone());
        step.bare.iter().for_each(|&part| self.context.fill_rect(&rect(part)));
        self.draw_item(step);
        self.context.flush();
        let pixmap = PixmapMut::new(SCREEN.x1 as u16, SCREEN.y1 as u16, pixels)
            .context("the pixels have another size")?;
        // Everything that it draws there is opaque, so only a render in place needs the old pixels.
        let is_whole = step.damage == [0, 0, SCREEN.x1, SCREEN.y1];
        let target_init = if is_whole { TargetInit::Clear(color([0; 4])) } else { TargetInit::SrcOver };
        let settings = RasterizerSettings {
            target_init,
            offset: (step.damage[0], step.damage[1]),
            ..Default::default()
        };
        self.context.render_with(pixmap, &mut self.resources, settings);
        Ok(())
    }
}
