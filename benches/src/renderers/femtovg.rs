//! femtovg on wgpu. It keeps no scene, so it draws only the cases in which everything is recorded anew.

use anyhow::Result;
use femtovg::imgref::Img;
use femtovg::renderer::WGPURenderer;
use femtovg::rgb::FromSlice;
use femtovg::{Canvas, Color, FontId, ImageFlags, ImageId, LineCap, LineJoin, Paint, Path, PositionedGlyph};
use kurbo::{BezPath, PathEl};

use super::Subject;
use crate::gpu::Gpu;
use crate::picture::Picture;
use crate::stage::Stage;
use crate::workload::{Frame, Gradient, Op, Rgba, SPRITE_SIDE, sprite_pixels};

pub struct Femtovg {
    gpu: Gpu,
    canvas: Canvas<WGPURenderer>,
    target: wgpu::TextureView,
    font: FontId,
    sprite: ImageId,
}

impl Femtovg {
    pub fn new(gpu: &Gpu, stage: &Stage) -> Result<Self> {
        let (width, height) = (stage.workload.width, stage.workload.height);
        let mut canvas = Canvas::new(WGPURenderer::new(gpu.device.clone(), gpu.queue.clone()))?;
        canvas.set_size(width.into(), height.into(), 1.0);
        let (pixels, side) = (sprite_pixels(), SPRITE_SIDE.into());
        let mut peer = Self {
            gpu: gpu.clone(),
            target: gpu.texture((width, height), wgpu::TextureUsages::RENDER_ATTACHMENT),
            font: canvas.add_font_mem(&stage.workload.font)?,
            sprite: canvas.create_image(Img::new(pixels.as_rgba(), side, side), ImageFlags::PREMULTIPLIED)?,
            canvas,
        };
        peer.draw(stage, &Frame::default())?;
        Ok(peer)
    }

    fn draw_op(&mut self, op: &Op) -> Result<()> {
        let canvas = &mut self.canvas;
        match op {
            Op::Fill { color: rgba, path, gradient: None } => {
                canvas.fill_path(&path_of(path), &Paint::color(color(*rgba)))
            }
            Op::Fill { color: rgba, path, gradient: Some(Gradient { line, to }) } => {
                let [x0, y0, x1, y1] = line.map(|at| at as f32);
                canvas.fill_path(
                    &path_of(path),
                    &Paint::linear_gradient(x0, y0, x1, y1, color(*rgba), color(*to)),
                );
            }
            Op::Stroke { color: rgba, width, path } => {
                let paint = Paint::color(color(*rgba)).with_line_width(*width as f32);
                canvas.stroke_path(
                    &path_of(path),
                    &paint.with_line_cap(LineCap::Round).with_line_join(LineJoin::Round),
                );
            }
            Op::Circle { color: rgba, x, y, radius } => {
                let mut path = Path::new();
                path.circle(*x as f32, *y as f32, *radius as f32);
                canvas.fill_path(&path, &Paint::color(color(*rgba)));
            }
            Op::Sprite(sprite) => {
                let (mut path, side) = (Path::new(), f32::from(SPRITE_SIDE));
                path.rect(0.0, 0.0, side, side);
                canvas
                    .set_transform(&femtovg::Transform2D(sprite.transform().as_coeffs().map(|it| it as f32)));
                // Its border is clear.
                canvas.fill_path(
                    &path,
                    &Paint::image(self.sprite, 0.0, 0.0, side, side, 0.0, 1.0).with_anti_alias(false),
                );
                canvas.reset_transform();
            }
            Op::Text(label) => {
                let glyphs =
                    label.glyphs.iter().map(|g| PositionedGlyph { x: g.x, y: g.y, glyph_id: g.id as u16 });
                canvas.fill_glyph_run(
                    self.font,
                    &[],
                    glyphs,
                    &Paint::color(color(label.color)).with_font_size(label.size),
                )?;
            }
        }
        Ok(())
    }
}

impl Subject for Femtovg {
    fn record(&mut self, _: &Stage, _: &Frame) -> Result<()> {
        Ok(())
    }

    fn draw(&mut self, stage: &Stage, _: &Frame) -> Result<()> {
        let workload = stage.workload;
        self.canvas.clear_rect(
            0,
            0,
            workload.width.into(),
            workload.height.into(),
            color(workload.background),
        );
        stage.chunks.iter().flat_map(|chunk| &chunk.ops).try_for_each(|op| self.draw_op(op))?;
        self.gpu.queue.submit(self.canvas.flush_to_output(self.target.texture()));
        self.gpu.wait()
    }

    fn picture(&mut self) -> Result<Picture> {
        self.gpu.read(self.target.texture())
    }
}

fn color([r, g, b, a]: Rgba) -> Color {
    Color::rgba(r, g, b, a)
}

fn path_of(given: &BezPath) -> Path {
    let mut path = Path::new();
    for element in given.elements() {
        match *element {
            PathEl::MoveTo(to) => path.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => path.line_to(to.x as f32, to.y as f32),
            PathEl::QuadTo(a, to) => path.quad_to(a.x as f32, a.y as f32, to.x as f32, to.y as f32),
            PathEl::CurveTo(a, b, to) => {
                path.bezier_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, to.x as f32, to.y as f32);
            }
            PathEl::ClosePath => path.close(),
        }
    }
    path
}
