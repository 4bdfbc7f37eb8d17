//! The pixels, triangles and rows that the cases show. Pixels are premultiplied RGBA.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use touchup::{
    Affine, Backend, Color, Font, Frame, Pixels, Point, Renderer, RendererOptions, Scene, TargetOptions,
};

use super::cases::{Case, Item, SCREEN, Step};
use crate::picture::Picture;

pub const ROWS: usize = 10_000;
pub const ROW_HEIGHT: i32 = 24;
pub const ROW_TEXT_SIZE: f64 = 14.0;
pub const ROW_TEXT: [u8; 4] = [20, 24, 32, 255];

/// The atlas has a row of cells with a letter each, and then a white one.
pub const ATLAS: [i32; 2] = [27 * CELL[0], CELL[1]];
const CELL: [i32; 2] = [9, 14];

pub struct Content {
    pub wallpaper: Arc<Vec<u8>>,
    /// A client's two buffers, or twice the atlas.
    pub buffers: [Arc<Vec<u8>>; 2],
    pub meshes: [Mesh; 2],
    pub rows: Vec<Row>,
    pub font: Arc<Vec<u8>>,
}

#[derive(Default, Serialize)]
pub struct Mesh {
    /// A position, a place in the atlas in its pixels, and a straight colour.
    pub vertices: Vec<([f32; 2], [f32; 2], [u8; 4])>,
    pub indices: Vec<u32>,
}

/// Its background, a disc and some glyphs, from its own top left corner.
pub struct Row {
    pub background: [u8; 4],
    pub disc: [u8; 4],
    pub glyphs: Vec<touchup::Glyph>,
}

impl Row {
    /// Its centre's x and y, and its radius.
    pub const DISC: [f64; 3] = [14.0, 12.0, 8.0];
}

/// How far the list has scrolled: down to its end, and up again.
pub fn scrolled(step: &Step) -> i32 {
    let end = ROWS * ROW_HEIGHT as usize - (step.place[3] - step.place[1]) as usize;
    (end - (37 * step.number % (2 * end)).abs_diff(end)) as i32
}

impl Content {
    pub fn of(case: &Case, font: &Arc<Vec<u8>>, seed: u64) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(seed);
        let wallpaper = waves([SCREEN.x1, SCREEN.y1], 255, &mut random);
        let (buffers, meshes, rows) = Default::default();
        let mut content = Self { wallpaper, buffers, meshes, rows, font: Arc::clone(font) };
        match case.item {
            Item::Image { size, alpha, .. } => {
                content.buffers = [(); 2].map(|()| waves(size, alpha, &mut random))
            }
            Item::Triangles => {
                let atlas = atlas(font)?;
                content.buffers = [Arc::clone(&atlas), atlas];
                content.meshes = [0.0, 1.0].map(|shift| interface(shift, &mut random));
            }
            Item::List => content.rows = rows_of(font, &mut random)?,
            _ => {}
        }
        Ok(content)
    }
}

/// Smooth enough for renderers with different filters to agree on it, at any of the scales.
fn waves([width, height]: [i32; 2], alpha: u8, random: &mut fastrand::Rng) -> Arc<Vec<u8>> {
    let phase = 6.0 * random.f64();
    let level = |at: i32, pitch: f64| {
        ((128.0 + 100.0 * (f64::from(at) / pitch + phase).sin()) * f64::from(alpha) / 255.0) as u8
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    Arc::new(pixels.flat_map(|(x, y)| [level(x, 23.0), level(y, 31.0), level(x + y, 57.0), alpha]).collect())
}

fn atlas(font: &[u8]) -> Result<Arc<Vec<u8>>> {
    let (font, mut scene) = (Font::from_bytes(font.to_vec(), 0)?, Scene::new());
    for (letter, cell) in ('a'..='z').zip(0..) {
        let origin = Point::new(f64::from(cell * CELL[0]), 10.0);
        scene.text(&font, 10.0, &letter.to_string(), origin, Color::WHITE, Affine::IDENTITY)?;
    }
    let renderer = Renderer::new(&RendererOptions::new(Backend::Cpu))?;
    let target = renderer.target(&TargetOptions::new(ATLAS[0] as u32, ATLAS[1] as u32))?;
    renderer.submit(&scene, &target, None, Color::TRANSPARENT, Default::default(), &mut Frame::default())?;
    let mut picture = Picture::blank(ATLAS[0] as u16, ATLAS[1] as u16);
    target.read(None, Pixels::new(&mut picture.bytes, 0))?;
    for row in picture.bytes.chunks_mut(4 * ATLAS[0] as usize) {
        row[4 * (ATLAS[0] - CELL[0]) as usize..].fill(255);
    }
    Ok(Arc::new(picture.bytes))
}

impl Mesh {
    /// Corners run clockwise from the top left.
    fn quad(&mut self, corners: [[f32; 2]; 4], texels: [[f32; 2]; 4], colors: [[u8; 4]; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend((0..4).map(|corner| (corners[corner], texels[corner], colors[corner])));
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    fn flat(&mut self, corners: [[f32; 2]; 4], colors: [[u8; 4]; 4]) {
        self.quad(corners, [[ATLAS[0] as f32 - 4.5, 7.0]; 4], colors);
    }
}

fn corners(x: f32, y: f32, [width, height]: [f32; 2]) -> [[f32; 2]; 4] {
    [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
}

/// Four windows of sliders and labels, each with a plot whose edges fade out over a pixel: about 7,000 triangles.
fn interface(shift: f32, random: &mut fastrand::Rng) -> Mesh {
    let (mut mesh, cell) = (Mesh::default(), CELL.map(|side| side as f32));
    for window in 0..4 {
        let (left, top) = (10.0 + 315.0 * window as f32 + shift, 10.0 + shift);
        mesh.flat(corners(left, top, [305.0, 690.0]), [[15, 15, 15, 240]; 4]);
        for y in (0..30).map(|row| top + 6.0 + 20.0 * row as f32) {
            mesh.flat(corners(left + 6.0, y, [110.0, 17.0]), [[41, 74, 122, 138]; 4]);
            mesh.flat(
                corners(left + 8.0 + f32::from(random.u8(..96)), y + 2.0, [10.0, 13.0]),
                [[61, 133, 224, 255]; 4],
            );
            for x in (0..20).map(|column| left + 120.0 + cell[0] * column as f32) {
                let letter = corners(cell[0] * f32::from(random.u8(..26)), 0.0, cell);
                mesh.quad(corners(x, y + 2.0, cell), letter, [[255; 4]; 4]);
            }
        }
        let heights: Vec<f32> = (0..97).map(|_| top + 630.0 + 20.0 * random.f32()).collect();
        for (ends, x) in heights.windows(2).zip((0..).map(|step| left + 8.0 + 3.0 * step as f32)) {
            let (solid, clear) = ([200, 200, 200, 255], [200, 200, 200, 0]);
            for side in [-1.5, 1.5] {
                let corners =
                    [[x, ends[0]], [x + 3.0, ends[1]], [x + 3.0, ends[1] + side], [x, ends[0] + side]];
                mesh.flat(corners, [solid, solid, clear, clear]);
            }
        }
    }
    mesh
}

fn rows_of(font: &[u8], random: &mut fastrand::Rng) -> Result<Vec<Row>> {
    let font = skrifa::FontRef::new(font)?;
    let (charmap, metrics) =
        (font.charmap(), font.glyph_metrics(Size::new(ROW_TEXT_SIZE as f32), LocationRef::default()));
    let row = |index: usize| {
        let mut x = 30.0;
        let letters = (0..60).map(|_| if random.u8(..6) == 0 { ' ' } else { random.lowercase() });
        let glyphs = letters.filter_map(|letter| charmap.map(letter)).map(|id| {
            // On whole pixels, which is all that cairo 1.16 can do.
            let glyph = touchup::Glyph { id: id.to_u32(), x, y: 17.0 };
            x += f64::from(metrics.advance_width(id).unwrap_or_default()).ceil();
            glyph
        });
        let (glyphs, grey) = (glyphs.collect(), [250, 238][index % 2]);
        Row { background: [grey, grey, grey, 255], disc: [random.u8(..), random.u8(..), 200, 255], glyphs }
    };
    Ok((0..ROWS).map(row).collect())
}
