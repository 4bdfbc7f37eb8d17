//! Windows and a scrolling pane, edited at random: what covers, lent buffers and copied pixels are for.

use std::sync::Arc;

use touchup::*;

use super::random::Random;
use super::{Picture, render};

/// Wide enough for the CPU to cut boxes at its covers.
pub const SIZE: (u32, u32) = (330, 150);

const CLIENT: Rect = Rect::new(0, 0, 170, 60);

/// A client's premultiplied pixels, and the image that shows them.
struct Client {
    pixels: Vec<[u8; 4]>,
    opaque_region: Vec<Rect>,
    image: Image,
}

#[derive(Clone)]
struct Chunk {
    id: ChunkId,
    parent: Option<ChunkId>,
    /// That of its scene. A group has none.
    seed: Option<u64>,
    transform: Affine,
    opacity: f32,
    clip: Option<Clip>,
}

pub struct Desktop {
    pub canvas: Canvas,
    clients: Vec<Client>,
    /// Siblings are in order, from back to front. The pane and its content stay first.
    chunks: Vec<Chunk>,
    /// How many of the chunks beside the pane lie behind it.
    behind_pane: usize,
}

impl Client {
    fn new(random: &mut Random) -> Self {
        let pixels = vec![[0; 4]; CLIENT.area() as usize];
        let image = Image::new(
            CLIENT.width(),
            CLIENT.height(),
            ImageData::new(pixels.as_flattened(), AlphaMode::Premultiplied),
        );
        let mut client = Self { pixels, opaque_region: Vec::new(), image: image.unwrap() };
        client.draw(random, CLIENT);
        client
    }

    fn draw(&mut self, random: &mut Random, rect: Rect) {
        let (alpha, blue) = (random.pick(&[255, 255, 255, 150]), random.rng.u32(..256));
        for (pixel, index) in self.pixels.iter_mut().zip(0..) {
            let (x, y) = (index % CLIENT.x1, index / CLIENT.x1);
            if rect.contains_pixel(x, y) {
                *pixel =
                    [(7 * x as u32 + blue) % 256, 4 * y as u32, blue, 255].map(|it| (it * alpha / 255) as u8);
            }
        }
        if random.one_in(2) {
            let mut data = ImageData::new(
                &self.pixels.as_flattened()[4 * (rect.y0 * CLIENT.x1 + rect.x0) as usize..],
                AlphaMode::Premultiplied,
            );
            data.stride = 4 * CLIENT.width() as usize;
            return self.image.update(Some(rect), data).unwrap();
        }
        // Swapped, with odd padding, and perhaps with noise for an alpha.
        let has_alpha = random.one_in(2) || self.pixels.iter().any(|pixel| pixel[3] < 255);
        let row = |row: &[[u8; 4]]| {
            let swapped = row.iter().flat_map(|&[r, g, b, a]| [b, g, r, if has_alpha { a } else { r ^ g }]);
            swapped.chain([9; 3]).collect::<Vec<_>>()
        };
        let bytes: Vec<u8> = self.pixels.chunks(CLIENT.width() as usize).flat_map(row).collect();
        let mut buffer = ImageBuffer::new(
            Arc::new(bytes),
            if has_alpha { AlphaMode::Premultiplied } else { AlphaMode::Opaque },
        );
        (buffer.format, buffer.stride) = (PixelFormat::Bgra8, 4 * CLIENT.width() as usize + 3);
        self.image.set_buffer(buffer, Some(&[rect])).unwrap();
    }

    fn edit(&mut self, random: &mut Random) {
        let (x, y) = (random.rng.i32(0..40), random.rng.i32(0..20));
        let part = Rect::new(x, y, random.rng.i32(x + 1..=CLIENT.x1), random.rng.i32(y + 1..=CLIENT.y1));
        match random.rng.u32(..6) {
            0 | 1 => self.draw(random, CLIENT),
            2 => self.draw(random, part),
            3 => self.image.release_buffer().unwrap(),
            _ => {
                self.opaque_region =
                    random.pick(&[&[][..], &[CLIENT], &[part], &[Rect::new(6, 0, 164, 60), part]]).to_vec();
                self.image.set_opaque_region(&self.opaque_region).unwrap();
            }
        }
    }

    /// A copy with the opaque region worked in.
    fn plain_image(&self) -> Image {
        let is_named = |index: i32| {
            self.opaque_region.iter().any(|rect| rect.contains_pixel(index % CLIENT.x1, index / CLIENT.x1))
        };
        let pixels = self
            .pixels
            .iter()
            .zip(0..)
            .flat_map(|(&[r, g, b, a], index)| [r, g, b, if is_named(index) { 255 } else { a }]);
        Image::new(
            CLIENT.width(),
            CLIENT.height(),
            ImageData::new(&pixels.collect::<Vec<_>>(), AlphaMode::Premultiplied),
        )
        .unwrap()
    }
}

fn rounded(bounds: Bounds, radius: f64) -> Path {
    Path::rounded_rect(bounds, radius).unwrap()
}

/// A window, a background or a row.
fn record(seed: u64, images: &[Image]) -> Scene {
    let (mut random, mut scene) = (Random::new(seed, 60.0), Scene::new());
    let scale = random.pick(&[1.0, 1.0, 1.0, 1.5, 0.8, 0.4]);
    let bounds = Bounds::new(0.0, 0.0, 170.0 * scale, 60.0 * scale);
    let (image, kind) = (&images[random.rng.usize(..images.len())], random.rng.u32(..9));
    let color = Color { a: random.pick(&[1.0, 1.0, 0.5]), ..random.color() };
    if kind == 0 {
        scene.box_shadow(bounds, 6.0, 2.0, color, Affine::IDENTITY).unwrap();
    }
    if kind <= 1 {
        let mut layer = Layer::clipped(Clip::new(rounded(bounds, 6.0)));
        layer.backdrop = (kind == 1).then(|| Filter::blur(2.0).unwrap());
        scene.push_layer(layer).unwrap();
    }
    match kind {
        ..5 => scene.draw_image(image, bounds, Sampling::Bilinear, Affine::IDENTITY),
        5 => {
            scene.fill(&rounded(bounds, random.pick(&[0.0, 9.0])), color, FillRule::NonZero, Affine::IDENTITY)
        }
        6 => scene.fill(
            &rounded(Bounds::new(-200.0, -90.0, 400.0, 200.0), 0.0),
            color,
            FillRule::NonZero,
            Affine::IDENTITY,
        ),
        7 => scene.stroke(
            &rounded(bounds, random.pick(&[0.0, 9.0])),
            color,
            &Stroke::new(3.0),
            Affine::IDENTITY,
        ),
        _ => return random.scene(),
    }
    .unwrap();
    scene
}

impl Desktop {
    pub fn new(renderer: &Renderer, random: &mut Random) -> Self {
        let mut canvas = renderer.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
        let pane = canvas.add_group(Affine::IDENTITY, None).unwrap();
        let content = canvas.add_group(Affine::IDENTITY, Some(pane)).unwrap();
        let group = |id, parent| Chunk {
            id,
            parent,
            seed: None,
            transform: Affine::IDENTITY,
            opacity: 1.0,
            clip: None,
        };
        let (clients, chunks) = (
            (0..3).map(|_| Client::new(random)).collect(),
            vec![group(pane, None), group(content, Some(pane))],
        );
        let mut desktop = Self { canvas, clients, chunks, behind_pane: 0 };
        desktop.clip_pane(random);
        (0..8).for_each(|_| desktop.add(random));
        desktop
    }

    fn images(&self) -> Vec<Image> {
        self.clients.iter().map(|client| client.image.clone()).collect()
    }

    fn clip_pane(&mut self, random: &mut Random) {
        let bounds = Bounds::new(random.pick(&[20.0, 20.5]), 12.0, 300.0, 140.0);
        self.chunks[0].clip =
            (!random.one_in(5)).then(|| Clip::new(rounded(bounds, random.pick(&[0.0, 0.0, 8.0]))));
        self.canvas.set_clip(self.chunks[0].id, self.chunks[0].clip.clone()).unwrap();
    }

    fn place(random: &mut Random) -> Affine {
        let fraction = random.pick(&[0.0, 0.0, 0.0, 0.3]);
        Affine::translate((
            f64::from(random.rng.i32(-30..170)) + fraction,
            f64::from(random.rng.i32(-50..150)),
        ))
    }

    fn add(&mut self, random: &mut Random) {
        let (seed, transform) = (random.rng.u32(..).into(), Self::place(random));
        let parent = (!random.one_in(3)).then_some(self.chunks[1].id);
        let id = self.canvas.add(&record(seed, &self.images()), transform, parent).unwrap();
        self.chunks.push(Chunk { id, parent, seed: Some(seed), transform, opacity: 1.0, clip: None });
    }

    /// Moves the pane's content by whole pixels.
    pub fn scroll(&mut self, random: &mut Random) {
        let (content, across) = (&mut self.chunks[1], random.pick(&[0, 0, 0, 1]));
        let mut shift = content.transform.translation();
        shift.x = (shift.x + f64::from(across * random.rng.i32(-9..=9))).clamp(-60.0, 60.0);
        shift.y = (shift.y + f64::from(random.rng.i32(-9..=9))).clamp(-60.0, 60.0);
        content.transform = Affine::translate(shift);
        self.canvas.set_transform(content.id, content.transform).unwrap();
    }

    pub fn edit(&mut self, random: &mut Random) {
        if self.chunks.len() < random.rng.usize(4..12) {
            return self.add(random);
        }
        let (index, images) = (random.rng.usize(2..self.chunks.len()), self.images());
        let is_behind = |chunks: &[Chunk], count| {
            chunks[index].parent.is_none()
                && chunks[2..index].iter().filter(|it| it.parent.is_none()).count() < count
        };
        let was_behind = is_behind(&self.chunks, self.behind_pane);
        let (canvas, chunk) = (&mut self.canvas, &mut self.chunks[index]);
        match random.rng.u32(..16) {
            0..4 => return self.clients[random.rng.usize(..3)].edit(random),
            4..6 => {
                chunk.seed = Some(random.rng.u32(..).into());
                canvas.replace(chunk.id, &record(chunk.seed.unwrap(), &images))
            }
            6..9 => {
                chunk.transform = Self::place(random);
                canvas.set_transform(chunk.id, chunk.transform)
            }
            9 => {
                chunk.opacity = random.pick(&[1.0, 1.0, 0.6]);
                canvas.set_opacity(chunk.id, chunk.opacity)
            }
            10..12 => {
                self.behind_pane -= usize::from(was_behind);
                canvas.remove(self.chunks.remove(index).id, |_| ())
            }
            12 => {
                self.behind_pane -= usize::from(was_behind);
                self.chunks[index..].rotate_left(1);
                canvas.reorder(self.chunks[self.chunks.len() - 1].id, Position::Front)
            }
            13 => return self.clip_pane(random),
            14 => canvas.set_view(Affine::scale(random.pick(&[1.0, 1.0, 1.0, 2.0, 1.25]))),
            _ => {
                self.behind_pane = self.chunks[2..].iter().filter(|chunk| chunk.parent.is_none()).count();
                canvas.reorder(self.chunks[0].id, Position::Front)
            }
        }
        .unwrap();
    }

    /// From nothing, with plain copies of the images. It lies inside a clip that cuts nothing, where no chunk counts as
    /// a cover and the GPU leaves out no draw.
    pub fn expected(&self, renderer: &Renderer) -> Picture {
        let mut canvas = renderer.canvas(&CanvasOptions::new(SIZE.0, SIZE.1)).unwrap();
        canvas.set_view(self.canvas.view()).unwrap();
        let all = canvas.add_group(Affine::IDENTITY, None).unwrap();
        canvas.set_clip(all, Some(Clip::new(rounded(Bounds::new(-99.0, -99.0, 999.0, 999.0), 9.0)))).unwrap();
        let images: Vec<_> = self.clients.iter().map(Client::plain_image).collect();
        self.copy_children(None, &mut canvas, all, &images);
        render(&mut canvas);
        Picture::of(canvas.target())
    }

    fn copy_children(&self, of: Option<ChunkId>, canvas: &mut Canvas, parent: ChunkId, images: &[Image]) {
        let mut children: Vec<_> = self.chunks.iter().filter(|chunk| chunk.parent == of).collect();
        if of.is_none() {
            children[..=self.behind_pane].rotate_left(1);
        }
        for chunk in children {
            let copy = match chunk.seed {
                Some(seed) => canvas.add(&record(seed, images), chunk.transform, Some(parent)).unwrap(),
                None => canvas.add_group(chunk.transform, Some(parent)).unwrap(),
            };
            canvas.set_opacity(copy, chunk.opacity).unwrap();
            canvas.set_clip(copy, chunk.clip.clone()).unwrap();
            self.copy_children(Some(chunk.id), canvas, copy, images);
        }
    }
}
