//! Records draws, one after another, into a scene.

use std::ops::Range;
use std::sync::Arc;

use vello_encoding::{DrawBlurRoundedRect, DrawTag};

use super::layers::Layers;
use super::paths::{PathReader, ReadPath};
use super::streams::{Streams, at_draw};
use super::{brushes, glyphs};
use crate::base::blend_mode::BlendMode;
use crate::base::color::Color;
use crate::base::error::Result;
use crate::geometry::{Bounds, Figure, check_length, check_numbers};
use crate::scene::{LayerStyle, Paint, PaintKind, Recording, Scene};

#[derive(Default)]
pub(super) struct Recorder {
    scene: Scene,
    layers: Layers,
    paths: PathReader,
}

impl Recorder {
    /// Records draws in which every layer ends, as a sealed recording of their own.
    pub fn section(&mut self, streams: &Streams, mut draws: Range<usize>) -> Result<Arc<Recording>> {
        let recorded = draws.try_for_each(|draw| self.draw(streams, draw));
        self.layers = Layers::default();
        let mut recording = std::mem::take(&mut self.scene).current;
        Arc::make_mut(&mut recording).seal();
        recorded.map(|()| recording)
    }

    pub fn share(&mut self, section: &Recording) -> Result<()> {
        self.scene.share(section)
    }

    /// Ends the layers that were left open.
    pub fn finish(mut self) -> Result<Scene> {
        while self.layers.has_open() {
            self.layers.end(&mut self.scene)?;
        }
        Ok(self.scene)
    }

    pub fn draw(&mut self, streams: &Streams, draw: usize) -> Result<()> {
        self.record(streams, draw).map_err(|cause| at_draw(cause, draw))
    }

    fn record(&mut self, streams: &Streams, draw: usize) -> Result<()> {
        let Self { scene, layers, paths } = self;
        if let Some((run, font)) = streams.glyph_run(draw) {
            return glyphs::record(
                scene,
                run,
                &streams.encoding.resources,
                font,
                brushes::paint(streams, draw)?,
            );
        }
        let data = streams.draw_data(draw);
        match streams.tag(draw) {
            DrawTag::NOP => Ok(()),
            DrawTag::END_CLIP => layers.end(scene),
            DrawTag::BEGIN_CLIP => {
                layers.begin(scene, bytemuck::cast_slice(data)[0], paths.read(streams, draw)?.to_clip()?)
            }
            DrawTag::BLUR_RECT => {
                blurred_rect(scene, &paths.read(streams, draw)?, bytemuck::cast_slice(data)[0])
            }
            _ => paint_path(scene, &paths.read(streams, draw)?, brushes::paint(streams, draw)?),
        }
    }
}

fn paint_path(scene: &mut Scene, path: &ReadPath, paint: Paint) -> Result<()> {
    let paint = brushes::placed(paint, path.brush_transform, path.transform)?;
    scene.shape(Figure::Arrays(path.view), &path.style, paint, path.transform)
}

/// Paints a path with a blurred rounded rectangle around the brush's origin, or with the inverse of one.
fn blurred_rect(scene: &mut Scene, path: &ReadPath, blur: DrawBlurRoundedRect) -> Result<()> {
    let [across, down] = [blur.width, blur.height].map(|side| 0.5 * f64::from(side).abs());
    let rect = Bounds::new(-across, -down, across, down);
    let radius = f64::from(blur.radius).clamp(0.0, f64::INFINITY);
    let sigma = f64::from(blur.std_dev.abs());
    check_numbers(&rect.edges(), "rect")?;
    check_length(radius, "radius").and(check_length(sigma, "std_dev"))?;
    let color = brushes::color(blur.color.rgba);
    if blur.std_dev.is_sign_negative() {
        // The rectangle is erased from the painted path.
        scene.push_style(LayerStyle { is_isolated: true, ..LayerStyle::default() })?;
        paint_path(scene, path, color.into())?;
        scene.push_style(LayerStyle { blend: BlendMode::DestinationOut, ..LayerStyle::default() })?;
        scene.box_shadow(rect, radius, sigma, Color::WHITE, path.brush_transform)?;
        scene.pop_layer()?;
        scene.pop_layer()
    } else if sigma == 0.0 {
        scene.push_style(LayerStyle { clip: Some(path.to_clip()?), ..LayerStyle::default() })?;
        scene.box_shadow(rect, radius, sigma, color, path.brush_transform)?;
        scene.pop_layer()
    } else {
        paint_path(scene, path, Paint::shaded(PaintKind::BoxShadow { rect, radius, sigma }, color))
    }
}
