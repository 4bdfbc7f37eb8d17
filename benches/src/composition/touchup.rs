//! Touchup's CPU back end on one thread, rendering into host memory. It finds the damage itself.

use std::f64::consts::TAU;
use std::sync::Arc;

use anyhow::Result;
use touchup::*;

use super::Painter;
use super::cases::{Case, Item, RADIUS, SCREEN, SHADOW, SIGMA, STOPS, Step};
use super::content::{self, ATLAS, Content, ROW_HEIGHT, ROW_TEXT, ROW_TEXT_SIZE, Row, scrolled};

pub struct Touchup<'a> {
    case: &'a Case,
    content: &'a Content,
    /// Whether a video's buffers are lent. Otherwise each is copied.
    lends: bool,
    canvas: Canvas,
    target: Target,
    /// The item, or the list's rows.
    chunk: ChunkId,
    image: Option<Image>,
    scene: Scene,
    frame: Frame,
}

fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::rgba8(r, g, b, a)
}

fn lent(bytes: &Arc<Vec<u8>>, is_opaque: bool) -> ImageBuffer {
    ImageBuffer::new(bytes.clone(), if is_opaque { AlphaMode::Opaque } else { AlphaMode::Premultiplied })
}

fn bounds_of([width, height]: [i32; 2]) -> Bounds {
    Bounds::new(0.0, 0.0, width.into(), height.into())
}

impl<'a> Touchup<'a> {
    pub fn new(case: &'a Case, content: &'a Content, lends: bool) -> Result<Self> {
        let mut options = RendererOptions::new(Backend::Cpu);
        options.threads = 1;
        let (renderer, width, height) = (Renderer::new(&options)?, SCREEN.width(), SCREEN.height());
        let mut options = TargetOptions::new(width, height);
        options.kind = TargetKind::HostMemory;
        let (mut canvas, target) =
            (renderer.canvas(&CanvasOptions::new(width, height))?, renderer.target(&options)?);
        let (wallpaper, mut scene) =
            (Image::from_buffer(width, height, lent(&content.wallpaper, true))?, Scene::new());
        scene.draw_image(&wallpaper, SCREEN.into(), Sampling::Bilinear, Affine::IDENTITY)?;
        canvas.add(&scene, Affine::IDENTITY, None)?;

        let image = match case.item {
            Item::Image { size, alpha, .. } => Some((size, alpha == 255)),
            Item::Triangles => Some((ATLAS, false)),
            _ => None,
        };
        let image = image.map(|([width, height], is_opaque)| {
            Image::from_buffer(width as u32, height as u32, lent(&content.buffers[0], is_opaque))
        });
        let image = image.transpose()?;
        let chunk = match case.item {
            Item::List => add_list(&mut canvas, case, content)?,
            _ => canvas.add(&record(case, image.as_ref())?, Affine::IDENTITY, None)?,
        };
        if let Item::Image { opacity, .. } = case.item {
            canvas.set_opacity(chunk, opacity)?;
        }
        Ok(Self { case, content, lends, canvas, target, chunk, image, scene, frame: Frame::default() })
    }

    fn replace_mesh(&mut self, given: &content::Mesh) -> Result<()> {
        let vertices = given.vertices.iter().map(|&([x, y], [u, v], rgba)| Vertex {
            position: Point::new(x.into(), y.into()),
            uv: Point::new(f64::from(u) / f64::from(ATLAS[0]), f64::from(v) / f64::from(ATLAS[1])),
            color: color(rgba),
        });
        let texture = self.image.as_ref().map(|image| (image, Tiling::default()));
        self.scene.clear();
        self.scene
            .draw_mesh(&Mesh::new(vertices.collect(), given.indices.clone(), texture)?, Affine::IDENTITY)?;
        Ok(self.canvas.replace(self.chunk, &self.scene)?)
    }
}

impl Painter for Touchup<'_> {
    fn draw(&mut self, step: &Step, pixels: &mut [u8]) -> Result<()> {
        let (index, [x, mut y, ..]) = (self.case.content(step), step.place);
        match (self.case.item, &self.image) {
            (Item::Image { .. }, Some(image)) if !self.case.is_dragged => match self.lends {
                true => image.set_buffer(lent(&self.content.buffers[index], true), None)?,
                false => {
                    image.update(None, ImageData::new(&self.content.buffers[index], AlphaMode::Opaque))?
                }
            },
            (Item::Triangles, _) => self.replace_mesh(&self.content.meshes[index])?,
            (Item::List, _) => y -= scrolled(step),
            _ => {}
        }
        self.canvas.set_transform(self.chunk, Affine::translate((f64::from(x), f64::from(y))))?;
        let mut options = RenderOptions::default();
        options.pixels = Some(Pixels::new(pixels, 0));
        Ok(self.canvas.render(Some(&self.target), options, &mut self.frame)?)
    }
}

fn record(case: &Case, image: Option<&Image>) -> Result<Scene> {
    let (mut scene, bounds) = (Scene::new(), bounds_of(case.size));
    let (corner, center) = (Point::new(bounds.x1, bounds.y1), Point::new(bounds.x1 / 2.0, bounds.y1 / 2.0));
    let mut fill = |shape| {
        let stops =
            STOPS.iter().zip([0.0, 0.5, 1.0]).map(|(&rgba, offset)| Stop { offset, color: color(rgba) });
        let paint = Paint::gradient(Gradient::new(shape, stops.collect()))?;
        scene.fill(&Path::rect(bounds)?, paint, FillRule::NonZero, Affine::IDENTITY)
    };
    match (case.item, image) {
        (Item::Image { .. }, Some(image)) => {
            scene.draw_image(image, bounds, Sampling::Bilinear, Affine::IDENTITY)?
        }
        (Item::Linear, _) => fill(GradientShape::Linear { start: Point::ZERO, end: corner })?,
        (Item::Radial, _) => fill(GradientShape::Radial {
            start: center,
            start_radius: 0.0,
            end: center,
            end_radius: center.x,
        })?,
        (Item::Sweep, _) => fill(GradientShape::Sweep { center, start_angle: 0.0, end_angle: TAU })?,
        (Item::Shadow, _) => scene.box_shadow(bounds, RADIUS, SIGMA, color(SHADOW), Affine::IDENTITY)?,
        (Item::Blur, _) => {
            let mut layer = Layer::clipped(Clip::new(Path::rect(bounds)?));
            layer.backdrop = Some(Filter::blur(SIGMA)?);
            scene.push_layer(layer)?;
        }
        _ => {}
    }
    Ok(scene)
}

/// A clipped pane, with a chunk for each row. Returns the group that scrolls.
fn add_list(canvas: &mut Canvas, case: &Case, content: &Content) -> Result<ChunkId> {
    let ([x0, y0, x1, y1], font) = (case.step(0).place, Font::from_bytes(content.font.to_vec(), 0)?);
    let pane = canvas.add_group(Affine::IDENTITY, None)?;
    canvas.set_clip(pane, Some(Clip::new(Path::rect(Rect::new(x0, y0, x1, y1).into())?)))?;
    let (list, [x, y, radius]) = (canvas.add_group(Affine::IDENTITY, Some(pane))?, Row::DISC);
    let (background, disc) = (
        Path::rect(bounds_of([case.size[0], ROW_HEIGHT]))?,
        Path::ellipse(Point::new(x, y), radius, radius)?,
    );
    for (row, index) in content.rows.iter().zip(0..) {
        let mut scene = Scene::new();
        scene.fill(&background, color(row.background), FillRule::NonZero, Affine::IDENTITY)?;
        scene.fill(&disc, color(row.disc), FillRule::NonZero, Affine::IDENTITY)?;
        scene.glyphs(&font, ROW_TEXT_SIZE, row.glyphs.clone(), color(ROW_TEXT), Affine::IDENTITY)?;
        canvas.add(&scene, Affine::translate((0.0, f64::from(index * ROW_HEIGHT))), Some(list))?;
    }
    Ok(list)
}
