//! Seeded random paints, meshes, layers and filters.

use touchup::*;

use super::random::Random;
use super::spaces::{FORMATS, PRIMARIES, TRANSFERS};

/// An image's pixels, from which an equal image can be made.
#[derive(Clone)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    bytes: Vec<u8>,
    format: PixelFormat,
    /// Random premultiplied pixels hold light.
    alpha: AlphaMode,
    color_space: ColorSpace,
}

impl Bitmap {
    pub fn image(&self) -> Image {
        Image::new(self.width, self.height, self.data(0)).unwrap()
    }

    fn data(&self, offset: usize) -> ImageData<'_> {
        let mut data = ImageData::new(&self.bytes[offset..], self.alpha);
        (data.format, data.color_space) = (self.format, self.color_space);
        data.stride = self.format.pixel_bytes() * self.width as usize;
        data
    }

    /// Changes a part of both.
    pub fn update(&mut self, image: &Image, random: &mut Random) {
        let mut span = |size: u32| {
            let start = random.rng.i32(0..size as i32);
            (start, random.rng.i32(start + 1..=(start + 12).min(size as i32)))
        };
        let ((x0, x1), (y0, y1), pixel) = (span(self.width), span(self.height), self.format.pixel_bytes());
        let offset = |x: i32, y: i32| pixel * (y as usize * self.width as usize + x as usize);
        (y0..y1).for_each(|y| random.rng.fill(&mut self.bytes[offset(x0, y)..offset(x1, y)]));
        image.update(Some(Rect::new(x0, y0, x1, y1)), self.data(offset(x0, y0))).unwrap();
    }
}

impl Random {
    pub fn bitmaps(&mut self) -> Vec<Bitmap> {
        let bitmap = |(width, height, is_plain): (u32, u32, bool)| {
            let (format, color_space) =
                if is_plain { Default::default() } else { (self.pick(&FORMATS), self.color_space()) };
            let mut bytes = vec![0; format.pixel_bytes() * (width * height) as usize];
            self.rng.fill(&mut bytes);
            let alpha = self.pick(&[AlphaMode::Straight, AlphaMode::Premultiplied]);
            Bitmap { width, height, bytes, format, alpha, color_space }
        };
        [(5, 3, true), (37, 50, true), (131, 90, true), (41, 23, false)].map(bitmap).to_vec()
    }

    pub fn color_space(&mut self) -> ColorSpace {
        let mut space = ColorSpace::new(self.pick(&TRANSFERS), self.pick(&PRIMARIES));
        space.white_nits = self.pick(&[0, 0, 300]);
        space
    }

    /// A colour, unless it has images.
    pub fn paint(&mut self, depth: u32) -> Paint {
        if self.images.is_empty() {
            return self.color().into();
        }
        let blend = self.draw_blend();
        if self.one_in(3) {
            return Paint::from(self.color()).blended(blend);
        }
        let paint = match self.rng.u32(..if depth == 0 { 7 } else { 8 }) {
            0 => self.color().into(),
            1..4 => Paint::gradient(self.gradient()).unwrap(),
            4..7 => {
                let (image, scale) = (self.image(), self.pick(&[1.0, 1.0, 0.5, 0.23, 6.0]));
                let part = self.part(&image);
                Paint::image_part(&image, part, self.tiling())
                    .unwrap()
                    .transformed(Affine::scale(scale))
                    .unwrap()
            }
            _ => {
                let (corner, mut scene) = (self.point(), Scene::new());
                (0..2).for_each(|_| self.draw(&mut scene, depth - 1));
                let tile =
                    Bounds::new(corner.x, corner.y, corner.x + self.between(3.0, 40.0), corner.y + 20.0);
                Paint::pattern(&scene, tile, self.tiling()).unwrap()
            }
        };
        let paint = paint.transformed(self.transform()).unwrap().faded(self.pick(&[1.0, 1.0, 0.6])).unwrap();
        if self.one_in(4) { paint.aliased() } else { paint }.blended(blend)
    }

    fn draw_blend(&mut self) -> BlendMode {
        let any = self.pick(&BlendMode::ALL);
        self.pick(&[
            BlendMode::Normal,
            BlendMode::Normal,
            BlendMode::Normal,
            BlendMode::Normal,
            BlendMode::Plus,
            any,
        ])
    }

    /// All of an image, or at least 3 x 3 pixels of it.
    fn part(&mut self, image: &Image) -> Rect {
        let is_whole = self.rng.bool();
        let [(x0, x1), (y0, y1)] = [image.width(), image.height()].map(|side| {
            let start = self.rng.i32(0..=side as i32 - 3);
            if is_whole { (0, side as i32) } else { (start, self.rng.i32(start + 3..=side as i32)) }
        });
        Rect::new(x0, y0, x1, y1)
    }

    /// Draws a part of an image, a nine-slice panel or sprites.
    pub fn draw_image(&mut self, scene: &mut Scene, transform: Affine) -> Result<()> {
        let (image, mut options) = (self.image(), ImageOptions::default());
        (options.sampling, options.blend, options.transform) =
            (self.tiling().sampling, self.draw_blend(), transform);
        options.tint = if self.rng.bool() { self.color() } else { Color::WHITE };
        if self.one_in(3) {
            let placed = self.instances(4).into_iter();
            let sprites: Vec<_> = placed
                .map(|Instance { transform, color }| Sprite {
                    source: self.part(&image).into(),
                    transform,
                    color,
                })
                .collect();
            return scene.draw_sprites(&image, sprites, &options);
        }
        options.source = Some(self.part(&image).into());
        match self.rng.bool() {
            true => scene.draw_image_with(&image, self.bounds(), &options),
            false => {
                let borders = Insets::all(self.between(0.0, 20.0));
                scene.draw_nine_slice(&image, self.bounds(), Insets::all(1.0), borders, &options)
            }
        }
    }

    /// Draws a mesh, with a paint unless it has an image.
    pub fn fill_mesh(&mut self, scene: &mut Scene, paint: Paint, transform: Affine) -> Result<()> {
        let mesh = self.mesh();
        let paint =
            if mesh.image().is_some() { Paint::from(self.color()).blended(self.draw_blend()) } else { paint };
        scene.fill_mesh(&mesh, if self.rng.bool() { paint.aliased() } else { paint }, transform)
    }

    fn image(&mut self) -> Image {
        self.images[self.rng.usize(..self.images.len())].clone()
    }

    fn extend(&mut self) -> Extend {
        self.pick(&[Extend::Pad, Extend::Repeat, Extend::Reflect, Extend::None])
    }

    fn tiling(&mut self) -> Tiling {
        let sampling = self.pick(&[
            Sampling::Nearest,
            Sampling::Bilinear,
            Sampling::Bicubic,
            Sampling::Mitchell,
            Sampling::PlainBilinear,
        ]);
        Tiling { extend: [self.extend(), self.extend()], sampling }
    }

    fn gradient(&mut self) -> Gradient {
        let (start, other) = (self.point(), self.point());
        let end = self.pick(&[other, other, start]);
        let [first, second] = [0; 2].map(|_| self.between(-8.0, 40.0).max(0.0));
        let shape = self.pick(&[
            GradientShape::Linear { start, end },
            GradientShape::Radial { start, start_radius: first, end, end_radius: second },
            GradientShape::Radial { start, start_radius: 0.0, end, end_radius: start.distance(end) },
            GradientShape::Sweep { center: start, start_angle: first / 5.0, end_angle: second / 5.0 },
        ]);
        let mut offsets: Vec<_> =
            (0..self.rng.usize(1..6)).map(|_| self.between(0.0, 2.0) as f32 / 2.0).collect();
        offsets.sort_by(f32::total_cmp);
        let mut gradient = Gradient::new(
            shape,
            offsets.into_iter().map(|offset| Stop { offset, color: self.color() }).collect(),
        );
        (gradient.extend, gradient.mixes_premultiplied) = (self.extend(), self.rng.bool());
        gradient.is_dithered = self.one_in(4);
        gradient
    }

    pub fn mesh(&mut self) -> Mesh {
        let (shared, is_flat) = (self.color(), self.one_in(3));
        let vertex = |_| {
            let uv = Point::new(self.between(-0.5, 1.5), self.between(-0.5, 1.5));
            Vertex { position: self.point(), color: if is_flat { shared } else { self.color() }, uv }
        };
        let mut vertices: Vec<_> = (0..5).map(vertex).collect();
        let mut indices: Vec<_> = (0..3 * self.rng.usize(1..5)).map(|_| self.rng.u32(..5)).collect();
        if self.rng.bool() {
            let [first, last] = [vertices[0], Vertex { color: vertices[0].color, ..vertices[1] }];
            let corner = |across: Vertex, down: Vertex| Vertex {
                position: Point::new(across.position.x, down.position.y),
                uv: Point::new(across.uv.x, down.uv.y),
                ..first
            };
            vertices.extend([corner(last, first), last, corner(first, last)]);
            indices.extend([0, 5, 6, 0, 6, 7]);
        }
        let (image, tiling) = (self.image(), self.tiling());
        let new = if self.one_in(4) { Mesh::premultiplied } else { Mesh::new };
        new(vertices, indices, self.rng.bool().then_some((&image, tiling))).unwrap()
    }

    /// Seldom an operator, since some of those damage all that they are not clipped from.
    pub fn blend(&mut self) -> BlendMode {
        let count = self.pick(&[16, 16, BlendMode::ALL.len()]);
        self.pick(&BlendMode::ALL[..count])
    }

    pub fn filter(&mut self) -> Filter {
        let (sigma, offset) =
            (self.pick(&[0.4, 1.0, 2.5, 7.0, 13.0]), [0; 2].map(|_| self.between(-9.0, 9.0)));
        let matrix = std::array::from_fn(|_| 1.5 * self.rng.f32() - 0.5);
        let simple = match self.rng.u32(..6) {
            0 | 1 => Filter::blur(sigma),
            2 => Filter::drop_shadow(offset, sigma, self.color()),
            3 => Filter::color_matrix(matrix).and_then(|first| first.then(&Filter::blur(1.5)?)),
            _ => return self.graph(sigma, offset, matrix),
        };
        simple.unwrap()
    }

    fn graph(&mut self, sigma: f64, offset: [f64; 2], matrix: [f32; 20]) -> Filter {
        let mut nodes = Vec::new();
        for index in 0..self.rng.u32(1..5) {
            let [input, other] = [0; 2].map(|_| match self.rng.u32(..index + 2) {
                earlier if earlier < index => FilterInput::Node(earlier),
                _ => self.pick(&[FilterInput::Source, FilterInput::Source, FilterInput::SourceAlpha]),
            });
            let mut node = FilterNode::from(match self.rng.u32(..14) {
                8.. => self.primitive(input, other),
                0 => Primitive::Blur { input, sigma: [sigma, self.pick(&[0.0, 3.0])] },
                1 => Primitive::DropShadow { input, offset, sigma: [sigma; 2], color: self.color() },
                2 if index % 2 == 1 => Primitive::PremultipliedMatrix { input, matrix },
                2 => Primitive::ColorMatrix { input, matrix },
                3 => Primitive::Offset { input, offset },
                4 => Primitive::Flood { color: self.color() },
                5 => Primitive::Merge { inputs: vec![input, other, FilterInput::Source] },
                6 => Primitive::Blend { top: input, bottom: other, mode: self.blend() },
                _ => {
                    Primitive::Arithmetic { top: input, bottom: other, k: [0, 1, 2, 3].map(|at| matrix[at]) }
                }
            });
            (node.region, node.is_linear) = (self.one_in(4).then(|| self.bounds()), self.rng.bool());
            nodes.push(node);
        }
        Filter::new(nodes, Some(self.bounds())).unwrap()
    }

    /// Gives a layer some of the properties that need more than solid colours.
    pub fn enrich(&mut self, layer: &mut Layer, depth: u32) {
        layer.blend = if self.one_in(3) { self.blend() } else { BlendMode::Normal };
        layer.filter = self.one_in(3).then(|| self.filter());
        layer.backdrop = (self.one_in(3) && self.has_backdrops).then(|| self.filter());
        layer.is_isolated = self.one_in(8);
        if layer.clip.is_none()
            && (layer.backdrop.is_some() || layer.blend != BlendMode::Normal)
            && !self.one_in(12)
        {
            layer.clip = Some(self.clip());
        }
        if self.one_in(5) {
            let mut scene = Scene::new();
            (0..2).for_each(|_| self.draw(&mut scene, depth));
            layer.mask = Some(Mask::new(&scene, self.pick(&[MaskMode::Alpha, MaskMode::Luminance])));
        }
    }
}
