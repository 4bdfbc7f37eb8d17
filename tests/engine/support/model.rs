//! A plain copy of a canvas's state, edited at random beside it, from which a fresh canvas can be built.

use touchup::*;

use super::random::Random;
use super::rich::Bitmap;

const SNAPPINGS: [Snapping; 3] = [Snapping::Off, Snapping::Edges, Snapping::Size];

#[derive(Clone)]
struct Chunk {
    id: ChunkId,
    parent: Option<ChunkId>,
    /// The seeds of its draws, so that a like scene can be recorded anew. `None` for a group.
    draws: Option<Vec<u64>>,
    is_in_layer: bool,
    blend: BlendMode,
    filter: Option<Filter>,
    transform: Affine,
    /// It takes the place of `transform`.
    projection: Option<Projection>,
    opacity: f32,
    is_visible: bool,
    snapping: Snapping,
    clip: Option<Clip>,
}

pub struct Model {
    pub canvas: Canvas,
    options: CanvasOptions,
    /// Siblings are in order, from back to front.
    chunks: Vec<Chunk>,
    span: f64,
    /// Whether some chunks snap to pixels.
    pub snaps: bool,
    /// What the chunks' images hold, and those images.
    bitmaps: Vec<Bitmap>,
    images: Vec<Image>,
}

impl Model {
    pub fn new(renderer: &Renderer, width: u32, height: u32, span: f64) -> Self {
        Self::with_options(renderer, CanvasOptions::new(width, height), span)
    }

    pub fn with_options(renderer: &Renderer, options: CanvasOptions, span: f64) -> Self {
        Self {
            canvas: renderer.canvas(&options).unwrap(),
            options,
            chunks: Vec::new(),
            span,
            snaps: false,
            bitmaps: Vec::new(),
            images: Vec::new(),
        }
    }

    /// From here on, chunks have every kind of paint, layer and filter.
    pub fn enrich(&mut self, random: &mut Random) {
        self.bitmaps = random.bitmaps();
        self.images = self.bitmaps.iter().map(Bitmap::image).collect();
    }

    /// A new canvas with the same content, which shares no scene or image with this one.
    pub fn fresh(&self, renderer: &Renderer) -> Canvas {
        let mut options = self.options;
        (options.width, options.height) = self.canvas.size();
        let mut canvas = renderer.canvas(&options).unwrap();
        canvas.set_view(self.canvas.view()).unwrap();
        canvas.set_background(self.canvas.background()).unwrap();
        let images: Vec<_> = self.bitmaps.iter().map(Bitmap::image).collect();
        self.copy_children(None, &mut canvas, None, &images);
        canvas
    }

    fn copy_children(
        &self,
        of: Option<ChunkId>,
        canvas: &mut Canvas,
        parent: Option<ChunkId>,
        images: &[Image],
    ) {
        for chunk in self.chunks.iter().filter(|chunk| chunk.parent == of) {
            let copy = match &chunk.draws {
                Some(draws) => {
                    canvas.add(&self.record(draws, chunk.is_in_layer, images), chunk.transform, parent)
                }
                None => canvas.add_group(chunk.transform, parent),
            };
            let copy = copy.unwrap();
            if let Some(projection) = chunk.projection {
                canvas.set_projection(copy, projection).unwrap();
            }
            canvas.set_opacity(copy, chunk.opacity).unwrap();
            canvas.set_visible(copy, chunk.is_visible).unwrap();
            canvas.set_snapped(copy, chunk.snapping).unwrap();
            canvas.set_clip(copy, chunk.clip.clone()).unwrap();
            canvas.set_blend(copy, chunk.blend).unwrap();
            canvas.set_filter(copy, chunk.filter.clone()).unwrap();
            self.copy_children(Some(chunk.id), canvas, Some(copy), images);
        }
    }

    fn record(&self, draws: &[u64], is_in_layer: bool, images: &[Image]) -> Scene {
        let mut scene = Scene::new();
        if is_in_layer {
            let radius = 0.45 * self.span;
            let clip = Clip::new(Path::ellipse(Point::new(radius, radius), radius, radius).unwrap());
            scene.push_layer(Layer::clipped(clip)).unwrap();
        }
        draws.iter().for_each(|&seed| {
            Random { images: images.to_vec(), ..Random::new(seed, self.span) }.draw(&mut scene, 2)
        });
        scene
    }

    fn is_below(&self, id: Option<ChunkId>, ancestor: ChunkId) -> bool {
        id.is_some_and(|id| id == ancestor || self.is_below(self.chunks[self.index_of(id)].parent, ancestor))
    }

    fn index_of(&self, id: ChunkId) -> usize {
        self.chunks.iter().position(|chunk| chunk.id == id).unwrap()
    }

    fn random_parent(&self, random: &mut Random) -> Option<ChunkId> {
        let groups = self.chunks.iter().filter(|chunk| chunk.draws.is_none()).map(|chunk| Some(chunk.id));
        random.pick(&groups.chain([None]).collect::<Vec<_>>())
    }

    pub fn add(&mut self, random: &mut Random) {
        let (parent, transform, is_in_layer) =
            (self.random_parent(random), random.transform(), random.one_in(5));
        let draws = (!random.one_in(4))
            .then(|| (0..random.rng.usize(..5)).map(|_| random.rng.u32(..).into()).collect::<Vec<_>>());
        let id = match &draws {
            Some(draws) => self.canvas.add(&self.record(draws, is_in_layer, &self.images), transform, parent),
            None => self.canvas.add_group(transform, parent),
        };
        let (id, opacity, is_visible, clip) = (id.unwrap(), 1.0, true, None);
        let (blend, filter) = Default::default();
        let snapping = if self.snaps { random.pick(&SNAPPINGS) } else { Snapping::Off };
        self.canvas.set_snapped(id, snapping).unwrap();
        self.chunks.push(Chunk {
            id,
            parent,
            draws,
            is_in_layer,
            blend,
            filter,
            transform,
            projection: None,
            opacity,
            is_visible,
            snapping,
            clip,
        });
    }

    /// Makes one edit of any kind.
    pub fn edit(&mut self, random: &mut Random) {
        if self.chunks.len() < random.rng.usize(3..16) && (self.chunks.len() < 3 || random.one_in(2)) {
            return self.add(random);
        }
        let index = random.rng.usize(..self.chunks.len());
        let (canvas, chunk) = (&mut self.canvas, &mut self.chunks[index]);
        let id = chunk.id;
        let edited = match random.rng.u32(..if self.images.is_empty() { 26 } else { 36 }) {
            _ if self.snaps && random.one_in(12) => {
                chunk.snapping = random.pick(&SNAPPINGS);
                canvas.set_snapped(id, chunk.snapping)
            }
            26 => {
                chunk.blend =
                    if chunk.blend == BlendMode::Normal { random.blend() } else { BlendMode::Normal };
                canvas.set_blend(id, chunk.blend)
            }
            27..30 => {
                chunk.filter = (chunk.filter.is_none() || random.one_in(3)).then(|| random.filter());
                canvas.set_filter(id, chunk.filter.clone())
            }
            34.. => canvas.set_projection(id, *chunk.projection.insert(random.projection())),
            30..34 => {
                let index = random.rng.usize(..self.images.len());
                return self.bitmaps[index].update(&self.images[index], random);
            }
            0..6 => self.replace(index, random),
            6..10 => {
                let step = Affine::translate((random.rng.i32(-9..9) as f64, random.rng.i32(-9..9) as f64));
                chunk.transform = if random.rng.bool() { random.transform() } else { step * chunk.transform };
                chunk.projection = chunk.projection.filter(|_| random.rng.bool());
                match &mut chunk.projection {
                    Some(projection) => {
                        *projection = Projection::from(step) * *projection;
                        canvas.set_projection(id, *projection)
                    }
                    None => canvas.set_transform(id, chunk.transform),
                }
            }
            10..12 => {
                chunk.opacity = random.opacity();
                canvas.set_opacity(id, chunk.opacity)
            }
            12..14 => {
                chunk.is_visible = !(chunk.is_visible && random.rng.bool());
                canvas.set_visible(id, chunk.is_visible)
            }
            14..16 => {
                chunk.clip = (chunk.clip.is_none() || random.one_in(3)).then(|| random.clip());
                canvas.set_clip(id, chunk.clip.clone())
            }
            16..18 => {
                let parent = self.random_parent(random).filter(|&parent| !self.is_below(Some(parent), id));
                let moved = self.chunks.remove(index);
                self.chunks.push(Chunk { parent, ..moved });
                self.canvas.set_parent(id, parent)
            }
            18..21 => self.reorder(index, random),
            21..23 => {
                let ids = self.chunks.iter().map(|chunk| chunk.id);
                let mut below: Vec<_> = ids.filter(|&other| self.is_below(Some(other), id)).collect();
                self.chunks.retain(|chunk| !below.contains(&chunk.id));
                let removed = self.canvas.remove(id, |gone| below.retain(|&other| other != gone));
                assert_eq!(below, [], "these were not reported as removed");
                removed
            }
            23 => canvas.set_view(random.transform()),
            24 => canvas.set_view(canvas.view().then_translate((random.rng.i32(-9..9) as f64, 3.0).into())),
            _ if random.one_in(4) => canvas.resize(canvas.size().0 ^ 5, canvas.size().1 ^ 3),
            _ => canvas.set_background(random.color()),
        };
        edited.unwrap();
    }

    /// Changes, adds or removes a few of a chunk's draws.
    fn replace(&mut self, index: usize, random: &mut Random) -> Result<()> {
        let Some(mut draws) = self.chunks[index].draws.clone() else { return Ok(()) };
        for _ in 0..random.rng.usize(..3) {
            let at = random.rng.usize(..=draws.len());
            let end = draws.len().min(at + usize::from(draws.len() > 5 || random.rng.bool()));
            draws.splice(at..end, (!random.one_in(3)).then(|| random.rng.u32(..).into()));
        }
        let scene = self.record(&draws, self.chunks[index].is_in_layer, &self.images);
        self.chunks[index].draws = Some(draws);
        self.canvas.replace(self.chunks[index].id, &scene)
    }

    fn reorder(&mut self, index: usize, random: &mut Random) -> Result<()> {
        let moved = self.chunks.remove(index);
        let mut places = vec![(Position::Back, 0), (Position::Front, self.chunks.len())];
        for (at, sibling) in self.chunks.iter().enumerate().filter(|(_, other)| other.parent == moved.parent)
        {
            places.extend([(Position::Below(sibling.id), at), (Position::Above(sibling.id), at + 1)]);
        }
        let ((position, at), id) = (random.pick(&places), moved.id);
        self.chunks.insert(at, moved);
        self.canvas.reorder(id, position)
    }
}
